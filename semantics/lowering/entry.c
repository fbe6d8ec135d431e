/* How a function starts on x86-64. */
#include "semantics/lowering/memory.h"

static void receive_arguments(Walk *w) {
    const Function *function = w->subject->function;
    const AbiSignature *signature = &w->subject->signature;
    FlatValue *values = passing_receive(w, signature->arguments.items, signature->arguments.count,
                                        function->global.value_type->members.items, function->arguments.count,
                                        RETURN_ADDRESS_BYTES);
    if (w->flat.unsupported) return;
    for (uint32_t i = 0; i < function->arguments.count; i++) source_bind_argument(w, i, values[i]);
    if (signature->returns_first_argument)
        w->result_address = values[signature->returned_argument].lanes[0].bits;
}

/* An alloca that only holds an argument may be the argument's own place on the stack. */
static void share_arguments(Walk *w) {
    Path *path = w->path;
    w->argument_stores = NULL;
    FOR_EACH (slot, &path->slots) {
        Touch touch = {.span = {w->frame_base, slot->offset, term_width(w->terms, slot->value) / 8},
                       .value = slot->value};
        if (frame_is_shared(w->frame, slot->offset) && touch.span.size <= MOST_SPAN_BYTES)
            memory_know(w, touch);
        touch.older = w->argument_stores;
        w->argument_stores = arena_copy(w->arena, &touch, 1, sizeof touch);
    }
}

void code_start(Walk *w) {
    Path *path = w->path;
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        path->cpu.registers[reg] = reg == X86_RSP ? w->frame_base : fresh(w, x86_register_width(reg));
    path->slots = slots_with(w->arena, w->terms, path->slots, 0, w->return_address);
    receive_arguments(w);
    w->entry = path->cpu;
    epoch_start(w, (Span){0}, NO_TERM, false);
    share_arguments(w);
    if (w->frame->saved_registers) source_save_variadics(w);
}

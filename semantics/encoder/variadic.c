/* semantics/encoder/variadic.c: lists of variadic arguments. */
#include "semantics/encoder/contract.h"

enum { POSITION_BYTES = 4, POSITION_WIDTH = 8 * POSITION_BYTES };

static bool has_va_arg(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->opcode == OP_VA_ARG) return true;
    return false;
}

static Span position_span(Encoder *e, const Instruction *inst, SymLane list, bool writes) {
    AccessRequest request = {
        .inst = inst, .pointer = list, .size = flat_number(e, POSITION_BYTES), .align = 1, .writes = writes};
    Span span = checked_access(e, request);
    span.size = POSITION_BYTES;
    e->encoding->is_approximate = true;
    return span;
}

static SymLane read_position(Encoder *e, const Instruction *inst, SymLane list) {
    return used_again(e, single_lane(e, memory_read(e, e->state.memory, position_span(e, inst, list, false))))
        .lanes[0];
}

static void write_position(Encoder *e, const Instruction *inst, SymLane list, SymLane position) {
    position.object = no_object(e);
    write_bytes(e, position_span(e, inst, list, true), position);
}

SymValue encode_va_arg(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    SymLane list = pointer_operand(e, inst, 0), position = well_defined_lane(e, read_position(e, inst, list));
    Term index = position.bits,
         key = world_apply(e->world, GIVES_KEY, KEY_WIDTH, term_u64(t, KEY_WIDTH - 1, 0), index, NO_TERM);
    /* The caller may have passed no more. */
    undefined_if(e, world_ask(e->world, GIVES_STAYING, key));
    position.bits = term_add(t, index, term_u64(t, POSITION_WIDTH, 1));
    write_position(e, inst, list, position);
    SymValue value = foreign_value(e, NULL, key, inst->value.type);
    VEC_PUSH(e->arena, &e->encoding->variadic_reads, (VariadicRead){e->reached, index, value});
    return value;
}

/* Where the code reads the list's fields itself, they hold whatever the ABI puts there. */
static void leave_to_the_abi(Encoder *e, const Call *call) {
    SymCall *opaque = new_sym_call(e, call->inst, "", NULL);
    opaque->signature = call->callee->global.value.name;
    opaque->is_closed = opaque->is_made_by_the_model = true;
    for (uint32_t i = 0; i < call->inst->call->argument_count; i++)
        add_argument(e, opaque, inst_operand(call->inst, i), call->values[i], i ? MAY_READ : MAY_ACCESS);
    drop_promise(e, "the layout of a va_list");
    make_call(e, opaque);
}

bool encode_variadic_call(Encoder *e, const Call *call, SymValue *result) {
    (void)result;
    const Instruction *inst = call->inst;
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (intrinsic < INTRINSIC_VA_START || intrinsic > INTRINSIC_VA_COPY) return false;
    need_licence(e, call, 0, MAY_WRITE, term_bool(e->terms, true));
    if (intrinsic == INTRINSIC_VA_COPY) need_licence(e, call, 1, MAY_READ, term_bool(e->terms, true));
    if (!has_va_arg(e->source->function) && !has_va_arg(e->world->functions[SIDE_TARGET])) {
        leave_to_the_abi(e, call);
        return true;
    }
    SymLane position = {term_u64(e->terms, POSITION_WIDTH, 0),
                        term_bool(e->terms, intrinsic == INTRINSIC_VA_END), NO_TERM};
    if (intrinsic == INTRINSIC_VA_COPY) position = read_position(e, inst, defined_argument(e, call, 1));
    write_position(e, inst, defined_argument(e, call, 0), position);
    return true;
}

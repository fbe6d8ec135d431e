/* The frame, from the top: the return address, saved registers, allocas, spill slots, and stack arguments. */
#include "backends/x86_64/routine.h"

enum { FRAME_LIMIT = 1 << 30 };

/* In the order of their pushes. */
static const Reg saved_order[] = {RBP, R15, R14, R13, R12, RBX};

/* The least depth from here on at which an address is aligned. On entry, rsp is 8 past a multiple of 16. */
static uint64_t aligned_depth(uint64_t depth, uint64_t align) {
    return (depth + WORD_BYTES + align - 1) / align * align - WORD_BYTES;
}

static bool makes_calls(const MirFunction *mir) {
    FOR_EACH (block, &mir->blocks)
        FOR_EACH (inst, &(*block)->code)
            if ((*inst)->opcode->traits & MIR_CALLS) return true;
    return false;
}

static int64_t pushed_bytes(const Routine *routine) {
    return (int64_t)__builtin_popcountll(routine->saved) * WORD_BYTES;
}

bool routine_lay_out_frame(Routine *routine) {
    MirFunction *mir = &routine->mir;
    routine->saved = (mir->used & CALLEE_SAVED) | (routine->moves_stack ? REG_BIT(RBP) : 0);
    if (mir_repeats(mir, BACKEND_FAULT_CLOBBER_CALLEE_SAVED)) routine->saved &= ~REG_BIT(RBX);
    uint64_t depth = (uint64_t)pushed_bytes(routine);
    for (MirSlot *slot = mir->slots.items + 1; slot < mir->slots.items + mir->slots.count; slot++) {
        if (slot->is_placed) continue;
        depth = aligned_depth(depth + slot->size, slot->align);
        slot->offset = -(int64_t)depth;
    }
    bool is_aligned =
        (makes_calls(mir) || routine->moves_stack) && !mir_repeats(mir, BACKEND_FAULT_MISALIGN_STACK);
    routine->frame_bytes =
        (int64_t)aligned_depth(depth + routine->outgoing_bytes, is_aligned ? STACK_ALIGN : WORD_BYTES);
    return routine->frame_bytes < FRAME_LIMIT;
}

static void note_depth(const Routine *routine, int64_t depth) {
    if (!routine->moves_stack)
        text_printf(routine->generation->out, "\t.cfi_def_cfa_offset %lld\n", (long long)depth + WORD_BYTES);
}

void routine_print_prologue(const Routine *routine) {
    Text *out = routine->generation->out;
    int64_t depth = 0;
    for (size_t i = 0; i < COUNT_OF(saved_order); i++) {
        if (!(routine->saved & REG_BIT(saved_order[i]))) continue;
        const char *name = generated_register_name(saved_order[i], 8);
        bool starts_frame = routine->moves_stack && saved_order[i] == RBP;
        text_printf(out, "\tpushq\t%s\n%s", name, starts_frame ? "\t.cfi_def_cfa_offset 16\n" : "");
        note_depth(routine, depth += WORD_BYTES);
        text_printf(out, "\t.cfi_offset %s, %lld\n", name, -(long long)depth - WORD_BYTES);
        if (starts_frame) text_add(out, STR("\tmovq\t%rsp, %rbp\n\t.cfi_def_cfa_register %rbp\n"));
    }
    if (routine->frame_bytes == depth) return;
    text_printf(out, "\tsubq\t$%lld, %%rsp\n", (long long)(routine->frame_bytes - depth));
    note_depth(routine, routine->frame_bytes);
}

void routine_print_epilogue(const Routine *routine) {
    Text *out = routine->generation->out;
    int64_t depth = pushed_bytes(routine);
    if (routine->moves_stack) {
        text_printf(out, "\tleaq\t%lld(%%rbp), %%rsp\n", (long long)(WORD_BYTES - depth));
    } else if (routine->frame_bytes > depth) {
        text_printf(out, "\taddq\t$%lld, %%rsp\n", (long long)(routine->frame_bytes - depth));
        note_depth(routine, depth);
    }
    for (size_t i = COUNT_OF(saved_order); i--;) {
        if (!(routine->saved & REG_BIT(saved_order[i]))) continue;
        text_printf(out, "\tpopq\t%s\n", generated_register_name(saved_order[i], 8));
        note_depth(routine, depth -= WORD_BYTES);
    }
    if (routine->moves_stack) text_add(out, STR("\t.cfi_def_cfa %rsp, 8\n"));
}

void routine_resume_frame(const Routine *routine) {
    if (routine->moves_stack) text_add(routine->generation->out, STR("\t.cfi_def_cfa %rbp, 16\n"));
    if (routine->frame_bytes) note_depth(routine, routine->frame_bytes);
}

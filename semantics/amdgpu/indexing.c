/* Moves that add an index in m0 to the number of a register: the movrel instructions, and on gfx900 each
 * v_mov_b32 between s_set_gpr_idx_on and s_set_gpr_idx_off. */
#include "semantics/amdgpu/decode.h"

enum { MODE_SOURCE = 1, MODE_RESULT = 8, MODE_SHIFT = 12, INDEX_BITS = 0xff, LONGEST_TUPLE = 32 };

static Term with_index(GpuAlu *x) {
    Terms *t = x->t;
    Term kept = term_and(t, x->b, term_u64(t, 32, ~(15U << MODE_SHIFT | INDEX_BITS)));
    return term_or(t, term_or(t, kept, x->c), term_and(t, x->a, term_u64(t, 32, INDEX_BITS)));
}

static const GpuRow index_on = {"s_set_gpr_idx_on", "i:iii", SOP, .compute = with_index};

/* index "," "gpr_idx(" ("SRC0" | "DST") ")" */
bool gpu_decode_index_on(Decoder *r) {
    GpuOperand *operands = r->d->operands;
    r->d->row = &index_on;
    if (r->kernel->chip != GPU_GFX900 || !gpu_take_registers(r, &operands[IN_A]) ||
        !is_sgpr(&operands[IN_A]) || operands[IN_A].count != 1 || !gpu_take_comma(r) ||
        !gpu_skip(&r->rest, "gpr_idx("))
        return false;
    uint64_t mode = gpu_take_word(r, "SRC0") ? MODE_SOURCE : gpu_take_word(r, "DST") ? MODE_RESULT : 0;
    operands[OUT_RESULT] = operands[IN_B] = register_operand(REG_M0, 1);
    operands[IN_C] = (GpuOperand){ARG_NUMBER, 'i', .count = 1, .number = mode << MODE_SHIFT};
    return mode && gpu_skip(&r->rest, ")");
}

static bool set_index(const GpuKernel *kernel, GpuDecoded *d, GpuRole role, uint32_t mask) {
    const GpuOperand *operand = &d->operands[role];
    if (operand->kind != ARG_REGISTER || is_vgpr(operand) != (d->unit == UNIT_VECTOR)) return false;
    if (d->operands[IN_A].field.width || d->operands[OUT_RESULT].field.width) return false;
    uint32_t end =
        is_vgpr(operand) ? REG_V0 + gpu_setting(kernel, SET_NEXT_VGPR) : gpu_setting(kernel, SET_NEXT_SGPR);
    if (operand->first + operand->count > end || d->operands[OUT_RESULT].first / 2 == REG_EXEC / 2)
        return false;
    uint32_t room = end - operand->first;
    d->index = (GpuIndex){role, mask, room < LONGEST_TUPLE ? room : LONGEST_TUPLE};
    d->operands[IN_OFFSET] = register_operand(REG_M0, 1);
    return true;
}

bool gpu_find_indexed(const GpuKernel *kernel, GpuDecoded *start) {
    uint32_t traits = start->row ? start->row->traits : 0;
    if (traits & (INDEXES_SOURCE | INDEXES_RESULT))
        return set_index(kernel, start, traits & INDEXES_SOURCE ? IN_A : OUT_RESULT, UINT32_MAX);
    if (start->row != &index_on) return true;
    GpuRole role = start->operands[IN_C].number >> MODE_SHIFT == MODE_SOURCE ? IN_A : OUT_RESULT;
    for (uint32_t at = start->successors[0]; at != NO_STATEMENT;) {
        const GpuInstruction *next = &kernel->code->instructions.items[at];
        GpuDecoded *d = next->decoded;
        if (str_equal(kernel->assembly->statements.items[d->statement].mnemonic, STR("s_set_gpr_idx_off")))
            return true;
        bool is_move = d->unit == UNIT_VECTOR && d->row->traits & BITWISE;
        if (next->control != GPU_GOES_ON ||
            (is_move ? !set_index(kernel, d, role, INDEX_BITS) : d->unit != UNIT_CONTROL))
            return false;
        d->is_in_sequence = true;
        at = d->successors[0];
    }
    return false;
}

GpuDecoded gpu_at_index(const GpuDecoded *d, uint32_t index) {
    GpuDecoded moved = *d;
    moved.operands[d->index.role].first += index;
    return moved;
}

/* Reads and writes a lane's registers. */
#include "semantics/amdgpu/lane_state.h"

enum { DEEPEST_CHOICE = 4 };

void lane_note_whole(const Lane *l, Term high, Term low, Term whole) {
    intmap_put(l->launch->arena, &l->launch->identities->wholes, pair_key(high.id, low.id), whole.id);
}

Term lane_joined(const Lane *l, Term high, Term low) {
    Term joined = term_concat(l->t, high, low);
    if (term_is_constant(l->t, joined, NULL)) return joined;
    Term known = {(uint32_t)intmap_get(&l->launch->identities->wholes, pair_key(high.id, low.id))};
    return known.id ? known : joined;
}

static void split(const Lane *l, Term whole, Term halves[2]) {
    halves[0] = term_extract(l->t, whole, 0, 32);
    halves[1] = term_extract(l->t, whole, 32, 32);
    lane_note_whole(l, halves[1], halves[0], whole);
}

static Term read_registers(const Lane *l, uint32_t first, uint32_t count) {
    Term low = l->cells[l->layout->data[first]];
    if (count == 1) return low;
    low = lane_joined(l, l->cells[l->layout->data[first + 1]], low);
    return count == 2 ? low : term_concat(l->t, read_registers(l, first + 2, count - 2), low);
}

static void write_registers(const Lane *l, uint32_t first, uint32_t count, Term value) {
    for (uint32_t i = 0; i < count; i += 2) {
        Term halves[2];
        if (i + 1 < count)
            split(l, term_extract(l->t, value, 32 * i, 64), halves);
        else
            halves[0] = term_extract(l->t, value, 32 * i, 32);
        for (uint32_t j = i; j < count && j < i + 2; j++)
            l->cells[l->layout->data[first + j]] = halves[j - i];
    }
}

static Term address_half(const Lane *l, const GpuOperand *operand) {
    Terms *t = l->t;
    Term halves[2];
    if (operand->kind == ARG_TABLE_ENTRY)
        split(l, term_add(t, l->launch->table, term_u64(t, 64, UINT64_C(8) * operand->symbol->index)),
              halves);
    else
        split(l,
              term_add(t, l->world->address(l->world->context, operand->symbol),
                       term_u64(t, 64, operand->number)),
              halves);
    return halves[operand->is_high];
}

Term lane_read(const Lane *l, const GpuOperand *operand) {
    Terms *t = l->t;
    Term group = gpu_aperture(l->launch, REACH_GROUP), private = gpu_aperture(l->launch, REACH_PRIVATE);
    switch (operand->kind) {
    case ARG_NONE: return NO_TERM;
    case ARG_REGISTER: return read_registers(l, operand->first, operand->count);
    case ARG_NUMBER: return term_u64(t, 32 * operand->count, operand->number);
    case ARG_GROUP_BASE: return term_concat(t, group, term_u64(t, 32, 0));
    case ARG_PRIVATE_BASE: return term_concat(t, private, term_u64(t, 32, 0));
    case ARG_BASES: return term_concat(t, term_extract(t, group, 16, 16), term_extract(t, private, 16, 16));
    default: return address_half(l, operand);
    }
}

bool lane_is_choice(Terms *t, Term term, Term *condition, Term arms[2]) {
    TermNode node = term_node(t, term);
    *condition = node.operands[0];
    if (node.kind == TERM_SEXT && term_width(t, *condition) == 1) {
        arms[0] = term_i64(t, node.width, -1);
        arms[1] = term_u64(t, node.width, 0);
        return true;
    }
    if (node.kind == TERM_NOT && lane_is_choice(t, node.operands[0], condition, arms)) {
        for (int i = 0; i < 2; i++) arms[i] = term_not(t, arms[i]);
        return true;
    }
    arms[0] = node.operands[1];
    arms[1] = node.operands[2];
    return node.kind == TERM_ITE &&
           (term_is_constant(t, arms[0], NULL) || term_is_constant(t, arms[1], NULL));
}

static Term bit_of_data(const Lane *l, Term data, LaneView view, uint32_t depth) {
    Terms *t = l->t;
    Term condition, arms[2];
    Bits known;
    if (term_is_constant(t, data, &known) && (bits_is_zero(known) || bits_is_all_ones(known)))
        return term_bool(t, known.word);
    if (depth && lane_is_choice(t, data, &condition, arms)) {
        Term then = bit_of_data(l, arms[0], view, depth - 1);
        return term_ite(t, condition, then, bit_of_data(l, arms[1], view, depth - 1));
    }
    uint32_t width = term_width(t, data);
    Term lane = term_extract(t, l->launch->lanes[view], 0, width == 64 ? 6 : 5);
    return term_extract(t, term_lshr(t, data, term_zext(t, lane, width)), 0, 1);
}

static Term bit_of(const Lane *l, Scalar value, LaneView view) {
    return value.bits[view].id ? value.bits[view] : bit_of_data(l, value.data, view, DEEPEST_CHOICE);
}

/* NULL if the register's pair has none. */
static Term *bits_of(const Lane *l, uint32_t reg) {
    uint32_t cell = reg < REG_M0 ? l->layout->bits[reg / 2] : 0;
    return cell || reg / 2 == REG_EXEC / 2 ? l->cells + cell : NULL;
}

static Term bit_in_half(const Lane *l, Term bit, LaneView view, bool is_high) {
    uint64_t halves = intmap_get(&l->launch->identities->half_bits, pair_key(bit.id, view));
    return halves ? (Term){(uint32_t)(is_high ? halves >> 32 : halves)} : bit;
}

static Term bit_of_halves(const Lane *l, LaneView view, Term high, Term low) {
    Term bit = term_ite(l->t, term_is_negative(l->t, l->launch->lanes[view]), high, low);
    if (!term_same(bit, high) && !term_same(bit, low) && !term_is_constant(l->t, bit, NULL))
        intmap_put(l->launch->arena, &l->launch->identities->half_bits, pair_key(bit.id, view),
                   pair_key(high.id, low.id));
    return bit;
}

Scalar lane_read_scalar(const Lane *l, const GpuOperand *operand) {
    Scalar value = {.data = lane_read(l, operand)};
    const Term *bits = is_sgpr(operand) ? bits_of(l, operand->first) : NULL;
    for (LaneView view = 0; view < VIEW_COUNT && value.data.id; view++) {
        if (!bits)
            value.bits[view] = bit_of(l, value, view);
        else
            value.bits[view] =
                operand->count == 2 ? bits[view] : bit_in_half(l, bits[view], view, operand->first % 2);
    }
    return value;
}

void lane_write_scalar(const Lane *l, const GpuOperand *operand, Scalar value) {
    write_registers(l, operand->first, operand->count, value.data);
    for (uint32_t i = 0; i < operand->count; i += 2) {
        Term *bits = bits_of(l, operand->first + i);
        Scalar part =
            operand->count > 2 && bits ? (Scalar){.data = read_registers(l, operand->first + i, 2)} : value;
        for (LaneView view = 0; bits && view < VIEW_COUNT; view++) {
            bool is_high = operand->first % 2;
            Term bit = bit_of(l, part, view), other = bit_in_half(l, bits[view], view, !is_high);
            bits[view] = operand->count > 1
                             ? bit
                             : bit_of_halves(l, view, is_high ? bit : other, is_high ? other : bit);
        }
    }
}

void lane_forget_slots(const Lane *l, uint32_t first_cell) {
    for (uint32_t i = 0; first_cell && i < SLOT_CELLS * slot_count(l->layout); i++)
        l->cells[first_cell + i] = lane_arbitrary(l, i % SLOT_CELLS ? 1 : 32);
}

void lane_write_vector(const Lane *l, const GpuOperand *operand, Term value, Term is_uniform) {
    if (value.id) write_registers(l, operand->first, operand->count, value);
    for (uint32_t i = 0; i < operand->count; i++) {
        uint32_t vgpr = operand->first - REG_V0 + i, cell = l->layout->uniform[vgpr];
        if (cell) l->cells[cell] = value.id ? is_uniform : term_bool(l->t, false);
        lane_forget_slots(l, l->layout->slots[vgpr]);
    }
}

static bool is_uniform_mask(const Lane *l, Term data, uint32_t depth) {
    Term condition, arms[2];
    Bits known;
    if (term_is_constant(l->t, data, &known)) return bits_is_zero(known) || bits_is_all_ones(known);
    if (term_same(data, read_registers(l, REG_EXEC, 2))) return true;
    return depth && lane_is_choice(l->t, data, &condition, arms) && is_uniform_mask(l, arms[0], depth - 1) &&
           is_uniform_mask(l, arms[1], depth - 1);
}

Term lane_is_uniform(const Lane *l, const GpuOperand *operand) {
    if (is_sgpr(operand) && operand == &l->d->operands[IN_FLAG])
        return term_bool(l->t, is_uniform_mask(l, lane_read(l, operand), DEEPEST_CHOICE));
    Term all = term_bool(l->t, true);
    for (uint32_t i = 0; is_vgpr(operand) && i < operand->count; i++) {
        uint32_t cell = l->layout->uniform[operand->first - REG_V0 + i];
        all = term_and(l->t, all, cell ? l->cells[cell] : term_bool(l->t, false));
    }
    return all;
}

/* semantics/x86_64/step.c: running an instruction, and reading and writing its operands. */
#include "semantics/x86_64/step.h"

#include <assert.h>

static Term read_register(const X86Step *s, X86Register reg, uint32_t low, uint32_t width) {
    Term part = term_extract(s->terms, s->state->registers[reg], low, width);
    /* To read ah is a way to shift. */
    return low == 8 && width == 8 ? quotient_recognized(s->terms, part) : part;
}

static void write_register(const X86Step *s, X86Register reg, uint32_t low, Term value) {
    Terms *t = s->terms;
    uint32_t end = low + term_width(t, value), whole = x86_register_width(reg);
    if (low) value = term_concat(t, value, read_register(s, reg, 0, low));
    if (reg < X86_XMM0 && end == 32)
        value = term_zext(t, value, whole);
    else if (end < whole)
        value = term_concat(t, read_register(s, reg, end, whole - end), value);
    s->state->registers[reg] = value;
    if (s->world->written) *s->world->written |= UINT32_C(1) << reg;
}

Term x86_get(const X86Step *s, X86Register reg, uint32_t width) { return read_register(s, reg, 0, width); }
void x86_set(const X86Step *s, X86Register reg, Term value) { write_register(s, reg, 0, value); }

/* Where this thread's copies of the module's variables start. A concrete run puts that at an arbitrary
 * distance from the thread pointer. */
static Term module_block(const X86World *world) {
    Terms *t = world->terms;
    if (term_is_constant(t, world->thread_pointer, NULL))
        return term_sub(t, world->thread_pointer, term_u64(t, 64, 0x7654000));
    return term_apply(t, term_shared_symbol(t, "thread block", 0, 64), &world->thread_pointer, 1);
}

static Term value_of(const X86World *world, AsmValue value) {
    Terms *t = world->terms;
    Term number = term_i64(t, 64, value.number);
    if (!value.symbol) return number;
    if (value.modifier == MODIFIER_TLSLD) return module_block(world);
    Term address = term_add(t, world->address(world->context, value.symbol), number);
    if (value.modifier == MODIFIER_TPOFF || value.modifier == MODIFIER_GOTTPOFF)
        return term_sub(t, address, world->thread_pointer);
    return value.modifier == MODIFIER_DTPOFF ? term_sub(t, address, module_block(world)) : address;
}

Term x86_address(const X86Step *s, const X86Operand *operand, uint32_t width) {
    Terms *t = s->terms;
    Term sum = operand->reg == X86_NO_REGISTER ? term_u64(t, width, 0) : x86_get(s, operand->reg, width);
    if (operand->index != X86_NO_REGISTER)
        sum = term_add(t, sum,
                       term_mul(t, x86_get(s, operand->index, width), term_u64(t, width, operand->scale)));
    Term offset = value_of(s->world, operand->value);
    if (operand->is_in_fs) offset = term_add(t, s->world->thread_pointer, offset);
    return term_add(t, sum, term_zext(t, offset, width));
}

static X86Access access_of(const X86Step *s, const X86Operand *operand) {
    return (X86Access){s->address, operand->width / 8, operand->align, s->decoded->is_locked};
}

Term x86_read(const X86Step *s, const X86Operand *operand) {
    switch (operand->kind) {
    case OPERAND_GENERAL:
    case OPERAND_VECTOR: return read_register(s, operand->reg, operand->low, operand->width);
    case OPERAND_MEMORY: return s->world->load(s->world->context, access_of(s, operand));
    default: return x86_address(s, operand, operand->width);
    }
}

void x86_write(const X86Step *s, const X86Operand *operand, Term value) {
    assert(term_width(s->terms, value) == operand->width);
    assert(operand->kind != OPERAND_IMMEDIATE && operand->kind != OPERAND_SLOT);
    if (operand->kind == OPERAND_MEMORY)
        s->world->store(s->world->context, access_of(s, operand), value);
    else
        write_register(s, operand->reg, operand->low, value);
}

X86Lanes x86_split(Terms *t, Term value, uint32_t lane) {
    X86Lanes lanes = {.count = term_width(t, value) / lane};
    for (uint32_t i = 0; i < lanes.count; i++) lanes.items[i] = term_extract(t, value, i * lane, lane);
    return lanes;
}

Term x86_join(Terms *t, const X86Lanes *lanes) {
    Term value = lanes->items[0];
    for (uint32_t i = 1; i < lanes->count; i++) value = term_concat(t, lanes->items[i], value);
    return value;
}

Term x86_combine(const X86Step *s, Term a, Term b) {
    Term result = s->row->operation ? s->row->operation(s->terms, a, b) : s->row->in_lane(s, a, b);
    return s->row->traits & MAY_DIVIDE ? quotient_recognized(s->terms, result) : result;
}

void x86_move(X86Step *s) {
    x86_write(s, s->destination, term_zext(s->terms, x86_read(s, s->source), s->destination->width));
}

void x86_lanewise(X86Step *s) {
    X86Lanes a = x86_split(s->terms, x86_read(s, s->destination), s->row->lane);
    X86Lanes b = x86_split(s->terms, x86_read(s, s->source), s->row->lane);
    for (uint32_t i = 0; i < a.count; i++) a.items[i] = x86_combine(s, a.items[i], b.items[i]);
    x86_write(s, s->destination, x86_join(s->terms, &a));
}

void x86_pairwise(X86Step *s) {
    X86Lanes result = {0};
    for (uint32_t side = 0; side < 2; side++) {
        X86Lanes lanes = x86_split(s->terms, x86_read(s, side ? s->source : s->destination), s->row->lane);
        for (uint32_t i = 0; i < lanes.count; i += 2)
            result.items[result.count++] = x86_combine(s, lanes.items[i], lanes.items[i + 1]);
    }
    x86_write(s, s->destination, x86_join(s->terms, &result));
}

void x86_convert(X86Step *s) {
    const X86Row *row = s->row;
    X86Lanes lanes = x86_split(s->terms, x86_read(s, s->source), row->lane ? row->lane : s->source->width);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] = row->conversion(s, lanes.items[i], row->lane ? row->variant : s->destination->width);
    x86_write(s, s->destination, term_zext(s->terms, x86_join(s->terms, &lanes), s->destination->width));
}

Term x86_step(const X86World *world, X86State *state, const X86Instruction *instruction) {
    assert(instruction->control != X86_UNSUPPORTED);
    const X86Decoded *decoded = instruction->decoded;
    bool goes_straight_there = instruction->target && instruction->control != X86_BRANCHES;
    if (!decoded->row->run || goes_straight_there) return NO_TERM;
    const X86Operand *first = decoded->operands, *last = first + (decoded->count ? decoded->count - 1 : 0);
    X86Step step = {world,
                    world->terms,
                    state,
                    decoded,
                    decoded->row,
                    decoded->width,
                    .destination = last,
                    .source = last == first ? last : last - 1,
                    .first = first};
    for (uint32_t i = 0; i < decoded->count && !instruction->target; i++)
        if (first[i].kind == OPERAND_MEMORY && !(step.row->traits & ADDRESS_ONLY))
            step.address = x86_address(&step, &first[i], 64);
    step.row->run(&step);
    return step.outcome;
}

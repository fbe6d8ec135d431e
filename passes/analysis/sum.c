#include "passes/analysis/sum.h"

static Sum *new_sum(Editor *ed, const Type *type, uint64_t constant) {
    return arena_copy(ed->arena, &(Sum){.type = type, .constant = as_signed(constant, type->width)}, 1,
                      sizeof(Sum));
}

const Sum *sum_constant(Editor *ed, const Type *type, int64_t number) {
    return new_sum(ed, type, (uint64_t)number);
}

const Sum *sum_of_atom(Editor *ed, const Type *type, Atom atom) {
    Sum *sum = new_sum(ed, type, 0);
    VEC_PUSH(ed->arena, &sum->addends, (Addend){atom, as_signed(1, type->width)});
    return sum;
}

static bool atoms_are_equal(const Atom *a, const Atom *b) {
    if (a->kind != b->kind || a->value != b->value || a->cast != b->cast || a->extreme != b->extreme)
        return false;
    if (!a->operands[1]) return !a->operands[0] || sums_are_equal(a->operands[0], b->operands[0]);
    return (sums_are_equal(a->operands[0], b->operands[0]) &&
            sums_are_equal(a->operands[1], b->operands[1])) ||
           (sums_are_equal(a->operands[0], b->operands[1]) && sums_are_equal(a->operands[1], b->operands[0]));
}

static int64_t factor_of(const Sum *sum, const Atom *atom) {
    FOR_EACH (addend, &sum->addends)
        if (atoms_are_equal(&addend->atom, atom)) return addend->factor;
    return 0;
}

bool sums_are_equal(const Sum *a, const Sum *b) {
    if (a == b) return true;
    if (a->type != b->type || a->constant != b->constant || a->addends.count != b->addends.count)
        return false;
    FOR_EACH (addend, &a->addends)
        if (factor_of(b, &addend->atom) != addend->factor) return false;
    return true;
}

static void add_addend(Editor *ed, Sum *sum, Atom atom, uint64_t factor) {
    int64_t wrapped = as_signed(factor, sum->type->width);
    if (wrapped) VEC_PUSH(ed->arena, &sum->addends, (Addend){atom, wrapped});
}

const Sum *sum_plus(Editor *ed, const Sum *a, int64_t factor, const Sum *b) {
    uint64_t scale = (uint64_t)factor;
    Sum *sum = new_sum(ed, a->type, (uint64_t)a->constant + scale * (uint64_t)b->constant);
    FOR_EACH (addend, &a->addends)
        add_addend(ed, sum, addend->atom,
                   (uint64_t)addend->factor + scale * (uint64_t)factor_of(b, &addend->atom));
    FOR_EACH (addend, &b->addends)
        if (!factor_of(a, &addend->atom)) add_addend(ed, sum, addend->atom, scale * (uint64_t)addend->factor);
    return sum;
}

const Sum *sum_product(Editor *ed, const Sum *a, const Sum *b) {
    if (!a->addends.count) return sum_plus(ed, sum_constant(ed, a->type, 0), a->constant, b);
    if (!b->addends.count) return sum_product(ed, b, a);
    return sum_of_atom(ed, a->type, (Atom){.kind = ATOM_PRODUCT, .operands = {a, b}});
}

static const Sum *truncated_atom(Editor *ed, const Sum *whole, Atom atom, const Type *type) {
    if (atom.kind == ATOM_ITERATION) return sum_of_atom(ed, type, atom);
    if (atom.kind == ATOM_CAST) return sum_resized(ed, atom.cast, atom.operands[0], type);
    return sum_of_atom(
        ed, type,
        (Atom){.kind = ATOM_CAST, .cast = OP_TRUNC, .operands = {sum_of_atom(ed, whole->type, atom)}});
}

const Sum *sum_resized(Editor *ed, Opcode extension, const Sum *sum, const Type *type) {
    if (type == sum->type) return sum;
    if (type->width > sum->type->width && sum->addends.count)
        return sum_of_atom(ed, type, (Atom){.kind = ATOM_CAST, .cast = extension, .operands = {sum}});
    const Sum *result = new_sum(ed, type,
                                extension == OP_ZEXT ? as_unsigned(sum->constant, sum->type->width)
                                                     : (uint64_t)sum->constant);
    FOR_EACH (addend, &sum->addends)
        result = sum_plus(ed, result, addend->factor, truncated_atom(ed, sum, addend->atom, type));
    return result;
}

const Sum *sum_extreme(Editor *ed, Intrinsic extreme, const Sum *a, const Sum *b) {
    if (a->addends.count || b->addends.count)
        return sum_of_atom(ed, a->type, (Atom){.kind = ATOM_EXTREME, .extreme = extreme, .operands = {a, b}});
    bool is_less = extreme == INTRINSIC_SMAX || extreme == INTRINSIC_SMIN
                       ? a->constant < b->constant
                       : (uint64_t)a->constant < (uint64_t)b->constant;
    return is_less == (extreme == INTRINSIC_SMIN || extreme == INTRINSIC_UMIN) ? a : b;
}

void add_leaves(Arena *arena, const Sum *sum, Values *leaves) {
    FOR_EACH (addend, &sum->addends) {
        if (addend->atom.value) VEC_PUSH(arena, leaves, addend->atom.value);
        for (uint32_t i = 0; i < 2 && addend->atom.operands[i]; i++)
            add_leaves(arena, addend->atom.operands[i], leaves);
    }
}

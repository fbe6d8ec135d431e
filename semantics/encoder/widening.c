/* semantics/encoder/widening.c: a product of the target whose factors extend those of a product of the
 * source. Where that does not wrap, the one extends the other, which no solver finds from their bits. */
#include "semantics/encoder/memory.h"

enum { MAX_TRIES = 8, PRODUCT_WORK = 100000 };

typedef struct Product {
    SymLane factors[2], result;
    bool is_signed;
} Product;

static bool is_hard_product(Encoder *e, const Instruction *inst, SymValue value) {
    if (inst->opcode != OP_MUL || value.count != 1) return false;
    for (uint32_t i = 0; i < 2; i++)
        if (term_is_constant(e->terms, e->last_uses[i].lanes->bits, NULL)) return false;
    return !(lane_marks(e->terms, value.lanes[0]) & MARK_OPEN);
}

void note_product(Encoder *e, const Instruction *inst, SymValue value) {
    if (!is_hard_product(e, inst, value)) return;
    Product product = {{e->last_uses[0].lanes[0], e->last_uses[1].lanes[0]}, value.lanes[0], true};
    if (has_flag(e, inst, FLAG_NSW)) VEC_PUSH(e->arena, &e->shared->products, product);
    product.is_signed = false;
    if (has_flag(e, inst, FLAG_NUW)) VEC_PUSH(e->arena, &e->shared->products, product);
}

static Term extended(Terms *t, const Product *product, Term narrow, uint32_t width) {
    return (product->is_signed ? term_sext : term_zext)(t, narrow, width);
}

static bool extends(Encoder *e, const Product *product, const SymLane *factors, uint32_t swaps) {
    Terms *t = e->terms;
    Term differ = term_bool(t, false), matters = term_and(t, e->reached, term_not(t, product->result.poison));
    for (uint32_t i = 0; i < 2; i++) {
        Term wide = factors[i ^ swaps].bits;
        differ = term_or(
            t, differ, term_ne(t, wide, extended(t, product, product->factors[i].bits, term_width(t, wide))));
    }
    return sweep_settles(e, term_and(t, matters, differ), PRODUCT_WORK);
}

void widen_product(Encoder *e, const Instruction *inst, SymValue value) {
    Terms *t = e->terms;
    if (!is_hard_product(e, inst, value)) return;
    const SymLane factors[] = {e->last_uses[0].lanes[0], e->last_uses[1].lanes[0]};
    uint32_t width = term_width(t, value.lanes->bits), tries = 0;
    FOR_EACH (product, &e->shared->products) {
        if (term_width(t, product->result.bits) >= width || sweep_has_taken(e, product->result.bits))
            continue;
        if (tries++ == MAX_TRIES) return;
        if (!extends(e, product, factors, 0) && !extends(e, product, factors, 1)) continue;
        Term poison = term_or(t, product->result.poison, term_or(t, factors[0].poison, factors[1].poison));
        if (product->is_signed && has_flag(e, inst, FLAG_NUW))
            poison = term_or(t, poison, term_is_negative(t, term_or(t, factors[0].bits, factors[1].bits)));
        value.lanes[0] = (SymLane){extended(t, product, product->result.bits, width), poison, NO_TERM};
        return;
    }
}

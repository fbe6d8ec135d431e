#include "smt/lemma.h"

#include "smt/float_op.h"
#include "smt/lemma_parts.h"
#include "smt/operation.h"

enum { MOST_LEMMAS = 8, MOST_COMPARED = 256 };

Term lemma_about(Terms *terms, Term term) {
    Lemmas lemmas = {terms, term_bool(terms, true)};
    Op op = op_of(terms, term);
    if (is_one_of(terms, term, DIVISIONS)) about_division(&lemmas, term);
    if (is_one_of(terms, term, KIND(MUL) | OVERFLOWS)) {
        about_product(&lemmas, op, op.a, op.b);
        if (!term_same(op.a, op.b)) about_product(&lemmas, op, op.b, op.a);
    }
    return lemmas.all;
}

Term lemma_between(Terms *terms, Term first, Term second) {
    Lemmas lemmas = {terms, term_bool(terms, true)};
    Op op;
    Term other;
    if (!match(terms, first, TERM_MUL, &op)) return lemmas.all;
    if (match_either_order(terms, second, TERM_MUL, op.a, &other))
        about_order(&lemmas, op.a, op.b, other);
    else if (match_either_order(terms, second, TERM_MUL, op.b, &other))
        about_order(&lemmas, op.b, op.a, other);
    return lemmas.all;
}

/* Only products differ in width here, and their low bits depend only on their factors' low bits. */
static bool agree(Bits a, Bits b) {
    Arena scratch = {0};
    uint32_t width = a.width < b.width ? a.width : b.width;
    bool are_equal = bits_equal(bits_zext(&scratch, a, width), bits_zext(&scratch, b, width));
    arena_free(&scratch);
    return are_equal;
}

static Term agreement(Terms *terms, Term a, Term b) {
    if (width_of(terms, a) == width_of(terms, b)) return term_eq(terms, a, b);
    if (width_of(terms, a) > width_of(terms, b)) return agreement(terms, b, a);
    Term low = rewrite_finished(terms, (Op){.kind = TERM_EXTRACT, .width = width_of(terms, a), .a = b});
    return combine_finished(terms, TERM_EQ, a, low);
}

/* False unless the two are one operation, which was given equal operands and different results. */
static bool add_congruence(Lemmas *lemmas, const StandIn *a, const StandIn *b, bool swaps) {
    Terms *t = lemmas->terms;
    TermNode first = term_node(t, a->term), second = term_node(t, b->term);
    if (first.kind != second.kind || first.detail != second.detail ||
        (swaps && !operation_commutes(first.kind)) ||
        (first.kind != TERM_MUL && a->operands[0].width != b->operands[0].width) || agree(a->value, b->value))
        return false;
    for (uint32_t i = 0; i < first.operand_count; i++)
        if (!agree(a->operands[i], b->operands[i ^ swaps])) return false;
    Term same = term_bool(t, true);
    for (uint32_t i = 0; i < first.operand_count; i++)
        same = term_and(t, same, agreement(t, first.operands[i], second.operands[i ^ swaps]));
    add(lemmas, same, agreement(t, a->term, b->term));
    return true;
}

static bool is_miscomputed(const Terms *terms, const StandIn *stand_in) {
    Arena scratch = {0};
    TermNode node = term_node(terms, stand_in->term);
    bool is_wrong = !bits_equal(stand_in->value, operation_value(&scratch, &node, stand_in->operands));
    arena_free(&scratch);
    return is_wrong;
}

/* Only those that the solution breaks, since some tie words together that are otherwise apart. */
static Term broken_float_lemmas(Terms *terms, const StandIn *stand_in) {
    TermNode node = term_node(terms, stand_in->term);
    Term values[MAX_OPERANDS] = {0}, broken = term_bool(terms, true);
    for (uint32_t i = 0; i < node.operand_count; i++) values[i] = term_constant(terms, stand_in->operands[i]);
    FloatLemmas truths = fp_lemmas(terms, &node, values, term_constant(terms, stand_in->value)), lemmas = {0};
    for (uint32_t i = 0; i < truths.count; i++) {
        if (!term_is_false(terms, truths.items[i])) continue;
        if (!lemmas.count) lemmas = fp_lemmas(terms, &node, node.operands, stand_in->term);
        broken = term_and(terms, broken, lemmas.items[i]);
    }
    return broken;
}

Term lemmas_against(Terms *terms, const StandIns *stand_ins, bool of_all) {
    Lemmas lemmas = {terms, term_bool(terms, true)};
    const StandIn *items = stand_ins->items;
    uint32_t count = stand_ins->count < MOST_COMPARED ? stand_ins->count : MOST_COMPARED, added = 0;
    for (uint32_t i = 0; i < count && added < MOST_LEMMAS; i++) {
        bool is_tied = false;
        for (uint32_t j = 0; j < i && !is_tied; j++)
            is_tied = add_congruence(&lemmas, &items[j], &items[i], false) ||
                      add_congruence(&lemmas, &items[j], &items[i], true);
        added += is_tied;
    }
    /* Equal results are the likelier need, and the cheaper. */
    for (uint32_t i = 0, room = added ? 0 : MOST_LEMMAS; i < count && room; i++) {
        if (kind_of(terms, items[i].term) == TERM_APPLY || (!of_all && !is_miscomputed(terms, &items[i])))
            continue;
        if (is_float_kind(kind_of(terms, items[i].term))) {
            lemmas.all = term_and(terms, lemmas.all, broken_float_lemmas(terms, &items[i]));
            continue;
        }
        lemmas.all = term_and(terms, lemmas.all, lemma_about(terms, items[i].term));
        for (uint32_t j = 0; j < count && count <= MOST_LEMMAS; j++)
            if (j != i)
                lemmas.all = term_and(terms, lemmas.all, lemma_between(terms, items[i].term, items[j].term));
        room--;
    }
    return lemmas.all;
}

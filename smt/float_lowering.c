/* smt/float_lowering.c: puts a goal's floats in a form that a solver takes. */
#include "smt/float_op.h"
#include "smt/match.h"
#include "smt/walk.h"

static bool has_constant_size(Terms *t, Term operand) {
    return is_constant(t, term_extract(t, operand, 0, width_of(t, operand) - 1));
}

static bool is_easy(Terms *t, const TermNode *node, const Term *operands) {
    FloatOperator which = float_op_of(node->detail).which;
    if (which == FLOAT_ADD) return has_constant_size(t, operands[0]) || has_constant_size(t, operands[1]);
    if (which != FLOAT_MUL) return which >= FLOAT_SCALE;
    /* A product's diagram grows with the length of its constant factor. */
    enum { LONGEST_FACTOR = 6 };
    Bits factor;
    return (term_is_constant(t, operands[0], &factor) || term_is_constant(t, operands[1], &factor)) &&
           bits_trailing_zeros(factor) + LONGEST_FACTOR >= float_op_of(node->detail).to.precision;
}

static Term as_function(Terms *t, const TermNode *node, const Term *operands, Term *lemmas) {
    Term arguments[MAX_OPERANDS] = {operands[0], operands[1], operands[2]};
    if (node->kind == TERM_FLOAT_SYMMETRIC) {
        Term in_order = term_ult(t, operands[0], operands[1]);
        arguments[0] = term_ite(t, in_order, operands[0], operands[1]);
        arguments[1] = term_ite(t, in_order, operands[1], operands[0]);
    }
    TermSymbol symbol =
        term_shared_symbol(t, "float", pair_key(node->detail, width_of(t, operands[0])), node->width);
    Term result = term_apply(t, symbol, arguments, node->operand_count);
    FloatLemmas known = fp_lemmas(t, node, operands, result);
    for (uint32_t i = 0; i < known.count; i++) *lemmas = term_and(t, *lemmas, known.items[i]);
    return result;
}

bool terms_have_floats(const Terms *t) { return t->float_formats.count; }

Term floats_lowered(Terms *t, Term goal, FloatLowering lowering) {
    if (!terms_have_floats(t)) return goal;
    Arena scratch = {0};
    TermList cone = term_cone(&scratch, t, &goal, 1, 0);
    Term *lowered = NEW_ARRAY(&scratch, Term, cone.count), lemmas = term_bool(t, true);
    for (uint32_t i = 0; i < cone.count; i++) {
        TermNode node = term_node(t, cone.items[i]);
        Term operands[MAX_OPERANDS] = {0};
        for (uint32_t j = 0; j < node.operand_count; j++)
            operands[j] = lowered[cone_find(&cone, node.operands[j])];
        bool rounds = node_rounds(&node);
        bool is_expanded = !rounds || lowering == FLOATS_AS_CIRCUITS ||
                           (lowering == FLOATS_EASY_AS_CIRCUITS && is_easy(t, &node, operands));
        if (node.kind == TERM_WITH_NAN)
            lowered[i] = term_ite(t, operands[0], operands[1], operands[2]);
        else if (is_float_kind(node.kind) && is_expanded)
            lowered[i] = fp_circuit(t, &node, operands);
        else if (rounds && lowering == FLOATS_AS_FUNCTIONS)
            lowered[i] = as_function(t, &node, operands, &lemmas);
        else if (memcmp(operands, node.operands, sizeof operands) == 0)
            lowered[i] = cone.items[i];
        else
            lowered[i] = term_rebuild(t, cone.items[i], operands);
    }
    goal = term_and(t, lemmas, lowered[cone.count - 1]);
    arena_free(&scratch);
    return goal;
}

bool goal_rounds_floats(Terms *t, Term goal) {
    if (!terms_have_floats(t)) return false;
    Arena scratch = {0};
    TermList cone = term_cone(&scratch, t, &goal, 1, 0);
    bool rounds = false;
    FOR_EACH (term, &cone) rounds |= node_rounds(&entry_of(t, *term)->node);
    arena_free(&scratch);
    return rounds;
}

#include "smt/enumerate.h"

#include "smt/float_op.h"
#include "smt/table.h"
#include "smt/walk.h"

enum { MOST_BITS = 24, EVALUATIONS_PER_STEP = 12 };

/* False if there is an application, or a term whose values would take memory on each run. */
static bool find_variables(Arena *arena, const Terms *terms, TermList cone, TermList *variables,
                           uint64_t *bits) {
    FOR_EACH (term, &cone) {
        TermNode node = term_node(terms, *term);
        bool is_overflow = node.kind == TERM_UMUL_OVERFLOWS || node.kind == TERM_SMUL_OVERFLOWS;
        bool is_wide_float = is_float_kind(node.kind) && float_op_of(node.detail).from.precision > 24;
        if (node.kind == TERM_APPLY || is_wide_float ||
            (is_overflow ? 2 * width_of(terms, node.operands[0]) : node.width) > 64)
            return false;
        if (node.kind != TERM_VARIABLE) continue;
        VEC_PUSH(arena, variables, *term);
        *bits += node.width;
    }
    return true;
}

Answer enumerate(Arena *arena, Terms *terms, Term goal, uint64_t *work) {
    TermList cone = term_cone(arena, terms, &goal, 1, 0), variables = {0};
    uint64_t bits = 0;
    if (!find_variables(arena, terms, cone, &variables, &bits) || bits > MOST_BITS ||
        ((uint64_t)cone.count << bits) / EVALUATIONS_PER_STEP > *work)
        return answer_unknown(GAVE_UP_WORK, "too many inputs");
    *work -= ((uint64_t)cone.count << bits) / EVALUATIONS_PER_STEP;
    Evaluator *evaluator = evaluator_new(arena, terms, &goal, 1);
    Model *model = model_new(arena, terms, (Completion){0});
    for (uint64_t input = 0; input >> bits == 0; input++) {
        uint64_t rest = input;
        FOR_EACH (variable, &variables) {
            model_set(model, *variable, bits_from_u64(arena, width_of(terms, *variable), rest));
            rest >>= width_of(terms, *variable);
        }
        evaluator_run(evaluator, model);
        if (evaluator_value(evaluator, goal).word)
            return (Answer){.kind = ANSWER_SATISFIABLE, .model = model};
    }
    return (Answer){.kind = ANSWER_UNSATISFIABLE};
}

#include "smt/rewrite.h"

#include "smt/operation.h"
#include "smt/sample.h"

#include <assert.h>

/* How deep the rewrites under one constructor may nest, and how many there may be. */
enum { DEEPEST_REWRITE = 32, REWRITE_FUEL = 512 };

const RuleTable rule_tables[] = {
    {KIND(CONCAT) | KIND(EXTRACT) | KIND(SEXT), slice_rules},
    {OPERATIONS, general_rules},
    {BITWISE | KIND(NOT), bitwise_rules},
    {BITWISE, logic_rules},
    {KIND(ADD) | KIND(MUL) | KIND(NOT) | SHIFTS | KIND(POPCOUNT), arithmetic_rules},
    {DIVISIONS | OVERFLOWS, division_rules},
    {COMPARISONS, comparison_rules},
    {KIND(EQ), equality_rules},
    {KIND(ITE), choice_rules},
    {0},
};

Op binary_op(const Terms *terms, TermKind kind, Term a, Term b) {
    const uint32_t tests = COMPARISONS | OVERFLOWS;
    assert(a.id && b.id && width_of(terms, a) == width_of(terms, b));
    return (Op){.kind = kind, .width = tests >> kind & 1 ? 1 : width_of(terms, a), .a = a, .b = b};
}

static Term fold_constants(Terms *terms, Op op) {
    if (op.kind == TERM_APPLY || !is_constant(terms, op.a)) return NO_TERM;
    if (op.kind == TERM_ITE || op.kind == TERM_WITH_NAN) return constant_of(terms, op.a).word ? op.b : op.c;
    if ((op.b.id && !is_constant(terms, op.b)) || (op.c.id && !is_constant(terms, op.c))) return NO_TERM;
    TermNode node = table_node(terms, op);
    Bits operands[MAX_OPERANDS] = {constant_of(terms, op.a), constant_of(terms, op.b.id ? op.b : op.a),
                                   constant_of(terms, op.c.id ? op.c : op.a)};
    return term_constant(terms, operation_value(&terms->scratch, &node, operands));
}

static Op ordered(const Terms *terms, Op op) {
    if (!operation_commutes(op.kind) || !comes_before(terms, op.b, op.a)) return op;
    return (Op){.kind = op.kind, .width = op.width, .detail = op.detail, .a = op.b, .b = op.a};
}

static Term known_value(Terms *terms, uint32_t width, const Facts *facts) {
    if ((facts->zeros | facts->ones) != wide_mask(width)) return NO_TERM;
    return term_constant(terms, wide_to_bits(&terms->scratch, width, facts->ones));
}

Term rewrite_by_facts(Terms *terms, Op op) {
    TermNode node = table_node(terms, op);
    Facts facts;
    return facts_derive(terms, &node, &facts) ? known_value(terms, op.width, &facts) : NO_TERM;
}

Term rewrite_finished(Terms *terms, Op op) {
    op = ordered(terms, op);
    Term term = fold_constants(terms, op);
    if (!term.id) term = table_find(terms, op);
    if (term.id) return term;
    TermNode node = table_node(terms, op);
    Facts facts;
    if (!facts_derive(terms, &node, &facts)) return table_intern(terms, op, NULL);
    term = known_value(terms, op.width, &facts);
    return term.id ? term : table_intern(terms, op, &facts);
}

static Term apply_rules(Terms *terms, Op op) {
    terms->meter->steps += STEPS_TO_REWRITE;
    for (const RuleTable *table = rule_tables; table->rules; table++) {
        if (!(table->kinds >> op.kind & 1)) continue;
        for (const Rule *rule = table->rules; rule->apply; rule++) {
            Term result = rule->kinds >> op.kind & 1 ? rule->apply(terms, op) : NO_TERM;
            if (!result.id) continue;
            if (terms->observer.notify) terms->observer.notify(terms->observer.context, rule, op, result);
            return result;
        }
    }
    return NO_TERM;
}

static Term normalize(Terms *terms, Op op) {
    terms->meter->steps += STEPS_TO_LOOK_UP;
    Term result = table_find(terms, op);
    if (result.id && entry_of(terms, result)->is_normal) return result;
    result = table_recall(terms, op);
    if (result.id) return result;
    if (!terms->depth) terms->fuel = REWRITE_FUEL;
    if (terms->depth == DEEPEST_REWRITE || !terms->fuel) {
        terms->refusals++;
        return rewrite_finished(terms, op);
    }
    uint32_t refusals = terms->refusals;
    terms->fuel--;
    terms->depth++;
    result = apply_rules(terms, op);
    terms->depth--;
    if (!result.id) result = rewrite_finished(terms, op);
    /* An inner rewrite that was cut short may get further when it is asked for afresh. An outermost one must
     * give the same term each time, or equal code would not be equal terms. */
    if (terms->depth && refusals != terms->refusals) return result;
    if (op_equal(op_of(terms, result), op))
        entry_of(terms, result)->is_normal = true;
    else
        table_record(terms, op, result);
    return result;
}

Term rewrite(Terms *terms, Op op) {
    Term result = fold_constants(terms, op);
    if (!result.id)
        result = terms->rewrites ? normalize(terms, ordered(terms, op)) : table_intern(terms, op, NULL);
    assert(samples_agree(terms, op, result));
    bool is_new = !term_same(result, op.a) && !term_same(result, op.b) && !is_constant(terms, result);
    if (!terms->depth && op.width > 1 && (BITWISE | KIND(ADD)) >> op.kind & 1 && is_new)
        entry_of(terms, result)->origin = (Origin){op.kind, op.a, op.b};
    if (!terms->depth && terms->scratch.chunks) arena_free(&terms->scratch);
    return result;
}

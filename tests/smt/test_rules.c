/* Each rewrite that random terms bring about is held against the operation that it replaces: on all inputs at
 * small widths, on edge values at large ones, and by Z3. No rule may go without firing. */
#include "smt/operation.h"
#include "smt/rewrite.h"
#include "smt/script.h"
#include "smt/solver.h"
#include "smt/walk.h"
#include "tests/smt/generator.h"
#include "tests/testing.h"

enum { MOST_RULES = 128, TERMS_PER_TABLE = 6 };

typedef struct {
    const Rule *rule;
    Op before;
    Term after;
} Firing;

typedef struct {
    uint32_t width, words, flags;
} Shape;

typedef struct {
    Arena arena;
    Generator generator;
    VEC(Firing) firings;
} Trial;

typedef struct {
    const Rule *rules[MOST_RULES];
    uint32_t counts[MOST_RULES], rule_count;
} Tally;

static Tally tally_new(void) {
    Tally tally = {0};
    for (const RuleTable *table = rule_tables; table->rules; table++) {
        for (const Rule *rule = table->rules; rule->apply; rule++) {
            assert_true(tally.rule_count < MOST_RULES);
            tally.rules[tally.rule_count++] = rule;
        }
    }
    return tally;
}

static uint32_t *count_of(Tally *tally, const Rule *rule) {
    uint32_t index = 0;
    while (tally->rules[index] != rule) index++;
    return &tally->counts[index];
}

static uint32_t rules_below(const Tally *tally, uint32_t least, bool names_them) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < tally->rule_count; i++) {
        count += tally->counts[i] < least;
        if (names_them && tally->counts[i] < least)
            print_error("fired too seldom: %s\n", tally->rules[i]->equation);
    }
    return count;
}

static void note_firing(void *context, const Rule *rule, Op before, Term after) {
    Trial *trial = context;
    if (!op_equal(before, op_of(trial->generator.terms, after)))
        VEC_PUSH(&trial->arena, &trial->firings, (Firing){rule, before, after});
}

static void run_trial(Trial *trial, Shape shape, uint64_t seed) {
    *trial = (Trial){0};
    Generator *g = &trial->generator;
    *g = generator_new(&trial->arena, true, seed, shape.width, shape.words, shape.flags);
    g->terms->observer = (RewriteObserver){note_firing, trial};
    for (uint32_t i = 0; i < TERMS_PER_TABLE; i++) generate(g, i % 2 ? 1 : shape.width, 2 + i % 3 / 2);
    /* From here on, terms are made as they are written. */
    g->terms->rewrites = false;
}

static Term counterexample_to(Terms *terms, const Firing *firing) {
    return term_ne(terms, table_intern(terms, firing->before, NULL), firing->after);
}

static void fail_rule(Trial *trial, const Firing *firing) {
    Terms *terms = trial->generator.terms;
    Term goal = counterexample_to(terms, firing);
    Str script = script_of_goal(&trial->arena, terms, term_cone(&trial->arena, terms, &goal, 1, 0), goal);
    fail_msg("%s does not hold:\n%.*s", firing->rule->equation, STR_ARG(script));
}

static Bits value_of(Arena *arena, const TermNode *node, const Bits *values) {
    const Bits operands[] = {values[node->operands[0].id], values[node->operands[1].id],
                             values[node->operands[2].id]};
    return operation_value(arena, node, operands);
}

static bool is_within(Interval range, Wide value) { return range.low <= value && value <= range.high; }

static bool facts_hold(const Facts *facts, Bits bits) {
    Wide value = wide_of(bits);
    return !(value & facts->zeros) && !(~value & facts->ones) && is_within(facts->as_unsigned, value) &&
           is_within(facts->as_signed, value ^ wide_sign(bits.width));
}

/* `values` is by id, and holds those of the variables. */
static void check_input(Trial *trial, Bits *values) {
    const Terms *terms = trial->generator.terms;
    for (uint32_t id = trial->generator.variables.count + 1; id < terms_count(terms); id++) {
        const TermEntry *entry = entry_of(terms, (Term){id});
        values[id] = entry->node.operand_count ? value_of(&trial->arena, &entry->node, values)
                                               : constant_of(terms, (Term){id});
        if (entry->facts && !facts_hold(entry->facts, values[id]))
            fail_msg("a term of kind %d belies its facts", entry->node.kind);
    }
    FOR_EACH (firing, &trial->firings) {
        TermNode node = table_node(terms, firing->before);
        if (!bits_equal(value_of(&trial->arena, &node, values), values[firing->after.id]))
            fail_rule(trial, firing);
    }
}

static void check_inputs(Trial *trial, Shape shape) {
    enum { MOST_INPUT_BITS = 10, SAMPLES = 24 };
    Generator *g = &trial->generator;
    Bits *values = NEW_ARRAY(&trial->arena, Bits, terms_count(g->terms));
    uint32_t bits = shape.width * shape.words + shape.flags;
    for (uint32_t input = 0; input < (bits <= MOST_INPUT_BITS ? 1U << bits : SAMPLES); input++) {
        if (bits <= MOST_INPUT_BITS) spread_number(g, input, values + 1);
        for (uint32_t i = 0; bits > MOST_INPUT_BITS && i < g->variables.count; i++)
            values[i + 1] =
                bits_random_edgy(&trial->arena, term_width(g->terms, g->variables.items[i]), &g->random);
        check_input(trial, values);
    }
}

static bool fires_a_rule_below(Tally *tally, const Trial *trial, uint32_t least) {
    FOR_EACH (firing, &trial->firings)
        if (*count_of(tally, firing->rule) < least) return true;
    return false;
}

/* The first trials are all checked, and later ones only if they fire a rule that has been checked too seldom.
 */
static void check_shapes(const Shape *shapes, uint32_t count, uint64_t trials) {
    enum { LEAST_FIRINGS = 4, MOST_TRIALS = 20000 };
    Tally tally = tally_new();
    trials *= test_rounds();
    for (uint64_t seed = 0;
         seed < trials || (seed < MOST_TRIALS && rules_below(&tally, LEAST_FIRINGS, false)); seed++) {
        Trial trial;
        run_trial(&trial, shapes[seed % count], seed);
        if (seed < trials || fires_a_rule_below(&tally, &trial, LEAST_FIRINGS)) {
            check_inputs(&trial, shapes[seed % count]);
            FOR_EACH (firing, &trial.firings) ++*count_of(&tally, firing->rule);
        }
        arena_free(&trial.arena);
    }
    assert_int_equal(rules_below(&tally, LEAST_FIRINGS, true), 0);
}

static void rules_and_facts_hold_on_all_inputs_of_small_widths(void **state) {
    (void)state;
    const Shape shapes[] = {{1, 3, 2}, {2, 3, 1}, {3, 2, 1}, {4, 2, 0}, {5, 1, 1}, {3, 3, 0}, {7, 1, 0}};
    check_shapes(shapes, COUNT_OF(shapes), 210);
}

static void rules_and_facts_hold_on_edge_values_of_large_widths(void **state) {
    (void)state;
    const Shape shapes[] = {{8, 3, 2},  {32, 3, 2},  {63, 2, 1}, {64, 3, 2},
                            {65, 2, 1}, {128, 2, 2}, {131, 2, 1}};
    check_shapes(shapes, COUNT_OF(shapes), 140);
}

/* One whose operands are themselves hard for Z3 would say little of the rule. */
static bool is_simple(Trial *trial, Term goal, uint32_t width) {
    enum { MOST_TERMS = 40, EASY_WIDTH = 8 };
    Terms *terms = trial->generator.terms;
    TermList cone = term_cone(&trial->arena, terms, &goal, 1, 0);
    FOR_EACH (term, &cone)
        if (width > EASY_WIDTH && (KIND(MUL) | DIVISIONS | OVERFLOWS) >> kind_of(terms, *term) & 1)
            return false;
    return cone.count <= MOST_TERMS;
}

/* Proves one instance of each rule that fires in so many trials, and adds them to the tally. */
static void prove_at_width(Solver *solver, Tally *total, uint32_t width, uint64_t trials) {
    Tally tally = tally_new();
    for (uint64_t seed = 0; seed < trials && rules_below(&tally, 1, false); seed++) {
        Trial trial;
        run_trial(&trial, (Shape){width, 3, 2}, seed);
        Terms *terms = trial.generator.terms;
        Term any = term_bool(terms, false);
        FOR_EACH (firing, &trial.firings) {
            if (*count_of(&tally, firing->rule)) continue;
            Term goal = counterexample_to(terms, firing);
            if (!is_simple(&trial, goal, width)) continue;
            any = term_or(terms, any, goal);
            ++*count_of(&tally, firing->rule);
            ++*count_of(total, firing->rule);
        }
        if (!term_is_false(terms, any))
            assert_int_equal(solver_solve(solver, &trial.arena, terms, any, (Budget){0}).kind,
                             ANSWER_UNSATISFIABLE);
        arena_free(&trial.arena);
    }
}

static void z3_proves_each_rule_at_two_widths_or_more(void **state) {
    (void)state;
    Arena arena = {0};
    Solver *solver = solver_new(&arena, (SolverOptions){0});
    Tally tally = tally_new();
    prove_at_width(solver, &tally, 32, 300);
    for (uint32_t width = 6; width > 2 && rules_below(&tally, 2, false); width--)
        prove_at_width(solver, &tally, width, 3000);
    solver_stop(solver);
    arena_free(&arena);
    assert_int_equal(rules_below(&tally, 2, true), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_and_facts_hold_on_all_inputs_of_small_widths),
        cmocka_unit_test(rules_and_facts_hold_on_edge_values_of_large_widths),
        cmocka_unit_test(z3_proves_each_rule_at_two_widths_or_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

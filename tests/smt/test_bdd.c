/* Decision diagrams, held against evaluation on all inputs. */
#include "base/clock.h"
#include "smt/bdd.h"
#include "smt/cases.h"
#include "smt/enumerate.h"
#include "tests/smt/generator.h"
#include "tests/testing.h"

enum { PLENTY = 1 << 22, MOST_VARIABLES = 4 };

/* The variables take the low bits of an input, and the function's table takes the rest. */
typedef struct {
    Generator generator;
    uint32_t variable_bits;
    uint64_t input;
    Evaluator *evaluator;
    Term goal;
} Search;

static Bits table_entry(void *context, Arena *arena, Term term, const Bits *arguments) {
    (void)term;
    const Search *search = context;
    uint32_t width = search->generator.width;
    return bits_from_u64(arena, width, search->input >> (search->variable_bits + width * arguments[0].word));
}

static bool holds_on(Search *search, uint64_t input) {
    Arena arena = {0};
    const Generator *g = &search->generator;
    Bits values[MOST_VARIABLES];
    search->input = input;
    spread_number(g, input, values);
    Model *model = model_new(&arena, g->terms, (Completion){table_entry, search});
    for (uint32_t i = 0; i < g->variables.count; i++) model_set(model, g->variables.items[i], values[i]);
    evaluator_run(search->evaluator, model);
    bool holds = evaluator_value(search->evaluator, search->goal).word;
    arena_free(&arena);
    return holds;
}

static void set_goal(Search *search, Term goal) {
    search->goal = goal;
    search->evaluator = evaluator_new(search->generator.arena, search->generator.terms, &goal, 1);
}

static Search search_new(Arena *arena, uint64_t seed, uint32_t width, uint32_t words) {
    return (Search){.generator = generator_new(arena, seed % 2, seed, width, words, 1),
                    .variable_bits = width * words + 1};
}

static bool holds_somewhere(Search *search, uint32_t input_bits) {
    for (uint64_t input = 0; input < 1U << input_bits; input++)
        if (holds_on(search, input)) return true;
    return false;
}

static Term rare_condition(Generator *g) {
    Term first = generate(g, 1, 3);
    return term_and(g->terms, first, generate(g, 1, 2));
}

static void answers_agree_with_all_inputs(void **state) {
    (void)state;
    uint32_t answers[3] = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        Arena arena = {0};
        Search search = search_new(&arena, seed, 1 + seed / 2 % 4, 2);
        set_goal(&search, rare_condition(&search.generator));
        Answer answer = bdd_solve(&arena, search.generator.terms, search.goal, NULL, 0, PLENTY);
        assert_int_equal(answer.kind, holds_somewhere(&search, search.variable_bits) ? ANSWER_SATISFIABLE
                                                                                     : ANSWER_UNSATISFIABLE);
        assert_true(!answer.model || model_holds(answer.model, search.goal));
        answers[answer.kind]++;
        arena_free(&arena);
    }
    assert_true(answers[ANSWER_SATISFIABLE] > 100 && answers[ANSWER_UNSATISFIABLE] > 100);
}

/* With its inputs pinned a word has one value, so a single wrong bit of a circuit shows. */
static void circuits_compute_what_the_evaluator_does(void **state) {
    (void)state;
    uint32_t decided = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        Arena arena = {0};
        Generator g = generator_new(&arena, false, seed, 3 + (uint32_t)seed % 3, 2, 1);
        Term word = generate(&g, g.width, 2), pinned = term_bool(g.terms, true);
        Model *model = model_new(&arena, g.terms, (Completion){0});
        FOR_EACH (variable, &g.variables) {
            Bits value = bits_random(&arena, term_width(g.terms, *variable), &g.random);
            model_set(model, *variable, value);
            pinned = term_and(g.terms, pinned, term_eq(g.terms, *variable, term_constant(g.terms, value)));
        }
        Term differs = term_ne(g.terms, word, term_constant(g.terms, model_value(model, word)));
        decided += bdd_solve(&arena, g.terms, term_and(g.terms, pinned, differs), NULL, 0, PLENTY).kind ==
                   ANSWER_UNSATISFIABLE;
        arena_free(&arena);
    }
    assert_int_equal(decided, 400);
}

static void answers_about_a_function_agree_with_all_its_tables(void **state) {
    (void)state;
    enum { TRIALS = 200 };
    uint32_t decided = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        Arena arena = {0};
        Search search = seed % 16 < 2 ? search_new(&arena, seed, 2, 1) : search_new(&arena, seed, 1, 3);
        Generator *g = &search.generator;
        g->function = term_symbol(g->terms, "f", g->width);
        Term first = term_apply(g->terms, g->function, (Term[]){generate(g, g->width, 2)}, 1);
        Term second = term_apply(g->terms, g->function, (Term[]){generate(g, g->width, 2)}, 1);
        Term differ = term_ne(g->terms, first, second);
        set_goal(&search, term_and(g->terms, differ, generate(g, 1, 2)));
        Answer answer = bdd_solve(&arena, g->terms, search.goal, NULL, 0, PLENTY);
        if (answer.kind == ANSWER_SATISFIABLE) assert_true(model_holds(answer.model, search.goal));
        if (answer.kind == ANSWER_UNSATISFIABLE)
            assert_false(holds_somewhere(&search, search.variable_bits + (g->width << g->width)));
        decided += answer.kind != ANSWER_UNKNOWN;
        arena_free(&arena);
    }
    assert_in_range(decided, TRIALS * 9 / 10, TRIALS);
}

/* Quantifies the first `count` words, innermost first, which are the low bits of `input`. */
static bool holds_quantified(Search *search, const Quantifier *quantifiers, uint32_t count, uint64_t input) {
    if (!count) return holds_on(search, input);
    bool is_universal = quantifiers[count - 1].is_universal;
    uint32_t width = search->generator.width;
    for (uint64_t value = 0; value < 1U << width; value++)
        if (holds_quantified(search, quantifiers, count - 1, input | value << width * (count - 1)) !=
            is_universal)
            return !is_universal;
    return is_universal;
}

static void quantified_answers_agree_with_all_inputs(void **state) {
    (void)state;
    enum { WIDTH = 2, BOUND = 2, FREE_BITS = WIDTH + 1 };
    for (uint64_t seed = 0; seed < 400; seed++) {
        Arena arena = {0};
        Search search = search_new(&arena, seed, WIDTH, BOUND + 1);
        Generator *g = &search.generator;
        set_goal(&search, generate(g, 1, 3));
        const Quantifier quantifiers[] = {{seed & 2, {g->variables.items, 1, 1}},
                                          {seed & 4, {g->variables.items + 1, 1, 1}}};
        bool expected = false;
        for (uint64_t free = 0; free < 1U << FREE_BITS; free++)
            expected |= holds_quantified(&search, quantifiers, BOUND, free << WIDTH * BOUND);
        Answer answer = bdd_solve(&arena, g->terms, search.goal, quantifiers, BOUND, PLENTY);
        assert_int_equal(answer.kind, expected ? ANSWER_SATISFIABLE : ANSWER_UNSATISFIABLE);
        if (expected) {
            uint64_t free = model_value(answer.model, g->variables.items[BOUND]).word |
                            model_value(answer.model, g->variables.items[BOUND + 1]).word << WIDTH;
            assert_true(holds_quantified(&search, quantifiers, BOUND, free << WIDTH * BOUND));
        }
        arena_free(&arena);
    }
}

static void a_wide_sum_is_decided_with_little_work_and_not_with_less(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *terms = terms_new(&arena, false);
    Term x = term_variable(terms, "x", 64, 0), y = term_variable(terms, "y", 64, 0);
    Term goal =
        term_ne(terms, term_add(terms, term_and(terms, x, y), term_or(terms, x, y)), term_add(terms, x, y));
    assert_int_equal(bdd_solve(&arena, terms, goal, NULL, 0, 5000).kind, ANSWER_UNSATISFIABLE);
    Answer starved = bdd_solve(&arena, terms, goal, NULL, 0, 100);
    assert_int_equal(starved.kind, ANSWER_UNKNOWN);
    assert_int_equal(starved.gave_up, GAVE_UP_WORK);
    arena_free(&arena);
}

static void the_deadline_ends_a_diagram_that_the_budget_would_not(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *t = terms_new(&arena, true);
    Term x = term_variable(t, "x", 64, 0);
    Term turned = term_concat(t, term_extract(t, x, 0, 32), term_extract(t, x, 32, 32));
    Answer late =
        bdd_solve_until(&arena, t, term_ult(t, x, turned), NULL, 0, UINT64_MAX / 4, clock_seconds());
    assert_int_equal(late.kind, ANSWER_UNKNOWN);
    assert_int_equal(late.gave_up, GAVE_UP_TIME);
    arena_free(&arena);
}

static void enumeration_agrees_with_diagrams(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Arena arena = {0};
        Generator g = generator_new(&arena, seed % 2, seed, 3, 2, 1);
        Term goal = rare_condition(&g);
        uint64_t work = PLENTY;
        Answer answer = enumerate(&arena, g.terms, goal, &work);
        assert_int_equal(answer.kind, bdd_solve(&arena, g.terms, goal, NULL, 0, PLENTY).kind);
        assert_true(!answer.model || model_holds(answer.model, goal));
        arena_free(&arena);
    }
}

static void a_focused_goal_has_the_same_value_on_all_inputs(void **state) {
    (void)state;
    uint32_t changed = 0;
    for (uint64_t seed = 0; seed < 600 * test_rounds(); seed++) {
        Arena arena = {0};
        Search search = search_new(&arena, seed, 2 + (uint32_t)seed / 2 % 3, 2);
        Generator *g = &search.generator;
        Term limit = term_u64(g->terms, g->width, 1 + seed / 6 % 4),
             offset = term_u64(g->terms, g->width, seed / 24 % 3);
        Term is_small = term_ult(g->terms, term_add(g->terms, g->variables.items[0], offset), limit);
        Term goal = term_and(g->terms, is_small, rare_condition(g)), focused = goal_focused(g->terms, goal);
        if (!term_same(goal, focused)) {
            changed++;
            set_goal(&search, term_xor(g->terms, goal, focused));
            assert_false(holds_somewhere(&search, search.variable_bits));
        }
        arena_free(&arena);
    }
    assert_true(changed > 100);
}

static void an_equation_of_conditions_is_no_contradiction_of_either(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *t = terms_new(&arena, false);
    Term c = term_variable(t, "c", 1, 0), d = term_variable(t, "d", 1, 0);
    Term goal = term_and(t, term_eq(t, c, d), d);
    assert_int_equal(bdd_solve(&arena, t, goal_focused(t, goal), NULL, 0, PLENTY).kind, ANSWER_SATISFIABLE);
    arena_free(&arena);
}

/* Small budgets send the search through its lemmas and cases. */
static void no_budget_gives_a_wrong_answer(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 150 * test_rounds(); seed++) {
        Arena arena = {0};
        Search search = search_new(&arena, seed, 4, 2);
        Generator *g = &search.generator;
        Term word = term_ite(g->terms, generate(g, 1, 1), generate(g, 4, 2), generate(g, 4, 2));
        set_goal(&search, term_and(g->terms, term_eq(g->terms, word, generate(g, 4, 2)), generate(g, 1, 2)));
        bool expected = holds_somewhere(&search, search.variable_bits);
        for (uint64_t work = 100; work < 20000; work *= 2) {
            Answer answer = bdd_solve(&arena, g->terms, search.goal, NULL, 0, work);
            assert_int_not_equal(answer.kind, expected ? ANSWER_UNSATISFIABLE : ANSWER_SATISFIABLE);
            assert_true(!answer.model || model_holds(answer.model, search.goal));
        }
        arena_free(&arena);
    }
}

static void wide_products_are_decided_without_being_built(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *t = terms_new(&arena, true);
    Term x = term_variable(t, "x", 64, 0), y = term_variable(t, "y", 64, 0), z = term_variable(t, "z", 64, 0);
    Term c = term_ult(t, y, z), xy = term_mul(t, x, y), xz = term_mul(t, x, z);
    Term divides_back = term_eq(t, term_udiv(t, xy, x), y);
    const Term goals[] = {
        term_ne(t, term_mul(t, x, term_ite(t, c, y, z)), term_ite(t, c, xy, xz)),
        term_and(t, term_and(t, term_ule(t, y, z), term_ule(t, z, y)), term_ne(t, xy, xz)),
        term_and(t, term_not(t, term_is_zero(t, x)), term_eq(t, divides_back, term_umul_overflows(t, x, y))),
    };
    for (size_t i = 0; i < COUNT_OF(goals); i++)
        assert_int_equal(bdd_solve(&arena, t, goals[i], NULL, 0, 100000).kind, ANSWER_UNSATISFIABLE);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_agree_with_all_inputs),
        cmocka_unit_test(circuits_compute_what_the_evaluator_does),
        cmocka_unit_test(answers_about_a_function_agree_with_all_its_tables),
        cmocka_unit_test(quantified_answers_agree_with_all_inputs),
        cmocka_unit_test(a_focused_goal_has_the_same_value_on_all_inputs),
        cmocka_unit_test(an_equation_of_conditions_is_no_contradiction_of_either),
        cmocka_unit_test(the_deadline_ends_a_diagram_that_the_budget_would_not),
        cmocka_unit_test(enumeration_agrees_with_diagrams),
        cmocka_unit_test(no_budget_gives_a_wrong_answer),
        cmocka_unit_test(wide_products_are_decided_without_being_built),
        cmocka_unit_test(a_wide_sum_is_decided_with_little_work_and_not_with_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

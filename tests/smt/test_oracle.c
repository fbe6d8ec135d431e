/* The oracle: its answers are those of exhaustive evaluation and of Z3, and its models hold. */
#include "base/clock.h"
#include "smt/float.h"
#include "smt/oracle.h"
#include "smt/solver.h"
#include "tests/smt/generator.h"
#include "tests/testing.h"

enum { AMPLE_WORK = 20000000 };

typedef struct {
    Generator generator;
    Oracle *oracle;
    Term premise;
} Session;

static Session session_new(Arena *arena, uint64_t seed, uint32_t width, uint32_t words, bool applies) {
    Generator g = generator_new(arena, seed % 2, seed, width, words, 2);
    if (applies) g.function = term_symbol(g.terms, "f", width);
    return (Session){g, oracle_new(arena, g.terms), term_bool(g.terms, true)};
}

/* Now and then assumes a new fact. Asks a random question, and sets `goal` to all that must hold. */
static AnswerKind ask_something(Session *s, uint64_t work, Term *goal) {
    Generator *g = &s->generator;
    if (random_one_in(&g->random, 3)) {
        Term guard = generate(g, 1, 2), fact = term_implies(g->terms, guard, generate(g, 1, 3));
        oracle_assume(s->oracle, fact);
        s->premise = term_and(g->terms, s->premise, fact);
    }
    Term conditions[3];
    uint32_t count = random_below(&g->random, COUNT_OF(conditions) + 1);
    *goal = s->premise;
    for (uint32_t i = 0; i < count; i++) {
        conditions[i] = generate(g, 1, 4);
        *goal = term_and(g->terms, *goal, conditions[i]);
    }
    Answer answer = oracle_solve(s->oracle, g->arena, conditions, count, work, 0);
    if (answer.kind == ANSWER_SATISFIABLE) assert_true(model_holds(answer.model, *goal));
    if (answer.kind == ANSWER_UNKNOWN) assert_int_equal(answer.gave_up, GAVE_UP_WORK);
    return answer.kind;
}

static bool has_solution(const Generator *g, Term goal, uint32_t bit_count) {
    Arena arena = {0};
    Evaluator *evaluator = evaluator_new(&arena, g->terms, &goal, 1);
    Model *model = model_new(&arena, g->terms, (Completion){0});
    bool found = false;
    for (uint64_t number = 0; !found && number < 1U << bit_count; number++) {
        Bits values[8];
        spread_number(g, number, values);
        for (uint32_t i = 0; i < g->variables.count; i++) model_set(model, g->variables.items[i], values[i]);
        evaluator_run(evaluator, model);
        found = evaluator_value(evaluator, goal).word;
    }
    arena_free(&arena);
    return found;
}

static void its_proofs_survive_exhaustive_evaluation_whatever_the_budget(void **state) {
    (void)state;
    uint32_t counts[3] = {0};
    for (uint64_t seed = 0; seed < 90 * test_rounds(); seed++) {
        Arena arena = {0};
        uint32_t width = (uint32_t)(2 + seed / 2 % 3);
        Session s = session_new(&arena, seed, width, 2, false);
        for (uint32_t i = 0; i < 12; i++) {
            Term goal;
            AnswerKind kind =
                ask_something(&s, i % 3 ? AMPLE_WORK : random_below(&s.generator.random, 400), &goal);
            if (i % 3) assert_int_not_equal(kind, ANSWER_UNKNOWN);
            if (kind == ANSWER_UNSATISFIABLE) assert_false(has_solution(&s.generator, goal, 2 * width + 2));
            counts[kind]++;
        }
        arena_free(&arena);
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++) assert_true(counts[i] > 30);
}

static void z3_confirms_its_proofs_with_applications_and_wide_words(void **state) {
    (void)state;
    static const uint32_t widths[] = {3, 5, 8, 16, 70};
    Arena lasting = {0};
    Solver *solver = solver_new(&lasting, (SolverOptions){0});
    uint32_t confirmed = 0;
    for (uint64_t seed = 0; seed < 25 * test_rounds(); seed++) {
        Arena arena = {0};
        uint32_t width = widths[seed % COUNT_OF(widths)];
        Session s = session_new(&arena, seed, width, 3, true);
        for (uint32_t i = 0; i < 10; i++) {
            Term goal;
            AnswerKind kind = ask_something(&s, width <= 5 ? AMPLE_WORK : 40000, &goal);
            if (width <= 5) assert_int_not_equal(kind, ANSWER_UNKNOWN);
            if (kind != ANSWER_UNSATISFIABLE) continue;
            kind = solver_solve(solver, &arena, s.generator.terms, goal, (Budget){.work = 300000}).kind;
            assert_int_not_equal(kind, ANSWER_SATISFIABLE);
            confirmed += kind == ANSWER_UNSATISFIABLE;
        }
        arena_free(&arena);
    }
    assert_true(confirmed > 30);
    solver_stop(solver);
    arena_free(&lasting);
}

static Bits edgy_value(void *context, Arena *arena, Term term, const Bits *arguments) {
    (void)arguments;
    Generator *g = context;
    return bits_random_edgy(arena, term_width(g->terms, term), &g->random);
}

/* A condition that holds under `hidden`, and seldom otherwise. */
static Term true_under(Generator *g, Model *hidden) {
    Term term = generate(g, random_one_in(&g->random, 2) ? 1 : g->width, 4);
    return term_eq(g->terms, term, term_constant(g->terms, model_value(hidden, term)));
}

static void a_question_with_a_hidden_model_is_never_refuted(void **state) {
    (void)state;
    uint32_t found = 0;
    for (uint64_t seed = 0; seed < 30 * test_rounds(); seed++) {
        Arena arena = {0};
        Session s = session_new(&arena, seed, (uint32_t)(10 + seed % 7 * 9), 4, true);
        Generator *g = &s.generator;
        Model *hidden = model_new(&arena, g->terms, (Completion){edgy_value, g});
        for (uint32_t i = 0; i < 6; i++) {
            Term fact = true_under(g, hidden), condition = true_under(g, hidden);
            oracle_assume(s.oracle, fact);
            s.premise = term_and(g->terms, s.premise, fact);
            Answer answer = oracle_solve(s.oracle, &arena, &condition, 1, 40000, 0);
            assert_int_not_equal(answer.kind, ANSWER_UNSATISFIABLE);
            if (answer.kind == ANSWER_UNKNOWN) continue;
            assert_true(model_holds(answer.model, s.premise) && model_holds(answer.model, condition));
            found++;
        }
        arena_free(&arena);
    }
    assert_true(found > 80);
}

static Answer ask_alone(Arena *arena, Terms *terms, Term goal, uint64_t work, double deadline) {
    return oracle_solve(oracle_new(arena, terms), arena, &goal, 1, work, deadline);
}

static void an_operation_without_a_circuit_is_a_function_with_its_true_values(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *t = terms_new(&arena, true);
    FloatFormat single = {8, 24};
    Float x = {single, term_variable(t, "x", 32, 0)}, y = {single, term_variable(t, "y", 32, 0)};
    Float z = {single, term_variable(t, "z", 32, 0)}, one = fp_power_of_two(t, single, 0);
    Term differ = term_ne(t, fp_mul(t, x, y).bits, fp_mul(t, y, z).bits);
    Term is_one = term_and(t, term_eq(t, x.bits, one.bits), term_eq(t, y.bits, one.bits));
    Term is_two = term_eq(t, fp_add(t, x, y).bits, fp_power_of_two(t, single, 1).bits);
    Term is_small = term_ult(t, fp_div(t, x, y).bits, one.bits);
    Term shrinks = term_and(t, term_ult(t, fp_magnitude(t, fp_mul(t, x, x)), fp_magnitude(t, one)),
                            term_ult(t, fp_magnitude(t, one), fp_magnitude(t, x)));
    const struct {
        Term goal;
        AnswerKind kind;
    } rows[] = {
        {term_and(t, term_eq(t, x.bits, z.bits), differ), ANSWER_UNSATISFIABLE},
        {term_and(t, is_one, term_not(t, is_two)), ANSWER_UNSATISFIABLE},
        {term_and(t, is_one, is_two), ANSWER_SATISFIABLE},
        {is_small, ANSWER_SATISFIABLE},
        {term_not(t, is_small), ANSWER_SATISFIABLE},
        {shrinks, ANSWER_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(ask_alone(&arena, t, rows[i].goal, UINT64_MAX, 0).kind, rows[i].kind);
    arena_free(&arena);
}

static void free_values_are_varied(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *t = terms_new(&arena, true);
    Term x = term_variable(t, "x", 64, 0), y = term_variable(t, "y", 64, 0), z = term_variable(t, "z", 64, 0);
    Answer answer = ask_alone(&arena, t, term_eq(t, x, term_add(t, y, term_u64(t, 64, 1))), AMPLE_WORK, 0);
    assert_int_equal(answer.kind, ANSWER_SATISFIABLE);
    assert_in_range(bits_popcount(model_value(answer.model, y)), 12, 52);
    assert_in_range(bits_popcount(model_value(answer.model, z)), 12, 52);
    arena_free(&arena);
}

static void a_deep_term_does_not_overflow_the_stack(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *t = terms_new(&arena, false);
    Term first = term_variable(t, "first", 1, 0), all = first;
    for (uint32_t i = 0; i < 100000; i++) all = term_and(t, all, term_variable(t, "next", 1, 0));
    assert_int_equal(ask_alone(&arena, t, all, AMPLE_WORK, 0).kind, ANSWER_SATISFIABLE);
    assert_int_equal(ask_alone(&arena, t, term_and(t, all, term_not(t, first)), AMPLE_WORK, 0).kind,
                     ANSWER_UNSATISFIABLE);
    arena_free(&arena);
}

static void it_says_which_limit_stopped_it(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *t = terms_new(&arena, false);
    Term x = term_variable(t, "x", 64, 0), y = term_variable(t, "y", 64, 0);
    Term back = term_add(t, term_mul(t, term_udiv(t, x, y), y), term_urem(t, x, y)),
         goal = term_ne(t, back, x);
    Answer tired = ask_alone(&arena, t, goal, 10000, 0),
           late = ask_alone(&arena, t, goal, UINT64_MAX, clock_seconds());
    assert_true(tired.kind == ANSWER_UNKNOWN && tired.gave_up == GAVE_UP_WORK);
    assert_true(late.kind == ANSWER_UNKNOWN && late.gave_up == GAVE_UP_TIME);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_proofs_survive_exhaustive_evaluation_whatever_the_budget),
        cmocka_unit_test(z3_confirms_its_proofs_with_applications_and_wide_words),
        cmocka_unit_test(a_question_with_a_hidden_model_is_never_refuted),
        cmocka_unit_test(an_operation_without_a_circuit_is_a_function_with_its_true_values),
        cmocka_unit_test(free_values_are_varied),
        cmocka_unit_test(a_deep_term_does_not_overflow_the_stack),
        cmocka_unit_test(it_says_which_limit_stopped_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

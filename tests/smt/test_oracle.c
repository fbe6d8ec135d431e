/* The oracle: its answers are those of exhaustive evaluation and of Z3, and its models hold. */
#include "base/clock.h"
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
    for (uint64_t seed = 0; seed < 150 * test_rounds(); seed++) {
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
    for (size_t i = 0; i < COUNT_OF(counts); i++) assert_true(counts[i] > 50);
}

static void z3_confirms_its_proofs_with_applications_and_wide_words(void **state) {
    (void)state;
    static const uint32_t widths[] = {3, 5, 8, 16, 70};
    Arena lasting = {0};
    Solver *solver = solver_new(&lasting, (SolverOptions){0});
    uint32_t confirmed = 0;
    for (uint64_t seed = 0; seed < 40 * test_rounds(); seed++) {
        Arena arena = {0};
        uint32_t width = widths[seed % COUNT_OF(widths)];
        Session s = session_new(&arena, seed, width, 3, true);
        for (uint32_t i = 0; i < 10; i++) {
            Term goal;
            AnswerKind kind = ask_something(&s, width <= 5 ? AMPLE_WORK : 100000, &goal);
            if (width <= 5) assert_int_not_equal(kind, ANSWER_UNKNOWN);
            if (kind != ANSWER_UNSATISFIABLE) continue;
            kind = solver_solve(solver, &arena, s.generator.terms, goal, (Budget){.work = 300000}).kind;
            assert_int_not_equal(kind, ANSWER_SATISFIABLE);
            confirmed += kind == ANSWER_UNSATISFIABLE;
        }
        arena_free(&arena);
    }
    assert_true(confirmed > 50);
    solver_stop(solver);
    arena_free(&lasting);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_proofs_survive_exhaustive_evaluation_whatever_the_budget),
        cmocka_unit_test(z3_confirms_its_proofs_with_applications_and_wide_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

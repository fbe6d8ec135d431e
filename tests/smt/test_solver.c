/* The bridge to Z3: its answers, its limits, and what it does when Z3 is not there. */
#include "base/clock.h"
#include "smt/solver.h"
#include "tests/smt/generator.h"
#include "tests/testing.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Arena arena;
    Terms *terms;
    Solver *solver;
    Str dumped;
} Fixture;

static void keep_dump(void *context, Str script) {
    Fixture *f = context;
    f->dumped = str_copy(&f->arena, script);
}

static int set_up(void **state) {
    Fixture *f = *state = calloc(1, sizeof *f);
    if (!f) return 1;
    f->terms = terms_new(&f->arena, false);
    f->solver = solver_new(&f->arena, (SolverOptions){.dump = keep_dump, .dump_context = f});
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    solver_stop(f->solver);
    arena_free(&f->arena);
    free(f);
    return 0;
}

static Answer solve(Fixture *f, Term goal, Budget budget) {
    return solver_solve(f->solver, &f->arena, f->terms, goal, budget);
}

static void assert_it_answers(Fixture *f) {
    Terms *t = f->terms;
    Term x = term_variable(t, "x", 16, 0);
    Answer answer =
        solve(f, term_eq(t, term_mul(t, x, term_u64(t, 16, 3)), term_u64(t, 16, 21)), (Budget){0});
    assert_int_equal(answer.kind, ANSWER_SATISFIABLE);
    assert_int_equal(model_value(answer.model, x).word, 7);
}

static void assert_gave_up(Answer answer, GaveUp why) {
    assert_int_equal(answer.kind, ANSWER_UNKNOWN);
    assert_int_equal(answer.gave_up, why);
    assert_non_null(answer.reason);
}

/* x * y = (x & y) * (x | y) + (x & ~y) * (~x & y), which no solver of bits proves at these widths. */
static Term hopeless_goal(Terms *t, uint32_t width) {
    Term x = term_variable(t, "x", width, 0), y = term_variable(t, "y", width, 0);
    Term shared = term_mul(t, term_and(t, x, y), term_or(t, x, y));
    Term apart = term_mul(t, term_and(t, x, term_not(t, y)), term_and(t, term_not(t, x), y));
    return term_ne(t, term_mul(t, x, y), term_add(t, shared, apart));
}

static void a_function_has_one_value_at_each_point(void **state) {
    Fixture *f = *state;
    Terms *t = f->terms;
    TermSymbol g = term_symbol(t, "g", 100);
    Term x = term_variable(t, "x", 8, 0), y = term_variable(t, "y", 8, 0), c = term_variable(t, "c", 1, 0);
    Term differ = term_ne(t, term_apply(t, g, (Term[]){x, c}, 2), term_apply(t, g, (Term[]){y, c}, 2));
    Answer answer = solve(f, differ, (Budget){0});
    assert_int_equal(answer.kind, ANSWER_SATISFIABLE);
    assert_true(model_holds(answer.model, differ));
    Term same = term_and(t, term_ule(t, x, y), term_ule(t, y, x));
    assert_int_equal(solve(f, term_and(t, differ, same), (Budget){0}).kind, ANSWER_UNSATISFIABLE);
}

static void the_budget_of_work_holds_for_one_query(void **state) {
    Fixture *f = *state;
    assert_gave_up(solve(f, hopeless_goal(f->terms, 32), (Budget){.work = 100000}), GAVE_UP_WORK);
    assert_it_answers(f);
}

static void the_deadline_holds(void **state) {
    Fixture *f = *state;
    Term goal = hopeless_goal(f->terms, 32);
    assert_gave_up(solve(f, goal, (Budget){.deadline = clock_seconds() + 0.1}), GAVE_UP_TIME);
    assert_gave_up(solve(f, goal, (Budget){.deadline = clock_seconds() - 0.1}), GAVE_UP_TIME);
    assert_it_answers(f);
}

static void the_memory_limit_holds(void **state) {
    Fixture *f = *state;
    f->solver = solver_new(&f->arena, (SolverOptions){.memory_bytes = 64 << 20});
    assert_gave_up(solve(f, hopeless_goal(f->terms, 2048), (Budget){0}), GAVE_UP_MEMORY);
    assert_it_answers(f);
}

static pid_t only_child(void) {
    char path[64], line[32] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    FILE *children = fopen(path, "r");
    assert_non_null(children);
    bool has_child = fgets(line, sizeof line, children);
    fclose(children);
    return has_child ? (pid_t)strtol(line, NULL, 10) : 0;
}

static void a_killed_solver_costs_one_answer(void **state) {
    Fixture *f = *state;
    assert_int_equal(only_child(), 0);
    assert_it_answers(f);
    pid_t child = only_child();
    assert_true(child > 0 && kill(child, SIGKILL) == 0);
    assert_gave_up(solve(f, hopeless_goal(f->terms, 32), (Budget){0}), GAVE_UP_FAILURE);
    assert_it_answers(f);
    solver_stop(f->solver);
    assert_int_equal(only_child(), 0);
}

static void a_missing_library_is_named_in_the_reason(void **state) {
    Fixture *f = *state;
    const char *chosen = getenv("LOCKSTEP_Z3");
    chosen = arena_printf(&f->arena, "%s", chosen ? chosen : "");
    setenv("LOCKSTEP_Z3", "/nonexistent/libz3.so", true);
    Answer answer = solve(f, term_variable(f->terms, "c", 1, 0), (Budget){0});
    setenv("LOCKSTEP_Z3", chosen, true);
    assert_gave_up(answer, GAVE_UP_FAILURE);
    assert_non_null(strstr(answer.reason, "/nonexistent/libz3.so"));
    assert_it_answers(f);
}

/* The words of SMT-LIB 2's logics of bit-vectors, without Z3's additions. */
static bool is_standard_word(Str word) {
    static const char words[] =
        " set-logic QF_BV QF_UFBV declare-const declare-fun assert check-sat let _ Bool BitVec "
        "true false not and or xor = distinct ite #b0 #b1 concat extract zero_extend sign_extend bvnot bvand "
        "bvor bvxor "
        "bvadd bvmul bvudiv bvurem bvsdiv bvsrem bvshl bvlshr bvashr bvult bvslt ";
    char padded[64];
    snprintf(padded, sizeof padded, " %.*s ", STR_ARG(word));
    Str digits = str_starts_with(word, STR("bv")) ? str_after(word, 2) : word;
    return strstr(words, padded) || strspn(digits.data, "0123456789") == digits.size;
}

static bool is_own_symbol(Str word) {
    const char *allowed = "abcdefghijklmnopqrstuvwxyz0123456789!%@._";
    return word.data[0] >= 'a' && memchr(word.data, '!', word.size) &&
           strspn(word.data, allowed) == word.size;
}

static void assert_standard_script(Str script) {
    int depth = 0;
    for (const char *at = script.data; *at;) {
        Str word = {at, strcspn(at, "() \n")};
        depth += (*at == '(') - (*at == ')');
        assert_true(depth > 0 || (!depth && !word.size));
        if (word.size && !is_own_symbol(word) && !is_standard_word(word))
            fail_msg("%.*s is not SMT-LIB", STR_ARG(word));
        at += word.size ? word.size : 1;
    }
    assert_int_equal(depth, 0);
    assert_true(str_starts_with(script, STR("(set-logic QF_")));
    assert_non_null(strstr(script.data, "(check-sat)\n"));
}

/* Z3 reads the very text that is dumped, so its answer vouches for the sorts and the scopes. */
static void dumps_are_standard_smt_lib_whatever_the_names(void **state) {
    Fixture *f = *state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        Generator g = generator_new(&f->arena, false, seed, 1 + seed % 4, 2, 1);
        f->terms = g.terms;
        g.function = term_symbol(g.terms, "bvadd) |\\", g.width);
        Term goal = term_variable(g.terms, "1) (exit) ; \"\xff\n", 1, 0);
        for (int i = 0; i < 20; i++) goal = term_xor(g.terms, goal, generate(&g, 1, 3));
        assert_int_equal(solve(f, goal, (Budget){0}).kind, ANSWER_SATISFIABLE);
        assert_standard_script(f->dumped);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_function_has_one_value_at_each_point),
        TEST(the_budget_of_work_holds_for_one_query),
        TEST(the_deadline_holds),
        TEST(the_memory_limit_holds),
        TEST(a_killed_solver_costs_one_answer),
        TEST(a_missing_library_is_named_in_the_reason),
        TEST(dumps_are_standard_smt_lib_whatever_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

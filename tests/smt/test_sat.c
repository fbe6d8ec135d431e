/* The clause-learning solver: random formulas against enumeration, and formulas that need a long search. */
#include "smt/sat.h"
#include "tests/smt/generator.h"
#include "tests/testing.h"

typedef struct {
    Edge literals[3];
} Triple;

static SatResult solve(Sat *sat, uint64_t work) {
    return sat_solve(sat, &(Diagrams){.work = work}, UINT64_MAX);
}

static Triple random_triple(Random *random, uint32_t variables) {
    for (;;) {
        Edge a = 2 + random_below(random, 2 * variables), b = 2 + random_below(random, 2 * variables);
        Edge c = 2 + random_below(random, 2 * variables);
        if (a / 2 != b / 2 && a / 2 != c / 2 && b / 2 != c / 2) return (Triple){{a, b, c}};
    }
}

static void add_triple(Sat *sat, Triple triple) { sat_add(sat, triple.literals, 3); }

static bool holds_under(Triple triple, uint32_t assignment) {
    for (uint32_t i = 0; i < 3; i++)
        if ((assignment >> (triple.literals[i] / 2 - 1) ^ triple.literals[i]) & 1) return true;
    return false;
}

static void assert_phases_satisfy(const Sat *sat, const Triple *triples, uint32_t count) {
    for (const Triple *t = triples; t < triples + count; t++)
        assert_true(sat_phase(sat, t->literals[0]) || sat_phase(sat, t->literals[1]) ||
                    sat_phase(sat, t->literals[2]));
}

static void a_growing_formula_is_refuted_just_when_its_last_solution_goes(void **state) {
    (void)state;
    enum { VARIABLES = 10, MOST_CLAUSES = 400 };
    Arena arena = {0};
    Sat *sat = sat_new(&arena);
    for (uint64_t seed = 0; seed < 40 * test_rounds(); seed++) {
        Random random = {seed};
        sat_clear(sat);
        for (uint32_t i = 0; i < VARIABLES; i++) sat_variable(sat, random_one_in(&random, 2));
        Triple triples[MOST_CLAUSES];
        bool is_out[1 << VARIABLES] = {0};
        for (uint32_t count = 0, left = COUNT_OF(is_out); left && count < MOST_CLAUSES;) {
            Triple triple = triples[count++] = random_triple(&random, VARIABLES);
            add_triple(sat, triple);
            for (uint32_t i = 0; i < COUNT_OF(is_out); i++) {
                left -= !is_out[i] && !holds_under(triple, i);
                is_out[i] |= !holds_under(triple, i);
            }
            assert_int_equal(solve(sat, UINT64_MAX), left ? SAT_SATISFIED : SAT_REFUTED);
            if (left) assert_phases_satisfy(sat, triples, count);
        }
    }
    arena_free(&arena);
}

/* Each clause is true under a hidden assignment and its opposite, which keeps the formula hard. */
static void a_hidden_solution_survives_restarts_and_forgetting(void **state) {
    (void)state;
    enum { VARIABLES = 230, CLAUSES = 1000 };
    Arena arena = {0};
    Sat *sat = sat_new(&arena);
    for (uint64_t seed = 0; seed < 2 * test_rounds(); seed++) {
        Random random = {seed};
        sat_clear(sat);
        for (uint32_t i = 0; i < VARIABLES; i++) sat_variable(sat, random_one_in(&random, 2));
        Triple triples[CLAUSES];
        for (uint32_t count = 0; count < CLAUSES;) {
            Triple t = random_triple(&random, VARIABLES);
            uint32_t negated = t.literals[0] % 2 + t.literals[1] % 2 + t.literals[2] % 2;
            if (negated % 3) add_triple(sat, triples[count++] = t);
        }
        assert_int_equal(solve(sat, UINT64_MAX), SAT_SATISFIED);
        assert_phases_satisfy(sat, triples, CLAUSES);
    }
    arena_free(&arena);
}

static void nine_pigeons_do_not_fit_eight_holes_but_it_takes_work(void **state) {
    (void)state;
    enum { HOLES = 8 };
    Arena arena = {0};
    Sat *sat = sat_new(&arena);
    Edge sits[HOLES + 1][HOLES];
    for (uint32_t pigeon = 0; pigeon <= HOLES; pigeon++) {
        Edge somewhere[HOLES];
        for (uint32_t hole = 0; hole < HOLES; hole++) {
            somewhere[hole] = sits[pigeon][hole] = sat_variable(sat, false);
            for (uint32_t other = 0; other < pigeon; other++)
                SAT_ADD(sat, edge_not(sits[pigeon][hole]), edge_not(sits[other][hole]));
        }
        sat_add(sat, somewhere, HOLES);
    }
    assert_int_equal(solve(sat, 1000), SAT_UNKNOWN);
    assert_int_equal(solve(sat, UINT64_MAX), SAT_REFUTED);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_growing_formula_is_refuted_just_when_its_last_solution_goes),
        cmocka_unit_test(a_hidden_solution_survives_restarts_and_forgetting),
        cmocka_unit_test(nine_pigeons_do_not_fit_eight_holes_but_it_takes_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

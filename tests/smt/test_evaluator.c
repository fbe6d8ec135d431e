/* The evaluator, held against base/bits.h and against Z3. */
#include "smt/solver.h"
#include "tests/smt/generator.h"
#include "tests/testing.h"

static Bits overflows(Arena *arena, Bits a, Bits b, Bits (*extend)(Arena *, Bits, uint32_t),
                      Bits (*operation)(Arena *, Bits, Bits)) {
    uint32_t wide = 2 * a.width;
    Bits exact = operation(arena, extend(arena, a, wide), extend(arena, b, wide));
    return (Bits){1, {!bits_equal(exact, extend(arena, operation(arena, a, b), wide))}};
}

static const struct {
    Term (*build)(Terms *, Term, Term);
    Bits (*compute)(Arena *, Bits, Bits);
    Bits (*extend)(Arena *, Bits, uint32_t); /* if the term says whether the operation overflows */
} rows[] = {
    {term_and, bits_and, NULL},
    {term_or, bits_or, NULL},
    {term_xor, bits_xor, NULL},
    {term_add, bits_add, NULL},
    {term_sub, bits_sub, NULL},
    {term_mul, bits_mul, NULL},
    {term_udiv, bits_udiv, NULL},
    {term_urem, bits_urem, NULL},
    {term_sdiv, bits_sdiv, NULL},
    {term_srem, bits_srem, NULL},
    {term_concat, bits_concat, NULL},
    {term_uadd_overflows, bits_add, bits_zext},
    {term_sadd_overflows, bits_add, bits_sext},
    {term_usub_overflows, bits_sub, bits_zext},
    {term_ssub_overflows, bits_sub, bits_sext},
    {term_umul_overflows, bits_mul, bits_zext},
    {term_smul_overflows, bits_mul, bits_sext},
};

/* A variable, a constant or an extension, since constructors treat each in their own way. */
static Term operand(Terms *terms, Model *model, Arena *arena, uint32_t width, Random *random) {
    uint32_t form = random_below(random, 5), own = form < 3 ? width : 1 + random_below(random, width);
    Bits value = bits_random_edgy(arena, own, random);
    if (!form) return term_constant(terms, value);
    Term variable = term_variable(terms, "x", own, 0);
    model_set(model, variable, value);
    return (form == 3 ? term_zext : term_sext)(terms, variable, width);
}

static void constructors_mean_what_the_operations_on_numbers_do(void **state) {
    (void)state;
    const uint32_t widths[] = {1, 2, 3, 8, 32, 64, 65, 127, 128, 200};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Arena arena = {0};
        Random random = {seed};
        Terms *terms = terms_new(&arena, random_below(&random, 4));
        Model *model = model_new(&arena, terms, (Completion){0});
        Term x = operand(terms, model, &arena, widths[seed % COUNT_OF(widths)], &random);
        Term y = operand(terms, model, &arena, widths[seed % COUNT_OF(widths)], &random);
        Bits a = model_value(model, x), b = model_value(model, y);
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            Bits expected = rows[i].extend ? overflows(&arena, a, b, rows[i].extend, rows[i].compute)
                                           : rows[i].compute(&arena, a, b);
            assert_true(bits_equal(model_value(model, rows[i].build(terms, x, y)), expected));
        }
        assert_int_equal(model_holds(model, term_ule(terms, x, y)), !bits_ult(b, a));
        assert_int_equal(model_holds(model, term_sle(terms, x, y)), !bits_slt(b, a));
        assert_int_equal(model_holds(model, term_is_negative(terms, x)), bits_is_negative(a));
        arena_free(&arena);
    }
}

/* Each operation gets variables of its own, pinned to its operands' values, so that Z3 has only to compute.
 */
static Term z3_would_differ(Generator *g, Evaluator *evaluator, uint32_t *kinds) {
    Terms *t = g->terms;
    Term pinned = term_bool(t, true), differs = term_bool(t, false);
    FOR_EACH (term, evaluator_cone(evaluator)) {
        TermNode node = term_node(t, *term);
        for (uint32_t i = 0; i < node.operand_count; i++) {
            Bits value = evaluator_value(evaluator, node.operands[i]);
            node.operands[i] = term_variable(t, "operand", value.width, 0);
            pinned = term_and(t, pinned, term_eq(t, node.operands[i], term_constant(t, value)));
        }
        if (!node.operand_count) continue;
        Term result = term_rebuild(t, *term, node.operands);
        differs =
            term_or(t, differs, term_ne(t, result, term_constant(t, evaluator_value(evaluator, *term))));
        *kinds |= 1U << node.kind;
    }
    return term_and(t, pinned, differs);
}

static void z3_gives_each_term_the_same_value(void **state) {
    (void)state;
    const uint32_t widths[] = {1, 2, 3, 8, 13, 64, 70};
    Arena arena = {0};
    Solver *solver = solver_new(&arena, (SolverOptions){0});
    uint32_t kinds = 1U << TERM_CONSTANT | 1U << TERM_VARIABLE | 1U << TERM_APPLY;
    for (uint64_t seed = 0; seed < COUNT_OF(widths); seed++) {
        Generator g = generator_new(&arena, false, seed, widths[seed], 4, 2);
        Term roots[120];
        for (size_t i = 0; i < COUNT_OF(roots); i++) roots[i] = generate(&g, i % 2 ? 1 : g.width, 2);
        Model *model = model_new(&arena, g.terms, (Completion){0});
        FOR_EACH (variable, &g.variables)
            model_set(model, *variable, bits_random_edgy(&arena, term_width(g.terms, *variable), &g.random));
        Evaluator *evaluator = evaluator_new(&arena, g.terms, roots, COUNT_OF(roots));
        evaluator_run(evaluator, model);
        for (size_t i = 0; i < COUNT_OF(roots); i++)
            assert_true(bits_equal(evaluator_value(evaluator, roots[i]), model_value(model, roots[i])));
        Term goal = z3_would_differ(&g, evaluator, &kinds);
        assert_int_equal(solver_solve(solver, &arena, g.terms, goal, (Budget){0}).kind, ANSWER_UNSATISFIABLE);
    }
    solver_stop(solver);
    arena_free(&arena);
    assert_int_equal(kinds, (1U << TERM_FLOAT) - 1);
}

static Bits next_number(void *context, Arena *arena, Term term, const Bits *arguments) {
    (void)term, (void)arguments;
    return bits_from_u64(arena, 8, ++*(uint64_t *)context);
}

static void a_model_keeps_what_it_invents_so_functions_stay_functions(void **state) {
    (void)state;
    Arena arena = {0};
    uint64_t invented = 0;
    Terms *t = terms_new(&arena, true);
    TermSymbol f = term_symbol(t, "f", 8);
    Term x = term_variable(t, "x", 8, 0), one = term_u64(t, 8, 1), two = term_u64(t, 8, 2);
    Model *model = model_new(&arena, t, (Completion){next_number, &invented});
    assert_int_equal(model_value(model, term_apply(t, f, &x, 1)).word, 2);
    assert_int_equal(model_value(model, x).word, 1);
    assert_int_equal(model_value(model, term_apply(t, f, &one, 1)).word, 2);
    assert_int_equal(model_value(model_copy(&arena, model), term_apply(t, f, &two, 1)).word, 3);
    model_set(model, x, bits_from_u64(&arena, 8, 9));
    assert_int_equal(model_value(model, term_apply(t, f, &x, 1)).word, 4);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constructors_mean_what_the_operations_on_numbers_do),
        cmocka_unit_test(z3_gives_each_term_the_same_value),
        cmocka_unit_test(a_model_keeps_what_it_invents_so_functions_stay_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Lemmas must hold on every input, or a diagram would prove what is false. */
#include "smt/lemma.h"
#include "smt/walk.h"
#include "tests/smt/generator.h"
#include "tests/testing.h"

enum { MOST_INPUT_BITS = 12, SAMPLES = 100 };

static Term (*const operations[])(Terms *, Term, Term) = {
    term_mul, term_udiv, term_urem, term_sdiv, term_srem, term_umul_overflows, term_smul_overflows};

/* On all inputs if they are few, and otherwise on edge values. */
static void assert_holds(Generator *g, Term lemma) {
    uint32_t bits = g->width * g->variables.count;
    Evaluator *evaluator = evaluator_new(g->arena, g->terms, &lemma, 1);
    Model *model = model_new(g->arena, g->terms, (Completion){0});
    for (uint64_t input = 0; input < (bits <= MOST_INPUT_BITS ? 1U << bits : SAMPLES); input++) {
        for (uint32_t i = 0; i < g->variables.count; i++)
            model_set(model, g->variables.items[i],
                      bits <= MOST_INPUT_BITS ? bits_from_u64(g->arena, g->width, input >> i * g->width)
                                              : bits_random_edgy(g->arena, g->width, &g->random));
        evaluator_run(evaluator, model);
        assert_true(evaluator_value(evaluator, lemma).word);
    }
}

/* The operation on the shapes of operands that some lemma is about. */
static Term lemmas_for(Terms *t, Term (*operation)(Terms *, Term, Term), Term x, Term y, Term z) {
    uint32_t width = term_width(t, x);
    Term xy = term_mul(t, x, y), zy = term_mul(t, z, y), three = term_u64(t, width, 3),
         six = term_u64(t, width, 6);
    Term by_signed = term_sub(t, x, term_srem(t, x, y)), by_unsigned = term_sub(t, x, term_urem(t, x, y));
    const Term pairs[][2] = {{x, y},
                             {x, x},
                             {xy, y},
                             {xy, zy},
                             {x, term_add(t, y, z)},
                             {term_neg(t, x), y},
                             {x, term_neg(t, y)},
                             {term_shl(t, x, z), term_shl(t, y, z)},
                             {term_shl(t, x, z), x},
                             {term_mul(t, x, three), six},
                             {term_mul(t, x, six), three},
                             {term_mul(t, x, term_neg(t, three)), term_mul(t, y, three)},
                             {by_signed, y},
                             {by_unsigned, y},
                             {x, three}};
    Term all =
        term_and(t, lemma_between(t, xy, zy), lemma_between(t, term_mul(t, x, three), term_mul(t, y, three)));
    /* Another is said only of the magnitudes that are divided too. */
    for (uint32_t signs = 0; signs < 4; signs++) {
        Term a = signs & 1 ? term_neg(t, x) : x, b = signs & 2 ? term_neg(t, y) : y;
        term_udiv(t, a, b);
        term_urem(t, a, b);
    }
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Term result = operation(t, pairs[i][0], pairs[i][1]);
        /* One lemma is said only of a quotient that is multiplied by its divisor. */
        term_mul(t, term_zext(t, result, width), pairs[i][1]);
        all = term_and(t, all, lemma_about(t, result));
    }
    return all;
}

static void lemmas_hold_of_the_shapes_that_they_are_about(void **state) {
    (void)state;
    const uint32_t widths[] = {1, 2, 3, 4, 6, 32, 64};
    for (uint32_t i = 0; i < 2 * COUNT_OF(widths); i++) {
        for (size_t j = 0; j < COUNT_OF(operations); j++) {
            Arena arena = {0};
            Generator g = generator_new(&arena, i % 2, i, widths[i / 2], widths[i / 2] == 6 ? 2 : 3, 0);
            const Term *words = g.variables.items;
            Term all = lemmas_for(g.terms, operations[j], words[0], words[1], words[g.variables.count - 1]);
            assert_true(g.width == 1 || !term_is_true(g.terms, all));
            assert_holds(&g, all);
            arena_free(&arena);
        }
    }
}

static void lemmas_hold_of_random_terms(void **state) {
    (void)state;
    const uint32_t widths[] = {2, 3, 4, 8, 63, 64, 65};
    for (uint64_t seed = 0; seed < 200 * test_rounds(); seed++) {
        Arena arena = {0};
        Generator g = generator_new(&arena, seed % 4, seed, widths[seed % COUNT_OF(widths)], 2, 0);
        Term a = generate(&g, g.width, 2), b = generate(&g, g.width, 1), all = term_bool(g.terms, true);
        Term root = operations[random_below(&g.random, COUNT_OF(operations))](g.terms, a, b);
        TermList cone = term_cone(&arena, g.terms, &root, 1, 0);
        FOR_EACH (term, &cone)
            all =
                term_and(g.terms, all,
                         term_and(g.terms, lemma_about(g.terms, *term), lemma_between(g.terms, *term, root)));
        assert_holds(&g, all);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lemmas_hold_of_the_shapes_that_they_are_about),
        cmocka_unit_test(lemmas_hold_of_random_terms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

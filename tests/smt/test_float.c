/* Circuits, lemmas and normal forms of floats agree with the soft float: on every input in tiny formats, and
 * on edge values in the real ones. */
#include "smt/float_op.h"
#include "smt/model.h"
#include "smt/solver.h"
#include "smt/table.h"
#include "smt/walk.h"
#include "tests/testing.h"

enum { MOST_INPUT_BITS = 12, SAMPLES = 150, EXPRESSIONS = 400 };

static const FloatFormat tiny = {3, 3}, small = {5, 8}, half = {5, 11}, single = {8, 24};
static const FloatFormat formats[] = {{3, 3},  {4, 4},   {5, 11},  {8, 8},
                                      {8, 24}, {11, 53}, {15, 64}, {15, 113}};

typedef struct {
    Arena arena;
    Terms *terms;
    Random random;
    TermList variables;
} Bench;

static void start(Bench *b, uint64_t seed) {
    *b = (Bench){.random = {seed}};
    b->terms = terms_new(&b->arena, true);
}

static Term variable(Bench *b, uint32_t width) {
    VEC_PUSH(&b->arena, &b->variables, term_variable(b->terms, "x", width, 0));
    return b->variables.items[b->variables.count - 1];
}

/* Of a float, a magnitude or an integer. */
static Bits edge_value(Bench *b, Arena *arena, uint32_t width) {
    Bits value;
    if (width == EXPONENT_WIDTH)
        return bits_from_i64(arena, width, (int64_t)random_below(&b->random, 600) - 300);
    for (uint32_t stored = width; stored <= width + 2 && !random_one_in(&b->random, 8); stored++)
        if (fp_draw(arena, b->terms, DRAW_EDGE, stored, &b->random, &value))
            return bits_zext(arena, value, width);
    return (random_one_in(&b->random, 2) ? bits_random : bits_random_edgy)(arena, width, &b->random);
}

static void assert_always(Bench *b, Term claim, const char *what, uint32_t number) {
    Evaluator *evaluator = evaluator_new(&b->arena, b->terms, &claim, 1);
    uint32_t bits = 0;
    FOR_EACH (input, &b->variables) bits += width_of(b->terms, *input);
    bool is_exhaustive = bits <= MOST_INPUT_BITS;
    for (uint64_t i = 0; i < (is_exhaustive ? 1U << bits : SAMPLES); i++) {
        Arena arena = {0};
        Model *model = model_new(&arena, b->terms, (Completion){0});
        uint64_t rest = i;
        FOR_EACH (input, &b->variables) {
            uint32_t width = width_of(b->terms, *input);
            model_set(model, *input,
                      is_exhaustive ? bits_from_u64(&arena, width, rest) : edge_value(b, &arena, width));
            rest >>= is_exhaustive ? width : 0;
        }
        evaluator_run(evaluator, model);
        if (!evaluator_value(evaluator, claim).word)
            fail_msg("%s %u fails on input %u", what, number, (unsigned)i);
        arena_free(&arena);
    }
}

static void check_operation(FloatOp op) {
    Bench b;
    start(&b, float_op_detail(op));
    Terms *t = b.terms;
    uint32_t is_whole = op.which == FLOAT_ADD || op.which == FLOAT_FMA,
             own = format_width(op.from) - 1 + is_whole;
    Term x = variable(&b, op.which == FLOAT_OF_INTEGER ? own + 5 : own), y = NO_TERM, z = NO_TERM;
    if (op.which <= FLOAT_FMA) y = variable(&b, own);
    if (op.which == FLOAT_SCALE) y = variable(&b, EXPONENT_WIDTH);
    if (op.which == FLOAT_PICK) y = variable(&b, op.to.precision);
    if (op.which == FLOAT_FMA || op.which == FLOAT_PICK) z = variable(&b, own);
    Term result = fp_operation(
        t, op, op.which == FLOAT_TO_INTEGER ? 33 : format_width(op.to) - (op.which != FLOAT_FMA), x, y, z);
    TermNode node = term_node(t, result);
    Term claim = term_eq(t, result, fp_circuit(t, &node, node.operands));
    FloatLemmas lemmas = fp_lemmas(t, &node, node.operands, result);
    for (uint32_t i = 0; i < lemmas.count; i++) claim = term_and(t, claim, lemmas.items[i]);
    assert_always(&b, claim, "the operation", float_op_detail(op));
    arena_free(&b.arena);
}

static void each_operation_equals_its_circuit_and_meets_its_lemmas(void **state) {
    (void)state;
    for (const FloatFormat *format = formats; format < formats + COUNT_OF(formats); format++) {
        for (FloatOperator which = 0; which <= FLOAT_PICK; which++)
            if (which != FLOAT_CONVERT) check_operation((FloatOp){which, ROUND_TO_ZERO, *format, *format});
        for (Rounding rounding = ROUND_FROM_ZERO; rounding <= ROUND_HALF_AWAY; rounding++)
            check_operation((FloatOp){FLOAT_INTEGRAL, rounding, *format, *format});
        for (size_t i = 0; i < COUNT_OF(formats); i++)
            check_operation((FloatOp){FLOAT_CONVERT, ROUND_TO_ZERO, *format, formats[i]});
    }
}

/* The same computation twice. `plain` is made of operations on variables, which no normal form can look into,
 * and these are replaced afterwards by rules that keep every bit. */
typedef struct {
    Float normal, plain;
} Twins;

static Float combined(Terms *t, uint32_t how, const Float *x, FloatFormat format) {
    switch (how) {
    case 0: return fp_convert(t, x[0], format);
    case 1: return fp_add(t, x[0], x[1]);
    case 2: return fp_add(t, x[0], fp_negated(t, x[1]));
    case 3: return fp_mul(t, x[0], x[1]);
    case 4: return fp_div(t, x[0], x[1]);
    case 5: return fp_rem(t, x[0], x[1]);
    case 6: return fp_fma(t, x[0], x[1], x[2]);
    case 7: return fp_sqrt(t, x[0]);
    case 8: return fp_negated(t, x[0]);
    case 9: return fp_integral(t, x[0], ROUND_TO_EVEN);
    case 10: return fp_toward(t, x[0], term_and(t, fp_sign(t, x[0]), term_not(t, fp_is_nan(t, x[0]))));
    case 11: {
        Term fits = fp_fits_integer(t, x[0], 5, true);
        return fp_select(t, fits, fp_of_integer(t, fp_to_integer(t, x[0], 5, true), true, format), x[1]);
    }
    default: {
        Term is_ordered = term_not(t, term_or(t, fp_is_nan(t, x[0]), fp_is_nan(t, x[1])));
        Term holds = (how == 12 ? fp_less : fp_equal)(t, x[0], x[1]);
        return fp_select(t, term_or(t, term_and(t, is_ordered, holds), fp_is_infinite(t, x[0])), x[1], x[2]);
    }
    }
}

static Twins leaf(Bench *b, FloatFormat narrow) {
    Terms *t = b->terms;
    Float a = {narrow, b->variables.items[random_below(&b->random, 2)]};
    if (random_one_in(&b->random, 3))
        a.bits = term_constant(t, edge_value(b, &b->arena, format_width(narrow)));
    if (random_one_in(&b->random, 6))
        a = fp_of_integer(t, term_extract(t, a.bits, 0, 1 + random_below(&b->random, 6)), true, narrow);
    return (Twins){a, a};
}

static Twins expression(Bench *b, const FloatFormat pair[2], bool is_wide, uint32_t depth) {
    if (!depth && !is_wide) return leaf(b, pair[0]);
    bool converts = !depth || random_one_in(&b->random, 2);
    uint32_t how = converts ? 0 : 1 + random_below(&b->random, 13);
    Float normal[MAX_OPERANDS], opaque[MAX_OPERANDS];
    Substitution operands = {0};
    for (uint32_t i = 0; i < (converts ? 1 : MAX_OPERANDS); i++) {
        Twins operand = expression(b, pair, is_wide != converts, depth ? depth - 1 : 0);
        normal[i] = operand.normal;
        opaque[i] =
            (Float){normal[i].format, term_variable(b->terms, "operand", format_width(normal[i].format), 0)};
        intmap_put(&b->arena, &operands, opaque[i].bits.id, operand.plain.bits.id);
    }
    Twins result = {combined(b->terms, how, normal, pair[is_wide]),
                    combined(b->terms, how, opaque, pair[is_wide])};
    term_substitute(b->terms, &operands, 0, &result.plain.bits, 1);
    return result;
}

static void normal_forms_keep_the_value(void **state) {
    (void)state;
    const FloatFormat pairs[][2] = {{tiny, small}, {half, single}, {tiny, {4, 6}}, {{8, 8}, single}};
    for (uint32_t seed = 0; seed < EXPRESSIONS; seed++) {
        Bench b;
        start(&b, seed);
        const FloatFormat *pair = pairs[seed % COUNT_OF(pairs)];
        for (int i = 0; i < 2; i++)
            fp_magnitude(b.terms, (Float){pair[0], variable(&b, format_width(pair[0]))});
        /* One more bit, so that the inputs are sampled. */
        variable(&b, 1);
        Twins twins = expression(&b, pair, seed % 5 == 0, 2 + seed % 2);
        Terms *t = b.terms;
        Term infinity = fp_magnitude(t, fp_infinity(t, twins.plain.format));
        Term are_nans = term_and(t, term_ult(t, infinity, fp_magnitude(t, twins.normal)),
                                 term_ult(t, infinity, fp_magnitude(t, twins.plain)));
        assert_always(&b, term_or(t, are_nans, term_eq(t, twins.normal.bits, twins.plain.bits)),
                      "the expression", seed);
        arena_free(&b.arena);
    }
}

static void z3_proves_that_rounding_twice_is_harmless_only_with_room(void **state) {
    (void)state;
    Bench b;
    start(&b, 0);
    Terms *t = b.terms;
    Solver *solver = solver_new(&b.arena, (SolverOptions){0});
    FloatFormat narrow = {3, 4}, wides[] = {{5, 10}, {5, 5}};
    Float x = {narrow, variable(&b, 7)}, y = {narrow, variable(&b, 7)};
    for (size_t i = 0; i < COUNT_OF(wides); i++) {
        Float wide = {wides[i], variable(&b, format_width(wides[i]))}, exact = fp_add(t, x, y);
        Term is_sum =
            term_eq(t, wide.bits, fp_add(t, fp_convert(t, x, wides[i]), fp_convert(t, y, wides[i])).bits);
        Term differs = term_ne(t, fp_convert(t, wide, narrow).bits, exact.bits);
        Term goal = term_and(t, term_and(t, is_sum, differs), term_not(t, fp_is_nan(t, exact)));
        Answer answer = solver_solve(solver, &b.arena, t, goal, (Budget){0});
        assert_int_equal(answer.kind, i ? ANSWER_SATISFIABLE : ANSWER_UNSATISFIABLE);
        assert_true(!i || model_holds(answer.model, goal));
    }
    solver_stop(solver);
    arena_free(&b.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operation_equals_its_circuit_and_meets_its_lemmas),
        cmocka_unit_test(normal_forms_keep_the_value),
        cmocka_unit_test(z3_proves_that_rounding_twice_is_harmless_only_with_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Divisions by constants and counts of ones are recognized as code generators write them, and nothing else is
 * taken for one. */
#include "smt/model.h"
#include "smt/population.h"
#include "smt/quotient.h"
#include "smt/walk.h"
#include "tests/testing.h"
#include "tests/x86_64/listing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool divides(Arena *arena, Terms *t, Term term) {
    TermList cone = term_cone(arena, t, &term, 1, 0);
    for (size_t i = 0; i < cone.count; i++) {
        TermKind kind = term_node(t, cone.items[i]).kind;
        if (kind >= TERM_UDIV && kind <= TERM_SREM) return true;
    }
    return false;
}

enum { SMALL = 6, SMALL_VALUES = 1 << SMALL };

static Term shifted(Terms *t, Term (*shift)(Terms *, Term, Term), Term a, uint32_t amount) {
    return shift(t, a, term_u64(t, term_width(t, a), amount));
}

typedef enum {
    UNSIGNED,
    PRE_SHIFTED,
    FIXED_UP,
    ODD_ONLY,
    SIGNED,
    SIGNED_PLUS,
    SIGNED_MINUS,
    SHAPE_COUNT
} Shape;

static Term sequence(Terms *t, Shape shape, Term x, uint32_t multiplier, uint32_t shift) {
    Term (*extend)(Terms *, Term, uint32_t) = shape >= SIGNED ? term_sext : term_zext;
    if (shape == PRE_SHIFTED) x = shifted(t, term_lshr, x, 1);
    if (shape == ODD_ONLY) x = term_or(t, x, term_u64(t, SMALL, 1));
    Term wide = extend(t, x, 2 * SMALL),
         product = term_mul(t, wide, extend(t, term_u64(t, SMALL, multiplier), 2 * SMALL));
    Term high = term_extract(t, product, SMALL, SMALL);
    if (shape == FIXED_UP) high = term_add(t, shifted(t, term_lshr, term_sub(t, x, high), 1), high);
    if (shape < SIGNED) return shifted(t, term_lshr, high, shift);
    if (shape != SIGNED) high = (shape == SIGNED_PLUS ? term_add : term_sub)(t, high, x);
    return term_add(t, shifted(t, term_ashr, high, shift), shifted(t, term_lshr, high, SMALL - 1));
}

/* Whether the values are those of a division by a constant that is no power of two. */
static bool is_division(Shape shape, const uint64_t *values) {
    for (int64_t d = shape >= SIGNED ? -SMALL_VALUES / 2 + 1 : 3; d < SMALL_VALUES >> (shape >= SIGNED);
         d++) {
        bool matches = llabs(d) & (llabs(d) - 1);
        for (int64_t x = 0; matches && x < SMALL_VALUES; x++) {
            int64_t dividend = shape >= SIGNED && x >= SMALL_VALUES / 2 ? x - SMALL_VALUES : x;
            matches = values[x] == (uint64_t)(dividend / d) % SMALL_VALUES;
        }
        /* The rules make a comparison of a quotient that is at most 1. */
        if (matches) return llabs(d) < SMALL_VALUES / 2;
    }
    return false;
}

static void every_small_multiplier_keeps_its_value_and_the_right_ones_are_found(void **state) {
    (void)state;
    Arena arena = {0};
    uint32_t found = 0;
    for (uint32_t i = 0; i < SHAPE_COUNT * SMALL_VALUES * SMALL; i++) {
        arena_reset(&arena);
        Shape shape = i % SHAPE_COUNT;
        uint32_t multiplier = i / SHAPE_COUNT % SMALL_VALUES, shift = i / SHAPE_COUNT / SMALL_VALUES;
        Terms *t = terms_new(&arena, true);
        Term x = term_variable(t, "x", SMALL, 0), plain = sequence(t, shape, x, multiplier, shift);
        Term roots[] = {plain, quotient_recognized(t, plain)};
        Evaluator *evaluator = evaluator_new(&arena, t, roots, 2);
        uint64_t values[SMALL_VALUES];
        for (uint32_t value = 0; value < SMALL_VALUES; value++) {
            Model *model = model_new(&arena, t, (Completion){0});
            model_set(model, x, bits_from_u64(&arena, SMALL, value));
            evaluator_run(evaluator, model);
            values[value] = evaluator_value(evaluator, plain).word;
            assert_int_equal(evaluator_value(evaluator, roots[1]).word, values[value]);
        }
        bool multiplies =
            multiplier & (multiplier - 1) && (SMALL_VALUES - multiplier) & (SMALL_VALUES - multiplier - 1);
        if (shape == ODD_ONLY || !multiplies || !is_division(shape, values)) continue;
        found++;
        if (!divides(&arena, t, roots[1]))
            fail_msg("shape %u, multiplier %u, shift %u", shape, multiplier, shift);
    }
    assert_true(found > 50);
    arena_free(&arena);
}

static void every_small_test_of_a_remainder_keeps_its_value(void **state) {
    (void)state;
    Arena arena = {0};
    uint32_t found = 0;
    for (uint32_t i = 0; i < SMALL_VALUES / 2 * SMALL_VALUES * 3; i++) {
        arena_reset(&arena);
        Terms *t = terms_new(&arena, true);
        uint32_t multiplier = i % 32 * 2 + 1, offset = i / 32 % SMALL_VALUES, turn = i / 32 / SMALL_VALUES;
        Term x = term_variable(t, "x", SMALL, 0), product = term_mul(t, x, term_u64(t, SMALL, multiplier));
        Term sum = term_add(t, product, term_u64(t, SMALL, offset));
        Term turned = term_extract(t, term_concat(t, sum, sum), turn, SMALL);
        for (uint32_t last = 0; last < SMALL_VALUES; last++) {
            Term test = divisibility_recognized(t, turned, last);
            for (uint32_t value = 0; test.id && value < SMALL_VALUES; value++) {
                Model *model = model_new(&arena, t, (Completion){0});
                model_set(model, x, bits_from_u64(&arena, SMALL, value));
                assert_int_equal(model_holds(model, test), model_value(model, turned).word <= last);
            }
            found += test.id != 0;
        }
    }
    assert_true(found > 1000);
    arena_free(&arena);
}

static void a_multiple_is_divided_by_a_product(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *t = terms_new(&arena, true);
    for (uint32_t i = 0; i < 2 * SMALL_VALUES * SMALL_VALUES; i++) {
        bool is_signed = i % 2;
        Bits divisor = bits_from_u64(&arena, SMALL, i / 2 / SMALL_VALUES);
        Term x = term_u64(t, SMALL, i / 2), d = term_constant(t, divisor);
        if (bits_is_zero(divisor) || !term_is_false(t, (is_signed ? term_srem : term_urem)(t, x, d)))
            continue;
        assert_int_equal(quotient_of_multiple(t, is_signed, x, divisor).id,
                         (is_signed ? term_sdiv : term_udiv)(t, x, d).id);
    }
    arena_free(&arena);
}

static void a_multiplier_that_is_off_by_one_or_lacks_its_fix_up_is_no_division(void **state) {
    (void)state;
    static const struct {
        const char *text;
        bool is_division;
    } cases[] = {
        {"movl %edi, %ecx; movl $2863311531, %eax; imulq %rcx, %rax; shrq $33, %rax", true},
        {"movl %edi, %ecx; movl $2863311532, %eax; imulq %rcx, %rax; shrq $33, %rax", false},
        {"movl %edi, %ecx; movl $2863311530, %eax; imulq %rcx, %rax; shrq $33, %rax", false},
        {"movl %edi, %ecx; movl $2863311531, %eax; imulq %rcx, %rax; sarq $33, %rax", false},
        {"movl %edi, %eax; imulq $613566757, %rax; shrq $32, %rax", false},
        {"movzwl %di, %eax; imulq $613566757, %rax; shrq $32, %rax", true},
        {"movabsq $-3689348814741910323, %rax; mulq %rdi; shrq $3, %rdx; movq %rdx, %rax", true},
        {"movabsq $-3689348814741910322, %rax; mulq %rdi; shrq $3, %rdx; movq %rdx, %rax", false},
        {"movslq %edi, %rax; imulq $1431655766, %rax; shrq $32, %rax", false},
        {"leal 3(%rdi), %eax; testl %edi, %edi; cmovnsl %edi, %eax; sarl $2, %eax", true},
        {"leal 3(%rdi), %eax; testl %edi, %edi; cmovsl %edi, %eax; sarl $2, %eax", false},
        {"leal 3(%rdi), %eax; testl %esi, %esi; cmovnsl %edi, %eax; sarl $2, %eax", false},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bench bench;
        Listing listing = listing_of(&arena, cases[i].text);
        bench_start(&bench, terms_new(&arena, true));
        bench_run(&bench, &listing, 0);
        if (divides(&arena, bench.world.terms, bench.state.registers[X86_RAX]) != cases[i].is_division)
            fail_msg("%s", cases[i].text);
    }
    arena_free(&arena);
}

/* What is divided, from the argument x, and what becomes of the result r. */
typedef enum {
    ARGUMENT,
    SUM,
    HALF,
    HIGH_BITS,
    QUADRUPLE,
    QUOTIENT,
    THEN_ADDED,
    THEN_TESTED,
    SETTING_COUNT
} Setting;

typedef struct {
    uint32_t width;
    bool is_signed, is_remainder;
    int64_t divisor;
    Setting setting;
} Division;

static void write_function(Text *text, size_t number, Division d) {
    const char *sign = d.is_signed ? "s" : "u", *shift = d.is_signed ? "ashr" : "lshr";
    uint32_t w = d.width;
    text_printf(text, "define i%u @f%zu(i%u %%x, i%u %%y) nounwind {\n", w, number, w, w);
    if (d.setting == HALF)
        text_printf(text, "%%h = trunc i%u %%x to i%u\n%%a = %sext i%u %%h to i%u\n", w, w / 2,
                    d.is_signed ? "s" : "z", w / 2, w);
    else if (d.setting == HIGH_BITS)
        text_printf(text, "%%a = %s i%u %%x, 3\n", shift, w);
    else if (d.setting == QUOTIENT)
        text_printf(text, "%%a = %sdiv i%u %%x, 5\n", sign, w);
    else
        text_printf(text, "%%a = %s i%u %%x, %s\n", d.setting == SUM ? "add" : "shl", w,
                    d.setting == SUM         ? "%y"
                    : d.setting == QUADRUPLE ? "2"
                                             : "0");
    text_printf(text, "%%r = %s%s i%u %%a, %" PRId64 "\n", sign, d.is_remainder ? "rem" : "div", w,
                d.divisor);
    if (d.setting == THEN_TESTED)
        text_printf(text, "%%c = icmp eq i%u %%r, 0\n%%s = zext i1 %%c to i%u\nret i%u %%s\n}\n", w, w, w);
    else
        text_printf(text, "%%s = add i%u %%r, %s\nret i%u %%s\n}\n", w, d.setting == THEN_ADDED ? "%y" : "0",
                    w);
}

typedef Term (*Spelling)(Terms *terms, Term term);

static Term unchanged(Terms *t, Term term) {
    (void)t;
    return term;
}

static Term quotient(Terms *t, Division d, Term a, int64_t divisor, Spelling spelling) {
    return spelling(t, (d.is_signed ? term_sdiv : term_udiv)(t, a, term_i64(t, d.width, divisor)));
}

static Term meaning(Terms *t, Division d, Term x, Term y, Spelling spelling) {
    Term a = x;
    if (d.setting == SUM) a = term_add(t, x, y);
    if (d.setting == HALF)
        a = (d.is_signed ? term_sext : term_zext)(t, term_zext(t, x, d.width / 2), d.width);
    if (d.setting == HIGH_BITS) a = shifted(t, d.is_signed ? term_ashr : term_lshr, x, 3);
    if (d.setting == QUADRUPLE) a = shifted(t, term_shl, x, 2);
    if (d.setting == QUOTIENT) a = quotient(t, d, x, 5, spelling);
    Term result = quotient(t, d, a, d.divisor, spelling);
    if (d.is_remainder) result = term_sub(t, a, term_mul(t, term_i64(t, d.width, d.divisor), result));
    if (d.setting == THEN_TESTED) return term_zext(t, term_is_zero(t, result), d.width);
    return d.setting == THEN_ADDED ? term_add(t, result, y) : result;
}

static const char *compiled(Arena *arena, Str module) {
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(fwrite(module.data, 1, module.size, file), module.size);
    assert_int_equal(fflush(file), 0);
    FILE *pipe =
        popen(arena_printf(arena, "llc-22 -O2 -mtriple=x86_64-linux-gnu </dev/fd/%d", fileno(file)), "r");
    assert_non_null(pipe);
    Text text = {.arena = arena};
    for (int c; (c = fgetc(pipe)) != EOF;) text_add_char(&text, (char)c);
    if (pclose(pipe) != 0) fail_msg("llc-22 is needed, and did not run");
    assert_int_equal(fclose(file), 0);
    return text_str(&text).data;
}

static bool multiplies_widely(Arena *arena, Terms *t, Term term) {
    TermList cone = term_cone(arena, t, &term, 1, 0);
    for (size_t i = 0; i < cone.count; i++) {
        TermNode node = term_node(t, cone.items[i]);
        if (node.kind == TERM_MUL && node.width > term_width(t, term)) return true;
    }
    return false;
}

/* The rules spell some narrow remainders and comparisons in two ways, which a solver soon finds equal. */
static bool may_be_spelled_otherwise(Division d) {
    return d.setting != THEN_TESTED &&
           ((d.width <= 16 && d.is_remainder) ||
            (d.setting == HIGH_BITS && (d.width == 8 || (d.is_signed && d.is_remainder))));
}

static void check_function(Arena *arena, const Listing *listing, uint32_t entry, Division d) {
    Terms *t = terms_new(arena, true);
    Bench bench;
    bench_start(&bench, t);
    bench_run(&bench, listing, entry);
    Term x = bench.start.registers[X86_RDI], y = bench.start.registers[X86_RSI];
    Term own = term_zext(t, bench.state.registers[X86_RAX], d.width);
    Term narrow_x = term_zext(t, x, d.width), narrow_y = term_zext(t, y, d.width);
    if (!term_same(own, meaning(t, d, narrow_x, narrow_y, quotient_recognized)) &&
        (!may_be_spelled_otherwise(d) || multiplies_widely(arena, t, own)))
        fail_msg("setting %u, i%u, signed %d, remainder %d, by %" PRId64, d.setting, d.width, d.is_signed,
                 d.is_remainder, d.divisor);
    Term agrees = term_eq(t, own, meaning(t, d, narrow_x, narrow_y, unchanged));
    Random random = {entry};
    for (uint32_t i = 0; i < 8; i++) {
        Model *model = model_new(arena, t, (Completion){0});
        model_set(model, x, bits_sext(arena, bits_random_edgy(arena, d.width, &random), 64));
        model_set(model, y, bits_random(arena, 64, &random));
        assert_true(model_holds(model, agrees));
    }
}

static void the_sequences_of_llc_give_the_very_term_of_the_division(void **state) {
    (void)state;
    static const int64_t divisors[] = {3,  5,  6,  7,  10,   12,  14,    19,
                                       25, 60, -3, -7, 1000, 641, 86400, 1000000007};
    Arena arena = {0}, scratch = {0};
    VEC(Division) divisions = {0};
    Text module = {.arena = &arena};
    for (uint32_t i = 0; i < 16 * COUNT_OF(divisors) * SETTING_COUNT; i++) {
        Division d = {8U << i % 4, i / 4 % 2, i / 8 % 2, divisors[i / 16 % COUNT_OF(divisors)],
                      i / 16 / COUNT_OF(divisors)};
        if ((d.setting == THEN_TESTED && !d.is_remainder) || (d.divisor < 0 && !d.is_signed) ||
            (d.width < 64 && d.divisor >> (d.width - 2) > 0))
            continue;
        write_function(&module, divisions.count, d);
        VEC_PUSH(&arena, &divisions, d);
    }
    Listing listing = listing_of(&arena, compiled(&arena, text_str(&module)));
    for (size_t i = 0; i < divisions.count; i++) {
        arena_reset(&scratch);
        Str name = str_of(arena_printf(&scratch, "f%zu", i));
        check_function(&scratch, &listing, assembly_find(listing.assembly, name)->statement,
                       divisions.items[i]);
    }
    print_message("%zu divisions\n", (size_t)divisions.count);
    arena_free(&scratch);
    arena_free(&arena);
}

enum { COUNTING_CONSTANTS = 9 };

/* With one bit of one constant flipped, unless `wrong` is past them all. */
static Term count_of_ones(Terms *t, Term x, uint32_t wrong, uint32_t bit) {
    uint32_t width = term_width(t, x);
    uint64_t bytes = (UINT64_MAX >> (64 - width)) / 0xff;
    const uint64_t right[COUNTING_CONSTANTS] = {1, 0x55 * bytes, 0x33 * bytes, 2,        0x33 * bytes,
                                                4, 0x0f * bytes, bytes,        width - 8};
    Term k[COUNTING_CONSTANTS];
    for (uint32_t i = 0; i < COUNTING_CONSTANTS; i++)
        k[i] = term_u64(t, width, right[i] ^ (uint64_t)(i == wrong) << bit);
    x = term_sub(t, x, term_and(t, term_lshr(t, x, k[0]), k[1]));
    x = term_add(t, term_and(t, x, k[2]), term_and(t, term_lshr(t, x, k[3]), k[4]));
    x = term_and(t, term_add(t, term_lshr(t, x, k[5]), x), k[6]);
    return term_lshr(t, term_mul(t, x, k[7]), k[8]);
}

static void a_count_of_ones_is_recognized_but_not_with_a_wrong_constant(void **state) {
    (void)state;
    Arena arena = {0};
    for (uint32_t width = 32; width <= 64; width *= 2) {
        Terms *t = terms_new(&arena, true);
        Term x = term_variable(t, "x", width, 0), y = term_variable(t, "y", width, 0);
        Term right = count_of_ones(t, x, COUNTING_CONSTANTS, 0),
             counted[] = {x, term_xor(t, x, y), term_sub(t, x, y)};
        for (size_t i = 0; i < COUNT_OF(counted); i++)
            assert_int_equal(population_recognized(t, count_of_ones(t, counted[i], COUNTING_CONSTANTS, 0)).id,
                             term_popcount(t, counted[i]).id);
        for (uint32_t i = 0; i < COUNTING_CONSTANTS * width; i++) {
            Term mutant = count_of_ones(t, x, i / width, i % width);
            /* A mask's bit means nothing where a shift has left a zero. */
            if (!term_same(mutant, right)) assert_int_equal(population_recognized(t, mutant).id, mutant.id);
        }
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_multiplier_keeps_its_value_and_the_right_ones_are_found),
        cmocka_unit_test(every_small_test_of_a_remainder_keeps_its_value),
        cmocka_unit_test(a_multiple_is_divided_by_a_product),
        cmocka_unit_test(a_multiplier_that_is_off_by_one_or_lacks_its_fix_up_is_no_division),
        cmocka_unit_test(the_sequences_of_llc_give_the_very_term_of_the_division),
        cmocka_unit_test(a_count_of_ones_is_recognized_but_not_with_a_wrong_constant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

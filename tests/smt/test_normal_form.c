/* Terms that must come out the same, so that no solver is needed. */
#include "smt/walk.h"
#include "tests/testing.h"

#include <ctype.h>
#include <stdlib.h>

/* Reads a term in prefix notation. Words p, q and r have 64 bits, x, y and z 32, a and b 8, and c, d and e
 * one. A number has the width of the operand before it. */
typedef struct {
    Terms *terms;
    Term variables[26];
    const char *next;
} Reader;

static const struct {
    const char *name;
    Term (*build)(Terms *, Term, Term);
} binaries[] = {{"+ ", term_add},    {"- ", term_sub},   {"* ", term_mul},    {"& ", term_and},
                {"| ", term_or},     {"^ ", term_xor},   {"<< ", term_shl},   {">>u ", term_lshr},
                {">>s ", term_ashr}, {"/u ", term_udiv}, {"/s ", term_sdiv},  {"%u ", term_urem},
                {"%s ", term_srem},  {"== ", term_eq},   {"<u ", term_ult},   {"<s ", term_slt},
                {"<=u ", term_ule},  {"<=s ", term_sle}, {"++ ", term_concat}};

static bool accept(Reader *r, const char *word) {
    bool is_next = str_starts_with(str_of(r->next), str_of(word));
    if (is_next) r->next += strlen(word);
    return is_next;
}

static int64_t read_number(Reader *r) {
    char *end;
    int64_t number = strtoll(r->next, &end, 0);
    r->next = end;
    return number;
}

static Term read_term(Reader *r, uint32_t width) {
    while (*r->next && strchr(" ()", *r->next)) r->next++;
    for (size_t i = 0; i < COUNT_OF(binaries); i++) {
        if (!accept(r, binaries[i].name)) continue;
        Term a = read_term(r, width);
        return binaries[i].build(r->terms, a, read_term(r, term_width(r->terms, a)));
    }
    if (accept(r, "~")) return term_not(r->terms, read_term(r, width));
    if (accept(r, "? ")) {
        Term condition = read_term(r, 1), then = read_term(r, width);
        return term_ite(r->terms, condition, then, read_term(r, term_width(r->terms, then)));
    }
    bool is_signed = accept(r, "sext");
    if (is_signed || accept(r, "zext") || accept(r, "trunc")) {
        uint32_t to = (uint32_t)read_number(r);
        return (is_signed ? term_sext : term_zext)(r->terms, read_term(r, to), to);
    }
    return isalpha(*r->next) ? r->variables[*r->next++ - 'a'] : term_i64(r->terms, width, read_number(r));
}

static Reader reader_new(Arena *arena) {
    Reader r = {.terms = terms_new(arena, true)};
    for (int name = 'a'; name <= 'z'; name++)
        r.variables[name - 'a'] = term_variable(r.terms, "v",
                                                name >= 'x'   ? 32
                                                : name >= 'p' ? 64
                                                : name >= 'c' ? 1
                                                              : 8,
                                                0);
    return r;
}

static Term term_of(Reader *r, const char *text, uint32_t width) {
    r->next = text;
    return read_term(r, width);
}

static void assert_all_same(const char *const (*pairs)[2], size_t count) {
    uint32_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        Arena arena = {0};
        Reader r = reader_new(&arena);
        Term first = term_of(&r, pairs[i][0], 32),
             second = term_of(&r, pairs[i][1], term_width(r.terms, first));
        differing += !term_same(first, second);
        if (!term_same(first, second)) print_error("%s is not %s\n", pairs[i][0], pairs[i][1]);
        arena_free(&arena);
    }
    assert_int_equal(differing, 0);
}

static void arithmetic_has_one_form(void **state) {
    (void)state;
    const char *const pairs[][2] = {
        {"+ (+ x y) z", "+ (+ z x) y"},
        {"- (+ x y) y", "x"},
        {"- (+ (<< y 15) (& y 5)) (& y 5)", "<< y 15"},
        {"| (& x 14) x", "x"},
        {"^ (^ (| x 17) 17) 17", "| x 17"},
        {"+ x x", "<< x 1"},
        {"* x 8", "++ (trunc29 x) (trunc3 0)"},
        {"+ (<< x 2) x", "* x 5"},
        {"<< (+ x y) 2", "+ (* y 4) (<< x 2)"},
        {"| (<< x 2) 1", "+ (* x 4) 1"},
        {"+ ~x 1", "- (zext32 0) x"},
        {"* (* x 3) (* z y)", "* (* (* y x) z) 3"},
        {"- x (* (/u x y) y)", "%u x y"},
        {"- x (* (/s x 10) 10)", "%s x 10"},
        {"/u x 16", ">>u x 4"},
        {"%u x 256", "zext32 trunc8 x"},
        {"/u (/u x 3) 5", "/u x 15"},
        {"trunc32 * (zext64 x) (sext64 y)", "* x y"},
        {"trunc32 + (sext64 x) p", "+ x (trunc32 p)"},
        {"%u (zext32 a) (zext32 b)", "zext32 %u a b"},
        {"== (* x (+ y z)) (+ (* x y) (* z x))", "1"},
        {"== (* (<< x y) z) (<< (* x z) y)", "1"},
        {"== (+ (* (/s x y) y) (%s x y)) x", "1"},
    };
    assert_all_same(pairs, COUNT_OF(pairs));
}

static void addresses_are_told_apart_by_their_offsets(void **state) {
    (void)state;
    const char *const pairs[][2] = {
        {"- (+ p 8) (+ p 4)", "4"},
        {"== (+ p 4) (+ p 8)", "0"},
        {"- (+ (+ p (* (sext64 x) 4)) 4) (+ p (<< (sext64 x) 2))", "4"},
        {"trunc4 + (<< p 4) 4", "4"},
        {"- (+ (<< p 4) 36) (+ (<< p 4) 4)", "32"},
        {"== (+ (<< p 4) 36) (+ (<< p 4) 20)", "0"},
        {"- (+ (zext64 << x 4) 36) (+ (zext64 << x 4) 4)", "32"},
        {"== (zext32 a) 0x80000001", "0"},
        {"== (? c 1 (? d 2 3)) 2", "& ~c d"},
        {"<u (? c 1 9) 5", "c"},
    };
    assert_all_same(pairs, COUNT_OF(pairs));
}

static void conditions_have_one_form(void **state) {
    (void)state;
    const char *const pairs[][2] = {
        {"| (& c d) (& c ~d)", "c"},
        {"| (| (& (& c d) e) (& c ~d)) (& (& c d) ~e)", "c"},
        {"& c (| c d)", "c"},
        {"& (| c d) ~(| (| d e) c)", "0"},
        {"~& c d", "| ~d ~c"},
        {"| (| c d) (| e c)", "| e (| d c)"},
        {"^ (^ c d) ~c", "~d"},
        {"<=u x 4", "<u x 5"},
        {"<s x 0", "<=u (zext32 0x80000000) x"},
        {"== (>>u x 4) 0", "<u x 16"},
        {"== (- x y) 0", "== y x"},
        {"& (== x 1) (== x 2)", "0"},
        {"& (<u x y) (<u y x)", "0"},
        {"| (| (== x 1) (== x 2)) (& ~(== x 1) ~(== x 2))", "1"},
        {"& (<=s (zext32 3) x) (<s x 10)", "<u (- x 3) 7"},
        {"<s (zext32 a) (zext32 b)", "<u a b"},
        {"<s (sext32 a) (sext32 b)", "<s a b"},
        {"? (<s x y) x y", "? (<s y x) y x"},
        {"& x (sext32 c)", "? c x 0"},
    };
    assert_all_same(pairs, COUNT_OF(pairs));
}

static Term through_bytes(Terms *terms, Term word, bool from_top) {
    uint32_t width = term_width(terms, word);
    Term result = NO_TERM;
    for (uint32_t done = 0; done < width; done += 8) {
        Term byte = term_extract(terms, word, from_top ? width - 8 - done : done, 8);
        result = !done      ? byte
                 : from_top ? term_concat(terms, result, byte)
                            : term_concat(terms, byte, result);
    }
    return result;
}

static void a_word_cut_into_bytes_and_joined_is_itself(void **state) {
    (void)state;
    const char *const words[] = {"x",
                                 "+ p 8",
                                 "+ (* x 3) y",
                                 "* p q",
                                 "? c x y",
                                 "? c x 7",
                                 "? c 1 0x300",
                                 "sext64 x",
                                 "sext32 trunc12 x",
                                 "sext64 + x 1",
                                 "zext32 c",
                                 "sext32 c",
                                 "+ (zext32 a) (zext32 b)",
                                 "~x",
                                 "^ x 0x1234",
                                 "& x 0xff00",
                                 "<< (+ x y) 3",
                                 ">>s x 5",
                                 ">>u x 9",
                                 "%u x 1000",
                                 "* (sext32 a) (sext32 b)",
                                 "? c (zext32 a) 0",
                                 "trunc32 p",
                                 "sext64 ~x"};
    uint32_t differing = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(words); i++) {
        Arena arena = {0};
        Reader r = reader_new(&arena);
        Term word = term_of(&r, words[i / 2], 32);
        if (!term_same(through_bytes(r.terms, word, i % 2), word)) {
            print_error("%s is lost\n", words[i / 2]);
            differing++;
        }
        arena_free(&arena);
    }
    assert_int_equal(differing, 0);
}

static void a_diamond_closes_under_a_path_of_any_length(void **state) {
    (void)state;
    Arena arena = {0};
    Terms *terms = terms_new(&arena, true);
    Term old = term_variable(terms, "old", 1, 0), path = term_bool(terms, true);
    for (uint32_t length = 0; length < 100; length++) {
        Term c = term_variable(terms, "c", 1, 0), inner = length % 2 ? old : term_variable(terms, "d", 1, 0);
        Term taken = term_and(terms, path, c), skipped = term_and(terms, path, term_not(terms, c));
        Term left = term_and(terms, taken, inner), right = term_and(terms, taken, term_not(terms, inner));
        assert_int_equal(term_or(terms, taken, skipped).id, path.id);
        assert_int_equal(term_or(terms, term_or(terms, left, skipped), right).id, path.id);
        path = length % 3 ? taken : skipped;
    }
    arena_free(&arena);
}

static Term long_computation(Terms *terms, const TermList *inputs) {
    Term hash = inputs->items[0], total = hash, poison = term_bool(terms, false);
    FOR_EACH (input, inputs) {
        poison = term_or(terms, poison, term_sadd_overflows(terms, total, *input));
        total = term_add(terms, total, *input);
        hash =
            term_add(terms, term_mul(terms, hash, term_u64(terms, 32, 31)), term_xor(terms, *input, total));
        hash = term_xor(terms, hash, term_shl(terms, hash, term_u64(terms, 32, 5)));
    }
    return term_ite(terms, poison, total, term_zext(terms, term_zext(terms, hash, 8), 32));
}

static void long_code_makes_few_terms_for_each_step_and_the_same_ones_again(void **state) {
    (void)state;
    enum { STEPS = 3000, MOST_TERMS_PER_STEP = 40 };
    Arena arena = {0};
    Terms *terms = terms_new(&arena, true);
    TermList inputs = {0};
    for (uint32_t i = 0; i < STEPS; i++) VEC_PUSH(&arena, &inputs, term_variable(terms, "x", 32, 0));
    Term first = long_computation(terms, &inputs);
    uint32_t count = terms_count(terms);
    assert_in_range(count, STEPS, STEPS * MOST_TERMS_PER_STEP);
    assert_int_equal(long_computation(terms, &inputs).id, first.id);
    assert_int_equal(terms_count(terms), count);
    arena_free(&arena);
}

static void substitution_rewrites_what_it_changes(void **state) {
    (void)state;
    Arena arena = {0};
    Reader r = reader_new(&arena);
    Substitution substitution = {0};
    intmap_put(&arena, &substitution, term_of(&r, "y", 32).id, term_of(&r, "+ x 1", 32).id);
    Term roots[] = {term_of(&r, "- y x", 32), NO_TERM, term_of(&r, "? (== x y) z y", 32)};
    term_substitute(r.terms, &substitution, 0, roots, COUNT_OF(roots));
    assert_int_equal(roots[0].id, term_of(&r, "1", 32).id);
    assert_int_equal(roots[1].id, NO_TERM.id);
    assert_int_equal(roots[2].id, term_of(&r, "+ x 1", 32).id);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_has_one_form),
        cmocka_unit_test(addresses_are_told_apart_by_their_offsets),
        cmocka_unit_test(conditions_have_one_form),
        cmocka_unit_test(a_word_cut_into_bytes_and_joined_is_itself),
        cmocka_unit_test(a_diamond_closes_under_a_path_of_any_length),
        cmocka_unit_test(long_code_makes_few_terms_for_each_step_and_the_same_ones_again),
        cmocka_unit_test(substitution_rewrites_what_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

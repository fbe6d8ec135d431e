/* Input that is too large, too deep or damaged gets an error, and what is merely long is read. */
#include "ir/limits.h"
#include "tests/ir/reading.h"

enum { MANY = 20000, MUTATIONS = 1500, LONGEST_SPLICE = 12 };

static const char *repeated(Arena *arena, const char *part, int count) {
    Text text = {.arena = arena};
    for (int i = 0; i < count; i++) text_add(&text, str_of(part));
    return text_str(&text).data;
}

/* `link` for each number below `count`, with "<" standing for the number and ">" for the next. */
static const char *chained(Arena *arena, const char *link, int count) {
    Text text = {.arena = arena};
    for (int i = 0; i < count; i++) {
        for (const char *c = link; *c; c++) {
            if (*c == '<' || *c == '>')
                text_printf(&text, "%d", i + (*c == '>'));
            else
                text_add_char(&text, *c);
        }
    }
    return text_str(&text).data;
}

static void assert_past_limit(Arena *arena, const char *start, const char *rest) {
    assert_contains(must_fail(arena, str_of(arena_printf(arena, "%s%s", start, rest))), "limit of");
}

static void deep_nesting_is_refused(void **state) {
    assert_past_limit(*state, "@g = global ", repeated(*state, "[1 x ", MANY));
    assert_past_limit(*state, "@g = global i8 ", repeated(*state, "add (i8 ", MANY));
    assert_past_limit(*state, "!0 = ", repeated(*state, "!{", MANY));
    assert_past_limit(*state, "!0 = ", repeated(*state, "!GenericDINode(operands: {", MANY));
    assert_past_limit(*state, "%t0 = type {}", chained(*state, "%t> = type { %t< }", MAX_NESTING));
    must_read(*state, arena_printf(*state, "%%t0 = type {} %s",
                                   chained(*state, "%t> = type { %t<, %t< }", MAX_NESTING - 1)));
}

static void large_sizes_are_refused(void **state) {
    assert_past_limit(*state, "@g = global i64 ", repeated(*state, "9", MAX_LITERAL_DIGITS + 1));
    assert_past_limit(*state, "declare void @f() \"",
                      arena_printf(*state, "%s\"", repeated(*state, "k", MAX_ATTRIBUTE_KEY_BYTES + 1)));
    assert_past_limit(*state, "@g = global <16777217 x i8> undef", "");
    assert_past_limit(*state, "declare void @f() ", chained(*state, "\"<\" ", MAX_ATTRIBUTES + 1));
    assert_past_limit(*state, "%t0 = type i8",
                      chained(*state, "%t> = type i8 (%t<*, target(\"\", %t<, %t<))", MAX_NESTING));
    assert_past_limit(*state, "", chained(*state, "@g< = global i8388608 0\n", MEMORY_ALLOWANCE >> 19));
}

static void long_chains_need_no_stack(void **state) {
    const char *blocks = chained(*state, "b<: %v> = add i8 %v<, 1 br i1 true, label %b>, label %b1\n", MANY);
    const Module *module =
        must_read(*state, arena_printf(*state, "define void @f(i8 %%v0) { %s b%d: ret void }",
                                       chained(*state, "b<: br label %b>\n", MANY), MANY));
    assert_int_equal(module->functions.items[0]->blocks.count, MANY + 1);
    must_read(*state, arena_printf(*state, "define void @f(i8 %%v0) { %s b%d: ret void }", blocks, MANY));
    must_read(*state, arena_printf(*state, "%s !%d = !{!0}", chained(*state, "!< = !{!>}\n", MANY), MANY));
    must_read(*state, arena_printf(*state, "%s @a%d = global i8 0",
                                   chained(*state, "@a< = alias i8, ptr @a>\n", MANY), MANY));
}

static void far_numbers_take_no_room(void **state) {
    const Module *module = must_read(*state, "@4000000000 = global i8 0, !a !4000000000 !4000000000 = !{}");
    assert_non_null(module_find(module, STR("4000000000")));
    assert_true(((Arena *)*state)->reserved < 1 << 20);
}

/* Puts a short piece of the text in the place of another. */
static Str mutated(Arena *arena, Str text, Random *random) {
    uint32_t starts = (uint32_t)text.size - LONGEST_SPLICE, at = random_below(random, starts);
    Text result = {.arena = arena};
    text_add(&result, (Str){text.data, at});
    text_add(&result, (Str){text.data + random_below(random, starts), random_below(random, LONGEST_SPLICE)});
    if (!random_one_in(random, 10))
        text_add(&result, str_after(text, at + random_below(random, LONGEST_SPLICE)));
    return text_str(&result);
}

static void damaged_text_is_refused_or_prints_what_is_read_again(void **state) {
    static const char *const paths[] = {"tests/ir/module.ll", "tests/ir/instructions.ll",
                                        "tests/ir/typed_pointers.ll"};
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Str text = str_of(file_text(*state, paths[i]));
        for (int round = 0; round < MUTATIONS; round++) {
            Arena arena = {0};
            Diag diag;
            const Module *module = try_to_read(&arena, mutated(&arena, text, &random), &diag);
            if (module)
                must_read(&arena, printed(&arena, module));
            else
                assert_contains(diag.message, ": error: ");
            arena_free(&arena);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(deep_nesting_is_refused),
        IR_TEST(large_sizes_are_refused),
        IR_TEST(long_chains_need_no_stack),
        IR_TEST(far_numbers_take_no_room),
        IR_TEST(damaged_text_is_refused_or_prints_what_is_read_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A change of one line in a long function is settled where it stands. */
#include "tests/semantics/harness.h"
#include "tests/testing.h"

enum { LINES = 300, CHANGED_LINE = 30, REACH = 7, SEEDS = 4 };

/* Each line reads the one before and an earlier one. The change reads %x and %y, and defines %z. */
static const char *long_function(Arena *arena, const char *name, const char *change, uint64_t seed) {
    static const char *const operations[] = {"add", "add", "sub", "mul", "xor"};
    Random random = {seed};
    Text text = {.arena = arena};
    text_printf(&text, "define i32 @%s(i32 noundef %%v0, i32 noundef %%v1, ptr noundef %%p) {\n", name);
    for (uint32_t line = 2; line < LINES; line++) {
        uint32_t earlier = line - 2 - (uint32_t)(random_next(&random) % (line < REACH ? 1 : REACH - 1));
        const char *operation = operations[random_next(&random) % COUNT_OF(operations)];
        if (line == CHANGED_LINE)
            text_printf(&text, "%%x = add i32 %%v%u, 0\n%%y = add i32 %%v%u, 0\n%s\n%%v%u = add i32 %%z, 0\n",
                        line - 1, earlier, change, line);
        else
            text_printf(&text, "%%v%u = %s i32 %%v%u, %%v%u\n", line, operation, line - 1, earlier);
        if (line % 16 == 0) text_printf(&text, "store i32 %%v%u, ptr %%p\ncall void @g()\n", line);
    }
    text_printf(&text, "ret i32 %%v%u\n}\n", LINES - 1);
    return text_str(&text).data;
}

static Verdict check_change(Harness *harness, const char *before, const char *after, uint64_t seed) {
    Arena *arena = &harness->arena;
    return harness_check(harness, arena_printf(arena, "declare void @g()\n%s%s",
                                               long_function(arena, "src", before, seed),
                                               long_function(arena, "tgt", after, seed)));
}

#define MINIMUM "%s = call i32 @llvm.usub.sat.i32(i32 %x, i32 %y)\n%z = sub i32 %x, %s"

static void a_right_change_needs_no_z3(void **state) {
    static const char *const changes[][2] = {
        {MINIMUM, "%z = call i32 @llvm.umin.i32(i32 %x, i32 %y)"},
        {"%o = or i32 %x, %y\n%a = and i32 %x, %y\n%z = sub i32 %o, %a", "%z = xor i32 %x, %y"},
        {"%n = xor i32 %x, -1\n%s = add i32 %x, %y\n%c = icmp ult i32 %n, %y\n%z = select i1 %c, i32 -1, i32 "
         "%s",
         "%z = call i32 @llvm.uadd.sat.i32(i32 %x, i32 %y)"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            Verdict verdict = check_change(*state, changes[i][0], changes[i][1], seed);
            assert_int_equal(verdict.outcome, OUTCOME_VALID);
            assert_true(verdict.stats.decided_by <= RUNG_SWEEP);
            assert_int_equal(verdict.stats.z3_queries, 0);
        }
}

static void a_wrong_change_is_not_merged(void **state) {
    static const char *const changes[][2] = {
        {MINIMUM, "%z = call i32 @llvm.smin.i32(i32 %x, i32 %y)"},
        {"%z = add i32 %x, %y", "%z = or disjoint i32 %x, %y"},
        /* The flag is on another sum than the one that is used. */
        {"%z = lshr i32 %y, 31",
         "%f = or disjoint i32 %x, %y\n%o = or i32 %x, %y\n%d = sub i32 %o, %x\n%z = lshr i32 %d, 31"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_int_equal(check_change(*state, changes[i][0], changes[i][1], i).outcome, OUTCOME_INVALID);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, harness_start, harness_stop)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_right_change_needs_no_z3), TEST(a_wrong_change_is_not_merged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

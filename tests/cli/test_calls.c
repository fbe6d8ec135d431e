/* Counterexamples and runs with calls and memory, as text and as JSON. */
#include "tests/cli/program.h"

#define DECLARATIONS                                                                           \
    "@g = global i32 0\ndeclare void @work()\ndeclare i8 @take(i8)\ndeclare void @free(ptr)\n" \
    "declare void @fill(ptr captures(none) writeonly initializes((0, 1)))\n"

/* Two void functions with these parameters. */
static Ran check_bodies(void **state, const char *parameters, const char *source, const char *target) {
    write_file("p.ll", arena_printf(test_arena(state),
                                    DECLARATIONS "define void @src(%s) {\n%s\nret void\n}\n"
                                                 "define void @tgt(%s) {\n%s\nret void\n}\n",
                                    parameters, source, parameters, target));
    return LOCKSTEP("check", "p.ll");
}

static const json_t *counterexample(void **state) {
    return json_object_get(json_array_get(json_lines(state, LOCKSTEP("check", "p.ll", "--json")), 0),
                           "counterexample");
}

static void an_unwind_shows_what_the_caller_then_sees(void **state) {
    Ran ran =
        check_bodies(state, "ptr noalias %p", "store i32 0, ptr %p\ncall void @work()\nstore i32 1, ptr %p",
                     "store i32 7, ptr %p\ncall void @work()\nstore i32 1, ptr %p");
    ASSERT_RAN(ran, 1,
               "@work unwinds; the caller then sees 0 in %p[0..4) in the source, and 7 in the target");
    ASSERT_HAS(ran.out, "call void @work() unwinds");
    const json_t *json = counterexample(state);
    ASSERT_JSON(json, "deeds.0.event", "0");
    ASSERT_JSON(json, "deeds.0.fate", "unwinds");
    ASSERT_JSON(json, "target.ending", "unwind");
    ASSERT_JSON(json, "target.calls.0.callee", "work");
    ASSERT_JSON(json, "target.written.0.value", "7");
}

static void a_call_may_be_missing_added_or_another(void **state) {
    ASSERT_RAN(check_bodies(state, "", "call i8 @take(i8 3)", ""), 1,
               "the source calls @take(3), and the target does not");
    ASSERT_JSON(counterexample(state), "call.fault", "missing");
    ASSERT_RAN(check_bodies(state, "", "", "call i8 @take(i8 3)"), 1,
               "the target calls @take(3), and the source does not");
    ASSERT_JSON(counterexample(state), "call.target", "0");
    ASSERT_RAN(check_bodies(state, "", "call void @work()", "call i8 @take(i8 3)"), 1,
               "the target calls @take(3) where the source calls @work()");
}

static void a_callee_may_get_other_arguments_or_memory(void **state) {
    ASSERT_RAN(check_bodies(state, "", "call i8 @take(i8 1)\ncall i8 @take(i8 2)",
                            "call i8 @take(i8 1)\ncall i8 @take(i8 3)"),
               1, "the 2nd call of @take gets 2 as argument 1 in the source, and 3 in the target");
    const json_t *json = counterexample(state);
    ASSERT_JSON(json, "call.argument", "0");
    ASSERT_JSON(json, "target.calls.1.arguments.0.value", "3");
    ASSERT_RAN(check_bodies(state, "", "store float 1.5, ptr @g\ncall void @work()",
                            "store float 2.0, ptr @g\ncall void @work()"),
               1, "@work can read 1.5 in @g[0..4) in the source, and 2.0 in the target");
}

static void freeing_is_shown(void **state) {
    Ran ran = check_bodies(state, "ptr nonnull %p", "call void @free(ptr %p)", "");
    ASSERT_RAN(ran, 1, "the caller finds A freed by the source, and not by the target");
    ASSERT_JSON(counterexample(state), "objects.0.on_heap", "true");
    ASSERT_RAN(LOCKSTEP("run", "p.ll", "--fn=src", "[i8 1]"), 0, "freed A");
}

static void a_store_is_held_against_its_likeliest_counterpart(void **state) {
    Ran ran = check_bodies(state, "", "store i32 1, ptr @g\ncall void @work()\nstore i32 2, ptr @g",
                           "call void @work()\nstore i32 2, ptr @g");
    ASSERT_RAN(ran, 1, "@work can read 1 in @g[0..4) in the source");
    ASSERT_LACKS(ran.out, "stored 1 in the source");
}

static void a_callee_writes_where_each_side_points_it(void **state) {
    const char *source = "%t = alloca i8\ncall void @fill(ptr %t)\n%v = load i8, ptr %t\nstore i8 %v, ptr %p";
    Ran ran =
        check_bodies(state, "ptr noalias writable dereferenceable(1) %p", source, "call void @fill(ptr %p)");
    ASSERT_RAN(ran, 1, "@fill unwinds; the caller then sees");
    ASSERT_HAS(ran.out, "to %p[0..1), and unwinds");
}

static void run_lists_the_calls(void **state) {
    write_file("f.ll",
               DECLARATIONS "declare void @stop() noreturn\ndefine void @f(i8 %x) {\ncall i8 @take(i8 %x)\n"
                            "call void @stop()\nunreachable\n}\n");
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "5"), 0, "calls @take(5) returns 0\n @stop() never returns\n");
    const json_t *json = json_lines(state, LOCKSTEP("run", "f.ll", "5", "--json"));
    ASSERT_JSON(json, "0.ending", "never");
    ASSERT_JSON(json, "0.calls.0.arguments.0.value", "5");
    ASSERT_JSON(json, "0.calls.1.fate", "never_returns");
    write_file("f.ll", "@g = global i8 4\ndeclare void @work()\n"
                       "define i8 @f() {\ncall void @work()\n%r = load i8, ptr @g\nret i8 %r\n}\n");
    ASSERT_RAN(LOCKSTEP("run", "f.ll"), 3, "unsupported: a call of @work");
}

static void floats_of_every_type_are_numbers(void **state) {
    static const char *const rows[][3] = {
        {"half", "0x2e66", "half 0.1\n"},
        {"bfloat", "0xc2c8", "bfloat -100.0\n"},
        {"float", "0x80000000", "float -0.0\n"},
        {"float", "0x7f800001", "float snan (0x7f800001)\n"},
        {"double", "0x1", "double 5e-324\n"},
        {"x86_fp80", "0x3fffc000000000000000", "1.5 (0x3fffc000000000000000)\n"},
        {"fp128", "0xffff0000000000000000000000000000", "fp128 -inf\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *type = rows[i][0];
        write_file("f.ll", arena_printf(test_arena(state), "define %s @f(%s %%x) {\nret %s %%x\n}\n", type,
                                        type, type));
        ASSERT_RAN(LOCKSTEP("run", "f.ll", rows[i][1]), 0, rows[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(an_unwind_shows_what_the_caller_then_sees),
        IN_A_FOLDER(a_call_may_be_missing_added_or_another),
        IN_A_FOLDER(a_callee_may_get_other_arguments_or_memory),
        IN_A_FOLDER(freeing_is_shown),
        IN_A_FOLDER(a_store_is_held_against_its_likeliest_counterpart),
        IN_A_FOLDER(a_callee_writes_where_each_side_points_it),
        IN_A_FOLDER(run_lists_the_calls),
        IN_A_FOLDER(floats_of_every_type_are_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

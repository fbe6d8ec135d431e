#include "tests/cli/program.h"
#include "tests/cli/samples.h"

static Ran echo(void **state, const char *type, const char *argument) {
    write_file("f.ll",
               arena_printf(test_arena(state), "define %s @f(%s %%x) {\n ret %s %%x\n}\n", type, type, type));
    return LOCKSTEP("run", "f.ll", argument);
}

static void values_of_every_kind_can_be_given(void **state) {
    static const char *const rows[][3] = {
        {"i8", "-128", "-128"},
        {"i8", "255", "-1"},
        {"i8", "i8 0x7f", "127"},
        {"i1", "true", "true"},
        {"i128", "-0x10000000000000000", "-18446744073709551616"},
        {"i8", "poison", "poison"},
        {"i8", "undef", "0, which depends on undef"},
        {"double", "-1.5", "-1.5"},
        {"double", "100", "100.0"},
        {"double", "1e20", "1e+20"},
        {"float", "-nan", "nan (0xffc00000)"},
        {"float", "0x3f800000", "1.0"},
        {"ptr", "null", "null"},
        {"ptr", "[4 x i16 0]+6", "&A+6"},
        {"<3 x i8>", "<1, i8 -2, poison>", "<1, -2, poison>"},
        {"{ i1, [2 x i8] }", "{false, [3,4]}", "{false, [3, 4]}"},
        {"[2 x i8]", "zeroinitializer", "[0, 0]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ASSERT_RAN(echo(state, rows[i][0], rows[i][1]), 0,
                   arena_printf(test_arena(state), "returns %s %s\n", rows[i][0], rows[i][2]));
}

static void a_bad_argument_is_pointed_at(void **state) {
    static const char *const rows[][3] = {
        {"i8", "256", "1:1: error: expected a number that fits i8"},
        {"i8", "-129", "1:1: error: expected a number that fits i8"},
        {"i8", "", "1:1: error: expected a number"},
        {"i8", "1 2", "1:3: error: expected the end"},
        {"<2 x i8>", "<1>", "1:3: error: expected ',': <2 x i8> has 2 parts"},
        {"<2 x i8>", "<1, 2, 3>", "1:6: error: expected '>'"},
        {"ptr", "5", "1:1: error: expected a pointer"},
        {"ptr", "[1, 2]", "1:2: error: expected a type first"},
        {"ptr", "[i8 undef]", "1:2: error: initial memory may hold poison, but not undef"},
        {"ptr", "[9999999999 x i8 0]", "1:2: error: an object may have at most"},
        {"ptr", "&B", "1:2: error: no object"},
        {"ptr", "@g", "1:1: error: the module has no such variable"},
        {"ptr", "\"open", "1:6: error: expected '\"'"},
        {"[99999999 x i8]", "poison", "1:1: error: an argument may have at most"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ASSERT_RAN(echo(state, rows[i][0], rows[i][1]), 2, rows[i][2]);
    write_i8_pair(state, WRAPS, NO_WRAP);
    ASSERT_RAN(LOCKSTEP("run", "p.ll", "1"), 2, "defines @src, @tgt; name one with --fn");
    ASSERT_RAN(LOCKSTEP("run", "p.ll", "--fn=src"), 2, "@src(i8 %x) takes 1 argument, not 0");
}

static void poison_is_traced_to_its_origin(void **state) {
    write_i8_pair(state, WRAPS, NO_WRAP);
    assert_string_equal(LOCKSTEP("run", "p.ll", "--fn", "src", "127").out, "returns i8 -128\n");
    Ran ran = LOCKSTEP("run", "p.ll", "--fn=tgt", "127");
    ASSERT_RAN(ran, 0, "returns i8 poison\n");
    ASSERT_HAS(ran.out, "origin nsw on %r (p.ll:6)");
    ASSERT_JSON(json_lines(state, LOCKSTEP("run", "p.ll", "--fn=tgt", "127", "--json")), "0.poison.flag",
                "nsw");
}

#define COPY                                                               \
    "@g = global i16 7\n"                                                  \
    "define i16 @copy(ptr %from, ptr %to) {\n  %v = load i16, ptr %from\n" \
    "  store i16 %v, ptr %to\n  ret i16 %v\n}\n"

static void pointers_lead_to_memory(void **state) {
    write_file("f.ll", COPY);
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "[i8 9, i16 258, 0]+2", "&A+4"), 0,
               "returns i16 258\n wrote A+4 = 02 01\n");
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "\"a\"", "@g"), 0, "returns i16 97\n wrote @g = 61 00\n");
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "@g", "[i16 0]"), 0, "returns i16 7\n");
    write_file("f.ll", "target datalayout = \"E\"\n" COPY);
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "[i16 258]", "@g"), 0, "returns i16 258\n wrote @g = 01 02\n");
    write_file("f.ll",
               "define i8 @f(ptr %p) {\n %q = load ptr, ptr %p\n %r = load i8, ptr %q\n ret i8 %r\n}\n");
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "[ptr [i8 42]]"), 0, "returns i8 42\n");
}

static void undefined_behaviour_has_its_line(void **state) {
    write_file("f.ll", COPY);
    Ran ran = LOCKSTEP("run", "f.ll", "[i16 5]", "[i8 0]");
    ASSERT_RAN(ran, 0, "undefined behaviour: 2-byte store");
    ASSERT_HAS(ran.out,
               "(f.ll:4)\n input %from = &A, %to = &B\n memory A: 2 bytes at 0x1000, holding i16 5\n");
    const json_t *json = json_lines(state, LOCKSTEP("run", "f.ll", "null", "null", "--json"));
    ASSERT_JSON(json, "0.ending", "ub");
    ASSERT_JSON(json, "0.at.line", "3");
}

static void a_trace_shows_every_step(void **state) {
    write_file("f.ll", COUNTING_LOOP("f", "%i"));
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "1", "--trace"), 0,
               "br i1 %done, label %exit, label %loop goes to %loop\n");
    ASSERT_JSON(json_lines(state, LOCKSTEP("run", "f.ll", "1", "--trace", "--json")), "0.trace.6.value", "2");
    write_file("f.ll", I8_FUNCTION("g", "%a = add i8 %x, 0\n %b = add i8 %a, 0\n %r = add nsw i8 %b, 1")
                           I8_FUNCTION("f", "%r = call i8 @g(i8 %x)"));
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "--fn=f", "127"), 0, "origin nsw on %r (f.ll:4)");
}

static void a_run_that_cannot_be_finished_exits_3(void **state) {
    write_file("f.ll", COUNTING_LOOP("f", "%i"));
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "-1", "--max-steps=100"), 3, "stopped: the step limit was reached");
    write_file("f.ll", I8_FUNCTION("f", CALLS_OUT));
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "1"), 3, "unsupported: inline assembly (f.ll:2)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(values_of_every_kind_can_be_given),     IN_A_FOLDER(a_bad_argument_is_pointed_at),
        IN_A_FOLDER(poison_is_traced_to_its_origin),        IN_A_FOLDER(pointers_lead_to_memory),
        IN_A_FOLDER(undefined_behaviour_has_its_line),      IN_A_FOLDER(a_trace_shows_every_step),
        IN_A_FOLDER(a_run_that_cannot_be_finished_exits_3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

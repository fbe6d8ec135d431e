/* Counterexamples and runs with calls and memory, as text and as JSON. */
#include "tests/cli/program.h"

#define DECLARATIONS \
    "@g = global i32 0\ndeclare void @work()\ndeclare i8 @take(i8)\ndeclare void @free(ptr)\n"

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
        IN_A_FOLDER(run_lists_the_calls),
        IN_A_FOLDER(floats_of_every_type_are_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

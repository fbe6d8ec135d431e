#include "tests/cli/program.h"
#include "tests/cli/samples.h"

static const char counting_down[] =
    "define i8 @src(i8 noundef %n) {\nentry: br label %l\nl: %i = phi i8 [0, %entry], [%j, %l]\n %j = add i8 "
    "%i, 1\n"
    " %c = icmp ne i8 %i, %n\n br i1 %c, label %l, label %e\ne: ret i8 %i }\n"
    "define i8 @tgt(i8 noundef %n) {\nentry: br label %l\nl: %i = phi i8 [0, %entry], [%j, %l]\n %j = sub i8 "
    "%i, -1\n"
    " %c = icmp eq i8 %i, %n\n br i1 %c, label %e, label %l\ne: ret i8 %n }\n";

static void z3_repeats_what_a_lower_rung_proved(void **state) {
    write_i8_pair(state, "%r = mul i8 %x, 2", "%r = shl i8 %x, 1");
    ASSERT_JSON(json_lines(state, LOCKSTEP("check", "p.ll", "--json", "--stats")), "0.stats.z3_queries", "0");
    const json_t *json = json_lines(state, LOCKSTEP("check", "p.ll", "--json", "--stats", "--paranoid"));
    ASSERT_JSON(json, "0.verdict", "valid");
    ASSERT_JSON(json, "0.stats.rung", "z3");
    ASSERT_JSON(json, "0.stats.bdd_queries", "0");
    write_i8_pair(state, WRAPS, NO_WRAP);
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--paranoid"), 1, "returns poison");
}

static void nothing_is_valid_without_z3(void **state) {
    const Setup no_z3 = {.setting = "LOCKSTEP_Z3=./missing.so"};
    write_i8_pair(state, "%r = mul i8 %x, 2", "%r = shl i8 %x, 1");
    write_file("loop.ll", counting_down);
    write_file("f.ll", "define i32 @f(i32 %x, i32 %y) { %r = xor i32 %x, %y\n ret i32 %r }");
    write_file(
        "f.s",
        ".text\n.globl f\nf: movl %edi, %eax\n orl %esi, %eax\n andl %esi, %edi\n subl %edi, %eax\n retq\n");
    /* A NULL ends the command. */
    const char *const inputs[][3] = {{"p.ll"}, {"loop.ll"}, {"f.ll", "f.s", "--target=x86-64"}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const char *const *in = inputs[i];
        ASSERT_RAN(RUN_WITH(no_z3, LOCKSTEP_PROGRAM, "check", in[0], in[1], in[2]), 0, "1 valid");
        ASSERT_RAN(LOCKSTEP("check", "--paranoid", in[0], in[1], in[2]), 0, "1 valid");
        ASSERT_RAN(RUN_WITH(no_z3, LOCKSTEP_PROGRAM, "check", "--paranoid", in[0], in[1], in[2]), 3,
                   "1 unknown");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_FOLDER(z3_repeats_what_a_lower_rung_proved),
                                       IN_A_FOLDER(nothing_is_valid_without_z3)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

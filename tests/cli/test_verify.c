#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#include <sys/stat.h>
#include <unistd.h>

static void a_well_formed_file_is_accepted(void **state) {
    write_i8_pair(state, WRAPS, NO_WRAP);
    ASSERT_RAN(LOCKSTEP("verify", "p.ll"), 0, "p.ll: well formed, 2 functions defined");
    ASSERT_JSON(json_lines(state, LOCKSTEP("verify", "p.ll", "--json")), "0.functions", "2");
    ASSERT_RAN(RUN_WITH((Setup){.input = I8_FUNCTION("f", WRAPS)}, LOCKSTEP_PROGRAM, "verify", "-"), 0,
               "<stdin>");
}

static void an_error_has_its_place_its_line_and_a_caret(void **state) {
    write_file("bad.ll", I8_FUNCTION("f", "%r = add i8 %x, %nothing"));
    write_file("good.ll", I8_FUNCTION("f", WRAPS));
    Ran ran = LOCKSTEP("verify", "bad.ll", "good.ll");
    ASSERT_RAN(ran, 2, "bad.ll:2:19: error: ");
    assert_non_null(strstr(ran.err, "  %r = add i8 %x, %nothing\n                  ^\n"));
    ASSERT_HAS(ran.out, "good.ll: well formed");
    ran = LOCKSTEP("check", "good.ll", "bad.ll", "--json");
    ASSERT_RAN(ran, 2, "bad.ll:2:19: error: ");
    assert_string_equal(ran.out, "");
}

static void llvm_accepts_what_is_printed(void **state) {
    write_file("old.ll", "define i8 @f(i8* %p) {\r\n\xc2\xa0 %r = load i8, i8* %p\r\n  ret i8 %r\r\n}\r\n");
    Ran ran = LOCKSTEP("verify", "--print", "old.ll");
    ASSERT_RAN(ran, 0, "load i8, ptr %p");
    ASSERT_RAN(RUN_WITH((Setup){.input = ran.out}, "llvm-as-22", "-o", "f.bc"), 0, "");
    ASSERT_RAN(LOCKSTEP("verify", "--print", "--json", "old.ll"), 2, "does not go with --json");
}

static void a_file_that_cannot_be_read_is_named(void **state) {
    ASSERT_RAN(LOCKSTEP("verify"), 2, "verify takes a file");
    ASSERT_RAN(LOCKSTEP("verify", "missing.ll"), 2, "cannot read 'missing.ll'");
    ASSERT_RAN(LOCKSTEP("verify", "."), 2, "is a directory");
    write_file("huge.ll", "");
    assert_int_equal(truncate("huge.ll", (off_t)2 << 30), 0);
    ASSERT_RAN(LOCKSTEP("verify", "huge.ll"), 2, "larger than the limit");
}

static void bitcode_goes_through_llvm_dis(void **state) {
    write_i8_pair(state, WRAPS, NO_WRAP);
    ASSERT_RAN(RUN_WITH((Setup){0}, "llvm-as-22", "p.ll", "-o", "p.bc"), 0, "");
    ASSERT_RAN(LOCKSTEP("check", "p.bc"), 1, "%x = 127");
    ASSERT_RAN(RUN_WITH((Setup){.setting = "PATH=/nonexistent"}, LOCKSTEP_PROGRAM, "verify", "p.bc"), 2,
               "'p.bc' is bitcode, and there is no llvm-dis");
    assert_int_equal(truncate("p.bc", 64), 0);
    ASSERT_RAN(LOCKSTEP("verify", "p.bc"), 2, "cannot read the bitcode in 'p.bc'");
}

static void text_needs_no_other_program(void **state) {
    write_i8_pair(state, NO_WRAP, WRAPS);
    ASSERT_RAN(RUN_WITH((Setup){.setting = "PATH=/nonexistent"}, LOCKSTEP_PROGRAM, "check", "p.ll"), 0,
               "1 valid");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_well_formed_file_is_accepted), IN_A_FOLDER(an_error_has_its_place_its_line_and_a_caret),
        IN_A_FOLDER(llvm_accepts_what_is_printed),   IN_A_FOLDER(a_file_that_cannot_be_read_is_named),
        IN_A_FOLDER(bitcode_goes_through_llvm_dis),  IN_A_FOLDER(text_needs_no_other_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

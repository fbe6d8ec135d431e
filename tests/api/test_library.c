/* lockstep.h, through the shared library. */
#include "tests/testing.h"

#include <lockstep.h>
#include <signal.h>
#include <string.h>

#define FUNCTION(name, body) "define i8 @" name "(i8 %x) {\n  %r = " body "\n  ret i8 %r\n}\n"
#define WRAPS "add i8 %x, 1"
#define NO_WRAP "add nsw i8 %x, 1"

static LockstepText text_of(const char *text) { return (LockstepText){"t.ll", text, strlen(text)}; }

static int open_handle(void **state) { return !(*state = lockstep_new()); }

static int close_handle(void **state) {
    lockstep_free(*state);
    return 0;
}

static void each_pair_has_its_result_in_order(void **state) {
    const char *pairs =
        FUNCTION("src1", NO_WRAP) FUNCTION("tgt1", WRAPS) FUNCTION("src2", WRAPS) FUNCTION("tgt2", NO_WRAP);
    lockstep_set_jobs(*state, 2);
    assert_int_equal(lockstep_check_pair(*state, text_of(pairs)), LOCKSTEP_MISCOMPILE);
    const LockstepResult *first = lockstep_result(*state, 0), *second = lockstep_result(*state, 1);
    assert_int_equal(first->verdict, LOCKSTEP_VALID);
    assert_string_equal(first->function, "src1");
    assert_string_equal(first->detail, "");
    assert_int_equal(second->verdict, LOCKSTEP_INVALID);
    assert_non_null(strstr(second->detail, "returns poison"));
    assert_non_null(strstr(second->text, "%x = 127"));
    assert_non_null(strstr(second->json, "\"replayed\":true"));
    assert_null(lockstep_result(*state, 2));
    assert_null(lockstep_error(*state));
}

static void modules_are_paired_by_name(void **state) {
    LockstepText before = text_of(FUNCTION("f", NO_WRAP) FUNCTION("g", WRAPS));
    assert_int_equal(
        lockstep_check_modules(*state, before, text_of(FUNCTION("g", WRAPS) FUNCTION("f", WRAPS))),
        LOCKSTEP_PROVED);
    assert_int_equal(lockstep_check_modules(*state, before, text_of(FUNCTION("f", WRAPS))),
                     LOCKSTEP_UNPROVED);
    assert_int_equal(lockstep_result(*state, 1)->verdict, LOCKSTEP_UNKNOWN);
}

static void assembly_is_held_to_its_module(void **state) {
    LockstepText module = text_of(FUNCTION("f", WRAPS));
#define ASSEMBLY(step) text_of(".text\n.globl f\nf: leal " step "(%rdi), %eax\n retq\n")
    assert_int_equal(lockstep_check_assembly(*state, module, ASSEMBLY("1"), "x86-64"), LOCKSTEP_PROVED);
    assert_int_equal(lockstep_check_assembly(*state, module, ASSEMBLY("2"), "x86-64"), LOCKSTEP_MISCOMPILE);
    assert_int_equal(lockstep_check_assembly(*state, module, ASSEMBLY("1"), "z80"), LOCKSTEP_BAD_INPUT);
}

static void an_error_has_its_place_and_goes_with_the_next_check(void **state) {
    assert_int_equal(lockstep_check_pair(*state, text_of(FUNCTION("src", "add i8 %y, 1"))),
                     LOCKSTEP_BAD_INPUT);
    assert_non_null(strstr(lockstep_error(*state), "t.ll:2:15: error: "));
    assert_null(lockstep_result(*state, 0));
    assert_int_equal(lockstep_check_pair(*state, (LockstepText){0}), LOCKSTEP_BAD_INPUT);
    LockstepText unended = text_of(FUNCTION("src", WRAPS) FUNCTION("tgt", WRAPS) "?");
    unended.size--;
    assert_int_equal(lockstep_check_pair(*state, unended), LOCKSTEP_PROVED);
    assert_null(lockstep_error(*state));
}

static void settings_take_effect(void **state) {
    LockstepText pair = text_of(FUNCTION("src", "mul i8 %x, 3") FUNCTION("tgt", "mul i8 3, %x"));
    lockstep_set_paranoid(*state, true);
    assert_false(lockstep_set_timeout(*state, 0));
    assert_int_equal(lockstep_check_pair(*state, pair), LOCKSTEP_PROVED);
    assert_true(lockstep_set_timeout(*state, 1e-6));
    assert_int_equal(lockstep_check_pair(*state, pair), LOCKSTEP_UNPROVED);
}

static void a_caller_may_ignore_its_children(void **state) {
    signal(SIGCHLD, SIG_IGN);
    LockstepStatus status =
        lockstep_check_pair(*state, text_of(FUNCTION("src", NO_WRAP) FUNCTION("tgt", WRAPS)));
    signal(SIGCHLD, SIG_DFL);
    assert_int_equal(status, LOCKSTEP_PROVED);
}

#define WITH_A_HANDLE(test) cmocka_unit_test_setup_teardown(test, open_handle, close_handle)

int main(void) {
    const struct CMUnitTest tests[] = {WITH_A_HANDLE(each_pair_has_its_result_in_order),
                                       WITH_A_HANDLE(modules_are_paired_by_name),
                                       WITH_A_HANDLE(assembly_is_held_to_its_module),
                                       WITH_A_HANDLE(an_error_has_its_place_and_goes_with_the_next_check),
                                       WITH_A_HANDLE(settings_take_effect),
                                       WITH_A_HANDLE(a_caller_may_ignore_its_children)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

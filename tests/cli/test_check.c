#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void the_exit_code_follows_the_verdict_and_the_requirement(void **state) {
    write_i8_pair(state, NO_WRAP, WRAPS);
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 0, "valid: @src -> @tgt\n1 function: 1 valid (");
    write_i8_pair(state, WRAPS, NO_WRAP);
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--require=none"), 1, "1 invalid");
    write_file("p.ll", COUNTING_LOOP("src", "%i") COUNTING_LOOP("tgt", "%x"));
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 0, "1 valid");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--skip-rung=induction"), 3, "bounded: @src");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--skip-rung=induction", "--require=bounded"), 0, "1 bounded");
    write_i8_pair(state, RETURNS_TWICE, WRAPS);
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--require=bounded"), 3, "unknown: @src");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--require=none"), 0, "1 unknown");
}

static void one_file_pairs_functions_by_suffix_or_as_told(void **state) {
    write_file("p.ll", I8_FUNCTION("src_a", NO_WRAP) I8_FUNCTION("src2", WRAPS) I8_FUNCTION("tgt2", NO_WRAP)
                           I8_FUNCTION("tgt_a", WRAPS) I8_FUNCTION("src_alone", WRAPS));
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 1, "3 functions: 1 valid, 1 unknown, 1 invalid");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--func=src_a"), 0, "1 function: 1 valid");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--src-fn=tgt2", "--tgt-fn", "@src2"), 0, "valid: @tgt2 -> @src2");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--func=other"), 2, "does not define @other");
}

static void nothing_to_check_is_an_error(void **state) {
    write_file("f.ll", I8_FUNCTION("f", WRAPS));
    write_file("empty.ll", "");
    ASSERT_RAN(LOCKSTEP("check", "f.ll"), 2, "has no @src and @tgt; it defines @f");
    ASSERT_RAN(LOCKSTEP("check", "empty.ll"), 2, "nothing to check");
    ASSERT_RAN(LOCKSTEP("check", "empty.ll", "f.ll"), 2, "nothing to check");
    ASSERT_RAN(LOCKSTEP("check"), 2, "check takes one file");
    ASSERT_RAN(LOCKSTEP("check", "-", "-"), 2, "only one of the two files");
}

static void two_files_pair_functions_by_name(void **state) {
    write_file("before.ll", I8_FUNCTION("f", NO_WRAP)
                                I8_FUNCTION("gone", WRAPS) "define internal void @own() {\n ret void\n}\n");
    Ran ran =
        RUN_WITH((Setup){.input = I8_FUNCTION("f", WRAPS)}, LOCKSTEP_PROGRAM, "check", "before.ll", "-");
    ASSERT_RAN(ran, 3, "valid: @f\nunknown: @gone: it is exported, and '<stdin>' does not define it");
    ASSERT_HAS(ran.err, "@own is not checked");
}

static void a_module_without_a_target_takes_that_of_the_other(void **state) {
#define FIRST_BYTE \
    "define i8 @f() {\n %p = alloca i16\n store i16 258, ptr %p\n %r = load i8, ptr %p\n ret i8 %r\n}\n"
    write_file("before.ll", FIRST_BYTE);
    write_file("after.ll", "target datalayout = \"E\"\ndefine i8 @f() {\n ret i8 1\n}\n");
    Ran ran = LOCKSTEP("check", "before.ll", "after.ll");
    ASSERT_RAN(ran, 0, "valid: @f");
    ASSERT_HAS(ran.err, "'before.ll' names no target");
    write_file("before.ll", "target datalayout = \"e\"\n" FIRST_BYTE);
    ASSERT_RAN(LOCKSTEP("check", "before.ll", "after.ll"), 3, "data layout");
}

static void a_change_that_may_rest_on_the_callers_is_no_miscompile(void **state) {
#define CALLER I8_FUNCTION("caller", "%r = call i8 @f(i8 3)")
    write_file("before.ll", "define internal i8 @f(i8 %x) {\n ret i8 %x\n}\n" CALLER);
    write_file("after.ll", "define internal i8 @f(i8 %x) {\n ret i8 3\n}\n" CALLER);
    ASSERT_RAN(LOCKSTEP("check", "before.ll", "after.ll"), 3, "unknown: @f");
    ASSERT_RAN(LOCKSTEP("check", "before.ll", "after.ll", "--intraprocedural"), 1, "invalid: @f");
}

static void inputs_may_be_assumed_defined(void **state) {
    write_i8_pair(state, "%r = mul i8 %x, 2", "%r = add i8 %x, %x");
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 1, "%x = undef");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--disable-undef-input"), 0, "assumes");
    write_i8_pair(state, "%r = add i8 0, 0", "%r = and i8 %x, 0");
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 1, "%x = poison");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--disable-poison-input"), 0, "assumes");
}

static void a_source_that_is_always_undefined_gets_a_warning(void **state) {
    write_i8_pair(state, "%r = udiv i8 %x, 0", WRAPS);
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 0, "warning");
}

static void stats_name_the_rung_and_any_can_be_skipped(void **state) {
    write_i8_pair(state, WRAPS, WRAPS);
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--stats"), 0, "rung identical");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--stats", "--skip-rung=identical"), 0, "rung rewriter");
    write_i8_pair(state, WRAPS, NO_WRAP);
    Ran ran = LOCKSTEP("check", "p.ll", "--stats", "--json", "--skip-rung=samples,bdd,sat");
    ASSERT_JSON(json_lines(state, ran), "0.stats.rung", "z3");
}

static void queries_are_dumped(void **state) {
    write_i8_pair(state, WRAPS, NO_WRAP);
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--skip-rung=samples,bdd,sat", "--dump-smt=new/queries"), 1,
               "invalid");
    ASSERT_HAS(read_file(state, "new/queries/0001-src-001.smt2"), "(check-sat");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--dump-smt=p.ll"), 2, "is not a directory");
}

static void the_limits_give_unknown(void **state) {
    write_file("p.ll", HARD_PAIR);
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--timeout=0.05"), 3, "time");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "-smt-to=50"), 3, "time");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--skip-rung=bdd,sat", "--solver-memory=1"), 3, "memory");
}

static void the_order_does_not_depend_on_the_workers(void **state) {
    Text module = {.arena = test_arena(state)};
    for (int i = 0; i < 12; i++)
        text_printf(&module,
                    "define i8 @src%d(i8 %%x) {\n ret i8 %d\n}\ndefine i8 @tgt%d(i8 %%x) {\n ret i8 %d\n}\n",
                    i, i, i, i & ~1);
    write_file("p.ll", module.data);
    const char *alone = LOCKSTEP("check", "p.ll", "-j1").out;
    Ran together = LOCKSTEP("check", "p.ll", "-j5");
    ASSERT_RAN(together, 1, "12 functions: 6 valid, 6 invalid");
    assert_memory_equal(alone, together.out, (size_t)(strrchr(alone, '(') - alone));
}

/* 0 if it has none yet. */
static pid_t child_of(void **state, pid_t parent) {
    DIR *processes = opendir("/proc");
    pid_t child = 0;
    for (const struct dirent *entry; processes && !child && (entry = readdir(processes));) {
        const char *status =
            read_file(state, arena_printf(test_arena(state), "/proc/%s/stat", entry->d_name));
        const char *fields = status ? strrchr(status, ')') : NULL;
        if (fields && strtol(fields + strlen(") S "), NULL, 10) == parent)
            child = (pid_t)strtol(status, NULL, 10);
    }
    if (processes) closedir(processes);
    return child;
}

static void a_lost_worker_costs_one_verdict(void **state) {
    write_file("p.ll", HARD_PAIR I8_FUNCTION("src2", WRAPS) I8_FUNCTION("tgt2", WRAPS));
    pid_t process =
        start_program((Setup){0}, WORDS(LOCKSTEP_PROGRAM, "check", "p.ll", "-j1", "--timeout=60"));
    pid_t worker = 0;
    for (int tries = 0; tries < 2000 && !(worker = child_of(state, process)); tries++) usleep(10000);
    assert_true(worker > 0 && kill(worker, SIGKILL) == 0);
    Ran ran = finish_program(state, process);
    ASSERT_RAN(ran, 4, "unknown: @src -> @tgt: lockstep failed: the worker that had it was lost (signal 9");
    ASSERT_HAS(ran.out, "\nvalid: @src2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(the_exit_code_follows_the_verdict_and_the_requirement),
        IN_A_FOLDER(one_file_pairs_functions_by_suffix_or_as_told),
        IN_A_FOLDER(nothing_to_check_is_an_error),
        IN_A_FOLDER(two_files_pair_functions_by_name),
        IN_A_FOLDER(a_module_without_a_target_takes_that_of_the_other),
        IN_A_FOLDER(a_change_that_may_rest_on_the_callers_is_no_miscompile),
        IN_A_FOLDER(inputs_may_be_assumed_defined),
        IN_A_FOLDER(a_source_that_is_always_undefined_gets_a_warning),
        IN_A_FOLDER(stats_name_the_rung_and_any_can_be_skipped),
        IN_A_FOLDER(queries_are_dumped),
        IN_A_FOLDER(the_limits_give_unknown),
        IN_A_FOLDER(the_order_does_not_depend_on_the_workers),
        IN_A_FOLDER(a_lost_worker_costs_one_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

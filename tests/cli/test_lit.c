/* `lockstep test` as a whole: finding tests, their tools, the check of opt, and what is left behind. */
#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DOUBLES I8_FUNCTION("f", "%r = mul i8 %x, 2")
#define PREPARE \
    "-mtriple=x86_64-unknown-linux-gnu -passes='require<profile-summary>,function(codegenprepare)'"
#define BLESSES "; RUN: opt -S " PREPARE " < %s | FileCheck %s\n; CHECK: zext nneg\n" GUARDED_INDEX
#define TEST_WITH_LLVM(...) LOCKSTEP("test", "--with=opt-22", "--no-cache", __VA_ARGS__)

static void make_folder(const char *path) { assert_int_equal(mkdir(path, 0700), 0); }

static void checks_that_bless_a_miscompile_fail(void **state) {
    write_file("t.ll", BLESSES);
    Ran ran = TEST_WITH_LLVM("t.ll", "--junit=r.xml", "--write-baseline=known");
    ASSERT_RAN(ran, 1, "FAIL: t.ll: opt made 1 miscompile");
    ASSERT_HAS(ran.out, "invalid: @slot (RUN at line 1) in t.ll, by codegenprepare");
    ASSERT_HAS(ran.out, "replayed on both sides");
    ASSERT_HAS(read_file(state, "r.xml"), "opt made 1 miscompile");
    ASSERT_RAN(TEST_WITH_LLVM("t.ll", "--baseline=known"), 0, "PASS: t.ll: 1 miscompile excused");
    write_file("t.ll", "; XFAIL: *\n" BLESSES "; CHECK: no such text\n");
    const json_t *json = json_lines(state, TEST_WITH_LLVM("t.ll", "--json", "--reproducer=found"));
    ASSERT_JSON(json, "0.verdict", "invalid");
    ASSERT_JSON(json, "1.test", "t.ll");
    ASSERT_JSON(json, "1.result", "FAIL");
    assert_int_equal(count_files("found"), 1);
}

static void a_test_can_forgo_the_check_for_later_lines(void **state) {
    write_file("t.ll", "; NO-REFINEMENT: it adds calls\n" BLESSES);
    ASSERT_RAN(TEST_WITH_LLVM("t.ll"), 0, "PASS: t.ll (not checked for refinement: it adds calls)");
    write_file("t.ll", BLESSES "; NO-REFINEMENT: it adds calls\n; RUN: true\n");
    ASSERT_RAN(TEST_WITH_LLVM("t.ll"), 1, "1 miscompile");
    write_file("t.ll", "; RUN: true\n; NO-REFINEMENT: too late\n");
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 1, "UNRESOLVED: t.ll:2:3: error: NO-REFINEMENT: is for the RUN");
}

static void every_form_of_opt_command_is_checked(void **state) {
    static const char *const commands[] = {
        "opt -passes=instcombine,'print<domtree>' -disable-output -debug-pass-manager %s 2>&1 | grep Running",
        "llvm-as < %s | opt -p instcombine -o %t && llvm-dis < %t | grep shl",
        "cp %s x && opt -instcombine-max-num-phis 5 -passes instcombine -S -verify-each x -o x",
        "opt -passes=instcombine -debugify-each -print-after-all -S %s 2>&1 | grep PASS",
        "opt -S -passes=instcombine %s > %t; not opt -passes=nonesuch %s && opt -passes=instcombine < %s",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        write_file(arena_printf(test_arena(state), "%zu.ll", i),
                   arena_printf(test_arena(state), "; RUN: %s\n%s", commands[i], DOUBLES));
    write_file("data.ll",
               "; RUN: opt -S -passes=globalopt %s | FileCheck %s\n; CHECK: @g =\n@g = global i8 0\n");
    Ran ran = TEST_WITH_LLVM(".", "--require=proof");
    ASSERT_RAN(ran, 0, "5 functions: 5 valid");
    ASSERT_HAS(ran.out, "6 tests: 6 passed");
    ASSERT_LACKS(ran.out, "valid: @f");
}

static void the_opt_that_filecheck_sees_has_just_the_tests_flags(void **state) {
    write_script("odd-opt", "#!/bin/sh\necho \"[$*]\"\n");
    write_file("t.test", "RUN: echo no module | opt -S -x 'a b' | FileCheck %s\nCHECK: [-S -x a b]\n");
    Ran ran = LOCKSTEP("test", "t.test", "--with=./odd-opt", "-v");
    ASSERT_RAN(ran, 0, "PASS: t.test\nunknown: ");
    ASSERT_HAS(ran.out, "the command cannot be checked");
    assert_int_equal(LOCKSTEP("test", "t.test", "--with=./odd-opt", "--require=bounded").status, 3);
}

static void opt_means_our_own_passes(void **state) {
    write_file("t.ll",
               "; RUN: llvm-as < %s | opt -S -passes=instcombine | FileCheck %s\n; CHECK: shl i8\n" DOUBLES);
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "--verbose"), 0, "PASS: t.ll\nvalid: @f");
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "--func=other"), 0, "PASS: t.ll\n1 test: 1 passed");
    write_file(
        "t.ll",
        "; RUN: opt %s -passes=codegenprepare --inject=cgp-keep-nneg | grep 'zext nneg'\n" GUARDED_INDEX);
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 1, "opt made 1 miscompile, which the RUN lines accept");
    write_file(
        "t.ll",
        "; RUN: opt %s -passes=codegenprepare --inject=cgp-keep-nneg --on-invalid=undo\n" GUARDED_INDEX);
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 0, "1 undone");
    write_file("t.ll", "; RUN: opt %s -passes=nonesuch\n" DOUBLES);
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 1, "--with=opt-22");
}

static void our_opt_breaks_lines_where_llvm_does(void **state) {
    write_file("t.ll",
               "; RUN: opt -S %s | FileCheck %s\n"
               "; RUN: opt -S %s | opt -S | FileCheck %s\n"
               "; CHECK: define\n; CHECK-NEXT: invoke void @\"a to label b\"(){{$}}\n; CHECK-NEXT: to label\n"
               "; CHECK: landingpad\n; CHECK-NEXT: cleanup\n; CHECK-NEXT: catch ptr null\n"
               "declare void @\"a to label b\"()\n"
               "define i8 @f(i8 %3) personality ptr null {\n4:\n"
               "  invoke void @\"a to label b\"() to label %done unwind label %pad\n"
               "pad:\n  %e = landingpad i8 cleanup catch ptr null\n  br label %done\n"
               "done:\n  %r = phi i8 [ %3, %4 ], [ %e, %pad ]\n  ret i8 %r\n}\n");
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 0, "1 passed");
    ASSERT_RAN(TEST_WITH_LLVM("t.ll"), 0, "1 passed");
    write_file("t.ll", "; RUN: opt -S %s | lockstep verify -\n"
                       "define i8 @f() {\n7:\n  br label %9\n9:\n  %r = phi i8 [ 0, %7 ]\n  ret i8 %r\n}\n");
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 0, "1 passed");
}

static void llvms_tools_are_found_beside_its_opt(void **state) {
    write_file("t.ll", "; RUN: lli %s\n");
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 0, "UNSUPPORTED: t.ll: lockstep has no lli of its own");
    write_file("t.ll",
               "; REQUIRES: !asserts || asserts\n; RUN: llc < %s | FileCheck %s\n; CHECK: llc of 7\n");
    make_folder("bin");
    write_script("bin/opt-7",
                 "#!/bin/sh\necho 'Optimized build with assertions.'\necho 'Default target: z80-a-b'\n");
    write_script("bin/llc", "#!/bin/sh\necho llc of 7, or so it says\n");
    assert_int_equal(symlink("bin/opt-7", "opt"), 0);
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "--with=./opt"), 1, "there is no llc beside");
    write_script("bin/llc-7",
                 "#!/bin/sh\nprintf 'llc of 7\\n Registered Targets:\\n  ppc64le - P\\n  avr - A\\n'\n");
    write_file("u.ll",
               "; REQUIRES: asserts, target=z80{{.*}}, powerpc-registered-target, avr-registered-target\n"
               "; UNSUPPORTED: x86-registered-target\n; RUN: test %target_triple = z80-a-b\n");
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "u.ll", "--with=./opt"), 0, "2 tests: 2 passed");
    write_file("t.ll", "; REQUIRES: x86-registered-target\n; RUN: llc --version | grep 'version 22'\n");
    ASSERT_RAN(TEST_WITH_LLVM("t.ll"), 0, "1 passed");
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "--with=no-such-opt"), 2, "cannot find the program");
}

static void folders_are_searched_in_order(void **state) {
    static const char *const folders[] = {"s", "s/b", "s/Inputs", "s/b/Output", "s/.git"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        make_folder(folders[i]);
        write_file(arena_printf(test_arena(state), "%s/t.ll", folders[i]),
                   i < 2 ? "RUN: true\n" : "RUN: false\n");
    }
    write_file("s/a.c", "// RUN: false\n");
    write_file("s/driver.c", "int main;\n");
    assert_int_equal(symlink("..", "s/b/loop"), 0);
    Ran ran = LOCKSTEP("test", "s/", "s/t.ll", "-j3");
    ASSERT_RAN(ran, 1,
               "FAIL: s/a.c: the RUN at line 1 failed\n $ false\n false: exit status 1\nPASS: "
               "s/b/t.ll\nPASS: s/t.ll\n");
    ASSERT_HAS(ran.out, "3 tests: 2 passed, 1 failed");
    ASSERT_RAN(LOCKSTEP("test", "s", "--filter=b/.*ll$"), 0, "1 test: 1 passed");
    ASSERT_RAN(LOCKSTEP("test", "s", "--filter=z"), 2, "matches --filter");
    ASSERT_RAN(LOCKSTEP("test", "s", "--filter=("), 2, "invalid regex");
    make_folder("empty");
    ASSERT_RAN(LOCKSTEP("test", "empty"), 2, "found no test");
    ASSERT_RAN(LOCKSTEP("test", "s", "nothing"), 2, "cannot read 'nothing'");
}

static void a_path_stays_one_word_and_nothing_is_left(void **state) {
    const char *folder = "it's a %s; \"*\" > x";
    make_folder(folder);
    make_folder("t m p");
    write_file(arena_printf(test_arena(state), "%s/a b.test", folder),
               "\xef\xbb\xbfRUN: cp %s %t && cmp '%s' \"%t\" && ls %S/*.test \\\r\nRUN: | count 1\r\n"
               "RUN: mkdir -p d/e && touch d/e/f && ln -s %S d/link && mktemp && chmod 0 d/e d\r\n");
    ASSERT_RAN(RUN_WITH((Setup){.setting = "TMPDIR=t m p"}, LOCKSTEP_PROGRAM, "test", folder), 0, "1 passed");
    assert_int_equal(count_files(folder), 1);
    assert_int_equal(count_files("t m p"), 0);
    assert_int_equal(count_files("."), 2);
    ASSERT_RAN(RUN_WITH((Setup){.setting = "TMPDIR=none"}, LOCKSTEP_PROGRAM, "test", folder), 1,
               "cannot make a folder");
}

static void a_line_that_never_ends_fails_even_with_xfail(void **state) {
    write_file("t.test", "XFAIL: *\nRUN: yes\n");
    Ran ran = LOCKSTEP("test", "t.test", "--run-timeout=0.2");
    ASSERT_RAN(ran, 1, "FAIL: t.test: the RUN at line 2 took more than 0.2 s");
    assert_true(strlen(ran.out) < 1 << 20);
}

/* The pipe ends when its writer does, which is a grandchild that ignores all gentler signals. */
static void being_killed_leaves_no_process_and_no_file(void **state) {
    enum { PATIENCE = 6000, MICROSECONDS = 10000 };
    make_folder("tmp");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    write_file("t.test", "RUN: touch %t && sh -c 'trap \"\" INT TERM; sleep 600 > %S/pipe; true'\n");
    pid_t process =
        start_program((Setup){.setting = "TMPDIR=tmp"}, WORDS(LOCKSTEP_PROGRAM, "test", "t.test"));
    int pipe = open("pipe", O_RDONLY | O_CLOEXEC);
    assert_int_equal(count_files("tmp"), 1);
    assert_int_equal(kill(process, SIGKILL), 0);
    assert_int_equal(finish_program(state, process).status, -SIGKILL);
    for (int i = 0; i < PATIENCE && count_files("tmp"); i++) usleep(MICROSECONDS);
    assert_int_equal(count_files("tmp"), 0);
    char byte;
    alarm(PATIENCE / 100);
    assert_int_equal(read(pipe, &byte, 1), 0);
    alarm(0);
    close(pipe);
}

static void the_manual_names_the_flags(void **state) {
    const char *folder_end = strrchr(COMMANDS_PAGE, '/');
    const char *manual =
        read_file(state, arena_printf(test_arena(state), "%.*s/lit.md",
                                      (int)(strlen(COMMANDS_PAGE) - strlen(folder_end)), COMMANDS_PAGE));
    const char *help = LOCKSTEP("filecheck", "--help").out;
    ASSERT_HAS(help, "--check-prefix");
    for (const char *flag = help; (flag = strstr(flag, "--")); flag += 2)
        ASSERT_HAS(manual, arena_printf(test_arena(state), "%.*s",
                                        (int)strspn(flag, "-abcdefghijklmnopqrstuvwxyz"), flag));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(checks_that_bless_a_miscompile_fail),
        IN_A_FOLDER(a_test_can_forgo_the_check_for_later_lines),
        IN_A_FOLDER(every_form_of_opt_command_is_checked),
        IN_A_FOLDER(the_opt_that_filecheck_sees_has_just_the_tests_flags),
        IN_A_FOLDER(opt_means_our_own_passes),
        IN_A_FOLDER(our_opt_breaks_lines_where_llvm_does),
        IN_A_FOLDER(llvms_tools_are_found_beside_its_opt),
        IN_A_FOLDER(folders_are_searched_in_order),
        IN_A_FOLDER(a_path_stays_one_word_and_nothing_is_left),
        IN_A_FOLDER(a_line_that_never_ends_fails_even_with_xfail),
        IN_A_FOLDER(being_killed_leaves_no_process_and_no_file),
        IN_A_FOLDER(the_manual_names_the_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

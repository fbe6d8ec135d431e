/* --reproducer: the folder, the regression test, and the driver, which is compiled and run. */
#include "tests/cli/program.h"

/* Gives the folder. */
static const char *reproduce(void **state, const char *pair) {
    write_file("p.ll", pair);
    Ran ran = LOCKSTEP("check", "p.ll", "--json", "--reproducer", "out", "--timeout=600");
    assert_int_equal(ran.status, 1);
    return json_at(state, json_lines(state, ran), "0.reproducer");
}

static const char *inside(void **state, const char *folder, const char *name) {
    return arena_printf(test_arena(state), "%s/%s", folder, name);
}

static Ran drive(void **state, const char *pair) {
    const char *folder = reproduce(state, pair);
    ASSERT_HAS(read_file(state, inside(state, folder, "README.md")), "-w driver.c driver.ll -lm -o driver");
    Ran built = RUN_WITH((Setup){0}, "clang-22", "-w", inside(state, folder, "driver.c"),
                         inside(state, folder, "driver.ll"), "-lm", "-o", "driver");
    assert_string_equal(built.err, "");
    return RUN_WITH((Setup){0}, "./driver");
}

static const char unchecked_index[] =
    "target triple = \"x86_64-pc-windows-msvc\"\ndeclare i32 @__CxxFrameHandler3(...)\n"
    "define internal i64 @src(ptr %slot) personality ptr @__CxxFrameHandler3 {\n"
    "%i = load i32, ptr %slot\n%bad = icmp eq i32 %i, -5\nbr i1 %bad, label %no, label %yes\n"
    "no:\nret i64 -1\nyes:\n%w = zext nneg i32 %i to i64\nret i64 %w\n}\n"
    "define internal i64 @tgt(ptr %slot) personality ptr @__CxxFrameHandler3 {\n"
    "%i = load i32, ptr %slot\n%w = zext nneg i32 %i to i64\nret i64 %w\n}\n";

static void the_folder_has_a_stable_name_and_a_pair_that_is_refuted_again(void **state) {
    const char *folder = reproduce(state, unchecked_index);
    ASSERT_RAN(LOCKSTEP("check", inside(state, folder, "before.ll"), inside(state, folder, "after.ll")), 1,
               "the target returns poison");
    assert_string_equal(
        reproduce(state, arena_printf(test_arena(state), "; moved down\n%s@unused = global i8 0\n",
                                      unchecked_index)),
        folder);
    assert_int_equal(count_files("out"), 1);
    assert_int_equal(count_files(folder), 6);
}

static void processes_that_share_a_folder_leave_it_whole(void **state) {
    enum { PROCESSES = 4 };
    pid_t processes[PROCESSES];
    write_file("p.ll", unchecked_index);
    for (int i = 0; i < PROCESSES; i++)
        processes[i] =
            start_program((Setup){0}, WORDS(LOCKSTEP_PROGRAM, "check", "p.ll", "--reproducer=a/b"));
    for (int i = 0; i < PROCESSES; i++) assert_int_equal(finish_program(state, processes[i]).status, 1);
    assert_int_equal(count_files("a/b"), 1);
}

static void a_folder_that_cannot_be_written_is_an_error(void **state) {
    write_file("p.ll", unchecked_index);
    write_file("taken", "");
    Ran ran = LOCKSTEP("check", "p.ll", "--reproducer=taken");
    assert_int_not_equal(ran.status, 0);
    ASSERT_HAS(ran.err, "'taken'");
}

static void a_driver_shows_what_the_machine_makes_of_poison(void **state) {
    ASSERT_RAN(drive(state, unchecked_index), 0,
               "differ in the result: -1 in the source, 4294967291 in the target");
}

static void a_driver_acts_as_the_callees_did_and_watches_their_arguments(void **state) {
    Ran ran = drive(
        state,
        "@g = external global i32\ndeclare i65 @get(ptr)\ndeclare void @put(<2 x i8>, ...)\n"
        "define void @src() {\n%s = alloca i32\nstore i32 0, ptr %s\n%n = call i65 @get(ptr %s)\n%a = load "
        "i32, ptr %s\n"
        "%b = load i32, ptr @g\n%x = icmp eq i32 %a, 11\n%y = icmp eq i32 %b, 22\n%z = icmp eq i65 %n, -3\n"
        "%xy = and i1 %x, %y\n%c = and i1 %xy, %z\nbr i1 %c, label %odd, label %even\n"
        "odd:\ncall void (<2 x i8>, ...) @put(<2 x i8> <i8 1, i8 2>, double 1.5)\nret void\n"
        "even:\ncall void (<2 x i8>, ...) @put(<2 x i8> <i8 1, i8 2>, double 2.5)\nret void\n}\n"
        "define void @tgt() {\n%s = alloca i32\nstore i32 0, ptr %s\n%n = call i65 @get(ptr %s)\n"
        "call void (<2 x i8>, ...) @put(<2 x i8> <i8 1, i8 2>, double 2.5)\nret void\n}\n");
    ASSERT_RAN(ran, 0, "calls @put(1, 2, 1.5");
    ASSERT_HAS(ran.out, "differ in the argument: 1.5 (0x3ff8000000000000) in the source, 2.5");
}

static void a_driver_unwinds_through_funclets(void **state) {
    static const char head[] = "(ptr noalias %p) personality ptr @__CxxFrameHandler3 {\n"
                               "invoke void @work() to label %done unwind label %clean\n"
                               "done:\nret void\nclean:\n%pad = cleanuppad within none []\n";
    Ran ran = drive(
        state,
        arena_printf(test_arena(state),
                     "declare i32 @__CxxFrameHandler3(...)\ndeclare void @work()\n"
                     "define void @src%sstore i8 1, ptr %%p\ncleanupret from %%pad unwind to caller\n}\n"
                     "define void @tgt%sstore i8 2, ptr %%p\ncleanupret from %%pad unwind to caller\n}\n",
                     head, head));
    ASSERT_RAN(ran, 0, "calls @work(), which unwinds");
    ASSERT_HAS(ran.out, "differ in the memory: 0x01 in the source, 0x02 in the target");
}

static void a_driver_tells_an_unwind_from_a_return(void **state) {
    Ran ran = drive(
        state, "declare i32 @__gxx_personality_v0(...)\ndeclare void @work()\n"
               "define i8 @src() personality ptr @__gxx_personality_v0 {\ninvoke void @work() to label %done "
               "unwind label %pad\n"
               "done:\nret i8 0\npad:\n%e = landingpad { ptr, i32 } catch ptr null\nret i8 1\n}\n"
               "define i8 @tgt() personality ptr @__gxx_personality_v0 {\ncall void @work()\nret i8 0\n}\n");
    ASSERT_RAN(ran, 0, "differ in the ending: returns in the source, unwinds");
}

/* The load is undefined, but its result is unused, so no code is made for it. */
static void a_driver_that_shows_no_difference_claims_none(void **state) {
    static const char pair[] =
        "define void @src() {\nret void\n}\ndefine void @tgt() {\n%v = load i8, ptr null\nret void\n}\n";
    ASSERT_RAN(drive(state, pair), 1, "This run shows no miscompile.");
    ASSERT_HAS(read_file(state, inside(state, reproduce(state, pair), "README.md")),
               "may or may not show the difference");
}

static void the_readme_says_why_there_is_no_driver(void **state) {
    static const struct {
        const char *layout, *source, *target, *why;
    } rows[] = {
        {"", "%r = add i8 %x, 1", "%r = add nsw i8 %x, 1", "the target gives the source's results"},
        {"E", "%r = load i8, ptr %p", "%r = add i8 %x, 1", "big-endian"},
        {"p:32:32", "%r = load i8, ptr %p", "%r = add i8 %x, 1",
         "pointers that a 64-bit machine does not have"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *folder = reproduce(
            state,
            arena_printf(test_arena(state),
                         "target datalayout = \"%s\"\ndefine i8 @src(i8 %%x, ptr %%p) {\n%s\nret i8 %%r\n}\n"
                         "define i8 @tgt(i8 %%x, ptr %%p) {\n%s\nret i8 %%r\n}\n",
                         rows[i].layout, rows[i].source, rows[i].target));
        ASSERT_HAS(read_file(state, inside(state, folder, "README.md")), rows[i].why);
        assert_null(read_file(state, inside(state, folder, "driver.c")));
    }
}

static int status_of_patterns(void **state, const char *folder, const char *side) {
    Ran printed = RUN_WITH((Setup){0}, "opt-22", "-S", inside(state, folder, side));
    assert_int_equal(printed.status, 0);
    return RUN_WITH((Setup){.input = printed.out}, "FileCheck-22", "--check-prefix=BUG",
                    inside(state, folder, "test.ll"))
        .status;
}

static void the_patterns_match_the_target_and_not_the_source(void **state) {
    static const char *const changes[][2] = {
        {"store i8 1, ptr %p\ncall void @g(ptr %p)", "call void @g(ptr %p)"},
        {"call void @g(ptr %p)", "call void @g(ptr nonnull %p)"},
        {"call void @g(ptr %p)", "call void @g(ptr %p) nounwind"},
        {"store <2 x i8> <i8 1, i8 2>, ptr %p", "store <2 x i8> <i8 1, i8 3>, ptr %p"},
        {"switch i8 %x, label %e [ i8 1, label %n ]\nn:\ncall void @g(ptr %p)\nbr label %e\ne:",
         "switch i8 %x, label %e [ i8 2, label %n ]\nn:\ncall void @g(ptr %p)\nbr label %e\ne:"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const char *folder = reproduce(
            state, arena_printf(test_arena(state),
                                "declare void @g(ptr)\ndefine void @src(i8 %%x, ptr %%p) {\n%s\nret void\n}\n"
                                "define void @tgt(i8 %%x, ptr %%p) {\n%s\nret void\n}\n",
                                changes[i][0], changes[i][1]));
        assert_int_equal(status_of_patterns(state, folder, "after.ll"), 0);
        assert_int_equal(status_of_patterns(state, folder, "before.ll"), 1);
    }
}

static void the_regression_test_runs_the_pass_at_fault_and_fails(void **state) {
    write_file(
        "f.ll",
        "define void @\"../a b\"(ptr %p, ptr %q) {\n"
        "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)\n"
        "store volatile ptr @text, ptr %q\nret void\n}\n@text = constant [13 x i8] c\"BUG: x RUN: y\"\n"
        "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n");
    Ran ran = LOCKSTEP("opt", "f.ll", "--with=opt-22", "--passes=dce,instcombine", "-mtriple=aarch64",
                       "--json", "--reproducer=out");
    const char *folder = json_at(state, json_lines(state, ran), "0.reproducer"),
               *test = inside(state, folder, "test.ll");
    ASSERT_HAS(folder, "out/___a_b-instcombine-");
    ASSERT_HAS(
        read_file(state, test),
        "; RUN: opt -S -mtriple=aarch64 '-passes=instcombine<no-verify-fixpoint>' < %s | not FileCheck");
    ASSERT_HAS(read_file(state, test), "BUG\\3A x RUN\\3A y");
    assert_int_equal(LOCKSTEP("test", "--with=opt-22", test).status, 1);
    /* As if the pass had been mended. */
    write_file("mended.ll", arena_printf(test_arena(state), "; RUN: opt -S -passes=dce %s",
                                         strstr(read_file(state, test), "< %s")));
    assert_int_equal(LOCKSTEP("test", "--with=opt-22", "mended.ll").status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(the_folder_has_a_stable_name_and_a_pair_that_is_refuted_again),
        IN_A_FOLDER(processes_that_share_a_folder_leave_it_whole),
        IN_A_FOLDER(a_folder_that_cannot_be_written_is_an_error),
        IN_A_FOLDER(a_driver_shows_what_the_machine_makes_of_poison),
        IN_A_FOLDER(a_driver_acts_as_the_callees_did_and_watches_their_arguments),
        IN_A_FOLDER(a_driver_unwinds_through_funclets),
        IN_A_FOLDER(a_driver_tells_an_unwind_from_a_return),
        IN_A_FOLDER(a_driver_that_shows_no_difference_claims_none),
        IN_A_FOLDER(the_readme_says_why_there_is_no_driver),
        IN_A_FOLDER(the_patterns_match_the_target_and_not_the_source),
        IN_A_FOLDER(the_regression_test_runs_the_pass_at_fault_and_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

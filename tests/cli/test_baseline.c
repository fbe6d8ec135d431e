#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#define PAIR(suffix, source, target) I8_FUNCTION("src" suffix, source) I8_FUNCTION("tgt" suffix, target)
#define NO_UNSIGNED_WRAP "%r = add nuw i8 %x, 1"
#define CHECK(...) LOCKSTEP("check", "p.ll", "--no-cache", __VA_ARGS__)

static void a_listed_miscompile_is_shown_and_does_not_fail(void **state) {
    write_i8_pair(state, WRAPS, NO_WRAP);
    ASSERT_RAN(CHECK("--write-baseline=b"), 1, "invalid: @src");
    Ran ran = CHECK("--baseline=b");
    ASSERT_RAN(ran, 0, "invalid: @src");
    ASSERT_HAS(ran.out, "excused it is in the baseline");
    ASSERT_HAS(ran.out, "1 invalid; 1 in the baseline");
    assert_string_equal(ran.err, "");
    ASSERT_JSON(json_lines(state, CHECK("--baseline=b", "--json")), "0.excused", "baseline");

    write_i8_pair(state, WRAPS, NO_UNSIGNED_WRAP);
    ran = CHECK("--baseline=b");
    ASSERT_RAN(ran, 1, "1 invalid (");
    assert_string_equal(ran.err,
                        "b:2:1: note: this entry is stale, as no verdict matches it: p.ll: @src (poison)\n");
}

/* Users keep these files, so a change here needs a new version of the format. */
static void fingerprints_stay_as_they_are(void **state) {
    write_i8_pair(state, WRAPS, NO_WRAP);
    CHECK("--write-baseline=b");
    assert_string_equal(read_file(state, "b"),
                        "lockstep baseline 1\ninvalid  b6c5cfcb7e8bc322 p.ll: @src (poison)\n");
}

static const char *fingerprint_of(void **state, const char *module) {
    write_file("p.ll", module);
    ASSERT_RAN(CHECK("--write-baseline=b"), 1, "1 invalid");
    return str_copy(test_arena(state),
                    (Str){read_file(state, "b") + strlen("lockstep baseline 1\ninvalid  "), 16})
        .data;
}

#define LOOKUP(name, table, type, a, b, block, range, add)                                                  \
    "define i8 @" name "(i1 " a ") {\n  br label %" block "\n" block ":\n"                                  \
    "  %p = getelementptr " type ", ptr " table ", i1 " a "\n  " b " = load i8, ptr %p, !range " range "\n" \
    "  %r = " add " i8 " b ", 1\n  ret i8 %r\n}\n"
#define TABLE(name, value) name " = private unnamed_addr constant [2 x i8] [i8 " value ", i8 0]\n"

static void a_fingerprint_follows_the_code_and_not_its_spelling(void **state) {
#define FIRST(range, add)                                                                            \
    "%s = type { i8 }\n" TABLE("@t", "1") LOOKUP("src", "@t", "%s", "%x", "%v", "next", "!0", "add") \
        LOOKUP("tgt", "@t", "%s", "%x", "%v", "next", "!1", add) "!0 = !{i8 0, i8 9}\n!1 = !{" range "}\n"
    const char *first = fingerprint_of(state, FIRST("i8 0, i8 9", "sub"));
    assert_string_equal(
        first, fingerprint_of(state, "; moved\n\n\n%s.4 = type { i8 }\n" TABLE("@t.7", "1")
                                         I8_FUNCTION("other", WRAPS)
                                             LOOKUP("tgt", "@t.7", "%s.4", "%0", "%3", "2", "!7", "sub")
                                                 LOOKUP("src", "@t.7", "%s.4", "%\"a b\"", "%x", "v", "!7",
                                                        "add") "!7 = !{i8 0, i8 9}\n"));
    assert_string_not_equal(first, fingerprint_of(state, FIRST("i8 0, i8 9", "xor")));
    assert_string_not_equal(first, fingerprint_of(state, FIRST("i8 0, i8 1", "sub")));

#define WRONG_TABLE(value) TABLE("@t", value) "define i8 @f() {\n  %r = load i8, ptr @t\n  ret i8 %r\n}\n"
    write_file("before.ll", "define i8 @f() {\n  ret i8 1\n}\n");
    write_file("after.ll", WRONG_TABLE("2"));
    ASSERT_RAN(LOCKSTEP("check", "before.ll", "after.ll", "--intraprocedural", "--write-baseline=b"), 1,
               "invalid");
    ASSERT_RAN(LOCKSTEP("check", "before.ll", "after.ll", "--intraprocedural", "--baseline=b"), 0, "invalid");
    write_file("after.ll", WRONG_TABLE("3"));
    ASSERT_RAN(LOCKSTEP("check", "before.ll", "after.ll", "--intraprocedural", "--baseline=b"), 1, "invalid");
}

static void the_order_of_operands_counts(void **state) {
#define OF_TWO(name, body) "define i8 @" name "(i8 %x, i8 %y) {\n  %r = " body "\n  ret i8 %r\n}\n"
    assert_string_not_equal(
        fingerprint_of(state, OF_TWO("src", "add i8 %x, %y") OF_TWO("tgt", "sub i8 %x, %y")),
        fingerprint_of(state, OF_TWO("src", "add i8 %x, %y") OF_TWO("tgt", "sub i8 %y, %x")));
}

#define COPY \
    "struct s { char a, b; };\nvoid copy(struct s *to, struct s *from) { __builtin_memcpy(to, from, 2); }\n"

static void compile(void **state, const char *source, const char *debugging) {
    write_file("f.c", source);
    ASSERT_RAN(RUN_WITH((Setup){0}, "clang-22", "-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm",
                        debugging, "f.c"),
               0, "");
}

static void an_entry_outlasts_moved_lines_debug_information_and_other_steps(void **state) {
#define OPT(...) LOCKSTEP("opt", "f.ll", "--with=opt-22", "--no-cache", __VA_ARGS__)
    compile(state, COPY, "-g0");
    ASSERT_RAN(OPT("--passes=mem2reg,instcombine", "--write-baseline=b"), 1,
               "invalid: @copy, by instcombine (step 2)");
    compile(state, "\nint early(int x) { return x + 0; }\n\n" COPY, "-g");
    Ran ran = OPT("--passes=mem2reg,instcombine", "--baseline=b", "-o", "out.ll");
    ASSERT_RAN(ran, 0, "invalid: @copy, by instcombine (step 4)");
    ASSERT_HAS(ran.err, "@copy in 'out.ll' holds unproved work");
    ASSERT_LACKS(ran.err, "stale");
}

static void unproved_verdicts_are_findings_under_require(void **state) {
    write_file("p.ll", I8_FUNCTION("src", WRAPS) "define i16 @tgt() {\n  ret i16 0\n}\n");
    ASSERT_RAN(CHECK("--write-baseline=b", "--require=none"), 0, "1 unknown");
    assert_string_equal(read_file(state, "b"), "lockstep baseline 1\n");
    ASSERT_RAN(CHECK("--write-baseline=b"), 3, "1 unknown");
    ASSERT_HAS(read_file(state, "b"), "\nunproved ");
    ASSERT_RAN(CHECK("--baseline=b"), 0, "1 unknown; 1 in the baseline");
    assert_string_equal(CHECK("--baseline=b", "--require=none").err, "");
}

static void an_entry_for_an_unproved_step_does_not_cover_a_miscompile(void **state) {
    const char *fingerprint = fingerprint_of(state, PAIR("", WRAPS, NO_WRAP));
    write_file("b", arena_printf(test_arena(state), "lockstep baseline 1\nunproved %s\n", fingerprint));
    ASSERT_RAN(CHECK("--baseline=b"), 1, "1 invalid (");
}

static void the_file_is_sorted_and_keeps_its_comments(void **state) {
    write_file("p.ll", PAIR("b", WRAPS, NO_WRAP) PAIR("c", WRAPS, WRAPS) PAIR("a", WRAPS, NO_WRAP));
    CHECK("--write-baseline=b");
    const char *first = read_file(state, "b") + strlen("lockstep baseline 1\n"),
               *second = strchr(first, '\n') + 1;
    ASSERT_HAS(second, "@srcb");
    ASSERT_LACKS(second, "@srca");
    const char *commented =
        arena_printf(test_arena(state), "# top\nlockstep baseline 1\n%.*s# why\n%s# last\n",
                     (int)(second - first), first, second);
    write_file("b", commented);
    ASSERT_RAN(CHECK("--baseline=b", "--write-baseline=b"), 0, "2 in the baseline");
    assert_string_equal(read_file(state, "b"), commented);
}

static void a_file_saved_on_windows_is_read(void **state) {
    const char *fingerprint = fingerprint_of(state, PAIR("", WRAPS, NO_WRAP));
    write_file("b", arena_printf(test_arena(state),
                                 "\xEF\xBB\xBFlockstep baseline 1\r\n\r\n# a note\r\n\tinvalid\xC2\xA0%s "
                                 "\r\ninvalid 0123456789ABCDEF old",
                                 fingerprint));
    Ran ran = CHECK("--baseline=b");
    ASSERT_RAN(ran, 0, "in the baseline");
    ASSERT_HAS(ran.err, "b:5:1: note: this entry is stale, as no verdict matches it: old\n");
}

static void a_bad_file_gets_its_line_and_column(void **state) {
    static const char *const faults[][2] = {
        {"", "b:1:1: error: a baseline starts with"},
        {"# note\n{}\n", "b:2:1: error: a baseline starts with"},
        {"lockstep baseline 2\n", "b:1:19: error: this lockstep reads baselines of version 1"},
        {"lockstep baseline 1 x\n", "b:1:21: error: expected the end of the line"},
        {"lockstep baseline 1\n\nvalid 0123456789abcdef\n", "b:3:1: error: expected 'invalid', 'unproved'"},
        {"lockstep baseline 1\ninvalid 0123\n", "b:2:9: error: expected a fingerprint"},
        {"lockstep baseline 1\ninvalid 0123456789abcdeg\n", "b:2:9: error: expected a fingerprint"},
        {"lockstep baseline 1\ninvalid\n0123456789abcdef\n", "b:2:8: error: expected a fingerprint"},
        {"lockstep baseline 1\n<<<<<<< HEAD\n", "b:2:1: error: a merge left a conflict"},
    };
    write_i8_pair(state, WRAPS, WRAPS);
    ASSERT_RAN(CHECK("--baseline=b"), 2, "cannot read 'b'");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_file("b", faults[i][0]);
        Ran ran = CHECK("--baseline=b");
        ASSERT_RAN(ran, 2, faults[i][1]);
        assert_string_equal(ran.out, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_listed_miscompile_is_shown_and_does_not_fail),
        IN_A_FOLDER(fingerprints_stay_as_they_are),
        IN_A_FOLDER(a_fingerprint_follows_the_code_and_not_its_spelling),
        IN_A_FOLDER(the_order_of_operands_counts),
        IN_A_FOLDER(an_entry_outlasts_moved_lines_debug_information_and_other_steps),
        IN_A_FOLDER(unproved_verdicts_are_findings_under_require),
        IN_A_FOLDER(an_entry_for_an_unproved_step_does_not_cover_a_miscompile),
        IN_A_FOLDER(the_file_is_sorted_and_keeps_its_comments),
        IN_A_FOLDER(a_file_saved_on_windows_is_read),
        IN_A_FOLDER(a_bad_file_gets_its_line_and_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

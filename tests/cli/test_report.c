/* Pairing, what is said of a report, and the reply. */
#include "tests/cli/reports.h"

#include <unistd.h>

#define OTHER FUNCTION("f", "mul i8 %x, 2")
#define SHIFT FUNCTION("f", "shl i8 %x, 1")

static void a_counterexample_cites_the_lines_of_the_report(void **state) {
    Ran ran = READ("# Title\n\n" FENCED(PLAIN) "becomes\n" FENCED(STRICT));
    ASSERT_RAN(ran, 1, "invalid: @f (lines 4 and 11)");
    ASSERT_HAS(ran.out, "%x = 127");
    ASSERT_HAS(ran.out, "nsw on %r (r.md:12)");
    ASSERT_RAN(RUN_WITH((Setup){.input = STRICT PLAIN}, LOCKSTEP_PROGRAM, "report", "-", "--no-cache"), 0,
               "valid: @f");
}

static void an_error_cites_the_line_of_the_report(void **state) {
    ASSERT_RAN(READ("Text.\n" FENCED(PLAIN) FENCED(FUNCTION("f", "add i8 %x, %y"))), 2,
               "r.md:10:19: error: %y is never defined");
    ASSERT_VERDICTS(PLAIN STRICT FUNCTION("g", "add i8 %x, %y") FUNCTION("g", "add i8 %x, 1"),
                    "invalid lines 1 and 5; unknown lines 9 and 13");
}

static void four_blocks_of_one_name_make_two_pairs(void **state) {
    ASSERT_VERDICTS(FENCED(STRICT) FENCED(PLAIN) FENCED(OTHER) FENCED(SHIFT),
                    "valid lines 2 and 8; valid lines 14 and 20");
    ASSERT_VERDICTS(STRICT "gives\n" PLAIN "And this one turns the sum into wrong code:\n" OTHER
                           "gives\n" SHIFT,
                    "valid lines 1 and 6; valid lines 11 and 16");
}

static void the_words_may_reverse_the_order(void **state) {
    ASSERT_VERDICTS("After:\n" STRICT "Before:\n" PLAIN, "invalid lines 7 and 2");
    ASSERT_VERDICTS("The pass produces this:\n" STRICT "Here is what I had as the input:\n" PLAIN,
                    "invalid lines 7 and 2");
    ASSERT_VERDICTS("; output\n" STRICT "; input\n" PLAIN, "invalid lines 7 and 2");
    ASSERT_VERDICTS("After a day of reducing I got to this:\n" PLAIN "which opt turns into\n" STRICT,
                    "invalid lines 2 and 7");
    Ran unsure = READ("After a day of reducing it is down to a sum:\n" PLAIN "Now look.\n" STRICT);
    ASSERT_RAN(unsure, 1, "assumes the function at line 2 is the input");
}

static void a_restatement_makes_no_pair(void **state) {
    ASSERT_VERDICTS(PLAIN "Once more.\n" PLAIN "Look.\n" STRICT, "invalid lines 1 and 11");
    ASSERT_VERDICTS(PLAIN STRICT "Once more.\n" PLAIN STRICT, "invalid lines 1 and 5");
    ASSERT_VERDICTS(PLAIN STRICT "You wrote:\n" STRICT "Try.\n" OTHER SHIFT,
                    "invalid lines 1 and 5; valid lines 15 and 19");
    ASSERT_VERDICTS(PLAIN "Look.\n" PLAIN, "valid lines 1 and 6");
}

static void one_input_may_have_two_outputs(void **state) {
    ASSERT_VERDICTS(OTHER "Expected:\n" SHIFT "Actual:\n" STRICT,
                    "valid lines 1 and 6; invalid lines 1 and 11");
    ASSERT_VERDICTS(OTHER "That can be made smaller.\n" STRICT "Output:\n" PLAIN, "valid lines 6 and 11");
}

static void names_such_as_src_and_tgt_pair_up(void **state) {
    const char *report = FUNCTION("src", "add i8 %x, 1") "==>\n" FUNCTION("tgt", "add nsw i8 %x, 1")
        FUNCTION("tgt2", "shl i8 %x, 1") FUNCTION("src2", "mul i8 %x, 2");
    ASSERT_VERDICTS(report, "invalid lines 1 and 6; valid lines 14 and 10");
    assert_string_equal(verdicts_in(state, REPORT(report, "--json", "--func=src2")), "valid lines 14 and 10");
    ASSERT_RAN(REPORT(report, "--func=absent"), 2, "--func names no function");
}

static void a_log_blames_the_pass_that_changed_the_function(void **state) {
    Ran ran =
        REPORT("*** IR Dump After SROAPass on f ***\n" PLAIN "*** IR Dump After DCEPass on f ***\n" PLAIN
               "; *** IR Dump After GVNPass on f ***\n" STRICT,
               "--json");
    assert_string_equal(verdicts_in(state, ran), "invalid lines 7 and 12");
    ASSERT_JSON(json_lines(state, ran), "0.pass", "GVNPass");
}

static void a_report_without_a_pair_says_what_to_do(void **state) {
    ASSERT_RAN(READ(""), 2, "is empty");
    ASSERT_RAN(READ("define i8\n  ret i8 0\n}\n"), 2, "holds no LLVM IR");
    ASSERT_RAN(READ("See https://godbolt.org/z/abc, please."), 2, "It links to https://godbolt.org/z/abc.");
    ASSERT_RAN(READ(FENCED("int half(int x) { return x / 2; }\n")), 2, "lockstep cc clang");
    ASSERT_RAN(READ(FENCED("pub fn half(x: i32) -> i32 { x / 2 }\n")), 2, "lockstep cc rustc");
    ASSERT_RAN(READ("[in.ll.gz](https://example.org/files/1/in.ll.gz)"), 2, "an attachment, in.ll.gz.");
    ASSERT_RAN(READ("; opt -passes=gvn in.ll\n" PLAIN), 2,
               "To run its passes, gvn, and check what they do, add --with=");
    ASSERT_RAN(REPORT("Run `opt -passes=gvn in.ll`. The input is fine, but we get\n" PLAIN, "--with=opt-22"),
               2, "shows only an output");
    ASSERT_RAN(READ("\x1F\x8B..."), 2, "gzip");
}

static void only_a_proof_exits_0(void **state) {
    const char *report = PLAIN "define i8 @f(i8 %x) {\n  ...\n  ret i8 %r\n}\n";
    ASSERT_RAN(READ(report), 3, "the report leaves out lines of the code (line 6)");
    ASSERT_RAN(REPORT(report, "--require=none"), 0, "unknown");
}

static void a_reply_keeps_the_reports_text_inside_fences(void **state) {
    Ran ran = REPORT(FUNCTION("\"&#96;&#96;@someone\"", "add i8 %x, 1")
                         FUNCTION("\"&#96;&#96;@someone\"", "add nsw i8 %x, 1")
                             FUNCTION("\"\\60\\60\\60\\60\\0A@all\"", "call i8 @helper(i8 %x)"),
                     "--format=markdown");
    ASSERT_RAN(ran, 1, "**This is a miscompile.**");
    assert_string_equal(ran.err, "");
    bool is_fenced = false;
    for (const char *at = ran.out; *at; at++) {
        if (strncmp(at, "\n```", 4) == 0) is_fenced = !is_fenced;
        assert_true(is_fenced || *at != '@');
    }
    assert_false(is_fenced);
    write_file("````.md", PLAIN STRICT);
    ASSERT_RAN(LOCKSTEP("report", "````.md", "--format=markdown", "--no-cache"), 1, "\n`````text\ninvalid");
    ASSERT_RAN(REPORT(STRICT PLAIN, "--format=markdown"), 0, "**No miscompile here.**");
    ASSERT_RAN(REPORT(STRICT PLAIN, "--format=markdown", "--json"), 2, "each need standard output");
}

static void input_past_a_limit_is_refused(void **state) {
    write_file("huge.md", "");
    assert_int_equal(truncate("huge.md", (8 << 20) + 1), 0);
    ASSERT_RAN(LOCKSTEP("report", "huge.md"), 2, "past the limit of 8 MiB");
    Text lines = {.arena = test_arena(state)}, pairs = lines;
    for (int i = 0; i <= 200000; i++) text_add_char(&lines, '\n');
    ASSERT_RAN(READ(lines.data), 2, "past the limit of 200000 lines");
    for (int i = 0; i < 2 * 501; i++) text_printf(&pairs, "define i32 @f() { ret i32 %d }\n", i);
    ASSERT_RAN(READ(pairs.data), 2, "past the limit of 500 pairs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_counterexample_cites_the_lines_of_the_report),
        IN_A_FOLDER(an_error_cites_the_line_of_the_report),
        IN_A_FOLDER(four_blocks_of_one_name_make_two_pairs),
        IN_A_FOLDER(the_words_may_reverse_the_order),
        IN_A_FOLDER(a_restatement_makes_no_pair),
        IN_A_FOLDER(one_input_may_have_two_outputs),
        IN_A_FOLDER(names_such_as_src_and_tgt_pair_up),
        IN_A_FOLDER(a_log_blames_the_pass_that_changed_the_function),
        IN_A_FOLDER(a_report_without_a_pair_says_what_to_do),
        IN_A_FOLDER(only_a_proof_exits_0),
        IN_A_FOLDER(a_reply_keeps_the_reports_text_inside_fences),
        IN_A_FOLDER(input_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

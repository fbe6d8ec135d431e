#include "tests/cli/program.h"

#include <stdio.h>

typedef struct {
    int status;
    const char *checks, *input, *flag;
} Example;

static Ran filecheck(void **state, const char *checks, const char *input, const char *flag) {
    write_file("c.txt", checks);
    return RUN_WITH((Setup){.input = input}, LOCKSTEP_PROGRAM, "filecheck", "c.txt", flag);
}

/* Each example is held against FileCheck too, so that none states a mistaken belief. */
static void assert_examples(void **state, const Example *examples, size_t count) {
    for (const Example *e = examples; e < examples + count; e++) {
        Ran ours = filecheck(state, arena_printf(test_arena(state), "%s\n", e->checks), e->input, e->flag);
        Ran theirs = RUN_WITH((Setup){.input = e->input}, "FileCheck-22", "c.txt", e->flag);
        if (ours.status != e->status || theirs.status != e->status)
            fail_msg("%s\nexits %d, and %d in FileCheck, not %d:\n%s", e->checks, ours.status, theirs.status,
                     e->status, ours.err);
    }
}

static void directives_place_their_matches(void **state) {
    static const Example examples[] = {
        {0, "CHECK: a  b\nCHECK-SAME: c\nCHECK-EMPTY:\nCHECK-NEXT: d", "a\tb c\r\n\r\nd", NULL},
        {1, "CHECK: a\nCHECK-NEXT: b", "a\n\nb", NULL},
        {1, "CHECK: a\nCHECK-NEXT: b", "a b\nb", NULL},
        {1, "CHECK: a\nCHECK-SAME: b", "a\nb", NULL},
        {0, "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x", NULL},
        {1, "CHECK: a\nCHECK-NOT: x", "a b x", NULL},
        {0, "CHECK-DAG: b\nCHECK-DAG: a\nCHECK-DAG: a\nCHECK: c", "a b a c", NULL},
        {1, "CHECK-DAG: a\nCHECK-DAG: a", "a", NULL},
        {0, "CHECK-DAG: a\nCHECK-DAG: a", "a", "-allow-deprecated-dag-overlap"},
        {1, "CHECK-DAG: b\nCHECK-NOT: x\nCHECK-DAG: a", "a b", NULL},
        {1, "CHECK-LABEL: f\nCHECK: a\nCHECK-LABEL: g", "f g a g", NULL},
        {0, "CHECK-COUNT-2: a\nCHECK-NEXT: b", "a\na\nb", NULL},
        {1, "CHECK-COUNT-3: a", "a a", NULL},
        {0, "CHECK{LITERAL}: [[a]] {{b}}\nCOM: CHECK: x\nRUN: CHECK: x\nMY-CHECK: x", "[[a]] {{b}}", NULL},
        {2, "CHECK-NOT: a\nCHECK-NEXT: b", "b", NULL},
        {2, "CHECK-NOT-DAG: a\nCHECK: b", "b", NULL},
        {2, "CHECK-COUNT-0: a", "a", NULL},
        {2, "CHECK: ", "a", NULL},
    };
    assert_examples(state, examples, COUNT_OF(examples));
}

static void regexes_mean_what_posix_says(void **state) {
    static const Example examples[] = {
        {1, "CHECK: {{a|ab}}\nCHECK-SAME: b", "ab", NULL},
        {0, "CHECK: [[X:a|ab]][[Y:c|bcd]]{{d*}}\nCHECK: <[[X]],[[Y]]>", "abcd <ab,c>", NULL},
        {0, "CHECK: [[X:a|ab]] [[X]]{{c|cd}}\nCHECK-SAME: {{^}}e", "ab abcde", NULL},
        {1, "CHECK: a{{.|[^x]}}b", "a\nb", NULL},
        {0, "CHECK: a{{[[:space:]]}}b", "a\nb", NULL},
        {0, "CHECK: {{\\d[\\w][]-][[:<:]]x}}", "d\\]x", NULL},
        {0, "CHECK: [[[X:a]]] {{(b{2}){a}}", "[a] bb{a", NULL},
        {1, "CHECK: {{(a*)*(a|aa)+b}}", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaacb",
         NULL},
        {2, "CHECK: {{a+?}}", "a", NULL},
        {2, "CHECK: {{(a|)}}", "a", NULL},
        {2, "CHECK: {{[z-a]}}", "a", NULL},
    };
    assert_examples(state, examples, COUNT_OF(examples));
}

static void variables_carry_values(void **state) {
    static const Example examples[] = {
        {1, "CHECK: [[X:[a-z]+]]\nCHECK: =[[X]]", "a =b", NULL},
        {1, "CHECK: [[X:a.]]\nCHECK: [[X]]", "a. ab", NULL},
        {1, "CHECK-NOT: [[X]]", "a", NULL},
        {1, "CHECK: [[X]]", "a", "-DX="},
        {0, "CHECK: [[X:a]] [[$Y:b]]\nCHECK-LABEL: f\nCHECK: [[$Y]]", "a b f b", "-enable-var-scope"},
        {1, "CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK: [[X]]", "a f a", "-enable-var-scope"},
        {0, "CHECK: [[#%#.4x,N:]]\nCHECK: [[#N+1]] [[#%X,N]] [[#%d,div(min(N,7),-2)]]", "0x00ff 0x0100 FF -3",
         NULL},
        {0, "CHECK: <[[#mul(N,N)]]>", "<340282366920938463463374607431768211456>",
         "-D#N=0x10000000000000000"},
        {0, "\nCHECK: [[@LINE]] [[@LINE-1]] [[#@LINE + 010]]", "2 1 10", NULL},
        {1, "CHECK: [[#0-1]]", "-1", NULL},
        {1, "CHECK: [[#div(1,0)]]", "0", NULL},
        {2, "CHECK: [[#N:]] [[#N]]", "1 1", NULL},
        {2, "CHECK: [[#%x,A:]] [[#B:]]\nCHECK: [[#A+B]]", "1 2 3", NULL},
        {2, "CHECK: [[#N:]]\nCHECK: [[N:a]]", "1 a", NULL},
        {2, "CHECK-LABEL: [[X:a]]", "a", NULL},
    };
    assert_examples(state, examples, COUNT_OF(examples));
}

static void flags_change_the_match(void **state) {
    static const Example examples[] = {
        {0, "CHECK: a", " a \n", "--match-full-lines"},
        {1, "CHECK: a", "ab", "--match-full-lines"},
        {0, "CHECK: a", "ab", "--match-full-lines=false"},
        {1, "CHECK: a b", "a  b", "-strict-whitespace"},
        {0, "CHECK: a{{[b-c]}}", "AB", "-ignore-case"},
        {1, "CHECK: a\nCHECK: b", "a x b", "-implicit-check-not=x"},
        {0, "A: a\nA-B-NEXT: b\nCHECK: x", "a\nb", "-check-prefixes=A,A-B"},
        {2, "A: a", "a", "-check-prefixes=A,B"},
        {1, "COM: CHECK: x\nCHECK: a", "a", "-comment-prefixes=NOTE"},
        {2, "CHECK-NOT: a", "", NULL},
        {0, "CHECK-NOT: a", "", "-allow-empty"},
        {2, "CHECK: a", "a", "-input-file=nothing"},
        {2, "CHECK: a", "a", "-DX"},
        {1, "CHECK: a", "a", "-no-such-flag"},
    };
    assert_examples(state, examples, COUNT_OF(examples));
    Setup setup = {.input = "A", .setting = "FILECHECK_OPTS=-v  --ignore-case"};
    ASSERT_HAS(RUN_WITH(setup, LOCKSTEP_PROGRAM, "filecheck", "--no-cache", "c.txt").err,
               "remark: CHECK: expected");
    ASSERT_HAS(filecheck(state, "CHECK: a", "a", "--chek-prefix=A").err, "did you mean '--check-prefix'?");
}

static void a_mismatch_shows_its_place_and_the_nearest_miss(void **state) {
    const char *checks = "; CHECK:      [[X:%.*]] = add\n; CHECK-NEXT:    mul nsw i8 [[X]], {{.*}}\n",
               *input = "  %a = add i8 1, 2\n  call void @f()\n  %b =   mul nuw i8 %a, 3\n";
    Ran ran = filecheck(state, checks, input, NULL);
    ASSERT_HAS(ran.err, "c.txt:2:18: error: CHECK-NEXT: expected string not found in input");
    assert_non_null(strstr(ran.err, "{{.*}}\n                 ^\n"));
    ASSERT_HAS(ran.err, "[[X]] is \"%a\"");
    ASSERT_HAS(ran.err, "<stdin>:3:10: note: possible intended match here");
    ASSERT_HAS(ran.err, ">> 3: %b = mul");
    ASSERT_LACKS(filecheck(state, checks, input, "-dump-input=never").err, "Input was");
    const json_t *json = json_lines(state, filecheck(state, checks, input, "--json"));
    ASSERT_JSON(json, "0.matches", "false");
    ASSERT_JSON(json, "0.errors.0.line", "2");
    ASSERT_JSON(json, "0.errors.0.input_line", "3");
    ASSERT_RAN(filecheck(state, "CHECK:   a {{(b}}", "a", NULL), 2, "c.txt:1:14: error: invalid regex");
    ASSERT_HAS(filecheck(state, "CHECK: a\xc2\xa0z", "a z", NULL).err, "no-break space");
    ASSERT_LACKS(filecheck(state, "CHECK: a", "\x1b[2J", NULL).err, "\x1b");
}

static void each_block_reports_its_own_mismatch(void **state) {
    Ran ran =
        filecheck(state, "CHECK-LABEL: f\nCHECK: x\nCHECK: y\nCHECK-LABEL: g\nCHECK: z\n", "f g", "--json");
    const json_t *json = json_lines(state, ran);
    ASSERT_JSON(json, "0.errors.0.line", "2");
    ASSERT_JSON(json, "0.errors.1.line", "5");
    ASSERT_JSON(json, "0.errors.2", "absent");
}

static void files_may_be_saved_as_utf16(void **state) {
    static const char checks[] = "\xff\xfe"
                                 "C\0H\0E\0C\0K\0:\0a\0\r\0\n";
    FILE *file = fopen("wide.txt", "w");
    assert_non_null(file);
    assert_int_equal(fwrite(checks, sizeof checks, 1, file), 1);
    fclose(file);
    assert_int_equal(RUN_WITH((Setup){.input = "a"}, LOCKSTEP_PROGRAM, "filecheck", "wide.txt").status, 0);
    assert_int_equal(RUN_WITH((Setup){.input = "b"}, LOCKSTEP_PROGRAM, "filecheck", "wide.txt").status, 1);
}

static void a_pattern_past_a_limit_is_an_error_and_no_mismatch(void **state) {
    ASSERT_RAN(filecheck(state, "CHECK-NOT: {{((a{255}){255}){255}b}}", "a", NULL), 2, "past a limit");
    Text deep = {.arena = test_arena(state)};
    for (int i = 0; i < 100000; i++) text_add_char(&deep, '(');
    ASSERT_RAN(filecheck(state, arena_printf(deep.arena, "CHECK: [[#%s]]", deep.data), "a", NULL), 2,
               "nested");
    ASSERT_RAN(filecheck(state, arena_printf(deep.arena, "CHECK: {{%s}}", deep.data), "a", NULL), 2,
               "nested");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(directives_place_their_matches),
        IN_A_FOLDER(regexes_mean_what_posix_says),
        IN_A_FOLDER(variables_carry_values),
        IN_A_FOLDER(flags_change_the_match),
        IN_A_FOLDER(a_mismatch_shows_its_place_and_the_nearest_miss),
        IN_A_FOLDER(each_block_reports_its_own_mismatch),
        IN_A_FOLDER(files_may_be_saved_as_utf16),
        IN_A_FOLDER(a_pattern_past_a_limit_is_an_error_and_no_mismatch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

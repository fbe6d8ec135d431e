/* Holds `lockstep filecheck` against FileCheck-22 on generated check files. Each is written along its input,
 * so that most directives match and the later ones are reached. LOCKSTEP_SEED=N runs many more. */
#include "base/random.h"
#include "tests/cli/program.h"

#include <stdlib.h>

enum { QUICK_CASES = 80, MANY_CASES = 2000, MAX_LINES = 6, MAX_WORDS = 4 };

typedef struct {
    Random random;
    Arena *arena;
    Text input, checks;
    const char *strings[2]; /* what X and Y are meant to hold, or NULL */
    bool has_number;
    int number; /* and N */
} Maker;

#define PICK(maker, choices) ((choices)[random_below(&(maker)->random, COUNT_OF(choices))])
#define ONE_IN(maker, odds) random_one_in(&(maker)->random, odds)

static const char *const words[] = {"a",   "ab",  "abb", "b", "ba", "aab", "A",
                                    "a.b", "[a]", "1",   "2", "10", "007", "-3"};

static const char *any_regex(Maker *maker, uint32_t depth) {
    static const char *const atoms[] = {"a",       "b",           ".",           "ab",   "[ab]",
                                        "[^a]",    "[^ ]",        "[0-9]",       "[]a]", "\\.",
                                        "[a-b.-]", "[[:space:]]", "[[:alpha:]]", "\\d"};
    static const char *const repeats[] = {"", "", "*", "*", "+", "?", "{0,2}b*", "{1,}a?"};
    Text text = {.arena = maker->arena};
    /* Only the last alternative may match nothing, or FileCheck can miss the leftmost start. */
    if (ONE_IN(maker, 4)) text_printf(&text, "%s|", PICK(maker, atoms));
    do {
        if (depth && ONE_IN(maker, 3))
            text_printf(&text, "(%s)", any_regex(maker, depth - 1));
        else
            text_add(&text, str_of(PICK(maker, atoms)));
        text_add(&text, str_of(PICK(maker, repeats)));
    } while (ONE_IN(maker, 2));
    return text.data;
}

static const char *regex_for(Maker *maker, const char *word) {
    static const char *const wide[] = {".*", ".+", "[^ ]+", "[^ ]*", "(.)+", "(a|b|ab|[^ ])*"};
    if (ONE_IN(maker, 2)) return PICK(maker, wide);
    return arena_printf(maker->arena, "%s%s|%s", ONE_IN(maker, 2) ? "a|" : "",
                        word[0] == '[' ? "\\[a\\]" : word, any_regex(maker, 1));
}

static void add_number(Maker *maker, int value) {
    static const char *const formats[] = {"",    "",      "%u,",   "%d,",  "%d,",
                                          "%x,", "%.3u,", "%.2d,", "%#x,", "%.3,"};
    const char *format = value < 0 ? "%d," : ONE_IN(maker, 2) ? "" : PICK(maker, formats);
    if (!maker->has_number || ONE_IN(maker, 4)) {
        text_printf(&maker->checks, "[[#%sN:]]", format);
        maker->has_number = true;
        maker->number = value;
    } else if (ONE_IN(maker, 2)) {
        text_printf(&maker->checks, "[[#%s%sN + %d]]", format, ONE_IN(maker, 3) ? "N:" : "",
                    value - maker->number);
    } else {
        text_printf(&maker->checks, "[[#%smax(div(mul(N, 3), -3) + (N - %d), %d)]]", format, -value,
                    value - 1);
    }
}

static void add_word(Maker *maker, const char *word) {
    static const char *const names[] = {"X", "$Y"};
    static const char *const oddities[] = {"{{^}}",       "{{$}}",  "[[@LINE]]", "[[#@LINE-2]]", "[[X]]",
                                           "[[#N]]",      "{{",     "[[",        "]]",           "[[#]]",
                                           "{{[[:>:]]}}", "[[Z:]]", "{{a{2}}}"};
    uint32_t slot = random_below(&maker->random, COUNT_OF(names));
    char *end;
    int value = (int)strtol(word, &end, 10);
    if (ONE_IN(maker, 30)) text_add(&maker->checks, str_of(PICK(maker, oddities)));
    if (maker->strings[slot] && strcmp(maker->strings[slot], word) == 0) {
        text_printf(&maker->checks, "[[%s]]", names[slot]);
    } else if (!*end && ONE_IN(maker, 2)) {
        add_number(maker, value);
    } else if (ONE_IN(maker, 4)) {
        text_printf(&maker->checks, "[[%s:%s]]", names[slot], regex_for(maker, word));
        maker->strings[slot] = word;
    } else if (ONE_IN(maker, 4)) {
        text_printf(&maker->checks, "{{%s}}", regex_for(maker, word));
    } else {
        text_add(&maker->checks, str_of(word));
    }
}

static void start_directive(Maker *maker, const char *suffix) {
    static const char *const odd[] = {"; COM: CHECK", "; B", "; XCHECK", "; B-NEXT", "; RUN: B"};
    text_printf(&maker->checks, "\n%s%s%s: ", ONE_IN(maker, 12) ? PICK(maker, odd) : "; CHECK", suffix,
                ONE_IN(maker, 40) ? "{LITERAL}" : "");
}

static void add_line(Maker *maker, bool is_first) {
    static const char *const firsts[] = {"", "", "-DAG"}, *const blanks[] = {" ", " ", " ", "  ", "\t"};
    static const char *const suffixes[] = {"", "", "-NEXT", "-NEXT", "-DAG", "-DAG", "-COUNT-1"};
    static const char *const rare[] = {"-LABEL", "-LABEL", "-NOT", "-SAME", "-COUNT-2"};
    uint32_t count = random_below(&maker->random, MAX_WORDS) + (is_first || !ONE_IN(maker, 3));
    if (ONE_IN(maker, 6)) {
        start_directive(maker, "-NOT");
        add_word(maker, PICK(maker, words));
    }
    const char *suffix = is_first           ? PICK(maker, firsts)
                         : ONE_IN(maker, 5) ? PICK(maker, rare)
                                            : PICK(maker, suffixes);
    start_directive(maker, count ? suffix : "-EMPTY");
    for (uint32_t i = 0; i < count; i++) {
        const char *word = PICK(maker, words), *blank = i ? PICK(maker, blanks) : "";
        text_printf(&maker->input, "%s%s", blank, word);
        if (i && ONE_IN(maker, 6))
            start_directive(maker, strcmp(suffix, "-DAG") == 0 ? suffix : "-SAME");
        else
            text_add(&maker->checks, str_of(blank));
        if (strcmp(suffix, "-LABEL") == 0 && !ONE_IN(maker, 8))
            text_add(&maker->checks, str_of(word));
        else
            add_word(maker, word);
    }
    text_add(&maker->input, str_of(ONE_IN(maker, 10) ? "\r\n" : ONE_IN(maker, 12) ? "\nab 1\n" : "\n"));
}

static const char *any_flag(Maker *maker) {
    static const char *const flags[] = {"-match-full-lines",
                                        "-strict-whitespace",
                                        "-ignore-case",
                                        "-enable-var-scope",
                                        "-check-prefixes=CHECK,B",
                                        "-implicit-check-not=abb",
                                        "-DX=ab",
                                        "-allow-deprecated-dag-overlap",
                                        "-D#N=2",
                                        "-implicit-check-not={{^a}}",
                                        "-comment-prefixes=B",
                                        "-allow-unused-prefixes"};
    return ONE_IN(maker, 2) ? PICK(maker, flags) : "-dump-input=never";
}

/* "c.txt:LINE" of the first error in the check file. */
static const char *first_mismatch(Arena *arena, Ran ran) {
    bool is_in_file = ran.status == 1 && str_starts_with(str_of(ran.err), STR("c.txt:"));
    return is_in_file ? arena_printf(arena, "c.txt:%ld", strtol(ran.err + strlen("c.txt:"), NULL, 10)) : "";
}

static void generated_checks_get_filechecks_answer(void **state) {
    const char *seed = getenv("LOCKSTEP_SEED");
    Arena *arena = test_arena(state);
    Random random = {seed ? strtoull(seed, NULL, 10) : 0};
    uint32_t counts[3] = {0}, case_count = seed ? MANY_CASES : QUICK_CASES;
    for (uint32_t i = 0; i < case_count; i++) {
        Maker maker = {{random_next(&random)}, arena, .input.arena = arena, .checks.arena = arena};
        uint32_t line_count = 1 + random_below(&maker.random, MAX_LINES);
        for (uint32_t line = 0; line < line_count; line++) add_line(&maker, !line);
        text_add_char(&maker.checks, '\n');
        write_file("c.txt", maker.checks.data);
        const char *first = any_flag(&maker), *second = any_flag(&maker);
        Setup setup = {.input = maker.input.data};
        Ran theirs = RUN_WITH(setup, "FileCheck-22", "c.txt", first, second);
        Ran ours = RUN_WITH(setup, LOCKSTEP_PROGRAM, "filecheck", "c.txt", first, second);
        if (ours.status != theirs.status ||
            strcmp(first_mismatch(arena, ours), first_mismatch(arena, theirs)) != 0)
            fail_msg(
                "case %u: %s %s%s\ninput:\n%s\nFileCheck-22 exits %d:\n%.200s\nlockstep exits %d:\n%.200s", i,
                first, second, maker.checks.data, maker.input.data, theirs.status, theirs.err, ours.status,
                ours.err);
        assert_in_range(ours.status, 0, 2);
        counts[ours.status]++;
    }
    printf("%u match, %u do not, and %u are malformed\n", counts[0], counts[1], counts[2]);
    for (size_t status = 0; status < COUNT_OF(counts); status++)
        assert_true(counts[status] > case_count / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_FOLDER(generated_checks_get_filechecks_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

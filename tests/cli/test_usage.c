#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const commands[] = {"check",     "opt",         "compile", "cc",      "test",
                                       "filecheck", "report",      "reduce",  "summary", "run",
                                       "verify",    "completions", "manual"};

static void each_command_has_help_with_examples(void **state) {
    Ran overview = LOCKSTEP("--help");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *example = arena_printf(test_arena(state), "Examples:\n lockstep %s ", commands[i]);
        ASSERT_RAN(overview, 0, example + strlen("Examples:"));
        ASSERT_RAN(LOCKSTEP(commands[i], "--help"), 0, example);
        ASSERT_RAN(LOCKSTEP("help", commands[i]), 0, example);
        ASSERT_HAS(LOCKSTEP("help", commands[i]).out, "--help ");
    }
    ASSERT_RAN(LOCKSTEP("--version"), 0, "lockstep 0.");
    ASSERT_RAN(RUN_WITH((Setup){0}, LOCKSTEP_PROGRAM), 2, "Usage:");
}

static void the_overview_lists_these_commands_and_no_other(void **state) {
    const char *line = strstr(LOCKSTEP("--help").out, "Commands:\n");
    for (size_t i = 0; i <= COUNT_OF(commands); i++) {
        line = strchr(line, '\n') + 1;
        const char *start =
            i < COUNT_OF(commands) ? arena_printf(test_arena(state), "  %s ", commands[i]) : "\n";
        assert_true(str_starts_with(str_of(line), str_of(start)));
    }
}

#define FLAG_CHARACTERS "-abcdefghijklmnopqrstuvwxyz"

/* As a whole word. FileCheck's flags go by one dash too. */
static bool names_flag(const char *text, const char *flag) {
    for (const char *at = text; (at = strstr(at, flag + 1)); at++)
        if (!strspn(at + strlen(flag + 1), FLAG_CHARACTERS) && at > text && !islower((unsigned char)at[-1]))
            return true;
    return false;
}

static void the_manual_names_every_flag_in_the_help(void **state) {
    static const char *const pages[] = {"commands",    "ci",     "lit",    "reports",
                                        "miscompiles", "builds", "compile"};
    Arena *arena = test_arena(state);
    Text manual = {.arena = arena}, missing = {.arena = arena};
    int folder_size = (int)(strrchr(COMMANDS_PAGE, '/') - COMMANDS_PAGE);
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        const char *page =
            read_file(state, arena_printf(arena, "%.*s/%s.md", folder_size, COMMANDS_PAGE, pages[i]));
        text_printf(page ? &manual : &missing, "%s\n", page ? page : pages[i]);
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *help = LOCKSTEP(commands[i], "--help").out;
        ASSERT_HAS(help, "--help");
        for (const char *at = help; (at = strstr(at, "--")); at += 2) {
            const char *flag = str_copy(arena, (Str){at, strspn(at, FLAG_CHARACTERS)}).data;
            if (!names_flag(text_str(&manual).data, flag))
                text_printf(&missing, "%s %s\n", commands[i], flag);
        }
    }
    assert_string_equal(text_str(&missing).data, "");
}

static void each_command_that_checks_takes_the_flags_for_ci(void **state) {
    static const char *const checking[] = {"check", "opt", "compile", "cc", "test", "report", "summary"};
    for (size_t i = 0; i < COUNT_OF(checking); i++)
        ASSERT_RAN(LOCKSTEP(checking[i], "--summary", "--junit=j", "--sarif=s", "--html=h", "--baseline=b",
                            "--write-baseline=b", "--allow-known", "--fail-on-known", "--require=none",
                            "--help"),
                   0, "--baseline=FILE");
}

static void a_mistyped_word_gets_a_suggestion(void **state) {
    write_file("f.ll", I8_FUNCTION("increment", WRAPS));
    ASSERT_RAN(LOCKSTEP("chekc"), 2, "did you mean 'check'?");
    ASSERT_RAN(LOCKSTEP("f.ll"), 2, "as in: lockstep check f.ll");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "--timout=3"), 2, "did you mean '--timeout'?");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "-json"), 2, "did you mean '--json'?");
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--pases=gvn"), 2, "did you mean '--passes'?");
    ASSERT_RAN(LOCKSTEP("run", "f.ll", "--fn=incremnet", "1"), 2, "did you mean @increment?");
    ASSERT_RAN(LOCKSTEP("verify", "f.ll", "--unroll=2"), 2, "this command has no flag '--unroll'");
}

static void a_bad_value_is_refused(void **state) {
    static const char *const flags[] = {
        "--timeout=0",    "--timeout=-1",      "--timeout=nan",
        "--timeout=1s",   "--jobs=0",          "-j999999",
        "--unroll=-2",    "--unroll=1.5",      "--smt-to=0",
        "--require=some", "--color=pink",      "--skip-rung=magic",
        "--json=yes",     "--worker-memory=0", "--solver-memory=99999999999999999999"};
    write_i8_pair(state, WRAPS, WRAPS);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        ASSERT_RAN(LOCKSTEP("check", "p.ll", flags[i]), 2, " takes ");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--timeout"), 2, "--timeout needs a value");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--func", "--json"), 2, "--func needs a value");
}

static void flags_take_every_promised_form(void **state) {
    write_i8_pair(state, NO_WRAP, WRAPS);
    ASSERT_RAN(LOCKSTEP("check", "--timeout", "2.5", "--jobs=2", "-j", "1", "-j3", "--no-cache", "--require",
                        "proof", "--unroll", "3", "--solver-memory", "512", "p.ll"),
               0, "1 valid");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "-src-unroll=2", "-tgt-unroll", "2", "-smt-to=900", "-func=src",
                        "-disable-undef-input", "-disable-poison-input"),
               0, "1 valid");
    ASSERT_RAN(
        LOCKSTEP("check", "p.ll", "--src-unroll", "2", "--tgt-unroll=2", "--smt-to", "900", "--func", "@src"),
        0, "1 valid");
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "-bidirectional"), 1, "invalid: @tgt -> @src (reversed)");
    assert_int_equal(rename("p.ll", "--json"), 0);
    ASSERT_RAN(LOCKSTEP("check", "--", "--json"), 0, "1 valid");
}

static const char *on_a_terminal(void **state, const char *setting) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    int kept_open = open(ptsname(terminal), O_RDWR | O_NOCTTY | O_CLOEXEC);
    Setup setup = {.output = ptsname(terminal), .setting = setting};
    assert_int_equal(RUN_WITH(setup, LOCKSTEP_PROGRAM, "check", "p.ll").status, 0);
    char *shown = arena_alloc(test_arena(state), BUFSIZ, 1);
    assert_true(read(terminal, shown, BUFSIZ - 1) > 0);
    close(kept_open);
    close(terminal);
    return shown;
}

static void colour_is_for_terminals(void **state) {
    write_i8_pair(state, WRAPS, WRAPS);
    ASSERT_HAS(on_a_terminal(state, NULL), "\x1b[");
    ASSERT_LACKS(on_a_terminal(state, "NO_COLOR=1"), "\x1b");
    ASSERT_LACKS(on_a_terminal(state, "TERM=dumb"), "\x1b");
    ASSERT_LACKS(LOCKSTEP("check", "p.ll").out, "\x1b");
    ASSERT_HAS(LOCKSTEP("check", "p.ll", "--color=always").out, "\x1b[");
    ASSERT_LACKS(LOCKSTEP("check", "p.ll", "--color=always", "--json").out, "\x1b");
}

static void output_that_cannot_be_written_is_an_error(void **state) {
    write_i8_pair(state, WRAPS, WRAPS);
    Setup full = {.output = "/dev/full"};
    ASSERT_RAN(RUN_WITH(full, LOCKSTEP_PROGRAM, "check", "p.ll"), 2, "cannot write to standard output");
    ASSERT_RAN(RUN_WITH(full, LOCKSTEP_PROGRAM, "verify", "--print", "p.ll"), 2,
               "cannot write to standard output");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(each_command_has_help_with_examples),
        IN_A_FOLDER(the_overview_lists_these_commands_and_no_other),
        IN_A_FOLDER(the_manual_names_every_flag_in_the_help),
        IN_A_FOLDER(each_command_that_checks_takes_the_flags_for_ci),
        IN_A_FOLDER(a_mistyped_word_gets_a_suggestion),
        IN_A_FOLDER(a_bad_value_is_refused),
        IN_A_FOLDER(flags_take_every_promised_form),
        IN_A_FOLDER(colour_is_for_terminals),
        IN_A_FOLDER(output_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

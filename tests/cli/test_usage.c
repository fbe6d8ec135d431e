#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const commands[] = {"check", "opt", "run", "verify"};

static void each_command_has_help_with_examples(void **state) {
    Ran overview = LOCKSTEP("--help");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *example = arena_printf(test_arena(state), "Examples:\n lockstep %s ", commands[i]);
        ASSERT_RAN(overview, 0, example + strlen("Examples:"));
        ASSERT_RAN(LOCKSTEP(commands[i], "--help"), 0, example);
        ASSERT_RAN(LOCKSTEP("help", commands[i]), 0, example);
    }
    ASSERT_RAN(LOCKSTEP("--version"), 0, "lockstep 0.");
    ASSERT_RAN(RUN_WITH((Setup){0}, LOCKSTEP_PROGRAM), 2, "Usage:");
}

static void the_reference_names_every_flag_in_the_help(void **state) {
    const char *reference = read_file(state, COMMANDS_PAGE);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *help = LOCKSTEP(commands[i], "--help").out;
        ASSERT_HAS(help, "--json");
        for (const char *flag = help; (flag = strstr(flag, "--")); flag += 2) {
            int size = (int)strspn(flag, "-abcdefghijklmnopqrstuvwxyz");
            ASSERT_HAS(reference, arena_printf(test_arena(state), "%.*s", size, flag));
        }
    }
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
    static const char *const flags[] = {"--timeout=0",   "--timeout=-1",
                                        "--timeout=nan", "--timeout=1s",
                                        "--jobs=0",      "-j999999",
                                        "--unroll=-2",   "--unroll=1.5",
                                        "--smt-to=0",    "--require=some",
                                        "--color=pink",  "--skip-rung=magic",
                                        "--json=yes",    "--solver-memory=99999999999999999999"};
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
        IN_A_FOLDER(the_reference_names_every_flag_in_the_help),
        IN_A_FOLDER(a_mistyped_word_gets_a_suggestion),
        IN_A_FOLDER(a_bad_value_is_refused),
        IN_A_FOLDER(flags_take_every_promised_form),
        IN_A_FOLDER(colour_is_for_terminals),
        IN_A_FOLDER(output_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

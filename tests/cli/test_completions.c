/* Each script, in its own shell. */
#include "tests/cli/program.h"

/* `words` are as bash splits them, and the last is being typed. */
static const char *offered_by_bash(void **state, const char *words) {
    const char *script = arena_printf(test_arena(state),
                                      ". ./script; COMP_WORDS=(lockstep %s); COMP_CWORD=$((${#COMP_WORDS[@]} "
                                      "- 1)); _lockstep; echo -n ${COMPREPLY[*]}",
                                      words);
    return RUN_WITH((Setup){0}, "bash", "-c", script).out;
}

static void bash_offers_commands_flags_and_choices(void **state) {
    write_file("script", LOCKSTEP("completions", "bash").out);
    assert_string_equal(offered_by_bash(state, "re"), "report reduce");
    assert_string_equal(offered_by_bash(state, "check f.ll --par"), "--paranoid");
    assert_string_equal(offered_by_bash(state, "check --req"), "--require=");
    assert_string_equal(offered_by_bash(state, "check --require ="), "proof bounded none");
    assert_string_equal(offered_by_bash(state, "check --require = b"), "bounded");
    assert_string_equal(offered_by_bash(state, "filecheck --strict"), "--strict-whitespace");
    assert_string_equal(offered_by_bash(state, "verify --par"), "");
    assert_string_equal(offered_by_bash(state, "check f"), "");
}

static void fish_does_too(void **state) {
    write_file("script", LOCKSTEP("completions", "fish").out);
    Ran ran =
        RUN_WITH((Setup){0}, "fish", "--no-config", "-c",
                 "source script; complete -C 'lockstep redu'; complete -C 'lockstep check --require=b'");
    assert_string_equal(ran.err, "");
    ASSERT_RAN(ran, 0, "reduce\t");
    ASSERT_HAS(ran.out, "--require=bounded");
}

/* Its own completion needs a terminal, so this shows what it would be given. */
static void zsh_is_given_each_flag_as_one_word(void **state) {
    write_file("script", LOCKSTEP("completions", "zsh").out);
    Ran ran = RUN_WITH((Setup){0}, "zsh", "-f", "-c",
                       "_arguments() { print -rl -- $@ }; words=(lockstep run -); CURRENT=3; . ./script");
    assert_string_equal(ran.err, "");
    ASSERT_RAN(ran, 0, "\n*--target=[the file is a kernel's assembly for gfx900 or kaveri]:NAME:_files\n");
    ASSERT_HAS(ran.out, ":value:(auto always never)\n");
    ASSERT_RAN(LOCKSTEP("completions", "csh"), 2, "bash, zsh or fish");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_FOLDER(bash_offers_commands_flags_and_choices),
                                       IN_A_FOLDER(fish_does_too),
                                       IN_A_FOLDER(zsh_is_given_each_flag_as_one_word)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

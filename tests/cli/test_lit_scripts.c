/* The language of lit tests: directives, substitutions and the shell. */
#include "tests/cli/program.h"

typedef struct {
    const char *result, *text;
} Script;

static void assert_results(void **state, const Script *scripts, size_t count) {
    Arena *arena = test_arena(state);
    for (size_t i = 0; i < count; i++) write_file(arena_printf(arena, "%02zu.test", i), scripts[i].text);
    const json_t *json =
        json_lines(state, LOCKSTEP("test", ".", "--json", "--feature=given", "--substitute=tool=echo mine"));
    assert_int_equal(json_array_size(json), count);
    for (size_t i = 0; i < count; i++) {
        const char *result = json_at(state, json, arena_printf(arena, "%zu.result", i));
        if (strcmp(result, scripts[i].result) != 0)
            fail_msg("%s\nis %s, not %s:\n%s", scripts[i].text, result, scripts[i].result,
                     json_at(state, json, arena_printf(arena, "%zu.log", i)));
    }
}

static void words_are_split_as_lit_splits_them(void **state) {
    static const Script scripts[] = {
        {"PASS", "RUN: printf '[%%s]' a\\ b \"c d\"'e f' '' \"\\\"\\x\\\\\" 'a\\' $HOME | grep -Fx '[a b][c "
                 "de f][][\"\\x\\][a\\][$HOME]'"},
        {"PASS", "RUN: echo 'a|b;c>d' \"&&\" | grep -Fx 'a|b;c>d &&'"},
        {"PASS", "RUN: echo a \\\nno keyword\nRUN: b\\\nRUN:c | grep -x 'a bc'"},
        {"PASS", "RUN: touch %t.a %t.b\nRUN: ls %t.* | count 2\nRUN: not ls '%t.*'"},
        {"PASS", "RUN: touch a.x b.x && echo ?.x | grep -x 'a.x b.x'"},
        {"PASS", "RUN:\nRUN: true\nEND.\nRUN: false"},
        {"FAIL", "RUN: true\nEND. Not the end.\nRUN: false"},
        {"UNRESOLVED", "RUN: echo 'a"},
        {"UNRESOLVED", "RUN: true |"},
        {"UNRESOLVED", "RUN: true &&"},
        {"UNRESOLVED", "RUN: true &"},
        {"UNRESOLVED", "RUN: true >"},
        {"UNRESOLVED", "RUN: true \\"},
        {"UNRESOLVED", "RUN: true \\\nDEFINE: %{a} = b\nRUN: x"},
        {"UNRESOLVED", "no such line"},
    };
    assert_results(state, scripts, COUNT_OF(scripts));
}

static void a_pipeline_fails_if_any_command_does(void **state) {
    static const Script scripts[] = {
        {"FAIL", "RUN: false | true"},          {"FAIL", "RUN: true | false"},
        {"FAIL", "RUN: false\nRUN: true"},      {"PASS", "RUN: false ; true"},
        {"FAIL", "RUN: true ; false"},          {"PASS", "RUN: false && false || true"},
        {"FAIL", "RUN: true || true && false"}, {"PASS", "RUN: seq 200000 | cat | count 200000"},
        {"FAIL", "RUN: seq 3 | count 2"},       {"FAIL", "RUN: no-such-program || true"},
    };
    assert_results(state, scripts, COUNT_OF(scripts));
}

static void redirections_apply_from_left_to_right(void **state) {
    static const Script scripts[] = {
        {"PASS", "RUN: echo a > %t && echo b >> %t && count 2 < %t && echo c >%t && count 1 <%t"},
        {"PASS", "RUN: not ls nothing 2>&1 | count 1\nRUN: not ls nothing | count 0"},
        {"PASS", "RUN: not ls nothing . 2>&1 >/dev/null | count 1"},
        {"PASS", "RUN: not ls nothing >%t 2>&1 | count 0\nRUN: count 1 < %t"},
        {"PASS", "RUN: not ls nothing &> %t\nRUN: not ls nothing 2>> %t\nRUN: count 2 < %t"},
        {"PASS", "RUN: > %t echo a2>%t\nRUN: grep -x a2 %t"},
        {"PASS", "RUN: cat | count 0"},
        {"FAIL", "RUN: not cat < nothing"},
    };
    assert_results(state, scripts, COUNT_OF(scripts));
}

static void not_accepts_only_the_ending_that_it_names(void **state) {
    static const Script scripts[] = {
        {"PASS", "RUN: not false && ! false && not not true"},
        {"FAIL", "RUN: not true"},
        {"FAIL", "RUN: not no-such-program"},
        {"FAIL", "RUN: not sh -c 'kill -KILL $$'"},
        {"PASS", "RUN: not --crash sh -c 'kill -KILL $$'"},
        {"FAIL", "RUN: not --crash false"},
        {"PASS", "RUN: not not --crash true"},
        {"PASS", "RUN: env A=1 not printenv B && not env A=1 false"},
    };
    assert_results(state, scripts, COUNT_OF(scripts));
}

static void the_folder_and_the_environment_last_for_the_test(void **state) {
    static const Script scripts[] = {
        {"PASS", "RUN: export A=1 B=2\nRUN: env -u A C=3 env | grep '^[ABC]=' | count 2\nRUN: printenv A && "
                 "not printenv C"},
        {"PASS", "RUN: env -i A=1 | count 1"},
        {"PASS", "RUN: mkdir -p %t/a && cd %t\nRUN: pushd a && touch x && popd\nRUN: ls a/x"},
        {"FAIL", "RUN: cd nothing"},
        {"FAIL", "RUN: cd %s"},
        {"FAIL", "RUN: cd . | true"},
        {"PASS", "RUN: : anything"},
        {"PASS", "RUN: split-file %s %t && count 1 < %t/a && grep -x 2 %t/d/b\nRUN: split-file "
                 "--leading-lines %s %t && count 4 < %t/a\n;--- a\n1\n//--- d/b\n2"},
        {"FAIL", "RUN: split-file %s %t"},
        {"FAIL", "RUN: split-file %s %t\n;--- a\n;--- a"},
        {"FAIL", "RUN: split-file %s %t\n;--- ../a"},
    };
    assert_results(state, scripts, COUNT_OF(scripts));
}

static void substitutions_expand(void **state) {
    static const Script scripts[] = {
        {"PASS", "RUN: cmp %s %S/%basename_t && cmp %/s %p/%{s:basename} && test %t = %T/%basename_t.tmp"},
        {"PASS", "RUN: echo %%s %{pathsep} %x 5% | grep -x '.s : .x 5.'"},
        {"PASS", "\nRUN: echo %(line) %(line+2) \\\nRUN: %(line - 1) | grep -x '2 4 2'"},
        {"PASS", "RUN: echo %if given %{a %if !given %{b%} %else %{c%}%} %else %{d%} %if absent %{e%} | grep "
                 "-x 'a c'"},
        {"PASS", "DEFINE: %{a} = 1\nDEFINE: %{b} = echo %{a} \\\nDEFINE:   x | grep -x\nRUN: %{b} '1 "
                 "x'\nREDEFINE: %{a} = 2\nRUN: %{b} '2 x'"},
        {"PASS", "RUN: %tool | grep -x mine"},
        {"UNRESOLVED", "DEFINE: %{a} = 1\nDEFINE: %{a} = 2\nRUN: true"},
        {"UNRESOLVED", "REDEFINE: %{a} = 1\nRUN: true"},
        {"UNRESOLVED", "DEFINE: a = 1\nRUN: true"},
        {"UNRESOLVED", "DEFINE: %{a} = %{a}\nRUN: echo %{a}"},
        {"UNRESOLVED", "RUN: %if given %{ true"},
    };
    assert_results(state, scripts, COUNT_OF(scripts));
}

static void features_decide_what_runs_and_what_may_fail(void **state) {
    static const Script scripts[] = {
        {"PASS", "REQUIRES: given, system-linux && !(absent || false), true\nRUN: true"},
        {"UNSUPPORTED", "RUN: false\nREQUIRES: given, absent"},
        {"UNSUPPORTED", "REQUIRES: given && \\\nREQUIRES: absent\nRUN: 'unread"},
        {"PASS", "REQUIRES: given || absent && absent\nRUN: true"},
        {"UNSUPPORTED", "UNSUPPORTED: absent, target={{.*}}-linux{{.*}}\nRUN: false"},
        {"PASS", "UNSUPPORTED: giv, g.ven, {{iven|g}}\nRUN: true"},
        {"XFAIL", "XFAIL: *\nRUN: false"},
        {"XPASS", "XFAIL: absent, given\nRUN: true"},
        {"FAIL", "XFAIL: absent\nRUN: false"},
        {"UNRESOLVED", "REQUIRES: given absent\nRUN: true"},
        {"UNRESOLVED", "REQUIRES: (given\nRUN: true"},
        {"UNRESOLVED", "REQUIRES: *\nRUN: true"},
        {"UNRESOLVED", "XFAIL: {{(}}\nRUN: true"},
    };
    assert_results(state, scripts, COUNT_OF(scripts));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(words_are_split_as_lit_splits_them),
        IN_A_FOLDER(a_pipeline_fails_if_any_command_does),
        IN_A_FOLDER(redirections_apply_from_left_to_right),
        IN_A_FOLDER(not_accepts_only_the_ending_that_it_names),
        IN_A_FOLDER(the_folder_and_the_environment_last_for_the_test),
        IN_A_FOLDER(substitutions_expand),
        IN_A_FOLDER(features_decide_what_runs_and_what_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

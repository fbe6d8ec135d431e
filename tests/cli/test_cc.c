#include "tests/cli/program.h"

#include <sys/stat.h>
#include <unistd.h>

#define CC(...) LOCKSTEP("cc", __VA_ARGS__)
#define PLAIN(...) RUN_WITH((Setup){0}, __VA_ARGS__)

#define SUM                                                                                                 \
    "static int twice(int x) { return x * 2; }\nint sum(int a, int b) {\n  int unused;\n  return twice(a) " \
    "+ b;\n}\n"
/* LLVM 22's CodeGenPrepare hoists the zext nneg of the last line, and makes the test of the sign read it. */
#define SIGN_TEST                           \
    "void note(int);\n"                     \
    "long pick(int *cursor, int ready) {\n" \
    "  int pos = *cursor;\n"                \
    "  note(0);\n"                          \
    "  if (!ready) return 100;\n"           \
    "  note(1);\n"                          \
    "  if (pos < 0) return 100;\n"          \
    "  note(2);\n"                          \
    "  return pos;\n"                       \
    "}\n"

static bool has_verdict(const json_t *json, const char *pass, const char *verdict) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *line = json_array_get(json, i);
        if (strcmp(json_string_value(json_object_get(line, "pass")), pass) == 0 &&
            strcmp(json_string_value(json_object_get(line, "verdict")), verdict) == 0)
            return true;
    }
    return false;
}

static void files_and_messages_are_the_compilers_own(void **state) {
    write_file("f.c", SUM);
#define COMMAND "clang-22", "-O2", "-g", "-Wall", "-MD", "-Rpass=inline", "-fstack-usage", "-c", "f.c"
    Ran plain = PLAIN(COMMAND);
    ASSERT_HAS(plain.err, "unused variable");
    int file_count = count_files(".");
    assert_int_equal(rename("f.o", "captured-plain.o"), 0);
    assert_int_equal(mkdir("captured-tmp", 0700), 0);
    Ran checked = RUN_WITH((Setup){.setting = "TMPDIR=captured-tmp"}, LOCKSTEP_PROGRAM, "cc", COMMAND);
    assert_int_equal(checked.status, 0);
    assert_string_equal(checked.out, plain.out);
    assert_string_equal(checked.err, plain.err);
    assert_int_equal(PLAIN("cmp", "f.o", "captured-plain.o").status, 0);
    assert_int_equal(count_files("."), file_count);
    assert_int_equal(count_files("captured-tmp"), 0);
    const json_t *json = json_lines(state, CC("--json", "--require=none", COMMAND));
    assert_true(has_verdict(json, "sroa", "valid") && has_verdict(json, "inline", "valid"));
    ASSERT_JSON(json, "0.file", "f.c");
}

static void the_back_end_is_checked_and_the_source_line_named(void **state) {
    write_file("f.c", SIGN_TEST);
    Ran ran = CC("--reproducer=kept", "clang-22", "-O2", "-g", "-c", "f.c");
    assert_int_equal(ran.status, 1);
    ASSERT_HAS(ran.err, "invalid: @pick in f.c, by codegenprepare");
    ASSERT_HAS(ran.err, "f.c:9");
    ASSERT_LACKS(ran.err, "\nvalid");
    assert_int_equal(access("f.o", F_OK), 0);
    assert_int_equal(count_files("kept"), 1);
}

static void each_pass_of_the_back_end_is_a_step(void **state) {
    write_file("f.c",
               "void mark(long *p, int n) { for (int i = 0; i < n; i++) p[3 * i] = 0x123456789ab + p[i]; }");
    const json_t *json =
        json_lines(state, CC("--json", "--work=300", "--save-steps=steps", "clang-22", "-O1", "-c", "f.c"));
    assert_true(has_verdict(json, "loop-reduce", "valid"));
    ASSERT_HAS(read_file(state, "steps/f.c/step-0.ll"), "alloca");
}

static void the_compilers_failure_is_passed_on(void **state) {
    write_file("f.c", "int f( {");
    Ran ran = CC("clang-22", "-c", "f.c");
    assert_int_equal(ran.status, 1);
    assert_string_equal(ran.err, PLAIN("clang-22", "-c", "f.c").err);
    write_script("odd-clang", "#!/bin/sh\nexit 42\n");
    assert_int_equal(CC("./odd-clang", "f.c").status, 42);
    write_script("dying-clang", "#!/bin/sh\nkill -9 $$\n");
    assert_int_equal(CC("./dying-clang", "f.c").status, 128 + 9);
    ASSERT_RAN(CC("no-such-clang", "f.c"), 2, "cannot find the program 'no-such-clang'");
    ASSERT_RAN(CC("gcc", "-c", "-x", "c", "/dev/null"), 2, "neither clang nor rustc");
    ASSERT_RAN(CC("--json"), 2, "cc takes a compiler");
}

static void what_makes_no_code_passes_through(void **state) {
    write_file("f.c", SUM);
    static const char *const flags[] = {"--version", "-E", "-fsyntax-only", "-dumpmachine"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        Ran ran = CC("--json", "clang-22", flags[i], "f.c");
        assert_int_equal(ran.status, 0);
        assert_string_equal(ran.out, PLAIN("clang-22", flags[i], "f.c").out);
    }
}

static void sources_may_be_many_piped_or_oddly_named(void **state) {
    write_file("a \"$b\\.c", SUM);
    write_file("flags", "-O1 -o program");
    Ran ran = RUN_WITH(((Setup){.input = "int sum(int, int); int main(void) { int x = 2; return sum(x, 3); }",
                                .setting = "LOCKSTEP_FLAGS=-v"}),
                       LOCKSTEP_PROGRAM, "clang-22", "@flags", "a \"$b\\.c", "-x", "c", "-");
    assert_int_equal(ran.status, 0);
    ASSERT_HAS(ran.err, "valid: @sum in a \"$b");
    ASSERT_HAS(ran.err, "valid: @main in <stdin>");
    assert_int_equal(PLAIN("./program").status, 7);
}

static void what_cannot_be_checked_is_counted(void **state) {
    write_file("f.c", "int get(int *p) { return *p; }");
    const json_t *json =
        json_lines(state, CC("--json", "clang-22", "-O1", "-fsanitize=thread", "-flto", "-c", "f.c"));
    assert_true(has_verdict(json, "tsan", "unknown") && has_verdict(json, "the linker", "unknown"));
    assert_int_equal(CC("--require=bounded", "clang-22", "-O1", "-flto", "-c", "f.c").status, 3);
    /* Only the second run fails. */
    write_script("clang", "#!/bin/sh\ncase \"$*\" in *-###*) clang-22 \"$@\" 2>&1 | sed "
                          "'s/\"-O1\"/\"-no-such-flag\"/' >&2;; *) clang-22 \"$@\";; esac\n");
    json = json_lines(state, CC("--json", "./clang", "-O1", "-c", "f.c"));
    assert_true(has_verdict(json, "the optimizer", "unknown") &&
                has_verdict(json, "the back end", "unknown"));
}

static void a_large_module_loses_steps_but_not_their_count(void **state) {
    Text source = {.arena = test_arena(state)};
    text_printf(&source, "const char filler[] = \"%040000d\";\n", 0);
    for (int i = 0; i < 24; i++) text_printf(&source, "int f%d(int x) { return x * 2 + %d; }\n", i, i);
    write_file("f.c", source.data);
    Ran ran = CC("--json", "--dump-limit=2", "clang-22", "-O1", "-c", "f.c");
    ASSERT_RAN(ran, 0, "see --dump-limit");
    const json_t *json = json_lines(state, ran);
    assert_true(has_verdict(json, "instcombine", "unknown"));
    ASSERT_HAS(ran.out, "\"valid\"");
    json = json_lines(state, CC("--json", "--dump-limit=2", "--func=f7", "clang-22", "-O1", "-c", "f.c"));
    assert_true(has_verdict(json, "instcombine", "valid") && has_verdict(json, "sroa", "valid"));
    for (size_t i = 0; i < json_array_size(json); i++)
        assert_string_equal(json_at(state, json_array_get(json, i), "function"), "f7");
}

static void a_release_without_pass_numbers_is_followed_too(void **state) {
    write_file("f.c", SUM);
    const json_t *json = json_lines(state, CC("--json", "clang-14", "-O1", "-c", "f.c"));
    assert_true(has_verdict(json, "sroa", "valid") && has_verdict(json, "inline", "valid"));
}

static void exceptions_go_through(void **state) {
    write_file("f.cpp", "struct Guard { ~Guard(); };\nvoid risky(int);\nstatic void inner(int x) { Guard g; "
                        "if (x) throw x; risky(x); }\n"
                        "int outer(int x) { try { inner(x); } catch (int n) { return n; } return 0; }\n");
    Ran ran = CC("--json", "clang++-22", "-O1", "-c", "f.cpp");
    assert_int_equal(ran.status, 0);
    assert_true(has_verdict(json_lines(state, ran), "simplifycfg", "valid"));
    ASSERT_LACKS(ran.out, "\"invalid\"");
}

static void a_known_kind_fails_only_on_request(void **state) {
    write_file("f.c", "void copy(void *to, const void *from) { __builtin_memcpy(to, from, 4); }");
    Ran ran = CC("--summary", "clang-22", "-O1", "-c", "f.c");
    assert_int_equal(ran.status, 0);
    ASSERT_HAS(ran.err, "memcpy-as-integer");
    assert_int_equal(CC("--fail-on-known", "clang-22", "-O1", "-c", "f.c").status, 1);
}

static void a_parallel_make_adds_up(void **state) {
    write_file("a.c", SUM);
    write_file("b.c", "int half(unsigned x) { return x / 2; }");
    write_file("Makefile", "all: a.o b.o\n");
    const char *compiler = "CC=" LOCKSTEP_PROGRAM " cc --results=results clang-22";
    assert_int_equal(PLAIN("make", "-j2", compiler, "CFLAGS=-O1").status, 0);
    Ran ran = LOCKSTEP("summary", "results", "-v");
    ASSERT_RAN(ran, 0, "valid: @half in b.c");
    ASSERT_HAS(ran.out, "valid: @sum in a.c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(files_and_messages_are_the_compilers_own),
        IN_A_FOLDER(the_back_end_is_checked_and_the_source_line_named),
        IN_A_FOLDER(each_pass_of_the_back_end_is_a_step),
        IN_A_FOLDER(the_compilers_failure_is_passed_on),
        IN_A_FOLDER(what_makes_no_code_passes_through),
        IN_A_FOLDER(sources_may_be_many_piped_or_oddly_named),
        IN_A_FOLDER(what_cannot_be_checked_is_counted),
        IN_A_FOLDER(a_large_module_loses_steps_but_not_their_count),
        IN_A_FOLDER(a_release_without_pass_numbers_is_followed_too),
        IN_A_FOLDER(exceptions_go_through),
        IN_A_FOLDER(a_known_kind_fails_only_on_request),
        IN_A_FOLDER(a_parallel_make_adds_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

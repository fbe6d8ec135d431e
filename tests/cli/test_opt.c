#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#include <sys/stat.h>
#include <unistd.h>

#define OPT(...) LOCKSTEP("opt", "f.ll", "--with=opt-22", __VA_ARGS__)
#define CODEGENPREPARE \
    "-mtriple=x86_64-unknown-linux-gnu", "--passes=require<profile-summary>,function(codegenprepare)"
#define DOUBLES I8_FUNCTION("f", "%dead = add i8 %x, 3\n  %r = mul i8 %x, 2")

static void a_real_miscompile_explains_itself(void **state) {
    write_file("f.ll", GUARDED_INDEX);
    Ran ran = OPT(CODEGENPREPARE, "--save-steps=steps");
    ASSERT_RAN(
        ran, 1,
        "invalid: @slot, by codegenprepare: the target branches on poison where the source returns 100");
    ASSERT_HAS(ran.out, "holding i32 -");
    ASSERT_HAS(ran.out, "poison: nneg, but %pos is negative (moved from %found to %start)\n ^~~~\n");
    ASSERT_HAS(ran.out, "poison, from %wide (new instruction)");
    ASSERT_HAS(ran.out, "(read %pos in the source, f.ll:9)");
    ASSERT_HAS(ran.out, "valid (proved) if nneg is dropped from %wide");
    ASSERT_RAN(LOCKSTEP("check", "steps/step-0.ll", "steps/step-1.ll"), 1, "origin nneg on %wide");

    const json_t *json = json_lines(state, OPT(CODEGENPREPARE, "--json"));
    assert_int_equal(json_array_size(json), 1);
    ASSERT_JSON(json, "0.pass", "codegenprepare");
    ASSERT_JSON(json, "0.step", "1");
    ASSERT_JSON(json, "0.kind", "ub");
}

static void each_step_has_its_pass_and_number(void **state) {
    write_file("f.ll", DOUBLES I8_FUNCTION("same", WRAPS));
    Ran ran = OPT("-passes", "function(dce,print<domtree>,gvn,instcombine)");
    ASSERT_RAN(ran, 0, "valid: @f, by dce\nvalid: @f, by instcombine (step 2)\n1 function, 2 steps: 2 valid");
    ASSERT_HAS(ran.err, "DominatorTree for function");
    ASSERT_RAN(OPT("--passes=dce", "--func=same"), 0, "0 functions changed");
}

static void the_processor_that_the_user_names_is_no_change(void **state) {
    write_file("f.ll", DOUBLES);
    ASSERT_RAN(OPT("--passes=dce", "-mtriple=x86_64--", "-mcpu=haswell", "-mattr=+xop", "--require=proof"), 0,
               "1 function: 1 valid");
}

static void a_pipeline_names_its_passes_as_opt_does(void **state) {
    write_file(
        "f.ll",
        I8_FUNCTION("f", "%p = alloca i8\n store i8 %x, ptr %p\n %v = load i8, ptr %p\n %r = mul i8 %v, 2"));
    Ran ran = OPT("-O2");
    ASSERT_RAN(ran, 0, "by sroa");
    ASSERT_HAS(ran.out, "by function-attrs");
    ASSERT_LACKS(ran.out, "Pass");
}

static void a_pass_that_deletes_its_loop_gets_its_own_step(void **state) {
    write_file("f.ll", COUNTING_LOOP("f", "7"));
    ASSERT_RAN(OPT("--passes=loop(loop-deletion),simplifycfg"), 0, "@f, by loop-deletion");
    ASSERT_RAN(OPT("--passes=loop(loop-deletion)", "--require=proof"), 0, "valid: @f, by loop-deletion");
}

static void a_function_that_the_inliner_empties_is_no_miscompile(void **state) {
    const char *module =
        "define linkonce_odr i8 @g(i8 %x) {\n ret i8 %x\n}\n" I8_FUNCTION("f", "%r = call i8 @g(i8 %x)");
    write_file("f.ll", module);
    Ran ran = OPT("--passes=inline");
    ASSERT_RAN(ran, 0, "@f, by inline");
    ASSERT_LACKS(ran.out, ": @g");
    write_file("f.ll", "define internal i8 @g(i8 %x) {\n ret i8 %x\n}\n");
    ASSERT_RAN(OPT("--passes=ipsccp"), 0, "unknown: @g, by ipsccp: the step emptied it as unused");
}

static void many_steps_are_checked_in_order(void **state) {
    Text module = {.arena = test_arena(state)};
    for (int i = 0; i < 70; i++)
        text_printf(&module, "define i8 @f%d(i8 %%x) {\n %%r = mul i8 %%x, 2\n ret i8 %%r\n}\n", i);
    write_file("f.ll", module.data);
    const json_t *json = json_lines(state, OPT("--passes=instcombine", "--json"));
    assert_int_equal(json_array_size(json), 70);
    ASSERT_JSON(json, "69.function", "f69");
    ASSERT_JSON(json, "69.step", "70");
}

/* Long enough to be surveyed. */
static void write_padded(void **state, const char *module) {
    write_file("f.ll", arena_printf(test_arena(state), "%s;%5000s\n", module, ""));
}

static const char *steps_of(void **state, Ran ran) {
    const json_t *json = json_lines(state, ran);
    Text steps = {.arena = test_arena(state)};
    for (size_t i = 0; i < json_array_size(json); i++)
        text_printf(&steps, "%s %s %s\n", json_at(state, json_array_get(json, i), "function"),
                    json_at(state, json_array_get(json, i), "pass"),
                    json_at(state, json_array_get(json, i), "verdict"));
    return text_str(&steps).data;
}

static void a_survey_finds_the_same_steps(void **state) {
    const char *module =
        "define internal i8 @g(i8 %x) {\n %r = mul i8 %x, 4\n ret i8 %r\n}\n" COUNTING_LOOP("loop", "7")
            I8_FUNCTION("f", "%r = call i8 @g(i8 %x)");
    const char *pipelines[] = {"-O2", "--passes=cgscc(inline,function(loop(loop-deletion),simplifycfg))"};
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        write_file("f.ll", module);
        const char *expected = steps_of(state, OPT(pipelines[i], "--json"));
        ASSERT_HAS(expected, "f inline");
        write_padded(state, module);
        Ran ran = RUN_WITH((Setup){.setting = "TMPDIR=."}, LOCKSTEP_PROGRAM, "opt", "f.ll", "--with=opt-22",
                           pipelines[i], "--json");
        assert_string_equal(steps_of(state, ran), expected);
        assert_string_equal(ran.err, "");
        assert_int_equal(count_files("."), 1);
    }
}

static void a_survey_is_only_a_shortcut(void **state) {
    write_padded(state, GUARDED_INDEX);
    ASSERT_RAN(OPT(CODEGENPREPARE), 1, "invalid: @slot, by codegenprepare");
    ASSERT_RAN(RUN_WITH((Setup){.setting = "TMPDIR=missing"}, LOCKSTEP_PROGRAM, "opt", "f.ll",
                        "--with=opt-22", CODEGENPREPARE),
               1, "invalid: @slot, by codegenprepare");
    write_script("old-opt", "#!/bin/sh\ncase \"$*\" in *pass-number*) exit 1;; esac\nexec opt-22 \"$@\"\n");
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--with=./old-opt", CODEGENPREPARE), 1,
               "invalid: @slot, by codegenprepare");
    write_script("blind-opt",
                 "#!/bin/sh\ncase \"$*\" in *print-changed*) echo ' Running pass 1 A on f' >&2\n"
                 "echo '*** IR Dump After A on f omitted because no change ***' >&2; exit;; esac\n"
                 "exec opt-22 \"$@\"\n");
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--with=./blind-opt", CODEGENPREPARE), 1,
               "invalid: @slot, by an unnamed pass");
    ASSERT_RAN(OPT("--passes=no-such-pass"), 2, "unknown pass name");
    ASSERT_HAS(OPT("--passes=print<domtree>").err, "DominatorTree for function");
}

#define NUMBERED(result)                                                                \
    "@0 = private constant [2 x i8] c\"@2\"\ndefine internal i8 @1() {\n ret i8 1\n}\n" \
    "define internal i8 @2() {\n ret i8 2\n}\n" I8_FUNCTION("f", "%r = call i8 @2()")   \
        I8_FUNCTION("apart", result)

static void numbered_globals_are_followed_when_opt_renumbers_them(void **state) {
    write_file("f.ll", "source_filename = \"@1\"\n" NUMBERED("%r = add i8 %x, 0"));
    ASSERT_RAN(OPT("--passes=globaldce", "--require=proof", "-o", "out.ll"), 0, "0 functions changed");
    assert_string_equal(strchr(read_file(state, "out.ll"), '\n'),
                        strchr(RUN_WITH((Setup){0}, "opt-22", "-S", "-passes=globaldce", "f.ll").out, '\n'));
    ASSERT_RAN(OPT("--passes=dce", "--func=2"), 0, "0 functions changed");
}

static void renumbering_is_no_miscompile_in_two_files(void **state) {
    const char *two = "define internal i8 @0() {\n ret i8 1\n}\ndefine internal i8 @1() {\n ret i8 2\n}\n";
    write_file("a.ll", arena_printf(test_arena(state), "%s%s", two, DOUBLES));
    write_file("b.ll", "define internal i8 @0() {\n ret i8 2\n}\n" I8_FUNCTION("f", "%r = mul i8 %x, 3"));
    Ran ran = LOCKSTEP("check", "a.ll", "b.ll", "--intraprocedural");
    ASSERT_RAN(ran, 1, "unknown: @0: the modules number their unnamed globals differently");
    ASSERT_HAS(ran.out, "invalid: @f");
    write_file("b.ll", "define internal i8 @0() {\n ret i8 2\n}\ndefine internal i8 @1() {\n ret i8 2\n}\n");
    ASSERT_RAN(LOCKSTEP("check", "a.ll", "b.ll", "--intraprocedural"), 1, "invalid: @0");

    write_file("a.ll", "@0 = private constant i8 1\n@1 = private constant i8 2\n" I8_FUNCTION(
                           "f", "%r = load i8, ptr @0"));
    write_file("b.ll", "@0 = private constant i8 2\n" I8_FUNCTION("f", "%r = load i8, ptr @0"));
    ASSERT_RAN(LOCKSTEP("check", "a.ll", "b.ll", "--intraprocedural"), 3, "unknown: @f");
}

static void stats_with_one_dash_goes_to_opt(void **state) {
    write_file("f.ll", DOUBLES);
    write_script("telling-opt", "#!/bin/sh\necho \"$*\" >&2\nexec opt-22 \"$@\"\n");
    Ran ran = LOCKSTEP("opt", "f.ll", "--with=./telling-opt", "--passes=dce", "-stats");
    ASSERT_RAN(ran, 0, "1 valid");
    ASSERT_HAS(ran.err, " -stats");
    ASSERT_LACKS(ran.out, "rung");
    ASSERT_RAN(OPT("--passes=dce", "-json"), 2, "did you mean '--json'?");
}

static void opt_is_given_a_clean_copy(void **state) {
    Setup pasted = {.input = "\xef\xbb\xbf" I8_FUNCTION("\"a on\\0Ab\"", "\xc2\xa0%r = mul i8 %x, 2")};
    Ran ran = RUN_WITH(pasted, LOCKSTEP_PROGRAM, "opt", "-", "--with", "opt-22", "--passes=instcombine", "-S",
                       "-o", "-");
    ASSERT_RAN(ran, 0, "shl i8 %x, 1");
    ASSERT_LACKS(ran.out, "valid");
    ASSERT_HAS(ran.err, "1 function: 1 valid");
    write_file("f.ll", DOUBLES);
    ASSERT_RAN(RUN_WITH((Setup){0}, "llvm-as-22", "f.ll", "-o", "@f.bc"), 0, "");
    ASSERT_RAN(LOCKSTEP("opt", "@f.bc", "--with=opt-22", "--passes=dce"), 0, "1 valid");
}

static void the_output_is_written_only_on_exit_0(void **state) {
    write_file("f.ll", GUARDED_INDEX);
    write_file("out.ll", "old");
    ASSERT_RAN(OPT(CODEGENPREPARE, "-o", "out.ll"), 1, "invalid");
    ASSERT_RAN(OPT("--passes=no-such-pass", "-o", "out.ll"), 2, "unknown pass name 'no-such-pass'");
    write_file("f.ll", COUNTING_LOOP("f", "7"));
    ASSERT_RAN(OPT("--passes=loop-deletion", "--skip-rung=induction", "--require=proof", "-o", "out.ll"), 3,
               "bounded");
    assert_string_equal(read_file(state, "out.ll"), "old");

    assert_true(chmod("out.ll", 0640) == 0 && symlink("out.ll", "link.ll") == 0);
    Ran ran = OPT("--passes=loop-deletion", "--skip-rung=induction", "--output=link.ll");
    ASSERT_RAN(ran, 0, "bounded");
    ASSERT_HAS(ran.err, "@f in 'link.ll' holds unproved work");
    assert_string_equal(read_file(state, "out.ll"),
                        RUN_WITH((Setup){0}, "opt-22", "-S", "-passes=loop-deletion", "f.ll").out);
    struct stat info;
    assert_true(stat("out.ll", &info) == 0 && (info.st_mode & 0777) == 0640);
    assert_int_equal(count_files("."), 3);
    ASSERT_RAN(OPT("--passes=dce", "-o", "missing/out.ll"), 2, "cannot write 'missing/out.ll'");
}

/* An opt whose input or output passes through sed, so that its dumps do not show the change. */
static Ran run_tampered(void **state, const char *before, const char *after) {
    write_script(
        "tampered-opt",
        arena_printf(test_arena(state), "#!/bin/sh\nsed '%s' | opt-22 \"$@\" | sed '%s'\n", before, after));
    return RUN_WITH((Setup){.input = "@g = global i8 1\n" DOUBLES}, LOCKSTEP_PROGRAM, "opt", "-",
                    "--with=./tampered-opt", "--passes=dce", "--require=proof");
}

static void no_change_escapes_between_input_and_output(void **state) {
    ASSERT_RAN(run_tampered(state, "", ""), 0, "1 valid");
    ASSERT_RAN(run_tampered(state, "s/%x, 2/%x, 4/", ""), 1, "invalid: @f, by parse (step 0)");
    ASSERT_RAN(run_tampered(state, "", "s/%x, 2/%x, 4/"), 1, "invalid: @f, by an unnamed pass (step 2)");
    ASSERT_RAN(run_tampered(state, "", "s/@f/@h/"), 3, "the step removed its definition");
    ASSERT_RAN(run_tampered(state, "", "s/global i8 1/global i8 2/"), 3, "unknown: @g");
    ASSERT_HAS(run_tampered(state, "", "s/ret i8/ret i9/").err, "cannot read the module");
    write_file("f.ll", GUARDED_INDEX);
    ASSERT_RAN(OPT(CODEGENPREPARE, "-filter-passes=gvn"), 1, "invalid: @slot");
}

static void a_missing_or_wrong_tool_is_reported(void **state) {
    write_file("f.ll", DOUBLES);
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--passes=slp-vectorizer"), 2, "--with=opt-22");
    ASSERT_RAN(OPT("-mtriple=x86_64-linux"), 2, "name the passes");
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--with=opt-22; true", "--passes=dce"), 2,
               "cannot find the program 'opt-22; true'");
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--with=true", "--passes=dce"), 2, "true wrote no module");
    write_script("crashing-opt", "#!/bin/sh\nkill -KILL $$\n");
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--with=./crashing-opt", "--passes=dce"), 2, "failed (signal 9");
    ASSERT_RAN(OPT("--passes=dce", "--json", "-o", "-"), 2, "--json needs standard output");
    write_file("f.ll", "declare void @f()\n");
    ASSERT_RAN(OPT("--passes=dce"), 2, "nothing to check");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_real_miscompile_explains_itself),
        IN_A_FOLDER(each_step_has_its_pass_and_number),
        IN_A_FOLDER(the_processor_that_the_user_names_is_no_change),
        IN_A_FOLDER(a_pipeline_names_its_passes_as_opt_does),
        IN_A_FOLDER(a_pass_that_deletes_its_loop_gets_its_own_step),
        IN_A_FOLDER(a_function_that_the_inliner_empties_is_no_miscompile),
        IN_A_FOLDER(many_steps_are_checked_in_order),
        IN_A_FOLDER(a_survey_finds_the_same_steps),
        IN_A_FOLDER(a_survey_is_only_a_shortcut),
        IN_A_FOLDER(numbered_globals_are_followed_when_opt_renumbers_them),
        IN_A_FOLDER(renumbering_is_no_miscompile_in_two_files),
        IN_A_FOLDER(stats_with_one_dash_goes_to_opt),
        IN_A_FOLDER(opt_is_given_a_clean_copy),
        IN_A_FOLDER(the_output_is_written_only_on_exit_0),
        IN_A_FOLDER(no_change_escapes_between_input_and_output),
        IN_A_FOLDER(a_missing_or_wrong_tool_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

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
    ASSERT_RAN(OPT("--passes=loop(loop-deletion)", "--require=proof"), 3, "bounded: @f, by loop-deletion");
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
    ASSERT_RAN(OPT("--passes=loop-deletion", "--require=proof", "-o", "out.ll"), 3, "bounded");
    assert_string_equal(read_file(state, "out.ll"), "old");

    assert_true(chmod("out.ll", 0640) == 0 && symlink("out.ll", "link.ll") == 0);
    Ran ran = OPT("--passes=loop-deletion", "--output=link.ll");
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
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--passes=dce"), 2, "--with=opt-22");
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
        IN_A_FOLDER(a_pipeline_names_its_passes_as_opt_does),
        IN_A_FOLDER(a_pass_that_deletes_its_loop_gets_its_own_step),
        IN_A_FOLDER(a_function_that_the_inliner_empties_is_no_miscompile),
        IN_A_FOLDER(many_steps_are_checked_in_order),
        IN_A_FOLDER(opt_is_given_a_clean_copy),
        IN_A_FOLDER(the_output_is_written_only_on_exit_0),
        IN_A_FOLDER(no_change_escapes_between_input_and_output),
        IN_A_FOLDER(a_missing_or_wrong_tool_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* --with: which passes are run, and that a report gets no say in anything else. */
#include "tests/cli/reports.h"

#define DOUBLES FUNCTION("f", "mul i8 %x, 2")

/* The arguments that a stand-in for opt got, one to a line. */
static const char *arguments_for(void **state, const char *command, const char *flag, Ran *ran) {
    write_script("spy", "#!/bin/sh\nprintf '%s\\n' \"$@\" >>arguments\nexit 1\n");
    write_file("arguments", "");
    *ran = REPORT(arena_printf(test_arena(state), "%s\nHere:\n%s", command, DOUBLES), "--with=./spy", flag);
    return read_file(state, "arguments");
}

static void commands_are_found_in_each_form(void **state) {
    static const char *const forms[][2] = {
        {"Run `bin/opt -S --passes=\"gvn<no-pre>,dse\" in.ll` on it.", "\n-passes=gvn<no-pre>,dse\n"},
        {"```opt-19 -p sroa in.ll```", "\n-passes=sroa\n"},
        {"It fails with opt -O2, and -O1 is fine.", "\n-passes=default<O2>\n"},
        {"; RUN: opt < %s -mtriple aarch64 \\\n; RUN:   -passes=loop-mssa(licm) -S | FileCheck %s -foo",
         "\n-mtriple=aarch64\n-passes=loop-mssa(licm)\n"},
        {"$ opt -instcombine -licm -inline -unroll-count 4 in.ll",
         "\n-unroll-count=4\n-passes=function(instcombine),function(loop-mssa(licm)),cgscc(inline)\n"},
        {"opt -codegenprepare in.ll", "\n-passes=require<profile-summary>,function(codegenprepare)\n"},
        {"# [IndVarSimplify] Wrong code", "\n-passes=function(loop(indvars))\n"},
    };
    Ran ran;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        ASSERT_HAS(arguments_for(state, forms[i][0], "--json", &ran), forms[i][1]);
    ASSERT_RAN(ran, 2, "./spy failed");
}

static void the_users_flags_come_before_the_reports(void **state) {
    const char *command = "opt -passes=gvn -mtriple=aarch64 -slp-threshold=-9";
    Ran ran;
    ASSERT_HAS(arguments_for(state, command, "--passes=dse", &ran),
               "\n-mtriple=aarch64\n-slp-threshold=-9\n-passes=dse\n");
    const char *arguments = arguments_for(state, command, "-mtriple=riscv64", &ran);
    ASSERT_HAS(arguments, "\n-mtriple=riscv64\n-passes=gvn\n");
    ASSERT_LACKS(arguments, "aarch64");
    ASSERT_RAN(REPORT(DOUBLES, "--passes=dse"), 2, "name the opt to run");
    ASSERT_RAN(REPORT(DOUBLES, "--with=./absent"), 2, "cannot find the program");
}

static void only_harmless_flags_and_passes_get_through(void **state) {
    Ran ran;
    const char *arguments =
        arguments_for(state,
                      "./evil/opt -load evil.so -load-pass-plugin=evil.so @evil -o evil -stats-file=evil "
                      "-mcpu=../evil -unroll-count=evil "
                      "-dot-cfg -evil '-mattr=$(touch evil)' "
                      "-passes='memprof-use<profile-filename=evil>,function(dot-cfg),gvn<a=/"
                      "evil>,require<evil>,repeat<9>(dce),function(view-cfg,sroa)' ; touch evil",
                      "--json", &ran);
    ASSERT_HAS(arguments, "\n-passes=function(sroa)\n");
    ASSERT_LACKS(arguments, "evil");
    ASSERT_LACKS(arguments, "cfg");
    assert_null(read_file(state, "evil"));
    ASSERT_HAS(ran.err, "dropped '-load=evil.so'");
    ASSERT_HAS(ran.err, "dropped '@evil'");
    ASSERT_HAS(ran.err, "dropped '-o=evil'");
    ASSERT_HAS(ran.err, "dropped 'memprof-use<profile-filename=evil>'");
}

#define HOISTS                                                                                               \
    "define i64 @f(ptr %p, i1 noundef %go) {\nentry:\n  %n = load i32, ptr %p, !noundef !1\n  br i1 %go, "   \
    "label %check, label %out\n"                                                                             \
    "wide:\n  %w = zext nneg i32 %n to i64\n  ret i64 %w\ncheck:\n  %ok = icmp sgt i32 %n, 9\n  br i1 %ok, " \
    "label %wide, label %out\nout:\n  ret i64 0\n}\n"

static void a_rerun_names_the_pass(void **state) {
    const char *report = "opt -mtriple=x86_64-linux-gnu -codegenprepare\n" HOISTS;
    ASSERT_RAN(REPORT(report, "--with=opt-22"), 1,
               "opt-22 has the bug: codegenprepare miscompiles @f (line 2)");
    Ran ran = REPORT(report, "--with=opt-22", "--json");
    ASSERT_JSON(json_lines(state, ran), "0.pass", "codegenprepare");
    ASSERT_LACKS(ran.out, "/dev/fd");
}

static void a_bug_that_is_gone_leaves_the_pasted_pair_invalid(void **state) {
    Ran ran = REPORT(DOUBLES "opt -instcombine\n" STRICT, "--with=opt-22");
    ASSERT_RAN(ran, 1, "1 valid, 1 invalid");
    ASSERT_HAS(
        ran.out,
        "opt-22 does not miscompile the input at line 1; the output in the report is wrong all the same");
}

static void one_side_always_gets_a_verdict(void **state) {
    ASSERT_RAN(REPORT("; opt -passes=dse\n" DOUBLES, "--with=opt-22"), 0,
               "valid: @f (line 2, rerun with opt-22, which changed nothing)");
    ASSERT_RAN(REPORT("opt -passes=instcombine\n%r = mul i8 %x, 2\nret i8 %r\n", "--with=opt-22"), 0,
               "by instcombine");
}

static void each_input_gets_its_own_command(void **state) {
    Ran ran = REPORT(DOUBLES "opt -passes=dse\n" DOUBLES
                             "Next.\n" FUNCTION("g", "mul i8 %x, 4") "opt -passes=dce\n",
                     "--with=opt-22");
    ASSERT_HAS(ran.err, "line 1: running opt-22 -passes=dse");
    ASSERT_HAS(ran.err, "line 11: running opt-22 -passes=dce");
    ASSERT_LACKS(ran.err, "line 1: running opt-22 -passes=dce");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(commands_are_found_in_each_form),
        IN_A_FOLDER(the_users_flags_come_before_the_reports),
        IN_A_FOLDER(only_harmless_flags_and_passes_get_through),
        IN_A_FOLDER(a_rerun_names_the_pass),
        IN_A_FOLDER(a_bug_that_is_gone_leaves_the_pasted_pair_invalid),
        IN_A_FOLDER(one_side_always_gets_a_verdict),
        IN_A_FOLDER(each_input_gets_its_own_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* lockstep opt with its own passes. */
#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#define OPT(...) LOCKSTEP("opt", "f.ll", "--save-pair=pair", __VA_ARGS__)
#define DOUBLES I8_FUNCTION("f", "%dead = add i8 %x, 3\n  %r = mul i8 %x, 2")
#define LOGICAL_AND                                                                                          \
    "define i1 @both(i1 %a, i1 %b) {\n  %dead = xor i1 %a, %b\n  %r = select i1 %a, i1 %b, i1 false\n  ret " \
    "i1 %r\n}\n"
#define UNPROVABLE I8_FUNCTION("odd", "%dead = add i8 %x, 3\n  " RETURNS_TWICE)

static void each_change_gets_a_verdict_and_the_result_is_written(void **state) {
    write_file("f.ll", DOUBLES I8_FUNCTION("same", WRAPS));
    ASSERT_RAN(OPT("--passes=function(dce,loop-mssa(licm)),require<domtree>,instcombine<no-verify-fixpoint>",
                   "-o", "out.ll", "--save-steps=steps"),
               0, "valid: @f, by dce\nvalid: @f, by instcombine (step 2)\n1 function, 2 steps: 2 valid");
    ASSERT_HAS(read_file(state, "out.ll"), "%r = shl i8 %x, 1");
    ASSERT_RAN(LOCKSTEP("check", "steps/step-0.ll", "steps/step-2.ll"), 0, "2 valid");
    ASSERT_RAN(OPT("-O1", "-o", "-"), 0, "shl i8");
    ASSERT_RAN(OPT("-O0"), 0, "0 functions changed");
    ASSERT_RAN(OPT("-O2", "--func=same", "-o", "-"), 0, "%dead");
}

static void a_miscompile_stops_the_run_and_is_saved(void **state) {
    write_file("f.ll", LOGICAL_AND DOUBLES
               "define void @g(ptr %p) {\n  store i8 0, ptr %p\n  store i8 1, ptr %p\n  ret void\n}\n");
    Ran ran = OPT("--passes=dce,instcombine,dse", "--inject=select-to-and", "-o", "out.ll");
    ASSERT_RAN(ran, 1, "invalid: @both, by instcombine (step 2): the target returns poison");
    ASSERT_HAS(ran.out, "valid: @f, by instcombine");
    ASSERT_LACKS(ran.out, "dse");
    ASSERT_HAS(ran.err, "'pair/step-2-before.ll' and 'pair/step-2-after.ll'");
    assert_null(read_file(state, "out.ll"));
    ASSERT_RAN(LOCKSTEP("check", "pair/step-2-before.ll", "pair/step-2-after.ll"), 1, "invalid: @both");
    ran = RUN_WITH((Setup){.setting = "TMPDIR=pair"}, LOCKSTEP_PROGRAM, "opt", "f.ll", "-O2",
                   "--inject=select-to-and");
    ASSERT_HAS(ran.err, "saved as 'pair/lockstep-pair-");
}

static void undo_takes_back_one_function_and_goes_on(void **state) {
    write_file("f.ll", LOGICAL_AND DOUBLES);
    Ran ran = OPT("--passes=instcombine,dce", "--inject=select-to-and", "--on-invalid=undo", "-o", "out.ll",
                  "--json");
    assert_int_equal(ran.status, 0);
    const json_t *json = json_lines(state, ran);
    ASSERT_JSON(json, "0.verdict", "invalid");
    ASSERT_JSON(json, "0.undone", "true");
    ASSERT_JSON(json, "1.undone", "absent");
    ASSERT_JSON(json, "2.pass", "dce");
    ASSERT_HAS(read_file(state, "out.ll"), "select i1");
    ASSERT_HAS(read_file(state, "out.ll"), "shl i8");
    ASSERT_LACKS(read_file(state, "out.ll"), "%dead");
}

static void unproved_work_is_named_or_undone(void **state) {
    write_file("f.ll", UNPROVABLE DOUBLES);
    Ran ran = OPT("--passes=dce", "-o", "out.ll");
    ASSERT_RAN(ran, 0, "1 valid, 1 unknown");
    ASSERT_HAS(ran.err, "@odd in 'out.ll' holds unproved work");
    ASSERT_RAN(OPT("--passes=dce", "--require=proof"), 3, "unknown: @odd");
    ran = OPT("--passes=dce", "--on-unproved=undo", "--require=proof", "-o", "out.ll");
    ASSERT_RAN(ran, 0, "1 valid, 1 unknown; 1 undone");
    ASSERT_LACKS(ran.err, "unproved");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "out.ll"), 0, "2 valid");
}

static void an_undone_inlining_keeps_its_callee_and_is_not_tried_again(void **state) {
    write_file("f.ll", "define internal i8 @leaf() {\n  ret i8 1\n}\n" I8_FUNCTION(
                           "odd", "%one = call i8 @leaf()\n  " RETURNS_TWICE));
    ASSERT_RAN(OPT("--passes=inline,globaldce", "--on-unproved=undo", "-o", "out.ll"), 0,
               "1 function: 1 unknown; 1 undone");
    ASSERT_HAS(read_file(state, "out.ll"), "define internal i8 @leaf");
}

static void without_the_checker_a_fault_becomes_wrong_code(void **state) {
    write_file("f.ll", "declare i32 @__CxxFrameHandler3(...)\n"
                       "define i32 @slot(ptr %p, i1 %go) personality ptr @__CxxFrameHandler3 {\n"
                       "start:\n  %pos = load i16, ptr %p\n  br i1 %go, label %compare, label %none\n"
                       "found:\n  %wide = zext nneg i16 %pos to i32\n  ret i32 %wide\n"
                       "decide:\n  br i1 %bad, label %none, label %found\n"
                       "compare:\n  %bad = icmp slt i16 %pos, 0\n  br i1 %go, label %decide, label %none\n"
                       "none:\n  ret i32 100\n}\n");
    const char *passes = "--passes=codegenprepare,win-eh-prepare";
    ASSERT_RAN(OPT(passes, "-mtriple=x86_64-pc-windows-msvc", "-o", "out.ll"), 0,
               "valid: @slot, by codegenprepare");
    ASSERT_HAS(read_file(state, "out.ll"), "icmp slt");
    ASSERT_RAN(OPT(passes, "--inject=cgp-keep-nneg"), 1, "invalid: @slot, by codegenprepare");
    Ran ran = OPT(passes, "--inject=cgp-keep-nneg", "--no-validate", "-o", "-");
    ASSERT_RAN(ran, 0, "decide:\n  br label %found");
    ASSERT_HAS(ran.err, "nothing was checked");
}

static void changes_and_times_go_to_standard_error(void **state) {
    write_file("f.ll", DOUBLES);
    Ran ran = OPT("--passes=dce,gvn", "--print-changed", "--time-passes", "--json");
    assert_int_equal(json_array_size(json_lines(state, ran)), 1);
    ASSERT_HAS(ran.err, "; *** @f after dce (step 1) ***\ndefine i8 @f");
    ASSERT_HAS(ran.err, "\ndce 1 ");
    ASSERT_HAS(ran.err, "\ngvn 0 ");
    ASSERT_HAS(OPT("--passes=dce", "--print-changed", "--no-validate").err, "after dce");
    ASSERT_HAS(LOCKSTEP("opt", "f.ll", "--time-passes", "--passes=dce", "--with=opt-22").err,
               "Pass execution timing report");
}

static void the_lists_name_what_the_manual_does(void **state) {
    const char *manual = read_file(state, PASSES_PAGE);
    const json_t *passes = json_lines(state, LOCKSTEP("opt", "--passes=list", "--json")),
                 *faults = json_lines(state, LOCKSTEP("opt", "--inject=list", "--json"));
    assert_true(json_array_size(passes) > 20 && json_array_size(faults) >= 5);
    for (size_t i = 0; i < json_array_size(passes); i++) {
        const json_t *row = json_array_get(passes, i);
        ASSERT_HAS(manual,
                   arena_printf(test_arena(state), "`%s`",
                                json_at(state, row, json_object_get(row, "pass") ? "pass" : "description")));
    }
    for (size_t i = 0; i < json_array_size(faults); i++)
        ASSERT_HAS(manual, json_at(state, json_array_get(faults, i), "fault"));
    ASSERT_RAN(LOCKSTEP("opt", "--inject=list"), 0, "dse-ignore-unwind dse removes a store");
}

static void a_wrong_choice_is_refused(void **state) {
    write_file("f.ll", DOUBLES);
    ASSERT_RAN(OPT("--passes=instcombin"), 2, "unknown pass 'instcombin'; did you mean 'instcombine'?");
    ASSERT_RAN(OPT("--passes=function(dce"), 2, "unbalanced brackets");
    ASSERT_RAN(OPT("--passes=dce)"), 2, "unbalanced brackets");
    ASSERT_RAN(OPT("--passes=repeat(dce)"), 2, "unknown adaptor 'repeat'");
    ASSERT_RAN(OPT("--passes=gvn<no-pre>"), 2, "no parameters");
    ASSERT_RAN(OPT("-O3"), 2, "O0, O1 and O2");
    ASSERT_RAN(OPT("-O2", "-unroll-count=2"), 2, "no flag '-unroll-count=2'");
    ASSERT_RAN(OPT("-O2", "--inject=cgp-keep-neg"), 2, "did you mean 'cgp-keep-nneg'?");
    ASSERT_RAN(OPT("-O2", "--no-validate", "--require=proof"), 2, "no verdicts");
    ASSERT_RAN(OPT("-O2", "--with=opt-22", "--on-invalid=undo"), 2, "leave out --with");
    ASSERT_HAS(OPT("-O2", "--inject=cgp-keep-nneg").err, "codegenprepare, which is not among the passes");
}

static void numbers_and_addresses_of_blocks_survive(void **state) {
    write_file("f.ll", "@0 = private constant i8 1\n@1 = private constant ptr blockaddress(@f, %5)\n"
                       "define ptr @f(i8 %0, ptr %1) {\n  %3 = add i8 %0, 1\n  store ptr @1, ptr %1\n  %4 = "
                       "load ptr, ptr %1\n  indirectbr ptr %1, [label %5]\n5:\n  ret ptr %4\n}\n");
    ASSERT_RAN(OPT("-O2", "--require=proof", "-o", "out.ll"), 0, "valid: @f");
    ASSERT_HAS(read_file(state, "out.ll"), "@0 = private constant ptr blockaddress(@f, %label)");
    write_file("f.ll", "@table = constant i8 1\n");
    ASSERT_RAN(OPT("-O2", "-o", "-"), 0, "@table = constant i8 1");
}

/* It prints what it computes, throws, and has debug information. */
static void a_program_runs_as_it_did(void **state) {
    write_file(
        "p.cpp",
        "extern \"C\" int printf(const char *, ...);\n"
        "struct Note { int n; ~Note() { printf(\"~%d \", n); } };\n"
        "struct Pair { int low, high; };\n"
        "static Pair split(int x) { Note note{x}; if (x == 5) throw x; return {x & 3, x >> 2}; }\n"
        "int main() {\n  int sums[4] = {}, total = 0;\n"
        "  for (int i = 0; i < 9; i++) try { Pair p = split(i); sums[p.low] += p.high; } catch (int e) { "
        "total += e; }\n"
        "  for (int i = 0; i < 4; i++) total = total * 7 + sums[i];\n  printf(\"%d\\n\", total);\n}\n");
    const Setup plain = {0};
    ASSERT_RAN(RUN_WITH(plain, "clang++-22", "-g", "-O2", "-Xclang", "-disable-llvm-passes", "-S",
                        "-emit-llvm", "p.cpp", "-o", "f.ll"),
               0, "");
    /* Which steps are proved in so short a time is up to the machine. */
    ASSERT_RAN(OPT("-O2", "--timeout=0.2", "-o", "out.ll"), 0, "@main, by sroa");
    ASSERT_HAS(read_file(state, "out.ll"), "#dbg_value");
    Ran built = RUN_WITH(plain, "clang++-22", "out.ll", "-o", "p");
    assert_string_equal(built.err, "");
    ASSERT_RAN(RUN_WITH(plain, "./p"), 0, "~0 ~1 ~2 ~3 ~4 ~5 ~6 ~7 ~8 13042\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(each_change_gets_a_verdict_and_the_result_is_written),
        IN_A_FOLDER(a_miscompile_stops_the_run_and_is_saved),
        IN_A_FOLDER(undo_takes_back_one_function_and_goes_on),
        IN_A_FOLDER(unproved_work_is_named_or_undone),
        IN_A_FOLDER(an_undone_inlining_keeps_its_callee_and_is_not_tried_again),
        IN_A_FOLDER(without_the_checker_a_fault_becomes_wrong_code),
        IN_A_FOLDER(changes_and_times_go_to_standard_error),
        IN_A_FOLDER(the_lists_name_what_the_manual_does),
        IN_A_FOLDER(a_wrong_choice_is_refused),
        IN_A_FOLDER(numbers_and_addresses_of_blocks_survive),
        IN_A_FOLDER(a_program_runs_as_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

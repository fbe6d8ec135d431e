/* lockstep check on a module and its assembly, and llc in lit tests. */
#include "tests/cli/program.h"

#include <stdio.h>

#define TRIPLE "target triple = \"x86_64-unknown-linux-gnu\"\n"
#define BELOW                                                \
    "define i32 @below(i32 noundef %a, i32 noundef %b) {\n"  \
    "  %c = icmp ult i32 %a, %b\n  %r = zext i1 %c to i32\n" \
    "  ret i32 %r\n}\n"
#define BELOW_BY(set) \
    "\t.text\n\t.globl\tbelow\nbelow:\n\txorl\t%eax, %eax\n\tcmpl\t%esi, %edi\n\t" set "\t%al\n\tretq\n"
#define SUM "define i32 @sum(i32 noundef %a, i32 noundef %b) {\n  %r = add i32 %a, %b\n  ret i32 %r\n}\n"
#define SUM_BY_SUBTRACTING "\t.text\n\t.globl\tsum\nsum:\n\n\tmovl\t%edi, %eax\n\tsubl\t%esi, %eax\n\tretq\n"
#define ZERO "define i32 @zero() {\n  ret i32 0\n}\n"
#define ZERO_BY(instruction) "\t.text\n\t.globl\tzero\nzero:\n\t" instruction "\n\tretq\n"
#define TABLE "@table = constant [2 x i8] [i8 1, i8 2]\n"
#define TABLE_OF(bytes) \
    "\t.section\t.rodata\n\t.globl\ttable\ntable:\n\t.byte\t" bytes "\n\t.size\ttable, 2\n"

static void right_assembly_is_valid_and_its_data_gets_no_line(void **state) {
    write_file("f.ll", TRIPLE TABLE BELOW ZERO);
    write_file("f.s", BELOW_BY("setb") ZERO_BY("xorl %eax, %eax") TABLE_OF("1, 2"));
    Ran ran = LOCKSTEP("check", "f.ll", "f.s");
    ASSERT_RAN(ran, 0, "2 functions: 2 valid");
    ASSERT_LACKS(ran.out, "@table");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--func=zero"), 0, "1 function: 1 valid");
    ASSERT_RAN(RUN_WITH((Setup){.input = read_file(state, "f.s")}, LOCKSTEP_PROGRAM, "check", "f.ll", "-",
                        "--target", "x86-64"),
               0, "2 valid");
}

static void a_counterexample_shows_the_registers_and_the_line(void **state) {
    write_file("f.ll", TRIPLE SUM);
    write_file("f.s", SUM_BY_SUBTRACTING);
    Ran ran = LOCKSTEP("check", "f.ll", "f.s", "--reproducer=saved");
    ASSERT_RAN(ran, 1, "invalid: @sum: ");
    ASSERT_HAS(ran.out, "input %a = ");
    ASSERT_HAS(ran.out, "rdi = 0x");
    ASSERT_HAS(ran.out, "5 movl %edi, %eax rax = 0x");
    ASSERT_HAS(ran.out, "fault f.s:6: subl %esi, %eax");
    ASSERT_HAS(ran.out, "replayed on the machine semantics");
    const json_t *json = json_lines(state, LOCKSTEP("check", "f.ll", "f.s", "--json"));
    ASSERT_JSON(json, "0.kind", "value");
    ASSERT_JSON(json, "0.counterexample.inputs.1.name", "%b");
    ASSERT_JSON(json, "0.counterexample.inputs.1.type", "i32");
    ASSERT_JSON(json, "0.counterexample.line", "7");
    ASSERT_JSON(json, "0.counterexample.culprit.instruction", "subl %esi, %eax");
    ASSERT_JSON(json, "0.counterexample.replayed", "true");
}

static void a_miscompile_reaches_the_result_files_and_the_baseline(void **state) {
    write_file("f.ll", TRIPLE SUM);
    write_file("f.s", SUM_BY_SUBTRACTING);
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--junit=r.xml", "--sarif=r.sarif", "--html=r.html",
                        "--summary", "--results=results", "--write-baseline=known"),
               1, "1 invalid");
    ASSERT_HAS(read_file(state, "r.xml"), "f.s:6");
    ASSERT_HAS(read_file(state, "r.sarif"), "\"f.s\"");
    ASSERT_HAS(read_file(state, "r.html"), "subl %esi");
    ASSERT_RAN(LOCKSTEP("summary", "results"), 1, "@sum");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--baseline=known"), 0, "1 in the baseline");
}

static void data_that_differs_is_invalid(void **state) {
    write_file("f.ll", TRIPLE TABLE ZERO);
    write_file("f.s", ZERO_BY("xorl %eax, %eax") TABLE_OF("1, 3"));
    Ran ran = LOCKSTEP("check", "f.ll", "f.s", "--html=r.html");
    ASSERT_RAN(ran, 1, "invalid: @table: ");
    ASSERT_HAS(ran.out, "fault f.s:");
    write_file("f.ll", TRIPLE TABLE);
    write_file("f.s", TABLE_OF("1, 2"));
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s"), 0, "valid: @table");
}

static void what_is_not_modelled_falls_short(void **state) {
    write_file("f.ll", TRIPLE ZERO);
    write_file("f.s", ZERO_BY("rdtsc"));
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s"), 3, "rdtsc");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--require=none"), 0, "unknown: @zero");
    write_file("f.s", "\t.text\n");
    assert_int_not_equal(LOCKSTEP("check", "f.ll", "f.s").status, 0);
}

static void the_target_comes_from_the_flag_or_the_triple(void **state) {
    write_file("f.ll", ZERO);
    write_file("f.s", ZERO_BY("xorl %eax, %eax"));
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s"), 2, "as in --target=x86-64");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--target=x86-64"), 0, "1 valid");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--target=x86_64"), 2, "did you mean 'x86-64'?");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--target=gfx90"), 2, "did you mean 'gfx900'");
    ASSERT_RAN(LOCKSTEP("check", "f.s", "f.ll"), 2, "the module and then the assembly");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--bidirectional"), 2, "not for assembly");
    write_file("f.ll", "target triple = \"aarch64-linux-gnu\"\n" ZERO);
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--target=x86-64"), 2, "f.ll:1:1: error: the triple");
    write_file("f.ll", TRIPLE "declare void @elsewhere()\n");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s"), 2, "nothing to check");
}

static void the_encoding_of_the_assembly_changes_no_verdict(void **state) {
    write_file("f.ll", TRIPLE ZERO);
    write_file("pasted file.s",
               "\xEF\xBB\xBF.globl\xC2\xA0zero\r\nzero: # 5\" wide\r\n\xC2\xA0xorl %eax, %eax\r\n retq");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "pasted file.s"), 0, "1 valid");
    FILE *wide = fopen("wide.s", "wb");
    assert_non_null(wide);
    fputs("\xFF\xFE", wide);
    for (const char *c = ZERO_BY("movl $1, %eax"); *c; c++) fwrite((char[]){*c, 0}, 1, 2, wide);
    fclose(wide);
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "wide.s"), 1, "wide.s:4: movl $1, %eax");
}

static void llc_in_a_lit_test_is_our_generator(void **state) {
    write_file("t.ll",
               "; RUN: llc -mtriple=x86_64-- -O2 -verify-machineinstrs < %s | FileCheck %s\n"
               "; RUN: cp %s copy.ll && llc -march x86-64 -relocation-model pic copy.ll && grep cmp copy.s\n"
               "; CHECK: below:\n" BELOW);
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "-v", "--require=proof"), 0, "by lowering");
    write_file("t.ll",
               "; RUN: llc --inject=signed-condition %s -o - | FileCheck %s\n; CHECK: below:\n" BELOW);
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 1, "invalid: @below");
    write_file("t.ll", "; RUN: llc -mtriple=aarch64 < %s\n" BELOW);
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 0, "UNSUPPORTED");
    write_file("t.ll", "; RUN: llc -stop-after=greedy < %s\n" BELOW);
    ASSERT_RAN(LOCKSTEP("test", "t.ll"), 1, "has no flag '-stop-after=greedy'");
}

static void the_assembly_of_llvms_llc_is_checked_too(void **state) {
    write_file("t.ll", "; RUN: llc < %s\n" TRIPLE BELOW);
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "--with=opt-22", "-v", "--require=proof"), 0, "by llc");
    write_file("wrong.s", BELOW_BY("setl"));
    write_script("opt", "#!/bin/sh\n");
    write_script("llc", "#!/bin/sh\ncat \"$(dirname \"$0\")/wrong.s\"\n");
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "--with=./opt"), 1, "setl %al");
    write_file("t.ll", "; RUN: llc -enable-no-nans-fp-math < %s\n" TRIPLE BELOW);
    ASSERT_RAN(LOCKSTEP("test", "t.ll", "--with=./opt", "--require=proof"), 3,
               "may change what the assembly");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(right_assembly_is_valid_and_its_data_gets_no_line),
        IN_A_FOLDER(a_counterexample_shows_the_registers_and_the_line),
        IN_A_FOLDER(a_miscompile_reaches_the_result_files_and_the_baseline),
        IN_A_FOLDER(data_that_differs_is_invalid),
        IN_A_FOLDER(what_is_not_modelled_falls_short),
        IN_A_FOLDER(the_target_comes_from_the_flag_or_the_triple),
        IN_A_FOLDER(the_encoding_of_the_assembly_changes_no_verdict),
        IN_A_FOLDER(llc_in_a_lit_test_is_our_generator),
        IN_A_FOLDER(the_assembly_of_llvms_llc_is_checked_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The proof of a lowering: on near twins, on what llc makes of C and C++, and on mutants of that. */
#include "tests/lowering/judging.h"
#include "tools/mutate/mutant.h"

#include <stdlib.h>

#define CALLEES "\ndeclare i32 @g(ptr) nounwind\ndeclare void @h()\n"
#define TBAA                                                                                              \
    "\n!0 = !{!\"root\"}\n!1 = !{!\"int\", !0, i64 0}\n!2 = !{!\"long\", !0, i64 0}\n!3 = !{!1, !1, i64 " \
    "0}\n"                                                                                                \
    "!4 = !{!2, !2, i64 0}\n"

/* clang-format off */
static const Twins twins[] = {
    {"a load passes only a store of another type",
     "define i32 @f(ptr %p, ptr %q, ptr %r) { store i32 1, ptr %r, !tbaa !3\n store i64 0, ptr %q, !tbaa !4\n"
     " %v = load i32, ptr %p, !tbaa !3\n ret i32 %v }" TBAA,
     "@; movq $0, (%rsi); ret", "movl $1, (%rdx); movl (%rdi), %eax", "movl (%rdi), %eax; movl $1, (%rdx)", true},
    {"stores that may overlap keep their order",
     "define void @f(ptr %p, ptr %q) { store i8 1, ptr %p\n store i8 2, ptr %q\n ret void }",
     "@; ret", "movb $1, (%rdi); movb $2, (%rsi)", "movb $2, (%rsi); movb $1, (%rdi)", true},
    {"a load is widened only within its alignment",
     "define i8 @f(ptr %p) { %v = load i8, ptr %p, align 4\n ret i8 %v }",
     "@; ret", "movl (%rdi), %eax", "movq (%rdi), %rax", true},
    {"an aligned move needs the source's alignment",
     "define void @f(ptr %p, ptr %q) { store <4 x i32> zeroinitializer, ptr %p, align 16\n"
     " store <4 x i32> zeroinitializer, ptr %q, align 8\n ret void }",
     "xorps %xmm0, %xmm0; movaps %xmm0, (%rdi); @ %xmm0, (%rsi); ret", "movups", "movaps", true},
    {"a store of zero is needed after one of undef",
     "define void @f(ptr %p) { store i8 undef, ptr %p\n %v = load i8, ptr %p\n store i8 0, ptr %p\n ret void }",
     "@; ret", "movb $0, (%rdi)", "nop", true},
    {"each volatile load is made",
     "define i32 @f(ptr %p) { %a = load volatile i32, ptr %p\n %b = load volatile i32, ptr %p\n ret i32 %a }",
     "movl (%rdi), %eax; @; ret", "movl (%rdi), %ecx", "nop", true},
    {"and no more of them",
     "define i32 @f(ptr %p) { %a = load volatile i32, ptr %p\n ret i32 %a }",
     "movl (%rdi), %eax; @; ret", "nop", "movl (%rdi), %ecx", false},
    {"an atomic addition is locked",
     "define void @f(ptr %p) { %a = atomicrmw add ptr %p, i32 1 monotonic\n ret void }",
     "@ incl (%rdi); ret", "lock", "", true},
    {"a sequentially consistent store is an exchange",
     "define void @f(ptr %p, i32 %x) { store atomic i32 %x, ptr %p seq_cst, align 4\n ret void }",
     "@ %esi, (%rdi); ret", "xchgl", "movl", false},
    {"no load passes an acquiring one",
     "define i32 @f(ptr %p, ptr %q) { %a = load atomic i32, ptr %p acquire, align 4\n %b = load i32, ptr %q\n"
     " %c = add i32 %a, %b\n ret i32 %c }",
     "@; ret", "movl (%rdi), %eax; addl (%rsi), %eax", "movl (%rsi), %eax; addl (%rdi), %eax", false},
    {"a spill stays in the red zone",
     "define i64 @f(i64 %x) { ret i64 %x }",
     "@; ret", "movq %rdi, -128(%rsp); movq -128(%rsp), %rax", "movq %rdi, -136(%rsp); movq -136(%rsp), %rax", true},
    {"a lane is picked through the stack",
     "define i32 @f(<4 x i32> %v, i64 %i) { %x = extractelement <4 x i32> %v, i64 %i\n ret i32 %x }",
     "movaps %xmm0, -24(%rsp); andl $@, %edi; movl -24(%rsp,%rdi,4), %eax; ret", "3", "1", true},
    {"a spill is not in an alloca",
     "define i32 @f(i32 %x) nounwind { %a = alloca [2 x i32]\n %r = call i32 @g(ptr %a)\n ret i32 %x }" CALLEES,
     "subq $24, %rsp; movq %rsp, %rax; @; addq $24, %rsp; ret",
     "movl %edi, 8(%rsp); movq %rax, %rdi; call g; movl 8(%rsp), %eax",
     "movl %edi, 4(%rsp); movq %rax, %rdi; call g; movl 4(%rsp), %eax", true},
    {"live allocas do not share their bytes",
     "define void @f() nounwind { %a = alloca i64\n %b = alloca i64\n call i32 @g(ptr %a)\n call i32 @g(ptr %b)\n ret void }" CALLEES,
     "subq $24, %rsp; movq %rsp, %rdi; call g; leaq @(%rsp), %rdi; call g; addq $24, %rsp; ret", "8", "0", false},
    {"an alloca stays under the stack pointer",
     "define i32 @f() nounwind { %a = alloca [64 x i32]\n call i32 @g(ptr %a)\n %v = load i32, ptr %a\n ret i32 %v }" CALLEES,
     "subq $264, %rsp; movq %rsp, %rdi; call g; @; movl (%rsp), %eax; addq $264, %rsp; ret",
     "nop", "addq $264, %rsp; subq $264, %rsp", false},
    {"a tail call gets nothing of the frame",
     "define i32 @f() nounwind { %a = alloca i64\n %r = call i32 @g(ptr %a)\n ret i32 %r }" CALLEES,
     "pushq %rax; movq %rsp, %rdi; @", "call g; popq %rcx; ret", "popq %rcx; jmp g", false},
    {"the unwinder finds the saved registers",
     "define void @f() { call void @h()\n call void @h()\n ret void }" CALLEES,
     ".cfi_startproc; pushq %rbx; .cfi_def_cfa_offset 16; @; xorl %ebx, %ebx; call h; call h; popq %rbx; ret; .cfi_endproc",
     ".cfi_offset %rbx, -16", "", true},
    {"a loop that the source leaves is left",
     "define void @f(i32 noundef %n) { br label %l\nl: %i = phi i32 [0, %0], [%j, %l]\n %j = add i32 %i, 1\n"
     " %c = icmp eq i32 %j, %n\n br i1 %c, label %e, label %l\ne: ret void }",
     "xorl %eax, %eax; 1: @; cmpl %edi, %eax; jne 1b; ret", "incl %eax", "nop", true},
    {"an endless loop stays endless",
     "define void @f() { br label %l\nl: br label %l }", "1: @", "jmp 1b", "ret", false},
    {"a wider counter is right only while the narrow one cannot wrap",
     "define void @f(ptr %p) { br label %l\nl: %i = phi i8 [0, %0], [%j, %l]\n %w = zext i8 %i to i64\n"
     " %a = getelementptr i8, ptr %p, i64 %w\n %v = load i8, ptr %a\n %j = add i8 %i, 1\n %c = icmp eq i8 %v, 0\n"
     " br i1 %c, label %e, label %l\ne: ret void }",
     "xorl %eax, %eax; 1: movb (%rdi,%rax), %cl; @; testb %cl, %cl; jne 1b; ret", "incb %al", "incq %rax", false},
    {"a jump table has each case",
     "define i32 @f(i64 noundef %x) { switch i64 %x, label %d [i64 0, label %a\n i64 1, label %b]\na: ret i32 5\nb: ret i32 7\nd: ret i32 0 }",
     "xorl %eax, %eax; cmpq $1, %rdi; ja 1f; jmp *.Lt(,%rdi,8); .La: movl $5, %eax; 1: ret; .Lb: movl $7, %eax; ret;"
     ".section .rodata; .Lt: .quad @", ".La, .Lb", ".La, .La", true},
};
/* clang-format on */

static Verdict verdict_of(Arena *arena, const Twins *pair, const char *difference, Rung off) {
    const Module *module = must_read(
        arena, arena_printf(arena, "target triple = \"x86_64-unknown-linux-gnu\"\n%s", pair->source));
    int split = (int)strcspn(pair->body, "@");
    const char *text = arena_printf(arena, ".text\n.globl f\n.type f,@function\nf: %.*s%s%s\n", split,
                                    pair->body, difference, pair->body + split + 1);
    return judged(arena, must_read_lowered(arena, MACHINE_X86_64, module, text),
                  as_function(&module_find(module, STR("f"))->value), off);
}

static void each_right_twin_is_proved_and_no_wrong_one(void **state) {
    assert_only_right_twins_are_proved(*state, twins, COUNT_OF(twins), verdict_of);
}

static void the_solver_finds_an_input_that_samples_do_not(void **state) {
    const Twins pair = {.source = "define i1 @f(ptr %p) { %x = load i32, ptr %p\n %y = mul i32 %x, 77\n %c = "
                                  "icmp eq i32 %y, 12345\n ret i1 %c }",
                        .body = "@; ret"};
    Verdict verdict = verdict_of(*state, &pair, "xorl %eax, %eax", RUNG_NONE);
    assert_int_equal(verdict.outcome, OUTCOME_INVALID);
    assert_int_equal(verdict.machine_example->kind, KIND_VALUE);
    assert_contains(verdict.machine_example->culprit.text.data, "xorl");
}

static void without_induction_a_loop_is_bounded(void **state) {
    const Twins *loop = twins;
    while (!strstr(loop->name, "source leaves")) loop++;
    assert_int_equal(verdict_of(*state, loop, loop->right, RUNG_INDUCTION).outcome, OUTCOME_BOUNDED);
}

typedef struct {
    const Module *module;
    const char *assembly;
} Compiled;

static Compiled compiled(Arena *arena, const char *path, const char *clang_flags, const char *llc_flags) {
    const char *ir = run_tool(arena, arena_printf(arena, "clang-22 -w -S -emit-llvm -o - %s -", clang_flags),
                              file_text(arena, path));
    return (Compiled){must_read(arena, ir), run_tool(arena, arena_printf(arena, "llc-22 %s", llc_flags), ir)};
}

static void what_llc_makes_of_c_and_cpp_is_proved(void **state) {
    static const char *const builds[][3] = {
        {"tests/lowering/sample.c.in", "-x c -O2", "-O2 -relocation-model=pic"},
        {"tests/lowering/sample.c.in", "-x c -O0", "-O0 -relocation-model=pic"},
        {"tests/lowering/sample.cpp", "-x c++ -O2", "-O2 -relocation-model=pic"},
    };
    uint32_t proved = 0;
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        Compiled build = compiled(*state, builds[i][0], builds[i][1], builds[i][2]);
        Lowered lowered = must_read_lowered(*state, MACHINE_X86_64, build.module, build.assembly);
        FOR_EACH (function, &build.module->functions) {
            if (!function_is_defined(*function)) continue;
            Verdict verdict = judged(*state, lowered, *function, RUNG_NONE);
            if (verdict.outcome != OUTCOME_VALID)
                fail_msg("@%.*s with %s: %s", STR_ARG((*function)->global.value.name), builds[i][1],
                         said(&verdict));
            proved++;
        }
    }
    assert_true(proved > 80);
}

/* The proof runs without trials, and the trials without the proof. LOCKSTEP_SEED=N tries more, and others. */
static void no_mutant_that_a_run_tells_apart_is_proved(void **state) {
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {seed ? strtoull(seed, NULL, 10) : 0};
    Compiled build =
        compiled(*state, "tests/lowering/sample.c.in", "-x c -O1 -fno-pic -fno-unroll-loops", "-O2");
    uint32_t refuted = 0, wanted = seed ? 3000 : 60;
    for (uint32_t tried = 0; tried < wanted;) {
        const Function *function =
            build.module->functions.items[random_below(&random, build.module->functions.count)];
        Arena arena = {0};
        const char *text = assembly_mutant(&arena, &random, build.assembly, function->global.value.name);
        if (text != build.assembly) {
            Lowered lowered = must_read_lowered(&arena, MACHINE_X86_64, build.module, text);
            Verdict run = judged(&arena, lowered, function, RUNG_INDUCTION);
            if (run.outcome == OUTCOME_INVALID &&
                judged(&arena, lowered, function, RUNG_SAMPLES).outcome == OUTCOME_VALID)
                fail_msg("@%.*s is proved, but %s", STR_ARG(function->global.value.name), said(&run));
            refuted += run.outcome == OUTCOME_INVALID;
            tried++;
        }
        arena_free(&arena);
    }
    assert_true(refuted > wanted / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(each_right_twin_is_proved_and_no_wrong_one),
        IR_TEST(the_solver_finds_an_input_that_samples_do_not), IR_TEST(without_induction_a_loop_is_bounded),
        IR_TEST(what_llc_makes_of_c_and_cpp_is_proved), IR_TEST(no_mutant_that_a_run_tells_apart_is_proved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

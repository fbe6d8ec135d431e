/* Each fault that a trial refutes, beside the nearest assembly that it must let pass. */
#include "semantics/lowering/trial.h"
#include "tests/interpreter/harness.h"
#include "tests/interpreter/random_function.h"

#include <stdlib.h>

enum { TRIALS = 48 };

static const Lowering *lowering_of(Arena *arena, const Module *module, const char *text) {
    Diag diag = {.arena = arena};
    const Source *source = assembly_source(arena, "t.s", str_of(text), DIALECT_ATT, &diag);
    const Assembly *assembly = source ? assembly_read(arena, source, DIALECT_ATT, &diag) : NULL;
    const Lowering *lowering = assembly ? lowering_new(arena, module, assembly, &diag) : NULL;
    if (!lowering) fail_msg("%s", diag.message);
    return lowering;
}

static Subject subject_of(Arena *arena, const Lowering *lowering, const Function *function) {
    return (Subject){.arena = arena,
                     .lowering = lowering,
                     .function = function,
                     .signature = abi_of_function(arena, function),
                     .entry = symbol_of_global(lowering->symbols, &function->global)->statement,
                     .meter = NEW(arena, Meter)};
}

/* `code` is that of @f, with ";" between its statements. */
static Subject subject_for(Arena *arena, const char *ir, const char *code) {
    const Module *module = must_read(arena, ir);
    Text text = {.arena = arena};
    text_printf(&text, ".text\n.globl f\nf:\n");
    for (const char *c = code; *c; c++) text_add_char(&text, (char)(*c == ';' ? '\n' : *c));
    text_add_char(&text, '\n');
    return subject_of(arena, lowering_of(arena, module, text_str(&text).data), function_named(module, "f"));
}

static const MachineExample *search(Arena *arena, const char *ir, const char *code) {
    Subject subject = subject_for(arena, ir, code);
    return trial_search(arena, &subject, 0, TRIALS);
}

static void expect_no_alarm(void **state, const char *ir, const char *code) {
    const MachineExample *example = search(*state, ir, code);
    if (example) fail_msg("%s: %s", code, example->headline);
}

/* `code` has a "%s", for which `right` is right and `wrong` is wrong. */
static const MachineExample *expect_fault(void **state, const char *ir, const char *code, const char *right,
                                          const char *wrong, MismatchKind kind, const char *words) {
    const char *gap = strstr(code, "%s");
    expect_no_alarm(state, ir, arena_printf(*state, "%.*s%s%s", (int)(gap - code), code, right, gap + 2));
    const MachineExample *example =
        search(*state, ir, arena_printf(*state, "%.*s%s%s", (int)(gap - code), code, wrong, gap + 2));
    if (!example) fail_msg("%s was not refuted", wrong);
    assert_contains(example ? example->headline : "", words);
    assert_int_equal(example ? example->kind : KIND_POISON, kind);
    return example;
}

static const char identity[] = "define i32 @f(i32 %x) { ret i32 %x }";
static const char call_and_add[] =
    "declare i64 @g(i64)\n"
    "define i64 @f(i64 %x) { %y = call i64 @g(i64 %x) %r = add i64 %x, %y ret i64 %r }";

static void a_wrong_result_is_shown_with_its_line_and_its_writer(void **state) {
    const MachineExample *example =
        expect_fault(state, "define i32 @f(i8 %x) { %r = sext i8 %x to i32 ret i32 %r }",
                     "%s %dil, %eax; nop; retq", "movsbl", "movzbl", KIND_VALUE, "in rax");
    assert_int_equal(example->culprit.line, 4);
    assert_int_equal(example->at.line, 6);
    assert_int_equal(example->trace.count, 3);
    assert_contains(example->trace.items[0].effect, "rax = 0x");
    assert_string_equal(example->inputs.items[0].name, "%x");
    assert_true(strtoul(example->inputs.items[0].value, NULL, 10) >= 128);
    assert_string_equal(example->entry_registers.items[0].name, "rdi");
}

static void the_caller_gets_its_registers_and_its_frame_back(void **state) {
    expect_fault(state, identity, "movl %edi, %eax; %s; retq", "xorl %ecx, %ecx", "xorl %ebx, %ebx", KIND_ABI,
                 "rbx");
    expect_fault(state, identity, "movl %edi, %eax; pushq %rax; %s; retq", "popq %rcx", "nop", KIND_ABI,
                 "rsp");
    expect_fault(state, identity, "movl %edi, %eax; movq %rdi, %s(%rsp); retq", "-8", "8", KIND_ABI,
                 "caller's frame");
    expect_fault(state, identity, "movl %edi, %eax; movq %rdi, %s(%rsp); retq", "-8", "0", KIND_ABI,
                 "return address");
    expect_fault(state, identity, "leaq %s(%rsp), %rcx; movl %edi, (%rcx); movl (%rcx), %eax; retq", "-128",
                 "-132", KIND_VALUE, "returns");
}

static void a_callee_takes_all_that_it_may(void **state) {
    expect_fault(state, call_and_add, "pushq %rdi; movq %rdi, %r11; callq g; popq %rcx; addq %s, %rax; retq",
                 "%rcx", "%r11", KIND_VALUE, "returns");
    expect_fault(state, call_and_add,
                 "pushq %rdi; movq %rdi, -16(%rsp); callq g; addq %s(%rsp), %rax; popq %rcx; retq", "0",
                 "-16", KIND_VALUE, "returns");
    expect_fault(
        state, "declare void @g()\ndefine i32 @f(ptr %p) { %x = load i32, ptr %p call void @g() ret i32 %x }",
        "pushq %rbx; pushq %rbp; pushq %rax; movl (%rdi), %ebp; movq %rdi, %rbx; callq g; movl %s, %eax; "
        "popq %rcx; popq %rbp; popq %rbx; retq",
        "%ebp", "(%rbx)", KIND_VALUE, "returns");
}

static void a_call_has_its_callee_its_arguments_and_its_memory(void **state) {
    const char *ir = "declare void @g(i8 signext, ...)\ndeclare void @h()\n"
                     "define void @f(i8 %x, double %d, ptr %p) { store i8 1, ptr %p call void (i8, ...) "
                     "@g(i8 signext %x, double %d) ret void }";
    expect_fault(state, ir, "movb $1, (%rsi); movsbl %dil, %edi; movb $1, %al; %s", "jmp g", "jmp h",
                 KIND_CALL, "calls @h");
    expect_fault(state, ir, "movb $1, (%rsi); movsbl %dil, %edi; movb $1, %al; %s", "jmp g", "retq",
                 KIND_CALL, "returns where");
    expect_fault(state, ir, "movb $1, (%rsi); movsbl %dil, %edi; movb $1, %al; %s", "jmp g", "callq g; retq",
                 KIND_ABI, "multiple of 16");
    expect_fault(state, ir, "movb $1, (%rsi); movsbl %dil, %edi; movb $%s, %al; jmp g", "8", "0", KIND_ABI,
                 "in al");
    expect_fault(state, ir, "movb $1, (%rsi); %s %dil, %edi; movb $1, %al; jmp g", "movsbl", "movzbl",
                 KIND_ABI, "sign-extend");
    expect_fault(state, ir, "movb $%s, (%rsi); movsbl %dil, %edi; movb $1, %al; jmp g", "1", "2", KIND_CALL,
                 "when it calls @g");
}

static void an_alloca_lies_wherever_the_machine_says(void **state) {
    const char *ir = "declare void @g(ptr)\n"
                     "define i32 @f(i32 %x) { %a = alloca i32 store i32 %x, ptr %a call void @g(ptr %a) %r = "
                     "load i32, ptr %a ret i32 %r }";
    expect_fault(state, ir,
                 "subq $24, %rsp; movl %edi, 12(%rsp); leaq 12(%rsp), %rdi; callq g; movl %s(%rsp), %eax; "
                 "addq $24, %rsp; retq",
                 "12", "8", KIND_VALUE, "returns");
    expect_fault(
        state, ir,
        "pushq %rax; movl %edi, %s(%rsp); leaq 4(%rsp), %rdi; callq g; movl 4(%rsp), %eax; popq %rcx; retq",
        "4", "0", KIND_CALL, "of %a");
    expect_no_alarm(state, "define i64 @f() { %a = alloca i32 %r = ptrtoint ptr %a to i64 ret i64 %r }",
                    "leaq -4(%rsp), %rax; retq");
}

static void a_load_may_be_widened_but_not_a_store(void **state) {
    const char *load = "define i8 @f(ptr %p) { %x = load i8, ptr %p, align 4 ret i8 %x }";
    expect_fault(state, load, "%s; retq", "movl (%rdi), %eax", "movq (%rdi), %rax; movups (%rdi), %xmm0",
                 KIND_UB, "page");
    expect_fault(state, "define void @f(ptr %p) { store i8 1, ptr %p, align 4 ret void }",
                 "%s $1, (%rdi); retq", "movb", "movl", KIND_UB, "outside");
    expect_fault(state,
                 "define <4 x i32> @f(ptr %p) { %x = load <4 x i32>, ptr %p, align 4 ret <4 x i32> %x }",
                 "%s (%rdi), %xmm0; retq", "movups", "movaps", KIND_UB, "multiple of 16");
    expect_fault(state, "@v = global i32 0\ndefine void @f(i32 %x) { store i32 %x, ptr @v ret void }",
                 "%s, v(%rip); retq", "movl %edi", "movw %di", KIND_MEMORY, "of @v");
    expect_fault(state,
                 "@c = constant [2 x i8] c\"ab\"\ndefine i8 @f(i64 %i) { %p = getelementptr i8, ptr @c, i64 "
                 "%i %x = load i8, ptr %p ret i8 %x }",
                 "movb c(%rdi), %al; retq; .section .rodata; c: .ascii \"%s\"", "ab", "ac", KIND_VALUE,
                 "returns 99");
}

static void volatile_and_atomic_accesses_must_be_made(void **state) {
    expect_fault(
        state, "define void @f(ptr %p) { store volatile i8 1, ptr %p store volatile i8 1, ptr %p ret void }",
        "movb $1, (%rdi); %s; retq", "movb $1, (%rdi)", "nop", KIND_CALL, "volatile store");
    expect_fault(state, "define void @f(ptr %p) { %x = atomicrmw add ptr %p, i32 1 seq_cst ret void }",
                 "%s incl (%rdi); retq", "lock", "", KIND_CALL, "locked");
}

static void the_machine_ends_as_the_source_does(void **state) {
    expect_fault(state, identity, "movl %edi, %eax; .L: cmpl $3, %edi; %s; retq", "nop", "je .L",
                 KIND_TERMINATION, "for ever");
    expect_fault(state, identity, "movl %edi, %eax; %s", "retq", "ud2", KIND_UB, "traps");
    expect_fault(state, identity, "movl %edi, %eax; %s", "retq", "nop", KIND_UB, "off the end");
    expect_fault(state, identity, "movl %edi, %eax; %s", "retq", "jmpq *%rcx", KIND_UB, "jumps");
    expect_fault(state, "define i32 @f(i32 %x, i32 %y) { %r = udiv i32 %x, %y ret i32 %r }",
                 "movl %edi, %eax; %s; divl %esi; retq", "xorl %edx, %edx", "movl %esi, %edx", KIND_UB,
                 "faults");
    expect_fault(state, "define void @f() { call void @llvm.trap() unreachable }", "%s", "ud2", "retq",
                 KIND_TERMINATION, "traps");
}

static void helpers_are_executed(void **state) {
    expect_fault(state,
                 "define void @f(ptr %p, ptr %q) { call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 40, "
                 "i1 false) ret void }",
                 "movl $%s, %edx; jmp memmove", "40", "39", KIND_MEMORY, "when it returns");
    expect_fault(state,
                 "define double @f(double %x) { %r = call double @llvm.floor.f64(double %x) ret double %r }",
                 "jmp %s", "floor", "ceil", KIND_VALUE, "xmm0");
}

static void what_the_source_leaves_open_raises_no_alarm(void **state) {
    static const char *const rows[][2] = {
        {"define i32 @f(i32 %x) { %r = shl nuw i32 -1, 1 ret i32 %r }", "retq"},
        {"define i32 @f(i32 %x) { %r = add i32 %x, undef ret i32 %r }", "retq"},
        {"define i32 @f(i32 %x) { %r = freeze i32 poison ret i32 %r }", "retq"},
        {"define i32 @f() { %a = alloca i32 %r = load i32, ptr %a ret i32 %r }", "retq"},
        {"define i32 @f() { %c = icmp eq i32 undef, 5 br i1 %c, label %a, label %a a: ret i32 0 }", "ud2"},
        {"define void @f(ptr %p) { store { i8, i16 } zeroinitializer, ptr %p ret void }",
         "movl $0x100, (%rdi); retq"},
        {"define i32 @f(ptr %p) { %b = load i1, ptr %p %r = zext i1 %b to i32 ret i32 %r }",
         "movzbl (%rdi), %eax; retq"},
        {"define float @f() { %r = fdiv float 0.0, 0.0 ret float %r }",
         "xorps %xmm0, %xmm0; divss %xmm0, %xmm0; retq"},
        {"define float @f() { %r = call float @llvm.minnum.f32(float -0.0, float 0.0) ret float %r }",
         "xorps %xmm0, %xmm0; retq"},
        {"define float @f(float %x) { %r = fadd nsz float %x, 0.0 ret float %r }", "retq"},
        {"define float @f(float %x) \"no-signed-zeros-fp-math\"=\"true\" { %r = fadd float %x, 0.0 ret float "
         "%r }",
         "retq"},
        {"define float @f(float %x, float %y) { %s = fadd fast float %x, %y %r = fsub fast float %s, %y ret "
         "float %r }",
         "retq"},
        {"define i32 @f(ptr noalias %p, ptr %q) { store i32 1, ptr %p store i32 2, ptr %q %r = load i32, ptr "
         "%p ret i32 %r }",
         "movl $1, (%rdi); movl $2, (%rsi); movl $1, %eax; retq"},
        {"declare i32 @g() memory(none) willreturn nounwind\ndefine void @f() { call i32 @g() ret void }",
         "retq"},
        {"declare i32 @bcmp(ptr, ptr, i64)\ndefine i32 @f(ptr %p, ptr %q) { %r = call i32 @bcmp(ptr %p, ptr "
         "%q, i64 4) ret i32 %r }",
         "movl (%rdi), %eax; xorl (%rsi), %eax; retq"},
        {"declare void @g() willreturn nounwind\ndefine void @f() { call void @g() unreachable }", "ud2"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) expect_no_alarm(state, rows[i][0], rows[i][1]);
}

static void undefined_behaviour_after_a_call_excuses_nothing_before_it(void **state) {
    expect_fault(state, "declare void @g(i32)\ndefine void @f() { call void @g(i32 1) unreachable }",
                 "pushq %rax; movl $%s, %edi; callq g", "1", "2", KIND_CALL, "passes 2");
}

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    if (!at) fail_msg("no %s in %s", old, text);
    return arena_printf(arena, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

static void an_exception_finds_its_pad_and_its_callers_registers(void **state) {
    const char *ir = "target triple = \"x86_64-unknown-linux-gnu\"\n"
                     "@t = external constant ptr\n@u = external constant ptr\ndeclare void @g()\ndeclare i32 "
                     "@__gxx_personality_v0(...)\n"
                     "define i32 @f(i32 %x) personality ptr @__gxx_personality_v0 {\n"
                     "  invoke void @g() to label %done unwind label %pad\n"
                     "done: ret i32 0\n"
                     "pad: %e = landingpad { ptr, i32 } cleanup catch ptr @t\n"
                     "  %s = extractvalue { ptr, i32 } %e, 1\n"
                     "  %t = call i32 @llvm.eh.typeid.for(ptr @t)\n"
                     "  %c = icmp eq i32 %s, %t\n"
                     "  br i1 %c, label %caught, label %on\n"
                     "caught: ret i32 %x\n"
                     "on: resume { ptr, i32 } %e }";
    static const char *const faults[][2] = {
        {"", ""},
        {".cfi_offset %rbx, -16", ""},
        {".cfi_def_cfa_offset 16", ".cfi_def_cfa_offset 24"},
        {".cfi_lsda", "#"},
        {"cmpl\t$1, %edx", "cmpl $2, %edx"},
        {"movq\t%rax, %rdi", ""},
    };
    const Module *module = must_read(*state, ir);
    const char *code = run_tool(*state, "llc-22 -O2", ir);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const Lowering *lowering =
            lowering_of(*state, module, replaced(*state, code, faults[i][0], faults[i][1]));
        Subject subject = subject_of(*state, lowering, function_named(module, "f"));
        if ((trial_search(*state, &subject, 0, 2 * TRIALS) != NULL) != (i > 0))
            fail_msg("wrong on \"%s\"", faults[i][0]);
    }
}

/* The magic number is in rdi on entry, and in memory after a call. */
static Bits magic_register(void *context, Arena *arena, uint32_t epoch, X86Register reg) {
    uint64_t value =
        reg == X86_RDI ? *(const uint64_t *)context : TRIAL_LOWEST_ADDRESS + 64 * (uint64_t)epoch;
    return bits_from_u64(arena, x86_register_width(reg), value);
}

static uint8_t magic_byte(void *context, uint32_t epoch, uint64_t address) {
    return (uint8_t)(epoch ? *(const uint64_t *)context >> 8 * (address % 8) : 0);
}

static void a_given_input_is_replayed(void **state) {
    const char *ir =
        "declare ptr @g()\ndefine i64 @f() { %p = call ptr @g() %x = load i64, ptr %p ret i64 %x }";
    const char *code =
        "pushq %rax; callq g; movq (%rax), %rax; cmpq $0x1234567, %rax; cmoveq %rsp, %rax; popq %rcx; retq";
    Subject subject = subject_for(*state, ir, code);
    uint64_t magic = 0x1234566;
    TrialInput input = {&magic, magic_register, magic_byte, NULL};
    assert_null(trial_run(*state, &subject, &input));
    magic++;
    const MachineExample *example = trial_run(*state, &subject, &input);
    assert_non_null(example);
    assert_string_equal(example->memory.items[0].name, "8 bytes at 0x80000040 after call 1");
    assert_string_equal(example->memory.items[0].value, "0x1234567");
    assert_string_equal(example->calls.items[0].value, "0x80000040");
}

static void what_llc_makes_of_random_functions_raises_no_alarm(void **state) {
    enum { FUNCTIONS = 25 };
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {seed ? strtoull(seed, NULL, 10) : 0};
    RandomOptions options = {.features = RANDOM_EVERYTHING | RANDOM_FLOATS | RANDOM_ALL_MEMORY |
                                         RANDOM_EVENTS | RANDOM_COMPILABLE,
                             .size = 6};
    const char *ir = random_module(*state, &random, &options, FUNCTIONS).data;
    const Module *module = must_read(*state, ir);
    const char *code = run_tool(*state, "llc-22 -O2 -mtriple=x86_64-unknown-linux-gnu", ir);
    const Lowering *lowering = lowering_of(*state, module, code);
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        Subject subject =
            subject_of(*state, lowering, function_named(module, arena_printf(*state, "f%u", i)));
        const MachineExample *example = trial_search(*state, &subject, 0, TRIALS);
        if (example) fail_msg("@f%u, line %u: %s", i, example->at.line, example->headline);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(a_wrong_result_is_shown_with_its_line_and_its_writer),
        IR_TEST(the_caller_gets_its_registers_and_its_frame_back),
        IR_TEST(a_callee_takes_all_that_it_may),
        IR_TEST(a_call_has_its_callee_its_arguments_and_its_memory),
        IR_TEST(an_alloca_lies_wherever_the_machine_says),
        IR_TEST(a_load_may_be_widened_but_not_a_store),
        IR_TEST(volatile_and_atomic_accesses_must_be_made),
        IR_TEST(the_machine_ends_as_the_source_does),
        IR_TEST(helpers_are_executed),
        IR_TEST(what_the_source_leaves_open_raises_no_alarm),
        IR_TEST(undefined_behaviour_after_a_call_excuses_nothing_before_it),
        IR_TEST(an_exception_finds_its_pad_and_its_callers_registers),
        IR_TEST(a_given_input_is_replayed),
        IR_TEST(what_llc_makes_of_random_functions_raises_no_alarm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

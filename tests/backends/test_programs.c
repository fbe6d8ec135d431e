/* Whole programs through the generator, its faults, its refusals, and the shape of its code. */
#include "tests/backends/generating.h"

#include <dlfcn.h>

/* Links what the shell's input holds by `steps`, which make ./program, and gives what that prints. */
static const char *output_of(Arena *arena, const char *steps, const char *input) {
    return run_tool(
        arena,
        arena_printf(arena, "(d=$(mktemp -d) && cd \"$d\" && %s && ./program; s=$?; rm -r \"$d\"; exit $s)",
                     steps),
        input);
}

static const char *const link_steps[] = {
    [RELOCATION_PIE] = "cc -pie -x assembler - -lstdc++ -o program",
    [RELOCATION_PIC] = "cc -shared -x assembler - -lstdc++ -o all.so && cc ./all.so -o program",
    [RELOCATION_STATIC] = "llvm-mc-22 -filetype=obj -o all.o && cc -no-pie all.o -lstdc++ -o program",
};

static void assert_prints(Arena *arena, const char *ir, Variant variant, const char *expected) {
    assert_string_equal(output_of(arena, link_steps[variant.relocation], must_generate(arena, ir, variant)),
                        expected);
}

static void a_cxx_program_prints_what_clangs_build_does(void **state) {
    Arena *arena = *state;
    const char *source = file_text(arena, "tests/backends/program.cpp");
    const char *raw = run_tool(arena, "clang-22 -w -x c++ -S -emit-llvm -o - -", source);
    const char *optimized = run_tool(arena, "clang-22 -w -x c++ -O2 -S -emit-llvm -o - -", source);
    const char *expected = output_of(arena, "clang-22 -w -x ir - -lstdc++ -o program", raw);
    assert_contains(expected, "~10 ~12 ~20 37\n");
    assert_prints(arena, raw, (Variant){.relocation = RELOCATION_PIE}, expected);
    assert_prints(arena, optimized, (Variant){RELOCATION_PIE, .is_plain = true}, expected);
    assert_prints(arena, optimized, (Variant){.relocation = RELOCATION_PIC}, expected);
    assert_prints(arena, optimized, (Variant){.relocation = RELOCATION_STATIC}, expected);
}

static void what_only_ir_can_say_works_too(void **state) {
    const char *ir = file_text(*state, "tests/backends/program.ll"), *expected = "1050\n2\n563\n10\n100\n1\n";
    assert_prints(*state, ir, (Variant){.relocation = RELOCATION_PIE}, expected);
    assert_prints(*state, ir, (Variant){RELOCATION_STATIC, .is_plain = true}, expected);
}

/* `probe` calls its third argument on the other two, and adds whatever became of rbx. `observe` returns its
 * argument, plus how far the stack was from being aligned. */
static const char probe[] = "\t.text\n\t.globl probe\nprobe:\n\tpushq %rbx\n\tmovl $77, %ebx\n\tcallq *%rdx\n"
                            "\tleaq -77(%rax,%rbx), %rax\n\tpopq %rbx\n\tretq\n"
                            "observe:\n\tleaq 8(%rsp), %rax\n\tandl $15, %eax\n\taddq %rdi, %rax\n\tretq\n";

static void each_fault_miscompiles_its_case(void **state) {
#define AS_SPELLING(name, spelling, effect) spelling,
    static const char *const spellings[] = {X86_FAULTS(AS_SPELLING)};
    static const struct {
        int64_t a, b, result;
    } runs[X86_FAULT_COUNT] = {
        [BACKEND_FAULT_DROP_EXTENSION] = {100, 100, -56}, [BACKEND_FAULT_SIGNED_CONDITION] = {1, -1, 1},
        [BACKEND_FAULT_CLOBBER_CALLEE_SAVED] = {1, 2, 3}, [BACKEND_FAULT_SHARE_SPILL_SLOT] = {1, 2, 1},
        [BACKEND_FAULT_CLOBBER_FLAGS] = {1, 2, 1},        [BACKEND_FAULT_MISALIGN_STACK] = {1, 2, 2},
        [BACKEND_FAULT_SEQUENCE_PHIS] = {5, 2, 3},
    };
    Arena *arena = *state;
    Text all = {.arena = arena};
    for (uint32_t i = 0; i < 2 * X86_FAULT_COUNT; i++) {
        const char *ir = file_text(arena, arena_printf(arena, "cases/x86-64/fault-%s.ll", spellings[i / 2]));
        ir = filled_in(arena, ir, "@f(", arena_printf(arena, "@f%u(", i));
        const char *assembly = must_generate(arena, ir, (Variant){RELOCATION_PIC, .faults = i % 2 << i / 2});
        text_add(&all, str_of(filled_in(arena, assembly, ".L", arena_printf(arena, ".L%u", i))));
    }
    text_add(&all, str_of(probe));
    void *library = compile_and_load(arena, text_str(&all), true);
    int64_t (*call)(int64_t, int64_t, void (*)(void));
    find_function(library, "probe", &call);
    for (uint32_t i = 0; i < 2 * X86_FAULT_COUNT; i++) {
        void (*function)(void);
        find_function(library, arena_printf(arena, "f%u", i), &function);
        bool is_right = call(runs[i / 2].a, runs[i / 2].b, function) == runs[i / 2].result;
        if (is_right == i % 2)
            fail_msg("the case of %s is %s", spellings[i / 2],
                     is_right ? "right with it" : "wrong without it");
    }
    dlclose(library);
}

static void what_cannot_be_lowered_is_an_error_at_its_line(void **state) {
    static const struct {
        const char *line, *message;
    } refusals[] = {
        {"%x = load x86_fp80, ptr %p", "x86_fp80"},
        {"call void asm \"nop\", \"\"()", "inline assembly"},
        {"%x = load <vscale x 2 x i32>, ptr %p", "a scalable vector"},
        {"%x = load [5000 x i8], ptr %p", "more than 4096 scalars"},
        {"%x = udiv i512 1, 3", "a division of more than 256 bits"},
        {"%x = load atomic i128, ptr %p seq_cst, align 16", "an atomic access"},
        {"%x = load i8, ptr addrspace(256) null", "a pointer with a segment"},
        {"call win64cc void %p()", "the calling convention win64cc"},
        {"%x = call {float, float, float} %p()", "a third float"},
        {"call void %p(<8 x i32> zeroinitializer)", "AVX"},
        {"call void @llvm.x86.sse.sfence()", "@llvm.x86.sse.sfence"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        Diag diag = {.arena = *state};
        const char *ir = arena_printf(*state,
                                      "define void @f(ptr %%p) \"target-features\"=\"+avx2\" {\n%s\nret "
                                      "void\n}\ndeclare void @llvm.x86.sse.sfence()",
                                      refusals[i].line);
        assert_null(try_to_generate(*state, ir, (Variant){0}, &diag));
        assert_contains(diag.message, "t.ll:2:");
        assert_contains(diag.message, "cannot lower");
        assert_contains(diag.message, refusals[i].message);
    }
}

static void only_the_usual_lowering_folds(void **state) {
    static const struct {
        const char *body, *folded;
    } shapes[] = {
        {"%q = getelementptr [4 x i32], ptr %p, i64 1, i64 %x %v = load i32, ptr %q %r = sext i32 %v to i64",
         "movslq\t16(%rdi,%rsi,4), %rax"},
        {"%v = load i64, ptr %p %w = add i64 %v, %x store i64 %w, ptr %p %r = add i64 0, 0",
         "addq\t%rsi, (%rdi)"},
        {"%v = load i64, ptr %p %c = icmp ult i64 %x, %v %r = zext i1 %c to i64", "cmpq\t(%rdi), %rsi"},
        {"%v = load i64, ptr %p %m = shl i64 1, %x %b = and i64 %m, %v %c = icmp ne i64 %b, 0 %r = zext i1 "
         "%c to i64",
         "btq"},
        {"%r = udiv i64 %x, 10", "mulq"},
        {"%r = tail call i64 %p(i64 %x)", "jmp\t*%r11"},
        {"switch i64 %x, label %a [i64 0, label %b i64 1, label %c i64 2, label %b i64 4, label %c]\n"
         "b: ret i64 5\nc: ret i64 %x\na: %r = add i64 %x, 1",
         ".LJTI"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *ir =
            arena_printf(*state, "define i64 @f(ptr %%p, i64 %%x) {\n%s\nret i64 %%r\n}", shapes[i].body);
        assert_contains(must_generate(*state, ir, (Variant){0}), shapes[i].folded);
        assert_null(strstr(must_generate(*state, ir, (Variant){.is_plain = true}), shapes[i].folded));
    }
}

static void hints_name_allocas_the_save_area_and_joins(void **state) {
    const char *assembly =
        must_generate(*state, file_text(*state, "tests/backends/program.ll"), (Variant){0});
    const Module *module = must_read(*state, file_text(*state, "tests/backends/program.ll"));
    uint32_t sum = module_find(module, STR("sum"))->value.index;
    assert_contains(assembly, arena_printf(*state, ".Lhint.alloca.%u.1 = -24\n", sum));
    assert_contains(assembly, arena_printf(*state, ".Lhint.varargs.%u = -200\n", sum));
    assert_contains(assembly, arena_printf(*state, ".Lhint.block.%u.1:\n", sum));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(a_cxx_program_prints_what_clangs_build_does),
        IR_TEST(what_only_ir_can_say_works_too),
        IR_TEST(each_fault_miscompiles_its_case),
        IR_TEST(what_cannot_be_lowered_is_an_error_at_its_line),
        IR_TEST(only_the_usual_lowering_folds),
        IR_TEST(hints_name_allocas_the_save_area_and_joins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

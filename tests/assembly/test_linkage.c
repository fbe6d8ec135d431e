/* Globals against their symbols, and exception tables. */
#include "semantics/assembly/handlers.h"
#include "semantics/assembly/linkage.h"
#include "tests/assembly/assembling.h"

static void add_finding(Text *findings, Str name, DataComparison result) {
    if (result.outcome == DATA_AGREES) return;
    text_printf(findings, "%.*s %s: %s;", STR_ARG(name),
                result.outcome == DATA_DIFFERS ? "differs" : "unknown", result.why);
}

static const char *findings_of(Arena *arena, const char *ir, const char *text) {
    const Module *module = must_read(arena, ir);
    const SymbolMap *map = symbol_map_new(arena, module, must_assemble(arena, text));
    Text findings = {.arena = arena};
    FOR_EACH (global, &module->globals)
        add_finding(&findings, (*global)->value.name, data_compare(arena, map, *global));
    add_finding(&findings, STR("unlisted"), data_compare_unlisted(arena, map));
    return text_str(&findings).data;
}

static void all_that_llc_writes_agrees(void **state) {
    static const char *const ways[][2] = {
        {"x86_64-linux-gnu", "-relocation-model=static"},
        {"x86_64-linux-gnu", "-relocation-model=pic -O0 -data-sections -function-sections"},
        {"x86_64-pc-windows-msvc", "-data-sections -function-sections"},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *ir = arena_printf(*state, "target triple = \"%s\"\n%s", ways[i][0],
                                      file_text(*state, "tests/assembly/data.ll"));
        const char *text = run_tool(*state, arena_printf(*state, "llc-22 %s", ways[i][1]), ir);
        assert_string_equal(findings_of(*state, ir, text), "");
    }
}

#define BLOCKS                                                                                             \
    "define internal void @f(ptr %p) { indirectbr ptr %p, [label %a, label %b]\na: ret void\nb: ret void " \
    "}\n"
#define TABLE                                                                                           \
    BLOCKS "@g = internal constant [3 x ptr] [ptr blockaddress(@f, %a), ptr blockaddress(@f, %b), ptr " \
           "blockaddress(@f, %a)]"
#define LABELS ".text\nf: jmp *%rdi\n.La: .Lalso: ret\n.Lb: ret\n.data\n"
#define CONSTRUCTORS                                                                                     \
    "declare void @a()\ndeclare void @b()\n@llvm.global_ctors = appending global [2 x {i32, ptr, ptr}] " \
    "[{i32, ptr, ptr} {i32 65535, ptr @a, ptr null}, {i32, ptr, ptr} {i32 101, ptr @b, ptr null}]"
#define STARTUP ".section .init_array,\"aw\"\n.quad a\n.section .init_array.00101,\"aw\"\n.quad b"

/* The assembly agrees, and follows `.data` and an alignment to 16. After the edit there is the finding. */
static const struct {
    const char *ir, *text, *old, *replacement, *finding;
} faults[] = {
    {"@g = internal global i32 258", "g: .long 258", "258", "514",
     "g differs: byte 1 is 0x02, and should be 0x01;"},
    {"@g = internal global i1 true", "g: .byte 1", "1", "3", "byte 0 is 0x03"},
    {"@g = internal global i32 0", "g: .long 0", ".long", ".short", "it has 2 bytes, and should have 4"},
    {"@g = internal global i32 0", "g: .long 0", "g:", "h:", "g unknown: the assembly does not define it"},
    {"@g = internal global i32 0", "g: .long 0", "g:", ".byte 0; g:", "aligned to 1, and should be to 4"},
    {"@g = internal global i32 0", "g: .long 0", "g:", ".globl g; g:", "it is global, and should be local"},
    {"@g = internal global i32 0", "g: .long 0",
     "g:", ".section .rodata; g:", "the read-only section .rodata"},
    {"@g = internal global i8 0", "g: .byte 0", "g:", ".section .tdata; g:", "it is thread-local"},
    {"@g = internal global i8 0", "g: .byte 0", "0", "0; .octa 1", "g unknown: `.octa 1` on line 3"},
    {"@g = internal global i64 0", "g: .quad 0", "0", "g", "g differs: byte 0 is left to the linker"},
    {"@g = internal global [2 x {i8, i16}] zeroinitializer", "g: .byte 0, 9, 0, 0, 0, 9, 0, 0",
     "9, 0, 0, 0, 9", "9, 0, 0, 9, 9", "byte 4 is 0x09"},
    {"@g = internal global {i8, i8, i32} {i8 undef, i8 1, i32 poison}", "g: .byte 7, 1, 7, 7, 7, 7, 7, 7",
     "1", "7", "byte 1 is 0x07"},
    {"@g = internal global <3 x i1> <i1 1, i1 undef, i1 0>", "g: .byte 3", "3", "5", "byte 0 is 0x05"},
    {"@g = global i16 1", ".globl g; g: .short 1; .size g, 2", "g, 2", "g, 1", "it has 1 bytes"},
    {"@g = hidden global i8 1", ".globl g; .hidden g; g: .byte 1", ".hidden g", "", "visibility is default"},
    {"@g = weak global i8 1", ".weak g; g: .byte 1", ".weak", ".globl", "it is global, and should be weak"},
    {"@g = common global i64 0, align 8", ".comm g, 8, 8", "8, 8", "8, 4", "aligned to 4"},
    {"@g = internal global i8 1, section \"s\"", ".section s,\"aw\"; g: .byte 1", " s,", " t,",
     "should be in s"},
    {"@g = internal global i8 1", ".section s,\"aw\"; g: .byte 1", "\"aw\"", "\"awG\",@progbits,k,comdat",
     "may drop it with the comdat k"},
    {"@g = internal global i8 0\n@h = internal global i8 0", "g: .byte 0; h: .byte 0", ".byte 0;", "",
     "g differs: it shares bytes with @h;h differs"},
    {"@g = private unnamed_addr constant [3 x i8] c\"\\00a\\00\"", ".section .rodata; .Lg: .byte 0, 97, 0",
     ".rodata", ".rodata.str1.1,\"aMS\",@progbits,1", "g unknown: the linker may split it"},
    {"@e = external global i8\n@g = internal global ptr getelementptr (i16, ptr @e, i64 2)", "g: .quad e + 4",
     "4", "2", "g differs: the value at byte 0 is e+2, and should be @e+4"},
    {"@e = external global i8\n@g = internal global ptr @e", "g: .quad e", "e", "0",
     "differs: the value at byte 0 is 0"},
    {"@e = external global i8\n@g = internal global ptr @e", "g: .quad e", "e", "other",
     "differs: the value"},
    {"@e = external global i8\n@g = internal global ptr @e", "g: .quad e", "e", "e@GOT", "g unknown"},
    {"@e = external global i8\n@g = internal global ptr @e", "g: .quad e", " e",
     " e; e:", "e unknown: the assembly defines"},
    {"@e = extern_weak global i8\n@g = internal global ptr @e", "g: .quad e; .weak e", ".weak e", "",
     "it is not weak"},
    {"@h = internal global i32 0\n@g = internal global i32 trunc (i64 sub (i64 ptrtoint (ptr @h to i64), "
     "i64 ptrtoint (ptr @g to i64)) to i32)",
     "h: .long 0; g: .long h - .", "h - .", "g - h", "is 4, and should be @h-@g"},
    {"@g = internal global i16 0\n@a = internal alias i8, ptr @g", "g: .short 0; a = g", "= g", "= g + 1",
     "a differs: its value is g+1, and should be @g"},
    {"define void @f() { ret void }", ".text; .globl f; f: ret", ".globl f", "",
     "it is local, and should be global"},
    {"define internal void @f() { ret void }", ".text; f: ret", ".text", "", "which holds no code"},
    {"define internal void @f() { ret void }", ".text; f: ret",
     "f:", ".type f,@gnu_indirect_function; f:", "indirect"},
    {TABLE, LABELS "g: .quad .La, .Lb, .Lalso", ".Lb, .Lalso", ".Lb, .Lb", "g differs: the value at byte 16"},
    {TABLE, LABELS "g: .quad .La, .Lb, .La", ", .Lb", ", .Lalso", "the blocks %a and %b have one address"},
    {CONSTRUCTORS, STARTUP, "00101", "102", "@b is not listed with priority 101"},
    {CONSTRUCTORS, STARTUP, "quad b", "quad b, b", "has an entry that @llvm.global_ctors lacks"},
    {"", ".quad a", ".quad", ".section .fini_array; .quad", "unlisted differs"},
};

static void each_fault_is_found(void **state) {
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *start = ".data\n.p2align 4\n";
        const char *wrong = edited(*state, faults[i].text, faults[i].old, faults[i].replacement);
        assert_string_equal(
            findings_of(*state, faults[i].ir, arena_printf(*state, "%s%s", start, faults[i].text)), "");
        assert_contains(findings_of(*state, faults[i].ir, arena_printf(*state, "%s%s", start, wrong)),
                        faults[i].finding);
    }
}

static void symbols_and_labels_are_paired_with_their_globals_and_blocks(void **state) {
    const Module *module =
        must_read(*state, TABLE "\n@n = global i8 0\n@m = global i8 0\n@p = private global i8 0");
    const Assembly *assembly = must_assemble(
        *state, LABELS
        "g: .quad .La, .Lb, .La\n.globl n, m\nn: .Ln$local: .byte 0\nm: .byte 0\n.Lm$local: .Lp: .byte 0");
    const SymbolMap *map = symbol_map_new(*state, module, assembly);
    assert_ptr_equal(symbol_of_global(map, module_find(module, STR("p"))), must_find(assembly, ".Lp"));
    assert_ptr_equal(global_of_symbol(map, must_find(assembly, ".Ln$local")), module_find(module, STR("n")));
    assert_null(global_of_symbol(map, must_find(assembly, ".Lm$local")));
    Block *const *blocks = module->functions.items[0]->blocks.items;
    assert_null(label_of_block(map, blocks[0]));
    assert_ptr_equal(label_of_block(map, blocks[2]), must_find(assembly, ".Lb"));
}

static const char throwing[] =
    "@A = external constant ptr\n@B = external constant ptr\n"
    "declare void @g()\ndeclare void @landed(i32)\ndeclare i32 @__gxx_personality_v0(...)\n"
    "define void @f() personality ptr @__gxx_personality_v0 {\n"
    "  call void @g()\n  invoke void @g() to label %b unwind label %x\n"
    "b: invoke void @g() to label %c unwind label %y\nc: invoke void @g() to label %d unwind label %z\nd: "
    "ret void\n"
    "x: landingpad {ptr, i32} cleanup\n  call void @landed(i32 1) nounwind\n  ret void\n"
    "y: landingpad {ptr, i32} catch ptr @A catch ptr @B catch ptr null\n  call void @landed(i32 2) "
    "nounwind\n  ret void\n"
    "z: landingpad {ptr, i32} cleanup catch ptr @B filter [2 x ptr] [ptr @A, ptr @B]\n"
    "  call void @landed(i32 3) nounwind\n  ret void\n}\n";

/* For each call of g: the operands of its pad's first instruction, and its actions. */
static const char *handlers_of(Arena *arena, const Assembly *assembly) {
    static const char *const kinds[] = {"cleanup", "catch", "filter"};
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < assembly->statements.count; i++) {
        const AsmStatement *call = &assembly->statements.items[i];
        if (!str_starts_with(call->operands, STR("g"))) continue;
        Handler handler = handler_of_call(arena, assembly, i);
        if (handler.obstacle) return handler.obstacle;
        Str pad = handler.pad ? assembly->statements.items[handler.pad->statement].operands : STR("passes");
        text_add(&text, handler.is_listed ? pad : STR("ends"));
        FOR_EACH (action, &handler.actions) {
            text_printf(&text, " %s", kinds[action->kind]);
            FOR_EACH (type, &action->types)
                text_printf(&text, " %s", *type ? str_copy(arena, (*type)->name).data : "all");
            if (action->kind == ACTION_CATCH)
                assert_int_equal(
                    handler_selector(arena, assembly, call->unwind->handler_table, action->types.items[0]),
                    action->selector);
        }
        text_add_char(&text, ';');
    }
    return text_str(&text).data;
}

static void exception_tables_are_read_as_llc_writes_them(void **state) {
    static const char *const ways[] = {"static", "pic", "pic -code-model=medium"};
    const char *text = NULL;
    for (size_t i = COUNT_OF(ways); i-- > 0;) {
        text = run_tool(*state,
                        arena_printf(*state, "llc-22 -mtriple=x86_64-linux -relocation-model=%s", ways[i]),
                        throwing);
        assert_string_equal(
            handlers_of(*state, must_assemble(*state, text)),
            "passes;$1, %edi;$2, %edi catch A catch B catch all;$3, %edi catch B filter A B cleanup;");
    }
    static const char *const edits[][3] = {
        {".Lttbase0-.Lttbaseref0", ".Lttbase0-.Lexception0", "does not count from its own end"},
        {".Lcst_end0-.Lcst_begin0", "9", "leads to no known place"},
        {".Ltmp0-.Lfunc_begin0", ".Ltmp0-.Ltmp1", "not measured from the right label"},
        {".Ltmp1-.Ltmp0", ".Ltmp1-.Lfunc_begin0", "not measured from the right label"},
        {".Ltmp1-.Ltmp0", "0", "passes;ends;$2"},
        {".cfi_startproc", "nop; .cfi_startproc", "not measured from the right label"},
        {".long\tA", ".long\tA+1", "not the address of a symbol"},
        {".byte\t255", ".byte\t0", "a base of its own"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_contains(
            handlers_of(*state, must_assemble(*state, edited(*state, text, edits[i][0], edits[i][1]))),
            edits[i][2]);
}

static void a_table_may_have_fields_of_fixed_size(void **state) {
    const char *text =
        ".cfi_startproc\n.cfi_lsda 3, t\nf: nop\n1: call g\n2: ret\n3: pop %rax\n.cfi_endproc\n"
        ".section .gcc_except_table,\"a\"\nt: .byte 255, 255, 3, 13\n"
        ".long 1b - f, 2b - 1b, 3b - f\n.byte 1\n.byte 0, 0\n";
    assert_string_equal(handlers_of(*state, must_assemble(*state, text)), "%rax cleanup;");
    assert_contains(handlers_of(*state, must_assemble(*state, edited(*state, text, "0, 0", "0, 127"))),
                    "no end");
    assert_contains(handlers_of(*state, must_assemble(*state, edited(*state, text, "0, 0", "1, 0"))),
                    "no types");
    assert_contains(handlers_of(*state, must_assemble(*state, edited(*state, text, "13", "12"))),
                    "not whole");
}

/* Whatever a slip of the hand leaves is an error with a place, or is compared without a crash. */
static void damaged_files_are_survived(void **state) {
    enum { ROUNDS = 400 };
    static const char slips[] = "\n;:,\"'\\.-+(*/@$%=019bfL #";
    const char *ir = arena_printf(*state, "%s%s", file_text(*state, "tests/assembly/data.ll"), throwing);
    const Module *module = must_read(*state, ir);
    Str whole =
        str_of(run_tool(*state, "llc-22 -mtriple=x86_64-linux -relocation-model=pic -asm-verbose=0", ir));
    Random random = {1};
    uint32_t errors = 0, findings = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        Arena arena = {0};
        char *text = arena_copy(&arena, whole.data, whole.size, 1);
        text[random_below(&random, (uint32_t)whole.size)] = slips[random_below(&random, sizeof slips - 1)];
        Diag diag;
        const Assembly *assembly = try_to_assemble(&arena, (Str){text, whole.size}, &diag);
        if (assembly) {
            const SymbolMap *map = symbol_map_new(&arena, module, assembly);
            FOR_EACH (global, &module->globals) findings += data_compare(&arena, map, *global).why != NULL;
            for (uint32_t i = 0; i < assembly->statements.count; i++)
                findings += handler_of_call(&arena, assembly, i).obstacle != NULL;
        } else {
            assert_contains(diag.message, "t.s:");
            errors++;
        }
        arena_free(&arena);
    }
    assert_true(errors && findings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(all_that_llc_writes_agrees),
        IR_TEST(each_fault_is_found),
        IR_TEST(symbols_and_labels_are_paired_with_their_globals_and_blocks),
        IR_TEST(exception_tables_are_read_as_llc_writes_them),
        IR_TEST(a_table_may_have_fields_of_fixed_size),
        IR_TEST(damaged_files_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

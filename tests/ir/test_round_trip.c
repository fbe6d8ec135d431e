/* What is read and printed again must be the same module to LLVM. */
#include "ir/build.h"
#include "tests/ir/reading.h"

#define AS_LLVM_SEES_IT "llvm-as-22 | llvm-dis-22"

static void assert_round_trip(Arena *arena, const char *text) {
    const char *once = printed(arena, must_read(arena, text));
    assert_string_equal(printed(arena, must_read(arena, once)), once);
    assert_string_equal(run_tool(arena, AS_LLVM_SEES_IT, once), run_tool(arena, AS_LLVM_SEES_IT, text));
}

static void every_kind_of_global_survives(void **state) {
    assert_round_trip(*state, file_text(*state, "tests/ir/module.ll"));
}

static void every_instruction_survives(void **state) {
    const char *text = file_text(*state, "tests/ir/instructions.ll");
    assert_round_trip(*state, text);
    bool seen[OP_COUNT] = {0};
    const Module *module = must_read(*state, text);
    FOR_EACH (function, &module->functions)
        FOR_EACH (block, &(*function)->blocks)
            FOR_EACH_INSTRUCTION (inst, *block) seen[inst->opcode] = true;
    for (Opcode opcode = 0; opcode < OP_COUNT; opcode++)
        if (!seen[opcode]) fail_msg("no %s in the sample", op_info[opcode].spelling);
}

static void what_clang_writes_survives(void **state) {
    static const char *const options[] = {
        "-O0 --target=x86_64-linux-gnu", "-O2 -g --target=aarch64-linux-gnu",
        "-O1 -g --target=x86_64-pc-windows-msvc", "-O1 -nogpulib --target=amdgcn-amd-amdhsa"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *command =
            arena_printf(*state, "clang-22 -S -emit-llvm -o - %s tests/ir/sample.cpp", options[i]);
        assert_round_trip(*state, run_tool(*state, command, ""));
    }
}

static void summaries_and_use_list_orders_are_read(void **state) {
    const char *text = run_tool(*state, "opt-22 -module-summary | llvm-dis-22",
                                "target triple = \"x86_64\" define void @\"f)\"() { ret void }");
    assert_contains(printed(*state, must_read(*state, text)), "^1 = gv: (name: \"f)\"");
    assert_round_trip(
        *state, "define i8 @f(i8 %x) { %y = add i8 %x, %x\n ret i8 %y\n uselistorder i8 %x, { 1, 0 } }");
}

static void constants_count_by_value_not_by_spelling(void **state) {
    assert_round_trip(
        *state,
        "define void @f(i8 %x) { switch i8 %x, label %a [i8 add (i8 1, i8 trunc (i9 2 to i8)), label %a]\n"
        "a: phi <2 x i8> [zeroinitializer, %0], [<i8 0, i8 0>, %0]\n"
        "phi <2 x i8> [splat (i8 1), %0], [<i8 1, i8 1>, %0]\n ret void }");
}

static void older_forms_are_read_as_todays(void **state) {
    const char *text = printed(*state, must_read(*state, file_text(*state, "tests/ir/typed_pointers.ll")));
    assert_contains(text, "[ptr null, ptr @visit]");
    assert_contains(text, "@visit(ptr byval(%node) captures(none)) memory(argmem: read)");
    assert_contains(text, "<1 x i64> @multimedia(ptr) memory(inaccessiblemem: readwrite)");
    assert_contains(text, "(ptr align 2 %bytes, ptr align 2 %p, i64 4, i1 false)");
    assert_contains(text, "%constexpr.2 = zext i1 %constexpr.1 to i32");
    assert_contains(text, "@llvm.ctlz.i32(i32 %constexpr.3, i1 false)");
    assert_contains(text, "[ %constexpr.4, %entry ], [ %constexpr.4, %entry ]");
    assert_contains(run_tool(*state, AS_LLVM_SEES_IT, text), "@llvm.vector.reduce.add.v2i8");
}

static void an_undeclared_intrinsic_is_declared_once_for_each_type(void **state) {
    const char *text =
        "define void @f() { call i8 @llvm.umin(i8 1, i8 2)\n call i16 @llvm.umin(i16 1, i16 2)\n"
        "call i8 @llvm.umin(i8 3, i8 4)\n call i8 @llvm.abs.i64(i8 3, i1 true)\n ret void }";
    const Module *module = must_read(*state, text);
    assert_int_equal(module->functions.count, 4);
    assert_int_equal(module->functions.items[2]->intrinsic, INTRINSIC_UMIN);
    assert_int_equal(module->functions.items[3]->intrinsic, INTRINSIC_ABS);
    assert_contains(run_tool(*state, AS_LLVM_SEES_IT, printed(*state, module)), "call i16 @llvm.umin.i16(");
}

static void an_intrinsic_loses_the_attributes_that_llvm_ignores(void **state) {
    assert_string_equal(
        printed(*state, must_read(*state, "declare range(i8 0, 2) i8 @llvm.ctpop.i8(i8 noundef) noreturn")),
        "declare i8 @llvm.ctpop.i8(i8)\n");
}

static void values_are_indexed_in_the_order_of_their_definitions(void **state) {
    const Module *module = must_read(
        *state, "define i8 @f(i8 %x) { br label %b\n a: ret i8 %y\n b: %y = add i8 %x, 1\n br label %a }");
    const Function *function = module->functions.items[0];
    const Instruction *ret = function->blocks.items[1]->first, *add = function->blocks.items[2]->first;
    assert_ptr_equal(inst_operand(ret, 0), add);
    assert_int_equal(ret->value.index, 2);
    assert_int_equal(add->value.index, 3);
    assert_int_equal(function->value_count, 5);
}

static void interposition_makes_an_initializer_uncertain(void **state) {
    const char *plain = "@g = constant i8 1",
               *flags = "!llvm.module.flags = !{!0} !0 = !{i32 1, !\"SemanticInterposition\", i32 1}";
    assert_true(global_has_final_initializer(module_find(must_read(*state, plain), STR("g"))));
    assert_false(global_has_final_initializer(
        module_find(must_read(*state, arena_printf(*state, "%s %s", plain, flags)), STR("g"))));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(every_kind_of_global_survives),
        IR_TEST(every_instruction_survives),
        IR_TEST(what_clang_writes_survives),
        IR_TEST(summaries_and_use_list_orders_are_read),
        IR_TEST(constants_count_by_value_not_by_spelling),
        IR_TEST(older_forms_are_read_as_todays),
        IR_TEST(an_undeclared_intrinsic_is_declared_once_for_each_type),
        IR_TEST(an_intrinsic_loses_the_attributes_that_llvm_ignores),
        IR_TEST(values_are_indexed_in_the_order_of_their_definitions),
        IR_TEST(interposition_makes_an_initializer_uncertain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

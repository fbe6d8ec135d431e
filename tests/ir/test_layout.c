/* Sizes, offsets and implied layouts, held against opt's. */
#include "tests/ir/reading.h"

#include <inttypes.h>

static void sizes_and_alignments_are_those_of_llvm(void **state) {
    static const char *const layouts[] = {"", "E-p:32:32-i64:64-a:32:64-f80:32",
                                          "e-p1:16:8-i8:8:32-i128:128-v96:32-f64:32:64"};
    static const char *const types[] = {"i1",
                                        "i24",
                                        "i64",
                                        "i129",
                                        "half",
                                        "double",
                                        "x86_fp80",
                                        "ptr",
                                        "ptr addrspace(1)",
                                        "<3 x i32>",
                                        "<9 x i1>",
                                        "[3 x i24]",
                                        "{}",
                                        "{ i8, i64, i8 }",
                                        "<{ i8, i64 }>",
                                        "{ i8, { i16, [0 x i128] }, ptr }"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Text text = {.arena = *state};
        text_printf(&text, "target datalayout = \"%s\"\n", layouts[i]);
        for (size_t j = 0; j < COUNT_OF(types); j++)
            text_printf(&text,
                        "@size%zu = global i64 ptrtoint (ptr getelementptr (%s, ptr null, i32 1) to i64)\n"
                        "define void @f%zu() { %%a%zu = alloca %s\n %%l%zu = load volatile %s, ptr %%a%zu\n "
                        "ret void }\n",
                        j, types[j], j, j, types[j], j, types[j], j);
        const char *by_llvm = run_tool(*state, "opt-22 -S -passes=globalopt", text.data);
        const Module *module = must_read(*state, text.data);
        FOR_EACH (function, &module->functions) {
            const Instruction *alloca = (*function)->blocks.items[0]->first;
            assert_contains(by_llvm,
                            arena_printf(*state, "@size%td = local_unnamed_addr global i64 %" PRIu64 "\n",
                                         function - module->functions.items,
                                         layout_alloc_size(&module->layout, alloca->element_type)));
            for (const Instruction *inst = alloca; inst->next; inst = inst->next) {
                Text line = {.arena = *state};
                print_instruction(&line, inst);
                assert_contains(by_llvm, arena_printf(*state, "%s\n", line.data));
            }
        }
    }
}

static void fields_are_padded_unless_packed(void **state) {
    const Module *module =
        must_read(*state, "@a = external global { i8, i32, i8 } @b = external global <{ i8, i32, i8 }>");
    assert_int_equal(layout_field_offset(&module->layout, module_find(module, STR("a"))->value_type, 2), 8);
    assert_int_equal(layout_field_offset(&module->layout, module_find(module, STR("b"))->value_type, 2), 5);
}

static void a_size_past_64_bits_saturates(void **state) {
    const Module *module = must_read(*state, "@a = external global { i8, [18446744073709551615 x i64] }");
    assert_int_equal(layout_alloc_size(&module->layout, module->globals.items[0]->value_type), UINT64_MAX);
}

static void a_triple_implies_the_layout_that_opt_gives(void **state) {
    static const char *const triples[] = {"x86_64-unknown-linux-gnu",
                                          "x86_64-apple-macosx",
                                          "x86_64-pc-windows-msvc",
                                          "x86_64-pc-linux-gnux32",
                                          "i686-pc-linux-gnu",
                                          "i686-pc-windows-msvc",
                                          "i686-w64-windows-gnu",
                                          "i386-apple-darwin",
                                          "aarch64-unknown-linux-gnu",
                                          "aarch64_be",
                                          "arm64-apple-ios",
                                          "aarch64-pc-windows-msvc",
                                          "arm64_32-apple-watchos",
                                          "armv7-none-eabi",
                                          "thumbv7-apple-ios",
                                          "thumbv7k-apple-watchos",
                                          "armeb-none-eabi",
                                          "amdgcn-amd-amdhsa",
                                          "r600",
                                          "nvptx",
                                          "nvptx64",
                                          "spirv32",
                                          "spirv64",
                                          "riscv32",
                                          "riscv64",
                                          "loongarch32",
                                          "loongarch64",
                                          "bpfeb",
                                          "wasm32",
                                          "wasm64",
                                          "powerpc64le-unknown-linux-gnu",
                                          "powerpc64-unknown-linux-gnu",
                                          "powerpc",
                                          "powerpcle",
                                          "s390x",
                                          "mips",
                                          "mipsel",
                                          "mips64",
                                          "mips64el",
                                          "mips64el-unknown-linux-gnuabin32",
                                          "sparc",
                                          "sparcv9",
                                          "avr",
                                          "msp430",
                                          "hexagon"};
    for (size_t i = 0; i < COUNT_OF(triples); i++) {
        const char *text = arena_printf(*state, "target triple = \"%s\"", triples[i]);
        assert_contains(
            run_tool(*state, "opt-22 -S", text),
            arena_printf(*state, "datalayout = \"%.*s\"", STR_ARG(must_read(*state, text)->layout.text)));
    }
}

static void a_given_triple_yields_only_to_a_stated_layout(void **state) {
    Source bare = {"t.ll", STR("target triple = \"x86_64\"")},
           stated = {"t.ll", STR("target datalayout = \"p:16:16\"")};
    Diag diag = {.arena = *state};
    assert_int_equal(
        layout_pointer(&module_read_for_triple(*state, &bare, STR("i686"), &diag)->layout, 0).width, 32);
    assert_int_equal(
        layout_pointer(&module_read_for_triple(*state, &stated, STR("i686"), &diag)->layout, 0).width, 16);
}

static void layouts_match_by_meaning(void **state) {
    const Layout *plain = &must_read(*state, "")->layout;
    assert_true(
        layouts_match(plain, &must_read(*state, "target datalayout = \"e-m:o-p:64:64-n32\"")->layout));
    assert_false(layouts_match(plain, &must_read(*state, "target datalayout = \"i64:64\"")->layout));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(sizes_and_alignments_are_those_of_llvm),
        IR_TEST(fields_are_padded_unless_packed),
        IR_TEST(a_size_past_64_bits_saturates),
        IR_TEST(a_triple_implies_the_layout_that_opt_gives),
        IR_TEST(a_given_triple_yields_only_to_a_stated_layout),
        IR_TEST(layouts_match_by_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

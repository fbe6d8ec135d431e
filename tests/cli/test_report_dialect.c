/* Alive2's dialect. Each translation is held against the same function in LLVM IR. */
#include "tests/cli/reports.h"

typedef struct {
    const char *header, *llvm, *alive2;
} Translation;

/* clang-format off */
static const Translation translations[] = {
    {"i8 @f(i8 noundef %x)", "%r = add nsw i8 %x, -16\nret i8 %r", "%#1 = add nsw i8 noundef %x, 240\nret i8 %#1"},
    {"<2 x i8> @f(<2 x i8> %x)",
     "%a = call <2 x i8> @llvm.uadd.sat.v2i8(<2 x i8> %x, <2 x i8> <i8 -1, i8 2>)\n"
     "%r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 poison, i32 1>\nret <2 x i8> %r",
     "%a = uadd_sat <2 x i8> %x, { 255, 2 }\n%r = shufflevector <2 x i8> %a, <2 x i8> poison, 4294967295, 1\nret <2 x i8> %r"},
    {"i8 @f(<2 x i8> %x)",
     "%a = call i8 @llvm.vector.reduce.or.v2i8(<2 x i8> %x)\n%b = call i8 @llvm.ctlz.i8(i8 %a, i1 true)\n"
     "%r = call i8 @llvm.fshl.i8(i8 %b, i8 1, i8 2)\nret i8 %r",
     "%a = reduce_or <2 x i8> %x\n%b = ctlz i8 %a, 1\n%r = fshl i8 %b, i8 1, i8 2\nret i8 %r"},
    {"i8 @f(i8 %x)", "%r = call range(i8 1, 4) i8 @llvm.ctpop.i8(i8 %x)\nret i8 %r",
     "%r = ctpop i8 %x\n%#range_0_%r = !range i8 %r, i8 1, i8 4\nret i8 %#range_0_%r"},
    {"i1 @f(i32 %x)",
     "%a = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 7)\n%r = extractvalue { i32, i1 } %a, 1\nret i1 %r",
     "%a = uadd_overflow i32 %x, 7\n%r = extractvalue {i32, i1, i24} %a, 1\nret i1 %r"},
    {"i1 @f(float noundef %x)", "%r = fcmp ninf olt float %x, 0x3FB99999A0000000\nret i1 %r", "%r = fcmp ninf olt float %x, 0x3dcccccd\nret i1 %r"},
    {"i1 @f(half noundef %x)",
     "%a = call half @llvm.copysign.f16(half 0xH3C00, half %x)\n%r = call i1 @llvm.is.fpclass.f16(half %a, i32 8)\nret i1 %r",
     "%a = copysign half 0x3c00, %x\n%r = is.fpclass half %a, i32 8\nret i1 %r"},
    {"double @f()", "ret double -1.5", "%r = fmin double -1.500000, 2.000000\nret double %r"},
    {"ptr @f(ptr %p, i64 %i)", "%r = getelementptr inbounds [3 x i32], ptr %p, i64 1, i64 %i\nret ptr %r",
     "%r = gep inbounds ptr %p, 12 x i64 1, 4 x i64 %i\nret ptr %r"},
    {"i8 @f(ptr %p)", "store i16 257, ptr %p, align 2\nret i8 1",
     "%s = alloca i64 2, align 2, dead\nstart_lifetime * %s\nmemset * %s align 2, i8 1, i64 2\n"
     "memcpy ptr %p align 2, ptr %s align 2, i64 2\n%r = load i8, * %s, align 1\nend_lifetime ptr %s\nret i8 %r"},
    {"i8 @f(i8 %x)", "%c = icmp eq i8 %x, -1\ncall void @llvm.assume(i1 %c)\nret i8 4",
     "switch i8 %x, label %#1 [\n  i8 255, label %2\n]\n#1:\nassume i1 0\n%2:\n%r = phi i8 [ 4, %#0 ]\nret i8 %r"},
    {"i8 @f(i8 %x)", "call void @llvm.assume(i1 true) [\"noundef\"(i8 %x)]\nret i8 %x", "assume_welldefined i8 %x\n%r = freeze i8 %x\nret i8 %r"},
};
/* clang-format on */

static void each_translation_refines_its_original_and_is_refined_by_it(void **state) {
    Text report = {.arena = test_arena(state)};
    for (size_t i = 0; i < COUNT_OF(translations); i++) {
        const Translation *t = &translations[i];
        const char *llvm = arena_printf(report.arena, "define %s {\n%s\n}\n", t->header, t->llvm);
        const char *alive2 = arena_printf(report.arena, "define %s {\n#0:\n%s\n}\n", t->header, t->alive2);
        text_printf(&report, "```\n%s```\n```\n=>\n%s```\n", llvm, alive2);
        text_printf(&report, "```\n%s```\nOutput:\n```\n%s```\n", alive2, llvm);
    }
    ASSERT_RAN(READ(report.data), 0, arena_printf(report.arena, ": %zu valid", 2 * COUNT_OF(translations)));
}

#define PRINTED(source, target) "----------------------------------------\n" source "=>\n" target

static void a_counterexample_in_the_text_is_skipped(void **state) {
    ASSERT_VERDICTS(
        PRINTED(FUNCTION("f", "umax i8 %x, 3"),
                FUNCTION("f", "smax i8 %x, 3")) "Transformation doesn't verify!\n\nExample:\ni8 %x = #x80 "
                                                "(128, -128)\n\nSource:\ni8 %r = #x80\n",
        "invalid lines 2 and 7");
    ASSERT_VERDICTS(FUNCTION("f", "umax i8 %x, 3") "=>\n" FUNCTION("f", "umax i8 3, %x"),
                    "valid lines 1 and 6");
}

#define USES_MEMORY(attributes, result)                                                                  \
    "declare i8 @g(ptr)\n@c = constant 2 bytes, align 1\n@v = global 4 bytes, align 4\n"                 \
    "define i8 @f(ptr nocapture noread nowrite %p)" attributes                                           \
    " {\ninit:\n  store [2 x i8] { 5, 6 }, ptr @c, align 1\n  br label %#0\n#0:\n"                       \
    "  %a = call i8 @g(noundef ptr @v) nofree willreturn memory(argmem: read)\n  %b = load i8, ptr @c, " \
    "align 1\n  ret i8 " result "\n}\n"

static void globals_calls_and_attributes_keep_their_meaning(void **state) {
    ASSERT_RAN(READ(PRINTED(USES_MEMORY("", "%b"), USES_MEMORY(" nofree noundef willreturn", "5"))), 0,
               "assumes no call unwinds");
    ASSERT_RAN(READ(PRINTED(USES_MEMORY("", "%b"), USES_MEMORY("", "6"))), 1,
               "returns 6 where the source returns 5");
    ASSERT_RAN(READ(PRINTED(USES_MEMORY("", "%a"), USES_MEMORY(" noundef", "%a"))), 1, "invalid");
}

static void what_has_no_translation_is_unknown(void **state) {
    ASSERT_RAN(READ(PRINTED(FUNCTION("f", "add i8 %#0, 1, rounding=dynamic"), PLAIN)), 3,
               "Alive2's 'rounding' has no faithful translation to LLVM IR (line 3)");
    ASSERT_RAN(READ(PRINTED(FUNCTION("f", "extractvalue {i8, i24, i32} %#0, 2"), PLAIN)), 3,
               "a field may be padding");
}

static void a_proof_of_what_alive2_refutes_may_be_about_another_layout(void **state) {
    const char *pair = PRINTED("define ptr @f(ptr %p) {\n#0:\n%r = gep ptr %p, 1 x i64 0\nret ptr %r\n}\n",
                               "define ptr @f(ptr %p) {\n#0:\nret ptr %p\n}\n");
    ASSERT_RAN(READ(pair), 0, "assumes pointers have 64 bits");
    ASSERT_RAN(READ(arena_printf(test_arena(state), "%sTransformation doesn't verify!\n", pair)), 3,
               "does not print the data layout");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(each_translation_refines_its_original_and_is_refined_by_it),
        IN_A_FOLDER(a_counterexample_in_the_text_is_skipped),
        IN_A_FOLDER(globals_calls_and_attributes_keep_their_meaning),
        IN_A_FOLDER(what_has_no_translation_is_unknown),
        IN_A_FOLDER(a_proof_of_what_alive2_refutes_may_be_about_another_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

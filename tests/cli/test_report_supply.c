/* What a report leaves out is supplied, is said, and makes no verdict look surer than it is. */
#include "tests/cli/reports.h"

#define WITH_POINTERS(attributes, body) "define i8 @f(ptr %p, ptr %q) " attributes " {\n" body "\n}\n"

static void intrinsics_need_no_assumption(void **state) {
    Ran ran = READ(FUNCTION("f", "call i8 @llvm.umax.i8(i8 %x, i8 0) #3") FUNCTION("f", "add i8 %x, 0"));
    ASSERT_RAN(ran, 0, "valid");
    ASSERT_HAS(ran.err, "declared the intrinsic @llvm.umax.i8");
    ASSERT_HAS(ran.err, "dropped #3");
    ASSERT_LACKS(ran.out, "assumes");
}

static void an_undeclared_callee_is_an_assumption(void **state) {
    Ran ran = REPORT(FUNCTION("f", "call fastcc i8 @g(i8 signext %x, ptr null)")
                         FUNCTION("f", "call fastcc i8 @g(i8 signext 0, ptr null)"),
                     "--json");
    assert_int_equal(ran.status, 1);
    ASSERT_HAS(ran.err, "supplied 'declare fastcc i8 @g(i8 signext, ptr)'");
    ASSERT_HAS(json_at(state, json_lines(state, ran), "0.assumptions"),
               "@g, which the report does not declare");
}

#define CALL "call void @g()\n"
#define DIVIDE "%r = udiv i8 1, %x\n"
#define CALLER(body) "define i8 @f(i8 noundef %x) {\n" body "ret i8 %r\n}\n"

static void a_change_that_attributes_could_allow_is_unknown(void **state) {
    ASSERT_VERDICTS(CALLER(CALL DIVIDE) CALLER(DIVIDE), "unknown lines 1 and 6");
    ASSERT_VERDICTS(CALLER(CALL DIVIDE) CALLER(DIVIDE CALL), "unknown lines 1 and 6");
    ASSERT_VERDICTS("declare void @g() #1\n" CALLER(CALL DIVIDE) CALLER(DIVIDE CALL),
                    "unknown lines 2 and 7");
    ASSERT_VERDICTS("declare void @g()\n" CALLER(CALL DIVIDE) CALLER(DIVIDE CALL), "invalid lines 2 and 7");
}

static void a_declaration_must_fit_every_call(void **state) {
    ASSERT_RAN(READ(CALLER(CALL "%r = call i8 @g(i8 1)\n") CALLER(CALL "%r = call i8 @g(i8 2)\n")), 3,
               "does not show the type of @g");
}

static void an_undeclared_global_may_be_a_constant(void **state) {
    ASSERT_RAN(READ(FUNCTION("f", "load i8, ptr @g") FUNCTION("f", "add i8 2, 3")), 3, "unknown: @f");
    ASSERT_RAN(
        READ("@g = constant i8 5\nThen:\n" FUNCTION("f", "load i8, ptr @g") FUNCTION("f", "add i8 2, 3")), 0,
        "valid");
    ASSERT_RAN(READ(WITH_POINTERS("", "store i8 1, ptr @g\nret i8 0")
                        WITH_POINTERS("", "store i8 2, ptr @g\nret i8 0")),
               1, "assumes @g, which the report does not declare, is a variable");
}

#define FIELD "%a = getelementptr inbounds %struct.S, ptr %p, i64 0, i32 1\n%v = load i8, ptr %a\n"

static void a_type_gets_the_fields_that_are_used(void **state) {
    ASSERT_RAN(READ(WITH_POINTERS("", FIELD "ret i8 %v") WITH_POINTERS("", FIELD "ret i8 0")), 1,
               "is laid out as { i64, i8 }");
    ASSERT_RAN(READ(WITH_POINTERS("", FIELD "ret i8 %v") WITH_POINTERS(
                   "", "%a = getelementptr i8, ptr %p, i64 4\n%v = load i8, ptr %a\nret i8 %v")),
               3, "what the report leaves out about %struct.S");
    Ran ran = READ("define i8* @f(%T* %p) {\n%r = bitcast %T* %p to i8*\nret i8* %r\n}\ndefine i8* @f(%T* "
                   "%p) {\nret i8* null\n}\n");
    ASSERT_RAN(ran, 1, "invalid");
    ASSERT_HAS(ran.err, "supplied '%T = type opaque'");
}

#define TWO_STORES "store i8 1, ptr %p, !tbaa !5\nstore i8 2, ptr %q, !tbaa !7\n"
#define RELOAD WITH_POINTERS("", TWO_STORES "%v = load i8, ptr %p, !tbaa !5, !dbg !9\nret i8 %v")

static void dangling_alias_tags_refute_only_what_no_tags_would_allow(void **state) {
    ASSERT_RAN(READ(RELOAD WITH_POINTERS("", TWO_STORES "ret i8 1")), 3, "alias tags");
    Ran ran =
        READ(RELOAD WITH_POINTERS("", TWO_STORES "#dbg_value(i8 3, !4, !DIExpression(), !9)\nret i8 3"));
    ASSERT_RAN(ran, 1, "assumes the !tbaa nodes that the report leaves out do not matter");
    ASSERT_HAS(ran.err, "dropped !dbg");
    ASSERT_HAS(ran.err, "dropped debug records");
}

static void a_dangling_range_leaves_a_mismatch_unknown(void **state) {
    const char *ranged = WITH_POINTERS("", "%v = load i8, ptr %p, !range !0\nret i8 %v"),
               *zero = WITH_POINTERS("", "ret i8 0");
    Arena *arena = test_arena(state);
    ASSERT_RAN(READ(arena_printf(arena, "%s%s", ranged, zero)), 3, "the input's !range !0");
    ASSERT_RAN(READ(arena_printf(arena, "%s!0 = !{i8 0, i8 1}\n%s", ranged, zero)), 0, "valid");
    ASSERT_VERDICTS(WITH_POINTERS("", "%v = load i8, ptr %p\nret i8 %v")
                        WITH_POINTERS("", "%v = load i8, ptr %p, !noundef !3\nret i8 %v"),
                    "invalid lines 1 and 5");
}

#define SPINS(attributes) WITH_POINTERS(attributes, "br label %loop\nloop:\nbr label %loop")

static void a_dangling_group_may_promise_progress(void **state) {
    ASSERT_VERDICTS(SPINS("") WITH_POINTERS("", "ret i8 0"), "invalid lines 1 and 6");
    ASSERT_VERDICTS(SPINS("#0") WITH_POINTERS("#0", "ret i8 0"), "unknown lines 1 and 6");
    ASSERT_RAN(READ("; Function Attrs: mustprogress\n" SPINS("#0") WITH_POINTERS("#0", "ret i8 0")), 0,
               "assumes #0 holds just what");
}

static void borrowed_declarations_keep_their_own_groups(void **state) {
    ASSERT_VERDICTS(FENCED("declare void @g() #0\nattributes #0 = { nounwind willreturn }\n" CALLER(
                        CALL DIVIDE)) FENCED("attributes #0 = { cold }\n" CALLER(DIVIDE CALL)),
                    "valid lines 4 and 12");
}

#define FIRST_BYTE FUNCTION("f", "extractelement <2 x i8> bitcast (i16 1 to <2 x i8>), i32 0")

static void the_target_comes_from_the_other_side_or_the_command(void **state) {
    ASSERT_VERDICTS(FIRST_BYTE FUNCTION("f", "add i8 0, 0"), "invalid lines 1 and 5");
    ASSERT_VERDICTS(FIRST_BYTE "target datalayout = \"E\"\n" FUNCTION("f", "add i8 0, 0"),
                    "valid lines 1 and 6");
    ASSERT_VERDICTS(FIRST_BYTE "opt -O2 -mtriple=s390x-linux-gnu\n" FUNCTION("f", "add i8 0, 0"),
                    "valid lines 1 and 6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(intrinsics_need_no_assumption),
        IN_A_FOLDER(an_undeclared_callee_is_an_assumption),
        IN_A_FOLDER(a_change_that_attributes_could_allow_is_unknown),
        IN_A_FOLDER(a_declaration_must_fit_every_call),
        IN_A_FOLDER(an_undeclared_global_may_be_a_constant),
        IN_A_FOLDER(a_type_gets_the_fields_that_are_used),
        IN_A_FOLDER(dangling_alias_tags_refute_only_what_no_tags_would_allow),
        IN_A_FOLDER(a_dangling_range_leaves_a_mismatch_unknown),
        IN_A_FOLDER(a_dangling_group_may_promise_progress),
        IN_A_FOLDER(borrowed_declarations_keep_their_own_groups),
        IN_A_FOLDER(the_target_comes_from_the_other_side_or_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

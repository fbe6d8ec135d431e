/* What the walk proves by itself, each beside the nearest pair that is wrong. */
#include "semantics/pace/pace.h"
#include "tests/semantics/harness.h"

#define PRELUDE                                                                                             \
    "declare void @event(i8)\ndeclare void @keep(ptr)\ndeclare i32 @personality(...)\n"                     \
    "!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.mustprogress\"}\n"                                        \
    "!2 = !{!\"root\"}\n!3 = !{!\"a\", !2, i64 0}\n!4 = !{!\"b\", !2, i64 0}\n!5 = !{!3, !3, i64 0}\n!6 = " \
    "!{!4, !4, i64 0}\n"

static bool keeps_pace(void **state, const char *others, const char *source, const char *target) {
    Arena *arena = &((Harness *)*state)->arena;
    const char *head = "(i8 %x, i1 %c, ptr %p, ptr %q) personality ptr @personality {\nstart:\n";
    const Module *module =
        must_read(arena, arena_printf(arena, "%s\n" PRELUDE "define i8 @src%s%s\n}\ndefine i8 @tgt%s%s\n}\n",
                                      others, head, source, head, target));
    return functions_keep_pace(function_named(module, "src"), function_named(module, "tgt")) != SAMENESS_NONE;
}

#define ONLY_THE_FIRST(others, source, right, wrong)            \
    do {                                                        \
        assert_true(keeps_pace(state, others, source, right));  \
        assert_false(keeps_pace(state, others, source, wrong)); \
    } while (0)

static void a_reused_value_has_no_more_flags(void **state) {
    ONLY_THE_FIRST("", "%a = add nsw i8 %x, 1 call void @event(i8 %a) %b = add i8 %x, 1 ret i8 %b",
                   "%a = add i8 %x, 1 call void @event(i8 %a) ret i8 %a",
                   "%a = add nsw i8 %x, 1 call void @event(i8 %a) ret i8 %a");
}

static void a_branch_may_become_a_select_but_not_come_from_one(void **state) {
    const char *branch = "br i1 %c, label %a, label %b a: ret i8 %x b: ret i8 0",
               *select = "%r = select i1 %c, i8 %x, i8 0 ret i8 %r";
    assert_true(keeps_pace(state, "", branch, select));
    assert_false(keeps_pace(state, "", select, branch));
}

#define ENDS "a: ret i8 1 b: ret i8 0"

static void joined_conditions_keep_poison_in_check(void **state) {
    ONLY_THE_FIRST(
        "", "br i1 %c, label %n, label %b n: %d = icmp eq i8 %x, 0 br i1 %d, label %a, label %b " ENDS,
        "%d = icmp eq i8 %x, 0 %e = select i1 %c, i1 %d, i1 false br i1 %e, label %a, label %b " ENDS,
        "%d = icmp eq i8 %x, 0 %e = and i1 %c, %d br i1 %e, label %a, label %b " ENDS);
}

static void a_switch_needs_more_than_a_defined_comparison(void **state) {
    const char *compares = "%o = or i8 %x, 1 %d = icmp eq i8 %o, 0 br i1 %d, label %a, label %b " ENDS,
               *switches = "%o = or i8 %x, 1 switch i8 %o, label %b [ i8 0, label %a ] " ENDS;
    assert_true(keeps_pace(state, "", switches, compares));
    assert_false(keeps_pace(state, "", compares, switches));
}

static void one_choice_is_not_made_twice(void **state) {
    ONLY_THE_FIRST("", "%f = freeze i8 %x %r = sub i8 %f, %f ret i8 %r",
                   "%f = freeze i8 %x br label %n n: %r = sub i8 %f, %f ret i8 %r",
                   "%f = freeze i8 %x %g = freeze i8 %x %r = sub i8 %f, %g ret i8 %r");
}

static void what_can_trap_stays_behind_its_guard(void **state) {
    ONLY_THE_FIRST(
        "", "br i1 %c, label %n, label %b n: %r = udiv i8 %x, 3 %s = udiv i8 %r, %x ret i8 %s b: ret i8 0",
        "%r = udiv i8 %x, 3 br i1 %c, label %n, label %b n: %s = udiv i8 %r, %x ret i8 %s b: ret i8 0",
        "%r = udiv i8 %x, 3 %s = udiv i8 %r, %x br i1 %c, label %n, label %b n: ret i8 %s b: ret i8 0");
    ONLY_THE_FIRST("",
                   "%l = alloca i8 call void @keep(ptr %l) br i1 %c, label %n, label %b n: %r = load i8, ptr "
                   "%l ret i8 %r b: ret i8 0",
                   "%l = alloca i8 call void @keep(ptr %l) %v = load i8, ptr %l %r = select i1 %c, i8 %v, i8 "
                   "0 ret i8 %r",
                   "%l = alloca i8 call void @keep(ptr %l) %w = load i16, ptr %l, align 1 %v = load i8, ptr "
                   "%l %r = select i1 %c, i8 %v, i8 0 ret i8 %r");
}

static void a_load_passes_only_stores_that_miss_it(void **state) {
    const char *late = "store i8 1, ptr %q, !tbaa !6 %r = load i8, ptr %p, !tbaa !5 ret i8 %r",
               *early = "%r = load i8, ptr %p, !tbaa !5 store i8 1, ptr %q, !tbaa !6 ret i8 %r";
    assert_true(keeps_pace(state, "", late, early));
    assert_false(keeps_pace(state, "", "store i8 1, ptr %q, !tbaa !6 %r = load i8, ptr %p ret i8 %r", early));
    assert_false(keeps_pace(state, "", "call void @event(i8 0) memory(none) %r = load i8, ptr %p ret i8 %r",
                            "%r = load i8, ptr %p call void @event(i8 0) memory(none) ret i8 %r"));
}

static void a_stored_value_outlasts_a_call_only_out_of_its_reach(void **state) {
#define STORED(argument, result) \
    "%l = alloca [2 x i8] store i8 %x, ptr %l call void @keep(ptr " argument ") " result
    assert_true(
        keeps_pace(state, "", STORED("%p", "%r = load i8, ptr %l ret i8 %r"), STORED("%p", "ret i8 %x")));
    assert_false(
        keeps_pace(state, "", STORED("%l", "%r = load i8, ptr %l ret i8 %r"), STORED("%l", "ret i8 %x")));
}

#define COUNTS_TO(limit)                                                                                \
    "br label %l l: %i = phi i8 [ 0, %start ], [ %n, %l ] %n = add i8 %i, 2 %d = icmp eq i8 %n, " limit \
    " br i1 %d, label %e, label %l"

static void a_counter_in_memory_is_a_phi(void **state) {
    ONLY_THE_FIRST(
        "",
        "%s = alloca i8 store i8 0, ptr %s br label %l l: %i = load i8, ptr %s %n = add i8 %i, 2 store i8 "
        "%n, ptr %s %d = icmp eq i8 %n, %x br i1 %d, label %e, label %l e: %r = load i8, ptr %s ret i8 %r",
        COUNTS_TO("%x") " e: ret i8 %n", COUNTS_TO("%x") " e: ret i8 %i");
}

static void a_step_that_wraps_is_not_taken_for_another_place(void **state) {
    const char *source = "%s = alloca i8 %w = getelementptr i8, ptr %s, i32 65536 store i8 0, ptr %s store "
                         "i8 1, ptr %w %r = load i8, ptr %s ret i8 %r";
    assert_false(keeps_pace(state, "target datalayout = \"p:16:16\"", source, "ret i8 0"));
}

static void a_loop_neither_comes_nor_goes_nor_gains_a_promise(void **state) {
    const char *loops = COUNTS_TO("%x") " e: ret i8 0",
               *promises = COUNTS_TO("%x") ", !llvm.loop !0 e: ret i8 0";
    ONLY_THE_FIRST("", loops, loops, "ret i8 0");
    assert_false(keeps_pace(state, "", "ret i8 0", loops));
    assert_false(keeps_pace(state, "", COUNTS_TO("3") " e: ret i8 0", "ret i8 0"));
    assert_true(keeps_pace(state, "", promises, loops));
    assert_false(keeps_pace(state, "", loops, promises));
#define NEST(inner, outer)                                                                  \
    "br label %o o: br label %l l: %v = load i1, ptr %p br i1 %v, label %l, label %m" inner \
    " m: br i1 %c, label %o, label %e" outer " e: ret i8 0"
    ONLY_THE_FIRST("", NEST(", !llvm.loop !0", ""), NEST(", !llvm.loop !0", ""), NEST("", ", !llvm.loop !0"));
}

static void an_inlined_call_is_no_tail_call(void **state) {
    ONLY_THE_FIRST("define void @f(ptr %a) { tail call void @keep(ptr %a) ret void }",
                   "%l = alloca i8 call void @f(ptr %l) ret i8 0",
                   "%l = alloca i8 call void @keep(ptr %l) ret i8 0",
                   "%l = alloca i8 tail call void @keep(ptr %l) ret i8 0");
}

static void an_inlined_alloca_starts_anew_and_lasts_the_call(void **state) {
#define START "call void @llvm.lifetime.start.p0(ptr %a) "
#define END "call void @llvm.lifetime.end.p0(ptr %a) "
#define REPEATED(body) "%a = alloca i8 br label %l l: " body " br i1 %c, label %l, label %e e: ret i8 0"
    const char *callee = "define void @f() { %a = alloca i8 call void @keep(ptr %a) ret void }",
               *source = "br label %l l: call void @f() br i1 %c, label %l, label %e e: ret i8 0";
    ONLY_THE_FIRST(callee, source, REPEATED(START "call void @keep(ptr %a) " END),
                   REPEATED("call void @keep(ptr %a) "));
    assert_false(keeps_pace(state, callee, source, REPEATED(START END "call void @keep(ptr %a) ")));
}

static void a_call_inlined_at_an_invoke_unwinds_to_its_handler(void **state) {
#define CAUGHT " to label %a unwind label %h a: ret i8 0 h: %e = landingpad ptr catch ptr null ret i8 1"
    ONLY_THE_FIRST("define void @f() { call void @event(i8 0) ret void }", "invoke void @f()" CAUGHT,
                   "invoke void @event(i8 0)" CAUGHT, "call void @event(i8 0) ret i8 0");
}

static void arithmetic_may_change_but_not_use_undef_again(void **state) {
    ONLY_THE_FIRST("", "%r = mul i8 %x, 2 ret i8 %r", "%r = shl i8 %x, 1 ret i8 %r",
                   "%r = add i8 %x, %x ret i8 %r");
}

static void a_flag_is_earned_on_the_path_that_shows_it(void **state) {
#define GUARDED(test, flags) \
    "%d = icmp " test " br i1 %d, label %a, label %b a: %r = add " flags " i8 %x, 1 ret i8 %r b: ret i8 0"
    ONLY_THE_FIRST("", GUARDED("ule i8 %x, 127", ""), GUARDED("sgt i8 %x, -1", "nuw"),
                   GUARDED("sgt i8 %x, -1", "nsw"));
}

static void a_branch_goes_only_if_it_is_never_taken(void **state) {
#define NESTED(mask)        \
    "%m = and i8 %x, " mask \
    " %d = icmp ugt i8 %m, 7 br i1 %d, label %a, label %b a: call void @event(i8 0) ret i8 1 b: ret i8 0"
    assert_true(keeps_pace(state, "", NESTED("7"), "ret i8 0"));
    assert_false(keeps_pace(state, "", NESTED("8"), "ret i8 0"));
}

static void an_address_is_its_offset_however_it_is_spelled(void **state) {
#define LOADS(step) "%a = getelementptr " step " %r = load i8, ptr %a ret i8 %r"
    ONLY_THE_FIRST("", LOADS("inbounds {i32, i8}, ptr %p, i32 1, i32 1"),
                   LOADS("inbounds nuw i8, ptr %p, i64 12"), LOADS("inbounds nuw i8, ptr %p, i64 9"));
}

static void nonnull_follows_an_access_or_a_test(void **state) {
#define STORES_AND_KEEPS(first, second) \
    "store i8 0, ptr %p call void @keep(ptr " first " %p) call void @keep(ptr " second " %q) ret i8 0"
    ONLY_THE_FIRST("", STORES_AND_KEEPS("", ""), STORES_AND_KEEPS("nonnull", ""),
                   STORES_AND_KEEPS("", "nonnull"));
#define TESTS(then, otherwise)                                                                             \
    "%d = icmp ne ptr %p, null br i1 %d, label %a, label %b a: call void @keep(ptr " then " %p) ret i8 0 " \
    "b: call void @keep(ptr " otherwise " %p) ret i8 1"
    ONLY_THE_FIRST("", TESTS("", ""), TESTS("nonnull", ""), TESTS("", "nonnull"));
}

static void a_fill_earns_only_the_bytes_that_it_writes(void **state) {
#define FILLS(attrs, size) \
    "call void @llvm.memset.p0.i8(ptr " attrs " %p, i8 0, i8 " size ", i1 false) ret i8 0"
    ONLY_THE_FIRST("", FILLS("", "4"), FILLS("noundef nonnull dereferenceable(4)", "4"),
                   FILLS("dereferenceable(5)", "4"));
    assert_false(keeps_pace(state, "", FILLS("", "%x"), FILLS("noundef", "%x")));
}

static void a_tail_call_cannot_come_to_the_stack(void **state) {
#define CALLS(use, marker) \
    "%l = alloca i8 " use " " marker " call void @event(i8 0) %r = load i8, ptr %l ret i8 %r"
    assert_true(keeps_pace(state, "", CALLS("store i8 1, ptr %l", ""), CALLS("store i8 1, ptr %l", "tail")));
    assert_false(
        keeps_pace(state, "", CALLS("store ptr %l, ptr %p", ""), CALLS("store ptr %l, ptr %p", "tail")));
#define SHOWS_LATER(marker, next)                                                                   \
    "%l = alloca i8 br label %b b: " marker " call void @event(i8 0) call void @keep(ptr %l) " next \
    " e: ret i8 0"
    assert_true(keeps_pace(state, "", SHOWS_LATER("", "br label %e"), SHOWS_LATER("tail", "br label %e")));
#define AGAIN "br i1 %c, label %b, label %e"
    assert_false(keeps_pace(state, "", SHOWS_LATER("", AGAIN), SHOWS_LATER("tail", AGAIN)));
}

static bool keeps_pace_across(void **state, const char *before, const char *after) {
    Arena *arena = &((Harness *)*state)->arena;
    return functions_keep_pace(function_named(must_read(arena, before), "f"),
                               function_named(must_read(arena, after), "f")) != SAMENESS_NONE;
}

static void a_call_is_nounwind_in_a_function_that_is(void **state) {
#define UNWINDS(own, call) "declare void @g() define void @f() " own " { call void @g() " call " ret void }"
    assert_true(keeps_pace_across(state, UNWINDS("nounwind", ""), UNWINDS("nounwind", "nounwind")));
    assert_false(keeps_pace_across(state, UNWINDS("", ""), UNWINDS("", "nounwind")));
}

static void a_callee_may_gain_what_its_own_check_must_earn(void **state) {
#define CALLER "define void @f(ptr %p) { call void @g(ptr %p) ret void } "
    const char *before = CALLER "define void @g(ptr %p) { ret void }";
    assert_true(
        keeps_pace_across(state, before, CALLER "define void @g(ptr readnone %p) nounwind { ret void }"));
    assert_false(keeps_pace_across(state, before, CALLER "define void @g(ptr noundef %p) { ret void }"));
    assert_false(
        keeps_pace_across(state, CALLER "declare void @g(ptr)", CALLER "declare void @g(ptr) nounwind"));
    assert_false(keeps_pace_across(state, CALLER "define weak void @g(ptr %p) { ret void }",
                                   CALLER "define weak void @g(ptr %p) nounwind { ret void }"));
}

static void a_convention_changes_only_with_all_its_calls(void **state) {
#define CONVENTION(linkage, own, call, rest)                                          \
    "define " linkage " " own " void @g() { ret void } define void @f() { call " call \
    " void @g() ret void } " rest
    const char *before = CONVENTION("internal", "", "", "");
    assert_true(keeps_pace_across(state, before, CONVENTION("internal", "fastcc", "fastcc", "")));
    assert_false(keeps_pace_across(state, before, CONVENTION("internal", "fastcc", "", "")));
    assert_false(keeps_pace_across(state, before, CONVENTION("internal", "", "fastcc", "")));
    assert_false(
        keeps_pace_across(state, before, CONVENTION("internal", "fastcc", "fastcc", "@t = global ptr @g")));
    assert_false(
        keeps_pace_across(state, CONVENTION("", "", "", ""), CONVENTION("", "fastcc", "fastcc", "")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reused_value_has_no_more_flags),
        cmocka_unit_test(a_branch_may_become_a_select_but_not_come_from_one),
        cmocka_unit_test(joined_conditions_keep_poison_in_check),
        cmocka_unit_test(a_switch_needs_more_than_a_defined_comparison),
        cmocka_unit_test(one_choice_is_not_made_twice),
        cmocka_unit_test(what_can_trap_stays_behind_its_guard),
        cmocka_unit_test(a_load_passes_only_stores_that_miss_it),
        cmocka_unit_test(a_stored_value_outlasts_a_call_only_out_of_its_reach),
        cmocka_unit_test(a_counter_in_memory_is_a_phi),
        cmocka_unit_test(a_step_that_wraps_is_not_taken_for_another_place),
        cmocka_unit_test(a_loop_neither_comes_nor_goes_nor_gains_a_promise),
        cmocka_unit_test(an_inlined_call_is_no_tail_call),
        cmocka_unit_test(an_inlined_alloca_starts_anew_and_lasts_the_call),
        cmocka_unit_test(a_call_inlined_at_an_invoke_unwinds_to_its_handler),
        cmocka_unit_test(arithmetic_may_change_but_not_use_undef_again),
        cmocka_unit_test(a_flag_is_earned_on_the_path_that_shows_it),
        cmocka_unit_test(a_branch_goes_only_if_it_is_never_taken),
        cmocka_unit_test(an_address_is_its_offset_however_it_is_spelled),
        cmocka_unit_test(nonnull_follows_an_access_or_a_test),
        cmocka_unit_test(a_fill_earns_only_the_bytes_that_it_writes),
        cmocka_unit_test(a_tail_call_cannot_come_to_the_stack),
        cmocka_unit_test(a_call_is_nounwind_in_a_function_that_is),
        cmocka_unit_test(a_callee_may_gain_what_its_own_check_must_earn),
        cmocka_unit_test(a_convention_changes_only_with_all_its_calls),
    };
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}

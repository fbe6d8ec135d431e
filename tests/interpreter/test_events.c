#include "tests/interpreter/story.h"

static void the_target_has_the_sources_events_in_their_order(void **state) {
    Story story = {.prelude = "declare void @g(i8); declare void @h(i8)",
                   .source = "call void @g(i8 1); call void @h(i8 2); ret void"};
    EXPECT_VERDICT(story, story.source, "allowed");
    EXPECT_VERDICT(story, "call void @g(i8 1); ret void", "call missing");
    EXPECT_VERDICT(story, "call void @g(i8 1); call void @h(i8 2); call void @h(i8 2); ret void",
                   "call added");
    EXPECT_VERDICT(story, "call void @h(i8 2); call void @g(i8 1); ret void", "call other");
    EXPECT_VERDICT(story, "call void @g(i8 signext 1); call void @h(i8 2); ret void", "call other");
    EXPECT_VERDICT(story, "call void @g(i8 1); call void @h(i8 3); ret void", "call argument");
    EXPECT_VERDICT(story, "call fastcc void @g(i8 1); ret void", "ub");
}

static void a_mismatch_names_its_happenings_and_its_poison(void **state) {
    Story story = {.prelude = "declare void @g(ptr, <2 x i8>)",
                   .source = "call void @g(ptr %p, <2 x i8> <i8 1, i8 -128>); ret void"};
    Replay replay = replay_story(
        *state, &story,
        "%v = add nsw <2 x i8> <i8 0, i8 127>, splat (i8 1); call void @g(ptr %p, <2 x i8> %v); ret void");
    const Counterexample *example = &replay.counterexample;
    assert_string_equal(verdict_text(*state, &replay), "call argument");
    assert_ptr_equal(example->source_happening, example->source.happenings.items);
    assert_ptr_equal(example->target_happening, example->target.happenings.items);
    assert_int_equal(example->argument, 1);
    assert_int_equal(example->lane, 1);
    assert_int_equal(example->poison->flag, FLAG_NSW);
}

static void an_argument_refines_and_varies_no_more(void **state) {
    Story story = {.prelude = "declare void @g(i32)", .source = "call void @g(i32 undef); ret void"};
    EXPECT_VERDICT(story, "call void @g(i32 123456); ret void", "allowed");
    EXPECT_VERDICT(story, "call void @g(i32 poison); ret void", "call argument");
    story.source = "%x = freeze i32 undef; call void @g(i32 %x); ret void";
    EXPECT_VERDICT(story, "call void @g(i32 123456); ret void", "allowed");
    EXPECT_VERDICT(story, "call void @g(i32 undef); ret void", "call argument");
}

static void a_wide_choice_of_the_source_is_no_mismatch_unless_a_bit_is_steady(void **state) {
    Story story = {.prelude = "declare void @g(i32)",
                   .source = "%x = mul i32 undef, 6; call void @g(i32 %x); ret void"};
    EXPECT_VERDICT(story, "call void @g(i32 1234567); ret void", "call argument");
    EXPECT_VERDICT(story, "call void @g(i32 1234568); ret void", "a choice that the source makes*");
}

static void a_nan_is_not_held_against_a_sampled_one(void **state) {
    Story story = {.prelude = "declare void @g(float)",
                   .source = "%u = freeze i32 poison; %a = fadd float 0x7FF0002000000000, 1.0; %b = fadd "
                             "float %a, 1.0; call void @g(float %b); ret void"};
    EXPECT_VERDICT(story, "call void @g(float 1.0); ret void", "call argument");
    Replay replay = replay_story(*state, &story, "call void @g(float 0x7FF0002000000000); ret void");
    assert_int_equal(replay.status, REPLAY_INCONCLUSIVE);
}

static void a_source_that_is_undefined_later_excuses_its_events(void **state) {
    Story story = {.prelude = "declare void @g()", .source = "call void @g(); unreachable"};
    EXPECT_VERDICT(story, "ret void", "allowed");
    story.outside = "0 never";
    EXPECT_VERDICT(story, "ret void", "call missing");
}

static void a_callee_that_is_noreturn_needs_no_deed(void **state) {
    Story story = {.prelude = "declare void @g() noreturn", .source = "call void @g(); unreachable"};
    EXPECT_VERDICT(story, story.source, "allowed");
    EXPECT_DEFINED(story);
}

static void a_division_moves_above_a_call_only_if_that_returns(void **state) {
    Story story = {.prelude = "declare void @g()",
                   .outside = "0 never",
                   .source = "call void @g(); %q = udiv i8 1, 0; ret void"};
    EXPECT_VERDICT(story, "%q = udiv i8 1, 0; call void @g(); ret void", "ub");
    story.prelude = "declare void @g() willreturn";
    EXPECT_VERDICT(story, "%q = udiv i8 1, 0; call void @g(); ret void", "allowed");
}

static void a_callee_sees_the_memory_that_it_may_read(void **state) {
    const char *sunk = "call void @g(); store i8 9, ptr %p; ret void";
    Story story = {.prelude = "declare void @g()", .source = "store i8 9, ptr %p; call void @g(); ret void"};
    EXPECT_VERDICT(story, sunk, "call memory");
    story.head = "void @f(ptr noalias %p)";
    EXPECT_VERDICT(story, sunk, "allowed");
    story.head = NULL;
    story.prelude = "declare void @g() memory(write)";
    EXPECT_VERDICT(story, sunk, "allowed");
}

static void a_callee_writes_only_what_it_can_reach(void **state) {
    const char *forwarded = "call void @g(); ret i8 1";
    Story story = {.prelude = "declare void @g()",
                   .head = "i8 @f(ptr %p)",
                   .outside = "0 writes=&1+0:7",
                   .source = "call void @g(); %v = load i8, ptr %p; ret i8 %v"};
    EXPECT_VERDICT(story, forwarded, "value");
    story.head = "i8 @f(ptr noalias %p)";
    EXPECT_VERDICT(story, forwarded, "allowed");
    EXPECT_VERDICT(story, "call void @g(); ret i8 7", "value");
    story.head = "i8 @f(ptr %p) memory(argmem: readwrite, inaccessiblemem: readwrite)";
    EXPECT_VERDICT(story, forwarded, "allowed");
    story.head = "i8 @f(ptr %p)";
    story.prelude = "declare void @g() memory(read, inaccessiblemem: readwrite)";
    EXPECT_VERDICT(story, forwarded, "allowed");
}

#define ESCAPING(pass) "%a = alloca i8; " pass "; store i8 1, ptr %a; call void @g(); "

static void an_alloca_escapes_by_a_capture_or_a_store(void **state) {
    Story story = {.prelude = "declare void @g(); declare void @h(ptr)",
                   .head = "i8 @f(ptr %p)",
                   .outside = "pair %a %a | 0 writes=&4+0:7 | 1 writes=&4+0:7"};
    story.source = ESCAPING("call void @h(ptr %a)") "%v = load i8, ptr %a; ret i8 %v";
    EXPECT_VERDICT(story, ESCAPING("call void @h(ptr %a)") "ret i8 1", "value");
    story.source = ESCAPING("call void @h(ptr captures(none) %a)") "%v = load i8, ptr %a; ret i8 %v";
    EXPECT_VERDICT(story, ESCAPING("call void @h(ptr %a)") "ret i8 1", "allowed");
    story.source = ESCAPING("store ptr %a, ptr %p") "store ptr null, ptr %p; %v = load i8, ptr %a; ret i8 %v";
    EXPECT_VERDICT(story, ESCAPING("store ptr %a, ptr %p") "store ptr null, ptr %p; ret i8 1", "value");
    story.source = ESCAPING("%i = ptrtoint ptr %a to i64") "%v = load i8, ptr %a; ret i8 %v";
    EXPECT_VERDICT(story, "call void @g(); ret i8 1", "allowed");
}

static void a_callee_returns_only_pointers_that_it_has(void **state) {
    Story story = {
        .prelude = "declare ptr @g(ptr)", .head = "i1 @f(ptr %p)", .outside = "pair %a %a | 0 returns=&4+0"};
    story.source = "%a = alloca i8; %q = call ptr @g(ptr %a); %c = icmp eq ptr %q, %a; ret i1 %c";
    EXPECT_VERDICT(story, "%a = alloca i8; %q = call ptr @g(ptr %a); ret i1 false", "value");
    story.prelude = "declare ptr @g(ptr captures(none))";
    EXPECT_VERDICT(story, "%a = alloca i8; %q = call ptr @g(ptr %a); ret i1 false", "where an alloca lies*");
}

static void private_objects_may_be_paired_wrongly_until_one_escapes(void **state) {
    Story story = {
        .prelude = "declare void @g(ptr)",
        .outside = "pair %a %a | pair %b %b",
        .source = "%a = alloca i8; %b = alloca i8; call void @g(ptr %a); call void @g(ptr %a); ret void"};
    EXPECT_VERDICT(story,
                   "%a = alloca i8; %b = alloca i8; call void @g(ptr %b); call void @g(ptr %b); ret void",
                   "paired in another way*");
    EXPECT_VERDICT(story,
                   "%a = alloca i8; %b = alloca i8; call void @g(ptr %a); call void @g(ptr %b); ret void",
                   "call argument");
}

static void objects_that_the_scenario_lacks_are_paired_where_they_meet(void **state) {
    Story story = {.prelude = "declare void @g(ptr)",
                   .source = "%a = alloca i8; store i8 1, ptr %a; call void @g(ptr %a); ret void"};
    EXPECT_VERDICT(story, "%b = alloca i8; store i8 1, ptr %b; call void @g(ptr %b); ret void", "allowed");
    EXPECT_VERDICT(story, "%b = alloca i8; call void @g(ptr %b); ret void", "call memory");
}

static void an_address_that_is_only_passed_on_hides_no_mismatch(void **state) {
    Story story = {.prelude = "declare void @g(i64)",
                   .head = "i8 @f(ptr %p)",
                   .outside = "pair %a %a",
                   .source = "%a = alloca i8; %i = ptrtoint ptr %a to i64; call void @g(i64 %i); ret i8 1"};
    EXPECT_VERDICT(story, "%a = alloca i8; %i = ptrtoint ptr %a to i64; call void @g(i64 %i); ret i8 2",
                   "value");
    EXPECT_VERDICT(story, "call void @g(i64 4); ret i8 1", "where an alloca lies*");
}

static void an_uncaptured_argument_may_move_to_memory_that_is_as_good(void **state) {
    const char *direct = "call void @g(ptr %p); ret void";
    Story story = {
        .prelude = "declare void @g(ptr captures(none)) memory(argmem: readwrite, inaccessiblemem: write)",
        .outside = "pair %a %a | 0 writes=&4+0:7"};
    story.source = "%a = alloca i16; %v = load i16, ptr %p; store i16 %v, ptr %a; call void @g(ptr %a); %w = "
                   "load i16, ptr %a; store i16 %w, ptr %p; ret void";
    EXPECT_VERDICT(story, direct, "allowed");
    EXPECT_VERDICT(story, "store i8 0, ptr %p; call void @g(ptr %p); ret void", "call memory");
    EXPECT_VERDICT(story, "%a = getelementptr i8, ptr %p, i64 15; call void @g(ptr %a); ret void",
                   "call argument");
    story.prelude = "declare void @g(ptr captures(none))";
    EXPECT_VERDICT(story, direct, "call argument");
    story.head = "void @f(ptr noalias %p)";
    EXPECT_VERDICT(story, direct, "allowed");
    story.inputs = "&2+0";
    story.outside = "pair %a %a | 0 never writes=&4+0:7";
    EXPECT_VERDICT(story, direct, "ub");
}

static void initializes_hides_the_old_contents_and_writes_new_ones(void **state) {
    Story story = {
        .prelude =
            "declare void @g(ptr initializes((0, 1))) memory(argmem: readwrite, inaccessiblemem: write)",
        .source = "store i16 9, ptr %p; call void @g(ptr %p); ret void"};
    EXPECT_VERDICT(story,
                   "%q = getelementptr i8, ptr %p, i64 1; store i8 0, ptr %q; call void @g(ptr %p); ret void",
                   "allowed");
    EXPECT_VERDICT(story, "call void @g(ptr %p); ret void", "call memory");
}

static void of_a_byval_argument_only_the_bytes_count(void **state) {
    Story story = {.prelude = "declare void @g(ptr byval(i8))",
                   .source = "call void @g(ptr byval(i8) %p); ret void"};
    EXPECT_VERDICT(story, "%a = alloca i8; store i8 1, ptr %a; call void @g(ptr byval(i8) %a); ret void",
                   "allowed");
    EXPECT_VERDICT(story, "%a = alloca i8; store i8 2, ptr %a; call void @g(ptr byval(i8) %a); ret void",
                   "call memory");
}

static void an_attribute_that_the_target_adds_must_be_earned(void **state) {
    static const char *const rows[][3] = {{"0 unwinds", "", "nounwind"},
                                          {"0 never", "", "willreturn"},
                                          {"0", "", "noreturn"},
                                          {"0 does=frees", "", "nofree"},
                                          {"0 does=syncs", "", "nosync"},
                                          {"0 does=recurses", "", "nocallback"},
                                          {"0 does=reads", "", "memory(write)"},
                                          {"0 does=writes", "", "memory(read)"},
                                          {"0 0:reads", "writeonly", ""},
                                          {"0 0:writes", "readonly", ""},
                                          {"0 0:keeps", "captures(none)", ""},
                                          {"0 0:frees", "nofree", ""}};
    Story story = {.prelude = "declare void @g(ptr)"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *plain = "call void @g(ptr %p); ret void";
        const char *promising =
            arena_printf(*state, "call void @g(ptr %s %%p) %s; ret void", rows[i][1], rows[i][2]);
        story.outside = rows[i][0];
        story.source = plain;
        EXPECT_VERDICT(story, promising, "ub");
        story.source = promising;
        EXPECT_VERDICT(story, plain, "allowed");
    }
}

static void the_functions_own_attributes_bind_its_callees(void **state) {
    static const char *const rows[][2] = {{"0 unwinds", "void @f(ptr %p) nounwind"},
                                          {"0 never", "void @f(ptr %p) willreturn"},
                                          {"0 does=syncs", "void @f(ptr %p) nosync"},
                                          {"0 does=recurses", "void @f(ptr %p) norecurse"},
                                          {"0 frees=1", "void @f(ptr %p) nofree"},
                                          {"0 does=writes", "void @f(ptr %p) memory(argmem: readwrite)"},
                                          {"0 0:writes", "void @f(ptr readonly %p)"},
                                          {"0 0:keeps", "void @f(ptr captures(none) %p)"}};
    Story story = {.prelude = "declare void @g(ptr)", .source = "call void @g(ptr %p); ret void"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        story.outside = rows[i][0];
        story.head = NULL;
        story.target_head = rows[i][1];
        EXPECT_VERDICT(story, story.source, "ub");
        story.head = rows[i][1];
        EXPECT_VERDICT(story, story.source, "allowed");
    }
}

static void an_argument_gets_the_bytes_that_a_deed_needs(void **state) {
    Story story = {.prelude = "declare void @g(ptr)",
                   .inputs = "&1+16",
                   .outside = "0 0:reads",
                   .source = "call void @g(ptr %p); ret void"};
    EXPECT_VERDICT(story, "call void @g(ptr readnone %p); ret void", "ub");
    EXPECT_VERDICT(story, "call void @g(ptr readonly %p); ret void", "allowed");
}

static void a_tail_call_cannot_reach_allocas(void **state) {
    Story story = {.prelude = "declare void @g(ptr)",
                   .outside = "pair %a %a | 0 0:reads",
                   .source = "%a = alloca i8; call void @g(ptr %a); ret void"};
    EXPECT_VERDICT(story, "%a = alloca i8; tail call void @g(ptr %a); ret void", "ub");
    story.source = "call void @g(ptr %p); ret void";
    EXPECT_VERDICT(story, "tail call void @g(ptr %p); ret void", "allowed");
}

static void a_callee_frees_what_is_not_promised_to_stay(void **state) {
    const char *late = "call void @g(); %v = load i8, ptr %p; ret void";
    Story story = {.prelude = "declare void @g()",
                   .outside = "0 frees=1",
                   .source = "%v = load i8, ptr %p; call void @g(); ret void"};
    EXPECT_VERDICT(story, late, "ub");
    story.head = "void @f(ptr dereferenceable(1) %p)";
    EXPECT_VERDICT(story, late, "allowed");
    story.head = NULL;
    story.prelude = "declare void @g() nofree";
    EXPECT_VERDICT(story, late, "allowed");
}

static void a_noalias_result_is_a_private_object(void **state) {
    Story story = {.prelude = "declare noalias ptr @g(); declare void @h()",
                   .head = "i8 @f(ptr %p)",
                   .outside = "pair %q %q | 0 returns=&4+0 | 1 writes=&4+0:7"};
    story.source = "%q = call ptr @g(); store i8 1, ptr %q; call void @h(); %v = load i8, ptr %q; ret i8 %v";
    EXPECT_VERDICT(story, "%q = call ptr @g(); call void @h(); ret i8 1", "allowed");
    EXPECT_VERDICT(story, "%q = call ptr @g(); call void @h(); ret i8 7", "value");
}

static void a_returned_argument_is_the_result(void **state) {
    Story story = {.prelude = "declare i8 @g(i8 returned)",
                   .head = "i8 @f(ptr %p)",
                   .outside = "0 returns=3",
                   .source = "%r = call i8 @g(i8 5); ret i8 %r"};
    EXPECT_VERDICT(story, "%r = call i8 @g(i8 5); ret i8 5", "allowed");
    EXPECT_VERDICT(story, "%r = call i8 @g(i8 5); ret i8 3", "value");
}

static void an_indirect_call_needs_a_defined_pointer(void **state) {
    Story story = {.source = "call void %p(); ret void"};
    EXPECT_VERDICT(story, story.source, "allowed");
    EXPECT_VERDICT(story, "%q = getelementptr i8, ptr %p, i64 1; call void %q(); ret void", "call other");
    EXPECT_VERDICT(story, "call void null(); ret void", "ub");
    story.prelude = "declare void @g()";
    story.source = "%q = select i1 true, ptr @g, ptr %p; call void %q(); ret void";
    EXPECT_VERDICT(story, "call void @g(); ret void", "allowed");
}

static void only_a_final_definition_is_run(void **state) {
    Story story = {.prelude = "define i8 @g() {; ret i8 1; }",
                   .head = "i8 @f(ptr %p)",
                   .outside = "0 returns=2",
                   .source = "%r = call i8 @g(); ret i8 %r"};
    EXPECT_VERDICT(story, "ret i8 1", "allowed");
    story.prelude = "define weak i8 @g() {; ret i8 1; }";
    EXPECT_VERDICT(story, "%r = call i8 @g(); ret i8 1", "value");
}

static void what_an_optimizer_may_know_leaves_it_open(void **state) {
    Story story = {.prelude = "declare i32 @puts(ptr); declare i32 @atoi(ptr)",
                   .head = "i32 @f(ptr %p)",
                   .source = "%r = call i32 @puts(ptr %p); ret i32 1"};
    EXPECT_VERDICT(story, "ret i32 1", "unsupported: what @puts does");
    EXPECT_VERDICT(story, "%r = call i32 @puts(ptr %p); ret i32 2", "value");
    story.source = "%r = call i32 @atoi(ptr %p); ret i32 %r";
    EXPECT_VERDICT(story, "ret i32 2", "unsupported: what @atoi does");
    story.source = "call void (i1, ...) @llvm.experimental.guard(i1 true) [\"deopt\"()]; ret i32 1";
    EXPECT_VERDICT(story, "ret i32 2", "unsupported: llvm.experimental.guard*");
}

static void a_changed_declaration_or_bundle_leaves_it_open(void **state) {
    Story story = {.prelude = "declare void @g()",
                   .target_prelude = "declare void @g() nounwind",
                   .outside = "0 unwinds",
                   .source = "call void @g(); ret void"};
    EXPECT_VERDICT(story, story.source, "unsupported: a change to the declaration of @g");
    story.target_prelude = NULL;
    EXPECT_VERDICT(story, "call void @g() [\"deopt\"(i8 1)]; ret void",
                   "unsupported: operand bundles that differ");
    story.source = "call void @g() [\"deopt\"(i8 2)]; ret void";
    EXPECT_VERDICT(story, "call void @g() [\"deopt\"(i8 1)]; ret void", "call argument");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target_has_the_sources_events_in_their_order),
        cmocka_unit_test(a_mismatch_names_its_happenings_and_its_poison),
        cmocka_unit_test(an_argument_refines_and_varies_no_more),
        cmocka_unit_test(a_wide_choice_of_the_source_is_no_mismatch_unless_a_bit_is_steady),
        cmocka_unit_test(a_nan_is_not_held_against_a_sampled_one),
        cmocka_unit_test(a_source_that_is_undefined_later_excuses_its_events),
        cmocka_unit_test(a_callee_that_is_noreturn_needs_no_deed),
        cmocka_unit_test(a_division_moves_above_a_call_only_if_that_returns),
        cmocka_unit_test(a_callee_sees_the_memory_that_it_may_read),
        cmocka_unit_test(a_callee_writes_only_what_it_can_reach),
        cmocka_unit_test(an_alloca_escapes_by_a_capture_or_a_store),
        cmocka_unit_test(a_callee_returns_only_pointers_that_it_has),
        cmocka_unit_test(private_objects_may_be_paired_wrongly_until_one_escapes),
        cmocka_unit_test(objects_that_the_scenario_lacks_are_paired_where_they_meet),
        cmocka_unit_test(an_address_that_is_only_passed_on_hides_no_mismatch),
        cmocka_unit_test(an_uncaptured_argument_may_move_to_memory_that_is_as_good),
        cmocka_unit_test(initializes_hides_the_old_contents_and_writes_new_ones),
        cmocka_unit_test(of_a_byval_argument_only_the_bytes_count),
        cmocka_unit_test(an_attribute_that_the_target_adds_must_be_earned),
        cmocka_unit_test(the_functions_own_attributes_bind_its_callees),
        cmocka_unit_test(an_argument_gets_the_bytes_that_a_deed_needs),
        cmocka_unit_test(a_tail_call_cannot_reach_allocas),
        cmocka_unit_test(a_callee_frees_what_is_not_promised_to_stay),
        cmocka_unit_test(a_noalias_result_is_a_private_object),
        cmocka_unit_test(a_returned_argument_is_the_result),
        cmocka_unit_test(an_indirect_call_needs_a_defined_pointer),
        cmocka_unit_test(only_a_final_definition_is_run),
        cmocka_unit_test(what_an_optimizer_may_know_leaves_it_open),
        cmocka_unit_test(a_changed_declaration_or_bundle_leaves_it_open),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

#include "tests/interpreter/random_function.h"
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

static void no_random_function_differs_from_itself(void **state) {
    enum { FUNCTIONS = 40 };
    Random random = {1};
    RandomOptions options = {.features = RANDOM_BRANCHES | RANDOM_POISON | RANDOM_ALL_MEMORY | RANDOM_EVENTS,
                             .size = 8};
    const char *text = random_module(*state, &random, &options, FUNCTIONS).data;
    const Module *sources = must_read(*state, text), *targets = must_read(*state, text);
    uint32_t agreements = 0;
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        const char *name = arena_printf(*state, "f%u", i);
        const Function *source = function_named(sources, name), *target = function_named(targets, name);
        Claim claim = {.scenario = random_world(*state, &random, &options, source, target),
                       .looks = 1,
                       .is_approximate = true};
        Replay replay = replay_claim(*state, source, target, &claim);
        assert_int_equal(replay.status, REPLAY_INCONCLUSIVE);
        agreements += strcmp(verdict_text(*state, &replay), "allowed") == 0;
    }
    assert_in_range(agreements, FUNCTIONS / 2, FUNCTIONS);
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
        cmocka_unit_test(an_attribute_that_the_target_adds_must_be_earned),
        cmocka_unit_test(the_functions_own_attributes_bind_its_callees),
        cmocka_unit_test(an_argument_gets_the_bytes_that_a_deed_needs),
        cmocka_unit_test(a_tail_call_cannot_reach_allocas),
        cmocka_unit_test(a_returned_argument_is_the_result),
        cmocka_unit_test(an_indirect_call_needs_a_defined_pointer),
        cmocka_unit_test(only_a_final_definition_is_run),
        cmocka_unit_test(what_an_optimizer_may_know_leaves_it_open),
        cmocka_unit_test(a_changed_declaration_or_bundle_leaves_it_open),
        cmocka_unit_test(no_random_function_differs_from_itself),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

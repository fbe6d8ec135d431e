#include "tests/interpreter/story.h"

#define PRELUDE "@t = external global i8; declare void @g(); declare void @h(); declare i32 @handler(...)"
#define INVOKE "invoke void @g() to label %done unwind label %pad; done:; ret i32 0; pad:; "

static const char head[] = "i32 @f(ptr %p) personality ptr @handler";

static void the_caller_sees_memory_after_an_unwind(void **state) {
    const char *trimmed = "call void @g(); store i8 8, ptr %p; ret void";
    Story story = {.prelude = PRELUDE,
                   .head = "void @f(ptr noalias %p)",
                   .outside = "0 unwinds",
                   .source = "store i8 9, ptr %p; call void @g(); store i8 8, ptr %p; ret void"};
    EXPECT_VERDICT(story, trimmed, "memory");
    story.head = "void @f(ptr noalias dead_on_unwind %p)";
    EXPECT_VERDICT(story, trimmed, "allowed");
    story.head = "void @f(ptr noalias %p) nounwind";
    EXPECT_VERDICT(story, trimmed, "allowed");
}

static void writable_is_a_write_at_entry(void **state) {
    const char *hoisted = "store i8 9, ptr %p; call void @g(); ret void";
    Story story = {.prelude = PRELUDE,
                   .head = "void @f(ptr noalias dead_on_unwind dereferenceable(1) %p)",
                   .outside = "0 unwinds",
                   .source = "call void @g(); store i8 9, ptr %p; ret void"};
    EXPECT_VERDICT(story, hoisted, "call memory");
    story.head = "void @f(ptr noalias writable dead_on_unwind dereferenceable(1) %p)";
    EXPECT_VERDICT(story, hoisted, "allowed");
    story.inputs = "&2+0";
    story.outside = NULL;
    EXPECT_UNDEFINED(story);
}

static void a_cleanup_always_runs_and_is_no_event(void **state) {
    Story story = {.prelude = PRELUDE,
                   .head = head,
                   .outside = "0 unwinds",
                   .source = INVOKE "%e = landingpad {ptr, i32} cleanup; resume {ptr, i32} %e"};
    EXPECT_VERDICT(story, "call void @g(); ret i32 0", "allowed");
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} cleanup; ret i32 0", "unwind");
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} cleanup; resume {ptr, i32} {ptr @t, i32 0}",
                   "unwind");
    EXPECT_VERDICT(story, INVOKE "%e = cleanuppad within none []; cleanupret from %e unwind to caller",
                   "allowed");
}

static void a_clause_takes_what_the_input_says(void **state) {
    Story story = {.prelude = PRELUDE,
                   .head = head,
                   .outside = "0 unwinds",
                   .source = INVOKE
                   "%e = landingpad {ptr, i32} catch ptr @t; %s = extractvalue {ptr, i32} %e, 1; ret i32 %s"};
    EXPECT_VERDICT(story, "call void @g(); ret i32 0", "allowed");
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} catch ptr null; ret i32 0", "unwind");
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} filter [0 x ptr] zeroinitializer; ret i32 0",
                   "unwind");
    story.outside = "0 unwinds caught";
    EXPECT_VERDICT(story, "call void @g(); ret i32 0", "unwind");
    story.target_prelude = "@u = external global i8; " PRELUDE;
    EXPECT_VERDICT(
        story,
        INVOKE
        "%e = landingpad {ptr, i32} catch ptr @t; %s = call i32 @llvm.eh.typeid.for.p0(ptr @t); ret i32 %s",
        "allowed");
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} catch ptr @t; ret i32 2", "allowed");
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} catch ptr @t; ret i32 3", "value");
}

static void an_exception_passes_through_bodies(void **state) {
    Story story = {.prelude = PRELUDE "; define void @inner() {; call void @g(); ret void; }",
                   .head = head,
                   .outside = "0 unwinds"};
    story.source = "invoke void @inner() to label %done unwind label %pad; done:; ret i32 0; pad:; %e = "
                   "landingpad {ptr, i32} cleanup; ret i32 1";
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} cleanup; ret i32 1", "allowed");
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} cleanup; ret i32 2", "value");
    EXPECT_VERDICT(story, "call void @inner() nounwind; ret i32 0", "ub");
}

#define CATCH(type, body)                                                                                   \
    INVOKE "%s = catchswitch within none [label %catch] unwind to caller; catch:; %c = catchpad within %s " \
           "[" type ", ptr null]; " body "; catchret from %c to label %after; after:; "

static void a_catchpad_takes_what_the_input_says(void **state) {
    Story story = {.prelude = PRELUDE,
                   .head = head,
                   .outside = "0 unwinds",
                   .source = CATCH("ptr @t, i32 0", "") "ret i32 1"};
    EXPECT_VERDICT(story, "call void @g(); ret i32 0", "allowed");
    EXPECT_VERDICT(story, CATCH("ptr null, i32 64", "") "ret i32 1", "call added");
    story.outside = "0 unwinds caught";
    EXPECT_VERDICT(story, story.source, "allowed");
    EXPECT_VERDICT(story, "call void @g(); ret i32 0", "call missing");
}

static void leaving_a_catch_may_write(void **state) {
    Story story = {.prelude = PRELUDE,
                   .head = head,
                   .outside = "0 unwinds | 2 writes=&1+0:7",
                   .source =
                       CATCH("ptr null, i32 64", "store i32 1, ptr %p") "%v = load i32, ptr %p; ret i32 %v"};
    EXPECT_VERDICT(story, CATCH("ptr null, i32 64", "store i32 1, ptr %p") "ret i32 1", "value");
    story.head = "i32 @f(ptr noalias %p) personality ptr @handler";
    EXPECT_VERDICT(story, CATCH("ptr null, i32 64", "store i32 1, ptr %p") "ret i32 1", "allowed");
}

static void a_call_in_a_funclet_needs_its_bundle(void **state) {
    Story story = {.prelude = PRELUDE,
                   .head = head,
                   .outside = "0 unwinds",
                   .source = CATCH("ptr null, i32 64",
                                   "call void @h() [\"funclet\"(token %c)]") "call void @h(); ret i32 1"};
    EXPECT_VERDICT(story, CATCH("ptr null, i32 64", "call void @h()") "call void @h(); ret i32 1", "ub");
    EXPECT_VERDICT(story,
                   CATCH("ptr null, i32 64", "call void @llvm.donothing(); call void @h() [\"funclet\"(token "
                                             "%c)]") "call void @h(); ret i32 1",
                   "allowed");
}

static void another_personality_leaves_it_open(void **state) {
    Story story = {.prelude = PRELUDE,
                   .head = head,
                   .target_head = "i32 @f(ptr %p) personality ptr @h",
                   .outside = "0 unwinds",
                   .source = INVOKE "%e = landingpad {ptr, i32} cleanup; ret i32 1"};
    EXPECT_VERDICT(story, INVOKE "%e = landingpad {ptr, i32} cleanup; ret i32 2",
                   "unsupported: a change of personality");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_caller_sees_memory_after_an_unwind),
        cmocka_unit_test(writable_is_a_write_at_entry),
        cmocka_unit_test(a_cleanup_always_runs_and_is_no_event),
        cmocka_unit_test(a_clause_takes_what_the_input_says),
        cmocka_unit_test(an_exception_passes_through_bodies),
        cmocka_unit_test(a_catchpad_takes_what_the_input_says),
        cmocka_unit_test(leaving_a_catch_may_write),
        cmocka_unit_test(a_call_in_a_funclet_needs_its_bundle),
        cmocka_unit_test(another_personality_leaves_it_open),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

#include "tests/interpreter/story.h"

static void a_closed_call_may_be_repeated_or_shared_but_not_added(void **state) {
    Story story = {.prelude = "declare i8 @g(i8) memory(none)",
                   .head = "i8 @f(ptr %p)",
                   .outside = "%a returns=3 | %b returns=4",
                   .source = "%a = call i8 @g(i8 1); %b = call i8 @g(i8 1); %r = sub i8 %a, %b; ret i8 %r"};
    EXPECT_VERDICT(story, "ret i8 0", "allowed");
    EXPECT_VERDICT(story, "%x = call i8 @g(i8 1); %r = sub i8 %x, 3; ret i8 %r", "allowed");
    EXPECT_VERDICT(story, "%x = call i8 @g(i8 2); ret i8 0", "call added");
    story.prelude = "declare i8 @g(i8) memory(none) speculatable";
    EXPECT_VERDICT(story, "%x = call i8 @g(i8 2); ret i8 0", "allowed");
}

#define READING_TWICE(between) \
    "%a = call i8 @g(); " between "; %b = call i8 @g(); %r = sub i8 %a, %b; ret i8 %r"

static void its_answer_changes_with_what_it_may_read(void **state) {
    Story story = {.prelude = "declare i8 @g() memory(read); declare void @h()",
                   .head = "i8 @f(ptr %p)",
                   .outside = "%a returns=3 | %b returns=4"};
    story.source = READING_TWICE("store i8 9, ptr %p");
    EXPECT_VERDICT(story, "store i8 9, ptr %p; ret i8 0", "value");
    story.source = READING_TWICE("store i8 1, ptr %p");
    EXPECT_VERDICT(story, "ret i8 0", "allowed");
    story.source = READING_TWICE("call void @h()");
    EXPECT_VERDICT(story, "call void @h(); ret i8 0", "value");
    story.prelude = "declare i8 @g() memory(none); declare void @h()";
    EXPECT_VERDICT(story, "call void @h(); ret i8 0", "allowed");
}

static void it_moves_across_an_event_only_if_it_reads_nothing(void **state) {
    const char *moved = "call void @h(); %a = call i8 @g(); ret void";
    Story story = {.prelude = "declare i8 @g() memory(read); declare void @h()",
                   .source = "%a = call i8 @g(); call void @h(); ret void"};
    EXPECT_VERDICT(story, moved, "call added");
    story.prelude = "declare i8 @g() memory(none); declare void @h()";
    EXPECT_VERDICT(story, moved, "allowed");
}

static void it_is_dropped_only_if_it_comes_back(void **state) {
    Story story = {.prelude = "declare i8 @g() memory(none)",
                   .outside = "%a never",
                   .source = "%a = call i8 @g(); ret void"};
    EXPECT_VERDICT(story, "ret void", "termination");
    story.outside = "%a unwinds";
    EXPECT_VERDICT(story, "ret void", "unwind");
    story.prelude = "declare i8 @g() memory(none) nounwind";
    EXPECT_VERDICT(story, "ret void", "allowed");
    story.outside = "%a never";
    story.prelude = "declare i8 @g() memory(none) mustprogress";
    EXPECT_VERDICT(story, "ret void", "allowed");
}

static void it_writes_through_its_arguments_alone(void **state) {
    Story story = {.prelude = "declare i8 @g(ptr) memory(argmem: write)",
                   .outside = "%a writes=&1+3:7 writes=&3+1:7",
                   .source = "%a = call i8 @g(ptr %p); ret void"};
    EXPECT_VERDICT(story, "ret void", "memory");
    EXPECT_VERDICT(story, "%q = getelementptr i8, ptr %p, i64 3; store i8 7, ptr %q; ret void", "allowed");
}

static void a_call_without_accesses_does_not_synchronize(void **state) {
    Story story = {.prelude = "declare i8 @g() memory(none)",
                   .target_head = "void @f(ptr %p) nosync",
                   .outside = "%a does=syncs",
                   .source = "%a = call i8 @g(); ret void"};
    EXPECT_VERDICT(story, story.source, "allowed");
    story.prelude = "declare i8 @g() memory(read)";
    EXPECT_VERDICT(story, story.source, "ub");
}

static void a_call_that_writes_nothing_keeps_nothing(void **state) {
    Story story = {.prelude = "declare i8 @g(ptr) memory(read)",
                   .target_head = "void @f(ptr captures(address) %p)",
                   .outside = "%a 0:keeps",
                   .source = "%a = call i8 @g(ptr %p); ret void"};
    EXPECT_VERDICT(story, story.source, "allowed");
    story.prelude = "declare i8 @g(ptr) memory(argmem: write)";
    EXPECT_VERDICT(story, story.source, "ub");
}

static void a_call_that_loses_its_attribute_stays_closed(void **state) {
    Story story = {.prelude = "declare i8 @g()",
                   .head = "i8 @f(ptr %p)",
                   .outside = "%a returns=3",
                   .source = "%a = call i8 @g() memory(none); ret i8 %a"};
    EXPECT_VERDICT(story, "%a = call i8 @g(); ret i8 %a", "allowed");
    EXPECT_VERDICT(story, "%a = call i8 @g(); ret i8 4", "value");
}

static void one_answer_holds_whatever_the_source_chooses(void **state) {
    Story story = {.prelude = "declare i1 @g() memory(none)",
                   .head = "i1 @f(ptr %p)",
                   .outside = "%a returns=0 | %b returns=1"};
    story.source = "%c = freeze i1 poison; br i1 %c, label %x, label %y; x:; %a = call i1 @g(); ret i1 %a; "
                   "y:; %b = call i1 @g(); %n = xor i1 %b, true; ret i1 %n";
    EXPECT_VERDICT(story, "ret i1 true", "allowed");
    EXPECT_VERDICT(story, "ret i1 poison", "poison");
}

static void two_answers_to_what_one_call_refines_leave_it_open(void **state) {
    Story story = {.prelude = "declare i8 @g(i8) memory(none)",
                   .head = "i8 @f(ptr %p)",
                   .outside = "%a returns=3 | %b returns=4",
                   .source = "%a = call i8 @g(i8 poison); %b = call i8 @g(i8 1); ret i8 %b"};
    EXPECT_VERDICT(story, "%b = call i8 @g(i8 1); ret i8 %b", "refines two of the source's*");
}

static void assembly_is_an_event_only_with_side_effects(void **state) {
    Story story = {.source = "call void asm sideeffect \"nop\", \"\"() memory(none); ret void"};
    EXPECT_VERDICT(story, "ret void", "call missing");
    EXPECT_VERDICT(story, "call void asm sideeffect \"hlt\", \"\"(); ret void", "call other");
    story.source = "call void asm \"nop\", \"\"() memory(none); ret void";
    EXPECT_VERDICT(story, "ret void", "allowed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_closed_call_may_be_repeated_or_shared_but_not_added),
        cmocka_unit_test(its_answer_changes_with_what_it_may_read),
        cmocka_unit_test(it_moves_across_an_event_only_if_it_reads_nothing),
        cmocka_unit_test(it_is_dropped_only_if_it_comes_back),
        cmocka_unit_test(it_writes_through_its_arguments_alone),
        cmocka_unit_test(a_call_without_accesses_does_not_synchronize),
        cmocka_unit_test(a_call_that_writes_nothing_keeps_nothing),
        cmocka_unit_test(a_call_that_loses_its_attribute_stays_closed),
        cmocka_unit_test(one_answer_holds_whatever_the_source_chooses),
        cmocka_unit_test(two_answers_to_what_one_call_refines_leave_it_open),
        cmocka_unit_test(assembly_is_an_event_only_with_side_effects),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

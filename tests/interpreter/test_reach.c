#include "tests/interpreter/story.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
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
        cmocka_unit_test(a_callee_frees_what_is_not_promised_to_stay),
        cmocka_unit_test(a_noalias_result_is_a_private_object),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

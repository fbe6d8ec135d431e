#include "tests/interpreter/story.h"

static void a_volatile_access_is_an_event_that_needs_no_provenance(void **state) {
    Story story = {.head = "i8 @f(ptr %p)",
                   .inputs = "77",
                   .outside = "0 returns=3 | 1 returns=4",
                   .source = "%a = load volatile i8, ptr %p; %b = load volatile i8, ptr %p; ret i8 %b"};
    EXPECT_VERDICT(story, story.source, "allowed");
    EXPECT_VERDICT(story, "%a = load volatile i8, ptr %p; ret i8 4", "call missing");
    EXPECT_VERDICT(story, "%a = load volatile i8, ptr %p; %b = load volatile i8, ptr %p; ret i8 %a", "value");
    EXPECT_VERDICT(story, "%a = load volatile i16, ptr %p, align 1; ret i8 4", "call other");
}

static void a_volatile_store_writes_memory_and_may_never_return(void **state) {
    Story story = {.head = "i8 @f(ptr %p)",
                   .source = "store volatile i8 9, ptr %p; %v = load i8, ptr %p; ret i8 %v"};
    EXPECT_VERDICT(story, "store volatile i8 9, ptr %p; ret i8 9", "allowed");
    EXPECT_VERDICT(story, "call void %p(); ret i8 9", "call other");
    EXPECT_VERDICT(story, "store volatile i8 8, ptr %p; ret i8 9", "call argument");
    story.outside = "0 never";
    story.source = "store volatile i8 9, ptr %p; unreachable";
    EXPECT_DEFINED(story);
    story.source = "%v = load volatile i8, ptr %p; unreachable";
    EXPECT_UNDEFINED(story);
}

static void a_plain_access_beside_a_changing_volatile_one_leaves_it_open(void **state) {
    Story story = {.head = "i8 @f(ptr %p)",
                   .outside = "0 returns=3",
                   .source = "%a = load volatile i8, ptr %p; %b = load i8, ptr %p; ret i8 %b"};
    EXPECT_VERDICT(story, "%a = load volatile i8, ptr %p; ret i8 %a",
                   "unsupported: a plain access to bytes that change*");
}

static void an_ordering_may_get_stronger_but_not_weaker(void **state) {
    Story story = {.source = "store atomic i8 9, ptr %p release, align 1; ret void"};
    EXPECT_VERDICT(story, "store atomic i8 9, ptr %p seq_cst, align 1; ret void", "allowed");
    EXPECT_VERDICT(story, "store atomic i8 9, ptr %p monotonic, align 1; ret void", "call other");
    EXPECT_VERDICT(story, "store atomic i8 8, ptr %p release, align 1; ret void", "call argument");
}

static void atomic_events_may_merge_but_must_end_alike(void **state) {
    Story story = {.source = "store atomic i8 8, ptr %p monotonic, align 1; store atomic i8 9, ptr %p "
                             "monotonic, align 1; ret void"};
    EXPECT_VERDICT(story, "store atomic i8 9, ptr %p monotonic, align 1; ret void",
                   "may be merged or weakened*");
    EXPECT_VERDICT(story, "store atomic i8 8, ptr %p monotonic, align 1; ret void", "memory");
}

static void a_release_reads_and_an_acquire_writes(void **state) {
    Story story = {.source = "store i8 9, ptr %p; fence release; ret void"};
    EXPECT_VERDICT(story, "fence release; store i8 9, ptr %p; ret void", "call memory");
    story.source = "store i8 9, ptr %p; fence acquire; ret void";
    EXPECT_VERDICT(story, "fence acquire; store i8 9, ptr %p; ret void", "allowed");
    story.head = "i8 @f(ptr %p)";
    story.outside = "0 writes=&1+0:7";
    story.source = "fence acquire; %v = load i8, ptr %p; ret i8 %v";
    EXPECT_VERDICT(story, "fence acquire; ret i8 1", "value");
    story.target_head = "i8 @f(ptr %p) memory(argmem: readwrite)";
    EXPECT_VERDICT(story, story.source, "unsupported: another thread's write*");
    story.target_head = NULL;
    story.source = "fence release; %v = load i8, ptr %p; ret i8 %v";
    EXPECT_VERDICT(story, "fence release; ret i8 1", "allowed");
}

static void only_a_relaxed_access_keeps_nosync(void **state) {
    Story story = {.head = "void @f(ptr %p) nosync",
                   .source = "%v = load atomic i8, ptr %p monotonic, align 1; ret void"};
    EXPECT_DEFINED(story);
    story.source = "%v = load atomic i8, ptr %p acquire, align 1; ret void";
    EXPECT_UNDEFINED(story);
}

static void an_update_gives_the_old_value_and_stores_the_new(void **state) {
    static const char *const rows[][2] = {
        {"xchg ptr %p, i8 9", "09"},      {"sub ptr %p, i8 7", "fe"},       {"nand ptr %p, i8 6", "fb"},
        {"max ptr %p, i8 -1", "05"},      {"umax ptr %p, i8 -1", "ff"},     {"uinc_wrap ptr %p, i8 5", "00"},
        {"udec_wrap ptr %p, i8 3", "03"}, {"usub_cond ptr %p, i8 6", "05"}, {"usub_sat ptr %p, i8 6", "00"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        EXPECT_OF("ptr %p", "&1+4", "i8", arena_printf(*state, "atomicrmw %s monotonic", rows[i][0]),
                  arena_printf(*state, "5; &1+4=%s", rows[i][1]));
    EXPECT_OF("ptr %p", "&1+4", "{i8, i1}", "cmpxchg ptr %p, i8 5, i8 9 monotonic monotonic",
              "5, 1; &1+4=09");
    EXPECT_OF("ptr %p", "&1+4", "{i8, i1}", "cmpxchg ptr %p, i8 6, i8 9 monotonic monotonic", "5, 0");
    EXPECT_OF("ptr %p", "77", "i8", "atomicrmw add ptr %p, i8 1 monotonic", "ub: *no object");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_volatile_access_is_an_event_that_needs_no_provenance),
        cmocka_unit_test(a_volatile_store_writes_memory_and_may_never_return),
        cmocka_unit_test(a_plain_access_beside_a_changing_volatile_one_leaves_it_open),
        cmocka_unit_test(an_ordering_may_get_stronger_but_not_weaker),
        cmocka_unit_test(atomic_events_may_merge_but_must_end_alike),
        cmocka_unit_test(a_release_reads_and_an_acquire_writes),
        cmocka_unit_test(only_a_relaxed_access_keeps_nosync),
        cmocka_unit_test(an_update_gives_the_old_value_and_stores_the_new),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

#include "tests/interpreter/story.h"

#define TWO "&1+0, &1+0"
#define BOTH(first, second) "store i8 1, ptr %p" first "; store i8 2, ptr %q" second "; ret void"

static void a_byte_that_is_written_keeps_to_its_noalias_argument(void **state) {
    Story story = {.head = "void @f(ptr noalias %p, ptr %q)", .inputs = TWO, .source = BOTH("", "")};
    EXPECT_UNDEFINED(story);
    story.source = "%a = load i8, ptr %p; %b = load i8, ptr %q; ret void";
    EXPECT_DEFINED(story);
    story.prelude = "declare void @free(ptr)";
    story.source = "%a = load i8, ptr %p; call void @free(ptr %q); ret void";
    EXPECT_UNDEFINED(story);
    story.inputs = "&1+0, &1+1";
    story.source = BOTH("", "");
    EXPECT_DEFINED(story);
}

static void noalias_holds_while_its_function_runs(void **state) {
    Story story = {
        .prelude =
            "define void @g(ptr noalias %p, ptr %q) {; store i8 1, ptr %p; store i8 2, ptr %q; ret void; }",
        .source = "call void @g(ptr %p, ptr %p); ret void"};
    EXPECT_UNDEFINED(story);
    story.source = "%q = getelementptr i8, ptr %p, i64 1; call void @g(ptr %p, ptr %q); call void @g(ptr %q, "
                   "ptr %p); ret void";
    EXPECT_DEFINED(story);
}

static void a_new_load_that_breaks_a_promise_leaves_it_open(void **state) {
    Story story = {.head = "void @f(ptr %p, ptr %q)",
                   .target_head = "void @f(ptr noalias %p, ptr %q)",
                   .inputs = TWO,
                   .source = "store i8 1, ptr %p; %v = load i8, ptr %q; ret void"};
    EXPECT_VERDICT(story, story.source, "ub");
    story.source = "store i8 1, ptr %p; ret void";
    EXPECT_VERDICT(story, "store i8 1, ptr %p; %v = load i8, ptr %q; ret void",
                   "unsupported: a new load that breaks noalias");
}

static void tags_part_types_and_fields(void **state) {
    static const char *const apart[] = {BOTH(", !tbaa !5", ", !tbaa !6"), BOTH(", !tbaa !8", ", !tbaa !9")};
    static const char *const together[] = {BOTH(", !tbaa !5", ", !tbaa !7"), BOTH(", !tbaa !5", ", !tbaa !9"),
                                           BOTH(", !tbaa !5", "")};
    Story story = {.head = "void @f(ptr %p, ptr %q)", .inputs = TWO};
    story.prelude = "!0 = !{!\"root\"}; !1 = !{!\"char\", !0, i64 0}; !2 = !{!\"int\", !1, i64 0}; !3 = "
                    "!{!\"float\", !1, i64 0}; "
                    "!4 = !{!\"pair\", !2, i64 0, !2, i64 4}; !5 = !{!2, !2, i64 0}; !6 = !{!3, !3, i64 0}; "
                    "!7 = !{!1, !1, i64 0}; !8 = !{!4, !2, i64 0}; !9 = !{!4, !2, i64 4}";
    for (size_t i = 0; i < COUNT_OF(apart); i++) {
        story.source = apart[i];
        EXPECT_UNDEFINED(story);
        story.source = BOTH("", "");
        EXPECT_VERDICT(story, apart[i], "ub");
    }
    for (size_t i = 0; i < COUNT_OF(together); i++) EXPECT_VERDICT(story, together[i], "allowed");
}

static void a_scope_holds_from_one_declaration_to_the_next(void **state) {
    Story story = {.prelude = "!0 = distinct !{!0}; !1 = distinct !{!1, !0}; !2 = distinct !{!2, !0}; !3 = "
                              "!{!1}; !4 = !{!1, !2}",
                   .head = "void @f(ptr %p, ptr %q)",
                   .inputs = TWO,
                   .source = BOTH("", "")};
    EXPECT_VERDICT(story, BOTH(", !alias.scope !3", ", !noalias !4"), "ub");
    EXPECT_VERDICT(story, BOTH(", !alias.scope !4", ", !noalias !3"), "allowed");
    EXPECT_VERDICT(story,
                   BOTH(", !alias.scope !3; call void @llvm.experimental.noalias.scope.decl(metadata !3)",
                        ", !noalias !4"),
                   "allowed");
}

static void nothing_writes_what_is_invariant(void **state) {
    Story story = {.prelude = "declare void @g()",
                   .source = "%v = load i8, ptr %p, !invariant.load !{}; store i8 9, ptr %p; ret void"};
    EXPECT_UNDEFINED(story);
    story.source = "%t = call ptr @llvm.invariant.start.p0(i64 1, ptr %p); store i8 9, ptr %p; ret void";
    EXPECT_UNDEFINED(story);
    story.source = "%t = call ptr @llvm.invariant.start.p0(i64 1, ptr %p); call void "
                   "@llvm.invariant.end.p0(ptr %t, i64 1, ptr %p); store i8 9, ptr %p; ret void";
    EXPECT_DEFINED(story);
    story.head = "i8 @f(ptr %p)";
    story.outside = "0 writes=&1+0:7";
    story.source = "call void @g(); %v = load i8, ptr %p, !invariant.load !{}; ret i8 %v";
    EXPECT_VERDICT(story, "call void @g(); ret i8 1", "allowed");
    EXPECT_VERDICT(story, "call void @g(); ret i8 7", "value");
}

static void a_promise_that_is_not_checked_leaves_it_open(void **state) {
    Story story = {.source = "store i8 1, ptr %p, !invariant.group !{}; ret void"};
    EXPECT_VERDICT(story, "unreachable", "unsupported: the source's !invariant.group");
}

static void memory_attributes_forbid_accesses_and_hide_bytes(void **state) {
    EXPECT_OF("ptr readonly %p", "&1+0", "void", "store i8 1, ptr %p", "ub: *an attribute forbids");
    EXPECT_OF("ptr readnone %p", "&1+0", "i8", "load i8, ptr %p", "ub: *an attribute forbids");
    EXPECT_OF("ptr writeonly %p", "&1+0", "i8", "load i8, ptr %p", "poison(*)");
    EXPECT_OF("ptr writeonly %p", "&1+0", "i8", "store i8 9, ptr %p\nload i8, ptr %p", "9; &1+0=09");
    Story story = {
        .prelude = "@c = constant i8 1", .head = "void @f(ptr %p) memory(argmem: read)", .inputs = "&2+0"};
    story.source = "%a = alloca ptr; store ptr %p, ptr %a; %q = load ptr, ptr %a; %v = load i8, ptr %q; %w = "
                   "load i8, ptr @c; ret void";
    EXPECT_DEFINED(story);
    story.source = "%q = load ptr, ptr %p; %v = load i8, ptr %q; ret void";
    EXPECT_UNDEFINED(story);
}

static void captures_forbids_returning_storing_and_ptrtoint(void **state) {
    EXPECT_OF("ptr captures(none) %p", "&1+0", "ptr", "freeze ptr %p", "ub: *returned*");
    EXPECT_OF("ptr captures(ret: address, provenance) %p", "&1+0", "ptr", "freeze ptr %p", "&1+0");
    EXPECT_OF("ptr captures(none) %p", "&1+0", "void", "store ptr %p, ptr %p", "ub: *stored*");
    EXPECT_OF("ptr captures(none) %p", "&1+0", "i64", "ptrtoint ptr %p to i64", "ub: *an integer*");
    EXPECT_OF("ptr captures(address) %p", "&1+0", "i64", "ptrtoint ptr %p to i64", "4096");
    EXPECT_OF("ptr captures(none) %p", "&1+0", "i1", "icmp eq ptr %p, null", "0");
}

static void arguments_say_what_is_left_in_memory(void **state) {
    EXPECT_OF("ptr dead_on_return %p", "&1+0", "void", "store i8 9, ptr %p", "; &1+0=00!ff");
    EXPECT_OF("ptr initializes((0, 1)) %p", "&1+0", "i8", "load i8, ptr %p",
              "poison(*); &1+0=00 | poison(*); &1+0=ff");
    EXPECT_OF("ptr byval(i8) %p", "&1+0", "i8", "%v = load i8, ptr %p\nstore i8 9, ptr %p\nfreeze i8 %v",
              "1");
    EXPECT_OF("ptr sret(i32) %p", "&3+0", "void", "", "ub: *not dereferenceable*");
    EXPECT_OF("i8 returned %x", "1", "i8", "add i8 %x, 1", "poison(*)");
    EXPECT_OF("i8 returned %x", "1", "i8", "add i8 %x, 0", "1");
}

static void a_dereferenceable_result_outlives_its_function(void **state) {
    EXPECT_RUN("define dereferenceable(1) ptr @f() {\n%a = alloca i8\nret ptr %a\n}", "",
               "ub: *not dereferenceable*");
    EXPECT_RUN("define dereferenceable(1) ptr @f(ptr %p) {\nret ptr %p\n}", "&1+0", "&1+0");
}

static void inttoptr_guesses_the_object_that_holds_the_address(void **state) {
    EXPECT("ptr", "inttoptr i64 4097 to ptr", "&1+1");
    EXPECT("ptr", "inttoptr i64 77 to ptr", "77");
    Story story = {.head = "ptr @f(ptr %p)", .inputs = "&1+16", .source = "ret ptr %p"};
    EXPECT_VERDICT(story, "%i = ptrtoint ptr %p to i64; %q = inttoptr i64 %i to ptr; ret ptr %q",
                   "unsupported: the provenance that inttoptr gives");
    EXPECT_VERDICT(story, "%q = inttoptr i64 4097 to ptr; ret ptr %q", "value");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_that_is_written_keeps_to_its_noalias_argument),
        cmocka_unit_test(noalias_holds_while_its_function_runs),
        cmocka_unit_test(a_new_load_that_breaks_a_promise_leaves_it_open),
        cmocka_unit_test(tags_part_types_and_fields),
        cmocka_unit_test(a_scope_holds_from_one_declaration_to_the_next),
        cmocka_unit_test(nothing_writes_what_is_invariant),
        cmocka_unit_test(a_promise_that_is_not_checked_leaves_it_open),
        cmocka_unit_test(memory_attributes_forbid_accesses_and_hide_bytes),
        cmocka_unit_test(captures_forbids_returning_storing_and_ptrtoint),
        cmocka_unit_test(arguments_say_what_is_left_in_memory),
        cmocka_unit_test(a_dereferenceable_result_outlives_its_function),
        cmocka_unit_test(inttoptr_guesses_the_object_that_holds_the_address),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

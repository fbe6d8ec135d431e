#include "tests/interpreter/story.h"

#define HEAP                                                                                                 \
    "declare ptr @malloc(i64); declare ptr @calloc(i64, i64); declare ptr @realloc(ptr, i64); declare void " \
    "@free(ptr)"
#define STRINGS                                                                                            \
    "@s = constant [4 x i8] c\"abc\\00\" declare i64 @strlen(ptr) declare i64 @strnlen(ptr, i64) declare " \
    "ptr @strchr(ptr, i32) "                                                                               \
    "declare ptr @memchr(ptr, i32, i64) declare i32 @memcmp(ptr, ptr, i64) declare i32 @strcmp(ptr, ptr) " \
    "declare ptr @mempcpy(ptr, ptr, i64) "                                                                 \
    "declare i32 @abs(i32) declare i32 @ffs(i32) declare i32 @isdigit(i32)\n"
#define EXPECT_AT(input, type, body, pattern) EXPECT_OF("ptr %p", input, type, STRINGS body, pattern)
#define COPY(name, offset, size)                                           \
    "%q = getelementptr i8, ptr %p, i64 " offset "\ncall void @llvm." name \
    ".p0.p0.i64(ptr %q, ptr %p, i64 " size ", i1 false)"

static void a_copy_stays_in_bounds_and_overlaps_only_wholly(void **state) {
    EXPECT_AT("&1+0", "void", COPY("memcpy", "2", "2"), "; &1+2=01 02");
    EXPECT_AT("&1+0", "void", COPY("memcpy", "0", "2"), "; &1+0=01 02");
    EXPECT_AT("&1+0", "void", COPY("memcpy", "1", "2"), "ub: *overlap");
    EXPECT_AT("&1+0", "void", COPY("memmove", "1", "2"), "; &1+1=01 02");
    EXPECT_AT("&1+0", "void", COPY("memmove", "15", "2"), "ub: *whose size is 16");
    EXPECT_AT("poison", "void", COPY("memcpy", "1", "0"), "");
    EXPECT_AT("&1+0", "void", COPY("memcpy", "1", "poison"), "ub: *poison");
    EXPECT_AT("&1+0", "ptr", "call ptr @mempcpy(ptr %p, ptr @s, i64 1)", "&1+1; &1+0=61");
}

static void a_copy_keeps_poison_and_provenance(void **state) {
    EXPECT_AT("&3+0", "void", COPY("memcpy", "1", "1"), "; &3+1=05!f0");
    EXPECT_AT("&2+0", "ptr",
              "%a = alloca ptr\ncall void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)\nload ptr, "
              "ptr %a",
              "&1+0");
    EXPECT_AT("&1+0", "void", "call void @llvm.memset.p0.i64(ptr %p, i8 poison, i64 2, i1 false)",
              "; &1+0=00!ff 00!ff");
    EXPECT_AT("&2+0", "void", "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 false)",
              "ub: *read-only");
}

static void a_volatile_copy_is_an_event(void **state) {
    Story story = {.source = "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 true); ret void"};
    EXPECT_VERDICT(story, story.source, "allowed");
    EXPECT_VERDICT(story, "store i8 0, ptr %p; ret void", "call missing");
}

static void a_search_reads_up_to_what_it_finds(void **state) {
    EXPECT_AT("0", "i64", "call i64 @strlen(ptr @s)", "3");
    EXPECT_AT("&1+0", "i64", "call i64 @strlen(ptr %p)", "ub: *whose size is 16");
    EXPECT_AT("&3+0", "i64", "call i64 @strlen(ptr %p)", "ub: @strlen meets poison");
    EXPECT_AT("&1+0", "i64", "call i64 @strnlen(ptr %p, i64 16)", "16");
    EXPECT_AT("0", "ptr", "call ptr @strchr(ptr @s, i32 256)", "@s+3");
    EXPECT_AT("0", "ptr", "call ptr @strchr(ptr @s, i32 1)", "0");
    EXPECT_AT("&1+0", "ptr", "call ptr @memchr(ptr %p, i32 3, i64 99)", "&1+2");
}

static void a_comparison_gives_any_value_of_the_right_sign(void **state) {
    EXPECT_AT("0", "i32", "call i32 @strcmp(ptr @s, ptr @s)", "0");
    EXPECT_AT("&3+0", "i32", "call i32 @memcmp(ptr %p, ptr @s, i64 1)", "poison(*)");
    EXPECT_AT("&1+0", "i32", "call i32 @memcmp(ptr %p, ptr @s, i64 5)", "ub: *whose size is 4");
    Story story = {.prelude = STRINGS,
                   .head = "i32 @f(ptr %p)",
                   .source = "%r = call i32 @memcmp(ptr %p, ptr @s, i64 2); ret i32 %r"};
    EXPECT_VERDICT(story, "ret i32 -96", "allowed");
    EXPECT_VERDICT(story, "ret i32 1", "value");
}

static void the_functions_of_integers_compute(void **state) {
    EXPECT_AT("0", "i32", "call i32 @abs(i32 -5)", "5");
    EXPECT_AT("0", "i32", "call i32 @abs(i32 -2147483648)", "poison(*)");
    EXPECT_AT("0", "i32", "call i32 @ffs(i32 12)", "3");
    EXPECT_AT("0", "i32", "call i32 @isdigit(i32 57)", "1");
    EXPECT_AT("0", "i32", "call i32 @isdigit(i32 58)", "0");
}

static void an_allocation_may_fail_and_a_huge_one_does(void **state) {
    Story story = {.prelude = HEAP,
                   .head = "i1 @f(ptr %p)",
                   .source = "%q = call ptr @malloc(i64 1); %c = icmp eq ptr %q, null; ret i1 %c"};
    EXPECT_VERDICT(story, "ret i1 true", "allowed");
    EXPECT_VERDICT(story, "ret i1 false", "allowed");
    story.source =
        "%q = call ptr @calloc(i64 4294967296, i64 4294967296); %c = icmp eq ptr %q, null; ret i1 %c";
    EXPECT_VERDICT(story, "ret i1 false", "value");
}

static void a_failure_that_the_target_lacks_excuses_nothing(void **state) {
    Story story = {.prelude = HEAP,
                   .head = "i8 @f(ptr %p)",
                   .source = "%q = call ptr @malloc(i64 1); store i8 1, ptr %q; ret i8 1"};
    EXPECT_VERDICT(story, story.source, "allowed");
    EXPECT_VERDICT(story, "ret i8 1", "allowed");
    EXPECT_VERDICT(story, "ret i8 2", "value");
}

#define ALLOCATE(call, use)                                                                       \
    "%q = call ptr " call                                                                         \
    "; %c = icmp eq ptr %q, null; br i1 %c, label %no, label %yes; no:; ret ptr null; yes:; " use \
    "; ret ptr %q"

static void the_caller_sees_the_allocations_that_it_can_reach(void **state) {
    Story story = {.prelude = HEAP,
                   .head = "ptr @f(ptr %p)",
                   .outside = "pair %q %q",
                   .source = ALLOCATE("@malloc(i64 2)", "store i8 0, ptr %q")};
    EXPECT_VERDICT(story, ALLOCATE("@calloc(i64 1, i64 2)", ""), "allowed");
    EXPECT_VERDICT(story, ALLOCATE("@malloc(i64 2)", ""), "memory");
    EXPECT_VERDICT(story, ALLOCATE("@calloc(i64 1, i64 1)", ""), "memory");
    EXPECT_VERDICT(story, "%q = call ptr @malloc(i64 2); store i8 0, ptr %q; ret ptr %q", "ub");
    story.source = ALLOCATE("@calloc(i64 1, i64 2)", "");
    EXPECT_VERDICT(story, ALLOCATE("@malloc(i64 2)", "store i8 0, ptr %q"), "memory");
}

static void realloc_moves_the_bytes_and_frees(void **state) {
    Story story = {.prelude = HEAP,
                   .head = "ptr @f(ptr %p)",
                   .outside = "pair %q %q",
                   .source = ALLOCATE("@realloc(ptr %p, i64 1)", "")};
    EXPECT_VERDICT(story, ALLOCATE("@malloc(i64 1)", "store i8 1, ptr %q; call void @free(ptr %p)"),
                   "allowed");
    EXPECT_VERDICT(story, ALLOCATE("@malloc(i64 1)", "store i8 2, ptr %q; call void @free(ptr %p)"),
                   "memory");
    EXPECT_VERDICT(story, ALLOCATE("@malloc(i64 1)", "store i8 1, ptr %q"), "freeing");
}

static void only_the_start_of_a_live_heap_object_is_freed(void **state) {
    Story story = {.prelude = HEAP, .source = "store i8 9, ptr %p; call void @free(ptr %p); ret void"};
    EXPECT_VERDICT(story, "call void @free(ptr null); call void @free(ptr %p); ret void", "allowed");
    EXPECT_VERDICT(story, "call void @free(ptr %p); call void @free(ptr %p); ret void", "ub");
    EXPECT_VERDICT(story, "ret void", "freeing");
    story.inputs = "&1+1";
    EXPECT_UNDEFINED(story);
    story.inputs = "&3+0";
    EXPECT_UNDEFINED(story);
}

static void allockind_makes_an_allocator(void **state) {
    Story story = {.prelude = "declare ptr @grab(i64) allockind(\"alloc,zeroed\") allocsize(0); declare void "
                              "@drop(ptr allocptr) allockind(\"free\")",
                   .head = "ptr @f(ptr %p)"};
    story.source = "%q = call ptr @grab(i64 1); call void @drop(ptr %q); ret ptr null";
    EXPECT_VERDICT(story, "ret ptr null", "allowed");
    EXPECT_VERDICT(story, "call void @drop(ptr %p); ret ptr null", "freeing");
}

#define START "call void @llvm.lifetime.start.p0(ptr %a)\n"
#define END "call void @llvm.lifetime.end.p0(ptr %a)\n"

static void an_alloca_lives_between_its_markers(void **state) {
    EXPECT("i8", "%a = alloca i8\n" START "store i8 1, ptr %a\nload i8, ptr %a", "1");
    EXPECT("void", "%a = alloca i8\nstore i8 1, ptr %a\n" START, "ub: *outside its lifetime");
    EXPECT("void", "%a = alloca i8\n" START END "store i8 1, ptr %a", "ub: *outside its lifetime");
    EXPECT("i8", "%a = alloca i8\n" START "store i8 1, ptr %a\n" START "load i8, ptr %a", "-1 | 0");
    Story story = {.prelude = "declare void @g(ptr)",
                   .outside = "pair %a %a",
                   .source = "%a = alloca i8; " START "call void @g(ptr %a); " END "ret void"};
    EXPECT_VERDICT(story, "%a = alloca i8; call void @g(ptr %a); ret void", "allowed");
    EXPECT_VERDICT(story, "%a = alloca i8; " START END "call void @g(ptr %a); ret void", "call memory");
}

static void objectsize_is_the_size_or_unknown(void **state) {
    EXPECT("i64", "%a = alloca i32\ncall i64 @llvm.objectsize.i64.p0(ptr %a, i1 false, i1 false, i1 false)",
           "-1 | 4");
    EXPECT("i64", "%a = alloca i32\ncall i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 false, i1 false)",
           "0 | 4");
}

static void a_masked_access_touches_only_the_lanes_that_are_on(void **state) {
    EXPECT_AT("&1+15", "<2 x i8>",
              "call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 1, i1 0>, <2 x i8> splat (i8 9))",
              "16, 9");
    EXPECT_AT("&1+15", "<2 x i8>",
              "call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 0, i1 1>, <2 x i8> poison)",
              "ub: *");
    EXPECT_AT(
        "&1+15", "<2 x i8>",
        "call <2 x i8> @llvm.masked.expandload.v2i8(ptr %p, <2 x i1> <i1 0, i1 1>, <2 x i8> splat (i8 9))",
        "9, 16");
    EXPECT_AT("&1+0", "void",
              "call void @llvm.masked.store.v2i8.p0(<2 x i8> <i8 7, i8 8>, ptr %p, <2 x i1> <i1 0, i1 1>)",
              "; &1+1=08");
    EXPECT_OF("<2 x ptr> %v", "&1+3, &1+3", "void",
              "call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 7, i8 8>, <2 x ptr> %v, <2 x i1> splat "
              "(i1 1))",
              "; &1+3=08");
}

static void va_arg_reads_the_further_arguments_in_turn(void **state) {
    Story story = {.head = "i8 @f(ptr %p)", .source = "%r = call i8 (...) @second(i8 4, i8 5); ret i8 %r"};
    story.prelude = "define i8 @second(...) {; %l = alloca i32; call void @llvm.va_start.p0(ptr %l); %a = "
                    "va_arg ptr %l, i8; %b = va_arg ptr %l, i8; ret i8 %b; }";
    EXPECT_VERDICT(story, "ret i8 5", "allowed");
    EXPECT_VERDICT(story, "ret i8 4", "value");
    EXPECT_VERDICT(story, "%l = alloca i32; %a = va_arg ptr %l, i8; ret i8 5", "ub");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_stays_in_bounds_and_overlaps_only_wholly),
        cmocka_unit_test(a_copy_keeps_poison_and_provenance),
        cmocka_unit_test(a_volatile_copy_is_an_event),
        cmocka_unit_test(a_search_reads_up_to_what_it_finds),
        cmocka_unit_test(a_comparison_gives_any_value_of_the_right_sign),
        cmocka_unit_test(the_functions_of_integers_compute),
        cmocka_unit_test(an_allocation_may_fail_and_a_huge_one_does),
        cmocka_unit_test(a_failure_that_the_target_lacks_excuses_nothing),
        cmocka_unit_test(the_caller_sees_the_allocations_that_it_can_reach),
        cmocka_unit_test(realloc_moves_the_bytes_and_frees),
        cmocka_unit_test(only_the_start_of_a_live_heap_object_is_freed),
        cmocka_unit_test(allockind_makes_an_allocator),
        cmocka_unit_test(an_alloca_lives_between_its_markers),
        cmocka_unit_test(objectsize_is_the_size_or_unknown),
        cmocka_unit_test(a_masked_access_touches_only_the_lanes_that_are_on),
        cmocka_unit_test(va_arg_reads_the_further_arguments_in_turn),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

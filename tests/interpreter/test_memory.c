#include "tests/interpreter/harness.h"

#define EXPECT_AT(pointer, type, body, pattern) EXPECT_OF("ptr %p", pointer, type, body, pattern)
#define BIG "target datalayout = \"E\"\n"

static void bytes_lie_in_the_layouts_order(void **state) {
    EXPECT_AT("&1+0", "i16", "load i16, ptr %p", "513");
    EXPECT_AT("&1+0", "i16", BIG "load i16, ptr %p", "258");
    EXPECT_AT("&1+0", "<2 x i8>", BIG "load <2 x i8>, ptr %p", "1, 2");
    EXPECT_AT("&1+0", "{i8, i16}", "load {i8, i16}, ptr %p", "1, 1027");
    EXPECT_AT("&1+0", "<{i8, i16}>", "load <{i8, i16}>, ptr %p", "1, 770");
    EXPECT_AT("&1+4", "void", "store i24 66051, ptr %p", "; &1+4=03 02 01");
    EXPECT_AT("&1+4", "void", BIG "store i24 66051, ptr %p", "; &1+4=01 02 03");
    EXPECT_AT("&1+0", "void", "store <2 x i4> <i4 1, i4 2>, ptr %p", "; &1+0=21");
    EXPECT_AT("&1+0", "void", BIG "store <2 x i4> <i4 1, i4 2>, ptr %p", "; &1+0=12");
    EXPECT_AT("&1+2", "i1", "load i1, ptr %p", "1");
    EXPECT_AT("&1+0", "i9", BIG "load i9, ptr %p", "-254");
}

static void an_access_stays_in_its_object(void **state) {
    EXPECT_AT("&1+15", "i8", "load i8, ptr %p", "16");
    EXPECT_AT("&1+15", "i16", "load i16, ptr %p, align 1",
              "ub: 2-byte load at offset 15 of its object, whose size is 16");
    EXPECT_AT("&2-1", "i8", "load i8, ptr %p", "ub: 1-byte load at offset -1 *");
    EXPECT_AT("4096", "i8", "load i8, ptr %p", "ub: load through a pointer to no object");
    EXPECT_AT("0", "void", "store i8 0, ptr %p", "ub: store through a null pointer");
    EXPECT_AT("poison", "i8", "load i8, ptr %p", "ub: load through poison");
    EXPECT_AT("&1+2", "i8", "load i8, ptr %p, align 4", "ub: load at an address that is not a multiple of 4");
    EXPECT_AT("&2+0", "void", "store i8 0, ptr %p", "ub: store to its object, which is read-only");
    EXPECT_AT("1", "void", "store {} zeroinitializer, ptr %p, align 8", "");
    EXPECT_AT("poison", "{}", "load {}, ptr %p", "ub: load through poison");
}

static void poison_is_kept_for_each_bit(void **state) {
    EXPECT_AT("&3+0", "<4 x i4>", "load <4 x i4>, ptr %p",
              "5, poison(the memory that it reads holds poison), -7, 0");
    EXPECT_AT("&3+0", "i16", "load i16, ptr %p", "poison(*)");
    EXPECT_AT("&3+0", "i4", "load i4, ptr %p", "poison(*)");
    EXPECT_AT("&1+0", "void", "store <2 x i4> <i4 poison, i4 2>, ptr %p", "; &1+0=20!0f");
    EXPECT_AT("&1+0", "void", "store i7 poison, ptr %p", "; &1+0=00!ff");
    EXPECT("i8", "%p = alloca i16\n%x = add nuw i16 -1, 1\nstore i16 %x, ptr %p\nload i8, ptr %p",
           "poison(nuw: *)");
}

static void a_pointer_keeps_its_provenance_only_whole(void **state) {
    EXPECT_AT("&2+0", "ptr", "load ptr, ptr %p", "&1+0");
    EXPECT_AT("&2+0", "i64", "load i64, ptr %p", "4096");
    EXPECT_AT("&1+8", "void", "store ptr %p, ptr %p", "; &1+8=08&1 10&1 00&1 00&1 00&1 00&1 00&1 00&1");
    EXPECT_AT("&1+0", "ptr", "%s = alloca ptr\nstore ptr %p, ptr %s\nstore i8 0, ptr %s\nload ptr, ptr %s",
              "4096");
    EXPECT_AT("&2+0", "ptr", "%s = alloca ptr\n%x = load i64, ptr %p\nstore i64 %x, ptr %s\nload ptr, ptr %s",
              "4096");
}

static void comparisons_and_casts_see_the_address_alone(void **state) {
    EXPECT_OF("ptr %p, ptr %q", "&1+16, &2+0", "i1", "icmp eq ptr %p, %q", "1");
    EXPECT_OF("ptr %p, ptr %q", "&3+0, &1+0", "i1", "icmp ugt ptr %p, %q", "1");
    EXPECT_AT("&1+3", "i8", "ptrtoint ptr %p to i8", "3");
    EXPECT_AT("-1", "i65", "ptrtoint ptr %p to i65", "18446744073709551615");
    EXPECT_AT("&1+3", "i64", "ptrtoaddr ptr %p to i64", "4099");
    EXPECT_AT("&1+7", "ptr", "call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)", "&1+4");
}

static void getelementptr_steps_by_the_layout(void **state) {
    EXPECT_AT("&1+0", "ptr", "getelementptr {i8, [3 x i16]}, ptr %p, i8 1, i32 1, i64 2", "&1+14");
    EXPECT_AT("&1+0", "ptr", "getelementptr i24, ptr %p, i8 -1", "&1-4");
    EXPECT_AT("&1+0", "ptr", "getelementptr i8, ptr %p, i65 18446744073709551617", "&1+1");
    EXPECT_AT("&1+0", "<3 x ptr>", "getelementptr i16, ptr %p, <3 x i8> <i8 1, i8 poison, i8 2>",
              "&1+2, poison(*), &1+4");
    EXPECT_AT("&1+0", "ptr", "target datalayout = \"p:16:16\"\ngetelementptr i8, ptr %p, i32 65537", "&1+1");
}

static void inbounds_holds_at_every_step(void **state) {
    EXPECT_AT("&1+0", "ptr", "getelementptr inbounds i8, ptr %p, i8 16", "&1+16");
    EXPECT_AT("&1+0", "ptr", "getelementptr inbounds i8, ptr %p, i8 17",
              "poison(inbounds: offset 17 is outside its object, whose size is 16)");
    EXPECT_AT("&1+17", "ptr", "getelementptr inbounds i8, ptr %p, i8 -1", "poison(inbounds: offset 17 *)");
    EXPECT_AT("&1+17", "ptr", "getelementptr inbounds i8, ptr %p, i8 0", "&1+17");
    EXPECT_AT("&1+17", "ptr", "getelementptr inbounds {}, ptr %p, i8 1", "poison(inbounds: *)");
    EXPECT_AT("&1+0", "ptr", "getelementptr inbounds [20 x i8], ptr %p, i8 1, i8 -20",
              "poison(inbounds: offset 20 *)");
    EXPECT_AT("0", "ptr", "getelementptr inbounds {}, ptr %p, i8 1", "0");
    EXPECT_AT("0", "ptr", "getelementptr inbounds i8, ptr %p, i8 1",
              "poison(inbounds: %p points to no object)");
}

static void nusw_and_nuw_forbid_wrapping(void **state) {
    EXPECT_AT("8", "ptr", "getelementptr nusw i8, ptr %p, i8 -8", "0");
    EXPECT_AT("8", "ptr", "getelementptr nusw i8, ptr %p, i8 -9",
              "poison(nusw: adding -9 to the address wraps)");
    EXPECT_AT("-1", "ptr", "getelementptr nusw i8, ptr %p, i8 1", "poison(nusw: *)");
    EXPECT_AT("8", "ptr", "getelementptr nuw i8, ptr %p, i8 -1",
              "poison(nuw: adding * to the address wraps)");
    EXPECT_AT("0", "ptr", "getelementptr nuw i8, ptr %p, i8 -1", "-1");
    EXPECT_AT("0", "ptr", "getelementptr nuw i16, ptr %p, i64 -1", "poison(nuw: the offset * 2 wraps)");
    EXPECT_AT("0", "ptr", "getelementptr nusw i16, ptr %p, i64 4611686018427387904",
              "poison(nusw: the offset * 2 wraps)");
    EXPECT_AT("0", "ptr", "getelementptr nusw [1 x i8], ptr %p, i64 9223372036854775807, i64 1",
              "poison(nusw: the offset * + 1 wraps)");
    EXPECT_AT("0", "ptr", "getelementptr nuw i8, ptr %p, i65 -1",
              "poison(nuw: the index * does not fit in 64 bits)");
}

static void a_constant_holds_its_initializer(void **state) {
    EXPECT("i32", "@g = constant {i16, [2 x i8]} {i16 1, [2 x i8] c\"\\02\\00\"}\nload i32, ptr @g, align 2",
           "131073");
    EXPECT("i8", "@g = constant [2 x i8] [i8 1, i8 2]\nload i8, ptr getelementptr (i8, ptr @g, i64 1)", "2");
    EXPECT("ptr", "@g = constant ptr getelementptr (i8, ptr @h, i64 1)\n@h = global i16 0\nload ptr, ptr @g",
           "@h+1");
    EXPECT("i8",
           "@g = constant [4000000000 x i8] zeroinitializer\n%p = getelementptr i8, ptr @g, i64 3999999999\n"
           "load i8, ptr %p",
           "0");
    EXPECT("i8", "@g = constant i8 poison\nload i8, ptr @g", "poison(*)");
    EXPECT("void", "@g = constant i8 1\nstore i8 1, ptr @g", "ub: store to @g, which is read-only");
    EXPECT("void", "store i8 1, ptr @f", "ub: store to @f, which is read-only");
    EXPECT("void", "@g = global i8 1\nstore i8 2, ptr @g", "; @g+0=02");
}

static void any_other_global_holds_what_the_scenario_says(void **state) {
    const char *body = "@g = global i8 1\n@h = weak constant i8 2\n%g = load i8, ptr @g\n%h = load i8, ptr "
                       "@h\nadd i8 %g, %h";
    const Function *function = function_named(must_read(*state, function_text(*state, "", "i8", body)), "f");
    Scenario scenario = {.starts_program = true};
    Run run = interpret(*state, function, &scenario, &(RunOptions){0});
    assert_string_equal(outcome_text(*state, &run), "3");
    scenario.starts_program = false;
    VEC_PUSH(*state, &scenario.objects, (Object){.address = 64, .size = 1, .global = STR("h")});
    VEC_PUSH(*state, &scenario.memory, (PlacedByte){1, 0, {.data = 40}});
    run = interpret(*state, function, &scenario, &(RunOptions){0});
    assert_string_equal(outcome_text(*state, &run), "40");
    assert_int_equal(run.read.count, 2);
    assert_int_equal(run.read.items[1].byte.data, 40);
}

static void an_alloca_has_only_its_size_and_alignment(void **state) {
    EXPECT("void", "%p = alloca i16, i8 2\nstore i32 0, ptr %p, align 2", "");
    EXPECT("void", "%p = alloca i16, i8 1\nstore i32 0, ptr %p, align 2",
           "ub: 4-byte store at offset 0 of %p, *");
    EXPECT("void", "%p = alloca i16, i8 poison", "ub: alloca with a count that is poison");
    EXPECT("void", "%p = alloca i32, align 2\nstore i32 0, ptr %p, align 4",
           "ub: store with align 4 in %p, which has only align 2");
    EXPECT("void", "%p = alloca i8, i64 1099511627776\nstore i8 0, ptr %p", "");
    EXPECT("i8", "%p = alloca i8\n%q = alloca i8\nstore i8 1, ptr %p\nstore i8 2, ptr %q\nload i8, ptr %p",
           "1");
}

static Run run_with_allocas(Arena *arena, const char *type, const char *line, const RunOptions *options) {
    const char *body = arena_printf(
        arena, "%%a = alloca i32\n%%b = alloca i32\n%%end = getelementptr i8, ptr %%a, i8 4\n%s", line);
    return run_text(arena, function_text(arena, "ptr %p", type, body), "&1+0", options);
}

static void a_run_says_whether_it_saw_a_stack_address(void **state) {
    static const struct {
        const char *type, *line;
        bool sees;
    } rows[] = {
        {"i1", "icmp eq ptr %a, %b", false},
        {"i1", "icmp eq ptr %a, %p", false},
        {"i1", "icmp eq ptr %a, null", false},
        {"i1", "icmp ult ptr %a, %end", false},
        {"i1", "icmp eq ptr %end, %b", true},
        {"i1", "icmp ult ptr %a, %b", true},
        {"i1", "icmp slt ptr %a, %end", true},
        {"i8", "ptrtoint ptr %a to i8", true},
        {"i8", "%s = alloca ptr\nstore ptr %a, ptr %s\nload i8, ptr %s", true},
        {"void", "%s = alloca ptr\nstore ptr %a, ptr %s\n%c = load ptr, ptr %s", false},
        {"void", "store ptr %a, ptr %p", true},
        {"ptr", "freeze ptr %a", true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Run run = run_with_allocas(*state, rows[i].type, rows[i].line, &(RunOptions){0});
        assert_int_equal(run.ending, END_RETURN);
        if (run.saw_stack_address != rows[i].sees) fail_msg("%s", rows[i].line);
    }
}

static Bits choose_address(void *context, Arena *arena, const Choice *choice) {
    return bits_from_u64(arena, choice->value.width, *(const uint64_t *)context);
}

static void an_alloca_lies_where_it_is_asked_to_if_it_can(void **state) {
    static const uint64_t wishes[] = {64, 66, 0, 4100};
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        uint64_t wish = wishes[i];
        Run run = run_with_allocas(*state, "ptr", "freeze ptr %a",
                                   &(RunOptions){.chooser = {choose_address, &wish}});
        assert_int_equal(run.seen.result.lanes[0].bits.word == wish, i == 0);
        assert_int_equal(run.seen.result.lanes[0].object, NO_OBJECT);
    }
}

static void other_memory_is_unsupported(void **state) {
    EXPECT("i8", "@g = extern_weak global i8\nload i8, ptr @g", "unsupported: the extern_weak @g");
    EXPECT("i8", "@g = global i8 0\n@a = weak alias i8, ptr @g\nload i8, ptr @a",
           "unsupported: the alias or ifunc @a");
    EXPECT_RUN("define void @f() null_pointer_is_valid {\nstore i8 0, ptr null\nret void\n}", "", "ub: *");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_lie_in_the_layouts_order),
        cmocka_unit_test(an_access_stays_in_its_object),
        cmocka_unit_test(poison_is_kept_for_each_bit),
        cmocka_unit_test(a_pointer_keeps_its_provenance_only_whole),
        cmocka_unit_test(comparisons_and_casts_see_the_address_alone),
        cmocka_unit_test(getelementptr_steps_by_the_layout),
        cmocka_unit_test(inbounds_holds_at_every_step),
        cmocka_unit_test(nusw_and_nuw_forbid_wrapping),
        cmocka_unit_test(a_constant_holds_its_initializer),
        cmocka_unit_test(any_other_global_holds_what_the_scenario_says),
        cmocka_unit_test(an_alloca_has_only_its_size_and_alignment),
        cmocka_unit_test(a_run_says_whether_it_saw_a_stack_address),
        cmocka_unit_test(an_alloca_lies_where_it_is_asked_to_if_it_can),
        cmocka_unit_test(other_memory_is_unsupported),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

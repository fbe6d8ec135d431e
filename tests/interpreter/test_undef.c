/* Undef, freeze, and the record of a run's choices. */
#include "tests/interpreter/harness.h"

static void each_use_of_undef_chooses_anew(void **state) {
    EXPECT_OF("i2 %x", "undef", "i2", "mul i2 %x, 2", "-2 | 0");
    EXPECT_OF("i2 %x", "undef", "i2", "add i2 %x, %x", "-1 | -2 | 0 | 1");
    EXPECT("i2", "%even = shl i2 undef, 1\nxor i2 %even, %even", "-2 | 0");
    EXPECT("i2", "select i1 undef, i2 1, i2 poison", "1 | poison(*)");
    EXPECT("i2", "add nuw i2 undef, 1", "-1 | -2 | 1 | poison(nuw: 3 + 1 wraps)");
}

static void the_lanes_of_a_use_share_its_choices(void **state) {
    const char *both = "%x = zext i1 undef to i2\n%y = mul i2 %x, 3\n%v = bitcast i2 %y to <2 x i1>\n";
    EXPECT("<2 x i1>", arena_printf(*state, "%sfreeze <2 x i1> %%v", both), "0, 0 | 1, 1");
    EXPECT("i1", arena_printf(*state, "%scall i1 @llvm.vector.reduce.xor.v2i1(<2 x i1> %%v)", both), "0");
    EXPECT("<2 x i1>",
           arena_printf(*state, "%sshufflevector <2 x i1> %%v, <2 x i1> poison, <2 x i32> zeroinitializer",
                        both),
           "0, 0 | 0, 1 | 1, 0 | 1, 1");
    EXPECT("{i1, i1}", "call {i1, i1} @llvm.uadd.with.overflow.i1(i1 undef, i1 true)", "0, 1 | 1, 0");
}

static void freeze_keeps_one_use(void **state) {
    EXPECT("i2", "%x = freeze i2 undef\nsub i2 %x, %x", "0");
    EXPECT("i2", "%x = freeze i2 poison\nsub i2 %x, %x", "0");
    EXPECT("i1", "%x = freeze i1 poison\n%y = freeze i1 poison\nxor i1 %x, %y", "0 | 1");
    EXPECT("<2 x i1>", "freeze <2 x i1> <i1 true, i1 poison>", "1, 0 | 1, 1");
    EXPECT("i2", "%odd = or i2 undef, 1\nfreeze i2 %odd", "-1 | 1");
    EXPECT("ptr", "freeze ptr poison", "-1 | 0");
    EXPECT_OF("ptr %p", "&1+3", "ptr", "freeze ptr %p", "&1+3");
}

static void a_divisor_that_may_be_zero_may_be_undefined(void **state) {
    EXPECT("i1", "%dead = udiv i1 true, undef\nor i1 true, true", "1 | ub: division by zero");
    EXPECT("i2", "%odd = or i2 undef, 1\nudiv i2 3, %odd", "-1 | 1");
    EXPECT("i2", "%dead = sdiv i2 undef, -1\nor i2 1, 1", "1 | ub: division of -2 by -1 overflows");
}

static void memory_keeps_undef_undecided(void **state) {
    EXPECT("i1", "%p = alloca i8\n%x = load i1, ptr %p\nxor i1 %x, %x", "0 | 1");
    EXPECT("i2",
           "%p = alloca i8\n%even = shl i2 undef, 1\nstore i2 %even, ptr %p\n%x = load i2, ptr %p\nxor i2 "
           "%x, %x",
           "-2 | 0");
    EXPECT("i8", "%p = alloca i8\nstore i1 true, ptr %p\nload i8, ptr %p", "-1 | 1");
    EXPECT("i1", "%p = alloca i8\nstore i1 true, ptr %p\nload i1, ptr %p", "1");
    EXPECT_OF("ptr %p", "&1+0", "void", "store {i8, i16} {i8 1, i16 2}, ptr %p, align 2",
              "; &1+0=01 00 02 00 | ; &1+0=01 ff 02 00");
    EXPECT_OF("ptr %p", "&1+0", "void", "%x = sext i1 undef to i16\nstore i16 %x, ptr %p",
              "; &1+0=00 00 | ; &1+0=ff ff");
    EXPECT_OF("ptr %p", "&1+0", "i2",
              "target datalayout = \"E\"\nstore <4 x i2> <i2 1, i2 1, i2 1, i2 undef>, ptr %p\n"
              "%v = load <4 x i2>, ptr %p\nstore i8 0, ptr %p\nextractelement <4 x i2> %v, i8 2",
              "1; &1+0=00");
}

static void an_address_must_not_vary(void **state) {
    EXPECT_OF("ptr %p", "&1+0", "i8",
              "%i = zext i1 undef to i8\n%q = getelementptr i8, ptr %p, i8 %i\nload i8, ptr %q",
              "1 | 2 | ub: load through undef");
    EXPECT_OF("ptr %p", "&1+0", "i8",
              "%i = and i1 undef, false\n%q = getelementptr i8, ptr %p, i1 %i\nload i8, ptr %q", "1");
}

static void assert_choice(const Run *run, uint32_t index, ChoiceKind kind, const char *origin,
                          uint32_t lane) {
    assert_true(index < run->choices.count);
    const Choice *choice = &run->choices.items[index];
    assert_int_equal(choice->kind, kind);
    assert_true(str_equal(choice->origin->name, str_of(origin)));
    assert_int_equal(choice->lane, lane);
}

static void each_choice_names_its_origin(void **state) {
    const char *body =
        "%slot = alloca i8\n%frozen = freeze i8 poison\n%lane = extractelement <2 x i8> %v, i8 1\n"
        "%named = add i8 %lane, undef\n%loaded = load i8, ptr %slot\n%sum = add i8 %named, %loaded\n"
        "%address = ptrtoint ptr %slot to i8\nadd i8 %sum, %frozen";
    Run run =
        run_text(*state, function_text(*state, "<2 x i8> %v", "i8", body), "undef, undef", &(RunOptions){0});
    assert_int_equal(run.choices.count, 5);
    assert_choice(&run, 0, CHOICE_STACK_ADDRESS, "slot", 0);
    assert_choice(&run, 1, CHOICE_FIXED, "frozen", 0);
    assert_choice(&run, 2, CHOICE_UNDEF, "v", 1);
    assert_choice(&run, 3, CHOICE_UNDEF, "named", 0);
    assert_choice(&run, 4, CHOICE_UNDEF, "loaded", 0);
}

static void undef_that_nothing_looks_at_is_no_choice(void **state) {
    const char *body =
        "%dead = add i8 undef, 1\n%unused = freeze i8 poison\n%p = alloca i8\nselect i1 true, i8 1, i8 %dead";
    Run run = run_text(*state, function_text(*state, "", "i8", body), "", &(RunOptions){0});
    assert_string_equal(outcome_text(*state, &run), "1");
    assert_int_equal(run.choices.count, 0);
}

static void a_second_look_shows_what_varies(void **state) {
    const char *body = "%x = freeze i8 undef\ninsertvalue {i8, i8} undef, i8 %x, 0";
    Run run =
        run_text(*state, function_text(*state, "", "{i8, i8}", body), "", &(RunOptions){.looks_twice = true});
    assert_true(bits_equal(run.seen.result.lanes[0].bits, run.seen_again.result.lanes[0].bits));
    assert_false(bits_equal(run.seen.result.lanes[1].bits, run.seen_again.result.lanes[1].bits));
    assert_false(run.seen.lane_varies[0]);
    assert_true(run.seen.lane_varies[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_use_of_undef_chooses_anew),
        cmocka_unit_test(the_lanes_of_a_use_share_its_choices),
        cmocka_unit_test(freeze_keeps_one_use),
        cmocka_unit_test(a_divisor_that_may_be_zero_may_be_undefined),
        cmocka_unit_test(memory_keeps_undef_undecided),
        cmocka_unit_test(an_address_must_not_vary),
        cmocka_unit_test(each_choice_names_its_origin),
        cmocka_unit_test(undef_that_nothing_looks_at_is_no_choice),
        cmocka_unit_test(a_second_look_shows_what_varies),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

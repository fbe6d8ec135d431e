/* The instructions on values, and their flags. */
#include "tests/interpreter/harness.h"

static void arithmetic_wraps_unless_a_flag_forbids_it(void **state) {
    EXPECT("i8", "add i8 127, 1", "-128");
    EXPECT("i8", "add nuw i8 127, 1", "-128");
    EXPECT("i8", "add nsw i8 127, 1", "poison(nsw: 127 + 1 wraps)");
    EXPECT("i8", "add nsw i8 -1, 1", "0");
    EXPECT("i8", "add nuw i8 -1, 1", "poison(nuw: 255 + 1 wraps)");
    EXPECT("i8", "add nsw i8 -128, -1", "poison(nsw: *)");
    EXPECT("i8", "sub nuw i8 1, 1", "0");
    EXPECT("i8", "sub nuw i8 1, 2", "poison(nuw: 1 - 2 wraps)");
    EXPECT("i8", "sub nsw i8 -1, -128", "127");
    EXPECT("i8", "sub nsw i8 0, -128", "poison(nsw: 0 - -128 wraps)");
    EXPECT("i8", "mul nuw i8 15, 17", "-1");
    EXPECT("i8", "mul nuw i8 16, 16", "poison(nuw: 16 * 16 wraps)");
    EXPECT("i8", "mul nsw i8 -16, 8", "-128");
    EXPECT("i8", "mul nsw i8 -1, -128", "poison(nsw: *)");
    EXPECT("i1", "mul nsw i1 true, true", "poison(nsw: *)");
}

static void integers_have_any_width(void **state) {
    EXPECT("i65", "add nuw i65 18446744073709551615, 1", "-18446744073709551616");
    EXPECT("i65", "add nsw i65 18446744073709551615, 1", "poison(nsw: *)");
    EXPECT("i130", "mul i130 18446744073709551616, -3", "-55340232221128654848");
    EXPECT("i200", "%a = shl i200 6, 190\n%b = shl i200 1, 191\nudiv exact i200 %a, %b", "3");
}

static void division_rounds_toward_zero(void **state) {
    EXPECT("i8", "udiv i8 -7, 2", "124");
    EXPECT("i8", "sdiv i8 -7, 2", "-3");
    EXPECT("i8", "urem i8 -7, 10", "9");
    EXPECT("i8", "srem i8 -7, 2", "-1");
    EXPECT("i8", "srem i8 7, -2", "1");
    EXPECT("i8", "sdiv exact i8 -6, 2", "-3");
    EXPECT("i8", "sdiv exact i8 -7, 2", "poison(exact: -7 is not a multiple of 2)");
    EXPECT("i8", "udiv exact i8 -6, 3", "poison(exact: 250 is not a multiple of 3)");
}

static void a_bad_divisor_is_undefined(void **state) {
    EXPECT("i8", "udiv i8 1, 0", "ub: division by zero");
    EXPECT("i8", "urem i8 poison, 0", "ub: division by zero");
    EXPECT("i8", "srem i8 1, poison", "ub: division by poison");
    EXPECT("<2 x i8>", "udiv <2 x i8> <i8 1, i8 1>, <i8 1, i8 0>", "ub: division by zero");
    EXPECT("i8", "sdiv i8 -128, -1", "ub: division of -128 by -1 overflows");
    EXPECT("i8", "srem i8 -128, -1", "ub: *");
    EXPECT("i8", "sdiv i8 poison, -1", "ub: division of poison by -1");
    EXPECT("i8", "sdiv i8 poison, 2", "poison(*)");
    EXPECT("i8", "udiv i8 -128, -1", "0");
}

static void shifts_are_poison_from_the_width_on(void **state) {
    EXPECT("i8", "shl i8 3, 7", "-128");
    EXPECT("i8", "shl i8 0, 8", "poison(the shift by 8 is not below 8)");
    EXPECT("i8", "lshr i8 -128, 7", "1");
    EXPECT("i8", "ashr i8 -128, 7", "-1");
    EXPECT("i8", "ashr i8 -1, -1", "poison(the shift by 255 *)");
    EXPECT("i128", "lshr i128 1, 18446744073709551616", "poison(*)");
    EXPECT("i8", "shl nuw i8 1, 7", "-128");
    EXPECT("i8", "shl nuw i8 2, 7", "poison(nuw: 2 << 7 wraps)");
    EXPECT("i8", "shl nsw i8 -1, 7", "-128");
    EXPECT("i8", "shl nsw i8 1, 7", "poison(nsw: 1 << 7 wraps)");
    EXPECT("i8", "lshr exact i8 12, 2", "3");
    EXPECT("i8", "ashr exact i8 12, 3", "poison(exact: 12 >> 3 shifts out a set bit)");
}

static void bitwise_operations_do_not_mask_poison(void **state) {
    EXPECT("i8", "and i8 12, 10", "8");
    EXPECT("i8", "or i8 12, 10", "14");
    EXPECT("i8", "xor i8 12, 10", "6");
    EXPECT("i8", "and i8 0, poison", "poison(an operand is poison)");
    EXPECT("i8", "or disjoint i8 12, 3", "15");
    EXPECT("i8", "or disjoint i8 12, 10", "poison(disjoint: 12 and 10 share bit 3)");
}

static void casts_keep_what_their_flags_promise(void **state) {
    EXPECT("i8", "trunc i16 383 to i8", "127");
    EXPECT("i8", "trunc nuw i16 255 to i8", "-1");
    EXPECT("i8", "trunc nuw i16 256 to i8", "poison(nuw: 256 does not fit in an unsigned i8)");
    EXPECT("i8", "trunc nsw i16 -128 to i8", "-128");
    EXPECT("i8", "trunc nsw i16 128 to i8", "poison(nsw: 128 does not fit in a signed i8)");
    EXPECT("i16", "zext i8 -1 to i16", "255");
    EXPECT("i99", "sext i8 -2 to i99", "-2");
    EXPECT_OF("i8 %id", "127", "i16", "zext nneg i8 %id to i16", "127");
    EXPECT_OF("i8 %id", "-1", "i16", "zext nneg i8 %id to i16", "poison(nneg: %id is negative)");
    EXPECT_OF("<2 x i8> %v", "1, -1", "<2 x i9>", "zext nneg <2 x i8> %v to <2 x i9>",
              "1, poison(nneg: lane 1 of %v is negative)");
}

static void each_predicate_orders_its_own_way(void **state) {
    static const char *const rows[][2] = {
        {"eq", "0, 1, 0, 0"},  {"ne", "1, 0, 1, 1"},  {"ugt", "0, 0, 1, 1"}, {"uge", "0, 1, 1, 1"},
        {"ult", "1, 0, 0, 0"}, {"ule", "1, 1, 0, 0"}, {"sgt", "0, 0, 1, 0"}, {"sge", "0, 1, 1, 0"},
        {"slt", "1, 0, 0, 1"}, {"sle", "1, 1, 0, 1"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        EXPECT("<4 x i1>",
               arena_printf(*state, "icmp %s <4 x i8> <i8 0, i8 1, i8 2, i8 -1>, splat (i8 1)", rows[i][0]),
               rows[i][1]);
    EXPECT("i1", "icmp samesign ult i8 -2, -1", "1");
    EXPECT("i1", "icmp samesign eq i8 0, -1", "poison(samesign: 0 and -1 differ in sign)");
}

static void select_counts_only_the_chosen_operand(void **state) {
    EXPECT("i8", "select i1 true, i8 1, i8 poison", "1");
    EXPECT("i8", "select i1 false, i8 1, i8 poison", "poison(*)");
    EXPECT("i8", "select i1 poison, i8 1, i8 1", "poison(*)");
    EXPECT("<3 x i8>",
           "select <3 x i1> <i1 true, i1 false, i1 poison>, <3 x i8> splat (i8 1), <3 x i8> splat (i8 2)",
           "1, 2, poison(*)");
    EXPECT("{i8, i1}", "select i1 false, {i8, i1} poison, {i8, i1} {i8 4, i1 true}", "4, 1");
}

static void bitcast_follows_the_byte_order(void **state) {
    EXPECT("i16", "bitcast <2 x i8> <i8 1, i8 2> to i16", "513");
    EXPECT("i16", "target datalayout = \"E\"\nbitcast <2 x i8> <i8 1, i8 2> to i16", "258");
    EXPECT("<3 x i4>", "bitcast <2 x i6> <i6 1, i6 2> to <3 x i4>", "1, -8, 0");
    EXPECT("<3 x i4>", "target datalayout = \"E\"\nbitcast <2 x i6> <i6 1, i6 2> to <3 x i4>", "0, 4, 2");
    EXPECT("<3 x i4>", "bitcast <2 x i6> <i6 1, i6 poison> to <3 x i4>", "1, poison(*), poison(*)");
    EXPECT("i32", "bitcast float 1.0 to i32", "1065353216");
}

static void an_element_index_must_be_in_range(void **state) {
    EXPECT("i8", "extractelement <2 x i8> <i8 poison, i8 2>, i1 true", "2");
    EXPECT("i8", "extractelement <2 x i8> <i8 1, i8 2>, i64 4294967296",
           "poison(the index 4294967296 is not below 2)");
    EXPECT("i8", "extractelement <2 x i8> <i8 1, i8 2>, i8 poison", "poison(*)");
    EXPECT("<2 x i8>", "insertelement <2 x i8> poison, i8 7, i8 1", "poison(*), 7");
    EXPECT("<2 x i8>", "insertelement <2 x i8> zeroinitializer, i8 7, i8 2", "poison(*), poison(*)");
    EXPECT("<3 x i8>",
           "shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 poison, i32 0>",
           "4, poison(lane 1 of the mask picks nothing), 1");
}

static void members_are_found_through_nested_aggregates(void **state) {
    const char *parameter = "{i8, [2 x {i8, <2 x i8>}], {}} %s", *inputs = "1, 2, 3, 4, 5, 6, 7";
    EXPECT_OF(parameter, inputs, "<2 x i8>", "extractvalue {i8, [2 x {i8, <2 x i8>}], {}} %s, 1, 1, 1",
              "6, 7");
    EXPECT_OF(parameter, inputs, "{}", "extractvalue {i8, [2 x {i8, <2 x i8>}], {}} %s, 2", "");
    EXPECT("[2 x {i8, i8}]", "insertvalue [2 x {i8, i8}] zeroinitializer, i8 poison, 1, 0",
           "0, 0, poison(*), 0");
    EXPECT("i8", "extractvalue [2 x i8] c\"ab\", 1", "98");
}

static void a_branch_needs_a_well_defined_condition(void **state) {
    const char *branch = "br i1 %c, label %a, label %b\na:\nret i8 1\nb:\nadd i8 2, 0";
    EXPECT_OF("i1 %c", "1", "i8", branch, "1");
    EXPECT_OF("i1 %c", "0", "i8", branch, "2");
    EXPECT_OF("i1 %c", "poison", "i8", branch, "ub: branch on poison");
    EXPECT_OF("i1 %c", "undef", "i8", branch, "1 | 2 | ub: branch on undef");
    const char *cases = "switch i8 %x, label %b [i8 -3, label %a i8 4, label %u]\n"
                        "u:\nunreachable\na:\nret i8 1\nb:\nadd i8 2, 0";
    EXPECT_OF("i8 %x", "-3", "i8", cases, "1");
    EXPECT_OF("i8 %x", "5", "i8", cases, "2");
    EXPECT_OF("i8 %x", "4", "i8", cases, "ub: unreachable is reached");
    EXPECT_OF("i8 %x", "poison", "i8", cases, "ub: switch on poison");
}

static void phis_read_before_any_of_them_writes(void **state) {
    const char *swaps = "entry:\nbr label %loop\nloop:\n"
                        "%a = phi i8 [1, %entry], [%b, %loop]\n%b = phi i8 [2, %entry], [%a, %loop]\n"
                        "%i = phi i8 [%n, %entry], [%j, %loop]\n%j = sub i8 %i, 1\n%more = icmp ne i8 %i, 0\n"
                        "br i1 %more, label %loop, label %end\nend:\nsub i8 %a, %b";
    EXPECT_OF("i8 %n", "3", "i8", swaps, "1");
    EXPECT_OF("i8 %n", "4", "i8", swaps, "-1");
}

static void indirectbr_goes_only_to_a_listed_block(void **state) {
    const char *jump = "%to = select i1 %c, ptr blockaddress(@f, %a), ptr %p\n"
                       "%slot = alloca ptr\nstore ptr %to, ptr %slot\n%again = load ptr, ptr %slot\n"
                       "indirectbr ptr %again, [label %b, label %a]\na:\nret i8 1\nb:\nadd i8 2, 0";
    EXPECT_OF("i1 %c, ptr %p", "1, 0", "i8", jump, "1");
    EXPECT_OF("i1 %c, ptr %p", "0, &1+0", "i8", jump, "ub: indirect branch to none of its listed blocks");
    EXPECT_OF("i1 %c, ptr %p", "0, poison", "i8", jump, "ub: indirect branch to poison");
    EXPECT("i64", "br label %a\na:\nptrtoint ptr blockaddress(@f, %a) to i64",
           "unsupported: *block's address*");
}

static void what_is_not_modelled_is_named(void **state) {
    EXPECT("i1", "target datalayout = \"p:64:64:64:32\"\nicmp eq ptr null, null",
           "unsupported: the layout *");
    EXPECT("i8", "extractvalue [99999999 x i8] zeroinitializer, 0", "unsupported: a value as large as *");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_wraps_unless_a_flag_forbids_it),
        cmocka_unit_test(integers_have_any_width),
        cmocka_unit_test(division_rounds_toward_zero),
        cmocka_unit_test(a_bad_divisor_is_undefined),
        cmocka_unit_test(shifts_are_poison_from_the_width_on),
        cmocka_unit_test(bitwise_operations_do_not_mask_poison),
        cmocka_unit_test(casts_keep_what_their_flags_promise),
        cmocka_unit_test(each_predicate_orders_its_own_way),
        cmocka_unit_test(select_counts_only_the_chosen_operand),
        cmocka_unit_test(bitcast_follows_the_byte_order),
        cmocka_unit_test(an_element_index_must_be_in_range),
        cmocka_unit_test(members_are_found_through_nested_aggregates),
        cmocka_unit_test(a_branch_needs_a_well_defined_condition),
        cmocka_unit_test(phis_read_before_any_of_them_writes),
        cmocka_unit_test(indirectbr_goes_only_to_a_listed_block),
        cmocka_unit_test(what_is_not_modelled_is_named),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

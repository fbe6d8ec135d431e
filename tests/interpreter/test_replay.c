#include "semantics/replay/replay.h"
#include "tests/interpreter/harness.h"

typedef struct {
    Arena *arena;
    const Function *source, *target;
    Claim claim;
} Pair;

/* The claim starts as a return with nothing seen. */
static Pair pair_of(void **state, const char *parameters, const char *inputs, const char *type,
                    const char *source, const char *target) {
    Pair pair = {.arena = *state, .claim.looks = 1};
    pair.source = function_named(must_read(*state, function_text(*state, parameters, type, source)), "f");
    pair.target = function_named(must_read(*state, function_text(*state, parameters, type, target)), "f");
    pair.claim.scenario = parse_scenario(*state, pair.source, inputs);
    return pair;
}

static void claim_result(Pair *pair, uint32_t look, uint32_t width, const char *text) {
    VEC(Lane) lanes = {0};
    while (*text) VEC_PUSH(pair->arena, &lanes, parse_lane(pair->arena, &text, width));
    pair->claim.seen[look].result = (Datum){lanes.items, lanes.count};
    pair->claim.looks = look + 1;
}

/* A choice that the target's first instruction makes. */
static void hint(Pair *pair, ChoiceKind kind, uint32_t lane, uint32_t width, uint64_t value) {
    const Value *origin = &pair->target->blocks.items[0]->first->value;
    VEC_PUSH(pair->arena, &pair->claim.hints,
             (Choice){kind, origin, lane, bits_from_u64(pair->arena, width, value)});
}

static Counterexample confirmed(const Pair *pair, MismatchKind kind, SourceChoices source_choices) {
    Replay replay = replay_claim(pair->arena, pair->source, pair->target, &pair->claim);
    if (replay.status != REPLAY_CONFIRMED) fail_msg("%s", replay.reason);
    assert_int_equal(replay.counterexample.kind, kind);
    assert_int_equal(replay.counterexample.source_choices, source_choices);
    assert_true(replay.counterexample.source.trace.count);
    return replay.counterexample;
}

static void assert_refused(const Pair *pair, ReplayStatus status, const char *reason) {
    Replay replay = replay_claim(pair->arena, pair->source, pair->target, &pair->claim);
    assert_int_equal(replay.status, status);
    if (!strstr(replay.reason, reason)) fail_msg("%s", replay.reason);
}

static void a_wrong_value_names_its_lane(void **state) {
    Pair pair = pair_of(state, "<2 x i8> %v", "2, -2", "<2 x i8>", "ashr <2 x i8> %v, splat (i8 1)",
                        "lshr <2 x i8> %v, splat (i8 1)");
    claim_result(&pair, 0, 8, "1, 127");
    assert_int_equal(confirmed(&pair, KIND_VALUE, SOURCE_HAS_NO_CHOICE).lane, 1);
}

static void new_poison_names_its_flag(void **state) {
    Pair pair = pair_of(state, "i8 %id", "-1", "i16", "zext i8 %id to i16", "zext nneg i8 %id to i16");
    claim_result(&pair, 0, 16, "poison");
    Counterexample example = confirmed(&pair, KIND_POISON, SOURCE_HAS_NO_CHOICE);
    assert_int_equal(example.poison->flag, FLAG_NNEG);
    assert_string_equal(example.poison->why, "%id is negative");
}

static void new_undefined_behaviour_names_its_poison(void **state) {
    Pair pair = pair_of(state, "i8 %x", "127", "i8", "%d = add i8 %x, 1\nudiv i8 1, %d",
                        "%d = add nsw i8 %x, 1\nudiv i8 1, %d");
    pair.claim.ending = END_UNDEFINED;
    assert_int_equal(confirmed(&pair, KIND_UB, SOURCE_HAS_NO_CHOICE).poison->flag, FLAG_NSW);
}

static void another_ending_is_a_mismatch(void **state) {
    Pair pair =
        pair_of(state, "", "", "void", "call void @llvm.ubsantrap(i8 1)", "call void @llvm.ubsantrap(i8 2)");
    pair.claim.ending = END_TRAP;
    confirmed(&pair, KIND_TERMINATION, SOURCE_HAS_NO_CHOICE);
    pair = pair_of(state, "", "", "void", "call void @llvm.trap()", "");
    confirmed(&pair, KIND_TERMINATION, SOURCE_HAS_NO_CHOICE);
}

static void a_lost_store_names_its_byte(void **state) {
    Pair pair = pair_of(state, "ptr %p", "&1+4", "void", "store i16 5, ptr %p", "store i8 5, ptr %p");
    VEC_PUSH(*state, &pair.claim.seen[0].written, (PlacedByte){1, 5, {.data = 6}});
    Counterexample example = confirmed(&pair, KIND_MEMORY, SOURCE_HAS_NO_CHOICE);
    assert_int_equal(example.target_byte.offset, 5);
    assert_int_equal(example.source_byte.byte.data, 0);
    assert_int_equal(example.target_byte.byte.data, 6);
}

static void two_looks_at_two_bytes_are_not_put_down_to_undef(void **state) {
    const char *source = "%c = freeze i1 poison\n%r = select i1 %c, ptr %p, ptr %q\nstore i8 0, ptr %r";
    Pair pair = pair_of(state, "ptr %p, ptr %q", "&1+0, &1+1", "void", source, "");
    pair.claim.looks = 2;
    for (uint8_t i = 0; i < 2; i++)
        VEC_PUSH(*state, &pair.claim.seen[i].written, (PlacedByte){1, i, {.data = (uint8_t)(i + 1)}});
    confirmed(&pair, KIND_MEMORY, SOURCE_CHOICES_ENUMERATED);
}

static void globals_of_two_modules_are_paired_by_name(void **state) {
    const char *source = "@a = global i8 0\n@b = global i8 0\nstore i8 1, ptr @a\nstore i8 2, ptr @b";
    Pair pair = pair_of(state, "", "", "void", source, "@b = global i8 0\nstore i8 2, ptr @b");
    Counterexample example = confirmed(&pair, KIND_MEMORY, SOURCE_HAS_NO_CHOICE);
    assert_true(str_equal(example.scenario.objects.items[example.source_byte.object - 1].global, STR("a")));
}

static void provenance_may_be_gained_but_not_changed(void **state) {
    const char *parameters = "ptr %p, ptr %q";
    Pair pair = pair_of(state, parameters, "&1+16, &2+0", "ptr", "freeze ptr %p", "freeze ptr %q");
    claim_result(&pair, 0, 64, "&2+0");
    confirmed(&pair, KIND_VALUE, SOURCE_HAS_NO_CHOICE);
    pair.claim.scenario = parse_scenario(*state, pair.source, "4112, &2+0");
    assert_refused(&pair, REPLAY_CONTRADICTED, "allows the target's");
}

static void a_result_may_not_vary_more(void **state) {
    Pair pair = pair_of(state, "i4 %x", "undef", "i4", "freeze i4 %x", "add i4 %x, 0");
    claim_result(&pair, 0, 4, "3");
    claim_result(&pair, 1, 4, "5");
    confirmed(&pair, KIND_UNDEF, SOURCE_CHOICES_ENUMERATED);
}

static void wide_source_choices_are_left_to_the_solver(void **state) {
    Pair pair = pair_of(state, "i32 %x", "undef", "i32", "mul i32 %x, 2", "add i32 %x, %x");
    claim_result(&pair, 0, 32, "1");
    confirmed(&pair, KIND_UNDEF, SOURCE_CHOICES_REFUTED_BY_SOLVER);
}

static void hints_lead_to_choices_that_no_search_would_find(void **state) {
    Pair pair = pair_of(state, "", "", "i1", "or i1 false, false",
                        "%x = freeze <2 x i32> poison\n%y = bitcast <2 x i32> %x to i64\nicmp eq i64 %y, "
                        "u0x12345678abcdef01");
    claim_result(&pair, 0, 1, "1");
    assert_refused(&pair, REPLAY_INCONCLUSIVE, "not found");
    hint(&pair, CHOICE_FIXED, 1, 32, 0x12345678);
    hint(&pair, CHOICE_FIXED, 0, 32, 0xabcdef01);
    confirmed(&pair, KIND_VALUE, SOURCE_HAS_NO_CHOICE);
}

static void hints_come_in_any_order(void **state) {
    Pair pair = pair_of(
        state, "", "", "i32", "or i32 0, 0",
        "%x = add i32 undef, 0\n%a = mul i32 %x, 3\n%b = mul i32 %x, 5\n%c = add i32 %a, %b\nadd i32 %c, %x");
    claim_result(&pair, 0, 32, "8654321");
    hint(&pair, CHOICE_UNDEF, 0, 32, 1234567);
    hint(&pair, CHOICE_UNDEF, 0, 32, 777777);
    hint(&pair, CHOICE_UNDEF, 0, 32, 8654321 - 3 * 777777 - 5 * 1234567);
    confirmed(&pair, KIND_UNDEF, SOURCE_HAS_NO_CHOICE);
}

static void the_targets_stack_may_lie_anywhere(void **state) {
    Pair pair = pair_of(state, "", "", "i64", "or i64 0, 0", "%p = alloca i8\nptrtoint ptr %p to i64");
    claim_result(&pair, 0, 64, "777");
    hint(&pair, CHOICE_STACK_ADDRESS, 0, 64, 777);
    confirmed(&pair, KIND_VALUE, SOURCE_HAS_NO_CHOICE);
}

static void the_sources_stack_leaves_it_open(void **state) {
    Pair pair = pair_of(state, "", "", "i64", "%p = alloca i8\nptrtoint ptr %p to i64", "or i64 777, 0");
    claim_result(&pair, 0, 64, "777");
    assert_refused(&pair, REPLAY_INCONCLUSIVE, "where an alloca lies");
}

static void a_run_that_does_not_end_leaves_it_open(void **state) {
    Pair pair = pair_of(
        state, "", "", "void",
        "br label %first\nfirst:\nbr label %loop\nloop:\n%i = phi i64 [0, %first], [%next, %loop]\n"
        "%next = add i64 %i, 1\n%done = icmp eq i64 %next, 0\nbr i1 %done, label %end, label %loop\nend:",
        "");
    assert_refused(&pair, REPLAY_INCONCLUSIVE, "the source could not be replayed: the step limit");
    pair = pair_of(state, "", "", "void", "", "alloca inalloca i8");
    assert_refused(&pair, REPLAY_INCONCLUSIVE, "the target could not be replayed: an inalloca");
}

static void a_claim_that_the_target_does_not_bear_out_is_contradicted(void **state) {
    Pair pair = pair_of(state, "", "", "i8", "or i8 1, 0", "or i8 2, 0");
    claim_result(&pair, 0, 8, "3");
    assert_refused(&pair, REPLAY_CONTRADICTED, "not the one that was claimed");
}

static void a_source_that_allows_the_target_contradicts_the_claim(void **state) {
    static const char *const sources[][2] = {
        {"or i32 77777, 0", "allows"},
        {"or i32 poison, 0", "allows"},
        {"freeze i32 poison", "allows"},
        {"%x = zext i8 undef to i32\nadd i32 %x, 77700", "allows"},
        {"%x = zext i8 undef to i32\n%d = xor i32 %x, 201\n%dead = udiv i32 1, %d\nor i32 1, 0",
         "undefined behaviour: division by zero"},
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Pair pair = pair_of(state, "", "", "i32", sources[i][0], "or i32 77777, 0");
        claim_result(&pair, 0, 32, "77777");
        assert_refused(&pair, REPLAY_CONTRADICTED, sources[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_value_names_its_lane),
        cmocka_unit_test(new_poison_names_its_flag),
        cmocka_unit_test(new_undefined_behaviour_names_its_poison),
        cmocka_unit_test(another_ending_is_a_mismatch),
        cmocka_unit_test(a_lost_store_names_its_byte),
        cmocka_unit_test(two_looks_at_two_bytes_are_not_put_down_to_undef),
        cmocka_unit_test(globals_of_two_modules_are_paired_by_name),
        cmocka_unit_test(provenance_may_be_gained_but_not_changed),
        cmocka_unit_test(a_result_may_not_vary_more),
        cmocka_unit_test(wide_source_choices_are_left_to_the_solver),
        cmocka_unit_test(hints_lead_to_choices_that_no_search_would_find),
        cmocka_unit_test(hints_come_in_any_order),
        cmocka_unit_test(the_targets_stack_may_lie_anywhere),
        cmocka_unit_test(the_sources_stack_leaves_it_open),
        cmocka_unit_test(a_run_that_does_not_end_leaves_it_open),
        cmocka_unit_test(a_claim_that_the_target_does_not_bear_out_is_contradicted),
        cmocka_unit_test(a_source_that_allows_the_target_contradicts_the_claim),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

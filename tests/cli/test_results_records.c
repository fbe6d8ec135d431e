#include "base/random.h"
#include "ir/read.h"
#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#define print_message lockstep_print_message /* cmocka declares one too */
#include "workflows/checker.h"
#include "workflows/pairs.h"
#include "workflows/results/code.h"
#include "workflows/results/diff.h"
#include "workflows/results/summary.h"

static const Module *module_of(void **state, const char *text) {
    Diag diag = {.arena = test_arena(state)};
    const Module *module =
        module_read(diag.arena, source_from_bytes(diag.arena, "p.ll", str_of(text), &diag), &diag);
    if (!module) fail_msg("%s", diag.message);
    return module;
}

static Jobs three_jobs(void **state) {
    const Module *module =
        module_of(state, I8_FUNCTION("src", WRAPS) I8_FUNCTION("tgt", NO_WRAP)
                             I8_FUNCTION("\"src \\22\\FF\"", NO_WRAP) I8_FUNCTION("\"tgt \\22\\FF\"", WRAPS)
                                 I8_FUNCTION("src3", WRAPS) I8_FUNCTION("tgt3", WRAPS));
    Jobs jobs = {0};
    assert_true(pairs_in_module(test_arena(state), module, &(Pairing){0}, &jobs,
                                &(Diag){.arena = test_arena(state)}));
    jobs.items[0].label = "lines 1 and 5";
    jobs.items[2] =
        (Job){.subject = jobs.items[2].subject, .obstacle = "no partner", .pass = "gvn", .step = 4};
    return jobs;
}

static Checker start(void **state, CheckSettings settings, const char *out) {
    Arena *arena = test_arena(state);
    settings.options.timeout = 600;
    Checker checker;
    assert_true(checker_start(&checker, arena, arena_copy(arena, &settings, 1, sizeof settings),
                              out ? fopen(out, "w") : NULL, &(Diag){.arena = arena}));
    return checker;
}

static const char *printed(void **state, const Checker *checker) {
    fclose(checker->out);
    return read_file(state, "out");
}

static Str make_relay(void **state, Format format) {
    Text relay = {.arena = test_arena(state)};
    Checker maker = start(state, (CheckSettings){.format = format}, "out");
    maker.relay = &relay;
    maker.unit = "a.c";
    Jobs jobs = three_jobs(state);
    checker_run(&maker, &jobs);
    assert_int_equal(checker_status(&maker), STATUS_INVALID);
    assert_string_equal(printed(state, &maker), "");
    return text_str(&relay);
}

static void a_relay_prints_as_the_run_would_have_in_any_format(void **state) {
    Str relay = make_relay(state, (Format){.is_json = true, .shows_stats = true});
    for (int has_color = 0; has_color < 2; has_color++) {
        Checker direct = start(state, (CheckSettings){.format.has_color = has_color}, "out");
        direct.unit = "a.c";
        Jobs jobs = three_jobs(state);
        checker_run(&direct, &jobs);
        const char *expected = printed(state, &direct);
        assert_int_equal(strchr(expected, '\x1b') != NULL, has_color);
        ASSERT_HAS(expected, ": @src -> @tgt (lines 1 and 5) in a.c: ");
        Checker reader = start(state, *direct.settings, "out");
        assert_true(checker_absorb(&reader, relay));
        assert_string_equal(printed(state, &reader), expected);
        assert_memory_equal(reader.outcome_counts, direct.outcome_counts, sizeof direct.outcome_counts);
    }
    relay = make_relay(state, (Format){0});
    Checker reader = start(state, (CheckSettings){.format = {.is_json = true, .shows_stats = true}}, "out");
    reader.absorbs_cached = true;
    assert_true(checker_absorb(&reader, relay));
    const json_t *lines = json_lines(state, (Ran){.out = printed(state, &reader)});
    static const char *const keys[][2] = {
        {"0.label", "lines 1 and 5"}, {"0.file", "a.c"},
        {"0.kind", "poison"},         {"0.needs", "ordinary"},
        {"0.cached", "true"},         {"0.counterexample.inputs.0.value", "127"},
        {"1.verdict", "valid"},       {"1.stats.z3_queries", "0"},
        {"2.reason", "no partner"},   {"2.step", "4"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) ASSERT_JSON(lines, keys[i][0], keys[i][1]);
    ASSERT_JSON(lines, "1.function", "src \"\\FF");
}

static void nothing_is_taken_from_a_damaged_relay(void **state) {
    Str relay = make_relay(state, (Format){0});
    Checker reader = start(state, (CheckSettings){0}, NULL);
    char *bytes = (char *)relay.data;
    for (size_t i = 0; i < relay.size; i++) {
        bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
        assert_false(checker_absorb(&reader, relay));
        bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
    }
    assert_false(checker_absorb(&reader, (Str){bytes, relay.size - 1}));
    assert_int_equal(reader.job_count, 0);
    assert_true(checker_absorb(&reader, relay));
    assert_int_equal(reader.job_count, 3);
}

static void the_record_of_a_proof_is_small(void **state) {
    Text bytes = {.arena = test_arena(state)};
    record_encode(&bytes, &(Record){.file = "inflate.c",
                                    .is_of_unit = true,
                                    .shown = "@inflateSync",
                                    .pass = "instcombine",
                                    .step = 1200,
                                    .seconds = 0.002,
                                    .stats = {.decided_by = RUNG_REWRITER, .terms = 400}});
    assert_in_range(bytes.size, 1, 72);
}

static void note_finding(void *texts, const Job *job, const Finding *finding) {
    text_printf(texts, "%u|%.*s", job->step, STR_ARG(finding->text));
}

static void an_observer_gets_plain_text_whatever_the_format(void **state) {
    Text heard = {.arena = test_arena(state)};
    Checker checker = start(state, (CheckSettings){.format = {.is_json = true, .has_color = true}}, NULL);
    checker.observe = note_finding;
    checker.observer = &heard;
    Jobs jobs = three_jobs(state);
    checker_run(&checker, &jobs);
    ASSERT_HAS(heard.data, "\n input %x = 127\n");
    ASSERT_HAS(heard.data, "4|unknown: @src3, by gvn (step 4): no partner\n");
}

static void a_quiet_run_prints_only_what_fails_it(void **state) {
    Str relay = make_relay(state, (Format){0});
    for (Requirement requirement = REQUIRE_BOUNDED; requirement <= REQUIRE_NONE; requirement++) {
        Checker quiet = start(state, (CheckSettings){.is_quiet = true, .requirement = requirement}, "out");
        assert_true(checker_absorb(&quiet, relay));
        assert_int_equal(checker_finish(&quiet, 0, &(Diag){0}), STATUS_INVALID);
        const char *out = printed(state, &quiet);
        ASSERT_HAS(out, "invalid: @src");
        ASSERT_LACKS(out, "\nvalid");
        ASSERT_LACKS(out, "3 functions");
        assert_int_equal(text_has(out, "unknown: @src3"), requirement != REQUIRE_NONE);
    }
}

static void reasons_lose_their_places_and_names(void **state) {
    static const char *const reasons[][2] = {
        {"unsupported: a call of @\"a (b)\" (<step 3>:12)", "unsupported: a call of @..."},
        {"the difference may depend on %x.1 (my (old) f.ll:7), which is frozen",
         "the difference may depend on %..., which is frozen"},
        {"the target's 'store i8 0, ptr %p' can't be replayed", "the target's '...' can't be replayed"},
        {"unsupported: @llvm.x86.rdtsc (f.ll:1)", "unsupported: @llvm.x86.rdtsc"},
        {"it was lost (signal 9, Killed) (", "it was lost (signal 9, Killed) ("},
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        assert_string_equal(reason_in_general(test_arena(state), reasons[i][0]), reasons[i][1]);
}

static const Function *function_of(void **state, const char *body) {
    return module_of(state, arena_printf(test_arena(state),
                                         "define void @f(i8 %%x, ptr %%p) {\n%s  ret void\n}\n", body))
        ->functions.items[0];
}

static void renumbering_is_no_change_but_another_operand_is(void **state) {
    const Function *source =
        function_of(state, "%1 = add i8 %x, 1\n%2 = mul i8 %x, 3\n%3 = sub i8 %1, %2\nstore i8 %3, ptr %p\n");
    const Function *target = function_of(
        state,
        "%1 = freeze i8 %x\n%2 = add i8 %x, 1\n%3 = mul i8 %x, 3\n%4 = sub i8 %3, %2\nstore i8 %4, ptr %p\n");
    ASSERT_HAS(diff_functions(test_arena(state), source, target, true),
               "\n+ %1 = freeze i8 %x\n %1 = add i8 %x, 1\t %2 = add i8 %x, 1\n %2 = mul i8 %x, 3\t %3 = mul "
               "i8 %x, 3\n"
               "- %3 = sub i8 %1, %2\n+ %4 = sub i8 %3, %2\n store i8 %3, ptr %p, align 1\t store i8 %4, ptr "
               "%p, align 1\n");
}

static const Function *random_stores(void **state, Random *random, uint32_t count, uint32_t values) {
    Text body = {.arena = test_arena(state)};
    while (count--) text_printf(&body, "store i32 %u, ptr %%p\n", random_below(random, values));
    return function_of(state, text_str(&body).data);
}

/* Also past the number of edits at which the search gives up. */
static void a_diff_holds_both_functions(void **state) {
    Arena *arena = test_arena(state);
    Random random = {7};
    for (uint32_t round = 0; round < 200; round++) {
        const Function *sides[2];
        for (int i = 0; i < 2; i++)
            sides[i] = round ? random_stores(state, &random, random_below(&random, 30), 4)
                             : random_stores(state, &random, 900, 100);
        const char *diff = diff_functions(arena, sides[0], sides[1], true);
        for (int i = 0; i < 2; i++) {
            CodeLines lines = code_lines(arena, sides[i]);
            uint32_t count = 0;
            for (const char *line = diff; *line; line = strchr(line, '\n') + 1)
                if (*line != "+-"[i])
                    assert_true(count < lines.count &&
                                str_equal(lines.items[count++], (Str){line + 1, strcspn(line + 1, "\n")}));
            assert_int_equal(count, lines.count);
        }
    }
}

static void a_short_diff_says_what_it_leaves_out(void **state) {
    Random random = {1};
    const Function *plain = random_stores(state, &random, 500, 1);
    ASSERT_HAS(diff_functions(test_arena(state), plain, random_stores(state, &random, 501, 1), false),
               "\n@495 unchanged lines\n");
    ASSERT_HAS(diff_functions(test_arena(state), plain, function_of(state, ""), false),
               "\n@384 more lines left out\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_relay_prints_as_the_run_would_have_in_any_format),
        IN_A_FOLDER(nothing_is_taken_from_a_damaged_relay),
        IN_A_FOLDER(the_record_of_a_proof_is_small),
        IN_A_FOLDER(an_observer_gets_plain_text_whatever_the_format),
        IN_A_FOLDER(a_quiet_run_prints_only_what_fails_it),
        IN_A_FOLDER(reasons_lose_their_places_and_names),
        IN_A_FOLDER(renumbering_is_no_change_but_another_operand_is),
        IN_A_FOLDER(a_diff_holds_both_functions),
        IN_A_FOLDER(a_short_diff_says_what_it_leaves_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

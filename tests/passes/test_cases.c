/* Runs each pass on tests/passes/cases/PASS.ll. The comment lines just above a function say what becomes of
 * it: ; has: TEXT      it is changed, the change is proved, and the result holds the text ; lacks: TEXT
 * likewise, and the result does not ; unchanged ; removed ; broken by: FAULT */
#include "passes/combine/rules.h"
#include "tests/passes/attempt.h"

#include <stdio.h>

static const Module *cases_of(Harness *harness, const char *pass) {
    const char *path = arena_printf(&harness->arena, "tests/passes/cases/%s.ll", pass);
    return must_read_as(&harness->arena, path, file_text(&harness->arena, path));
}

typedef VEC(const char *) Claims;

static Claims claims_of(Arena *arena, const Function *function) {
    const Source *source = function->global.module->source;
    Claims claims = {0};
    for (const char *line = source_position(source, function->global.value.where).line_text.data;
         line > source->text.data;) {
        const char *end = --line;
        while (line > source->text.data && line[-1] != '\n') line--;
        if (*line != ';') break;
        VEC_PUSH(arena, &claims, str_copy(arena, (Str){line + 2, (size_t)(end - line) - 2}).data);
    }
    return claims;
}

static const char *after_label(const char *claim, const char *label) {
    return str_starts_with(str_of(claim), str_of(label)) ? claim + strlen(label) : NULL;
}

static bool claim_holds(Arena *arena, const Attempt *attempt, Str name, const char *claim) {
    const Global *result = module_find(attempt->output, name);
    const Judgement *worst = worst_for(attempt, name);
    const char *wanted = after_label(claim, "has: "), *unwanted = after_label(claim, "lacks: ");
    Text text = {.arena = arena};
    if (result) print_function(&text, (const Function *)result);
    bool holds = true;
    if (strcmp(claim, "unchanged") == 0) holds = result && !worst;
    if (strcmp(claim, "removed") == 0) holds = !result;
    if (wanted || unwanted)
        holds = worst && worst->outcome == OUTCOME_VALID &&
                (strstr(text_str(&text).data, wanted ? wanted : unwanted) != NULL) == (wanted != NULL);
    if (!holds)
        fprintf(stderr, "@%.*s: not so: %s; it is %s %s\n%s\n", STR_ARG(name), claim,
                worst ? outcome_word(worst->outcome) : "unchanged",
                worst && worst->outcome != OUTCOME_INVALID ? worst->detail : "", text_str(&text).data);
    return holds;
}

static void each_pass_does_what_its_cases_say(void **state) {
    Harness *harness = *state;
    Arena *arena = &harness->arena;
    uint32_t failures = 0;
    for (size_t i = 0; i < pass_count; i++) {
        const Module *cases = cases_of(harness, all_passes[i].name);
        Attempt attempt = try_passes(harness, cases, all_passes[i].name, 0);
        uint32_t claim_count = 0;
        FOR_EACH (function, &cases->functions) {
            Claims claims = claims_of(arena, *function);
            FOR_EACH (claim, &claims)
                failures += !claim_holds(arena, &attempt, (*function)->global.value.name, *claim);
            claim_count += claims.count;
        }
        assert_true(claim_count > 0);
        run_tool(arena, "opt-22 -passes=verify -disable-output", printed(arena, attempt.output));
    }
    assert_int_equal(failures, 0);
}

static void each_fault_is_caught_where_its_cases_say(void **state) {
    Harness *harness = *state;
    for (PassFault fault = 0; fault < FAULT_COUNT; fault++) {
        const Module *cases = cases_of(harness, fault_info[fault].pass);
        Attempt attempt = try_passes(harness, cases, fault_info[fault].pass, 1U << fault);
        uint32_t caught = 0;
        FOR_EACH (function, &cases->functions) {
            Claims claims = claims_of(&harness->arena, *function);
            FOR_EACH (claim, &claims) {
                const char *name = after_label(*claim, "broken by: ");
                if (!name || strcmp(name, fault_info[fault].name) != 0) continue;
                const Judgement *worst = worst_for(&attempt, (*function)->global.value.name);
                if (!worst || worst->outcome != OUTCOME_INVALID)
                    fail_msg("%s goes unnoticed in @%.*s", name, STR_ARG((*function)->global.value.name));
                caught++;
            }
        }
        if (!caught) fail_msg("no case is broken by %s", fault_info[fault].name);
    }
}

static uint32_t prove_rule(Harness *harness, const Rule *rule) {
    const Module *before = cases_of(harness, "instcombine"), *edited = cases_of(harness, "instcombine");
    VEC(const Function *) changed = {0};
    for (uint32_t i = 0; i < before->functions.count; i++) {
        Editor ed = editor_start(&harness->arena, edited->functions.items[i], &(IntMap){0}, 0);
        FOR_EACH_LIVE (inst,
                       function_is_defined(ed.function) ? instructions_in_order(&ed) : (Instructions){0})
            apply_rule(&ed, rule, inst);
        editor_finish(&ed);
        if (ed.has_changed) VEC_PUSH(&harness->arena, &changed, before->functions.items[i]);
    }
    const Module *after = must_read(&harness->arena, printed(&harness->arena, edited));
    FOR_EACH (source, &changed) {
        const char *name = str_copy(&harness->arena, (*source)->global.value.name).data;
        Outcome outcome =
            check_pair(&harness->arena, *source, function_named(after, name), &harness->options).outcome;
        if (outcome != OUTCOME_VALID)
            fail_msg("'%s' is %s in @%s", rule->equation, outcome_word(outcome), name);
    }
    return changed.count;
}

static void each_rule_is_proved_on_its_own(void **state) {
    for (size_t i = 0; i < RULE_GROUP_COUNT; i++)
        for (const Rule *rule = rule_groups[i]->rules; rule < rule_groups[i]->rules + rule_groups[i]->count;
             rule++)
            if (!prove_rule(*state, rule)) fail_msg("no case meets '%s'", rule->equation);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_pass_does_what_its_cases_say),
                                       cmocka_unit_test(each_fault_is_caught_where_its_cases_say),
                                       cmocka_unit_test(each_rule_is_proved_on_its_own)};
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}

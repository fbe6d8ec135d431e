#include "tests/interpreter/story.h"

#include <stdlib.h>

enum { PAIRED_ADDRESS = 1 << 20, PAIRED_ROOM = 4096, EXCEPTION = 0x5000 };

static const Function *define(Arena *arena, const char *prelude, const char *head, const char *body) {
    char *text = (char *)arena_printf(arena, "%s\ndefine %s {\n%s\n}\n", prelude ? prelude : "",
                                      head ? head : "void @f(ptr %p)", body);
    for (char *end = text; (end = strstr(end, "; "));) *end = '\n';
    return function_named(must_read(arena, text), "f");
}

static const Value *value_named(const Function *function, const char *name) {
    FOR_EACH (argument, &function->arguments)
        if (str_equal((*argument)->value.name, str_of(name + 1))) return &(*argument)->value;
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (str_equal(inst->value.name, str_of(name + 1))) return &inst->value;
    return NULL;
}

static const Value *first_catcher(const Function *function) {
    FOR_EACH (block, &function->blocks) {
        FOR_EACH_INSTRUCTION (inst, *block) {
            if (inst->opcode == OP_CATCHPAD) return &inst->value;
            if (inst->opcode == OP_LANDINGPAD) return inst_operand(inst, 0);
        }
    }
    return NULL;
}

static uint32_t act_named(const char *name) {
    static const struct {
        const char *name;
        uint32_t acts;
    } rows[] = {{"reads", ACT_READS},        {"writes", ACT_WRITES},
                {"frees", ACT_FREES},        {"keeps", ACT_KEEPS_ADDRESS | ACT_KEEPS_PROVENANCE},
                {"syncs", ACT_SYNCHRONIZES}, {"recurses", ACT_CALLS_BACK}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strcmp(name, rows[i].name) == 0) return rows[i].acts;
    fail_msg("no act is called %s", name);
    return 0;
}

static Lane lane_in(const Scenario *scenario, const char *text) {
    Lane lane = {.bits = bits_from_i64(NULL, 64, strtoll(text, NULL, 10))};
    if (strcmp(text, "poison") == 0) lane.state = LANE_POISON;
    if (*text != '&') return lane;
    lane.object = (ObjectId)(text[1] - '0');
    lane.bits.word = scenario->objects.items[lane.object - 1].address + strtoull(text + 2, NULL, 10);
    return lane;
}

static void read_word(Arena *arena, const Function *source, const Scenario *scenario, const char *word,
                      Deed *deed) {
    const char *value = word + strcspn(word, "=:") + 1;
    if (strcmp(word, "unwinds") == 0) {
        deed->fate = FATE_UNWINDS;
    } else if (strcmp(word, "never") == 0) {
        deed->fate = FATE_NEVER_RETURNS;
    } else if (strcmp(word, "caught") == 0) {
        VEC_PUSH(arena, &deed->catchers, first_catcher(source));
    } else if (*word == 'r') {
        deed->result = (Datum){arena_copy(arena, (Lane[]){lane_in(scenario, value)}, 1, sizeof(Lane)), 1};
    } else if (*word == 'w') {
        char *rest;
        uint64_t offset = strtoull(value + 2, &rest, 10);
        VEC_PUSH(
            arena, &deed->writes,
            (PlacedByte){(ObjectId)(value[1] - '0'), offset, {.data = (uint8_t)strtoul(rest + 1, NULL, 10)}});
    } else if (*word == 'f') {
        VEC_PUSH(arena, &deed->frees, (ObjectId)(*value - '0'));
    } else if (*word == 'd') {
        deed->acts |= act_named(value);
    } else {
        while (deed->argument_acts.count <= (uint32_t)(*word - '0')) VEC_PUSH(arena, &deed->argument_acts, 0);
        deed->argument_acts.items[*word - '0'] |= act_named(value);
    }
}

static void read_item(Arena *arena, const Function *const sides[2], char *item, Scenario *scenario) {
    char *rest;
    const char *first = strtok_r(item, " ", &rest);
    if (strcmp(first, "pair") == 0) {
        Object object = {.address = PAIRED_ADDRESS + PAIRED_ROOM * scenario->objects.count, .size = 8};
        for (size_t side = 0; side < 2; side++)
            object.makers[side] = value_named(sides[side], strtok_r(NULL, " ", &rest));
        VEC_PUSH(arena, &scenario->objects, object);
        return;
    }
    Deed deed = {.event = (uint32_t)strtoul(first, NULL, 10), .exception = EXCEPTION};
    if (*first == '%') deed.site = as_instruction(value_named(sides[0], first));
    for (const char *word; (word = strtok_r(NULL, " ", &rest));)
        read_word(arena, sides[0], scenario, word, &deed);
    VEC_PUSH(arena, &scenario->deeds, deed);
}

Replay replay_story(Arena *arena, const Story *story, const char *target) {
    const Function *const sides[] = {define(arena, story->prelude, story->head, story->source),
                                     define(arena,
                                            story->target_prelude ? story->target_prelude : story->prelude,
                                            story->target_head ? story->target_head : story->head, target)};
    Claim claim = {.scenario = parse_scenario(arena, sides[0], story->inputs ? story->inputs : "&1+0"),
                   .looks = 1,
                   .is_approximate = true};
    claim.scenario.objects.items[0].is_on_heap = true;
    char *text = (char *)arena_printf(arena, "%s", story->outside ? story->outside : ""), *rest;
    for (char *item = strtok_r(text, "|", &rest); item; item = strtok_r(NULL, "|", &rest))
        read_item(arena, sides, item, &claim.scenario);
    Run run = interpret(arena, sides[1], &claim.scenario, &(RunOptions){0});
    claim.ending = run.ending;
    claim.seen[0].result = run.seen.result;
    FOR_EACH (happening, &run.happenings)
        if (!happening->is_closed) VEC_PUSH(arena, &claim.event_arguments, (Datum){0});
    Replay replay = replay_claim(arena, sides[0], sides[1], &claim);
    /* The replay has also tried callees that do nothing, which is another story. */
    if (replay.status == REPLAY_CONFIRMED &&
        replay.counterexample.scenario.deeds.count != claim.scenario.deeds.count)
        return (Replay){.status = REPLAY_INCONCLUSIVE, .reason = "only without the deeds"};
    return replay;
}

const char *verdict_text(Arena *arena, const Replay *replay) {
    static const char *const kinds[] = {"ub",   "poison", "undef",       "value", "memory",
                                        "call", "unwind", "termination", "abi"};
    static const char *const faults[] = {"missing", "added", "other", "argument", "memory"};
    const Counterexample *example = &replay->counterexample;
    if (replay->status != REPLAY_CONFIRMED)
        return strstr(replay->reason, "cannot be replayed") || strstr(replay->reason, "only without")
                   ? "allowed"
                   : replay->reason;
    if (example->differs_in_freeing) return "freeing";
    return example->kind == KIND_CALL ? arena_printf(arena, "call %s", faults[example->call_fault])
                                      : kinds[example->kind];
}

void expect_verdict(Arena *arena, const Story *story, const char *target, const char *verdict,
                    const char *file, int line) {
    Replay replay = replay_story(arena, story, target);
    const char *text = verdict_text(arena, &replay);
    int length = (int)strlen(verdict) - 1;
    if (verdict[length] != '*' || !strstr(text, arena_printf(arena, "%.*s", length, verdict)))
        _assert_string_equal(text, verdict, file, line);
}

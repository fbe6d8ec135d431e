/* The outside world as JSON: what a scenario has it do, and what a run saw it do. */
#include "workflows/calls.h"
#include "workflows/display.h"
#include "workflows/json.h"

static json_t *json_of_acts(uint32_t acts) {
    static const struct {
        Act act;
        const char *name;
    } names[] = {{ACT_READS, "reads"},
                 {ACT_WRITES, "writes"},
                 {ACT_FREES, "frees"},
                 {ACT_KEEPS_ADDRESS, "keeps_address"},
                 {ACT_KEEPS_PROVENANCE, "keeps_provenance"},
                 {ACT_READS_INACCESSIBLE, "reads_inaccessible"},
                 {ACT_WRITES_INACCESSIBLE, "writes_inaccessible"},
                 {ACT_SYNCHRONIZES, "synchronizes"},
                 {ACT_CALLS_BACK, "calls_back"}};
    json_t *json = json_array();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (acts & names[i].act) json_array_append_new(json, json_string(names[i].name));
    return json;
}

/* `type` is NULL where only the instruction that takes the value would tell. */
static json_t *json_of_datum(Arena *arena, const Type *type, Datum datum) {
    json_t *json = json_object();
    json_put_datum(arena, json, type, datum);
    return json;
}

static json_t *json_of_catchers(Arena *arena, const Deed *deed) {
    json_t *json = json_array();
    FOR_EACH (catcher, &deed->catchers) {
        const Instruction *pad = as_instruction(*catcher);
        json_array_append_new(
            json, json_of_text(arena, pad ? show_instruction(arena, pad) : value_to_string(arena, *catcher)));
    }
    return json;
}

static void put_deed(Arena *arena, json_t *json, const Deed *deed, const Type *result_type) {
    static const char *const fates[] = {
        [FATE_RETURNS] = "returns", [FATE_UNWINDS] = "unwinds", [FATE_NEVER_RETURNS] = "never_returns"};
    json_put(json, "fate", json_string(fates[deed->fate]));
    if (deed->fate == FATE_RETURNS && deed->result.count)
        json_put(json, "result", json_of_datum(arena, result_type, deed->result));
    if (deed->fate == FATE_UNWINDS) {
        json_put(json, "exception", json_of_u64(arena, deed->exception));
        json_put(json, "caught_by", json_of_catchers(arena, deed));
    }
    json_t *argument_acts = json_array();
    FOR_EACH (acts, &deed->argument_acts) json_array_append_new(argument_acts, json_of_acts(*acts));
    json_put(json, "acts", json_of_acts(deed->acts));
    json_put(json, "argument_acts", argument_acts);
    json_put(json, "writes", json_of_bytes(arena, deed->writes.items, deed->writes.count));
    json_put(json, "frees", json_of_ids(deed->frees.items, deed->frees.count));
}

json_t *json_of_ids(const ObjectId *ids, uint32_t count) {
    json_t *json = json_array();
    for (uint32_t i = 0; i < count; i++) json_array_append_new(json, json_integer(ids[i]));
    return json;
}

void json_put_world(Arena *arena, json_t *object, const Scenario *scenario) {
    json_t *deeds = json_array();
    FOR_EACH (deed, &scenario->deeds) {
        json_t *json = json_object();
        if (deed->site)
            json_put(json, "site", json_of_site(arena, deed->site->block->function, &deed->site->value));
        else
            json_put(json, "event", json_integer(deed->event));
        put_deed(arena, json, deed, NULL);
        json_array_append_new(deeds, json);
    }
    json_put(object, "deeds", deeds);
    if (scenario->variadic_arguments.count) {
        json_t *extras = json_array();
        FOR_EACH (extra, &scenario->variadic_arguments)
            json_array_append_new(extras, json_of_datum(arena, NULL, *extra));
        json_put(object, "variadic_inputs", extras);
    }
    if (scenario->vscale) json_put(object, "vscale", json_integer(scenario->vscale));
    if (scenario->apertures[0] || scenario->apertures[1])
        json_put(object, "apertures",
                 json_pack("{soso}", "group", json_of_u64(arena, scenario->apertures[0]), "private",
                           json_of_u64(arena, scenario->apertures[1])));
}

json_t *json_of_happenings(Arena *arena, const Run *run) {
    json_t *calls = json_array();
    uint32_t events = 0;
    FOR_EACH (happening, &run->happenings) {
        const Instruction *inst = happening->inst;
        json_t *json = json_object(), *arguments = json_array();
        json_put(json, "at", json_of_site(arena, inst->block->function, &inst->value));
        if (happening->callee.size) json_put(json, "callee", json_of_str(arena, happening->callee));
        if (!happening->is_closed) json_put(json, "event", json_integer(events++));
        for (uint32_t i = 0; i < happening->arguments.count; i++)
            json_array_append_new(arguments, json_of_datum(arena, happening_argument_type(happening, i),
                                                           happening->arguments.items[i]));
        json_put(json, "arguments", arguments);
        put_deed(arena, json, &happening->deed, inst->value.type);
        json_array_append_new(calls, json);
    }
    return calls;
}

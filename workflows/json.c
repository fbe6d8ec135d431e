#include "workflows/json.h"

#include "workflows/data.h"
#include "workflows/display.h"
#include "workflows/slice.h"

#include <inttypes.h>

enum { SECONDS_DIGITS = 6 };

static int add_chunk(const char *data, size_t size, void *out) {
    text_add(out, (Str){data, size});
    return 0;
}

void json_add_line(Text *out, json_t *value) {
    json_dump_callback(value, add_chunk, out,
                       JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(SECONDS_DIGITS));
    text_add_char(out, '\n');
    json_decref(value);
}

json_t *json_of_str(Arena *arena, Str s) {
    Text valid = {.arena = arena};
    add_escaped(&valid, s, NULL);
    return json_stringn(text_str(&valid).data, valid.size);
}

json_t *json_of_text(Arena *arena, const char *text) {
    return text ? json_of_str(arena, str_of(text)) : NULL;
}

json_t *json_of_u64(Arena *arena, uint64_t number) {
    return json_string(arena_printf(arena, "%" PRIu64, number));
}

static json_t *json_of_lane(Arena *arena, Lane lane) {
    if (lane.state != LANE_DEFINED) return json_string(lane.state == LANE_POISON ? "poison" : "undef");
    return json_string(bits_to_string(arena, lane.bits, false));
}

void json_put_datum(Arena *arena, json_t *object, const Type *type, Datum datum) {
    json_t *values = json_array(), *objects = json_array();
    bool has_provenance = false, is_scalar = type && !type_has_parts(type);
    for (uint32_t i = 0; i < datum.count; i++) {
        ObjectId id = datum.lanes[i].state == LANE_DEFINED ? datum.lanes[i].object : NO_OBJECT;
        json_array_append_new(values, json_of_lane(arena, datum.lanes[i]));
        json_array_append_new(objects, id ? json_integer(id) : json_null());
        has_provenance |= id != NO_OBJECT;
    }
    if (type) json_put(object, "type", json_of_text(arena, type_to_string(arena, type)));
    json_put(object, "value", json_incref(is_scalar ? json_array_get(values, 0) : values));
    if (has_provenance)
        json_put(object, "object", json_incref(is_scalar ? json_array_get(objects, 0) : objects));
    json_decref(values);
    json_decref(objects);
}

json_t *json_of_byte(Arena *arena, PlacedByte placed) {
    Byte byte = placed.byte;
    json_t *json = json_object();
    json_put(json, "object", json_integer(placed.object));
    json_put(json, "offset", json_of_u64(arena, placed.offset));
    json_put(json, "value", byte.poison == UINT8_MAX ? json_string("poison") : json_of_u64(arena, byte.data));
    if (byte.poison && byte.poison != UINT8_MAX)
        json_put(json, "poison_bits", json_of_u64(arena, byte.poison));
    if (byte.object) json_put(json, "points_into", json_integer(byte.object));
    return json;
}

json_t *json_of_bytes(Arena *arena, const PlacedByte *bytes, uint32_t count) {
    json_t *json = json_array();
    for (uint32_t i = 0; i < count; i++) json_array_append_new(json, json_of_byte(arena, bytes[i]));
    return json;
}

/* Sets `name` and `instruction`, for a value that has them. */
static void put_identity(Arena *arena, json_t *json, const Value *value) {
    const Instruction *inst = as_instruction(value);
    if (value->name.size) json_put(json, "name", json_of_text(arena, value_to_string(arena, value)));
    if (inst) json_put(json, "instruction", json_of_text(arena, show_instruction(arena, inst)));
}

json_t *json_of_site(Arena *arena, const Function *function, const Value *value) {
    const Source *source = function->global.module->source;
    json_t *json = json_object();
    put_identity(arena, json, value);
    json_put(json, "file", json_of_text(arena, source->path));
    json_put(json, "line", json_integer(source_position(source, value->where).line));
    return json;
}

json_t *json_of_origin(Arena *arena, const Function *function, const PoisonOrigin *origin) {
    if (!origin || !origin->value) return NULL;
    json_t *json = json_of_site(arena, function, origin->value);
    const char *key = origin->flag ? "flag" : origin->attr ? "attribute" : "metadata";
    json_put(json, key, json_of_text(arena, show_annotation(arena, origin)));
    json_put(json, "why", json_of_text(arena, origin->why));
    return json;
}

static json_t *json_of_maker(Arena *arena, const Value *maker) {
    json_t *json = maker ? json_object() : NULL;
    if (maker) put_identity(arena, json, maker);
    return json;
}

static json_t *json_of_object(Arena *arena, const Scenario *scenario, const Run *run, ObjectId id) {
    const Object *placed = run_object(run, id);
    json_t *json = json_object();
    json_put(json, "id", json_integer(id));
    json_put(json, "name", json_of_text(arena, show_object(arena, run, id)));
    json_put(json, "address", json_of_u64(arena, placed->address));
    json_put(json, "size", json_of_u64(arena, placed->size));
    json_put(json, "read_only", json_boolean(placed->is_read_only));
    if (id <= scenario->objects.count && scenario->objects.items[id - 1].is_freed)
        json_put(json, "freed", json_true());
    if (placed->is_on_heap) json_put(json, "on_heap", json_true());
    json_put(json, "source_maker", json_of_maker(arena, placed->makers[0]));
    json_put(json, "target_maker", json_of_maker(arena, placed->makers[1]));
    return json;
}

/* Those that the scenario did not foresee, so that each id in the outcome stands for something. */
static json_t *json_of_made(Arena *arena, const Scenario *scenario, const Run *run) {
    json_t *made = json_array();
    for (ObjectId id = scenario->objects.count + 1; id <= run->objects.count; id++)
        json_array_append_new(made, json_of_object(arena, scenario, run, id));
    return made;
}

void json_put_scenario(Arena *arena, json_t *object, const Scenario *scenario, const Run *run) {
    json_t *inputs = json_array(), *objects = json_array();
    for (uint32_t i = 0; i < scenario->arguments.count && i < run->function->arguments.count; i++) {
        const Value *argument = &run->function->arguments.items[i]->value;
        json_t *input = json_object();
        put_identity(arena, input, argument);
        json_put_datum(arena, input, argument->type, scenario->arguments.items[i]);
        json_array_append_new(inputs, input);
    }
    for (ObjectId id = 1; id <= run->objects.count; id++) {
        const Object *placed = &run->objects.items[id - 1];
        if (id > scenario->objects.count && !placed->global.size) continue;
        json_array_append_new(objects, json_of_object(arena, scenario, run, id));
    }
    json_put(object, "inputs", inputs);
    json_put(object, "objects", objects);
    json_put(object, "memory", json_of_bytes(arena, scenario->memory.items, scenario->memory.count));
    json_put_world(arena, object, scenario);
}

json_t *json_of_choices(Arena *arena, const Run *run) {
    static const char *const kinds[] = {
        [CHOICE_UNDEF] = "undef", [CHOICE_FIXED] = "fixed", [CHOICE_STACK_ADDRESS] = "stack_address"};
    json_t *choices = json_array();
    FOR_EACH (choice, &run->choices) {
        json_t *json = json_object();
        json_put(json, "kind", json_string(kinds[choice->kind]));
        if (choice->origin) put_identity(arena, json, choice->origin);
        json_put(json, "lane", json_integer(choice->lane));
        json_put(json, "value", json_string(bits_to_string(arena, choice->value, false)));
        json_array_append_new(choices, json);
    }
    return choices;
}

static void put_observation(Arena *arena, json_t *json, const Run *run, const Observation *seen) {
    if (run->ending == END_RETURN) {
        json_t *result = json_object();
        json_put_datum(arena, result, function_result_type(run->function), seen->result);
        json_put(json, "result", result);
    }
    json_put(json, "written", json_of_bytes(arena, seen->written.items, seen->written.count));
}

/* NULL for a run that repeats no block. */
static json_t *json_of_loop(Arena *arena, const Run *run) {
    if (!run->block_entries) return NULL;
    const Block *block = run->cycle ? run->cycle : busiest_block(run);
    if (!run->cycle && run->block_entries[block->value.index] < 2) return NULL;
    json_t *json = json_of_site(arena, block->function, &block->value);
    json_put(json, "endless", json_boolean(run->cycle));
    if (!run->cycle)
        json_put(json, "iterations", json_integer((json_int_t)run->block_entries[block->value.index]));
    return json;
}

json_t *json_of_outcome(Arena *arena, const Scenario *scenario, const Run *run) {
    static const char *const endings[] = {[END_RETURN] = "return",
                                          [END_TRAP] = "trap",
                                          [END_UNDEFINED] = "ub",
                                          [END_OUT_OF_STEPS] = "out_of_steps",
                                          [END_UNSUPPORTED] = "unsupported",
                                          [END_UNWIND] = "unwind",
                                          [END_NEVER] = "never"};
    json_t *json = json_object();
    json_put(json, "ending", json_string(endings[run->ending]));
    if (run->last) json_put(json, "at", json_of_site(arena, run->function, run->last));
    json_put(json, "loop", json_of_loop(arena, run));
    json_put(json, "calls", json_of_happenings(arena, run));
    json_put(json, "own_objects", json_of_made(arena, scenario, run));
    if (run->ending == END_UNWIND) json_put(json, "exception", json_of_u64(arena, run->exception));
    if (run->ending != END_RETURN && run->ending != END_UNWIND) {
        json_put(json, "reason", json_of_text(arena, run->why));
        return json;
    }
    put_observation(arena, json, run, &run->seen);
    json_put(json, "freed", json_of_ids(run->seen.freed.items, run->seen.freed.count));
    if (run->seen_again.result.count || run->seen_again.written.count) {
        json_t *again = json_object();
        put_observation(arena, again, run, &run->seen_again);
        json_put(json, "second_look", again);
    }
    return json;
}

json_t *json_of_trace(Arena *arena, const Run *run) {
    json_t *trace = json_array();
    FOR_EACH (step, &run->trace) {
        json_t *json = json_object();
        put_identity(arena, json, &step->inst->value);
        if (step->result.count) json_put_datum(arena, json, step_type(step), step->result);
        json_array_append_new(trace, json);
    }
    return trace;
}

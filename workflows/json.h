/* workflows/json.h: names, values and runs as JSON. Each function gives a new reference. */
#pragma once

#include "semantics/interpreter/interpreter.h"

#include <jansson.h>

/* Sets a key, and takes over the reference. A NULL value leaves the key out. */
static inline void json_put(json_t *object, const char *key, json_t *value) {
    if (value) json_object_set_new(object, key, value);
}
/* Adds the value as one line, and releases it. */
void json_add_line(Text *out, json_t *value);

/* Bytes that are not UTF-8 become \XX. */
json_t *json_of_str(Arena *arena, Str s);
/* NULL for NULL. */
json_t *json_of_text(Arena *arena, const char *text);
/* As a decimal string, since readers lose the low bits of large numbers. */
json_t *json_of_u64(Arena *arena, uint64_t number);

/* Sets `type` and `value`, and for pointers `object`. Vectors and aggregates are flat arrays, as is
 * all whose type is NULL. */
void json_put_datum(Arena *arena, json_t *object, const Type *type, Datum datum);
json_t *json_of_byte(Arena *arena, PlacedByte placed);
json_t *json_of_bytes(Arena *arena, const PlacedByte *bytes, uint32_t count);
json_t *json_of_ids(const ObjectId *ids, uint32_t count);
/* Where a value of the function's module stands. */
json_t *json_of_site(Arena *arena, const Function *function, const Value *value);
json_t *json_of_origin(Arena *arena, const Function *function, const PoisonOrigin *origin);
/* Sets `deeds`, and what else the scenario fixes of the outside world. */
void json_put_world(Arena *arena, json_t *object, const Scenario *scenario);
json_t *json_of_happenings(Arena *arena, const Run *run);
/* Sets those, and `inputs`, `objects` and `memory`. The run is one on this scenario. */
void json_put_scenario(Arena *arena, json_t *object, const Scenario *scenario, const Run *run);
json_t *json_of_choices(Arena *arena, const Run *run);
/* How it ended, and what the caller sees. */
json_t *json_of_outcome(Arena *arena, const Scenario *scenario, const Run *run);
json_t *json_of_trace(Arena *arena, const Run *run);

/* driver.c: the counterexample as tables, between the two halves of the runtime. */
#include "ir/printer.h"
#include "workflows/data.h"
#include "workflows/reproduce/driver_plan.h"

#include <stdlib.h>

enum { WORD_BYTES = 8, MAX_PROGRAM_BYTES = 1 << 22, WINDOW_MARGIN = 1 << 20 };
/* Of a larger object, only so much is mapped. */
static const uint64_t window_size = UINT64_C(1) << 32;

typedef VEC(PlacedByte) Bytes;

/* 0 for no object. */
static uint32_t place_of(DriverPlan *plan, Side side, ObjectId id) {
    const Run *run = plan->runs[side];
    const Object *object = run_object(run, id);
    if (!object) return 0;
    uint32_t number = (uint32_t)intmap_get(&plan->place_numbers[side], id);
    bool is_made = object_maker(run, id) || object->makers[0] || object->makers[1];
    if (!number && !is_made && id <= plan->example->scenario.objects.count)
        number = (uint32_t)intmap_get(&plan->place_numbers[!side], id);
    const Value *origin = id <= run->object_origins.count ? run->object_origins.items[id - 1] : NULL;
    Str global = origin && as_global(origin) ? origin->name : object->global;
    for (uint32_t i = 0; !number && global.size && i < plan->places.count; i++)
        if (str_equal(plan->places.items[i].global, global)) number = i + 1;
    if (!number) {
        VEC_PUSH(plan->arena, &plan->places,
                 (DriverObject){show_object(plan->arena, run, id), object->address, object->size, global,
                                is_made, object->is_read_only,
                                id <= plan->example->scenario.objects.count &&
                                    plan->example->scenario.objects.items[id - 1].is_freed});
        number = plan->places.count;
    }
    intmap_put(plan->arena, &plan->place_numbers[side], id, number);
    return number;
}

static void add_string(Text *out, const char *text) {
    put(out, "\"");
    for (; *text; text++)
        if (*text < ' ' || *text > '~' || strchr("\"\\?", *text))
            text_printf(out, "\\%03o", (uint8_t)*text);
        else
            text_add_char(out, *text);
    put(out, "\"");
}

static void add_word(DriverPlan *plan, Text *out, Side side, ObjectId id, uint64_t value) {
    uint32_t place = place_of(plan, side, id);
    text_printf(out, "{%u, 0x%" PRIx64 "}", place,
                place ? value - run_object(plan->runs[side], id)->address : value);
}

static void add_words(DriverPlan *plan, Text *out, Side side, Datum datum) {
    for (const Lane *lane = datum.lanes; lane < datum.lanes + datum.count; lane++)
        for (uint32_t i = 0; i < bits_word_count(lane->bits.width); i++) {
            add_word(plan, out, side, lane->object, bits_word(lane->bits, i));
            put(out, ", ");
        }
}

static int compare_bytes(const void *a, const void *b) {
    const PlacedByte *first = a, *second = b;
    if (first->object != second->object) return first->object < second->object ? -1 : 1;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static bool can_be_written(const DriverPlan *plan, Side side, ObjectId id) {
    const Object *object = run_object(plan->runs[side], id);
    const Value *origin = object && id <= plan->runs[side]->object_origins.count
                              ? plan->runs[side]->object_origins.items[id - 1]
                              : NULL;
    const Global *global = origin ? as_global(origin) : NULL;
    return object && !(global && (global->value.kind != VALUE_VARIABLE ||
                                  (global->is_constant && global_has_final_initializer(global))));
}

/* Up to a word at a time. A whole pointer follows its object to wherever that comes to lie. */
static void add_writes(DriverPlan *plan, Text *out, Side side, const PlacedByte *given, uint32_t count) {
    PlacedByte *bytes = arena_copy(plan->arena, given, count, sizeof *given);
    if (count) qsort(bytes, count, sizeof *bytes, compare_bytes);
    for (uint32_t i = 0; i < count;) {
        PlacedByte first = bytes[i];
        uint64_t value = 0, size = 0;
        for (; i < count && bytes[i].object == first.object && bytes[i].offset <= first.offset + size; i++) {
            if (bytes[i].offset < first.offset + size) continue;
            if (size == WORD_BYTES || bytes[i].byte.object != first.byte.object) break;
            value |= (uint64_t)bytes[i].byte.data << 8 * size++;
        }
        if (!can_be_written(plan, side, first.object)) continue;
        text_printf(out, "\n    {%u, 0x%" PRIx64 ", %" PRIu64 ", ", place_of(plan, side, first.object),
                    first.offset, size);
        add_word(plan, out, side, size == WORD_BYTES ? first.byte.object : NO_OBJECT, value);
        put(out, "},");
    }
}

/* Gives the number of the next lane. */
static uint32_t add_sightings(DriverPlan *plan, Text *out, Side side, Datum datum, uint32_t first) {
    const Run *run = plan->runs[side];
    for (uint32_t i = 0; i < datum.count; i++) {
        Lane lane = datum.lanes[i];
        if (lane.state == LANE_DEFINED && lane.object && object_maker(run, lane.object))
            text_printf(out, "{%u, 0x%" PRIx64 ", %u}, ", place_of(plan, side, lane.object),
                        offset_in_object(run_object(run, lane.object), lane), first + i);
    }
    return first + datum.count;
}

static void add_deed(DriverPlan *plan, Text *out, Side side, const Happening *happening) {
    static const char *const fates[] = {"RETURNS", "UNWINDS", "NEVER_RETURNS"};
    const Deed *deed = &happening->deed;
    put(out, "    {");
    add_string(out, stub_label(plan->arena, happening->inst));
    text_printf(out, ", %s, %s", happening->is_closed ? "CLOSED" : "EVENT", fates[deed->fate]);
    if (deed->fate == FATE_UNWINDS) text_printf(out, ", .exception = 0x%" PRIx64, deed->exception);
    if (deed->result.count) {
        put(out, ", .result = (const Word[]){");
        add_words(plan, out, side, deed->result);
        put(out, "END}");
    }
    if (deed->writes.count) {
        put(out, ", .writes = (const Write[]){");
        add_writes(plan, out, side, deed->writes.items, deed->writes.count);
        put(out, " END}");
    }
    Text sightings = {.arena = plan->arena};
    for (uint32_t i = 0, lane = 0;
         i < happening->arguments.count && i < happening->inst->call->argument_count; i++)
        if (stub_takes(operand(happening->inst, i)))
            lane = add_sightings(plan, &sightings, side, happening->arguments.items[i], lane);
    if (sightings.size) text_printf(out, ", .sightings = (const Sighting[]){%sEND}", sightings.data);
    put(out, "},\n");
}

static void add_side(DriverPlan *plan, Text *out, Side side) {
    const char *name = side == SIDE_SOURCE ? "source" : "target";
    const Run *run = plan->runs[side];
    text_printf(out, "\n/* What the %s's callees do, in turn. */\nstatic Deed %s_deeds[] = {\n", name, name);
    FOR_EACH (happening, &run->happenings)
        if (happening->inst->call && out->size < MAX_PROGRAM_BYTES) add_deed(plan, out, side, happening);
    text_printf(out, "    {NULL}};\nstatic const Sighting %s_sightings[] = {", name);
    add_sightings(plan, out, side, run->seen.result, 0);
    put(out, "END};\n");
}

static void add_input(DriverPlan *plan, Text *out) {
    const Scenario *scenario = &plan->example->scenario;
    put(out, "\nstatic const Word arguments[] = {\n");
    FOR_EACH (argument, &plan->copy.functions[SIDE_SOURCE]->arguments) {
        const Value *value = &(*argument)->value;
        Datum datum = scenario->arguments.items[value->index];
        put(out, "    ");
        add_words(plan, out, SIDE_SOURCE, datum);
        put(out, "// ");
        add_string(out,
                   arena_printf(plan->arena, "%s = %s", value_to_string(plan->arena, value),
                                show_datum(plan->arena, plan->runs[SIDE_SOURCE], value->type, datum, false)));
        put(out, "\n");
    }
    put(out, "    END};\n\n/* The first contents of memory. The rest is zero. */\nstatic const Write "
             "memory[] = {");
    Bytes bytes = {0};
    FOR_EACH (placed, &scenario->memory) VEC_PUSH(plan->arena, &bytes, *placed);
    for (Side side = 0; side < SIDE_COUNT; side++)
        FOR_EACH (placed, &plan->runs[side]->read)
            if (placed->object <= scenario->objects.count &&
                scenario->objects.items[placed->object - 1].pattern)
                VEC_PUSH(plan->arena, &bytes, *placed);
    add_writes(plan, out, SIDE_SOURCE, bytes.items, bytes.count);
    put(out, "\n    END};\n");
}

static void add_focus(DriverPlan *plan, Text *out) {
    static const char *const kinds[] = {"ENDING", "RESULT",   "MEMORY",        "FREEING",
                                        "CALLEE", "ARGUMENT", "MEMORY_AT_CALL"};
    const Focus *focus = &plan->focus;
    text_printf(out,
                "\n/* Where the counterexample says that the runs differ. */\n"
                "static const Focus focus = {%s, .call = %u, .lane = %u, .source_traps = %d",
                kinds[focus->kind], focus->call, focus->lane,
                plan->runs[SIDE_SOURCE]->ending == END_TRAP || plan->runs[SIDE_SOURCE]->cycle);
    for (Side side = 0; side < SIDE_COUNT && focus->bytes[side].object; side++) {
        PlacedByte placed = focus->bytes[side];
        /* The same byte of two pointers may well be equal. */
        bool is_pointer = focus->bytes[SIDE_SOURCE].byte.object && focus->bytes[SIDE_TARGET].byte.object;
        uint64_t skew =
            is_pointer ? (run_object(plan->runs[side], placed.object)->address + placed.offset) % WORD_BYTES
                       : 0;
        text_printf(out, ", .bytes[%d] = {%u, 0x%" PRIx64 ", %d}", side, place_of(plan, side, placed.object),
                    placed.offset - (skew <= placed.offset ? skew : placed.offset),
                    is_pointer ? WORD_BYTES : 1);
    }
    put(out, "};\n");
}

/* The start of the part of a large object that the runs come to. */
static uint64_t window_start(const DriverPlan *plan, uint32_t number) {
    uint64_t least = UINT64_MAX;
    for (Side side = 0; side < SIDE_COUNT; side++)
        FOR_EACH (step, &plan->runs[side]->trace) {
            if (!step->address.object ||
                intmap_get(&plan->place_numbers[side], step->address.object) != number)
                continue;
            uint64_t offset = bits_word(step->address.bits, 0) - plan->places.items[number - 1].address;
            if (offset < least) least = offset;
        }
    return least == UINT64_MAX || least < WINDOW_MARGIN ? 0 : least - WINDOW_MARGIN;
}

static void add_places(const DriverPlan *plan, Text *out) {
    put(out,
        "\n/* Words and writes name these by their numbers. */\nstatic Object objects[] = {\n    {NULL},\n");
    for (uint32_t i = 0; i < plan->places.count; i++) {
        const DriverObject *place = &plan->places.items[i];
        uint64_t start = place->size > window_size && !place->global.size && !place->is_made
                             ? window_start(plan, i + 1)
                             : 0;
        text_printf(out, "    [%u] = {", i + 1);
        add_string(out, place->name);
        text_printf(out, ", %s, .address = 0x%" PRIx64 ", .size = %" PRIu64,
                    place->is_made        ? "MADE"
                    : place->is_freed     ? "FREED"
                    : place->is_read_only ? "READ_ONLY"
                                          : "GIVEN",
                    place->address, place->size - start < window_size ? place->size - start : window_size);
        if (start) text_printf(out, ", .start = 0x%" PRIx64, start);
        put(out, "},\n");
    }
    put(out, "};\n");
}

static void add_lines(Text *out, const char *const *lines) {
    for (; *lines; lines++) text_printf(out, "%s\n", *lines);
}

Str driver_program(DriverPlan *plan) {
    Text tables = {.arena = plan->arena}, out = {.arena = plan->arena};
    /* A global's size counts even if no table names it. */
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (ObjectId id = 1; id <= plan->runs[side]->objects.count; id++)
            if (run_object(plan->runs[side], id)->global.size) place_of(plan, side, id);
    add_input(plan, &tables);
    for (Side side = 0; side < SIDE_COUNT; side++) add_side(plan, &tables, side);
    add_focus(plan, &tables);
    if (tables.size >= MAX_PROGRAM_BYTES) return STR("");
    add_lines(&out, driver_preamble);
    add_places(plan, &out);
    text_add(&out, text_str(&tables));
    add_lines(&out, driver_runtime);
    return text_str(&out);
}

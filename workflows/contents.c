#include "workflows/contents.h"

#include "workflows/data.h"
#include "workflows/display.h"

#include <inttypes.h>

enum { MAX_SCALAR_BYTES = 16, MOST_BYTES = 64 };

static const Layout *layout_of(const Run *run) { return &run->function->global.module->layout; }

const char *show_range(Arena *arena, const Scenario *scenario, const Run *run, ObjectId id, uint64_t offset,
                       uint64_t size) {
    const Object *object = run_object(run, id);
    const char *base = show_object(arena, run, id);
    uint64_t start = offset;
    bool is_nameless = object && !object->global.size;
    for (uint32_t i = run->function->arguments.count; is_nameless && i--;) {
        const Value *argument = &run->function->arguments.items[i]->value;
        if (argument->type->kind != TYPE_POINTER || i >= scenario->arguments.count) continue;
        Lane pointer = scenario->arguments.items[i].lanes[0];
        if (pointer.state != LANE_DEFINED || pointer.object != id) continue;
        uint64_t from = offset_in_object(object, pointer);
        if (from > offset || offset - from > start) continue;
        start = offset - from;
        base = value_to_string(arena, argument);
    }
    return arena_printf(arena, "%s[%" PRIu64 "..%" PRIu64 ")", base, start, start + size);
}

uint32_t stretch_size(const PlacedByte *bytes, uint32_t count) {
    uint32_t size = 1;
    while (size < count && bytes[size].object == bytes->object && bytes[size].offset == bytes->offset + size)
        size++;
    return size;
}

/* Where a scalar's byte in memory stands in its bits. */
static uint32_t shift_of(const Run *run, uint32_t index, uint32_t size) {
    return 8 * (layout_of(run)->is_big_endian ? size - 1 - index : index);
}

static Byte byte_of_lane(const Run *run, Lane lane, uint32_t index, uint32_t size) {
    if (lane.state == LANE_POISON) return (Byte){.poison = UINT8_MAX};
    uint32_t shift = shift_of(run, index, size);
    return (Byte){.data = (uint8_t)(bits_word(lane.bits, shift / 64) >> shift % 64), .object = lane.object};
}

/* False if only some of the bytes are poison. The lane points into an object only if they all do. */
static bool lane_of_bytes(Arena *arena, const Run *run, const Byte *bytes, uint32_t size, Lane *lane) {
    *lane = (Lane){.state = bytes->poison ? LANE_POISON : LANE_DEFINED,
                   .object = bytes->object,
                   .bits = bits_from_u64(arena, 8 * size, 0)};
    for (uint32_t i = 0; i < size; i++) {
        if (bytes[i].poison != (bytes->poison ? UINT8_MAX : 0)) return false;
        if (bytes[i].object != bytes->object) lane->object = NO_OBJECT;
        Bits piece = bits_from_u64(arena, 8 * size, bytes[i].data);
        lane->bits = bits_or(arena, lane->bits, bits_shl(arena, piece, shift_of(run, i, size)));
    }
    return true;
}

/* `type` is a scalar of that size, or NULL for an integer. NULL for a mixture. */
static const char *show_scalar(Arena *arena, const Run *run, const Type *type, const Byte *bytes,
                               uint32_t size) {
    static const Type integer = {.kind = TYPE_INTEGER}, pointer = {.kind = TYPE_POINTER};
    Lane lane;
    if (!lane_of_bytes(arena, run, bytes, size, &lane)) return NULL;
    if (!type && lane.object && size == layout_store_size(layout_of(run), &pointer)) type = &pointer;
    return show_lane(arena, run, type ? type : &integer, lane);
}

const char *show_bytes(Arena *arena, const PlacedByte *bytes, uint32_t count) {
    Text text = {.arena = arena};
    text_add(&text, STR("bytes"));
    for (uint32_t i = 0; i < count && i < MOST_BYTES; i++)
        text_printf(&text, bytes[i].byte.poison ? " poison" : " %02x", bytes[i].byte.data);
    if (count > MOST_BYTES) text_printf(&text, " ... (%u bytes)", count);
    return text.data;
}

const char *show_stretch(Arena *arena, const Run *run, const PlacedByte *bytes, uint32_t count) {
    if (count == 1 && bytes->byte.object) return show_byte(arena, run, bytes->byte);
    Byte plain[sizeof(uint64_t)] = {0};
    if (count <= sizeof(uint64_t) && !(count & (count - 1))) {
        for (uint32_t i = 0; i < count; i++) plain[i] = bytes[i].byte;
        const char *scalar = show_scalar(arena, run, NULL, plain, count);
        if (scalar) return scalar;
    }
    return show_bytes(arena, bytes, count);
}

/* A range of an object, and what is known of its bytes. */
typedef struct {
    ObjectId object;
    uint64_t offset;
    uint32_t size;
    Byte bytes[MAX_SCALAR_BYTES];
    uint32_t known; /* a bit for each byte */
} Window;

static void window_put(Window *window, PlacedByte placed) {
    uint64_t index = placed.offset - window->offset;
    if (placed.object != window->object || index >= window->size) return;
    window->bytes[index] = placed.byte;
    window->known |= 1U << index;
}

/* The size of a type whose elements are whole bytes and can be shown as scalars, or 0. */
static uint32_t element_size(const Run *run, const Type *type) {
    const Type *scalar = type_scalar(type);
    if (type_has_parts(scalar) || !scalar->is_sized) return 0;
    uint64_t bits = layout_bit_size(layout_of(run), scalar);
    return bits % 8 == 0 && bits / 8 <= MAX_SCALAR_BYTES ? (uint32_t)(bits / 8) : 0;
}

static uint64_t offset_of_access(const Run *run, const Step *step) {
    return offset_in_object(run_object(run, step->address.object), step->address);
}

bool shows_initial_memory(Arena *arena, const Dependencies *dependencies, uint32_t index) {
    const Run *run = dependencies->run;
    const Step *step = &run->trace.items[index];
    if (!dependencies->loads_initial_memory[index] || !run_object(run, step->address.object)) return false;
    if (dependencies->first_untraced_write > index) return true;
    Window window = {.object = step->address.object,
                     .offset = offset_of_access(run, step),
                     .size = element_size(run, step_type(step))};
    FOR_EACH (placed, &run->read) window_put(&window, *placed);
    Lane lane;
    return step->result.count == 1 && window.size && window.known + 1 == 1U << window.size &&
           lane_of_bytes(arena, run, window.bytes, window.size, &lane) &&
           lane.state == step->result.lanes->state &&
           (lane.state != LANE_DEFINED || bits_equal(lane.bits, step->result.lanes->bits));
}

/* The steps that come before the sight. */
static uint32_t steps_before(const Sight *sight) {
    uint32_t step = step_of_happening(sight->dependencies, sight->reader);
    return sight->reader ? step == NO_STEP ? 0 : step : sight->dependencies->run->trace.count;
}

static bool stores_to(const Step *step, ObjectId object) {
    return step->inst->opcode == OP_STORE && step->address.state == LANE_DEFINED &&
           step->address.object == object;
}

/* The scalar that was last stored over the sight's byte, which is `before` bytes into it; or NULL. */
static const Type *stored_scalar(const Sight *sight, uint32_t *before) {
    const Run *run = sight->dependencies->run;
    for (uint32_t i = steps_before(sight); i--;) {
        const Step *step = &run->trace.items[i];
        if (!stores_to(step, sight->byte.object)) continue;
        uint32_t size = element_size(run, step_type(step));
        uint64_t into = sight->byte.offset - offset_of_access(run, step);
        if (into >= (uint64_t)size * step->result.count) continue;
        *before = (uint32_t)(into % size);
        return type_scalar(step_type(step));
    }
    return NULL;
}

/* False if the store's bytes cannot be told. */
static bool follow_store(const Run *run, const Step *step, Window *window) {
    uint32_t size = element_size(run, step_type(step));
    uint64_t start = offset_of_access(run, step);
    for (uint64_t offset = window->offset; offset < window->offset + window->size; offset++) {
        uint64_t into = offset - start;
        if (into >= layout_store_size(layout_of(run), step_type(step))) continue;
        if (!size || into / size >= step->result.count || step->result.lanes[into / size].state == LANE_UNDEF)
            return false;
        Byte byte = byte_of_lane(run, step->result.lanes[into / size], (uint32_t)(into % size), size);
        window_put(window, (PlacedByte){window->object, offset, byte});
    }
    return true;
}

/* False if the trace does not tell. */
static bool follow_trace(const Sight *sight, Window *window) {
    const Dependencies *dependencies = sight->dependencies;
    const Run *run = dependencies->run;
    uint32_t end = steps_before(sight);
    if (run->untraced || dependencies->first_untraced_write < end) return false;
    for (uint32_t i = 0; i < end; i++) {
        if (stores_to(&run->trace.items[i], window->object) &&
            !follow_store(run, &run->trace.items[i], window))
            return false;
        if (dependencies->happenings[i])
            FOR_EACH (placed, &dependencies->happenings[i]->deed.writes) window_put(window, *placed);
    }
    return true;
}

/* NULL if it cannot be worked out. */
static const char *show_sight(Arena *arena, const Scenario *scenario, const Sight *sight, const Type *type,
                              uint32_t before) {
    const Run *run = sight->dependencies->run;
    const Object *object = run_object(run, sight->byte.object);
    Window window = {
        .object = sight->byte.object, .offset = sight->byte.offset - before, .size = element_size(run, type)};
    if (!object || !window.size || before > sight->byte.offset || window.offset + window.size > object->size)
        return NULL;
    FOR_EACH (placed, &scenario->memory) window_put(&window, *placed);
    bool is_made = object_maker(run, window.object) != NULL;
    if (is_made) window.known = 0;
    if (sight->reader && !follow_trace(sight, &window)) return NULL;
    if (!sight->reader)
        FOR_EACH (placed, &run->seen.written) window_put(&window, *placed);
    if (is_made && window.known + 1 != 1U << window.size) {
        const Instruction *maker = as_instruction(object_maker(run, window.object));
        return !window.known && maker && maker->opcode == OP_ALLOCA ? "uninitialized bytes" : NULL;
    }
    Byte found = window.bytes[before], expected = sight->byte.byte;
    if (found.poison != expected.poison || (!found.poison && found.data != expected.data)) return NULL;
    return show_scalar(arena, run, type, window.bytes, window.size);
}

/* Whether the caller may see anything in the byte, whatever this look at it gave. */
static bool is_left_undef(const Sight *sight) {
    return !sight->reader && byte_is_left_undef(&sight->dependencies->run->seen, &sight->byte);
}

void contrast_contents(Arena *arena, const Scenario *scenario, const Sight sights[2], Contents contents[2]) {
    uint32_t before = 0;
    const Type *type = stored_scalar(&sights[1], &before);
    if (!type) type = stored_scalar(&sights[0], &before);
    for (int side = 0; side < 2; side++)
        contents[side].value = type && !is_left_undef(&sights[side])
                                   ? show_sight(arena, scenario, &sights[side], type, before)
                                   : NULL;
    bool is_whole =
        contents[0].value && contents[1].value && strcmp(contents[0].value, contents[1].value) != 0;
    for (int side = 0; side < 2; side++) {
        const Run *run = sights[side].dependencies->run;
        PlacedByte placed = sights[side].byte;
        if (!is_whole)
            contents[side].value =
                is_left_undef(&sights[side]) ? "undef" : show_byte(arena, run, placed.byte);
        contents[side].range =
            show_range(arena, scenario, run, placed.object, placed.offset - (is_whole ? before : 0),
                       is_whole ? element_size(run, type) : 1);
    }
}

#include "workflows/data.h"

#include "ir/print.h"
#include "workflows/display.h"
#include "workflows/float_text.h"

#include <inttypes.h>

enum { SPELLED_OUT_LANES = 4, SHORT_LANE_LIMIT = 16, LETTERS = 26 };

/* The reader limits how deeply types nest, which bounds the recursion in this file. */
uint64_t type_lane_count(const Type *type) {
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        uint64_t count;
        return __builtin_mul_overflow(type->length, type_lane_count(type->element), &count) ? UINT64_MAX
                                                                                            : count;
    }
    if (type->kind != TYPE_STRUCT) return type->kind != TYPE_VOID;
    uint64_t count = 0;
    FOR_EACH (member, &type->members)
        if (__builtin_add_overflow(count, type_lane_count(*member), &count)) return UINT64_MAX;
    return count;
}

const Type *type_of_lane(const Type *type, uint64_t lane) {
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        uint64_t each = type_lane_count(type->element);
        return type_of_lane(type->element, each ? lane % each : 0);
    }
    if (type->kind != TYPE_STRUCT) return type;
    FOR_EACH (member, &type->members) {
        uint64_t count = type_lane_count(*member);
        if (lane < count) return type_of_lane(*member, lane);
        lane -= count;
    }
    return type;
}

const char *type_brackets(const Type *type) {
    return type->kind == TYPE_VECTOR ? "<>" : type->kind == TYPE_ARRAY ? "[]" : "{}";
}

const Object *run_object(const Run *run, ObjectId id) {
    return id != NO_OBJECT && id <= run->objects.count ? &run->objects.items[id - 1] : NULL;
}

static const Value *origin_of(const Run *run, ObjectId id) {
    return id <= run->object_origins.count ? run->object_origins.items[id - 1] : NULL;
}

const Value *object_maker(const Run *run, ObjectId id) {
    const Object *object = run_object(run, id);
    if (!object) return NULL;
    const Value *origin = origin_of(run, id);
    if (origin) return as_global(origin) ? NULL : origin;
    return object->makers[0] ? object->makers[0] : object->makers[1];
}

bool run_frees(const Run *run, ObjectId id) {
    FOR_EACH (freed, &run->seen.freed)
        if (*freed == id) return true;
    return object_maker(run, id) && run_object(run, id)->is_freed;
}

uint64_t offset_in_object(const Object *object, Lane pointer) {
    uint64_t offset = bits_word(pointer.bits, 0) - object->address;
    return pointer.bits.width < 64 ? offset & ((UINT64_C(1) << pointer.bits.width) - 1) : offset;
}

const char *show_object(Arena *arena, const Run *run, ObjectId id) {
    const Object *object = run_object(run, id);
    if (!object) return "no object";
    const Value *maker = object_maker(run, id), *origin = maker ? maker : origin_of(run, id);
    /* A byval argument's own name would not tell its copy from what it was given. */
    if (origin)
        return arena_printf(arena, "%s%s", value_to_string(arena, origin),
                            as_argument(origin) ? ".copy" : "");
    if (object->global.size) return arena_printf(arena, "@%.*s", STR_ARG(object->global));
    uint32_t earlier = 0;
    for (ObjectId other = 1; other < id; other++)
        earlier += !run_object(run, other)->global.size && !object_maker(run, other);
    char letter = (char)('A' + earlier % LETTERS);
    return arena_printf(arena, "%c%.0u", letter, earlier / LETTERS);
}

const char *show_offset(Arena *arena, const Run *run, ObjectId id, uint64_t offset) {
    const char *object = show_object(arena, run, id);
    return offset ? arena_printf(arena, "%s%+" PRId64, object, (int64_t)offset) : object;
}

static const char *show_pointer(Arena *arena, const Run *run, Lane lane) {
    const Object *object = run_object(run, lane.object);
    uint64_t address = bits_word(lane.bits, 0);
    if (!object) return address ? arena_printf(arena, "0x%" PRIx64 " (no object)", address) : "null";
    Bits offset = bits_from_u64(arena, lane.bits.width, address - object->address);
    uint64_t inside = offset_in_object(object, lane);
    const char *place =
        show_offset(arena, run, lane.object, inside <= object->size ? inside : (uint64_t)bits_to_i64(offset));
    return place[0] == '@' ? place : arena_printf(arena, "&%s", place);
}

const char *show_integer(Arena *arena, Bits bits) {
    if (bits.width == 1) return bits.word ? "true" : "false";
    return bits_to_string(arena, bits, true);
}

const char *show_pointee(Arena *arena, const Run *run, Lane pointer) {
    const char *text = show_pointer(arena, run, pointer);
    return arena_printf(arena, "[%s]", text + (text[0] == '&'));
}

const char *show_lane(Arena *arena, const Run *run, const Type *scalar, Lane lane) {
    if (lane.state != LANE_DEFINED) return lane.state == LANE_POISON ? "poison" : "undef";
    if (scalar->kind == TYPE_POINTER) return show_pointer(arena, run, lane);
    if (type_is_float(scalar)) return show_float(arena, scalar, lane.bits);
    return show_integer(arena, lane.bits);
}

typedef struct {
    Text text;
    const Run *run;
    Datum datum;
    uint32_t next, limit;
} DatumWriter;

static void add_part(DatumWriter *writer, const Type *type) {
    Text *text = &writer->text;
    if (!type_has_parts(type)) {
        if (writer->next < writer->datum.count)
            text_add(text,
                     str_of(show_lane(text->arena, writer->run, type, writer->datum.lanes[writer->next++])));
        return;
    }
    const char *brackets = type_brackets(type);
    text_add_char(text, brackets[0]);
    for (uint64_t i = 0; i < type_part_count(type); i++) {
        if (i) text_add(text, STR(", "));
        if (writer->next >= writer->limit || i > writer->datum.count + SHORT_LANE_LIMIT) {
            text_add(text, STR("..."));
            break;
        }
        add_part(writer, type_part(type, i));
    }
    text_add_char(text, brackets[1]);
}

static bool is_uniform(Datum datum) {
    for (uint32_t i = 1; i < datum.count; i++) {
        Lane a = datum.lanes[0], b = datum.lanes[i];
        if (a.state != b.state) return false;
        if (a.state == LANE_DEFINED && (a.object != b.object || !bits_equal(a.bits, b.bits))) return false;
    }
    return true;
}

const char *show_datum(Arena *arena, const Run *run, const Type *type, Datum datum, bool is_whole) {
    if (type->kind == TYPE_VECTOR && datum.count > SPELLED_OUT_LANES && is_uniform(datum))
        return arena_printf(arena, "<%u x %s>", datum.count,
                            show_lane(arena, run, type->element, datum.lanes[0]));
    DatumWriter writer = {.text = {.arena = arena}, .run = run, .datum = datum};
    writer.limit = is_whole ? UINT32_MAX : SHORT_LANE_LIMIT;
    add_part(&writer, type);
    return text_str(&writer.text).data;
}

const char *show_byte(Arena *arena, const Run *run, Byte byte) {
    if (byte.poison == UINT8_MAX) return "poison";
    if (byte.poison)
        return arena_printf(arena, "0x%02x (bits 0x%02x poison)", byte.data & ~byte.poison, byte.poison);
    if (byte.object)
        return arena_printf(arena, "0x%02x (of a pointer into %s)", byte.data,
                            show_object(arena, run, byte.object));
    return arena_printf(arena, "0x%02x", byte.data);
}

const Lane *datum_poison(Datum datum) {
    for (uint32_t i = 0; i < datum.count; i++)
        if (datum.lanes[i].state == LANE_POISON) return &datum.lanes[i];
    return NULL;
}

const char *show_annotation(Arena *arena, const PoisonOrigin *origin) {
    if (origin->flag) return flag_spelling(origin->flag);
    if (origin->metadata.size) return arena_printf(arena, "!%.*s", STR_ARG(origin->metadata));
    if (!origin->attr) return NULL;
    Text text = {.arena = arena};
    print_attr(&text, origin->attr);
    return text.data;
}

const char *show_annotated(Arena *arena, const PoisonOrigin *origin) {
    const Value *value = origin->value;
    const Function *function = as_function(value);
    bool is_on_function = function && origin->attr && attrs_find(&function->global.attrs, origin->attr->kind);
    return arena_printf(arena, "%s%s", function && !is_on_function ? "the result of " : "",
                        show_subject(arena, value));
}

const char *show_cause(Arena *arena, const PoisonOrigin *origin) {
    const char *annotation = show_annotation(arena, origin);
    if (annotation && origin->why) return arena_printf(arena, "%s, but %s", annotation, origin->why);
    return annotation ? annotation : origin->why ? origin->why : "no reason is known";
}

bool result_varies(const Run *run) {
    for (uint32_t i = 0; run->ending == END_RETURN && i < run->seen.result.count; i++)
        if (run->seen.lane_varies[i]) return true;
    return false;
}

bool byte_is_left_undef(const Observation *seen, const PlacedByte *place) {
    for (uint32_t i = 0; seen->byte_notes && i < seen->written.count; i++)
        if (seen->written.items[i].object == place->object && seen->written.items[i].offset == place->offset)
            return seen->byte_notes[i].undef == UINT8_MAX;
    return false;
}

#include "workflows/arguments.h"

#include "workflows/data.h"
#include "workflows/display.h"
#include "workflows/literal.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    OBJECT_SPACING = 0x100,
    FIRST_ADDRESS = 0x1000,
    MAX_LANES = 1 << 16,
    MAX_MEMORY_BYTES = 1 << 20,
    MAX_MEMORY_INTEGER_WIDTH = 1024,
    MAX_NESTING = 32,
};

typedef VEC(Lane) Lanes;

typedef struct {
    Arena *arena;
    const Module *module;
    Scenario *scenario;
    Diag *diag;
    const Argument *argument;
    Source word;
    const char *at;
    uint64_t next_address;
    uint32_t depth;
} Reader;

static bool parse_value(Reader *r, const Type *type, Lanes *lanes);

static bool fail(Reader *r, const char *at, const char *message) {
    return diag_error(r->diag, &r->word, location_at((size_t)(at - r->word.text.data)), "%s", message);
}

static const char *skip_spaces(Reader *r) {
    while (isspace((unsigned char)*r->at)) r->at++;
    return r->at;
}

static bool accept(Reader *r, char c) {
    if (*skip_spaces(r) != c) return false;
    r->at++;
    return true;
}

static bool expect(Reader *r, char c) {
    return accept(r, c) || fail(r, r->at, arena_printf(r->arena, "expected '%c'", c));
}

static Str peek_word(Reader *r) { return (Str){skip_spaces(r), strcspn(skip_spaces(r), " \t\n,<>[]{}")}; }

static bool accept_word(Reader *r, const char *word) {
    if (!str_equal(peek_word(r), str_of(word))) return false;
    r->at += strlen(word);
    return true;
}

static uint32_t lane_width(const Reader *r, const Type *scalar) {
    return (uint32_t)layout_bit_size(&r->module->layout, scalar);
}

static uint64_t align_up(uint64_t offset, uint64_t align) { return (offset + align - 1) / align * align; }

static Object *object_of(const Reader *r, ObjectId id) { return &r->scenario->objects.items[id - 1]; }

/* Gives the object its size and its address, with a gap before it. */
static void place_object(Reader *r, ObjectId id, uint64_t size, uint64_t align) {
    const Attr *asked = attrs_find(&r->argument->attrs, ATTR_ALIGN);
    if (asked && asked->number > align) align = asked->number;
    Object *object = object_of(r, id);
    object->size = size;
    object->address = align_up(r->next_address, align > OBJECT_SPACING ? align : OBJECT_SPACING);
    r->next_address = object->address + size + 1;
}

static ObjectId add_object(Reader *r, Object object) {
    VEC_PUSH(r->arena, &r->scenario->objects, object);
    return r->scenario->objects.count;
}

/* type = "i" width | "ptr" | "float" | ...; `*type` stays as it is if none is there. */
static void accept_memory_type(Reader *r, Type *type) {
    Str word = peek_word(r);
    char *end = NULL;
    unsigned long width =
        word.data[0] == 'i' && isdigit((unsigned char)word.data[1]) ? strtoul(word.data + 1, &end, 10) : 0;
    if (end == word.data + word.size && width && width <= MAX_MEMORY_INTEGER_WIDTH)
        *type = (Type){.kind = TYPE_INTEGER, .width = (uint32_t)width, .is_sized = true};
    else if (str_equal(word, STR("ptr")))
        *type = (Type){.kind = TYPE_POINTER, .is_sized = true};
    else if (str_equal(word, STR("float")))
        *type = (Type){.kind = TYPE_FLOAT, .width = 32, .is_sized = true};
    else if (str_equal(word, STR("double")))
        *type = (Type){.kind = TYPE_DOUBLE, .width = 64, .is_sized = true};
    else
        return;
    r->at += word.size;
}

static void put_byte(Reader *r, ObjectId id, uint64_t offset, Byte byte) {
    if (byte.data || byte.poison || byte.object)
        VEC_PUSH(r->arena, &r->scenario->memory, (PlacedByte){id, offset, byte});
}

static void put_lane(Reader *r, ObjectId id, uint64_t offset, uint64_t size, Lane lane) {
    for (uint64_t i = 0; i < size; i++) {
        Byte byte = {.data = (uint8_t)(bits_word(lane.bits, (uint32_t)(i / 8)) >> i % 8 * 8),
                     .poison = lane.state == LANE_POISON ? UINT8_MAX : 0,
                     .object = lane.object};
        put_byte(r, id, offset + (r->module->layout.is_big_endian ? size - 1 - i : i), byte);
    }
}

/* item = [count "x"] [type] value; an item without a type has that of the one before it. */
static bool parse_item(Reader *r, ObjectId id, Type *type, uint64_t *size) {
    const char *start = skip_spaces(r);
    char *end;
    uint64_t count = strtoull(start, &end, 10);
    r->at = end;
    if (!isdigit((unsigned char)*start) || !isspace((unsigned char)*end) || !accept_word(r, "x")) {
        count = 1;
        r->at = start;
    }
    accept_memory_type(r, type);
    if (type->kind == TYPE_VOID)
        return fail(r, r->at, "expected a type first, as in [i32 1, 2] or [16 x i8 0]");
    Lanes lanes = {0};
    if (!parse_value(r, type, &lanes) || !lanes.count) return false;
    if (lanes.items[0].state == LANE_UNDEF)
        return fail(r, start, "initial memory may hold poison, but not undef");
    const Layout *layout = &r->module->layout;
    uint64_t stride = layout_alloc_size(layout, type);
    *size = align_up(*size, layout_abi_align(layout, type));
    if (count > MAX_MEMORY_BYTES || *size + count * stride > MAX_MEMORY_BYTES)
        return fail(r, start,
                    arena_printf(r->arena, "an object may have at most %d bytes", MAX_MEMORY_BYTES));
    for (; count--; *size += stride) put_lane(r, id, *size, layout_store_size(layout, type), lanes.items[0]);
    return true;
}

/* memory = "[" item, ... "]" | '"' text '"' */
static bool parse_memory(Reader *r, ObjectId *id) {
    if (r->depth == MAX_NESTING) return fail(r, r->at, "the objects are nested too deeply");
    *id = add_object(r, (Object){.is_on_heap = true});
    uint64_t size = 0;
    if (accept(r, '"')) {
        for (; *r->at && *r->at != '"'; r->at++) put_byte(r, *id, size++, (Byte){.data = (uint8_t)*r->at});
        place_object(r, *id, size + 1, 1);
        return expect(r, '"');
    }
    if (!expect(r, '[')) return false;
    Type type = {.kind = TYPE_VOID};
    r->depth++;
    for (bool is_first = true; !accept(r, ']'); is_first = false) {
        if (!is_first && !accept(r, ',')) return fail(r, r->at, "expected ',' or ']'");
        if (!parse_item(r, *id, &type, &size)) return false;
    }
    r->depth--;
    place_object(r, *id, size, 1);
    return true;
}

static Str take_name(Reader *r) {
    Str name = {r->at, strcspn(r->at, " \t\n,<>[]{}+")};
    r->at += name.size;
    return name;
}

static bool parse_global(Reader *r, ObjectId *id) {
    Str name = take_name(r);
    const Global *global = module_find(r->module, name);
    if (!global || global->value.kind != VALUE_VARIABLE || !global->value_type->is_sized)
        return fail(r, name.data - 1, "the module has no such variable");
    for (*id = 1; *id <= r->scenario->objects.count; ++*id)
        if (str_equal(object_of(r, *id)->global, name)) return true;
    *id = add_object(r, (Object){.is_read_only = global->is_constant, .global = global->value.name});
    place_object(r, *id, layout_alloc_size(&r->module->layout, global->value_type), global->align);
    return true;
}

static bool parse_letter(Reader *r, ObjectId *id) {
    Str name = take_name(r);
    Run named = {.objects = {r->scenario->objects.items, r->scenario->objects.count, 0}};
    for (*id = 1; *id <= named.objects.count; ++*id)
        if (object_of(r, *id)->address && str_equal(str_of(show_object(r->arena, &named, *id)), name))
            return true;
    return fail(r, name.data, "no object that is complete by here has this letter; the first is A");
}

/* pointer = ("@" name | "&" letter | ["&"] memory) ["+" offset] */
static bool parse_pointer(Reader *r, Lane *lane) {
    bool has_ampersand = accept(r, '&'), ok;
    if (accept(r, '@'))
        ok = parse_global(r, &lane->object);
    else if (has_ampersand && isupper((unsigned char)*r->at))
        ok = parse_letter(r, &lane->object);
    else if (*r->at == '[' || *r->at == '"')
        ok = parse_memory(r, &lane->object);
    else
        return fail(r, r->at,
                    "expected a pointer: null, @global, &A+4, or memory such as [i32 1, 2] or \"text\"");
    if (!ok) return false;
    Bits offset = bits_from_u64(r->arena, lane->bits.width, 0);
    if (accept(r, '+')) {
        Str digits = take_name(r);
        if (!literal_parse(r->arena, &(Type){.kind = TYPE_INTEGER, .width = offset.width}, digits, &offset))
            return fail(r, digits.data, "expected an offset in bytes");
    }
    lane->bits = bits_add(r->arena, offset,
                          bits_from_u64(r->arena, offset.width, object_of(r, lane->object)->address));
    return true;
}

static bool is_scalar(const Type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER || type_is_float(type);
}

static bool fill(Reader *r, const Type *type, LaneState state, Lanes *lanes) {
    for (uint64_t i = 0, count = type_lane_count(type); i < count; i++) {
        const Type *scalar = type_of_lane(type, i);
        if (!is_scalar(scalar)) return fail(r, r->at, "a value of this type cannot be given");
        VEC_PUSH(r->arena, lanes,
                 (Lane){.state = state, .bits = bits_from_u64(r->arena, lane_width(r, scalar), 0)});
    }
    return true;
}

/* parts = "<" value, ... ">" | "[" value, ... "]" | "{" value, ... "}" */
static bool parse_parts(Reader *r, const Type *type, Lanes *lanes) {
    const char *brackets = type_brackets(type);
    const char *size = arena_printf(r->arena, "%s has %s", type_to_string(r->arena, type),
                                    show_count(r->arena, type_part_count(type), "part"));
    if (!accept(r, brackets[0]))
        return fail(r, r->at, arena_printf(r->arena, "expected '%c': %s", brackets[0], size));
    for (uint64_t i = 0; i < type_part_count(type); i++) {
        if (i && !accept(r, ',')) return fail(r, r->at, arena_printf(r->arena, "expected ',': %s", size));
        if (!parse_value(r, type_part(type, i), lanes)) return false;
    }
    return accept(r, brackets[1]) ||
           fail(r, r->at, arena_printf(r->arena, "expected '%c': %s", brackets[1], size));
}

static bool parse_value(Reader *r, const Type *type, Lanes *lanes) {
    const char *type_name = type_to_string(r->arena, type);
    size_t size = strlen(type_name);
    if (strncmp(skip_spaces(r), type_name, size) == 0 && r->at[size] == ' ') r->at += size;
    if (accept_word(r, "poison")) return fill(r, type, LANE_POISON, lanes);
    if (accept_word(r, "undef")) return fill(r, type, LANE_UNDEF, lanes);
    if (accept_word(r, "zeroinitializer") || (type->kind == TYPE_POINTER && accept_word(r, "null")))
        return fill(r, type, LANE_DEFINED, lanes);
    if (type_has_parts(type)) return parse_parts(r, type, lanes);
    if (!fill(r, type, LANE_DEFINED, lanes) || !lanes->count) return false;
    Lane *lane = &lanes->items[lanes->count - 1];
    if (type->kind == TYPE_POINTER) return parse_pointer(r, lane);
    Str word = peek_word(r);
    r->at += word.size;
    return literal_parse(r->arena, type, word, &lane->bits) ||
           fail(r, word.data,
                arena_printf(r->arena, "expected a number that fits %s, poison or undef", type_name));
}

static bool refuse_count(Arena *arena, const Function *function, uint32_t given, Diag *diag) {
    Text list = {.arena = arena};
    FOR_EACH (argument, &function->arguments)
        text_printf(&list, "%s%s %s", list.size ? ", " : "", type_to_string(arena, (*argument)->value.type),
                    value_to_string(arena, &(*argument)->value));
    return diag_fail(diag, "%s(%s) takes %s, not %u", value_to_string(arena, &function->global.value),
                     text_str(&list).data, show_count(arena, function->arguments.count, "argument"), given);
}

bool scenario_from_words(Arena *arena, const Function *function, const Words *words, Scenario *scenario,
                         Diag *diag) {
    *scenario = (Scenario){.starts_program = true};
    if (words->count != function->arguments.count) return refuse_count(arena, function, words->count, diag);
    Reader r = {arena, function->global.module, scenario, diag, .next_address = FIRST_ADDRESS};
    for (uint32_t i = 0; i < words->count; i++) {
        r.argument = function->arguments.items[i];
        r.at = words->items[i];
        r.word = (Source){arena_printf(arena, "<argument %s>", value_to_string(arena, &r.argument->value)),
                          str_of(r.at)};
        const Type *type = r.argument->value.type;
        if (type_lane_count(type) > MAX_LANES)
            return fail(&r, r.at, arena_printf(arena, "an argument may have at most %d scalars", MAX_LANES));
        Lanes lanes = {0};
        if (!parse_value(&r, type, &lanes)) return false;
        if (*skip_spaces(&r)) return fail(&r, r.at, "expected the end of the argument");
        VEC_PUSH(arena, &scenario->arguments, (Datum){lanes.items, lanes.count});
    }
    return true;
}

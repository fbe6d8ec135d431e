#include "workflows/launch/values.h"

#include "workflows/display.h"
#include "workflows/files.h"
#include "workflows/literal.h"
#include "workflows/scan.h"

#include <ctype.h>

#define FIRST_BUFFER UINT64_C(0x100000000000)
#define BUFFER_SPACING UINT64_C(0x1000000000)

enum { LARGEST_BUFFER = 1 << 26, GROUP_BYTES = 1 << 16, GROUP_ALIGN = 16, DOUBLE_BYTES = 8 };

typedef struct {
    Arena *arena;
    LaunchValues *values;
    Diag *diag;
    Source word;
    const char *at;
} Typed;

static const struct {
    const char *name;
    TypeKind kind;
    uint32_t width;
} types[] = {{"i8", TYPE_INTEGER, 8},    {"i16", TYPE_INTEGER, 16}, {"i32", TYPE_INTEGER, 32},
             {"i64", TYPE_INTEGER, 64},  {"half", TYPE_HALF, 16},   {"float", TYPE_FLOAT, 32},
             {"double", TYPE_DOUBLE, 64}};

static const Type count_type = {.kind = TYPE_INTEGER, .width = 64};

static bool refuse(Typed *t, const char *at, const char *message) {
    return diag_error(t->diag, &t->word, location_at((size_t)(at - t->word.text.data)), "%s", message);
}

static Str next_token(Typed *t) {
    t->at += strspn(t->at, " \t\n");
    Str token = {t->at, strcspn(t->at, " \t\n,<>[]{}")};
    const char *dots = strstr(t->at, "..");
    if (dots && dots < token.data + token.size) token.size = (size_t)(dots - token.data);
    return token;
}

static bool take_text(Typed *t, const char *text) {
    next_token(t);
    bool is_there = str_starts_with(str_of(t->at), str_of(text));
    if (is_there) t->at += strlen(text);
    return is_there;
}

static void set_type(Str name, Type *type) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (str_equal(name, str_of(types[i].name)))
            *type = (Type){.kind = types[i].kind, .width = types[i].width};
}

static void take_type(Typed *t, Type *type) {
    Type named = {0};
    set_type(next_token(t), &named);
    if (!named.width) return;
    *type = named;
    t->at += next_token(t).size;
}

static bool take_number(Typed *t, const Type *type, Bits *bits) {
    Str token = next_token(t);
    t->at += token.size;
    return literal_parse(t->arena, type, token, bits) ||
           refuse(t, token.data,
                  arena_printf(t->arena, "expected a number that fits %s", type_to_string(t->arena, type)));
}

static void add_number(Text *bytes, Bits bits) {
    for (uint32_t i = 0; i < bits.width / 8; i++)
        text_add_char(bytes, (char)(bits_word(bits, i / 8) >> i % 8 * 8));
}

static bool has_room(Typed *t, const Text *bytes, uint64_t count, uint64_t size) {
    return (count <= LARGEST_BUFFER && size <= LARGEST_BUFFER &&
            bytes->size + count * size <= LARGEST_BUFFER) ||
           refuse(t, t->at, arena_printf(t->arena, "a buffer may have at most %d bytes", LARGEST_BUFFER));
}

/* Of whole numbers, with both ends. */
static bool take_range(Typed *t, const Type *type, Text *bytes) {
    const char *start = t->at;
    Bits first, last, bits;
    if (!take_number(t, &count_type, &first) || !take_text(t, "..") || !take_number(t, &count_type, &last))
        return false;
    if (bits_slt(last, first)) return refuse(t, start, "a range counts up");
    uint64_t span = last.word - first.word;
    if (!has_room(t, bytes, span < LARGEST_BUFFER ? span + 1 : span, type->width / 8)) return false;
    for (uint64_t i = 0; i <= span; i++) {
        char digits[sizeof "-9223372036854775808"];
        snprintf(digits, sizeof digits, "%lld", (long long)bits_to_i64(first) + (long long)i);
        if (!literal_parse(t->arena, type, str_of(digits), &bits))
            return refuse(
                t, start,
                arena_printf(t->arena, "%s does not fit %s", digits, type_to_string(t->arena, type)));
        add_number(bytes, bits);
    }
    return true;
}

static bool take_once(Typed *t, const Type *type, Text *bytes) {
    if (take_text(t, "from ")) {
        Str path = {next_token(t).data, strcspn(t->at, ",]")}, contents;
        t->at += path.size;
        if (!file_read(t->arena, str_copy(t->arena, path).data, &contents, t->diag)) return false;
        if (contents.size % (type->width / 8))
            return refuse(t, path.data, "the file ends in the middle of an element");
        text_add(bytes, contents);
        return true;
    }
    Str token = next_token(t);
    if (str_starts_with(str_of(token.data + token.size), STR(".."))) return take_range(t, type, bytes);
    Bits bits;
    if (!take_number(t, type, &bits)) return false;
    add_number(bytes, bits);
    return true;
}

/* An item without a type has that of the one before it. Each is aligned to its size. */
static bool take_items(Typed *t, const char *closer, Text *bytes, Type *first) {
    Type type = {0};
    do {
        Str token = next_token(t);
        Bits count = {64, {1}};
        t->at += token.size;
        if (!take_text(t, "x ") || !literal_parse(t->arena, &count_type, token, &count)) t->at = token.data;
        take_type(t, &type);
        if (!type.width) return refuse(t, t->at, "expected a type first, as in [i32 1, 2] or [16 x float 0]");
        if (!first->width) *first = type;
        Text once = {.arena = t->arena};
        if (!take_once(t, &type, &once) || !has_room(t, bytes, count.word, once.size)) return false;
        while (bytes->size % (type.width / 8)) text_add_char(bytes, 0);
        for (uint64_t i = 0; i < count.word; i++) text_add(bytes, text_str(&once));
    } while (take_text(t, ","));
    return take_text(t, closer) || refuse(t, t->at, arena_printf(t->arena, "expected ',' or '%s'", closer));
}

static bool take_pointer(Typed *t, const char *name, uint64_t *address) {
    LaunchValues *values = t->values;
    if (take_text(t, "[")) {
        *address = FIRST_BUFFER + values->buffers.count * BUFFER_SPACING;
        LaunchBuffer buffer = {name, *address, .bytes = {.arena = t->arena}};
        if (!take_items(t, "]", &buffer.bytes, &buffer.element)) return false;
        VEC_PUSH(t->arena, &values->buffers, buffer);
        return true;
    }
    if (!take_text(t, "&"))
        return take_text(t, "null") ||
               refuse(t, t->at, "expected a pointer: null, &A+4, or a buffer such as [i32 1, 2]");
    uint32_t index = (uint32_t)(*t->at - 'A');
    if (!isupper((unsigned char)*t->at) || index >= values->buffers.count)
        return refuse(t, t->at, "no earlier buffer has this letter; the first is A");
    t->at++;
    Bits offset = {64, {0}};
    if (take_text(t, "+") && !take_number(t, &count_type, &offset)) return false;
    *address = values->buffers.items[index].address + offset.word;
    return true;
}

static bool take_lds(Typed *t, uint64_t *address) {
    Bits size;
    *address = UINT32_MAX;
    if (take_text(t, "null")) return true;
    if (!take_text(t, "lds:"))
        return refuse(t, t->at, "expected the size of this argument's LDS, as in lds:256, or null");
    const char *start = t->at;
    if (!take_number(t, &count_type, &size)) return false;
    *address = ((uint64_t)t->values->group_bytes + GROUP_ALIGN - 1) / GROUP_ALIGN * GROUP_ALIGN;
    t->values->group_bytes = (uint32_t)(*address + size.word);
    return (size.word <= GROUP_BYTES && *address + size.word <= GROUP_BYTES) ||
           refuse(t, start, arena_printf(t->arena, "a group has only %d bytes of LDS", GROUP_BYTES));
}

/* The metadata often names no type, so a number that is no integer is a float of the argument's size. */
static bool take_value(Typed *t, const KernelParameter *parameter, Text *bytes) {
    Type type = {.kind = TYPE_INTEGER, .width = 8 * parameter->size}, first = {0};
    if (take_text(t, "<")) return take_items(t, ">", bytes, &first);
    if (take_text(t, "{")) return take_items(t, "}", bytes, &first);
    Str token = next_token(t);
    if (memchr(token.data, '.', token.size) || scan_ends(token, "inf") || scan_ends(token, "nan"))
        set_type(parameter->size == DOUBLE_BYTES ? STR("double") : STR("float"), &type);
    if (!scan_ends(parameter->type_name, "*")) set_type(parameter->type_name, &type);
    take_type(t, &type);
    Bits bits;
    if (!take_number(t, &type, &bits)) return false;
    add_number(bytes, bits);
    return true;
}

static bool take_argument(Typed *t, const KernelParameter *parameter, const char *name) {
    Text bytes = {.arena = t->arena};
    uint64_t address = 0;
    if (parameter->kind == PARAMETER_VALUE    ? !take_value(t, parameter, &bytes)
        : parameter->kind == PARAMETER_BUFFER ? !take_pointer(t, name, &address)
                                              : !take_lds(t, &address))
        return false;
    if (parameter->kind != PARAMETER_VALUE)
        add_number(&bytes, bits_from_u64(NULL, parameter->kind == PARAMETER_BUFFER ? 64 : 32, address));
    next_token(t);
    if (*t->at) return refuse(t, t->at, "expected the end of the argument");
    /* A vector of three, or a struct, ends in padding. */
    if (bytes.size > parameter->size || 2 * bytes.size <= parameter->size)
        return refuse(t, t->word.text.data,
                      arena_printf(t->arena, "the argument has %s, and this has %zu",
                                   show_count(t->arena, parameter->size, "byte"), bytes.size));
    memcpy(t->values->arguments + parameter->offset, bytes.data, bytes.size);
    return true;
}

bool launch_values_read(Arena *arena, const KernelSignature *signature, const Words *words,
                        LaunchValues *values, Diag *diag) {
    if (words->count != signature->parameters.count)
        return diag_fail(diag, "the kernel takes %s, not %u",
                         show_count(arena, signature->parameters.count, "argument"), words->count);
    values->arguments = NEW_ARRAY(arena, uint8_t, signature->size + 1);
    for (uint32_t i = 0; i < words->count; i++) {
        const KernelParameter *parameter = &signature->parameters.items[i];
        const char *name =
            parameter->name.size ? str_copy(arena, parameter->name).data : arena_printf(arena, "#%u", i + 1);
        Typed t = {arena,
                   values,
                   diag,
                   {arena_printf(arena, "<argument %s>", name), str_of(words->items[i])},
                   words->items[i]};
        if (!take_argument(&t, parameter, name)) return false;
    }
    return true;
}

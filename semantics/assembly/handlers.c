/* Reads .gcc_except_table as a personality routine would, but with labels for the addresses of code. */
#include "semantics/assembly/handlers.h"

#include "semantics/assembly/contents.h"
#include "semantics/assembly/syntax.h"

/* DWARF's encodings of a pointer. */
enum {
    ENCODING_ABSOLUTE = 0x00,
    ENCODING_ULEB128 = 0x01,
    ENCODING_UDATA4 = 0x03,
    ENCODING_UDATA8 = 0x04,
    ENCODING_SDATA4 = 0x0b,
    ENCODING_SDATA8 = 0x0c,
    ENCODING_FORMAT = 0x0f,
    ENCODING_RELATIVE = 0x10,
    ENCODING_APPLICATION = 0x70,
    ENCODING_INDIRECT = 0x80,
    ENCODING_OMITTED = 0xff,
};

enum { LONGEST_LIST = 4096 }; /* of actions or types, which a fault may make endless */

typedef struct {
    Arena *arena;
    const AsmSymbol *label;
    const AsmContents *contents;
    const char *obstacle; /* once it is set, all that is read is 0 */
    uint8_t type_encoding, site_encoding;
    uint64_t sites, actions, types; /* where they start; the types count back from there */
} Table;

static void obstruct(Table *t, const char *what) {
    if (!t->obstacle)
        t->obstacle = arena_printf(t->arena, "the exception table %.*s %s", STR_ARG(t->label->name), what);
}

static uint8_t take_byte(Table *t, uint64_t *at) {
    const Chunk *chunk = contents_chunk_at(t->contents, *at);
    if (!chunk) obstruct(t, "is cut short");
    if (chunk && chunk->kind != CHUNK_BYTES && chunk->kind != CHUNK_FILL) obstruct(t, "lacks a number");
    return chunk && !t->obstacle ? chunk_byte(t->contents, chunk, (*at)++) : 0;
}

static int64_t take_leb128(Table *t, uint64_t *at, bool is_signed) {
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 56; shift += 7) {
        uint8_t byte = take_byte(t, at);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return (int64_t)(is_signed && byte & 0x40 ? number | UINT64_MAX << (shift + 7) : number);
    }
    obstruct(t, "has a number that is too long");
    return 0;
}

/* 0 if it has none that is fixed. */
static uint32_t size_of(uint8_t encoding) {
    uint8_t format = encoding & ENCODING_FORMAT;
    if (format == ENCODING_UDATA4 || format == ENCODING_SDATA4) return 4;
    return format == ENCODING_ABSOLUTE || format == ENCODING_UDATA8 || format == ENCODING_SDATA8 ? 8 : 0;
}

/* A number, or an expression that takes up just this field. A size of 0 means ULEB128. */
static AsmValue take_field(Table *t, uint64_t *at, uint32_t size) {
    const Chunk *chunk = t->obstacle ? NULL : contents_chunk_at(t->contents, *at);
    if (chunk && chunk->offset == *at &&
        (size ? chunk->kind == CHUNK_RELOCATION && chunk->size == size : chunk->kind == CHUNK_ULEB)) {
        *at += chunk->size;
        if (chunk->relocation->value.modifier) obstruct(t, "has a relocation that is not modelled");
        return chunk->relocation->value;
    }
    uint64_t number = size ? 0 : (uint64_t)take_leb128(t, at, false);
    for (uint32_t i = 0; i < size; i++) number |= (uint64_t)take_byte(t, at) << 8 * i;
    return (AsmValue){.number = (int64_t)number};
}

static uint64_t moved(Table *t, uint64_t from, int64_t distance) {
    uint64_t to = from + (uint64_t)distance;
    if (to > t->contents->size || !contents_are_rigid(t->contents, from, to))
        obstruct(t, "has an offset that leads to no known place");
    return t->obstacle ? 0 : to;
}

static bool is_label_at(const Table *t, const AsmSymbol *symbol, uint64_t offset) {
    return symbol && symbol->section == t->label->section && symbol->offset == offset;
}

/* Where a length leads, which counts from its own end. */
static uint64_t take_length(Table *t, uint64_t *at) {
    AsmValue length = take_field(t, at, 0);
    if (value_is_number(length)) return moved(t, *at, length.number);
    if (length.symbol && length.symbol->section == t->label->section && length.symbol->offset >= *at &&
        is_label_at(t, length.minus, *at) && !length.number)
        return length.symbol->offset;
    obstruct(t, "has a length that does not count from its own end");
    return 0;
}

/* header = start-encoding type-encoding [types-length] site-encoding sites-length */
static Table open_table(Arena *arena, const AsmSymbol *label) {
    Table t = {.arena = arena, .label = label};
    if (label->kind != SYMBOL_DATA) {
        obstruct(&t, "is no data");
        return t;
    }
    t.contents = label->section->contents;
    t.obstacle = label->section->obstacle;
    uint64_t at = label->offset;
    if (take_byte(&t, &at) != ENCODING_OMITTED) obstruct(&t, "has a base of its own for landing pads");
    t.type_encoding = take_byte(&t, &at);
    if (t.type_encoding != ENCODING_OMITTED) t.types = take_length(&t, &at);
    t.site_encoding = take_byte(&t, &at);
    if (t.site_encoding > ENCODING_FORMAT ||
        (t.site_encoding != ENCODING_ULEB128 && !size_of(t.site_encoding)))
        obstruct(&t, "encodes its calls in a way that is not modelled");
    t.actions = take_length(&t, &at);
    t.sites = at;
    return t;
}

static const AsmSymbol *type_at(Table *t, int64_t index) {
    uint32_t size = size_of(t->type_encoding);
    uint8_t application = t->type_encoding & ENCODING_APPLICATION;
    if (!size || (application && application != ENCODING_RELATIVE) || index > INT32_MAX) {
        obstruct(t, "has no types, or encodes them in a way that is not modelled");
        return NULL;
    }
    uint64_t start = moved(t, t->types, -index * size), at = start;
    AsmValue entry = take_field(t, &at, size);
    if (t->obstacle || (value_is_number(entry) && !entry.number)) return NULL;
    bool is_based = application ? is_label_at(t, entry.minus, start) : !entry.minus;
    const AsmSymbol *type = is_based && !entry.number ? entry.symbol : NULL;
    if (type && t->type_encoding & ENCODING_INDIRECT) type = symbol_pointed_to(type);
    if (!type) obstruct(t, "has a type that is not the address of a symbol");
    return type;
}

static HandlerAction action_of(Table *t, int64_t selector) {
    HandlerAction action = {selector > 0 ? ACTION_CATCH
                            : selector   ? ACTION_FILTER
                                         : ACTION_CLEANUP,
                            .selector = selector};
    if (selector > 0) VEC_PUSH(t->arena, &action.types, type_at(t, selector));
    if (selector >= 0) return action;
    if (t->type_encoding == ENCODING_OMITTED) obstruct(t, "has a filter but no types");
    uint64_t at = moved(t, t->types, -selector - 1);
    for (int64_t index; (index = take_leb128(t, &at, false));) {
        VEC_PUSH(t->arena, &action.types, type_at(t, index));
        if (action.types.count == LONGEST_LIST) obstruct(t, "has a filter with no end");
    }
    return action;
}

/* action = selector distance-to-next. `first` is one more than an offset, or 0. */
static void add_actions(Table *t, int64_t first, Handler *handler) {
    uint64_t at = first ? moved(t, t->actions, first - 1) : 0;
    for (int64_t distance = first; distance && !t->obstacle;) {
        VEC_PUSH(t->arena, &handler->actions, action_of(t, take_leb128(t, &at, true)));
        uint64_t link = at;
        distance = take_leb128(t, &at, true);
        at = moved(t, link, distance);
        if (handler->actions.count == LONGEST_LIST) obstruct(t, "has a chain of actions with no end");
    }
}

typedef struct {
    AsmValue start, length, pad;
    int64_t action;
} Site;

static bool take_site(Table *t, uint64_t *at, Site *site) {
    if (t->obstacle || *at >= t->actions) return false;
    uint32_t size = size_of(t->site_encoding);
    site->start = take_field(t, at, size);
    site->length = take_field(t, at, size);
    site->pad = take_field(t, at, size);
    AsmValue action = take_field(t, at, 0);
    site->action = action.number;
    if (!value_is_number(action) || *at > t->actions) obstruct(t, "has a call site that is not whole");
    return !t->obstacle;
}

/* The label that lies `distance` after `base`. */
static const AsmSymbol *label_after(Table *t, const AsmSymbol *base, AsmValue distance) {
    if (value_is_number(distance) && !distance.number) return base;
    const AsmSymbol *label = distance.symbol, *from = distance.minus;
    if (label && from && !distance.number && label->section == base->section &&
        label->offset >= base->offset && from->section == base->section && from->offset == base->offset)
        return label;
    obstruct(t, "has a call site that is not measured from the right label");
    return base;
}

Handler handler_of_call(Arena *arena, const Assembly *assembly, uint32_t statement) {
    const UnwindRow *row = assembly->statements.items[statement].unwind;
    Handler handler = {.obstacle = assembly->obstacle};
    if (handler.obstacle || !row || !row->handler_table) return handler;
    Table t = open_table(arena, row->handler_table);
    Site site;
    /* A personality takes the sites to be sorted: it gives up at the first that starts after the call. */
    for (uint64_t at = t.sites; !handler.is_listed && take_site(&t, &at, &site);) {
        const AsmSymbol *start = label_after(&t, row->start, site.start);
        const AsmSymbol *end = label_after(&t, start, site.length);
        if (statement < start->statement) break;
        if (statement >= end->statement) continue;
        handler.is_listed = true;
        const AsmSymbol *pad = label_after(&t, row->start, site.pad);
        if (pad->offset == row->start->offset) break;
        handler.pad = pad;
        add_actions(&t, site.action, &handler);
    }
    return t.obstacle ? (Handler){.obstacle = t.obstacle} : handler;
}

int64_t handler_selector(Arena *arena, const Assembly *assembly, const AsmSymbol *table,
                         const AsmSymbol *type) {
    if (assembly->obstacle || !table) return 0;
    Table t = open_table(arena, table);
    Site site;
    for (uint64_t at = t.sites; take_site(&t, &at, &site);) {
        Handler handler = {0};
        add_actions(&t, site.action, &handler);
        FOR_EACH (action, &handler.actions)
            if (!t.obstacle && action->kind == ACTION_CATCH && action->types.items[0] == type)
                return action->selector;
    }
    return 0;
}

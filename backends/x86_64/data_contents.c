/* A constant's bytes as data directives. */
#include "backends/x86_64/data_parts.h"

#include <inttypes.h>

enum { STRING_BYTES_PER_LINE = 64 };

typedef struct {
    Arena *arena;
    const Layout *layout;
    RelocationModel relocation;
    DataContents contents;
    uint64_t offset, unwritten_zeros; /* the first counts the second */
} Writer;

static const char *const directives[] = {[1] = "byte", [2] = "short", [4] = "long", [8] = "quad"};

static void pad_to(Writer *w, uint64_t offset) {
    w->unwritten_zeros += offset - w->offset;
    w->offset = offset;
}

static void flush_zeros(Writer *w) {
    if (w->unwritten_zeros) text_printf(&w->contents.text, "\t.zero\t%" PRIu64 "\n", w->unwritten_zeros);
    w->unwritten_zeros = 0;
}

static Text *start_directive(Writer *w, const char *name, uint64_t size) {
    flush_zeros(w);
    w->offset += size;
    w->contents.is_zero = false;
    text_printf(&w->contents.text, "\t.%s\t", name);
    return &w->contents.text;
}

static void write_bits(Writer *w, Bits bits) {
    uint64_t size = ((uint64_t)bits.width + 7) / 8;
    for (uint64_t done = 0, piece = 8; done < size; done += piece) {
        while (piece > size - done) piece /= 2;
        uint64_t word = bits_word(bits, (uint32_t)(done / 8)) >> done % 8 * 8;
        if (piece < 8) word &= ((uint64_t)1 << piece * 8) - 1;
        if (word)
            text_printf(start_directive(w, directives[piece], piece), "%" PRIu64 "\n", word);
        else
            pad_to(w, w->offset + piece);
    }
}

static void write_string(Writer *w, Str bytes) {
    uint64_t end = w->offset + bytes.size;
    size_t whole = bytes.size;
    while (bytes.size && !bytes.data[bytes.size - 1]) bytes.size--;
    bool is_terminated = bytes.size < whole;
    while (bytes.size) {
        Str line = {bytes.data, bytes.size < STRING_BYTES_PER_LINE ? bytes.size : STRING_BYTES_PER_LINE};
        bytes = str_after(bytes, line.size);
        bool adds_zero = is_terminated && !bytes.size;
        Text *text = start_directive(w, adds_zero ? "asciz" : "ascii", line.size + adds_zero);
        data_emit_string(text, line);
        text_add_char(text, '\n');
    }
    pad_to(w, end);
}

static const Global *global_at(const Value *place) {
    return place->kind == VALUE_BLOCK_ADDRESS || place->kind == VALUE_DSO_LOCAL_EQUIVALENT
               ? as_global(as_constant(place)->parts.items[0])
               : as_global(place);
}

static const char *label_of(Arena *arena, const Value *place) {
    return place->kind == VALUE_BLOCK_ADDRESS
               ? x86_block_address_label(arena, as_block(as_constant(place)->parts.items[1]))
               : x86_symbol(arena, global_at(place));
}

const char *data_expression(Arena *arena, const LinkValue *value) {
    Text text = {.arena = arena};
    text_add(&text, str_of(label_of(arena, value->symbol)));
    if (value->minus) text_printf(&text, "-%s", label_of(arena, value->minus));
    if (!bits_is_zero(value->number)) text_printf(&text, "%+" PRId64, bits_to_i64(value->number));
    return text_str(&text).data;
}

static bool is_linkable(const LinkValue *value, RelocationModel relocation) {
    uint32_t width = value->number.width;
    if (width % 8 || width / 8 >= COUNT_OF(directives) || !directives[width / 8]) return false;
    if (global_at(value->symbol)->is_thread_local) return false;
    if (!value->minus) return true;
    /* That would take a distance to its entry in the PLT, which GNU as cannot spell. */
    if (value->symbol->kind == VALUE_DSO_LOCAL_EQUIVALENT &&
        !x86_is_local(global_at(value->symbol), relocation))
        return false;
    const Global *minus = global_at(value->minus);
    return !minus->is_thread_local && data_is_defined_here(minus);
}

static bool write_scalar(Writer *w, const Value *value, uint64_t lane) {
    LinkValue folded;
    if (!data_fold(w->arena, w->layout, value, lane, &folded)) return false;
    if (!folded.symbol && !folded.minus) {
        write_bits(w, folded.number);
        return true;
    }
    if (!folded.symbol || !is_linkable(&folded, w->relocation)) return false;
    bool is_fixed_distance = folded.minus && (folded.symbol->kind == VALUE_BLOCK_ADDRESS ||
                                              x86_is_local(global_at(folded.symbol), w->relocation));
    if (!is_fixed_distance && w->relocation != RELOCATION_STATIC) w->contents.needs_loader = true;
    uint32_t size = folded.number.width / 8;
    text_printf(start_directive(w, directives[size], size), "%s\n", data_expression(w->arena, &folded));
    return true;
}

/* Lanes lie with no padding, even between bytes. */
static bool write_vector(Writer *w, const Value *value) {
    if (layout_bit_size(w->layout, value->type->element) % 8) {
        Bits bits;
        if (!data_fold_bits(w->arena, w->layout, value, &bits)) return false;
        write_bits(w, bits);
        return true;
    }
    for (uint64_t lane = 0; lane < value->type->length; lane++)
        if (!write_scalar(w, value, lane)) return false;
    return true;
}

static void write_constant(Writer *w, const Value *value) {
    const Type *type = value->type;
    uint64_t start = w->offset;
    if (value->kind == VALUE_STRING) {
        write_string(w, as_constant(value)->text);
    } else if (value->kind == VALUE_AGGREGATE && type_is_aggregate(type)) {
        const Values *parts = &as_constant(value)->parts;
        for (uint32_t i = 0; i < parts->count; i++) {
            if (type->kind == TYPE_STRUCT) pad_to(w, start + layout_field_offset(w->layout, type, i));
            write_constant(w, parts->items[i]);
        }
    } else if (!value_is_among(value, VALUE_ZERO, VALUE_POISON)) {
        bool is_written = type->kind == TYPE_VECTOR ? write_vector(w, value) : write_scalar(w, value, 0);
        if (!is_written && !w->contents.faulty) w->contents.faulty = value;
    }
    pad_to(w, start + layout_alloc_size(w->layout, type));
}

DataContents data_contents(Arena *arena, const Module *module, RelocationModel relocation,
                           const Value *value) {
    Writer w = {.arena = arena,
                .layout = &module->layout,
                .relocation = relocation,
                .contents = {.text = {.arena = arena}, .is_zero = true}};
    write_constant(&w, value);
    flush_zeros(&w);
    return w.contents;
}

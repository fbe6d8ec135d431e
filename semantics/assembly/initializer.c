/* An initializer against the bytes of a section. Undef, poison and padding match anything. */
#include "semantics/assembly/comparison.h"

typedef struct {
    Comparison *c;
    const Layout *layout;
    const AsmSymbol *symbol;
} Walk;

static bool has_differed(const Walk *w) { return w->c->result.outcome == DATA_DIFFERS && !w->c->learner; }

/* Offsets count from the symbol. */
static bool read_byte(const Walk *w, uint64_t offset, uint8_t *byte, const AsmRelocation **relocation) {
    if (section_byte(w->symbol->section, w->symbol->offset + offset, byte, relocation)) {
        w->c->where = *relocation ? (*relocation)->where : w->symbol->where;
        return true;
    }
    return data_unknown(w->c, "only the assembler knows byte %llu", (unsigned long long)offset);
}

static void compare_byte(const Walk *w, uint64_t offset, uint8_t expected, uint8_t mask) {
    uint8_t byte;
    const AsmRelocation *relocation;
    if (!read_byte(w, offset, &byte, &relocation) || has_differed(w)) return;
    if (relocation) {
        /* A difference of labels, or a symbol that is equated to a number, may be just that number. */
        const AsmSymbol *symbol = relocation->value.symbol;
        bool is_address = symbol && !relocation->value.minus && symbol->kind != SYMBOL_EQUATED;
        (is_address ? data_differs : data_unknown)(w->c,
                                                   "byte %llu is left to the linker, and should be 0x%02x",
                                                   (unsigned long long)offset, expected);
    } else if ((byte ^ expected) & mask) {
        data_differs(w->c, "byte %llu is 0x%02x, and should be 0x%02x", (unsigned long long)offset, byte,
                     (byte & ~mask) | (expected & mask));
    }
}

static void compare_bits(const Walk *w, uint64_t offset, Bits bits) {
    for (uint32_t i = 0; i < (bits.width + 7) / 8; i++)
        compare_byte(w, offset + i, (uint8_t)(bits_word(bits, i / 8) >> i % 8 * 8), UINT8_MAX);
}

static bool is_padding(const Layout *layout, const Type *type, uint64_t offset) {
    if (offset >= layout_store_size(layout, type)) return true;
    if (type->kind == TYPE_ARRAY)
        return is_padding(layout, type->element, offset % layout_alloc_size(layout, type->element));
    if (type->kind != TYPE_STRUCT) return false;
    uint32_t field = type->members.count - 1;
    while (layout_field_offset(layout, type, field) > offset) field--;
    return is_padding(layout, type_part(type, field), offset - layout_field_offset(layout, type, field));
}

/* It steps over each fill of zeros at once, however long. */
static void compare_zeros(const Walk *w, uint64_t offset, const Type *type) {
    const AsmContents *contents = w->symbol->section->contents;
    uint64_t start = w->symbol->offset + offset, size = layout_store_size(w->layout, type);
    for (uint64_t i = 0; i < size && w->c->result.outcome != DATA_DIFFERS; i++) {
        const Chunk *chunk = contents_chunk_at(contents, start + i);
        if (chunk->kind == CHUNK_FILL && !chunk->pattern)
            i = chunk->offset + chunk->size - start - 1;
        else if ((chunk->kind != CHUNK_BYTES || chunk_byte(contents, chunk, start + i)) &&
                 !is_padding(w->layout, type, i))
            compare_byte(w, offset + i, 0, UINT8_MAX);
    }
}

static void compare_linked(const Walk *w, uint64_t offset, const Value *constant) {
    LinkedValue expected;
    const char *what = arena_printf(w->c->arena, "the value at byte %llu", (unsigned long long)offset);
    if (!linked_value_of(w->layout, constant, &expected) || layout_bit_size(w->layout, constant->type) % 8) {
        data_unknown(w->c, "%s is a constant that is not modelled", what);
        return;
    }
    uint32_t size = (uint32_t)layout_store_size(w->layout, constant->type);
    uint64_t number = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint8_t byte;
        const AsmRelocation *relocation;
        if (!read_byte(w, offset + i, &byte, &relocation)) return;
        number |= (uint64_t)byte << 8 * i;
        if (!relocation) continue;
        if (relocation->offset == w->symbol->offset + offset && relocation->size == size)
            data_compare_linked_value(w->c, expected, relocation->value, size, what);
        else
            data_unknown(w->c, "%s has a relocation of another size", what);
        return;
    }
    data_compare_linked_value(w->c, expected, (AsmValue){.number = (int64_t)number}, size, what);
}

/* A lane of a vector that is packed to the bit. */
static void compare_packed_lane(const Walk *w, uint64_t offset, uint64_t first_bit, const Value *lane) {
    if (lane->kind == VALUE_UNDEF || lane->kind == VALUE_POISON) return;
    if (lane->kind != VALUE_INTEGER) {
        data_unknown(w->c, "the vector at byte %llu is not modelled", (unsigned long long)offset);
        return;
    }
    Bits bits = as_constant(lane)->bits;
    for (uint32_t i = 0; i < bits.width; i++) {
        uint8_t mask = (uint8_t)(1 << (first_bit + i) % 8);
        compare_byte(w, offset + (first_bit + i) / 8, bits_test(bits, i) ? mask : 0, mask);
    }
}

static void compare_constant(const Walk *w, uint64_t offset, const Value *value);

static void compare_parts(const Walk *w, uint64_t offset, const Constant *constant) {
    const Type *type = constant->value.type;
    for (uint64_t i = 0; i < type_part_count(type) && !has_differed(w); i++) {
        const Value *part = constant->parts.items[constant->value.kind == VALUE_SPLAT ? 0 : i];
        if (type->kind == TYPE_STRUCT) {
            compare_constant(w, offset + layout_field_offset(w->layout, type, (uint32_t)i), part);
        } else if (type->kind == TYPE_ARRAY) {
            compare_constant(w, offset + i * layout_alloc_size(w->layout, part->type), part);
        } else {
            uint64_t width = layout_bit_size(w->layout, part->type);
            if (width % 8)
                compare_packed_lane(w, offset, i * width, part);
            else
                compare_constant(w, offset + i * width / 8, part);
        }
    }
}

static void compare_constant(const Walk *w, uint64_t offset, const Value *value) {
    const Constant *constant = (const Constant *)value;
    switch (value->kind) {
    case VALUE_UNDEF:
    case VALUE_POISON: break;
    case VALUE_INTEGER:
    case VALUE_FLOAT: compare_bits(w, offset, constant->bits); break;
    case VALUE_ZERO: compare_zeros(w, offset, value->type); break;
    case VALUE_STRING:
        for (size_t i = 0; i < constant->text.size; i++)
            compare_byte(w, offset + i, (uint8_t)constant->text.data[i], UINT8_MAX);
        break;
    case VALUE_AGGREGATE:
    case VALUE_SPLAT: compare_parts(w, offset, constant); break;
    default: compare_linked(w, offset, value);
    }
}

void data_compare_initializer(Comparison *c, const Global *variable, const AsmSymbol *symbol) {
    const Layout *layout = &c->map->module->layout;
    uint64_t end = symbol->offset + layout_alloc_size(layout, variable->value_type);
    if (layout->is_big_endian)
        data_unknown(c, "big-endian data is not modelled");
    else if (!contents_are_rigid(symbol->section->contents, 0, end))
        data_unknown(c, "only the assembler knows where it lies");
    else
        compare_constant(&(Walk){c, layout, symbol}, 0, variable->initializer);
}

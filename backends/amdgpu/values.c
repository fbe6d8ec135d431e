/* IR values as rows of numbers, and as bytes. */
#include "backends/amdgpu/selector.h"
#include "ir/print.h"

enum { MOST_LEAVES = 1024, MOST_BYTES = 1 << 16 };

void gcn_refuse(GcnSelector *s, const char *format, ...) {
    Text what = {.arena = s->code.arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&what, format, arguments);
    va_end(arguments);
    diag_error(s->diag, s->source->global.module->source, s->where, "cannot lower %s for AMDGPU",
               text_str(&what).data);
    s->has_failed = true;
}

static bool collect_leaves(GcnSelector *s, const Type *type, uint64_t offset, Leaves *leaves) {
    if (!type->is_sized || type->holds_scalable || layout_store_size(s->layout, type) > MOST_BYTES)
        return false;
    if (!type_has_parts(type)) {
        if (type->kind == TYPE_TARGET || layout_bit_size(s->layout, type) > 64) return false;
        VEC_PUSH(s->code.arena, leaves, (Leaf){offset, (uint32_t)layout_bit_size(s->layout, type)});
        return leaves->count <= MOST_LEAVES;
    }
    if (type_part_count(type) > MOST_LEAVES) return false;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        uint64_t start = type->kind == TYPE_STRUCT  ? 8 * layout_field_offset(s->layout, type, i)
                         : type->kind == TYPE_ARRAY ? 8 * layout_alloc_size(s->layout, type->element) * i
                                                    : layout_bit_size(s->layout, type->element) * i;
        if (!collect_leaves(s, type_part(type, i), offset + start, leaves)) return false;
    }
    return true;
}

Leaves gcn_leaves(GcnSelector *s, const Type *type) {
    Leaves leaves = {0};
    if (type->kind == TYPE_VOID || collect_leaves(s, type, 0, &leaves)) return leaves;
    gcn_refuse(s, "a value of type %s", type_to_string(s->code.arena, type));
    return (Leaves){0};
}

Numbers gcn_zeros(GcnSelector *s, const Type *type) {
    Leaves leaves = gcn_leaves(s, type);
    Numbers zeros = {0};
    FOR_EACH (leaf, &leaves) VEC_PUSH(s->code.arena, &zeros, number_constant(leaf->width, 0));
    return zeros;
}

Numbers gcn_single(GcnSelector *s, Number number) {
    return (Numbers){arena_copy(s->code.arena, &number, 1, sizeof number), 1, 1};
}

Numbers gcn_value(GcnSelector *s, const Value *value) {
    if (value->kind <= VALUE_INSTRUCTION) return s->values[value->index];
    Numbers numbers = gcn_zeros(s, value->type);
    const Constant *constant = as_constant(value);
    if (s->has_failed) return numbers;
    switch (value->kind) {
    case VALUE_ZERO:
    case VALUE_UNDEF:
    case VALUE_POISON: break;
    case VALUE_INTEGER:
    case VALUE_FLOAT: return gcn_single(s, number_constant(constant->bits.width, constant->bits.word));
    case VALUE_VARIABLE: return gcn_single(s, gcn_address_of(s, as_global(value)));
    case VALUE_ALIAS: return gcn_value(s, as_global(value)->initializer);
    case VALUE_EXPRESSION: return gcn_lower(s, constant->expression);
    case VALUE_STRING:
        for (uint32_t i = 0; i < numbers.count; i++)
            numbers.items[i] = number_constant(8, (uint8_t)constant->text.data[i]);
        break;
    case VALUE_SPLAT:
    case VALUE_AGGREGATE:
        for (uint32_t i = 0, filled = 0; filled < numbers.count && !s->has_failed; i++) {
            Numbers part = gcn_value(s, constant->parts.items[i % constant->parts.count]);
            FOR_EACH (number, &part) numbers.items[filled++] = *number;
        }
        break;
    default: gcn_refuse(s, "the operand %s", value_to_string(s->code.arena, value));
    }
    return numbers;
}

Number gcn_operand(GcnSelector *s, const Instruction *inst, uint32_t index) {
    Numbers numbers = gcn_value(s, inst_operand(inst, index));
    return numbers.count ? numbers.items[0] : number_constant(32, 0);
}

static Number in_vectors(GcnCode *code, Number number) {
    if (number_is_mask(number)) return number;
    if (number.low.kind == WORD_SCALAR && number.high.kind == WORD_SCALAR) {
        Number pair = number_in(gcn_gather(code, WORD_VECTOR, (Word[]){number.low, number.high}, 2));
        return (Number){number.width, pair.low, pair.high};
    }
    if (number.low.kind == WORD_SCALAR) number.low = gcn_in_vector(code, number.low);
    if (number.high.kind == WORD_SCALAR) number.high = gcn_in_vector(code, number.high);
    return number;
}

void gcn_define(GcnSelector *s, const Value *value, Numbers numbers) {
    Numbers *defined = &s->values[value->index];
    bool is_divergent = s->plan.is_divergent[value->index];
    FOR_EACH (item, &numbers) {
        /* Later laps would overwrite a mask for the lanes that have left. */
        Number number =
            is_divergent && !s->plan.outlives_lap[value->index] ? *item : gcn_unmasked(&s->code, *item);
        if (is_divergent) {
            number = in_vectors(&s->code, number);
        } else {
            number.low = gcn_in_scalar(&s->code, number.low);
            number.high = gcn_in_scalar(&s->code, number.high);
        }
        VEC_PUSH(s->code.arena, defined, number);
    }
}

static void deposit(GcnCode *code, Word *words, uint64_t offset, uint32_t width, Word bits) {
    uint32_t shift = offset % 32;
    words += offset / 32;
    words[0] = gcn_word_operation(code, OP_OR, words[0],
                                  gcn_word_operation(code, OP_SHL, bits, word_constant(shift)));
    if (shift + width > 32) words[1] = gcn_word_operation(code, OP_LSHR, bits, word_constant(32 - shift));
}

Word *gcn_pack(GcnSelector *s, const Type *type, Numbers numbers) {
    uint64_t count = layout_store_size(s->layout, type) / 4 + 1;
    Word *words = NEW_ARRAY(s->code.arena, Word, count);
    for (uint64_t i = 0; i < count; i++) words[i] = word_constant(0);
    Leaves leaves = gcn_leaves(s, type);
    for (uint32_t i = 0; i < leaves.count && i < numbers.count; i++) {
        Leaf leaf = leaves.items[i];
        Number number = gcn_unmasked(&s->code, numbers.items[i]);
        deposit(&s->code, words, leaf.offset, leaf.width < 32 ? leaf.width : 32, number.low);
        if (leaf.width > 32) deposit(&s->code, words, leaf.offset + 32, leaf.width - 32, number.high);
    }
    return words;
}

static Word extract(GcnCode *code, const Word *words, uint64_t offset, uint32_t width) {
    uint32_t shift = offset % 32;
    words += offset / 32;
    Word bits = gcn_word_operation(code, OP_LSHR, words[0], word_constant(shift));
    if (shift + width > 32)
        bits = gcn_word_operation(code, OP_OR, bits,
                                  gcn_word_operation(code, OP_SHL, words[1], word_constant(32 - shift)));
    return shift + width == 32
               ? bits
               : gcn_word_operation(code, OP_AND, bits, word_constant((uint32_t)low_ones(width)));
}

Numbers gcn_unpack(GcnSelector *s, const Type *type, const Word *words, uint32_t skipped_bytes) {
    Leaves leaves = gcn_leaves(s, type);
    Numbers numbers = {0};
    FOR_EACH (leaf, &leaves) {
        uint64_t offset = leaf->offset + 8 * skipped_bytes;
        Number number = number_constant(leaf->width, 0);
        number.low = extract(&s->code, words, offset, leaf->width < 32 ? leaf->width : 32);
        if (leaf->width > 32) number.high = extract(&s->code, words, offset + 32, leaf->width - 32);
        VEC_PUSH(s->code.arena, &numbers, number);
    }
    return numbers;
}

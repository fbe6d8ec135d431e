#include "semantics/structure/spelling.h"

/* `kind` is that of zero, undef or poison. */
static bool is_all(const Value *value, ValueKind kind) {
    const Constant *constant = as_constant(value);
    if (value->kind == VALUE_INTEGER || value->kind == VALUE_FLOAT)
        return kind == VALUE_ZERO && bits_is_zero(constant->bits);
    if (value->kind == VALUE_STRING) {
        for (size_t i = 0; i < constant->text.size; i++)
            if (constant->text.data[i]) return false;
        return kind == VALUE_ZERO;
    }
    if (value->kind != VALUE_AGGREGATE && value->kind != VALUE_SPLAT) return value->kind == kind;
    FOR_EACH (part, &constant->parts)
        if (!is_all(*part, kind)) return false;
    return true;
}

static bool is_element(const Value *part, const Constant *whole, uint32_t index) {
    if (part->kind != VALUE_INTEGER && part->kind != VALUE_FLOAT) return false;
    Bits bits = as_constant(part)->bits;
    if (whole->value.kind == VALUE_STRING) return bits.word == (uint8_t)whole->text.data[index];
    const Value *element = whole->parts.items[0];
    return element->kind == part->kind && bits_equal(bits, as_constant(element)->bits);
}

static bool abbreviates(const Value *brief, const Value *full) {
    if (brief->kind == VALUE_ZERO || brief->kind == VALUE_UNDEF || brief->kind == VALUE_POISON)
        return is_all(full, brief->kind);
    if (full->kind != VALUE_AGGREGATE || (brief->kind != VALUE_STRING && brief->kind != VALUE_SPLAT))
        return false;
    const Values *parts = &as_constant(full)->parts;
    for (uint32_t i = 0; i < parts->count; i++)
        if (!is_element(parts->items[i], as_constant(brief), i)) return false;
    return true;
}

bool spell_one_constant(const Value *a, const Value *b) { return abbreviates(a, b) || abbreviates(b, a); }

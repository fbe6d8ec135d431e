/* The constants that only a linker can work out, and whether a relocation gives one. */
#include "ir/limits.h"
#include "semantics/assembly/comparison.h"

static bool is_number(LinkedValue value) { return !value.plus && !value.minus; }

static void cancel(const Value **plus, const Value **minus) {
    if (*plus == *minus) *plus = *minus = NULL;
}

static bool add(LinkedValue *sum, LinkedValue other) {
    cancel(&sum->plus, &other.minus);
    cancel(&other.plus, &sum->minus);
    if ((sum->plus && other.plus) || (sum->minus && other.minus)) return false;
    if (other.plus) sum->plus = other.plus, sum->allows_stub = other.allows_stub;
    if (other.minus) sum->minus = other.minus;
    sum->number += other.number;
    return true;
}

static bool add_indices(const Layout *layout, const Instruction *gep, LinkedValue *value) {
    const Type *type = gep->element_type;
    for (uint32_t i = 1; i < gep->operands.count; i++) {
        const Value *operand = inst_operand(gep, i);
        if (operand->kind != VALUE_INTEGER) return false;
        uint64_t index = (uint64_t)bits_to_i64(as_constant(operand)->bits);
        bool is_field = i > 1 && type->kind == TYPE_STRUCT;
        if (is_field) value->number += layout_field_offset(layout, type, (uint32_t)index);
        if (i > 1) type = type_part(type, index);
        if (!is_field) value->number += index * layout_alloc_size(layout, type);
    }
    return true;
}

static bool value_of_expression(const Layout *layout, const Instruction *inst, LinkedValue *value) {
    const Value *first = inst_operand(inst, 0);
    if (!linked_value_of(layout, first, value)) return false;
    uint64_t from = layout_bit_size(layout, first->type), to = layout_bit_size(layout, inst->value.type);
    LinkedValue other;
    switch (inst->opcode) {
    case OP_GETELEMENTPTR: return add_indices(layout, inst, value);
    case OP_ADD: return linked_value_of(layout, inst_operand(inst, 1), &other) && add(value, other);
    case OP_SUB:
        return linked_value_of(layout, inst_operand(inst, 1), &other) &&
               add(value, (LinkedValue){other.minus, other.plus, 0 - other.number, false});
    case OP_TRUNC:
    case OP_BITCAST:
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
    case OP_INTTOPTR:
        if (from < to) value->number &= (UINT64_C(1) << from) - 1;
        return from >= to || is_number(*value);
    default: return false;
    }
}

bool linked_value_of(const Layout *layout, const Value *constant, LinkedValue *value) {
    *value = (LinkedValue){0};
    if (type_has_parts(constant->type) || layout_bit_size(layout, constant->type) > 64) return false;
    const Global *global = as_global(constant);
    if (global) {
        value->plus = constant;
        value->allows_stub = constant->kind == VALUE_FUNCTION && global->significance == ADDRESS_UNNAMED;
        return true;
    }
    const Constant *parts = (const Constant *)constant;
    switch (constant->kind) {
    case VALUE_ZERO: return true;
    case VALUE_FLOAT:
    case VALUE_INTEGER: value->number = bits_word(parts->bits, 0); return true;
    case VALUE_BLOCK_ADDRESS: value->plus = parts->parts.items[1]; return true;
    case VALUE_NO_CFI:
    case VALUE_DSO_LOCAL_EQUIVALENT:
        value->plus = parts->parts.items[0];
        value->allows_stub = constant->kind == VALUE_DSO_LOCAL_EQUIVALENT;
        return true;
    case VALUE_EXPRESSION: return value_of_expression(layout, parts->expression, value);
    default: return false;
    }
}

/* The first label seen for a block is taken to be its own. The proof of the function puts that to the test.
 */
static const AsmSymbol *label_for(Comparison *c, const Block *block, const AsmSymbol *seen) {
    if (c->learner && !label_of_block(c->map, block) && seen && seen->kind == SYMBOL_CODE) {
        intmap_put_pointer(c->arena, &c->learner->labels, block_key(block), (void *)seen);
        if (!intmap_get_pointer(&c->map->blocks, seen->statement))
            intmap_put_pointer(c->arena, &c->learner->blocks, seen->statement, (void *)block);
    }
    const AsmSymbol *label = label_of_block(c->map, block);
    const Block *owner = label ? intmap_get_pointer(&c->map->blocks, label->statement) : NULL;
    if (!label)
        data_unknown(c, "the block %%%.*s has no label", STR_ARG(block->value.name));
    else if (owner != block)
        data_unknown(c, "the blocks %%%.*s and %%%.*s have one address", STR_ARG(owner->value.name),
                     STR_ARG(block->value.name));
    return label;
}

static const AsmSymbol *symbol_for(Comparison *c, const Value *value, const AsmSymbol *seen) {
    if (!value) return NULL;
    return as_block(value) ? label_for(c, as_block(value), seen) : symbol_of_global(c->map, as_global(value));
}

/* Goes from a symbol to the label that it is equated to, unless another object may define it instead. */
static const AsmSymbol *underlying(const AsmSymbol *symbol, uint64_t *offset) {
    for (uint32_t depth = 0; depth < MAX_NESTING; depth++) {
        const AsmValue *value = &symbol->value;
        if (symbol->kind != SYMBOL_EQUATED || symbol->binding == BINDING_WEAK || symbol->is_indirect) break;
        if (!value->symbol || value->minus || value->modifier) break;
        *offset += (uint64_t)value->number;
        symbol = value->symbol;
    }
    return symbol;
}

/* Adds `a - b` to `*distance`. False if the linker decides it. */
static bool add_distance(const AsmSymbol *a, const AsmSymbol *b, uint64_t *distance) {
    if (!a || !b) return a == b;
    uint64_t behind = 0;
    a = underlying(a, distance);
    b = underlying(b, &behind);
    *distance -= behind;
    if (a->binding != BINDING_WEAK && b->binding != BINDING_WEAK && labels_coincide(a, b)) return true;
    AsmValue difference;
    if (!asm_value_subtract((AsmValue){.symbol = a}, (AsmValue){.symbol = b}, &difference)) return false;
    *distance += (uint64_t)difference.number;
    return value_is_number(difference);
}

static const char *describe(Arena *arena, Str plus, Str minus, uint64_t number) {
    Text text = {.arena = arena};
    text_add(&text, plus);
    if (minus.size) text_printf(&text, "-%.*s", STR_ARG(minus));
    if (number || !text.size) text_printf(&text, text.size ? "%+lld" : "%lld", (long long)number);
    return text_str(&text).data;
}

static Str name_of_symbol(const AsmSymbol *symbol) { return symbol ? symbol->name : STR(""); }

static Str name_of_value(Arena *arena, const Value *value) {
    if (!value) return STR("");
    return str_of(arena_printf(arena, "%c%.*s", as_block(value) ? '%' : '@', STR_ARG(value->name)));
}

static bool have_same_bytes(const AsmSymbol *a, const AsmSymbol *b, uint64_t size) {
    enum { LONGEST_COMPARED = 1 << 16 };
    for (uint64_t i = 0; i < size && i < LONGEST_COMPARED; i++) {
        uint8_t x, y;
        const AsmRelocation *p, *q;
        if (section_byte(a->section, a->offset + i, &x, &p) &&
            section_byte(b->section, b->offset + i, &y, &q) && !p && !q && x != y)
            return false;
    }
    return true;
}

/* Whether another symbol may yet do for a global: a copy of what has no address of its own, say. */
static bool may_stand_for(const SymbolMap *map, const AsmSymbol *actual, const Value *expected) {
    const Global *global = expected ? as_global(expected) : NULL;
    if (!actual || !global || actual->kind == SYMBOL_UNDEFINED) return false;
    const AsmSymbol *own = symbol_of_global(map, global);
    const Global *other = global_of_symbol(map, actual);
    if (own == actual) return false;
    if (!other || actual->binding == BINDING_WEAK || (!own && global->initializer)) return true;
    return own && own->kind == SYMBOL_DATA && actual->kind == SYMBOL_DATA && global->is_constant &&
           other->is_constant && global->significance != ADDRESS_SIGNIFICANT &&
           have_same_bytes(own, actual, layout_alloc_size(&map->module->layout, global->value_type));
}

bool data_compare_linked_value(Comparison *c, LinkedValue expected, AsmValue actual, uint32_t size,
                               const char *what) {
    const AsmSymbol *plus = symbol_for(c, expected.plus, actual.symbol);
    const AsmSymbol *minus = symbol_for(c, expected.minus, actual.minus);
    bool are_named = !plus == !expected.plus && !minus == !expected.minus;
    uint64_t apart = (uint64_t)actual.number - expected.number, across = apart;
    bool is_fixed =
        are_named && add_distance(actual.symbol, plus, &apart) && add_distance(minus, actual.minus, &apart);
    /* The assembler may have worked a difference out. */
    if (!is_fixed && are_named && add_distance(actual.symbol, actual.minus, &across) &&
        add_distance(minus, plus, &across)) {
        is_fixed = true;
        apart = across;
    }
    if (actual.modifier && !(actual.modifier == MODIFIER_PLT && expected.allows_stub))
        return data_unknown(c, "%s has a relocation that is not modelled", what);
    if (is_fixed && !(apart << (64 - 8 * size))) return true;
    bool lacks_label = (expected.plus && as_block(expected.plus) && !plus) ||
                       (expected.minus && as_block(expected.minus) && !minus);
    bool is_doubtful = lacks_label || may_stand_for(c->map, actual.symbol, expected.plus) ||
                       (!is_fixed && actual.minus != minus && actual.minus && minus);
    return (is_doubtful ? data_unknown
                        : data_differs)(c, "%s is %s, and should be %s", what,
                                        describe(c->arena, name_of_symbol(actual.symbol),
                                                 name_of_symbol(actual.minus), (uint64_t)actual.number),
                                        describe(c->arena, name_of_value(c->arena, expected.plus),
                                                 name_of_value(c->arena, expected.minus), expected.number));
}

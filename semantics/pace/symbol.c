#include "semantics/pace/symbol.h"

#include "ir/print.h"
#include "semantics/pace/address.h"

const Type *symbol_type(SymbolTable *table, const Type *type) {
    const Type *known = type ? intmap_get_pointer(&table->types, (uintptr_t)type) : NULL;
    if (known || !type) return known;
    FOR_EACH (other, &table->distinct_types)
        if (!known && types_match(type, *other)) known = *other;
    if (!known) VEC_PUSH(table->arena, &table->distinct_types, known = type);
    intmap_put_pointer(table->arena, &table->types, (uintptr_t)type, (void *)known);
    return known;
}

static Symbol *new_symbol(SymbolTable *table, SymbolKind kind) {
    return arena_copy(table->arena, &(Symbol){.kind = kind, .id = ++table->count}, 1, sizeof(Symbol));
}

const Symbol *symbol_fresh(SymbolTable *table, SymbolKind kind, const Value *spelling) {
    Symbol *symbol = new_symbol(table, kind);
    symbol->spellings[SIDE_SOURCE] = spelling;
    return symbol;
}

static void add_word(SymbolTable *table, uint64_t word) {
    text_add(&table->key, (Str){(const char *)&word, sizeof word});
}

static void start_key(SymbolTable *table, uint64_t first) {
    table->key.arena = table->arena;
    table->key.size = 0;
    add_word(table, first);
}

static Symbol *interned(SymbolTable *table, SymbolKind kind) {
    Symbol *symbol = strmap_get(&table->symbols, text_str(&table->key));
    if (!symbol)
        strmap_put(table->arena, &table->symbols, str_copy(table->arena, text_str(&table->key)),
                   symbol = new_symbol(table, kind));
    return symbol;
}

const Symbol *symbol_integer(SymbolTable *table, Bits bits) {
    start_key(table, pair_key(SYMBOL_INTEGER, bits.width));
    for (uint32_t i = 0; i < bits_word_count(bits.width); i++) add_word(table, bits_word(bits, i));
    Symbol *symbol = interned(table, SYMBOL_INTEGER);
    symbol->bits = bits;
    return symbol;
}

static const Symbol *spelled(SymbolTable *table, Side side, const Value *value) {
    start_key(table, pair_key(SYMBOL_CONSTANT, value->kind));
    add_word(table, (uintptr_t)symbol_type(table, value->type));
    print_value(&table->key, value);
    Symbol *symbol = interned(table, SYMBOL_CONSTANT);
    if (symbol->spellings[side]) return symbol;
    symbol->spellings[side] = value;
    if (symbol->spellings[!side])
        table->has_clash |= !matcher_same_constant(table->matcher, symbol->spellings[SIDE_SOURCE],
                                                   symbol->spellings[SIDE_TARGET]);
    return symbol;
}

static const Symbol *constant_step(SymbolTable *table, Side side, const Instruction *gep) {
    const Symbol **operands = NEW_ARRAY(table->arena, const Symbol *, gep->operands.count);
    for (uint32_t i = 0; i < gep->operands.count; i++)
        operands[i] = symbol_constant(table, side, inst_operand(gep, i));
    return address_symbol(table, gep, operands);
}

const Symbol *symbol_constant(SymbolTable *table, Side side, const Value *value) {
    const Symbol *symbol = intmap_get_pointer(&table->constants[side], (uintptr_t)value);
    if (symbol) return symbol;
    const Instruction *expression =
        value->kind == VALUE_EXPRESSION ? ((const Constant *)value)->expression : NULL;
    if (value->kind == VALUE_INTEGER)
        symbol = symbol_integer(table, ((const Constant *)value)->bits);
    else if (expression && expression->opcode == OP_GETELEMENTPTR && !expression->in_range)
        symbol = constant_step(table, side, expression);
    else
        symbol = spelled(table, side, value);
    intmap_put_pointer(table->arena, &table->constants[side], (uintptr_t)value, (void *)symbol);
    return symbol;
}

const Symbol *symbol_undef(SymbolTable *table, const Type *type) {
    return spelled(table, SIDE_SOURCE,
                   arena_copy(table->arena, &(Constant){.value = {.kind = VALUE_UNDEF, .type = type}}, 1,
                              sizeof(Constant)));
}

static uint32_t integer_width(const Type *type) { return type->kind == TYPE_INTEGER ? type->width : 0; }

/* The one that the key names. */
static Operation *interned_operation(SymbolTable *table, Operation described) {
    Operation *operation = strmap_get(&table->operations, text_str(&table->key));
    if (operation) return operation;
    operation = arena_copy(table->arena, &described, 1, sizeof described);
    strmap_put(table->arena, &table->operations, str_copy(table->arena, text_str(&table->key)), operation);
    return operation;
}

const Operation *operation_of_stride(SymbolTable *table, const Type *pointer, uint64_t stride,
                                     uint32_t index_width) {
    start_key(table, pair_key(OP_COUNT, index_width));
    add_word(table, stride);
    add_word(table, pointer->address_space);
    return interned_operation(
        table, (Operation){.opcode = OP_GETELEMENTPTR, .stride = stride, .index_width = index_width});
}

const Operation *operation_of_instruction(SymbolTable *table, const Instruction *inst) {
    Operation *operation = intmap_get_pointer(&table->operations_of, (uintptr_t)inst);
    if (operation) return operation;
    start_key(table, pair_key(inst->opcode, inst->predicate));
    add_word(table, pair_key(inst_intrinsic(inst), inst->operands.count));
    add_word(table, (uintptr_t)symbol_type(table, inst->value.type));
    add_word(table, (uintptr_t)symbol_type(table, inst->element_type));
    FOR_EACH (operand, &inst->operands) add_word(table, (uintptr_t)symbol_type(table, (*operand)->type));
    FOR_EACH (index, &inst->indices) add_word(table, *index);
    const Type *first = inst->operands.count ? inst_operand(inst, 0)->type : inst->value.type;
    operation = interned_operation(
        table, (Operation){.opcode = inst->opcode,
                           .predicate = inst->predicate,
                           .width = integer_width(inst->value.type),
                           .operand_width = integer_width(first),
                           .intrinsic = inst_intrinsic(inst),
                           .compares_addresses = inst->opcode == OP_ICMP && first->kind == TYPE_POINTER &&
                                                 !first->address_space &&
                                                 layout_pointer(table->layout, 0).width == ADDRESS_WIDTH});
    intmap_put_pointer(table->arena, &table->operations_of, (uintptr_t)inst, operation);
    return operation;
}

const Symbol *symbol_apply(SymbolTable *table, const Operation *operation, Flags flags,
                           const Symbol *const *operands, uint32_t count) {
    if (flags & FLAG_INBOUNDS) flags |= FLAG_NUSW;
    start_key(table, pair_key(SYMBOL_OPERATION, flags));
    add_word(table, (uintptr_t)operation);
    for (uint32_t i = 0; i < count; i++) add_word(table, operands[i]->id);
    Symbol *symbol = interned(table, SYMBOL_OPERATION);
    if (symbol->operation) return symbol;
    symbol->operation = operation;
    symbol->flags = flags;
    symbol->count = count;
    symbol->operands = arena_copy(table->arena, operands, count, sizeof *operands);
    return symbol;
}

#include "semantics/pace/address.h"

#include "semantics/pace/body.h"

/* So no sum of fixed strides can wrap. */
enum { MAX_FACTOR = 1 << 24, MAX_STRIDES = 16, LEAST_INDEX_WIDTH = 32 };

static bool is_small(Bits index) {
    return index.width <= 64 && bits_to_i64(index) < MAX_FACTOR && bits_to_i64(index) > -MAX_FACTOR;
}

/* With nuw, a step back is poison or not by how it is spelled. */
static bool is_plain_step(int64_t bytes, Flags flags) {
    return bytes < MAX_FACTOR && bytes > (flags & FLAG_NUW ? -1 : -MAX_FACTOR);
}

typedef struct {
    SymbolTable *table;
    const Instruction *gep;
    const Symbol *address;
    int64_t pending; /* bytes that are yet to be added */
} Chain;

static void add_stride(Chain *chain, uint64_t stride, const Symbol *index, uint32_t width) {
    const Operation *operation = operation_of_stride(chain->table, chain->gep->value.type, stride, width);
    const Symbol *const operands[] = {chain->address, index};
    chain->address = symbol_apply(chain->table, operation, chain->gep->flags, operands, COUNT_OF(operands));
}

static void add_pending(Chain *chain) {
    Bits bytes = bits_from_u64(NULL, 64, (uint64_t)chain->pending);
    if (chain->pending) add_stride(chain, 1, symbol_integer(chain->table, bytes), 64);
    chain->pending = 0;
}

/* NULL where the two would differ: an index that is not zero and adds nothing still needs a base in bounds.
 */
static const Symbol *chain_of(SymbolTable *table, const Instruction *gep, const Symbol *const *operands) {
    Chain chain = {table, gep, operands[0], 0};
    const Type *type = gep->element_type;
    for (uint32_t i = 1; i < gep->operands.count; i++) {
        const Value *index = inst_operand(gep, i);
        bool is_fixed = index->kind == VALUE_INTEGER;
        Bits bits = is_fixed ? ((const Constant *)index)->bits : bits_from_u64(NULL, 64, 1);
        uint64_t bytes = 0;
        if (!is_small(bits) || !add_index_offset(table->layout, &type, i == 1, bits, &bytes) ||
            layout_alloc_size(table->layout, type) >= MAX_FACTOR || (!bytes && !bits_is_zero(bits)) ||
            !is_plain_step((int64_t)bytes, gep->flags) ||
            !is_small(bits_from_u64(NULL, 64, bytes + (uint64_t)chain.pending)))
            return NULL;
        if (!is_fixed || (int64_t)bytes < 0 || chain.pending < 0) add_pending(&chain);
        if (is_fixed)
            chain.pending += (int64_t)bytes;
        else
            add_stride(&chain, bytes, operands[i], index->type->width);
    }
    add_pending(&chain);
    return chain.address;
}

const Symbol *address_symbol(SymbolTable *table, const Instruction *gep, const Symbol *const *operands) {
    const Type *type = gep->value.type;
    /* Without a bound, nusw also speaks of the sum of the offsets, which no one stride sees. */
    bool can_be_cut = type->kind == TYPE_POINTER && !gep->in_range &&
                      (gep->flags & FLAG_INBOUNDS || !(gep->flags & FLAG_NUSW) || gep->operands.count == 2) &&
                      layout_pointer(table->layout, type->address_space).index_width >= LEAST_INDEX_WIDTH;
    const Symbol *chain = can_be_cut ? chain_of(table, gep, operands) : NULL;
    return chain ? chain
                 : symbol_apply(table, operation_of_instruction(table, gep), gep->flags, operands,
                                gep->operands.count);
}

Anchor anchor_of(const Symbol *address) {
    Anchor anchor = {.base = address, .of_all = ~(Flags)0};
    for (uint32_t i = 0; i < MAX_STRIDES && anchor.base->operation && anchor.base->operation->stride; i++) {
        const Symbol *stride = anchor.base, *index = stride->operands[1];
        if (index->kind != SYMBOL_INTEGER || !is_small(index->bits)) break;
        int64_t bytes = bits_to_i64(index->bits) * (int64_t)stride->operation->stride;
        if (!is_plain_step(bytes, stride->flags)) break;
        anchor.base = stride->operands[0];
        if (!bytes) continue;
        anchor.offset += bytes;
        anchor.strides++;
        anchor.goes_back |= bytes < 0;
        anchor.of_all &= stride->flags | (stride->flags & FLAG_NUSW && bytes > 0 ? FLAG_NUW : NO_FLAG);
        anchor.of_any |= stride->flags;
    }
    return anchor;
}

bool anchor_follows(Anchor source, Anchor target) {
    if (source.offset != target.offset) return false;
    if (!target.of_any) return true;
    /* What holds from one end to the other holds on the way, if that never turns. */
    if (!source.goes_back && !target.goes_back) return !(target.of_any & ~source.of_all);
    Flags earned = source.strides == 1 ? source.of_all : NO_FLAG;
    if (source.strides && source.of_all & FLAG_INBOUNDS)
        earned |= FLAG_INBOUNDS | FLAG_NUSW | (source.offset > 0 ? FLAG_NUW : NO_FLAG);
    return target.strides == 1 && !(target.of_any & ~earned);
}

const Symbol *with_index(SymbolTable *table, const Symbol *address, const Symbol *stride,
                         const Symbol *index) {
    bool is_it = address == stride;
    const Symbol *const operands[] = {is_it ? address->operands[0]
                                            : with_index(table, address->operands[0], stride, index),
                                      is_it ? index : address->operands[1]};
    return symbol_apply(table, address->operation, address->flags, operands, COUNT_OF(operands));
}

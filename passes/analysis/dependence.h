/* passes/analysis/dependence.h: what last gave a place in memory its contents. Each search has a budget. */
#pragma once

#include "passes/analysis/alias.h"

/* The last instruction before `position` that may write the place, along blocks with one predecessor; or
 * NULL. */
Instruction *last_writer(Editor *ed, Place place, const Instruction *position);

/* What a plain load of a constant gives, or NULL. */
Value *loaded_constant(Editor *ed, const Instruction *load);
/* What a plain load gives, from a constant, or from earlier stores, fills and loads; or NULL. These add the
 * casts that the value needs, and the second, which looks along every path, also adds phis. */
Value *loaded_in_block(Editor *ed, Instruction *load);
Value *loaded_on_all_paths(Editor *ed, Instruction *load);
/* The constant that a fill leaves in a value of the type, or NULL. */
Value *filled_value(Editor *ed, const Instruction *fill, const Type *type);
/* Whether a bitcast between the types is just what a store and a load would do. */
bool are_interchangeable(const Type *a, const Type *b);
/* An integer of whole bytes. */
static inline bool is_byte_integer(const Type *type) {
    return type->kind == TYPE_INTEGER && type->width % 8 == 0;
}
/* How far an integer of `whole` bytes must be shifted right to bring these of its bytes to the low end. */
static inline int64_t shift_of_bytes(const Editor *ed, uint64_t whole, uint64_t offset, uint64_t size) {
    return 8 * (int64_t)(ed->layout->is_big_endian ? whole - offset - size : offset);
}
/* The bytes of an integer that a load of the type at that offset would give. */
Value *make_bytes_of(Editor *ed, Instruction *at, Value *whole, uint64_t offset, const Type *type);

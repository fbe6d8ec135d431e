/* semantics/pace/body.h: what the walk needs to know of one function's text. */
#pragma once

#include "ir/cfg.h"

typedef VEC(uint32_t) Slots;

/* An alloca of a fixed size in the entry block. */
typedef struct {
    const Instruction *inst;
    bool is_marked; /* by a lifetime.start, and so dead until then */
    bool is_sealed; /* only loads, stores, fills, copies and markers see a pointer to it, by way of steps
                       alone */
    bool is_in_cells;
    Slots cells;
} Local;

/* A slot holds an argument, an instruction's result, or a cell: some bytes of an alloca that are only loaded
 * and stored, whole and as one type, and are followed as a variable. */
typedef struct {
    const Function *function;
    Cfg cfg;
    VEC(Local *) locals;
    Local **local_of;  /* by a value's index: the local that it points into, by way of steps alone */
    uint32_t *cell_of; /* likewise: the slot that a load or a store accesses, or 0 */
    VEC(const Type *) cell_types;
    const Type **slot_types;
    uint32_t slot_count;
    uint64_t *live_out; /* a set of slots for each block */
    /* For each block, a bit for each loop around it that promises progress. */
    uint64_t *promised_loops;
    uint32_t promised_loop_count;
    bool has_cycle;
    bool has_stray_marker; /* a lifetime.start names something other than a fixed alloca */
} Body;

bool is_fixed_alloca(const Instruction *inst);
/* NULL if it is too large. */
Body *body_read(Arena *arena, const Function *function, bool makes_cells);
/* The slots that are read from the instruction on, before they are written. */
Slots live_before(Arena *arena, const Body *body, const Instruction *inst);
static inline const Local *local_under(const Body *body, const Value *pointer) {
    return pointer->kind == VALUE_INSTRUCTION ? body->local_of[pointer->index] : NULL;
}
static inline bool is_plain(const Instruction *access) {
    return !access->ordering && !(access->flags & FLAG_VOLATILE);
}
/* The bytes that a getelementptr adds for one index, which it steps past in `type`. False if that cannot be
 * told. */
bool add_index_offset(const Layout *layout, const Type **type, bool is_first, Bits index, uint64_t *offset);

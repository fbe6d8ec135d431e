/* passes/analysis/alias.h: whether two places in memory can overlap, and what an instruction may do to one. A
 * value that both addresses use is taken to be of the same iteration. */
#pragma once

#include "passes/analysis/capture.h"
#include "passes/analysis/effects.h"

/* Anywhere in the pointer's object. */
#define ANY_SIZE UINT64_MAX

typedef struct {
    Value *pointer; /* NULL for no place */
    uint64_t size;
    const Metadata *tag; /* of !tbaa, or NULL */
} Place;

/* Of a load or a store. */
Place accessed_place(Editor *ed, const Instruction *access);
/* What a plain store, a copy or a fill writes all of, and no place for any other instruction. */
Place written_place(Editor *ed, const Instruction *inst);
/* What a copy reads. */
Place copied_place(const Instruction *copy);

bool may_alias(Editor *ed, Place a, Place b);
/* Whether all of `inner` is sure to lie in `outer`, and how far from its start. */
bool covers(Editor *ed, Place outer, Place inner, uint64_t *offset);
/* To free the place, or to start or end its life, counts as a write. */
Access effect_on(Editor *ed, const Instruction *inst, Place place);
/* That of the instructions from `first` up to `end`, which is in the same block. */
Access effect_between(Editor *ed, const Instruction *first, const Instruction *end, Place place);

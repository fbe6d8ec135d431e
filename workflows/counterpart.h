/* workflows/counterpart.h: guesses which instruction of the source each one of the target was. The guesses
 * only word explanations; no verdict rests on them. */
#pragma once

#include "ir/ir.h"

typedef struct {
    const Instruction **in_source; /* by the index of the target's instruction; NULL for a new one */
    bool has_common_values;        /* if not, the target was written afresh, and "new" says nothing */
} Counterparts;

/* By name, or for an instruction without one, by what it computes. */
Counterparts counterparts_of(Arena *arena, const Function *source, const Function *target);

/* "new instruction", "moved from %a to %b", "nsw is new", "read %x in the source, f.ll:9"; or NULL.
 * `as_written` is the function whose lines are cited, and may be NULL. */
const char *describe_change(Arena *arena, const Counterparts *counterparts, const Instruction *inst,
                            const Function *as_written);

/* Whether passes keep its name. They renumber the others. */
static inline bool has_lasting_name(const Value *value) { return value->name.size && !value->is_numbered; }

/* semantics/structure/identical.h: refinement that shows in the text alone, whatever the instructions mean.
 */
#pragma once

#include "semantics/structure/annotation.h"

typedef enum {
    SAMENESS_NONE,
    SAMENESS_WHOLE,
    SAMENESS_BUT_FOR_CALLEES, /* holds if the other functions that both modules define are refined too */
} Sameness;

/* Whether the target is the source but for names, the order of blocks, unreachable blocks, hints, and flags
 * and promises that it dropped. The declarations and globals that they use count. */
Sameness functions_are_same(const Function *source, const Function *target);

/* The same comparison, for a caller that walks the bodies itself. It starts with all that lies outside them,
 * and is NULL if that differs.  */
typedef struct Matcher Matcher;
Matcher *matcher_start(Arena *arena, const Function *source, const Function *target);
/* All but the operands, of which there must be as many. */
bool matcher_same_operation(Matcher *m, const Instruction *source, const Instruction *target);
/* Of what is no argument, instruction or block. The globals that they name are compared at the end. */
bool matcher_same_constant(Matcher *m, const Value *source, const Value *target);
Sameness matcher_finish(Matcher *m, bool all_matched);

/* Whether two globals of one name, and those that their initializers name, can stand for each other. The
 * attributes of a function matter only to its calls, and do not count. */
bool globals_are_same(const Global *source, const Global *target);

/* Whether the set has this attribute, with the same arguments. */
bool has_alike(const AttrSet *set, const Attr *attr);

/* The first attribute that is a setting and is not alike in both, or NULL. */
const Attr *changed_setting(const AttrSet *source, const AttrSet *target, Role role);

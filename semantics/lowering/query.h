/* semantics/lowering/query.h: the ladder of decision procedures for the many small goals of a lowering. */
#pragma once

#include "semantics/lowering/subject.h"

typedef enum { STRENGTH_SLIGHT, STRENGTH_MEDIUM, STRENGTH_GREAT, STRENGTH_ALL } Strength;

typedef struct Queries Queries;

Queries *queries_new(Arena *arena, Terms *terms, Subject *subject);
/* Whether the goal can hold. No attempt is made twice. A model is there only if it can. */
Answer query_answer(Queries *queries, Term goal, Strength strength);

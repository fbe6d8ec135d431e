/* semantics/lowering/query.h: the ladder of decision procedures for the many small goals of a lowering. */
#pragma once

#include "semantics/lowering/subject.h"

typedef enum { STRENGTH_SLIGHT, STRENGTH_MEDIUM, STRENGTH_GREAT, STRENGTH_ALL } Strength;

typedef struct Queries Queries;

Queries *queries_new(Arena *arena, Terms *terms, Subject *subject);
/* False also if that was not shown. No attempt is made twice, even under other names for the variables. */
bool query_is_unsatisfiable(Queries *queries, Term goal, Strength strength);
/* NULL if none was found. */
Model *query_model(Queries *queries, Term goal, Strength strength);

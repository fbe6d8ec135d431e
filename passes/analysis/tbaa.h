/* passes/analysis/tbaa.h: aliasing by the types that a front end has given to accesses. */
#pragma once

#include "ir/ir.h"

/* Whether two !tbaa tags rule out an overlap. False if either is NULL, or not in the struct-path form. */
bool tags_are_disjoint(const Metadata *a, const Metadata *b);

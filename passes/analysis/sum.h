/* passes/analysis/sum.h: arithmetic on the sums of scalar evolution. Operands have one type. */
#pragma once

#include "passes/analysis/evolution.h"

const Sum *sum_constant(Editor *ed, const Type *type, int64_t number);
const Sum *sum_of_atom(Editor *ed, const Type *type, Atom atom);
/* a + factor * b */
const Sum *sum_plus(Editor *ed, const Sum *a, int64_t factor, const Sum *b);
const Sum *sum_product(Editor *ed, const Sum *a, const Sum *b);
/* With `extension` if the type is wider. */
const Sum *sum_resized(Editor *ed, Opcode extension, const Sum *sum, const Type *type);
const Sum *sum_extreme(Editor *ed, Intrinsic extreme, const Sum *a, const Sum *b);

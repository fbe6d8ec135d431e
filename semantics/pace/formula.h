/* semantics/pace/formula.h: what one operation on integers gives, as terms. */
#pragma once

#include "semantics/pace/symbol.h"
#include "smt/term.h"

typedef struct {
    Term value, is_poison;
} Formula;

enum { MAX_FORMULA_OPERANDS = 3 };

/* Whether it is an operation on single integers of up to 64 bits, or a comparison of addresses, that is never
 * undefined. */
bool has_formula(const Symbol *symbol);
uint32_t formula_operand_width(const Symbol *symbol, uint32_t operand);
Formula formula_of(Terms *t, const Symbol *symbol, const Formula *operands);

/* smt/product.h: products of terms that are not constant. The normal form is a coefficient times factors in
 * id order. Products of sums are multiplied out only to compare them, since each product costs a solver
 * dearly. */
#pragma once

#include "smt/sum.h"

/* NO_TERM if there are too many factors. */
Term product_build(Terms *terms, Term a, Term b);
/* Multiplies out products, shifts (x * (1 << y)) and remainders (x - x / y * y). False if that gives too many
 * parts, or if there are none of these. */
bool sum_multiply_out(Terms *terms, const Sum *sum, Sum *result);
/* Puts x - x % y in the place of x / y * y, where that leaves fewer parts. */
void sum_find_remainder(Terms *terms, Sum *sum);

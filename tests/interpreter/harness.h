/* tests/interpreter/harness.h: runs IR text, and spells inputs and outcomes as text.
 *
 * Inputs are the arguments' lanes between commas: a number, `poison`, `undef`, or `&OBJECT+OFFSET`. Memory is
 *   object 1: 16 bytes at 4096, which hold 1 to 16
 *   object 2: 8 read-only bytes just after it, which hold a little-endian pointer to object 1
 *   object 3: 2 bytes at 8192; the first is 5 with its high half poison, and the second is 9
 * An outcome is the result's lanes, signed except for i1, and then the written bytes: "7, poison; &1+0=ff".
 * Or it is "trap N", "ub: WHY", "never: WHY", "unsupported: WHY" or "out of steps: WHY". Poison shows its
 * origin as "poison(FLAG: WHY)". */
#pragma once

#include "semantics/interpreter/interpreter.h"
#include "tests/ir/reading.h"

/* Fails the test if the module lacks the function. */
const Function *function_named(const Module *module, const char *name);

Lane parse_lane(Arena *arena, const char **text, uint32_t width);
Scenario parse_scenario(Arena *arena, const Function *function, const char *inputs);
const char *outcome_text(Arena *arena, const Run *run);
/* Runs the module's @f once. */
Run run_text(Arena *arena, const char *module, const char *inputs, const RunOptions *options);

/* Runs @f under every choice of up to 3 bits, and under zero and all ones for a wider one. The distinct
 * outcomes, sorted and joined by " | ", must match `pattern`, in which "*" stands for any text without "|".
 */
#define EXPECT_RUN(module, inputs, pattern) \
    expect_outcomes(*state, module, inputs, pattern, __FILE__, __LINE__)
/* The same for a function with these parameters and this body, whose last line gives the result. */
#define EXPECT_OF(parameters, inputs, type, body, pattern) \
    EXPECT_RUN(function_text(*state, parameters, type, body), inputs, pattern)
#define EXPECT(type, body, pattern) EXPECT_OF("", "", type, body, pattern)

void expect_outcomes(Arena *arena, const char *module, const char *inputs, const char *pattern,
                     const char *file, int line);
/* Lines of the body that start with "@", "!" or "target" go before the function. */
const char *function_text(Arena *arena, const char *parameters, const char *type, const char *body);

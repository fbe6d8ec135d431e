/* semantics/prover/sample.h: rung 3. Seeded inputs made of edge values and the goal's own constants, with
 * pointers that point into well-placed objects. */
#pragma once

#include "semantics/encoder/encoder.h"
#include "smt/model.h"

typedef struct Sampler Sampler;

Sampler *sampler_new(Arena *arena, const Encoding *encoding, Term goal);
/* How many terms one sample evaluates. */
uint32_t sampler_cost(const Sampler *sampler);
/* Sample `number` if it satisfies the goal, else NULL. It keeps the values of `start`, which may be NULL.
 * The model lives in the sampler's arena. */
Model *sampler_try(Sampler *sampler, const Model *start, uint32_t number);

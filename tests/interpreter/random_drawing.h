/* tests/interpreter/random_drawing.h: what the parts of the scenario generator share. */
#pragma once

#include "tests/interpreter/random_function.h"

typedef struct {
    Arena *arena;
    Random *random;
    const RandomOptions *options;
    const Layout *layout;
    Scenario scenario;
    uint32_t data_objects; /* the first objects, which hold data from the start */
} Drawing;

/* Never without the feature. */
static inline bool draws(Drawing *d, RandomFeature feature, uint32_t odds) {
    return d->options->features & feature && random_one_in(d->random, odds);
}
ObjectId add_object(Drawing *d, Object object);
/* An argument may be undef, and may point to a new object. */
Datum draw_datum(Drawing *d, const Type *type, bool is_argument);

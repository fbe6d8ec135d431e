/* workflows/listing.h: the steps of a run as two columns: each instruction, and what came of it. */
#pragma once

#include "workflows/display.h"
#include "workflows/slice.h"

typedef struct {
    uint32_t step; /* NO_STEP for a row that stands for steps left out */
    const char *code, *outcome;
    const char *note; /* or NULL */
    Style style;
    uint32_t caret_column, caret_width; /* in `code`, under what made poison; no caret if the width is 0 */
} Row;

typedef VEC(Row) Listing;

/* Every step in the trace. */
Listing listing_whole(Arena *arena, const Dependencies *dependencies);
/* A short run whole. Of a long one, the `key_steps`, what led to them, and the latest branches. */
Listing listing_cut(Arena *arena, const Dependencies *dependencies, const StepList *key_steps);

/* The width of the first column that suits the listing. */
uint32_t listing_width(const Listing *listing);
/* Whole lines, the first of them labelled. */
void listing_add(Text *out, const Format *format, const char *label, const Listing *listing, uint32_t width);

/* "returns -1", "traps", "undefined behaviour: branch on poison". */
const char *show_ending(Arena *arena, const Run *run);
/* The step's value, or where its branch went. */
const char *show_step_value(Arena *arena, const Run *run, uint32_t index);

/* workflows/slice.h: which steps of a run led to which. Steps are numbered by their place in the trace. */
#pragma once

#include "semantics/interpreter/interpreter.h"

#define NO_STEP UINT32_MAX

typedef VEC(uint32_t) StepList;

typedef struct {
    const Scenario *scenario;
    const Run *run;
    StepList *inputs;           /* for each step, those that made its operands and the bytes that it loads */
    bool *loads_initial_memory; /* for each step: it is a load, and no store came before it there */
    const Happening **happenings;  /* for each step, or NULL */
    uint32_t first_untraced_write; /* a step that may write what the trace does not show, such as a memcpy */
    IntMap last_stores;            /* from a byte to one more than the last step that stored it */
} Dependencies;

/* The type of the step's `result`. */
const Type *step_type(const Step *step);
bool step_is_decision(const Step *step);
/* The block that a branch went to, or NULL if the run ended there. */
const Block *step_destination(const Run *run, uint32_t step);

/* The first of the blocks that a traced run entered most often. */
const Block *busiest_block(const Run *run);

Dependencies dependencies_of(Arena *arena, const Scenario *scenario, const Run *run);
/* NO_STEP for NULL, and for one that ran before the trace's first step. */
uint32_t step_of_happening(const Dependencies *dependencies, const Happening *happening);
/* NO_STEP if the run never stored to the byte. */
uint32_t last_store_to(const Dependencies *dependencies, ObjectId object, uint64_t offset);
/* The step from which `step` got poison of that origin, or NO_STEP. */
uint32_t poison_came_from(const Dependencies *dependencies, uint32_t step, const PoisonOrigin *origin);

/* The step at which poison of that origin first shows, or NO_STEP. */
uint32_t step_that_made(const Run *run, const PoisonOrigin *origin);

/* Steps in the order of their importance. */
typedef struct {
    StepList steps;
    bool *holds;       /* for each step of the run */
    uint32_t followed; /* how many of the steps have had their inputs added */
} Slice;

Slice slice_new(Arena *arena, const Run *run);
/* Does nothing for NO_STEP, or a step that is there. */
void slice_add(Arena *arena, Slice *slice, uint32_t step);
/* Adds all that led to its steps, the nearest first. */
void slice_close(Arena *arena, Slice *slice, const Dependencies *dependencies);

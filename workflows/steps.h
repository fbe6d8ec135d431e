/* workflows/steps.h: checks a chain of modules, each against the one before it. Steps are gathered, so that
 * workers have many to share, and a module is freed once its steps are checked. */
#pragma once

#include "workflows/checker.h"
#include "workflows/pairs.h"

/* What led to a module. */
typedef struct {
    const char *pass;
    Str scope; /* as in a Dump */
    const StrMap
        *changed;       /* or instead, the functions that one of lockstep's passes changed, each on its own */
    const char *excuse; /* why a mismatch would be no miscompile, or NULL */
} Change;

typedef struct {
    Str output;          /* the module that the passes left, as text */
    uint32_t step_count; /* the runs of a pass that changed it */
} OptResult;

/* An unused function that lost its body, which is right if it goes too. */
typedef struct {
    Str name;
    const char *pass;
    uint32_t step;
} Emptied;

typedef VEC(Arena) Arenas;

/* Start with `{.checker = checker, .pairing = pairing, .input = input}`. */
typedef struct {
    Checker *checker;
    const Pairing *pairing;
    const Module *input;    /* as the user wrote it, or NULL */
    const Words *opt_flags; /* or NULL */
    bool may_know_globals;  /* a pass on one function may have seen all the uses of a variable */
    const Module *latest;
    uint32_t count; /* of steps so far */
    Arena latest_arena, jobs_arena;
    Arenas earlier_arenas;
    size_t bytes_held;
    Jobs jobs;
    VEC(Emptied) emptied;
} Steps;

/* What the module after a step is called, in `folder` or, if that is NULL, in messages alone. */
const char *step_path(Arena *arena, const char *folder, uint32_t step);

/* `first` is what an outside tool made of `input` by reading it. That is step 0, which gets a verdict only
 * where it shows a change. Both functions take over `arena`, which holds the new module and the change. */
void steps_start(Steps *steps, Arena *arena, const Module *input, const Module *first);
void steps_add(Steps *steps, Arena *arena, const Module *next, Change change);
/* Goes on from another module, without a step. It takes over `arena` too. */
void steps_resume(Steps *steps, Arena *arena, const Module *module);
/* A step that cannot be checked, and so is `unknown` for each function that it ran on. */
void steps_add_unseen(Steps *steps, Change change, const char *reason);
/* Ends the chain, so that another can start with steps_resume. */
void steps_end_chain(Steps *steps);
/* Checks the steps that have been gathered. */
void steps_check(Steps *steps);
/* Checks what remains, and frees the modules. */
void steps_finish(Steps *steps);

/* workflows/triage/known.h: the kinds of miscompile that LLVM commits knowingly. */
#pragma once

#include "semantics/replay/replay.h"
#include "workflows/reproduce/pair_copy.h"
#include "workflows/triage/triage.h"

typedef struct {
    KnownKind kind;
    /* Whether the traces look like it. */
    bool (*shows_in)(Arena *arena, const Counterexample *example);
    /* Rewrites one function of `side` to mean what LLVM takes it to mean, so that this kind is gone and any
     * other fault remains. NULL if the kind needs an undef input, since a check without those does the same.
     */
    void (*concede)(Editor *ed);
    Side side;
} KnownRow;

/* The last row has no label. */
extern const KnownRow known_rows[];

/* Applies the row's concession to the copy of each function that the run on its side has entered. */
void concede_kind(const KnownRow *row, const Counterexample *example, PairCopy *copy);

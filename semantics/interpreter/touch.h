/* semantics/interpreter/touch.h: the history of an object's accesses, and the promises that speak of two of
 * them: noalias, !tbaa, alias scopes and invariants. */
#pragma once

#include "semantics/interpreter/content.h"
#include "semantics/interpreter/interpreter.h"

typedef enum {
    TOUCH_READ,
    TOUCH_WRITE,
    TOUCH_FREE,
    TOUCH_INVARIANT, /* no access, but a promise that none writes */
} TouchKind;

typedef struct Touch {
    ObjectId object;
    uint64_t start, size;
    uint32_t basis;
    TouchKind kind;
    const Instruction *inst; /* or NULL */
    const Metadata *tbaa, *scopes, *noalias;
    bool is_stray; /* a callee's that is not looked into */
    uint64_t time, frame_time;
} Touch;

/* By the current instruction, under its metadata. The pointer has an object. */
Touch touch_of(Machine *m, Lane pointer, uint64_t size, TouchKind kind);
/* Whether it would break a promise, given the accesses so far. */
bool touch_conflicts(Machine *m, const Touch *touch);
/* Adds it to the history. Undefined behaviour if it breaks a promise. */
bool make_touch(Machine *m, Touch touch);
/* llvm.invariant.end. */
void end_invariant(Machine *m, Lane pointer);
/* llvm.experimental.noalias.scope.decl. */
void restart_scopes(Machine *m, const Instruction *call);
bool stretches_hold(const Stretches *stretches, ObjectId object, uint64_t offset);
void export_noalias_stretches(Machine *m);

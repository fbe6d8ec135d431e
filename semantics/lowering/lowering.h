/* semantics/lowering/lowering.h: does some assembly refine the module that it was made from? */
#pragma once

#include "semantics/assembly/assembly.h"
#include "semantics/prover/check.h"

typedef struct Lowering Lowering;

typedef enum { MACHINE_X86_64, MACHINE_KAVERI, MACHINE_GFX900 } MachineKind;

/* Something that the counterexample starts from, or that a callee leaves. */
typedef struct {
    const char *name;  /* "%x", "rdi", "memory at 0x1000", "call 1 returns" */
    const char *type;  /* of an argument, or NULL */
    const char *value; /* of an argument, as the JSON spells it; otherwise in hexadecimal */
} MachineFact;

typedef VEC(MachineFact) MachineFacts;

typedef struct {
    uint32_t line;
    Str text;
    const char *effect; /* "rax = 0x5", or NULL */
} MachineStep;

/* A run of the machine semantics that the interpreter's run of the source does not allow. */
typedef struct MachineExample {
    MismatchKind kind;
    const char *headline; /* "the assembly returns 2 where the source returns 1" */
    const Source *assembly;
    MachineStep at;      /* where the difference shows */
    MachineStep culprit; /* the instruction that last wrote what is wrong; its line is 0 if none did */
    MachineFacts inputs; /* the source's arguments */
    MachineFacts entry_registers, memory, calls; /* those that the run read */
    MachineFacts final_registers;                /* where the difference shows */
    VEC(MachineStep) trace;                      /* its last steps */
    uint64_t untraced;                           /* the steps before those */
} MachineExample;

/* The result lives in `arena`. NULL after an error, such as a triple of another architecture. */
const Lowering *lowering_new(Arena *arena, const Module *module, const Assembly *assembly, Diag *diag);
/* The same, for any machine. */
const Lowering *lowering_for(Arena *arena, MachineKind machine, const Module *module,
                             const Assembly *assembly, Diag *diag);
/* `global` is a function, a variable or an alias that the module defines. An `invalid` has a
 * `machine_example` in place of a `counterexample`. The verdict lives in `results`. */
Verdict check_lowering(Arena *results, const Lowering *lowering, const Global *global,
                       const CheckOptions *options);

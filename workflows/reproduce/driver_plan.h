/* workflows/reproduce/driver_plan.h: what the parts that make a driver share. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/reproduce/pair_copy.h"

enum { MAX_DRIVER_LANES = 512 };

/* The one observation on which a driver compares its runs. They may rightly differ in others, as where the
 * source has poison. The runtime has the same enum. */
typedef enum {
    FOCUS_ENDING,
    FOCUS_RESULT,
    FOCUS_MEMORY,
    FOCUS_FREEING,
    FOCUS_CALLEE,
    FOCUS_ARGUMENT,
    FOCUS_MEMORY_AT_CALL
} FocusKind;

typedef struct {
    FocusKind kind;
    uint32_t call; /* among the calls that are events, from 1 */
    uint32_t lane; /* of the result, or among those of all the call's arguments */
    PlacedByte bytes[SIDE_COUNT];
} Focus;

/* An object of the driver's. It may stand for an object of each run. */
typedef struct {
    const char *name;
    uint64_t address, size;
    Str global;
    bool is_made; /* by a run, so that its address is learned when a stub or the caller is given it */
    bool is_read_only, is_freed;
} DriverObject;

typedef struct {
    Arena *arena;
    PairCopy copy;
    const Counterexample *example; /* of the copy */
    const Run *runs[SIDE_COUNT];
    Focus focus;
    VEC(DriverObject) places;         /* place N is at index N - 1 */
    IntMap place_numbers[SIDE_COUNT]; /* by the id of an object of that run */
} DriverPlan;

/* driver_search.c. Fills in all but the places. Gives the obstacle, or NULL. */
const char *driver_find_input(DriverPlan *plan, const Counterexample *example, const CheckOptions *options,
                              const char **doubt);

/* driver_machine.c */
/* Why the module would mean something else on the driver's machine, or NULL. */
const char *driver_machine_obstacle(Arena *arena, const Module *module);
/* Drops the target, and all that only a linker or an optimizer reads. */
void driver_prepare_module(DriverPlan *plan, Side side);

/* driver_unwind.c. Unwinding becomes a flag that each caller tests, so no unwinder or personality is needed.
 */
void driver_lower_unwinding(DriverPlan *plan, Side side, Function *function);

/* driver_stubs.c */
/* As the runtime numbers them. */
typedef enum { STUB_SCRIPTED, STUB_NEVER_RETURNS, STUB_ALLOCATES, STUB_FREES } StubKind;

typedef struct {
    const char *label;
    StubKind kind;
    bool is_indirect; /* its last parameter is the callee */
} Stub;

/* What the script and the stubs call the callee of a site. */
const char *stub_label(Arena *arena, const Instruction *call);
/* Whether the stub of a call is given that argument. */
bool stub_takes(const Value *argument);
/* Edits the copy. Empty if the result is no module. */
Str driver_module(DriverPlan *plan);

/* driver_glue.c. The text of the merged module, with the stubs, which are listed by name, and the entries. */
Str driver_with_glue(const DriverPlan *plan, Module *module, const StrMap *stubs);

/* driver_script.c. Fills in the places, and must go before any edit. Empty if the input is too large. */
Str driver_program(DriverPlan *plan);

/* driver_runtime.c. The lines before and after the script; each list ends with NULL. */
extern const char *const driver_preamble[], *const driver_runtime[];

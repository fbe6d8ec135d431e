/* semantics/flat/flat.h: LLVM's operations on a machine whose pointers are plain addresses. Each result is
 * one that the LangRef allows, so every choice is made, and only some poison and undefined behaviour is
 * noted. That is sound for the source of a refinement, and for nothing else. Memory, calls and control are
 * the caller's. */
#pragma once

#include "ir/ir.h"
#include "smt/term.h"

/* One integer, float or pointer. Where it is poison, the bits are those that a machine most likely has. */
typedef struct {
    Term bits, poison;
    bool is_undef; /* it is the constant itself, or a mere copy of it, and so may be given any bits */
    uint32_t
        root; /* of a pointer: the caller's own label, which offsets, casts and settled choices pass on */
} FlatLane;

/* A value of any type, as its scalars in order: vectors, arrays and structs are flattened. It never changes.
 */
typedef struct {
    const FlatLane *lanes;
    uint32_t count;
} FlatValue;

typedef struct {
    Arena *arena; /* owns the lanes */
    Terms *terms;
    const Module *module;
    void *context;
    /* Of an argument or an instruction. */
    FlatValue (*value)(void *context, const Value *value);
    /* Of a global or a blockaddress. */
    FlatLane (*address)(void *context, const Value *value);
    /* The source has undefined behaviour unless this holds. */
    void (*require)(void *context, Term condition);
    /* The first thing that was not modelled, or NULL. After it, results mean nothing, but have the right
     * shape.
     */
    const char *unsupported;
    const Function *function;  /* or NULL, and then a dereferenceable pointer may be null */
    const struct FlatGpu *gpu; /* or NULL, and then only address space 0 is modelled */
    bool fuses;                /* llvm.fmuladd rounds once */
    bool roots_pass_integers;  /* a likely guess, where provenance allows other objects too */
    bool varies_undef; /* each undef is a new variable, and not 0: for a run that must rest on no choice */
} Flat;

/* AMDGPU's address spaces. */
enum {
    SPACE_FLAT,
    SPACE_GLOBAL,
    SPACE_REGION,
    SPACE_GROUP,
    SPACE_CONSTANT,
    SPACE_PRIVATE,
    SPACE_CONSTANT32,
    SPACE_COUNT
};

typedef struct FlatGpu {
    Term high_halves[SPACE_COUNT];       /* of the flat addresses of each space whose pointers have 32 bits */
    bool flushes_floats, flushes_others; /* denormal operands and results become zeros */
} FlatGpu;

/* Where a lane lies in memory. */
typedef struct {
    const Type *type;
    uint32_t width;
    uint64_t bit_offset;
} LaneShape;

typedef VEC(LaneShape) LaneShapes;

/* Empty for void, and, with `unsupported` set, for a type that is scalable or has too many lanes. */
LaneShapes flat_shapes(Flat *flat, const Type *type);
/* Of any operand, constants and their expressions too. */
FlatValue flat_operand(Flat *flat, const Value *value);
/* Whether flat_compute is for it: all but phis, terminators, allocas, accesses, fences, pads, and calls of
 * anything but an intrinsic that only computes or only hints. */
bool flat_computes(const Instruction *inst);
FlatValue flat_compute(Flat *flat, const Instruction *inst);
/* The LangRef both orders the zeros of minnum and maxnum and lets them give either. They give the first, as
 * llc's code does. */
bool flat_picks_either_zero(const Instruction *inst);
/* The value under noundef, nonnull, range, align and dereferenceable: as attributes, and as a load's
 * metadata. */
FlatValue flat_promised(Flat *flat, FlatValue value, const AttrSet *attrs);
FlatValue flat_loaded(Flat *flat, FlatValue value, const Instruction *load);
/* The byte at `offset` of a constant with a final initializer, or false if it is padding or outside. */
bool flat_initial_byte(Flat *flat, const Global *global, uint64_t offset, Term *byte);
/* Why no function with this one's attributes can be run so, such as strictfp or flushed denormals; or NULL.
 */
const char *flat_obstacle(Arena *arena, const Function *function);
/* The same for a kernel, which also gives all of `gpu` but the apertures. */
const char *flat_gpu_obstacle(Arena *arena, Terms *terms, const Function *kernel, FlatGpu *gpu);

/* A routine of libm or of the compiler's runtime that a code generator calls in place of an instruction or an
 * intrinsic, such as fmod, floor or __udivti3. Its arguments and result are integers or floats. */
typedef struct {
    const char *name;
    bool takes_floats, gives_float;
    uint32_t argument_count, argument_width, result_width;
} Routine;

/* NULL if there is none of that name. */
const Routine *routine_named(Str name);
/* Whether a code generator may call it for the instruction, if the types suit. */
bool routine_stands_for(const Routine *routine, const Instruction *inst);
/* The very term that flat_compute makes for the operation that it stands for. `*is_defined` is set to the
 * condition under which it does not trap. */
Term routine_result(Terms *terms, const Routine *routine, const Term *arguments, Term *is_defined);

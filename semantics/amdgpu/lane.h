/* semantics/amdgpu/lane.h: what a kernel does in one arbitrary lane of an arbitrary wave, as terms. What the
 * other lanes put into a mask is arbitrary, so each real run is among those of the model. */
#pragma once

#include "semantics/amdgpu/kernel.h"
#include "smt/term.h"

/* All memory has 64-bit flat addresses here. An address in group or private memory is the concatenation of
 * that aperture and the 32-bit offset; a private one is this lane's own. */
typedef enum { REACH_FLAT, REACH_GLOBAL, REACH_GROUP, REACH_PRIVATE } GpuReach;

typedef struct {
    Term address;
    uint32_t size, align; /* in bytes; the instruction goes wrong without that alignment */
    GpuReach reach;
    bool is_scalar; /* made once for the wave, whatever exec holds, through a cache that stores do not update
                     */
    bool is_coherent; /* glc */
    bool is_atomic;   /* the instruction's load and store are one step */
} GpuAccess;

typedef struct GpuLaunch GpuLaunch;

/* All that is outside the registers. A lane that is not active makes scalar accesses only. */
typedef struct {
    Terms *terms;
    void *context;
    Term (*load)(void *context, GpuAccess access);
    void (*store)(void *context, GpuAccess access, Term value);
    /* Of a symbol in global memory, or of an LDS variable that the linker places. 64 bits. */
    Term (*address)(void *context, const AsmSymbol *symbol);
    Term (*arbitrary)(void *context, uint32_t width);
    /* The kernel goes wrong unless this holds: a scratch descriptor, m0 or flat_scratch that is not set up.
     */
    void (*require)(void *context, Term condition, const char *what);
    const GpuLaunch *launch;
} GpuWorld;

/* The unknowns of one launch: ids, apertures, the arguments, and what the runtime puts in its packets. It
 * lives in `arena`. `axiom` is told what holds of each variable, such as an id's range or a pointer's
 * alignment. */
GpuLaunch *gpu_launch_new(Arena *arena, Terms *terms, const GpuKernel *kernel, const Function *function,
                          void (*axiom)(void *context, Term variable, Term fact), void *context);
/* The high 32 bits of flat addresses in REACH_GROUP or REACH_PRIVATE. */
Term gpu_aperture(const GpuLaunch *launch, GpuReach reach);
/* The bytes at a constant place in the kernel's arguments, hidden ones included, the dispatch packet or the
 * queue. They never change. NO_TERM for any other address. A lane's loads come here before they go to `load`.
 */
Term gpu_launch_bytes(const GpuLaunch *launch, Term address, uint32_t size);
/* Where an argument of the function lies. */
Term gpu_argument_address(const GpuLaunch *launch, uint32_t index);
/* The result of llvm.amdgcn.workitem.id.x, workgroup.id.y, dispatch.ptr, implicitarg.ptr and their kin;
 * NO_TERM for any other name. */
Term gpu_launch_value(const GpuLaunch *launch, Str intrinsic);

/* A lane's state is so many terms, each of one width throughout: the registers, this lane's bit of each
 * possible mask, and whatever else is tracked. The caller may replace any by a term that is equal to it, or
 * by a variable. */
uint32_t gpu_cell_count(const GpuKernel *kernel);
/* As the descriptor says. The lane is active. */
void gpu_lane_start(const GpuWorld *world, const GpuKernel *kernel, Term *cells);
/* The cell that holds this lane's bit of exec. It must be a constant at each step. */
uint32_t gpu_active_cell(const GpuKernel *kernel);
Term gpu_some_lane_is_active(Terms *terms, const GpuKernel *kernel, const Term *cells);
/* Runs any instruction but an unsupported one. Gives a branch's condition, or NO_TERM. */
Term gpu_lane_step(const GpuWorld *world, const GpuKernel *kernel, Term *cells, uint32_t statement);

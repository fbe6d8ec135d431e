/* semantics/amdgpu/lane_state.h: the cells of a lane and the unknowns of a launch. For this folder only.
 *
 * A pair of SGPRs that may be a mask has two bits beside its data. One is this lane's. The other is that of a
 * lane that was never launched, as in the last wave of a group: that one must not reach memory.
 * A VGPR may have a bit that, where it is true, says that all active lanes hold this lane's value.
 * A VGPR that SGPRs are spilled to has a slot for each lane that is named, and so has the place in the frame
 * that it is spilled to in turn. */
#pragma once

#include "semantics/amdgpu/alu.h"
#include "semantics/amdgpu/arguments.h"

typedef enum { OWN_LANE, IDLE_LANE, VIEW_COUNT } LaneView;

/* A scalar value. Of half a pair, the bits count only if their lane lies in that half. */
typedef struct {
    Term data, bits[VIEW_COUNT];
} Scalar;

enum { SLOT_CELLS = 1 + VIEW_COUNT };

typedef struct {
    uint32_t offset;
    uint32_t cell; /* this lane's value; the slots follow */
} FrameSpill;

/* Each gives a cell, or 0 if there is none. Cell 0 is this lane's bit of exec. */
typedef struct LaneLayout {
    uint32_t cell_count;
    uint32_t data[REG_COUNT];
    uint32_t bits[REG_V0 / 2];
    uint32_t uniform[VGPR_COUNT], slots[VGPR_COUNT];
    uint64_t slot_lanes, high_slots; /* the lanes that have slots, and those that hold high halves */
    VEC(FrameSpill) spills;
} LaneLayout;

typedef struct {
    Term whole;
    uint32_t index; /* of the byte in it */
} LaunchByte;

typedef struct {
    Term base;
    uint32_t size;
    LaunchByte *bytes;
} LaunchSegment;

/* Identities between terms, which keep what the code splits in the form that the source has. */
typedef struct {
    IntMap wholes;    /* by a high and a low half, their concatenation */
    IntMap carries;   /* by a carry, the LowSum that it is of */
    IntMap half_bits; /* by a bit of a mask, what it is in each half */
} Identities;

struct GpuLaunch {
    Arena *arena;
    Terms *terms;
    const Function *function;
    Term facts[FACT_COUNT];
    Term items[3], lanes[VIEW_COUNT];
    Term preloads[PRELOAD_COUNT];
    Term exec;
    Term table; /* of the addresses of symbols, by their index */
    LaunchSegment segments[PACKET_COUNT];
    Identities *identities;
};

typedef struct {
    Terms *t;
    const GpuWorld *world;
    const GpuLaunch *launch;
    const GpuKernel *kernel;
    const LaneLayout *layout;
    const GpuDecoded *d;
    Term *cells;
} Lane;

static inline bool lane_is_active(const Lane *l) { return term_is_true(l->t, l->cells[0]); }
static inline Term lane_arbitrary(const Lane *l, uint32_t width) {
    return l->world->arbitrary(l->world->context, width);
}
static inline uint32_t slot_count(const LaneLayout *layout) {
    return (uint32_t)__builtin_popcountll(layout->slot_lanes);
}

/* lane_layout.c: the place in the frame that a whole wave spills to or reloads from, or NULL. */
const FrameSpill *lane_spill_of(const LaneLayout *layout, const GpuDecoded *d);

/* lane_register.c */
Term lane_joined(const Lane *l, Term high, Term low);
void lane_note_whole(const Lane *l, Term high, Term low, Term whole);
/* Of 32 bits for each of the operand's registers. */
Term lane_read(const Lane *l, const GpuOperand *operand);
Scalar lane_read_scalar(const Lane *l, const GpuOperand *operand);
/* Bits that are NO_TERM are taken from the data. */
void lane_write_scalar(const Lane *l, const GpuOperand *operand, Scalar value);
/* `value` is NO_TERM if the lane is not active. */
void lane_write_vector(const Lane *l, const GpuOperand *operand, Term value, Term is_uniform);
Term lane_is_uniform(const Lane *l, const GpuOperand *operand);
void lane_forget_slots(const Lane *l, uint32_t first_cell);
/* Whether `term` chooses between two terms, of which one is a constant. */
bool lane_is_choice(Terms *t, Term term, Term *condition, Term arms[2]);

/* lane_memory.c */
void lane_access(const Lane *l);

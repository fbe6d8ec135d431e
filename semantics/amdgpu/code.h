/* semantics/amdgpu/code.h: the inside of a kernel: its descriptor and its decoded instructions. For this
 * folder only. */
#pragma once

#include "semantics/amdgpu/lane.h"

/* One numbering for all registers. The SGPRs come first. */
enum {
    REG_FLAT_SCRATCH = 104,
    REG_VCC = 106,
    REG_EXEC = 108,
    REG_M0 = 110,
    REG_SCC,
    REG_V0,
    VGPR_COUNT = 256,
    REG_COUNT = REG_V0 + VGPR_COUNT,
};

/* The lines of an .amdhsa_kernel block. Those that enable SGPRs come first, in the order of the registers. */
typedef enum {
    SET_SCRATCH_BUFFER,
    SET_DISPATCH_POINTER,
    SET_QUEUE_POINTER,
    SET_ARGUMENT_POINTER,
    SET_DISPATCH_ID,
    SET_FLAT_SCRATCH_INIT,
    SET_PRIVATE_SIZE,
    SET_GROUP_X,
    SET_GROUP_Y,
    SET_GROUP_Z,
    SET_GROUP_INFO,
    SET_WAVE_OFFSET,
    PRELOAD_COUNT,
    SET_ITEM_IDS = PRELOAD_COUNT,
    SET_USER_SGPRS,
    SET_GROUP_BYTES,
    SET_PRIVATE_BYTES,
    SET_ARGUMENT_BYTES,
    SET_DYNAMIC_STACK,
    SET_NEXT_VGPR,
    SET_NEXT_SGPR,
    SET_RESERVE_VCC,
    SET_RESERVE_FLAT_SCRATCH,
    SET_RESERVE_XNACK,
    SET_DENORMALS_32,
    SET_DENORMALS_16_64,
    SET_ROUNDING_32, /* from here on, only the default is modelled */
    SET_ROUNDING_16_64,
    SET_DX10_CLAMP,
    SET_IEEE_MODE,
    SET_HALF_OVERFLOW,
    SET_FIRST_EXCEPTION,
    SETTING_COUNT = SET_FIRST_EXCEPTION + 7,
} GpuSetting;

/* The bits of a denormal mode. */
enum { KEEPS_DENORMAL_INPUTS = 1, KEEPS_DENORMAL_RESULTS = 2 };

typedef struct GpuDescriptor {
    uint32_t settings[SETTING_COUNT];
    struct {
        uint32_t first, count; /* no registers unless it is enabled */
    } preloads[PRELOAD_COUNT];
    uint32_t version;     /* of the code object */
    const char *odd_mode; /* or NULL: a float mode that is not modelled */
} GpuDescriptor;

typedef enum {
    ARG_NONE,
    ARG_REGISTER,
    ARG_NUMBER,
    ARG_SYMBOL,      /* a half of the address of `symbol` plus `number` */
    ARG_TABLE_ENTRY, /* a half of the address of a place that holds the address of `symbol` */
    ARG_GROUP_BASE,
    ARG_PRIVATE_BASE,
    ARG_BASES, /* the top 16 bits of both, the group's above */
} GpuOperandKind;

/* The bits of a register that count. A zeroed one is all of them. */
typedef struct {
    uint8_t low, width;
} GpuField;

typedef struct {
    GpuOperandKind kind;
    char type;             /* see GpuRow */
    uint32_t first, count; /* registers; other kinds have a count of dwords too */
    uint64_t number;
    const AsmSymbol *symbol;
    AsmModifier modifier;
    bool is_high, is_literal, is_absolute, is_sign_extended;
    bool keeps_rest;                   /* of a result: what lies outside its field */
    bool is_negated[2], takes_high[2]; /* for the low and the high half of a packed result */
    GpuField field;
} GpuOperand;

/* What an instruction writes, and then what it reads. An access has its address in IN_A and its data in IN_B.
 * IN_C is the second datum of a pair, or what an exchange compares with. */
typedef enum {
    OUT_RESULT,
    OUT_FLAG, /* scc or a mask */
    OUT_COPY, /* the saved exec of a saveexec; the exec of a v_cmpx */
    IN_A,
    IN_B,
    IN_C,
    IN_FLAG,
    IN_BASE,
    IN_OFFSET,
    ROLE_COUNT,
} GpuRole;

typedef enum {
    UNIT_CONTROL,
    UNIT_SCALAR,
    UNIT_VECTOR,
    UNIT_READ_LANE,
    UNIT_READ_FIRST_LANE,
    UNIT_WRITE_LANE,
    UNIT_SCALAR_MEMORY,
    UNIT_FLAT,
    UNIT_GLOBAL,
    UNIT_BUFFER,
    UNIT_LDS,
} GpuUnit;

typedef struct {
    bool loads, stores; /* an atomic does both, and a cache invalidation neither */
    bool is_signed, is_coherent;
    bool is_address_64;  /* a buffer's addr64 */
    uint32_t size;       /* of each part */
    uint32_t part_count; /* 2 for ds_read2 and ds_write2 */
    int64_t offsets[2];
    Term (*update)(Terms *, Term old, Term data); /* of an atomic */
} GpuTransfer;

typedef enum { COUNTER_VM, COUNTER_LGKM, COUNTER_COUNT } GpuCounter;

enum { NO_WAIT = UINT8_MAX };

/* The last word of a descriptor for addr64: dwords, at addresses that are translated. */
enum { PLAIN_BUFFER_FORMAT = 0x0100f000 };

/* An operand whose register is as many further on as some bits of m0 say. */
typedef struct {
    GpuRole role;
    uint32_t mask;  /* 0 if there is no such operand */
    uint32_t count; /* of the registers that it may reach: they are allotted, and no load of one is pending */
} GpuIndex;

typedef struct GpuDecoded {
    GpuUnit unit;
    uint32_t statement;
    uint32_t successors[2]; /* the next and the target, as places in the code; or NO_STATEMENT */
    const struct GpuRow *row;
    GpuOperand operands[ROLE_COUNT];
    Predicate predicate;
    bool clamps;
    bool branches_on_zero;
    bool is_in_sequence; /* it has its meaning only after the instruction before it, as after s_getpc_b64 */
    GpuIndex index;
    uint32_t wait_states;
    uint8_t waits[COUNTER_COUNT]; /* how many accesses may still be pending after it, or NO_WAIT */
    GpuTransfer transfer;
    bool must_avoid_lds;  /* a flat access that is waited for as if it were global */
    bool is_whole_wave;   /* exec is all ones on every path to it */
    bool may_read_a_mask; /* as opposed to numbers alone */
} GpuDecoded;

typedef struct GpuCode {
    VEC(GpuInstruction) instructions; /* those that the entry reaches, which is the first */
    IntMap places;                    /* by statement, one more than its place among them */
    uint32_t sgpr_count, vgpr_count;  /* past the last that is named */
    GpuDoubt unwaited;
    struct LaneLayout *layout;
} GpuCode;

static inline bool is_vgpr(const GpuOperand *operand) {
    return operand->kind == ARG_REGISTER && operand->first >= REG_V0;
}
static inline bool is_sgpr(const GpuOperand *operand) {
    return operand->kind == ARG_REGISTER && operand->first < REG_V0;
}
static inline GpuOperand register_operand(uint32_t first, uint32_t count) {
    return (GpuOperand){ARG_REGISTER, count == 2 ? 'l' : 'i', .first = first, .count = count};
}
static inline bool operands_overlap(const GpuOperand *a, const GpuOperand *b) {
    return a->kind == ARG_REGISTER && b->kind == ARG_REGISTER && a->first < b->first + b->count &&
           b->first < a->first + a->count;
}
static inline bool operand_covers(const GpuOperand *operand, uint32_t first, uint32_t count) {
    GpuOperand other = register_operand(first, count);
    return operands_overlap(operand, &other);
}
static inline bool is_vector_alu(const GpuDecoded *d) {
    return d->unit >= UNIT_VECTOR && d->unit <= UNIT_WRITE_LANE;
}
static inline bool is_vector_memory(const GpuDecoded *d) {
    return d->unit >= UNIT_FLAT && d->unit <= UNIT_BUFFER;
}
static inline bool is_present(const GpuOperand *operand) { return operand->kind != ARG_NONE; }
/* The registers that an operand may stand for. */
static inline GpuOperand operand_span(const GpuDecoded *d, GpuRole role) {
    GpuOperand span = d->operands[role];
    if (d->index.mask && d->index.role == role && d->index.count > span.count) span.count = d->index.count;
    return span;
}
static inline uint32_t gpu_setting(const GpuKernel *kernel, GpuSetting which) {
    return kernel->descriptor->settings[which];
}

/* descriptor.c: gives an obstacle, or NULL. */
const char *gpu_read_descriptor(Arena *arena, GpuKernel *kernel);
/* kernel.c: "v3", "vcc_lo". */
const char *gpu_register_name(Arena *arena, uint32_t reg);
/* indexing.c: the instruction as it is under one index. */
GpuDecoded gpu_at_index(const GpuDecoded *d, uint32_t index);
/* waits.c: finds `unwaited` and each `must_avoid_lds`. */
void gpu_study_waits(Arena *arena, const GpuKernel *kernel);
/* hazard.c */
GpuDoubt gpu_hazard_doubt(Arena *arena, const GpuKernel *kernel);
/* lane_layout.c: finds `layout` and each `is_whole_wave` and `may_read_a_mask`. */
void gpu_lay_out_lane(Arena *arena, const GpuKernel *kernel);
/* access.c: the alignment that each part of an access needs, where it lands in that memory. */
uint32_t gpu_needed_alignment(const GpuKernel *kernel, const GpuDecoded *d, GpuReach reach);

/* backends/shared/mir.h: machine IR, for any target. It is not in SSA form. Physical registers and the flags
 * are live only within a block: one that is read before it is written holds what came with the block. */
#pragma once

#include "backends/shared/fault.h"
#include "ir/ir.h"

/* Those below FIRST_VIRTUAL are the target's. */
typedef uint32_t Reg;
enum { NO_REG = 0, FIRST_VIRTUAL = 64, MIR_BANK_LIMIT = 2, MIR_OPERAND_LIMIT = 3 };
typedef VEC(Reg) Regs;
/* Of physical registers. */
typedef uint64_t RegSet;
#define REG_BIT(reg) ((RegSet)1 << (reg))

typedef enum { MIR_ABSENT, MIR_REGISTER, MIR_IMMEDIATE, MIR_MEMORY, MIR_SYMBOL } MirOperandKind;

/* In memory, it lies at symbol + slot + reg + index * scale + number, of which any may be absent. */
typedef struct {
    MirOperandKind kind;
    uint8_t size, scale; /* the size is in bytes */
    Reg reg, index;
    uint32_t slot;
    int64_t number;
    const char *symbol;
} MirOperand;

typedef enum {
    MIR_SETS_FLAGS = 1,
    MIR_READS_FLAGS = 2,
    MIR_HAS_EFFECT = 4, /* it stays, and no load moves past it */
    MIR_CALLS = 8,      /* it clobbers the registers that a callee need not keep */
    MIR_LOADS = 16,     /* the low bytes of its second operand become its first */
    MIR_OFFSETS = 32,   /* its second operand becomes the address of its first */
    MIR_FIRST_TARGET_TRAIT = 64,
} MirTrait;

typedef struct {
    const char *spelling;
    /* A letter for each operand: r is read, w is written, x is both. A capital may be in memory. */
    const char *roles;
    uint32_t traits;
} MirOpcode;

/* From its first operand to its second. What lies above their size becomes arbitrary. It keeps the flags. */
extern const MirOpcode mir_copy;

typedef struct MirBlock MirBlock;

typedef struct {
    const MirOpcode *opcode;
    MirOperand operands[MIR_OPERAND_LIMIT];
    RegSet reads, writes; /* besides the operands */
    uint8_t condition;
    bool is_ordered; /* a volatile or atomic access */
    MirBlock *pad;   /* where a call unwinds to; only copies out of physical registers follow it */
} MirInst;

typedef VEC(MirInst *) MirCode;
typedef VEC(MirBlock *) MirBlocks;

typedef enum {
    MIR_DEAD_END, /* never reached */
    MIR_LEAVE,    /* the last instruction leaves the function */
    MIR_JUMP,     /* to the first successor; any other is a landing pad */
    MIR_BRANCH,   /* to the first successor if the flags meet the condition, or else to the second */
    MIR_COMPUTED, /* the last instruction jumps to one of the successors */
} MirEnding;

typedef struct {
    MirBlock *to;
    double weight; /* its probability, after mir_analyze_flow */
} MirEdge;

typedef struct MirLoop {
    struct MirLoop *parent;
    MirBlock *header;
    MirBlocks blocks; /* those of inner loops too, in order */
    double trips;
} MirLoop;

struct MirBlock {
    uint32_t label; /* never changes */
    uint32_t index; /* in the function's list */
    MirCode code;
    MirEnding ending;
    uint8_t condition;
    VEC(MirEdge) successors;
    MirBlocks predecessors; /* one for each edge */
    const Block *source;    /* the IR block that starts here, or NULL */
    bool is_pinned;         /* data or an exception table names it */
    bool is_join;           /* its source has several predecessors */
    bool is_weighed;        /* the weights of its edges are known, not guessed */
    bool is_cold, is_aligned;
    double frequency; /* for each run of the function */
    MirLoop *loop;    /* the innermost, or NULL */
};

/* How far the allocator has cut a register's life up. */
typedef enum {
    STAGE_WHOLE,
    STAGE_OUTSIDE_LOOPS, /* what is left when its loops have registers of their own */
    STAGE_IN_BLOCK,
    STAGE_MOMENTARY, /* lives for one instruction, and must have a register */
    STAGE_IN_MEMORY,
} MirStage;

typedef struct {
    uint8_t bank, size;
    MirStage stage;
    Reg home;            /* the register in memory that all pieces of one value share, or NO_REG */
    const MirLoop *loop; /* for which it was split off, or NULL */
} MirVirtual;

typedef struct {
    uint64_t size, align;
    int64_t offset; /* from the stack pointer on entry */
    bool is_placed;
} MirSlot;

typedef struct {
    Arena *arena;
    BackendFaults faults;
    MirBlocks blocks;          /* the entry is first */
    VEC(MirVirtual) registers; /* by Reg */
    VEC(MirSlot) slots;        /* the first stands for none */
    uint32_t label_count;
    RegSet used; /* the physical registers that the allocator gave out */
} MirFunction;

MirFunction mir_start(Arena *arena, BackendFaults faults);
MirBlock *mir_add_block(MirFunction *function);
void mir_add_edge(MirFunction *function, MirBlock *from, MirBlock *to, double weight);
Reg mir_add_register(MirFunction *function, uint8_t bank);
uint32_t mir_add_slot(MirFunction *function, uint64_t size, uint64_t align);
MirInst *mir_new_copy(MirFunction *function, Reg from, Reg to, uint8_t size);
void mir_insert(MirFunction *function, MirBlock *block, uint32_t position, MirInst *inst);
/* Closes the gaps where instructions were set to NULL. */
void mir_compact(MirBlock *block);

/* One mention of a register by an operand. */
typedef struct {
    Reg *reg;
    uint8_t size;
    bool is_read, is_written;
    MirOperand *foldable; /* the operand, if it is the register and could be memory instead */
} MirMention;

typedef struct {
    MirMention items[2 * MIR_OPERAND_LIMIT];
    uint32_t count;
} MirMentions;

MirMentions mir_mentions(MirInst *inst);
/* Whether it matters beyond the registers and flags that it writes. */
bool mir_has_effect(const MirInst *inst);
bool mir_has_memory_operand(const MirInst *inst);

static inline bool is_virtual(Reg reg) { return reg >= FIRST_VIRTUAL; }
static inline bool mir_is_copy(const MirInst *inst) { return inst->opcode == &mir_copy; }
static inline bool mir_repeats(const MirFunction *function, BackendFault fault) {
    return function->faults >> fault & 1;
}
static inline MirOperand in_register(Reg reg, uint8_t size) {
    return (MirOperand){.kind = MIR_REGISTER, .reg = reg, .size = size};
}
static inline MirOperand immediate(int64_t number) {
    return (MirOperand){.kind = MIR_IMMEDIATE, .number = number};
}
static inline MirOperand at_register(Reg base, int64_t offset) {
    return (MirOperand){.kind = MIR_MEMORY, .reg = base, .number = offset};
}
static inline MirOperand at_slot(uint32_t slot, int64_t offset) {
    return (MirOperand){.kind = MIR_MEMORY, .slot = slot, .number = offset};
}
static inline MirOperand sized(MirOperand operand, uint8_t size) {
    operand.size = size;
    return operand;
}

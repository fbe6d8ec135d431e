/* backends/amdgpu/code.h: a kernel's machine code, as one list with labels. Its registers are virtual words
 * of 32 bits, of which neighbours may form a tuple. The shared machine IR has no room for tuples, nor for so
 * many operands and registers. */
#pragma once

#include "backends/amdgpu/generate.h"

enum { GCN_OPERAND_LIMIT = 5, GCN_SCALAR_LIMIT = 100, GCN_VECTOR_LIMIT = 256, GCN_NO_WAIT = 255 };

typedef enum { WORD_ABSENT, WORD_CONSTANT, WORD_SCALAR, WORD_VECTOR, WORD_NAMED } WordKind;

/* An operand. A constant of two words is sign-extended. */
typedef struct {
    WordKind kind;
    uint8_t count;
    bool is_negated; /* as a float */
    uint32_t number; /* a constant's bits, or the first register: virtual, and after allocation physical */
    const char *name;
} Word;

typedef enum {
    UNIT_SCALAR,
    UNIT_VECTOR,
    UNIT_SCALAR_MEMORY,
    UNIT_VECTOR_MEMORY,
    UNIT_FLAT,
    UNIT_LDS,
    UNIT_LABEL,
    UNIT_JUMP,
    UNIT_BRANCH,
    UNIT_END,
    UNIT_DRAIN, /* nothing but a wait for all accesses */
} GcnUnit;

typedef struct {
    GcnUnit unit;
    const char *name, *modifiers;
    Word operands[GCN_OPERAND_LIMIT];
    uint32_t written; /* how many of the first operands */
    uint32_t label, station;
    bool has_effect, is_copy;
    bool bounds_retry;                            /* the label or the branch of a loop within one station */
    bool serves_next;                             /* through scc, vcc or the mode */
    bool reads_vcc;                               /* without naming it */
    uint8_t vector_wait, other_wait, idle_states; /* before it: vmcnt, lgkmcnt, and s_nop */
} GcnInst;

typedef struct {
    WordKind bank;
    uint32_t first, count; /* its tuple */
    uint32_t bits;         /* those above are zero */
    bool is_input;         /* the hardware puts it at `place` */
    uint32_t place;
    const GcnInst *test; /* or NULL: the comparison whose scc it holds */
} VirtualWord;

typedef VEC(uint32_t) Stations;

typedef struct {
    Arena *arena;
    AmdgpuChip chip;
    BackendFaults faults;
    VEC(GcnInst *) list;
    VEC(VirtualWord) words;
    uint32_t label_count, station;       /* the second is given to new instructions */
    VEC(Stations) lane_successors;       /* by station: where one lane may go next */
    uint32_t scalar_count, vector_count; /* after allocation */
} GcnCode;

static inline Word word_constant(uint32_t bits) { return (Word){WORD_CONSTANT, 1, .number = bits}; }
static inline Word word_named(const char *name) { return (Word){WORD_NAMED, 1, .name = name}; }
static inline bool word_is(Word word, uint32_t bits) {
    return word.kind == WORD_CONSTANT && word.number == bits;
}
static inline bool word_is_register(Word word) {
    return word.kind == WORD_SCALAR || word.kind == WORD_VECTOR;
}
static inline bool word_is_literal(Word word) { return word.kind == WORD_CONSTANT && word.number + 16 > 80; }
static inline Word word_part(Word tuple, uint32_t index) {
    return (Word){tuple.kind, 1, .number = tuple.number + index};
}
static inline bool words_overlap(Word a, Word b) {
    return word_is_register(a) && a.kind == b.kind && a.number < b.number + b.count &&
           b.number < a.number + a.count;
}
static inline bool gcn_repeats(const GcnCode *code, BackendFault fault) { return code->faults >> fault & 1; }
static inline bool gcn_jumps(const GcnInst *inst) {
    return inst->unit == UNIT_JUMP || inst->unit == UNIT_BRANCH;
}
static inline bool gcn_falls_through(const GcnInst *inst) {
    return inst->unit != UNIT_JUMP && inst->unit != UNIT_END;
}

/* ---- code.c ---- */

typedef struct {
    Word items[GCN_OPERAND_LIMIT];
} Words;

Word gcn_register(GcnCode *code, WordKind bank, uint32_t count);
/* As it stands. One that writes no register has an effect. */
GcnInst *gcn_emit(GcnCode *code, GcnUnit unit, const char *name, uint32_t written, Words operands);
#define GCN_EMIT(code, unit, name, written, ...) gcn_emit(code, unit, name, written, (Words){{__VA_ARGS__}})
GcnInst *gcn_control(GcnCode *code, GcnUnit unit, const char *name, uint32_t label);
void gcn_drain(GcnCode *code);
/* Makes the instructions from `start` on stay if the last one does. */
void gcn_bind(GcnCode *code, uint32_t start);
void gcn_copy(GcnCode *code, Word to, Word from);
/* The words as one tuple of that bank, copied if need be. */
Word gcn_gather(GcnCode *code, WordKind bank, const Word *words, uint32_t count);
Word gcn_in_vector(GcnCode *code, Word word);
/* Each moves to registers what one instruction could not read together. The last source is moved last. */
Words gcn_vector_sources(GcnCode *code, Words sources);
Words gcn_scalar_sources(GcnCode *code, Words sources);
/* An instruction with a new result of `count` words. */
Word gcn_compute(GcnCode *code, GcnUnit unit, const char *name, WordKind bank, uint32_t count, Words sources);
#define GCN_SCALAR(code, name, count, ...) \
    gcn_compute(code, UNIT_SCALAR, name, WORD_SCALAR, count, (Words){{__VA_ARGS__}})
#define GCN_VECTOR(code, name, count, ...) \
    gcn_compute(code, UNIT_VECTOR, name, WORD_VECTOR, count, (Words){{__VA_ARGS__}})
#define GCN_MASK(code, name, ...) gcn_compute(code, UNIT_VECTOR, name, WORD_SCALAR, 2, (Words){{__VA_ARGS__}})

/* ---- tidy.c, allocate.c, waits.c, hazards.c and print.c, in the order in which they run ---- */

/* Gives, for each virtual word, whether anything still reads it. */
const bool *gcn_remove_dead_code(GcnCode *code);
void gcn_straighten_jumps(GcnCode *code);
/* Closes the gaps where instructions were set to NULL. */
void gcn_compact(GcnCode *code);
/* The bank that has too few registers, or WORD_ABSENT. */
WordKind gcn_allocate(GcnCode *code, uint32_t vector_limit);
void gcn_insert_waits(GcnCode *code);
void gcn_pad_hazards(GcnCode *code);
/* Whether each jump is sure to reach its label. */
bool gcn_jumps_reach(const GcnCode *code);
void gcn_print(const GcnCode *code, uint32_t function, Text *out);

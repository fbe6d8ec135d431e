/* backends/x86_64/routine.h: one function on its way from selection to text, and the stages that it passes.
 */
#pragma once

#include "backends/x86_64/generate.h"
#include "backends/x86_64/opcodes.h"

enum { STACK_ALIGN = 16, WORD_BYTES = 8, WORD_BITS = 64 };

typedef VEC(const Global *) Globals;

/* What the functions of a module share. */
typedef struct {
    const Module *module;
    const GenerateOptions *options;
    Text *out;
    Diag *diag;
    IntMap addressed; /* the blocks that a blockaddress names */
    /* Those that exception tables reach through a pointer in data. */
    Globals personalities, type_infos;
} Generation;

typedef struct {
    const MirBlock *owner;
    VEC(uint32_t) edges; /* for each entry, which of the owner's successors */
} JumpTable;

typedef struct {
    uint64_t bits;
    uint8_t size;
} PooledFloat;

typedef struct {
    const Instruction *alloca;
    uint32_t slot;
} StaticAlloca;

typedef struct {
    Generation *generation;
    const Function *source;
    bool is_plain;
    MirFunction mir;
    VEC(JumpTable) tables;
    VEC(PooledFloat) pool;
    VEC(StaticAlloca) allocas;
    Globals type_infos;      /* by type id - 1; NULL catches all */
    uint32_t save_area;      /* the slot of a variadic function's registers, or 0 */
    uint32_t outgoing_bytes; /* at the bottom of the frame, for stack arguments */
    bool moves_stack;        /* so rbp holds the frame, and each call makes its own room */
    bool calls_twice_returning;
    /* Once the frame is laid out: */
    RegSet saved;
    int64_t frame_bytes; /* from rsp in the body to rsp on entry */
} Routine;

/* select.c. False after an error. */
bool routine_select(Routine *routine);
/* peephole.c, after allocation. */
void routine_polish(Routine *routine);

/* frame.c. False if the frame is too large for a displacement. */
bool routine_lay_out_frame(Routine *routine);
void routine_print_prologue(const Routine *routine);
/* Prints what leaves the function between these two. */
void routine_print_epilogue(const Routine *routine);
void routine_resume_frame(const Routine *routine);

/* print.c */
void routine_print(Routine *routine);
const char *generated_register_name(Reg reg, uint8_t size);
/* A label of the function, such as .LBB3_7. */
const char *routine_label(const Routine *routine, const char *stem, uint32_t number);

/* unwind.c */
typedef VEC(const MirInst *) CallList;
/* Counts from 1. */
uint32_t routine_type_id(Routine *routine, const Value *type_info);
/* Whether a type info is a global or null, as the tables need. */
bool is_type_info(const Value *value);
void routine_print_personality(const Routine *routine);
/* Call number N of the function's lies between the labels .Lcall N and .Lreturn N, if it has a pad. */
void routine_print_exception_table(Routine *routine, const CallList *calls);
void generation_print_stubs(const Generation *generation);

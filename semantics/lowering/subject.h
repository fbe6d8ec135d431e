/* semantics/lowering/subject.h: a function and its assembly, as both the proof and the trials see them. */
#pragma once

#include "semantics/amdgpu/kernel.h"
#include "semantics/assembly/linkage.h"
#include "semantics/lowering/lowering.h"
#include "semantics/x86_64/abi.h"

struct Lowering {
    const Module *module;
    const Assembly *assembly;
    const SymbolMap *symbols;
    MachineKind machine;
    X86Abi abi;
    const char *obstacle;    /* or NULL: why nothing in the file can be proved */
    IntMap function_entries; /* the statements at which functions start */
};

/* Where an alloca is taken to lie. That is the source's choice, so a wrong guess can only spoil a proof. */
typedef struct {
    const Instruction *alloca;
    uint64_t size;
    bool is_placed;
    int64_t offset; /* from rsp on entry */
} Placement;

typedef struct {
    Arena *arena;
    const Lowering *lowering;
    const Function *function;
    AbiSignature signature;    /* on x86-64 */
    const GpuKernel *kernel;   /* on AMDGPU */
    uint32_t entry;            /* the first statement */
    IntMap instructions;       /* by statement, those that were decoded */
    VEC(Placement) placements; /* one for each alloca of fixed size in the entry block */
    const CheckOptions *options;
    CheckStats *stats;
    Meter *meter;
    double deadline;
} Subject;

static inline const X86Instruction *subject_instruction(Subject *subject, uint32_t statement) {
    X86Instruction *instruction = intmap_get_pointer(&subject->instructions, statement);
    if (instruction) return instruction;
    instruction = NEW(subject->arena, X86Instruction);
    *instruction = x86_decode(subject->arena, subject->lowering->assembly, statement);
    intmap_put_pointer(subject->arena, &subject->instructions, statement, instruction);
    return instruction;
}

/* Where a switch goes on that value. */
static inline const Block *case_of(const Instruction *branch, Bits value) {
    for (uint32_t i = 2; i < branch->operands.count; i += 2)
        if (bits_equal(as_constant(inst_operand(branch, i))->bits, value))
            return as_block(inst_operand(branch, i + 1));
    return as_block(inst_operand(branch, 1));
}

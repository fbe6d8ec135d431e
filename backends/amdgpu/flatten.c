/* Inlines every call of a defined function, so that a kernel needs no stack and no calling convention. */
#include "backends/amdgpu/plan.h"
#include "passes/analysis/effects.h"

enum { MOST_VALUES = 1 << 20, MOST_DEPTH = 256 };

typedef struct {
    Arena *arena;
    Function *flat;
    Diag *diag;
} Flattener;

/* One copy of a function's body. */
typedef struct Frame {
    const struct Frame *caller;
    const Function *function;
    uint32_t depth;
    Value **values;
    Block **heads, **tails; /* a call cuts its block in two */
    Block *sequel;          /* where it returns to; NULL for the kernel */
    Instruction *result;    /* a phi there */
} Frame;

static Block *new_piece(Flattener *f, const Block *model) {
    Block *block = NEW(f->arena, Block);
    *block = (Block){.value = model->value, .function = f->flat};
    block->value.index = f->flat->blocks.count;
    VEC_PUSH(f->arena, &f->flat->blocks, block);
    return block;
}

static void append(Block *block, Instruction *inst) {
    inst->block = block;
    inst->previous = block->last;
    inst->next = NULL;
    *(block->last ? &block->last->next : &block->first) = inst;
    block->last = inst;
}

static void add_jump(Flattener *f, Block *from, Block *to) {
    static const Type nothing = {.kind = TYPE_VOID};
    Instruction *jump = NEW(f->arena, Instruction);
    *jump = (Instruction){
        .value = {VALUE_INSTRUCTION, to->value.where, &nothing, .index = f->flat->value_count++},
        .opcode = OP_BR};
    VEC_PUSH(f->arena, &jump->operands, &to->value);
    append(from, jump);
}

static bool refuse(Flattener *f, const Instruction *inst, const char *what) {
    return diag_error(f->diag, f->flat->global.module->source, inst->value.where,
                      "cannot lower %s for AMDGPU", what);
}

static bool copy_body(Flattener *f, Frame *frame, Block *entered_from);

/* The call becomes the phi that takes the results. */
static bool inline_call(Flattener *f, const Frame *caller, Instruction *call, const Function *callee,
                        Block **block) {
    for (const Frame *outer = caller; outer; outer = outer->caller)
        if (outer->function == callee) return refuse(f, call, "a recursive call");
    if (caller->depth > MOST_DEPTH || f->flat->value_count > MOST_VALUES)
        return refuse(f, call, "a kernel that inlining makes so large");
    Frame frame = {caller,
                   callee,
                   caller->depth + 1,
                   NEW_ARRAY(f->arena, Value *, callee->value_count),
                   .sequel = new_piece(f, *block),
                   .result = call};
    for (uint32_t i = 0; i < callee->arguments.count && i < call->operands.count; i++) {
        if (argument_attr(call, i, ATTR_BYVAL)) return refuse(f, call, "a byval argument");
        frame.values[i] = call->operands.items[i];
    }
    *call = (Instruction){.value = call->value, .opcode = OP_PHI};
    if (call->value.type->kind != TYPE_VOID) append(frame.sequel, call);
    Block *before = *block;
    *block = frame.sequel;
    return copy_body(f, &frame, before);
}

static bool copy_instruction(Flattener *f, Frame *frame, const Instruction *inst, Block **block) {
    Instruction *copy = (Instruction *)frame->values[inst->value.index];
    copy->operands = (Values){0};
    FOR_EACH (item, &inst->operands) {
        Value *value = *item;
        if (value->kind <= VALUE_INSTRUCTION)
            value = frame->values[value->index];
        else if (value->kind == VALUE_BLOCK && inst->opcode != OP_PHI)
            value = &frame->heads[value->index]->value;
        VEC_PUSH(f->arena, &copy->operands, value);
    }
    if (inst->opcode == OP_ALLOCA &&
        (inst->block->value.index || (inst->operands.count && inst_operand(inst, 0)->kind != VALUE_INTEGER)))
        return refuse(f, inst, "a dynamic alloca");
    const Function *callee = inst->opcode == OP_CALL ? direct_callee(inst) : NULL;
    if (callee && function_is_defined(callee)) return inline_call(f, frame, copy, callee, block);
    if (inst->opcode != OP_RET || !frame->sequel) {
        append(*block, copy);
        return true;
    }
    FOR_EACH (value, &copy->operands) {
        VEC_PUSH(f->arena, &frame->result->operands, *value);
        VEC_PUSH(f->arena, &frame->result->operands, &(*block)->value);
    }
    add_jump(f, *block, frame->sequel);
    return true;
}

static bool copy_body(Flattener *f, Frame *frame, Block *entered_from) {
    const Function *function = frame->function;
    frame->heads = NEW_ARRAY(f->arena, Block *, function->blocks.count);
    frame->tails = NEW_ARRAY(f->arena, Block *, function->blocks.count);
    uint32_t base = f->flat->value_count;
    f->flat->value_count += function->value_count;
    FOR_EACH (block, &function->blocks) {
        frame->heads[(*block)->value.index] = frame->tails[(*block)->value.index] = new_piece(f, *block);
        FOR_EACH_INSTRUCTION (inst, *block) {
            frame->values[inst->value.index] = arena_copy(f->arena, inst, 1, sizeof *inst);
            frame->values[inst->value.index]->index += base;
        }
    }
    if (entered_from) add_jump(f, entered_from, frame->heads[0]);
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (!copy_instruction(f, frame, inst, &frame->tails[(*block)->value.index])) return false;
    FOR_EACH (block, &function->blocks)
        for (const Instruction *phi = (*block)->first; phi->opcode == OP_PHI; phi = phi->next) {
            Value **operands = ((Instruction *)frame->values[phi->value.index])->operands.items;
            for (uint32_t i = 1; i < phi->operands.count; i += 2)
                operands[i] = &frame->tails[inst_operand(phi, i)->index]->value;
        }
    return true;
}

const Function *gcn_flatten(Arena *arena, const Function *kernel, Diag *diag) {
    Flattener f = {arena, NEW(arena, Function), diag};
    *f.flat = (Function){
        .global = kernel->global, .convention = kernel->convention, .arguments = kernel->arguments};
    Frame frame = {.function = kernel, .values = NEW_ARRAY(arena, Value *, kernel->value_count)};
    FOR_EACH (argument, &kernel->arguments) frame.values[(*argument)->value.index] = &(*argument)->value;
    return copy_body(&f, &frame, NULL) ? f.flat : NULL;
}

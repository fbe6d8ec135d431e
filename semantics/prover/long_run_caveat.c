/* The encoder finds the caveats, but only in the blocks that it reaches, and a long run reaches others: all
 * that follows a loop of 1,000 iterations, say. So it is given copies in which each branch may go either way.
 */
#include "semantics/prover/long_run_caveat.h"

#include "semantics/prover/caveat.h"
#include "semantics/structure/opening.h"

enum { MAX_TERMS = 3000000 };

typedef struct {
    Arena *arena;
    IntMap copies;             /* by the original function */
    VEC(Function *) functions; /* the copies */
} Loosener;

static Function *copy_of(Loosener *loosener, const Function *function) {
    Function *copy = intmap_get_pointer(&loosener->copies, (uintptr_t)function);
    if (copy) return copy;
    copy = arena_copy(loosener->arena, function, 1, sizeof *function);
    intmap_put_pointer(loosener->arena, &loosener->copies, (uintptr_t)function, copy);
    VEC_PUSH(loosener->arena, &loosener->functions, copy);
    return copy;
}

/* `copies` is by the instructions' indices. */
static void relink(Loosener *loosener, Instruction *inst, Instruction *copies) {
    Arena *arena = loosener->arena;
    Values *operands = &inst->operands;
    operands->items = arena_copy(arena, operands->items, operands->count, sizeof(Value *));
    FOR_EACH (operand, operands) {
        if (as_instruction(*operand)) *operand = &copies[(*operand)->index].value;
        if (as_block(*operand)) *operand = &inst->block->function->blocks.items[(*operand)->index]->value;
    }
    const Function *callee = inst->call ? as_function(call_callee(inst)) : NULL;
    if (callee && body_is_final(callee))
        operands->items[inst->call->argument_count] = &copy_of(loosener, callee)->global.value;
    /* A constant condition stays, since it may name a global. */
    bool decides = inst->opcode == OP_SWITCH || (inst->opcode == OP_BR && operands->count > 1);
    if (!decides || operands->items[0]->kind > VALUE_INSTRUCTION) return;
    Constant *undef = NEW(arena, Constant);
    undef->value = (Value){.kind = VALUE_UNDEF, .where = inst->value.where, .type = operands->items[0]->type};
    operands->items[0] = &undef->value;
}

static void loosen_body(Loosener *loosener, Function *function) {
    Arena *arena = loosener->arena;
    Instruction *copies = NEW_ARRAY(arena, Instruction, function->value_count);
    function->blocks.items =
        arena_copy(arena, function->blocks.items, function->blocks.count, sizeof(Block *));
    FOR_EACH (slot, &function->blocks) {
        const Block *original = *slot;
        Block *block = *slot = NEW(arena, Block);
        *block = (Block){original->value, function, &copies[original->first->value.index],
                         &copies[original->last->value.index]};
        FOR_EACH_INSTRUCTION (inst, original) {
            Instruction *copy = &copies[inst->value.index];
            *copy = *inst;
            copy->block = block;
            copy->previous = inst->previous ? &copies[inst->previous->value.index] : NULL;
            copy->next = inst->next ? &copies[inst->next->value.index] : NULL;
        }
    }
    for (uint32_t i = function->arguments.count; i < function->value_count; i++)
        relink(loosener, &copies[i], copies);
}

/* The encoder keeps its own counterexamples clear of its disputes, which are all about floats, atomic
 * accesses, or the poison and the provenance of bytes. */
static bool may_be_disputed(const Loosener *loosener, const Counterexample *example) {
    if (example->target_byte.byte.poison || example->source_byte.byte.object) return true;
    FOR_EACH (function, &loosener->functions)
        FOR_EACH (block, &(*function)->blocks)
            FOR_EACH_INSTRUCTION (inst, *block) {
                if (inst->ordering || type_is_float(type_scalar(inst->value.type))) return true;
                FOR_EACH (operand, &inst->operands)
                    if (type_is_float(type_scalar((*operand)->type))) return true;
            }
    return false;
}

static const char *find_caveat(Arena *arena, const Check *check, const Counterexample *example,
                               double deadline) {
    Loosener loosener = {.arena = arena};
    const Function *source = copy_of(&loosener, check->source), *target = copy_of(&loosener, check->target);
    for (uint32_t i = 0; i < loosener.functions.count; i++)
        loosen_body(&loosener, loosener.functions.items[i]);
    StrMap opened = callees_to_open(arena, check->source, check->target, OPEN_ALL);
    EncodeOptions options = {.unroll = {1, 1},
                             .has_poison_inputs = !check->options->no_poison_inputs,
                             .opened_callees = &opened,
                             .vscale = check->vscale,
                             .max_terms = MAX_TERMS,
                             .deadline = deadline};
    Terms *terms = terms_new(arena, true);
    terms_use_meter(terms, check->meter);
    Encoding *encoding = encode_pair(arena, terms, source, target, &options);
    const char *caveat = encoding->unsupported ? encoding->unsupported : encoding_caveat(arena, encoding);
    if (!caveat && may_be_disputed(&loosener, example)) caveat = encoding->dispute;
    /* The rest of the module names the original. */
    encoding->world.functions[SIDE_SOURCE] = check->source;
    return caveat ? caveat : example_caveat(arena, check->options, encoding, example);
}

const char *long_run_caveat(Check *check, const Counterexample *example, double deadline) {
    Arena scratch = {0};
    const char *caveat = find_caveat(&scratch, check, example, deadline);
    if (caveat) caveat = str_copy(check->results, str_of(caveat)).data;
    arena_free(&scratch);
    return caveat;
}

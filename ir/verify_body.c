/* The shape of a function's body: its phis, and that each definition dominates its uses. */
#include "ir/verifier.h"

typedef struct {
    uint32_t unmatched_edges; /* from this block to the phi that is being checked */
    const Instruction *phi;   /* the last one that named this block */
    const Value *incoming;    /* what that phi takes from it */
    uint32_t entries;         /* edges into it from blocks that it does not dominate */
} BlockFacts;

static bool are_same(Verifier *v, const Value *a, const Value *b) {
    if (a == b || !as_constant(a) || !as_constant(b)) return a == b;
    const Constant *first = (const Constant *)a, *second = (const Constant *)b;
    if (a->kind == VALUE_INTEGER && b->kind == VALUE_INTEGER) return bits_equal(first->bits, second->bits);
    if (a->kind == VALUE_ZERO || b->kind == VALUE_ZERO) return is_all_zero(a) && is_all_zero(b);
    if (!value_is_among(a, VALUE_AGGREGATE, VALUE_SPLAT) || !first->parts.count || !second->parts.count ||
        !value_is_among(b, VALUE_AGGREGATE, VALUE_SPLAT))
        return strcmp(value_text(v, a), value_text(v, b)) == 0;
    /* A splat's one part stands for all. */
    for (uint32_t i = 0; i < first->parts.count || i < second->parts.count; i++)
        if (!are_same(v, first->parts.items[i % first->parts.count],
                      second->parts.items[i % second->parts.count]))
            return false;
    return true;
}

static void verify_phi(Verifier *v, BlockFacts *facts, const Instruction *phi) {
    REQUIRE(v, !phi->previous || phi->previous->opcode == OP_PHI,
            "a phi must come before the other instructions of its block");
    const Blocks *predecessors = &v->cfg.predecessors[phi->block->value.index];
    FOR_EACH (predecessor, predecessors) facts[(*predecessor)->value.index].unmatched_edges++;
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        const Value *value = inst_operand(phi, i), *block = inst_operand(phi, i + 1);
        BlockFacts *from = &facts[block->index];
        REQUIRE(v, from->unmatched_edges, "this phi names %s more often than that block branches here",
                value_text(v, block));
        REQUIRE(v, from->phi != phi || are_same(v, from->incoming, value),
                "this phi takes two different values from %s", value_text(v, block));
        from->unmatched_edges--;
        from->phi = phi;
        from->incoming = value;
    }
    FOR_EACH (predecessor, predecessors)
        REQUIRE(v, !facts[(*predecessor)->value.index].unmatched_edges,
                "this phi lacks a value for an edge from %s", value_text(v, &(*predecessor)->value));
}

/* Whether `definition` has run whenever operand `index` of `user` is read. */
static bool is_available(const Verifier *v, const BlockFacts *facts, const Instruction *definition,
                         const Instruction *user, uint32_t index) {
    bool is_on_edge = user->opcode == OP_PHI;
    const Block *block = is_on_edge ? as_block(inst_operand(user, index + 1)) : user->block;
    if (!cfg_is_reachable(&v->cfg, block)) return true;
    if (definition->opcode == OP_INVOKE) { /* its value exists only past its normal edge */
        const Block *normal = as_block(inst_operand(definition, call_first_block(definition)));
        if (is_on_edge && block == definition->block && user->block == normal) return true;
        return facts[normal->value.index].entries == 1 &&
               !cfg_dominates(&v->cfg, normal, definition->block) && cfg_dominates(&v->cfg, normal, block);
    }
    if (block == definition->block) return is_on_edge || definition->value.index < user->value.index;
    return cfg_dominates(&v->cfg, definition->block, block);
}

static void verify_operands(Verifier *v, const BlockFacts *facts, const Instruction *inst) {
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        const Value *operand = inst_operand(inst, i);
        if (operand->kind == VALUE_INSTRUCTION) {
            if (is_available(v, facts, as_instruction(operand), inst, i)) continue;
            REQUIRE(v, operand != &inst->value || inst->opcode == OP_PHI, "only a phi can use its own value");
            reject(v, "the definition of %s does not dominate this use", value_text(v, operand));
        } else if (operand->kind == VALUE_ARGUMENT) {
            REQUIRE(v, !v->is_naked, "a naked function cannot use its arguments");
        } else if (operand->kind == VALUE_FUNCTION) {
            REQUIRE(v, !as_function(operand)->intrinsic || (inst->call && i >= inst->call->argument_count),
                    "an intrinsic can only be called");
        } else {
            verify_constant(v, operand);
        }
    }
}

static BlockFacts *gather_facts(Verifier *v) {
    BlockFacts *facts = NEW_ARRAY(&v->transient, BlockFacts, v->function->blocks.count);
    FOR_EACH (block, &v->function->blocks)
        FOR_EACH (predecessor, &v->cfg.predecessors[(*block)->value.index])
            facts[(*block)->value.index].entries += !cfg_dominates(&v->cfg, *block, *predecessor);
    return facts;
}

void verify_body(Verifier *v, const Function *function) {
    arena_reset(&v->transient);
    v->function = function;
    v->is_naked = attrs_have(&function->global.attrs, ATTR_NAKED);
    v->cfg = cfg_build(&v->transient, function);
    if (v->cfg.predecessors[0].count) {
        v->where = v->cfg.predecessors[0].items[0]->last->value.where;
        reject(v, "nothing may branch to the entry block");
    }
    BlockFacts *facts = gather_facts(v);
    bool has_exceptions = false;
    FOR_EACH (block, &function->blocks) {
        FOR_EACH_INSTRUCTION (inst, *block) {
            v->where = inst->value.where;
            if (inst->opcode == OP_PHI) verify_phi(v, facts, inst);
            verify_instruction(v, inst);
            verify_operands(v, facts, inst);
            verify_attachments(v, inst);
            has_exceptions |= concerns_exceptions(inst->opcode);
        }
    }
    if (has_exceptions) verify_exceptions(v);
}

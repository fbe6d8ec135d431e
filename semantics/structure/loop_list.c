#include "semantics/structure/loop_list.h"

#include "ir/build.h"
#include "semantics/structure/annotation.h"
#include "semantics/structure/opening.h"

static uint64_t name_hash(const Value *value) { return hash_bytes(value->name.data, value->name.size); }

static uint64_t operation_hash(const Instruction *inst) {
    const Type *scalar = type_scalar(inst->value.type);
    uint64_t hash =
        hash_combine(pair_key(inst->opcode, inst->predicate), pair_key(scalar->kind, scalar->width));
    FOR_EACH (operand, &inst->operands) {
        if (value_is_among(*operand, VALUE_VARIABLE, VALUE_IFUNC))
            hash = hash_combine(hash, name_hash(*operand));
        if ((*operand)->kind == VALUE_INTEGER)
            hash = hash_combine(hash, bits_hash(as_constant(*operand)->bits));
    }
    return hash;
}

static void add_feature(Arena *arena, Loop *loop, uint64_t feature) {
    if (intmap_get(&loop->has_feature, feature)) return;
    intmap_put(arena, &loop->has_feature, feature, true);
    VEC_PUSH(arena, &loop->features, feature);
}

static uint64_t count_deeds(const Block *block) {
    uint64_t deeds = block->last->operands.count > 1;
    FOR_EACH_INSTRUCTION (inst, block)
        deeds += inst->opcode == OP_LOAD || inst->opcode == OP_STORE || (inst->call && !inst_intrinsic(inst));
    return deeds;
}

static void add_block(Arena *arena, Loop *loop, const Block *block) {
    const Layout *layout = &block->function->global.module->layout;
    loop->deeds += count_deeds(block);
    if (!block->value.is_numbered) add_feature(arena, loop, name_hash(&block->value));
    FOR_EACH_INSTRUCTION (inst, block) {
        if (is_debug_call(inst)) continue;
        uint64_t hash = operation_hash(inst);
        add_feature(arena, loop, hash);
        add_feature(arena, loop, inst->opcode + 1);
        if (inst->value.name.size && !inst->value.is_numbered)
            add_feature(arena, loop, name_hash(&inst->value));
        loop->text = hash_combine(loop->text, hash_combine(hash, inst->flags));
        loop->size++;
        bool accesses = inst->opcode == OP_LOAD || inst->opcode == OP_STORE;
        if (accesses && !type_holds_scalable(inst_accessed_type(inst)))
            *(inst->opcode == OP_LOAD ? &loop->loads : &loop->effects) +=
                layout_store_size(layout, inst_accessed_type(inst));
        loop->effects += inst->call && !inst_intrinsic(inst);
    }
}

static bool may_jump(const Block *from, const Block *to) {
    const Instruction *branch = from->last;
    if (branch->opcode != OP_BR || inst_operand(branch, 0)->kind != VALUE_INTEGER) return true;
    return inst_operand(branch, bits_is_zero(as_constant(inst_operand(branch, 0))->bits) ? 2 : 1) ==
           &to->value;
}

static bool may_repeat(Arena *arena, const Cfg *cfg, const Region *cycle) {
    Blocks pending = {0};
    IntMap seen = {0};
    VEC_PUSH(arena, &pending, cycle->block);
    while (pending.count) {
        const Block *block = pending.items[--pending.count];
        FOR_EACH (next, &cfg->successors[block->value.index]) {
            if (intmap_get(&seen, (uintptr_t)*next) || !may_jump(block, *next) || !region_holds(cycle, *next))
                continue;
            if (*next == cycle->block) return true;
            intmap_put(arena, &seen, (uintptr_t)*next, true);
            VEC_PUSH(arena, &pending, *next);
        }
    }
    return false;
}

static void add_loops(Arena *arena, Loops *loops, const Cfg *cfg, const Region *region, const Loop *outer) {
    uint64_t deeds = 0;
    FOR_EACH (part, &region->parts) {
        if (!part->parts.count) {
            deeds += count_deeds(part->block);
            continue;
        }
        Loop *loop = NEW(arena, Loop);
        *loop = (Loop){.region = part, .cfg = cfg, .outer = outer, .deeds_before = deeds};
        loop->never_repeats = !may_repeat(arena, cfg, part);
        FOR_EACH (block, &part->members) add_block(arena, loop, *block);
        VEC_PUSH(arena, loops, loop);
        add_loops(arena, loops, cfg, part, loop->never_repeats ? outer : loop);
    }
}

Loops loops_of(Arena *arena, const Function *function, const StrMap *opened) {
    Loops loops = {0};
    VEC(const Function *) bodies = {0};
    IntMap is_listed = {0};
    VEC_PUSH(arena, &bodies, function);
    intmap_put(arena, &is_listed, (uintptr_t)function, true);
    for (uint32_t i = 0; i < bodies.count; i++) {
        Cfg *cfg = NEW(arena, Cfg);
        *cfg = cfg_build(arena, bodies.items[i]);
        Region whole;
        if (regions_find(arena, cfg, NULL, &whole)) add_loops(arena, &loops, cfg, &whole, NULL);
        FOR_EACH (block, &cfg->order)
            FOR_EACH_INSTRUCTION (inst, *block) {
                const Function *callee = inst->call ? as_function(call_callee(inst)) : NULL;
                if (!callee || !strmap_get(opened, callee->global.value.name) ||
                    !call_can_be_opened(inst, callee) || intmap_get(&is_listed, (uintptr_t)callee))
                    continue;
                intmap_put(arena, &is_listed, (uintptr_t)callee, true);
                VEC_PUSH(arena, &bodies, callee);
            }
    }
    return loops;
}

double loop_likeness(const Loop *a, const Loop *b) {
    uint32_t shared = 0;
    FOR_EACH (feature, &a->features) shared += intmap_get(&b->has_feature, *feature) != 0;
    return 2.0 * shared / (a->features.count + b->features.count);
}

/* The phis do not count, since they are what moves with a loop's head. */
double block_likeness(const Block *a, const Block *b) {
    if (!a->value.is_numbered && str_equal(a->value.name, b->value.name)) return 1;
    double likeness = 0, weight = 0.5;
    for (const Instruction *x = first_past_phis(a), *y = first_past_phis(b); x && y;
         x = x->next, y = y->next) {
        likeness += weight * ((x->opcode == y->opcode) + (operation_hash(x) == operation_hash(y))) / 2;
        weight /= 2;
    }
    return likeness;
}

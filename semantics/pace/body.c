#include "semantics/pace/body.h"

#include "semantics/structure/region.h"

enum { MAX_LIVENESS_WORDS = 1 << 22 };

bool is_fixed_alloca(const Instruction *inst) {
    return inst->opcode == OP_ALLOCA && !inst->flags && !inst->block->value.index &&
           !inst->element_type->holds_scalable &&
           (!inst->operands.count || inst_operand(inst, 0)->kind == VALUE_INTEGER);
}

bool add_index_offset(const Layout *layout, const Type **type, bool is_first, Bits index, uint64_t *offset) {
    if ((*type)->holds_scalable || (!is_first && !type_is_aggregate(*type))) return false;
    if (!is_first && (*type)->kind == TYPE_STRUCT) {
        *offset += layout_field_offset(layout, *type, (uint32_t)index.word);
        *type = type_part(*type, index.word);
        return true;
    }
    if (!is_first) *type = (*type)->element;
    *offset += (uint64_t)bits_to_i64(index) * layout_alloc_size(layout, *type);
    return true;
}

static bool add_step(const Layout *layout, const Instruction *gep, uint64_t *offset) {
    const Type *type = gep->element_type;
    for (uint32_t i = 1; i < gep->operands.count; i++)
        if (inst_operand(gep, i)->kind != VALUE_INTEGER ||
            !add_index_offset(layout, &type, i == 1, ((const Constant *)inst_operand(gep, i))->bits, offset))
            return false;
    return true;
}

typedef struct {
    const Instruction *inst;
    Local *local;
    uint64_t start, size;
} CellAccess;

typedef struct {
    Arena *arena;
    Body *body;
    uint64_t *offsets; /* by a value's index */
    VEC(CellAccess) accesses;
} Reading;

static void note_use(Reading *reading, const Instruction *user, uint32_t position, Local *local) {
    const Layout *layout = &reading->body->function->global.module->layout;
    uint64_t offset = reading->offsets[inst_operand(user, position)->index];
    Intrinsic intrinsic = inst_intrinsic(user);
    if (user->opcode == OP_GETELEMENTPTR && user->value.type->kind == TYPE_POINTER) {
        local->is_in_cells &= add_step(layout, user, &offset);
        reading->body->local_of[user->value.index] = local;
        reading->offsets[user->value.index] = offset;
    } else if ((user->opcode == OP_LOAD || (user->opcode == OP_STORE && position == 1)) && is_plain(user)) {
        const Type *type = user->opcode == OP_LOAD ? user->value.type : inst_operand(user, 0)->type;
        local->is_in_cells &=
            !type->holds_scalable && offset < layout_alloc_size(layout, local->inst->element_type);
        VEC_PUSH(reading->arena, &reading->accesses,
                 (CellAccess){user, local, offset, layout_store_size(layout, type)});
    } else if (intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END) {
        local->is_in_cells &= inst_operand(user, position) == &local->inst->value && user->opcode == OP_CALL;
    } else {
        local->is_in_cells = false;
        local->is_sealed &= intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE &&
                            position < user->call->argument_count;
    }
}

/* A marker counts even in a block that cannot be reached. */
static void find_marks(Body *body) {
    FOR_EACH (block, &body->function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            if (inst_intrinsic(inst) != INTRINSIC_LIFETIME_START) continue;
            const Value *pointer = inst_operand(inst, inst->call->argument_count - 1);
            Local *local = pointer->kind == VALUE_INSTRUCTION ? body->local_of[pointer->index] : NULL;
            if (local && pointer == &local->inst->value)
                local->is_marked = true;
            else
                body->has_stray_marker = true;
        }
}

static const Type *accessed_type(const Instruction *access) {
    return access->opcode == OP_LOAD ? access->value.type : inst_operand(access, 0)->type;
}

static void make_cells(Reading *reading) {
    Body *body = reading->body;
    VEC(CellAccess) firsts = {0}; /* of each cell */
    FOR_EACH (access, &reading->accesses) {
        uint32_t *slot = &body->cell_of[access->inst->value.index];
        FOR_EACH (cell, &access->local->cells) {
            const CellAccess *first = &firsts.items[*cell - body->function->value_count];
            if (first->start == access->start && accessed_type(first->inst) == accessed_type(access->inst))
                *slot = *cell;
            else if (first->start < access->start + access->size &&
                     access->start < first->start + first->size)
                access->local->is_in_cells = false;
        }
        if (*slot || !access->local->is_in_cells) continue;
        *slot = body->slot_count++;
        VEC_PUSH(reading->arena, &firsts, *access);
        VEC_PUSH(reading->arena, &body->cell_types, accessed_type(access->inst));
        VEC_PUSH(reading->arena, &access->local->cells, *slot);
    }
    FOR_EACH (access, &reading->accesses)
        if (!access->local->is_in_cells) body->cell_of[access->inst->value.index] = 0;
}

static void find_locals(Arena *arena, Body *body, bool makes_cells) {
    Reading reading = {.arena = arena, .body = body, .offsets = NEW_ARRAY(arena, uint64_t, body->slot_count)};
    /* A phi may come before the step that it names, so phis have a round of their own. */
    for (uint32_t of_phis = 0; of_phis < 2; of_phis++)
        FOR_EACH (block, &body->cfg.order)
            FOR_EACH_INSTRUCTION (inst, *block) {
                if ((inst->opcode == OP_PHI) != of_phis) continue;
                for (uint32_t i = 0; i < inst->operands.count; i++)
                    if (local_under(body, inst_operand(inst, i)))
                        note_use(&reading, inst, i, body->local_of[inst_operand(inst, i)->index]);
                if (!is_fixed_alloca(inst)) continue;
                Local *local = body->local_of[inst->value.index] = NEW(arena, Local);
                *local = (Local){.inst = inst, .is_sealed = true, .is_in_cells = makes_cells};
                VEC_PUSH(arena, &body->locals, local);
            }
    find_marks(body);
    make_cells(&reading);
}

static size_t set_words(const Body *body) { return (body->slot_count + 63) / 64; }

static void set_live(uint64_t *set, uint32_t slot, bool is_live) {
    set[slot / 64] = (set[slot / 64] & ~(UINT64_C(1) << slot % 64)) | (uint64_t)is_live << slot % 64;
}

/* The walk knows a fixed alloca without a slot. */
static void note_read(uint64_t *set, const Value *value) {
    if (value->kind == VALUE_ARGUMENT ||
        (value->kind == VALUE_INSTRUCTION && !is_fixed_alloca((const Instruction *)value)))
        set_live(set, value->index, true);
}

static void step_back(const Body *body, const Instruction *inst, uint64_t *set) {
    uint32_t cell = body->cell_of[inst->value.index];
    set_live(set, inst->value.index, false);
    if (cell) set_live(set, cell, inst->opcode == OP_LOAD);
    const Local *started = inst_intrinsic(inst) == INTRINSIC_LIFETIME_START
                               ? local_under(body, inst_operand(inst, inst->call->argument_count - 1))
                               : NULL;
    if (started && started->is_in_cells)
        FOR_EACH (slot, &started->cells) set_live(set, *slot, false);
    if (inst->opcode != OP_PHI)
        FOR_EACH (operand, &inst->operands) note_read(set, *operand);
}

static void find_liveness(Arena *arena, Body *body) {
    size_t words = set_words(body);
    uint64_t *set = NEW_ARRAY(arena, uint64_t, words);
    body->live_out = NEW_ARRAY(arena, uint64_t, words * body->function->blocks.count);
    FOR_EACH (block, &body->cfg.order)
        for (const Instruction *phi = (*block)->first; phi->opcode == OP_PHI; phi = phi->next)
            for (uint32_t i = 0; i < phi->operands.count; i += 2)
                note_read(body->live_out + words * inst_operand(phi, i + 1)->index, inst_operand(phi, i));
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = body->cfg.order.count; i-- > 0;) {
            const Block *block = body->cfg.order.items[i];
            memcpy(set, body->live_out + words * block->value.index, words * sizeof *set);
            for (const Instruction *inst = block->last; inst; inst = inst->previous)
                step_back(body, inst, set);
            FOR_EACH (from, &body->cfg.predecessors[block->value.index]) {
                uint64_t *out = body->live_out + words * (*from)->value.index;
                for (size_t j = 0; j < words; j++) {
                    has_grown |= (set[j] & ~out[j]) != 0;
                    out[j] |= set[j];
                }
            }
        }
    }
}

Slots live_before(Arena *arena, const Body *body, const Instruction *inst) {
    size_t words = set_words(body);
    uint64_t *set = arena_copy(arena, body->live_out + words * inst->block->value.index, words, sizeof *set);
    for (const Instruction *later = inst->block->last; later != inst->previous; later = later->previous)
        step_back(body, later, set);
    Slots slots = {0};
    for (uint32_t i = 0; i < words; i++)
        for (uint64_t word = set[i]; word; word &= word - 1)
            VEC_PUSH(arena, &slots, 64 * i + (uint32_t)__builtin_ctzll(word));
    return slots;
}

static void find_promised_loops(Body *body, const Region *region) {
    FOR_EACH (part, &region->parts) {
        if (!part->members.count) continue;
        body->has_cycle = true;
        if (region_progress_marking(&body->cfg, part) != MARKED_NOWHERE && body->promised_loop_count++ < 64)
            FOR_EACH (member, &part->members)
                body->promised_loops[(*member)->value.index] |= UINT64_C(1)
                                                                << (body->promised_loop_count - 1);
        find_promised_loops(body, part);
    }
}

static void find_slot_types(Arena *arena, Body *body) {
    const Function *function = body->function;
    const Type **types = body->slot_types = NEW_ARRAY(arena, const Type *, body->slot_count);
    FOR_EACH (argument, &function->arguments) types[(*argument)->value.index] = (*argument)->value.type;
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) types[inst->value.index] = inst->value.type;
    for (uint32_t i = 0; i < body->cell_types.count; i++)
        types[function->value_count + i] = body->cell_types.items[i];
}

Body *body_read(Arena *arena, const Function *function, bool makes_cells) {
    Body *body = NEW(arena, Body);
    uint32_t count = function->value_count;
    *body = (Body){.function = function,
                   .cfg = cfg_build(arena, function),
                   .local_of = NEW_ARRAY(arena, Local *, count),
                   .cell_of = NEW_ARRAY(arena, uint32_t, count),
                   .slot_count = count,
                   .promised_loops = NEW_ARRAY(arena, uint64_t, function->blocks.count)};
    find_locals(arena, body, makes_cells);
    Region whole;
    if (set_words(body) * function->blocks.count > MAX_LIVENESS_WORDS ||
        !regions_find(arena, &body->cfg, NULL, &whole))
        return NULL;
    find_slot_types(arena, body);
    find_liveness(arena, body);
    find_promised_loops(body, &whole);
    return body;
}

/* passes/transform/mem2reg.c: keeps in registers the allocas that are only loaded and stored, as one type. */
#include "passes/analysis/effects.h"
#include "passes/analysis/pointer.h"
#include "passes/edit/debug.h"
#include "passes/edit/variable.h"
#include "passes/transform/passes.h"

#include <stdlib.h>

/* NULL if it cannot be promoted. */
static const Type *promoted_type(Editor *ed, const Instruction *alloca) {
    const Type *type = NULL;
    FOR_EACH_LIVE (user, users_of(ed, &alloca->value)) {
        if (is_lifetime_marker(user)) continue;
        if (!is_plain_access(user) || (user->opcode == OP_STORE && operand(user, 0) == &alloca->value) ||
            (type && type != inst_accessed_type(user)))
            return NULL;
        type = inst_accessed_type(user);
    }
    if (!type) return alloca->element_type;
    return !type->holds_scalable &&
                   layout_store_size(ed->layout, type) <= dereferenceable_bytes(ed, &alloca->value)
               ? type
               : NULL;
}

static IntMap declarations_in(Editor *ed) {
    IntMap declarations = {0};
    FOR_EACH_LIVE (inst, instructions_in_order(ed))
        for (DebugRecord *record = inst->debug_records; record; record = record->next) {
            const Metadata *place = record->operands.items[0];
            if (str_equal(record->kind, STR("dbg_declare")) && place && place->kind == METADATA_VALUE)
                intmap_put_pointer(ed->arena, &declarations, (uintptr_t)place->value, record);
        }
    return declarations;
}

typedef struct {
    Instruction *load;
    Value *value; /* NULL for what the block starts with */
} Reading;

typedef struct {
    Instruction *alloca;
    const DebugRecord *declaration;
    Variable variable;
    VEC(Reading) readings;
} Promotion;

static int by_position(const void *a, const void *b) {
    uint32_t first = (*(Instruction *const *)a)->value.index,
             second = (*(Instruction *const *)b)->value.index;
    return (first > second) - (first < second);
}

static void read_in_order(Editor *ed, Promotion *promotion, const Instructions *users) {
    Value *held = NULL;
    for (uint32_t i = 0; i < users->count; i++) {
        Instruction *inst = users->items[i];
        if (i && users->items[i - 1]->block != inst->block) held = NULL;
        if (inst->opcode == OP_LOAD) VEC_PUSH(ed->arena, &promotion->readings, (Reading){inst, held});
        if (inst->opcode != OP_STORE && inst_intrinsic(inst) != INTRINSIC_LIFETIME_START) continue;
        held = inst->opcode == OP_STORE ? operand(inst, 0) : promotion->variable.initial;
        variable_define(&promotion->variable, inst->block, held);
        if (promotion->declaration && inst->opcode == OP_STORE)
            record_value(ed, promotion->declaration, held, inst);
    }
}

static void promote(Editor *ed, Promotion *promotion) {
    Instructions users = users_of(ed, &promotion->alloca->value);
    if (users.count) qsort(users.items, users.count, sizeof *users.items, by_position);
    read_in_order(ed, promotion, &users);
    FOR_EACH (reading, &promotion->readings)
        if (!reading->value) reading->value = variable_at_start(&promotion->variable, reading->load->block);
    FOR_EACH (reading, &promotion->readings) replace(ed, reading->load, current(ed, reading->value));
    FOR_EACH_LIVE (phi, promotion->variable.phis)
        if (promotion->declaration && first_place(phi->block))
            record_value(ed, promotion->declaration, &phi->value, first_place(phi->block));
    FOR_EACH_LIVE (user, users) erase(ed, user);
    erase(ed, promotion->alloca);
}

void run_mem2reg(Editor *ed) {
    IntMap declarations = declarations_in(ed);
    uint32_t position = ed->function->arguments.count;
    FOR_EACH_BLOCK (block, all_blocks(ed))
        for (Instruction *inst = block->first; inst; inst = inst->next) inst->value.index = position++;
    for (bool has_promoted = true; has_promoted;) {
        has_promoted = false;
        FOR_EACH_LIVE (inst, instructions_of(ed, ed->function->blocks.items[0])) {
            const Type *type = is_static_alloca(inst) ? promoted_type(ed, inst) : NULL;
            if (!type) continue;
            has_promoted = true;
            promote(ed, &(Promotion){.alloca = inst,
                                     .declaration = type == inst->element_type
                                                        ? intmap_get_pointer(&declarations, (uintptr_t)inst)
                                                        : NULL,
                                     .variable = {.ed = ed,
                                                  .model = &inst->value,
                                                  .type = type,
                                                  .initial = undef_of(ed, type)}});
        }
    }
}

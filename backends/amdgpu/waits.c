/* s_waitcnt, by a dataflow over the wave's paths. Vector memory answers in order. Scalar memory and flat
 * accesses do not, so whatever lgkmcnt counts is waited for to the end. */
#include "backends/amdgpu/code.h"

enum { REGISTER_COUNT = GCN_SCALAR_LIMIT + GCN_VECTOR_LIMIT, HIGHEST_WAIT = 14, OLDEST = HIGHEST_WAIT + 1 };

/* What may be under way. Two paths join by the greater of each byte. */
typedef struct {
    uint8_t youth[REGISTER_COUNT]; /* 0 if vmcnt owes it nothing; else OLDEST less the accesses made since */
    uint8_t is_owed_by_other[REGISTER_COUNT];
    uint8_t has_vector, has_other, has_flat;
} Debts;

static uint32_t index_of(Word word) {
    return word.number + (word.kind == WORD_VECTOR ? GCN_SCALAR_LIMIT : 0);
}

static bool join(Debts *into, const Debts *from) {
    bool has_grown = false;
    for (size_t i = 0; i < sizeof *into; i++) {
        uint8_t *own = (uint8_t *)into + i, other = ((const uint8_t *)from)[i];
        has_grown |= other > *own;
        if (other > *own) *own = other;
    }
    return has_grown;
}

static void choose_waits(const Debts *debts, GcnInst *inst) {
    inst->vector_wait = inst->unit == UNIT_DRAIN && debts->has_vector ? 0 : GCN_NO_WAIT;
    inst->other_wait = inst->unit == UNIT_DRAIN && debts->has_other ? 0 : GCN_NO_WAIT;
    for (const Word *word = inst->operands; word < inst->operands + GCN_OPERAND_LIMIT; word++)
        for (uint32_t i = index_of(*word); word_is_register(*word) && i < index_of(*word) + word->count;
             i++) {
            uint8_t later = debts->has_flat ? 0 : OLDEST - debts->youth[i];
            if (debts->youth[i] && later < inst->vector_wait) inst->vector_wait = later;
            if (debts->is_owed_by_other[i]) inst->other_wait = 0;
        }
    if (debts->has_flat && !inst->vector_wait) inst->other_wait = 0;
}

static void settle(Debts *debts, const GcnInst *inst) {
    for (uint32_t i = 0; inst->vector_wait != GCN_NO_WAIT && i < REGISTER_COUNT; i++)
        if (OLDEST - debts->youth[i] >= inst->vector_wait) debts->youth[i] = 0;
    if (!inst->vector_wait) debts->has_vector = debts->has_flat = false;
    if (inst->other_wait) return;
    memset(debts->is_owed_by_other, 0, sizeof debts->is_owed_by_other);
    debts->has_other = false;
}

static void incur(Debts *debts, const GcnInst *inst) {
    bool is_flat = inst->unit == UNIT_FLAT, is_vector = is_flat || inst->unit == UNIT_VECTOR_MEMORY;
    bool is_other = is_flat || inst->unit == UNIT_LDS || inst->unit == UNIT_SCALAR_MEMORY;
    debts->has_flat |= is_flat;
    debts->has_vector |= is_vector;
    debts->has_other |= is_other;
    for (uint32_t i = 0; is_vector && i < REGISTER_COUNT; i++)
        if (debts->youth[i] > 1) debts->youth[i]--;
    for (uint32_t i = 0; inst->written && i < inst->operands[0].count; i++) {
        if (is_vector) debts->youth[index_of(inst->operands[0]) + i] = OLDEST;
        if (is_other) debts->is_owed_by_other[index_of(inst->operands[0]) + i] = true;
    }
}

void gcn_insert_waits(GcnCode *code) {
    Debts *at_label = NEW_ARRAY(code->arena, Debts, code->label_count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        Debts debts = {0};
        FOR_EACH (inst, &code->list) {
            if ((*inst)->unit == UNIT_LABEL) join(&debts, &at_label[(*inst)->label]);
            choose_waits(&debts, *inst);
            settle(&debts, *inst);
            incur(&debts, *inst);
            if (gcn_jumps(*inst)) has_grown |= join(&at_label[(*inst)->label], &debts);
            if (!gcn_falls_through(*inst)) debts = (Debts){0};
        }
    }
    FOR_EACH (inst, &code->list) {
        if (gcn_repeats(code, BACKEND_FAULT_MISSING_WAIT) && (*inst)->vector_wait != GCN_NO_WAIT)
            (*inst)->vector_wait = (*inst)->other_wait = GCN_NO_WAIT;
        if ((*inst)->unit == UNIT_DRAIN && (*inst)->vector_wait && (*inst)->other_wait) *inst = NULL;
    }
    gcn_compact(code);
}

/* Drops the instructions, jumps and labels that nothing needs. */
#include "backends/amdgpu/code.h"

void gcn_compact(GcnCode *code) {
    uint32_t kept = 0;
    FOR_EACH (inst, &code->list)
        if (*inst) code->list.items[kept++] = *inst;
    code->list.count = kept;
}

static bool writes_any(const GcnInst *inst, const bool *is_read) {
    for (const Word *word = inst->operands; word < inst->operands + inst->written; word++)
        for (uint32_t i = 0; word_is_register(*word) && i < word->count; i++)
            if (is_read[word->number + i]) return true;
    return false;
}

const bool *gcn_remove_dead_code(GcnCode *code) {
    bool *is_read = NEW_ARRAY(code->arena, bool, code->words.count + 1);
    bool *stays = NEW_ARRAY(code->arena, bool, code->list.count + 1);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t at = code->list.count; at--;) {
            const GcnInst *inst = code->list.items[at];
            if (stays[at] ||
                !(inst->has_effect || (inst->serves_next && stays[at + 1]) || writes_any(inst, is_read)))
                continue;
            stays[at] = has_changed = true;
            for (const Word *word = inst->operands + inst->written; word < inst->operands + GCN_OPERAND_LIMIT;
                 word++)
                for (uint32_t i = 0; word_is_register(*word) && i < word->count; i++)
                    is_read[word->number + i] = true;
        }
    }
    for (uint32_t at = 0; at < code->list.count; at++)
        if (!stays[at]) code->list.items[at] = NULL;
    gcn_compact(code);
    return is_read;
}

static bool label_stands_at(const GcnCode *code, uint32_t at, uint32_t label) {
    for (; at < code->list.count && code->list.items[at]->unit == UNIT_LABEL; at++)
        if (code->list.items[at]->label == label) return true;
    return false;
}

static const char *opposite_branch(const char *name) {
    static const char *const names[] = {"s_cbranch_scc0", "s_cbranch_scc1", "s_cbranch_execz",
                                        "s_cbranch_execnz"};
    uint32_t index = 0;
    while (index + 1 < COUNT_OF(names) && strcmp(names[index], name) != 0) index++;
    return names[index ^ 1];
}

static void drop_unused_labels(GcnCode *code) {
    bool *is_target = NEW_ARRAY(code->arena, bool, code->label_count);
    FOR_EACH (inst, &code->list)
        if (gcn_jumps(*inst)) is_target[(*inst)->label] = true;
    FOR_EACH (inst, &code->list)
        if ((*inst)->unit == UNIT_LABEL && !is_target[(*inst)->label]) *inst = NULL;
    gcn_compact(code);
}

void gcn_straighten_jumps(GcnCode *code) {
    for (uint32_t before = 0; before != code->list.count;) {
        before = code->list.count;
        GcnInst **list = code->list.items;
        for (uint32_t at = 0; at + 1 < before; at++) {
            if (gcn_jumps(list[at]) && label_stands_at(code, at + 1, list[at]->label)) {
                list[at] = NULL;
            } else if (list[at]->unit == UNIT_BRANCH && list[at + 1]->unit == UNIT_JUMP &&
                       label_stands_at(code, at + 2, list[at]->label)) {
                list[at]->name = opposite_branch(list[at]->name);
                list[at]->label = list[at + 1]->label;
                list[++at] = NULL;
            }
        }
        gcn_compact(code);
        drop_unused_labels(code);
    }
}

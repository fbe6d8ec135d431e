/* Instructions as llvm-mc reads them. It picks the shortest encoding of each. */
#include "backends/amdgpu/code.h"

#include <stdlib.h>

static void print_word(Text *out, Word word) {
    char bank = word.kind == WORD_SCALAR ? 's' : 'v';
    if (word.is_negated) text_add_char(out, '-');
    if (word.kind == WORD_NAMED)
        text_add(out, str_of(word.name));
    else if (word_is_literal(word))
        text_printf(out, "0x%x", word.number);
    else if (word.kind == WORD_CONSTANT)
        text_printf(out, "%d", (int32_t)word.number);
    else if (word.count == 1)
        text_printf(out, "%c%u", bank, word.number);
    else
        text_printf(out, "%c[%u:%u]", bank, word.number, word.number + word.count - 1);
}

static void print_waits(Text *out, const GcnInst *inst) {
    if (inst->vector_wait != GCN_NO_WAIT || inst->other_wait != GCN_NO_WAIT) {
        text_add(out, STR("\ts_waitcnt"));
        if (inst->vector_wait != GCN_NO_WAIT) text_printf(out, " vmcnt(%u)", inst->vector_wait);
        if (inst->other_wait != GCN_NO_WAIT) text_printf(out, " lgkmcnt(%u)", inst->other_wait);
        text_add_char(out, '\n');
    }
    if (inst->idle_states) text_printf(out, "\ts_nop %d\n", inst->idle_states - 1);
}

bool gcn_jumps_reach(const GcnCode *code) {
    /* In words. An instruction takes at most two, and its s_waitcnt and s_nop one each. */
    int64_t *places = NEW_ARRAY(code->arena, int64_t, code->label_count);
    for (uint32_t pass = 0; pass < 2; pass++) {
        int64_t place = 0;
        FOR_EACH (item, &code->list) {
            const GcnInst *inst = *item;
            if (inst->unit == UNIT_LABEL) places[inst->label] = place;
            place += 2 + (inst->vector_wait != GCN_NO_WAIT || inst->other_wait != GCN_NO_WAIT) +
                     (inst->idle_states > 0);
            if (pass && gcn_jumps(inst) && llabs(places[inst->label] - place) > INT16_MAX) return false;
        }
    }
    return true;
}

void gcn_print(const GcnCode *code, uint32_t function, Text *out) {
    FOR_EACH (item, &code->list) {
        const GcnInst *inst = *item;
        print_waits(out, inst);
        if (inst->unit == UNIT_LABEL) text_printf(out, ".LBB%u_%u:\n", function, inst->label);
        if (!inst->name) continue;
        text_printf(out, "\t%s", inst->name);
        if (gcn_jumps(inst)) text_printf(out, " .LBB%u_%u", function, inst->label);
        for (uint32_t i = 0; i < GCN_OPERAND_LIMIT && inst->operands[i].kind; i++) {
            text_add(out, i ? STR(", ") : STR(" "));
            print_word(out, inst->operands[i]);
        }
        text_printf(out, "%s\n", inst->modifiers ? inst->modifiers : "");
    }
}

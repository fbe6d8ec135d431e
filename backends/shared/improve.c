#include "backends/shared/improve.h"

#include "backends/shared/liveness.h"

#include <stdlib.h>

enum { FOLDING_DISTANCE = 32 };

/* Marks the virtual registers that the block's needed instructions read, and gives whether any is new. */
static bool mark_needed(MirBlock *block, bool *is_needed, bool removes_the_rest) {
    bool has_grown = false, needs_flags = block->ending == MIR_BRANCH;
    RegSet physical = 0;
    for (uint32_t at = block->code.count; at--;) {
        MirInst *inst = block->code.items[at];
        MirMentions mentions = mir_mentions(inst);
        bool sets_flags = inst->opcode->traits & MIR_SETS_FLAGS;
        bool stays = mir_has_effect(inst) || (sets_flags && needs_flags);
        RegSet written = inst->writes;
        for (uint32_t i = 0; i < mentions.count; i++) {
            Reg reg = *mentions.items[i].reg;
            if (mentions.items[i].is_written && is_virtual(reg)) stays |= is_needed[reg];
            if (mentions.items[i].is_written && !is_virtual(reg)) written |= REG_BIT(reg);
        }
        if (!stays && !(written & physical)) {
            if (removes_the_rest) block->code.items[at] = NULL;
            continue;
        }
        needs_flags = (needs_flags && !sets_flags) || inst->opcode->traits & MIR_READS_FLAGS;
        physical = (physical & ~written) | inst->reads;
        for (uint32_t i = 0; i < mentions.count; i++) {
            Reg reg = *mentions.items[i].reg;
            if (!mentions.items[i].is_read) continue;
            if (!is_virtual(reg)) physical |= REG_BIT(reg);
            has_grown |= !is_needed[reg];
            is_needed[reg] = true;
        }
    }
    return has_grown;
}

void mir_remove_dead_code(MirFunction *function) {
    bool *is_needed = NEW_ARRAY(function->arena, bool, function->registers.count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = function->blocks.count; i--;)
            has_grown |= mark_needed(function->blocks.items[i], is_needed, false);
    }
    FOR_EACH (block, &function->blocks) {
        mark_needed(*block, is_needed, true);
        mir_compact(*block);
    }
}

static bool fold_load(MirBlock *block, uint32_t at) {
    const MirOperand *address = &block->code.items[at]->operands[0];
    Reg loaded = block->code.items[at]->operands[1].reg;
    for (uint32_t next = at + 1; next < block->code.count && next < at + FOLDING_DISTANCE; next++) {
        MirInst *inst = block->code.items[next];
        MirMentions mentions = mir_mentions(inst);
        bool is_barrier = mir_has_effect(inst);
        for (const MirMention *mention = mentions.items; mention < mentions.items + mentions.count;
             mention++) {
            is_barrier |=
                mention->is_written && (*mention->reg == address->reg || *mention->reg == address->index);
            if (*mention->reg != loaded) continue;
            if (!mention->foldable || mention->is_written || mention->size != address->size ||
                mir_is_copy(inst) || mir_has_memory_operand(inst))
                return false;
            *mention->foldable = *address;
            return true;
        }
        if (is_barrier) break;
    }
    return false;
}

void mir_fold_loads(MirFunction *function) {
    uint32_t *mention_counts = NEW_ARRAY(function->arena, uint32_t, function->registers.count);
    FOR_EACH (block, &function->blocks)
        FOR_EACH (inst, &(*block)->code) {
            MirMentions mentions = mir_mentions(*inst);
            for (uint32_t i = 0; i < mentions.count; i++) mention_counts[*mentions.items[i].reg]++;
        }
    FOR_EACH (block, &function->blocks) {
        for (uint32_t at = 0; at < (*block)->code.count; at++) {
            const MirInst *load = (*block)->code.items[at];
            Reg loaded = load->operands[1].reg;
            if (load->opcode->traits & MIR_LOADS && load->operands[0].kind == MIR_MEMORY &&
                !load->is_ordered && is_virtual(loaded) && mention_counts[loaded] == 2 &&
                fold_load(*block, at))
                (*block)->code.items[at] = NULL;
        }
        mir_compact(*block);
    }
}

static void delay_offset(MirBlock *block, uint32_t at) {
    MirInst **code = block->code.items, *offset = code[at];
    Reg base = offset->operands[0].reg, sum = offset->operands[1].reg;
    uint32_t last_reader = at;
    for (uint32_t next = at + 1; next < block->code.count && next < at + FOLDING_DISTANCE; next++) {
        MirMentions mentions = mir_mentions(code[next]);
        bool reads = false, stops = code[next]->opcode->traits & (MIR_CALLS | MIR_HAS_EFFECT);
        for (const MirMention *mention = mentions.items; mention < mentions.items + mentions.count;
             mention++) {
            reads |= *mention->reg == base;
            stops |= *mention->reg == sum || (*mention->reg == base && mention->is_written);
        }
        if (stops) break;
        if (reads) last_reader = next;
    }
    memmove(&code[at], &code[at + 1], (last_reader - at) * sizeof *code);
    code[last_reader] = offset;
}

void mir_delay_offsets(MirFunction *function) {
    FOR_EACH (block, &function->blocks)
        for (uint32_t at = (*block)->code.count; at--;) {
            const MirInst *inst = (*block)->code.items[at];
            if (inst->opcode->traits & MIR_OFFSETS && is_virtual(inst->operands[0].reg) &&
                !inst->operands[0].index && is_virtual(inst->operands[1].reg))
                delay_offset(*block, at);
        }
}

typedef struct {
    Reg from, to;
    double frequency;
    uint32_t order;
} Affinity;

static int by_frequency(const void *left, const void *right) {
    const Affinity *a = left, *b = right;
    if (a->frequency != b->frequency) return a->frequency > b->frequency ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static Reg leader_of(Reg *merged_into, Reg reg) {
    Reg leader = reg;
    while (merged_into[leader]) leader = merged_into[leader];
    if (leader != reg) merged_into[reg] = leader;
    return leader;
}

void mir_coalesce(MirFunction *function) {
    Arena scratch = {0};
    LiveRange *ranges = mir_liveness(&scratch, function).ranges;
    VEC(Affinity) copies = {0};
    FOR_EACH (block, &function->blocks)
        FOR_EACH (inst, &(*block)->code) {
            Affinity copy = {(*inst)->operands[0].reg, (*inst)->operands[1].reg, (*block)->frequency,
                             copies.count};
            if (mir_is_copy(*inst) && is_virtual(copy.from) && is_virtual(copy.to))
                VEC_PUSH(&scratch, &copies, copy);
        }
    if (copies.count) qsort(copies.items, copies.count, sizeof *copies.items, by_frequency);
    Reg *merged_into = NEW_ARRAY(&scratch, Reg, function->registers.count);
    FOR_EACH (copy, &copies) {
        Reg from = leader_of(merged_into, copy->from), to = leader_of(merged_into, copy->to);
        if (from == to || live_ranges_overlap(&ranges[from], &ranges[to])) continue;
        Reg longer = ranges[from].count >= ranges[to].count ? from : to, shorter = longer == from ? to : from;
        live_range_add(&scratch, &ranges[longer], &ranges[shorter]);
        merged_into[shorter] = longer;
    }
    FOR_EACH (block, &function->blocks) {
        FOR_EACH (inst, &(*block)->code) {
            MirMentions mentions = mir_mentions(*inst);
            for (uint32_t i = 0; i < mentions.count; i++)
                *mentions.items[i].reg = leader_of(merged_into, *mentions.items[i].reg);
            if (mir_is_copy(*inst) && (*inst)->operands[0].reg == (*inst)->operands[1].reg) *inst = NULL;
        }
        mir_compact(*block);
    }
    arena_free(&scratch);
}

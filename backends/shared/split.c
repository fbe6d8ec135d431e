#include "backends/shared/split.h"

#include "backends/shared/flow.h"

static MirVirtual *virtual_of(const MirFunction *function, Reg reg) {
    return &function->registers.items[reg];
}

static Reg add_like(MirFunction *function, Reg model, MirStage stage) {
    Reg reg = mir_add_register(function, 0);
    *virtual_of(function, reg) = *virtual_of(function, model);
    virtual_of(function, reg)->stage = stage;
    return reg;
}

Reg mir_home_of(MirFunction *function, Reg reg) {
    if (!virtual_of(function, reg)->home) {
        Reg home = add_like(function, reg, STAGE_IN_MEMORY);
        virtual_of(function, reg)->home = virtual_of(function, home)->home = home;
    }
    return virtual_of(function, reg)->home;
}

static Reg add_piece(MirFunction *function, Reg whole, MirStage stage) {
    mir_home_of(function, whole);
    return add_like(function, whole, stage);
}

static MirInst *whole_copy(MirFunction *function, Reg from, Reg to) {
    return mir_new_copy(function, from, to, virtual_of(function, from)->size);
}

typedef struct {
    uint32_t reads, writes;
} Tally;

/* Counts the mentions of `reg`, and makes them mention `heir`. */
static Tally rename_in(MirInst *inst, Reg reg, Reg heir) {
    Tally tally = {0};
    MirMentions mentions = mir_mentions(inst);
    for (uint32_t i = 0; i < mentions.count; i++) {
        if (*mentions.items[i].reg != reg) continue;
        *mentions.items[i].reg = heir;
        tally.reads += mentions.items[i].is_read;
        tally.writes += mentions.items[i].is_written;
    }
    return tally;
}

typedef struct {
    Arena *scratch;
    MirFunction *function;
    const Liveness *liveness;
    MirBlocks *mentioned_in; /* by Reg, for those that failed */
} Splitter;

static bool has_one_way_on(const MirBlock *block) {
    return block->ending == MIR_JUMP && block->successors.count == 1;
}

/* Without a copy, only says whether the edge has a place for one. */
static bool put_on_edge(MirFunction *function, MirBlock *from, MirBlock *to, MirInst *copy) {
    if (copy && has_one_way_on(from))
        mir_insert(function, from, from->code.count, copy);
    else if (copy)
        mir_insert(function, to, 0, copy);
    return has_one_way_on(from) || to->predecessors.count == 1;
}

/* Copies `reg` to `piece` on the ways into the loop, and back on the ways out if asked. Without a piece, only
 * says whether that can be done. */
static bool cross_border(const Splitter *sp, const MirLoop *loop, Reg reg, Reg piece, bool copies_back) {
    MirFunction *function = sp->function;
    bool is_possible = true;
    FOR_EACH (item, &loop->blocks) {
        MirBlock *block = *item;
        FOR_EACH (from, &block->predecessors)
            if (!mir_loop_holds(loop, *from) && live_into(sp->liveness, reg, block))
                is_possible &=
                    put_on_edge(function, *from, block, piece ? whole_copy(function, reg, piece) : NULL);
        FOR_EACH (edge, &block->successors)
            if (copies_back && !mir_loop_holds(loop, edge->to) && live_into(sp->liveness, reg, edge->to))
                is_possible &=
                    put_on_edge(function, block, edge->to, piece ? whole_copy(function, piece, reg) : NULL);
    }
    return is_possible;
}

/* The loop right inside `outer` that holds the block, or NULL. */
static const MirLoop *loop_inside(const MirLoop *outer, const MirBlock *block) {
    const MirLoop *loop = block->loop;
    while (loop && loop->parent != outer) loop = loop->parent;
    return loop;
}

/* The innermost loop that holds all of the blocks, or NULL. */
static const MirLoop *loop_around(const MirBlocks *blocks) {
    const MirLoop *loop = blocks->items[0]->loop;
    FOR_EACH (block, blocks)
        while (loop && !mir_loop_holds(loop, *block)) loop = loop->parent;
    return loop;
}

static bool split_at_loops(const Splitter *sp, Reg reg) {
    const MirBlocks *blocks = &sp->mentioned_in[reg];
    const MirLoop *own = virtual_of(sp->function, reg)->loop, *outer = own ? own : loop_around(blocks);
    IntMap tried = {0};
    typedef struct {
        const MirLoop *loop;
        Reg piece;
        bool is_written;
    } Region;
    VEC(Region) regions = {0};
    FOR_EACH (block, blocks) {
        Region region = {.loop = loop_inside(outer, *block)};
        if (!region.loop || intmap_get(&tried, region.loop->header->index)) continue;
        intmap_put(sp->scratch, &tried, region.loop->header->index, true);
        if (!cross_border(sp, region.loop, reg, NO_REG, true)) continue;
        region.piece = add_piece(sp->function, reg, STAGE_WHOLE);
        virtual_of(sp->function, region.piece)->loop = region.loop;
        FOR_EACH (member, blocks)
            if (mir_loop_holds(region.loop, *member))
                FOR_EACH (inst, &(*member)->code)
                    region.is_written |= rename_in(*inst, reg, region.piece).writes > 0;
        VEC_PUSH(sp->scratch, &regions, region);
    }
    FOR_EACH (region, &regions) cross_border(sp, region->loop, reg, region->piece, region->is_written);
    if (regions.count) virtual_of(sp->function, reg)->stage = STAGE_OUTSIDE_LOOPS;
    return regions.count > 0;
}

/* Sends `reg` home from `start` up to the next call, through a register if that saves accesses. Gives where
 * to go on. */
static uint32_t spill_stretch(MirFunction *function, MirBlock *block, uint32_t start, Reg reg) {
    uint32_t end = start, first = 0, last_write = 0, accesses = 0;
    bool starts_with_read = false, is_written = false;
    while (end < block->code.count) {
        MirInst *inst = block->code.items[end++];
        Tally tally = rename_in(inst, reg, reg);
        if (!accesses) first = end - 1, starts_with_read = tally.reads > 0;
        if (tally.writes) last_write = end, is_written = true;
        accesses += tally.reads + tally.writes;
        if (inst->opcode->traits & MIR_CALLS) break;
    }
    Reg home = mir_home_of(function, reg);
    bool pays = virtual_of(function, reg)->stage < STAGE_IN_BLOCK &&
                accesses > (uint32_t)starts_with_read + (uint32_t)is_written;
    Reg heir = pays ? add_piece(function, reg, STAGE_IN_BLOCK) : home;
    for (uint32_t i = start; accesses && i < end; i++) rename_in(block->code.items[i], reg, heir);
    if (pays && is_written) mir_insert(function, block, last_write, whole_copy(function, heir, home)), end++;
    if (pays && starts_with_read) mir_insert(function, block, first, whole_copy(function, home, heir)), end++;
    return end;
}

void mir_split(Arena *scratch, MirFunction *function, const Liveness *liveness, const Regs *failed) {
    Splitter sp = {scratch, function, liveness, NEW_ARRAY(scratch, MirBlocks, function->registers.count)};
    bool *has_failed = NEW_ARRAY(scratch, bool, function->registers.count);
    FOR_EACH (reg, failed) has_failed[*reg] = true;
    FOR_EACH (block, &function->blocks)
        FOR_EACH (inst, &(*block)->code) {
            MirMentions mentions = mir_mentions(*inst);
            for (uint32_t i = 0; i < mentions.count; i++) {
                MirBlocks *blocks = &sp.mentioned_in[*mentions.items[i].reg];
                if (has_failed[*mentions.items[i].reg] &&
                    (!blocks->count || blocks->items[blocks->count - 1] != *block))
                    VEC_PUSH(scratch, blocks, *block);
            }
        }
    FOR_EACH (reg, failed) {
        if (virtual_of(function, *reg)->stage == STAGE_WHOLE && split_at_loops(&sp, *reg)) continue;
        FOR_EACH (block, &sp.mentioned_in[*reg])
            for (uint32_t at = 0; at < (*block)->code.count;) at = spill_stretch(function, *block, at, *reg);
    }
}

static bool is_in_memory(const MirFunction *function, Reg reg) {
    return virtual_of(function, reg)->stage == STAGE_IN_MEMORY;
}

/* The mention that may stay in memory, or NULL. A write must fill the whole slot. */
static const MirMention *choose_folded(const MirFunction *function, MirInst *inst,
                                       const MirMentions *mentions) {
    if (mir_has_memory_operand(inst)) return NULL;
    for (uint32_t i = mentions->count; i--;) {
        const MirMention *mention = &mentions->items[i];
        if (!mention->foldable || !is_in_memory(function, *mention->reg)) continue;
        Tally tally = rename_in(inst, *mention->reg, *mention->reg);
        bool is_alone = tally.reads == mention->is_read && tally.writes == mention->is_written;
        bool fills = mention->size == virtual_of(function, *mention->reg)->size || mir_is_copy(inst);
        if (is_alone && (fills || !mention->is_written)) return mention;
    }
    return NULL;
}

void mir_reload(MirFunction *function, bool folds) {
    FOR_EACH (item, &function->blocks) {
        MirBlock *block = *item;
        for (uint32_t at = 0; at < block->code.count; at++) {
            MirInst *inst = block->code.items[at];
            if (mir_is_copy(inst) && inst->operands[0].reg == inst->operands[1].reg) {
                block->code.items[at] = NULL;
                continue;
            }
            MirMentions mentions = mir_mentions(inst);
            const MirMention *folded =
                folds || mir_is_copy(inst) ? choose_folded(function, inst, &mentions) : NULL;
            for (uint32_t i = 0; i < mentions.count; i++) {
                Reg home = *mentions.items[i].reg;
                if (&mentions.items[i] == folded || !is_in_memory(function, home)) continue;
                Reg moment = add_like(function, home, STAGE_MOMENTARY);
                Tally tally = rename_in(inst, home, moment);
                if (tally.writes) mir_insert(function, block, at + 1, whole_copy(function, moment, home));
                if (tally.reads) mir_insert(function, block, at++, whole_copy(function, home, moment));
            }
        }
        mir_compact(block);
    }
}

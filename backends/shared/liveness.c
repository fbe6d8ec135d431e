#include "backends/shared/liveness.h"

/* The blocks that write a register, and those that read it before they do. */
typedef struct {
    MirBlocks writers, readers;
} Sightings;

static bool ends_with(const MirBlocks *blocks, const MirBlock *block) {
    return blocks->count && blocks->items[blocks->count - 1] == block;
}

static Sightings *find_sightings(Arena *arena, const MirFunction *function) {
    Sightings *all = NEW_ARRAY(arena, Sightings, function->registers.count);
    FOR_EACH (block, &function->blocks)
        FOR_EACH (inst, &(*block)->code) {
            MirMentions mentions = mir_mentions(*inst);
            for (uint32_t i = 0; i < mentions.count; i++) {
                Sightings *seen = &all[*mentions.items[i].reg];
                if (mentions.items[i].is_read && !ends_with(&seen->writers, *block) &&
                    !ends_with(&seen->readers, *block))
                    VEC_PUSH(arena, &seen->readers, *block);
            }
            for (uint32_t i = 0; i < mentions.count; i++) {
                Sightings *seen = &all[*mentions.items[i].reg];
                if (mentions.items[i].is_written && !ends_with(&seen->writers, *block))
                    VEC_PUSH(arena, &seen->writers, *block);
            }
        }
    return all;
}

/* For each block, the virtual registers that are live at its end. Each is followed back from its readers. */
static Regs *find_live_out(Arena *arena, const MirFunction *function) {
    Sightings *all = find_sightings(arena, function);
    Regs *live_out = NEW_ARRAY(arena, Regs, function->blocks.count);
    Reg *stops = NEW_ARRAY(arena, Reg, function->blocks.count);
    MirBlocks work = {0};
    for (Reg reg = FIRST_VIRTUAL; reg < function->registers.count; reg++) {
        FOR_EACH (block, &all[reg].writers) stops[(*block)->index] = reg;
        FOR_EACH (block, &all[reg].readers) {
            stops[(*block)->index] = reg;
            VEC_PUSH(arena, &work, *block);
        }
        while (work.count) {
            const MirBlock *block = work.items[--work.count];
            FOR_EACH (from, &block->predecessors) {
                Regs *out = &live_out[(*from)->index];
                if (!out->count || out->items[out->count - 1] != reg) VEC_PUSH(arena, out, reg);
                if (stops[(*from)->index] != reg) VEC_PUSH(arena, &work, *from);
                stops[(*from)->index] = reg;
            }
        }
    }
    return live_out;
}

/* Walks backwards. A register is live up to its `ends`, if that is not 0. */
typedef struct {
    Arena *arena;
    LiveRange *ranges;
    uint32_t *ends;
    Regs opened;
} Sweep;

static void note_read(Sweep *sweep, Reg reg, uint32_t end) {
    if (sweep->ends[reg]) return;
    sweep->ends[reg] = end;
    VEC_PUSH(sweep->arena, &sweep->opened, reg);
}

static void note_write(Sweep *sweep, Reg reg, uint32_t start) {
    LiveRange *range = &sweep->ranges[reg];
    uint32_t end = sweep->ends[reg] ? sweep->ends[reg] : start + 1;
    sweep->ends[reg] = 0;
    if (range->count && range->items[range->count - 1].start <= end)
        range->items[range->count - 1].start = start;
    else
        VEC_PUSH(sweep->arena, range, (LiveSegment){start, end});
}

static void sweep_instruction(Sweep *sweep, MirInst *inst, uint32_t position) {
    MirMentions mentions = mir_mentions(inst);
    for (uint32_t i = 0; i < mentions.count; i++)
        if (mentions.items[i].is_written) note_write(sweep, *mentions.items[i].reg, position + 1);
    for (RegSet rest = inst->writes; rest; rest &= rest - 1)
        note_write(sweep, (Reg)__builtin_ctzll(rest), position + 1);
    for (uint32_t i = 0; i < mentions.count; i++)
        if (mentions.items[i].is_read) note_read(sweep, *mentions.items[i].reg, position + 1);
    for (RegSet rest = inst->reads; rest; rest &= rest - 1)
        note_read(sweep, (Reg)__builtin_ctzll(rest), position + 1);
}

Liveness mir_liveness(Arena *arena, const MirFunction *function) {
    uint32_t block_count = function->blocks.count, register_count = function->registers.count;
    Liveness liveness = {NEW_ARRAY(arena, LiveRange, register_count),
                         NEW_ARRAY(arena, uint32_t, block_count + 1)};
    for (uint32_t i = 0; i < block_count; i++)
        liveness.block_starts[i + 1] =
            liveness.block_starts[i] + 2 * (function->blocks.items[i]->code.count + 1);
    const Regs *live_out = find_live_out(arena, function);
    Sweep sweep = {arena, liveness.ranges, NEW_ARRAY(arena, uint32_t, register_count), {0}};
    for (uint32_t index = block_count; index--;) {
        const MirBlock *block = function->blocks.items[index];
        FOR_EACH (reg, &live_out[index]) note_read(&sweep, *reg, liveness.block_starts[index + 1]);
        for (uint32_t i = block->code.count; i--;)
            sweep_instruction(&sweep, block->code.items[i], read_position(&liveness, block, i));
        FOR_EACH (reg, &sweep.opened)
            if (sweep.ends[*reg]) note_write(&sweep, *reg, liveness.block_starts[index]);
        sweep.opened.count = 0;
    }
    for (LiveRange *range = liveness.ranges; range < liveness.ranges + register_count; range++)
        for (uint32_t i = 0; i < range->count / 2; i++) {
            LiveSegment early = range->items[range->count - 1 - i];
            range->items[range->count - 1 - i] = range->items[i];
            range->items[i] = early;
        }
    return liveness;
}

/* The first segment that ends after the position, or NULL. */
static const LiveSegment *segment_from(const LiveRange *range, uint32_t position) {
    uint32_t low = 0, high = range->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (range->items[middle].end <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < range->count ? &range->items[low] : NULL;
}

bool live_at(const LiveRange *range, uint32_t position) {
    const LiveSegment *segment = segment_from(range, position);
    return segment && segment->start <= position;
}

bool live_ranges_overlap(const LiveRange *a, const LiveRange *b) {
    if (a->count > b->count) return live_ranges_overlap(b, a);
    FOR_EACH (segment, a) {
        const LiveSegment *other = segment_from(b, segment->start);
        if (other && other->start < segment->end) return true;
    }
    return false;
}

void live_range_add(Arena *arena, LiveRange *range, const LiveRange *other) {
    uint32_t own = range->count, added = other->count;
    FOR_EACH (segment, other) VEC_PUSH(arena, range, *segment);
    for (uint32_t to = range->count; added;) {
        bool is_own_later = own && range->items[own - 1].start > other->items[added - 1].start;
        range->items[--to] = is_own_later ? range->items[--own] : other->items[--added];
    }
}

Occupancy occupancy_new(Arena *arena, const MirFunction *function, const Liveness *liveness) {
    return (Occupancy){NEW_ARRAY(arena, uint64_t, liveness->block_starts[function->blocks.count] / 64 + 1)};
}

static uint64_t bits_in_word(const LiveSegment *segment, uint32_t word) {
    uint64_t from = segment->start > word * 64 ? UINT64_MAX << segment->start % 64 : UINT64_MAX;
    return segment->end < (word + 1) * 64 ? from & ~(UINT64_MAX << segment->end % 64) : from;
}

bool occupancy_admits(Occupancy occupancy, const LiveRange *range) {
    FOR_EACH (segment, range)
        for (uint32_t word = segment->start / 64; word * 64 < segment->end; word++)
            if (occupancy.words[word] & bits_in_word(segment, word)) return false;
    return true;
}

void occupancy_add(Occupancy occupancy, const LiveRange *range) {
    FOR_EACH (segment, range)
        for (uint32_t word = segment->start / 64; word * 64 < segment->end; word++)
            occupancy.words[word] |= bits_in_word(segment, word);
}

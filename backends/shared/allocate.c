/* Each round places every virtual register in order of priority. Those that fail are split or sent to memory,
 * and the next round starts afresh. A value may sit in a register that calls clobber, if saving it around
 * those calls is the cheapest way. */
#include "backends/shared/allocate.h"

#include "backends/shared/split.h"

#include <assert.h>
#include <stdlib.h>

/* In accesses to memory: a push and a pop, and a copy between registers. */
static const double first_use_cost = 1.5, copy_cost = 0.5;

typedef struct {
    Reg partner;
    double frequency;
} Hint;

typedef struct {
    Reg reg, assigned;
    double accesses, writes, calls; /* frequencies: of its mentions, and of the calls that it outlives */
    bool outlives_call, outlives_invoke;
    const MirBlock *block; /* the only one that mentions it, or NULL */
    bool is_mentioned;
    uint32_t tier;
    double priority;
    VEC(Hint) hints;
} Candidate;

typedef struct {
    uint32_t position;
    double frequency;
    bool is_invoke;
} CallPoint;

typedef struct {
    Arena *arena;
    MirFunction *function;
    const RegisterFile *file;
    Liveness liveness;
    Candidate *candidates; /* by Reg */
    VEC(CallPoint) calls;
    Occupancy taken[FIRST_VIRTUAL];
} Round;

static void measure_sizes(MirFunction *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH (inst, &(*block)->code) {
            MirMentions mentions = mir_mentions(*inst);
            for (uint32_t i = 0; i < mentions.count; i++) {
                uint8_t *size = &function->registers.items[*mentions.items[i].reg].size;
                if (*size < mentions.items[i].size) *size = mentions.items[i].size;
                if (*size < sizeof(uint32_t)) *size = sizeof(uint32_t);
            }
        }
}

static void survey_instruction(Round *round, const MirBlock *block, uint32_t at) {
    MirInst *inst = block->code.items[at];
    MirMentions mentions = mir_mentions(inst);
    for (uint32_t i = 0; i < mentions.count; i++) {
        const MirMention *mention = &mentions.items[i];
        Candidate *candidate = &round->candidates[*mention->reg];
        candidate->accesses += block->frequency * (mention->is_read + mention->is_written);
        candidate->writes += block->frequency * mention->is_written;
        candidate->block = !candidate->is_mentioned || candidate->block == block ? block : NULL;
        candidate->is_mentioned = true;
        if (mir_is_copy(inst))
            VEC_PUSH(round->arena, &candidate->hints, (Hint){inst->operands[1 - i].reg, block->frequency});
    }
    if (inst->opcode->traits & MIR_CALLS)
        VEC_PUSH(
            round->arena, &round->calls,
            (CallPoint){read_position(&round->liveness, block, at) + 1, block->frequency, inst->pad != NULL});
}

static uint32_t first_call_from(const Round *round, uint32_t position) {
    uint32_t low = 0, high = round->calls.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (round->calls.items[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Momentary registers come first. Then those within a block, the shortest first, which packs them into a few
 * registers. Then the rest, by what each would cost in memory. */
static void rank(const Round *round, Candidate *candidate) {
    const LiveRange *range = &round->liveness.ranges[candidate->reg];
    uint32_t length = 0;
    FOR_EACH (segment, range) {
        length += segment->end - segment->start;
        for (uint32_t i = first_call_from(round, segment->start);
             i < round->calls.count && round->calls.items[i].position < segment->end; i++) {
            candidate->calls += round->calls.items[i].frequency;
            candidate->outlives_call = true;
            candidate->outlives_invoke |= round->calls.items[i].is_invoke;
        }
    }
    bool is_local = candidate->block && !candidate->outlives_call &&
                    !live_into(&round->liveness, candidate->reg, candidate->block);
    candidate->tier = round->function->registers.items[candidate->reg].stage == STAGE_MOMENTARY ? 0
                      : is_local                                                                ? 1
                                                                                                : 2;
    candidate->priority = is_local ? candidate->accesses / length : candidate->accesses;
}

static int by_priority(const void *left, const void *right) {
    const Candidate *a = *(Candidate *const *)left, *b = *(Candidate *const *)right;
    if (a->tier != b->tier) return a->tier < b->tier ? -1 : 1;
    if (a->priority != b->priority) return a->priority > b->priority ? -1 : 1;
    return a->reg < b->reg ? -1 : 1;
}

static bool is_saved_when_written(const Candidate *candidate) {
    return candidate->writes <= candidate->calls;
}

static bool needs_saving(const Round *round, const Candidate *candidate, Reg reg) {
    return reg && candidate->outlives_call && !(round->file->kept & REG_BIT(reg));
}

static bool assign(Round *round, Candidate *candidate) {
    const LiveRange *range = &round->liveness.ranges[candidate->reg];
    double savings[FIRST_VIRTUAL] = {0}, lowest = 0;
    FOR_EACH (hint, &candidate->hints)
        savings[round->candidates[hint->partner].assigned] += hint->frequency * copy_cost;
    Reg best = NO_REG;
    for (const Reg *reg = round->file->banks[round->function->registers.items[candidate->reg].bank]; *reg;
         reg++) {
        bool is_saved = needs_saving(round, candidate, *reg);
        if (round->file->reserved & REG_BIT(*reg) || (is_saved && candidate->outlives_invoke)) continue;
        double cost = -savings[*reg];
        if (is_saved)
            cost +=
                candidate->calls + (is_saved_when_written(candidate) ? candidate->writes : candidate->calls);
        if (round->file->kept & ~round->function->used & REG_BIT(*reg)) cost += first_use_cost;
        if ((best && cost >= lowest) || !occupancy_admits(round->taken[*reg], range)) continue;
        best = *reg;
        lowest = cost;
    }
    assert(best || candidate->tier);
    if (!best || (candidate->tier && lowest > candidate->accesses)) return false;
    candidate->assigned = best;
    round->function->used |= REG_BIT(best);
    occupancy_add(round->taken[best], range);
    return true;
}

/* Gives the registers that found no place. */
static Regs run_round(Round *round) {
    MirFunction *function = round->function;
    function->used = 0;
    round->liveness = mir_liveness(round->arena, function);
    round->candidates = NEW_ARRAY(round->arena, Candidate, function->registers.count);
    FOR_EACH (block, &function->blocks)
        for (uint32_t at = 0; at < (*block)->code.count; at++) survey_instruction(round, *block, at);
    for (Reg reg = 1; reg < FIRST_VIRTUAL; reg++) {
        round->candidates[reg].assigned = reg;
        round->taken[reg] = occupancy_new(round->arena, function, &round->liveness);
        occupancy_add(round->taken[reg], &round->liveness.ranges[reg]);
    }
    VEC(Candidate *) queue = {0};
    for (Reg reg = FIRST_VIRTUAL; reg < function->registers.count; reg++) {
        Candidate *candidate = &round->candidates[reg];
        if (!candidate->is_mentioned || function->registers.items[reg].stage == STAGE_IN_MEMORY) continue;
        candidate->reg = reg;
        rank(round, candidate);
        VEC_PUSH(round->arena, &queue, candidate);
    }
    if (queue.count) qsort(queue.items, queue.count, sizeof *queue.items, by_priority);
    Regs failed = {0};
    FOR_EACH (candidate, &queue)
        if (!assign(round, *candidate)) VEC_PUSH(round->arena, &failed, (*candidate)->reg);
    return failed;
}

static void push_save(MirFunction *function, MirCode *code, Reg reg, bool restores) {
    Reg home = mir_home_of(function, reg);
    MirInst *copy = mir_new_copy(function, restores ? home : reg, restores ? reg : home,
                                 function->registers.items[reg].size);
    VEC_PUSH(function->arena, code, copy);
}

static void save_around_calls(const Round *round) {
    MirFunction *function = round->function;
    Regs *outliving = NEW_ARRAY(round->arena, Regs, round->calls.count + 1);
    for (Reg reg = FIRST_VIRTUAL; reg < function->registers.count; reg++)
        if (needs_saving(round, &round->candidates[reg], round->candidates[reg].assigned))
            FOR_EACH (segment, &round->liveness.ranges[reg])
                for (uint32_t i = first_call_from(round, segment->start);
                     i < round->calls.count && round->calls.items[i].position < segment->end; i++)
                    VEC_PUSH(round->arena, &outliving[i], reg);
    FOR_EACH (block, &function->blocks) {
        MirCode code = {0};
        FOR_EACH (inst, &(*block)->code) {
            Regs saved = (*inst)->opcode->traits & MIR_CALLS ? *outliving++ : (Regs){0};
            FOR_EACH (reg, &saved)
                if (!is_saved_when_written(&round->candidates[*reg])) push_save(function, &code, *reg, false);
            VEC_PUSH(function->arena, &code, *inst);
            FOR_EACH (reg, &saved) push_save(function, &code, *reg, true);
            MirMentions mentions = mir_mentions(*inst);
            for (uint32_t i = 0; i < mentions.count; i++) {
                const Candidate *candidate = &round->candidates[*mentions.items[i].reg];
                if (mentions.items[i].is_written && needs_saving(round, candidate, candidate->assigned) &&
                    is_saved_when_written(candidate))
                    push_save(function, &code, candidate->reg, false);
            }
        }
        (*block)->code = code;
    }
}

/* By Reg, for those in memory. */
static uint32_t *choose_slots(const Round *round, const Liveness *liveness) {
    MirFunction *function = round->function;
    typedef struct {
        uint32_t slot;
        Occupancy taken;
    } Shared;
    VEC(Shared) shared = {0};
    uint32_t *slots = NEW_ARRAY(round->arena, uint32_t, function->registers.count);
    bool ignores_overlap = mir_repeats(function, BACKEND_FAULT_SHARE_SPILL_SLOT);
    for (Reg reg = FIRST_VIRTUAL; reg < function->registers.count; reg++) {
        const LiveRange *range = &liveness->ranges[reg];
        if (function->registers.items[reg].stage != STAGE_IN_MEMORY || !range->count) continue;
        uint64_t size = function->registers.items[reg].size;
        FOR_EACH (other, &shared)
            if (function->slots.items[other->slot].size == size &&
                (ignores_overlap || occupancy_admits(other->taken, range))) {
                slots[reg] = other->slot;
                occupancy_add(other->taken, range);
                break;
            }
        if (slots[reg]) continue;
        slots[reg] = mir_add_slot(function, size, size);
        if (!round->file->shares_slots && !ignores_overlap) continue;
        VEC_PUSH(round->arena, &shared,
                 (Shared){slots[reg], occupancy_new(round->arena, function, liveness)});
        occupancy_add(shared.items[shared.count - 1].taken, range);
    }
    return slots;
}

static bool is_idle_copy(const MirInst *inst) {
    const MirOperand *from = &inst->operands[0], *to = &inst->operands[1];
    return mir_is_copy(inst) && from->kind == MIR_REGISTER && to->kind == MIR_REGISTER &&
           from->reg == to->reg;
}

static void substitute(const Round *round) {
    MirFunction *function = round->function;
    Liveness liveness = mir_liveness(round->arena, function);
    const uint32_t *slots = choose_slots(round, &liveness);
    FOR_EACH (block, &function->blocks) {
        for (uint32_t at = 0; at < (*block)->code.count; at++) {
            MirInst *inst = (*block)->code.items[at];
            Reg copied_to = mir_is_copy(inst) ? inst->operands[1].reg : NO_REG;
            uint32_t after = read_position(&liveness, *block, at) + 2;
            bool is_dead = is_virtual(copied_to) && at + 1 < (*block)->code.count &&
                           !live_at(&liveness.ranges[copied_to], after);
            if (slots[copied_to])
                inst->operands[0].size = inst->operands[1].size = function->registers.items[copied_to].size;
            MirMentions mentions = mir_mentions(inst);
            for (const MirMention *mention = mentions.items; mention < mentions.items + mentions.count;
                 mention++)
                if (slots[*mention->reg] && mention->foldable)
                    *mention->foldable = sized(at_slot(slots[*mention->reg], 0), mention->size);
                else
                    *mention->reg = round->candidates[*mention->reg].assigned;
            if (is_dead || is_idle_copy(inst)) (*block)->code.items[at] = NULL;
        }
        mir_compact(*block);
    }
}

void mir_allocate(MirFunction *function, const RegisterFile *file) {
    measure_sizes(function);
    mir_reload(function, false);
    Arena scratch = {0};
    for (bool is_done = false; !is_done; arena_reset(&scratch)) {
        Round round = {.arena = &scratch, .function = function, .file = file};
        Regs failed = run_round(&round);
        is_done = !failed.count;
        if (is_done) {
            save_around_calls(&round);
            substitute(&round);
        } else {
            mir_split(&scratch, function, &round.liveness, &failed);
            mir_reload(function, true);
        }
    }
    arena_free(&scratch);
}

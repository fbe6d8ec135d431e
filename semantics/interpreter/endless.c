/* Brent's method, for each frame: the state at an anchor is held against those that follow, and the anchor
 * moves on after ever longer windows. */
#include "semantics/interpreter/endless.h"

#include "semantics/interpreter/digest.h"
#include "semantics/interpreter/progress.h"

/* The history of accesses is in no digest. It has broken all that it ever will after two more rounds. */
enum { ROUNDS = 3 };
/* A target is compared with no more of the source's events than were made. */
enum { LEAST_EVENTS_OF_A_SOURCE = 600 };
enum { STEPS_FOR_A_PAGE = 8 };

typedef struct Watch {
    const Block *latch, *head; /* the jump that is the anchor */
    uint64_t moves_at;         /* in laps */
    uint64_t *digests;         /* of the registers at the anchor */
    uint64_t memory;           /* its digest at the anchor, which is taken once the registers have repeated */
    bool has_memory;
    uint32_t rounds;       /* returns to that state */
    uint64_t choices;      /* the machine's, at the anchor */
    uint64_t interactions; /* likewise */
    uint32_t events, happenings;
    bool *is_visited;            /* by block, in this window */
    bool *is_in_cycle;           /* by block, since the first round */
    bool *steers;                /* by value: it may change what a visited block does */
    VEC(const Value *) steering; /* those values */
} Watch;

/* Whether it can do nothing but give a value, which may be poison. */
static bool only_computes(const Instruction *inst) {
    static const bool is_harmless[OP_COUNT] = {
        [OP_ADD] = true,    [OP_SUB] = true,   [OP_MUL] = true,  [OP_SHL] = true,
        [OP_LSHR] = true,   [OP_ASHR] = true,  [OP_AND] = true,  [OP_OR] = true,
        [OP_XOR] = true,    [OP_TRUNC] = true, [OP_ZEXT] = true, [OP_SEXT] = true,
        [OP_SELECT] = true, [OP_ICMP] = true,  [OP_PHI] = true,  [OP_GETELEMENTPTR] = true};
    return is_harmless[inst->opcode];
}

static void mark_operands(Machine *m, Watch *watch, const Instruction *inst) {
    FOR_EACH (operand, &inst->operands) {
        if (!as_instruction(*operand) || watch->steers[(*operand)->index]) continue;
        watch->steers[(*operand)->index] = true;
        VEC_PUSH(&m->fixed, &watch->steering, *operand);
    }
}

static void visit(Machine *m, Watch *watch, const Block *block) {
    uint32_t followed = watch->steering.count;
    watch->is_visited[block->value.index] = true;
    FOR_EACH_INSTRUCTION (inst, block)
        if (!only_computes(inst) || watch->steers[inst->value.index]) mark_operands(m, watch, inst);
    for (; followed < watch->steering.count; followed++) {
        const Instruction *inst = as_instruction(watch->steering.items[followed]);
        if (watch->is_visited[inst->block->value.index]) mark_operands(m, watch, inst);
    }
}

static void drop_anchor(Machine *m, Watch *watch) {
    const Frame *frame = top_frame(m);
    for (uint32_t i = 0; i < frame->contract.callee->value_count; i++)
        watch->digests[i] = digest_of_content(m, &frame->registers[i]);
    watch->choices = m->choice_count;
    watch->interactions = m->interactions;
    watch->events = m->event_count;
    watch->happenings = m->run.happenings.count;
}

static void open_window(Machine *m, Watch *watch, const Block *from, const Block *to) {
    const Function *function = to->function;
    watch->latch = from;
    watch->head = to;
    memset(watch->is_visited, 0, function->blocks.count);
    memset(watch->is_in_cycle, 0, function->blocks.count);
    memset(watch->steers, 0, function->value_count);
    watch->steering.count = watch->rounds = 0;
    watch->has_memory = false;
    watch->moves_at = 2 * top_frame(m)->laps;
    drop_anchor(m, watch);
}

/* Calls of one function at one depth take turns with a watch. */
static Watch *find_watch(Machine *m) {
    const Function *function = running_function(m);
    uint64_t key = pair_key(m->frames.count, function->global.value.index);
    Watch *watch = intmap_get_pointer(&m->watches, key);
    if (watch) return watch;
    watch = NEW(&m->fixed, Watch);
    *watch = (Watch){.digests = NEW_ARRAY(&m->fixed, uint64_t, function->value_count),
                     .is_visited = NEW_ARRAY(&m->fixed, bool, function->blocks.count),
                     .is_in_cycle = NEW_ARRAY(&m->fixed, bool, function->blocks.count),
                     .steers = NEW_ARRAY(&m->fixed, bool, function->value_count)};
    intmap_put_pointer(&m->fixed, &m->watches, key, watch);
    return watch;
}

static bool registers_repeat(const Machine *m, Watch *watch) {
    const Content *registers = top_frame(m)->registers;
    FOR_EACH (value, &watch->steering) {
        const Value *changed = *value;
        if (digest_of_content(m, &registers[changed->index]) == watch->digests[changed->index]) continue;
        /* It is the likeliest to differ next time too. */
        *value = watch->steering.items[0];
        watch->steering.items[0] = changed;
        return false;
    }
    return true;
}

static const Frame *frame_that_returns(const Machine *m) {
    FOR_EACH (frame, &m->frames)
        if (contract_has(&frame->contract, AT_FUNCTION, ATTR_WILLRETURN)) return frame;
    return NULL;
}

/* Whether the events and closed calls since the anchor were answered as all later ones will be. */
static bool answers_repeat(const Machine *m, const Watch *watch) {
    if (m->interactions == watch->interactions) return true;
    /* While it follows the source it must go on, unless it is at fault whether or not their events part. */
    const Run *leader = m->options->leader;
    if (leader && watch->events < leader->event_count && !(leader->cycle_has_events && frame_that_returns(m)))
        return false;
    FOR_EACH (deed, &m->scenario->deeds)
        if (deed->site || deed->event >= watch->events) return false;
    return true;
}

static void end_in_cycle(Machine *m, const Watch *watch) {
    bool interacts = m->interactions != watch->interactions;
    Progress progress = interacts ? PROGRESS_NOT_PROMISED : progress_promised(m, watch->is_in_cycle);
    m->run.cycle = watch->head;
    m->run.cycle_has_events = interacts;
    const Frame *promiser = frame_that_returns(m);
    if (promiser)
        undefined(m, NULL, "an endless loop in the willreturn %s",
                  contract_name(&m->heap, &promiser->contract));
    if (progress == PROGRESS_OF_FUNCTION)
        undefined(m, NULL, "an endless loop without effects in the mustprogress %s",
                  contract_name(&m->heap, &top_frame(m)->contract));
    if (progress == PROGRESS_OF_LOOP)
        undefined(m, NULL, "an endless loop without effects under llvm.loop.mustprogress");
    /* A target that is taken to be defined differs from no more runs than if it were not. */
    if (progress == PROGRESS_DISPUTED)
        doubt_source(m, "an endless loop that mustprogress may or may not cover");
    for (uint32_t i = watch->happenings; interacts && i < m->run.happenings.count; i++)
        if (m->run.happenings.items[i].doubt)
            doubt_source(m, "an endless loop with events that an optimizer may remove");
    stop(m, END_NEVER, interacts ? "a loop repeats its events for ever" : "a loop repeats for ever");
}

static void compare_with_anchor(Machine *m, Watch *watch) {
    if (watch->choices != m->choice_count || !registers_repeat(m, watch)) return;
    /* Digests of memory may not take more time than the run itself. */
    if (!watch->rounds && m->digested_pages * STEPS_FOR_A_PAGE > m->run.steps) return;
    uint64_t memory = digest_of_memory(m, &m->digested_pages);
    if (!watch->has_memory) {
        drop_anchor(m, watch);
        watch->memory = memory;
        watch->has_memory = true;
        return;
    }
    if (memory != watch->memory || (!watch->rounds && !answers_repeat(m, watch))) return;
    watch->rounds++;
    watch->moves_at = 2 * top_frame(m)->laps;
    bool wants_events =
        is_source(m) && m->event_count != watch->events && m->event_count < LEAST_EVENTS_OF_A_SOURCE;
    if (watch->rounds >= ROUNDS && !wants_events && answers_repeat(m, watch)) end_in_cycle(m, watch);
}

void watch_jump(Machine *m, const Block *from, const Block *to, bool goes_back) {
    Frame *frame = top_frame(m);
    bool is_new = !frame->watch;
    if (is_new) frame->watch = find_watch(m);
    Watch *watch = frame->watch;
    if (is_new || frame->laps >= watch->moves_at)
        open_window(m, watch, from, to);
    else if (goes_back && from == watch->latch && to == watch->head)
        compare_with_anchor(m, watch);
    if (!watch->is_visited[to->value.index]) visit(m, watch, to);
    watch->is_in_cycle[to->value.index] = watch->rounds > 0;
}

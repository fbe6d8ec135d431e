/* semantics/pace/pace.c: follows the paths, and joins them where they meet, until nothing more is learnt. */
#include "semantics/pace/pace.h"

#include "semantics/pace/algebra.h"
#include "semantics/pace/likeness.h"
#include "semantics/pace/walk.h"
#include "semantics/structure/opening.h"

enum { MAX_FORK_DEPTH = 256, MAX_LAPS_ALONE = 2 };

/* A place on each side, where paths are joined. */
typedef struct Junction {
    Cursor cursors[SIDE_COUNT];
    VEC(const Symbol **) slots; /* the source's that are live, and then the target's */
    VEC(const Type *) types;    /* of each, from symbol_type */
    uint32_t source_count;
    Knowledge knowledge;
    uint64_t order;
    bool is_pending;
} Junction;

static void add_live_slots(Walk *walk, Junction *junction, const Frame *frame, const Instruction *at,
                           uint32_t unwritten) {
    Slots live = live_before(walk->arena, frame->body, at);
    FOR_EACH (slot, &live) {
        if (*slot == unwritten) continue;
        VEC_PUSH(walk->arena, &junction->slots, &frame->values[*slot]);
        VEC_PUSH(walk->arena, &junction->types, symbol_type(&walk->table, frame->body->slot_types[*slot]));
    }
}

static Junction *junction_at(Walk *walk, const Path *path) {
    const Cursor *source = &path->cursors[SIDE_SOURCE], *target = &path->cursors[SIDE_TARGET];
    const void *const place[] = {source->frame, source->at, target->at};
    Str key = {(const char *)place, sizeof place};
    Junction *junction = strmap_get(&walk->junctions, key);
    if (junction) return junction;
    junction = NEW(walk->arena, Junction);
    strmap_put(walk->arena, &walk->junctions, str_copy(walk->arena, key), junction);
    *junction = (Junction){.cursors = {*source, *target}};
    const Instruction *outermost = source->at;
    for (const Frame *frame = source->frame; frame->caller; frame = frame->caller) {
        outermost = frame->call;
        add_live_slots(walk, junction, frame->caller, frame->call->next ? frame->call->next : frame->call,
                       frame->call->value.index);
    }
    add_live_slots(walk, junction, source->frame, source->at, UINT32_MAX);
    junction->source_count = junction->slots.count;
    add_live_slots(walk, junction, target->frame, target->at, UINT32_MAX);
    junction->order = pair_key(walk->positions[outermost->block->value.index], walk->junctions.count);
    return junction;
}

/* A value of the target takes the symbol of one of the source's that it refines, so that the join keeps the
 * two together. */
static void tie_target_to_source(Walk *walk, const Path *path, Knowledge *arrived, const Junction *junction) {
    uint32_t source_count = junction->source_count;
    Reasoner reasoner = reasoner_for(walk, path);
    const Symbol **values = arrived->values;
    bool *is_tied = NEW_ARRAY(walk->arena, bool, arrived->count);
    for (uint32_t i = source_count; i < arrived->count; i++)
        for (uint32_t j = 0; j < source_count && !is_tied[i]; j++)
            if (!is_tied[j] && values[i] == values[j]) is_tied[i] = is_tied[j] = true;
    for (uint32_t i = source_count; i < arrived->count; i++)
        for (uint32_t j = 0; j < 2 * source_count && !is_tied[i]; j++) {
            uint32_t other = j % source_count;
            if (is_tied[other] != (j >= source_count) ||
                junction->types.items[i] != junction->types.items[other] ||
                (is_tied[other] && values[other]->kind == SYMBOL_CONSTANT) ||
                !symbol_refines(&reasoner, values[other], values[i]))
                continue;
            values[i] = values[other];
            is_tied[i] = is_tied[other] = true;
        }
    /* Two that are apart on one path gain nothing by being tied on another. */
    const Symbol **known = junction->knowledge.values;
    for (uint32_t i = source_count; i < arrived->count; i++)
        for (uint32_t j = 0; j < source_count && !is_tied[i]; j++) {
            if (is_tied[j] || junction->types.items[i] != junction->types.items[j] ||
                (known && known[i] != known[j]) ||
                !symbol_refines_by_algebra(&reasoner, values[j], values[i]))
                continue;
            values[i] = values[j];
            is_tied[i] = is_tied[j] = true;
        }
}

static void arrive(Walk *walk, const Path *path) {
    for (uint64_t loops = path->cursors[SIDE_TARGET].loops; loops; loops &= loops - 1)
        walk->promises[__builtin_ctzll(loops)] &= path->cursors[SIDE_SOURCE].loops;
    Junction *junction = junction_at(walk, path);
    Knowledge arrived = {NEW_ARRAY(walk->arena, const Symbol *, junction->slots.count), junction->slots.count,
                         path->facts, path->contents};
    for (uint32_t i = 0; i < arrived.count; i++) arrived.values[i] = *junction->slots.items[i];
    walk->work += arrived.count;
    tie_target_to_source(walk, path, &arrived, junction);
    if (!junction->knowledge.values)
        junction->knowledge = arrived;
    else if (!knowledge_join(&walk->table, &junction->knowledge, &arrived, &walk->work))
        return;
    if (!junction->is_pending) VEC_PUSH(walk->arena, &walk->pending, junction);
    junction->is_pending = true;
}

static void follow(Walk *walk, Path path);

static void follow_fork(Walk *walk, Path path, const Block *source, const Block *target) {
    uint32_t mark = walk->trail.count;
    walk->has_failed |= ++walk->fork_depth > MAX_FORK_DEPTH;
    for (Side side = 0; side < SIDE_COUNT; side++) path.cursors[side].decisions = NULL;
    enter_block(walk, &path, SIDE_SOURCE, source);
    if (target) enter_block(walk, &path, SIDE_TARGET, target);
    follow(walk, path);
    walk->fork_depth--;
    while (walk->trail.count > mark) {
        Overwrite last = walk->trail.items[--walk->trail.count];
        *last.slot = last.value;
    }
}

/* Whether the source has gone round a loop while the target stood still, as it would go on to do for ever. */
static bool has_left_target_behind(Walk *walk, Path *path) {
    Cursor *source = &path->cursors[SIDE_SOURCE], *target = &path->cursors[SIDE_TARGET];
    uint32_t laps = 0;
    for (const Decision *fork = target->forks_sat_out; fork; fork = fork->older)
        laps += fork->branch == source->at && fork->frame == source->frame;
    target->forks_sat_out = arena_copy(
        walk->arena, &(Decision){source->frame, source->at, target->forks_sat_out}, 1, sizeof(Decision));
    return laps >= MAX_LAPS_ALONE;
}

static void fork_at_branch(Walk *walk, Path path) {
    const Cursor *source = &path.cursors[SIDE_SOURCE];
    const Instruction *inst = source->at;
    const Symbol *chooser = symbol_of(walk, SIDE_SOURCE, source->frame, inst_operand(inst, 0));
    walk->has_failed |= has_left_target_behind(walk, &path);
    const Reasoner before = reasoner_for(walk, &path);
    Reasoner otherwise = before;
    bool is_switch = inst->opcode == OP_SWITCH;
    if (is_switch) learn_different(&otherwise, chooser, NULL);
    for (uint32_t i = is_switch ? 3 : 1; i < inst->operands.count - !is_switch && !walk->has_failed; i += 2) {
        const Symbol *label = is_switch
                                  ? symbol_constant(&walk->table, SIDE_SOURCE, inst_operand(inst, i - 1))
                                  : symbol_integer(&walk->table, bits_from_u64(NULL, 1, 1));
        walk->has_failed |= label->kind != SYMBOL_INTEGER;
        if (walk->has_failed || (is_switch && is_known_to_differ(&before, chooser, label))) continue;
        Reasoner taken = before;
        learn_equal(&taken, chooser, label);
        learn_different(&otherwise, chooser, label);
        path.facts = taken.facts;
        follow_fork(walk, path, as_block(inst_operand(inst, i)), NULL);
    }
    path.facts = otherwise.facts;
    follow_fork(walk, path, as_block(inst_operand(inst, is_switch ? 1 : 2)), NULL);
}

/* An address stands for the block of that name. */
static void fork_at_effect(Walk *walk, Path path) {
    const Instruction *source = path.cursors[SIDE_SOURCE].at, *target = path.cursors[SIDE_TARGET].at;
    walk->has_ended |= source->opcode == OP_RET || source->opcode == OP_RESUME;
    for (uint32_t i = 0; i < source->operands.count && !walk->has_failed; i++) {
        const Block *first = as_block(inst_operand(source, i)), *second = as_block(inst_operand(target, i));
        if (!first || !second) continue;
        walk->has_failed |=
            source->opcode == OP_INDIRECTBR && !str_equal(first->value.name, second->value.name);
        follow_fork(walk, path, first, second);
    }
}

static void unwind_from_callee(Walk *walk, Path path) {
    Cursor *source = &path.cursors[SIDE_SOURCE];
    const Instruction *invoke = source->frame->catcher->call, *target = path.cursors[SIDE_TARGET].at;
    source->frame = source->frame->catcher->caller;
    source->at = invoke;
    path.may_meet_others = true;
    follow_fork(walk, path, as_block(inst_operand(invoke, invoke->operands.count - 1)),
                as_block(inst_operand(target, target->operands.count - 1)));
}

/* Runs both sides as far as they go without a fork or an effect. */
static void catch_up(Walk *walk, Path *path) {
    do {
        run_alone(walk, path, SIDE_SOURCE);
        run_alone(walk, path, SIDE_TARGET);
    } while (!walk->has_failed && (end_local_of_callee(walk, path) || open_call(walk, path)));
}

/* Gives whether this path goes on, rather than ends, forks or joins others. */
static bool advance(Walk *walk, Path *path) {
    Cursor *source = &path->cursors[SIDE_SOURCE], *target = &path->cursors[SIDE_TARGET];
    bool forks = source->at->opcode == OP_BR || source->at->opcode == OP_SWITCH,
         target_waits = waits_for_offer(target->at);
    if (target_waits && !forks) {
        walk->has_failed |= !speculate_offer(walk, path);
        return true;
    }
    if (path->may_meet_others && source->has_moved && target->has_moved && !target_waits && !path->debts) {
        arrive(walk, path);
        return false;
    }
    if (forks) {
        fork_at_branch(walk, *path);
        return false;
    }
    walk->has_failed |= !effects_match(walk, path);
    walk->has_ended |= never_returns(source->at);
    if (op_info[source->at->opcode].form == FORM_TERMINATOR) fork_at_effect(walk, *path);
    if (!source->at->next || walk->has_failed) return false;
    if (target->at->opcode == OP_INVOKE) unwind_from_callee(walk, *path);
    if (never_returns(source->at)) return false;
    move_past(walk, source, NULL);
    if (target->at->opcode == OP_INVOKE)
        enter_block(walk, path, SIDE_TARGET,
                    as_block(inst_operand(target->at, call_first_block(target->at))));
    else
        move_past(walk, target, NULL);
    return true;
}

static void follow(Walk *walk, Path path) {
    if (walk->has_failed) return;
    do catch_up(walk, &path);
    while (!walk->has_failed && path.cursors[SIDE_SOURCE].at->opcode != OP_UNREACHABLE &&
           advance(walk, &path));
    /* The target may have dropped a branch that the source never takes. */
    Reasoner reasoner = reasoner_for(walk, &path);
    if (walk->has_failed && walk->work <= walk->work_limit &&
        algebra_proves(&reasoner, (AlgebraClaim){.kind = CLAIM_NO_PATH}))
        walk->has_failed = false;
}

static Junction *take_earliest(Walk *walk) {
    Junction **earliest = walk->pending.items;
    FOR_EACH (junction, &walk->pending)
        if ((*junction)->order < (*earliest)->order) earliest = junction;
    Junction *taken = *earliest;
    *earliest = walk->pending.items[--walk->pending.count];
    taken->is_pending = false;
    return taken;
}

static void follow_from(Walk *walk, const Junction *junction) {
    Path path = {.facts = junction->knowledge.facts, .contents = junction->knowledge.contents};
    for (Side side = 0; side < SIDE_COUNT; side++)
        path.cursors[side] = (Cursor){.frame = junction->cursors[side].frame,
                                      .at = junction->cursors[side].at,
                                      .loops = loops_around(&junction->cursors[side])};
    for (uint32_t i = 0; i < junction->slots.count; i++)
        *junction->slots.items[i] = junction->knowledge.values[i];
    walk->trail.count = 0;
    follow(walk, path);
}

static uint32_t count_allocas(const Function *function) {
    uint32_t count = 0;
    FOR_EACH_INSTRUCTION (inst, function->blocks.items[0]) count += is_fixed_alloca(inst);
    return count;
}

static uint32_t count_nonnull_arguments(const Function *function) {
    uint32_t count = 0;
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            for (uint32_t i = 0; inst->call && i < inst->call->argument_count; i++)
                count += attrs_have(&inst->call->argument_attrs[i], ATTR_NONNULL);
    return count;
}

static bool start(Walk *walk, const Function *source, const Function *target, Path *path) {
    const Function *const functions[] = {source, target};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Body *body =
            is_out_of_scope(functions[side], side)
                ? NULL
                : body_read(walk->arena, functions[side],
                            side == SIDE_SOURCE && count_allocas(source) > count_allocas(target));
        if (!body || body->has_stray_marker || body->promised_loop_count > COUNT_OF(walk->promises))
            return false;
        walk->tops[side] = frame_new(walk, body, NULL, NULL);
        path->cursors[side] =
            (Cursor){.frame = walk->tops[side], .at = functions[side]->blocks.items[0]->first};
    }
    const Frame *top = walk->tops[SIDE_SOURCE];
    for (uint32_t i = 0; i < source->arguments.count; i++)
        top->values[i] = walk->tops[SIDE_TARGET]->values[i] =
            symbol_fresh(&walk->table, SYMBOL_ARGUMENT, &source->arguments.items[i]->value);
    for (uint32_t i = 0; i < top->body->cell_types.count; i++)
        top->values[source->value_count + i] = symbol_undef(&walk->table, top->body->cell_types.items[i]);
    walk->positions = NEW_ARRAY(walk->arena, uint32_t, source->blocks.count);
    for (uint32_t i = 0; i < top->body->cfg.order.count; i++)
        walk->positions[top->body->cfg.order.items[i]->value.index] = i;
    walk->target_adds_nonnull = count_nonnull_arguments(target) > count_nonnull_arguments(source);
    walk->loop_count = top->body->promised_loop_count;
    walk->inlined = callees_to_open(walk->arena, source, target, OPEN_CHANGED);
    memset(walk->promises, 0xff, sizeof walk->promises);
    return true;
}

/* A run that stays in a promised loop of the target for ever must be undefined in the source too. */
static bool promises_are_earned(const Walk *walk, const Function *source) {
    if (attrs_have(&source->global.attrs, ATTR_MUSTPROGRESS) ||
        attrs_have(&source->global.attrs, ATTR_WILLRETURN))
        return true;
    for (size_t i = 0; i < COUNT_OF(walk->promises); i++)
        if (!walk->promises[i]) return false;
    return true;
}

Sameness functions_keep_pace(const Function *source, const Function *target) {
    Arena arena = {0};
    Matcher *matcher = matcher_start(&arena, source, target);
    Walk walk = {.arena = &arena,
                 .layout = &source->global.module->layout,
                 .table = {.arena = &arena,
                           .matcher = matcher,
                           .layout = &source->global.module->layout,
                           .algebra_limit = LEAST_ALGEBRA + (uint64_t)ALGEBRA_PER_SLOT * source->value_count},
                 .tags = {.arena = &arena},
                 .work_limit = LEAST_WORK};
    Path path = {0};
    walk.has_failed = !matcher || !start(&walk, source, target, &path);
    if (!walk.has_failed) follow(&walk, path);
    while (!walk.has_failed && walk.pending.count) follow_from(&walk, take_earliest(&walk));
    /* A source that is always undefined is left to the rungs that say so. */
    bool is_proved = !walk.has_failed && !walk.table.has_clash && (walk.has_ended || walk.junctions.count) &&
                     promises_are_earned(&walk, source);
    Sameness sameness = matcher ? matcher_finish(matcher, is_proved) : SAMENESS_NONE;
    arena_free(&arena);
    return sameness;
}

/* The source's values and its control flow. */
#include "semantics/lowering/walk.h"

#include "semantics/structure/annotation.h"

/* What the source may do on its own, between two meetings. */
enum { MOST_LAPS_ALONE = 2, MOST_FORKS_ALONE = 4 };

FlatValue source_value(const SourceState *source, const Value *value) {
    for (const Binding *binding = source->bindings; binding; binding = binding->older)
        if (binding->index == value->index) return binding->value;
    uint32_t place = 0;
    for (uint32_t rest = source->live->count; rest > 1; rest -= rest / 2)
        if (source->live->items[place + rest / 2]->index <= value->index) place += rest / 2;
    return source->values[place];
}

void source_bind(Walk *w, const Value *value, FlatValue bound) {
    SourceState *source = &w->path->source;
    source->bindings =
        arena_copy(w->arena, &(Binding){value->index, bound, source->bindings}, 1, sizeof(Binding));
}

static FlatValue value_for_flat(void *context, const Value *value) {
    Walk *w = context;
    const Instruction *inst = as_instruction(value);
    if (!inst || inst->opcode != OP_ALLOCA) return source_value(&w->path->source, value);
    FlatLane lane = address_of_value(w, value);
    return (FlatValue){arena_copy(w->arena, &lane, 1, sizeof lane), 1};
}

static FlatLane address_for_flat(void *context, const Value *value) {
    return address_of_value(context, value);
}

static void require_for_flat(void *context, Term condition) {
    Walk *w = context;
    if (!w->flat.unsupported) path_learn(w, w->path, condition);
}

void source_connect(Walk *w) {
    w->flat = (Flat){.arena = w->arena,
                     .terms = w->terms,
                     .module = w->subject->lowering->module,
                     .function = w->subject->function,
                     .context = w,
                     .value = value_for_flat,
                     .address = address_for_flat,
                     .require = require_for_flat};
}

FlatLane source_defined(Walk *w, const Value *operand) {
    FlatLane lane = flat_operand(&w->flat, operand).lanes[0];
    require_for_flat(w, term_not(w->terms, lane.poison));
    return lane;
}

void source_enter(Walk *w, const Block *block) {
    Path *path = w->path;
    const Block *from = path->source.next->block;
    const Binding *bindings = path->source.bindings;
    const Instruction *inst = block->first;
    for (; inst->opcode == OP_PHI; inst = inst->next) {
        Binding binding = {inst->value.index, flat_operand(&w->flat, phi_value_from(inst, from)), bindings};
        bindings = arena_copy(w->arena, &binding, 1, sizeof binding);
    }
    path->source.bindings = bindings;
    path->source.next = inst;
    path->source_laps += w->liveness->heads_loop[block->value.index];
    path->stops = arena_copy(w->arena, &(Stop){path->source, path->stops}, 1, sizeof(Stop));
}

static Term condition_for(Walk *w, const Instruction *branch, Term selector, const Block *block) {
    Terms *t = w->terms;
    if (branch->opcode == OP_BR)
        return as_block(inst_operand(branch, 1)) == block ? selector : term_not(t, selector);
    bool is_default = as_block(inst_operand(branch, 1)) == block;
    Term listed = term_bool(t, false);
    for (uint32_t i = 2; i < branch->operands.count; i += 2)
        if ((as_block(inst_operand(branch, i + 1)) == block) != is_default)
            listed =
                term_or(t, listed,
                        term_eq(t, selector, term_constant(t, as_constant(inst_operand(branch, i))->bits)));
    return is_default ? term_not(t, listed) : listed;
}

/* A switch whose default is undefined says that one of its cases holds. */
static void learn_cases(Walk *w, const Instruction *branch, Term selector) {
    const Block *otherwise = as_block(inst_operand(branch, 1));
    if (branch->opcode == OP_SWITCH && first_past_phis(otherwise)->opcode == OP_UNREACHABLE)
        path_learn(w, w->path, term_not(w->terms, condition_for(w, branch, selector, otherwise)));
}

static const Block *decided_successor(Walk *w, const Instruction *branch, Term selector,
                                      Insistence insistence) {
    const Fact *facts = w->path->facts;
    if (branch->opcode == OP_BR) {
        for (Insistence level = TRY_LIGHTLY; level <= insistence; level++)
            for (uint32_t i = 1; i <= 2; i++) {
                const Block *block = as_block(inst_operand(branch, i));
                if (proves(w->logic, facts, condition_for(w, branch, selector, block), level)) return block;
            }
        return NULL;
    }
    Bits value;
    if (term_is_constant(w->terms, selector, &value)) return case_of(branch, value);
    Model *model = model_near(w->logic, facts, selector);
    const Block *block = model ? case_of(branch, model_value(model, selector)) : NULL;
    return block && proves(w->logic, facts, condition_for(w, branch, selector, block), insistence) ? block
                                                                                                   : NULL;
}

/* Leaves the running path at its branch, with facts that decide it. */
static const Block *fork_source(Walk *w, const Instruction *branch, Term selector) {
    Path *path = w->path;
    const Block *last = NULL;
    IntMap is_seen = {0};
    FOR_EACH (successor, &w->liveness->cfg.successors[branch->block->value.index]) {
        if (intmap_get(&is_seen, (*successor)->value.index)) continue;
        intmap_put(w->arena, &is_seen, (*successor)->value.index, true);
        if (proves(w->logic, path->facts, term_not(w->terms, condition_for(w, branch, selector, *successor)),
                   TRY_LIGHTLY))
            continue;
        if (last) {
            w->path = path_fork(w);
            path_learn(w, w->path, condition_for(w, branch, selector, last));
            source_enter(w, last);
            w->path = path;
        }
        last = *successor;
    }
    path_learn(w, path, last ? condition_for(w, branch, selector, last) : term_bool(w->terms, false));
    return last;
}

static bool is_unconditional(const Instruction *inst) {
    return inst->opcode == OP_BR &&
           (inst->operands.count == 1 || inst_operand(inst, 1) == inst_operand(inst, 2));
}

/* NO_TERM if the facts do not say. */
static Term decided_value(Walk *w, Term condition) {
    for (uint32_t holds = 0; holds < 2; holds++)
        if (proves(w->logic, w->path->facts, holds ? condition : term_not(w->terms, condition), TRY_LIGHTLY))
            return term_bool(w->terms, holds);
    return NO_TERM;
}

static FlatValue run_select(Walk *w, const Instruction *select) {
    Path *path = w->path;
    FlatLane condition = flat_operand(&w->flat, inst_operand(select, 0)).lanes[0];
    Term decided = w->revisits_selects ? decided_value(w, condition.bits) : NO_TERM;
    if (decided.id)
        return flat_operand(&w->flat, inst_operand(select, term_is_true(w->terms, decided) ? 1 : 2));
    OpenSelect open = {condition.bits, path->source, path->stops, path->selects};
    if (!term_is_constant(w->terms, condition.bits, NULL))
        path->selects = arena_copy(w->arena, &open, 1, sizeof open);
    return flat_compute(&w->flat, select);
}

/* Goes back to the first one that is now decided, so that what follows gets the machine's simpler terms. */
static void revisit_selects(Walk *w) {
    const OpenSelect *first = NULL;
    for (const OpenSelect *open = w->path->selects; open; open = open->older)
        if (decided_value(w, open->condition).id) first = open;
    for (const Touch *touch = w->path->source.touches; first && touch != first->before.touches && touch;
         touch = touch->older)
        if (touch->is_volatile) return;
    if (!first) return;
    w->path->source = first->before;
    w->path->stops = first->stops;
    w->path->selects = first->older;
    w->revisits_selects = true;
    source_advance(w, ADVANCE_TO_BRANCH);
    w->revisits_selects = false;
}

static bool is_plain_select(const Instruction *inst) {
    return inst->opcode == OP_SELECT && inst_operand(inst, 0)->type->kind != TYPE_VECTOR &&
           !type_is_integer_of(inst->value.type, 1);
}

/* False at an event, and at a conditional branch. */
static bool run_instruction(Walk *w, const Instruction *inst) {
    if (is_unconditional(inst)) {
        source_enter(w, as_block(inst_operand(inst, inst->operands.count - 1)));
        return true;
    }
    if (inst->opcode == OP_UNREACHABLE) {
        w->path->is_over = true;
    } else if (inst->opcode == OP_ALLOCA) {
        const FrameObject *object = frame_object(w->frame, &inst->value);
        if (!object || (object->align > STACK_ALIGN && !w->subject->kernel))
            not_modelled(w, "an alloca that is dynamic or aligned beyond the stack");
    } else if (is_debug_call(inst)) {
    } else if (flat_computes(inst)) {
        bypass_note(w, inst);
        FlatValue result = is_plain_select(inst) ? run_select(w, inst) : flat_compute(&w->flat, inst);
        if (inst->value.type->kind != TYPE_VOID) source_bind(w, &inst->value, result);
    } else if (!(inst->opcode == OP_CALL ? source_intrinsic(w, inst) : source_access(w, inst))) {
        return false;
    }
    if (inst->next) w->path->source.next = inst->next;
    return true;
}

static bool has_stop_at(const Path *path, const Stop *end, const Block *block) {
    for (const Stop *stop = path->stops; stop != end; stop = stop->older)
        if (stop->source.next->block == block) return true;
    return false;
}

static bool waits_at_a_loop(const Walk *w) {
    for (const Stop *stop = w->path->stops; stop; stop = stop->older)
        if (w->liveness->heads_loop[stop->source.next->block->value.index]) return !w->is_exact;
    return false;
}

static bool goes_round(const Path *path) {
    uint32_t entries = 0;
    for (const Stop *stop = path->stops; stop; stop = stop->older)
        entries += stop->source.next->block == path->source.next->block;
    return entries > MOST_LAPS_ALONE;
}

/* A hard question is worth asking if the machine has just tested the same things, or cannot go on without it.
 */
static Insistence insistence_for(Walk *w, Advance how, Term selector) {
    bool is_likely = how == ADVANCE_PAST_FORK ? is_made_of(w->logic, selector, w->last_condition)
                                              : how != ADVANCE_PAST_BRANCH;
    return is_likely ? TRY_FIRMLY : TRY_LIGHTLY;
}

bool source_advance(Walk *w, Advance how) {
    Path *path = w->path;
    const Stop *start = path->stops;
    bool has_moved = false, has_branched = false,
         may_branch = how != ADVANCE_TO_BRANCH && !(how == ADVANCE_PAST_BRANCH && waits_at_a_loop(w));
    if (w->is_exact && how != ADVANCE_TO_EVENT) start = path->stops = NULL;
    for (; !path->is_over && !w->flat.unsupported; has_moved = true) {
        const Instruction *inst = path->source.next;
        bool is_branch = inst->opcode == OP_BR || inst->opcode == OP_SWITCH;
        if (is_branch && how == ADVANCE_TO_EVENT && goes_round(path)) {
            mismatch(w, "that the source's loop ends here too");
            break;
        }
        if (is_unconditional(inst) && how != ADVANCE_TO_EVENT &&
            has_stop_at(path, start, as_block(inst_operand(inst, inst->operands.count - 1))))
            break;
        if (run_instruction(w, inst)) continue;
        if (!is_branch) break;
        Term selector = source_defined(w, inst_operand(inst, 0)).bits;
        learn_cases(w, inst, selector);
        if (!may_branch || path->is_over) break;
        const Block *next = decided_successor(w, inst, selector, insistence_for(w, how, selector));
        if (!next && how == ADVANCE_TO_EVENT && ++path->source_forks > MOST_FORKS_ALONE)
            mismatch(w, "that the source branches alike");
        if (!next && how == ADVANCE_TO_EVENT && !path->is_over) next = fork_source(w, inst, selector);
        if (!next && how == ADVANCE_PAST_FORK)
            w->lap_doubts +=
                (term_marks(w->terms, selector) & term_marks(w->terms, w->last_condition) & MARK_LAPS) != 0;
        if (!next) break;
        if (how == ADVANCE_PAST_FORK) start = path->stops = NULL;
        path->selects = NULL;
        has_branched = true;
        may_branch = how == ADVANCE_TO_EVENT;
        source_enter(w, next);
    }
    if (how == ADVANCE_PAST_FORK && !has_branched && !path->is_over) revisit_selects(w);
    return has_moved;
}

/* The source's values and its control flow. */
#include "semantics/lowering/walk.h"

#include "semantics/structure/annotation.h"

enum { MOST_BLOCKS_AHEAD = 256 };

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

static const Block *case_of(const Instruction *branch, Bits value) {
    for (uint32_t i = 2; i < branch->operands.count; i += 2)
        if (bits_equal(as_constant(inst_operand(branch, i))->bits, value))
            return as_block(inst_operand(branch, i + 1));
    return as_block(inst_operand(branch, 1));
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
        if (!object || object->align > STACK_ALIGN)
            not_modelled(w, "an alloca that is dynamic or aligned beyond the stack");
    } else if (is_debug_call(inst)) {
    } else if (flat_computes(inst)) {
        bypass_note(w, inst);
        FlatValue result = flat_compute(&w->flat, inst);
        if (result.count || inst->value.type->kind != TYPE_VOID) source_bind(w, &inst->value, result);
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

static uint32_t count_stops(const Path *path) {
    uint32_t count = 0;
    for (const Stop *stop = path->stops; stop; stop = stop->older) count++;
    return count;
}

bool source_advance(Walk *w, Advance how) {
    Path *path = w->path;
    const Stop *start = path->stops;
    bool has_moved = false,
         may_branch = how != ADVANCE_TO_BRANCH && !(how == ADVANCE_PAST_BRANCH && waits_at_a_loop(w));
    if (w->is_exact && how != ADVANCE_TO_EVENT) start = path->stops = NULL;
    for (; !path->is_over && !w->flat.unsupported; has_moved = true) {
        const Instruction *inst = path->source.next;
        bool is_branch = inst->opcode == OP_BR || inst->opcode == OP_SWITCH;
        if (is_branch && how == ADVANCE_TO_EVENT && count_stops(path) > MOST_BLOCKS_AHEAD) {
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
        const Block *next =
            decided_successor(w, inst, selector, how == ADVANCE_TO_EVENT ? TRY_FIRMLY : TRY_LIGHTLY);
        if (!next && how == ADVANCE_TO_EVENT) next = fork_source(w, inst, selector);
        if (!next) break;
        if (how == ADVANCE_PAST_FORK) start = path->stops = NULL;
        may_branch = how == ADVANCE_TO_EVENT;
        source_enter(w, next);
    }
    return has_moved;
}

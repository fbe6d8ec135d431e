/* semantics/encoder/choice.c: undef and freeze. A value that depends on undef holds open choices, and each
 * use of it gets new ones. */
#include "semantics/encoder/internal.h"
#include "smt/operation.h"

enum { DEEPEST_KEY = 256, ANY_OCCASION = 0 };

static Marks side_mark(const Encoder *e) { return e->side == SIDE_SOURCE ? MARK_SOURCE : MARK_TARGET; }

static bool shares_undef(const Encoder *e) { return e->options->plan && e->options->plan->shares_undef; }

/* The source may choose as the target does, so uses of one shape can have the same choices on both sides.
 * Only those that may meet in one term must differ, so they are counted within an `occasion`. */
static Term open_choice(Encoder *e, uint32_t width, SymChoice choice, uint64_t shape, uint64_t occasion) {
    if (!shares_undef(e)) return world_add_choice(e->world, width, side_mark(e) | MARK_OPEN, choice);
    e->options->plan->has_shared_undef = true;
    shape = hash_combine(shape, pair_key(width, choice.family));
    uint64_t count = intmap_get(&e->choice_counts, hash_combine(shape, occasion)) + 1,
             key = hash_combine(shape, count);
    intmap_put(e->arena, &e->choice_counts, hash_combine(shape, occasion), count);
    Term variable = {(uint32_t)intmap_get(&e->shared->choices, key)};
    if (!variable.id) variable = world_add_choice(e->world, width, MARK_TARGET | MARK_OPEN, choice);
    intmap_put(e->arena, &e->shared->choices, key, variable.id);
    return variable;
}

/* What is stored may meet anything else that is. */
static uint64_t occasion_of_use(const Encoder *e) {
    const Instruction *inst = as_instruction(e->at);
    bool may_store = !inst || inst->call || (inst->align && inst->opcode != OP_LOAD);
    return may_store ? ANY_OCCASION : e->occasion;
}

uint64_t value_key(Encoder *e, Term term, uint32_t depth) {
    IntMap *keys = &e->shared->value_keys;
    TermNode node = term_node(e->terms, term);
    if (!(node.marks & MARK_OPEN) || depth == DEEPEST_KEY) return scrambled(term.id);
    uint64_t key = intmap_get(keys, term.id), operands = 0;
    if (key) return key;
    for (uint32_t i = 0; i < node.operand_count; i++)
        operands +=
            scrambled(value_key(e, node.operands[i], depth + 1) + (operation_commutes(node.kind) ? 0 : i));
    const SymChoice *choice = world_choice(e->world, term);
    key = hash_combine(hash_combine(pair_key(node.kind, node.width), choice ? choice->family : node.detail),
                       operands) |
          1;
    intmap_put(e->arena, keys, term.id, key);
    return key;
}

Term new_undef(Encoder *e, uint32_t width, uint32_t lane) {
    SymChoice choice = {
        .usual = term_u64(e->terms, width, 0), .family = FAMILY_UNDEF, .origin = e->at, .lane = lane};
    return open_choice(e, width, choice, 0, ANY_OCCASION);
}

/* The source may choose as the target does, so the Nth choice of each with one usual value can be the same.
 */
static Term shared_choice(Encoder *e, SymChoice choice) {
    uint64_t count = intmap_get(&e->choice_counts, choice.usual.id) + 1,
             key = pair_key(choice.usual.id, (uint32_t)count);
    intmap_put(e->arena, &e->choice_counts, choice.usual.id, count);
    choice.variable = (Term){(uint32_t)intmap_get(&e->shared->choices, key)};
    choice.lap = e->lap;
    if (choice.variable.id && chooses_as_often(e, world_choice(e->world, choice.variable)->lap)) {
        world_rename_choice(e->world, choice.variable, choice.origin);
        return choice.variable;
    }
    Term variable = world_add_choice(e->world, term_width(e->terms, choice.usual), MARK_TARGET, choice);
    intmap_put(e->arena, &e->shared->choices, key, variable.id);
    return variable;
}

Term new_fixed_choice(Encoder *e, Term usual, uint32_t lane) {
    SymChoice choice = {.usual = usual, .family = FAMILY_FIXED, .origin = e->at, .lane = lane};
    /* An induction could not tell when the source makes a choice that the prover fills in. */
    if (e->options->plan) choice.usual = usually(e, (SymLane){.bits = usual}).bits;
    if (e->options->sweeps && !(term_marks(e->terms, choice.usual) & MARK_SOURCE))
        return shared_choice(e, choice);
    return world_add_choice(e->world, term_width(e->terms, usual), side_mark(e), choice);
}

SymValue argument_value(Encoder *e, uint32_t index) {
    Terms *t = e->terms;
    uint32_t first = e->world->first_inputs.items[index];
    SymValue value = new_value(e, e->world->first_inputs.items[index + 1] - first);
    for (uint32_t i = 0; i < value.count; i++) {
        const InputLane *input = &e->world->inputs.items[first + i];
        SymLane *lane = &value.lanes[i];
        *lane = input->plain;
        if (term_is_false(t, input->is_undef)) continue;
        SymChoice choice = {
            .usual = lane->bits, .family = FAMILY_FIRST_ARGUMENT + first + i, .origin = e->at, .lane = i};
        Term any = open_choice(e, term_width(t, lane->bits), choice, 0, ANY_OCCASION);
        lane->bits = term_ite(t, input->is_undef, any, lane->bits);
        if (lane->object.id) lane->object = term_ite(t, input->is_undef, no_object(e), lane->object);
    }
    return value;
}

typedef enum {
    RENEW_OPEN,
    RENEW_LOOK,
    RENEW_FIXED,
    RENEW_USUAL,
    RENEW_NEEDED,
    RENEW_WORST,
    RENEW_ONCE
} Renewal;

static bool is_open(const Encoder *e, Term term) { return term.id && term_marks(e->terms, term) & MARK_OPEN; }

static bool varies(const Encoder *e, SymValue value) {
    for (uint32_t i = 0; i < value.count; i++)
        if (is_open(e, value.lanes[i].bits) || is_open(e, value.lanes[i].poison) ||
            is_open(e, value.lanes[i].object))
            return true;
    return false;
}

static void note_need(Encoder *e, const SymChoice *choice, Renewal renewal) {
    if ((e->side == SIDE_TARGET || renewal == RENEW_WORST) && choice->family >= FAMILY_FIRST_ARGUMENT)
        e->world->inputs.items[choice->family - FAMILY_FIRST_ARGUMENT].target_needs_it_defined = true;
}

static Term replacement(Encoder *e, SymChoice choice, Renewal renewal, uint64_t shape) {
    if (renewal == RENEW_NEEDED || renewal == RENEW_WORST) note_need(e, &choice, renewal);
    if (renewal == RENEW_USUAL || renewal == RENEW_NEEDED) return choice.usual;
    if (renewal == RENEW_FIXED && e->options->plan) return shared_choice(e, choice);
    uint32_t width = term_width(e->terms, choice.variable);
    if (renewal == RENEW_OPEN)
        return open_choice(e, width, choice, hash_combine(shape, !occasion_of_use(e)), occasion_of_use(e));
    if (renewal == RENEW_LOOK) return open_choice(e, width, choice, shape, e->occasion);
    if (renewal == RENEW_ONCE)
        return world_add_choice(e->world, width,
                                term_marks(e->terms, choice.variable) & (MARK_SOURCE | MARK_TARGET), choice);
    return world_add_choice(e->world, width, renewal == RENEW_WORST ? 0 : side_mark(e), choice);
}

static SymValue renewed(Encoder *e, SymValue value, Renewal renewal) {
    if (!varies(e, value)) return value;
    check_limits(e);
    Arena scratch = {0};
    TermList roots = {0}, open_roots = {0};
    for (uint32_t i = 0; i < value.count; i++) {
        const Term parts[] = {value.lanes[i].bits, value.lanes[i].poison, value.lanes[i].object};
        for (size_t j = 0; j < COUNT_OF(parts); j++) {
            VEC_PUSH(&scratch, &roots, parts[j]);
            if (is_open(e, parts[j])) VEC_PUSH(&scratch, &open_roots, parts[j]);
        }
    }
    uint64_t shape = 0;
    FOR_EACH (root, &open_roots)
        if (renewal <= RENEW_LOOK && shares_undef(e)) shape = hash_combine(shape, value_key(e, *root, 0));
    Substitution substitution = {0};
    TermList cone = term_cone(&scratch, e->terms, open_roots.items, open_roots.count, MARK_OPEN);
    FOR_EACH (term, &cone) {
        const SymChoice *choice = world_choice(e->world, *term);
        if (choice) intmap_put(&scratch, &substitution, term->id, replacement(e, *choice, renewal, shape).id);
    }
    term_substitute(e->terms, &substitution, MARK_OPEN, roots.items, roots.count);
    SymValue result = new_value(e, value.count);
    for (uint32_t i = 0; i < value.count; i++)
        result.lanes[i] = (SymLane){roots.items[3 * i], roots.items[3 * i + 1], roots.items[3 * i + 2]};
    arena_free(&scratch);
    return result;
}

SymValue used_again(Encoder *e, SymValue value) { return renewed(e, value, RENEW_OPEN); }

SymValue looked_at(Encoder *e, SymValue value) {
    uint64_t occasion = e->occasion;
    e->occasion = ++e->occasion_count;
    value = renewed(e, value, RENEW_LOOK);
    e->occasion = occasion;
    return value;
}

SymValue as_seen(Encoder *e, SymValue value) { return shares_undef(e) ? looked_at(e, value) : value; }

SymValue pass_definition(Encoder *e, Definition *definition) {
    return shares_undef(e) ? definition->value : take_definition(e, definition);
}

SymLane usually(Encoder *e, SymLane lane) { return renewed(e, (SymValue){&lane, 1}, RENEW_USUAL).lanes[0]; }

Term at_worst(Encoder *e, Term term) {
    return renewed(e, (SymValue){&(SymLane){.bits = term}, 1}, RENEW_WORST).lanes[0].bits;
}

void choose_before_probing(Encoder *e, Requirement *requirement) {
    VEC(SymLane) lanes = {0};
    FOR_EACH (failure, &requirement->failures) VEC_PUSH(e->arena, &lanes, (SymLane){.bits = *failure});
    FOR_EACH (pair, &requirement->counterparts)
        VEC_PUSH(e->arena, &lanes, (SymLane){pair->source, pair->target, NO_TERM});
    if (!lanes.items) return;
    const SymLane *lane = renewed(e, (SymValue){lanes.items, lanes.count}, RENEW_ONCE).lanes;
    FOR_EACH (failure, &requirement->failures) *failure = lane++->bits;
    FOR_EACH (pair, &requirement->counterparts) {
        *pair = (Counterpart){lane->bits, lane->poison};
        lane++;
    }
}

/* The same as `usually`, for a use that is undefined if the lane varies. */
static SymLane usual_lane(Encoder *e, SymLane lane) {
    return renewed(e, (SymValue){&lane, 1}, RENEW_NEEDED).lanes[0];
}

SymValue take_definition(Encoder *e, Definition *definition) {
    if (definition->is_taken || shares_undef(e)) return used_again(e, definition->value);
    definition->is_taken = true;
    return definition->value;
}

SymValue frozen(Encoder *e, SymValue value) {
    Terms *t = e->terms;
    SymValue result = copy_lanes(e, renewed(e, value, RENEW_FIXED), 0, value.count);
    for (uint32_t i = 0; i < result.count; i++) {
        SymLane *lane = &result.lanes[i];
        if (term_is_false(t, lane->poison)) continue;
        lane->bits = term_ite(t, lane->poison, new_fixed_choice(e, lane->bits, i), lane->bits);
        if (lane->object.id) lane->object = term_ite(t, lane->poison, no_object(e), lane->object);
        lane->poison = term_bool(t, false);
    }
    return result;
}

/* When the bits are undef itself, if they are otherwise fixed. NO_TERM if they have another form. */
static Term is_bare_undef(Encoder *e, Term bits) {
    Terms *t = e->terms;
    TermNode node = term_node(t, bits);
    if (node.kind == TERM_VARIABLE && is_open(e, bits)) return term_bool(t, true);
    if (node.kind != TERM_ITE || is_open(e, node.operands[0])) return NO_TERM;
    for (uint32_t arm = 1; arm <= 2; arm++) {
        bool is_bare =
            term_node(t, node.operands[arm]).kind == TERM_VARIABLE && is_open(e, node.operands[arm]);
        if (is_bare && !is_open(e, node.operands[3 - arm]))
            return arm == 1 ? node.operands[0] : term_not(t, node.operands[0]);
    }
    return NO_TERM;
}

SymLane without_bare_undef(Encoder *e, SymLane lane) {
    Term is_undef = is_bare_undef(e, lane.bits);
    if (!is_undef.id) return lane;
    undefined_if(e, is_undef);
    lane.bits = usual_lane(e, lane).bits;
    return lane;
}

/* A value that cannot vary equals its usual one, so no choice reaches a branch or an address. */
SymLane well_defined_lane(Encoder *e, SymLane lane) {
    Terms *t = e->terms;
    SymLane usual = usual_lane(e, lane);
    undefined_if(e, term_or(t, lane.poison, usual.poison));
    Term is_undef = is_bare_undef(e, lane.bits);
    undefined_if(e, is_undef.id ? is_undef : term_ne(t, lane.bits, usual.bits));
    if (lane.object.id) undefined_if(e, term_ne(t, lane.object, usual.object));
    usual.poison = term_bool(t, false);
    return usual;
}

SymValue well_defined(Encoder *e, SymValue value) {
    SymValue result = new_value(e, value.count);
    for (uint32_t i = 0; i < value.count; i++) result.lanes[i] = well_defined_lane(e, value.lanes[i]);
    return result;
}

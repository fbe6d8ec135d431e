/* semantics/encoder/quantity.c: the values that a lap takes over from the one before, and terms in them. */
#include "ir/print.h"
#include "semantics/encoder/lap.h"
#include "smt/facts.h"

enum { MAX_EXPRESSION_DEPTH = 200, NOT_EXPRESSED = UINT32_MAX / 2, CHOICE_WIDTH = 16 };

/* The parts of the state that are carried as quantities. The last has one for each private object. */
typedef enum { PART_EPOCH, PART_EXCEPTION, PART_FUNCLET, PART_LIVENESS, PART_ESCAPE } StatePart;

static SymLane formal_like(Encoder *e, SymLane lane) {
    Terms *t = e->terms;
    return (SymLane){term_variable(t, "formal", term_width(t, lane.bits), MARK_FORMAL),
                     term_variable(t, "formal.is_poison", 1, MARK_FORMAL),
                     lane.object.id ? term_variable(t, "formal.object", OBJECT_WIDTH, MARK_FORMAL) : NO_TERM};
}

Quantity *new_quantity(Lap *lap, Holder holder, const Type *scalar, SymLane entry, const char *name) {
    Quantity *quantity = NEW(lap->e->arena, Quantity);
    *quantity = (Quantity){.lap = lap, .name = name, .holder = holder, .scalar = scalar, .at = {entry}};
    quantity->formal = formal_like(lap->e, entry);
    quantity->key = hash_bytes(name, strlen(name));
    VEC_PUSH(lap->e->arena, &lap->quantities, quantity);
    return quantity;
}

bool lane_varies(const Encoder *e, SymLane lane) { return lane_marks(e->terms, lane) & MARK_OPEN; }

bool has_formals(const Encoder *e, SymLane lane) { return lane_marks(e->terms, lane) & MARK_FORMAL; }

Term new_set_choice(Encoder *e) {
    SymChoice choice = {
        .usual = term_u64(e->terms, CHOICE_WIDTH, 0), .family = FAMILY_UNDEF, .origin = e->at};
    return world_add_choice(e->world, CHOICE_WIDTH, MARK_TARGET | MARK_OPEN, choice);
}

/* With a choice it is any set of values, of which the variable is the usual one. */
static Term unknown(Encoder *e, const char *name, uint32_t width, Term choice) {
    Terms *t = e->terms;
    Term usual = term_variable(t, name, width, 0);
    if (!choice.id) return usual;
    Term which = term_u64(t, 32, ++e->shared->unknowns_that_vary);
    return term_ite(t, term_is_zero(t, choice), usual,
                    world_apply(e->world, GIVES_VARIANT, width, which, choice, NO_TERM));
}

static bool points_elsewhere(const Quantity *q) { return lap_knows(q->lap, LESSON_POINTS_TO, q->key); }

static Term arbitrary_object(const Quantity *q, Term choice) {
    Encoder *e = q->lap->e;
    Terms *t = e->terms;
    Term entry = q->at[AT_ENTRY].object, object = NO_TERM;
    if (!points_elsewhere(q) && !(term_marks(t, entry) & MARK_OPEN)) return entry;
    ObjectNumbers at_first = objects_under(e, entry, NO_TERM);
    bool has_foreign = false;
    for (uint32_t i = 0; i < special_object_count(e); i++) {
        bool may_be = lap_knows(q->lap, LESSON_POINTS_TO, hash_combine(q->key, i));
        FOR_EACH (number, &at_first) may_be |= *number == i;
        if (!may_be || (i == NO_PROVENANCE && has_foreign)) continue;
        has_foreign |= i == ANY_FOREIGN_OBJECT;
        Term one = i == ANY_FOREIGN_OBJECT
                       ? term_zext(t, unknown(e, "lap.object", INPUT_OBJECT_WIDTH, choice), OBJECT_WIDTH)
                       : special_object(special_object(e, i).id ? e : e->source, i);
        if (one.id) object = object.id ? term_ite(t, unknown(e, "lap.picks", 1, choice), one, object) : one;
    }
    return object.id ? object : no_object(e);
}

void make_arbitrary(Quantity *q) {
    Encoder *e = q->lap->e;
    SymLane entry = q->at[AT_ENTRY], *head = &q->at[AT_HEAD];
    bool varies = !q->is_defined && (lane_varies(e, entry) || lap_knows(q->lap, LESSON_VARIES, q->key));
    /* The lanes of one value may vary together. */
    if (varies && !q->lap->choice.id) q->lap->choice = new_set_choice(e);
    Term choice = varies ? q->lap->choice : NO_TERM;
    head->bits = unknown(e, q->name, term_width(e->terms, entry.bits), choice);
    head->poison = q->holder == HOLDS_STATE ? entry.poison : unknown(e, "lap.is_poison", 1, choice);
    if (entry.object.id)
        head->object =
            q->is_defined ? unknown(e, "lap.object", OBJECT_WIDTH, NO_TERM) : arbitrary_object(q, choice);
    if (!q->is_defined) q->used = *head;
}

static void learn_from(Quantity *q) {
    Lap *lap = q->lap;
    SymLane back = q->at[AT_BACK], head = q->at[AT_HEAD];
    if (q->is_defined) return;
    if (lane_varies(lap->e, back) && !lane_varies(lap->e, head)) lap_learn(lap, LESSON_VARIES, q->key);
    if (!back.object.id) return;
    ObjectNumbers numbers = objects_under(lap->e, back.object, head.object);
    if (!points_elsewhere(q) && term_same(usually(lap->e, back).object, usually(lap->e, head).object) &&
        lane_varies(lap->e, (SymLane){head.object, head.object, NO_TERM}))
        return;
    FOR_EACH (number, &numbers) {
        lap_learn(lap, LESSON_POINTS_TO, q->key);
        lap_learn(lap, LESSON_POINTS_TO, hash_combine(q->key, number_in_next_lap(lap, *number)));
    }
}

static Term *state_field(State *state, uint32_t part) {
    return (Term *[]){&state->epoch, &state->exception, &state->is_in_funclet}[part];
}

static Term state_part(Encoder *e, State state, uint32_t part, Term object) {
    if (part < PART_LIVENESS) return *state_field(&state, part);
    return (part == PART_LIVENESS ? is_live : has_escaped)(e, state.status, object);
}

/* Gives NO_TERM unless the lap has a part and an object of these numbers. */
static Term object_of_part(Lap *lap, uint32_t part, uint32_t number) {
    if (part < PART_LIVENESS) return number ? NO_TERM : no_object(lap->e);
    return is_made_in(lap, number) ? NO_TERM : private_object(lap->e, number);
}

static bool changes_state(const Lap *lap, uint64_t subject) {
    return lap_knows(lap, LESSON_CHANGES_STATE, subject) ||
           (lap->partner && lap_knows(lap->partner, LESSON_CHANGES_STATE, subject));
}

static void carry_state_into(Lap *lap) {
    static const char *const names[] = {"inaccessible memory", "the exception in flight",
                                        "being in a funclet"};
    Encoder *e = lap->e;
    for (uint32_t part = 0; part <= PART_ESCAPE; part++)
        for (uint32_t number = 0; number < special_object_count(e); number++) {
            Term object =
                changes_state(lap, pair_key(part, number)) ? object_of_part(lap, part, number) : NO_TERM;
            if (object.id && part == PART_ESCAPE)
                let_escape(e, object, unknown(e, "lap.escapes", 1, NO_TERM));
            if (!object.id || part == PART_ESCAPE) continue;
            const char *name = part < PART_LIVENESS
                                   ? names[part]
                                   : arena_printf(e->arena, "the life of %s", special_object_name(e, number));
            SymLane entry = {state_part(e, e->state, part, object), term_bool(e->terms, false), NO_TERM};
            Quantity *q = new_quantity(lap, HOLDS_STATE, NULL, entry, name);
            q->object = object;
            q->part = part;
        }
}

static void learn_changes_of_state(Lap *lap) {
    Encoder *e = lap->e;
    for (uint32_t part = 0; part <= PART_ESCAPE; part++)
        for (uint32_t number = 0; number < special_object_count(e); number++) {
            Term object =
                changes_state(lap, pair_key(part, number)) ? NO_TERM : object_of_part(lap, part, number);
            if (object.id && !term_same(state_part(e, lap->states[AT_HEAD], part, object),
                                        state_part(e, e->state, part, object)))
                lap_learn(lap, LESSON_CHANGES_STATE, pair_key(part, number));
        }
}

static bool is_used_elsewhere(const Lap *lap, const Instruction *inst) {
    FOR_EACH (block, &lap->frame->function->blocks)
        FOR_EACH_INSTRUCTION (user, *block) {
            if (*block == inst->block && user->opcode != OP_PHI) break;
            FOR_EACH (operand, &user->operands)
                if (*operand == &inst->value) return true;
        }
    return false;
}

static SymValue carried_value(Lap *lap, const Instruction *inst) {
    Encoder *e = lap->e;
    e->at = &inst->value;
    if (inst->block != lap->region.block) return use_in(e, e->visit, &inst->value);
    screen_metadata(e, &inst->metadata);
    return encode_phi(e, inst);
}

/* Once an iteration has gone by, a phi that always gets one value from outside the loop is that value. */
static bool has_settled(const Lap *lap, const Instruction *phi) {
    if (!lap->stage.peeled || phi->block != lap->region.block) return false;
    const Value *next = phi_input(&lap->region, phi, true);
    for (uint32_t i = 0; i + 1 < phi->operands.count; i += 2)
        if (region_holds(&lap->region, as_block(inst_operand(phi, i + 1))) && inst_operand(phi, i) != next)
            return false;
    return next && !region_defines(&lap->region, next);
}

static void carry_value_into(Lap *lap, const Instruction *inst) {
    Encoder *e = lap->e;
    SymValue value = carried_value(lap, inst);
    if (!value.count || has_settled(lap, inst)) {
        define(e, inst, value);
        return;
    }
    Shape shape = scalars_of(e, inst->value.type);
    const char *name = value_name_on(e, &inst->value);
    for (uint32_t i = 0; i < value.count; i++) {
        Quantity *q = new_quantity(lap, HOLDS_VALUE, shape.scalars[i], value.lanes[i],
                                   value.count > 1 ? arena_printf(e->arena, "%s[%u]", name, i) : name);
        q->inst = inst;
        q->lane = i;
    }
}

/* Whatever is live at the head was computed there, or in a block that dominates it. */
void carry_into(Lap *lap) {
    const Block *head = lap->region.block;
    FOR_EACH (block, &lap->region.members) {
        if (!cfg_dominates(&lap->frame->cfg, *block, head)) continue;
        FOR_EACH_INSTRUCTION (inst, *block) {
            if (*block == head && inst->opcode != OP_PHI) break;
            if (inst->value.type->kind != TYPE_VOID && (*block == head || is_used_elsewhere(lap, inst)))
                carry_value_into(lap, inst);
        }
    }
    carry_state_into(lap);
}

void define_carried(Lap *lap) {
    Encoder *e = lap->e;
    FOR_EACH (quantity, &lap->quantities) {
        const Quantity *q = *quantity;
        if (q->holder == HOLDS_STATE && q->part == PART_LIVENESS) set_live(e, q->object, q->used.bits);
        if (q->holder == HOLDS_STATE && q->part < PART_LIVENESS)
            *state_field(&e->state, q->part) = q->used.bits;
        if (q->holder != HOLDS_VALUE || q->lane) continue;
        SymValue value = new_value(e, scalars_of(e, q->inst->value.type).count);
        for (uint32_t i = 0; i < value.count; i++) value.lanes[i] = quantity[i]->used;
        e->at = &q->inst->value;
        /* The facts keep the choices that it has now. */
        define(e, q->inst, q->is_defined ? value : swept(e, q->inst, value))->is_taken = true;
    }
}

void carry_back(Lap *lap) {
    Encoder *e = lap->e;
    SymValue value = {0};
    FOR_EACH (quantity, &lap->quantities) {
        Quantity *q = *quantity;
        if (q->holder == HOLDS_STATE) {
            q->at[AT_BACK] = q->at[AT_ENTRY];
            q->at[AT_BACK].bits = state_part(e, e->state, q->part, q->object);
        }
        if (q->holder != HOLDS_VALUE) continue;
        if (!q->lane || !value.lanes) value = carried_value(lap, q->inst);
        q->at[AT_BACK] = value.lanes[q->lane];
        learn_from(q);
    }
    learn_changes_of_state(lap);
}

/* Whether the world had given this answer by the time the lap started, or gives it to the target alone. */
static bool is_earlier_key(const Lap *lap, Term key) {
    const uint64_t closed = 1U << (KEY_WIDTH - 1);
    Interval range = facts_of(lap->e->terms, key).as_unsigned;
    if (range.high < closed) return range.high < lap->first_event;
    const Shared *shared = lap->e->shared;
    return range.low >= closed &&
           (range.high - closed <= lap->start.closed_calls ||
            (lap->e->side == SIDE_SOURCE && range.low - closed > shared->source_closed_calls));
}

static bool is_older_than_laps(const Lap *lap, Term variable) {
    const World *world = lap->e->world;
    if (lap->e->side == SIDE_SOURCE && variable.id >= lap->e->shared->source_terms) return true;
    FOR_EACH (global, &world->globals)
        if (term_same(global->placement, variable)) return true;
    return term_same(variable, world->apertures[0]) || term_same(variable, world->apertures[1]);
}

static Term expressed_within(Lap *lap, Term term, uint32_t depth) {
    Terms *t = lap->e->terms;
    TermNode node = term_node(t, term);
    if (node.marks & MARK_OPEN || depth > MAX_EXPRESSION_DEPTH) return NO_TERM;
    if (node.kind == TERM_CONSTANT) return term;
    /* The source's lap is older than the target's, but changes with it. */
    if (term.id < lap->start.terms)
        return !lap->partner || term_same(expressed(lap->partner, term), term) ? term : NO_TERM;
    uint64_t known = intmap_get(&lap->expressions, term.id);
    if (known) return known == NOT_EXPRESSED ? NO_TERM : (Term){(uint32_t)known};
    Gives gives = world_meaning(lap->e->world, node);
    bool is_keyed = gives >= GIVES_BYTE && gives <= GIVES_NEW_SIZE;
    bool can_be = node.kind == TERM_VARIABLE
                      ? is_older_than_laps(lap, term)
                      : gives != GIVES_VARIANT && (!is_keyed || is_earlier_key(lap, node.operands[0]));
    bool is_as_it_was = true;
    for (uint32_t i = 0; can_be && i < node.operand_count; i++) {
        Term operand = expressed_within(lap, node.operands[i], depth + 1);
        can_be = operand.id;
        is_as_it_was &= term_same(operand, node.operands[i]);
        node.operands[i] = operand;
    }
    Term result = !can_be ? NO_TERM : is_as_it_was ? term : term_rebuild(t, term, node.operands);
    intmap_put(lap->e->arena, &lap->expressions, term.id, result.id ? result.id : NOT_EXPRESSED);
    return result;
}

static void name_formal(Lap *lap, Term head, Term formal) {
    if (head.id >= lap->start.terms && !term_is_constant(lap->e->terms, head, NULL))
        intmap_put(lap->e->arena, &lap->expressions, head.id, formal.id);
}

Term expressed(Lap *lap, Term term) {
    bool is_first = !lap->expressions.count;
    FOR_EACH (quantity, &lap->quantities) {
        const Quantity *q = *quantity;
        if (!is_first) break;
        if (q->holder == HOLDS_CELL || q->is_defined || !q->at[AT_HEAD].bits.id) continue;
        SymLane head = usually(lap->e, q->at[AT_HEAD]);
        name_formal(lap, head.bits, q->formal.bits);
        name_formal(lap, head.poison, q->formal.poison);
        if (!head.object.id) continue;
        name_formal(lap, head.object, q->formal.object);
        if (head.object.id >= lap->start.terms)
            name_formal(lap, object_number(lap->e->terms, head.object),
                        object_number(lap->e->terms, q->formal.object));
    }
    return expressed_within(lap, term, 0);
}

bool is_expressed(Lap *lap, SymLane *lane) {
    SymLane usual = usually(lap->e, *lane);
    *lane = (SymLane){expressed(lap, usual.bits), expressed(lap, usual.poison),
                      usual.object.id ? expressed(lap, usual.object) : NO_TERM};
    return lane->bits.id && lane->poison.id && (lane->object.id || !usual.object.id);
}

Substitution lanes_at(Lap *lap, Moment moment) {
    Substitution lanes = lap->partner ? lanes_at(lap->partner, moment) : (Substitution){0};
    FOR_EACH (quantity, &lap->quantities) {
        const Quantity *q = *quantity;
        if (!q->at[moment].bits.id) continue;
        SymLane lane = usually(lap->e, q->at[moment]);
        intmap_put(lap->e->arena, &lanes, q->formal.bits.id, lane.bits.id);
        intmap_put(lap->e->arena, &lanes, q->formal.poison.id, lane.poison.id);
        if (lane.object.id) intmap_put(lap->e->arena, &lanes, q->formal.object.id, lane.object.id);
    }
    return lanes;
}

Term instance_of(const Lap *lap, const Substitution *lanes, Term term) {
    term_substitute(lap->e->terms, lanes, MARK_FORMAL, &term, 1);
    return term;
}

const char *value_name_on(const Encoder *e, const Value *value) {
    const char *name = value_to_string(e->arena, value);
    bool is_own = value->kind == VALUE_INSTRUCTION;
    return is_own ? arena_printf(e->arena, "%s %s", e->side == SIDE_SOURCE ? "source" : "target", name)
                  : name;
}

/* semantics/encoder/conjecture.c: guesses that a quantity is another, or is what it was. */
#include "semantics/encoder/lap.h"

enum { MAX_FACTS = 1500, MAX_DERIVED = 32, MAX_WATCHED = 48 };

Fact *conjecture(Lap *lap, Term claim, const char *format, ...) {
    Encoder *e = lap->e;
    if (term_is_constant(e->terms, claim, NULL) || intmap_get(&lap->fact_keys, pair_key(0, claim.id)) ||
        lap->fact_keys.count >= 2 * MAX_FACTS)
        return NULL;
    Text text = {.arena = e->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    /* Its words name it from one encoding to the next. */
    uint64_t key = lesson_key(lap, LESSON_FALSE_GUESS, hash_bytes(text.data, text.size));
    if (intmap_get(&lap->fact_keys, key)) return NULL;
    intmap_put(e->arena, &lap->fact_keys, key, true);
    intmap_put(e->arena, &lap->fact_keys, pair_key(0, claim.id), true);
    if (knows(e, key)) return NULL;
    VEC_PUSH(e->arena, &lap->facts, (Fact){.claim = claim, .text = text_str(&text).data, .key = key});
    return &lap->facts.items[lap->facts.count - 1];
}

static Term are_equal(Terms *t, SymLane a, SymLane b) {
    Term equal = term_eq(t, a.bits, b.bits);
    return a.object.id ? term_and(t, equal, term_eq(t, a.object, b.object)) : equal;
}

static Term refines(Terms *t, SymLane target, SymLane source) {
    Term is_alike = term_and(t, term_not(t, target.poison), term_eq(t, target.bits, source.bits));
    if (source.object.id)
        is_alike =
            term_and(t, is_alike,
                     term_or(t, term_eq(t, target.object, source.object), term_is_zero(t, source.object)));
    return term_or(t, source.poison, is_alike);
}

static bool have_one_shape(const Terms *t, SymLane a, SymLane b) {
    return term_width(t, a.bits) == term_width(t, b.bits) && !a.object.id == !b.object.id;
}

static bool is_integer(const Quantity *q) { return q->scalar && q->scalar->kind == TYPE_INTEGER; }

bool first_value(const Quantity *q, SymLane *lane) {
    *lane = q->at[AT_ENTRY];
    if (q->lap->partner) return is_expressed(q->lap->partner, lane) && !has_formals(q->lap->e, *lane);
    *lane = usually(q->lap->e, *lane);
    return true;
}

static Fact *guess_refinement(Quantity *subject, SymLane model, const Quantity *origin, const char *name) {
    Lap *lap = subject->lap;
    Terms *t = lap->e->terms;
    Term is_meant = origin && origin->cell ? origin->cell->is_aligned : term_bool(t, true);
    Fact *fact = conjecture(lap, term_and(t, is_meant, refines(t, subject->formal, model)), "%s refines %s",
                            subject->name, name);
    if (fact)
        *fact = (Fact){fact->claim, fact->text, fact->key, true, subject, model, origin, .is_exact = false};
    return fact;
}

void guess_model(Quantity *subject, SymLane model, const Quantity *origin, const char *name) {
    Lap *lap = subject->lap;
    Terms *t = lap->e->terms;
    guess_refinement(subject, model, origin, name);
    if (!lap->is_guessed_at || lap->e->options->plan->weakens) return;
    Term is_meant = origin && origin->cell ? origin->cell->is_aligned : term_bool(t, true);
    Fact *fact = conjecture(lap, term_and(t, is_meant, are_equal(t, subject->formal, model)),
                            "%s has the bits of %s", subject->name, name);
    if (fact)
        *fact = (Fact){fact->claim, fact->text, fact->key, false, subject, model, origin, .is_exact = true};
}

static uint32_t count_values(const Lap *lap) {
    uint32_t count = 0;
    FOR_EACH (quantity, &lap->quantities) count += (*quantity)->holder == HOLDS_VALUE;
    return count;
}

/* The source's quantity of the same name, or where there are no names, in the same place. */
static const Quantity *namesake(const Lap *lap, uint32_t index) {
    const Quantity *own = lap->quantities.items[index];
    const Quantities *sources = &lap->partner->quantities;
    for (uint32_t i = 0; i < sources->count; i++) {
        const Quantity *other = sources->items[i];
        if (other->holder != own->holder || !have_one_shape(lap->e->terms, own->formal, other->formal))
            continue;
        if (own->holder == HOLDS_STATE ? own->key == other->key
            : own->inst->value.is_numbered
                ? i == index && count_values(lap) == count_values(lap->partner)
                : own->lane == other->lane && str_equal(own->inst->value.name, other->inst->value.name))
            return other;
    }
    return NULL;
}

static void guess_conversions(Quantity *own, const Quantity *other) {
    static const struct {
        const char *name;
        Term (*apply)(Terms *, Term, uint32_t);
    } extensions[] = {{"sext", term_sext}, {"zext", term_zext}};
    Encoder *e = own->lap->e;
    Terms *t = e->terms;
    uint32_t width = own->scalar->width, other_width = other->scalar->width;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        SymLane model = other->formal, widened = own->formal;
        model.bits = extensions[i].apply(t, model.bits, width);
        guess_model(own, model, NULL,
                    arena_printf(e->arena, "%s(%s)", width < other_width ? "trunc" : extensions[i].name,
                                 other->name));
        widened.bits = extensions[i].apply(t, widened.bits, other_width);
        if (width < other_width)
            conjecture(own->lap, refines(t, widened, other->formal), "%s(%s) refines %s", extensions[i].name,
                       own->name, other->name);
    }
}

/* To write back a value that was only loaded is right only if no part of it is poison, or a pointer, on its
 * own. */
static void guess_wholeness(Lap *lap, const Cell *cell) {
    Terms *t = lap->e->terms;
    if (!cell->is_written || !cell->is_fixed || !cell->is_accessed_before ||
        cell->span.size > sizeof(uint64_t) || cell->type->width != 8 * cell->span.size)
        return;
    Cell *asked = arena_copy(lap->e->arena, cell, 1, sizeof *cell);
    asked->asks_wholeness = true;
    const Quantity *is_whole = watch_cell(lap, lap->partner, asked).items[0];
    conjecture(lap, term_implies(t, cell->is_aligned, term_not(t, term_is_zero(t, is_whole->formal.bits))),
               "%s is one number, or all poison", is_whole->name);
}

/* Those that a load or a store of the loop names come first. */
static void guess_cells(Quantity *own) {
    Lap *lap = own->lap;
    uint32_t tried = 0;
    FOR_EACH (cell, &lap->cells) {
        if (!(*cell)->type) continue;
        Shape shape = scalars_of(lap->e, (*cell)->type);
        bool may_fit = false;
        for (uint32_t i = 0; i < shape.count; i++) may_fit |= types_match(shape.scalars[i], own->scalar);
        if (!may_fit || tried++ >= MAX_WATCHED) continue;
        Quantities held = watch_cell(lap, lap->partner, *cell);
        if (lap->e->options->plan->guesses & GUESS_NUMBERS && own->scalar->kind == TYPE_INTEGER &&
            (*cell)->type->kind == TYPE_INTEGER)
            guess_wholeness(lap, *cell);
        FOR_EACH (other, &held)
            if (have_one_shape(lap->e->terms, own->formal, (*other)->formal))
                guess_model(own, (*other)->formal, *other, (*other)->name);
    }
}

static void guess_derived(Quantity *own) {
    Lap *source = own->lap->partner;
    Encoder *e = source->e;
    for (uint32_t i = source->start.results, tried = 0; i < source->end.results && tried < MAX_DERIVED; i++) {
        LapResult result = e->results.items[i];
        if (!have_one_shape(e->terms, own->formal, result.value) || !is_expressed(source, &result.value) ||
            !has_formals(e, result.value))
            continue;
        guess_model(own, result.value, NULL, value_name_on(e, &result.inst->value));
        tried++;
    }
}

static void guess_equals(Quantity *own) {
    FOR_EACH (other, &own->lap->partner->quantities)
        if ((*other)->holder == HOLDS_VALUE &&
            have_one_shape(own->lap->e->terms, own->formal, (*other)->formal))
            guess_model(own, (*other)->formal, *other, (*other)->name);
}

static void guess_resized(Quantity *own) {
    FOR_EACH (other, &own->lap->partner->quantities)
        if ((*other)->holder == HOLDS_VALUE && is_integer(own) && is_integer(*other) &&
            own->scalar->width != (*other)->scalar->width)
            guess_conversions(own, *other);
}

/* Whether one of the facts from `first` on gives the quantity a model that holds on the way in. */
static bool has_model(Lap *lap, uint32_t first) {
    sift_on_entry(lap, first);
    for (uint32_t i = first; i < lap->facts.count; i++)
        if (lap->facts.items[i].subject && !lap->facts.items[i].is_dropped && !lap->facts.items[i].is_exact)
            return true;
    return false;
}

/* A kind of model is tried only once those of the likelier kinds have failed. */
void guess_likenesses(Lap *lap) {
    static void (*const kinds[])(Quantity *) = {guess_equals, guess_resized, guess_cells, guess_derived};
    bool is_exact = lap->is_guessed_at && !lap->e->options->plan->weakens;
    for (uint32_t i = 0, count = lap->quantities.count; i < count; i++) {
        Quantity *own = lap->quantities.items[i];
        const Quantity *like = namesake(lap, i);
        uint32_t first = lap->facts.count;
        if (like) guess_model(own, like->formal, like, like->name);
        if (lap->facts.count > first) lap->facts.items[first].is_by_name = true;
        own->has_like = has_model(lap, first);
        for (size_t kind = 0; own->holder == HOLDS_VALUE && kind < COUNT_OF(kinds); kind++) {
            /* Two values of the source may have become one. */
            if (own->has_like && (kind || !lap->is_guessed_at)) break;
            first = lap->facts.count;
            kinds[kind](own);
            own->has_like |= has_model(lap, first);
        }
        /* It may then be less poisonous than its model, for reasons of its own. */
        own->has_like &= !is_exact;
    }
}

static void guess_unchanged(Lap *lap, const Quantity *q, Term is_meant) {
    Terms *t = lap->e->terms;
    SymLane first;
    if (lane_varies(lap->e, q->at[AT_ENTRY]) || !first_value(q, &first)) return;
    if (lap->partner && q->lap != lap && (!is_expressed(q->lap, &first) || has_formals(lap->e, first)))
        return;
    Term is_as_it_was =
        term_and(t, are_equal(t, q->formal, first), term_eq(t, q->formal.poison, first.poison));
    conjecture(lap, term_implies(t, is_meant, is_as_it_was), "%s is unchanged", q->name);
}

static bool comes_round_unchanged(const Quantity *q) {
    Term back = q->at[AT_BACK].bits;
    return term_same(back, q->at[AT_HEAD].bits) || term_same(back, q->at[AT_ENTRY].bits);
}

void guess_unchanged_values(Lap *lap) {
    FOR_EACH (quantity, &lap->quantities) {
        const Quantity *q = *quantity;
        bool is_likely = lap->partner || lap->stage.is_alone ||
                         (lap->is_guessed_at && q->holder == HOLDS_VALUE) || comes_round_unchanged(q);
        if (q->holder != HOLDS_CELL && !q->has_like && is_likely)
            guess_unchanged(lap, q, term_bool(lap->e->terms, true));
    }
}

static bool is_its_own(const Lap *lap, const Cell *cell) {
    FOR_EACH (havoc, &lap->havocs) {
        bool is_exception = (*havoc)->number >> 31;
        if (is_exception
                ? term_same((*havoc)->anywhere.place.address, cell->span.place.address)
                : !term_is_false(lap->e->terms, havoc_covers(lap->e, *havoc, cell->span.place.object)))
            return true;
    }
    return false;
}

/* The target may keep in memory what the source keeps in a value, or in another object. */
static void guess_demoted(Lap *lap, const Quantity *held) {
    Terms *t = lap->e->terms;
    if (lane_varies(lap->e, held->at[AT_HEAD])) return;
    Quantities others = watch_cell(lap, lap->partner, held->cell);
    FOR_EACH (other, &lap->partner->quantities) VEC_PUSH(lap->e->arena, &others, *other);
    FOR_EACH (other, &others)
        if (have_one_shape(t, held->formal, (*other)->formal))
            conjecture(lap,
                       term_implies(t, held->cell->is_aligned, refines(t, held->formal, (*other)->formal)),
                       "%s refines %s", held->name, (*other)->name);
}

void guess_unchanged_cells(Lap *lap) {
    uint32_t tried = 0;
    FOR_EACH (listed, &lap->cells) {
        const Cell *cell = *listed;
        if (!cell->is_fixed || !cell->is_accessed_before || tried++ >= MAX_WATCHED) continue;
        Quantities held = lap->partner ? watch_cell(lap, lap->partner, cell) : (Quantities){0};
        FOR_EACH (quantity, &held) guess_unchanged(lap, *quantity, cell->is_aligned);
        held = is_its_own(lap, cell) ? watch_cell(lap, lap, cell) : (Quantities){0};
        FOR_EACH (quantity, &held) {
            guess_unchanged(lap, *quantity, cell->is_aligned);
            if (lap->partner) guess_demoted(lap, *quantity);
        }
    }
}

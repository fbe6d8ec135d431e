/* semantics/encoder/agreement.c: the target's memory at the head of a lap is the source's, but for the cells
 * and the locals in which the two are found to differ. */
#include "semantics/encoder/lap.h"

enum { MAX_EXCEPTIONS = 48 };

/* A cell whose alias class serves is tried first, as other loads then pass it by. */
typedef enum { EXCEPTED_NOT, EXCEPTED_ONCE_ACCESSED, EXCEPTED_ALWAYS } Excepted;

static Excepted how_excepted(const Lap *lap, const Cell *cell) {
    for (Excepted how = EXCEPTED_ALWAYS; how; how--)
        if (lap_knows(lap, LESSON_EXCEPTION, cell->key + how)) return how;
    return EXCEPTED_NOT;
}

static Term cell_holds(Encoder *e, const Cell *cell, Place place) {
    Footprint whole = {.reached = cell->is_aligned,
                       .pointer = {.bits = cell->span.place.address, .object = cell->span.place.object},
                       .size = flat_number(e, cell->span.size)};
    return footprint_holds(e, &whole, place);
}

/* That one of the source's first accesses is of the cell, under its alias class. */
static Term is_accessed(Lap *lap, const Cell *cell, uint32_t footprints) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    Term is_it = term_bool(t, false);
    for (uint32_t i = 0; i < footprints; i++) {
        const Footprint *access = &e->source->footprints.items[i];
        if (access->alias != cell->span.alias || !access->writes ||
            !term_same(access->size, flat_number(e, cell->span.size)))
            continue;
        Term is_there = term_and(t, objects_are_same(t, access->pointer.object, cell->span.place.object),
                                 term_eq(t, access->pointer.bits, cell->span.place.address));
        is_it = term_or(t, is_it, term_and(t, access->reached, is_there));
    }
    return is_it;
}

static void list_exceptions(Lap *lap) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    lap->exceptions.count = 0;
    FOR_EACH (cell, &lap->cells) {
        Excepted how = how_excepted(lap, *cell);
        Term always = term_bool(t, true);
        Exception exception = {*cell, {always, always, always}};
        if (how == EXCEPTED_ONCE_ACCESSED) {
            exception.applies[AT_ENTRY] = is_accessed(lap, *cell, lap->partner->start.footprints);
            exception.applies[AT_HEAD] = term_variable(t, "lap.has_stored", 1, 0);
            exception.applies[AT_BACK] =
                term_or(t, exception.applies[AT_HEAD], is_accessed(lap, *cell, lap->partner->end.footprints));
        }
        if (how) VEC_PUSH(e->arena, &lap->exceptions, exception);
    }
}

static bool may_be_excepted(const Lap *lap, const Cell *cell) {
    Encoder *e = lap->e;
    Term object = cell->span.place.object;
    return cell->is_fixed && how_excepted(lap, cell) != EXCEPTED_ALWAYS &&
           term_is_constant(e->terms, object_is_private(e->terms, object), NULL) &&
           (term_is_false(e->terms, object_is_local(e->terms, object)) ||
            world_known_object(e->world, object));
}

/* Of the cells in which the model shows a difference, one that can differ by itself. */
static const Cell *cell_at_fault(Lap *lap, Term fails, Model *model, Place probe) {
    Encoder *e = lap->e;
    VEC(const Cell *) suspects = {0};
    for (uint32_t pass = 0; pass < 2; pass++)
        FOR_EACH (cell, &lap->cells)
            if ((*cell)->is_written == !pass && may_be_excepted(lap, *cell) &&
                model_holds(model, cell_holds(e, *cell, probe)))
                VEC_PUSH(e->arena, &suspects, *cell);
    FOR_EACH (cell, &suspects) {
        Term alone = term_and(e->terms, fails, cell_holds(e, *cell, probe));
        FOR_EACH (other, &suspects)
            if (other != cell)
                alone = term_and(e->terms, alone, term_not(e->terms, cell_holds(e, *other, probe)));
        if (suspects.count == 1 || lap_ask(lap, alone).model) return *cell;
    }
    return suspects.count ? suspects.items[0] : NULL;
}

static Requirement same_bytes(Lap *lap, Moment moment, Place probe) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    Term guard = lap_guard(lap, moment);
    FOR_EACH (exception, &lap->exceptions)
        guard = term_and(
            t, guard,
            term_not(t, term_and(t, exception->applies[moment], cell_holds(e, exception->cell, probe))));
    Requirement requirement = {0};
    require_same_place(e, &requirement, guard, (Sight){e->source, lap->partner->states[moment], probe},
                       (Sight){e, lap->states[moment], probe}, SAME_TAG);
    return requirement;
}

static void except(Lap *lap, const Cell *cell, Moment moment) {
    bool is_classed =
        !how_excepted(lap, cell) && cell->span.alias && !lap->e->source->scope_declarations.count;
    uint64_t key = lesson_key(lap, LESSON_EXCEPTION,
                              cell->key + (is_classed ? EXCEPTED_ONCE_ACCESSED : EXCEPTED_ALWAYS));
    if (moment == AT_ENTRY)
        remember(lap->e, key);
    else
        learn(lap->e, key);
    list_exceptions(lap);
}

/* Gives the answer that shows a difference outside the cells, or a zeroed one. */
static Answer compare_object(Lap *lap, Moment moment, Term object, uint64_t guess) {
    Encoder *e = lap->e;
    Place probe = probe_in(e, object, true);
    for (;;) {
        Requirement requirement = same_bytes(lap, moment, probe);
        Term fails = requirement_fails(e, &requirement);
        bool has_choices = term_marks(e->terms, fails) & MARK_SOURCE;
        if (has_choices) fails = usually(e, (SymLane){.bits = fails}).bits;
        Answer answer = lap_ask(lap, fails);
        if (!answer.model) {
            /* A later load takes several bytes under one choice. */
            if (has_choices) choose_before_probing(e, &requirement);
            if (has_choices || answer.kind == ANSWER_UNKNOWN) require_later(lap, requirement, guess);
            return (Answer){0};
        }
        const Cell *cell =
            lap->exceptions.count < MAX_EXCEPTIONS ? cell_at_fault(lap, fails, answer.model, probe) : NULL;
        if (!cell) return answer;
        except(lap, cell, moment);
    }
}

static void insist_on_same_life(Lap *lap, Moment moment, Term object) {
    Encoder *e = lap->e;
    Term differs = term_xor(e->terms, is_live(e->source, lap->partner->states[moment].status, object),
                            is_live(e, lap->states[moment].status, object));
    insist(lap, term_and(e->terms, lap_guard(lap, moment), differs),
           "the two may have freed different objects");
}

/* False if the local is to have bytes of its own. */
static bool agrees(Lap *lap, Moment moment, const Havoc *havoc) {
    uint64_t guess = lesson_key(lap, LESSON_OWN_MEMORY, havoc->number);
    Answer answer = {0};
    if (!knows(lap->e, guess)) {
        answer = compare_object(lap, moment, havoc->object, guess);
        if (!answer.model) return true;
    }
    if (!havoc->object.id && !lap->e->options->plan->is_outdated)
        give_up(lap, answer, false,
                moment == AT_ENTRY ? "memory may differ on the way in"
                                   : "memory may differ after an iteration");
    if (moment == AT_BACK && havoc->object.id) learn(lap->e, guess);
    return false;
}

static void forget_cell(Lap *lap, const Exception *exception) {
    Encoder *e = lap->e;
    Span span = exception->cell->span;
    bool is_private = term_is_true(e->terms, object_is_private(e->terms, span.place.object));
    Havoc *own =
        new_havoc(lap, (uint32_t)exception->cell->key | 1U << 31, is_private ? span.place.object : NO_TERM);
    if (term_is_true(e->terms, exception->applies[AT_HEAD])) span.alias = NULL;
    own->anywhere = span;
    VEC_PUSH(e->arena, &lap->havocs, own);
    const Memory *shared = e->state.memory;
    let_laps_write(e, own, span, flat_number(e, span.size));
    Term applies = term_and(e->terms, exception->applies[AT_HEAD], exception->cell->is_aligned);
    e->state.memory = memory_merged(e, applies, e->state.memory, shared);
}

void adopt_memory(Lap *lap) {
    Encoder *e = lap->e;
    list_exceptions(lap);
    FOR_EACH (havoc, &lap->partner->havocs) {
        bool has_it = !(*havoc)->object.id || private_object(e, (*havoc)->number).id;
        if (has_it && !(*havoc)->summary && agrees(lap, AT_ENTRY, *havoc))
            VEC_PUSH(e->arena, &lap->adopted, *havoc);
    }
    FOR_EACH (havoc, &lap->adopted) let_laps_write(e, *havoc, (Span){0}, NO_TERM);
    FOR_EACH (exception, &lap->exceptions) {
        bool is_adopted = false;
        FOR_EACH (havoc, &lap->adopted)
            is_adopted |=
                !term_is_false(e->terms, havoc_covers(e, *havoc, exception->cell->span.place.object));
        if (is_adopted) forget_cell(lap, exception);
    }
    lap->freeing = lap->partner->freeing;
    if (lap->freeing) insist_on_same_life(lap, AT_ENTRY, any_foreign_object(e));
}

void compare_memory(Lap *lap) {
    Encoder *e = lap->e;
    FOR_EACH (havoc, &lap->adopted) agrees(lap, AT_BACK, *havoc);
    if (e->options->plan->is_outdated) return;
    if (lap->partner->freeing) insist_on_same_life(lap, AT_BACK, any_foreign_object(e));
    FOR_EACH (number, &lap->partner->survivors) {
        Term object = private_object(e, *number);
        Answer answer = object.id ? compare_object(lap, AT_BACK, object, INDISPENSABLE_GUESS) : (Answer){0};
        if (answer.model || !object.id)
            give_up(lap, answer, false, "an allocation may differ after an iteration");
        insist_on_same_life(lap, AT_BACK, object);
    }
    FOR_EACH (number, &lap->survivors) {
        bool is_shared = false;
        FOR_EACH (other, &lap->partner->survivors) is_shared |= *other == *number;
        if (!is_shared) give_up(lap, (Answer){0}, false, "it keeps an allocation that the source does not");
    }
}

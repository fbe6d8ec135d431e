#include "semantics/interpreter/observe.h"

#include "semantics/interpreter/collect.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pages.h"
#include "semantics/interpreter/touch.h"
#include "semantics/interpreter/view.h"

void start_step(Machine *m, const Instruction *inst) {
    m->current = &inst->value;
    m->step = (Step){.inst = inst};
}

static uint32_t trace_length(const Machine *m) {
    return m->options->trace_length ? m->options->trace_length : MAX_TRACED_STEPS;
}

void trace_step(Machine *m) {
    if (!m->options->traces) return;
    if (m->trace.count < trace_length(m))
        VEC_PUSH(&m->fixed, &m->trace, m->step);
    else
        m->trace.items[m->traced % trace_length(m)] = m->step;
    m->traced++;
}

/* The function's own stack is gone, and so is what it freed, so a pointer to either is a mere address. */
static void take_note(Machine *m, ObjectId *id, uint32_t basis, Note *note) {
    note->pointee = pointee_of(m, *id, basis);
    if (*id == NO_OBJECT) return;
    const Allocation *object = object_at(m, *id);
    if (object->storage == STORAGE_CALLER || (object->storage == STORAGE_HEAP && !object->is_dead)) return;
    note->is_dangling = !note->doubt;
    m->lane_doubt = &note->doubt;
    address_is_seen(m, *id);
    m->lane_doubt = NULL;
    note->pointee = (Pointee){0};
    *id = NO_OBJECT;
}

static void look_at_result(Machine *m, Content result, Observation *seen) {
    bool *varies = NEW_ARRAY(m->results, bool, result.count);
    Note *notes = NEW_ARRAY(m->results, Note, result.count);
    seen->result = (Datum){NEW_ARRAY(&m->heap, Lane, result.count), result.count};
    seen->lane_varies = varies;
    seen->lane_notes = notes;
    Use use = {.m = m};
    for (uint32_t i = 0; i < result.count; i++) {
        Lane lane = use_pull(&use, &result, i);
        varies[i] = result.lanes[i].state == LANE_UNDEF;
        notes[i] = note_of_lane(m, lane);
        notes[i].varies = varies[i];
        take_note(m, &lane.object, lane.basis, &notes[i]);
        seen->result.lanes[i] = lane;
    }
}

static bool outlives_run(const Allocation *object) {
    return !object->is_dead && (object->storage == STORAGE_CALLER || object->storage == STORAGE_HEAP);
}

static void look_at_memory(Machine *m, Observation *seen) {
    VEC(const PoisonOrigin *) origins = {0};
    VEC(Note) notes = {0};
    Use use = {.m = m};
    for (ObjectId id = 1; id <= m->objects.all.count; id++) {
        if (!outlives_run(object_at(m, id))) continue;
        PlacedCells written = written_cells(m, id);
        FOR_EACH (placed, &written) {
            Cell cell = cell_resolve(&use, *placed->cell, UINT8_MAX);
            /* The note says all that the source's undef allows. */
            if (cell.undef && !is_source(m))
                cell.byte.data |=
                    (uint8_t)(cell.undef &
                              choose(m, CHOICE_UNDEF, &m->run.function->global.value, 0, 8).word);
            Note note = {.undef = cell.undef,
                         .is_initial = !cell.is_written,
                         .varies = placed->cell->varying,
                         .doubt = cell.doubt};
            take_note(m, &cell.byte.object, cell.basis, &note);
            VEC_PUSH(&m->heap, &seen->written, (PlacedByte){id, placed->offset, cell.byte});
            VEC_PUSH(&m->heap, &origins, cell.origin);
            VEC_PUSH(m->results, &notes, note);
        }
    }
    seen->byte_origins = origins.items;
    seen->byte_notes = notes.items;
}

static void look_at_allocations(Machine *m, Observation *seen) {
    bool *is_reachable = NEW_ARRAY(&m->heap, bool, m->objects.all.count + 1);
    for (ObjectId id = 1; id <= m->objects.all.count; id++)
        is_reachable[id] = object_at(m, id)->storage == STORAGE_CALLER || object_at(m, id)->escaped;
    for (uint32_t i = 0; i < seen->result.count; i++) is_reachable[seen->result.lanes[i].object] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (placed, &seen->written) {
            if (!is_reachable[placed->object] || is_reachable[placed->byte.object]) continue;
            has_grown = is_reachable[placed->byte.object] = true;
        }
    }
    for (ObjectId id = 1; id <= m->objects.all.count; id++) {
        const Allocation *object = object_at(m, id);
        bool was_live = id <= m->scenario->objects.count && !m->scenario->objects.items[id - 1].is_freed;
        if (object->storage == STORAGE_CALLER && object->is_dead && was_live)
            VEC_PUSH(m->results, &seen->freed, id);
        if (object->storage == STORAGE_HEAP && !object->is_dead)
            VEC_PUSH(m->results, &seen->allocations,
                     (Bequest){id, object->object.size, object->fill == FILL_UNDEF, object->fill == FILL_ZERO,
                               is_reachable[id]});
    }
}

static void look(Machine *m, Content result, Observation *seen) {
    look_at_result(m, result, seen);
    look_at_memory(m, seen);
    look_at_allocations(m, seen);
}

void observe_return(Machine *m, Content result) {
    if (m->options->company) return;
    look(m, result, &m->run.seen);
    for (uint32_t i = 0; result.recipe && i < result.count; i++) {
        if (i == 0) m->step.result.lanes = arena_copy(&m->heap, result.lanes, result.count, sizeof(Lane));
        Lane lane = m->run.seen.result.lanes[i];
        if (result.lanes[i].state != LANE_UNDEF) continue;
        if (!is_poison(lane)) lane.state = LANE_UNDEF;
        m->step.result.lanes[i] = lane;
    }
    if (!m->options->looks_twice) return;
    m->is_second_use = true;
    look(m, result, &m->run.seen_again);
}

#define EXPORT_VEC(m, vec) \
    ((vec)->items =        \
         arena_copy((m)->results, (vec)->items, (vec)->capacity = (vec)->count, sizeof *(vec)->items))

static void export_observation(Machine *m, Copier *copier, Observation *seen) {
    if (m->run.ending != END_RETURN && m->run.ending != END_UNWIND) *seen = (Observation){0};
    seen->result = copy_datum(copier, seen->result);
    EXPORT_VEC(m, &seen->written);
    const PoisonOrigin **origins = NEW_ARRAY(m->results, const PoisonOrigin *, seen->written.count);
    for (uint32_t i = 0; i < seen->written.count; i++)
        origins[i] = copy_origin(copier, seen->byte_origins[i]);
    seen->byte_origins = origins;
}

/* The id of a dead alloca may have gone to a later object. */
static void forget_if_reused(const Machine *m, Lane *lane, uint64_t time) {
    if (lane->object > m->objects.all.count || (lane->object && object_at(m, lane->object)->born > time))
        lane->object = NO_OBJECT;
}

static void export_trace(Machine *m, Copier *copier) {
    m->run.untraced = m->traced - m->trace.count;
    for (uint64_t time = m->run.untraced; time < m->traced; time++) {
        Step step = m->trace.items[time % trace_length(m)];
        step.result = copy_datum(copier, step.result);
        step.address = copy_lane(copier, step.address);
        forget_if_reused(m, &step.address, time);
        for (uint32_t i = 0; i < step.result.count; i++) forget_if_reused(m, &step.result.lanes[i], time);
        VEC_PUSH(m->results, &m->run.trace, step);
    }
}

static void export_choices(Machine *m) {
    Choices kept = {0};
    FOR_EACH (choice, &m->run.choices) {
        if (choice->kind == CHOICE_STACK_ADDRESS && !m->run.saw_stack_address) continue;
        choice->value = bits_copy(m->results, choice->value);
        VEC_PUSH(m->results, &kept, *choice);
    }
    m->run.choices = kept;
}

void export_run(Machine *m) {
    Copier copier = {.to = m->results};
    m->run.event_count = m->event_count;
    m->run.poison = copy_origin(&copier, m->run.poison);
    export_observation(m, &copier, &m->run.seen);
    export_observation(m, &copier, &m->run.seen_again);
    export_trace(m, &copier);
    export_choices(m);
    if (is_source(m)) export_noalias_stretches(m);
    EXPORT_VEC(m, &m->run.read);
    FOR_EACH (object, &m->objects.all) {
        VEC_PUSH(m->results, &m->run.objects, object->object);
        VEC_PUSH(m->results, &m->run.object_origins, object->origin);
    }
    arena_free(&copier.scratch);
}

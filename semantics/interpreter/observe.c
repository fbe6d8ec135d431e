#include "semantics/interpreter/observe.h"

#include "semantics/interpreter/collect.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"

#include <stdlib.h>

void start_step(Machine *m, const Instruction *inst) {
    m->current = &inst->value;
    m->step = (Step){.inst = inst};
}

void trace_step(Machine *m) {
    if (!m->options->traces) return;
    if (m->trace.count < MAX_TRACED_STEPS)
        VEC_PUSH(&m->fixed, &m->trace, m->step);
    else
        m->trace.items[m->traced % MAX_TRACED_STEPS] = m->step;
    m->traced++;
}

/* The function's own stack is gone, so a pointer to it is a mere address. */
static ObjectId as_caller_sees(Machine *m, ObjectId id) {
    address_is_seen(m, id);
    return id != NO_OBJECT && object_at(m, id)->storage == STORAGE_CALLER ? id : NO_OBJECT;
}

static void look_at_result(Machine *m, Content result, Observation *seen) {
    bool *varies = NEW_ARRAY(m->results, bool, result.count);
    seen->result = (Datum){NEW_ARRAY(&m->heap, Lane, result.count), result.count};
    seen->lane_varies = varies;
    Use use = {.m = m};
    for (uint32_t i = 0; i < result.count; i++) {
        Lane lane = use_pull(&use, &result, i);
        lane.object = as_caller_sees(m, lane.object);
        seen->result.lanes[i] = lane;
        varies[i] = result.lanes[i].state == LANE_UNDEF;
    }
}

static int compare_pages(const void *a, const void *b) {
    uint64_t left = (*(Page *const *)a)->number, right = (*(Page *const *)b)->number;
    return (left > right) - (left < right);
}

static void look_at_memory(Machine *m, Observation *seen) {
    VEC(const PoisonOrigin *) origins = {0};
    Use use = {.m = m};
    for (ObjectId id = 1; id <= m->objects.all.count; id++) {
        const Allocation *object = object_at(m, id);
        if (object->storage != STORAGE_CALLER || !object->pages.count) continue;
        qsort(object->pages.items, object->pages.count, sizeof(Page *), compare_pages);
        FOR_EACH (page, &object->pages) {
            for (uint32_t i = 0; i < PAGE_CELLS; i++) {
                if (!(*page)->cells[i].is_written) continue;
                Cell cell = cell_resolve(&use, (*page)->cells[i], UINT8_MAX);
                if (cell.undef)
                    cell.byte.data |=
                        (uint8_t)(cell.undef &
                                  choose(m, CHOICE_UNDEF, &m->run.function->global.value, 0, 8).word);
                cell.byte.object = as_caller_sees(m, cell.byte.object);
                VEC_PUSH(&m->heap, &seen->written,
                         (PlacedByte){id, (*page)->number * PAGE_CELLS + i, cell.byte});
                VEC_PUSH(&m->heap, &origins, cell.origin);
            }
        }
    }
    seen->byte_origins = origins.items;
}

void observe_return(Machine *m, Content result) {
    look_at_result(m, result, &m->run.seen);
    look_at_memory(m, &m->run.seen);
    for (uint32_t i = 0; result.recipe && i < result.count; i++) {
        if (i == 0) m->step.result.lanes = arena_copy(&m->heap, result.lanes, result.count, sizeof(Lane));
        Lane lane = m->run.seen.result.lanes[i];
        if (result.lanes[i].state != LANE_UNDEF) continue;
        if (!is_poison(lane)) lane.state = LANE_UNDEF;
        m->step.result.lanes[i] = lane;
    }
    if (!m->options->looks_twice) return;
    m->is_second_use = true;
    look_at_result(m, result, &m->run.seen_again);
    look_at_memory(m, &m->run.seen_again);
}

#define EXPORT_VEC(m, vec) \
    ((vec)->items =        \
         arena_copy((m)->results, (vec)->items, (vec)->capacity = (vec)->count, sizeof *(vec)->items))

static void export_observation(Machine *m, Copier *copier, Observation *seen) {
    if (m->run.ending != END_RETURN) *seen = (Observation){0};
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
        Step step = m->trace.items[time % MAX_TRACED_STEPS];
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
    m->run.poison = copy_origin(&copier, m->run.poison);
    export_observation(m, &copier, &m->run.seen);
    export_observation(m, &copier, &m->run.seen_again);
    export_trace(m, &copier);
    export_choices(m);
    EXPORT_VEC(m, &m->run.read);
    FOR_EACH (object, &m->objects.all) {
        VEC_PUSH(m->results, &m->run.objects, object->object);
        VEC_PUSH(m->results, &m->run.object_origins, object->origin);
    }
    arena_free(&copier.scratch);
}

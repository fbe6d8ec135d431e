/* semantics/encoder/havoc.c: memory at the head of a lap. Each object that the loop may write holds any
 * bytes, which depend on undef only if those that come in or come round may. */
#include "semantics/encoder/lap.h"

enum { MAX_BYTES_ONE_BY_ONE = 64 };
/* A lesson that belongs to no lap. */
enum { NULLS_HAVE_OBJECTS = INDISPENSABLE_GUESS + 2 };

Term havoc_covers(Encoder *e, const Havoc *havoc, Term object) {
    Terms *t = e->terms;
    return havoc->object.id ? objects_are_same(t, object, havoc->object)
                            : term_not(t, object_is_private(t, object));
}

static Term new_key(Encoder *e) {
    if (++e->shared->closed_calls >> (KEY_WIDTH - 1)) too_large(e, "too many loops");
    return term_u64(e->terms, KEY_WIDTH, 1U << (KEY_WIDTH - 1) | e->shared->closed_calls);
}

/* That a null pointer in memory has no object takes a proof for each pointer that is stored. */
static bool trusts_nulls(const Encoder *e) {
    return e->options->plan->guesses & GUESS_NUMBERS && !knows(e, NULLS_HAVE_OBJECTS);
}

void check_stored_null(Encoder *e, SymLane pointer) {
    Terms *t = e->terms;
    if (!trusts_nulls(e) || e->world->null_is_valid) return;
    pointer = usually(e, pointer);
    Term has_object =
        term_not(t, term_or(t, pointer.poison, term_is_zero(t, object_base(t, pointer.object))));
    Requirement requirement = {.guess = NULLS_HAVE_OBJECTS};
    require_not(e, &requirement, e->reached, term_and(t, has_object, term_is_zero(t, pointer.bits)));
    add_requirement(e, requirement);
}

Havoc *new_havoc(Lap *lap, uint32_t number, Term object) {
    Encoder *e = lap->e;
    Havoc *havoc = NEW(e->arena, Havoc);
    *havoc = (Havoc){.lap = lap, .number = number, .object = object, .before = lap->states[AT_ENTRY].memory};
    havoc->answer = (SymCall){.key = new_key(e), .keeps_objects_at_null = !trusts_nulls(e)};
    list_stored_objects(havoc);
    return havoc;
}

Term any_foreign_object(Encoder *e) {
    return term_zext(e->terms, term_variable(e->terms, "any.object", INPUT_OBJECT_WIDTH, 0), OBJECT_WIDTH);
}

/* A span of no bytes is all that the havoc covers. */
static bool bytes_vary(Havoc *havoc, const Memory *memory, Span span) {
    Encoder *e = havoc->lap->e;
    Terms *t = e->terms;
    span.wants = WANTS_OBJECT | WANTS_NO_CONSTANTS;
    span.alias = NULL;
    if (span.size) return lane_varies(e, memory_read(e, memory, span));
    const KnownObject *known = havoc->object.id ? world_known_object(e->world, havoc->object) : NULL;
    Bits size = {0};
    if (known && term_is_constant(t, known->size[e->side], &size) && size.word <= MAX_BYTES_ONE_BY_ONE) {
        span = (Span){.place = {known->id, known->address}, .size = (uint32_t)size.word, .align = 1};
        return size.word && bytes_vary(havoc, memory, span);
    }
    if (!havoc->anywhere.size) {
        Term address = term_variable(t, "any.address", e->world->pointer_width, 0);
        if (known && size.word)
            address = term_add(t, known->address, term_urem(t, address, known->size[e->side]));
        Place place = {havoc->object.id ? havoc->object : any_foreign_object(e), address};
        havoc->anywhere = (Span){.place = place, .size = 1, .align = 1};
    }
    return bytes_vary(havoc, memory, havoc->anywhere);
}

/* Bytes at a fixed offset in a local are judged by themselves, and any others with their whole object. */
static Span judged_span(Encoder *e, const Havoc *havoc, Span span, uint64_t *key) {
    const KnownObject *known = havoc->object.id ? world_known_object(e->world, havoc->object) : NULL;
    Bits offset;
    *key = havoc->number;
    if (!known ||
        !term_is_constant(e->terms, term_sub(e->terms, span.place.address, known->address), &offset))
        return (Span){0};
    *key = hash_combine(hash_combine(*key, offset.word), span.size);
    span.place.object = havoc->object;
    return span;
}

static bool read_varies(Havoc *havoc, Span span) {
    enum { UNJUDGED, STEADY, VARIES };
    Encoder *e = havoc->lap->e;
    uint64_t key;
    span = judged_span(e, havoc, span, &key);
    uint64_t known = intmap_get(&havoc->varies, key);
    if (known) return known == VARIES;
    bool varies = lap_knows(havoc->lap, LESSON_BYTES_VARY, key) || bytes_vary(havoc, havoc->before, span);
    intmap_put(e->arena, &havoc->varies, key, varies ? VARIES : STEADY);
    if (!varies) VEC_PUSH(e->arena, &havoc->steady, (SteadySpan){span, key});
    return varies;
}

void check_steady_bytes(Lap *lap) {
    FOR_EACH (listed, &lap->havocs)
        for (Havoc *havoc = *listed; havoc->checked < havoc->steady.count; havoc->checked++) {
            SteadySpan steady = havoc->steady.items[havoc->checked];
            if (bytes_vary(havoc, lap->states[AT_BACK].memory, steady.span))
                lap_learn(lap, LESSON_BYTES_VARY, steady.key);
        }
}

/* An observer compares whole sets of values, so to it one answer stands for the set. */
SymLane havoc_read(Encoder *e, Havoc *havoc, Span span) {
    if (havoc->summary) return memory_read(e, havoc->summed, span);
    if (havoc->object.id) span.place.object = havoc->object;
    const SymCall *answer = &havoc->answer;
    if (!(span.wants & WANTS_BLANKS) && read_varies(havoc, span)) {
        /* Each load chooses anew, so both sides may start from one choice. */
        SymCall **chosen = &havoc->chosen;
        if (!*chosen) {
            *chosen = arena_copy(e->arena, answer, 1, sizeof *answer);
            (*chosen)->key =
                world_apply(e->world, GIVES_VARIANT, KEY_WIDTH,
                            term_concat(e->terms, answer->key, answer->key), new_set_choice(e), NO_TERM);
        }
        answer = *chosen;
    }
    SymLane bytes = foreign_read(e, answer, span);
    if (may_be_summarized(havoc->lap)) VEC_PUSH(e->arena, &havoc->reads, (HavocRead){span, bytes});
    return bytes;
}

static bool is_adopted(const Lap *lap, uint32_t number) {
    FOR_EACH (havoc, &lap->adopted)
        if ((*havoc)->number == number) return true;
    return false;
}

/* NO_TERM for the caller's memory. False unless the number is that or a private object which the lap finds.
 */
static bool is_region(Lap *lap, uint32_t number, Term *object) {
    *object = private_object(lap->e, number);
    return number == ANY_FOREIGN_OBJECT || (object->id && !is_made_in(lap, number));
}

void forget_memory(Lap *lap) {
    Encoder *e = lap->e;
    Term object;
    for (uint32_t number = 0; number < special_object_count(e); number++) {
        if (!lap_knows(lap, LESSON_WRITES, number) || !is_region(lap, number, &object) ||
            is_adopted(lap, number))
            continue;
        Havoc *havoc = new_havoc(lap, number, object);
        VEC_PUSH(e->arena, &lap->havocs, havoc);
        let_laps_write(e, havoc, (Span){0}, NO_TERM);
    }
    if (!lap->freeing && lap_knows(lap, LESSON_FREES, 0)) {
        SymCall *freeing = NEW(e->arena, SymCall);
        *freeing = (SymCall){.key = new_key(e), .licences = MAY_FREE, .is_made_by_the_model = true};
        freeing->may_free_held_objects = lap_knows(lap, LESSON_CALLS_FREE, 0);
        VEC_PUSH(e->arena, &freeing->matches, (Match){.call = freeing, .guard = term_bool(e->terms, true)});
        lap->freeing = freeing;
    }
    if (lap->freeing) let_call_free(e, lap->freeing);
    e->has_freed |= lap->freeing || lap_knows(lap, LESSON_CALLS_FREE, 0);
}

void learn_effects(Lap *lap) {
    Encoder *e = lap->e;
    const State *head = &lap->states[AT_HEAD], *back = &lap->states[AT_BACK];
    Term object, foreign = any_foreign_object(e);
    learn_stored_objects(lap);
    for (uint32_t number = 0; number < special_object_count(e); number++) {
        if (!is_region(lap, number, &object) || is_adopted(lap, number)) continue;
        bool gains_objects = !object.id && lap->survivors.count;
        if (gains_objects || is_changed_since(e, head->memory, back->memory, object.id ? object : foreign))
            lap_learn(lap, LESSON_WRITES, number);
    }
    if (lap->end.releases > lap->start.releases) lap_learn(lap, LESSON_CALLS_FREE, 0);
    if (!lap->freeing && (lap->survivors.count ||
                          !term_same(is_live(e, head->status, foreign), is_live(e, back->status, foreign))))
        lap_learn(lap, LESSON_FREES, 0);
    FOR_EACH (number, &lap->survivors) {
        Havoc made = {.lap = lap, .object = private_object(e, *number)};
        if (!made.object.id || e->side == SIDE_TARGET) continue;
        if (bytes_vary(&made, back->memory, (Span){0})) lap_learn(lap, LESSON_BYTES_VARY, ANY_FOREIGN_OBJECT);
    }
}

/* semantics/encoder/summary.c: a lap that stores to one stretch after another has, at its head,
 * the memory that one fill or one copy would leave. */
#include "semantics/encoder/lap.h"

/* Bits of a summary's number. Each is tried in turn. */
enum { GOES_DOWN = 1, COPIES = 2, SUMMARY_COUNT = 4 };
enum { MAX_STRETCH = 128 };

/* An access that moves from lap to lap. */
typedef struct {
    const Footprint *access;
    Term formal, first, next; /* its address in formals, in the first lap and in the one after this */
} Stream;

typedef struct Summary {
    uint32_t number, size;
    Stream store, load;
    SymLane byte; /* of a fill */
} Summary;

/* The only access of its kind in the lap that may meet the havoc, or with NULL, any memory. */
static const Footprint *only_access(Lap *lap, const Havoc *havoc, bool writes) {
    Encoder *e = lap->e;
    const Footprint *found = NULL;
    for (uint32_t i = lap->start.footprints; i < lap->end.footprints; i++) {
        const Footprint *access = &e->footprints.items[i];
        if (!access->inst || access->inst->ordering || access->writes != writes ||
            (havoc && term_is_false(e->terms, havoc_covers(e, havoc, access->pointer.object))))
            continue;
        if (found) return NULL;
        found = access;
    }
    return found;
}

static bool find_stream(Lap *lap, const Footprint *access, Stream *stream) {
    Terms *t = lap->e->terms;
    if (!access) return false;
    Term address = expressed(lap, access->pointer.bits), object = expressed(lap, access->pointer.object);
    if (!address.id || !object.id || term_marks(t, object) & MARK_FORMAL ||
        !(term_marks(t, address) & MARK_FORMAL))
        return false;
    Substitution first = lanes_at(lap, AT_ENTRY), next = lanes_at(lap, AT_BACK);
    *stream = (Stream){arena_copy(lap->e->arena, access, 1, sizeof *access), address,
                       instance_of(lap, &first, address), instance_of(lap, &next, address)};
    return true;
}

/* Whether the lap changes the havoc's bytes only within the stretch of its store. */
static bool changes_only_its_stretch(Lap *lap, const Havoc *havoc, const Summary *s) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    Place probe = probe_in(e, havoc->object, true);
    SymLane before = byte_in_sight((Sight){e, lap->states[AT_HEAD], probe}, WANTS_BLANKS | WANTS_NO_RANGES);
    SymLane after = byte_in_sight((Sight){e, lap->states[AT_BACK], probe}, WANTS_BLANKS | WANTS_NO_RANGES);
    ChangedRanges ranges = {0};
    gather_ranges(e, lap->states[AT_BACK].memory, probe, &ranges);
    FOR_EACH (range, &ranges) {
        Bits offset, length;
        if (!term_same(range->start.object, s->store.access->pointer.object) ||
            !term_is_constant(t, range->length, &length) ||
            !term_is_constant(t, term_sub(t, range->start.address, s->store.access->pointer.bits), &offset) ||
            offset.word > s->size || length.word > s->size - offset.word)
            return false;
    }
    return term_same(before.bits, after.bits) && term_same(before.poison, after.poison);
}

static bool find_summary(Lap *lap, const Havoc *havoc, Summary *s) {
    Encoder *e = lap->e;
    Bits size;
    if (!find_stream(lap, only_access(lap, havoc, true), &s->store) ||
        !term_is_constant(e->terms, s->store.access->size, &size) || size.word - 1 >= MAX_STRETCH)
        return false;
    s->size = (uint32_t)size.word;
    if (!changes_only_its_stretch(lap, havoc, s)) return false;
    if (s->number & COPIES) return find_stream(lap, only_access(lap, NULL, false), &s->load);
    Span first_byte = {
        .place = place_of(s->store.access->pointer), .size = 1, .align = 1, .wants = WANTS_OBJECT};
    s->byte = memory_read(e, lap->states[AT_BACK].memory, first_byte);
    return !lane_varies(e, s->byte) && is_expressed(lap, &s->byte) && !has_formals(e, s->byte);
}

/* How many bytes lie behind the store at this address. */
static Term length_behind(Terms *t, const Summary *s, Term address) {
    return s->number & GOES_DOWN ? term_sub(t, s->store.first, address)
                                 : term_sub(t, address, s->store.first);
}

static Span start_of(Encoder *e, const Summary *s, const Stream *stream, Term length) {
    Term end = term_add(e->terms, stream->first, flat_number(e, s->size));
    Term address = s->number & GOES_DOWN ? term_sub(e->terms, end, length) : stream->first;
    return (Span){.place = {stream->access->pointer.object, address}, .align = 1};
}

static const Memory *memory_after(Encoder *e, const Havoc *havoc, const Summary *s, Term length) {
    const Memory *memory = e->state.memory;
    e->state.memory = havoc->before;
    if (s->number & COPIES)
        copy_bytes(e, start_of(e, s, &s->store, length), start_of(e, s, &s->load, length), length);
    else
        fill_bytes(e, start_of(e, s, &s->store, length), length, s->byte);
    const Memory *after = e->state.memory;
    e->state.memory = memory;
    return after;
}

/* The body has read the havoc's own bytes, which are then the summary's. NO_TERM if that cannot be said. */
static Term earlier_reads_agree(Encoder *e, const Havoc *havoc, const Memory *summary, uint32_t count) {
    Terms *t = e->terms;
    Term agree = term_bool(t, true);
    for (uint32_t i = 0; i < count; i++) {
        HavocRead read = havoc->reads.items[i];
        SymLane bytes = memory_read(e, summary, read.span);
        if (read.span.wants & WANTS_BLANKS || lane_varies(e, bytes) || lane_varies(e, read.bytes))
            return NO_TERM;
        agree = term_and(t, agree,
                         term_and(t, term_eq(t, bytes.bits, read.bytes.bits),
                                  term_eq(t, bytes.poison, read.bytes.poison)));
        if (bytes.object.id) agree = term_and(t, agree, term_eq(t, bytes.object, read.bytes.object));
    }
    return agree;
}

/* A run that leaves just after the store has one stretch more, so that no proof need join the two. */
static void summarize_exits(Lap *lap, Havoc *havoc, Edges *edges) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    const Summary *s = havoc->summary;
    Term length = term_add(t, length_behind(t, s, s->store.access->pointer.bits), flat_number(e, s->size));
    FOR_EACH (edge, edges) {
        if (edge->state.memory != lap->states[AT_BACK].memory ||
            edge->state.memory == lap->states[AT_HEAD].memory)
            continue;
        Havoc *last = arena_copy(e->arena, havoc, 1, sizeof *havoc);
        last->summed = memory_after(e, havoc, s, length);
        const Memory *memory = e->state.memory;
        e->state.memory = edge->state.memory;
        let_laps_write(e, last, (Span){0}, NO_TERM);
        edge->state.memory = e->state.memory;
        e->state.memory = memory;
        havoc->is_summed_up =
            term_or(t, havoc->is_summed_up, term_and(t, edge->from->reached, edge->guard.strict));
    }
}

/* What the other function needs to make all the accesses at once. */
static void note_stream(Lap *lap, const Havoc *havoc, const Stream *stream) {
    const Summary *s = havoc->summary;
    Encoder *e = lap->e;
    Terms *t = e->terms;
    const char *name = stream->access->writes ? "store" : "load";
    Term behind = length_behind(t, s, s->store.access->pointer.bits);
    for (uint32_t with_this = 0; with_this < 2; with_this++) {
        Footprint all = *stream->access;
        all.size = term_add(t, behind, flat_number(e, with_this * s->size));
        all.pointer.bits = start_of(e, s, stream, all.size).place.address;
        all.reached = with_this ? havoc->is_summed_up : lap->reached[AT_HEAD];
        VEC_PUSH(e->arena, &e->footprints, all);
    }
    Term size = flat_number(e, s->size), has_not_moved = term_eq(t, stream->formal, stream->first);
    SymLane first = {.bits = stream->first, .object = stream->access->pointer.object};
    Fact *fact = conjecture(lap, term_or(t, has_not_moved, is_in_bounds(e, first, size)),
                            "the first %s was in bounds", name);
    if (fact) fact->is_firm = true;
    if (stream->access->inst->align)
        conjecture(lap, term_or(t, has_not_moved, is_aligned(e, first.bits, stream->access->inst->align)),
                   "the first %s was aligned", name);
    Term is_onward = s->number & GOES_DOWN ? term_ule(t, term_add(t, stream->formal, size), stream->first)
                                           : term_ule(t, stream->first, stream->formal);
    fact = conjecture(lap, term_or(t, has_not_moved, is_onward), "the %s has only moved %s", name,
                      s->number & GOES_DOWN ? "down" : "up");
    if (fact) fact->is_firm = true;
}

static uint64_t summary_guess(const Havoc *havoc, uint32_t number) {
    return lesson_key(havoc->lap, LESSON_NO_SUMMARY, pair_key(havoc->number, number));
}

static bool summarize(Lap *lap, Havoc *havoc, uint32_t number, uint32_t reads) {
    Encoder *e = lap->e;
    Summary s = {.number = number};
    if (knows(e, summary_guess(havoc, number)) || !find_summary(lap, havoc, &s)) return false;
    const Memory *head =
        memory_after(e, havoc, &s, length_behind(e->terms, &s, s.store.access->pointer.bits));
    Term agree = earlier_reads_agree(e, havoc, head, reads);
    if (!agree.id) return false;
    havoc->summary = arena_copy(e->arena, &s, 1, sizeof s);
    havoc->summed = head;
    havoc->is_summed_up = lap->reached[AT_BACK];
    sweep_assume(e, agree);
    /* What was read through the havoc to find the summary must not be found again. */
    e->reads = (StrMap){0};
    for (uint32_t i = 0; i < lap->frame->function->blocks.count; i++)
        summarize_exits(lap, havoc, &lap->frame->pending[i]);
    if (e->side == SIDE_SOURCE) note_stream(lap, havoc, &s.store);
    if (e->side == SIDE_SOURCE && number & COPIES) note_stream(lap, havoc, &s.load);
    return true;
}

void summarize_stores(Lap *lap) {
    FOR_EACH (havoc, &lap->havocs)
        for (uint32_t number = 0, reads = (*havoc)->reads.count;
             number < SUMMARY_COUNT && !summarize(lap, *havoc, number, reads);)
            number++;
}

const char *summary_in_words(const Havoc *havoc) {
    Encoder *e = havoc->lap->e;
    return arena_printf(e->arena, "%s is as it was, but for the bytes that the loop has %s so far",
                        special_object_name(e, havoc->number),
                        havoc->summary->number & COPIES ? "copied" : "filled");
}

static void require_moves(Lap *lap, Requirement *requirement, const Havoc *havoc, const Stream *stream) {
    const Summary *s = havoc->summary;
    Encoder *e = lap->e;
    Terms *t = e->terms;
    Term step = flat_number(e, s->number & GOES_DOWN ? -(uint64_t)s->size : s->size);
    require_not(e, requirement, lap->reached[AT_BACK],
                term_ne(t, stream->next, term_add(t, stream->access->pointer.bits, step)));
    require_not(e, requirement, havoc->is_summed_up, term_not(t, stream->access->reached));
}

/* The source's bytes may give way to ones that refine them, and the target's to ones that they refine. */
static Requirement one_stretch_more(Lap *lap, const Havoc *havoc) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    const Summary *s = havoc->summary;
    Requirement requirement = {0};
    require_moves(lap, &requirement, havoc, &s->store);
    if (s->number & COPIES) require_moves(lap, &requirement, havoc, &s->load);
    Term length = length_behind(t, s, s->store.access->pointer.bits);
    require_not(e, &requirement, havoc->is_summed_up,
                term_uadd_overflows(t, length, flat_number(e, s->size)));
    for (uint32_t i = 0; i < s->size; i++) {
        Sight stored = {e, lap->states[AT_BACK],
                        place_of(pointer_plus(e, s->store.access->pointer, flat_number(e, i)))};
        SymLane bytes[SIDE_COUNT] = {s->byte, s->byte};
        if (s->number & COPIES) {
            Span from = {.place = place_of(pointer_plus(e, s->load.access->pointer, flat_number(e, i)))};
            bytes[0] = bytes[1] = byte_in_sight((Sight){e, lap->states[AT_ENTRY], from.place}, WANTS_BLANKS);
        }
        bytes[e->side] = byte_in_sight(stored, WANTS_BLANKS);
        require_same_byte(e, &requirement, havoc->is_summed_up, bytes, SAME_TAG);
    }
    return requirement;
}

void check_summaries(Lap *lap) {
    Encoder *e = lap->e;
    FOR_EACH (havoc, &lap->havocs) {
        if (!(*havoc)->summary) continue;
        Requirement requirement = one_stretch_more(lap, *havoc), hard = {0};
        uint64_t guess = summary_guess(*havoc, (*havoc)->summary->number);
        FOR_EACH (failure, &requirement.failures) {
            /* Both lanes are one side's, so its choices say nothing of the other's. */
            bool has_choices = term_marks(e->terms, *failure) & (MARK_SOURCE | MARK_OPEN);
            AnswerKind kind = has_choices ? ANSWER_SATISFIABLE : lap_ask(lap, *failure).kind;
            if (kind == ANSWER_UNKNOWN) VEC_PUSH(e->arena, &hard.failures, *failure);
            if (kind != ANSWER_SATISFIABLE) continue;
            learn(e, guess);
            return;
        }
        require_later(lap, hard, guess);
    }
}

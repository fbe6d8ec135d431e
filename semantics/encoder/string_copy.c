/* semantics/encoder/string_copy.c: the functions that copy strings, each as a scan and then a copy. */
#include "semantics/encoder/library.h"

enum { TO, FROM, COUNT };

bool has_any_room(Encoder *e, const Call *call, uint32_t room) {
    Bits bits;
    SymLane lane = call->values[room].lanes[0];
    return term_is_false(e->terms, lane.poison) && term_is_constant(e->terms, lane.bits, &bits) &&
           bits_is_all_ones(bits);
}

void abort_unless_room(Encoder *e, const Call *call, uint32_t room, Term needed) {
    if (has_any_room(e, call, room)) return;
    SymCall *failure = describe_call(e, call);
    failure->signature = STR("a failed size check");
    failure->callee = (SymLane){0};
    failure->arguments.count = failure->returned = 0;
    failure->result_type = NULL;
    failure->may_return = failure->returns_new_object = false;
    failure->is_made_by_the_model = true;
    make_call_if(e, failure, term_ult(e->terms, size_argument(e, call, room), needed));
}

static void check_room(Encoder *e, const Call *call, RoutineTraits traits, Term needed) {
    if (traits & ROUTINE_IS_CHECKED) abort_unless_room(e, call, call->inst->call->argument_count - 1, needed);
}

static Term plus_one(Encoder *e, Term length) { return term_add(e->terms, length, flat_number(e, 1)); }

/* Copies `length` bytes to `offset` in the destination, and adds zeros until it has written `total`. */
static void copy_padded(Encoder *e, const Call *call, Term offset, Term length, Term total) {
    Terms *t = e->terms;
    Span from = reach_bytes(e, call, (Stretch){.argument = FROM, .length = length});
    Span to = reach_bytes(e, call, (Stretch){TO, offset, total, true});
    forbid_overlap(e, to, total, from, length);
    if (!term_is_true(t, term_is_zero(t, length))) copy_bytes(e, to, from, length);
    if (term_same(length, total)) return;
    to.place.address = term_add(t, to.place.address, length);
    fill_bytes(e, to, term_sub(t, total, length), data_lane(e, term_u64(t, 8, 0)));
}

static Term count_of(Encoder *e, const Call *call, RoutineTraits traits) {
    return traits & ROUTINE_IS_COUNTED ? size_argument(e, call, COUNT) : NO_TERM;
}

/* A constant has its length whatever the limit, so that needs no scan. */
static Term length_within(Encoder *e, const Call *call, Term limit) {
    Str text;
    if (!limit.id || !term_is_constant(e->terms, limit, NULL) ||
        term_is_true(e->terms, term_is_zero(e->terms, limit)) ||
        !constant_text(e, call, FROM, UP_TO_ZERO, &text))
        return string_length(e, call, FROM, limit);
    return min_or_max(e->terms, INTRINSIC_UMIN, flat_number(e, text.size), limit);
}

bool encode_strcpy(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    Term count = count_of(e, call, traits);
    if (count.id) check_room(e, call, traits, count);
    Term length = length_within(e, call, count), total = count.id ? count : plus_one(e, length);
    if (!count.id) check_room(e, call, traits, total);
    copy_padded(e, call, NO_TERM, count.id ? length : total, total);
    *result = advanced_argument(e, call, TO, traits & ROUTINE_GIVES_END ? length : flat_number(e, 0));
    return true;
}

bool encode_strcat(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    Term count = count_of(e, call, traits), end = string_length(e, call, TO, NO_TERM);
    Term length = length_within(e, call, count), total = plus_one(e, length);
    check_room(e, call, traits, term_add(e->terms, end, total));
    /* Adding nothing writes a zero over the one that is there. */
    if (e->side == SIDE_TARGET || !term_is_true(e->terms, term_is_zero(e->terms, length)))
        copy_padded(e, call, end, count.id ? length : total, total);
    *result = used_again(e, call->values[TO]);
    return true;
}

bool encode_strlcpy(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    Terms *t = e->terms;
    Term room = size_argument(e, call, COUNT);
    check_room(e, call, traits, room);
    Term length = string_length(e, call, FROM, NO_TERM);
    Term whole = plus_one(e, length), total = min_or_max(t, INTRINSIC_UMIN, whole, room);
    Span from = reach_bytes(e, call, (Stretch){.argument = FROM, .length = whole});
    forbid_overlap(e, reach_bytes(e, call, (Stretch){TO, NO_TERM, total, true}), total, from, whole);
    copy_padded(e, call, NO_TERM,
                term_ite(t, term_is_zero(t, room), room, term_sub(t, total, flat_number(e, 1))), total);
    *result = integer_result(e, call, length);
    return true;
}

bool encode_memccpy(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    Terms *t = e->terms;
    Term count = size_argument(e, call, 3), sought = term_zext(t, defined_argument(e, call, 2).bits, 8);
    check_room(e, call, traits, count);
    ScanResult stop = scan_memory(e, call, (ScanRequest){LIBRARY_MEMCHR, FROM, sought, count});
    Term length = term_ite(t, stop.is_found, plus_one(e, stop.index), count);
    copy_padded(e, call, NO_TERM, length, length);
    stop.index = length;
    *result = single_lane(e, found_pointer(e, call, stop));
    return true;
}

bool encode_bcopy(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    (void)traits, (void)result;
    Term length = size_argument(e, call, COUNT);
    Span from = reach_bytes(e, call, (Stretch){.argument = 0, .length = length});
    copy_bytes(e, reach_bytes(e, call, (Stretch){.argument = 1, .length = length, .writes = true}), from,
               length);
    return true;
}

bool encode_checked_strlen(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    Term length = string_length(e, call, 0, NO_TERM);
    check_room(e, call, traits, plus_one(e, length));
    *result = integer_result(e, call, length);
    return true;
}

/* semantics/encoder/footprint.c: promises about all the accesses of a run together. The target earns most of
 * them by making only accesses that the source makes under promises as strong. */
#include "ir/build.h"
#include "semantics/encoder/contract.h"

enum { MAX_PAIRS = 20000, MAX_BYTES_COVERED_APART = 256 };

Term footprint_holds(Encoder *e, const Footprint *footprint, Place place) {
    Terms *t = e->terms;
    Term is_same = objects_are_same(t, footprint->pointer.object, place.object);
    if (term_is_false(t, is_same)) return is_same;
    Term is_within = term_ult(t, term_sub(t, place.address, footprint->pointer.bits), footprint->size);
    return term_and(t, footprint->reached, term_and(t, is_same, is_within));
}

Term source_shows_room(Encoder *e, SymLane pointer, Term size) {
    Terms *t = e->terms;
    Term has_end[] = {term_bool(t, false), term_bool(t, false)};
    Bits length, known, offset;
    /* An allocation may have another size in the source. */
    if (!term_is_constant(t, size, &length) || bits_clamped(length) - 1 >= INT16_MAX ||
        !term_is_false(t, term_extract(t, pointer.object, HEAP_BIT, 1)))
        return has_end[0];
    FOR_EACH (source, &e->source->footprints) {
        if (!term_same(source->pointer.object, pointer.object) || source->may_be_outside ||
            !term_is_constant(t, source->size, &known) ||
            !term_is_constant(t, term_sub(t, pointer.bits, source->pointer.bits), &offset))
            continue;
        uint64_t first = (uint64_t)bits_to_i64(offset), ends[] = {first, first + length.word - 1};
        for (size_t i = 0; i < COUNT_OF(ends); i++)
            if (ends[i] < known.word && !term_same(has_end[i], e->reached))
                has_end[i] = term_same(source->reached, e->reached) ? e->reached
                                                                    : term_or(t, has_end[i], source->reached);
    }
    return term_and(t, has_end[0], has_end[1]);
}

Term footprints_overlap(Encoder *e, const Footprint *a, const Footprint *b) {
    Terms *t = e->terms;
    Term is_same = term_eq(t, object_base(t, a->pointer.object), object_base(t, b->pointer.object));
    if (term_is_false(t, is_same)) return is_same;
    Term meet = term_ult(t, term_sub(t, a->pointer.bits, b->pointer.bits), b->size);
    meet = term_or(t, meet, term_ult(t, term_sub(t, b->pointer.bits, a->pointer.bits), a->size));
    if (term_is_false(t, meet)) return meet;
    Term are_empty = term_or(t, term_is_zero(t, a->size), term_is_zero(t, b->size));
    return term_and(t, term_and(t, a->reached, b->reached),
                    term_and(t, term_and(t, is_same, meet), term_not(t, are_empty)));
}

static bool may_conflict(const Footprint *a, const Footprint *b) {
    return (a->writes || b->writes) && a->inst != b->inst && promise_to_be_apart(a->alias, b->alias);
}

Term footprints_keep_apart(Encoder *e) {
    Term kept = term_bool(e->terms, true);
    uint32_t pairs = 0;
    FOR_EACH (a, &e->footprints)
        for (const Footprint *b = e->footprints.items; a->alias && b < a && pairs < MAX_PAIRS; b++) {
            Term clash = may_conflict(a, b) ? footprints_overlap(e, a, b) : NO_TERM;
            if (!clash.id || term_is_false(e->terms, clash)) continue;
            kept = term_and(e->terms, kept, term_not(e->terms, clash));
            pairs++;
        }
    return kept;
}

static Term lies_within(Encoder *e, const Footprint *inner, const Footprint *outer) {
    Terms *t = e->terms;
    Term is_same = objects_are_same(t, inner->pointer.object, outer->pointer.object);
    if (term_is_false(t, is_same)) return is_same;
    Term offset = term_sub(t, inner->pointer.bits, outer->pointer.bits);
    Term fits = term_and(t, term_ule(t, inner->size, outer->size),
                         term_ule(t, offset, term_sub(t, outer->size, inner->size)));
    return term_and(t, outer->reached, term_and(t, is_same, fits));
}

static bool is_as_strong(Encoder *e, const Footprint *source, const Footprint *target) {
    return source->writes >= target->writes && alias_class_implies(e, source->alias, target->alias);
}

static Term covered_by(Encoder *e, const Footprint *target, bool at_its_address) {
    Term is_covered = term_bool(e->terms, false);
    FOR_EACH (source, &e->source->footprints)
        if (at_its_address == term_same(source->pointer.bits, target->pointer.bits) &&
            is_as_strong(e, source, target)) {
            Term covers = lies_within(e, target, source);
            if (term_same(covers, target->reached)) return covers;
            is_covered = term_or(e->terms, is_covered, covers);
        }
    return is_covered;
}

/* That some byte of it lies in no access of the source that is as strong. */
static Term has_a_bare_byte(Encoder *e, const Footprint *target) {
    Terms *t = e->terms;
    Bits size;
    if (!term_is_constant(t, target->size, &size) || size.word > MAX_BYTES_COVERED_APART)
        return term_bool(t, true);
    Term has_one = term_bool(t, false);
    for (uint64_t i = 0; i < size.word && !term_is_true(t, has_one); i++) {
        Place place = place_of(pointer_plus(e, target->pointer, flat_number(e, i)));
        Term is_covered = term_bool(t, false);
        FOR_EACH (source, &e->source->footprints)
            if (term_is_constant(t, term_sub(t, place.address, source->pointer.bits), NULL) &&
                is_as_strong(e, source, target))
                is_covered = term_or(t, is_covered, footprint_holds(e, source, place));
        has_one = term_or(t, has_one, term_not(t, is_covered));
    }
    return has_one;
}

static Term conflicts(Encoder *e, const Footprint *footprint) {
    Term any = term_bool(e->terms, false);
    FOR_EACH (other, &e->footprints)
        if (may_conflict(footprint, other))
            any = term_or(e->terms, any, footprints_overlap(e, footprint, other));
    return any;
}

static Term conflicts_with_calls(Encoder *e, const Footprint *footprint) {
    Term any = term_bool(e->terms, false);
    FOR_EACH (call, &e->behaviour->calls)
        if (promise_to_be_apart(footprint->alias, (*call)->alias))
            any = term_or(e->terms, any, (*call)->reached);
    return any;
}

static void check_alias_class(Encoder *e, const Footprint *footprint) {
    Terms *t = e->terms;
    Term is_bare = term_and(t, footprint->reached, term_not(t, covered_by(e, footprint, true)));
    if (term_is_false(t, is_bare)) return;
    bool is_steady = alias_class_is_invariant(footprint->alias) || alias_class_is_grouped(footprint->alias);
    Term clashes = conflicts(e, footprint), may_clash = conflicts_with_calls(e, footprint);
    /* It may meet an access of another lap. */
    if (e->laps.count) may_clash = term_bool(t, true);
    Term binds_the_caller = term_and(t, term_bool(t, alias_class_is_typed(footprint->alias)),
                                     term_not(t, object_is_local(t, footprint->pointer.object)));
    Term matters = term_or(t, binds_the_caller, term_or(t, clashes, may_clash));
    if ((!is_steady && term_is_false(t, matters)) || sweep_rules_out(e, is_bare)) return;
    is_bare = term_and(t, is_bare, has_a_bare_byte(e, footprint));
    if (term_is_false(t, is_bare)) return;
    is_bare = term_and(t, is_bare, term_not(t, covered_by(e, footprint, false)));
    if (sweep_rules_out(e, is_bare)) return;
    e->at = &footprint->inst->value;
    undefined_if(e, term_and(t, is_bare, clashes));
    doubt_if(e, term_and(t, is_bare, may_clash),
             "alias metadata that the target adds beside a call or a loop");
    doubt_if(e, term_and(t, is_bare, binds_the_caller),
             "!tbaa that the target adds, which binds the caller too");
    if (is_steady) doubt_if(e, is_bare, "invariant metadata that the target adds");
}

static bool touches_memory(const SymCall *call) {
    FOR_EACH (argument, &call->arguments)
        if (argument->licences & (MAY_ACCESS | MAY_FREE)) return true;
    return call->licences & (MAY_ACCESS | MAY_FREE);
}

static void check_new_noalias(Encoder *e, uint32_t argument) {
    Terms *t = e->terms;
    FOR_EACH (through, &e->footprints) {
        Term is_through = is_based_on(e, through->pointer.object, argument);
        FOR_EACH (other, &e->footprints) {
            if (term_is_false(t, is_through) || !(through->writes || other->writes)) continue;
            Term is_apart =
                term_and(t, is_through, term_not(t, is_based_on(e, other->pointer.object, argument)));
            if (!term_is_false(t, is_apart))
                undefined_if(e, term_and(t, is_apart, footprints_overlap(e, through, other)));
        }
    }
    doubt_if(e, term_bool(t, e->laps.count), "noalias, which the target adds to a function with a loop");
    doubt_if(e, term_bool(t, e->has_freed), "noalias, which the target adds to a function that frees");
    FOR_EACH (call, &e->behaviour->calls)
        if (touches_memory(*call))
            doubt_if(e, (*call)->reached, "noalias, which the target adds to a function that calls");
}

static Term written_at(Encoder *e, Encoder *side, Place place) {
    Term written = term_bool(e->terms, false);
    FOR_EACH (footprint, &side->footprints)
        if (footprint->writes) written = term_or(e->terms, written, footprint_holds(e, footprint, place));
    return written;
}

/* The source's noalias keeps apart only the bytes that the source itself writes. */
static void check_writes_under_views(Encoder *e, Term object) {
    Terms *t = e->terms;
    Place place = probe_in(e, object, false);
    Term is_new = written_at(e, e, place);
    is_new = term_and(t, is_new, term_not(t, written_at(e, e->source, place)));
    FOR_EACH (call, &e->source->behaviour->calls)
        if (!term_is_false(t, is_new))
            is_new = term_and(
                t, is_new, term_not(t, term_and(t, (*call)->reached, call_surely_writes(e, *call, place))));
    doubt_if(e, is_new, "a store that the source lacks, beside a noalias argument");
}

/* How many bytes at a time another thread sees whole; 0 for a plain access. */
static uint64_t atom_size(Encoder *e, const Instruction *inst) {
    return inst->ordering ? stored_size(e, inst_accessed_type(inst)) : atomic_element_size(inst);
}

static Term call_initializes(Encoder *e, const SymCall *call, uint32_t argument, Place place, Term *reads) {
    Terms *t = e->terms;
    Term writes = term_bool(t, false);
    FOR_EACH (passed, &call->arguments) {
        if (!passed->pointers || !passed->pointers->object.id) continue;
        Term is_it = term_and(t, call->reached, is_based_on(e, passed->pointers->object, argument));
        Term does = is_initialized_by(e, passed, place);
        writes = term_or(t, writes, term_and(t, is_it, does));
        if (passed->licences & (MAY_READ | MAY_KEEP_PROVENANCE))
            *reads = term_or(t, *reads, term_and(t, is_it, term_not(t, does)));
    }
    return writes;
}

/* Each byte of the ranges is written through the argument before it is read, and before the function returns.
 */
static void check_new_initializes(Encoder *e, uint32_t index, const Attr *attr) {
    Terms *t = e->terms;
    SymLane start = flat_pointer(e, usually(e, e->entered[index].lanes[0]),
                                 e->function->arguments.items[index]->value.type);
    Place place = probe_in(e, start.object, false);
    Term is_due = is_initialized_by(
        e, &(CallArgument){.pointers = &start, .licences = MAY_WRITE, .initializes = attr}, place);
    Term written = term_bool(t, false), too_early = written;
    const Footprint *footprint = e->footprints.items;
    for (uint32_t call = 0; call <= e->behaviour->calls.count; call++) {
        for (; footprint && footprint < e->footprints.items + e->footprints.count &&
               footprint->calls_before == call;
             footprint++) {
            Term holds = term_and(t, is_based_on(e, footprint->pointer.object, index),
                                  footprint_holds(e, footprint, place));
            bool is_plain_write = footprint->writes && footprint->inst && !atom_size(e, footprint->inst) &&
                                  !(footprint->inst->flags & FLAG_VOLATILE);
            if (is_plain_write)
                written = term_or(t, written, holds);
            else if (footprint->inst)
                too_early = term_or(t, too_early, term_and(t, holds, term_not(t, written)));
        }
        if (call == e->behaviour->calls.count) break;
        Term reads = term_bool(t, false),
             writes = call_initializes(e, e->behaviour->calls.items[call], index, place, &reads);
        too_early = term_or(t, too_early, term_and(t, reads, term_not(t, written)));
        written = term_or(t, written, writes);
    }
    too_early = term_or(t, too_early, term_and(t, e->behaviour->returns, term_not(t, written)));
    doubt_if(e, term_and(t, is_due, too_early), "initializes, which the target adds");
}

static bool is_unordered(const Footprint *footprint) {
    const Instruction *inst = footprint->inst;
    return inst && (inst->ordering == ORDERING_UNORDERED || atomic_element_size(inst));
}

/* An unordered access may race where a plain one may not, and does not tear where smaller ones may. */
static void check_unordered(Encoder *e, const Footprint *atomic) {
    Terms *t = e->terms;
    FOR_EACH (weaker, &e->footprints) {
        if (!weaker->inst || term_is_true(t, object_is_sealed(t, weaker->pointer.object))) continue;
        uint64_t size = atom_size(e, weaker->inst);
        if (size >= atom_size(e, atomic->inst)) continue;
        Term is_new = e->source->laps.count ? weaker->reached : footprints_overlap(e, atomic, weaker);
        FOR_EACH (source, &e->source->footprints)
            if (!term_is_false(t, is_new) && source->inst && atom_size(e, source->inst) <= size &&
                source->writes >= weaker->writes)
                is_new = term_and(t, is_new, term_not(t, lies_within(e, weaker, source)));
        doubt_if(e, is_new,
                 size ? "an unordered access that is split" : "an unordered access that becomes a plain one");
    }
}

void check_footprints(Encoder *e) {
    e->reached = term_bool(e->terms, true);
    FOR_EACH (footprint, &e->footprints)
        if (footprint->alias) check_alias_class(e, footprint);
    e->at = &e->function->global.value;
    check_moved_loads(e);
    check_scopes_of_laps(e);
    FOR_EACH (footprint, &e->source->footprints)
        if (is_unordered(footprint)) check_unordered(e, footprint);
    for (uint32_t i = 0; i < e->function->arguments.count; i++) {
        const Attr *ranges = argument_promise(e, i, ATTR_INITIALIZES),
                   *before = argument_promise(e->source, i, ATTR_INITIALIZES);
        if (ranges && !ranges_are_within(ranges, before)) check_new_initializes(e, i, ranges);
        bool has_view = argument_has_view(e, i);
        if (argument_promise(e, i, ATTR_NOALIAS) && !has_view && !argument_promise(e, i, ATTR_BYVAL))
            check_new_noalias(e, i);
    }
    if (e->shared->views.count) check_writes_under_views(e, NO_TERM);
    FOR_EACH (view, &e->shared->views) check_writes_under_views(e, *view);
}

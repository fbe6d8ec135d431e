#include "semantics/prover/claim.h"

#include "semantics/prover/caveat.h"
#include "semantics/prover/reader.h"

static void read_arguments(Reader *r) {
    const World *world = r->world;
    for (uint32_t i = 0; i + 1 < world->first_inputs.count; i++) {
        uint32_t first = world->first_inputs.items[i], count = world->first_inputs.items[i + 1] - first;
        Datum argument = {NEW_ARRAY(r->arena, Lane, count), count};
        for (uint32_t j = 0; j < count; j++) {
            const InputLane *input = &world->inputs.items[first + j];
            Lane *lane = &argument.lanes[j];
            *lane = read_lane(r, input->plain);
            if (lane->state == LANE_DEFINED && read_number(r, input->is_undef)) lane->state = LANE_UNDEF;
            if (lane->state != LANE_DEFINED) lane->object = NO_OBJECT;
        }
        VEC_PUSH(r->arena, &r->scenario->arguments, argument);
    }
}

static void read_hints(Reader *r, Choices *hints) {
    FOR_EACH (choice, &r->world->choices) {
        Marks marks = term_marks(r->world->terms, choice->variable);
        if (!(marks & MARK_TARGET)) continue;
        Choice hint = {choice->family == FAMILY_FIXED ? CHOICE_FIXED : CHOICE_UNDEF, choice->origin,
                       choice->lane, bits_copy(r->arena, model_value(r->model, choice->variable))};
        VEC_PUSH(r->arena, hints, hint);
        if (choice->family < FAMILY_FIRST_ARGUMENT) continue;
        hint.value = bits_copy(r->arena, model_value(r->model, choice->usual));
        VEC_PUSH(r->arena, hints, hint);
    }
    FOR_EACH (local, &r->world->locals)
        if (local->makers[SIDE_TARGET] && local->placement.id && !r->encoding->is_approximate)
            VEC_PUSH(r->arena, hints,
                     (Choice){CHOICE_STACK_ADDRESS, local->makers[SIDE_TARGET], 0,
                              model_value(r->model, local->address)});
}

static SymLane seen_through(Reader *r, const Substitution *look, SymLane lane) {
    Term parts[] = {lane.bits, lane.poison, lane.object};
    if (look->count) term_substitute(r->world->terms, look, MARK_OPEN, parts, COUNT_OF(parts));
    return (SymLane){parts[0], parts[1], parts[2]};
}

static Place probe_through(Reader *r, const Substitution *look) {
    SymLane place = seen_through(
        r, look, (SymLane){.bits = r->encoding->probe.address, .object = r->encoding->probe.object});
    return (Place){place.object, place.bits};
}

static Observation read_observation(Reader *r, const Substitution *look) {
    const Behaviour *target = &r->encoding->sides[SIDE_TARGET];
    Observation seen = {.result = {NEW_ARRAY(r->arena, Lane, target->result.count), target->result.count}};
    for (uint32_t i = 0; i < seen.result.count; i++)
        seen.result.lanes[i] = read_lane(r, seen_through(r, look, target->result.lanes[i]));
    PlacedByte byte;
    if (target->byte.bits.id &&
        read_byte(r, probe_through(r, look), seen_through(r, look, target->byte), &byte))
        VEC_PUSH(r->arena, &seen.written, byte);
    return seen;
}

static void read_event_arguments(Reader *r, Claim *claim) {
    FOR_EACH (call, &r->encoding->sides[SIDE_TARGET].calls) {
        if ((*call)->is_closed || !read_number(r, (*call)->reached)) continue;
        VEC(Lane) lanes = {0};
        FOR_EACH (argument, &(*call)->arguments)
            for (uint32_t i = 0; i < argument->value.count && ((*call)->inst->call || !argument->is_copied);
                 i++)
                VEC_PUSH(r->arena, &lanes, read_lane(r, argument->value.lanes[i]));
        VEC_PUSH(r->arena, &claim->event_arguments, (Datum){lanes.items, lanes.count});
    }
}

Claim claim_of(Arena *arena, Encoding *encoding, const Finding *finding) {
    Claim claim = {.looks = finding->looks_twice ? 2 : 1};
    Reader r = {arena, encoding, &encoding->world, finding->answer.model, &claim.scenario, {0}};
    if (finding->looks_twice && encoding->probe.object.id) {
        Place again = probe_through(&r, &finding->second_look);
        again.object = term_zext(r.world->terms, again.object, OBJECT_WIDTH);
        ForeignByte byte = {
            .key = term_u64(r.world->terms, KEY_WIDTH, 0), .place = again, .is_pointer = true};
        VEC_PUSH(r.world->arena, &r.world->foreign_bytes, byte);
    }
    read_objects(&r);
    read_arguments(&r);
    read_outside_world(&r);
    read_event_arguments(&r, &claim);
    claim.scenario.vscale = encoding->uses_vscale ? encoding->vscale : 0;
    claim.is_approximate = encoding->is_approximate;
    claim.rests_on_doubt = doubt_under(encoding, finding->answer.model) != NULL;
    read_hints(&r, &claim.hints);
    const Behaviour *target = &encoding->sides[SIDE_TARGET];
    claim.ending = read_number(&r, target->undefined)                         ? END_UNDEFINED
                   : read_number(&r, target->trap)                            ? END_TRAP
                   : read_number(&r, target->unwinds)                         ? END_UNWIND
                   : read_number(&r, target->returns) || !target->calls.count ? END_RETURN
                                                                              : END_NEVER;
    if (claim.ending != END_RETURN) return claim;
    claim.seen[0] = read_observation(&r, &(Substitution){0});
    if (finding->looks_twice) claim.seen[1] = read_observation(&r, &finding->second_look);
    return claim;
}

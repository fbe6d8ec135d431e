#include "workflows/data.h"
#include "workflows/explain.h"
#include "workflows/listing.h"

/* The interpreter names undefined behaviour by nouns. These read better as what the target does. */
static const struct {
    const char *noun, *verb;
} deeds[] = {
    {"branch on ", "branches on "},        {"switch on ", "switches on "},
    {"division by ", "divides by "},       {"load through ", "loads through "},
    {"store through ", "stores through "}, {"unreachable is reached", "reaches unreachable"},
};

static const char *show_deed(Arena *arena, const Run *run) {
    if (run->ending != END_UNDEFINED) return show_ending(arena, run);
    for (size_t i = 0; i < COUNT_OF(deeds); i++)
        if (str_starts_with(str_of(run->why), str_of(deeds[i].noun)))
            return arena_printf(arena, "%s%s", deeds[i].verb, run->why + strlen(deeds[i].noun));
    return arena_printf(arena, "has undefined behaviour (%s)", run->why);
}

static const char *show_result_lane(Arena *arena, const Run *run, const Observation *seen, uint32_t lane) {
    const Type *scalar = type_of_lane(function_result_type(run->function), lane);
    return show_lane(arena, run, scalar, seen->result.lanes[lane]);
}

static const char *contrast_bytes(Arena *arena, const Counterexample *example) {
    const PlacedByte *place = &example->target_byte;
    return arena_printf(arena, "the target leaves %s in the byte at %s where the source leaves %s",
                        show_byte(arena, &example->target, place->byte),
                        show_offset(arena, &example->target, place->object, place->offset),
                        show_byte(arena, &example->source, example->source_byte.byte));
}

static const char *contrast_results(Arena *arena, const Counterexample *example) {
    const Run *source = &example->source, *target = &example->target;
    uint32_t lane = example->lane;
    const char *expected = show_result_lane(arena, source, &source->seen, lane);
    const char *actual = show_result_lane(arena, target, &target->seen, lane);
    const char *place = "";
    if (target->seen.result.count > 1) {
        bool is_vector = function_result_type(target->function)->kind == TYPE_VECTOR;
        place = arena_printf(arena, " in %s %u", is_vector ? "lane" : "scalar", lane);
    }
    if (example->kind != KIND_UNDEF)
        return arena_printf(arena, "the target returns %s%s where the source returns %s", actual, place,
                            expected);
    if (lane < target->seen_again.result.count)
        return arena_printf(arena,
                            "the target returns a value%s that one use sees as %s and the next as %s, "
                            "which the source never does",
                            place, actual, show_result_lane(arena, target, &target->seen_again, lane));
    if (source->seen.lane_varies[lane])
        return arena_printf(arena, "by way of undef the target may return %s%s, which the source never does",
                            actual, place);
    return arena_printf(arena, "by way of undef the target may return %s%s where the source returns %s",
                        actual, place, expected);
}

const char *explain_headline(Arena *arena, const Counterexample *example) {
    const Run *source = &example->source, *target = &example->target;
    if (source->ending == END_RETURN && target->ending == END_RETURN) {
        if (example->target_byte.object != NO_OBJECT) return contrast_bytes(arena, example);
        if (example->lane < source->seen.result.count && example->lane < target->seen.result.count)
            return contrast_results(arena, example);
    }
    return arena_printf(arena, "the target %s where the source %s", show_deed(arena, target),
                        show_deed(arena, source));
}

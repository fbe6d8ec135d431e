#include "workflows/calls.h"
#include "workflows/contents.h"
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
    const Happening *fatal = fatal_happening(run);
    if (fatal && run->ending == END_NEVER)
        return arena_printf(arena, "stays in %s for ever", show_occasion(arena, run, fatal));
    if (fatal) return arena_printf(arena, "passes on the exception of %s", show_occasion(arena, run, fatal));
    if (run->ending == END_NEVER && run->cycle)
        return arena_printf(arena, "loops for ever at %s", value_to_string(arena, &run->cycle->value));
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

/* "0 in %p[0..4) in the source, and 7 in the target". */
static const char *contrast_bytes(Arena *arena, const Counterexample *example) {
    const Scenario *scenario = &example->scenario;
    Dependencies source = dependencies_of(arena, scenario, &example->source);
    Dependencies target = dependencies_of(arena, scenario, &example->target);
    bool is_at_call = example->kind == KIND_CALL;
    Sight sights[] = {{&source, is_at_call ? example->source_happening : NULL, example->source_byte},
                      {&target, is_at_call ? example->target_happening : NULL, example->target_byte}};
    Contents seen[2];
    contrast_contents(arena, scenario, sights, seen);
    /* Bytes that differ and show alike: the target's has come out this way by chance. */
    if (strcmp(seen[0].value, seen[1].value) == 0 && !example->target_byte.byte.object)
        seen[1].value = "undef";
    bool is_elsewhere = strcmp(seen[0].range, seen[1].range) != 0;
    return arena_printf(arena, "%s in %s in the source, and %s%s%s in the target", seen[0].value,
                        seen[0].range, seen[1].value, is_elsewhere ? " in " : "",
                        is_elsewhere ? seen[1].range : "");
}

static const char *contrast_memory(Arena *arena, const Counterexample *example) {
    const Happening *fatal = fatal_happening(&example->target);
    const char *lead = fatal ? arena_printf(arena, "%s unwinds; the caller then",
                                            show_occasion(arena, &example->target, fatal))
                             : "the caller";
    ObjectId id = example->target_byte.object;
    const Object *made = object_maker(&example->target, id) ? run_object(&example->target, id) : NULL;
    const Object *twin = run_object(&example->source, example->source_byte.object);
    if (!example->differs_in_freeing && made && twin && example->target_byte.offset >= made->size)
        return arena_printf(arena, "%s finds that %s has %s in the source, and %s in the target", lead,
                            show_object(arena, &example->target, id), show_count(arena, twin->size, "byte"),
                            show_count(arena, made->size, "byte"));
    if (!example->differs_in_freeing)
        return arena_printf(arena, "%s sees %s", lead, contrast_bytes(arena, example));
    bool target_frees = run_frees(&example->target, id);
    return arena_printf(arena, "%s finds %s freed by the %s, and not by the %s", lead,
                        show_object(arena, &example->target, id), target_frees ? "target" : "source",
                        target_frees ? "source" : "target");
}

static const char *show_doing(Arena *arena, const Run *run, const Happening *happening) {
    const char *what = show_happening(arena, run, happening);
    return arena_printf(arena, "%s %s", what[0] == '\'' ? "runs" : "calls", what);
}

static const char *contrast_arguments(Arena *arena, const Counterexample *example) {
    const Happening *sides[] = {example->source_happening, example->target_happening};
    const Run *runs[] = {&example->source, &example->target};
    const char *values[2];
    for (int side = 0; side < 2; side++) {
        const Type *type = happening_argument_type(sides[side], example->argument);
        if (!type || sides[side]->inst->opcode == OP_CATCHPAD) return NULL;
        values[side] =
            show_datum(arena, runs[side], type, sides[side]->arguments.items[example->argument], false);
    }
    /* Blocks of each side's own may stand for each other, so their names alone show no fault. */
    const Lane *pointers[] = {sides[0]->arguments.items[example->argument].lanes,
                              sides[1]->arguments.items[example->argument].lanes};
    bool is_of_blocks = pointers[0] && pointers[1] && object_maker(runs[0], pointers[0]->object);
    for (int side = 0; is_of_blocks && side < 2; side++) {
        const Object *object =
            pointers[side]->state == LANE_DEFINED ? run_object(runs[side], pointers[side]->object) : NULL;
        if (object)
            values[side] =
                arena_printf(arena, "%s (%s%s)", values[side], object->is_read_only ? "read-only, " : "",
                             show_count(arena, object->size, "byte"));
    }
    const CallSite *call = sides[1]->inst->call;
    const char *role = !call ? arena_printf(arena, "operand %u", example->argument + 1)
                       : example->argument < call->argument_count
                           ? arena_printf(arena, "argument %u", example->argument + 1)
                           : "a bundle's operand";
    return arena_printf(arena, "%s gets %s as %s in the source, and %s in the target",
                        show_occasion(arena, runs[1], sides[1]), values[0], role, values[1]);
}

static const char *contrast_calls(Arena *arena, const Counterexample *example) {
    const Run *source = &example->source, *target = &example->target;
    const Happening *expected = example->source_happening, *actual = example->target_happening;
    if (!actual)
        return arena_printf(arena, "the source %s, and the target does not",
                            show_doing(arena, source, expected));
    if (!expected || example->call_fault == CALL_ADDED)
        return arena_printf(arena, "the target %s, and the source does not",
                            show_doing(arena, target, actual));
    if (example->call_fault == CALL_MEMORY && example->differs_in_freeing)
        return arena_printf(arena, "%s can reach %s, which only one side has freed by then",
                            show_occasion(arena, target, actual),
                            show_object(arena, target, example->target_byte.object));
    if (example->call_fault == CALL_MEMORY)
        return arena_printf(arena, "%s %s %s", show_occasion(arena, target, actual),
                            actual->inst->call ? "can read" : "lets another thread read",
                            contrast_bytes(arena, example));
    const char *text = example->call_fault == CALL_ARGUMENT ? contrast_arguments(arena, example) : NULL;
    if (text) return text;
    const char *wanted = show_doing(arena, source, expected), *done = show_doing(arena, target, actual);
    if (strcmp(wanted, done) != 0)
        return arena_printf(arena, "the target %s where the source %s", done, wanted);
    return arena_printf(arena, "the target runs '%s' where the source runs '%s'",
                        show_instruction(arena, actual->inst), show_instruction(arena, expected->inst));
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
    if (example->kind == KIND_CALL && (example->source_happening || example->target_happening))
        return contrast_calls(arena, example);
    if (source->ending == target->ending && example->target_byte.object != NO_OBJECT)
        return contrast_memory(arena, example);
    if (source->ending == END_RETURN && target->ending == END_RETURN &&
        example->lane < source->seen.result.count && example->lane < target->seen.result.count)
        return contrast_results(arena, example);
    return arena_printf(arena, "the target %s where the source %s", show_deed(arena, target),
                        show_deed(arena, source));
}

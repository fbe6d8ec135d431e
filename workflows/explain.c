#include "workflows/explain.h"

#include "workflows/counterpart.h"
#include "workflows/data.h"
#include "workflows/fields.h"
#include "workflows/listing.h"

enum { SOURCE, TARGET, SIDES };
/* Up to so many can be counted in a listing. */
enum { FEW_ITERATIONS = 16 };

/* For each side, the step at which the runs first disagree. Both are NO_STEP if only their ends do. */
typedef struct {
    uint32_t steps[SIDES];
} Parting;

static bool lanes_part(const Counterexample *example, Lane source, Lane target) {
    if (source.state != LANE_DEFINED) return source.state == LANE_UNDEF && target.state == LANE_POISON;
    if (target.state != LANE_DEFINED) return true;
    /* Each side places its own objects where it likes. */
    if (object_maker(&example->source, source.object) && object_maker(&example->target, target.object))
        return offset_in_object(run_object(&example->source, source.object), source) !=
               offset_in_object(run_object(&example->target, target.object), target);
    return source.bits.width == target.bits.width && !bits_equal(source.bits, target.bits);
}

static bool steps_part(const Counterexample *example, Parting at) {
    const Step *source = &example->source.trace.items[at.steps[SOURCE]];
    const Step *target = &example->target.trace.items[at.steps[TARGET]];
    if (step_is_decision(source) || step_is_decision(target)) {
        const Block *expected = step_destination(&example->source, at.steps[SOURCE]);
        const Block *actual = step_destination(&example->target, at.steps[TARGET]);
        if (!expected || !actual || !has_lasting_name(&expected->value)) return false;
        /* Going elsewhere says nothing if the target no longer has that way to go. */
        FOR_EACH (operand, &target->inst->operands)
            if (as_block(*operand) && str_equal((*operand)->name, expected->value.name))
                return !str_equal(actual->value.name, expected->value.name);
        return false;
    }
    if (target->inst->opcode == OP_RET || source->result.count != target->result.count) return false;
    for (uint32_t i = 0; i < source->result.count; i++)
        if (lanes_part(example, source->result.lanes[i], target->result.lanes[i])) return true;
    return false;
}

/* The Nth time means nothing for an instruction that has left a loop, or entered one. */
static bool has_changed_loops(const Counterexample *example, const Instruction *old,
                              const Instruction *inst) {
    uint64_t before = example->source.block_entries[old->block->value.index];
    return before > FEW_ITERATIONS && before != example->target.block_entries[inst->block->value.index] &&
           !str_equal(old->block->value.name, inst->block->value.name);
}

/* Holds the Nth time that the target runs an instruction against the Nth time that the source does. */
static Parting find_parting(Arena *arena, const Counterexample *example, const Counterparts *counterparts) {
    const Run *source = &example->source, *target = &example->target;
    Parting none = {{NO_STEP, NO_STEP}};
    if (source->untraced || target->untraced) return none;
    StepList *times = NEW_ARRAY(arena, StepList, source->function->value_count);
    uint32_t *matched = NEW_ARRAY(arena, uint32_t, source->function->value_count);
    for (uint32_t i = 0; i < source->trace.count; i++) {
        const Instruction *inst = source->trace.items[i].inst;
        if (inst->block->function == source->function) VEC_PUSH(arena, &times[inst->value.index], i);
    }
    for (uint32_t i = 0; i < target->trace.count; i++) {
        const Instruction *inst = target->trace.items[i].inst;
        if (inst->block->function != target->function) continue;
        const Instruction *old = counterparts->in_source[inst->value.index];
        if (!old || matched[old->value.index] == times[old->value.index].count ||
            has_changed_loops(example, old, inst))
            continue;
        Parting at = {{times[old->value.index].items[matched[old->value.index]++], i}};
        if (steps_part(example, at)) return at;
    }
    return none;
}

/* ", in iteration 257", or nothing if that is the first. */
static const char *show_iteration(Arena *arena, const Run *run, uint32_t step) {
    uint32_t times = 0;
    for (uint32_t i = 0; i <= step; i++) times += run->trace.items[i].inst == run->trace.items[step].inst;
    return times > 1 ? arena_printf(arena, ", in iteration %u", times) : "";
}

static void add_loops(Text *out, const Format *format, const Counterexample *example) {
    const Run *runs[SIDES] = {&example->source, &example->target};
    const char *texts[SIDES];
    bool is_long = false;
    for (int side = SOURCE; side < SIDES; side++) {
        const Run *run = runs[side];
        const Block *block = run->cycle ? run->cycle : busiest_block(run);
        uint64_t entries = run->cycle ? UINT64_MAX : run->block_entries[block->value.index];
        const char *name = value_to_string(out->arena, &block->value);
        is_long |= entries > FEW_ITERATIONS;
        texts[side] =
            run->cycle ? arena_printf(out->arena, "comes back to %s in the same state for ever", name)
            : entries > 1
                ? arena_printf(out->arena, "enters %s %s", name, show_count(out->arena, entries, "time"))
                : "repeats no block";
    }
    if (is_long)
        add_field(out, format, "loops", STYLE_PLAIN,
                  arena_printf(out->arena, "the source %s; the target %s", texts[SOURCE], texts[TARGET]));
}

static void add_parting(Text *out, const Format *format, const Counterexample *example, Parting at) {
    Arena *arena = out->arena;
    const Run *target = &example->target;
    const char *text;
    const Happening *call = example->target_happening ? example->target_happening : example->source_happening;
    bool is_late_event = call && !call->is_closed && call->deed.event >= FEW_ITERATIONS;
    bool is_told = example->kind == KIND_CALL ? !is_late_event : example->source.cycle || target->cycle;
    if (at.steps[TARGET] == NO_STEP && is_told) return;
    if (at.steps[TARGET] != NO_STEP)
        text = arena_printf(arena, "first at %s%s: %s in the source, %s in the target",
                            show_subject(arena, &target->trace.items[at.steps[TARGET]].inst->value),
                            show_iteration(arena, &example->source, at.steps[SOURCE]),
                            show_step_value(arena, &example->source, at.steps[SOURCE]),
                            show_step_value(arena, target, at.steps[TARGET]));
    else if (is_late_event)
        text = arena_printf(arena, "first at event %u", call->deed.event + 1);
    else if (example->target_byte.object != NO_OBJECT)
        text = "in the memory that they leave";
    else if (target->ending == END_RETURN && example->source.ending == END_RETURN)
        text = "in what they return";
    else if (target->last)
        text = arena_printf(arena, "at %s, where the target ends", show_subject(arena, target->last));
    else
        return;
    add_field(out, format, "differ", STYLE_PLAIN, text);
}

/* The steps that a listing has to keep, however long the run. */
static StepList key_steps(Arena *arena, const Counterexample *example, const Dependencies *dependencies,
                          uint32_t parting) {
    StepList steps = {0};
    bool is_source = dependencies->run == &example->source;
    const PlacedByte *byte = is_source ? &example->source_byte : &example->target_byte;
    VEC_PUSH(
        arena, &steps,
        step_of_happening(dependencies, is_source ? example->source_happening : example->target_happening));
    VEC_PUSH(arena, &steps, parting);
    VEC_PUSH(arena, &steps, last_store_to(dependencies, byte->object, byte->offset));
    VEC_PUSH(arena, &steps, step_that_made(dependencies->run, example->poison));
    return steps;
}

/* Only rows that have a part in the fault get a note, or a merged block would put one on each. */
static void note_changes(Arena *arena, const Job *job, const Counterparts *counterparts, const Run *target,
                         const StepList *keys, Listing *listing) {
    FOR_EACH (row, listing) {
        if (row->step == NO_STEP) continue;
        const Instruction *inst = target->trace.items[row->step].inst;
        if (inst->block->function != target->function) continue;
        bool has_a_part = row->style == STYLE_DOUBT || row->style == STYLE_BAD;
        FOR_EACH (key, keys) has_a_part |= *key == row->step;
        bool is_new = !counterparts->in_source[inst->value.index];
        if (has_a_part || is_new) row->note = describe_change(arena, counterparts, inst, job->as_written);
    }
}

static const char *const replay_notes[] = {
    [SOURCE_HAS_NO_CHOICE] = "",
    [SOURCE_CHOICES_ENUMERATED] = ", with every choice that the source has",
    [SOURCE_CHOICES_REFUTED_BY_SOLVER] = "; the prover ruled out the source's other choices",
};

void explain_counterexample(Text *out, const Job *job, const Verdict *verdict, const Format *format) {
    static const char *const labels[SIDES] = {"source", "target"};
    Arena *arena = out->arena;
    const Counterexample *example = verdict->counterexample;
    const Run *source = &example->source, *target = &example->target;
    Counterparts counterparts = counterparts_of(arena, source->function, target->function);
    Parting parting = find_parting(arena, example, &counterparts);
    Dependencies runs[SIDES] = {dependencies_of(arena, &example->scenario, source),
                                dependencies_of(arena, &example->scenario, target)};
    Listing listings[SIDES];
    uint32_t width = 0;
    for (int side = SOURCE; side < SIDES; side++) {
        StepList keys = key_steps(arena, example, &runs[side], parting.steps[side]);
        listings[side] = listing_cut(arena, &runs[side], &keys);
        if (side == TARGET) note_changes(arena, job, &counterparts, target, &keys, &listings[side]);
        if (listing_width(&listings[side]) > width) width = listing_width(&listings[side]);
    }

    add_inputs(out, format, &example->scenario, source);
    add_initial_memory(out, format, &example->scenario, runs, SIDES);
    for (int side = SOURCE; side < SIDES; side++) {
        listing_add(out, format, labels[side], &listings[side], width);
        if (!listings[side].count)
            add_field(out, format, labels[side], STYLE_BAD, show_ending(arena, runs[side].run));
    }
    add_choices(out, format, "the target", target);
    add_loops(out, format, example);
    add_parting(out, format, example, parting);
    add_origin(out, format, example->poison, job->pass ? NULL : target->function);
    if (verdict->fix)
        add_field(out, format, "fix", STYLE_GOOD,
                  arena_printf(arena, "valid (proved) if %s is dropped from %s",
                               show_annotation(arena, verdict->fix), show_annotated(arena, verdict->fix)));
    text_printf(out, "  replayed on both sides by the interpreter%s\n",
                replay_notes[example->source_choices]);
}

#include "tools/mutate/trials.h"

#include "semantics/prover/long_run_input.h"
#include "semantics/replay/screen.h"

enum {
    MAX_STEPS = 1500,
    MAX_GROWTHS = 60,
    TRIES_FOR_EACH = 3,
    MAX_OBJECTS = 200,
    MAX_SCALARS = 64,
    MARGIN = 4096
};

typedef struct {
    Arena *arena;
    Random *random;
    const Ingredients *ingredients;
    const Layout *layout;
    uint32_t wildness; /* the odds against a value that is likely to end the run early */
    Scenario scenario;
    IntMap is_filled, is_answered; /* by place, and by the site of a closed call */
    uint32_t answered_events;
} Grower;

static bool by_chance(Grower *g) { return random_one_in(g->random, g->wildness); }

static Lane any_pointer(Grower *g, uint32_t width) {
    Scenario *scenario = &g->scenario;
    Lane pointer = {.bits = bits_from_u64(g->arena, width, 0)};
    if (width < LEAST_POINTER_WIDTH || width > 64 || by_chance(g)) return pointer;
    if (scenario->objects.count == MAX_OBJECTS || (scenario->objects.count && by_chance(g))) {
        pointer.object = 1 + random_below(g->random, scenario->objects.count);
    } else {
        pointer.object = scenario->objects.count + 1;
        VEC_PUSH(g->arena, &scenario->objects,
                 (Object){large_object_address(pointer.object), LARGE_OBJECT, .is_on_heap = true});
    }
    const Object *object = &scenario->objects.items[pointer.object - 1];
    pointer.bits.word = object->address + (object->size > MARGIN && random_one_in(g->random, 2) ? MARGIN : 0);
    return pointer;
}

static Lane any_scalar(Grower *g, const Type *type) {
    if (type->kind == TYPE_POINTER)
        return any_pointer(g, layout_pointer(g->layout, type->address_space).width);
    if (by_chance(g)) return (Lane){.bits = bits_random_edgy(g->arena, type->width, g->random)};
    if (type_is_float(type) || by_chance(g))
        return (Lane){.bits = bits_random(g->arena, type->width, g->random)};
    uint64_t number = random_below(g->random, 4);
    if (g->ingredients->constants.count && random_one_in(g->random, 2))
        number =
            (uint64_t)
                g->ingredients->constants.items[random_below(g->random, g->ingredients->constants.count)] +
            (number == 0) - (number == 1);
    return (Lane){.bits = bits_from_i64(g->arena, type->width, (int64_t)number)};
}

static bool is_scalar(const Type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER || type_is_float(type);
}

static void fill(Grower *g, ObjectId object, uint64_t offset, const Type *type) {
    uint64_t size = layout_store_size(g->layout, type), end = g->scenario.objects.items[object - 1].size;
    Lane lane = any_scalar(g, type);
    Bits bits = bits_zext(g->arena, lane.bits, 8 * (uint32_t)size);
    for (uint32_t i = 0; i < size && offset + i < end; i++) {
        uint64_t key = hash_combine(object, offset + i), byte = g->layout->is_big_endian ? size - 1 - i : i;
        if (intmap_get(&g->is_filled, key)) continue;
        intmap_put(g->arena, &g->is_filled, key, true);
        uint8_t data = (uint8_t)(bits_word(bits, (uint32_t)byte / 8) >> 8 * (byte % 8));
        VEC_PUSH(g->arena, &g->scenario.memory,
                 (PlacedByte){object, offset + i, {data, .object = lane.object}});
    }
}

/* Whether there was anything to fill. */
static bool fill_what_is_loaded(Grower *g, const Run *run) {
    uint32_t known_objects = g->scenario.objects.count, known_bytes = g->scenario.memory.count;
    FOR_EACH (step, &run->trace) {
        const Type *type = step->inst->value.type, *scalar = type_scalar(type);
        ObjectId object = step->address.object;
        if (step->inst->opcode != OP_LOAD || !object || object > known_objects || !is_scalar(scalar))
            continue;
        uint64_t offset = step->address.bits.word - g->scenario.objects.items[object - 1].address;
        for (uint64_t lane = 0; lane < (type == scalar ? 1 : type->length) && lane < MAX_SCALARS; lane++) {
            if (!intmap_get(&g->is_filled, hash_combine(object, offset))) fill(g, object, offset, scalar);
            offset += layout_store_size(g->layout, scalar);
        }
    }
    return g->scenario.memory.count > known_bytes;
}

static Deed any_deed(Grower *g, const Instruction *inst) {
    Deed deed = {0};
    if (is_scalar(inst->value.type)) {
        Lane lane = any_scalar(g, inst->value.type);
        deed.result = (Datum){arena_copy(g->arena, &lane, 1, sizeof lane), 1};
    }
    if (g->ingredients->may_unwind && by_chance(g) && by_chance(g)) {
        deed.fate = FATE_UNWINDS;
        deed.exception = MARGIN;
    }
    for (uint32_t i = 0; i < 4 && g->scenario.memory.count; i++) {
        PlacedByte written = g->scenario.memory.items[random_below(g->random, g->scenario.memory.count)];
        written.byte.data ^= 1;
        if (!written.byte.object) VEC_PUSH(g->arena, &deed.writes, written);
    }
    return deed;
}

/* Only the first, as its answer may change all that follows. */
static bool answer_a_call(Grower *g, const Run *run) {
    uint32_t events = 0;
    FOR_EACH (happening, &run->happenings) {
        const Instruction *inst = happening->inst;
        if (happening->is_closed ? intmap_get(&g->is_answered, (uintptr_t)inst)
                                 : events++ < g->answered_events)
            continue;
        Deed deed = any_deed(g, inst);
        if (happening->is_closed) {
            deed.site = inst;
            intmap_put(g->arena, &g->is_answered, (uintptr_t)inst, true);
        } else {
            deed.event = g->answered_events++;
        }
        VEC_PUSH(g->arena, &g->scenario.deeds, deed);
        return true;
    }
    return false;
}

static void start_scenario(Grower *g, const Function *source) {
    FOR_EACH (variable, &g->ingredients->variables) {
        uint64_t size = layout_alloc_size(g->layout, (*variable)->value_type);
        if (size && size <= LARGE_OBJECT && (*variable)->align <= LARGE_OBJECT &&
            g->ingredients->pointer_width >= LEAST_POINTER_WIDTH)
            VEC_PUSH(g->arena, &g->scenario.objects,
                     (Object){large_object_address(g->scenario.objects.count + 1), size,
                              .global = (*variable)->value.name});
    }
    const Type *const *type = g->ingredients->scalars.items;
    FOR_EACH (argument, &source->arguments) {
        uint32_t count = g->ingredients->lane_counts.items[(*argument)->value.index];
        Datum datum = {NEW_ARRAY(g->arena, Lane, count), count};
        for (uint32_t i = 0; i < count; i++) {
            datum.lanes[i] = any_scalar(g, *type++);
            if (argument_may_be_vague(*argument) && by_chance(g) && by_chance(g))
                datum.lanes[i] =
                    (Lane){LANE_POISON, .bits = bits_from_u64(g->arena, datum.lanes[i].bits.width, 0)};
        }
        VEC_PUSH(g->arena, &g->scenario.arguments, datum);
    }
}

/* Whether the function is defined on what has grown. */
static bool grow(Grower *g, const Function *source) {
    start_scenario(g, source);
    Arena scratch = {0};
    Ending ending;
    for (uint32_t growths = 0;; growths++, arena_reset(&scratch)) {
        Run run =
            interpret(&scratch, source, &g->scenario, &(RunOptions){.max_steps = MAX_STEPS, .traces = true});
        ending = run.ending;
        if (growths == MAX_GROWTHS || !(fill_what_is_loaded(g, &run) || answer_a_call(g, &run))) break;
    }
    arena_free(&scratch);
    return ending != END_UNDEFINED && ending != END_UNSUPPORTED && ending != END_OUT_OF_STEPS;
}

Scenarios scenarios_for(Arena *arena, Random *random, const Function *source, uint32_t count) {
    static const uint32_t wildnesses[] = {3, 6, 16};
    Ingredients ingredients = ingredients_of(arena, &(Check){.source = source, .target = source});
    Scenarios scenarios = {0};
    for (uint32_t i = 0; ingredients.is_runnable && i < TRIES_FOR_EACH * count && scenarios.count < count;
         i++) {
        Grower grower = {arena, random, &ingredients, &source->global.module->layout,
                         .wildness = wildnesses[i % COUNT_OF(wildnesses)]};
        if (grow(&grower, source)) VEC_PUSH(arena, &scenarios, grower.scenario);
    }
    return scenarios;
}

bool runs_tell_apart(const Function *source, const Function *target, const Scenarios *scenarios) {
    enum { STEPS = 4 * MAX_STEPS };
    Arena scratch = {0};
    bool differ = false;
    for (uint32_t i = 0; i < scenarios->count && !differ; i++, arena_reset(&scratch)) {
        Screening screening = screen_scenario(&scratch, source, target, &scenarios->items[i], STEPS, 0);
        differ =
            screening.result == SCREEN_DIFFERS &&
            replay_scenario(&scratch, source, target, &screening.scenario, STEPS).status == REPLAY_CONFIRMED;
    }
    arena_free(&scratch);
    return differ;
}

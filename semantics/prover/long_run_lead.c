#include "semantics/prover/long_run_lead.h"

enum { WITH_LARGE_OBJECTS = 1, WITH_SMALL_INTEGERS, WITH_A_LARGE_INTEGER, LOW_BITS = 7 };

static bool is_of_caller(const Object *object) {
    return !object->makers[0] && !object->makers[1] && !object->is_freed;
}

static void enlarge_objects(Arena *arena, Scenario *scenario) {
    const Object *before = scenario->objects.items;
    scenario->objects.items = arena_copy(arena, before, scenario->objects.count, sizeof(Object));
    scenario->objects.capacity = scenario->objects.count;
    for (ObjectId id = 1; id <= scenario->objects.count; id++) {
        Object *object = &scenario->objects.items[id - 1];
        object->address = large_object_address(id);
        if (is_of_caller(object) && !object->global.size) object->size = LARGE_OBJECT;
    }
    FOR_EACH (argument, &scenario->arguments)
        for (Lane *lane = argument->lanes; lane < argument->lanes + argument->count; lane++) {
            if (!lane->object) continue;
            uint64_t offset = bits_word(lane->bits, 0) - before[lane->object - 1].address;
            lane->bits =
                bits_from_u64(arena, lane->bits.width,
                              large_object_address(lane->object) + (offset < LARGE_OBJECT / 2 ? offset : 0));
        }
}

/* The low bits stay, as they choose the remainder of an unrolled loop. */
static void resize_integers(Arena *arena, const Ingredients *ingredients, Plan plan, uint32_t trips,
                            Scenario *scenario) {
    uint32_t scalar = 0, integers = 0;
    FOR_EACH (argument, &scenario->arguments)
        for (Lane *lane = argument->lanes; lane < argument->lanes + argument->count; lane++) {
            const Type *type = ingredients->scalars.items[scalar++];
            if (type->kind != TYPE_INTEGER || type->width == 1) continue;
            bool is_chosen = WITH_A_LARGE_INTEGER + integers++ == plan.number;
            uint64_t low = bits_word(lane->bits, 0) & LOW_BITS;
            if (is_chosen || (plan.number == WITH_SMALL_INTEGERS && bits_clamped(lane->bits) > trips))
                lane->bits = bits_from_u64(arena, type->width,
                                           trips_within(type->width, (trips | LOW_BITS) + 1 + low, false));
        }
}

static bool fits_arguments(const Ingredients *ingredients, const Scenario *scenario) {
    const CheckOptions *options = ingredients->check->options;
    if (scenario->arguments.count != ingredients->lane_counts.count) return false;
    for (uint32_t i = 0; i < scenario->arguments.count; i++) {
        Datum datum = scenario->arguments.items[i];
        if (datum.count != ingredients->lane_counts.items[i]) return false;
        for (const Lane *lane = datum.lanes; lane < datum.lanes + datum.count; lane++)
            if ((lane->state == LANE_POISON && options->no_poison_inputs) ||
                (lane->state == LANE_UNDEF && options->no_undef_inputs) ||
                lane->object > scenario->objects.count || (lane->object && bits_is_zero(lane->bits)))
                return false;
    }
    return true;
}

static bool suits_its_global(const Module *module, const Object *object) {
    const Global *global = object->global.size ? module_find(module, object->global) : NULL;
    if (!global) return true;
    if (object->is_freed || object->is_on_heap || (global->align && object->address % global->align))
        return false;
    if (global->value.kind != VALUE_VARIABLE || !global->value_type->is_sized) return true;
    return object->size == layout_alloc_size(&module->layout, global->value_type) &&
           (global->is_constant || !object->is_read_only) &&
           (global->align ||
            object->address % layout_preferred_align(&module->layout, global->value_type) == 0);
}

/* A model need not have placed its objects. */
static bool is_laid_out(const Ingredients *ingredients, const Scenario *scenario) {
    const Check *check = ingredients->check;
    uint64_t last =
        ingredients->pointer_width < 64 ? (UINT64_C(1) << ingredients->pointer_width) - 1 : UINT64_MAX;
    FOR_EACH (object, &scenario->objects) {
        if (!suits_its_global(check->source->global.module, object) ||
            !suits_its_global(check->target->global.module, object) || !object->address ||
            object->address > last || object->size > last - object->address || object->size > last / 2)
            return false;
        for (const Object *other = scenario->objects.items; is_of_caller(object) && other < object; other++)
            if (is_of_caller(other) && (other->address - object->address < object->size ||
                                        object->address - other->address < other->size))
                return false;
    }
    return true;
}

Input input_from_lead(Arena *arena, const Ingredients *ingredients, Plan plan, uint32_t trips) {
    Input input = {.scenario = *plan.lead, .key = hash_combine((uintptr_t)plan.lead, plan.number > 0)};
    Scenario *scenario = &input.scenario;
    if (scenario->starts_program || !fits_arguments(ingredients, scenario)) return input;
    scenario->arguments.items =
        arena_copy(arena, scenario->arguments.items, scenario->arguments.count, sizeof(Datum));
    scenario->arguments.capacity = scenario->arguments.count;
    FOR_EACH (argument, &scenario->arguments)
        argument->lanes = arena_copy(arena, argument->lanes, argument->count, sizeof(Lane));
    if (plan.number >= WITH_LARGE_OBJECTS) enlarge_objects(arena, scenario);
    if (plan.number >= WITH_SMALL_INTEGERS) resize_integers(arena, ingredients, plan, trips, scenario);
    FOR_EACH (argument, &scenario->arguments)
        for (uint32_t i = 0; i < argument->count; i++)
            input.key = hash_combine(input.key, bits_hash(argument->lanes[i].bits));
    input.is_legal = is_laid_out(ingredients, scenario);
    return input;
}

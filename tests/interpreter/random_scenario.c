#include "tests/interpreter/random_drawing.h"

typedef VEC(Lane) Lanes;

ObjectId add_object(Drawing *d, Object object) {
    ObjectId id = d->scenario.objects.count + 1;
    if (d->options->place) {
        object.address = d->options->place(d->options->context, id, &object);
    } else {
        /* The low bits keep the objects apart. The high ones order them at random, and may be a sign. */
        uint64_t region = random_below(d->random, 4),
                 slot = id * 256 + RANDOM_ALIGN * random_below(d->random, 8);
        object.address = region << (layout_pointer(d->layout, 0).width - 2) | slot;
    }
    VEC_PUSH(d->arena, &d->scenario.objects, object);
    return id;
}

static Lane any_pointer(Drawing *d, bool may_add) {
    uint32_t width = layout_pointer(d->layout, 0).width, count = d->data_objects;
    if ((!count && !may_add) || random_one_in(d->random, 32))
        return (Lane){.bits = bits_from_u64(d->arena, width, 0)};
    ObjectId id = 1 + random_below(d->random, count);
    if (may_add && (!count || !random_one_in(d->random, 3))) {
        uint64_t size = RANDOM_ROOM + RANDOM_ALIGN * random_below(d->random, 3);
        id = d->data_objects = add_object(d, (Object){.size = size, .is_on_heap = draws(d, RANDOM_HEAP, 2)});
    }
    const Object *object = &d->scenario.objects.items[id - 1];
    uint32_t steps = random_below(d->random, 1 + (uint32_t)(object->size - RANDOM_ROOM) / RANDOM_ALIGN);
    return (Lane){.object = id,
                  .bits = bits_from_u64(d->arena, width, object->address + RANDOM_ALIGN * steps)};
}

static void add_lanes(Drawing *d, const Type *type, bool is_argument, Lanes *lanes) {
    if (type_has_parts(type)) {
        for (uint64_t i = 0; i < type_part_count(type); i++)
            add_lanes(d, type_part(type, i), is_argument, lanes);
        return;
    }
    Lane lane =
        type->kind == TYPE_POINTER
            ? any_pointer(d, is_argument)
            : (Lane){.bits = type_is_float(type) ? random_float(d->arena, d->random, type->kind)
                                                 : bits_random_edgy(d->arena, type->width, d->random)};
    LaneState state = draws(d, RANDOM_POISON, 32)                 ? LANE_POISON
                      : is_argument && draws(d, RANDOM_UNDEF, 32) ? LANE_UNDEF
                                                                  : LANE_DEFINED;
    if (state != LANE_DEFINED)
        lane = (Lane){.state = state, .bits = bits_from_u64(d->arena, lane.bits.width, 0)};
    VEC_PUSH(d->arena, lanes, lane);
}

Datum draw_datum(Drawing *d, const Type *type, bool is_argument) {
    Lanes lanes = {0};
    if (type->kind != TYPE_VOID && type->kind != TYPE_TOKEN) add_lanes(d, type, is_argument, &lanes);
    return (Datum){lanes.items, lanes.count};
}

static void fill_object(Drawing *d, ObjectId id) {
    uint32_t width = layout_pointer(d->layout, 0).width, size = width / 8;
    for (uint64_t start = 0; start < d->scenario.objects.items[id - 1].size; start += size) {
        Lane word = random_one_in(d->random, 4)
                        ? any_pointer(d, false)
                        : (Lane){.bits = bits_random_edgy(d->arena, width, d->random)};
        for (uint32_t i = 0; i < size; i++) {
            uint32_t shift = 8 * (d->layout->is_big_endian ? size - 1 - i : i);
            Byte byte = {.data = (uint8_t)(word.bits.word >> shift), .object = word.object};
            if (draws(d, RANDOM_POISON, 64)) {
                byte =
                    (Byte){.data = byte.data, .poison = (uint8_t)(UINT8_MAX << random_below(d->random, 8))};
                byte.data &= (uint8_t)~byte.poison;
            }
            VEC_PUSH(d->arena, &d->scenario.memory, (PlacedByte){id, start + i, byte});
        }
    }
}

Scenario random_scenario(Arena *arena, Random *random, const RandomOptions *options,
                         const Function *function) {
    const Module *module = function->global.module;
    Drawing d = {.arena = arena, .random = random, .options = options, .layout = &module->layout};
    Str prefix = str_of(arena_printf(arena, "%.*s.", STR_ARG(function->global.value.name)));
    FOR_EACH (global, &module->globals)
        if (str_starts_with((*global)->value.name, prefix) && (*global)->value.kind == VALUE_VARIABLE)
            add_object(&d, (Object){.size = RANDOM_ROOM,
                                    .is_read_only = (*global)->is_constant,
                                    .global = (*global)->value.name});
    d.data_objects = d.scenario.objects.count;
    FOR_EACH (argument, &function->arguments) {
        Datum datum = draw_datum(&d, (*argument)->value.type, true);
        VEC_PUSH(arena, &d.scenario.arguments, datum);
    }
    for (ObjectId id = 1; id <= d.scenario.objects.count; id++)
        if (!d.scenario.objects.items[id - 1].is_read_only) fill_object(&d, id);
    return d.scenario;
}

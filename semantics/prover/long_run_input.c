#include "semantics/prover/long_run_input.h"

enum {
    MOST_DEEDS = 1 << 14,
    MOST_CLOSED_DEEDS = 400,
    PLAIN_ROUNDS = 2,
    EXCEPTION_ADDRESS = 64,
    LINK_WORDS = 4
};

typedef struct {
    Arena *arena;
    const Ingredients *ingredients;
    Random random; /* its draws do not depend on the trips */
    uint64_t trips;
    uint32_t large;           /* the integer that counts the trips; past the last, the words in memory do */
    uint32_t round;           /* how often each has been the large one */
    bool is_plain;            /* the other integers are small, and the objects large and apart */
    const Type *pointer_type; /* of the latest pointer argument, */
    Lane pointer;             /* and its value */
    Input input;
} Maker;

static void note(Maker *maker, uint64_t word) { maker->input.key = hash_combine(maker->input.key, word); }
static uint32_t draw(Maker *maker, uint32_t limit) { return random_below(&maker->random, limit); }
static bool by_chance(Maker *maker, uint32_t odds) { return !maker->is_plain && !draw(maker, odds); }

uint64_t trips_within(uint32_t width, uint64_t trips, bool is_signed) {
    uint64_t most = width > 32 ? UINT64_MAX : (UINT64_C(1) << (width - is_signed)) - 1;
    return trips < most ? trips : most;
}

static Bits wild_integer(Maker *maker, uint32_t width) {
    static const int64_t wrapping[] = {-1, -2, 100, 127, 128, 219, 255, 256, 257, 1000, 32767, 65535, 65536};
    const Ingredients *ingredients = maker->ingredients;
    Arena *arena = maker->arena;
    Bits half_way = bits_from_u64(arena, width, maker->trips - maker->trips / 8);
    switch (draw(maker, 8)) {
    case 0: return bits_from_i64(arena, width, wrapping[draw(maker, COUNT_OF(wrapping))]);
    /* A counter that starts at one of these wraps late. */
    case 1: return bits_sub(arena, bits_signed_max(arena, width), half_way);
    case 2: return bits_neg(arena, half_way);
    case 3: return bits_from_u64(arena, width, maker->trips + draw(maker, 3));
    case 4: return bits_random_edgy(arena, width, &maker->random);
    case 5: return bits_random(arena, width, &maker->random);
    default: break;
    }
    int64_t constant = ingredients->constants.count
                           ? ingredients->constants.items[draw(maker, ingredients->constants.count)]
                           : 0;
    return bits_add(arena, bits_from_i64(arena, width, constant),
                    bits_from_i64(arena, width, (int64_t)draw(maker, 3) - 1));
}

static Bits make_integer(Maker *maker, uint32_t width, bool is_large) {
    Arena *arena = maker->arena;
    if (width == 1) return bits_from_u64(arena, 1, maker->is_plain ? !maker->round : draw(maker, 2));
    if (is_large && !by_chance(maker, 6))
        return bits_from_u64(arena, width, trips_within(width, maker->trips, maker->round % 2));
    if (is_large || by_chance(maker, 3)) return wild_integer(maker, width);
    return bits_from_u64(arena, width, maker->is_plain ? 1 + 2 * maker->round : draw(maker, 5));
}

/* From 1 up to 2, so that sums and products meet no NaN, whose payload would be a choice. */
static Pattern float_pattern(const Type *type) {
    if (type->kind == TYPE_FLOAT) return (Pattern){.first = 0x3f800000, .noise = 0x007fffff};
    if (type->kind == TYPE_DOUBLE)
        return (Pattern){.first = UINT64_C(0x3ff) << 52, .noise = UINT64_C(0xfffff) << 32};
    return (Pattern){0};
}

static uint32_t word_size_of(const Maker *maker, const Type *type) {
    uint32_t width = !type ? 8 : type->kind == TYPE_POINTER ? maker->ingredients->pointer_width : type->width;
    return width > 64 || !width ? 8 : (width + 7) / 8;
}

static const Type *draw_accessed(Maker *maker) {
    const Ingredients *ingredients = maker->ingredients;
    return ingredients->accessed.count ? ingredients->accessed.items[draw(maker, ingredients->accessed.count)]
                                       : NULL;
}

static Pattern integer_pattern(Maker *maker, uint32_t word_size) {
    static const Pattern patterns[] = {{.first = 1, .noise = 0x3e},
                                       {.first = 1, .noise = UINT64_MAX - 1},
                                       {.first = 1},
                                       {0},
                                       {.first = UINT64_MAX},
                                       {.first = 1, .stride = 1},
                                       {.noise = 3},
                                       {.noise = UINT64_MAX}};
    bool counts = maker->large == maker->ingredients->integer_count;
    if (counts && (maker->is_plain ? maker->round : draw(maker, 2)))
        return (Pattern){.first = trips_within(8 * word_size, maker->trips, true)};
    Pattern pattern = patterns[maker->is_plain ? maker->round : draw(maker, COUNT_OF(patterns))];
    /* As a string ends. */
    if (counts || by_chance(maker, 4)) pattern.count = maker->trips;
    return pattern;
}

static ObjectId add_object(Maker *maker, Object object, bool may_hold_pointers);

/* A list whose links lead on through the object, or a row of pointers into another. */
static Pattern pointer_pattern(Maker *maker, ObjectId id, uint32_t word_size) {
    uint64_t address = large_object_address(id);
    if (draw(maker, 2))
        return (Pattern){.first = address + (uint64_t)LINK_WORDS * word_size,
                         .stride = word_size,
                         .count = LINK_WORDS * maker->trips,
                         .pointee = id};
    uint64_t stride = draw(maker, 2) ? maker->trips * word_size_of(maker, draw_accessed(maker)) : 0;
    ObjectId pointee = add_object(maker, (Object){.size = LARGE_OBJECT}, false);
    if (!pointee) return (Pattern){0};
    return (Pattern){.first = large_object_address(pointee),
                     .stride = stride,
                     .count = stride ? LINK_WORDS : 0,
                     .pointee = pointee};
}

/* NO_OBJECT if there is no room. One without a size gets what the trips need, and perhaps no more. */
static ObjectId add_object(Maker *maker, Object object, bool may_hold_pointers) {
    Scenario *scenario = &maker->input.scenario;
    if (scenario->objects.count == MOST_LARGE_OBJECTS ||
        maker->ingredients->pointer_width < LEAST_POINTER_WIDTH)
        return NO_OBJECT;
    ObjectId id = scenario->objects.count + 1;
    const Type *type = draw_accessed(maker);
    uint32_t word_size = word_size_of(maker, type);
    object.address = large_object_address(id);
    if (!object.size)
        object.size = by_chance(maker, 4) ? (maker->trips + draw(maker, 2)) * word_size : LARGE_OBJECT;
    Pattern *pattern = NEW(maker->arena, Pattern);
    object.pattern = pattern;
    VEC_PUSH(maker->arena, &scenario->objects, object);
    bool holds_pointers = type && type->kind == TYPE_POINTER && !type->address_space && may_hold_pointers &&
                          !maker->ingredients->check->source->global.module->layout.is_big_endian;
    *pattern = holds_pointers                ? pointer_pattern(maker, id, word_size)
               : type && type_is_float(type) ? float_pattern(type)
                                             : integer_pattern(maker, word_size);
    pattern->word_size = word_size;
    pattern->seed = pattern->noise ? random_next(&maker->random) : 0;
    if (!pattern->count) pattern->count = UINT64_MAX;
    const uint64_t parts[] = {object.size,    word_size,     pattern->first, pattern->stride,
                              pattern->noise, pattern->seed, pattern->count};
    note(maker, hash_bytes(parts, sizeof parts));
    return id;
}

static Lane make_pointer(Maker *maker, const Type *type) {
    uint32_t width =
        layout_pointer(&maker->ingredients->check->source->global.module->layout, type->address_space).width;
    Lane pointer = {.bits = bits_from_u64(maker->arena, width, 0)};
    if (width != maker->ingredients->pointer_width || width > 64 || by_chance(maker, 24)) return pointer;
    /* A second pointer may be the end of the first one's range, or overlap it. */
    bool ends_range = maker->large == maker->ingredients->integer_count && maker->round % 2;
    if (maker->pointer.object && maker->pointer_type == type && (ends_range || by_chance(maker, 4))) {
        uint64_t words = ends_range || by_chance(maker, 3) ? maker->trips : draw(maker, 6);
        pointer = maker->pointer;
        pointer.bits.word += words * word_size_of(maker, draw_accessed(maker));
        return pointer;
    }
    pointer.object = add_object(maker, (Object){.is_on_heap = true}, true);
    if (!pointer.object) return pointer;
    const Object *object = &maker->input.scenario.objects.items[pointer.object - 1];
    bool is_midway = by_chance(maker, 6) && object->size == LARGE_OBJECT;
    pointer.bits.word = object->address + (is_midway ? LARGE_OBJECT / 2 : 0);
    maker->pointer_type = type;
    return maker->pointer = pointer;
}

static Lane make_lane(Maker *maker, const Argument *argument, const Type *type, uint32_t *integers) {
    Lane lane = {0};
    if (type->kind == TYPE_POINTER) {
        lane = make_pointer(maker, type);
    } else if (type->kind == TYPE_INTEGER) {
        lane.bits = make_integer(maker, type->width, type->width > 1 && (*integers)++ == maker->large);
    } else {
        Pattern pattern = float_pattern(type);
        lane.bits = bits_from_u64(maker->arena, type->width,
                                  pattern.first | (random_next(&maker->random) & pattern.noise));
    }
    if (argument_may_be_vague(argument) && !maker->ingredients->check->options->no_poison_inputs &&
        by_chance(maker, 16))
        lane = (Lane){.state = LANE_POISON, .bits = bits_from_u64(maker->arena, lane.bits.width, 0)};
    note(maker, hash_combine(bits_hash(lane.bits), lane.state));
    return lane;
}

static void make_arguments(Maker *maker) {
    const Ingredients *ingredients = maker->ingredients;
    uint32_t scalar = 0, integers = 0;
    FOR_EACH (argument, &ingredients->check->source->arguments) {
        uint32_t count = ingredients->lane_counts.items[(*argument)->value.index];
        Datum datum = {NEW_ARRAY(maker->arena, Lane, count), count};
        for (uint32_t i = 0; i < count; i++)
            datum.lanes[i] = make_lane(maker, *argument, ingredients->scalars.items[scalar++], &integers);
        VEC_PUSH(maker->arena, &maker->input.scenario.arguments, datum);
    }
}

static void make_variables(Maker *maker) {
    FOR_EACH (variable, &maker->ingredients->variables) {
        uint64_t size = layout_alloc_size(&(*variable)->module->layout, (*variable)->value_type);
        if (size && size <= LARGE_OBJECT && (*variable)->align <= LARGE_OBJECT)
            add_object(maker, (Object){.size = size, .global = (*variable)->value.name}, true);
    }
}

static void add_answers(Maker *maker, const Instruction *site, uint64_t count, Pattern pattern) {
    for (uint32_t i = 0; i < count; i++) {
        Lane *lane = NEW(maker->arena, Lane);
        Random random = {pattern.seed + i};
        lane->bits = bits_from_u64(
            maker->arena, 64, pattern.first + i * pattern.stride + (random_next(&random) & pattern.noise));
        VEC_PUSH(maker->arena, &maker->input.scenario.deeds,
                 (Deed){.site = site, .event = site ? 0 : i, .result = {lane, 1}});
    }
}

/* Callees return what is not zero for as many events as there are trips, and one may unwind before that. */
static void make_deeds(Maker *maker) {
    static const Pattern answers[] = {
        {.first = 1}, {.first = 1, .stride = 2}, {.first = 1, .noise = UINT64_MAX - 1}};
    const Ingredients *ingredients = maker->ingredients;
    bool unwinds = ingredients->may_unwind && (maker->is_plain ? maker->round : !draw(maker, 3));
    uint64_t events = unwinds ? maker->trips - maker->trips / 16 : maker->trips;
    if (events >= MOST_DEEDS) return;
    if (ingredients->has_answers && !by_chance(maker, 3)) {
        uint32_t kind = maker->is_plain ? maker->round : draw(maker, COUNT_OF(answers));
        note(maker, pair_key(kind + 1, (uint32_t)events));
        add_answers(maker, NULL, events, answers[kind]);
        FOR_EACH (site, &ingredients->closed_calls)
            add_answers(maker, *site, events < MOST_CLOSED_DEEDS ? events : MOST_CLOSED_DEEDS, answers[kind]);
    }
    if (!unwinds) return;
    note(maker, events);
    VEC_PUSH(maker->arena, &maker->input.scenario.deeds,
             (Deed){.event = (uint32_t)events, .fate = FATE_UNWINDS, .exception = EXCEPTION_ADDRESS});
}

Input input_from_plan(Arena *arena, const Ingredients *ingredients, Plan plan, uint32_t trips) {
    uint32_t places = ingredients->integer_count + 1;
    Maker maker = {.arena = arena,
                   .ingredients = ingredients,
                   .random = {hash_combine(0, plan.number)},
                   .large = plan.number % places,
                   .round = plan.number / places,
                   .is_plain = plan.number / places < PLAIN_ROUNDS,
                   .input.is_legal = true};
    /* An unrolled loop has a remainder for each count. */
    maker.trips = trips + (maker.is_plain ? maker.round : draw(&maker, 16));
    maker.input.scenario.vscale = ingredients->check->uses_vscale ? ingredients->vscale : 0;
    make_arguments(&maker);
    make_variables(&maker);
    make_deeds(&maker);
    return maker.input;
}

#include "semantics/prover/sample.h"

#include "smt/float.h"

enum { MAX_OBJECT_BYTES = 1 << 12, SHARED_OBJECTS = 2 };

typedef enum { PLAYS_NUMBER, PLAYS_FLAG, PLAYS_ADDRESS, PLAYS_OBJECT, PLAYS_PLACEMENT } Part;

struct Sampler {
    Arena *arena;
    const Encoding *encoding;
    Term goal;
    Evaluator *evaluator;
    VEC(Bits) constants;
    IntMap parts;         /* a variable's id to its Part, and the number of its input or object */
    IntMap pointer_bytes; /* the operands of initial bytes that are read as part of a pointer */
};

/* What one sample's Completion knows. */
typedef struct {
    const Sampler *sampler;
    uint32_t number;
    Random random;
    Bits last; /* the number drawn before, for equal and neighbouring inputs */
} Draw;

static void cast(Sampler *s, Term variable, Part part, uint32_t number) {
    intmap_put(s->arena, &s->parts, variable.id, pair_key(part, number));
}

static void cast_inputs(Sampler *s) {
    const World *world = &s->encoding->world;
    for (uint32_t i = 0; i < world->inputs.count; i++) {
        const InputLane *input = &world->inputs.items[i];
        cast(s, input->plain.poison, PLAYS_FLAG, i);
        cast(s, input->is_undef, PLAYS_FLAG, i);
        if (!input->object.id) continue;
        cast(s, input->plain.bits, PLAYS_ADDRESS, i);
        cast(s, input->object, PLAYS_OBJECT, i);
    }
    for (uint32_t i = 0; i < world->globals.count; i++)
        cast(s, world->globals.items[i].placement, PLAYS_PLACEMENT, i + 1);
    for (uint32_t i = 0; i < world->locals.count; i++)
        cast(s, world->locals.items[i].placement, PLAYS_PLACEMENT, FIRST_LOCAL_OBJECT + i);
    FOR_EACH (local, &world->locals) cast(s, local->is_absent, PLAYS_FLAG, 0);
}

static uint64_t operands_key(TermNode node) {
    return hash_combine(pair_key(node.operands[1].id, node.operands[2].id), node.operands[0].id);
}

Sampler *sampler_new(Arena *arena, const Encoding *encoding, Term goal) {
    Terms *t = encoding->world.terms;
    Sampler *s = NEW(arena, Sampler);
    *s = (Sampler){
        .arena = arena, .encoding = encoding, .goal = goal, .evaluator = evaluator_new(arena, t, &goal, 1)};
    cast_inputs(s);
    FOR_EACH (term, evaluator_cone(s->evaluator)) {
        TermNode node = term_node(t, *term);
        Bits value;
        if (node.width > 1 && term_is_constant(t, *term, &value)) VEC_PUSH(arena, &s->constants, value);
        if (world_meaning(&encoding->world, node) == GIVES_BYTE_OBJECT)
            intmap_put(arena, &s->pointer_bytes, operands_key(node), true);
    }
    return s;
}

uint32_t sampler_cost(const Sampler *sampler) { return evaluator_cone(sampler->evaluator)->count; }

static Bits near(Arena *arena, Bits value, uint32_t width, Random *random) {
    value = (random_one_in(random, 2) ? bits_sext : bits_zext)(arena, value, width);
    if (random_one_in(random, 8)) value = bits_neg(arena, value);
    return random_one_in(random, 2)
               ? value
               : bits_add(arena, value, bits_from_i64(arena, width, random_one_in(random, 2) ? 1 : -1));
}

static Bits draw_number(Draw *draw, Arena *arena, uint32_t width, Random *random) {
    const Sampler *s = draw->sampler;
    FloatDraw how = draw->number % 5 == 1 ? DRAW_ORDINARY : DRAW_EDGE;
    Bits drawn;
    if (draw->number % 5 && fp_draw(arena, s->encoding->world.terms, how, width, random, &drawn) &&
        (how == DRAW_ORDINARY || !random_one_in(random, 4)))
        return drawn;
    uint32_t way = draw->number % 4 == 0 ? 0 : random_below(random, 8);
    if (way == 0) return bits_from_i64(arena, width, (int64_t)random_below(random, 12) - 3);
    if (way <= 2 && s->constants.count)
        return near(arena, s->constants.items[random_below(random, s->constants.count)], width, random);
    if (way == 3 && draw->last.width) return near(arena, draw->last, width, random);
    return (way == 4 ? bits_random : bits_random_edgy)(arena, width, random);
}

/* Objects stand at even distances, those of the stack in the upper half of the room. */
static uint32_t spacing_bits(const World *world) {
    return world->pointer_width >= 48 ? 24 : world->pointer_width / 2;
}

static uint64_t object_start(const World *world, uint64_t object) {
    uint32_t spacing = spacing_bits(world);
    uint64_t stack = object >= FIRST_LOCAL_OBJECT ? (uint64_t)1 << (2 * spacing - 2) : 0;
    return stack + (object % FIRST_LOCAL_OBJECT << spacing);
}

static uint64_t object_size(const Draw *draw, uint64_t object) {
    const World *world = &draw->sampler->encoding->world;
    uint64_t room = (uint64_t)1 << (spacing_bits(world) - 1);
    Bits size;
    if (!object) return 0;
    if (object <= world->globals.count &&
        term_is_constant(world->terms, world->globals.items[object - 1].size[SIDE_SOURCE], &size))
        return size.word;
    Random random = {hash_combine(draw->number, object)};
    if (draw->number % 8 == 5 && object > world->globals.count)
        return (uint64_t)1 << random_below(&random, 5);
    return room < MAX_OBJECT_BYTES ? room : MAX_OBJECT_BYTES;
}

typedef struct {
    uint64_t object, address;
} Pointer;

/* In some samples each pointer has an object of its own, and in the others they alias, or are null. */
static Pointer draw_pointer(const Draw *draw, uint64_t identity) {
    const World *world = &draw->sampler->encoding->world;
    Random random = {hash_combine(draw->number, identity)};
    uint32_t globals = world->globals.count, style = draw->number % 8;
    if (style == 7 && random_one_in(&random, 3)) return (Pointer){0};
    uint64_t object =
        globals + 1 + (identity < world->inputs.count ? identity : world->inputs.count + identity % 61);
    if (style == 2 || style == 6) object = globals + 1 + random_below(&random, SHARED_OBJECTS);
    if (style == 3) object = 1 + random_below(&random, globals + 1);
    uint64_t offset = style == 6   ? 4 * random_below(&random, 4)
                      : style == 4 ? 64 + (64U >> random_below(&random, 7))
                                   : 0;
    return (Pointer){object, object_start(world, object) + offset};
}

static uint64_t cell_of(const Bits *place, uint32_t size) {
    return hash_combine(place[0].word << BASE_WIDTH | place[1].word, place[2].word / size);
}

static Bits draw_byte(Draw *draw, Arena *arena, TermNode node, const Bits *place) {
    const World *world = &draw->sampler->encoding->world;
    bool is_pointer = intmap_get(&draw->sampler->pointer_bytes, operands_key(node));
    static const uint32_t sizes[] = {4, 4, 8, 1, 4, 8, 2};
    uint32_t size = is_pointer ? world->pointer_width / 8 : sizes[draw->number % COUNT_OF(sizes)];
    uint32_t index = (uint32_t)(place[2].word % size);
    if (world->functions[SIDE_SOURCE]->global.module->layout.is_big_endian) index = size - 1 - index;
    Random random = {hash_combine(draw->number, cell_of(place, size))};
    uint64_t cell = is_pointer ? draw_pointer(draw, cell_of(place, size)).address
                               : draw_number(draw, arena, 8 * size, &random).word;
    return bits_from_u64(arena, 8, cell >> 8 * index);
}

/* The first samples hold no poison and no undef, so that a counterexample needs them only if it must. */
static bool draw_flag(Draw *draw) { return draw->number % 16 >= 10 && random_one_in(&draw->random, 3); }

static Bits draw_application(Draw *draw, Arena *arena, TermNode node, const Bits *arguments) {
    const World *world = &draw->sampler->encoding->world;
    uint64_t object = arguments[0].word, value = 0;
    uint64_t lane = hash_combine(object, node.operand_count > 1 ? arguments[1].word : 0);
    switch (world_meaning(world, node)) {
    case GIVES_BYTE: return draw_byte(draw, arena, node, arguments);
    case GIVES_ADDRESS: value = object_start(world, object); break;
    case GIVES_SIZE: value = object_size(draw, object); break;
    case GIVES_NEW_SIZE: value = MAX_OBJECT_BYTES; break;
    case GIVES_FREED: value = object > world->globals.count && draw_flag(draw); break;
    case GIVES_ON_HEAP: value = object > world->globals.count; break;
    case GIVES_BYTE_POISON: value = draw_flag(draw) && draw->number % 16 >= 14; break;
    case GIVES_BYTE_OBJECT:
        value = draw_pointer(draw, cell_of(arguments, world->pointer_width / 8)).object;
        break;
    case GIVES_LANE_ADDRESS: value = draw_pointer(draw, lane).address; break;
    case GIVES_LANE_OBJECT: value = draw_pointer(draw, lane).object; break;
    case GIVES_OBJECT_AT: value = object >> spacing_bits(world); break;
    case GIVES_EXCEPTION: value = object_start(world, MAX_OBJECT_BYTES + object); break;
    case GIVES_UNWINDING: value = draw->number % 4 == 1 && random_one_in(&draw->random, 2); break;
    case GIVES_STAYING:
    case GIVES_FREEING:
    case GIVES_LANE_POISON: value = draw_flag(draw); break;
    case GIVES_ACTS: value = random_below(&draw->random, 1U << LICENCE_WIDTH); break;
    case GIVES_READ_ONLY:
        value = object && object <= world->globals.count
                    ? term_is_true(world->terms, world->globals.items[object - 1].is_read_only)
                    : draw_flag(draw);
        break;
    default: return draw_number(draw, arena, node.width, &draw->random);
    }
    return bits_from_u64(arena, node.width, value);
}

static Bits draw_value(void *context, Arena *arena, Term term, const Bits *arguments) {
    Draw *draw = context;
    const World *world = &draw->sampler->encoding->world;
    TermNode node = term_node(world->terms, term);
    if (node.kind == TERM_APPLY) return draw_application(draw, arena, node, arguments);
    /* A shared choice of floats may be held to its usual value. */
    const SymChoice *choice = terms_have_floats(world->terms) ? world_choice(world, term) : NULL;
    Bits usual;
    if (choice && choice->family == FAMILY_FIXED && draw->number % 3 != 2 &&
        term_is_constant(world->terms, choice->usual, &usual))
        return usual;
    uint64_t role = intmap_get(&draw->sampler->parts, term.id);
    uint32_t number = (uint32_t)role;
    switch ((Part)(role >> 32)) {
    case PLAYS_FLAG: return bits_from_u64(arena, 1, draw_flag(draw));
    case PLAYS_ADDRESS: return bits_from_u64(arena, node.width, draw_pointer(draw, number).address);
    case PLAYS_OBJECT: return bits_from_u64(arena, node.width, draw_pointer(draw, number).object);
    case PLAYS_PLACEMENT: return bits_from_u64(arena, node.width, object_start(world, number));
    case PLAYS_NUMBER: break;
    }
    Bits value = draw_number(draw, arena, node.width, &draw->random);
    draw->last = bits_from_u64(arena, value.width < 64 ? value.width : 64, bits_word(value, 0));
    return value;
}

/* Memory can differ only where one side wrote. */
static void aim_probe(Draw *draw, Arena *arena, Model *model) {
    const Encoding *encoding = draw->sampler->encoding;
    if (!encoding->writes.count) return;
    FOR_EACH (probe, &encoding->probes) {
        const Write *write = &encoding->writes.items[random_below(&draw->random, encoding->writes.count)];
        uint32_t offset = random_one_in(&draw->random, 2) ? 0 : random_below(&draw->random, write->size);
        Bits address = model_value(model, write->place.address);
        model_suggest(model, probe->object,
                      bits_zext(arena, model_value(model, write->place.object), INPUT_OBJECT_WIDTH));
        model_suggest(model, probe->address,
                      bits_add(arena, address, bits_from_u64(arena, address.width, offset)));
    }
}

static Model *draw_model(Sampler *sampler, Arena *arena, const Model *start, uint32_t number) {
    Draw *draw = NEW(arena, Draw);
    *draw = (Draw){.sampler = sampler, .number = number, .random = {number}};
    Model *model =
        start ? model_copy(arena, start) : model_new(arena, sampler->encoding->world.terms, (Completion){0});
    model_set_completion(model, (Completion){draw_value, draw});
    aim_probe(draw, arena, model);
    evaluator_run(sampler->evaluator, model);
    return evaluator_value(sampler->evaluator, sampler->goal).word ? model : NULL;
}

Model *sampler_try(Sampler *sampler, const Model *start, uint32_t number) {
    Arena scratch = {0};
    bool satisfies = draw_model(sampler, &scratch, start, number);
    arena_free(&scratch);
    return satisfies ? draw_model(sampler, sampler->arena, start, number) : NULL;
}

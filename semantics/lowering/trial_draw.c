/* semantics/lowering/trial_draw.c: seeded inputs, drawn by type as the source asks for them. */
#include "semantics/encoder/operation.h"
#include "semantics/lowering/trial_record.h"

#define FIRST_POINTER UINT64_C(0x100000000000)
#define POINTER_SPACING UINT64_C(0x10000000)

enum { MOST_CONSTANTS = 256, RECENT = 8, FIRST_TRIALS = 16 };

struct TrialConstants {
    VEC(Bits) integers, floats;
    Terms *terms; /* in which floats are made */
};

typedef enum { WAY_SMALL, WAY_NEGATIVE, WAY_EDGE, WAY_ANY, WAY_CONSTANT, WAY_RECENT, WAY_COUNT } Way;

/* How often each way is taken. Real functions run deep on small numbers, and faults show at the edges. */
static const uint8_t tempers[][WAY_COUNT] = {
    {10, 1, 1, 0, 3, 1},
    {2, 2, 6, 2, 3, 1},
    {3, 0, 2, 10, 0, 1},
    {4, 1, 2, 1, 7, 1},
};

struct Drawer {
    Arena *arena;
    const TrialConstants *constants;
    uint64_t seed;
    Random random;
    const uint8_t *temper;
    uint32_t align; /* of pointers */
    bool has_aliases;
    uint32_t count; /* a number of iterations to aim at, or 0 */
    uint64_t steps;
    uint32_t pointer_count, number_count;
    uint64_t pointers[RECENT];
    Bits numbers[RECENT];
};

static void collect(Arena *arena, TrialConstants *constants, const Value *value) {
    const Constant *constant = as_constant(value);
    if (value->kind == VALUE_SPLAT || value->kind == VALUE_AGGREGATE)
        FOR_EACH (part, &constant->parts) collect(arena, constants, *part);
    if (value->kind == VALUE_FLOAT && constants->floats.count < MOST_CONSTANTS)
        VEC_PUSH(arena, &constants->floats, constant->bits);
    if (value->kind != VALUE_INTEGER || constants->integers.count == MOST_CONSTANTS) return;
    FOR_EACH (known, &constants->integers)
        if (bits_equal(*known, constant->bits)) return;
    VEC_PUSH(arena, &constants->integers, constant->bits);
}

const TrialConstants *trial_constants(Arena *arena, const Function *function) {
    TrialConstants *constants = NEW(arena, TrialConstants);
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            for (uint32_t i = 0; inst->opcode != OP_GETELEMENTPTR && i < inst->operands.count; i++)
                collect(arena, constants, inst_operand(inst, i));
    constants->terms = terms_new(arena, false);
    return constants;
}

/* Every eighth trial after the first few aims past a power of two, at which a counter may wrap. */
static uint32_t count_of_trial(uint32_t number) {
    static const uint32_t counts[] = {17, 258, 33, 130, 70, 300, 1030, 520};
    if (number < FIRST_TRIALS || number % 8 != 4) return 0;
    return number % 256 == 252   ? 65540
           : number % 128 == 124 ? 4100
                                 : counts[(number - FIRST_TRIALS) / 8 % COUNT_OF(counts)];
}

Drawer *trial_drawer(Arena *arena, const TrialConstants *constants, uint32_t number) {
    static const uint32_t aligns[] = {64, 8, 16, 8, 4, 16, 1};
    Drawer *drawer = NEW(arena, Drawer);
    uint64_t seed = hash_combine(0x7472696c, number);
    *drawer = (Drawer){.arena = arena,
                       .constants = constants,
                       .seed = seed,
                       .random = {seed},
                       .temper = tempers[number % COUNT_OF(tempers)],
                       .align = aligns[number % COUNT_OF(aligns)],
                       .has_aliases = number % 5 >= 3,
                       .count = count_of_trial(number)};
    drawer->steps = (number < FIRST_TRIALS ? 256 : 2048) + 16 * (uint64_t)drawer->count;
    return drawer;
}

uint64_t trial_drawn_steps(const Drawer *drawer) { return drawer->steps; }

static Bits garbage_register(void *context, Arena *arena, uint32_t epoch, X86Register reg) {
    Random random = {hash_combine(((const Drawer *)context)->seed, pair_key(epoch, reg))};
    return bits_random(arena, x86_register_width(reg), &random);
}

static uint8_t garbage_byte(void *context, uint32_t epoch, uint64_t address) {
    Random random = {hash_combine(((const Drawer *)context)->seed + epoch, address)};
    return (uint8_t)random_next(&random);
}

static bool draws_unwinding(void *context, uint32_t epoch) {
    Drawer *drawer = context;
    (void)epoch;
    return drawer->seed % 4 == 0 && random_one_in(&drawer->random, 2);
}

TrialInput trial_drawn_input(Drawer *drawer) {
    return (TrialInput){drawer, garbage_register, garbage_byte, draws_unwinding};
}

/* Some lie just before the end of a page, so that an access which is too wide faults. */
static uint64_t draw_pointer(Drawer *drawer, bool is_argument) {
    Random *random = &drawer->random;
    if (random_one_in(random, is_argument ? 12 : 8)) return 0;
    uint32_t known = drawer->pointer_count < RECENT ? drawer->pointer_count : RECENT;
    if (known && random_one_in(random, drawer->has_aliases ? 2 : 16)) {
        uint64_t other = drawer->pointers[random_below(random, known)],
                 units = random_below(random, 1 + 32 / drawer->align);
        if (drawer->count && random_one_in(random, 2)) return other + (uint64_t)drawer->count * drawer->align;
        return random_one_in(random, 3)   ? other
               : random_one_in(random, 4) ? other - drawer->align
                                          : other + (1 + units * random_below(random, 2)) * drawer->align;
    }
    uint64_t units = 1 + random_below(random, 4);
    uint64_t page = FIRST_POINTER + POINTER_SPACING * (drawer->pointer_count + 1);
    uint64_t pointer =
        random_one_in(random, 3) ? page - units * drawer->align : page + 0x100 + units * drawer->align;
    return drawer->pointers[drawer->pointer_count++ % RECENT] = pointer;
}

static Way draw_way(Drawer *drawer) {
    uint32_t total = 0;
    for (Way way = 0; way < WAY_COUNT; way++) total += drawer->temper[way];
    Way way = 0;
    for (uint32_t pick = random_below(&drawer->random, total); pick >= drawer->temper[way]; way++)
        pick -= drawer->temper[way];
    return way;
}

/* The number itself, a neighbour, or one that differs only above a narrower width. */
static Bits draw_near(Drawer *drawer, Bits number, uint32_t width) {
    Random *random = &drawer->random;
    Bits wide = (random_one_in(random, 2) ? bits_sext : bits_zext)(drawer->arena, number, width);
    uint32_t pick = random_below(random, 8), bit = 8U << random_below(random, 4);
    if (pick < 4) return wide;
    if (pick < 6)
        return bits_add(drawer->arena, wide, bits_from_i64(drawer->arena, width, pick == 4 ? 1 : -1));
    return bits_xor(drawer->arena, wide,
                    bits_one_hot(drawer->arena, width,
                                 pick == 6 && bit < width ? bit
                                 : width > 32             ? 32
                                                          : width - 1));
}

static Bits draw_integer(Drawer *drawer, uint32_t width, Way way) {
    Random *random = &drawer->random;
    const TrialConstants *constants = drawer->constants;
    if (way == WAY_CONSTANT && constants->integers.count)
        return draw_near(drawer, constants->integers.items[random_below(random, constants->integers.count)],
                         width);
    if (way == WAY_SMALL)
        return bits_from_u64(drawer->arena, width, random_below(random, random_one_in(random, 4) ? 20 : 5));
    if (way == WAY_NEGATIVE)
        return bits_from_i64(drawer->arena, width, -1 - (int64_t)random_below(random, 4));
    return (way == WAY_ANY ? bits_random : bits_random_edgy)(drawer->arena, width, random);
}

static Bits draw_float(Drawer *drawer, const Type *type, Way way) {
    Random *random = &drawer->random;
    const TrialConstants *constants = drawer->constants;
    Bits bits = constants->floats.count
                    ? constants->floats.items[random_below(random, constants->floats.count)]
                    : (Bits){0};
    if (way == WAY_CONSTANT && bits.width == type->width) return draw_near(drawer, bits, type->width);
    if (type->kind == TYPE_PPC_FP128) return bits_random(drawer->arena, type->width, random);
    Terms *t = constants->terms;
    FloatFormat format = format_of(type);
    fp_magnitude(t, fp_zero(t, format));
    if (way <= WAY_NEGATIVE && type->kind != TYPE_X86_FP80) {
        const Float plain[] = {fp_zero(t, format),
                               fp_zero(t, format),
                               fp_power_of_two(t, format, 0),
                               fp_power_of_two(t, format, -1),
                               fp_infinity(t, format),
                               fp_nan(t, format)};
        Float number = plain[random_below(random, COUNT_OF(plain))];
        term_is_constant(t, (random_one_in(random, 2) ? fp_negated(t, number) : number).bits, &bits);
        return bits_copy(drawer->arena, bits);
    }
    fp_draw(drawer->arena, t, way == WAY_ANY ? DRAW_ORDINARY : DRAW_EDGE, type->width, random, &bits);
    return bits;
}

Bits trial_draw(Drawer *drawer, const LaneShape *shape, bool is_argument) {
    Random *random = &drawer->random;
    if (shape->type->kind == TYPE_POINTER) return (Bits){64, {draw_pointer(drawer, is_argument)}};
    bool is_float = type_is_float(shape->type);
    if (drawer->count && is_argument && !is_float && !random_one_in(random, 4))
        return bits_from_u64(drawer->arena, shape->width, drawer->count + random_below(random, 4));
    Way way = draw_way(drawer);
    Bits recent =
        drawer->numbers[random_below(random, drawer->number_count < RECENT ? drawer->number_count : RECENT)];
    Bits bits = way == WAY_RECENT && recent.width ? draw_near(drawer, recent, shape->width)
                : is_float                        ? draw_float(drawer, shape->type, way)
                                                  : draw_integer(drawer, shape->width, way);
    return drawer->numbers[drawer->number_count++ % RECENT] = bits;
}

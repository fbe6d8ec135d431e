/* semantics/lowering/gpu_trial_draw.c: a launch's objects and arguments, and what its buffers hold. A buffer
 * in global memory is so large that any 32-bit index fits, and only the bytes that are touched exist. */
#include "semantics/lowering/gpu_image.h"
#include "semantics/lowering/gpu_trial_record.h"

#define FIRST_BUFFER UINT64_C(0x0000100000000000)
#define BUFFER_BYTES (UINT64_C(1) << 38)

enum {
    MOST_OBJECTS = 256, /* each work-item pays for all of them */
    MOST_LANES = 4096,
    GROUP_BYTES = 1 << 16,
    GROUP_BUFFER_BYTES = 4352,
    SHORT_BUFFER_BYTES = 1 << 22,
    POINTER_SPACING = 64,
    HIDDEN_BYTES = 256,
    PACKET_BYTES = 64,
};

typedef struct {
    Lane lane;
    uint64_t bit_offset;
} DrawnLane;

typedef struct {
    Launch *launch;
    const Argument *argument; /* or NULL for memory */
    bool seems_global;        /* to a compiler, if it is a flat pointer */
    bool is_nonnull, has_failed;
    VEC(DrawnLane) lanes;
} Drawing;

static const Layout *layout_of(const Launch *launch) { return &launch->subject->lowering->module->layout; }
static uint64_t round_up(uint64_t number, uint64_t unit) { return (number + unit - 1) / unit * unit; }

static ObjectId add_area(Launch *launch, Area area, Object object) {
    if (!area.origin) area.origin = object.address;
    object.is_shared = area.kind != AREA_CONSTANT;
    VEC_PUSH(launch->arena, &launch->areas, area);
    VEC_PUSH(launch->arena, &launch->scenario.objects, object);
    return launch->areas.count;
}

/* Its origin often lies just below a multiple of 2^32, so that a lost carry shows. */
static ObjectId add_buffer(Launch *launch, const char *name, uint32_t space, uint64_t align) {
    uint64_t slot = launch->areas.count + 1, back = random_below(&launch->random, 3) * align;
    Object object = {FIRST_BUFFER + slot * 2 * BUFFER_BYTES, BUFFER_BYTES,
                     .is_read_only = space == IN_CONSTANT};
    Area area = {AREA_GLOBAL, name, .origin = object.address + BUFFER_BYTES / 2 - back};
    if (space == IN_GROUP) {
        uint64_t start = round_up(launch->group_end, align);
        if (start + GROUP_BUFFER_BYTES > GROUP_BYTES) return NO_OBJECT;
        launch->group_end = (uint32_t)start + GROUP_BUFFER_BYTES;
        return add_area(launch, (Area){AREA_GROUP, name, .origin = 0},
                        (Object){.address = GRID_GROUP_APERTURE + start, .size = GROUP_BUFFER_BYTES});
    }
    if (space == IN_CONSTANT_32) {
        object = (Object){((uint64_t)launch->constant_high_half << 32) + slot * SHORT_BUFFER_BYTES,
                          SHORT_BUFFER_BYTES, .is_read_only = true};
        area.origin = object.address + SHORT_BUFFER_BYTES / 2 - back;
        bool is_taken = launch->constant_high_half >= GRID_ARGUMENTS >> 32 &&
                        launch->constant_high_half <= GRID_CODE >> 32;
        if (is_taken || is_in_aperture(object.address, GRID_GROUP_APERTURE) ||
            is_in_aperture(object.address, GRID_PRIVATE_APERTURE) || launch_object_at(launch, object.address))
            return NO_OBJECT;
    }
    return add_area(launch, area, object);
}

/* All LDS variables without a size lie in one place, so only a lone one can be an object of its own. */
static void add_variables(Launch *launch) {
    const Lowering *lowering = launch->subject->lowering;
    uint64_t next_offset = GROUP_BYTES;
    ObjectId dynamic = NO_OBJECT;
    uint32_t dynamic_count = 0;
    FOR_EACH (each, &lowering->module->globals) {
        const Global *global = *each;
        if (global->value.kind != VALUE_VARIABLE || !global->value_type->is_sized) continue;
        Object object = {.size = layout_alloc_size(layout_of(launch), global->value_type),
                         .global = global->value.name};
        Area area = {.name = arena_printf(launch->arena, "@%.*s", STR_ARG(global->value.name))};
        uint32_t space = global->value.type->address_space;
        const AsmSymbol *symbol = symbol_of_global(lowering->symbols, global);
        if (space == IN_GROUP && object.size <= GROUP_BYTES) {
            area.kind = AREA_GROUP_VARIABLE;
            object.is_movable = true;
            object.address = GRID_GROUP_APERTURE + (next_offset += (uint64_t)2 * GROUP_BYTES);
            ObjectId id = add_area(launch, area, object);
            if (!object.size && !dynamic_count++) dynamic = id;
        } else if ((space == IN_GLOBAL || space == IN_CONSTANT) && symbol &&
                   gpu_image_address(lowering->assembly, symbol, &object.address)) {
            area.kind = global->is_constant && global->initializer ? AREA_CONSTANT : AREA_GLOBAL;
            object.is_read_only = global->is_constant;
            add_area(launch, area, object);
        }
    }
    if (dynamic_count != 1 || launch->group_end + 2 * GROUP_BUFFER_BYTES > GROUP_BYTES) return;
    launch->scenario.objects.items[dynamic - 1].size = GROUP_BUFFER_BYTES;
    launch->group_end += 2 * GROUP_BUFFER_BYTES;
}

static Lane pointer_into(Launch *launch, ObjectId id, uint32_t width) {
    if (!id) return (Lane){.bits = bits_from_i64(NULL, width, width == 32 ? -1 : 0)};
    Area *area = launch_area(launch, id);
    uint64_t offset = (uint64_t)area->pointer_count++ * POINTER_SPACING;
    if (area->kind == AREA_GROUP) offset %= GROUP_BUFFER_BYTES;
    return (Lane){.object = id, .bits = bits_from_u64(NULL, width, area->origin + offset)};
}

static bool has_noalias(const Function *function) {
    FOR_EACH (argument, &function->arguments)
        if (attrs_have(&(*argument)->attrs, ATTR_NOALIAS)) return true;
    return false;
}

static ObjectId buffer_for_argument(Drawing *d, uint32_t space) {
    static const uint32_t aligns[] = {256, 16, 16, 64, 8, 16, 4};
    Launch *launch = d->launch;
    ObjectId last = launch->areas.count;
    if (space == IN_GLOBAL && last && launch_area(launch, last)->kind == AREA_GLOBAL &&
        launch_object(launch, last)->size == BUFFER_BYTES && !launch_object(launch, last)->is_read_only &&
        launch->item_count <= 2 && !has_noalias(launch->subject->function) &&
        random_one_in(&launch->random, 3)) {
        launch_area(launch, last)->pointer_count = 0;
        return last;
    }
    const Attr *asked = attrs_find(&d->argument->attrs, ATTR_ALIGN);
    uint64_t align = aligns[launch->grid.seed % COUNT_OF(aligns)];
    return add_buffer(launch, arena_printf(launch->arena, "%%%.*s", STR_ARG(d->argument->value.name)), space,
                      asked && asked->number > align ? asked->number : align);
}

enum { LENT_BYTES = 4096 };

static void lend_private_memory(Launch *launch) {
    if (launch->kernel->private_bytes || launch->item_count > 1) return;
    FOR_EACH (block, &launch->subject->function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->opcode == OP_ALLOCA) return;
    launch->grid.lent_private_bytes = LENT_BYTES;
    launch->lent = add_area(launch, (Area){AREA_PRIVATE, "private memory", .origin = GRID_PRIVATE_APERTURE},
                            (Object){.address = GRID_PRIVATE_APERTURE, .size = LENT_BYTES});
}

/* A null, the first byte of an aperture, or another place that no object holds. */
static uint64_t draw_stray_address(Drawing *d, uint32_t space) {
    Random *random = &d->launch->random;
    bool is_segment = space == IN_GROUP || space == IN_PRIVATE;
    /* Arguments take the kinds in turn, so that the first launches have each. */
    uint64_t kind = d->argument ? d->launch->grid.seed / 2 % 4 : random_below(random, 4);
    uint64_t offset = kind == 1 || random_one_in(random, 2) ? 0 : 16 * (uint64_t)random_below(random, 256);
    if (!d->is_nonnull && (kind == 0 || (kind == 3 && is_segment))) return is_segment ? UINT64_MAX : 0;
    if (space != IN_FLAT) return is_segment ? offset : 0;
    return (kind == 2 || (kind == 3 && random_one_in(random, 2)) ? GRID_PRIVATE_APERTURE
                                                                 : GRID_GROUP_APERTURE) +
           offset;
}

static Lane draw_pointer(Drawing *d, uint32_t space, uint32_t width) {
    Launch *launch = d->launch;
    bool is_global = space == IN_GLOBAL || space == IN_CONSTANT || space == IN_CONSTANT_32;
    uint32_t strays_in_12 =
        launch->grid.seed < EARLY_LAUNCHES && d->argument ? (is_global ? 0 : 12) : (is_global ? 1 : 8);
    if (space == IN_PRIVATE || (launch->is_wild && random_below(&launch->random, 12) < strays_in_12)) {
        uint64_t address = draw_stray_address(d, space);
        bool is_lent =
            space == IN_PRIVATE ? address < LENT_BYTES : is_in_aperture(address, GRID_PRIVATE_APERTURE);
        return (Lane){.object = is_lent ? launch->lent : NO_OBJECT,
                      .bits = bits_from_u64(NULL, width, address)};
    }
    bool is_disguised = false;
    if (space == IN_FLAT) {
        space = random_one_in(&launch->random, 3) && (!d->seems_global || d->argument) ? IN_GROUP : IN_GLOBAL;
        is_disguised = space == IN_GROUP && d->seems_global;
    }
    ObjectId id = d->argument ? buffer_for_argument(d, space) : launch->pools[space];
    if (id && is_disguised) launch_area(launch, id)->seems_global = true;
    d->has_failed |= !id && d->is_nonnull;
    return pointer_into(launch, id, width);
}

static Bits draw_number(Drawing *d, const Type *type) {
    Launch *launch = d->launch;
    Random *random = &launch->random;
    uint32_t width = type->width;
    if (type->kind == TYPE_INTEGER && d->argument && launch->item_count > 2 && random_one_in(random, 3))
        return bits_from_u64(launch->arena, width,
                             launch->item_count - random_below(random, launch->item_count) / 2);
    if (!launch->is_tame)
        return trial_draw(launch->drawer, &(LaneShape){.type = type, .width = width}, d->argument != NULL);
    if (type->kind == TYPE_INTEGER) return bits_from_u64(launch->arena, width, random_below(random, 8));
    /* From 1 up to 2, of either sign. */
    uint32_t fraction = type->kind == TYPE_DOUBLE  ? 52
                        : type->kind == TYPE_FLOAT ? 23
                        : type->kind == TYPE_HALF  ? 10
                                                   : 7;
    uint64_t exponent = width > 64 ? 0 : ((UINT64_C(1) << (width - 2)) - 1) >> fraction << fraction;
    uint64_t drawn = random_next(random) | exponent;
    return bits_from_u64(launch->arena, width, width > 64 ? 0 : drawn & ~(UINT64_C(1) << (width - 2)));
}

static void draw_lanes(Drawing *d, const Type *type, uint64_t bit_offset) {
    const Layout *layout = layout_of(d->launch);
    uint32_t space = type->address_space;
    d->has_failed |= d->lanes.count > MOST_LANES || type_holds_scalable(type);
    if (d->has_failed) return;
    if (type_has_parts(type)) {
        for (uint64_t i = 0; i < type_part_count(type) && !d->has_failed; i++)
            draw_lanes(d, type_part(type, i),
                       bit_offset +
                           (type->kind == TYPE_STRUCT  ? 8 * layout_field_offset(layout, type, (uint32_t)i)
                            : type->kind == TYPE_ARRAY ? 8 * i * layout_alloc_size(layout, type->element)
                                                       : i * layout_bit_size(layout, type->element)));
    } else if (type->kind == TYPE_POINTER && space <= IN_CONSTANT_32 && space != IN_GROUP - 1) {
        Lane lane = draw_pointer(d, space, (uint32_t)layout_bit_size(layout, type));
        VEC_PUSH(d->launch->arena, &d->lanes, (DrawnLane){lane, bit_offset});
    } else if (type->kind == TYPE_INTEGER || type_is_float(type)) {
        VEC_PUSH(d->launch->arena, &d->lanes, (DrawnLane){{.bits = draw_number(d, type)}, bit_offset});
    } else {
        d->has_failed = true;
    }
}

/* Padding stays as it is, but for the spare bits of a byte. */
static void lay_out(const Drawing *d, Byte *bytes, uint64_t size) {
    FOR_EACH (drawn, &d->lanes)
        for (uint64_t bit = 0, at = drawn->bit_offset; bit < drawn->lane.bits.width && at / 8 < size;
             bit++, at++) {
            if (at % 8 == 0) bytes[at / 8] = (Byte){.object = drawn->lane.object};
            bytes[at / 8].data |= (uint8_t)(bits_test(drawn->lane.bits, (uint32_t)bit) << at % 8);
        }
}

void launch_draw_contents(Launch *launch, const Instruction *load, ObjectId object, Byte *bytes,
                          uint32_t size) {
    for (uint32_t i = 0; i < size; i++) bytes[i] = (Byte){.data = (uint8_t)random_next(&launch->random)};
    if (load->call) return;
    Drawing d = {.launch = launch,
                 .seems_global = launch_object(launch, object)->is_read_only,
                 .is_nonnull = attachments_find(&load->metadata, STR("nonnull")) != NULL};
    draw_lanes(&d, load->opcode == OP_LOAD ? load->value.type : inst_operand(load, 1)->type, 0);
    lay_out(&d, bytes, size);
}

static bool draw_arguments(Launch *launch) {
    const Function *function = launch->subject->function;
    uint32_t size = gpu_argument_offset(function, function->arguments.count);
    if (size > GROUP_BYTES) return false;
    launch->arguments =
        add_area(launch, (Area){AREA_LAUNCH, "the arguments", .origin = 0},
                 (Object){GRID_ARGUMENTS, round_up(size, 8) + HIDDEN_BYTES, .is_read_only = true});
    Byte *bytes = NEW_ARRAY(launch->arena, Byte, size);
    for (uint32_t i = 0; i < size; i++) bytes[i].data = (uint8_t)random_next(&launch->random);
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        const Argument *argument = function->arguments.items[i];
        const Attr *referred = attrs_find(&argument->attrs, ATTR_BYREF);
        uint32_t offset = gpu_argument_offset(function, i);
        Drawing d = {launch, argument, true, .is_nonnull = attrs_have(&argument->attrs, ATTR_NONNULL)};
        draw_lanes(&d, referred ? referred->type : argument->value.type, 0);
        if (d.has_failed || launch->areas.count > MOST_OBJECTS) return false;
        lay_out(&d, bytes + offset, size - offset);
        Datum datum = {NEW_ARRAY(launch->arena, Lane, d.lanes.count + 1), referred ? 1 : d.lanes.count};
        for (uint32_t k = 0; k < d.lanes.count; k++) datum.lanes[k] = d.lanes.items[k].lane;
        if (referred)
            datum.lanes[0] =
                (Lane){.object = launch->arguments, .bits = bits_from_u64(NULL, 64, GRID_ARGUMENTS + offset)};
        VEC_PUSH(launch->arena, &launch->scenario.arguments, datum);
    }
    uint8_t *data = NEW_ARRAY(launch->arena, uint8_t, size + 1);
    for (uint32_t i = 0; i < size; i++) data[i] = bytes[i].data;
    launch->argument_bytes = bytes;
    launch->grid.arguments = data;
    launch->grid.argument_bytes = size;
    return true;
}

bool launch_draw(Launch *launch, const TrialConstants *constants, uint32_t number) {
    static const struct {
        uint32_t space;
        const char *name;
    } pools[] = {{IN_GLOBAL, "other global memory"},
                 {IN_CONSTANT, "other constant memory"},
                 {IN_CONSTANT_32, "other 32-bit constant memory"},
                 {IN_GROUP, "other LDS"}};
    launch->grid.seed = number;
    launch->random = (Random){hash_combine(0x67726964, number)};
    launch->drawer = trial_drawer(launch->arena, constants, number);
    launch->is_wild = number % 2;
    launch->is_tame = number % 5 == 2;
    launch->scenario.apertures[0] = GRID_GROUP_APERTURE >> 32;
    launch->scenario.apertures[1] = GRID_PRIVATE_APERTURE >> 32;
    launch->group_end = launch->kernel->group_bytes;
    add_variables(launch);
    lend_private_memory(launch);
    if (launch->group_end > GROUP_BYTES || !draw_arguments(launch)) return false;
    launch->packet = add_area(launch, (Area){AREA_LAUNCH, "the dispatch packet", .origin = 0},
                              (Object){GRID_DISPATCH_PACKET, PACKET_BYTES, .is_read_only = true});
    for (size_t i = 0; i < COUNT_OF(pools); i++)
        launch->pools[pools[i].space] = add_buffer(launch, pools[i].name, pools[i].space, POINTER_SPACING);
    launch->grid.dynamic_group_bytes = launch->group_end - launch->kernel->group_bytes;
    return launch->areas.count <= MOST_OBJECTS;
}

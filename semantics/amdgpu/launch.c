/* The unknowns of a launch. */
#include "semantics/amdgpu/lane_state.h"

typedef struct {
    GpuLaunch *launch;
    const GpuKernel *kernel;
    Terms *t;
    void (*axiom)(void *context, Term variable, Term fact);
    void *context;
} Maker;

static Term variable(const Maker *m, const char *name, uint32_t width) {
    return term_variable(m->t, name, width, 0);
}

static void make_apertures(const Maker *m) {
    Terms *t = m->t;
    Term *facts = m->launch->facts;
    /* gfx900 keeps only the top 16 bits of each. */
    uint32_t width = m->kernel->chip == GPU_GFX900 ? 16 : 32;
    Term group = variable(m, "group aperture", width), private = variable(m, "private aperture", width);
    m->axiom(m->context, group, term_not(t, term_is_zero(t, group)));
    m->axiom(m->context, private,
             term_and(t, term_not(t, term_is_zero(t, private)), term_ne(t, private, group)));
    facts[FACT_GROUP_APERTURE] = width == 32 ? group : term_concat(t, group, term_u64(t, 16, 0));
    facts[FACT_PRIVATE_APERTURE] = width == 32 ? private : term_concat(t, private, term_u64(t, 16, 0));
}

/* Of something in global memory, which lies in the low half of the address space. */
static Term pointer(const Maker *m, const char *name, uint32_t aligned_bits) {
    Terms *t = m->t;
    Term address = variable(m, name, 64), high = term_extract(t, address, 32, 32);
    Term fact = term_and(t, term_is_zero(t, term_extract(t, address, 0, aligned_bits)),
                         term_slt(t, term_u64(t, 64, 0), address));
    for (GpuFact i = FACT_GROUP_APERTURE; i <= FACT_PRIVATE_APERTURE; i++)
        fact = term_and(t, fact, term_ne(t, high, m->launch->facts[i]));
    m->axiom(m->context, address, fact);
    return address;
}

static void make_axis(const Maker *m, uint32_t axis) {
    static const char *const names[][3] = {{"work-item x", "work-item y", "work-item z"},
                                           {"group x", "group y", "group z"},
                                           {"group size x", "group size y", "group size z"}};
    Terms *t = m->t;
    GpuLaunch *launch = m->launch;
    uint32_t required = gpu_required_size(launch->function, axis),
             most = required ? required : gpu_most_items(launch->function);
    launch->items[axis] = term_u64(t, 32, 0);
    if (most > 1) {
        Term id = variable(m, names[0][axis], 32 - (uint32_t)__builtin_clz(most - 1));
        launch->items[axis] = term_zext(t, id, 32);
        if (most & (most - 1))
            m->axiom(m->context, id, term_ult(t, launch->items[axis], term_u64(t, 32, most)));
    }
    launch->preloads[SET_GROUP_X + axis] = variable(m, names[1][axis], 32);
    Term size = launch->facts[FACT_GROUP_SIZE + axis] =
        required ? term_u64(t, 16, required) : variable(m, names[2][axis], 16);
    if (!required)
        m->axiom(m->context, size,
                 term_and(t, term_ult(t, term_zext(t, launch->items[axis], 16), size),
                          term_ule(t, size, term_u64(t, 16, most))));
}

static void place(const Maker *m, LaunchSegment *segment, uint32_t offset, Term value) {
    for (uint32_t i = 0; i < term_width(m->t, value) / 8 && offset + i < segment->size; i++)
        segment->bytes[offset + i] = (LaunchByte){value, i};
}

static void fill_gaps(const Maker *m, LaunchSegment *segment) {
    for (uint32_t start = 0; start < segment->size; start++) {
        if (segment->bytes[start].whole.id) continue;
        uint32_t end = start + 1;
        while (end % 8 && !segment->bytes[end].whole.id) end++;
        place(m, segment, start, variable(m, "launch bytes", 8 * (end - start)));
    }
}

static void make_segments(const Maker *m) {
    GpuLaunch *launch = m->launch;
    const Function *function = launch->function;
    uint32_t end = gpu_argument_offset(function, function->arguments.count),
             filled = gpu_filled_bytes(m->kernel, end);
    launch->segments[PACKET_HIDDEN] =
        (LaunchSegment){launch->preloads[SET_ARGUMENT_POINTER], gpu_readable_bytes(filled), NULL};
    launch->segments[PACKET_DISPATCH] =
        (LaunchSegment){launch->preloads[SET_DISPATCH_POINTER], DISPATCH_BYTES, NULL};
    launch->segments[PACKET_QUEUE] = (LaunchSegment){launch->preloads[SET_QUEUE_POINTER], QUEUE_BYTES, NULL};
    for (GpuPacket i = 0; i < PACKET_COUNT; i++)
        launch->segments[i].bytes = NEW_ARRAY(launch->arena, LaunchByte, launch->segments[i].size);
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        uint32_t size = gpu_argument_size(function, i);
        const char *name =
            arena_printf(launch->arena, "%%%.*s", STR_ARG(function->arguments.items[i]->value.name));
        if (size)
            place(m, &launch->segments[PACKET_HIDDEN], gpu_argument_offset(function, i),
                  variable(m, name, 8 * size));
    }
    GpuPacketFields fields = gpu_packet_fields(m->kernel);
    for (const GpuPacketField *field = fields.items; field < fields.items + fields.count; field++) {
        uint32_t offset = field->offset + (field->packet == PACKET_HIDDEN ? gpu_hidden_offset(end) : 0);
        if (field->packet == PACKET_HIDDEN && offset + field->size > filled) continue;
        if (!launch->facts[field->fact].id)
            launch->facts[field->fact] = variable(m, "launch field", 8 * field->size);
        place(m, &launch->segments[field->packet], offset, launch->facts[field->fact]);
    }
    for (GpuPacket i = 0; i < PACKET_COUNT; i++) fill_gaps(m, &launch->segments[i]);
}

GpuLaunch *gpu_launch_new(Arena *arena, Terms *terms, const GpuKernel *kernel, const Function *function,
                          void (*axiom)(void *context, Term variable, Term fact), void *context) {
    GpuLaunch *launch = NEW(arena, GpuLaunch);
    *launch = (GpuLaunch){arena, terms, function, .identities = NEW(arena, Identities)};
    Maker maker = {launch, kernel, terms, axiom, context}, *m = &maker;
    Term *preloads = launch->preloads;
    make_apertures(m);
    launch->facts[FACT_RESERVED] = term_u64(terms, 16, 0);
    for (uint32_t axis = 0; axis < 3; axis++) make_axis(m, axis);
    preloads[SET_ARGUMENT_POINTER] = launch->facts[FACT_ARGUMENTS] = pointer(m, "arguments", 4);
    preloads[SET_QUEUE_POINTER] = launch->facts[FACT_QUEUE] = pointer(m, "queue", 6);
    preloads[SET_DISPATCH_POINTER] = pointer(m, "dispatch packet", 6);
    Term scratch_base = variable(m, "scratch base", 64);
    preloads[SET_SCRATCH_BUFFER] = term_concat(terms, variable(m, "scratch format", 64), scratch_base);
    preloads[SET_DISPATCH_ID] = variable(m, "dispatch id", 64);
    preloads[SET_FLAT_SCRATCH_INIT] = variable(m, "flat scratch", 64);
    preloads[SET_PRIVATE_SIZE] = variable(m, "private size", 32);
    preloads[SET_GROUP_INFO] = variable(m, "group info", 32);
    preloads[SET_WAVE_OFFSET] = variable(m, "wave offset", 32);
    launch->table = variable(m, "address table", 64);
    launch->exec = variable(m, "launched lanes", 64);
    launch->lanes[OWN_LANE] = variable(m, "lane", 6);
    launch->lanes[IDLE_LANE] = variable(m, "idle lane", 6);
    make_segments(m);
    return launch;
}

Term gpu_aperture(const GpuLaunch *launch, GpuReach reach) {
    return launch->facts[reach == REACH_GROUP ? FACT_GROUP_APERTURE : FACT_PRIVATE_APERTURE];
}

static Term bytes_at(Terms *t, const LaunchByte *bytes, uint32_t size) {
    Term value = NO_TERM;
    for (uint32_t start = 0, end; start < size; start = end) {
        for (end = start + 1; end < size && bytes[end].index;) end++;
        Term piece = term_extract(t, bytes[start].whole, 8 * bytes[start].index, 8 * (end - start));
        value = start ? term_concat(t, piece, value) : piece;
    }
    return value;
}

Term gpu_launch_bytes(const GpuLaunch *launch, Term address, uint32_t size) {
    for (const LaunchSegment *segment = launch->segments; segment < launch->segments + PACKET_COUNT;
         segment++) {
        Bits offset;
        if (term_is_constant(launch->terms, term_sub(launch->terms, address, segment->base), &offset) &&
            offset.word < segment->size && size <= segment->size - offset.word)
            return bytes_at(launch->terms, segment->bytes + offset.word, size);
    }
    return NO_TERM;
}

static Term among_arguments(const GpuLaunch *launch, uint32_t offset) {
    return term_add(launch->terms, launch->preloads[SET_ARGUMENT_POINTER],
                    term_u64(launch->terms, 64, offset));
}

Term gpu_argument_address(const GpuLaunch *launch, uint32_t index) {
    return among_arguments(launch, gpu_argument_offset(launch->function, index));
}

Term gpu_launch_value(const GpuLaunch *launch, Str intrinsic) {
    const Term *preloads = launch->preloads;
    uint32_t end = gpu_argument_offset(launch->function, launch->function->arguments.count);
    const struct {
        const char *name;
        Term value;
    } values[] = {
        {"workitem.id.x", launch->items[0]},
        {"workitem.id.y", launch->items[1]},
        {"workitem.id.z", launch->items[2]},
        {"workgroup.id.x", preloads[SET_GROUP_X]},
        {"workgroup.id.y", preloads[SET_GROUP_Y]},
        {"workgroup.id.z", preloads[SET_GROUP_Z]},
        {"dispatch.ptr", preloads[SET_DISPATCH_POINTER]},
        {"queue.ptr", preloads[SET_QUEUE_POINTER]},
        {"kernarg.segment.ptr", preloads[SET_ARGUMENT_POINTER]},
        {"dispatch.id", preloads[SET_DISPATCH_ID]},
        {"implicitarg.ptr", among_arguments(launch, gpu_hidden_offset(end))},
        {"wavefrontsize", term_u64(launch->terms, 32, WAVE_LANES)},
    };
    const Str prefix = STR("llvm.amdgcn.");
    for (size_t i = 0; i < COUNT_OF(values) && str_starts_with(intrinsic, prefix); i++)
        if (str_equal(str_after(intrinsic, prefix.size), str_of(values[i].name))) return values[i].value;
    return NO_TERM;
}

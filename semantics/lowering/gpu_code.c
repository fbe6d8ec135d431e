/* The machine's side of a path on AMDGPU: one lane, which forks where its bit of exec may change. While it is
 * not active, the wave runs the others' code, and each of those has a proof of its own. */
#include "semantics/lowering/memory.h"

static X86Access plain_access(GpuAccess access) {
    return (X86Access){access.address, access.size, access.align, access.is_atomic};
}

/* An event is matched by its address alone, so the rest is looked at here. */
void gpu_check_event(Walk *w, const Instruction *inst) {
    if (!w->gpu_access) return;
    GpuAccess access = *w->gpu_access;
    Touch touch = {.inst = inst};
    gpu_describe_touch(w, inst_operand(inst, inst->opcode == OP_STORE), &touch);
    if ((access.reach == REACH_GLOBAL && touch.reach != REACH_GLOBAL &&
         !as_argument(inst_operand(inst, inst->opcode == OP_STORE))) ||
        (access.is_scalar && !touch.is_scalar))
        mismatch(w, "that the instruction reaches the source's address space");
    if (inst->opcode == OP_LOAD && touch.reach <= REACH_GLOBAL && !access.is_coherent && !access.is_scalar &&
        inst->ordering > ORDERING_UNORDERED && !is_within_a_group(inst))
        mismatch(w, "that the atomic load goes past the cache");
}

static Term load(void *context, GpuAccess access) {
    Walk *w = context;
    Term value;
    if (!path_is_active(w, w->path)) {
        /* A scalar load ignores exec. The proof of a lane that is active shows it safe, so there must be one.
         */
        if (access.is_scalar) gpu_demand_company(w);
        return fresh(w, 8 * access.size);
    }
    w->gpu_access = &access;
    bool is_event = ordered_load(w, plain_access(access), &value);
    w->gpu_access = NULL;
    if (is_event) return value;
    value = code_load(w, plain_access(access), (Touch){.reach = access.reach, .is_scalar = access.is_scalar});
    const Touch *made = w->path->touches;
    if (made && made->statement == w->path->statement && made->is_volatile && access.reach <= REACH_GLOBAL &&
        !access.is_coherent && !access.is_scalar)
        mismatch(w, "that the volatile load goes past the cache");
    return value;
}

static void store(void *context, GpuAccess access, Term value) {
    Walk *w = context;
    w->gpu_access = &access;
    bool is_event = ordered_store(w, plain_access(access), value);
    w->gpu_access = NULL;
    if (!is_event) code_store(w, plain_access(access), (Touch){.reach = access.reach, .value = value});
}

static Term address(void *context, const AsmSymbol *symbol) { return address_of_symbol(context, symbol); }
static Term arbitrary(void *context, uint32_t width) { return fresh(context, width); }
static void require(void *context, Term condition, const char *what) {
    Walk *w = context;
    if (!term_is_true(w->terms, condition)) demand(w, condition, arena_printf(w->arena, "that %s", what));
}
static void axiom(void *context, Term variable, Term fact) {
    logic_add_axiom(((Walk *)context)->logic, variable, fact);
}

static void connect(Walk *w) {
    const Subject *subject = w->subject;
    const GpuLaunch *launch =
        gpu_launch_new(w->arena, w->terms, subject->kernel, subject->function, axiom, w);
    const char *obstacle = flat_gpu_obstacle(w->arena, w->terms, subject->function, &w->gpu);
    if (obstacle) w->flat.unsupported = arena_printf(w->arena, "%s is not modelled", obstacle);
    w->gpu_world = (GpuWorld){.terms = w->terms,
                              .context = w,
                              .load = load,
                              .store = store,
                              .address = address,
                              .arbitrary = arbitrary,
                              .require = require,
                              .launch = launch};
    w->gpu.high_halves[SPACE_GROUP] = gpu_aperture(launch, REACH_GROUP);
    w->gpu.high_halves[SPACE_PRIVATE] = gpu_aperture(launch, REACH_PRIVATE);
    w->flat.gpu = &w->gpu;
    w->frame_base = address_past(w, term_u64(w->terms, OFFSET_WIDTH, 0), SPACE_PRIVATE, 0);
}

static FlatValue argument_at(Walk *w, const Argument *argument, Term address) {
    LaneShapes shapes = flat_shapes(&w->flat, argument->value.type);
    FlatLane *lanes = NEW_ARRAY(w->arena, FlatLane, shapes.count);
    for (uint32_t i = 0; i < shapes.count; i++) {
        const LaneShape *shape = &shapes.items[i];
        uint32_t low = (uint32_t)(shape->bit_offset % 8);
        Term bytes =
            attrs_have(&argument->attrs, ATTR_BYREF)
                ? address
                : gpu_launch_bytes(w->gpu_world.launch, address_past(w, address, 0, shape->bit_offset / 8),
                                   (low + shape->width + 7) / 8);
        if (!bytes.id) not_modelled(w, "an argument of this type");
        lanes[i] = (FlatLane){.bits = bytes.id ? term_extract(w->terms, bytes, low, shape->width)
                                               : fresh(w, shape->width),
                              .poison = term_bool(w->terms, false)};
    }
    return (FlatValue){lanes, shapes.count};
}

static void start(Walk *w) {
    const Subject *subject = w->subject;
    Term *cells = NEW_ARRAY(w->arena, Term, gpu_cell_count(subject->kernel));
    gpu_lane_start(&w->gpu_world, subject->kernel, cells);
    w->path->lane = cells;
    for (uint32_t i = 0; i < subject->function->arguments.count && !w->flat.unsupported; i++) {
        FlatValue value = argument_at(w, subject->function->arguments.items[i],
                                      gpu_argument_address(w->gpu_world.launch, i));
        if (!w->flat.unsupported) source_bind_argument(w, i, value);
    }
    epoch_start(w, (Span){0}, NO_TERM, false);
}

static Term *own_cells(Walk *w) {
    Term *cells = arena_copy(w->arena, w->path->lane, gpu_cell_count(w->subject->kernel), sizeof *cells);
    w->path->lane = cells;
    return cells;
}

static void go_on(Walk *w) {
    code_jump(w, w->subject->lowering->assembly->statements.items[w->path->statement].next);
}

static void set_active(Walk *w, bool is_active) {
    own_cells(w)[gpu_active_cell(w->subject->kernel)] = term_bool(w->terms, is_active);
    go_on(w);
}

static void branch(Walk *w, bool is_taken) {
    const AsmSymbol *target = gpu_instruction(w->subject->kernel, w->path->statement)->target;
    if (!is_taken)
        go_on(w);
    else if (graph_is_outside(w->graph, target))
        not_modelled(w, "a jump out of the kernel");
    else
        code_jump(w, target->statement);
}

void gpu_settle_bits(Walk *w) {
    Terms *t = w->terms;
    Term *cells = own_cells(w);
    for (uint32_t i = 0; i < gpu_cell_count(w->subject->kernel); i++) {
        if (term_width(t, cells[i]) != 1 || !term_node(t, cells[i]).operand_count) continue;
        if (proves(w->logic, w->path->facts, cells[i], TRY_LIGHTLY))
            cells[i] = term_bool(t, true);
        else if (proves(w->logic, w->path->facts, term_not(t, cells[i]), TRY_LIGHTLY))
            cells[i] = term_bool(t, false);
    }
}

void gpu_demand_company(Walk *w) {
    demand(w, gpu_some_lane_is_active(w->terms, w->subject->kernel, w->path->lane),
           "that some lane is active here");
}

/* Runs the source up to its next event that needs an instruction. */
static const Instruction *next_event(Walk *w) {
    for (const Instruction *passed = NULL; w->path->source.next != passed && !w->path->is_over;) {
        source_advance(w, ADVANCE_TO_EVENT);
        passed = w->path->source.next;
        ordered_fence(w, true);
    }
    return w->path->source.next;
}

static void barrier(Walk *w) {
    if (!path_is_active(w, w->path)) {
        gpu_demand_company(w);
        go_on(w);
        return;
    }
    ordered_fence(w, true);
    if (fits_one_wave(w)) {
        go_on(w);
        return;
    }
    const Instruction *inst = next_event(w);
    if (!is_barrier(inst)) mismatch(w, "that the source has this barrier too");
    if (w->path->is_over) return;
    memory_demand_agreement(w, false);
    epoch_start(w, (Span){0}, NO_TERM, false);
    w->path->source.next = inst->next;
    source_advance(w, ADVANCE_TO_BRANCH);
    go_on(w);
}

static void end(Walk *w, bool traps) {
    const Instruction *inst = next_event(w);
    if (traps ? inst_intrinsic(inst) != INTRINSIC_TRAP : inst->opcode != OP_RET)
        mismatch(w, "that the source ends here too");
    if (!traps && !w->path->is_over) memory_demand_agreement(w, true);
    w->has_ended_a_run |= !w->path->is_over;
    w->path->is_over = true;
}

static void step(Walk *w) {
    const GpuKernel *kernel = w->subject->kernel;
    const GpuInstruction *instruction = gpu_instruction(kernel, w->path->statement);
    if (instruction->control == GPU_UNSUPPORTED) {
        not_modelled(w, instruction->obstacle);
        return;
    }
    Term *cells = own_cells(w), was_active = cells[gpu_active_cell(kernel)];
    Term condition = gpu_lane_step(&w->gpu_world, kernel, cells, w->path->statement),
         is_active = cells[gpu_active_cell(kernel)];
    if (w->path->is_over) return;
    if (term_is_true(w->terms, was_active) &&
        (instruction->control == GPU_BRANCHES || instruction->control == GPU_JUMPS ||
         !term_same(was_active, is_active)))
        ordered_fence_if_reached(w);
    switch (instruction->control) {
    case GPU_JUMPS: branch(w, true); break;
    case GPU_BRANCHES: path_split(w, condition, branch); break;
    case GPU_WAITS_AT_BARRIER: barrier(w); break;
    case GPU_ENDS: end(w, false); break;
    case GPU_TRAPS:
        if (path_is_active(w, w->path))
            end(w, true);
        else
            gpu_demand_company(w);
        w->path->is_over = true;
        break;
    default:
        if (term_same(was_active, is_active))
            go_on(w);
        else
            path_split(w, is_active, set_active);
    }
}

const Processor gpu_processor = {connect, start, step, OFFSET_WIDTH};

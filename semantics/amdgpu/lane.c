/* One step of a lane. */
#include "semantics/amdgpu/lane_state.h"

enum { DEEPEST_CHOICE = 2 };

static Lane lane_of(const GpuWorld *world, const GpuKernel *kernel, Term *cells) {
    return (Lane){world->terms, world, world->launch, kernel, kernel->code->layout, NULL, cells};
}

static void start_registers(const Lane *l, Term *values) {
    const GpuDescriptor *descriptor = l->kernel->descriptor;
    for (GpuSetting i = 0; i < PRELOAD_COUNT; i++)
        for (uint32_t j = 0; j < descriptor->preloads[i].count; j++)
            values[descriptor->preloads[i].first + j] =
                term_extract(l->t, l->launch->preloads[i], 32 * j, 32);
    for (uint32_t axis = 0; axis <= descriptor->settings[SET_ITEM_IDS]; axis++)
        values[REG_V0 + axis] = l->launch->items[axis];
    for (uint32_t i = 0; i < 2; i++) values[REG_EXEC + i] = term_extract(l->t, l->launch->exec, 32 * i, 32);
}

void gpu_lane_start(const GpuWorld *world, const GpuKernel *kernel, Term *cells) {
    Lane lane = lane_of(world, kernel, cells), *l = &lane;
    const LaneLayout *layout = l->layout;
    Term values[REG_COUNT] = {0};
    start_registers(l, values);
    cells[OWN_LANE] = term_bool(l->t, true);
    cells[IDLE_LANE] = term_bool(l->t, false);
    for (uint32_t reg = 0; reg < REG_COUNT; reg++)
        if (layout->data[reg])
            cells[layout->data[reg]] =
                values[reg].id ? values[reg] : lane_arbitrary(l, reg == REG_SCC ? 1 : 32);
    for (size_t pair = 0; pair < COUNT_OF(layout->bits); pair++)
        for (LaneView view = 0; layout->bits[pair] && view < VIEW_COUNT; view++)
            cells[layout->bits[pair] + view] = lane_arbitrary(l, 1);
    for (uint32_t i = 0; i < VGPR_COUNT; i++) {
        if (layout->uniform[i]) cells[layout->uniform[i]] = term_bool(l->t, false);
        lane_forget_slots(l, layout->slots[i]);
    }
    FOR_EACH (spill, &layout->spills) {
        cells[spill->cell] = lane_arbitrary(l, 32);
        lane_forget_slots(l, spill->cell + 1);
    }
}

/* The low half of what may be a sum or a difference of 64 bits. */
typedef struct {
    Term a, b, result;
    bool subtracts;
} LowSum;

/* How much the two look like halves of one value. */
static int kinship(const Lane *l, Term high, Term low) {
    bool is_known = intmap_get(&l->launch->identities->wholes, pair_key(high.id, low.id));
    if (is_known || term_node(l->t, term_concat(l->t, high, low)).kind != TERM_CONCAT) return 2;
    return term_is_constant(l->t, high, NULL);
}

/* The result, as the high half of one wide operation if it takes the carry of a low half. */
static Term with_low_half(const Lane *l, const GpuAlu *alu, Term result) {
    const GpuDecoded *d = l->d;
    IntMap *carries = &l->launch->identities->carries;
    bool subtracts = d->row->traits & SUBTRACTS;
    if (!(d->row->traits & (ADDS | SUBTRACTS)) || !is_present(&d->operands[OUT_FLAG]) || d->clamps ||
        d->operands[OUT_RESULT].field.width)
        return result;
    if (!alu->flag.id) {
        LowSum low = {alu->a, alu->b, result, subtracts};
        intmap_put_pointer(l->launch->arena, carries, alu->flag_out.id,
                           arena_copy(l->launch->arena, &low, 1, sizeof low));
        return result;
    }
    const LowSum *low = intmap_get_pointer(carries, alu->flag.id);
    if (!low || low->subtracts != subtracts) return result;
    bool crosses = !subtracts && kinship(l, alu->a, low->b) + kinship(l, alu->b, low->a) >
                                     kinship(l, alu->a, low->a) + kinship(l, alu->b, low->b);
    Term a = lane_joined(l, alu->a, crosses ? low->b : low->a),
         b = lane_joined(l, alu->b, crosses ? low->a : low->b);
    Term whole = (subtracts ? term_sub : term_add)(l->t, a, b), high = term_extract(l->t, whole, 32, 32);
    lane_note_whole(l, high, low->result, whole);
    return high;
}

static GpuAlu alu_of(const Lane *l) {
    const GpuOperand *operands = l->d->operands;
    return (GpuAlu){l->t,
                    l->kernel,
                    l->d,
                    lane_read(l, &operands[IN_A]),
                    lane_read(l, &operands[IN_B]),
                    .c = lane_read(l, &operands[IN_C])};
}

/* A bitwise row, taken into the arms of a choice so that a uniform mask stays one. */
static Term over_choices(GpuAlu alu, uint32_t depth) {
    Term *sources[] = {&alu.a, &alu.b}, condition, arms[2];
    for (int i = 0; i < 2 && depth; i++) {
        if (!sources[i]->id || !lane_is_choice(alu.t, *sources[i], &condition, arms)) continue;
        for (int arm = 0; arm < 2; arm++) {
            *sources[i] = arms[arm];
            arms[arm] = over_choices(alu, depth - 1);
        }
        return term_ite(alu.t, condition, arms[0], arms[1]);
    }
    return gpu_row_result(&alu);
}

static Term has_ones(Terms *t, Term data, uint32_t depth) {
    Term condition, arms[2];
    if (!depth || !lane_is_choice(t, data, &condition, arms)) return term_not(t, term_is_zero(t, data));
    Term then = has_ones(t, arms[0], depth - 1);
    return term_ite(t, condition, then, has_ones(t, arms[1], depth - 1));
}

static Term is_nonzero(const Lane *l, Scalar value) {
    if (!l->d->may_read_a_mask) return has_ones(l->t, value.data, 0);
    return term_or(l->t, value.bits[OWN_LANE], has_ones(l->t, value.data, DEEPEST_CHOICE));
}

static Scalar bitwise(const Lane *l, GpuAlu *alu) {
    Scalar a = lane_read_scalar(l, &l->d->operands[IN_A]), b = lane_read_scalar(l, &l->d->operands[IN_B]);
    Scalar result = {.data = over_choices(*alu, l->d->may_read_a_mask ? DEEPEST_CHOICE : 0)};
    for (LaneView view = 0; view < VIEW_COUNT; view++) {
        alu->a = a.bits[view];
        alu->b = b.bits[view];
        result.bits[view] = gpu_row_result(alu);
    }
    if (l->d->row->traits & TESTS_RESULT) alu->flag_out = is_nonzero(l, result);
    return result;
}

/* Masks that differ in this lane's bit differ. */
static Term with_mask_bits(const Lane *l, Term holds) {
    Term a = lane_read_scalar(l, &l->d->operands[IN_A]).bits[OWN_LANE];
    Term differ = term_xor(l->t, a, lane_read_scalar(l, &l->d->operands[IN_B]).bits[OWN_LANE]);
    return term_ite(l->t, differ, term_bool(l->t, l->d->predicate == PREDICATE_NE), holds);
}

static void step_scalar(const Lane *l) {
    const GpuDecoded *d = l->d;
    const GpuOperand *operands = d->operands, *source = &operands[IN_A], *target = &operands[OUT_RESULT];
    GpuAlu alu = alu_of(l);
    alu.flag = lane_read(l, &operands[IN_FLAG]);
    Scalar result = {0};
    if (d->row->traits & BITWISE) {
        result = bitwise(l, &alu);
    } else if (strcmp(d->row->name, "s_mov_b32") == 0 && is_sgpr(source) &&
               source->first % 2 == target->first % 2) {
        result = lane_read_scalar(l, source);
    } else {
        result.data = gpu_compute(&alu);
        if (!(d->row->traits & SIGNED)) result.data = with_low_half(l, &alu, result.data);
    }
    if (d->may_read_a_mask && strcmp(d->row->name, "s_cmp_?_u64") == 0)
        alu.flag_out = with_mask_bits(l, alu.flag_out);
    if (d->is_in_sequence && alu.flag.id) alu.flag_out = lane_arbitrary(l, 1);
    if (is_present(&operands[OUT_COPY]))
        lane_write_scalar(l, &operands[OUT_COPY], lane_read_scalar(l, &operands[IN_B]));
    if (is_present(target)) lane_write_scalar(l, target, result);
    if (is_present(&operands[OUT_FLAG])) l->cells[l->layout->data[REG_SCC]] = alu.flag_out;
}

/* `bit` is NO_TERM if the lane is not active. */
static Scalar mask_of(const Lane *l, Term bit, Term is_uniform) {
    Terms *t = l->t;
    GpuOperand exec = register_operand(REG_EXEC, 2);
    Term active = lane_read(l, &exec), idle = l->cells[IDLE_LANE];
    Term shared = bit.id ? term_ite(t, bit, active, term_u64(t, 64, 0)) : NO_TERM;
    Term data = term_is_true(t, is_uniform) ? shared : term_and(t, lane_arbitrary(l, 64), active);
    if (bit.id) data = term_ite(t, is_uniform, shared, data);
    if (!term_is_false(t, idle)) idle = term_and(t, idle, lane_arbitrary(l, 1));
    return (Scalar){data, {bit.id && lane_is_active(l) ? bit : term_bool(t, false), idle}};
}

static Term sources_are_uniform(const Lane *l) {
    const GpuOperand *operands = l->d->operands;
    Term all = term_bool(l->t, !(l->d->row->traits & KNOWS_LANE) &&
                                   (lane_is_active(l) || !is_present(&operands[IN_FLAG])));
    for (GpuRole role = IN_A; role <= IN_FLAG && !term_is_false(l->t, all); role++)
        all = term_and(l->t, all, lane_is_uniform(l, &operands[role]));
    return operands[OUT_RESULT].keeps_rest ? term_and(l->t, all, lane_is_uniform(l, &operands[OUT_RESULT]))
                                           : all;
}

static void copy_slots(const Lane *l) {
    const GpuOperand *source = &l->d->operands[IN_A], *target = &l->d->operands[OUT_RESULT];
    if (!l->d->is_whole_wave || !(l->d->row->traits & BITWISE) || !is_vgpr(source)) return;
    if (source->field.width || target->field.width) return;
    memmove(l->cells + l->layout->slots[target->first - REG_V0],
            l->cells + l->layout->slots[source->first - REG_V0],
            sizeof(Term) * SLOT_CELLS * slot_count(l->layout));
}

static void step_vector(const Lane *l) {
    const GpuOperand *operands = l->d->operands, *target = &operands[OUT_RESULT];
    Term is_uniform = sources_are_uniform(l), result = NO_TERM;
    GpuAlu alu = alu_of(l);
    /* A lane that is not active still knows a uniform comparison. */
    if (lane_is_active(l) || !term_is_false(l->t, is_uniform)) {
        if (is_present(&operands[IN_FLAG])) alu.flag = lane_read_scalar(l, &operands[IN_FLAG]).bits[OWN_LANE];
        if (target->keeps_rest) alu.old = lane_read(l, target);
        if (l->d->row->traits & KNOWS_LANE) alu.lane = term_zext(l->t, l->launch->lanes[OWN_LANE], 32);
        result = gpu_compute(&alu);
        result = with_low_half(l, &alu, result);
    }
    if (is_present(target)) lane_write_vector(l, target, lane_is_active(l) ? result : NO_TERM, is_uniform);
    copy_slots(l);
    if (!is_present(&operands[OUT_FLAG])) return;
    Scalar mask = mask_of(l, alu.flag_out, is_uniform);
    lane_write_scalar(l, &operands[OUT_FLAG], mask);
    if (is_present(&operands[OUT_COPY])) lane_write_scalar(l, &operands[OUT_COPY], mask);
}

/* NULL if the lane that the instruction names has none. */
static Term *slot_of(const Lane *l, const GpuOperand *vgpr, bool *holds_high) {
    const GpuOperand *lane = &l->d->operands[IN_B];
    uint64_t bit = UINT64_C(1) << lane->number % WAVE_LANES, lanes = l->layout->slot_lanes;
    if (lane->kind != ARG_NUMBER || !(lanes & bit)) return NULL;
    *holds_high = l->layout->high_slots & bit;
    return l->cells + l->layout->slots[vgpr->first - REG_V0] +
           (size_t)SLOT_CELLS * (size_t)__builtin_popcountll(lanes & (bit - 1));
}

static void read_lane(const Lane *l) {
    const GpuOperand *source = &l->d->operands[IN_A], *target = &l->d->operands[OUT_RESULT];
    bool holds_high = false;
    const Term *slot = slot_of(l, source, &holds_high);
    Scalar value = {.data = slot ? slot[0] : lane_arbitrary(l, 32)};
    if (slot && holds_high == target->first % 2) memcpy(value.bits, slot + 1, sizeof value.bits);
    if (l->d->unit == UNIT_READ_FIRST_LANE && lane_is_active(l))
        value.data = term_ite(l->t, lane_is_uniform(l, source), lane_read(l, source), value.data);
    lane_write_scalar(l, target, value);
}

static void write_lane(const Lane *l) {
    Terms *t = l->t;
    const GpuOperand *source = &l->d->operands[IN_A], *target = &l->d->operands[OUT_RESULT];
    uint32_t vgpr = target->first - REG_V0;
    Scalar value = lane_read_scalar(l, source);
    Term is_own =
        term_eq(t, l->launch->lanes[OWN_LANE], term_extract(t, lane_read(l, &l->d->operands[IN_B]), 0, 6));
    l->cells[l->layout->data[target->first]] = term_ite(t, is_own, value.data, lane_read(l, target));
    if (l->layout->uniform[vgpr]) l->cells[l->layout->uniform[vgpr]] = term_bool(t, false);
    bool holds_high;
    Term *slot = slot_of(l, target, &holds_high);
    if (!slot) {
        lane_forget_slots(l, l->layout->slots[vgpr]);
        return;
    }
    slot[0] = value.data;
    for (LaneView view = 0; view < VIEW_COUNT; view++)
        slot[1 + view] =
            !is_sgpr(source) || holds_high == source->first % 2 ? value.bits[view] : lane_arbitrary(l, 1);
}

/* Chooses among what each index would do. Past its registers, a read gives anything. */
static void step_indexed(const Lane *l) {
    Terms *t = l->t;
    const GpuDecoded *d = l->d;
    const GpuOperand *target = &d->operands[OUT_RESULT];
    uint32_t count = l->layout->cell_count, width = target->count;
    Term index = term_and(t, lane_read(l, &d->operands[IN_OFFSET]), term_u64(t, 32, d->index.mask)),
         is_inside = term_bool(t, false);
    Arena scratch = {0};
    Term *before = arena_copy(&scratch, l->cells, count, sizeof(Term)),
         *after = NEW_ARRAY(&scratch, Term, count);
    if (d->index.role == IN_A && d->unit == UNIT_SCALAR)
        lane_write_scalar(l, target, (Scalar){.data = lane_arbitrary(l, 32 * width)});
    if (d->index.role == IN_A && d->unit == UNIT_VECTOR)
        lane_write_vector(l, target, lane_is_active(l) ? lane_arbitrary(l, 32) : NO_TERM,
                          term_bool(t, false));
    for (uint32_t i = 0; i + width <= d->index.count; i += width) {
        Term is_chosen = term_eq(t, index, term_u64(t, 32, i));
        if (term_is_false(t, is_chosen)) continue;
        GpuDecoded moved = gpu_at_index(d, i);
        Lane other = *l;
        other.d = &moved;
        other.cells = memcpy(after, before, count * sizeof(Term));
        (d->unit == UNIT_SCALAR ? step_scalar : step_vector)(&other);
        for (uint32_t cell = 0; cell < count; cell++)
            if (d->index.role == IN_A || !term_same(after[cell], before[cell]))
                l->cells[cell] = term_ite(t, is_chosen, after[cell], l->cells[cell]);
        is_inside = term_or(t, is_inside, is_chosen);
    }
    if (d->index.role == OUT_RESULT && !term_is_true(t, is_inside))
        l->world->require(l->world->context, is_inside, "an indexed write stays within the registers");
    arena_free(&scratch);
}

static bool may_wake_lanes(const GpuDecoded *d) {
    const GpuOperand *operands = d->operands;
    if (d->unit == UNIT_VECTOR || !operand_covers(&operands[OUT_RESULT], REG_EXEC, 2)) return false;
    if (d->unit != UNIT_SCALAR || !(d->row->traits & BITWISE)) return true;
    if (d->row->binary == term_and)
        return !operand_covers(&operands[IN_A], REG_EXEC, 2) && !operand_covers(&operands[IN_B], REG_EXEC, 2);
    return strcmp(d->row->name, "s_andn2_b64") != 0 || !operand_covers(&operands[IN_A], REG_EXEC, 2);
}

static Term branch_condition(const Lane *l) {
    const GpuOperand *tested = &l->d->operands[IN_FLAG];
    Term holds = tested->first == REG_SCC ? lane_read(l, tested) : is_nonzero(l, lane_read_scalar(l, tested));
    return l->d->branches_on_zero ? term_not(l->t, holds) : holds;
}

Term gpu_lane_step(const GpuWorld *world, const GpuKernel *kernel, Term *cells, uint32_t statement) {
    Lane lane = lane_of(world, kernel, cells), *l = &lane;
    const GpuInstruction *instruction = gpu_instruction(kernel, statement);
    lane.d = instruction->decoded;
    switch (l->d->unit) {
    case UNIT_CONTROL: return instruction->control == GPU_BRANCHES ? branch_condition(l) : NO_TERM;
    case UNIT_SCALAR: (l->d->index.mask ? step_indexed : step_scalar)(l); break;
    case UNIT_VECTOR: (l->d->index.mask ? step_indexed : step_vector)(l); break;
    case UNIT_READ_LANE:
    case UNIT_READ_FIRST_LANE: read_lane(l); break;
    case UNIT_WRITE_LANE: write_lane(l); break;
    default: lane_access(l);
    }
    for (uint32_t i = 0, count = may_wake_lanes(l->d) ? kernel->code->vgpr_count : 0; i < count; i++)
        if (l->layout->uniform[i]) cells[l->layout->uniform[i]] = term_bool(l->t, false);
    return NO_TERM;
}

Term gpu_some_lane_is_active(Terms *terms, const GpuKernel *kernel, const Term *cells) {
    const LaneLayout *layout = kernel->code->layout;
    Term exec = term_concat(terms, cells[layout->data[REG_EXEC + 1]], cells[layout->data[REG_EXEC]]);
    return term_or(terms, cells[OWN_LANE], has_ones(terms, exec, DEEPEST_CHOICE));
}

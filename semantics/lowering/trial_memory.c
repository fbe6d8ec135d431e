/* semantics/lowering/trial_memory.c: the source's memory in a trial. */
#include "semantics/lowering/trial_source.h"

enum {
    POINTER_SIZE = 8,
    LOCAL_GAP = 64,
    LARGEST_LOCAL = 1 << 20,
    BYTES_IN_A_STEP = 16,
    CELLS_IN_A_STEP = 512
};

/* Some bytes that the run may access. */
typedef struct {
    uint32_t root; /* 0 if the run has stopped */
    uint64_t address;
} Reach;

static bool is_in_range(uint64_t address) {
    return address >= TRIAL_LOWEST_ADDRESS && address <= TRIAL_HIGHEST_ADDRESS;
}

uint32_t rehearsal_root_at(Rehearsal *run, uint64_t address) {
    Trial *trial = run->trial;
    if (is_in_range(address)) return trial_new_root(trial, (TrialRoot){.kind = ORIGIN_CALLER});
    if (address >= TRIAL_LABELS && address < TRIAL_CODE) return run->label_root;
    const Global *global = trial_global_at(trial->subject, address);
    return global ? trial_root_of_global(trial, global) : 0;
}

bool rehearsal_extend(Rehearsal *run, uint32_t id, uint64_t address, uint64_t size) {
    if (!id || address + size < address) return false;
    TrialRoot *root = trial_root(run->trial, id);
    if (root->kind > ORIGIN_GIFT) return address >= root->start && address + size <= root->end;
    if (!is_in_range(address) || !is_in_range(address + size)) return false;
    if (!root->end || address < root->start) root->start = address;
    if (address + size > root->end) root->end = address + size;
    return true;
}

FlatLane rehearsal_new_local(Rehearsal *run, const Value *maker, uint64_t size, uint64_t align) {
    if (size > LARGEST_LOCAL || align > LARGEST_LOCAL || run->next_local - TRIAL_LOCALS > INT32_MAX) {
        rehearsal_stop(run);
        size = align = 1;
    }
    uint64_t start = (run->next_local + align - 1) & -align;
    run->next_local = start + size + LOCAL_GAP;
    TrialRoot root = {
        .kind = ORIGIN_LOCAL, .value = maker, .start = start, .end = start + size, .question = start};
    FOR_EACH (placement, &run->trial->subject->placements)
        if (&placement->alloca->value == maker && placement->is_placed)
            root.question = TRIAL_RSP + (uint64_t)placement->offset;
    return rehearsal_lane(run, (Bits){64, {start}}, trial_new_root(run->trial, root));
}

/* The first cell from `*address` on that was ever set, or NULL. */
static TrialCell *next_cell_of(Rehearsal *run, const TrialRoot *root, uint64_t *address) {
    for (; *address < root->end; ++*address) {
        TrialCell *cell = trial_find_cell(&run->cells, *address);
        if (cell && cell->era) return cell;
        if (!cell) *address |= CELLS_IN_A_BLOCK - 1;
    }
    return NULL;
}

void rehearsal_refill(Rehearsal *run, uint32_t local, bool is_filled) {
    TrialRoot *root = trial_root(run->trial, local);
    root->is_filled = is_filled;
    root->epoch = run->epoch;
    run->trial->steps += (root->end - root->start) / CELLS_IN_A_STEP;
    uint64_t address = root->start;
    for (TrialCell *cell; (cell = next_cell_of(run, root, &address));) *cell = (TrialCell){0};
}

static const Global *constant_of_root(const TrialRoot *root) {
    const Global *global = root->kind == ORIGIN_GLOBAL ? (const Global *)root->value : NULL;
    return global && global->is_constant ? global : NULL;
}

/* When the outside world last set the root's bytes. */
static uint32_t epoch_of(const Rehearsal *run, const TrialRoot *root) {
    return root->kind == ORIGIN_LOCAL ? root->epoch : constant_of_root(root) ? 0 : run->changed_at;
}

static bool is_given(const TrialRoot *root) {
    const Global *constant = constant_of_root(root);
    return root->kind == ORIGIN_LOCAL ? root->is_filled
                                      : !constant || !global_has_final_initializer(constant);
}

static uint64_t question_of(const TrialRoot *root, uint64_t address) {
    return root->kind == ORIGIN_LOCAL ? root->question + (address - root->start) : address;
}

static TrialCell *current_cell(Rehearsal *run, uint32_t id, uint64_t address) {
    TrialRoot root = *trial_root(run->trial, id);
    TrialCell *cell = trial_cell(run->trial->arena, &run->cells, address);
    uint32_t epoch = epoch_of(run, &root);
    if (cell->era > epoch) return cell;
    *cell = (TrialCell){.era = run->epoch + 1};
    Term byte;
    Bits bits;
    if (is_given(&root)) {
        cell->given = trial_given(run->trial, epoch, address, question_of(&root, address));
        cell->value = cell->given->value;
        cell->mask = UINT8_MAX;
    } else if (root.kind == ORIGIN_GLOBAL &&
               flat_initial_byte(&run->flat, as_global(root.value), address - root.start, &byte) &&
               term_is_constant(run->flat.terms, byte, &bits)) {
        cell->value = (uint8_t)bits.word;
        cell->mask = UINT8_MAX;
    }
    return cell;
}

static Reach reach_of(Rehearsal *run, const Value *pointer, uint64_t size, uint64_t align, bool writes) {
    Reach reach = {0};
    uint32_t id = rehearsal_scalar(run, pointer, &reach.address).root;
    if (!id && !run->has_stopped) id = rehearsal_root_at(run, reach.address);
    run->trial->steps += size / BYTES_IN_A_STEP;
    bool is_there = !run->has_stopped && !run->flat.unsupported && size <= TRIAL_LONGEST_TRANSFER &&
                    run->trial->steps <= run->trial->most_steps && reach.address % align == 0 &&
                    rehearsal_extend(run, id, reach.address, size);
    const TrialRoot *root = is_there ? trial_root(run->trial, id) : NULL;
    if (root && !root->is_dead && !(root->value && as_function(root->value)) &&
        !(writes && constant_of_root(root)))
        reach.root = id;
    else
        rehearsal_stop(run);
    return reach;
}

/* A drawer answers for bytes that nothing has asked for yet, now that their type is known. */
static void draw_lane(Rehearsal *run, const Instruction *inst, Reach reach, const LaneShape *shape) {
    const TrialRoot *root = trial_root(run->trial, reach.root);
    uint64_t address = reach.address + shape->bit_offset / 8;
    uint32_t epoch = epoch_of(run, root), size = (shape->width + 7) / 8;
    if (!run->trial->answers->drawer || shape->bit_offset % 8 || !is_given(root)) return;
    for (uint32_t i = 0; i < size; i++) {
        const TrialCell *cell = trial_find_cell(&run->cells, address + i);
        if ((cell && cell->era > epoch) ||
            trial_has_byte(run->trial->answers, epoch, question_of(root, address + i)))
            return;
    }
    uint64_t question = question_of(root, address);
    Bits bits = rehearsal_drawn(run, shape, &(Pledges){.load = inst}, false);
    trial_put_bytes(run->trial->answers, epoch, question, bits_zext(&run->scratch, bits, 8 * size));
}

/* The root that eight cells were stored with, if they hold one pointer; otherwise 0. */
static uint32_t stored_root(TrialCell *const *cells) {
    for (uint32_t i = 0; i < POINTER_SIZE; i++)
        if (!cells[i] || cells[i]->root != cells[0]->root || cells[i]->piece != i) return 0;
    return cells[0]->root;
}

static uint32_t loaded_root(Rehearsal *run, TrialCell *const *cells, uint64_t address) {
    if (stored_root(cells)) return cells[0]->root;
    if (cells[0]->given && cells[0]->given->root) return cells[0]->given->root;
    uint32_t root = rehearsal_root_at(run, address);
    for (uint32_t i = 0; i < POINTER_SIZE; i++)
        if (cells[i]->given && !cells[i]->given->root) cells[i]->given->root = root;
    return root;
}

static FlatLane loaded_lane(Rehearsal *run, TrialCell *const *cells, const LaneShape *shape) {
    Terms *t = run->flat.terms;
    uint64_t *words = NEW_ARRAY(&run->scratch, uint64_t, bits_word_count(shape->width));
    bool is_known = true;
    for (uint32_t bit = 0, size; bit < shape->width; bit += size) {
        uint64_t at = shape->bit_offset + bit;
        size = at % 8 || shape->bit_offset % 8 || shape->width - bit < 8 ? 1 : 8;
        uint32_t mask = ((1U << size) - 1) << at % 8;
        is_known &= (cells[at / 8]->mask & mask) == mask;
        words[bit / 64] |= (uint64_t)((cells[at / 8]->value & mask) >> at % 8) << bit % 64;
    }
    /* It may be poison too. */
    if (!is_known)
        return (FlatLane){.bits = term_variable(t, "open", shape->width, 0),
                          .poison = term_variable(t, "open", 1, 0)};
    uint32_t root =
        shape->type->kind == TYPE_POINTER ? loaded_root(run, cells + shape->bit_offset / 8, words[0]) : 0;
    return rehearsal_lane(
        run, bits_from_words(&run->scratch, shape->width, words, bits_word_count(shape->width)), root);
}

/* A code generator takes the spare bits of an odd width to be as its own stores leave them. */
static void check_spare_bits(Rehearsal *run, TrialCell *const *cells, const LaneShapes *shapes,
                             uint32_t lane) {
    uint64_t end = shapes->items[lane].bit_offset + shapes->items[lane].width;
    if (end % 8 == 0 || (lane + 1 < shapes->count && shapes->items[lane + 1].bit_offset == end)) return;
    if (cells[end / 8]->value >> end % 8) rehearsal_stop(run);
}

FlatValue rehearsal_load(Rehearsal *run, const Instruction *inst, const Value *pointer, const Type *type) {
    LaneShapes shapes = flat_shapes(&run->flat, type);
    uint64_t size = layout_store_size(&run->flat.module->layout, type);
    Reach reach = shapes.count ? reach_of(run, pointer, size, inst->align, false) : (Reach){0};
    if (!reach.root) return (FlatValue){0};
    FOR_EACH (shape, &shapes) draw_lane(run, inst, reach, shape);
    TrialCell **cells = NEW_ARRAY(&run->scratch, TrialCell *, size);
    for (uint64_t i = 0; i < size; i++) cells[i] = current_cell(run, reach.root, reach.address + i);
    FlatLane *lanes = NEW_ARRAY(&run->scratch, FlatLane, shapes.count);
    for (uint32_t i = 0; i < shapes.count; i++) {
        lanes[i] = loaded_lane(run, cells, &shapes.items[i]);
        check_spare_bits(run, cells, &shapes, i);
    }
    return (FlatValue){lanes, shapes.count};
}

static void write_cells(Rehearsal *run, Reach reach, const TrialCell *cells, uint64_t size) {
    bool is_local = trial_is_local(run->trial, reach.root);
    for (uint64_t i = 0; i < size; i++) {
        TrialCell *cell = trial_cell(run->trial->arena, &run->cells, reach.address + i);
        if (!is_local && !cell->is_dirty) VEC_PUSH(run->trial->arena, &run->dirty, reach.address + i);
        *cell = cells[i];
        cell->is_dirty = !is_local;
        cell->era = run->epoch + 1;
    }
}

void rehearsal_store(Rehearsal *run, const Instruction *inst, const Value *pointer, const Type *type,
                     FlatValue value) {
    LaneShapes shapes = flat_shapes(&run->flat, type);
    uint64_t size = layout_store_size(&run->flat.module->layout, type);
    Reach reach = shapes.count ? reach_of(run, pointer, size, inst->align, true) : (Reach){0};
    if (!reach.root) return;
    TrialCell *cells = NEW_ARRAY(&run->scratch, TrialCell, size);
    for (uint32_t i = 0; i < shapes.count; i++) {
        const LaneShape *shape = &shapes.items[i];
        Bits bits;
        if (!rehearsal_knows(run, value.lanes[i], &bits)) continue;
        for (uint32_t bit = 0, step; bit < shape->width; bit += step) {
            uint64_t at = shape->bit_offset + bit;
            step = at % 8 || shape->width - bit < 8 ? 1 : 8;
            TrialCell *cell = &cells[at / 8];
            cell->value |= (uint8_t)(bits_extract(NULL, bits, bit, step).word << at % 8);
            cell->mask |= (uint8_t)(((1U << step) - 1) << at % 8);
            cell->root = shape->type->kind == TYPE_POINTER ? value.lanes[i].root : 0;
            cell->piece = (uint8_t)(bit / 8);
        }
    }
    write_cells(run, reach, cells, size);
}

void rehearsal_transfer(Rehearsal *run, const Instruction *call, bool is_fill) {
    uint64_t size;
    rehearsal_scalar(run, inst_operand(call, 2), &size);
    if (!size) return;
    Reach to = reach_of(run, inst_operand(call, 0), size, 1, true);
    Reach from = is_fill ? to : reach_of(run, inst_operand(call, 1), size, 1, false);
    if (run->has_stopped) return;
    Bits fill = {0};
    bool is_known =
        is_fill && rehearsal_knows(run, flat_operand(&run->flat, inst_operand(call, 1)).lanes[0], &fill);
    TrialCell filler = {.value = is_known ? (uint8_t)bits_word(fill, 0) : 0,
                        .mask = is_known ? UINT8_MAX : 0};
    TrialCell *cells = NEW_ARRAY(&run->scratch, TrialCell, size);
    for (uint64_t i = 0; i < size; i++)
        cells[i] = is_fill ? filler : *current_cell(run, from.root, from.address + i);
    write_cells(run, to, cells, size);
}

ExposedLocal *rehearsal_expose(Rehearsal *run, TrialMark *mark, uint32_t local) {
    FOR_EACH (exposed, &mark->locals)
        if (exposed->root == local) return exposed;
    VEC_PUSH(run->trial->arena, &mark->locals,
             (ExposedLocal){.root = local, .was_captured = trial_root(run->trial, local)->is_captured});
    return &mark->locals.items[mark->locals.count - 1];
}

static void show_cell(Rehearsal *run, TrialMark *mark, ExpectedBytes *bytes, uint64_t address,
                      const TrialCell *cell) {
    ExpectedByte byte = {address, cell->value, cell->mask, 0};
    const TrialRoot *root = cell->root ? trial_root(run->trial, cell->root) : NULL;
    if (root && root->kind >= ORIGIN_LOCAL) {
        TrialCell *cells[POINTER_SIZE];
        for (uint32_t i = 0; i < POINTER_SIZE; i++) cells[i] = trial_find_cell(&run->cells, address + i);
        byte = (ExpectedByte){.address = address};
        if (root->kind == ORIGIN_LOCAL && !root->is_dead && stored_root(cells)) {
            for (uint32_t i = 0; i < POINTER_SIZE; i++) byte.value |= (uint64_t)cells[i]->value << 8 * i;
            byte.mask = UINT8_MAX;
            byte.local = cell->root;
            rehearsal_expose(run, mark, cell->root);
        }
    }
    VEC_PUSH(run->trial->arena, bytes, byte);
}

void rehearsal_show_memory(Rehearsal *run, TrialMark *mark) {
    mark->shows_memory = true;
    FOR_EACH (address, &run->dirty) {
        TrialCell *cell = trial_find_cell(&run->cells, *address);
        cell->is_dirty = false;
        show_cell(run, mark, &mark->memory, *address, cell);
    }
    run->dirty.count = 0;
}

ExpectedBytes rehearsal_show_copy(Rehearsal *run, TrialMark *mark, const Value *pointer, uint64_t size) {
    ExpectedBytes bytes = {0};
    Reach reach = size ? reach_of(run, pointer, size, 1, false) : (Reach){0};
    for (uint64_t i = 0; reach.root && i < size; i++) current_cell(run, reach.root, reach.address + i);
    for (uint64_t i = 0; reach.root && i < size; i++) {
        show_cell(run, mark, &bytes, reach.address + i, current_cell(run, reach.root, reach.address + i));
        bytes.items[i].address = i;
    }
    return bytes;
}

void rehearsal_show_locals(Rehearsal *run, TrialMark *mark) {
    for (uint32_t i = 0; i < mark->locals.count; i++) {
        const TrialRoot *root = trial_root(run->trial, mark->locals.items[i].root);
        ExpectedBytes bytes = {0};
        uint64_t address = root->start;
        for (const TrialCell *cell; (cell = next_cell_of(run, root, &address)); address++)
            if (cell->mask) show_cell(run, mark, &bytes, address, cell);
        run->trial->steps += bytes.count / BYTES_IN_A_STEP;
        mark->locals.items[i].bytes = bytes;
    }
}

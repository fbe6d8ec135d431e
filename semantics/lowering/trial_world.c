/* semantics/lowering/trial_world.c: what both sides of a trial are given, and where things lie. */
#include "semantics/lowering/trial_record.h"

#include <stdlib.h>

enum { ADDRESS_BITS = 47, FUNCTION_ALIGN = 16, UNKNOWN_SIZE = 256 };

static uint64_t key_of(uint32_t epoch, uint64_t address) { return (uint64_t)epoch << ADDRESS_BITS ^ address; }

bool trial_has_byte(const TrialAnswers *answers, uint32_t epoch, uint64_t address) {
    return intmap_get(&answers->bytes, key_of(epoch, address)) != 0;
}

uint8_t trial_byte(TrialAnswers *answers, uint32_t epoch, uint64_t address) {
    uint64_t known = intmap_get(&answers->bytes, key_of(epoch, address));
    if (known) return (uint8_t)(known - 1);
    uint8_t value = answers->input->byte(answers->input->context, epoch, address);
    intmap_put(answers->arena, &answers->bytes, key_of(epoch, address), value + 1U);
    return value;
}

void trial_put_bytes(TrialAnswers *answers, uint32_t epoch, uint64_t address, Bits bits) {
    for (uint32_t i = 0; i < bits.width / 8; i++)
        intmap_put(answers->arena, &answers->bytes, key_of(epoch, address + i),
                   bits_extract(NULL, bits, 8 * i, 8).word + 1);
}

static Bits *register_answer(TrialAnswers *answers, uint32_t epoch, X86Register reg) {
    Bits *file = intmap_get_pointer(&answers->registers, epoch);
    if (!file) {
        file = NEW_ARRAY(answers->arena, Bits, X86_REGISTER_COUNT);
        intmap_put_pointer(answers->arena, &answers->registers, epoch, file);
    }
    if (!file[reg].width)
        file[reg] = bits_zext(answers->arena,
                              answers->input->reg(answers->input->context, answers->arena, epoch, reg),
                              x86_register_width(reg));
    return &file[reg];
}

Bits trial_register(TrialAnswers *answers, uint32_t epoch, X86Register reg) {
    return *register_answer(answers, epoch, reg);
}

bool trial_unwinds(TrialAnswers *answers, uint32_t epoch) {
    if (!answers->input->unwinds) return false;
    if (!intmap_get(&answers->fates, epoch))
        intmap_put(answers->arena, &answers->fates, epoch,
                   1U + answers->input->unwinds(answers->input->context, epoch));
    return intmap_get(&answers->fates, epoch) == 2;
}

static uint64_t stack_address(const AbiPiece *piece) { return TRIAL_RSP + 8 + piece->offset; }

/* The register, or the bytes of the stack, that hold `width` bits of the piece. */
static Bits holder_of(TrialAnswers *answers, uint32_t epoch, const AbiPiece *piece, uint32_t width) {
    if (piece->place == PLACE_REGISTER) return trial_register(answers, epoch, piece->reg);
    Bits bits = {8, {trial_byte(answers, epoch, stack_address(piece))}};
    while (bits.width < piece->register_bit + width)
        bits =
            bits_concat(answers->arena,
                        (Bits){8, {trial_byte(answers, epoch, stack_address(piece) + bits.width / 8)}}, bits);
    return bits;
}

Bits trial_piece(TrialAnswers *answers, uint32_t epoch, const AbiPiece *piece) {
    return bits_extract(answers->arena, holder_of(answers, epoch, piece, piece->width), piece->register_bit,
                        piece->width);
}

Bits trial_extended(Arena *arena, const AbiPiece *piece, Bits bits) {
    if (piece->extended_width <= piece->width) return bits;
    return (piece->is_signed ? bits_sext : bits_zext)(arena, bits, piece->extended_width);
}

void trial_put_piece(TrialAnswers *answers, uint32_t epoch, const AbiPiece *piece, Bits bits) {
    Arena *arena = answers->arena;
    bits = trial_extended(arena, piece, bits);
    Bits holder = holder_of(answers, epoch, piece, bits.width);
    Bits change = bits_xor(arena, bits, bits_extract(arena, holder, piece->register_bit, bits.width));
    holder =
        bits_xor(arena, holder, bits_shl(arena, bits_zext(arena, change, holder.width), piece->register_bit));
    if (piece->place == PLACE_REGISTER)
        *register_answer(answers, epoch, piece->reg) = holder;
    else
        trial_put_bytes(answers, epoch, stack_address(piece), holder);
}

GivenByte *trial_given(Trial *trial, uint32_t epoch, uint64_t address, uint64_t question) {
    GivenByte *given = intmap_get_pointer(&trial->given_at, key_of(epoch, address));
    if (given) return given;
    given = NEW(trial->arena, GivenByte);
    *given =
        (GivenByte){.address = address, .epoch = epoch, .value = trial_byte(trial->answers, epoch, question)};
    intmap_put_pointer(trial->arena, &trial->given_at, key_of(epoch, address), given);
    VEC_PUSH(trial->arena, &trial->given, given);
    return given;
}

enum { GLOBAL_SPACE = TRIAL_SECTIONS - TRIAL_GLOBALS };

/* Each global has an equal share of the space. */
static uint64_t room_of_globals(const Module *module) {
    uint64_t room = GLOBAL_SPACE;
    while (room * module->globals.count > GLOBAL_SPACE) room /= 2;
    return room;
}

static uint64_t align_of(const Subject *subject, const Global *global) {
    uint64_t align = global->align;
    if (global->value.kind != VALUE_VARIABLE || !global->value_type->is_sized)
        return align > FUNCTION_ALIGN ? align : FUNCTION_ALIGN;
    if (!align) align = layout_variable_align(&global->module->layout, global->value_type);
    const AsmSymbol *symbol = symbol_of_global(subject->lowering->symbols, global);
    return symbol && symbol->kind == SYMBOL_DATA && symbol->align > align ? symbol->align : align;
}

/* It has no more alignment than it is sure to have. */
uint64_t trial_address(const Subject *subject, const Global *global) {
    while (global->value.kind == VALUE_ALIAS && global_has_final_initializer(global) &&
           as_global(global->initializer))
        global = as_global(global->initializer);
    uint64_t room = room_of_globals(global->module), align = align_of(subject, global);
    uint64_t first = global->is_thread_local ? TRIAL_THREAD_POINTER - GLOBAL_SPACE : TRIAL_GLOBALS;
    return first + global->value.index * room + (align < room ? align : 0);
}

const Global *trial_global_at(const Subject *subject, uint64_t address) {
    const Module *module = subject->lowering->module;
    bool is_of_thread = address >= TRIAL_LOWEST_ADDRESS;
    uint64_t offset = address - (is_of_thread ? TRIAL_THREAD_POINTER - GLOBAL_SPACE : TRIAL_GLOBALS);
    if (offset >= GLOBAL_SPACE) return NULL;
    uint64_t index = offset / room_of_globals(module);
    const Global *global = index < module->globals.count ? module->globals.items[index] : NULL;
    return global && global->is_thread_local == is_of_thread ? global : NULL;
}

uint64_t trial_global_size(const Subject *subject, const Global *global) {
    if (attachments_find(&global->metadata, STR("absolute_symbol"))) return 0;
    if (global->value.kind != VALUE_VARIABLE) return global->value.kind == VALUE_FUNCTION;
    const Type *type = global->value_type;
    uint64_t size = type->is_sized ? layout_alloc_size(&global->module->layout, type) : 0;
    if (!size && !global->initializer) size = UNKNOWN_SIZE;
    uint64_t half = room_of_globals(global->module) / 2;
    return size < half && align_of(subject, global) <= half ? size : 0;
}

uint32_t trial_new_root(Trial *trial, TrialRoot root) {
    VEC_PUSH(trial->arena, &trial->roots, root);
    return trial->roots.count;
}

uint32_t trial_root_of_global(Trial *trial, const Global *global) {
    uint32_t root = (uint32_t)intmap_get(&trial->global_roots, global->value.index);
    if (root) return root;
    uint64_t start = trial_address(trial->subject, global);
    const Global *holder = trial_global_at(trial->subject, start);
    if (holder && holder != global)
        root = trial_root_of_global(trial, holder);
    else
        root = trial_new_root(trial, (TrialRoot){.kind = ORIGIN_GLOBAL,
                                                 .value = &global->value,
                                                 .start = start,
                                                 .end = start + trial_global_size(trial->subject, global)});
    intmap_put(trial->arena, &trial->global_roots, global->value.index, root);
    return root;
}

static int by_start(const void *a, const void *b) {
    const TrialExtent *x = a, *y = b;
    return x->start != y->start ? (x->start > y->start ? 1 : -1) : (x->root > y->root) - (x->root < y->root);
}

void trial_merge_extents(Trial *trial) {
    for (uint32_t i = 1; i <= trial->roots.count; i++) {
        const TrialRoot *root = trial_root(trial, i);
        if (root->kind <= ORIGIN_GIFT && root->start < root->end)
            VEC_PUSH(trial->arena, &trial->extents, (TrialExtent){root->start, root->end, i, 1});
    }
    if (!trial->extents.count) return;
    qsort(trial->extents.items, trial->extents.count, sizeof(TrialExtent), by_start);
    TrialExtent *last = trial->extents.items;
    for (uint32_t i = 1; i < trial->extents.count; i++) {
        TrialExtent next = trial->extents.items[i];
        if (next.start >= last->end) {
            *++last = next;
            continue;
        }
        if (next.end > last->end) last->end = next.end;
        if (trial_root(trial, next.root)->kind == ORIGIN_GIFT) last->root = next.root;
        last->root_count++;
    }
    trial->extents.count = (uint32_t)(last - trial->extents.items) + 1;
}

const TrialExtent *trial_extent_after(const Trial *trial, uint64_t address) {
    uint32_t low = 0, high = trial->extents.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (trial->extents.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < trial->extents.count ? &trial->extents.items[low] : NULL;
}

TrialCell *trial_find_cell(const TrialCells *cells, uint64_t address) {
    uint64_t number = address / CELLS_IN_A_BLOCK;
    TrialCell *block = cells->last && cells->last_number == number
                           ? cells->last
                           : intmap_get_pointer(&cells->blocks, number);
    return block ? &block[address % CELLS_IN_A_BLOCK] : NULL;
}

TrialCell *trial_cell(Arena *arena, TrialCells *cells, uint64_t address) {
    TrialCell *cell = trial_find_cell(cells, address);
    cells->last_number = address / CELLS_IN_A_BLOCK;
    cells->last = cell ? cell - address % CELLS_IN_A_BLOCK : NEW_ARRAY(arena, TrialCell, CELLS_IN_A_BLOCK);
    if (!cell) intmap_put_pointer(arena, &cells->blocks, cells->last_number, cells->last);
    return &cells->last[address % CELLS_IN_A_BLOCK];
}

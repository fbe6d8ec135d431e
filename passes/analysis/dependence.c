#include "passes/analysis/dependence.h"

#include "passes/edit/debug.h"
#include "passes/edit/variable.h"

enum { BLOCK_BUDGET = 64, WRITER_BUDGET = 256, PATHS_BUDGET = 1024 };

Instruction *last_writer(Editor *ed, Place place, const Instruction *position) {
    for (uint32_t budget = WRITER_BUDGET; budget; budget--) {
        const Block *before = position->previous ? NULL : only_predecessor(ed, position->block);
        Instruction *inst = before ? before->last : position->previous;
        if (!inst || effect_on(ed, inst, place) & ACCESS_WRITE) return inst;
        position = inst;
    }
    return NULL;
}

static bool is_plain_number(const Type *type) {
    return is_byte_integer(type) || (type->kind >= TYPE_HALF && type->kind <= TYPE_DOUBLE);
}

bool are_interchangeable(const Type *a, const Type *b) {
    return a == b || (is_plain_number(a) && is_plain_number(b) && a->width == b->width);
}

Value *filled_value(Editor *ed, const Instruction *fill, const Type *type) {
    Bits byte;
    if (!is_bits(operand(fill, 1), &byte)) return NULL;
    if (type->kind == TYPE_POINTER)
        return bits_is_zero(byte) && !type->address_space ? zero_of(ed, type) : NULL;
    if (!is_plain_number(type)) return NULL;
    Bits bits = byte;
    while (bits.width < type->width) bits = bits_concat(ed->arena, bits, byte);
    return bits_constant(ed, type, bits);
}

Value *make_bytes_of(Editor *ed, Instruction *at, Value *whole, uint64_t offset, const Type *type) {
    int64_t shift = shift_of_bytes(ed, width_of(whole) / 8, offset, type->width / 8);
    if (shift) whole = make_binary(ed, at, OP_LSHR, 0, whole, int_constant(ed, whole->type, shift));
    return make_cast(ed, at, OP_BITCAST, 0,
                     make_cast(ed, at, OP_TRUNC, 0, whole, type_integer(ed->types, type->width)), type);
}

typedef struct {
    Editor *ed;
    Instruction *load;
    Place place;
    Address address;
    uint32_t budget;
} Search;

/* What a block leaves in the place. With neither a value nor an obstacle, it leaves it alone. */
typedef struct {
    Block *block;
    Value *value;
    uint64_t offset; /* of the place within the value */
    bool is_loaded, is_blocked;
} Supply;

static Supply supply_by(const Search *search, Instruction *inst) {
    Editor *ed = search->ed;
    const Type *type = search->load->value.type;
    Supply supply = {.block = inst->block};
    bool starts_life = inst->opcode == OP_ALLOCA
                           ? &inst->value == object_of(search->place.pointer)
                           : inst_intrinsic(inst) == INTRINSIC_LIFETIME_START &&
                                 as_op(marked_pointer(inst), OP_ALLOCA) &&
                                 marked_pointer(inst) == object_of(search->place.pointer);
    if (starts_life) {
        supply.value = undef_of(ed, type);
    } else if (inst->opcode == OP_LOAD && is_plain_access(inst)) {
        /* A wider load is poison as soon as any of its bytes is, so it tells nothing of the others. */
        supply.is_loaded = are_interchangeable(inst->value.type, type) &&
                           covers(ed, accessed_place(ed, inst), search->place, &supply.offset);
        if (supply.is_loaded) supply.value = &inst->value;
    } else if (covers(ed, written_place(ed, inst), search->place, &supply.offset)) {
        const Type *stored = operand(inst, 0)->type;
        if (is_fill(inst)) supply.value = filled_value(ed, inst, type);
        if (inst->opcode == OP_STORE &&
            (are_interchangeable(stored, type) || (is_byte_integer(stored) && is_plain_number(type))))
            supply.value = operand(inst, 0);
    }
    supply.is_blocked = !supply.value && (is_made_from(&search->address, &inst->value) ||
                                          effect_on(ed, inst, search->place) & ACCESS_WRITE);
    return supply;
}

static Supply supply_up_from(Search *search, Instruction *last) {
    for (Instruction *inst = last; inst; inst = inst->previous) {
        if (!search->budget) return (Supply){.is_blocked = true};
        search->budget -= !is_debug_intrinsic(inst);
        Supply supply = supply_by(search, inst);
        if (supply.value || supply.is_blocked) return supply;
    }
    return (Supply){0};
}

static Value *supplied_value(const Search *search, Supply supply, Instruction *at) {
    const Type *type = search->load->value.type;
    if (supply.is_loaded) keep_common_promises(search->ed, (Instruction *)supply.value, search->load);
    if (are_interchangeable(supply.value->type, type))
        return make_cast(search->ed, at, OP_BITCAST, 0, supply.value, type);
    return make_bytes_of(search->ed, at, supply.value, supply.offset, type);
}

Value *loaded_constant(Editor *ed, const Instruction *load) {
    int64_t offset;
    const Value *contents = constant_contents(constant_base(ed, operand(load, 0), &offset));
    return contents && offset >= 0 ? fold_load(ed, contents, (uint64_t)offset, load->value.type) : NULL;
}

static Value *supplied_on_all_paths(Search *search) {
    Editor *ed = search->ed;
    Instruction *load = search->load;
    VEC(Supply) supplies = {0};
    IntMap seen = {0};
    BlockList pending = predecessors_of(ed, load->block);
    if (!pending.count) return NULL;
    while (pending.count) {
        Block *block = pending.items[--pending.count];
        if (!cfg_is_reachable(cfg_of(ed), block) || !set_add(ed->arena, &seen, block)) continue;
        Supply supply = supply_up_from(search, block->last);
        BlockList froms = predecessors_of(ed, block);
        if (supply.is_blocked || (!supply.value && !froms.count)) return NULL;
        if (supply.value) VEC_PUSH(ed->arena, &supplies, supply);
        for (uint32_t i = 0; !supply.value && i < froms.count; i++)
            VEC_PUSH(ed->arena, &pending, froms.items[i]);
    }
    Variable contents = {.ed = ed, .model = &load->value, .type = load->value.type};
    FOR_EACH (supply, &supplies)
        if (supply->value != &load->value)
            variable_define(&contents, supply->block, supplied_value(search, *supply, supply->block->last));
    return variable_at_start(&contents, load->block);
}

static Value *loaded_value(Editor *ed, Instruction *load, bool leaves_block) {
    Value *constant = loaded_constant(ed, load);
    if (constant) return constant;
    Search search = {ed, load, accessed_place(ed, load), address_of(ed, operand(load, 0)),
                     leaves_block ? PATHS_BUDGET : BLOCK_BUDGET};
    Supply supply = supply_up_from(&search, load->previous);
    if (supply.value) return supplied_value(&search, supply, load);
    return leaves_block && !supply.is_blocked ? supplied_on_all_paths(&search) : NULL;
}

Value *loaded_in_block(Editor *ed, Instruction *load) { return loaded_value(ed, load, false); }

Value *loaded_on_all_paths(Editor *ed, Instruction *load) { return loaded_value(ed, load, true); }

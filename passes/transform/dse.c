/* passes/transform/dse.c: erases the stores that nothing can read, and those that change nothing. */
#include "passes/analysis/dependence.h"
#include "passes/analysis/loops.h"
#include "passes/transform/passes.h"

enum { WALK_BUDGET = 1024, MAX_TRACKED_BYTES = 64 };

/* Follows every path from one store. */
typedef struct {
    Editor *ed;
    Place place;
    const Value *object;
    bool is_unseen_on_unwind;
    uint32_t budget;
} Walk;

typedef enum { FATE_OPEN, FATE_DEAD, FATE_READ } Fate;

static bool ends_object(const Walk *walk, const Instruction *inst) {
    if (is_lifetime_marker(inst))
        return marked_pointer(inst) == walk->object && as_op(walk->object, OP_ALLOCA);
    return inst->opcode == OP_UNREACHABLE ||
           (inst->opcode == OP_RET && is_dead_on_return(walk->ed, walk->object));
}

/* `overwritten` has a bit for each byte of a small place. */
static bool finishes_overwriting(const Walk *walk, const Instruction *inst, uint64_t *overwritten) {
    Place written = written_place(walk->ed, inst), place = walk->place;
    uint64_t offset;
    if (!written.pointer) return false;
    if (covers(walk->ed, written, place, &offset)) return true;
    if (place.size > MAX_TRACKED_BYTES || !written.size || !covers(walk->ed, place, written, &offset))
        return false;
    *overwritten |= low_mask((uint32_t)written.size) << offset;
    return *overwritten == low_mask((uint32_t)place.size);
}

static Fate fate_from(Walk *walk, const Instruction *first, uint64_t *overwritten) {
    for (const Instruction *inst = first; inst; inst = inst->next) {
        if (!walk->budget-- || effect_on(walk->ed, inst, walk->place) & ACCESS_READ ||
            (may_unwind(inst) && !walk->is_unseen_on_unwind))
            return FATE_READ;
        if (ends_object(walk, inst) || finishes_overwriting(walk, inst, overwritten)) return FATE_DEAD;
        if (inst->opcode == OP_RET) return FATE_READ;
    }
    return FATE_OPEN;
}

static bool is_never_read(Editor *ed, const Instruction *store, Place place) {
    const Value *object = object_of(place.pointer);
    Walk walk = {ed, place, object, is_dead_on_unwind(ed, object) || repeats(ed, FAULT_DSE_IGNORE_UNWIND),
                 WALK_BUDGET};
    uint64_t overwritten = 0;
    Fate fate = fate_from(&walk, store->next, &overwritten);
    /* In another iteration, an address that is computed may be another place. */
    int64_t offset;
    const Instruction *base = as_inst(constant_base(ed, place.pointer, &offset));
    bool may_go_round = base && is_static_alloca(base);
    BlockList open = {0};
    IntMap seen = {0};
    if (fate == FATE_OPEN) VEC_PUSH(ed->arena, &open, store->block);
    for (uint32_t i = 0; i < open.count; i++)
        FOR_EACH_BLOCK (next, successors_of(ed, open.items[i])) {
            if (!may_go_round && is_retreating(ed, open.items[i], next)) return false;
            if (!set_add(ed->arena, &seen, next)) continue;
            uint64_t so_far = overwritten;
            Fate there = fate_from(&walk, next->first, &so_far);
            if (there == FATE_READ) return false;
            if (there == FATE_OPEN) VEC_PUSH(ed->arena, &open, next);
        }
    return fate != FATE_READ;
}

static bool changes_nothing(Editor *ed, const Instruction *store, Place place) {
    Value *value = operand(store, 0);
    const Instruction *load = as_op(value, OP_LOAD), *writer = last_writer(ed, place, store);
    uint64_t offset;
    if (writer && covers(ed, written_place(ed, writer), place, &offset)) {
        const Value *held = writer->opcode == OP_STORE ? operand(writer, 0)
                            : is_fill(writer)          ? filled_value(ed, writer, value->type)
                                                       : NULL;
        if (held && are_equal(held, value)) return true;
    }
    /* The store of any other type also writes padding, or spare bits. */
    return load && (is_byte_integer(value->type) || value->type->kind == TYPE_POINTER) &&
           is_plain_access(load) && load->block == store->block &&
           covers(ed, accessed_place(ed, load), place, &offset) &&
           !(effect_between(ed, load, store, place) & ACCESS_WRITE);
}

void run_dse(Editor *ed) {
    Instructions all = instructions_in_order(ed);
    for (uint32_t i = all.count; i-- > 0;) {
        Instruction *inst = all.items[i];
        Place place = inst->block ? written_place(ed, inst) : (Place){0};
        if (place.pointer && (is_never_read(ed, inst, place) ||
                              (inst->opcode == OP_STORE && changes_nothing(ed, inst, place))))
            erase_with_operands(ed, inst);
    }
}

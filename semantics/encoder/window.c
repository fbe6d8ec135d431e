/* semantics/encoder/window.c: the last few instructions before a value of each side, on unknown operands. The
 * normal form spreads a change over all the summands of its operands, and a window sees it as it was written.
 */
#include "semantics/encoder/internal.h"

enum { SOURCE_DEPTH = 5, TARGET_DEPTH = 8 };

/* How an integer came from others. */
typedef struct {
    const Instruction *inst;
    SymLane operands[LAST_USES];
    uint32_t count;
} Recipe;

typedef struct Recipes {
    IntMap by_lane[SIDE_COUNT];
    IntMap source_bits;
} Recipes;

typedef struct {
    Encoder *e;
    const Recipes *recipes;
    IntMap stand_ins; /* by bits */
    IntMap seen;      /* by lane */
} Window;

static uint64_t lane_key(SymLane lane) { return pair_key(lane.bits.id, lane.poison.id); }

/* 0 for one that has no recipe. */
static uint32_t operands_of(const Instruction *inst) {
    if (inst->value.type->kind != TYPE_INTEGER) return 0;
    Form form = op_info[inst->opcode].form;
    bool is_intrinsic = inst->opcode == OP_CALL && is_lanewise_intrinsic(inst_intrinsic(inst));
    if (!is_intrinsic && form != FORM_BINARY && inst->opcode != OP_ICMP && inst->opcode != OP_SELECT &&
        inst->opcode != OP_TRUNC && inst->opcode != OP_ZEXT && inst->opcode != OP_SEXT)
        return 0;
    uint32_t count = is_intrinsic ? inst->call->argument_count : inst->operands.count;
    for (uint32_t i = 0; i < count; i++)
        if (inst_operand(inst, i)->type->kind != TYPE_INTEGER) return 0;
    return count <= LAST_USES ? count : 0;
}

void window_note(Encoder *e, const Instruction *inst, SymLane result) {
    if (!e->shared->recipes) e->shared->recipes = NEW(e->arena, Recipes);
    Recipes *recipes = e->shared->recipes;
    if (e->side == SIDE_SOURCE) intmap_put(e->arena, &recipes->source_bits, result.bits.id, true);
    Recipe recipe = {.inst = inst, .count = operands_of(inst)};
    if (!recipe.count || term_marks(e->terms, result.bits) ||
        intmap_get(&recipes->by_lane[e->side], lane_key(result)))
        return;
    for (uint32_t i = 0; i < recipe.count; i++) {
        recipe.operands[i] = e->last_uses[i].lanes[0];
        /* A result that is older than an operand could come to be explained by itself. */
        if (recipe.operands[i].bits.id >= result.bits.id &&
            !term_is_constant(e->terms, recipe.operands[i].bits, NULL))
            return;
    }
    intmap_put_pointer(e->arena, &recipes->by_lane[e->side], lane_key(result),
                       arena_copy(e->arena, &recipe, 1, sizeof recipe));
}

static SymLane follow(Encoder *e, const Recipe *recipe, const SymLane *operands) {
    const Instruction *inst = recipe->inst;
    if (op_info[inst->opcode].form == FORM_BINARY) return encode_binary(e, inst, operands[0], operands[1]);
    if (inst->opcode == OP_ICMP) return encode_compare(e, inst, operands[0], operands[1]);
    if (inst->opcode == OP_SELECT)
        return poisoned_if(e, select_lane(e, operands[0].bits, operands[1], operands[2]), operands[0].poison);
    if (inst->opcode != OP_CALL) return encode_cast(e, inst, operands[0]);
    SymValue arguments[LAST_USES], result;
    for (uint32_t i = 0; i < recipe->count; i++) arguments[i] = single_lane(e, operands[i]);
    encode_integer_intrinsic(e, &(IntrinsicCall){inst, inst_intrinsic(inst), arguments}, &result);
    return result.lanes[0];
}

static SymLane stand_in(Window *w, Term bits) {
    Terms *t = w->e->terms;
    Term variable =
        term_is_constant(t, bits, NULL) ? bits : (Term){(uint32_t)intmap_get(&w->stand_ins, bits.id)};
    if (!variable.id) variable = term_variable(t, "window", term_width(t, bits), 0);
    intmap_put(w->e->arena, &w->stand_ins, bits.id, variable.id);
    return (SymLane){variable, term_bool(t, false), NO_TERM};
}

/* Once the stand-ins have their terms' values, it has the lane's bits, and is poison only if the lane is. */
static SymLane seen_through(Window *w, Side side, SymLane lane, uint32_t depth) {
    Encoder *e = w->e;
    const SymLane *seen = intmap_get_pointer(&w->seen, lane_key(lane));
    if (seen) return *seen;
    const Recipe *recipe = intmap_get_pointer(&w->recipes->by_lane[side], lane_key(lane));
    bool is_shared = intmap_get(side == SIDE_TARGET ? &w->recipes->source_bits : &w->stand_ins, lane.bits.id);
    if (!recipe || !depth || is_shared) return stand_in(w, lane.bits);
    SymLane again = follow(e, recipe, recipe->operands), operands[LAST_USES] = {0};
    if (!term_same(again.bits, lane.bits)) return stand_in(w, lane.bits);
    for (uint32_t i = 0; i < recipe->count; i++)
        operands[i] = seen_through(w, side, recipe->operands[i], depth - 1);
    SymLane result = follow(e, recipe, operands);
    if (!term_same(again.poison, lane.poison)) result.poison = term_bool(e->terms, false);
    intmap_put_pointer(e->arena, &w->seen, lane_key(lane), arena_copy(e->arena, &result, 1, sizeof result));
    return result;
}

bool window_open(Encoder *e, SymLane *source, SymLane *target) {
    Window w = {.e = e, .recipes = e->shared->recipes};
    if (!w.recipes || !intmap_get(&w.recipes->by_lane[SIDE_TARGET], lane_key(*target))) return false;
    /* Nothing runs here, so no division is undefined. */
    Term reached = e->reached;
    e->reached = term_bool(e->terms, false);
    *target = seen_through(&w, SIDE_TARGET, *target, TARGET_DEPTH);
    *source = seen_through(&w, SIDE_SOURCE, *source, SOURCE_DEPTH);
    e->reached = reached;
    return true;
}

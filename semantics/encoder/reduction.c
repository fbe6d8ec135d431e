/* semantics/encoder/reduction.c: guesses that the lanes of the target's vectors hold, between them, one
 * running total of the source. */
#include "semantics/encoder/lap.h"

typedef struct {
    const char *name;
    Opcode opcode;
    Intrinsic extreme; /* if it is a call */
    Binary join, undo;
} Reduction;

static const Reduction reductions[] = {
    {"sum", OP_ADD, .join = term_add, .undo = term_sub},
    {"sum", OP_SUB, .join = term_add, .undo = term_sub},
    {"xor", OP_XOR, .join = term_xor, .undo = term_xor},
    {"and", OP_AND, .join = term_and},
    {"or", OP_OR, .join = term_or},
    {"smax", OP_CALL, .extreme = INTRINSIC_SMAX},
    {"smin", OP_CALL, .extreme = INTRINSIC_SMIN},
    {"umax", OP_CALL, .extreme = INTRINSIC_UMAX},
    {"umin", OP_CALL, .extreme = INTRINSIC_UMIN},
};

/* NULL unless the quantity is a lane of a vector that each iteration joins something new to. */
static const Reduction *reduction_of(const Quantity *q) {
    if (q->holder != HOLDS_VALUE || q->has_like || q->scalar->kind != TYPE_INTEGER ||
        q->inst->opcode != OP_PHI || q->inst->value.type == q->scalar)
        return NULL;
    const Region *cycle = &q->lap->region;
    const Instruction *next = as_instruction(phi_input(cycle, q->inst, true));
    for (size_t i = 0; next && !increment_of(cycle, q->inst).is_known && i < COUNT_OF(reductions); i++)
        if (next->opcode == reductions[i].opcode && inst_intrinsic(next) == reductions[i].extreme)
            return &reductions[i];
    return NULL;
}

static void guess_total(const Reduction *reduction, const Quantities *lanes, const Quantity *total) {
    Quantity *first = lanes->items[0];
    Lap *lap = first->lap;
    Terms *t = lap->e->terms;
    SymLane rest = total->formal, joined = first->formal;
    for (uint32_t i = 1; i < lanes->count; i++) {
        SymLane lane = lanes->items[i]->formal;
        if (reduction->undo) rest.bits = reduction->undo(t, rest.bits, lane.bits);
        joined.bits = reduction->join ? reduction->join(t, joined.bits, lane.bits)
                                      : min_or_max(t, reduction->extreme, joined.bits, lane.bits);
        joined.poison = term_or(t, joined.poison, lane.poison);
    }
    Term holds = term_not(t, joined.poison);
    /* With one lane in the total's terms, the rewriter sees that the two stay equal. */
    if (reduction->undo)
        guess_model(
            first, rest, NULL,
            arena_printf(lap->e->arena, "what the next %u lanes leave of %s", lanes->count - 1, total->name));
    else
        holds = term_and(t, holds, term_eq(t, joined.bits, total->formal.bits));
    Fact *fact = conjecture(lap, term_or(t, total->formal.poison, holds),
                            "the %s of %u lanes from %s on %s %s", reduction->name, lanes->count, first->name,
                            reduction->undo ? "is no more poisonous than" : "refines", total->name);
    if (fact) fact->is_firm = true;
}

static bool are_joined_alike(const Quantity *a, const Quantity *b) {
    return reduction_of(a) == reduction_of(b) && a->inst->value.type == b->inst->value.type;
}

/* A vector holds a total alone, or with those after it where the loop is interleaved. */
void guess_reductions(Lap *lap) {
    for (uint32_t i = 0; i < lap->quantities.count; i++) {
        Quantity *first = lap->quantities.items[i];
        const Reduction *reduction = first->lane ? NULL : reduction_of(first);
        Quantities lanes = {0};
        for (uint32_t j = i; reduction && j < lap->quantities.count; j++) {
            Quantity *q = lap->quantities.items[j];
            if (!are_joined_alike(first, q)) break;
            VEC_PUSH(lap->e->arena, &lanes, q);
            if (j + 1 < lap->quantities.count && lap->quantities.items[j + 1]->inst == q->inst) continue;
            FOR_EACH (total, &lap->partner->quantities)
                if ((*total)->holder == HOLDS_VALUE && types_match((*total)->scalar, first->scalar))
                    guess_total(reduction, &lanes, *total);
        }
    }
}

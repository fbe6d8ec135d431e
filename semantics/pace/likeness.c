#include "semantics/pace/likeness.h"

#include "semantics/pace/address.h"
#include "semantics/pace/algebra.h"
#include "semantics/pace/formula.h"

enum { MAX_DEPTH = 64, MAX_PAIRS = 400 };

typedef struct {
    const Reasoner *reasoner;
    Arena arena;
    IntMap answers; /* by a pair: 1 for no, 2 for yes */
    IntMap partners;
} Descent;

static bool refines(Descent *d, const Symbol *source, const Symbol *target, uint32_t depth);

static bool proves(Descent *d, ClaimKind kind, uint32_t width, const Symbol *source, const Symbol *target) {
    return algebra_proves(d->reasoner, (AlgebraClaim){kind, width, source, target, &d->partners});
}

static uint32_t width_of(const Symbol *symbol) {
    return symbol->kind == SYMBOL_INTEGER ? symbol->bits.width
           : symbol->operation            ? symbol->operation->width
                                          : 0;
}

/* Their operands are then of the same types. */
static bool have_like_operands(const Symbol *source, const Symbol *target) {
    const Operation *a = source->operation, *b = target->operation;
    if (!a || !b || source->count != target->count) return false;
    return a == b || (has_formula(source) && has_formula(target) && a->operand_width == b->operand_width &&
                      (a->opcode == OP_SELECT) == (b->opcode == OP_SELECT) &&
                      (a->opcode != OP_SELECT || a->width == b->width));
}

/* Each pair is tried, since those that do refine become partners. */
static bool operands_refine(Descent *d, const Symbol *source, const Symbol *target, uint32_t depth) {
    bool all_do = true;
    for (uint32_t i = 0; i < source->count && (all_do || has_formula(source)); i++)
        all_do &= refines(d, source->operands[i], target->operands[i], depth);
    return all_do;
}

static bool flags_follow(Descent *d, const Symbol *source, const Symbol *target) {
    Flags added = target->flags & ~source->flags;
    const Operation *operation = source->operation;
    return !added || (added == FLAG_NUW && operation->stride && source->flags & FLAG_NUSW &&
                      proves(d, CLAIM_NOT_NEGATIVE, operation->index_width, source->operands[1], NULL));
}

static bool is_turned_select(Descent *d, const Symbol *source, const Symbol *target, uint32_t depth) {
    return symbol_is(source, OP_SELECT) && source->operation == target->operation &&
           source->operation->operand_width && !target->flags &&
           proves(d, CLAIM_NEGATES, 1, source->operands[0], target->operands[0]) &&
           refines(d, source->operands[1], target->operands[2], depth) &&
           refines(d, source->operands[2], target->operands[1], depth);
}

/* A stride of the source's whose index is known, against a fixed one. */
static bool steps_as_far(Descent *d, const Symbol *source, const Symbol *target, uint32_t depth) {
    const Symbol *moving = anchor_of(source).base;
    if (!moving->operation || !moving->operation->stride) return false;
    const Symbol *index = known_number(d->reasoner, SIDE_SOURCE, moving->operands[1]);
    return index && index != moving->operands[1] &&
           refines(d, with_index(d->reasoner->table, source, moving, index), target, depth);
}

static bool refines_afresh(Descent *d, const Symbol *source, const Symbol *target, uint32_t depth) {
    if (symbol_refines(d->reasoner, source, target)) return true;
    if (!depth--) return false;
    Anchor a = anchor_of(source), b = anchor_of(target);
    if ((a.base != source || b.base != target) && anchor_follows(a, b))
        return refines(d, a.base, b.base, depth);
    if (have_like_operands(source, target) && operands_refine(d, source, target, depth) &&
        source->operation == target->operation && flags_follow(d, source, target))
        return true;
    if (is_turned_select(d, source, target, depth) || steps_as_far(d, source, target, depth)) return true;
    uint32_t width = width_of(source) ? width_of(source) : width_of(target);
    bool is_computed = has_formula(source) || has_formula(target) ||
                       (source->kind == SYMBOL_INTEGER) != (target->kind == SYMBOL_INTEGER);
    return width && is_computed && proves(d, CLAIM_REFINES, width, source, target);
}

static bool refines(Descent *d, const Symbol *source, const Symbol *target, uint32_t depth) {
    if (source == target) return true;
    uint64_t key = pair_key(source->id, target->id), known = intmap_get(&d->answers, key);
    if (known || d->answers.count > MAX_PAIRS) return known == 2;
    bool does = refines_afresh(d, source, target, depth);
    intmap_put(&d->arena, &d->answers, key, 1U + does);
    if (does && target->kind != SYMBOL_INTEGER)
        intmap_put_pointer(&d->arena, &d->partners, target->id, (void *)source);
    return does;
}

bool symbol_refines_by_algebra(const Reasoner *reasoner, const Symbol *source, const Symbol *target) {
    Descent d = {.reasoner = reasoner};
    bool does = refines(&d, source, target, MAX_DEPTH);
    arena_free(&d.arena);
    return does;
}

const Symbol *truth_by_algebra(const Reasoner *reasoner, const Symbol *test) {
    const Symbol *truths[] = {symbol_integer(reasoner->table, bits_from_u64(NULL, 1, 0)),
                              symbol_integer(reasoner->table, bits_from_u64(NULL, 1, 1))},
                 *found = NULL;
    Descent d = {.reasoner = reasoner};
    /* Most often it is the test that the source has just branched on, or the opposite one. */
    const Fact *newest = reasoner->facts;
    if (newest && !newest->differs && newest->number->bits.width == 1) {
        if (refines(&d, newest->subject, test, MAX_DEPTH))
            found = newest->number;
        else if (proves(&d, CLAIM_NEGATES, 1, newest->subject, test))
            found = truths[!newest->number->bits.word];
    }
    for (size_t i = 0; !found && i < COUNT_OF(truths); i++)
        if (proves(&d, CLAIM_REFINES, 1, truths[i], test)) found = truths[i];
    arena_free(&d.arena);
    return found;
}

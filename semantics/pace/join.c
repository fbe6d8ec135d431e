#include "semantics/pace/join.h"

enum { MAX_KEPT = 160, MAX_DEPTH = 512 };

typedef struct {
    SymbolTable *table;
    Arena scratch;
    IntMap joined, images; /* by a pair; and for each old symbol, the first that it met */
    uint64_t work;
    bool has_weakened;
} Join;

static const Symbol *joined(Join *join, const Symbol *old, const Symbol *new, uint32_t depth) {
    if (old == new && old->kind != SYMBOL_VARIABLE && !old->operation) return old;
    const Symbol *result = intmap_get_pointer(&join->joined, pair_key(old->id, new->id));
    if (result) return result;
    join->work++;
    bool is_first = !intmap_get(&join->images, old->id);
    if (is_first) intmap_put_pointer(&join->scratch, &join->images, old->id, (void *)new);
    if (old->kind == SYMBOL_VARIABLE && is_first) {
        result = old;
    } else if (old->operation && old->operation == new->operation &&
               old->flags == new->flags &&depth < MAX_DEPTH) {
        const Symbol **operands = NEW_ARRAY(&join->scratch, const Symbol *, old->count);
        bool is_same = true;
        for (uint32_t i = 0; i < old->count; i++) {
            operands[i] = joined(join, old->operands[i], new->operands[i], depth + 1);
            is_same &= operands[i] == old->operands[i];
        }
        result = is_same ? old : symbol_apply(join->table, old->operation, old->flags, operands, old->count);
    } else {
        result = symbol_fresh(join->table, SYMBOL_VARIABLE, NULL);
        join->has_weakened = true;
    }
    intmap_put_pointer(&join->scratch, &join->joined, pair_key(old->id, new->id), (void *)result);
    return result;
}

/* Whether the new symbol plays the old one's part. Any guess is sound, since both are then joined. */
static bool corresponds(Join *join, const Symbol *old, const Symbol *new, uint32_t depth) {
    enum { GUESS_DEPTH = 6 };
    join->work++;
    if (intmap_get(&join->joined, pair_key(old->id, new->id))) return true;
    if (!old->operation || old->operation != new->operation || old->flags != new->flags ||
        depth == GUESS_DEPTH)
        return old == new && (old->kind != SYMBOL_VARIABLE || !intmap_get(&join->images, old->id));
    for (uint32_t i = 0; i < old->count; i++)
        if (!corresponds(join, old->operands[i], new->operands[i], depth + 1)) return false;
    return true;
}

static const Content *joined_contents(Join *join, const Content *olds, const Content *news) {
    const Content *list[MAX_KEPT], *result = NULL;
    uint32_t count = 0;
    for (; olds && count < MAX_KEPT; olds = olds->older) list[count++] = olds;
    join->has_weakened |= olds != NULL;
    /* The oldest first, since an address may be a value that was loaded. */
    while (count) {
        const Content *old = list[--count], *new = news;
        while (new && (old->spot.type != new->spot.type || old->spot.sealed != new->spot.sealed ||
                       !corresponds(join, old->spot.address, new->spot.address, 0)))
            new = new->older;
        join->has_weakened |= !new;
        if (!new) continue;
        Spot spot = old->spot;
        spot.address = joined(join, spot.address, new->spot.address, 0);
        if (spot.tag.type &&
            (spot.tag.type != new->spot.tag.type || spot.tag.offset != new->spot.tag.offset)) {
            spot.tag = (TypeTag){0};
            join->has_weakened = true;
        }
        result = contents_with(join->table->arena, result, spot, joined(join, old->value, new->value, 0));
    }
    return result;
}

static const Fact *joined_facts(Join *join, const Fact *olds, const Fact *news) {
    const Fact *result = NULL, **end = &result;
    for (uint32_t i = 0; olds && i < MAX_KEPT; i++, olds = olds->older) {
        const Fact *new = news;
        while (new && (olds->number != new->number || olds->differs != new->differs ||
                       !corresponds(join, olds->subject, new->subject, 0)))
            new = new->older;
        join->has_weakened |= !new;
        if (!new) continue;
        Fact *fact = fact_new(join->table->arena, (Fact){joined(join, olds->subject, new->subject, 0),
                                                         olds->number, olds->differs, NULL});
        *end = fact;
        end = &fact->older;
    }
    join->has_weakened |= olds != NULL;
    return result;
}

bool knowledge_join(SymbolTable *table, Knowledge *known, const Knowledge *arrived, uint64_t *work) {
    Join join = {.table = table};
    for (uint32_t i = 0; i < known->count; i++)
        known->values[i] = joined(&join, known->values[i], arrived->values[i], 0);
    known->contents = joined_contents(&join, known->contents, arrived->contents);
    known->facts = joined_facts(&join, known->facts, arrived->facts);
    arena_free(&join.scratch);
    *work += join.work;
    return join.has_weakened;
}

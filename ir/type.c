#include "ir/type.h"

/* The pairs already found to match. Without them, types that share parts would take exponential time. */
typedef struct {
    Arena arena;
    IntMap pairs;
} Matches;

/* Smaller types are compared faster than they are looked up. */
enum { SMALL_DEPTH = 2, SMALL_COUNT = 16 };

static bool outlines_match(const Type *a, const Type *b) {
    if (a->kind != b->kind || a->width != b->width || a->address_space != b->address_space ||
        a->length != b->length || a->is_scalable != b->is_scalable || a->is_packed != b->is_packed ||
        a->is_opaque != b->is_opaque || a->is_variadic != b->is_variadic ||
        a->members.count != b->members.count || a->numbers.count != b->numbers.count)
        return false;
    for (uint32_t i = 0; i < a->numbers.count; i++)
        if (a->numbers.items[i] != b->numbers.items[i]) return false;
    return a->kind != TYPE_TARGET || str_equal(a->name, b->name);
}

static bool match(Matches *known, const Type *a, const Type *b) {
    if (a == b) return true;
    bool is_remembered = a->members.count > (a->depth > SMALL_DEPTH ? 0 : SMALL_COUNT);
    if (is_remembered && intmap_get(&known->pairs, pair_key(a->id, b->id))) return true;
    if (!outlines_match(a, b) || (a->element && !match(known, a->element, b->element))) return false;
    for (uint32_t i = 0; i < a->members.count; i++)
        if (!match(known, a->members.items[i], b->members.items[i])) return false;
    if (is_remembered) intmap_put(&known->arena, &known->pairs, pair_key(a->id, b->id), 1);
    return true;
}

bool types_match(const Type *a, const Type *b) {
    Matches known = {0};
    bool result = match(&known, a, b);
    arena_free(&known.arena);
    return result;
}

bool type_holds_scalable(const Type *type) { return type->is_scalable || type->holds_scalable; }

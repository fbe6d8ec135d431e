#include "smt/walk.h"

#include "smt/table.h"

#include <assert.h>
#include <stdlib.h>

static void start_walk(Terms *terms) {
    if (++terms->walk) return;
    FOR_EACH (entry, &terms->entries) entry->walk = 0;
    terms->walk = 1;
}

static bool is_wanted(const Terms *terms, Term term, Marks only) {
    return term.id && (!only || entry_of(terms, term)->node.marks & only);
}

static bool was_visited(const Terms *terms, Term term) { return entry_of(terms, term)->walk == terms->walk; }

static void collect(Terms *terms, Term term, Marks only) {
    if (!is_wanted(terms, term, only) || was_visited(terms, term)) return;
    entry_of(terms, term)->walk = terms->walk;
    terms->meter->steps += STEPS_TO_VISIT;
    VEC_PUSH(terms->arena, &terms->walk_stack, term);
}

static int compare_ids(const void *a, const void *b) {
    uint32_t first = ((const Term *)a)->id, second = ((const Term *)b)->id;
    return (first > second) - (first < second);
}

TermList term_cone(Arena *arena, Terms *terms, const Term *roots, uint32_t count, Marks only) {
    enum { SCANS_PER_SORTED_TERM = 16 };
    start_walk(terms);
    TermList *found = &terms->walk_stack;
    for (uint32_t i = 0; i < count; i++) collect(terms, roots[i], only);
    for (uint32_t i = 0; i < found->count; i++) {
        const TermNode *node = &entry_of(terms, found->items[i])->node;
        for (uint32_t j = 0; j < node->operand_count; j++) collect(terms, node->operands[j], only);
    }
    TermList cone = {arena_copy(arena, found->items, found->count, sizeof(Term)), found->count, found->count};
    found->count = 0;
    if (cone.count < terms_count(terms) / SCANS_PER_SORTED_TERM) {
        qsort(cone.items, cone.count, sizeof(Term), compare_ids);
        return cone;
    }
    for (uint32_t id = 1, placed = 0; placed < cone.count; id++)
        if (was_visited(terms, (Term){id})) cone.items[placed++] = (Term){id};
    return cone;
}

uint32_t cone_find(const TermList *cone, Term term) {
    uint32_t place = 0;
    for (uint32_t rest = cone->count; rest > 1; rest -= rest / 2)
        if (cone->items[place + rest / 2].id <= term.id) place += rest / 2;
    return cone->count && term_same(cone->items[place], term) ? place : NOT_IN_CONE;
}

/* NO_TERM if it is not known yet, and then the term is put on the stack. */
static Term demand(Terms *terms, const Substitution *substitution, Marks only, Term term) {
    if (!is_wanted(terms, term, only)) return term;
    if (was_visited(terms, term)) return entry_of(terms, term)->replacement;
    Term replacement = {(uint32_t)intmap_get(substitution, term.id)};
    assert(!replacement.id || width_of(terms, replacement) == width_of(terms, term));
    if (!replacement.id) VEC_PUSH(terms->arena, &terms->walk_stack, term);
    return replacement;
}

/* NO_TERM if an operand must be done first. The arm that an ite no longer takes is never visited. */
static Term replace_operands(Terms *terms, const Substitution *substitution, Marks only, Term term) {
    TermNode node = entry_of(terms, term)->node;
    bool changed = false;
    for (uint32_t i = 0; i < node.operand_count; i++) {
        Term operand = demand(terms, substitution, only, node.operands[i]);
        if (!operand.id) return NO_TERM;
        if ((node.kind == TERM_ITE || node.kind == TERM_WITH_NAN) && i == 0 && is_constant(terms, operand))
            return demand(terms, substitution, only, node.operands[term_is_true(terms, operand) ? 1 : 2]);
        changed |= !term_same(operand, node.operands[i]);
        node.operands[i] = operand;
    }
    return changed ? term_rebuild(terms, term, node.operands) : term;
}

void term_substitute(Terms *terms, const Substitution *substitution, Marks only, Term *roots,
                     uint32_t count) {
    start_walk(terms);
    TermList *stack = &terms->walk_stack;
    for (uint32_t i = 0; i < count; i++) {
        roots[i] = demand(terms, substitution, only, roots[i]);
        while (stack->count) {
            Term term = stack->items[stack->count - 1];
            Term replacement = replace_operands(terms, substitution, only, term);
            if (!replacement.id) continue;
            entry_of(terms, term)->walk = terms->walk;
            entry_of(terms, term)->replacement = replacement;
            if (!--stack->count) roots[i] = replacement;
        }
    }
}

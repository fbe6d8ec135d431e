#include "semantics/pace/contents.h"

#include "semantics/pace/address.h"

enum { MAX_CONTENTS = 96 };

/* Both have been accessed, so neither is poison, and either refines the other only if they are equal. */
static bool have_one_base(const Reasoner *reasoner, Anchor a, Anchor b) {
    return a.base == b.base ||
           (a.base->operation && a.base->operation == b.base->operation &&
            (symbol_refines(reasoner, a.base, b.base) || symbol_refines(reasoner, b.base, a.base)));
}

const Symbol *content_at(const Reasoner *reasoner, const Content *contents, Spot spot) {
    Anchor wanted = anchor_of(spot.address);
    for (uint32_t i = 0; contents && i < MAX_CONTENTS; i++, contents = contents->older, ++*reasoner->work) {
        if (contents->spot.type != spot.type) continue;
        Anchor held = anchor_of(contents->spot.address);
        if (held.offset == wanted.offset && have_one_base(reasoner, held, wanted)) return contents->value;
    }
    return NULL;
}

const Content *contents_with(Arena *arena, const Content *contents, Spot spot, const Symbol *value) {
    return arena_copy(arena, &(Content){spot, value, contents}, 1, sizeof(Content));
}

static const Symbol *root_of(const Symbol *address) {
    while (symbol_is(address, OP_GETELEMENTPTR)) address = address->operands[0];
    return address;
}

static bool is_own_object(const Symbol *root) {
    return root->kind == SYMBOL_OBJECT || symbol_is_spelled(root, VALUE_VARIABLE);
}

static bool roots_differ(const Symbol *a, const Symbol *b) {
    return a != b && ((is_own_object(a) && is_own_object(b)) ||
                      (a->kind == SYMBOL_OBJECT && b->kind == SYMBOL_ARGUMENT) ||
                      (a->kind == SYMBOL_ARGUMENT && b->kind == SYMBOL_OBJECT));
}

static bool are_apart(const Reasoner *reasoner, const Layout *layout, Spot held, Spot written) {
    if (held.sealed != written.sealed) return true;
    if (!written.address) return false;
    if (roots_differ(root_of(held.address), root_of(written.address))) return true;
    if (!written.type) return false;
    Anchor a = anchor_of(held.address), b = anchor_of(written.address);
    if (!have_one_base(reasoner, a, b)) return type_tags_are_apart(held.tag, written.tag);
    uint64_t distance = (uint64_t)(b.offset - a.offset);
    return distance >= layout_store_size(layout, held.type) &&
           -distance >= layout_store_size(layout, written.type);
}

const Content *contents_after_write(const Reasoner *reasoner, const Layout *layout, const Content *contents,
                                    Spot spot) {
    const Content *kept = NULL, **end = &kept;
    for (uint32_t i = 0; contents && i < MAX_CONTENTS; i++, contents = contents->older, ++*reasoner->work) {
        if (!are_apart(reasoner, layout, contents->spot, spot)) continue;
        Content *copy = arena_copy(reasoner->table->arena, &(Content){contents->spot, contents->value, NULL},
                                   1, sizeof *copy);
        *end = copy;
        end = &copy->older;
    }
    return kept;
}

bool is_always_loadable(const Layout *layout, const Symbol *address, const Type *type, uint64_t align) {
    Anchor anchor = anchor_of(address);
    const Instruction *alloca =
        anchor.base->kind == SYMBOL_OBJECT ? (const Instruction *)anchor.base->spellings[SIDE_SOURCE] : NULL;
    return alloca && !alloca->operands.count && !anchor.goes_back && !type->holds_scalable &&
           align <= alloca->align && (uint64_t)anchor.offset % align == 0 &&
           (uint64_t)anchor.offset + layout_store_size(layout, type) <=
               layout_alloc_size(layout, alloca->element_type);
}

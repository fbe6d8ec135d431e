/* semantics/pace/contents.h: what the source's own loads and stores have shown memory to hold. The target has
 * had the same effects, so its memory refines that. */
#pragma once

#include "semantics/pace/fact.h"
#include "semantics/structure/type_tag.h"

/* Some bytes that the source has accessed. */
typedef struct {
    const Symbol *address;
    const Type *type; /* from symbol_type; NULL for any part of the address's object */
    TypeTag tag;
    const Instruction *sealed; /* the alloca that they lie in, if nothing else leads there; or NULL */
} Spot;

typedef struct Content {
    Spot spot;
    const Symbol *value;
    const struct Content *older;
} Content;

/* NULL if it is not known. */
const Symbol *content_at(const Reasoner *reasoner, const Content *contents, Spot spot);
const Content *contents_with(Arena *arena, const Content *contents, Spot spot, const Symbol *value);
/* Those that outlast a write there. With no address, that is a write to anything but a sealed alloca. */
const Content *contents_after_write(const Reasoner *reasoner, const Layout *layout, const Content *contents,
                                    Spot spot);
/* Whether a load there is defined at any time, though it may give poison. */
bool is_always_loadable(const Layout *layout, const Symbol *address, const Type *type, uint64_t align);

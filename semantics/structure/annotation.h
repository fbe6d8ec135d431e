/* semantics/structure/annotation.h: the one table of what each attribute and metadata kind does to a
 * program's meaning, and so in which direction it may change. */
#pragma once

#include "ir/ir.h"

typedef enum {
    ROLE_UNLISTED,  /* may mean anything */
    ROLE_HINT,      /* no meaning */
    ROLE_SETTING,   /* for the ABI or the code generator: it may not change */
    ROLE_PROCESSOR, /* a setting that no run can depend on */
    ROLE_MEANING,   /* changes behaviour in a way that is not modelled */
    /* Promises only add poison or undefined behaviour. They may be dropped, and must be earned. */
    ROLE_MODELLED_PROMISE,
    ROLE_PROGRESS_PROMISE, /* kept by a run that ends */
    ROLE_OTHER_PROMISE,
} Role;

/* Its spelling, or the key of a string attribute. */
Str attr_name(const Attr *attr);
Role attr_role(const Attr *attr);
Role attachment_role(const Attachment *attachment);
/* The node of that name in a loop's metadata, such as "llvm.loop.mustprogress", or NULL. */
const Metadata *loop_property(const Metadata *loop, Str name);

/* These give the `align` that another attribute implies, or an empty set: `sret` unless an `align` stands
 * beside it, and for a result, an `allocalign` operand that is a constant. */
AttrSet alignment_by_sret(Arena *arena, const Layout *layout, const AttrSet *argument);
AttrSet alignment_by_allocalign(Arena *arena, const Instruction *call, uint32_t operand);

/* Whether it calls a debug intrinsic, which has no meaning. */
bool is_debug_call(const Instruction *inst);

static inline bool role_is_promise(Role role) { return role >= ROLE_MODELLED_PROMISE; }

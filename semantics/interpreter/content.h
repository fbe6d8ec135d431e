/* semantics/interpreter/content.h: what a register holds, and what one use of it sees.
 * A pure operation is a rule that gives one lane of its result, and pulls the operands' lanes that it needs.
 * A lane that pulls nothing undef is computed once. Any other is LANE_UNDEF, and the content keeps its recipe
 * to compute that lane anew for each use. So undef is drawn only when something looks at it. */
#pragma once

#include "semantics/interpreter/scenario.h"
#include "semantics/interpreter/shape.h"

typedef struct Cell Cell;
typedef struct Recipe Recipe;
typedef struct Use Use;

/* Its lanes never change, and each has its type's width, even if it is poison. */
typedef struct {
    Lane *lanes;
    uint32_t count;
    Recipe *recipe; /* if a lane is LANE_UNDEF */
} Content;

/* A rule may return any poison lane for a poison result: the width is put right. */
typedef Lane (*Rule)(Use *use, uint32_t lane);
/* For rule_lanewise: `in` holds that lane of each operand, and none is poison. */
typedef Lane (*Kernel)(Use *use, const Lane *in);

/* An attribute or a metadata node that says something of a value. */
typedef struct {
    AttrKind kind;
    const Attr *attr;
    const Attachment *attachment; /* if `attr` is NULL */
    const Value *subject;         /* the value, if it has a name */
} Promise;

struct Recipe {
    Rule rule;
    Kernel kernel;
    const Instruction *inst; /* the operation, which may be a constant expression's */
    const Value *origin;     /* what its poison and its choices are put down to */
    const Shape *shape;
    Content *operands;
    uint32_t operand_count;
    uint32_t depth; /* of the recipes under it */
    Promise promise;
    Cell *cells;   /* that a load read, as many as the shape has bytes */
    Bits *settled; /* for each lane, the choices that all uses share, once they are made */
    uint32_t settled_count;
    const struct FloatRow *float_row;
};

/* `Use use = {.m = m}` is a new use of whatever is pulled through it. */
struct Use {
    Machine *m;
    Recipe *recipe;
    uint32_t lane;            /* that is being computed */
    bool is_probe, met_undef; /* a probe draws nothing, and notes that it would have */
    Lane *known;              /* the lanes so far; the others have no width */
    IntMap inner;             /* by content: the one use that this takes of it */
};

static inline Lane lane_of(Bits bits) { return (Lane){.bits = bits}; }
static inline Lane lane_of_bool(bool value) { return lane_of((Bits){.width = 1, .word = value}); }
static inline bool is_poison(Lane lane) { return lane.state == LANE_POISON; }
static inline Datum datum_of(Content content) { return (Datum){content.lanes, content.count}; }
static inline Content content_of(Datum datum) { return (Content){datum.lanes, datum.count, NULL}; }

/* The recipe is copied if it is needed, but not its operands or cells, which must be in the heap. */
Content content_compute(Machine *m, Recipe *recipe);
/* Takes over lanes of which those that are LANE_UNDEF are undef itself, drawn in the name of `origin`. */
Content content_with_undef(Machine *m, const Shape *shape, Lane *lanes, const Value *origin);
/* Whether its lanes that are LANE_UNDEF are undef itself. */
bool content_is_plain_undef(const Content *content);
Content content_of_lane(Machine *m, Lane lane);
/* The same content, with lanes that may be changed. */
Content content_copy_lanes(Machine *m, Content content);
/* All that one new use sees. */
Datum content_use(Machine *m, Content content);
/* Undefined behaviour, "WHAT poison" or "WHAT undef", unless two uses see the same and no poison. The content
 * then becomes what they saw. */
bool content_require_defined(Machine *m, Content *content, const char *what);

/* Pulls that go through one Use, from one Content object, share their choices. */
Lane use_pull(Use *use, const Content *content, uint32_t lane);
static inline Lane use_operand(Use *use, uint32_t operand, uint32_t lane) {
    return use_pull(use, &use->recipe->operands[operand], lane);
}
/* Shares no choices with any other pull. */
Lane use_operand_anew(Use *use, uint32_t operand, uint32_t lane);
/* Pulls that lane of the first `count` operands, or the only lane of a scalar one. False if one is poison,
 * and `in[0]` is then that. */
bool use_operands(Use *use, uint32_t lane, uint32_t count, Lane *in);
/* Undef bits for the lane that is being computed. */
Bits use_draw(Use *use, uint32_t width);
/* A choice for that lane which holds for all uses. */
bool use_settle(Use *use);

/* Poison that the recipe's origin makes, through its promise if it has one. */
Lane use_poison(Use *use, Flag flag, const char *format, ...) PRINTF_LIKE(3, 4);
/* "%x", or "lane 2 of %x". */
const char *use_name(Use *use, const Value *value);
static inline const char *use_operand_name(Use *use, uint32_t operand) {
    return use_name(use, inst_operand(use->recipe->inst, operand));
}
const PoisonOrigin *plain_poison_origin(Machine *m, const Value *value, const char *why);

/* Applies the recipe's kernel. Poison in any operand is the result. */
Lane rule_lanewise(Use *use, uint32_t lane);

#include "semantics/interpreter/masked.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"

typedef enum { LANES_IN_PLACE, LANES_APART, LANES_PACKED } Spread;

static const struct {
    bool stores;
    Spread spread;
} masked_rows[INTRINSIC_COUNT] = {
    [INTRINSIC_MASKED_LOAD] = {false, LANES_IN_PLACE},
    [INTRINSIC_MASKED_STORE] = {true, LANES_IN_PLACE},
    [INTRINSIC_MASKED_GATHER] = {false, LANES_APART},
    [INTRINSIC_MASKED_SCATTER] = {true, LANES_APART},
    [INTRINSIC_MASKED_EXPANDLOAD] = {false, LANES_PACKED},
    [INTRINSIC_MASKED_COMPRESSSTORE] = {true, LANES_PACKED},
};

/* That lane of the pointers, which must be well defined and aligned once a lane is on. */
static bool lane_pointer(Machine *m, Content pointers, uint32_t lane, uint64_t align, Lane *pointer) {
    if (pointers.lanes[lane].state == LANE_UNDEF) return undefined(m, NULL, "masked access through undef");
    Content one = {&pointers.lanes[lane], 1, NULL};
    if (!content_require_defined(m, &one, "masked access through")) return false;
    *pointer = one.lanes[0];
    return check_alignment(m, "masked access", *pointer, align);
}

bool perform_masked(Machine *m, const Call *call, Content *result) {
    const Instruction *inst = call->contract.call;
    bool stores = masked_rows[call->intrinsic].stores, has_align = inst->call->argument_count == 4;
    Spread spread = masked_rows[call->intrinsic].spread;
    uint32_t data = stores ? 0 : inst->call->argument_count - 1;
    Content pointers = call->arguments[stores], mask = call->arguments[stores + 1 + has_align];
    uint64_t align = has_align ? bits_clamped(call->arguments[stores + 1].lanes[0].bits) : 1;
    const Shape *shape = shape_of(m, inst_operand(inst, data)->type);
    if (shape->lanes[0].width % 8) return unsupported(m, "a masked access of lanes that are not whole bytes");
    for (uint32_t i = 0; i < mask.count; i++)
        if (mask.lanes[i].state != LANE_DEFINED || (pointers.recipe && i == 0))
            doubt_rest(m, "a masked access that depends on poison or undef");
    if (!content_require_defined(m, &mask, "masked access under")) return false;
    uint32_t size = shape->lanes[0].width / 8, done = 0;
    Cell *cells = cells_from_content(m, shape, call->arguments[data]);
    for (uint32_t i = 0; i < shape->count; i++) {
        Lane pointer = {0};
        if (!mask.lanes[i].bits.word) continue;
        if (!lane_pointer(m, pointers, spread == LANES_APART ? i : 0, align ? align : 1, &pointer))
            return false;
        if (spread != LANES_APART)
            pointer = moved_by(pointer, (uint64_t)size * (spread == LANES_PACKED ? done++ : i));
        Cell *part = cells + (size_t)i * size;
        if (stores && !store_cells(m, "masked store", pointer, part, size, WRITER_PLAIN)) return false;
        const Cell *loaded = stores ? part : load_cells(m, "masked load", pointer, size, WRITER_PLAIN);
        if (!loaded) return false;
        memmove(part, loaded, size * sizeof *part);
    }
    if (!stores) *result = content_from_cells(m, shape, cells, m->current);
    return !m->has_stopped;
}

/* semantics/encoder/masked.c: loads and stores of the lanes that a mask picks. */
#include "semantics/encoder/call.h"

typedef enum { LANES_IN_PLACE, LANES_SCATTERED, LANES_PACKED } Arrangement;

static const struct {
    bool is_masked, stores;
    Arrangement arrangement;
} forms[INTRINSIC_COUNT] = {
    [INTRINSIC_MASKED_LOAD] = {true, false, LANES_IN_PLACE},
    [INTRINSIC_MASKED_STORE] = {true, true, LANES_IN_PLACE},
    [INTRINSIC_MASKED_GATHER] = {true, false, LANES_SCATTERED},
    [INTRINSIC_MASKED_SCATTER] = {true, true, LANES_SCATTERED},
    [INTRINSIC_MASKED_EXPANDLOAD] = {true, false, LANES_PACKED},
    [INTRINSIC_MASKED_COMPRESSSTORE] = {true, true, LANES_PACKED},
};

typedef struct {
    const Call *call;
    bool stores;
    Arrangement arrangement;
    const Type *element;
    uint64_t size, align;
    SymValue pointers;
} MaskedAccess;

static Span lane_span(Encoder *e, const MaskedAccess *access, uint32_t lane, Term offset, Term is_on) {
    Terms *t = e->terms;
    const Instruction *inst = access->call->inst;
    Term reached = e->reached;
    e->reached = term_and(t, reached, is_on);
    SymLane pointer = well_defined_lane(e, lane_or_scalar(access->pointers, lane));
    pointer = flat_pointer(e, pointer, inst_operand(inst, access->stores)->type);
    undefined_if(e, term_not(t, is_aligned(e, pointer.bits, access->align)));
    need_licence(e, access->call, access->stores, access->stores ? MAY_WRITE : MAY_READ, term_bool(t, true));
    AccessRequest request = {
        .inst = inst, .pointer = pointer_plus(e, pointer, offset), .align = 1, .writes = access->stores};
    request.size = flat_number(e, access->size);
    Span span = checked_access(e, request);
    uint64_t align = access->align | (access->arrangement == LANES_SCATTERED ? 0 : access->size) | 1U << 16;
    span.align = (uint32_t)(align & -align);
    e->reached = reached;
    return span;
}

bool encode_masked_access(Encoder *e, const Call *call, SymValue *result) {
    Terms *t = e->terms;
    const Instruction *inst = call->inst;
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (!forms[intrinsic].is_masked) return false;
    bool stores = forms[intrinsic].stores, has_align_operand = inst->call->argument_count == 4;
    uint32_t mask_index = 1U + stores + has_align_operand, data_index = stores ? 0 : mask_index + 1;
    const Type *vector = inst_operand(inst, data_index)->type;
    MaskedAccess access = {call, stores, forms[intrinsic].arrangement, vector->element,
                           0,    1,      call->values[stores]};
    SymValue mask = well_defined(e, call->values[mask_index]), data = call->values[data_index];
    if (scalar_width(e, access.element) % 8 || mask.count != data.count ||
        !access.pointers.lanes[0].object.id ||
        (access.pointers.count != 1 && access.pointers.count != data.count) ||
        term_width(t, mask.lanes[0].bits) != 1 || (!stores && !types_match(vector, inst->value.type)))
        refuse(e, "a masked access of this type");
    access.size = scalar_width(e, access.element) / 8;
    const Attr *align = promised(e, &call->arguments[stores], ATTR_ALIGN);
    if (align || has_align_operand)
        access.align = align ? align->number : bits_clamped(immediate(inst, 1U + stores));
    if (!access.align) access.align = layout_abi_align(e->layout, access.element);
    if (!stores) *result = new_value(e, data.count);
    Term offset = flat_number(e, 0),
         step = flat_number(e, access.arrangement == LANES_SCATTERED ? 0 : access.size);
    for (uint32_t i = 0; i < data.count; i++) {
        Term is_on = mask.lanes[i].bits;
        Span span = lane_span(e, &access, i, offset, is_on);
        const Memory *before = e->state.memory;
        if (stores) store_value(e, span, access.element, (SymValue){&data.lanes[i], 1});
        e->state.memory = memory_merged(e, is_on, e->state.memory, before);
        if (!stores)
            result->lanes[i] =
                select_lane(e, is_on, load_value(e, span, access.element).lanes[0], data.lanes[i]);
        offset =
            term_add(t, offset,
                     access.arrangement == LANES_PACKED ? term_ite(t, is_on, step, flat_number(e, 0)) : step);
    }
    return true;
}

/* semantics/lowering/trial_value.c: the values that the outside world gives the source, and their pledges. */
#include "semantics/lowering/trial_source.h"

enum { MOST_DRAWS = 12 };

/* The bytes that a pointer with these attributes is sure to lead to, unless it is null. */
static uint64_t pledged_size(const Layout *layout, const AttrSet *attrs) {
    uint64_t size = 0;
    FOR_EACH (attr, attrs) {
        bool is_typed = attr->kind == ATTR_SRET || attr->kind == ATTR_BYREF;
        bool is_counted = attr->kind == ATTR_DEREFERENCEABLE || attr->kind == ATTR_DEREFERENCEABLE_OR_NULL;
        uint64_t own = is_typed ? layout_alloc_size(layout, attr->type) : is_counted ? attr->number : 0;
        if (own > size) size = own;
    }
    return size;
}

static uint64_t loaded_size(const Instruction *load) {
    const Metadata *node = attachments_find(&load->metadata, STR("dereferenceable"));
    const Metadata *size =
        metadata_field(node ? node : attachments_find(&load->metadata, STR("dereferenceable_or_null")), 0);
    bool is_number = size && size->kind == METADATA_VALUE && size->value->kind == VALUE_INTEGER;
    return is_number ? bits_clamped(as_constant(size->value)->bits) : 0;
}

static void let_reach(Rehearsal *run, FlatValue pointer, uint64_t size) {
    Bits bits;
    if (!size || run->is_probing || pointer.count != 1 || !rehearsal_knows(run, pointer.lanes[0], &bits) ||
        bits.width != 64 || !bits.word)
        return;
    uint32_t root = pointer.lanes[0].root ? pointer.lanes[0].root : rehearsal_root_at(run, bits.word);
    if (!rehearsal_extend(run, root, bits.word, size)) rehearsal_stop(run);
}

FlatValue rehearsal_pledged(Rehearsal *run, FlatValue value, const Pledges *pledges) {
    bool is_defined = false;
    for (size_t i = 0; i < COUNT_OF(pledges->attrs); i++) {
        const AttrSet *attrs = pledges->attrs[i];
        if (!attrs || !attrs->count) continue;
        value = flat_promised(&run->flat, value, attrs);
        let_reach(run, value, pledged_size(&run->flat.module->layout, attrs));
        is_defined |= attrs_have(attrs, ATTR_NOUNDEF);
    }
    if (pledges->load && pledges->load->metadata.count) {
        value = flat_loaded(&run->flat, value, pledges->load);
        let_reach(run, value, loaded_size(pledges->load));
        is_defined |= attachments_find(&pledges->load->metadata, STR("noundef")) != NULL;
    }
    for (uint32_t i = 0; is_defined && i < value.count; i++)
        if (!rehearsal_knows(run, value.lanes[i], NULL)) rehearsal_stop(run);
    return value;
}

Bits rehearsal_drawn(Rehearsal *run, const LaneShape *shape, const Pledges *pledges, bool is_argument) {
    bool had_stopped = run->has_stopped;
    Bits bits;
    run->is_probing = true;
    for (uint32_t i = 0; i < MOST_DRAWS; i++) {
        bits = trial_draw(run->trial->answers->drawer, shape, is_argument);
        run->has_stopped = false;
        FlatValue value =
            rehearsal_pledged(run, rehearsal_single(run, rehearsal_lane(run, bits, 0)), pledges);
        if (!run->has_stopped && rehearsal_knows(run, value.lanes[0], NULL)) break;
    }
    run->is_probing = false;
    run->has_stopped = had_stopped;
    return bits;
}

FlatValue rehearsal_taken(Rehearsal *run, const Type *type, const AbiSignature *signature, uint32_t argument,
                          const Pledges *pledges) {
    TrialAnswers *answers = run->trial->answers;
    Arena *arena = &run->scratch;
    bool is_argument = !run->epoch;
    const AbiPiece *pieces = is_argument ? signature->arguments.items : signature->result.items;
    uint32_t count = is_argument ? signature->arguments.count : signature->result.count;
    LaneShapes shapes = flat_shapes(&run->flat, type);
    Bits *drawn = NEW_ARRAY(arena, Bits, shapes.count), *taken = NEW_ARRAY(arena, Bits, shapes.count);
    for (uint32_t i = 0; i < shapes.count; i++) {
        if (answers->drawer) drawn[i] = rehearsal_drawn(run, &shapes.items[i], pledges, is_argument);
        taken[i] = bits_from_u64(arena, shapes.items[i].width, 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        const AbiPiece *piece = &pieces[i];
        if (piece->argument != argument || piece->lane >= shapes.count) continue;
        Bits bits = answers->drawer ? bits_extract(arena, drawn[piece->lane], piece->first_bit, piece->width)
                                    : trial_piece(answers, run->epoch, piece);
        trial_put_piece(answers, run->epoch, piece, bits);
        Bits *lane = &taken[piece->lane];
        *lane = bits_or(arena, *lane, bits_shl(arena, bits_zext(arena, bits, lane->width), piece->first_bit));
    }
    FlatLane *lanes = NEW_ARRAY(arena, FlatLane, shapes.count);
    for (uint32_t i = 0; i < shapes.count; i++) {
        bool is_pointer = shapes.items[i].type->kind == TYPE_POINTER;
        lanes[i] = rehearsal_lane(run, taken[i], is_pointer ? rehearsal_root_at(run, taken[i].word) : 0);
    }
    return (FlatValue){lanes, shapes.count};
}

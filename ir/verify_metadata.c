/* The shapes of the attachments that bear on meaning. */
#include "ir/verifier.h"

void verify_metadata(Verifier *v, const Metadata *node) {
    if (!node || node->is_numbered) return;
    if (node->value) verify_constant(v, node->value);
    FOR_EACH (field, &node->fields) verify_metadata(v, field->node);
}

/* NULL unless the field is an integer constant of that width. */
static const Bits *integer_field(const Metadata *node, uint32_t index, uint32_t width) {
    const Metadata *field = node->fields.items[index].node;
    bool fits =
        field && field->value && field->value->kind == VALUE_INTEGER && field->value->type->width == width;
    return fits ? &as_constant(field->value)->bits : NULL;
}

/* Whether `b` starts within `a`, or right at its end. */
static bool reaches(Arena *arena, Range a, Range b) {
    return !bits_ult(bits_sub(arena, a.high, a.low), bits_sub(arena, b.low, a.low));
}

static void require_apart(Verifier *v, Range a, Range b) {
    REQUIRE(v, !reaches(&v->transient, a, b) && !reaches(&v->transient, b, a),
            "the ranges must neither overlap nor touch");
}

static void verify_ranges(Verifier *v, const Metadata *node, uint32_t width) {
    if (node->is_numbered && intmap_get(&v->checked_ranges, node->number) == width) return;
    uint32_t count = node->fields.count;
    REQUIRE(v, count && count % 2 == 0, "ranges are pairs of integers");
    Range first = {0}, previous = {0};
    for (uint32_t i = 0; i < count; i += 2) {
        const Bits *low = integer_field(node, i, width), *high = integer_field(node, i + 1, width);
        REQUIRE(v, low && high, "the ends of these ranges must be constants of type i%u", width);
        REQUIRE(v, !bits_equal(*low, *high), "a range can be neither empty nor full");
        Range range = {*low, *high};
        if (i) {
            REQUIRE(v, bits_slt(previous.low, range.low), "the ranges must be in signed order");
            require_apart(v, previous, range);
            if (i + 2 == count) require_apart(v, first, range);
        } else {
            first = range;
        }
        previous = range;
    }
    if (node->is_numbered) intmap_put(&v->scratch, &v->checked_ranges, node->number, width);
}

static void verify_pointer_fact(Verifier *v, const Instruction *inst, const char *kind, uint32_t field_count,
                                bool suits_cast) {
    const Metadata *node = attachments_find(&inst->metadata, str_of(kind));
    if (!node) return;
    REQUIRE(v,
            inst->value.type->kind == TYPE_POINTER &&
                (inst->opcode == OP_LOAD || (suits_cast && inst->opcode == OP_INTTOPTR)),
            "!%s applies only to a load of a pointer%s", kind, suits_cast ? ", or an inttoptr" : "");
    REQUIRE(v,
            node->kind == METADATA_TUPLE && node->fields.count == field_count &&
                (!field_count || integer_field(node, 0, 64)),
            "!%s takes %s", kind, field_count ? "one i64 constant" : "an empty node");
}

void verify_attachments(Verifier *v, const Instruction *inst) {
    for (const DebugRecord *record = inst->debug_records; record; record = record->next)
        FOR_EACH (operand, &record->operands) verify_metadata(v, *operand);
    if (!inst->metadata.count) return;
    FOR_EACH (attachment, &inst->metadata) verify_metadata(v, attachment->node);
    const Metadata *range = attachments_find(&inst->metadata, STR("range"));
    if (range) {
        REQUIRE(v,
                (inst->opcode == OP_LOAD || inst->opcode == OP_CALL || inst->opcode == OP_INVOKE) &&
                    has_integers(inst->value.type),
                "!range applies only to a load or a call that gives integers");
        verify_ranges(v, range, type_scalar(inst->value.type)->width);
    }
    REQUIRE(v,
            !attachments_find(&inst->metadata, STR("captures")) ||
                (inst->opcode == OP_STORE && operand_type(inst, 0)->kind == TYPE_POINTER),
            "!captures applies only to a store of a pointer");
    const Metadata *spaces = attachments_find(&inst->metadata, STR("noalias.addrspace"));
    if (spaces) verify_ranges(v, spaces, 32);
    verify_pointer_fact(v, inst, "nonnull", 0, false);
    verify_pointer_fact(v, inst, "dereferenceable", 1, true);
    verify_pointer_fact(v, inst, "dereferenceable_or_null", 1, true);
    verify_pointer_fact(v, inst, "align", 1, false);
    const Metadata *align = attachments_find(&inst->metadata, STR("align"));
    const Bits *bytes = align ? integer_field(align, 0, 64) : NULL;
    REQUIRE(v, !bytes || (bits_popcount(*bytes) == 1 && bytes->word <= MAX_ALIGNMENT),
            "!align takes a power of two, up to 2^32");
}

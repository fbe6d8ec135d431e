/* semantics/flat/promise.c: what attributes and metadata promise of a value. */
#include "semantics/flat/internal.h"

typedef struct {
    bool is_defined, is_nonnull, is_dereferenceable;
    uint64_t align, excluded_classes;
    VEC(Range) ranges; /* it lies in one of them, if there are any */
} Promises;

static Term breaks_promises(Terms *t, const Promises *promises, Term bits) {
    uint32_t width = term_width(t, bits);
    Term breaks = term_bool(t, promises->ranges.count > 0);
    FOR_EACH (range, &promises->ranges) {
        if (range->low.width != width || bits_equal(range->low, range->high)) return term_bool(t, false);
        Term low = term_constant(t, range->low), size = term_sub(t, term_constant(t, range->high), low);
        breaks = term_and(t, breaks, term_ule(t, size, term_sub(t, bits, low)));
    }
    if (promises->is_nonnull) breaks = term_or(t, breaks, term_is_zero(t, bits));
    if (promises->align > 1)
        breaks =
            term_or(t, breaks,
                    term_not(t, term_is_zero(t, term_and(t, bits, term_u64(t, width, promises->align - 1)))));
    /* Only these two widths say which format they are. */
    if (promises->excluded_classes && (width == 32 || width == 64)) {
        Float number = {format_of(&(Type){.kind = width == 32 ? TYPE_FLOAT : TYPE_DOUBLE}), bits};
        breaks = term_or(t, breaks, float_has_class(t, number, promises->excluded_classes));
    }
    return breaks;
}

static FlatValue under_promises(Flat *flat, FlatValue value, Promises promises) {
    Terms *t = flat->terms;
    promises.is_defined |= promises.is_dereferenceable;
    promises.is_nonnull |= promises.is_dereferenceable && flat->function && !flat->gpu &&
                           !attrs_have(&flat->function->global.attrs, ATTR_NULL_POINTER_IS_VALID);
    if (!value.count || !(promises.is_defined || promises.is_nonnull || promises.align ||
                          promises.excluded_classes || promises.ranges.count))
        return value;
    FlatLane *lanes = NEW_ARRAY(flat->arena, FlatLane, value.count);
    for (uint32_t i = 0; i < value.count; i++) {
        lanes[i] = lane_poisoned_if(t, value.lanes[i], breaks_promises(t, &promises, value.lanes[i].bits));
        if (!promises.is_defined) continue;
        flat->require(flat->context, lanes[i].is_undef ? term_bool(t, false) : term_not(t, lanes[i].poison));
        lanes[i].poison = term_bool(t, false);
    }
    return (FlatValue){lanes, value.count};
}

FlatValue flat_promised(Flat *flat, FlatValue value, const AttrSet *attrs) {
    Promises promises = {0};
    FOR_EACH (attr, attrs) {
        switch (attr->kind) {
        case ATTR_NOUNDEF: promises.is_defined = true; break;
        case ATTR_NONNULL: promises.is_nonnull = true; break;
        case ATTR_DEREFERENCEABLE: promises.is_dereferenceable = attr->number > 0; break;
        /* With byval it is the alignment of the copy. */
        case ATTR_ALIGN: promises.align = attrs_have(attrs, ATTR_BYVAL) ? 0 : attr->number; break;
        case ATTR_NOFPCLASS: promises.excluded_classes = attr->number; break;
        case ATTR_RANGE: VEC_PUSH(flat->arena, &promises.ranges, attr->ranges.items[0]); break;
        default: break;
        }
    }
    return under_promises(flat, value, promises);
}

/* Of width 0 if the field is no integer. */
static Bits number_in(const Metadata *node, uint32_t index) {
    const Metadata *field = metadata_field(node, index);
    bool is_integer = field && field->kind == METADATA_VALUE && field->value->kind == VALUE_INTEGER;
    return is_integer ? ((const Constant *)field->value)->bits : (Bits){0};
}

FlatValue flat_loaded(Flat *flat, FlatValue value, const Instruction *load) {
    Promises promises = {0};
    bool is_pointer = load->value.type->kind == TYPE_POINTER;
    FOR_EACH (attachment, &load->metadata) {
        const Metadata *node = attachment->node;
        promises.is_defined |= str_equal(attachment->kind, STR("noundef"));
        promises.is_nonnull |= is_pointer && str_equal(attachment->kind, STR("nonnull"));
        if (is_pointer && str_equal(attachment->kind, STR("dereferenceable")))
            promises.is_dereferenceable = bits_word(number_in(node, 0), 0) > 0;
        if (is_pointer && str_equal(attachment->kind, STR("align")))
            promises.align = bits_word(number_in(node, 0), 0);
        for (uint32_t i = 0; str_equal(attachment->kind, STR("range")) && i < node->fields.count; i += 2) {
            Bits low = number_in(node, i), high = number_in(node, i + 1);
            VEC_PUSH(flat->arena, &promises.ranges, (Range){low.width == high.width ? low : (Bits){0}, high});
        }
    }
    return under_promises(flat, value, promises);
}

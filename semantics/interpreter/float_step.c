#include "semantics/interpreter/float_step.h"

#include "semantics/interpreter/machine.h"

#include <string.h>

static uint32_t widest_operand(const Recipe *recipe) {
    uint32_t lanes = recipe->shape->count;
    for (uint32_t i = 0; i < recipe->operand_count; i++)
        if (recipe->operands[i].count > lanes) lanes = recipe->operands[i].count;
    return lanes;
}

Bits step_choose(const FloatStep *step, FloatChoice kind, Bits usual) {
    Machine *m = step->use->m;
    Recipe *recipe = step->use->recipe;
    if ((step->use->is_probe && step->use->met_undef) || m->has_stopped) return usual;
    if (m->options->company) {
        doubt_value(m, "unsupported: a float that may be one of several");
        return usual;
    }
    if (!recipe->settled) {
        recipe->settled_count = FLOAT_CHOICE_COUNT * widest_operand(recipe);
        recipe->settled = NEW_ARRAY(&m->heap, Bits, recipe->settled_count);
    }
    Bits *settled = &recipe->settled[step->lane * FLOAT_CHOICE_COUNT + kind];
    if (settled->width) return *settled;
    Choice choice = {CHOICE_FIXED, recipe->origin, step->lane + FLOAT_CHOICE_STRIDE * kind, usual};
    *settled = choice.value = ask_chooser(m, choice);
    record_choice(m, choice);
    return *settled;
}

bool step_chooses(const FloatStep *step, FloatChoice kind) {
    return step_choose(step, kind, bits_from_u64(NULL, 1, 0)).word;
}

uint32_t step_class(const FloatStep *step, const FloatFormat *format, Bits bits) {
    uint32_t class = float_class(format, bits);
    if (!class) unsupported(step->use->m, "an x86_fp80 whose integer bit disagrees with its exponent");
    return class;
}

/* The name of the mode for inputs or for outputs. */
static Str denormal_mode(const FloatStep *step, const FloatFormat *format, bool is_input) {
    const Block *block = step->inst->block;
    const AttrSet *attrs = &(block ? block->function : step->use->m->run.function)->global.attrs;
    const Attr *attr = NULL;
    if (format == float_format(TYPE_FLOAT)) attr = attrs_find_string(attrs, STR("denormal-fp-math-f32"));
    if (!attr) attr = attrs_find_string(attrs, STR("denormal-fp-math"));
    if (!attr || !attr->value.size) return STR("ieee");
    const char *comma = memchr(attr->value.data, ',', attr->value.size);
    if (!comma) return attr->value;
    size_t first = (size_t)(comma - attr->value.data);
    if (is_input && first + 1 < attr->value.size) return (Str){comma + 1, attr->value.size - first - 1};
    return (Str){attr->value.data, first};
}

static Bits flushed(const FloatStep *step, const FloatFormat *format, Bits bits, bool is_input) {
    if (!(step_class(step, format, bits) & CLASS_SUBNORMAL)) return bits;
    Str mode = denormal_mode(step, format, is_input);
    if (step->use->m->options->company && !str_equal(mode, STR("ieee")))
        doubt_value(step->use->m, "unsupported: a denormal that may be flushed");
    bool keeps_sign = str_equal(mode, STR("preserve-sign"));
    if (keeps_sign || str_equal(mode, STR("positive-zero")))
        return float_with_sign(step->arena, bits_from_u64(step->arena, bits.width, 0),
                               keeps_sign && bits_is_negative(bits));
    if (!str_equal(mode, STR("ieee"))) step->use->m->run.estimate = "the dynamic denormal mode";
    return bits;
}

Bits step_read(const FloatStep *step, Bits bits) { return flushed(step, step->from, bits, true); }

Bits step_flush(const FloatStep *step, Bits bits, bool must_flush) {
    Bits zero = flushed(step, step->to, bits, false);
    return bits_equal(zero, bits) || must_flush || step_chooses(step, FLOAT_CHOICE_FLUSH) ? zero : bits;
}

/* An operand's fraction at the result's width, aligned at its top bit. */
static Bits carried_fraction(const FloatStep *step, Bits operand) {
    Bits fraction = float_fraction(step->arena, step->from, operand);
    uint32_t width = step->to->precision - 1;
    if (width <= fraction.width) return bits_extract(step->arena, fraction, fraction.width - width, width);
    return bits_shl(step->arena, bits_zext(step->arena, fraction, width), width - fraction.width);
}

Bits step_nan(const FloatStep *step, bool must_be_quiet) {
    Arena *arena = step->arena;
    Bits quiet = bits_signed_min(arena, step->to->precision - 1);
    Bits preferred = float_nan(arena, step->to, false, quiet);
    Bits chosen = step_choose(step, FLOAT_CHOICE_VALUE, preferred);
    if (!(float_class(step->to, chosen) & (must_be_quiet ? CLASS_QUIET : CLASS_NAN))) return preferred;
    Bits fraction = float_fraction(arena, step->to, chosen);
    if (bits_equal(fraction, quiet)) return chosen;
    for (uint32_t i = 0; i < step->float_count; i++) {
        if (!(float_class(step->from, step->in[i]) & CLASS_NAN)) continue;
        Bits carried = carried_fraction(step, step->in[i]);
        if (bits_equal(fraction, carried) || bits_equal(fraction, bits_or(arena, carried, quiet)))
            return chosen;
    }
    return preferred;
}

Bits step_loosen_sign(const FloatStep *step, FloatChoice kind, Bits bits) {
    bool is_zero = bits_trailing_zeros(bits) >= bits.width - 1;
    if (!(step->inst->flags & FLAG_NSZ) || !is_zero || !step_chooses(step, kind)) return bits;
    return float_with_sign(step->arena, bits, !bits_is_negative(bits));
}

Lane step_check_flags(const FloatStep *step, const FloatFormat *format, Lane lane, const Value *subject) {
    Flags flags = step->inst->flags & (FLAG_NNAN | FLAG_NINF);
    if (!flags || is_poison(lane)) return lane;
    uint32_t class = step_class(step, format, lane.bits);
    Flag broken = class & CLASS_NAN ? FLAG_NNAN : class & CLASS_INFINITE ? FLAG_NINF : NO_FLAG;
    if (!(flags & broken)) return lane;
    return use_poison(step->use, broken, "%s is %s", subject ? use_name(step->use, subject) : "the result",
                      broken == FLAG_NNAN ? "a NaN" : "infinite");
}

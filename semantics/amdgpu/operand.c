/* Operands: registers, constants, and the modifiers around them. */
#include "semantics/amdgpu/decode.h"

#include <ctype.h>

enum { LEAST_INLINE = -16, MOST_INLINE = 64 };

static void skip_blanks(Str *text) {
    while (text->size && isblank((uint8_t)text->data[0])) *text = str_after(*text, 1);
}

bool gpu_skip(Str *text, const char *spelling) {
    skip_blanks(text);
    if (!str_starts_with(*text, str_of(spelling))) return false;
    *text = str_after(*text, strlen(spelling));
    return true;
}

static bool ends_word(Str text) {
    return !text.size || !(isalnum((uint8_t)text.data[0]) || strchr("_.$@", text.data[0]));
}

bool gpu_take_word(Decoder *r, const char *word) {
    Str rest = r->rest;
    if (!gpu_skip(&rest, word) || !ends_word(rest)) return false;
    r->rest = rest;
    return true;
}

bool gpu_at_end(Decoder *r) {
    skip_blanks(&r->rest);
    return !r->rest.size;
}

bool gpu_take_number(Decoder *r, int64_t least, int64_t most, int64_t *number) {
    Str rest = r->rest;
    AsmValue value;
    if (!assembly_take_value(r->kernel->assembly, &rest, &value) || value.symbol || value.minus) return false;
    if (value.number < least || value.number > most) return false;
    *number = value.number;
    r->rest = rest;
    return true;
}

bool gpu_take_option(Decoder *r, const char *name, int64_t least, int64_t most, int64_t *number) {
    Str before = r->rest;
    if (gpu_take_word(r, name) && gpu_skip(&r->rest, ":") && gpu_take_number(r, least, most, number))
        return true;
    r->rest = before;
    return false;
}

bool gpu_take_comma(Decoder *r) {
    bool is_first = !r->has_operand;
    r->has_operand = true;
    return is_first || gpu_skip(&r->rest, ",");
}

static bool take_index(Str *text, uint32_t *index) {
    size_t size = 0;
    for (*index = 0; size < text->size && size < 3 && isdigit((uint8_t)text->data[size]); size++)
        *index = 10 * *index + (uint32_t)(text->data[size] - '0');
    bool is_octal = size > 1 && text->data[0] == '0';
    *text = str_after(*text, size);
    return size && !is_octal && ends_word(*text);
}

/* register = name | ("s" | "v") (index | "[" index [":" index] "]") */
static bool take_register(Decoder *r, GpuOperand *operand) {
    static const struct {
        const char *name;
        uint32_t first, count;
    } names[] = {
        {"vcc", REG_VCC, 2},
        {"vcc_lo", REG_VCC, 1},
        {"vcc_hi", REG_VCC + 1, 1},
        {"exec", REG_EXEC, 2},
        {"exec_lo", REG_EXEC, 1},
        {"exec_hi", REG_EXEC + 1, 1},
        {"flat_scratch", REG_FLAT_SCRATCH, 2},
        {"flat_scratch_lo", REG_FLAT_SCRATCH, 1},
        {"flat_scratch_hi", REG_FLAT_SCRATCH + 1, 1},
        {"m0", REG_M0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!gpu_take_word(r, names[i].name)) continue;
        operand->kind = ARG_REGISTER;
        operand->first = names[i].first;
        operand->count = names[i].count;
        return true;
    }
    Str rest = r->rest;
    bool is_vector = gpu_skip(&rest, "v");
    if (!is_vector && !gpu_skip(&rest, "s")) return false;
    bool is_range = gpu_skip(&rest, "[");
    uint32_t first, last;
    if (!take_index(&rest, &first)) return false;
    last = first;
    if (is_range && ((gpu_skip(&rest, ":") && !take_index(&rest, &last)) || !gpu_skip(&rest, "]")))
        return false;
    uint32_t limit = is_vector ? VGPR_COUNT : REG_FLAT_SCRATCH - (r->kernel->chip == GPU_GFX900 ? 2 : 0);
    uint32_t count = last - first + 1, align = is_vector ? 1 : count > 2 ? 4 : count;
    if (last < first || last >= limit || first % align) return false;
    operand->kind = ARG_REGISTER;
    operand->first = first + (is_vector ? REG_V0 : 0);
    operand->count = count;
    r->rest = rest;
    return true;
}

bool gpu_take_registers(Decoder *r, GpuOperand *operand) {
    *operand = (GpuOperand){.type = 'i'};
    return gpu_take_comma(r) && (gpu_take_word(r, "off") || take_register(r, operand));
}

/* The floats that need no literal, in 16, 32 and 64 bits. The last has no negative, and kaveri lacks it. */
static const struct {
    const char *spelling;
    uint64_t bits[3];
} inline_floats[] = {
    {"0.5", {0x3800, 0x3f000000, 0x3fe0000000000000}},
    {"1.0", {0x3c00, 0x3f800000, 0x3ff0000000000000}},
    {"2.0", {0x4000, 0x40000000, 0x4000000000000000}},
    {"4.0", {0x4400, 0x40800000, 0x4010000000000000}},
    {"0.15915494", {0x3118, 0x3e22f983, 0x3fc45f306dc9c882}},
};

enum { SIGNED_FLOAT_COUNT = 4 };

static uint32_t float_width(char type) { return type == 'q' ? 16 : operand_width(type); }

static bool is_inline(const Decoder *r, char type, int64_t number) {
    uint32_t width = float_width(type), whole = operand_width(type), rest = 64 - whole;
    uint64_t bits = (uint64_t)number << rest >> rest, sign = UINT64_C(1) << (width - 1);
    int64_t extended = (int64_t)(bits << rest) >> rest;
    if (extended >= LEAST_INLINE && extended <= MOST_INLINE) return true;
    for (size_t i = 0; i < SIGNED_FLOAT_COUNT && type != 'h'; i++)
        if ((bits & ~sign) == inline_floats[i].bits[width / 32]) return true;
    return type != 'h' && r->kernel->chip == GPU_GFX900 &&
           bits == inline_floats[SIGNED_FLOAT_COUNT].bits[width / 32];
}

/* Any other float is written by its bits. */
static bool take_float(Decoder *r, char type, int64_t *number) {
    Str before = r->rest;
    uint32_t width = float_width(type);
    uint64_t sign = (uint64_t)gpu_skip(&r->rest, "-") << (width - 1);
    for (size_t i = 0; i < COUNT_OF(inline_floats) && type != 'h'; i++) {
        bool is_long = i == SIGNED_FLOAT_COUNT && width == 64;
        if (!gpu_take_word(r, is_long ? "0.15915494309189532" : inline_floats[i].spelling)) continue;
        *number = (int64_t)(inline_floats[i].bits[width / 32] | sign);
        return true;
    }
    r->rest = before;
    return false;
}

/* A literal has 32 bits. They are the high half of a double. How the hardware extends them to a wide integer
 * depends on its sign, so one that would change is refused. */
static bool fit_number(const Decoder *r, GpuOperand *operand, int64_t number) {
    char type = operand->type;
    uint32_t width = type_is_among(type, "ku") ? 16 : operand_width(type);
    if (width < 64 && (number < -(INT64_C(1) << (width - 1)) || number >= INT64_C(1) << width)) return false;
    if (type == 'u' && number < 0) return false;
    if (type == 'k') number = (int16_t)number;
    operand->is_literal = type == 'K' || (!type_is_among(type, "ku") && !is_inline(r, type, number));
    operand->number = operand->count == 2 ? (uint64_t)number : (uint32_t)number;
    if (width < 64 || !operand->is_literal) return true;
    if (type == 'd') operand->number <<= 32;
    return type == 'L' ? number == (int32_t)number : number == (uint32_t)number;
}

static bool take_constant(Decoder *r, GpuOperand *operand) {
    AsmValue value = {0};
    if (operand->count == 2 && r->kernel->chip == GPU_GFX900) {
        if (gpu_take_word(r, "src_shared_base"))
            operand->kind = ARG_GROUP_BASE;
        else if (gpu_take_word(r, "src_private_base"))
            operand->kind = ARG_PRIVATE_BASE;
        if (operand->kind) return true;
    }
    if (!take_float(r, operand->type, &value.number) &&
        !assembly_take_value(r->kernel->assembly, &r->rest, &value))
        return false;
    if (value.minus) return false;
    operand->kind = value.symbol ? ARG_SYMBOL : ARG_NUMBER;
    if (!value.symbol) return fit_number(r, operand, value.number);
    AsmModifier modifier = value.modifier;
    if (modifier == MODIFIER_GOTPCREL32_LO || modifier == MODIFIER_GOTPCREL32_HI)
        operand->kind = ARG_TABLE_ENTRY;
    operand->symbol = value.symbol;
    operand->modifier = modifier;
    operand->number = (uint64_t)value.number;
    operand->is_high =
        modifier == MODIFIER_REL32_HI || modifier == MODIFIER_GOTPCREL32_HI || modifier == MODIFIER_ABS32_HI;
    operand->is_literal = true;
    return modifier > MODIFIER_OTHER && operand->type == 'i';
}

/* operand = ["-" | "neg("] ["|" | "abs(" | "sext("] (register | constant), and what closes them */
bool gpu_take_operand(Decoder *r, char type, GpuOperand *operand) {
    uint32_t count = operand_width(type) == 64 ? 2 : 1;
    *operand = (GpuOperand){.type = type, .count = count};
    if (!gpu_take_comma(r)) return false;
    uint32_t open = operand->is_negated[0] = gpu_skip(&r->rest, "neg(");
    Str rest = r->rest;
    if (!open && gpu_skip(&rest, "-") && rest.size &&
        (rest.data[0] == '|' || isalpha((uint8_t)rest.data[0]))) {
        operand->is_negated[0] = true;
        r->rest = rest;
    }
    bool has_bars = gpu_skip(&r->rest, "|");
    operand->is_absolute = has_bars || gpu_skip(&r->rest, "abs(");
    operand->is_sign_extended = !operand->is_absolute && gpu_skip(&r->rest, "sext(");
    open += (operand->is_absolute && !has_bars) || operand->is_sign_extended;
    /* Before the name of a number, a minus would be part of the expression. */
    bool needs_register = operand->is_negated[0] && !open && !has_bars;
    if (!take_register(r, operand) && (needs_register || !take_constant(r, operand))) return false;
    if (has_bars && !gpu_skip(&r->rest, "|")) return false;
    for (; open; open--)
        if (!gpu_skip(&r->rest, ")")) return false;
    bool is_float = type_is_among(type, "efd"), has_sign = operand->is_negated[0] || operand->is_absolute;
    if (has_sign && !is_float && type != 'c') return false;
    return operand->count == count && !(operand->is_sign_extended && (is_float || has_sign));
}

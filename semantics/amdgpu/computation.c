/* Decodes the instructions that have a row, and checks them against their encoding. */
#include "semantics/amdgpu/decode.h"

typedef enum { AS_ANY, AS_SHORT, AS_LONG, AS_SDWA } Spelling;

static bool take_suffix(Str *text, const char *suffix) {
    size_t size = strlen(suffix);
    if (text->size < size || !str_equal(str_after(*text, text->size - size), str_of(suffix))) return false;
    text->size -= size;
    return true;
}

static bool find_predicate(const GpuRow *row, Str name, Predicate *predicate) {
    static const char *const of_floats[] = {"f", "eq",  "gt",  "ge",  "lt",  "le",  "lg",  "o",
                                            "u", "nlg", "nle", "nlt", "nge", "ngt", "neq", "tru"};
    const char *const of_integers[] = {"eq", row->encoding == SOP ? "lg" : "ne", "gt", "ge", "lt", "le"};
    bool is_float = type_is_among(row->signature[2], "efd");
    uint32_t count = is_float                                           ? COUNT_OF(of_floats)
                     : row->encoding == SOP && row->signature[1] == 'l' ? 2
                                                                        : 6;
    for (uint32_t i = 0; i < count; i++) {
        if (!str_equal(name, str_of(is_float ? of_floats[i] : of_integers[i]))) continue;
        *predicate = is_float ? i : i >= 2 && row->traits & SIGNED ? PREDICATE_SGT + i - 2 : PREDICATE_EQ + i;
        return true;
    }
    return false;
}

/* `name` lacks its first `skipped` letters. */
static bool row_fits(const Decoder *r, const GpuRow *row, Str name, size_t skipped) {
    if (row->traits & (r->kernel->chip == GPU_KAVERI ? ONLY_GFX900 : ONLY_KAVERI)) return false;
    if (skipped && row->encoding != VOPC) return false;
    const char *own = row->name + skipped, *hole = strchr(own, '?');
    if (!hole) return str_equal(name, str_of(own));
    Str stem = {own, (size_t)(hole - own)};
    if (!str_starts_with(name, stem)) return false;
    name = str_after(name, stem.size);
    return take_suffix(&name, hole + 1) && find_predicate(row, name, &r->d->predicate);
}

static const GpuRow *find_row(const Decoder *r, Str name, size_t skipped) {
    const GpuRow *const tables[] = {gpu_integer_rows, gpu_float_rows};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const GpuRow *row = tables[i]; row->name; row++)
            if (row_fits(r, row, name, skipped)) return row;
    return NULL;
}

static bool has_modifier(const GpuOperand *operand) {
    return operand->is_negated[0] || operand->is_absolute || operand->is_sign_extended;
}

/* Gives how many sources it took, or -1. */
static int take_operands(Decoder *r, bool is_scalar) {
    GpuRole source = IN_A;
    bool is_result = true;
    for (const char *type = r->d->row->signature; *type; type++) {
        is_result &= *type != ':';
        if (*type == ':') continue;
        GpuRole role = *type == 'm' ? (is_result ? OUT_FLAG : IN_FLAG) : is_result ? OUT_RESULT : source++;
        GpuOperand *operand = &r->d->operands[role];
        if (!gpu_take_operand(r, *type, operand)) return -1;
        bool is_plain = is_result || *type == 'm';
        if (is_plain && (has_modifier(operand) || !(is_scalar || *type == 'm' ? is_sgpr : is_vgpr)(operand)))
            return -1;
        if (is_scalar && (is_vgpr(operand) || has_modifier(operand))) return -1;
        if (type_is_among(*type, "kuK") && operand->kind != ARG_NUMBER) return -1;
    }
    return (int)(source - IN_A);
}

/* name ":[" bit {"," bit} "]" */
static bool take_bits(Decoder *r, const char *name, int most, uint32_t *bits) {
    Str before = r->rest;
    if (gpu_take_word(r, name) && gpu_skip(&r->rest, ":[")) {
        int64_t bit;
        uint32_t taken = 0;
        for (int i = 0; i < most && gpu_take_number(r, 0, 1, &bit); i++) {
            taken |= (uint32_t)bit << i;
            if (gpu_skip(&r->rest, "]")) {
                *bits = taken;
                return true;
            }
            if (!gpu_skip(&r->rest, ",")) break;
        }
    }
    r->rest = before;
    return false;
}

static bool take_packed_options(Decoder *r, int count) {
    uint32_t picks[2] = {0, UINT32_MAX}, signs[2] = {0};
    take_bits(r, "op_sel", count, &picks[0]);
    take_bits(r, "op_sel_hi", count, &picks[1]);
    take_bits(r, "neg_lo", count, &signs[0]);
    take_bits(r, "neg_hi", count, &signs[1]);
    for (int i = 0; i < count; i++) {
        for (int half = 0; half < 2; half++) {
            r->d->operands[IN_A + i].takes_high[half] = picks[half] >> i & 1;
            r->d->operands[IN_A + i].is_negated[half] = signs[half] >> i & 1;
        }
    }
    return r->d->row->signature[0] == 'q' || !(signs[0] | signs[1]);
}

/* The op_sel of an instruction that is not packed. Its last bit is the result's. */
static bool take_half_options(Decoder *r, int count) {
    GpuOperand *result = &r->d->operands[OUT_RESULT];
    uint32_t picks = 0;
    result->keeps_rest = r->d->row->traits & KEEPS_HIGH;
    if (result->keeps_rest ||
        (operand_width(result->type) == 32 && operand_width(r->d->operands[IN_A].type) == 16))
        take_bits(r, "op_sel", count + 1, &picks);
    for (int i = 0; i <= count; i++) {
        GpuOperand *operand = i < count ? &r->d->operands[IN_A + i] : result;
        bool is_high = picks >> i & 1;
        if (is_high && (operand_width(operand->type) != 16 || operand->kind != ARG_REGISTER)) return false;
        if (is_high || operand->keeps_rest) operand->field = (GpuField){is_high ? 16 : 0, 16};
    }
    return true;
}

static bool take_field(Decoder *r, const char *option, GpuOperand *operand) {
    static const struct {
        const char *name;
        GpuField field;
    } fields[] = {{"BYTE_0", {0, 8}},  {"BYTE_1", {8, 8}},   {"BYTE_2", {16, 8}}, {"BYTE_3", {24, 8}},
                  {"WORD_0", {0, 16}}, {"WORD_1", {16, 16}}, {"DWORD", {0, 0}}};
    if (operand->kind == ARG_NONE || !gpu_skip(&r->rest, option)) return true;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!gpu_take_word(r, fields[i].name)) continue;
        operand->field = fields[i].field;
        return true;
    }
    return false;
}

static bool take_sdwa_options(Decoder *r) {
    GpuOperand *operands = r->d->operands, *result = &operands[OUT_RESULT];
    if (!take_field(r, "dst_sel:", result)) return false;
    if (result->kind != ARG_NONE) {
        result->is_sign_extended = gpu_take_word(r, "dst_unused:UNUSED_SEXT");
        if (!result->is_sign_extended && !gpu_take_word(r, "dst_unused:UNUSED_PAD")) {
            gpu_take_word(r, "dst_unused:UNUSED_PRESERVE");
            result->keeps_rest = result->field.width != 0;
        }
    }
    return take_field(r, "src0_sel:", &operands[IN_A]) && take_field(r, "src1_sel:", &operands[IN_B]);
}

static bool same_scalar_value(const GpuOperand *a, const GpuOperand *b) {
    return a->kind == b->kind && a->first == b->first && a->count == b->count && a->number == b->number &&
           a->symbol == b->symbol && a->modifier == b->modifier;
}

/* An instruction has room for one literal, and a vector one can fetch one SGPR or literal. */
static bool fits_one_fetch(const GpuDecoded *d) {
    const GpuOperand *fetched = NULL;
    for (GpuRole role = IN_A; role <= IN_FLAG; role++) {
        const GpuOperand *operand = &d->operands[role];
        bool is_register = is_sgpr(operand) || operand->kind >= ARG_GROUP_BASE;
        if (!operand->is_literal && !(is_register && d->unit != UNIT_SCALAR)) continue;
        if (fetched && (!same_scalar_value(fetched, operand) || role == IN_FLAG)) return false;
        fetched = operand;
    }
    return true;
}

static bool form_fits(const Decoder *r, Spelling form) {
    const GpuDecoded *d = r->d;
    GpuEncoding encoding = d->row->encoding;
    bool is_kaveri = r->kernel->chip == GPU_KAVERI;
    if (encoding == VOP2_ON_KAVERI) encoding = is_kaveri ? VOP2 : VOP3;
    if (form == AS_LONG ? encoding == VOP2_WITH_LITERAL : encoding >= VOP3) return false;
    if (form == AS_SDWA && (is_kaveri || encoding == VOP2_WITH_LITERAL || d->row->traits & ACCUMULATES))
        return false;
    if (d->clamps && form == AS_SHORT) return false;
    for (GpuRole role = 0; role < ROLE_COUNT; role++) {
        const GpuOperand *operand = &d->operands[role];
        if (operand->kind == ARG_NONE) continue;
        if (operand->type == 'm') {
            bool is_free = form == AS_LONG || (form == AS_SDWA && encoding == VOPC);
            if (!is_free && operand->first != REG_VCC) return false;
        } else if (form == AS_SHORT) {
            if (has_modifier(operand) || (role > IN_A && !is_vgpr(operand) && operand->type != 'K'))
                return false;
        } else if (operand->is_literal ||
                   (form == AS_SDWA ? operand->count > 1 : operand->is_sign_extended)) {
            return false;
        }
    }
    return true;
}

static bool may_clamp(const Decoder *r) {
    const GpuOperand *operands = r->d->operands;
    if (type_is_among(operands[OUT_RESULT].type, "efdq")) return operands[OUT_FLAG].kind == ARG_NONE;
    return r->d->row->traits & (ADDS | SUBTRACTS) && r->kernel->chip == GPU_GFX900 &&
           operands[IN_FLAG].kind == ARG_NONE;
}

static bool take_vector_options(Decoder *r, Spelling form, int count) {
    GpuDecoded *d = r->d;
    if (d->row->encoding == VOP3P && !take_packed_options(r, count)) return false;
    if (d->row->encoding == VOP3 && !take_half_options(r, count)) return false;
    d->clamps = may_clamp(r) && gpu_take_word(r, "clamp");
    if (d->row->traits & READS_VCC) d->operands[IN_FLAG] = register_operand(REG_VCC, 2);
    if (form == AS_ANY && gpu_at_end(r)) return form_fits(r, AS_SHORT) || form_fits(r, AS_LONG);
    if (form == AS_ANY) form = AS_SDWA;
    return (form != AS_SDWA || take_sdwa_options(r)) && form_fits(r, form);
}

/* "hwreg(" "HW_REG_SH_MEM_BASES" ["," offset "," width] ")" */
static bool take_hardware_register(Decoder *r) {
    enum { MEMORY_BASES = 15 };
    int64_t id, offset = 0, width = 32;
    if (!gpu_take_comma(r) || !gpu_skip(&r->rest, "hwreg(")) return false;
    if (!gpu_take_word(r, "HW_REG_SH_MEM_BASES") && !gpu_take_number(r, MEMORY_BASES, MEMORY_BASES, &id))
        return false;
    if (gpu_skip(&r->rest, ",") &&
        !(gpu_take_number(r, 0, 31, &offset) && gpu_skip(&r->rest, ",") && gpu_take_number(r, 1, 32, &width)))
        return false;
    r->d->operands[IN_A] = (GpuOperand){ARG_BASES, 'i', .count = 1};
    r->d->operands[IN_B] =
        (GpuOperand){ARG_NUMBER, 'i', .count = 1, .number = (uint64_t)(width << 16 | offset)};
    return gpu_skip(&r->rest, ")");
}

static void add_implied_operands(GpuDecoded *d, int count) {
    GpuOperand *operands = d->operands;
    uint32_t traits = d->row->traits;
    if (traits & (SETS_SCC | TESTS_RESULT)) operands[OUT_FLAG] = register_operand(REG_SCC, 1);
    if (traits & READS_SCC) operands[IN_FLAG] = register_operand(REG_SCC, 1);
    if (traits & ACCUMULATES) operands[IN_A + count] = operands[OUT_RESULT];
    if (traits & SAVES_EXEC) {
        operands[OUT_COPY] = operands[OUT_RESULT];
        operands[OUT_RESULT] = operands[IN_B] = register_operand(REG_EXEC, 2);
    }
    if (traits & REVERSED) {
        GpuOperand first = operands[IN_A];
        operands[IN_A] = operands[IN_B];
        operands[IN_B] = first;
    }
}

bool gpu_decode_computation(Decoder *r, Str mnemonic) {
    GpuDecoded *d = r->d;
    Spelling form = take_suffix(&mnemonic, "_e32")    ? AS_SHORT
                    : take_suffix(&mnemonic, "_e64")  ? AS_LONG
                    : take_suffix(&mnemonic, "_sdwa") ? AS_SDWA
                                                      : AS_ANY;
    bool writes_exec = gpu_skip(&mnemonic, "v_cmpx_");
    d->row = find_row(r, mnemonic, writes_exec ? strlen("v_cmp_") : 0);
    if (!d->row) return false;
    r->is_known = true;
    d->unit = d->row->encoding == SOP ? UNIT_SCALAR : UNIT_VECTOR;
    int count = take_operands(r, d->unit == UNIT_SCALAR);
    if (count < 0) return false;
    if (d->unit == UNIT_VECTOR ? !take_vector_options(r, form, count) : form != AS_ANY) return false;
    if (!count && !take_hardware_register(r)) return false;
    if (type_is_among(d->operands[IN_B].type, "ku") && !is_sgpr(&d->operands[IN_A])) return false;
    if (writes_exec) d->operands[OUT_COPY] = register_operand(REG_EXEC, 2);
    if (!fits_one_fetch(d)) return false;
    add_implied_operands(d, count);
    return !(d->row->traits & SAVES_EXEC) || d->operands[OUT_COPY].first != REG_EXEC;
}

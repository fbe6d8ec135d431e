#include "backends/x86_64/convention.h"

const Reg general_argument_registers[GENERAL_ARGUMENTS] = {RDI, RSI, RDX, RCX, R8, R9};

enum { VECTOR_BITS = 128, BYVAL_LIMIT = 1 << 16 };

void check_convention(Selector *s, Str convention) {
    static const char *const like_c[] = {"", "ccc", "fastcc", "x86_64_sysvcc"};
    for (size_t i = 0; i < COUNT_OF(like_c); i++)
        if (str_equal(convention, str_of(like_c[i]))) return;
    cannot_lower(s, "the calling convention %.*s", STR_ARG(convention));
}

static void cut_scalar(Selector *s, Parts *parts, Part part, const Type *type) {
    uint32_t width = type->kind == TYPE_POINTER ? WORD_BITS : type->width;
    if (type_is_float(type)) {
        part.kind = type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE ? PART_FLOAT : PART_PACKED;
        part.count = 1;
        part.stride = width;
        part.size = width < 32 ? 4 : width / 8;
        VEC_PUSH(s->arena, parts, part);
        return;
    }
    part.size = operation_size(width);
    for (; part.word < bits_word_count(width); part.word++) VEC_PUSH(s->arena, parts, part);
}

/* With a power of two for its length, a vector is widened or cut up to fit, and lanes of an odd width are
 * spread over one register. Another is packed only if rounding up its length fills a register. False if it
 * goes lane by lane. */
static bool cut_vector(Selector *s, Parts *parts, Part part, const Type *type) {
    uint32_t length = (uint32_t)type->length, width = (uint32_t)layout_bit_size(s->layout, type->element);
    bool is_power = __builtin_popcount(length) == 1;
    if (!is_access_width(width) && is_power && length * width <= VECTOR_BITS) width = VECTOR_BITS / length;
    if (length == 1 || !is_access_width(width)) return false;
    if (!is_power && (length * width > VECTOR_BITS || length * width < VECTOR_BITS / 2)) return false;
    const Attr *features = attrs_find_string(&s->routine->source->global.attrs, STR("target-features"));
    if (length * width > VECTOR_BITS && features &&
        memmem(features->value.data, features->value.size, "+avx", 4))
        cannot_lower(s, "a vector that AVX passes in a wide register");
    part.kind = PART_PACKED;
    part.stride = width;
    part.count = length * width > VECTOR_BITS ? VECTOR_BITS / width : length;
    part.size = VECTOR_BITS / 8;
    for (uint32_t done = 0; done < length; done += part.count, part.lane += part.count)
        VEC_PUSH(s->arena, parts, part);
    return true;
}

static void cut(Selector *s, Parts *parts, Part part, const Type *type) {
    if (!lane_count(type) || (type->kind == TYPE_VECTOR && cut_vector(s, parts, part, type))) return;
    if (!type_has_parts(type)) cut_scalar(s, parts, part, type);
    for (uint64_t i = 0; type_has_parts(type) && i < type_part_count(type); i++) {
        cut(s, parts, part, type_part(type, i));
        part.lane += lane_count(type_part(type, i));
    }
}

static void put_on_stack(Placement *placement, Part *part, uint64_t align) {
    part->offset = round_up(placement->stack_bytes, align < WORD_BYTES ? WORD_BYTES : align);
    placement->stack_bytes = part->offset + round_up(part->size, WORD_BYTES);
}

static void place_copy(Selector *s, Placement *placement, uint32_t value, const AttrSet *attrs) {
    const Type *type = attrs_find(attrs, ATTR_BYVAL)->type;
    const Attr *stated = attrs_find(attrs, attrs_have(attrs, ATTR_ALIGNSTACK) ? ATTR_ALIGNSTACK : ATTR_ALIGN);
    uint64_t align = stated ? stated->number : layout_abi_align(s->layout, type);
    Part part = {.kind = PART_COPY, .value = value, .size = layout_alloc_size(s->layout, type)};
    if (align > STACK_ALIGN || part.size > BYVAL_LIMIT) {
        cannot_lower(s, "a byval argument of more than 64 KiB, or aligned to more than 16 bytes");
        part.size = 0;
    }
    put_on_stack(placement, &part, align);
    VEC_PUSH(s->arena, &placement->parts, part);
}

Placement place_arguments(Selector *s, const PassedList *arguments) {
    static const AttrKind foreign[] = {ATTR_INALLOCA,  ATTR_PREALLOCATED, ATTR_NEST,
                                       ATTR_SWIFTSELF, ATTR_SWIFTERROR,   ATTR_SWIFTASYNC};
    Placement placement = {0};
    for (uint32_t value = 0; value < arguments->count; value++) {
        const Passed *argument = &arguments->items[value];
        for (size_t i = 0; i < COUNT_OF(foreign); i++)
            if (attrs_have(&argument->attrs, foreign[i]))
                cannot_lower(s, "an argument with %s", attr_spelling(foreign[i]));
        if (attrs_have(&argument->attrs, ATTR_BYVAL)) {
            place_copy(s, &placement, value, &argument->attrs);
            continue;
        }
        uint32_t first = placement.parts.count;
        cut(s, &placement.parts, (Part){.value = value}, argument->type);
        bool is_pair_on_stack =
            type_is_integer_of(argument->type, 128) && placement.general + 2 > GENERAL_ARGUMENTS;
        for (uint32_t i = first; i < placement.parts.count; i++) {
            Part *part = &placement.parts.items[i];
            if (part->kind == PART_WORD && placement.general < GENERAL_ARGUMENTS && !is_pair_on_stack)
                part->reg = general_argument_registers[placement.general++];
            else if (part->kind != PART_WORD && placement.vector < VECTOR_ARGUMENTS)
                part->reg = XMM0 + placement.vector++;
            else
                put_on_stack(&placement, part, is_pair_on_stack && i == first ? STACK_ALIGN : part->size);
        }
    }
    return placement;
}

bool place_result(Selector *s, const Passed *result, Placement *placement) {
    static const Reg general[] = {RAX, RDX, RCX};
    enum { FLOAT_RESULTS = 2, VECTOR_RESULTS = 4, X87_RESULTS = 2 };
    *placement = (Placement){0};
    cut(s, &placement->parts, (Part){0}, result->type);
    uint32_t in_x87 = 0;
    FOR_EACH (part, &placement->parts) {
        if (part->kind == PART_FLOAT && placement->vector >= FLOAT_RESULTS)
            in_x87++;
        else if (part->kind != PART_WORD)
            part->reg = XMM0 + placement->vector++;
        else if (placement->general++ < COUNT_OF(general))
            part->reg = general[placement->general - 1];
    }
    bool fits = placement->general <= COUNT_OF(general) && placement->vector <= VECTOR_RESULTS &&
                in_x87 <= X87_RESULTS;
    if (fits && in_x87) cannot_lower(s, "a third float of a result, which goes in an x87 register,");
    if (!fits || in_x87) *placement = (Placement){0};
    return fits;
}

static Reg pack_vector(Selector *s, Scalar bits) {
    MirOperand halves[2];
    for (uint32_t i = 0; i < word_count(bits); i++) {
        halves[i] = in_register(new_vector(s), VECTOR_BITS / 8);
        put2(s, I_MOVQ, word_in_register(s, bits.words[i], 8), halves[i]);
        if (i) put2(s, I_PUNPCKLQDQ, halves[1], halves[0]);
        if (i + 1 == word_count(bits)) return halves[0].reg;
    }
    return NO_REG;
}

static Scalar unpack_vector(Selector *s, Reg vector, uint32_t width) {
    enum { HIGH_HALF_TWICE = 0xEE };
    Scalar bits = scalar_zero(s, TYPE_INTEGER, width);
    for (uint32_t i = 0; i < word_count(bits); i++) {
        Reg half = i ? new_vector(s) : vector;
        if (i) put3(s, I_PSHUFD, immediate(HIGH_HALF_TWICE), in_register(vector, 16), in_register(half, 16));
        bits.words[i] = register_word(new_general(s), 0);
        put2(s, I_MOVQ, in_register(half, 8), in_register(bits.words[i].reg, 8));
    }
    return bits;
}

/* A word, a float, or for what is packed a word that is a vector register. */
static Scalar contents_of(Selector *s, const Part *part, const Passed *passed) {
    Scalar x = passed->lanes.items[part->lane];
    if (part->kind == PART_PACKED) {
        Scalar bits = lanes_pack(s, &passed->lanes.items[part->lane], part->count, part->stride);
        return int_of_word(s, WORD_BITS, register_word(pack_vector(s, bits), 0));
    }
    if (part->kind != PART_WORD) return x;
    bool is_signed = attrs_have(&passed->attrs, ATTR_SIGNEXT);
    if (is_signed || attrs_have(&passed->attrs, ATTR_ZEROEXT))
        x = int_resize(s, x, word_count(x) * (uint32_t)part->size * 8, is_signed);
    return int_of_word(s, (uint32_t)part->size * 8, x.words[part->word]);
}

RegSet give_parts(Selector *s, const Placement *placement, const Passed *values) {
    Scalar *contents = NEW_ARRAY(s->arena, Scalar, placement->parts.count + 1), *next = contents;
    FOR_EACH (part, &placement->parts) {
        Scalar x = *next++ = contents_of(s, part, &values[part->value]);
        MirOperand slot = at_register(RSP, (int64_t)part->offset);
        if (part->reg) continue;
        if (part->kind == PART_COPY)
            copy_inline(s, slot, word_as_address(s, x.words[0]), part->size, false);
        else if (part->kind == PART_PACKED)
            put2(s, part->size == 4 ? I_MOVS : I_MOVUPS, in_register(x.words[0].reg, (uint8_t)part->size),
                 sized(slot, (uint8_t)part->size));
        else
            store_scalar(s, x, slot);
    }
    RegSet registers = 0;
    FOR_EACH (part, &placement->parts) {
        Scalar x = *contents++;
        if (!part->reg) continue;
        if (part->kind == PART_FLOAT)
            float_move(s, x, part->reg);
        else
            word_move(s, x.words[0], part->reg, (uint8_t)part->size);
        registers |= REG_BIT(part->reg);
    }
    return registers;
}

Word *take_parts(Selector *s, const Placement *placement, uint32_t incoming) {
    Word *taken = NEW_ARRAY(s->arena, Word, placement->parts.count + 1), *next = taken;
    FOR_EACH (part, &placement->parts)
        *next++ = part->reg ? word_of_physical(s, part->reg, (uint8_t)part->size) : *taken;
    next = taken;
    FOR_EACH (part, &placement->parts) {
        Word *word = next++;
        MirOperand slot = sized(at_slot(incoming, (int64_t)part->offset), (uint8_t)part->size);
        if (part->reg) continue;
        if (part->kind == PART_COPY) {
            *word = word_of_address(s, slot);
            continue;
        }
        *word = register_word(part->kind == PART_WORD ? new_general(s) : new_vector(s), 0);
        Mnemonic load = part->kind == PART_WORD ? I_MOV : part->size > WORD_BYTES ? I_MOVUPS : I_MOVS;
        put2(s, load, slot, in_register(word->reg, slot.size));
    }
    return taken;
}

void join_parts(Selector *s, const Placement *placement, const Word *taken, Passed *values) {
    FOR_EACH (part, &placement->parts) {
        Scalar *lanes = &values[part->value].lanes.items[part->lane];
        Word word = *taken++;
        if (part->kind == PART_PACKED)
            lanes_unpack(s, unpack_vector(s, word.reg, part->count * part->stride), lanes, part->count,
                         part->stride);
        else
            lanes->words[part->word] = word;
    }
}

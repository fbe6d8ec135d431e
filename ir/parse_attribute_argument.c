/* What follows an attribute's keyword. */
#include "ir/parser.h"

/* memory = [access] {"," kind ":" access} */
static uint64_t parse_memory(Parser *p) {
    uint64_t effects = 0;
    bool has_kind = false;
    do {
        bool is_word = at(p, TOKEN_WORD);
        const Spelling *kind =
            is_word || at(p, TOKEN_LABEL) ? spelling_find(memory_kind_spellings, p->token.name.text) : NULL;
        if (has_kind && !kind) expected(p, "a kind of memory, such as 'argmem:'");
        if (kind) advance(p);
        if (kind && is_word) expect(p, ':');
        Access access =
            (Access)expect_spelling(p, access_spellings, "'none', 'read', 'write' or 'readwrite'");
        uint64_t affected =
            kind ? memory_of_kind((MemoryKind)kind->number) : memory_everywhere(ACCESS_READ_WRITE);
        effects = (effects & ~affected) | (memory_everywhere(access) & affected);
        has_kind = kind != NULL;
    } while (accept_token(p, ','));
    return effects;
}

/* captures = [components] [[","] "ret:" components]. Without "ret:", the first list holds for both. */
static uint64_t parse_captures(Parser *p) {
    uint32_t lists[2] = {0}, count = 0;
    bool is_return = false;
    do {
        if (!is_return && (at(p, TOKEN_LABEL) || at(p, TOKEN_WORD)) &&
            str_equal(p->token.name.text, STR("ret"))) {
            if (!accept_token(p, TOKEN_LABEL) && accept_token(p, TOKEN_WORD)) expect(p, ':');
            is_return = true;
            count = 0;
        }
        Location where = here(p);
        uint32_t component = expect_spelling(p, capture_spellings, "what is captured, such as 'address'");
        if (count++ && (!component || !lists[is_return])) parse_error(p, where, "'none' must stand alone");
        lists[is_return] |= component;
    } while (accept_token(p, ','));
    return lists[0] | lists[is_return] << 4;
}

static uint64_t parse_float_classes(Parser *p) {
    Location where = here(p);
    uint64_t mask = 0;
    if (at(p, TOKEN_INTEGER))
        mask = expect_number(p, float_class_spellings[0].number);
    else
        while (!at(p, ')'))
            mask |= expect_spelling(p, float_class_spellings, "a class of floats, such as 'nan'");
    if (!mask) parse_error(p, where, "nofpclass needs at least one class");
    return mask;
}

static uint64_t parse_alloc_kind(Parser *p) {
    Location where = here(p);
    uint64_t mask = 0;
    for (Str rest = expect_string(p);;) {
        const char *comma = memchr(rest.data, ',', rest.size);
        Str word = {rest.data, comma ? (size_t)(comma - rest.data) : rest.size};
        const Spelling *row = spelling_find(alloc_kind_spellings, word);
        if (!row) parse_error(p, where, "unknown allockind");
        mask |= row->number;
        if (!comma) return mask;
        rest = str_after(rest, word.size + 1);
    }
}

static Bits parse_exact_integer(Parser *p, uint32_t width) {
    Location where = here(p);
    bool is_negative = at(p, TOKEN_INTEGER) && strchr("-s", p->token.name.text.data[0]);
    Bits wide = parse_integer(p, width + 4 * (uint32_t)p->token.name.text.size),
         bits = bits_zext(p->arena, wide, width);
    if (!bits_equal(wide, (is_negative ? bits_sext : bits_zext)(p->arena, bits, wide.width)))
        parse_error(p, where, "this number does not fit in i%u", width);
    return bits;
}

/* range = integer type integer "," integer */
static Range parse_range(Parser *p) {
    Location where = here(p);
    const Type *type = parse_type(p);
    if (type->kind != TYPE_INTEGER) parse_error(p, where, "a range needs an integer type");
    Range range = {.low = parse_exact_integer(p, type->width)};
    expect(p, ',');
    range.high = parse_exact_integer(p, type->width);
    if (bits_equal(range.low, range.high) && !bits_is_zero(range.low))
        parse_error(p, where, "a range with equal ends must be the empty one, '0, 0'");
    return range;
}

/* ranges = offsets {"," offsets} */
static void parse_ranges(Parser *p, Attr *attr) {
    do {
        Location where = here(p);
        Range range = parse_offsets(p);
        if (!bits_slt(range.low, range.high) ||
            (attr->ranges.count && !bits_slt(attr->ranges.items[attr->ranges.count - 1].high, range.low)))
            parse_error(p, where, "ranges must not be empty, and must rise without touching");
        VEC_PUSH(p->arena, &attr->ranges, range);
    } while (accept_token(p, ','));
}

static void parse_parenthesized(Parser *p, Attr *attr) {
    switch (attr_syntax(attr->kind)) {
    case SYNTAX_ALIGN: attr->number = expect_alignment(p); break;
    case SYNTAX_NUMBER:
        attr->number = attr->kind == ATTR_ALIGNSTACK ? expect_alignment(p) : expect_number(p, UINT64_MAX);
        if (!attr->number) parse_error(p, attr->where, "the number of bytes may not be zero");
        break;
    case SYNTAX_TYPE: attr->type = parse_type(p); break;
    case SYNTAX_ALLOCKIND: attr->number = parse_alloc_kind(p); break;
    case SYNTAX_CAPTURES: attr->number = parse_captures(p); break;
    case SYNTAX_FPCLASS: attr->number = parse_float_classes(p); break;
    case SYNTAX_MEMORY: attr->number = parse_memory(p); break;
    case SYNTAX_RANGES: parse_ranges(p, attr); break;
    case SYNTAX_RANGE: {
        Range range = parse_range(p);
        VEC_PUSH(p->arena, &attr->ranges, range);
        break;
    }
    case SYNTAX_UWTABLE:
        attr->number = accept_word(p, "sync") ? UWTABLE_SYNC : UWTABLE_ASYNC;
        if (attr->number == UWTABLE_ASYNC) expect_word(p, "async");
        break;
    default:
        attr->number = expect_number(p, UINT32_MAX);
        attr->second = accept_token(p, ',') ? expect_number(p, UINT32_MAX) : UINT64_MAX;
    }
}

void parse_attr_argument(Parser *p, Attr *attr) {
    AttrSyntax syntax = attr_syntax(attr->kind);
    if (syntax == SYNTAX_NONE) return;
    if (accept_token(p, '(')) {
        parse_parenthesized(p, attr);
        expect(p, ')');
    } else if (((attr->kind == ATTR_ALIGN || attr->kind == ATTR_ALIGNSTACK) && accept_token(p, '=')) ||
               syntax == SYNTAX_ALIGN) {
        attr->number = expect_alignment(p);
    } else if (syntax == SYNTAX_UWTABLE) {
        attr->number = UWTABLE_ASYNC;
    } else if (syntax == SYNTAX_TYPE && p->pointee) {
        attr->type = p->pointee; /* a typed pointer once made it needless to say */
    } else {
        expected(p, "'('");
    }
}

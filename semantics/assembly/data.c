/* The directives that put data and padding into a section. */
#include "ir/limits.h"
#include "semantics/assembly/reader.h"

#include <math.h>
#include <stdlib.h>

static bool check_growth(AsmReader *r, uint64_t size, bool is_zero) {
    const Section *section = r->in.current;
    if (size > MAX_SECTION_BYTES || section->contents.size + size > MAX_SECTION_BYTES)
        return asm_error(r, r->statement.data, "this size is out of range");
    return is_zero || !section->contents.is_zeroed ||
           asm_error(r, r->statement.data, "the section %.*s can hold only zeros",
                     STR_ARG(section->section.name));
}

static bool add_chunk(AsmReader *r, Chunk chunk) {
    bool is_zero = chunk.kind == CHUNK_PADDING || (chunk.kind == CHUNK_FILL && !chunk.pattern);
    if (!check_growth(r, chunk.size, is_zero)) return false;
    contents_add(r->arena, &r->in.current->contents, chunk);
    return true;
}

static bool add_number(AsmReader *r, uint64_t number, uint32_t size) {
    char bytes[sizeof number];
    for (uint32_t i = 0; i < size; i++) bytes[i] = (char)(number >> 8 * i);
    if (!check_growth(r, size, !number)) return false;
    contents_add_bytes(r->arena, &r->in.current->contents, (Str){bytes, size});
    return true;
}

static bool add_deferred(AsmReader *r, ChunkKind kind, uint32_t size, Str expression) {
    Section *section = r->in.current;
    AsmRelocation *relocation = NEW(r->arena, AsmRelocation);
    *relocation = (AsmRelocation){section->contents.size, size, .where = location_of(r, expression.data)};
    if (!add_chunk(r, (Chunk){kind, .size = size, .relocation = relocation})) return false;
    VEC_PUSH(r->arena, &r->deferred,
             (Deferred){expression, section, section->contents.chunks.count - 1, NULL});
    return true;
}

bool asm_check_fits(AsmReader *r, const char *at, int64_t number, uint32_t size) {
    if (size >= sizeof number) return true;
    int64_t limit = INT64_C(1) << 8 * size;
    return (number >= -limit / 2 && number < limit) ||
           asm_error(r, at, "%lld does not fit in %u bits", (long long)number, 8 * size);
}

/* One item of a list. Its names are noted only now, since `.` moves from item to item. */
static bool read_item(AsmReader *r, Evaluation *result, Str *spelling) {
    Str rest = r->rest, quoted;
    uint64_t number;
    for (char c; (c = peek(&rest)) && c != ',';)
        if (!asm_take_quoted(&rest, &quoted) && !(c == '\'' && asm_take_number(&rest, &number)))
            rest = str_after(rest, 1);
    return asm_note_names(r, (Str){r->rest.data, r->rest.size - rest.size}) &&
           asm_expression(r, result, spelling);
}

/* ".long" [expression {"," expression}]. The variant is the size. */
bool directive_integers(AsmReader *r, uint32_t variant) {
    for (bool has_more = peek(&r->rest); has_more; has_more = take_char(&r->rest, ',')) {
        Evaluation result;
        Str spelling;
        if (!read_item(r, &result, &spelling)) return false;
        bool is_added = evaluation_is_number(result)
                            ? asm_check_fits(r, spelling.data, result.value.number, variant) &&
                                  add_number(r, (uint64_t)result.value.number, variant)
                            : add_deferred(r, CHUNK_RELOCATION, variant, spelling);
        if (!is_added) return false;
    }
    return true;
}

static bool add_leb128(AsmReader *r, uint64_t number, bool is_signed) {
    uint64_t sign = is_signed && (int64_t)number < 0 ? UINT64_MAX : 0;
    for (bool has_more = true; has_more;) {
        uint64_t low = number & 0x7f;
        number = ((number ^ sign) >> 7) ^ sign;
        has_more = number != sign || (is_signed && (low ^ sign) & 0x40);
        if (!add_number(r, low | (has_more ? 0x80 : 0), 1)) return false;
    }
    return true;
}

/* The variant is CHUNK_ULEB or CHUNK_SLEB. */
bool directive_leb128(AsmReader *r, uint32_t variant) {
    do {
        Evaluation result;
        Str spelling;
        if (!read_item(r, &result, &spelling)) return false;
        bool is_added = evaluation_is_number(result)
                            ? add_leb128(r, (uint64_t)result.value.number, variant == CHUNK_SLEB)
                            : add_deferred(r, (ChunkKind)variant, 1, spelling);
        if (!is_added) return false;
    } while (take_char(&r->rest, ','));
    return true;
}

/* The variant is the size. */
bool directive_floats(AsmReader *r, uint32_t variant) {
    for (bool has_more = peek(&r->rest); has_more; has_more = take_char(&r->rest, ',')) {
        if (!peek(&r->rest)) return asm_error(r, r->rest.data, "expected a number");
        char *end;
        double wide = strtod(r->rest.data, &end);
        float narrow = strtof(r->rest.data, NULL);
        if (end == r->rest.data) return asm_error(r, r->rest.data, "expected a number");
        /* Assemblers differ on the bits of a NaN, and only GNU's has the form 0f1.5. */
        if (isnan(wide) || is_letter(*end)) return asm_obstruct_section(r);
        r->rest = str_after(r->rest, (size_t)(end - r->rest.data));
        uint64_t wide_bits;
        uint32_t narrow_bits;
        memcpy(&wide_bits, &wide, sizeof wide);
        memcpy(&narrow_bits, &narrow, sizeof narrow);
        if (!add_number(r, variant == sizeof wide ? wide_bits : narrow_bits, variant)) return false;
    }
    return true;
}

/* The variant tells whether a NUL follows each. */
bool directive_strings(AsmReader *r, uint32_t variant) {
    for (bool has_more = peek(&r->rest); has_more;) {
        Str string;
        if (!asm_take_quoted(&r->rest, &string)) return asm_error(r, r->rest.data, "expected a string");
        for (char character; string.size;) {
            if (!asm_take_character(&string, &character)) return asm_error(r, string.data, "unknown escape");
            if (!add_number(r, (uint8_t)character, 1)) return false;
        }
        if (variant && !add_number(r, 0, 1)) return false;
        /* Assemblers differ on whether strings side by side have a NUL between them. */
        if (variant && peek(&r->rest) == '"') return asm_obstruct_section(r);
        has_more = take_char(&r->rest, ',') || peek(&r->rest) == '"';
    }
    return true;
}

/* Up to `count` numbers. Those after the first may be left out, and then stay as they are. */
static bool read_numbers(AsmReader *r, int64_t *numbers, uint32_t count, bool *is_known) {
    *is_known = true;
    if (!asm_note_names(r, r->rest) || !asm_number(r, &numbers[0], is_known)) return false;
    for (uint32_t i = 1; i < count && take_char(&r->rest, ','); i++)
        if (peek(&r->rest) != ',' && !asm_number(r, &numbers[i], is_known)) return false;
    return true;
}

/* ".space" size ["," byte] */
bool directive_space(AsmReader *r, uint32_t variant) {
    (void)variant;
    int64_t numbers[2] = {0};
    bool is_known;
    if (!read_numbers(r, numbers, COUNT_OF(numbers), &is_known)) return false;
    if (!is_known) return asm_obstruct_section(r);
    return add_chunk(
        r, (Chunk){CHUNK_FILL, .period = 1, .size = (uint64_t)numbers[0], .pattern = (uint8_t)numbers[1]});
}

/* ".fill" count ["," size ["," value]]. Only 32 bits of the value count. */
bool directive_fill(AsmReader *r, uint32_t variant) {
    (void)variant;
    int64_t numbers[] = {0, 1, 0};
    bool is_known;
    if (!read_numbers(r, numbers, COUNT_OF(numbers), &is_known)) return false;
    uint64_t count = (uint64_t)numbers[0], period = (uint64_t)numbers[1];
    if (!is_known || period > sizeof(uint64_t)) return asm_obstruct_section(r);
    return check_growth(r, count, true) &&
           add_chunk(r, (Chunk){CHUNK_FILL, .period = (uint32_t)period, .size = count * period,
                                .pattern = (uint32_t)numbers[2]});
}

/* ".p2align" alignment ["," [byte] ["," longest-padding]] */
bool directive_alignment(AsmReader *r, uint32_t variant) {
    Section *section = r->in.current;
    AsmContents *contents = &section->contents;
    int64_t numbers[] = {0, section->section.is_code ? r->dialect->padding_byte : 0, 0};
    bool is_known;
    if (!read_numbers(r, numbers, COUNT_OF(numbers), &is_known)) return false;
    if (!is_known) return asm_obstruct_section(r);
    uint64_t align = (uint64_t)numbers[0], longest = (uint64_t)numbers[2];
    uint8_t fill = (uint8_t)numbers[1];
    if (variant == ALIGN_IN_BITS) align = align < 64 ? UINT64_C(1) << align : UINT64_MAX;
    if (align > MAX_ALIGNMENT || (align & (align - 1)))
        return asm_error(r, r->statement.data, "an alignment must be a power of two up to 2^32");
    if (align <= 1) return true;
    if (align > contents->align) contents->align = align;
    if (section->section.is_code) {
        if (fill != r->dialect->padding_byte) asm_obstruct_section(r);
        asm_end_prefix(r);
        section->aligned_offset = ++contents->size;
        section->code_align = longest && longest < align - 1 ? 1 : align;
        return true;
    }
    if (contents->elastic_count) return add_chunk(r, (Chunk){CHUNK_PADDING, .size = 1});
    uint64_t size = (0 - contents->size) & (align - 1);
    return (longest && size > longest) ||
           add_chunk(r, (Chunk){CHUNK_FILL, .period = 1, .size = size, .pattern = fill});
}

/* The small steps that all parts of the parser take. */
#include "ir/parser.h"

#include "ir/print.h"

#include <inttypes.h>

enum { LONGEST_QUOTED_TOKEN = 40 };

void parse_error(Parser *p, Location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(p->diag, p->source, where, format, arguments);
    va_end(arguments);
    longjmp(p->on_error, 1);
}

void expected(Parser *p, const char *what) {
    if (at(p, TOKEN_END)) parse_error(p, here(p), "expected %s, but the file ends", what);
    const char *start = p->source->text.data + here(p).after_offset - 1;
    if (p->cursor - start > LONGEST_QUOTED_TOKEN) parse_error(p, here(p), "expected %s", what);
    parse_error(p, here(p), "expected %s, but found '%.*s'", what, (int)(p->cursor - start), start);
}

void expect(Parser *p, char mark) {
    if (!accept_token(p, mark)) expected(p, (const char[]){'\'', mark, '\'', '\0'});
}

void expect_word(Parser *p, const char *word) {
    if (!accept_word(p, word)) expected(p, arena_printf(&p->scratch, "'%s'", word));
}

Name expect_name(Parser *p, int kind, const char *what) {
    Name name = p->token.name;
    if (!accept_token(p, kind)) expected(p, what);
    return name;
}

Str expect_string(Parser *p) { return expect_name(p, TOKEN_STRING, "a string").text; }

uint64_t expect_number(Parser *p, uint64_t max) {
    Str text = p->token.name.text;
    if (!at(p, TOKEN_INTEGER) || text.data[0] == '-' || text.data[0] == 's')
        expected(p, "a number without a sign");
    Location where = here(p);
    uint64_t number = 0;
    bool overflows = false;
    if (text.data[0] == 'u') {
        Bits bits = parse_integer(p, 4 * (uint32_t)text.size);
        number = bits_word(bits, 0);
        overflows = bits.width - bits_leading_zeros(bits) > 64;
    } else {
        for (size_t i = 0; i < text.size; i++)
            overflows |= __builtin_mul_overflow(number, 10, &number) ||
                         __builtin_add_overflow(number, text.data[i] - '0', &number);
        advance(p);
    }
    if (overflows || number > max) parse_error(p, where, "this number is past the limit of %" PRIu64, max);
    return number;
}

uint64_t expect_alignment(Parser *p) {
    Location where = here(p);
    uint64_t align = expect_number(p, MAX_ALIGNMENT);
    if (__builtin_popcountll(align) != 1) parse_error(p, where, "an alignment must be a power of two");
    return align;
}

bool accept_spelling(Parser *p, const Spelling *table, uint32_t *number) {
    const Spelling *row = at(p, TOKEN_WORD) ? spelling_find(table, p->token.name.text) : NULL;
    if (!row) return false;
    *number = row->number;
    advance(p);
    return true;
}

uint32_t expect_spelling(Parser *p, const Spelling *table, const char *what) {
    uint32_t number;
    if (!accept_spelling(p, table, &number)) expected(p, what);
    return number;
}

bool list_goes_on(Parser *p, char closer) {
    if (accept_token(p, ',')) return true;
    if (!accept_token(p, closer)) expected(p, arena_printf(&p->scratch, "',' or '%c'", closer));
    return false;
}

void nest(Parser *p) {
    if (++p->nesting > MAX_NESTING)
        parse_error(p, here(p), "this is nested past the limit of %d levels", MAX_NESTING);
}

void check_memory(Parser *p, Location where) {
    if (p->arena->reserved > p->memory_limit)
        parse_error(p, where,
                    "the module is past the memory limit of %d MiB and %d bytes for each byte of text",
                    MEMORY_ALLOWANCE >> 20, MEMORY_PER_SOURCE_BYTE);
}

void require_type(Parser *p, Location where, const char *what, const Type *actual, const Type *wanted) {
    if (actual != wanted)
        parse_error(p, where, "%s has type %s, but %s is expected", what, type_to_string(&p->scratch, actual),
                    type_to_string(&p->scratch, wanted));
}

Name take_number(Parser *p, Name name, uint32_t *next_number) {
    if (!name.text.size) name = name_of_number(p->arena, *next_number, name.where);
    if (!name.is_numbered) return name;
    if (name.number == UINT32_MAX) parse_error(p, name.where, "no number is left for this");
    if (name.number < *next_number)
        parse_error(p, name.where, "numbers must rise: expected %u or greater", *next_number);
    *next_number = name.number + 1;
    return name;
}

void push(Parser *p, Value *value) { VEC_PUSH(&p->scratch, &p->stack, value); }

Values pop_values(Parser *p, uint32_t base) {
    uint32_t count = p->stack.count - base;
    p->stack.count = base;
    if (!count) return (Values){0};
    return (Values){arena_copy(p->arena, p->stack.items + base, count, sizeof(Value *)), count, count};
}

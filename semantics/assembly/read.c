/* From a file to its statements. */
#include "ir/read.h"
#include "semantics/assembly/reader.h"

enum { LONGEST_EXCERPT = 60 };

bool asm_error(AsmReader *r, const char *at, const char *format, ...) {
    /* After `.if` or `.macro`, what looks wrong may be right. */
    if (r->assembly->obstacle) return false;
    va_list arguments;
    va_start(arguments, format);
    diag_verror(r->diag, r->assembly->source, location_of(r, at), format, arguments);
    va_end(arguments);
    return false;
}

bool asm_expect(AsmReader *r, char c) {
    return take_char(&r->rest, c) || asm_error(r, r->rest.data, "expected '%c'", c);
}

Str asm_lower(AsmReader *r, Str word) {
    char *letters = r->code + (word.data - r->code);
    for (size_t i = 0; i < word.size; i++)
        if (is_letter(letters[i])) letters[i] |= ' ';
    return word;
}

const char *asm_describe_unread(AsmReader *r) {
    Text excerpt = {.arena = r->arena};
    for (size_t i = 0; i < r->statement.size && i < LONGEST_EXCERPT; i++)
        text_add(&excerpt, (uint8_t)r->statement.data[i] < ' ' ? STR(" ") : (Str){r->statement.data + i, 1});
    return arena_printf(r->arena, "`%s%s` on line %u is not read", text_str(&excerpt).data,
                        r->statement.size > LONGEST_EXCERPT ? "..." : "", r->line);
}

/* statement = {label ":"} [name "=" expression | directive | instruction] */
static bool read_statement(AsmReader *r) {
    for (char first; (first = peek(&r->rest));) {
        Str name = {0};
        r->statement = r->rest;
        if (is_decimal(first))
            name = asm_take_word(&r->rest);
        else if (!asm_take_name(&r->rest, &name))
            name.size = 0;
        if (name.size && take_char(&r->rest, ':')) {
            asm_end_prefix(r);
            if (!(is_decimal(first) ? asm_define_numeric_label : asm_define_label)(r, name)) return false;
            continue;
        }
        bool is_read;
        if (name.size && !is_decimal(first) && take_char(&r->rest, '=')) {
            is_read = peek(&r->rest) == '=' ? asm_obstruct_file(r) : asm_equate(r, name);
        } else if (first == '.') {
            is_read = asm_directive(r, asm_lower(r, name));
        } else {
            r->rest = r->statement;
            return asm_instruction(r);
        }
        return is_read && (!peek(&r->rest) || asm_error(r, r->rest.data, "expected the end of the line"));
    }
    return true;
}

/* Each of these moves `*at` past a piece of a statement. */
static bool pass_string(AsmReader *r, char **at) {
    char *end = *at + 1;
    while (*end && *end != '"' && *end != '\n') end += *end == '\\' && end[1] && end[1] != '\n' ? 2 : 1;
    bool is_closed = *end == '"' || asm_error(r, *at, "this string is not closed");
    *at = end + is_closed;
    return is_closed;
}

static void pass_character(char **at) {
    char *end = *at + 1;
    end += *end == '\\';
    end += *end && *end != '\n';
    *at = end + (*end == '\'');
}

static void blank_out(char **at, size_t size) {
    memset(*at, ' ', size);
    *at += size;
}

static bool pass_block_comment(AsmReader *r, char **at, uint32_t *line) {
    const char *end = *at + 2;
    for (; *end && (end[0] != '*' || end[1] != '/'); end++) *line += *end == '\n';
    bool is_closed = *end || asm_error(r, *at, "this comment is not closed");
    blank_out(at, (size_t)(end - *at) + (is_closed ? 2 : 0));
    return is_closed;
}

/* Finds the statement at `*at`, and leaves `*at` at what ends it. */
static bool find_statement(AsmReader *r, char **at, uint32_t *line) {
    const Dialect *dialect = r->dialect;
    const char stops[] = {'\n', '"', '\'', '/', dialect->line_comment, dialect->separator, 0};
    const char *start = NULL, *end = *at;
    for (bool is_fine = true; is_fine;) {
        while (is_blank(**at)) ++*at;
        char c = **at;
        if (!c || c == '\n' || c == dialect->separator) {
            r->rest = start ? (Str){start, (size_t)(end - start)} : (Str){*at, 0};
            while (r->rest.size && is_blank(r->rest.data[r->rest.size - 1])) r->rest.size--;
            return true;
        }
        if (c == dialect->line_comment || (c == '/' && (*at)[1] == '/')) {
            blank_out(at, strcspn(*at, "\n"));
        } else if (c == '/' && (*at)[1] == '*') {
            is_fine = pass_block_comment(r, at, line);
        } else {
            if (!start) {
                start = *at;
                r->line = *line;
            }
            if (c == '"')
                is_fine = pass_string(r, at);
            else if (c == '\'')
                pass_character(at);
            else
                *at += 1 + strcspn(*at + 1, stops);
            end = *at;
        }
    }
    return false;
}

static bool read_statements(AsmReader *r) {
    size_t size = strlen(r->code);
    if (size < r->assembly->text->code.size)
        return asm_error(r, r->code + size, "this is no assembly text: it has a NUL byte");
    uint32_t line = 1;
    for (char *at = r->code; *at && !r->has_ended;) {
        if (!(find_statement(r, &at, &line) && read_statement(r)) && !r->assembly->obstacle) return false;
        for (; r->resume && at < r->resume; at++) line += *at == '\n';
        line += *at == '\n';
        at += *at != 0;
    }
    asm_end_prefix(r);
    return true;
}

const Source *assembly_source(Arena *arena, const char *path, Str bytes, AsmDialect dialect, Diag *diag) {
    return source_in_syntax(arena, path, bytes, (SourceSyntax){dialect_of(dialect)->line_comment, true},
                            diag);
}

const Assembly *assembly_read(Arena *arena, const Source *source, AsmDialect dialect, Diag *diag) {
    Assembly *assembly = NEW(arena, Assembly);
    AsmReader r = {.arena = arena, .diag = diag, .dialect = dialect_of(dialect), .assembly = assembly};
    r.code = NEW_ARRAY(arena, char, source->text.size + 1);
    if (source->text.size) memcpy(r.code, source->text.data, source->text.size);
    assembly->source = source;
    assembly->dialect = dialect;
    assembly->text = NEW(arena, AsmText);
    assembly->text->code = (Str){r.code, source->text.size};
    asm_index_directives(&r);
    asm_enter_section(&r, STR(".text"));
    if (!read_statements(&r)) return NULL;
    if (r.is_in_kernel && !assembly->obstacle) {
        asm_error(&r, r.code + source->text.size, "expected .end_amdhsa_kernel");
        return NULL;
    }
    return asm_finish(&r) ? assembly : NULL;
}

const AsmSymbol *assembly_find(const Assembly *assembly, Str name) {
    return strmap_get(&assembly->by_name, name);
}

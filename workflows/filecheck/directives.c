#include "workflows/filecheck/directives.h"

#include "workflows/display.h"
#include "workflows/filecheck/scan.h"

typedef struct {
    Str text;
    bool is_comment, is_used;
} Prefix;

typedef struct {
    Arena *arena;
    const FileCheckFlags *flags;
    CheckFile *file;
    PatternReader patterns;
    VEC(Prefix) prefixes;
    VEC(Directive) implicit;
    bool has_anchor; /* a directive that a -NEXT can follow */
} Reader;

static bool is_word_part(char c) { return scan_is_name_part(c) || c == '-'; }

static bool add_prefix(Reader *reader, const char *text, bool is_comment) {
    Diag *diag = reader->patterns.diag;
    bool is_word = text[0];
    for (const char *c = text; *c; c++) is_word &= is_word_part(*c);
    if (!is_word) return diag_fail(diag, "'%s' is no prefix: one holds letters, digits, '-' and '_'", text);
    FOR_EACH (known, &reader->prefixes)
        if (str_equal(known->text, str_of(text)))
            return diag_fail(diag, "'%s' is among the check and comment prefixes twice", text);
    VEC_PUSH(reader->arena, &reader->prefixes, (Prefix){.text = str_of(text), .is_comment = is_comment});
    return true;
}

static bool add_prefixes(Reader *reader) {
    const FileCheckFlags *flags = reader->flags;
    bool ok = flags->prefixes.count || add_prefix(reader, "CHECK", false);
    FOR_EACH (prefix, &flags->prefixes) ok = ok && add_prefix(reader, *prefix, false);
    FOR_EACH (prefix, &flags->comment_prefixes) ok = ok && add_prefix(reader, *prefix, true);
    return ok && (flags->comment_prefixes.count ||
                  (add_prefix(reader, "COM", true) && add_prefix(reader, "RUN", true)));
}

/* Makes the flag the text that errors point into, and gives its value there. */
static Str enter_flag(Reader *reader, const char *name, const char *value) {
    Str word = str_of(arena_printf(reader->arena, "%s%s", name, value));
    reader->patterns.document = document_make(reader->arena, "<command line>", word, true);
    return str_after(reader->patterns.document->text, strlen(name));
}

/* definition = name "=" text | "#" [format ","] name "=" expression */
static bool read_definition(Reader *reader, const char *typed) {
    PatternReader *patterns = &reader->patterns;
    Str rest = enter_flag(reader, "-D", typed), name = scan_until(&rest, "=");
    if (!scan_take(&rest, "=")) return pattern_error(patterns, rest.data, "expected '=' and a value");
    PatternPart part = {0};
    if (!scan_take(&name, "#")) {
        part.defined = pattern_declare_string(patterns, name);
        if (!part.defined) return false;
        part.defined->text = rest;
        return part.defined->has_value = true;
    }
    /* With a colon for its equals sign, it is what [[#...]] holds. The document still shows what was typed.
     */
    ((char *)rest.data)[-1] = ':';
    if (!pattern_read_numeric(patterns, (Str){name.data, name.size + 1 + rest.size}, &part)) return false;
    const char *problem =
        part.steps.count ? pattern_evaluate(reader->arena, &part, &part.defined->number) : "expected a value";
    part.defined->has_value = !problem;
    return !problem || pattern_error(patterns, rest.data, "%s", problem);
}

static bool read_implicit_not(Reader *reader, const char *typed) {
    Str text = scan_trim_end(enter_flag(reader, "-implicit-check-not=", typed));
    Directive directive = {
        DIRECTIVE_NOT, STR("IMPLICIT-CHECK-NOT"), 1, {reader->patterns.document, .text = text}};
    if (!text.size) print_message("lockstep: warning: an empty --implicit-check-not excludes nothing\n");
    if (!pattern_read(&reader->patterns, text, &directive.pattern)) return false;
    if (text.size) VEC_PUSH(reader->arena, &reader->implicit, directive);
    return true;
}

static void add_implicit_nots(Reader *reader) {
    FOR_EACH (directive, &reader->implicit) VEC_PUSH(reader->arena, &reader->file->directives, *directive);
}

/* ending = ["{" "LITERAL" {"," "LITERAL"} "}"] ":" */
static bool take_ending(Str *rest, bool *is_literal) {
    *is_literal = scan_take(rest, "{");
    if (!*is_literal) return scan_take(rest, ":");
    do {
        scan_blanks(rest);
        if (!scan_take(rest, "LITERAL")) return false;
        scan_blanks(rest);
    } while (scan_take(rest, ","));
    return scan_take(rest, "}:");
}

/* What follows a prefix, up to its ending. False after an error. */
static bool read_suffix(Reader *reader, Str *rest, Directive *directive) {
    static const char *const suffixes[] = {
        [DIRECTIVE_NEXT] = "-NEXT",   [DIRECTIVE_SAME] = "-SAME", [DIRECTIVE_EMPTY] = "-EMPTY",
        [DIRECTIVE_LABEL] = "-LABEL", [DIRECTIVE_NOT] = "-NOT",   [DIRECTIVE_DAG] = "-DAG"};
    static const char *const mixtures[] = {"-DAG-NOT:",  "-NOT-DAG:",  "-NEXT-NOT:",  "-NOT-NEXT:",
                                           "-SAME-NOT:", "-NOT-SAME:", "-EMPTY-NOT:", "-NOT-EMPTY:"};
    for (size_t i = 0; i < COUNT_OF(mixtures); i++)
        if (str_starts_with(*rest, str_of(mixtures[i])))
            return pattern_error(&reader->patterns, rest->data,
                                 "-NOT cannot be combined with another suffix");
    if (scan_take(rest, "-COUNT-")) {
        unsigned long count;
        const char *start = rest->data;
        bool ok = scan_count(rest, INT32_MAX, &count) && count && scan_is_one_of(scan_at(*rest, 0), ":{");
        directive->count = (uint32_t)count;
        return ok || pattern_error(&reader->patterns, start, "expected a count above 0, and then ':'");
    }
    for (DirectiveKind kind = DIRECTIVE_NEXT; kind <= DIRECTIVE_DAG && !directive->kind; kind++)
        if (scan_take(rest, suffixes[kind])) directive->kind = kind;
    return true;
}

static void add_fixed_part(Reader *reader, CheckPattern *pattern, PatternPart part) {
    VEC_PUSH(reader->arena, &pattern->parts, part);
}

static bool read_pattern(Reader *reader, Directive *directive, bool is_literal) {
    const FileCheckFlags *flags = reader->flags;
    CheckPattern *pattern = &directive->pattern;
    bool is_whole_line = flags->matches_full_lines && directive->kind != DIRECTIVE_NOT;
    if (!(flags->matches_full_lines && flags->keeps_blanks)) scan_blanks(&pattern->text);
    if (!(is_whole_line && flags->keeps_blanks)) pattern->text = scan_trim_end(pattern->text);
    if (!pattern->text.size != (directive->kind == DIRECTIVE_EMPTY))
        return pattern_error(&reader->patterns, pattern->text.data, "%.*s %s", STR_ARG(directive->spelling),
                             pattern->text.size ? "takes no pattern" : "needs a pattern");
    if (directive->kind == DIRECTIVE_EMPTY || is_literal) {
        bool is_empty = directive->kind == DIRECTIVE_EMPTY;
        add_fixed_part(reader, pattern,
                       (PatternPart){is_empty ? PART_REGEX : PART_LITERAL,
                                     .text = is_empty ? STR("\n$") : pattern->text});
        return true;
    }
    if (is_whole_line)
        add_fixed_part(reader, pattern,
                       (PatternPart){PART_REGEX, .text = str_of(flags->keeps_blanks ? "^" : "^ *")});
    if (!pattern_read(&reader->patterns, pattern->text, pattern)) return false;
    if (is_whole_line)
        add_fixed_part(reader, pattern,
                       (PatternPart){PART_REGEX, .text = str_of(flags->keeps_blanks ? "$" : " *$")});
    return true;
}

static bool add_directive(Reader *reader, const Directive *directive) {
    DirectiveKind kind = directive->kind;
    Str spelling = directive->spelling;
    FOR_EACH (part, &directive->pattern.parts)
        if (kind == DIRECTIVE_LABEL &&
            (part->used || part->kind == PART_EXPRESSION || (part->defined && !part->defined->is_numeric)))
            return pattern_error(&reader->patterns, part->place, "%.*s cannot define or use a variable",
                                 STR_ARG(spelling));
    if (!reader->has_anchor && (kind == DIRECTIVE_NEXT || kind == DIRECTIVE_SAME || kind == DIRECTIVE_EMPTY))
        return pattern_error(&reader->patterns, spelling.data, "%.*s has no earlier match to follow",
                             STR_ARG(spelling));
    VEC_PUSH(reader->arena, &reader->file->directives, *directive);
    if (kind == DIRECTIVE_NOT || kind == DIRECTIVE_DAG) return true;
    add_implicit_nots(reader);
    return reader->has_anchor = true;
}

/* Takes the word that `rest` starts with, or the rest of the line if that is a directive or a comment. */
static bool read_word(Reader *reader, Str *rest) {
    Prefix *prefix = NULL;
    FOR_EACH (known, &reader->prefixes)
        if (str_starts_with(*rest, known->text) && (!prefix || known->text.size > prefix->text.size))
            prefix = known;
    Str after = str_after(*rest, prefix ? prefix->text.size : 0);
    Directive directive = {.count = 1, .pattern.document = reader->patterns.document};
    if (prefix && !prefix->is_comment && !read_suffix(reader, &after, &directive)) return false;
    directive.spelling = (Str){rest->data, (size_t)(after.data - rest->data)};
    bool is_literal;
    if (!prefix || !take_ending(&after, &is_literal) || (prefix->is_comment && is_literal)) {
        while (is_word_part(scan_at(*rest, 0))) scan_cut(rest, 1);
        return true;
    }
    prefix->is_used = true;
    directive.pattern.text = scan_until(&after, "\r\n");
    *rest = after;
    return prefix->is_comment ||
           (read_pattern(reader, &directive, is_literal) && add_directive(reader, &directive));
}

static bool prefixes_are_used(const Reader *reader) {
    const FileCheckFlags *flags = reader->flags;
    Text unused = {.arena = reader->arena};
    bool is_any_used = false;
    FOR_EACH (prefix, &reader->prefixes) {
        if (prefix->is_comment) continue;
        is_any_used |= prefix->is_used;
        if (!prefix->is_used)
            text_printf(&unused, "%s'%.*s:'", unused.size ? " or " : "", STR_ARG(prefix->text));
    }
    if (!unused.size || (is_any_used && flags->allows_unused_prefixes) ||
        (flags->implicit_nots.count && !flags->prefixes.count))
        return true;
    return diag_fail(reader->patterns.diag, "'%s' has no directive with the prefix %s%s",
                     reader->patterns.document->source.path, unused.data,
                     is_any_used ? "; --allow-unused-prefixes permits that" : "");
}

static bool read_all(Reader *reader, const Document *document) {
    if (!add_prefixes(reader)) return false;
    FOR_EACH (definition, &reader->flags->definitions)
        if (!read_definition(reader, *definition)) return false;
    FOR_EACH (pattern, &reader->flags->implicit_nots)
        if (!read_implicit_not(reader, *pattern)) return false;
    add_implicit_nots(reader);
    reader->patterns.document = document;
    reader->patterns.line = 1;
    for (Str rest = document->text; rest.size;) {
        if (!is_word_part(rest.data[0]))
            reader->patterns.line += scan_cut(&rest, 1).data[0] == '\n';
        else if (!read_word(reader, &rest))
            return false;
    }
    VEC_PUSH(reader->arena, &reader->file->directives, (Directive){.kind = DIRECTIVE_END});
    return prefixes_are_used(reader);
}

Status check_file_read(Arena *arena, const FileCheckFlags *flags, const Document *document, CheckFile *file,
                       Diag *diag) {
    *file = (CheckFile){.variables.arena = arena};
    Reader reader = {arena, flags, file, .patterns = {.variables = &file->variables, .diag = diag}};
    if (read_all(&reader, document)) return STATUS_OK;
    return reader.patterns.has_stray_bracket ? STATUS_INVALID : STATUS_BAD_INPUT;
}

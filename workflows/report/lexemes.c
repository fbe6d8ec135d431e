#include "workflows/report/lexemes.h"

#include "base/map.h"
#include "ir/opcode.h"
#include "ir/spelling.h"

enum { ENDS_AFTER_THE_LAST = 8, FIRST_LEXEMES = 4 };

static size_t string_end(Str s, size_t quote) {
    size_t end = quote + 1 + scan_find(str_after(s, quote + 1), "\"");
    return end + (end < s.size);
}

/* People also point at a line with arrows and with C's comments. */
static bool starts_comment(Str s) {
    return s.data[0] == ';' || scan_starts(s, "//") || scan_starts(s, "<--") || scan_starts(s, "<==") ||
           scan_starts(s, "<- ") || scan_starts(s, "\u2190");
}

static LexemeKind kind_of(Str s) {
    switch (s.data[0]) {
    case '%': return LEXEME_LOCAL;
    case '@': return LEXEME_GLOBAL;
    case '!': return LEXEME_METADATA;
    case '$': return LEXEME_COMDAT;
    case '"': return LEXEME_STRING;
    case '#': return scan_is_digit(scan_at(s, 1)) ? LEXEME_GROUP : LEXEME_WORD;
    default: return char_is(s.data[0], CHAR_NAME) ? LEXEME_WORD : LEXEME_SIGN;
    }
}

Lexeme report_next_lexeme(Str *rest) {
    while (scan_is_space(scan_at(*rest, 0))) *rest = str_after(*rest, 1);
    if (!rest->size || starts_comment(*rest)) return (Lexeme){.text = STR("")};
    Str s = *rest;
    LexemeKind kind = kind_of(s);
    size_t size = 1;
    if (kind == LEXEME_STRING) {
        size = string_end(s, 0);
    } else if (scan_is_one_of(s.data[0], "%@$") && scan_at(s, 1) == '"') {
        size = string_end(s, 1);
    } else if (kind != LEXEME_SIGN) {
        /* Alive2 has names such as %#range_0_%x, and an exponent may have a plus. */
        const char *more = kind == LEXEME_LOCAL ? "#%" : scan_is_one_of(s.data[0], "-0123456789") ? "+" : "";
        while (char_is(scan_at(s, size), CHAR_NAME) || scan_is_one_of(scan_at(s, size), more)) size++;
    }
    *rest = str_after(s, size);
    return (Lexeme){.text = {s.data, size}, .kind = kind};
}

static void match_brackets(Lexeme *all, uint32_t count) {
    /* While a bracket is open, its span holds the place of the one around it. */
    uint32_t open = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (all[i].kind != LEXEME_SIGN) continue;
        if (scan_is_one_of(all[i].text.data[0], "([{<")) {
            all[i].span = open;
            open = i;
        } else if (open && scan_is_one_of(all[i].text.data[0], ")]}>")) {
            uint32_t outer = all[open].span;
            all[open].span = i - open;
            open = outer;
        }
    }
    while (open) {
        uint32_t outer = all[open].span;
        all[open].span = 0;
        open = outer;
    }
}

const Lexeme *report_lex(Arena *arena, const ReportLine *lines, uint32_t count) {
    uint32_t total = 1, at = 1;
    for (uint32_t i = 0; i < count; i++)
        for (Str rest = lines[i].text; report_next_lexeme(&rest).kind;) total++;
    Lexeme *all = NEW_ARRAY(arena, Lexeme, total + ENDS_AFTER_THE_LAST);
    for (uint32_t i = 0; i < count; i++)
        for (Str rest = lines[i].text; (all[at] = report_next_lexeme(&rest)).kind;)
            all[at++].line = &lines[i];
    match_brackets(all, total);
    return all + 1;
}

bool report_is_type_word(Str word) {
    return (scan_at(word, 0) == 'i' && scan_is_number(str_after(word, 1))) ||
           scan_is_among(word, "ptr void float double half bfloat fp128 x86_fp80 ppc_fp128 x86_mmx token");
}

static const Lexeme *past_plain_type(const Lexeme *at) {
    if (at->kind == LEXEME_LOCAL || (at->kind == LEXEME_WORD && report_is_type_word(at->text))) return at + 1;
    bool is_sequence = lexeme_is_among(at, "< [") && lexeme_is(at + 2, "x");
    bool is_struct = lexeme_is(at, "{") || (lexeme_is(at, "<") && lexeme_is(at + 1, "{"));
    return at->span && (is_sequence || is_struct) ? lexeme_past(at) : at;
}

const Lexeme *report_past_type(const Lexeme *at) {
    const Lexeme *end = past_plain_type(at);
    while (end != at) {
        if (lexeme_is(end, "addrspace") && end[1].span)
            end = lexeme_past(end + 1);
        else if (lexeme_is(end, "(") && end->span && lexeme_is(lexeme_past(end), "*"))
            end = lexeme_past(end);
        else if (lexeme_is(end, "*"))
            end++;
        else
            break;
    }
    return end;
}

bool report_names_a_type(const Lexeme *local) {
    const Lexeme *before = local - 1, *next = local + 1;
    if (lexeme_is(next, "*") || lexeme_is_among(before, "x alloca load global constant type")) return true;
    if (lexeme_is(before, "(") && lexeme_is_among(before - 1, "byval sret byref elementtype inalloca"))
        return true;
    if (lexeme_is(before, "(")) before--;
    while (lexeme_is_among(before, "inbounds nuw nusw")) before--;
    if (lexeme_is(before, "getelementptr")) return true;
    if (lexeme_is(before, "{") && before->line == local->line && !lexeme_is(next, "=")) return true;
    if (lexeme_is(before, ",") && lexeme_is(next, "}") && next->line == local->line) return true;
    return next->line == local->line && !lexeme_is(next + 1, "=") &&
           (next->kind == LEXEME_LOCAL || next->kind == LEXEME_GLOBAL ||
            lexeme_is_among(next, "poison undef zeroinitializer {"));
}

const char *report_spell(Arena *arena, const Lexeme *from, const Lexeme *to) {
    Text text = {.arena = arena};
    for (const Lexeme *at = from; at < to; at++) {
        if (at > from && at[-1].text.data + at[-1].text.size != at->text.data) text_add_char(&text, ' ');
        text_add(&text, at->text);
    }
    return text_str(&text).data;
}

uint64_t report_hash_line(Str text) {
    uint64_t hash = 0;
    for (Lexeme lexeme; (lexeme = report_next_lexeme(&text)).kind;)
        hash = hash_combine(hash, hash_bytes(lexeme.text.data, lexeme.text.size));
    return hash;
}

static bool is_arrow(Str text) {
    text = scan_trim(str_after(text, scan_span(text, "; \t")));
    size_t shaft = scan_span(text, "=-");
    return (shaft && scan_is(str_after(text, shaft), ">")) || scan_is_among(text, "\u2192 \u21D2 \u2193");
}

static bool is_opcode(const Lexeme *word) {
    for (size_t i = 0; i < OP_COUNT; i++)
        if (lexeme_is(word, op_info[i].spelling)) return true;
    return lexeme_is_among(word, "tail musttail notail");
}

static bool starts_a_type(const Lexeme *lexeme) {
    return report_is_type_word(lexeme->text) || lexeme->kind == LEXEME_LOCAL ||
           lexeme_is_among(lexeme, "< [ { *");
}

static bool is_instruction(Str text, const Lexeme first[FIRST_LEXEMES]) {
    /* Interpreters print each instruction with what it did. */
    Str code = {text.data, scan_find(text, ";")};
    if (scan_has(code, " -> ") || scan_has(code, " jump to ")) return false;
    if (first->kind == LEXEME_LOCAL && lexeme_is(first + 1, "="))
        return first[3].kind &&
               (is_opcode(first + 2) || starts_a_type(first + 3) || lexeme_is(first + 2, "gep"));
    if (lexeme_is(first, "unreachable")) return !first[1].kind;
    if (scan_starts(first->text, "#dbg_")) return true;
    if (lexeme_is_among(first, "call invoke tail musttail notail"))
        return scan_has(code, "(") &&
               (starts_a_type(first + 1) || starts_a_type(first + 2) || starts_a_type(first + 3));
    if (lexeme_is_among(first, "catchret cleanupret")) return lexeme_is(first + 1, "from");
    if (is_opcode(first) && report_is_type_word(first[1].text) && scan_has(code, "%") && scan_has(code, ","))
        return true;
    return lexeme_is_among(first, "store br ret switch resume fence assume") &&
           (starts_a_type(first + 1) ||
            lexeme_is_among(first + 1, "label volatile atomic acquire release seq_cst"));
}

/* A mailer may have broken the line before the name. */
static bool is_function_header(Str text) {
    bool has_type = false;
    Lexeme last = {0};
    for (Lexeme lexeme; (lexeme = report_next_lexeme(&text)).kind; last = lexeme) {
        if (last.kind == LEXEME_GLOBAL) return has_type && lexeme_is(&lexeme, "(");
        has_type |= starts_a_type(&lexeme);
    }
    return report_is_type_word(last.text);
}

static LineKind kind_of_assignment(const Lexeme first[FIRST_LEXEMES]) {
    if (first->kind == LEXEME_GLOBAL && first[2].kind == LEXEME_WORD && first[3].kind) return LINE_VARIABLE;
    if (first->kind == LEXEME_LOCAL && lexeme_is(first + 2, "type")) return LINE_TYPE;
    if (first->kind == LEXEME_COMDAT && lexeme_is(first + 2, "comdat")) return LINE_COMDAT;
    if (first->kind == LEXEME_METADATA &&
        (first[2].kind == LEXEME_METADATA || lexeme_is(first + 2, "distinct")))
        return LINE_METADATA;
    return lexeme_is(first, "source_filename") ? LINE_COMMENT : LINE_PROSE;
}

LineKind report_line_kind(Str text) {
    text = scan_trim(text);
    if (is_arrow(text)) return LINE_ARROW;
    if (scan_starts(str_after(text, scan_span(text, ";#* ")), "IR Dump ")) return LINE_DUMP_HEADER;
    Lexeme first[FIRST_LEXEMES];
    Str rest = text;
    for (size_t i = 0; i < FIRST_LEXEMES; i++) first[i] = report_next_lexeme(&rest);
    if (!first->kind) return text.size ? LINE_COMMENT : LINE_PROSE;
    if (lexeme_is_among(first, "define declare") && is_function_header(text))
        return lexeme_is(first, "define") ? LINE_DEFINE : LINE_DECLARE;
    if (lexeme_is(first + 1, "=") && kind_of_assignment(first)) return kind_of_assignment(first);
    if (lexeme_is(first + 2, "=") && lexeme_is(first, "attributes") && first[1].kind == LEXEME_GROUP)
        return LINE_GROUP;
    if (lexeme_is(first + 2, "=") && lexeme_is(first, "target") &&
        lexeme_is_among(first + 1, "triple datalayout"))
        return LINE_TARGET;
    if (lexeme_is(first, "module") && lexeme_is(first + 1, "asm")) return LINE_COMMENT;
    if (lexeme_is(first + 1, ":") && !first[2].kind) return LINE_LABEL;
    if (lexeme_is(first, "}") && !first[1].kind) return LINE_CLOSE;
    if (scan_starts(str_after(text, scan_span(text, "[(<")), "...")) return LINE_ELLIPSIS;
    return is_instruction(text, first) ? LINE_INSTRUCTION : LINE_PROSE;
}

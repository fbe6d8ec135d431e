#include "workflows/report/fragment_text.h"

static const Lexeme *first_type(const Lexeme *at) {
    while (at->kind && report_past_type(at) == at) at = lexeme_past(at);
    return at;
}

static const Lexeme *past_comma(const Lexeme *at) {
    while (at->kind && !lexeme_is(at, ",")) at = lexeme_past(at);
    return at + (at->kind != LEXEME_END);
}

const char *report_spell_type(Arena *arena, const Lexeme *type) {
    return report_spell(arena, type, report_past_type(type));
}

const char *report_type_of_definition(Arena *arena, const Lexeme *name) {
    const Lexeme *opcode = name + 2, *type = first_type(opcode);
    bool is_vector = lexeme_is(type, "<") && type->span;
    for (const Lexeme *at = opcode; at->line == name->line; at = lexeme_past(at))
        if (lexeme_is(at, "to") && !lexeme_is(at + 1, "label")) return report_spell_type(arena, at + 1);
    if (lexeme_is_among(opcode, "icmp fcmp"))
        return is_vector ? arena_printf(arena, "%s i1>", report_spell(arena, type, type + type->span - 1))
                         : "i1";
    if (lexeme_is_among(opcode, "getelementptr alloca gep")) return "ptr";
    if (lexeme_is(opcode, "select")) return report_spell_type(arena, past_comma(type));
    if (lexeme_is(opcode, "extractelement") && is_vector) return report_spell_type(arena, type + 3);
    if (lexeme_is(opcode, "shufflevector") && is_vector) {
        const Lexeme *mask = past_comma(past_comma(type));
        return arena_printf(arena, "<%.*s x %s>", STR_ARG(mask[1].text), report_spell_type(arena, type + 3));
    }
    if (lexeme_is(opcode, "extractvalue") && lexeme_is(type, "{") && lexeme_is_among(past_comma(type), "0 1"))
        return report_spell_type(arena, lexeme_is(past_comma(type), "0") ? type + 1 : past_comma(type + 1));
    return lexeme_is_among(opcode, "extractvalue cmpxchg atomicrmw") ? NULL : report_spell_type(arena, type);
}

/* Numbers need not rise once they are names. */
static Str with_numbers_quoted(Arena *arena, Str line) {
    Text text = {.arena = arena};
    const char *done = line.data;
    for (Lexeme lexeme; (lexeme = report_next_lexeme(&line)).kind; done = line.data) {
        Str number = str_after(lexeme.text, lexeme.kind == LEXEME_LOCAL);
        bool is_quoted = scan_is_number(number) && (lexeme.kind == LEXEME_LOCAL || scan_at(line, 0) == ':');
        text_add(&text, (Str){done, (size_t)(number.data - done)});
        text_printf(&text, is_quoted ? "\"%.*s\"" : "%.*s", STR_ARG(number));
    }
    return text_str(&text);
}

const Entity *report_wrap_fragment(Arena *arena, const Entity *whole, const Entity *body, const char *header,
                                   Str ending) {
    ReportLines lines = {0};
    const ReportLine *first = body->line_count ? body->lines : whole->lines;
    /* On the line above, so that the first instruction keeps its column. */
    ReportLine top = report_line_like(first, with_numbers_quoted(arena, str_of(header)), MARK_NONE);
    top.number -= top.number > 1;
    VEC_PUSH(arena, &lines, top);
    for (uint32_t i = 0; i < body->line_count; i++)
        VEC_PUSH(
            arena, &lines,
            report_line_like(body->lines + i, with_numbers_quoted(arena, body->lines[i].text), MARK_NONE));
    const ReportLine *last = body->line_count ? body->lines + body->line_count - 1 : first;
    VEC_PUSH(arena, &lines, report_line_like(last, with_numbers_quoted(arena, ending), MARK_NONE));
    VEC_PUSH(arena, &lines, report_line_like(last, STR("}"), MARK_NONE));
    Entity model = *whole;
    model.kind = LINE_DEFINE;
    return report_entity_like(arena, &model, &lines);
}

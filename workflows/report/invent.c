/* Declarations that a report leaves out, worked out from their uses. */
#include "ir/intrinsic.h"
#include "workflows/report/mend.h"

#include <stdlib.h>

enum { MAX_GUESSED_FIELDS = 64 };

static const Lexeme *next_use(Mender *m, const Lexeme *at, Str name) {
    const Lexeme *start = at;
    if (!report_spend(m, 0)) return NULL;
    while (at->kind && !str_equal(at->text, name)) at++;
    return report_spend(m, (size_t)(at - start)) && at->kind ? at : NULL;
}

static const Lexeme *first_type(const Lexeme *at, const Lexeme *end) {
    while (at < end && report_past_type(at) == at && !lexeme_is(at, "metadata")) at = lexeme_past(at);
    return at;
}

static const char *declare_callee(Mender *m, const Lexeme *callee) {
    Arena *arena = m->remarks->arena;
    const Lexeme *start = callee;
    while (start[-1].kind && !lexeme_is_among(start - 1, "call invoke callbr")) start--;
    report_spend(m, (size_t)(callee - start));
    const Lexeme *result = first_type(start, callee), *past = report_past_type(result);
    Text text = {.arena = arena};
    text_add(&text, STR("declare "));
    for (const Lexeme *at = start; at < result; at++)
        if (scan_ends(at->text, "cc") || scan_starts(at->text, "amdgpu_") || scan_starts(at->text, "spir_"))
            text_printf(&text, "%.*s ", STR_ARG(at->text));
    text_printf(&text, "%s %.*s", report_spell(arena, result, past < callee ? past : callee),
                STR_ARG(callee->text));
    if (past < callee && lexeme_is(past, "("))
        return arena_printf(arena, "%s%s", text.data, report_spell(arena, past, lexeme_past(past)));
    text_add_char(&text, '(');
    const Lexeme *end = callee + 1 + callee[1].span;
    for (const Lexeme *at = callee + 2; at < end; at++) {
        const Lexeme *past_type = lexeme_is(at, "metadata") ? at + 1 : report_past_type(at);
        text_printf(&text, "%s%s", at == callee + 2 ? "" : ", ", report_spell(arena, at, past_type));
        for (; at < end && !lexeme_is(at, ","); at = lexeme_past(at))
            if (lexeme_is_among(at, "byval sret") && at[1].span)
                text_printf(&text, " %s", report_spell(arena, at, lexeme_past(at + 1)));
            else if (lexeme_is_among(at, "signext zeroext inreg"))
                text_printf(&text, " %.*s", STR_ARG(at->text));
    }
    text_add_char(&text, ')');
    return text.data;
}

static bool is_stored_to(Mender *m, const Entity *user, Str name) {
    for (const Lexeme *use = user->lexemes; (use = next_use(m, use, name)); use++) {
        Str line = use->line->text;
        report_spend(m, line.size);
        if (scan_starts(scan_trim(line), "store ") && !lexeme_is(use + 2, "ptr")) return true;
    }
    return false;
}

static const char *invent_global(Mender *m, const Entity *user, const Lexeme *use) {
    Arena *arena = m->remarks->arena;
    Str name = use->text;
    if (lexeme_is(use - 2, "personality")) {
        report_note(m->remarks, "declared the personality %.*s", STR_ARG(name));
        return arena_printf(arena, "declare i32 %.*s(...)", STR_ARG(name));
    }
    const Lexeme *call = use;
    while (call && !(lexeme_is(call + 1, "(") && call[1].span)) call = next_use(m, call + 1, name);
    if (call && is_intrinsic_name(str_after(name, 1))) {
        /* LLVM and lockstep both give an intrinsic its own attributes, whatever its declaration says. */
        report_note(m->remarks, "declared the intrinsic %.*s", STR_ARG(name));
        return declare_callee(m, call);
    }
    if (call || !is_stored_to(m, user, name)) VEC_PUSH(arena, &m->unknowns, name);
    if (call) {
        const char *declaration = declare_callee(m, call);
        report_note(m->remarks, "supplied '%s'", declaration);
        report_assume(m->remarks, "%.*s, which the report does not declare, has no body and no attributes",
                      STR_ARG(name));
        m->could_be_generous = true;
        return m->is_generous ? arena_printf(arena, "%s " GENEROUS_CALLEE, declaration) : declaration;
    }
    const Lexeme *space = use - 1 - lexeme_is(use - 1, "*");
    bool has_space = space - user->lexemes > 3 && lexeme_is(space - 3, "addrspace");
    report_note(m->remarks, "declared %.*s as an external variable", STR_ARG(name));
    report_assume(m->remarks,
                  "%.*s, which the report does not declare, is a variable of any size and contents",
                  STR_ARG(name));
    return arena_printf(arena, "%.*s = external %s%s global [0 x i8]", STR_ARG(name),
                        scan_has(use->line->text, "@llvm.threadlocal.address") ? "thread_local " : "",
                        has_space ? report_spell(arena, space - 3, space + 1) : "");
}

/* What the instruction loads or stores, if the operand is its address; or NULL. */
static const char *type_accessed_at(Mender *m, const Lexeme *operand) {
    const Lexeme *opcode = operand;
    while (!lexeme_starts_line(opcode) && !lexeme_is_among(opcode, "load store")) opcode--;
    report_spend(m, (size_t)(operand - opcode));
    const Lexeme *type = first_type(opcode + 1, operand);
    bool is_address = lexeme_is_among(opcode, "load store") && report_past_type(type) < operand;
    return is_address && type->kind != LEXEME_LOCAL
               ? report_spell(m->remarks->arena, type, report_past_type(type))
               : NULL;
}

static const char *accessed_type(Mender *m, const Entity *user, Str pointer) {
    const char *type = NULL;
    for (const Lexeme *use = user->lexemes; !type && (use = next_use(m, use, pointer)); use++)
        type = type_accessed_at(m, use);
    return type;
}

/* A struct gets the fields that the code reaches into, with the types that it reads and writes there. */
static const char *invent_type(Mender *m, const Entity *user, Str name) {
    Arena *arena = m->remarks->arena;
    const char *fields[MAX_GUESSED_FIELDS] = {0};
    unsigned long count = 0;
    for (const Lexeme *use = user->lexemes; (use = next_use(m, use, name)); use++) {
        if (lexeme_is(use + 1, "*")) continue;
        count += !count;
        const Lexeme *opcode = use - 1 - lexeme_is(use - 1, "("), *index = use;
        if (!report_spend(m, use->line->text.size)) break;
        while (lexeme_is_among(opcode, "inbounds nuw nusw")) opcode--;
        if (!lexeme_is(opcode, "getelementptr")) continue;
        for (int commas = 0; commas < 3 && index->line == use->line; index = lexeme_past(index))
            commas += lexeme_is(index, ",");
        if (index->line != use->line || !scan_is_number(index[1].text)) continue;
        unsigned long field = strtoul(str_copy(arena, index[1].text).data, NULL, 10);
        if (field >= MAX_GUESSED_FIELDS) continue;
        if (field >= count) count = field + 1;
        if (!fields[field])
            fields[field] = lexeme_is(opcode - 1, "=") ? accessed_type(m, user, opcode[-2].text)
                                                       : type_accessed_at(m, opcode);
    }
    Text body = {.arena = arena};
    for (unsigned long i = 0; i < count; i++)
        text_printf(&body, "%s %s", i ? "," : "{", fields[i] ? fields[i] : "i64");
    text_add(&body, count ? STR(" }") : STR("opaque"));
    report_note(m->remarks, "supplied '%.*s = type %s'", STR_ARG(name), body.data);
    if (count) {
        report_assume(m->remarks, "%.*s, which the report does not define, is laid out as %s", STR_ARG(name),
                      body.data);
        VEC_PUSH(arena, &m->unknowns, name);
        m->has_guessed_a_layout = true;
    }
    return arena_printf(arena, "%.*s = type %s", STR_ARG(name), body.data);
}

const Entity *report_invent(Mender *m, const Entity *user, const Lexeme *use) {
    Arena *arena = m->remarks->arena;
    const Entity *entity = strmap_get(&m->invented, use->text);
    if (entity) return entity;
    report_spend(m, use->line->text.size);
    Str text =
        str_of(use->kind == LEXEME_LOCAL ? invent_type(m, user, use->text) : invent_global(m, user, use));
    ReportLines lines = {0};
    VEC_PUSH(arena, &lines, report_line_like(use->line, text, MARK_NONE));
    LineKind kind = use->kind == LEXEME_LOCAL ? LINE_TYPE
                    : text.data[0] == '@'     ? LINE_VARIABLE
                                              : LINE_DECLARE;
    entity = report_entity_like(arena, &(Entity){.kind = kind}, &lines);
    strmap_put(arena, &m->invented, use->text, (void *)entity);
    return entity;
}

static uint32_t count_uses(Mender *m, const Entity *function, Str name) {
    uint32_t count = 0;
    for (const Lexeme *use = function->lexemes; (use = next_use(m, use, name)); use++) count++;
    return count;
}

void report_weigh_unknowns(Mender *m, const Entity *source, const Entity *target) {
    FOR_EACH (name, &m->unknowns)
        if (!m->remarks->excuse && count_uses(m, source, *name) != count_uses(m, target, *name))
            m->remarks->excuse = arena_printf(
                m->remarks->arena,
                "the sides differ, but what the report leaves out about %.*s may allow that", STR_ARG(*name));
}

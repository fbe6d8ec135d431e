/* Alive2's functions and globals. */
#include "workflows/report/dialect.h"

static void start_line(Translator *t, const Lexeme *first) {
    t->at = t->end = first;
    t->line = first->line;
    while (t->end->kind && t->end->line == first->line) t->end++;
}

/* header = ("define" | "declare") type name "(" [type attributes [name]], ... ")" attributes ["{"] */
static void header(Translator *t, Text *out) {
    Text of_result = {.arena = t->arena}, of_function = {.arena = t->arena}, parameters = {.arena = t->arena};
    Str keyword = dialect_take(t);
    const char *type = dialect_type(t);
    Str name = dialect_take(t);
    dialect_expect(t, "(");
    while (!dialect_is_done(t) && !dialect_accept(t, ")")) {
        /* Calls do not show a variadic callee's type, so both take the arguments as they come. */
        if (lexeme_is(t->at, "...")) dialect_fail(t, "variadic function");
        const char *before = dialect_value_attributes(t), *parameter = dialect_type(t);
        text_printf(&parameters, "%s%s%s%s", parameters.size ? ", " : "", parameter, before,
                    dialect_value_attributes(t));
        if (t->at->kind == LEXEME_LOCAL)
            text_printf(&parameters, " %s", dialect_name(t->arena, dialect_take(t)));
        dialect_accept(t, ",");
    }
    dialect_function_attributes(t, &of_result, &of_function);
    text_printf(out, "%.*s%s %s %.*s(%s)%s%s", STR_ARG(keyword), text_str(&of_result).data, type,
                STR_ARG(name), text_str(&parameters).data, text_str(&of_function).data,
                dialect_accept(t, "{") ? " {" : "");
}

static bool is_label(const Lexeme *at) { return lexeme_is(at + 1, ":") && at[2].line != at->line; }

static bool starts_initializers(const Lexeme *at) {
    return is_label(at) && lexeme_is_among(at, "init %init __globalvars_init %__globalvars_init #init");
}

/* The constant that a line of the `init` block stores to; or NULL. */
static const Entity *initialized_by(const Translator *t, const Snippet *snippet) {
    if (!lexeme_is(t->at, "store") || t->end - t->at < 4 || !lexeme_is(t->end - 2, "align")) return NULL;
    const Entity *variable = strmap_get(&snippet->by_name, t->end[-4].text);
    return variable && variable->kind == LINE_VARIABLE && lexeme_is(variable->lexemes + 2, "constant")
               ? variable
               : NULL;
}

/* variable = name "=" ("global" | "constant") size "bytes" ["," "align" number]. Alive2 shows a constant's
 * value as a store at the start of the function. */
static void variable(Translator *t, const Entity *entity, Text *out) {
    Str name = dialect_take(t);
    dialect_expect(t, "=");
    Str kind = dialect_take(t), size = dialect_take(t), align = STR("1");
    if (!scan_is_number(size)) size = STR("0");
    dialect_expect(t, "bytes");
    if (dialect_accept(t, ",") && dialect_accept(t, "align")) align = dialect_take(t);
    const char *contents = NULL;
    const Entity *function = entity->snippet->last_code;
    const Lexeme *at = function && scan_is(kind, "constant") ? report_function_body(function) + 1 : NULL;
    Translator init = *t;
    for (at = at && starts_initializers(at) ? at + 2 : NULL; at && at->kind && !is_label(at); at = init.end) {
        start_line(&init, at);
        if (initialized_by(&init, entity->snippet) != entity) continue;
        init.at++;
        DialectOperand value = dialect_operand(&init, NULL);
        if (strchr(value.value, '%')) dialect_fail(&init, "computed initializer");
        contents = arena_printf(t->arena, "%.*s %s %s", STR_ARG(kind), value.type, value.value);
    }
    t->has_failed |= init.has_failed;
    if (!contents)
        contents = arena_printf(t->arena, "external %.*s [%.*s x i8]", STR_ARG(kind), STR_ARG(size));
    text_printf(out, "%.*s = %s, align %.*s", STR_ARG(name), contents, STR_ARG(align));
}

/* Alive2 prints `unreachable` as a false assumption at the end of a block. */
static bool is_unreachable(const Translator *t) {
    return t->end - t->at == 3 && lexeme_is(t->at, "assume") && lexeme_is(t->at + 2, "0") &&
           (is_label(t->end) || lexeme_is(t->end, "}"));
}

const Entity *report_translate(Remarks *remarks, const Entity *entity, bool is_whole_pair) {
    Translator t = {.arena = remarks->arena, .remarks = remarks, .is_whole_pair = is_whole_pair};
    ReportLines lines = {0};
    bool is_initializing = false;
    for (const Lexeme *at = entity->lexemes; at->kind && !t.has_failed; at = t.end) {
        start_line(&t, at);
        Text out = {.arena = t.arena};
        text_add(&out, (Str){at->line->text.data, scan_span(at->line->text, " \t")});
        if (entity->kind == LINE_VARIABLE) {
            variable(&t, entity, &out);
        } else if (at == entity->lexemes) {
            header(&t, &out);
        } else if (is_label(at)) {
            is_initializing = starts_initializers(at) && lines.count == 1;
            text_printf(&out, "%s:", dialect_name(t.arena, at->text) + 1);
            t.at = t.end;
        } else if (is_unreachable(&t) || (is_initializing && initialized_by(&t, entity->snippet))) {
            if (is_unreachable(&t)) text_add(&out, STR("unreachable"));
            t.at = t.end;
        } else if (lexeme_is_among(at, "] }")) {
            text_add(&out, dialect_take(&t));
        } else {
            dialect_instruction(&t, &out);
        }
        if (!dialect_is_done(&t)) {
            dialect_accept(&t, ",");
            dialect_fail(&t, NULL);
        }
        VEC_PUSH(t.arena, &lines, report_line_like(at->line, text_str(&out), MARK_NONE));
    }
    if (t.has_failed) return NULL;
    report_note(remarks, "translated what Alive2 printed to LLVM IR");
    return report_entity_like(t.arena, entity, &lines);
}

#include "workflows/report/snippets.h"

typedef struct {
    Arena *arena;
    const ReportLines *lines;
    Snippets found;
    Snippet *open;  /* or NULL */
    Snippet coming; /* what is known of the next one */
    Snippet *last;
    Str listed; /* the attributes in the comment above the next function */
    VEC(Entity *) listed_groups;
    const ReportLine *header; /* of a function that a hunk does not show to its end */
    uint32_t side_count;
} Finder;

const char *report_show_line(Arena *arena, const ReportLine *line, const char *home) {
    return line->path == home ? arena_printf(arena, "line %u", line->number)
                              : arena_printf(arena, "line %u of %s", line->number, line->path);
}

const Lexeme *report_function_name(const Entity *function) {
    const Lexeme *at = function->lexemes;
    while (at->kind && at->kind != LEXEME_GLOBAL) at++;
    return at;
}

const Lexeme *report_function_body(const Entity *function) {
    const Lexeme *at = report_function_name(function);
    while (at->kind && !lexeme_is(at, "{")) at = lexeme_past(at);
    return at;
}

Entity *report_entity_like(Arena *arena, const Entity *model, const ReportLines *lines) {
    Entity *entity = arena_copy(arena, model, 1, sizeof *model);
    entity->lines = lines->items;
    entity->line_count = lines->count;
    entity->lexemes = report_lex(arena, lines->items, lines->count);
    entity->hash = 0;
    for (const Lexeme *at = entity->lexemes; at->kind; at++)
        entity->hash = hash_combine(entity->hash, hash_bytes(at->text.data, at->text.size));
    LineKind kind = entity->kind;
    if (kind == LINE_DEFINE || kind == LINE_DECLARE)
        entity->name = report_function_name(entity)->text;
    else
        entity->name = kind == LINE_INSTRUCTION
                           ? STR("")
                           : entity->lexemes[kind == LINE_GROUP || kind == LINE_TARGET].text;
    return entity;
}

static void close_snippet(Finder *f) {
    Snippet *snippet = f->open;
    if (!snippet) return;
    FOR_EACH (group, &f->listed_groups)
        if (!strmap_get(&snippet->by_name, (*group)->name))
            strmap_put(f->arena, &snippet->by_name, (*group)->name, *group);
    FOR_EACH (item, &snippet->entities) {
        const Entity *entity = *item;
        bool is_numbered = entity->kind == LINE_GROUP || entity->kind == LINE_METADATA;
        if (entity->name.size && !snippet->is_dialect && !(is_numbered && snippet->last_code) &&
            !strmap_get(&f->found.by_name, entity->name))
            strmap_put(f->arena, &f->found.by_name, entity->name, (void *)entity);
    }
    f->listed_groups.count = 0;
    f->open = NULL;
    /* What was said before mere declarations holds for the code that follows them. */
    if (!snippet->last_code) return;
    f->coming = (Snippet){.sides = snippet->sides,
                          .is_second_side = snippet->is_second_side,
                          .is_in_columns = snippet->is_in_columns};
}

static bool shows_dialect(const Entity *entity) {
    for (const Lexeme *at = entity->lexemes; at->kind; at++) {
        bool is_label = lexeme_starts_line(at) && lexeme_is(at + 1, ":");
        if (scan_starts(at->text, "%#") ||
            (is_label && (at->kind == LEXEME_LOCAL || at->kind == LEXEME_GROUP)) ||
            (lexeme_is(at, "gep") && lexeme_is(at - 1, "=")) ||
            (lexeme_is(at, "bytes") && entity->kind == LINE_VARIABLE))
            return true;
    }
    return false;
}

static void keep_listed_group(Finder *f, const Entity *function) {
    const Lexeme *at = function->lexemes, *body = report_function_body(function);
    while (at < body && at->kind != LEXEME_GROUP) at++;
    if (at == body) return;
    ReportLines lines = {0};
    const char *text =
        arena_printf(f->arena, "attributes %.*s = { %.*s }", STR_ARG(at->text), STR_ARG(f->listed));
    VEC_PUSH(f->arena, &lines, report_line_like(function->lines, str_of(text), MARK_NONE));
    Entity model = {.kind = LINE_GROUP, .snippet = function->snippet, .is_from_comment = true};
    VEC_PUSH(f->arena, &f->listed_groups, report_entity_like(f->arena, &model, &lines));
}

static void add_entity(Finder *f, LineKind kind, uint32_t from, uint32_t to, const ReportLine *gap) {
    Entity model = {.kind = kind, .position = from, .gap = gap, .header = f->header};
    f->header = NULL;
    Entity *entity =
        report_entity_like(f->arena, &model, &(ReportLines){f->lines->items + from, to - from, 0});
    if (kind != LINE_INSTRUCTION && !entity->name.size) return;
    bool is_code = kind == LINE_DEFINE || kind == LINE_INSTRUCTION;
    if (f->open &&
        (strmap_get(&f->open->by_name, entity->name) || (kind == LINE_TARGET && f->open->last_code)))
        close_snippet(f);
    if (!f->open) {
        f->open = arena_copy(f->arena, &f->coming, 1, sizeof f->coming);
        f->open->previous = f->last;
        f->last = f->open;
    }
    Snippet *snippet = f->open;
    entity->snippet = snippet;
    VEC_PUSH(f->arena, &snippet->entities, entity);
    if (entity->name.size) strmap_put(f->arena, &snippet->by_name, entity->name, entity);
    snippet->is_dialect |= shows_dialect(entity);
    if (is_code) {
        snippet->last_code = entity;
        VEC_PUSH(f->arena, &f->found.code, entity);
    } else {
        snippet->context_hash += entity->hash;
    }
    if (f->listed.size && (kind == LINE_DEFINE || kind == LINE_DECLARE)) keep_listed_group(f, entity);
    f->listed = STR("");
}

/* How many more brackets the line opens than it closes. `*last` is its last lexeme, if it has one. */
static int bracket_balance(Str text, Lexeme *last) {
    int balance = 0;
    for (Lexeme lexeme; (lexeme = report_next_lexeme(&text)).kind; *last = lexeme)
        if (lexeme.kind == LEXEME_SIGN)
            balance +=
                scan_is_one_of(lexeme.text.data[0], "([{") - scan_is_one_of(lexeme.text.data[0], ")]}");
    return balance;
}

static bool interrupts(const ReportLine *line) {
    LineKind kind = report_line_kind(line->text);
    return line->mark || report_starts_entity(kind) || kind == LINE_ARROW || kind == LINE_DUMP_HEADER;
}

/* One past the last line of a statement that may be wrapped. */
static uint32_t end_of_statement(const ReportLines *lines, uint32_t at) {
    Lexeme last = {0};
    int depth = bracket_balance(lines->items[at].text, &last);
    for (at++; at < lines->count && !interrupts(&lines->items[at]); at++) {
        Str text = lines->items[at].text, rest = text;
        Lexeme first = report_next_lexeme(&rest);
        bool is_wrapped = first.kind == LEXEME_GROUP ||
                          (first.kind == LEXEME_STRING && !report_next_lexeme(&rest).kind) ||
                          scan_starts(scan_trim(text), "to label ");
        bool is_open = depth > 0 || lexeme_is_among(&last, ", =");
        LineKind kind = report_line_kind(text);
        if ((!is_open && !is_wrapped) || kind == LINE_INSTRUCTION || kind == LINE_LABEL) break;
        depth += bracket_balance(text, &last);
    }
    return at;
}

static uint32_t take_function(Finder *f, uint32_t from) {
    const ReportLine *gap = NULL, *lines = f->lines->items;
    Lexeme last = {0};
    int depth = 0;
    uint32_t at = from, code_end = from + 1;
    for (; at < f->lines->count && (at == from || !interrupts(&lines[at])); at++) {
        depth += bracket_balance(lines[at].text, &last);
        LineKind kind = report_line_kind(lines[at].text);
        if (kind == LINE_ELLIPSIS && depth == 1 && !gap && !scan_has(lines[at].text, ") {")) gap = &lines[at];
        if (kind == LINE_INSTRUCTION && code_end + 2 >= at) code_end = at + 1;
        if (kind == LINE_CLOSE || (depth <= 0 && lexeme_is(&last, "}"))) {
            add_entity(f, LINE_DEFINE, from, at + 1, gap);
            return at + 1;
        }
        if (kind == LINE_COMMENT || kind == LINE_LABEL) code_end += code_end == at;
    }
    /* A hunk may well end before the function does. Its lines are then a fragment. */
    if (f->coming.sides && !f->coming.is_in_columns) {
        f->header = &lines[from];
        return from + 1;
    }
    if (code_end > from + 1) add_entity(f, LINE_DEFINE, from, code_end, gap);
    return code_end;
}

static bool is_heading(Str label) {
    return report_cue(label).role || isupper((unsigned char)scan_at(scan_trim(label), 0));
}

static uint32_t take_fragment(Finder *f, uint32_t from) {
    uint32_t end = from;
    const ReportLine *gap = NULL, *ellipsis = NULL;
    for (uint32_t at = from; at < f->lines->count;) {
        const ReportLine *line = &f->lines->items[at];
        LineKind kind = report_line_kind(line->text);
        if (kind == LINE_INSTRUCTION) {
            at = end = end_of_statement(f->lines, at);
            gap = ellipsis;
            continue;
        }
        bool is_aside = kind == LINE_COMMENT && !report_cue(line->text).is_firm;
        if (kind == LINE_ELLIPSIS) ellipsis = line;
        if (!is_aside && kind != LINE_ELLIPSIS && (kind != LINE_LABEL || is_heading(line->text))) break;
        at++;
    }
    if (end > from) add_entity(f, LINE_INSTRUCTION, from, end, gap);
    return end;
}

/* header = "*** IR Dump" ("Before" | "After" | "At Start") [pass ["on" scope]] "***" */
static void take_dump_header(Finder *f, Str text) {
    close_snippet(f);
    text = str_after(text, scan_find(text, "IR Dump ") + strlen("IR Dump "));
    text.size = scan_find(text, "**");
    Str when = scan_take(&text, ' ');
    size_t scope = scan_find(text, " on ");
    bool is_after = scan_is(when, "After");
    f->coming.dump = is_after ? DUMP_AFTER : DUMP_BEFORE;
    f->coming.cue = (Cue){.role = is_after ? ROLE_OUTPUT : ROLE_INPUT, .is_firm = true};
    f->coming.pass = scan_is(when, "At") ? STR("") : scan_trim((Str){text.data, scope});
    f->coming.is_of_one_function =
        scope < text.size && !scan_is_one_of(scan_at(text, scope + strlen(" on ")), "[(");
}

static void take_mark(Finder *f, LineMark mark) {
    Snippet *ending = f->open;
    f->header = NULL;
    close_snippet(f);
    if (mark == MARK_FENCE) return;
    if (mark == MARK_SECOND_SIDE && ending && !ending->is_in_columns) f->coming.pass = ending->pass;
    f->coming.is_second_side = mark == MARK_SECOND_SIDE;
    if (mark == MARK_SECOND_SIDE) return;
    f->coming.sides = mark == MARK_END_OF_SIDES ? 0 : ++f->side_count;
    f->coming.is_in_columns = mark == MARK_LEFT_COLUMN;
}

static void take_arrow(Finder *f) {
    const Snippet *before = f->open;
    close_snippet(f);
    f->coming.follows_arrow = true;
    f->coming.continues_previous = before && before->last_code;
    f->coming.is_dialect = f->coming.continues_previous && before->is_dialect;
    f->coming.cue = (Cue){.role = ROLE_OUTPUT, .is_firm = true};
}

static void take_comment(Finder *f, Str text) {
    text = scan_trim(text);
    Str words = str_after(text, scan_span(text, "; "));
    if (scan_starts(words, "Function Attrs:")) f->listed = str_after(words, strlen("Function Attrs:"));
    if (scan_starts(words, "ModuleID") && f->open && f->open->last_code) close_snippet(f);
    if (text.data[0] != ';' || scan_has(words, "=") || scan_has(words, "CHECK") || scan_has(words, "Attrs"))
        return;
    Cue cue = report_cue(words);
    if (!cue.is_firm) return;
    if (f->open && f->open->last_code) close_snippet(f);
    (f->open ? f->open : &f->coming)->cue = cue;
}

static void take_prose(Finder *f, Str text) {
    text = scan_trim(text);
    if (f->open && f->open->follows_arrow && scan_starts(text, "Transformation ")) {
        f->open->is_dialect = true;
        f->open->is_refuted = scan_starts(text, "Transformation doesn");
        if (f->open->continues_previous) ((Snippet *)f->open->previous)->is_dialect = true;
    }
    close_snippet(f);
    bool is_diff_header = scan_starts(text, "@@") || scan_starts(text, "--- ") || scan_starts(text, "+++ ");
    bool is_command = scan_starts(text, "$ ") || scan_starts(text, "opt ") || scan_starts(text, "http");
    if (is_diff_header || is_command || scan_span(text, "-=_*:.` ") == text.size) return;
    f->coming = (Snippet){.sides = f->coming.sides,
                          .is_second_side = f->coming.is_second_side,
                          .is_in_columns = f->coming.is_in_columns};
    f->coming.follows_prose = true;
    /* A title says what the bug is, not what comes next. */
    if (f->last || !scan_starts(text, "# ") || report_cue(text).role == ROLE_INPUT)
        f->coming.cue = report_cue(text);
}

/* The line to go on with. */
static uint32_t take_line(Finder *f, uint32_t at) {
    const ReportLine *line = &f->lines->items[at];
    LineKind kind = report_line_kind(line->text);
    if (line->mark) {
        take_mark(f, line->mark);
    } else if (kind == LINE_DEFINE) {
        return take_function(f, at);
    } else if (report_starts_entity(kind)) {
        uint32_t end = end_of_statement(f->lines, at);
        add_entity(f, kind, at, end, NULL);
        return end;
    } else if (kind == LINE_INSTRUCTION) {
        bool has_label = at && report_line_kind(line[-1].text) == LINE_LABEL && !is_heading(line[-1].text);
        return take_fragment(f, at - has_label);
    } else if (kind == LINE_DUMP_HEADER) {
        take_dump_header(f, line->text);
    } else if (kind == LINE_ARROW) {
        take_arrow(f);
    } else if (kind == LINE_COMMENT) {
        take_comment(f, line->text);
    } else if (kind == LINE_PROSE || (kind == LINE_LABEL && is_heading(line->text))) {
        take_prose(f, line->text);
    }
    return at + 1;
}

Snippets report_find_snippets(Arena *arena, const ReportLines *lines) {
    Finder f = {.arena = arena, .lines = lines};
    for (uint32_t at = 0; at < lines->count;) at = take_line(&f, at);
    close_snippet(&f);
    return f.found;
}

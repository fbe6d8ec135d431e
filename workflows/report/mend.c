#include "workflows/report/dialect.h"
#include "workflows/report/module_parts.h"

#include <stdlib.h>

/* Nodes from elsewhere are numbered from here. A blank line costs less than a byte of code. */
enum { FIRST_BORROWED_NUMBER = 900000, BLANK_LINES_PER_BYTE = 4 };

bool report_reads_as_dialect(const Mender *mender, const Snippet *snippet) {
    return snippet && snippet->is_dialect != (snippet == mender->flipped[0] || snippet == mender->flipped[1]);
}

ModulePart *report_include(ModuleParts *m, const Entity *entity) {
    ModulePart *part = intmap_get_pointer(&m->by_entity, (uintptr_t)entity);
    if (part) return part;
    part = NEW(m->arena, ModulePart);
    *part = (ModulePart){.entity = entity,
                         .order = m->parts.count,
                         .is_own = entity->snippet == m->own && !entity->is_from_comment};
    bool is_numbered = entity->kind == LINE_GROUP || entity->kind == LINE_METADATA;
    if (is_numbered && entity->snippet != m->own)
        part->number = str_of(
            arena_printf(m->arena, "%c%u", entity->name.data[0], FIRST_BORROWED_NUMBER + m->parts.count));
    if (!is_numbered) strmap_put(m->arena, &m->by_name, entity->name, part);
    intmap_put_pointer(m->arena, &m->by_entity, (uintptr_t)entity, part);
    VEC_PUSH(m->arena, &m->parts, part);
    return part;
}

/* What LLVM printed says more than what Alive2 did. */
static const Entity *find_named(ModuleParts *m, Str name, bool may_borrow) {
    const Entity *own = strmap_get(&m->own->by_name, name);
    const Entity *other = m->other && may_borrow ? strmap_get(&m->other->by_name, name) : NULL;
    bool prefers_other =
        other && report_reads_as_dialect(m->mender, m->own) && !report_reads_as_dialect(m->mender, m->other);
    if (own && !prefers_other) return own;
    const Entity *found = other || !may_borrow ? other : strmap_get(&m->mender->snippets->by_name, name);
    if (!found || own) return found;
    const char *place = report_show_line(m->arena, found->lines, m->remarks->home);
    report_note(m->remarks, "took %s%.*s from %s", found->kind == LINE_TARGET ? "the " : "", STR_ARG(name),
                place);
    if (!scan_starts(name, "@llvm.") &&
        (!other || found->kind == LINE_DEFINE || found->kind == LINE_VARIABLE))
        report_assume(m->remarks, "%s%.*s is everywhere as at %s", found->kind == LINE_TARGET ? "the " : "",
                      STR_ARG(name), place);
    return found;
}

static void need_named(ModuleParts *m, const Entity *user, const Lexeme *use) {
    if (strmap_get(&m->by_name, use->text)) return;
    bool is_sure = use->kind == LEXEME_GLOBAL || user->kind == LINE_TYPE || user->kind == LINE_VARIABLE ||
                   report_names_a_type(use);
    const Entity *found = find_named(m, use->text, is_sure);
    if (found || is_sure) report_include(m, found ? found : report_invent(m->mender, user, use));
}

/* A line that only describes variables or scopes goes as a whole if one of its nodes is missing. */
static bool is_dropped_line(ModuleParts *m, const Entity *user, const Lexeme *first) {
    Str text = first->line->text;
    bool is_of_scopes = scan_has(text, "@llvm.experimental.noalias.scope.decl");
    if (user->kind != LINE_DEFINE || first == user->lexemes ||
        !(is_of_scopes || scan_has(text, "#dbg_") || scan_has(text, "@llvm.dbg.")))
        return false;
    for (const Lexeme *at = first; at->line == first->line; at++)
        if (lexeme_is_node(at) && !report_has_numbered(m, user, at)) {
            report_note(m->remarks, "dropped %s whose nodes the report does not define",
                        is_of_scopes ? "scope declarations" : "debug records");
            return true;
        }
    return false;
}

/* What to write for the lexemes from `*at` on that belong together; NULL for the one as it is. `*at` moves to
 * the last of them. */
static const char *rewrite(ModuleParts *m, const ModulePart *part, const Entity *user, const Lexeme **at) {
    const Lexeme *first = *at, *word = first + lexeme_is(first, ",");
    if (part->number.size && first == user->lexemes + (user->kind == LINE_GROUP)) return part->number.data;
    if (first == part->unlabelled_entry) return "{ entry:";
    if (lexeme_is(word, "comdat")) {
        *at = lexeme_is(word + 1, "(") ? word + 1 + word[1].span : word;
        return "";
    }
    if (lexeme_starts_attachment(word) && !report_has_numbered(m, user, word + 1)) {
        const char *node = report_dangling(m, user, word + 1);
        *at = word + 1;
        return node[0] ? arena_printf(m->arena, "%s %s", report_spell(m->arena, first, word + 1), node) : "";
    }
    if (first->kind == LEXEME_GLOBAL || first->kind == LEXEME_LOCAL) need_named(m, user, first);
    if (lexeme_is_node(first)) return report_numbered(m, user, first);
    if (first->kind != LEXEME_GROUP || user->kind == LINE_GROUP) return NULL;
    const char *group = report_numbered(m, user, first);
    return group ? group : report_dangling(m, user, first);
}

static void add_spaces(Text *text, size_t count) {
    while (count--) text_add_char(text, ' ');
}

/* Without comments, as lines may be joined. What stays keeps its column. */
static void write_lines(ModuleParts *m, ModulePart *part, const Entity *entity) {
    for (const Lexeme *at = entity->lexemes; at->kind;) {
        const ReportLine *line = at->line;
        bool is_dropped = is_dropped_line(m, entity, at);
        Text text = {.arena = m->arena};
        for (const char *done = line->text.data; at->line == line; at++) {
            const Lexeme *first = at;
            const char *written =
                is_dropped || !report_spend(m->mender, 0) ? "" : rewrite(m, part, entity, &at);
            add_spaces(&text, (size_t)(first->text.data - done));
            text_add(&text, written ? str_of(written) : first->text);
            done = at->text.data + at->text.size;
            if (written && !written[0])
                add_spaces(&text, at->line == line ? (size_t)(done - first->text.data) : 1);
        }
        report_spend(m->mender, line->text.size + text.size);
        VEC_PUSH(m->arena, &part->lines, report_line_like(line, scan_trim_end(text_str(&text)), MARK_NONE));
    }
}

/* Viewers hide a label that nothing names. The first block then takes a number that a value has. */
static bool lost_its_entry_label(const Entity *function, const Lexeme *body) {
    if (!body->kind || lexeme_is(body + 2, ":")) return false;
    uint32_t numbered_arguments = 0;
    const Lexeme *open = report_function_name(function) + 1;
    for (const Lexeme *at = open; at < open + open->span; at++)
        numbered_arguments += at->kind == LEXEME_LOCAL && scan_is_number(str_after(at->text, 1));
    char taken[16];
    snprintf(taken, sizeof taken, "%%%u", numbered_arguments);
    bool needs_label = false;
    for (const Lexeme *at = body; at->kind; at++) {
        if ((lexeme_is(at, "entry") && lexeme_is(at + 1, ":")) ||
            (lexeme_is(at, "%entry") && !lexeme_is(at + 1, "]")))
            return false;
        needs_label |= lexeme_is(at, "%entry") || (lexeme_is(at, taken) && lexeme_is(at + 1, "="));
    }
    return needs_label;
}

static bool write_part(ModuleParts *m, ModulePart *part) {
    const Entity *entity = part->entity;
    if (entity->gap)
        return report_give_up(m->remarks, entity->gap, "the report leaves out lines of the code");
    if (report_reads_as_dialect(m->mender, entity->snippet) && entity->kind != LINE_TARGET) {
        bool is_whole_pair = report_reads_as_dialect(m->mender, m->own) &&
                             (!m->other || report_reads_as_dialect(m->mender, m->other));
        /* The value of a constant is sought in the function. */
        if (entity->kind == LINE_VARIABLE && entity->snippet->last_code)
            report_spend(m->mender, 32 * (size_t)entity->snippet->last_code->line_count);
        entity = report_translate(m->remarks, entity, is_whole_pair);
        if (!entity) return false;
    }
    if (entity->kind == LINE_DEFINE && lost_its_entry_label(entity, report_function_body(entity))) {
        part->unlabelled_entry = report_function_body(entity);
        report_note(m->remarks, "supplied the label of the first block of %.*s", STR_ARG(entity->name));
    }
    write_lines(m, part, entity);
    if (entity->kind != LINE_DEFINE || report_function_body(entity)->span || !part->lines.count) return true;
    ReportLine last = part->lines.items[part->lines.count - 1];
    Str rest = last.text;
    Lexeme opcode = report_next_lexeme(&rest);
    if (scan_last(last.text) == '}') return true;
    if (!lexeme_is_among(&opcode, "ret br unreachable resume"))
        return report_give_up(m->remarks, &last, "the report breaks off in %.*s", STR_ARG(entity->name));
    report_note(m->remarks, "supplied the } that ends %.*s", STR_ARG(entity->name));
    VEC_PUSH(m->arena, &part->lines, report_line_like(&last, STR("}"), MARK_NONE));
    return true;
}

/* The target comes first, and a type before its uses. What is not the snippet's own comes last. */
static int rank_of(const ModulePart *part) {
    LineKind kind = part->entity->kind;
    return kind == LINE_TARGET ? 0 : kind == LINE_TYPE ? 1 : part->is_own ? 2 : 3;
}

static int by_place(const void *a, const void *b) {
    const ModulePart *left = *(ModulePart *const *)a, *right = *(ModulePart *const *)b;
    if (rank_of(left) != rank_of(right)) return rank_of(left) - rank_of(right);
    if (left->entity->position != right->entity->position)
        return left->entity->position < right->entity->position ? -1 : 1;
    return left->order < right->order ? -1 : 1;
}

static const Source *join_parts(ModuleParts *m, const Entity *root) {
    if (m->parts.count) qsort(m->parts.items, m->parts.count, sizeof *m->parts.items, by_place);
    Text text = {.arena = m->arena};
    uint32_t number = 1;
    FOR_EACH (item, &m->parts) {
        const ModulePart *part = *item;
        bool keeps_place = part->is_own && (rank_of(part) == 2 || part->entity->position < root->position);
        FOR_EACH (line, &part->lines) {
            if (text.size && !(keeps_place && number < line->number)) text_add_char(&text, ' ');
            for (; keeps_place && number < line->number; number++) text_add_char(&text, '\n');
            text_add(&text, line->text);
        }
        if (rank_of(part) == 2 && (item + 1 == m->parts.items + m->parts.count || rank_of(item[1]) == 3))
            text_add_char(&text, '\n');
    }
    report_spend(m->mender, number / BLANK_LINES_PER_BYTE);
    Source *source = NEW(m->arena, Source);
    *source = (Source){root->lines->path, text_str(&text)};
    return source;
}

const Source *report_mend(Mender *mender, const Entities *roots, const Snippet *other, bool is_source) {
    const Entity *root = roots->items[0];
    ModuleParts m = {.mender = mender,
                     .remarks = mender->remarks,
                     .arena = mender->remarks->arena,
                     .own = root->snippet,
                     .other = other == root->snippet ? NULL : other,
                     .is_source = is_source};
    FOR_EACH (entity, roots) report_include(&m, *entity);
    static const char *const target_lines[] = {"datalayout", "triple"};
    for (size_t i = 0; i < COUNT_OF(target_lines); i++) {
        Str name = str_of(target_lines[i]);
        /* Whole modules that name no target have none, whatever other examples have. */
        bool is_excerpt = m.own->dump || m.own->sides || m.own->is_dialect;
        const Entity *line =
            find_named(&m, name, is_excerpt || (m.other && strmap_get(&m.other->by_name, name)));
        if (line) report_include(&m, line);
    }
    for (uint32_t i = 0; i < m.parts.count; i++)
        if (!report_spend(mender, 1) || !write_part(&m, m.parts.items[i])) return NULL;
    return join_parts(&m, root);
}

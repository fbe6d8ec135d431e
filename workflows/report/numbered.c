/* Attribute groups and metadata nodes. Their numbers mean something only within one printing of a module. */
#include "workflows/report/module_parts.h"

enum { SOUND = 1, UNSOUND };
enum { WORK_OF_A_STEP = 8 };

static Str attachment_key(Arena *arena, const Lexeme *name) {
    return str_of(arena_printf(arena, "%.*s%.*s", STR_ARG(name->text), STR_ARG(name[1].text)));
}

static bool other_side_uses_alike(ModuleParts *m, const Lexeme *use) {
    if (use->kind == LEXEME_GROUP) return true;
    if (!m->has_kinds_in_other)
        FOR_EACH (entity, &m->other->entities)
            for (const Lexeme *at = (*entity)->lexemes; at->kind && report_spend(m->mender, 1); at++)
                if (lexeme_starts_attachment(at))
                    strmap_put(m->arena, &m->kinds_in_other, attachment_key(m->arena, at), m);
    m->has_kinds_in_other = true;
    return lexeme_starts_attachment(use - 1) &&
           strmap_get(&m->kinds_in_other, attachment_key(m->arena, use - 1));
}

static const Entity *find(ModuleParts *m, const Entity *user, const Lexeme *use) {
    if (!user->snippet) return NULL;
    const Entity *found = strmap_get(&user->snippet->by_name, use->text);
    const Snippet *opposite = user->snippet == m->own ? m->other : NULL;
    const Entity *across = opposite ? strmap_get(&opposite->by_name, use->text) : NULL;
    if (across && !found && other_side_uses_alike(m, use)) return across;
    return found ? found : strmap_get(&m->mender->snippets->by_name, use->text);
}

/* Whether all that the node leads to is there. */
static bool is_sound(ModuleParts *m, const Entity *node) {
    uint64_t known = intmap_get(&m->soundness, (uintptr_t)node);
    if (known) return known == SOUND;
    Arena scratch = {0};
    Entities reached = {0};
    IntMap seen = {0};
    VEC_PUSH(&scratch, &reached, node);
    bool holds = true;
    for (uint32_t i = 0; holds && i < reached.count; i++)
        for (const Lexeme *at = reached.items[i]->lexemes + 1; holds && at->kind; at++) {
            holds = report_spend(m->mender, WORK_OF_A_STEP);
            if (!lexeme_is_node(at)) continue;
            const Entity *next = find(m, reached.items[i], at);
            known = intmap_get(&m->soundness, (uintptr_t)next);
            holds &= next && known != UNSOUND;
            if (!holds || known || intmap_get(&seen, (uintptr_t)next)) continue;
            intmap_put(&scratch, &seen, (uintptr_t)next, 1);
            VEC_PUSH(&scratch, &reached, next);
        }
    for (uint32_t i = 0; i < (holds ? reached.count : 1); i++)
        intmap_put(m->arena, &m->soundness, (uintptr_t)reached.items[i], holds ? SOUND : UNSOUND);
    arena_free(&scratch);
    return holds;
}

bool report_has_numbered(ModuleParts *m, const Entity *user, const Lexeme *use) {
    const Entity *found = find(m, user, use);
    return found && (use->kind == LEXEME_GROUP || is_sound(m, found));
}

static bool is_of_an_intrinsic(ModuleParts *m, const Entity *user, const Lexeme *use) {
    report_spend(m->mender, use->line->text.size);
    return user->kind == LINE_DECLARE ? scan_starts(user->name, "@llvm.")
                                      : scan_has(use->line->text, " @llvm.");
}

static bool is_only_a_hint(const Lexeme *name) {
    return lexeme_is_among(
        name, "!dbg !prof !DIAssignID !srcloc !annotation !nosanitize !unpredictable !nontemporal "
              "!heapallocsite !pcsections !llvm.access.group !type !kcfi_type !func_sanitize");
}

const char *report_numbered(ModuleParts *m, const Entity *user, const Lexeme *use) {
    if (!report_has_numbered(m, user, use)) return NULL;
    const Entity *found = find(m, user, use);
    bool matters = use->kind == LEXEME_GROUP ? !is_of_an_intrinsic(m, user, use) : !is_only_a_hint(use - 1);
    const char *place = found->is_from_comment || found->snippet != user->snippet
                            ? report_show_line(m->arena, found->lines, m->remarks->home)
                            : NULL;
    if (found->is_from_comment && matters) {
        report_note(m->remarks, "took the attributes of %.*s from the 'Function Attrs' comment",
                    STR_ARG(use->text));
        report_assume(m->remarks, "%.*s holds just what the 'Function Attrs' comment lists",
                      STR_ARG(use->text));
    } else if (place && matters) {
        report_note(m->remarks, "took %.*s from %s", STR_ARG(use->text), place);
        report_assume(m->remarks, "%.*s is everywhere as at %s", STR_ARG(use->text), place);
    }
    const ModulePart *part = report_include(m, found);
    return str_copy(m->arena, part->number.size ? part->number : use->text).data;
}

static const char *dangling_group(ModuleParts *m, const Entity *user, const Lexeme *use) {
    report_note(m->remarks, "dropped %.*s, which the report does not define", STR_ARG(use->text));
    if (is_of_an_intrinsic(m, user, use)) return "";
    report_assume(m->remarks, "the attributes in %.*s, which the report leaves out, do not matter",
                  STR_ARG(use->text));
    const Lexeme *body = report_function_body(user);
    report_spend(m->mender, (size_t)(body - user->lexemes));
    if (user->kind == LINE_DECLARE || use > body) {
        VEC_PUSH(m->arena, &m->mender->unknowns, user->kind == LINE_DECLARE ? user->name : use->text);
        m->mender->could_be_generous = true;
        return m->mender->is_generous ? GENEROUS_CALLEE : "";
    }
    const Entity *counterpart = m->other && m->is_source ? strmap_get(&m->other->by_name, user->name) : NULL;
    for (const Lexeme *at = counterpart ? report_function_name(counterpart) : NULL;
         at && at->kind && !lexeme_is(at, "{") && report_spend(m->mender, 1); at++)
        if (at->kind == LEXEME_GROUP && strmap_get(&m->other->by_name, at->text))
            m->remarks->excuse = arena_printf(
                m->arena,
                "the sides differ, but the input's %.*s may promise what the output's attributes do",
                STR_ARG(use->text));
    m->mender->could_be_generous |= m->is_source;
    return m->mender->is_generous && m->is_source ? "mustprogress" : "";
}

const char *report_dangling(ModuleParts *m, const Entity *user, const Lexeme *use) {
    if (use->kind == LEXEME_GROUP) return dangling_group(m, user, use);
    const Lexeme *name = use - 1;
    if (lexeme_is_among(name, "!noundef !nonnull !invariant.load !invariant.group")) {
        report_note(m->remarks, "supplied the empty node of %.*s", STR_ARG(name->text));
        return "!{}";
    }
    report_note(m->remarks, "dropped %.*s where the report does not define its node", STR_ARG(name->text));
    if (is_only_a_hint(name)) return "";
    report_assume(m->remarks, "the %.*s nodes that the report leaves out do not matter", STR_ARG(name->text));
    if (!m->is_source) return "";
    if (!lexeme_is_among(name, "!tbaa !tbaa.struct !llvm.loop !noalias")) {
        m->remarks->excuse = arena_printf(
            m->arena,
            "the sides differ, but the input's %.*s %.*s, which the report leaves out, may allow that",
            STR_ARG(name->text), STR_ARG(use->text));
        return "";
    }
    m->mender->could_be_generous = true;
    if (!m->mender->is_generous || !lexeme_is(name, "!tbaa")) return "";
    const char *type = arena_printf(m->arena, "!{!\"%.*s\", !{!\"root\"}, i64 0}", STR_ARG(use->text));
    return arena_printf(m->arena, "!{%s, %s, i64 0}", type, type);
}

#include "workflows/report/fragments.h"

#include "workflows/report/fragment_text.h"

enum { MAX_FRAGMENT_VALUES = 256, MAX_FRAGMENT_BYTES = 256 << 10 };

typedef VEC(Str) ValueNames;

typedef struct {
    const Entity *entity;
    StrMap defined, used, labels; /* to a lexeme */
    ValueNames definitions, exits;
    const Lexeme *result_type; /* of a ret, or NULL */
    bool branches;
} Piece;

typedef struct {
    Remarks *remarks;
    Arena *arena;
    Piece pieces[2];
    StrMap used_later;   /* by the lines that both sides have after the change */
    StrMap used_earlier; /* and before it */
    StrMap argument_types;
    ValueNames arguments;
} Closer;

static bool is_control(const ReportLine *line) {
    Str rest = line->text;
    Lexeme first = report_next_lexeme(&rest);
    return report_line_kind(line->text) == LINE_LABEL || lexeme_is_among(&first, "br switch") ||
           scan_has(line->text, "= phi ");
}

static bool are_same(const ReportLine *a, const ReportLine *b) {
    return report_hash_line(a->text) == report_hash_line(b->text);
}

/* Keeps what lies between the branches, labels and phis that enclose the change. */
static void trim_to_change(Closer *c, const Entity *sides[2]) {
    const Entity *a = sides[0], *b = sides[1];
    uint32_t shorter = a->line_count < b->line_count ? a->line_count : b->line_count, same = 0, head = 0,
             tail = 0;
    for (; same < shorter && are_same(a->lines + same, b->lines + same); same++)
        if (is_control(a->lines + same)) head = same + 1;
    for (uint32_t i = 1;
         same + i <= shorter && are_same(a->lines + a->line_count - i, b->lines + b->line_count - i); i++)
        if (is_control(a->lines + a->line_count - i)) tail = i;
    bool stays_in_a_block = true;
    for (size_t side = 0; side < 2; side++)
        for (uint32_t i = head; i + tail < sides[side]->line_count; i++)
            stays_in_a_block &= report_line_kind(sides[side]->lines[i].text) != LINE_LABEL;
    if (!stays_in_a_block || a == b) head = tail = 0;
    for (const Lexeme *at = a->lexemes; at->kind; at++) {
        if (at->line < a->lines + head) strmap_put(c->arena, &c->used_earlier, at->text, (void *)at);
        if (at->line >= a->lines + a->line_count - tail)
            strmap_put(c->arena, &c->used_later, at->text, (void *)at);
    }
    for (size_t side = 0; side < 2; side++) {
        const Entity *whole = sides[side];
        ReportLines kept = {(ReportLine *)whole->lines + head, whole->line_count - head - tail, 0};
        c->pieces[side].entity = report_entity_like(c->arena, whole, &kept);
    }
}

static void survey(Closer *c, Piece *piece) {
    for (const Lexeme *at = piece->entity->lexemes; at->kind; at++) {
        if (lexeme_starts_line(at) && lexeme_is(at + 1, ":")) {
            strmap_put(c->arena, &piece->labels, at->text, (void *)at);
        } else if (at->kind == LEXEME_LOCAL && lexeme_is(at + 1, "=")) {
            strmap_put(c->arena, &piece->defined, at->text, (void *)at);
            VEC_PUSH(c->arena, &piece->definitions, at->text);
        } else if (at->kind == LEXEME_LOCAL) {
            strmap_put(c->arena, &piece->used, at->text, (void *)at);
        } else if (lexeme_is(at, "ret")) {
            piece->result_type = at + 1;
        }
        piece->branches |= lexeme_is(at, "label");
    }
}

/* As in a rewrite rule, a target may use values that only the source defines. */
static void inherit_definitions(Closer *c) {
    Piece *source = &c->pieces[0], *target = &c->pieces[1];
    const Entity *old = source->entity, *new = target->entity;
    if (source->branches || !new->line_count) return;
    bool *is_needed = NEW_ARRAY(c->arena, bool, old->line_count + 1), needs_any = false;
    StrMap wanted = {0};
    const Lexeme *end = old->lexemes;
    while (end->kind) end++;
    for (const Lexeme *at = end - 1; at >= old->lexemes; at--) {
        if (!lexeme_starts_line(at)) continue;
        bool is_wanted = strmap_get(&target->used, at->text) || strmap_get(&wanted, at->text);
        if (is_wanted && lexeme_is(at + 1, "=") && !strmap_get(&target->defined, at->text)) {
            needs_any = is_needed[at->line - old->lines] = true;
            for (const Lexeme *operand = at + 1; operand < end; operand++)
                strmap_put(c->arena, &wanted, operand->text, c);
        }
        end = at;
    }
    if (!needs_any) return;
    ReportLines lines = {0};
    for (uint32_t i = 0; i < old->line_count; i++)
        if (is_needed[i])
            VEC_PUSH(c->arena, &lines, report_line_like(new->lines, old->lines[i].text, MARK_NONE));
    for (uint32_t i = 0; i < new->line_count; i++) VEC_PUSH(c->arena, &lines, new->lines[i]);
    *target = (Piece){.entity = report_entity_like(c->arena, new, &lines)};
    survey(c, target);
    report_assume(c->remarks, "the values that only the input defines are unchanged in the output");
}

static void add_exit(Closer *c, Piece *piece, const Lexeme *label) {
    Str name = str_after(label->text, 1);
    if (strmap_get(&piece->labels, name)) return;
    strmap_put(c->arena, &piece->labels, name, (void *)label);
    VEC_PUSH(c->arena, &piece->exits, name);
}

/* An operand has the last type that was written before it. */
static bool find_arguments(Closer *c, Piece *piece) {
    const Lexeme *type = NULL, *type_end = NULL;
    for (const Lexeme *at = piece->entity->lexemes; at->kind;) {
        const Lexeme *end = at->kind == LEXEME_LOCAL && !report_names_a_type(at) ? at : report_past_type(at);
        if (end != at) {
            type = at;
            at = type_end = end;
            continue;
        }
        bool is_block = lexeme_is(at - 1, "label") || (lexeme_is(at + 1, "]") && lexeme_is(at - 1, ","));
        if (at->kind == LEXEME_LOCAL && is_block) {
            if (lexeme_is(at + 1, "]") && !strmap_get(&piece->labels, str_after(at->text, 1)))
                return report_give_up(c->remarks, at->line,
                                      "a phi of the fragment names a block that is not shown");
            add_exit(c, piece, at);
        } else if (at->kind == LEXEME_LOCAL && !strmap_get(&piece->defined, at->text) &&
                   !strmap_get(&c->argument_types, at->text)) {
            if (!type)
                return report_give_up(c->remarks, at->line, "the fragment gives %.*s no type",
                                      STR_ARG(at->text));
            const char *spelled = lexeme_is(at + 1, "(") ? "ptr" : report_spell(c->arena, type, type_end);
            strmap_put(c->arena, &c->argument_types, at->text, (void *)spelled);
            VEC_PUSH(c->arena, &c->arguments, at->text);
            if (c->arguments.count > MAX_FRAGMENT_VALUES)
                return report_give_up(c->remarks, at->line, "the fragment has too many inputs");
        }
        bool is_skipped = lexeme_is(at, "<") ||
                          (lexeme_is(at, "(") && lexeme_is_among(at - 1, "range byval sret elementtype"));
        at = is_skipped ? lexeme_past(at) : at + 1;
    }
    return true;
}

static ValueNames results_of(Closer *c, const Piece *piece) {
    ValueNames results = {0};
    FOR_EACH (name, &piece->definitions)
        if (!strmap_get(&piece->used, *name) || strmap_get(&c->used_later, *name))
            VEC_PUSH(c->arena, &results, *name);
    return results;
}

/* The results of each side, in one order. */
static bool choose_results(Closer *c, ValueNames results[2]) {
    ValueNames old = results_of(c, &c->pieces[0]), new = results_of(c, &c->pieces[1]);
    const ReportLine *line = c->pieces[0].entity->lines;
    FOR_EACH (name, &old)
        if (strmap_get(&c->pieces[1].defined, *name)) VEC_PUSH(c->arena, &results[0], *name);
    results[1] = results[0];
    if (old.count == 1 && new.count == 1 && !results[0].count) results[0] = old, results[1] = new;
    if (old.count == 1 && c->pieces[1].result_type) results[0] = results[1] = old;
    if (results[0].count > MAX_FRAGMENT_VALUES)
        return report_give_up(c->remarks, line, "the fragment has too many results");
    return results[0].count == old.count ||
           report_give_up(c->remarks, line,
                          "the fragments do not show which values of one stand for those of the other");
}

/* Gives the functions' result type, and writes the code that ends each. NULL if there is none. */
static const char *write_returns(Closer *c, Text endings[2]) {
    ValueNames results[2] = {0};
    if (!choose_results(c, results)) return NULL;
    Words types = {0};
    Text all = {.arena = c->arena}, shown = {.arena = c->arena};
    FOR_EACH (name, &results[0]) {
        const Lexeme *definition = strmap_get(&c->pieces[0].defined, *name);
        const char *type = report_type_of_definition(c->arena, definition);
        if (!type)
            return report_give_up(c->remarks, definition->line,
                                  "the type of the fragment's result is not written"),
                   NULL;
        VEC_PUSH(c->arena, &types, type);
        text_printf(&all, "%s%s", all.size ? ", " : "", type);
        text_printf(&shown, "%s%.*s", shown.size ? ", " : "", STR_ARG(*name));
    }
    const char *type = !types.count       ? "void"
                       : types.count == 1 ? all.data
                                          : arena_printf(c->arena, "{ %s }", all.data);
    for (size_t side = 0; side < 2; side++) {
        const char *value = types.count == 1 ? str_copy(c->arena, results[side].items[0]).data
                            : types.count    ? "poison"
                                             : "";
        for (uint32_t i = 0; types.count > 1 && i < types.count; i++) {
            text_printf(&endings[side], "%%results.%u = insertvalue %s %s, %s %.*s, %u ", i, type, value,
                        types.items[i], STR_ARG(results[side].items[i]), i);
            value = arena_printf(c->arena, "%%results.%u", i);
        }
        text_printf(&endings[side], "ret %s %s", type, value);
    }
    if (types.count)
        report_assume(c->remarks, "later code uses %s, and no other value of the fragment", shown.data);
    return type;
}

/* A fragment that branches to blocks that are not shown returns a number for each. Passes renumber the
 * blocks that have no name, so those are told by their order. */
static const char *write_exits(Closer *c, Text endings[2]) {
    const ValueNames *old = &c->pieces[0].exits, *new = &c->pieces[1].exits;
    StrMap places = {0};
    FOR_EACH (exit, old) strmap_put(c->arena, &places, *exit, exit);
    bool is_renumbered = false;
    FOR_EACH (exit, new) is_renumbered |= !strmap_get(&places, *exit);
    for (uint32_t i = 0; is_renumbered && i < new->count; i++)
        if (old->count != new->count || !scan_is_number(old->items[i]) || !scan_is_number(new->items[i]))
            return NULL;
    if (is_renumbered)
        report_assume(c->remarks,
                      "the numbered blocks that the sides branch to are the same, in the same order");
    for (size_t side = 0; side < 2; side++)
        FOR_EACH (exit, &c->pieces[side].exits) {
            const Str *place =
                side && is_renumbered ? old->items + (exit - new->items) : strmap_get(&places, *exit);
            text_printf(&endings[side], "%.*s: ret i32 %td ", STR_ARG(*exit), place - old->items);
        }
    report_assume(c->remarks, "later code uses no value of the fragment, so only memory, calls and the block "
                              "that it goes to count");
    return "i32";
}

/* Changes whenever an access or a call comes, goes or moves. */
static uint64_t hash_effects(const Entity *fragment) {
    uint64_t hash = 0;
    for (const Lexeme *at = fragment->lexemes; at->kind; at++) {
        bool is_call =
            at->kind == LEXEME_GLOBAL && lexeme_is(at + 1, "(") && !scan_starts(at->text, "@llvm.");
        if (is_call || lexeme_is_among(at, "load store invoke"))
            hash = hash_combine(hash, hash_bytes(at->text.data, at->text.size));
    }
    return hash;
}

/* A mismatch shows nothing where the change is of a kind that rests on what is not in the fragment. */
static void weigh_context(Closer *c) {
    report_assume(c->remarks, "the code around the fragment tells nothing about the values that it reads");
    FOR_EACH (name, &c->arguments)
        if (strmap_get(&c->used_earlier, *name))
            c->remarks->excuse = arena_printf(
                c->arena, "the sides differ, but the blocks above the change tell something about %.*s",
                STR_ARG(*name));
    if (hash_effects(c->pieces[0].entity) != hash_effects(c->pieces[1].entity))
        c->remarks->excuse =
            "the sides differ in their accesses or calls, but the rest of the function may allow that";
}

/* Where a hunk shows the function's first line, the arguments keep their attributes. */
static bool take_parameters(Closer *c, const Entity *sides[2]) {
    const ReportLine *header = sides[0]->header;
    if (!header) return true;
    if (!sides[1]->header || !are_same(header, sides[1]->header))
        return report_give_up(c->remarks, header,
                              "the hunk changes the first line of a function, and does not show its end");
    const Lexeme *open = report_function_name(&(Entity){.lexemes = report_lex(c->arena, header, 1)}) + 1;
    for (const Lexeme *start = open + 1, *at = start; at < open + open->span; at = lexeme_past(at)) {
        if (lexeme_is(at, ",")) start = at + 1;
        if (at > start && lexeme_is_among(at + 1, ", )") && strmap_get(&c->argument_types, at->text))
            strmap_put(c->arena, &c->argument_types, at->text, (void *)report_spell(c->arena, start, at));
    }
    return true;
}

bool report_close_fragments(Remarks *remarks, const Entity *sides[2]) {
    Closer c = {.remarks = remarks, .arena = remarks->arena};
    Piece *source = &c.pieces[0], *target = &c.pieces[1];
    size_t size = 0;
    for (size_t side = 0; side < 2; side++)
        for (uint32_t i = 0; i < sides[side]->line_count; i++) size += sides[side]->lines[i].text.size;
    if (size > MAX_FRAGMENT_BYTES)
        return report_give_up(remarks, sides[0]->lines, "the fragments are past the limit of %d KiB",
                              MAX_FRAGMENT_BYTES >> 10);
    trim_to_change(&c, sides);
    survey(&c, source);
    survey(&c, target);
    inherit_definitions(&c);
    if (!find_arguments(&c, source) || !find_arguments(&c, target) || !take_parameters(&c, sides))
        return false;
    weigh_context(&c);
    Text endings[2] = {{.arena = c.arena}, {.arena = c.arena}}, header = {.arena = c.arena};
    const char *type = NULL;
    if (source->result_type && target->result_type && !source->exits.count && !target->exits.count) {
        type = report_spell_type(c.arena, source->result_type);
    } else if (!source->branches && !target->branches && !source->result_type) {
        type = write_returns(&c, endings);
        if (target->result_type) endings[1] = (Text){.arena = c.arena};
    } else if (source->exits.count && target->exits.count && !source->result_type && !target->result_type) {
        type = write_exits(&c, endings);
    }
    if (!type) return report_give_up(remarks, sides[0]->lines, "the fragments do not end alike");
    text_printf(&header, "define %s @fragment(", type);
    FOR_EACH (name, &c.arguments)
        text_printf(&header, "%s%s %.*s", name == c.arguments.items ? "" : ", ",
                    (const char *)strmap_get(&c.argument_types, *name), STR_ARG(*name));
    text_add(&header, STR(") {"));
    for (size_t side = 0; side < 2; side++)
        sides[side] = report_wrap_fragment(c.arena, sides[side], c.pieces[side].entity, header.data,
                                           text_str(&endings[side]));
    report_note(remarks, "made a function of each fragment: %s ... }", header.data);
    return true;
}

#include "workflows/lit/script.h"

#include "workflows/filecheck/scan.h"
#include "workflows/lit/condition.h"
#include "workflows/lit/llc_call.h"

typedef enum {
    KEYWORD_RUN,
    KEYWORD_DEFINE,
    KEYWORD_REDEFINE,
    KEYWORD_NO_REFINEMENT,
    KEYWORD_REQUIRES,
    KEYWORD_UNSUPPORTED,
    KEYWORD_XFAIL,
    KEYWORD_END,
    KEYWORD_NONE,
} Keyword;

static const char *const spellings[] = {
    [KEYWORD_RUN] = "RUN:",           [KEYWORD_DEFINE] = "DEFINE:",
    [KEYWORD_REDEFINE] = "REDEFINE:", [KEYWORD_NO_REFINEMENT] = "NO-REFINEMENT:",
    [KEYWORD_REQUIRES] = "REQUIRES:", [KEYWORD_UNSUPPORTED] = "UNSUPPORTED:",
    [KEYWORD_XFAIL] = "XFAIL:",       [KEYWORD_END] = "END."};

/* A directive with the lines that continue it. */
typedef struct {
    Keyword keyword;
    Location where;
    uint32_t line;
    Text text;
    bool is_open; /* it ends in a backslash so far */
} Entry;

typedef struct {
    Arena *arena;
    const Source *source;
    Substitutions *substitutions;
    LitScript *script;
    Diag *diag;
    VEC(Entry) entries;
} Reader;

static bool refuse(const Reader *reader, const Entry *entry, const char *problem) {
    return diag_error(reader->diag, reader->source, entry->where, "%s %s", spellings[entry->keyword],
                      problem);
}

/* As in lit, a keyword counts wherever it stands on its line. `line` is left at it. */
static Keyword first_keyword(Str *line) {
    Keyword first = KEYWORD_NONE;
    size_t offset = line->size;
    for (Keyword keyword = 0; keyword < KEYWORD_NONE; keyword++) {
        size_t found = scan_find(*line, spellings[keyword]);
        if (found >= offset) continue;
        first = keyword;
        offset = found;
    }
    scan_cut(line, offset);
    return first;
}

static bool is_condition(Keyword keyword) { return keyword >= KEYWORD_REQUIRES; }

/* A condition may stand between the parts of a command, and the other way round. */
static Entry *open_entry(const Reader *reader, Keyword keyword) {
    for (uint32_t i = reader->entries.count; i--;) {
        Entry *entry = &reader->entries.items[i];
        if (is_condition(entry->keyword) == is_condition(keyword)) return entry->is_open ? entry : NULL;
    }
    return NULL;
}

static bool gather_entries(Reader *reader) {
    Str rest = reader->source->text;
    for (uint32_t number = 1; rest.size; number++, scan_take(&rest, "\n")) {
        Str line = scan_until(&rest, "\n");
        line.size -= scan_ends(line, "\r");
        Keyword keyword = first_keyword(&line);
        if (keyword == KEYWORD_NONE) continue;
        Location where = location_at((size_t)(line.data - reader->source->text.data));
        line = scan_trim_end(str_after(line, strlen(spellings[keyword])));
        if (keyword == KEYWORD_END && !line.size) break;
        if (keyword == KEYWORD_END) continue;
        Entry *entry = open_entry(reader, keyword);
        if (entry && entry->keyword != keyword) break;
        if (!entry) {
            VEC_PUSH(reader->arena, &reader->entries,
                     (Entry){keyword, where, number, .text.arena = reader->arena});
            entry = &reader->entries.items[reader->entries.count - 1];
        } else if (keyword != KEYWORD_RUN) {
            entry->text.size = scan_trim_end(text_str(&entry->text)).size;
            text_add_char(&entry->text, ' ');
            scan_blanks(&line);
        }
        entry->is_open = scan_ends(line, "\\");
        substitutions_add_with_line(&entry->text, (Str){line.data, line.size - entry->is_open}, number);
    }
    FOR_EACH (entry, &reader->entries)
        if (entry->is_open)
            return refuse(reader, entry, "ends in a backslash, and no line of its kind goes on");
    return true;
}

static bool weigh_conditions(const Reader *reader, const Entry *entry) {
    LitScript *script = reader->script;
    for (Str rest = text_str(&entry->text); rest.size; scan_take(&rest, ",")) {
        Str condition = scan_trim(scan_until(&rest, ","));
        if (!condition.size) continue;
        bool holds = entry->keyword == KEYWORD_XFAIL && str_equal(condition, STR("*"));
        const char *problem =
            holds ? NULL
                  : lit_condition_evaluate(reader->arena, condition,
                                           toolbox_features(reader->substitutions->toolbox), &holds);
        if (problem) return refuse(reader, entry, problem);
        if (entry->keyword == KEYWORD_XFAIL)
            script->is_expected_to_fail |= holds;
        else if (holds == (entry->keyword == KEYWORD_UNSUPPORTED) && !script->unsupported)
            script->unsupported = arena_printf(reader->arena, "%s %.*s",
                                               holds ? "it is not for" : "it requires", STR_ARG(condition));
    }
    return true;
}

static void note_unsupported_tools(const Reader *reader, const ShellLine *line) {
    FOR_EACH (pipeline, line)
        FOR_EACH (command, &pipeline->commands) {
            LitTool tool =
                toolbox_find(reader->arena, reader->substitutions->toolbox, command->words.items[0].text);
            if (tool.kind == TOOL_UNSUPPORTED && !reader->script->unsupported)
                reader->script->unsupported = arena_printf(
                    reader->arena, "lockstep has no %s of its own; name an LLVM, as in --with=opt-22",
                    tool.program);
            if (tool.kind != TOOL_OWN_LLC || reader->script->unsupported) continue;
            Words words = {0};
            FOR_EACH (word, &command->words) VEC_PUSH(reader->arena, &words, word->text);
            if (!llc_target_is_known(reader->arena, &words))
                reader->script->unsupported =
                    "lockstep's own llc lacks its target; name an LLVM, as in --with=opt-22";
        }
}

/* NULL, or what is wrong. */
static const char *add_run(const Reader *reader, const Entry *entry, const Entry *exemption) {
    Text text = {.arena = reader->arena};
    RunLine run = {.line = entry->line,
                   .unchecked = exemption ? scan_trim(text_str(&exemption->text)).data : NULL};
    const char *problem = substitutions_apply(reader->substitutions, text_str(&entry->text), &text);
    if (!problem) problem = shell_parse(reader->arena, text_str(&text), &run.commands);
    if (problem) return problem;
    run.shown = shell_show(reader->arena, text_str(&text));
    note_unsupported_tools(reader, &run.commands);
    VEC_PUSH(reader->arena, &reader->script->runs, run);
    return NULL;
}

static bool add_runs(const Reader *reader) {
    const Entry *exemption = NULL, *last_run = NULL;
    FOR_EACH (entry, &reader->entries) {
        const char *problem = NULL;
        if (entry->keyword == KEYWORD_RUN) {
            problem = add_run(reader, entry, exemption);
            last_run = entry;
        } else if (entry->keyword == KEYWORD_NO_REFINEMENT) {
            problem = entry->text.size ? NULL : "needs a reason";
            exemption = entry;
        } else if (!is_condition(entry->keyword)) {
            problem = substitutions_define(reader->substitutions, text_str(&entry->text),
                                           entry->keyword == KEYWORD_REDEFINE);
        }
        if (problem) return refuse(reader, entry, problem);
    }
    if (!last_run)
        return diag_error(reader->diag, reader->source, (Location){0}, "the test has no RUN: line");
    return !exemption || exemption < last_run ||
           refuse(reader, exemption, "is for the RUN: lines after it, and there is none");
}

bool lit_script_read(const Source *source, Substitutions *substitutions, LitScript *script, Diag *diag) {
    *script = (LitScript){0};
    Reader reader = {substitutions->arena, source, substitutions, script, .diag = diag};
    if (!gather_entries(&reader)) return false;
    FOR_EACH (entry, &reader.entries)
        if (is_condition(entry->keyword) && !weigh_conditions(&reader, entry)) return false;
    return script->unsupported || add_runs(&reader);
}

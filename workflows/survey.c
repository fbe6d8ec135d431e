#include "workflows/survey.h"

#include "workflows/display.h"
#include "workflows/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define PRINT_BEFORE "-print-before-pass-number="

enum {
    MAX_FLAG_BYTES = 64 << 10, /* the kernel limits one word of a command, and all of them */
    MAX_DUMPS = 100000,
    PROGRESS_PIPE_BYTES = 4096, /* keeps opt from getting far ahead, and filling the disk */
};

/* The 7 of " Running pass 7 SROAPass on f", or 0 for any other line. `rest` is what follows it. */
static unsigned long started_pass(const char *line, const char **rest) {
    Str start = STR(" Running pass ");
    if (strncmp(line, start.data, start.size) != 0) return 0;
    char *end;
    unsigned long number = strtoul(line + start.size, &end, 10);
    *rest = end + 1;
    return *end == ' ' ? number : 0;
}

static void read_runs(Arena *arena, FILE *messages, Survey *survey) {
    Text idle = {.arena = arena}; /* the line that says so of the latest pass */
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, messages) > 0;) {
        const char *name = "",
                   *on = started_pass(line, &name) == survey->runs.count + 1UL ? strstr(name, " on ") : NULL;
        if (!on) {
            if (idle.size && strcmp(line, idle.data) == 0)
                survey->runs.items[survey->runs.count - 1].is_idle = true;
            continue;
        }
        const char *scope = on + strlen(" on ");
        PassRun run = {.class_name = str_copy(arena, (Str){name, (size_t)(on - name)}).data,
                       .scope = str_copy(arena, (Str){scope, strcspn(scope, "\n")})};
        VEC_PUSH(arena, &survey->runs, run);
        idle.size = 0;
        text_printf(&idle, "*** IR Dump After %s on %s omitted because no change ***\n", run.class_name,
                    run.scope.data);
    }
    free(line);
}

/* The real run reports any failure. */
static void run_survey(Arena *arena, const Words *command, Str input, Survey *survey) {
    static const char *const flags[] = {
        "-print-changed", "-print-pass-numbers",
        "-print-loop-func-scope",        /* a loop alone takes quadratic time to print */
        "-print-before-pass-number=0,0", /* prints nothing, and is refused by an opt that takes no list */
    };
    Words words = {0};
    FOR_EACH (word, command) VEC_PUSH(arena, &words, *word);
    for (size_t i = 0; i < COUNT_OF(flags); i++) VEC_PUSH(arena, &words, flags[i]);
    Diag ignored = {.arena = arena};
    Tool tool;
    if (!tool_start(arena, &tool, &words, input, &ignored)) return;
    read_runs(arena, tool.messages, survey);
    tool_abandon(arena, &tool);
}

/* Only dumps before passes are asked for: those after them lose count when one pass runs others. */
static uint32_t choose_dumps(Survey *survey) {
    uint32_t count = 0;
    bool follows_change = true;
    bool may_hide_change = false; /* a call-graph pass may change functions that the survey did not print */
    FOR_EACH (run, &survey->runs) {
        run->follows_dump = follows_change || (may_hide_change && !run->is_idle);
        count += run->follows_dump;
        may_hide_change = (may_hide_change && !run->follows_dump) || run->scope.data[0] == '(';
        follows_change = !run->is_idle;
    }
    return count;
}

static void add_flags(Arena *arena, const Survey *survey, Words *command) {
    VEC_PUSH(arena, command, "-print-module-scope");
    VEC_PUSH(arena, command, "-print-pass-numbers");
    VEC_PUSH(arena, command, arena_printf(arena, "-ir-dump-directory=%s", survey->folder.path));
    Text flag = {.arena = arena};
    for (uint32_t i = 0; i < survey->runs.count; i++) {
        if (!survey->runs.items[i].follows_dump) continue;
        if (flag.size > MAX_FLAG_BYTES) {
            VEC_PUSH(arena, command, flag.data);
            flag = (Text){.arena = arena};
        }
        text_printf(&flag, "%s%u", flag.size ? "," : PRINT_BEFORE, i + 1);
    }
    VEC_PUSH(arena, command, flag.data);
}

/* The user's own dumps would end up in our folder, or ours in theirs. */
static bool steers_dumps(const char *word) {
    Str name = str_of(word + strspn(word, "-"));
    return word[0] == '-' &&
           (str_starts_with(name, STR("print-")) || str_starts_with(name, STR("filter-p")) ||
            str_starts_with(name, STR("ir-dump")));
}

Survey survey_take(Arena *arena, Words *command, Str input) {
    Survey survey = {0};
    FOR_EACH (word, command)
        if (steers_dumps(*word)) return survey;
    run_survey(arena, command, input, &survey);
    if (survey.runs.count && choose_dumps(&survey) <= MAX_DUMPS) survey.folder = temporary_folder_make(arena);
    if (!survey.folder.path) return (Survey){0};
    add_flags(arena, &survey, command);
    return survey;
}

/* Reads and removes the file "NUMBER-...", and gives the module that follows its heading. */
static bool take_file(const char *folder, uint32_t number, Arena *arena, Str *text) {
    const char *path = NULL;
    DIR *listing = opendir(folder);
    if (!listing) return false;
    for (const struct dirent *entry; !path && (entry = readdir(listing));)
        if (strtoul(entry->d_name, NULL, 10) == number)
            path = arena_printf(arena, "%s/%s", folder, entry->d_name);
    closedir(listing);
    Diag ignored = {.arena = arena};
    if (!path || !file_read(arena, path, text, &ignored)) return false;
    unlink(path);
    const char *start = strstr(text->data, " ***\n; ModuleID");
    if (start) *text = str_after(*text, (size_t)(start - text->data) + strlen(" ***\n"));
    return start != NULL;
}

static Dump dump_after(const Survey *survey, Arena *arena, uint32_t passes, Str text) {
    Dump dump = {.text = text};
    const PassRun *last = passes ? &survey->runs.items[passes - 1] : NULL;
    if (!last || last->is_idle) return dump;
    VEC_PUSH(arena, &dump.classes, last->class_name);
    dump.scope = last->scope;
    return dump;
}

/* Reads on until another pass starts, or the messages end. */
static void await_progress(Survey *survey, FILE *messages) {
    char *line = NULL;
    unsigned long number = 0;
    for (size_t capacity = 0; number <= survey->finished + 1UL && getline(&line, &capacity, messages) > 0;) {
        const char *rest;
        number = started_pass(line, &rest);
        if (!number) print_message(line);
    }
    free(line);
    bool has_ended = feof(messages) || ferror(messages) || number > survey->runs.count;
    survey->finished = has_ended ? survey->runs.count : (uint32_t)number - 1;
}

bool survey_next_dump(Survey *survey, FILE *messages, Arena *arena, Dump *dump) {
    if (!survey->taken) fcntl(fileno(messages), F_SETPIPE_SZ, PROGRESS_PIPE_BYTES);
    while (survey->taken < survey->runs.count) {
        if (survey->taken == survey->finished) await_progress(survey, messages);
        uint32_t index = survey->taken++;
        Str text;
        if (!survey->runs.items[index].follows_dump ||
            !take_file(survey->folder.path, index + 1, arena, &text))
            continue;
        *dump = dump_after(survey, arena, index, text);
        return true;
    }
    return false;
}

Dump survey_last_dump(const Survey *survey, Arena *arena, Str output) {
    return dump_after(survey, arena, survey->runs.count, output);
}

void survey_close(Arena *arena, Survey *survey) { temporary_folder_remove(arena, &survey->folder); }

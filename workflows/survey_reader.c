#include "workflows/survey_reader.h"

#include "workflows/display.h"
#include "workflows/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Keeps the tool from getting far ahead, and filling the disk. */
enum { PROGRESS_PIPE_BYTES = 4096 };

unsigned long started_pass(const char *line, const char **rest) {
    Str start = STR(" Running pass ");
    if (strncmp(line, start.data, start.size) != 0) return 0;
    char *end;
    unsigned long number = strtoul(line + start.size, &end, 10);
    if (*end != ' ') return 0;
    *rest = end + 1;
    return number;
}

/* The number of the next pass that starts, or 0 when the messages end. */
static uint32_t await_pass(SurveyReader *reader) {
    char *line = NULL;
    unsigned long number = 0;
    for (size_t capacity = 0; !number && getline(&line, &capacity, reader->plain.stream) > 0;) {
        const char *rest;
        number = started_pass(line, &rest);
        if (number != 1 && number != reader->started + 1UL) number = 0;
        if (!number && !reader->plain.is_silent) print_message(line);
    }
    free(line);
    return (uint32_t)number;
}

static bool is_earlier(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* The name of the oldest file whose name starts so, or NULL. */
static const char *find_file(Arena *arena, const char *folder, const char *start) {
    DIR *listing = opendir(folder);
    if (!listing) return NULL;
    const char *oldest = NULL;
    struct timespec made = {0};
    struct stat info;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strncmp(entry->d_name, start, strlen(start)) != 0 ||
            fstatat(dirfd(listing), entry->d_name, &info, 0) || (oldest && !is_earlier(info.st_mtim, made)))
            continue;
        oldest = arena_printf(arena, "%s", entry->d_name);
        made = info.st_mtim;
    }
    closedir(listing);
    return oldest;
}

/* Removes the file "NUMBER-HASH-...". If it is wanted, gives the module that follows its heading. */
static bool take_file(SurveyReader *reader, Arena *arena, uint32_t number, bool is_wanted, Str *text) {
    const char *folder = reader->survey->folder.path;
    const char *name = find_file(
        arena, folder, arena_printf(arena, "%u-%s", number, number == 1 ? "" : reader->module_hash));
    if (!name) return false;
    if (number == 1)
        snprintf(reader->module_hash, sizeof reader->module_hash, "%.*s", (int)strcspn(name + 2, "-"),
                 name + 2);
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    Diag ignored = {.arena = arena};
    bool is_read = is_wanted && file_read(arena, path, text, &ignored);
    unlink(path);
    const char *start = is_read ? strstr(text->data, " ***\n; ModuleID") : NULL;
    if (start) *text = str_after(*text, (size_t)(start - text->data) + strlen(" ***\n"));
    return start != NULL;
}

static Dump dump_after(SurveyReader *reader, Arena *arena, uint32_t passes, Str text) {
    Dump dump = {.text = text, .is_first = !passes};
    for (; reader->accounted < passes; reader->accounted++) {
        const SurveyedRun *run = &reader->pipeline->runs.items[reader->accounted];
        if (run->is_idle) continue;
        VEC_PUSH(arena, &dump.runs, run->run);
        dump.follows_gap |= run->is_left_out;
    }
    return dump;
}

static SurveyedPipeline *start_pipeline(Survey *survey, Str module) {
    FOR_EACH (pipeline, &survey->pipelines) {
        if (pipeline->has_started || (survey->pipelines.count > 1 && !str_equal(pipeline->module, module)))
            continue;
        pipeline->has_started = true;
        return pipeline;
    }
    return NULL;
}

static bool is_asked_for(const Survey *survey, uint32_t number) {
    FOR_EACH (pipeline, &survey->pipelines)
        if (number <= pipeline->runs.count && pipeline->runs.items[number - 1].follows_dump) return true;
    return false;
}

/* The dump before a pass is whole once the next pass has started. */
static bool take_dump_before(SurveyReader *reader, Arena *arena, uint32_t number, Dump *dump) {
    Str text = STR("");
    if (number == 1) {
        bool is_there = take_file(reader, arena, number, true, &text);
        reader->pipeline = is_there ? start_pipeline(reader->survey, dump_module_name(text)) : NULL;
        reader->accounted = 0;
    }
    const SurveyedPipeline *pipeline = reader->pipeline;
    bool is_surveyed = pipeline && number <= pipeline->runs.count,
         is_wanted = is_surveyed && pipeline->runs.items[number - 1].follows_dump;
    reader->has_strayed |= !is_surveyed || (reader->started <= 1 && number < pipeline->runs.count);
    if (number > 1 && is_asked_for(reader->survey, number))
        is_wanted &= take_file(reader, arena, number, is_wanted, &text);
    if (is_wanted) *dump = dump_after(reader, arena, number - 1, text);
    return is_wanted;
}

bool survey_next_dump(SurveyReader *reader, Arena *arena, Dump *dump) {
    if (!reader->survey->pipelines.count) return dumps_next(&reader->plain, arena, dump);
    if (!reader->has_begun) {
        fcntl(fileno(reader->plain.stream), F_SETPIPE_SZ, PROGRESS_PIPE_BYTES);
        reader->started = await_pass(reader);
        reader->has_begun = true;
    }
    for (uint32_t number; (number = reader->started);) {
        reader->started = await_pass(reader);
        if (take_dump_before(reader, arena, number, dump)) return true;
    }
    FOR_EACH (pipeline, &reader->survey->pipelines) reader->has_strayed |= !pipeline->has_started;
    return false;
}

Dump survey_last_dump(SurveyReader *reader, Arena *arena, Str text) {
    return reader->pipeline ? dump_after(reader, arena, reader->pipeline->runs.count, text)
                            : (Dump){.text = text, .runs = reader->plain.unreported};
}

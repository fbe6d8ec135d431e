/* file = "lockstep results " VERSION " " size "\n" folder NUL record*
 * The size is of all that follows its line, and the folder is where the process ran. */
#include "workflows/results/store.h"

#include "base/map.h"
#include "workflows/files.h"
#include "workflows/results/paths.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#define MAGIC "lockstep results "
#define SUFFIX ".results"

enum { VERSION = 1, NAME_LIMIT = 64 };

bool store_prepare(Arena *arena, const char *folder, Diag *diag) {
    return folder_make(arena, folder, diag) &&
           (folder_is_writable(arena, folder) ||
            diag_fail(diag, "cannot write in '%s': %s", folder, strerror(errno)));
}

static const char *name_of_unit(Arena *arena, const char *unit, const char *output) {
    const char *whole = path_absolute(arena, NULL, unit), *name = strrchr(whole, '/') + 1;
    const char *key = arena_printf(arena, "%s\n%s", whole, output ? path_absolute(arena, NULL, output) : "");
    Text text = {.arena = arena};
    for (size_t i = 0; name[i] && i < NAME_LIMIT; i++)
        text_add(&text,
                 isalnum((unsigned char)name[i]) || (i && name[i] == '.') ? (Str){name + i, 1} : STR("_"));
    text_printf(&text, "-%016" PRIx64, hash_bytes(key, strlen(key)));
    return text.data;
}

/* Sorts by time, and is unique even among machines that share the folder. */
static const char *new_name(Arena *arena) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t noise;
    if (getrandom(&noise, sizeof noise, 0) != sizeof noise) noise = (uint64_t)getpid();
    return arena_printf(arena, "run-%011jd%09ld-%016" PRIx64, (intmax_t)now.tv_sec, now.tv_nsec, noise);
}

bool store_write(const char *folder, const Records *records, const char *unit, const char *output,
                 Diag *diag) {
    Arena scratch = {0};
    Text content = {.arena = &scratch}, file = {.arena = &scratch};
    text_add(&content, str_of(path_absolute(&scratch, NULL, ".")));
    text_add_char(&content, '\0');
    bool is_one_unit = unit && !path_is_made_up(unit) && strcmp(unit, "-") != 0;
    FOR_EACH (record, records) {
        is_one_unit = is_one_unit && record->is_of_unit && strcmp(record->file, unit) == 0;
        record_encode(&content, record);
    }
    text_printf(&file, MAGIC "%d %zu\n", VERSION, content.size);
    text_add(&file, text_str(&content));
    const char *name = is_one_unit ? name_of_unit(&scratch, unit, output) : new_name(&scratch);
    bool ok =
        file_write(&scratch, arena_printf(&scratch, "%s/%s" SUFFIX, folder, name), text_str(&file), diag);
    arena_free(&scratch);
    return ok;
}

typedef struct {
    const char *current_folder;
    TakeRecord *take;
    void *context;
    Diag *diag;
} Reader;

/* Leaves the records in `bytes`. NULL after an error. */
static const char *take_head(const char *path, Str *bytes, Diag *diag) {
    if (!str_starts_with(*bytes, STR(MAGIC))) {
        diag_fail(diag, "'%s' is not a file that --results wrote", path);
        return NULL;
    }
    char *end;
    unsigned long version = strtoul(bytes->data + strlen(MAGIC), &end, 10);
    if (version != VERSION) {
        diag_fail(
            diag,
            "'%s' has results of version %lu, and this lockstep reads version %d; remove it and build again",
            path, version, VERSION);
        return NULL;
    }
    unsigned long long size = strtoull(end, &end, 10);
    const char *folder = end + 1;
    if (*end == '\n') *bytes = str_after(*bytes, (size_t)(folder - bytes->data));
    if (*end == '\n' && size == bytes->size && strlen(folder) < size) {
        *bytes = str_after(*bytes, strlen(folder) + 1);
        if (records_are_sound(*bytes)) return folder;
    }
    diag_fail(diag, "'%s' is cut short or damaged; remove it and build again", path);
    return NULL;
}

static bool read_one(const Reader *reader, const char *path) {
    Arena arena = {0}, scratch = {0};
    Str bytes;
    const char *folder =
        file_read(&arena, path, &bytes, reader->diag) ? take_head(path, &bytes, reader->diag) : NULL;
    for (Record record; folder && bytes.size && record_decode(&bytes, &record); arena_reset(&scratch)) {
        const char **paths[] = {&record.file, &record.source_file, &record.reproducer};
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            if (*paths[i] && !path_is_made_up(*paths[i]))
                *paths[i] = path_within(reader->current_folder, path_absolute(&scratch, folder, *paths[i]));
        record.is_of_unit = true;
        reader->take(reader->context, &scratch, &record);
    }
    arena_free(&scratch);
    arena_free(&arena);
    return folder != NULL;
}

static int is_results_file(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && dot && strcmp(dot, SUFFIX) == 0;
}

bool store_read(Arena *arena, const char *path, TakeRecord *take, void *context, Diag *diag) {
    Reader reader = {path_absolute(arena, NULL, "."), take, context, diag};
    struct dirent **entries;
    int count = scandir(path, &entries, is_results_file, alphasort);
    if (count < 0)
        return errno == ENOTDIR ? read_one(&reader, path)
                                : diag_fail(diag, "cannot read '%s': %s", path, strerror(errno));
    bool ok =
        count || diag_fail(diag, "'%s' holds no results; a run with --results=DIR leaves them there", path);
    for (int i = 0; i < count; i++) {
        ok = ok && read_one(&reader, arena_printf(arena, "%s/%s", path, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return ok;
}

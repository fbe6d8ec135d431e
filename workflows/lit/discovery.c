#include "workflows/filecheck/scan.h"
#include "workflows/files.h"
#include "workflows/lit/condition.h"
#include "workflows/lit/test_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    const char *filter;
    Words *tests;
    Diag *diag;
    StrMap seen;
    uint32_t filtered_count;
} Discovery;

static bool ends_in_any(const char *path, const char *const *endings) {
    while (*endings && !scan_ends(str_of(path), *endings)) endings++;
    return *endings;
}

/* Files of the second kind are often no tests at all, such as CMakeLists.txt or a driver. */
static bool is_test(const char *path) {
    static const char *const always[] = {".ll", ".mir", ".test", NULL};
    static const char *const with_run_lines[] = {".c", ".cpp", ".s", ".txt", ".yaml", ".td", NULL};
    if (!ends_in_any(path, with_run_lines)) return ends_in_any(path, always);
    Arena scratch = {0};
    Str text;
    bool may_run =
        !file_read(&scratch, path, &text, &(Diag){.arena = &scratch}) || scan_find(text, "RUN:") < text.size;
    arena_free(&scratch);
    return may_run;
}

static bool is_listed(const char *name) {
    return name[0] != '.' && strcmp(name, "Inputs") != 0 && strcmp(name, "Output") != 0;
}

/* Not by the locale, so that the order is the same everywhere. */
static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_first_visit(Discovery *discovery, const struct stat *info, const char *name) {
    Str key = str_of(
        arena_printf(discovery->arena, "%jx %jx %s", (uintmax_t)info->st_dev, (uintmax_t)info->st_ino, name));
    if (strmap_get(&discovery->seen, key)) return false;
    strmap_put(discovery->arena, &discovery->seen, key, discovery);
    return true;
}

/* A file is known by its folder and its name: two links to one test may have different Inputs. */
static bool add_test(Discovery *discovery, const char *path) {
    const char *name = basename(path);
    struct stat folder;
    if (stat(arena_printf(discovery->arena, "%.*s.", (int)(name - path), path), &folder) == 0 &&
        !is_first_visit(discovery, &folder, name))
        return true;
    bool is_wanted = true;
    const char *problem = discovery->filter
                              ? lit_regex_finds(discovery->arena, str_of(discovery->filter),
                                                &(Words){.items = &path, .count = 1}, &is_wanted)
                              : NULL;
    discovery->filtered_count += !is_wanted;
    if (is_wanted) VEC_PUSH(discovery->arena, discovery->tests, path);
    return !problem || diag_fail(discovery->diag, "--filter: %s", problem);
}

static bool visit(Discovery *discovery, const char *path, bool is_named);

static bool visit_folder(Discovery *discovery, const char *path) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, by_name);
    if (count < 0) return diag_fail(discovery->diag, "cannot read '%s': %s", path, strerror(errno));
    const char *separator = scan_ends(str_of(path), "/") ? "" : "/";
    bool ok = true;
    for (int i = 0; i < count; i++) {
        if (ok && is_listed(entries[i]->d_name))
            ok = visit(discovery,
                       arena_printf(discovery->arena, "%s%s%s", path, separator, entries[i]->d_name), false);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool visit(Discovery *discovery, const char *path, bool is_named) {
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (is_named && strcmp(path, "-") == 0)
        return diag_fail(discovery->diag, "a test must be a file, for %%s to name");
    if (is_named && !exists) return diag_fail(discovery->diag, "cannot read '%s': %s", path, strerror(errno));
    if (exists && S_ISDIR(info.st_mode))
        return !is_first_visit(discovery, &info, "") || visit_folder(discovery, path);
    if (exists && !S_ISREG(info.st_mode))
        return !is_named || diag_fail(discovery->diag, "'%s' is neither a plain file nor a folder", path);
    return !(is_named || is_test(path)) || add_test(discovery, path);
}

bool lit_find_tests(Arena *arena, const Words *paths, const char *filter, Words *tests, Diag *diag) {
    Discovery discovery = {.arena = arena, .filter = filter, .tests = tests, .diag = diag};
    FOR_EACH (path, paths)
        if (!visit(&discovery, *path, true)) return false;
    if (tests->count) return true;
    return discovery.filtered_count
               ? diag_fail(diag, "no test's path matches --filter")
               : diag_fail(diag,
                           "found no test: no file ends in .ll, .mir or .test outside Inputs and Output");
}

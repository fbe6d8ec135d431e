#include "workflows/results/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_absolute(Arena *arena, const char *folder, const char *path) {
    char current[PATH_MAX];
    if (path[0] != '/') {
        if (!folder) folder = getcwd(current, sizeof current);
        path = arena_printf(arena, "%s/%s", folder ? folder : "", path);
    }
    char *plain = arena_alloc(arena, strlen(path) + 2, 1), *end = plain;
    while (*(path += strspn(path, "/"))) {
        Str part = {path, strcspn(path, "/")};
        path += part.size;
        if (str_equal(part, STR(".."))) {
            while (end > plain && *--end != '/') continue;
        } else if (!str_equal(part, STR("."))) {
            *end++ = '/';
            end = mempcpy(end, part.data, part.size);
        }
    }
    *end = '\0';
    return plain[0] ? plain : "/";
}

const char *path_within(const char *folder, const char *path) {
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && path[size] == '/' ? path + size + 1 : path;
}

bool folder_is_writable(Arena *arena, const char *folder) {
    char *probe = (char *)arena_printf(arena, "%s/.lockstep-XXXXXX", folder);
    int descriptor = mkostemp(probe, O_CLOEXEC);
    if (descriptor < 0) return false;
    unlink(probe);
    close(descriptor);
    return true;
}

static bool probe(Arena *arena, const char *path) {
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) return false;
    errno = EISDIR;
    if (exists && !S_ISREG(info.st_mode)) return !S_ISDIR(info.st_mode);
    char resolved[PATH_MAX];
    if (exists && realpath(path, resolved)) path = resolved;
    const char *slash = strrchr(path, '/');
    return folder_is_writable(arena, slash ? str_copy(arena, (Str){path, (size_t)(slash - path)}).data : ".");
}

bool path_is_writable(Arena *arena, const char *path, Diag *diag) {
    return probe(arena, path) || diag_fail(diag, "cannot write '%s': %s", path, strerror(errno));
}

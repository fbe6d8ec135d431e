#include "workflows/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_CHUNK = 1 << 16, MAX_LINKS = 40 };

const char *file_label(const char *path) { return strcmp(path, "-") == 0 ? "<stdin>" : path; }

static bool cannot(Diag *diag, const char *verb, const char *path) {
    return diag_fail(diag, "cannot %s '%s': %s", verb, path, strerror(errno));
}

static bool too_large(Diag *diag, const char *label) {
    return diag_fail(diag, "'%s' is larger than the limit of %d MiB", label, MAX_FILE_BYTES >> 20);
}

bool descriptor_read(Arena *arena, int descriptor, const char *label, Str *bytes, Diag *diag) {
    struct stat info;
    if (fstat(descriptor, &info)) return cannot(diag, "read", label);
    if (S_ISDIR(info.st_mode)) return diag_fail(diag, "'%s' is a directory, not a file", label);
    if (info.st_size > MAX_FILE_BYTES) return too_large(diag, label);
    /* One byte to spare, so that the end of a regular file shows without growing. */
    size_t size = 0, room = info.st_size > 0 ? (size_t)info.st_size + 1 : PIPE_CHUNK;
    char *data = arena_alloc(arena, room + 1, 1);
    for (ssize_t got; (got = read(descriptor, data + size, room - size));) {
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) return cannot(diag, "read", label);
        size += (size_t)got;
        if (size > MAX_FILE_BYTES) return too_large(diag, label);
        if (size < room) continue;
        room = room < MAX_FILE_BYTES / 4 ? 4 * room : (size_t)MAX_FILE_BYTES + 1;
        data = memcpy(arena_alloc(arena, room + 1, 1), data, size);
    }
    *bytes = (Str){data, size};
    return true;
}

bool file_read(Arena *arena, const char *path, Str *bytes, Diag *diag) {
    if (strcmp(path, "-") == 0) return descriptor_read(arena, STDIN_FILENO, file_label(path), bytes, diag);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return cannot(diag, "read", path);
    bool ok = descriptor_read(arena, descriptor, path, bytes, diag);
    close(descriptor);
    return ok;
}

bool descriptor_write(int descriptor, Str bytes) {
    while (bytes.size) {
        ssize_t written = write(descriptor, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes = str_after(bytes, (size_t)written);
    }
    return true;
}

bool file_is_stdout(const char *path) {
    struct stat file, out;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) return true;
    return stat(path, &file) == 0 && !S_ISCHR(file.st_mode) && fstat(STDOUT_FILENO, &out) == 0 &&
           file.st_dev == out.st_dev && file.st_ino == out.st_ino;
}

/* `name` in the folder that holds `path`. */
static const char *beside(Arena *arena, const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return arena_printf(arena, "%.*s%s", slash ? (int)(slash - path) + 1 : 0, path, name);
}

/* Unlike realpath, this also follows a link to a file that is yet to be made. */
static const char *follow_links(Arena *arena, const char *path) {
    for (int links = 0; links < MAX_LINKS; links++) {
        char *target = arena_alloc(arena, PATH_MAX + 1, 1);
        if (readlink(path, target, PATH_MAX) < 0) break;
        path = target[0] == '/' ? target : beside(arena, path, target);
    }
    return path;
}

static bool write_and_close(int descriptor, Str bytes) {
    bool ok = descriptor_write(descriptor, bytes);
    return close(descriptor) == 0 && ok;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool replace_file(Arena *arena, const char *path, Str bytes, mode_t mode) {
    char *temporary = (char *)beside(arena, path, ".lockstep-XXXXXX");
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) return false;
    (void)fchmod(descriptor, mode); /* some file systems have no modes */
    if (write_and_close(descriptor, bytes) && rename(temporary, path) == 0) return true;
    int error = errno;
    unlink(temporary);
    errno = error;
    return false;
}

bool file_write(Arena *arena, const char *path, Str bytes, Diag *diag) {
    if (file_is_stdout(path))
        return (fflush(stdout) == 0 && descriptor_write(STDOUT_FILENO, bytes)) || cannot(diag, "write", path);
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) return cannot(diag, "write", path);
    if (exists && !S_ISREG(info.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return (descriptor >= 0 && write_and_close(descriptor, bytes)) || cannot(diag, "write", path);
    }
    /* Signals wait, so that none leaves the temporary file behind. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    mode_t mode = exists ? info.st_mode & 0777 : default_mode();
    bool ok = replace_file(arena, follow_links(arena, path), bytes, mode) || cannot(diag, "write", path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ok;
}

bool folder_make(Arena *arena, const char *path, Diag *diag) {
    size_t size = strlen(path);
    for (size_t end = 1; end <= size; end++) {
        if (end < size && path[end] != '/') continue;
        if (mkdir(str_copy(arena, (Str){path, end}).data, 0777) && errno != EEXIST)
            return cannot(diag, "make the directory", path);
    }
    struct stat info;
    return (stat(path, &info) == 0 && S_ISDIR(info.st_mode)) ||
           diag_fail(diag, "'%s' is not a directory", path);
}

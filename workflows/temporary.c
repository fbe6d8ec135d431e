#include "workflows/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* A tool that is being killed may still add a file. */
enum { SWEEPS = 5, MICROSECONDS_BETWEEN_SWEEPS = 20000 };

static bool remove_tree(int parent, const char *name);

static void remove_contents(int parent, const char *name) {
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    DIR *listing = folder >= 0 ? fdopendir(folder) : NULL;
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_tree(folder, entry->d_name);
    closedir(listing);
}

/* Links are removed, and never followed. */
static bool remove_tree(int parent, const char *name) {
    struct stat info;
    if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW)) return errno == ENOENT;
    if (!S_ISDIR(info.st_mode)) return unlinkat(parent, name, 0) == 0;
    fchmodat(parent, name, S_IRWXU, 0);
    remove_contents(parent, name);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

void folder_empty(const char *path) { remove_contents(AT_FDCWD, path); }

/* The keeper makes the folder, so that there is no moment at which nothing would remove it. */
static _Noreturn void keep(char *path, int lifeline) {
    setsid(); /* out of reach of the terminal's signals */
    int error = mkdtemp(path) ? 0 : errno;
    send(lifeline, &error, sizeof error, MSG_NOSIGNAL);
    if (error) _exit(0);
    send(lifeline, path, strlen(path), MSG_NOSIGNAL);
    pid_t group = 0;
    for (pid_t named; recv(lifeline, &named, sizeof named, MSG_WAITALL) == sizeof named;) group = named;
    if (group > 0) kill(-group, SIGKILL);
    for (int i = 0; i < SWEEPS && !remove_tree(AT_FDCWD, path); i++) usleep(MICROSECONDS_BETWEEN_SWEEPS);
    _exit(0);
}

/* 0, or an errno. */
static int start_keeper(TemporaryFolder *folder, Text *path) {
    int ends[2], error = EPIPE;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return errno;
    folder->lifeline = ends[0];
    folder->keeper = fork();
    if (folder->keeper == 0) {
        close(ends[0]);
        keep(path->data, ends[1]);
    }
    if (folder->keeper < 0) error = errno;
    close(ends[1]);
    recv(ends[0], &error, sizeof error, MSG_WAITALL);
    return error || recv(ends[0], path->data, path->size, MSG_WAITALL) == (ssize_t)path->size ? error : EPIPE;
}

void temporary_folder_remove(Arena *arena, TemporaryFolder *folder) {
    if (!folder->path) return;
    shutdown(folder->lifeline, SHUT_WR);
    if (folder->keeper > 0) process_wait(arena, folder->keeper);
    close(folder->lifeline);
    *folder = (TemporaryFolder){0};
}

const char *temporary_parent(void) {
    const char *named = getenv("TMPDIR");
    return named && named[0] ? named : "/tmp";
}

TemporaryFolder temporary_folder_under(Arena *arena, const char *parent) {
    Text path = {.arena = arena};
    text_printf(&path, "%s/lockstep-XXXXXX", parent);
    TemporaryFolder folder = {.path = path.data, .lifeline = -1};
    int error = start_keeper(&folder, &path);
    if (error) temporary_folder_remove(arena, &folder);
    errno = error;
    return folder;
}

TemporaryFolder temporary_folder_make(Arena *arena) {
    const char *parent = temporary_parent();
    return temporary_folder_under(arena, strpbrk(parent, " \t\n") ? "/tmp" : parent);
}

void temporary_folder_watch(const TemporaryFolder *folder, pid_t group) {
    send(folder->lifeline, &group, sizeof group, MSG_NOSIGNAL);
}

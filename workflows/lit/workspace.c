#include "workflows/lit/workspace.h"

#include "workflows/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* A tool that is being killed may still add a file. */
enum { SWEEPS = 5, MICROSECONDS_BETWEEN_SWEEPS = 20000 };

/* Links are removed, and never followed. */
static bool remove_tree(int parent, const char *name) {
    struct stat info;
    if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW)) return errno == ENOENT;
    if (!S_ISDIR(info.st_mode)) return unlinkat(parent, name, 0) == 0;
    fchmodat(parent, name, S_IRWXU, 0);
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    DIR *listing = folder >= 0 ? fdopendir(folder) : NULL;
    if (!listing) return false;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_tree(folder, entry->d_name);
    closedir(listing);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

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
static int start_keeper(Workspace *workspace, Text *path) {
    int ends[2], error = EPIPE;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return errno;
    workspace->lifeline = ends[0];
    workspace->keeper = fork();
    if (workspace->keeper == 0) {
        close(ends[0]);
        keep(path->data, ends[1]);
    }
    if (workspace->keeper < 0) error = errno;
    close(ends[1]);
    recv(ends[0], &error, sizeof error, MSG_WAITALL);
    return error || recv(ends[0], path->data, path->size, MSG_WAITALL) == (ssize_t)path->size ? error : EPIPE;
}

bool workspace_open(Arena *arena, Workspace *workspace, Diag *diag) {
    *workspace = (Workspace){.lifeline = -1};
    const char *named = getenv("TMPDIR"), *parent = named && named[0] ? named : "/tmp";
    const char *real = realpath(parent, arena_alloc(arena, PATH_MAX, 1));
    Text path = {.arena = arena};
    text_printf(&path, "%s/lockstep-XXXXXX", real ? real : parent);
    int error = start_keeper(workspace, &path);
    workspace->root = path.data;
    workspace->folder = arena_printf(arena, "%s/test", path.data);
    workspace->output = arena_printf(arena, "%s/test/Output", path.data);
    workspace->temporaries = arena_printf(arena, "%s/tmp", path.data);
    if (error) diag_fail(diag, "cannot make a folder under '%s': %s", parent, strerror(error));
    if (!error && folder_make(arena, workspace->output, diag) &&
        folder_make(arena, workspace->temporaries, diag))
        return true;
    workspace_close(arena, workspace);
    return false;
}

void workspace_watch(const Workspace *workspace, pid_t group) {
    send(workspace->lifeline, &group, sizeof group, MSG_NOSIGNAL);
}

void workspace_close(Arena *arena, Workspace *workspace) {
    shutdown(workspace->lifeline, SHUT_WR);
    if (workspace->keeper > 0) process_wait(arena, workspace->keeper);
    close(workspace->lifeline);
    *workspace = (Workspace){.lifeline = -1};
}

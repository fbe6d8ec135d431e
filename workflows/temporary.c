#include "workflows/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

/* A tool that is being killed may still add a file. */
enum { SWEEPS = 5, MICROSECONDS_BETWEEN_SWEEPS = 20000, OPEN_FOLDERS = 8 };

static int remove_within(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind;
    if (walk->level) remove(path);
    return 0;
}

void folder_empty(const char *path) {
    nftw(path, remove_within, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static bool sweep(const char *path) {
    folder_empty(path);
    return rmdir(path) == 0 || errno == ENOENT;
}

static _Noreturn void sweep_when_closed(const char *path, int lifeline) {
    setsid(); /* out of reach of the terminal's signals */
    char byte;
    while (read(lifeline, &byte, 1) < 0 && errno == EINTR) continue;
    for (int i = 0; i < SWEEPS && !sweep(path); i++) usleep(MICROSECONDS_BETWEEN_SWEEPS);
    _exit(0);
}

TemporaryFolder temporary_folder_make(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    Text path = {.arena = arena};
    /* rustc splits the flags that it hands to LLVM at spaces. */
    text_printf(&path, "%s/lockstep-XXXXXX",
                parent && parent[0] && !strpbrk(parent, " \t\n") ? parent : "/tmp");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return (TemporaryFolder){0};
    bool is_made = mkdtemp(path.data) != NULL;
    pid_t sweeper = is_made ? fork() : -1;
    if (sweeper == 0) {
        close(ends[1]);
        sweep_when_closed(path.data, ends[0]);
    }
    close(ends[0]);
    if (sweeper > 0) return (TemporaryFolder){path.data, sweeper, ends[1]};
    close(ends[1]);
    if (is_made) rmdir(path.data);
    return (TemporaryFolder){0};
}

void temporary_folder_remove(Arena *arena, TemporaryFolder *folder) {
    if (!folder->path) return;
    close(folder->lifeline);
    process_wait(arena, folder->sweeper);
    *folder = (TemporaryFolder){0};
}

#include "workflows/process.h"

#include "workflows/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_EXECUTE = 127, EXIT_FOR_SIGNAL = 128, MESSAGE_PIPE_BYTES = 1 << 20 };

pid_t process_fork(void) {
    pid_t parent = getpid(), child = fork();
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)) _exit(EXIT_INTERNAL_FAILURE);
    return child;
}

const char *process_wait(Arena *arena, pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR) return strerror(errno);
    if (WIFSIGNALED(status))
        return arena_printf(arena, "signal %d, %s", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) ? arena_printf(arena, "exit status %d", WEXITSTATUS(status)) : NULL;
}

Words words_split(Arena *arena, const char *text, const char *separators) {
    Words parts = {0};
    for (size_t size; *(text += strspn(text, separators)); text += size) {
        size = strcspn(text, separators);
        VEC_PUSH(arena, &parts, str_copy(arena, (Str){text, size}).data);
    }
    return parts;
}

bool name_is_among(Str name, const char *const *names) {
    for (; *names; names++) {
        Str start = {*names, strcspn(*names, "*")};
        if ((*names)[start.size] ? str_starts_with(name, start) : str_equal(name, start)) return true;
    }
    return false;
}

Words path_folders(Arena *arena) {
    Words folders = {0};
    const char *rest = getenv("PATH");
    for (rest = rest ? rest : "/usr/bin:/bin"; *rest; rest += *rest == ':') {
        size_t size = strcspn(rest, ":");
        VEC_PUSH(arena, &folders, size ? str_copy(arena, (Str){rest, size}).data : ".");
        rest += size;
    }
    return folders;
}

static bool is_program(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

const char *program_find(Arena *arena, const char *name) {
    if (strchr(name, '/')) return is_program(name) ? name : NULL;
    Words folders = path_folders(arena);
    FOR_EACH (folder, &folders) {
        const char *path = arena_printf(arena, "%s/%s", *folder, name);
        if (is_program(path)) return path;
    }
    return NULL;
}

static _Noreturn void become(const char *path, char *const *argv, int input, int output, int messages) {
    const int streams[] = {input, output, messages};
    bool is_ready = true;
    for (int i = 0; i <= STDERR_FILENO; i++) is_ready &= streams[i] == i || dup2(streams[i], i) >= 0;
    if (is_ready) execv(path, argv);
    dprintf(messages, "cannot run '%s': %s\n", path, strerror(errno));
    _exit(EXIT_CANNOT_EXECUTE);
}

char **words_argv(Arena *arena, const Words *command) {
    char **argv = NEW_ARRAY(arena, char *, command->count + 1);
    for (uint32_t i = 0; i < command->count; i++) argv[i] = (char *)command->items[i];
    return argv;
}

int file_holding(Str bytes) {
    int file = memfd_create("input", MFD_CLOEXEC);
    if (file < 0 || (descriptor_write(file, bytes) && lseek(file, 0, SEEK_SET) == 0)) return file;
    close(file);
    return -1;
}

bool tool_start(Arena *arena, Tool *tool, const Words *command, Str input, Diag *diag) {
    *tool = (Tool){.name = command->items[0], .process = -1};
    const char *path = program_find(arena, tool->name);
    if (!path) return diag_fail(diag, "cannot find the program '%s'", tool->name);
    char **argv = words_argv(arena, command);
    int input_file = file_holding(input), ends[2] = {-1, -1};
    tool->output = memfd_create("output", MFD_CLOEXEC);
    if (input_file >= 0 && tool->output >= 0 && pipe2(ends, O_CLOEXEC) == 0) {
        fcntl(ends[0], F_SETPIPE_SZ, MESSAGE_PIPE_BYTES);
        tool->messages = fdopen(ends[0], "r");
    }
    if (tool->messages) tool->process = process_fork();
    if (tool->process == 0) become(path, argv, input_file, tool->output, ends[1]);
    if (tool->process < 0) {
        diag_fail(diag, "cannot start '%s': %s", tool->name, strerror(errno));
        tool->messages ? fclose(tool->messages) : close(ends[0]);
        close(tool->output);
    }
    close(input_file);
    close(ends[1]);
    return tool->process > 0;
}

/* False if the output cannot be read. */
static bool hear_out(Arena *arena, Tool *tool, Said *said, Diag *diag) {
    Text messages = {.arena = arena};
    char chunk[BUFSIZ];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, tool->messages));)
        text_add(&messages, (Str){chunk, got});
    fclose(tool->messages);
    *said = (Said){STR(""), text_str(&messages), process_wait(arena, tool->process)};
    lseek(tool->output, 0, SEEK_SET);
    bool ok = descriptor_read(arena, tool->output, tool->name, &said->output, diag);
    close(tool->output);
    return ok;
}

bool tool_finish(Arena *arena, Tool *tool, Str *output, Diag *diag) {
    Said said;
    if (!hear_out(arena, tool, &said, diag)) return false;
    Str messages = said.messages;
    if (messages.size && messages.data[messages.size - 1] == '\n') messages.size--;
    if (said.failure)
        return diag_fail(diag, "%s failed (%s)%s%.*s", tool->name, said.failure, messages.size ? ":\n" : "",
                         STR_ARG(messages));
    *output = said.output;
    return true;
}

void tool_abandon(Arena *arena, Tool *tool) {
    kill(tool->process, SIGKILL);
    fclose(tool->messages);
    close(tool->output);
    process_wait(arena, tool->process);
}

bool tool_run(Arena *arena, const Words *command, Str input, Str *output, Diag *diag) {
    Tool tool;
    return tool_start(arena, &tool, command, input, diag) && tool_finish(arena, &tool, output, diag);
}

bool tool_hear(Arena *arena, const Words *command, Str input, Said *said, Diag *diag) {
    Tool tool;
    return tool_start(arena, &tool, command, input, diag) && hear_out(arena, &tool, said, diag);
}

pid_t program_start(Arena *arena, const Words *command, const Str *input, Diag *diag) {
    const char *name = command->items[0], *path = program_find(arena, name);
    if (!path) return diag_fail(diag, "cannot find the program '%s'", name) - 1;
    int input_file = input ? file_holding(*input) : STDIN_FILENO;
    pid_t process = input_file < 0 ? -1 : process_fork();
    if (process == 0) become(path, words_argv(arena, command), input_file, STDOUT_FILENO, STDERR_FILENO);
    if (process < 0) diag_fail(diag, "cannot start '%s': %s", name, strerror(errno));
    if (input) close(input_file);
    return process;
}

int program_wait(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    return WIFSIGNALED(status) ? EXIT_FOR_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

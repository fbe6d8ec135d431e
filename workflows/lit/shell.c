#include "workflows/lit/shell.h"

#include "base/clock.h"
#include "workflows/lit/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_LOG_BYTES = 1 << 16, PIPE_BYTES = 1 << 16, MILLISECONDS = 1000 };

/* One line at work. */
typedef struct {
    Shell *shell;
    double deadline;
    int log[2];    /* the pipe that takes all output which goes nowhere else */
    int children;  /* can be read when one has ended */
    sigset_t mask; /* as it was before */
    bool *is_unstarted;
    bool is_late, is_log_cut;
    uint32_t stage_count;
} Line;

Shell shell_start(Arena *arena, const LitContext *context, const Workspace *workspace) {
    Shell shell = {arena, context, workspace, .folder = workspace->folder};
    VEC_PUSH(arena, &shell.environment, arena_printf(arena, "TMPDIR=%s", workspace->temporaries));
    return shell;
}

static bool complain(Line *line, const char *name, const char *problem) {
    Text *log = &line->shell->log;
    if (log->size && log->data[log->size - 1] != '\n') text_add_char(log, '\n');
    text_printf(log, "%s: %s\n", name, problem);
    return false;
}

static bool change_folder(Line *line, const Stage *stage) {
    Arena *arena = line->shell->arena;
    const char *name = stage->words.items[0];
    if (stage->words.count != 2) return complain(line, name, "it takes one folder");
    const char *path = lit_place_path(arena, &stage->place, stage->words.items[1]);
    const char *folder = realpath(arena_printf(arena, "%s/", path), arena_alloc(arena, PATH_MAX, 1));
    if (!folder)
        return complain(line, name, arena_printf(arena, "cannot enter '%s': %s", path, strerror(errno)));
    line->shell->folder = folder;
    return true;
}

static bool push_folder(Line *line, const Stage *stage) {
    if (!change_folder(line, stage)) return false;
    VEC_PUSH(line->shell->arena, &line->shell->pushed_folders, stage->place.folder);
    return true;
}

static bool pop_folder(Line *line, const Stage *stage) {
    Words *pushed = &line->shell->pushed_folders;
    if (!pushed->count) return complain(line, stage->words.items[0], "no pushd came before it");
    line->shell->folder = pushed->items[--pushed->count];
    return true;
}

static bool change_environment(Line *line, const Stage *stage) {
    bool sets = strcmp(stage->words.items[0], "export") == 0;
    for (uint32_t i = 1; i < stage->words.count; i++) {
        const char *setting = stage->words.items[i];
        if (!setting[0] || (strchr(setting, '=') != NULL) != sets)
            return complain(line, stage->words.items[0], sets ? "it takes NAME=value" : "it takes names");
        VEC_PUSH(line->shell->arena, &line->shell->environment, setting);
    }
    return true;
}

static bool do_nothing(Line *line, const Stage *stage) { return line && stage; }

typedef bool OwnCommand(Line *line, const Stage *stage);

/* Those that the shell runs itself, or NULL. */
static OwnCommand *own_command(const char *name) {
    static const struct {
        const char *name;
        OwnCommand *run;
    } commands[] = {{"cd", change_folder},          {"pushd", push_folder},        {"popd", pop_folder},
                    {"export", change_environment}, {"unset", change_environment}, {":", do_nothing}};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0) return commands[i].run;
    return NULL;
}

/* The child keeps no end of a pipe but its own, since a builtin never comes to an exec that would close them.
 */
static void start_stage(Line *line, Stage *stage, pid_t group, int input, const int output[2]) {
    stage->process = process_fork();
    if (stage->process > 0) setpgid(stage->process, group);
    if (stage->process) return;
    setpgid(0, group);
    sigprocmask(SIG_SETMASK, &line->mask, NULL);
    signal(SIGPIPE, SIG_DFL);
    dup2(input, STDIN_FILENO);
    dup2(output[1] >= 0 ? output[1] : line->log[1], STDOUT_FILENO);
    dup2(line->log[1], STDERR_FILENO);
    close(input);
    close(output[0]);
    close(output[1]);
    stage_become(line->shell, stage, line->is_unstarted);
}

/* All in one process group, so that whatever they start can be ended too. Gives how many were started. */
static uint32_t start_stages(Line *line, Stage *stages, uint32_t count) {
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    uint32_t started = 0;
    for (; started < count; started++) {
        int output[2] = {-1, -1};
        if (input < 0 || (started + 1 < count && pipe2(output, O_CLOEXEC))) break;
        start_stage(line, &stages[started], started ? stages[0].process : 0, input, output);
        int error = errno;
        close(input);
        close(output[1]);
        input = output[0];
        errno = error;
        if (stages[started].process < 0) break;
        if (!started) temporary_folder_watch(&line->shell->workspace->root, stages[0].process);
    }
    if (started < count)
        *line->is_unstarted = !complain(line, stages[started].words.items[0], strerror(errno));
    close(input);
    return started;
}

static void read_log(Line *line) {
    char chunk[PIPE_BYTES];
    Text *log = &line->shell->log;
    ssize_t got = read(line->log[0], chunk, sizeof chunk);
    if (got <= 0 || line->is_log_cut) return;
    text_add(log, (Str){chunk, (size_t)got});
    line->is_log_cut = log->size > MAX_LOG_BYTES;
    if (line->is_log_cut) complain(line, "lockstep", "the rest of the output is left out");
}

/* The first is reaped last, which keeps its number from naming another group. */
static void await_stages(Line *line, Stage *stages, uint32_t count) {
    while (count) {
        Stage *stage = &stages[count - 1];
        if (waitpid(stage->process, &stage->status, line->is_late ? 0 : WNOHANG)) {
            count--;
            continue;
        }
        double left = line->deadline - clock_seconds();
        struct pollfd events[] = {{.fd = line->log[0], .events = POLLIN},
                                  {.fd = line->children, .events = POLLIN}};
        struct signalfd_siginfo notice;
        if (left > 0 && poll(events, COUNT_OF(events), (int)(left * MILLISECONDS) + 1) > 0) read_log(line);
        while (read(line->children, &notice, sizeof notice) > 0) continue;
        line->is_late = left <= 0;
        if (line->is_late) kill(-stages[0].process, SIGKILL);
        for (uint32_t i = 0; line->is_late && i < count; i++) kill(stages[i].process, SIGKILL);
    }
    temporary_folder_watch(&line->shell->workspace->root, 0);
    read_log(line);
}

static void report_failure(Line *line, const Stage *stage) {
    Arena *arena = line->shell->arena;
    int status = stage->status;
    const char *ending = WIFSIGNALED(status) ? arena_printf(arena, "signal %d, %s", WTERMSIG(status),
                                                            strsignal(WTERMSIG(status)))
                                             : arena_printf(arena, "exit status %d", WEXITSTATUS(status));
    complain(line, stage->words.items[0],
             arena_printf(arena, "%s%s", ending,
                          stage->command->negations.count ? ", which its 'not' does not accept" : ""));
}

static bool run_pipeline(Line *line, const ShellPipeline *pipeline) {
    Shell *shell = line->shell;
    uint32_t count = pipeline->commands.count;
    Stage *stages = NEW_ARRAY(shell->arena, Stage, count);
    for (uint32_t i = 0; i < count; i++) {
        stages[i] = stage_prepare(shell, &pipeline->commands.items[i], i > 0, ++line->stage_count);
        OwnCommand *run = own_command(stages[i].words.items[0]);
        if (!run) continue;
        if (count > 1) return complain(line, stages[i].words.items[0], "it cannot be a part of a pipeline");
        /* In a process, it does only what its redirections do. */
        if (run == do_nothing && stages[i].command->redirections.count) {
            stages[i].tool.program = "true";
            continue;
        }
        stages[i].status = run(line, &stages[i]) ? 0 : W_EXITCODE(EXIT_FAILURE, 0);
        return stage_succeeded(&stages[i]);
    }
    uint32_t started = start_stages(line, stages, count);
    await_stages(line, stages, started);
    bool has_succeeded = !line->is_late && !*line->is_unstarted;
    for (const Stage *stage = stages; stage < stages + started; stage++) {
        if (stage->call.copy && stage->status == 0) VEC_PUSH(shell->arena, &shell->opt_calls, stage->call);
        if (stage_succeeded(stage)) continue;
        has_succeeded = false;
        if (!line->is_late && !*line->is_unstarted) report_failure(line, stage);
    }
    return has_succeeded;
}

ShellOutcome shell_run(Shell *shell, const ShellLine *pipelines) {
    Line line = {shell, clock_seconds() + shell->context->suite->run_timeout, .log = {-1, -1}};
    shell->log = (Text){.arena = shell->arena};
    shell->opt_calls.count = 0;
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_BLOCK, &children, &line.mask);
    line.children = signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
    line.is_unstarted = mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool is_ready = line.children >= 0 && line.is_unstarted != MAP_FAILED &&
                    pipe2(line.log, O_CLOEXEC) == 0 && fcntl(line.log[0], F_SETFL, O_NONBLOCK) == 0;
    bool has_succeeded = is_ready || complain(&line, "lockstep", strerror(errno));
    FOR_EACH (pipeline, pipelines) {
        if (!is_ready || line.is_late || *line.is_unstarted) break;
        if (pipeline->when == RUNS_ALWAYS || has_succeeded == (pipeline->when == RUNS_AFTER_SUCCESS))
            has_succeeded = run_pipeline(&line, pipeline);
    }
    if (line.is_unstarted != MAP_FAILED) munmap(line.is_unstarted, sizeof(bool));
    close(line.log[0]);
    close(line.log[1]);
    close(line.children);
    sigprocmask(SIG_SETMASK, &line.mask, NULL);
    return line.is_late ? SHELL_TIMED_OUT : has_succeeded ? SHELL_SUCCEEDED : SHELL_FAILED;
}

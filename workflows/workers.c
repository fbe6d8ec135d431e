#include "workflows/workers.h"

#include "base/clock.h"
#include "smt/channel.h"
#include "workflows/process.h"
#include "workflows/workers_limits.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define NO_DEADLINE HUGE_VAL

typedef struct {
    pid_t process; /* 0 while there is none */
    int socket;
    uint32_t task, inspections;
    bool is_bloated; /* its next task would start with little memory to spare */
} Worker;

typedef struct {
    bool is_ready;
    Str answer;
    const char *failure;
    Limit limit;
} Result;

typedef struct {
    Arena arena;
    const Tasks *tasks;
    const Watch *watch;
    Worker *workers;
    struct pollfd
        *busy; /* for each worker: its socket while it has a task, and otherwise -1; then `messages` */
    uint32_t worker_count, assigned;
    Result *results;
    int messages[2]; /* a pipe for the workers' standard error if ours is a terminal, and otherwise -1 */
    double next_inspection;
    uint64_t own_bytes;
} Pool;

uint32_t core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

/* A request is a task's number, and a reply that number with the answer. */
static _Noreturn void serve(const Tasks *tasks, int socket) {
    Arena scratch = {0};
    for (Message request; channel_receive(socket, &scratch, &request, NO_DEADLINE); arena_reset(&scratch)) {
        Str answer = tasks->work(tasks->context, &scratch, (uint32_t)request.number);
        if (!channel_send(socket, (Message){request.number, answer}, NO_DEADLINE)) break;
    }
    tasks->retire(tasks->context);
    _exit(0);
}

/* The parent tells of a crash, in the one verdict that it costs. */
static void crash_in_silence(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (int i = 0; i < CRASH_SIGNAL_COUNT; i++) {
        struct sigaction action;
        if (sigaction(crash_signals[i], NULL, &action) == 0 && !sanitizer_handles(&action))
            signal(crash_signals[i], SIG_DFL);
    }
}

static bool hire(Pool *pool, Worker *worker) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return false;
    fflush(NULL);
    pid_t process = process_fork();
    if (process == 0) {
        close(ends[0]);
        for (uint32_t i = 0; i < pool->worker_count; i++)
            if (pool->workers[i].process) close(pool->workers[i].socket);
        if (pool->messages[1] >= 0) dup2(pool->messages[1], STDERR_FILENO);
        crash_in_silence();
        serve(pool->tasks, ends[1]);
    }
    close(ends[1]);
    if (process < 0) close(ends[0]);
    if (process > 0) *worker = (Worker){.process = process, .socket = ends[0]};
    return process > 0;
}

/* NULL if it ended well. */
static const char *dismiss(Pool *pool, Worker *worker) {
    close(worker->socket);
    const char *failure = process_wait(&pool->arena, worker->process);
    worker->process = 0;
    return failure;
}

/* Returns how many workers have a task. */
static uint32_t assign_tasks(Pool *pool) {
    uint32_t at_work = 0;
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        Worker *worker = &pool->workers[i];
        if (pool->busy[i].fd < 0 && pool->assigned < pool->tasks->count &&
            (worker->process || hire(pool, worker))) {
            worker->task = pool->assigned++;
            worker->inspections = 0;
            /* A worker that has died shows as one that gives no answer. */
            channel_send(worker->socket, (Message){.number = worker->task}, NO_DEADLINE);
            pool->busy[i].fd = worker->socket;
        }
        at_work += pool->busy[i].fd >= 0;
    }
    return at_work;
}

static void collect(Pool *pool, Worker *worker) {
    Result *result = &pool->results[worker->task];
    result->is_ready = true;
    Message reply;
    if (channel_receive(worker->socket, &pool->arena, &reply, NO_DEADLINE)) {
        result->answer = reply.text;
        if (worker->is_bloated) dismiss(pool, worker);
        return;
    }
    const char *failure = dismiss(pool, worker);
    result->failure = failure ? failure : "no answer";
    /* That is how an arena ends a process for which the system has no more memory. */
    const char *starved = arena_printf(&pool->arena, "exit status %d", EXIT_INTERNAL_FAILURE);
    if (pool->watch->bytes && strcmp(result->failure, starved) == 0) result->limit = LIMIT_MEMORY;
}

static void pass_on_messages(const Pool *pool) {
    char chunk[BUFSIZ];
    for (ssize_t got; pool->messages[0] >= 0 && (got = read(pool->messages[0], chunk, sizeof chunk)) > 0;) {
        if (pool->watch->progress) progress_hide(pool->watch->progress);
        fwrite(chunk, 1, (size_t)got, stderr);
    }
}

static void inspect_workers(Pool *pool) {
    if (clock_seconds() < pool->next_inspection) return;
    pool->next_inspection = clock_seconds() + INSPECTION_MILLISECONDS / 1e3;
    if (!pool->own_bytes) pool->own_bytes = process_private_bytes(0);
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        if (pool->busy[i].fd < 0) continue;
        Worker *worker = &pool->workers[i];
        uint64_t bytes = pool->watch->bytes ? process_private_bytes(worker->process) : 0;
        worker->is_bloated = bytes > pool->own_bytes + pool->watch->bytes / 2;
        Limit limit = limit_passed(pool->watch, ++worker->inspections, pool->own_bytes, bytes);
        if (!limit) continue;
        kill(worker->process, SIGKILL);
        dismiss(pool, worker);
        pool->busy[i].fd = -1;
        pool->results[worker->task] = (Result){.is_ready = true, .limit = limit};
    }
}

static void await_answers(Pool *pool, uint32_t awaited) {
    const Watch *watch = pool->watch;
    if (watch->progress && progress_is_due(watch->progress)) {
        Arena scratch = {0};
        progress_show(watch->progress, watch->describe(pool->tasks->context, &scratch, awaited));
        arena_free(&scratch);
    }
    int ready = poll(pool->busy, pool->worker_count + 1, INSPECTION_MILLISECONDS);
    for (uint32_t i = 0; ready > 0 && i < pool->worker_count; i++) {
        if (!pool->busy[i].revents) continue;
        pool->busy[i].fd = -1;
        collect(pool, &pool->workers[i]);
    }
    inspect_workers(pool);
    pass_on_messages(pool);
}

static void deliver(const Pool *pool, uint32_t task) {
    const Result *result = &pool->results[task];
    if (result->limit)
        pool->watch->deliver_overrun(pool->tasks->context, task, result->limit);
    else
        pool->tasks->deliver(pool->tasks->context, task, result->answer, result->failure);
}

static void open_pool(Pool *pool) {
    pool->workers = NEW_ARRAY(&pool->arena, Worker, pool->worker_count);
    pool->busy = NEW_ARRAY(&pool->arena, struct pollfd, pool->worker_count + 1);
    pool->results = NEW_ARRAY(&pool->arena, Result, pool->tasks->count);
    pool->next_inspection = clock_seconds() + INSPECTION_MILLISECONDS / 1e3;
    if (isatty(STDERR_FILENO) && pipe2(pool->messages, O_CLOEXEC) == 0)
        fcntl(pool->messages[0], F_SETFL, O_NONBLOCK);
    for (uint32_t i = 0; i <= pool->worker_count; i++)
        pool->busy[i] =
            (struct pollfd){.fd = i < pool->worker_count ? -1 : pool->messages[0], .events = POLLIN};
}

static void close_pool(Pool *pool) {
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        if (pool->busy[i].fd >= 0) kill(pool->workers[i].process, SIGKILL);
        if (pool->workers[i].process) dismiss(pool, &pool->workers[i]);
    }
    pass_on_messages(pool);
    if (pool->watch->progress) progress_hide(pool->watch->progress);
    for (int end = 0; end < 2 && pool->messages[end] >= 0; end++) close(pool->messages[end]);
    arena_free(&pool->arena);
}

void workers_run(const Tasks *tasks, uint32_t worker_count, const Watch *watch) {
    Pool pool = {.tasks = tasks,
                 .watch = watch,
                 .worker_count = worker_count < tasks->count ? worker_count : tasks->count,
                 .messages = {-1, -1}};
    open_pool(&pool);
    for (uint32_t delivered = 0; delivered < tasks->count && tasks->is_wanted(tasks->context, delivered);) {
        uint32_t at_work = assign_tasks(&pool);
        if (pool.results[delivered].is_ready)
            deliver(&pool, delivered++);
        else if (at_work)
            await_answers(&pool, delivered);
        else
            pool.results[pool.assigned++] = (Result){.is_ready = true, .failure = "it could not be started"};
    }
    close_pool(&pool);
}

#include "workflows/workers.h"

#include "smt/channel.h"
#include "workflows/process.h"

#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define NO_DEADLINE HUGE_VAL

typedef struct {
    pid_t process; /* 0 while there is none */
    int socket;
    uint32_t task;
} Worker;

typedef struct {
    bool is_ready;
    Str answer;
    const char *failure;
} Result;

typedef struct {
    Arena arena;
    const Tasks *tasks;
    Worker *workers;
    struct pollfd *busy; /* for each worker: its socket while it has a task, and otherwise -1 */
    uint32_t worker_count, assigned;
    Result *results;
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

static bool hire(Pool *pool, Worker *worker) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return false;
    fflush(NULL);
    pid_t process = process_fork();
    if (process == 0) {
        close(ends[0]);
        for (uint32_t i = 0; i < pool->worker_count; i++)
            if (pool->workers[i].process) close(pool->workers[i].socket);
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
        return;
    }
    const char *failure = dismiss(pool, worker);
    result->failure = failure ? failure : "no answer";
}

static void await_answers(Pool *pool) {
    if (poll(pool->busy, pool->worker_count, -1) <= 0) return;
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        if (!pool->busy[i].revents) continue;
        pool->busy[i].fd = -1;
        collect(pool, &pool->workers[i]);
    }
}

void workers_run(const Tasks *tasks, uint32_t worker_count) {
    Pool pool = {.tasks = tasks, .worker_count = worker_count < tasks->count ? worker_count : tasks->count};
    pool.workers = NEW_ARRAY(&pool.arena, Worker, pool.worker_count);
    pool.busy = NEW_ARRAY(&pool.arena, struct pollfd, pool.worker_count);
    pool.results = NEW_ARRAY(&pool.arena, Result, tasks->count);
    for (uint32_t i = 0; i < pool.worker_count; i++)
        pool.busy[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    for (uint32_t delivered = 0; delivered < tasks->count && tasks->is_wanted(tasks->context, delivered);) {
        uint32_t at_work = assign_tasks(&pool);
        const Result *next = &pool.results[delivered];
        if (next->is_ready)
            tasks->deliver(tasks->context, delivered++, next->answer, next->failure);
        else if (at_work)
            await_answers(&pool);
        else
            pool.results[pool.assigned++] = (Result){.is_ready = true, .failure = "it could not be started"};
    }
    for (uint32_t i = 0; i < pool.worker_count; i++) {
        if (pool.busy[i].fd >= 0) kill(pool.workers[i].process, SIGKILL);
        if (pool.workers[i].process) dismiss(&pool, &pool.workers[i]);
    }
    arena_free(&pool.arena);
}

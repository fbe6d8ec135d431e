#include "workflows/workers_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum { HANDLER_STACK_BYTES = 1 << 16, SMALL_LIMIT_BYTES = 512 << 20 };

const int crash_signals[CRASH_SIGNAL_COUNT] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

uint64_t process_private_bytes(pid_t process) {
    char path[32] = "/proc/self/statm", text[128] = {0};
    if (process) snprintf(path, sizeof path, "/proc/%d/statm", process);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return 0;
    ssize_t size = read(descriptor, text, sizeof text - 1);
    close(descriptor);
    enum { TOTAL, RESIDENT, SHARED, FIELDS };
    uint64_t pages[FIELDS] = {0};
    for (ssize_t i = 0, field = 0; i < size && field < FIELDS; i++) {
        if (text[i] == ' ')
            field++;
        else
            pages[field] = 10 * pages[field] + (uint64_t)(text[i] - '0');
    }
    return pages[RESIDENT] > pages[SHARED] ? (pages[RESIDENT] - pages[SHARED]) * (uint64_t)getpagesize() : 0;
}

Limit limit_passed(const Watch *watch, uint32_t inspections, uint64_t bytes_before, uint64_t bytes_now) {
    if (watch->bytes && bytes_now > bytes_before + watch->bytes) return LIMIT_MEMORY;
    bool is_late = watch->seconds > 0 && inspections * (INSPECTION_MILLISECONDS / 1e3) > watch->seconds;
    return is_late ? LIMIT_TIME : LIMIT_NONE;
}

/* A handler is given no pointer, but can ask where its stack is, and so finds the rest. */
typedef struct {
    char stack[HANDLER_STACK_BYTES];
    sigjmp_buf escape;
    const Watch *watch;
    volatile uint64_t bytes_before;
    volatile uint32_t inspections;
    volatile sig_atomic_t is_armed, limit, crash;
    stack_t earlier_stack;
    struct sigaction earlier_alarm, earlier_crashes[CRASH_SIGNAL_COUNT];
} Guard;

static void on_signal(int number) {
    stack_t stack;
    sigaltstack(NULL, &stack);
    Guard *guard = stack.ss_sp;
    if (number != SIGALRM) {
        if (!guard->is_armed) _exit(EXIT_INTERNAL_FAILURE);
        guard->crash = number;
    } else {
        if (!guard->is_armed) return;
        int error = errno;
        uint64_t bytes = process_private_bytes(0);
        if (!guard->bytes_before) guard->bytes_before = bytes;
        guard->limit = (int)limit_passed(guard->watch, ++guard->inspections, guard->bytes_before, bytes);
        errno = error;
        if (!guard->limit) return;
    }
    guard->is_armed = false;
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check(); /* in place of the one at exit, while the task's memory can still be reached */
#endif
    siglongjmp(guard->escape, 1);
}

static void post_guard(Guard *guard) {
    sigaltstack(&(stack_t){.ss_sp = guard->stack, .ss_size = sizeof guard->stack}, &guard->earlier_stack);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaddset(&action.sa_mask, SIGALRM);
    for (int i = 0; i < CRASH_SIGNAL_COUNT; i++) {
        sigaction(crash_signals[i], &action, &guard->earlier_crashes[i]);
        if (sanitizer_handles(&guard->earlier_crashes[i]))
            sigaction(crash_signals[i], &guard->earlier_crashes[i], NULL);
    }
    sigaction(SIGALRM, &action, &guard->earlier_alarm);
    struct timeval period = {.tv_usec = INSPECTION_MILLISECONDS * 1000};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

static void relieve_guard(const Guard *guard) {
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    sigaction(SIGALRM, &guard->earlier_alarm, NULL);
    for (int i = 0; i < CRASH_SIGNAL_COUNT; i++)
        sigaction(crash_signals[i], &guard->earlier_crashes[i], NULL);
    sigaltstack(&guard->earlier_stack, NULL);
}

static bool work_under_guard(const Tasks *tasks, Guard *guard, Arena *scratch, Str *answer) {
    if (sigsetjmp(guard->escape, true)) return false;
    guard->is_armed = true;
    *answer = tasks->work(tasks->context, scratch, 0);
    guard->is_armed = false;
    return true;
}

bool workers_run_here(const Tasks *tasks, const Watch *watch) {
    struct itimerval alarm; /* one that came through exec is the user's limit on the whole run */
    if (getitimer(ITIMER_REAL, &alarm) || timerisset(&alarm.it_value)) return false;
    Guard *guard = malloc(sizeof *guard); /* not from an arena, which would touch all of the stack */
    if (!guard) return false;
    guard->watch = watch;
    /* Reading it costs a small check 3% of its time, so it waits for an inspection unless that would matter.
     */
    guard->bytes_before = watch->bytes && watch->bytes < SMALL_LIMIT_BYTES ? process_private_bytes(0) : 0;
    guard->inspections = 0;
    guard->is_armed = guard->limit = guard->crash = 0;
    Arena scratch = {0};
    Str answer = {0};
    post_guard(guard);
    bool is_done = work_under_guard(tasks, guard, &scratch, &answer);
    relieve_guard(guard);
    tasks->retire(tasks->context);
    char failure[64];
    if (guard->crash)
        snprintf(failure, sizeof failure, "signal %d, %s", guard->crash, strsignal(guard->crash));
    if (guard->limit)
        watch->deliver_overrun(tasks->context, 0, (Limit)guard->limit);
    else
        tasks->deliver(tasks->context, 0, answer, is_done ? NULL : failure);
    if (is_done) arena_free(&scratch);
    free(guard);
    return true;
}

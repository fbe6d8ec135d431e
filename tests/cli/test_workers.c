#include "base/clock.h"
#include "tests/cli/program.h"
#include "tests/cli/samples.h"
#include "workflows/workers.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define ERASE "\r\x1b[K"
#define EASY_PAIR I8_FUNCTION("src2", WRAPS) I8_FUNCTION("tgt2", WRAPS)
#define ONLY_Z3 "--skip-rung=samples,bdd,sat,sweep"
/* The runs below end by a signal or a limit, long before their time is up. */
#define CHECK_FOR_LONG LOCKSTEP_PROGRAM, "check", "p.ll", "--no-cache", "--timeout=600"

enum { PATIENCE_MILLISECONDS = 120000, MEGABYTE = 1 << 20 };

/* Each task does what its letter in `script` says, and the log tells what came of each. */
typedef struct {
    const char *script;
    Text log;
    int gate[2]; /* a pipe, which opens when the progress line is drawn */
} Play;

static Str act(void *context, Arena *scratch, uint32_t task) {
    const Play *play = context;
    char byte;
    switch (play->script[task]) {
    case 'c': raise(SIGILL); break;
    case 'e': _exit(EXIT_INTERNAL_FAILURE);
    case 'm':
        if (mmap(NULL, 48 * MEGABYTE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
                 0) == MAP_FAILED)
            break;
        __attribute__((fallthrough));
    case 'h':
        for (;;) pause();
    case 'w':
        if (read(play->gate[0], &byte, 1) == 1) fputs("a message\n", stderr);
    }
    return str_copy(scratch, STR("done"));
}

static void retire(void *context) { (void)context; }
static bool is_wanted(void *context, uint32_t task) { return ((Play *)context)->script[task]; }

static void log_answer(void *context, uint32_t task, Str answer, const char *failure) {
    text_printf(&((Play *)context)->log, "%u %.*s;", task, STR_ARG(failure ? str_of(failure) : answer));
}

static void log_overrun(void *context, uint32_t task, Limit limit) {
    text_printf(&((Play *)context)->log, "%u %s;", task, limit == LIMIT_TIME ? "time" : "memory");
}

static const char *open_gate(void *context, Arena *scratch, uint32_t task) {
    return write(((Play *)context)->gate[1], "", 1) == 1
               ? arena_printf(scratch, "at \x1b[2J %u, and on", task)
               : "";
}

/* With no workers, in this process. */
static const char *perform(void **state, const char *script, uint32_t workers, Watch watch) {
    Play play = {.script = script, .log.arena = test_arena(state)};
    assert_int_equal(pipe(play.gate), 0);
    Tasks tasks = {(uint32_t)strlen(script), &play, act, retire, log_answer, is_wanted};
    watch.deliver_overrun = log_overrun;
    if (workers)
        workers_run(&tasks, workers, &watch);
    else
        assert_true(workers_run_here(&tasks, &watch));
    close(play.gate[0]);
    close(play.gate[1]);
    return play.log.data;
}

static void each_way_to_lose_a_worker_costs_one_task(void **state) {
    for (uint32_t workers = 1; workers <= 3; workers += 2)
        assert_string_equal(perform(state, ".c.me.", workers, (Watch){.bytes = 32 * MEGABYTE}),
                            "0 done;1 signal 4, Illegal instruction;2 done;3 memory;4 memory;5 done;");
    assert_string_equal(perform(state, "hh", 1, (Watch){.seconds = 0.06}), "0 time;1 time;");
}

static void a_task_in_this_process_is_held_to_the_same(void **state) {
    struct sigaction before, after;
    sigaction(SIGILL, NULL, &before);
    assert_string_equal(perform(state, "c", 0, (Watch){0}), "0 signal 4, Illegal instruction;");
    assert_string_equal(perform(state, "m", 0, (Watch){.bytes = 32 * MEGABYTE}), "0 memory;");
    assert_string_equal(perform(state, "h", 0, (Watch){.seconds = 0.06}), "0 time;");
    assert_string_equal(perform(state, ".", 0, (Watch){.seconds = 600}), "0 done;");
    sigaction(SIGILL, NULL, &after);
    assert_true(before.sa_handler == after.sa_handler);
    assert_int_equal(alarm(0), 0);
}

/* 0 if it has none. */
static pid_t first_child(pid_t parent) {
    char text[64];
    snprintf(text, sizeof text, "/proc/%d/task/%d/children", parent, parent);
    FILE *file = fopen(text, "r");
    if (!file) return 0;
    pid_t child = fgets(text, sizeof text, file) ? (pid_t)strtol(text, NULL, 10) : 0;
    fclose(file);
    return child;
}

static pid_t await_child(pid_t parent) {
    pid_t child;
    for (int waited = 0; !(child = first_child(parent)); waited += 5, usleep(5000))
        assert_true(waited < PATIENCE_MILLISECONDS);
    return child;
}

static void a_blow_up_is_an_ordinary_unknown(void **state) {
    /* The circuit of so wide a product takes megabytes at once, and keeps them. */
    static const char wide[] =
        "define i1 @src(i256 noundef %a, i256 noundef %b) {\n"
        "  %x = zext i256 %a to i512\n  %y = zext i256 %b to i512\n  %p = mul i512 %x, %y\n"
        "  %r = icmp eq i512 %p, u0x1" /* 2^300 + 157, a prime */
        "00000000000000000000000000000000000000000000000000000000000000000000000009D\n"
        "  ret i1 %r\n}\n"
        "define i1 @tgt(i256 noundef %a, i256 noundef %b) {\n  ret i1 false\n}\n";
    write_file("p.ll", wide);
    Ran ran = RUN_WITH((Setup){0}, CHECK_FOR_LONG, "--worker-memory=1");
    ASSERT_RAN(ran, 3, "unknown: @src -> @tgt: the check ran out of memory (--worker-memory is 1 MB)");
    ran = RUN_WITH((Setup){0}, CHECK_FOR_LONG, "--worker-memory=1", "--bidirectional", "--require=none",
                   "--json");
    assert_int_equal(ran.status, 0);
    ASSERT_HAS(json_at(state, json_lines(state, ran), "0.reason"), "out of memory");
    ASSERT_JSON(json_lines(state, ran), "0.internal_failure", "absent");
}

static void a_crash_costs_one_verdict_even_without_a_fork(void **state) {
    write_file("p.ll", HARD_PAIR);
    pid_t process = start_program((Setup){0}, WORDS(CHECK_FOR_LONG, ONLY_Z3, "--junit=j.xml"));
    await_child(process);
    assert_int_equal(kill(process, SIGABRT), 0);
    ASSERT_RAN(finish_program(state, process), 4,
               "unknown: @src -> @tgt: lockstep failed: the worker that had it was lost (signal 6");
    ASSERT_HAS(read_file(state, "j.xml"), "<error type=\"unknown\"");
}

static void a_solver_that_crashes_costs_one_verdict(void **state) {
    write_file("p.ll", HARD_PAIR EASY_PAIR);
    pid_t process = start_program((Setup){0}, WORDS(CHECK_FOR_LONG, ONLY_Z3, "-j1"));
    /* The prover may start the solver again for a later query. */
    for (int waited = 0; !text_has(read_file(state, "captured-out"), "@src"); waited += 5, usleep(5000)) {
        assert_true(waited < PATIENCE_MILLISECONDS);
        pid_t worker = first_child(process), solver = worker ? first_child(worker) : 0;
        if (solver) kill(solver, SIGKILL);
    }
    Ran ran = finish_program(state, process);
    ASSERT_RAN(ran, 3, "the solver crashed\nvalid: @src2");
    ASSERT_HAS(ran.out, "1 valid, 1 unknown");
}

/* This process adopts the orphans, so it can wait for each. */
static void assert_all_end(void) {
    for (int waited = 0; waited < PATIENCE_MILLISECONDS; waited += 5, usleep(5000))
        if (waitpid(-1, NULL, WNOHANG) < 0) return;
    fail_msg("a process was left behind");
}

static void no_signal_leaves_a_worker_or_a_solver_behind(void **state) {
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    signal(SIGINT, SIG_DFL); /* a shell ignores it for what runs in the background */
    for (int has_workers = 0; has_workers < 2; has_workers++)
        for (size_t i = 0; i < COUNT_OF(signals); i++) {
            write_file("p.ll", has_workers ? HARD_PAIR EASY_PAIR : HARD_PAIR);
            pid_t process = start_program((Setup){0}, WORDS(CHECK_FOR_LONG, ONLY_Z3, "-j1", "--results=r"));
            pid_t child = await_child(process);
            if (has_workers) await_child(child);
            assert_int_equal(kill(process, signals[i]), 0);
            assert_int_equal(finish_program(state, process).status, -signals[i]);
            assert_all_end();
            assert_int_equal(count_files("r"), 0);
        }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

typedef struct {
    int master, slave;
    Text shown;
} Terminal;

static Terminal open_terminal(void **state, unsigned short columns) {
    Terminal terminal = {.master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC),
                         .shown.arena = test_arena(state)};
    assert_true(terminal.master >= 0 && grantpt(terminal.master) == 0 && unlockpt(terminal.master) == 0);
    terminal.slave = open(ptsname(terminal.master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(ioctl(terminal.slave, TIOCSWINSZ, &(struct winsize){.ws_col = columns}), 0);
    return terminal;
}

static void read_until(Terminal *terminal, const char *part) {
    while (!text_has(text_str(&terminal->shown).data, part)) {
        char chunk[BUFSIZ];
        assert_int_equal(
            poll(&(struct pollfd){.fd = terminal->master, .events = POLLIN}, 1, PATIENCE_MILLISECONDS), 1);
        ssize_t got = read(terminal->master, chunk, sizeof chunk);
        assert_true(got > 0);
        text_add(&terminal->shown, (Str){chunk, (size_t)got});
    }
}

static const char *close_terminal(Terminal *terminal) {
    dprintf(terminal->slave, "<end>");
    read_until(terminal, "<end>");
    close(terminal->slave);
    close(terminal->master);
    return terminal->shown.data;
}

#define BOTH_STREAMS "sh", "-c", "exec \"$@\" 2>&1", "sh"

static void a_long_run_shows_progress_and_erases_it(void **state) {
    write_file("p.ll", EASY_PAIR HARD_PAIR);
    Terminal terminal = open_terminal(state, 80);
    double started = clock_seconds();
    pid_t process = start_program((Setup){.output = ptsname(terminal.master)},
                                  WORDS(BOTH_STREAMS, CHECK_FOR_LONG, "-j1", "--color=never"));
    read_until(&terminal, ERASE "[");
    assert_true(clock_seconds() - started >= 0.5);
    read_until(&terminal, ERASE "[1/2] ");
    read_until(&terminal, " s: @src" ERASE);
    assert_int_equal(kill(await_child(process), SIGKILL), 0);
    assert_int_equal(finish_program(state, process).status, 4);
    const char *shown = close_terminal(&terminal);
    ASSERT_HAS(shown, ERASE "unknown: @src");
    ASSERT_LACKS(strstr(shown, "unknown: @src"), "\x1b");
}

static void progress_is_only_for_terminals_that_can_erase_it(void **state) {
    write_file("p.ll", HARD_PAIR);
    Terminal terminal = open_terminal(state, 80);
    Setup dumb = {.output = ptsname(terminal.master), .setting = "TERM=dumb"};
    pid_t beside = start_program(dumb, WORDS(BOTH_STREAMS, CHECK_FOR_LONG, "--timeout=0.7"));
    assert_string_equal(RUN_WITH((Setup){0}, CHECK_FOR_LONG, "--timeout=0.7", "--bidirectional", "-j2").err,
                        "");
    assert_int_equal(finish_program(state, beside).status, 3);
    ASSERT_LACKS(close_terminal(&terminal), "\x1b");
}

static void the_line_fits_and_gives_way_to_a_workers_message(void **state) {
    Terminal terminal = open_terminal(state, 11);
    int usual = dup(STDERR_FILENO);
    dup2(terminal.slave, STDERR_FILENO);
    Progress progress = {.is_on = true};
    const char *log = perform(state, "w", 1, (Watch){.progress = &progress, .describe = open_gate});
    dup2(usual, STDERR_FILENO);
    close(usual);
    assert_string_equal(log, "0 done;");
    const char *shown = close_terminal(&terminal);
    ASSERT_HAS(shown, ERASE "at ?[2J 0," ERASE "a message\r\n");
    ASSERT_LACKS(shown, ",<end>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(each_way_to_lose_a_worker_costs_one_task),
        IN_A_FOLDER(a_task_in_this_process_is_held_to_the_same),
        IN_A_FOLDER(a_blow_up_is_an_ordinary_unknown),
        IN_A_FOLDER(a_crash_costs_one_verdict_even_without_a_fork),
        IN_A_FOLDER(a_solver_that_crashes_costs_one_verdict),
        IN_A_FOLDER(no_signal_leaves_a_worker_or_a_solver_behind),
        IN_A_FOLDER(a_long_run_shows_progress_and_erases_it),
        IN_A_FOLDER(progress_is_only_for_terminals_that_can_erase_it),
        IN_A_FOLDER(the_line_fits_and_gives_way_to_a_workers_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

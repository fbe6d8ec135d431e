#include "smt/solver.h"

#include "base/clock.h"
#include "smt/channel.h"
#include "smt/float.h"
#include "smt/script.h"
#include "smt/walk.h"
#include "smt/z3_server.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct Solver {
    SolverOptions options;
    pid_t child; /* 0 if there is none */
    int socket;
};

Solver *solver_new(Arena *arena, SolverOptions options) {
    Solver *solver = NEW(arena, Solver);
    solver->options = options;
    return solver;
}

/* Keeps nothing of the parent's: a pipe left open here would keep its reader waiting, and a signal handler
 * would run the parent's code. */
static _Noreturn void become_server(int socket, pid_t parent, uint64_t memory_bytes) {
    enum { SERVER_SOCKET = STDERR_FILENO + 1 };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent || dup2(socket, SERVER_SOCKET) < 0) _exit(EXIT_FAILURE);
    closefrom(SERVER_SOCKET + 1);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (dup2(nowhere, stream) < 0) close(stream);
    for (int number = 1; number < SIGRTMIN; number++) signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    z3_serve(SERVER_SOCKET, memory_bytes);
}

static bool start_child(Solver *solver) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return false;
    pid_t parent = getpid(), child = fork();
    if (!child) become_server(ends[1], parent, solver->options.memory_bytes);
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return false;
    }
    solver->child = child;
    solver->socket = ends[0];
    return true;
}

/* Returns the child's status, as waitpid gives it. */
static int end_child(Solver *solver) {
    int status = 0;
    kill(solver->child, SIGKILL);
    close(solver->socket);
    while (waitpid(solver->child, &status, 0) < 0 && errno == EINTR) continue;
    solver->child = 0;
    return status;
}

void solver_stop(Solver *solver) {
    if (solver->child) end_child(solver);
}

static Answer out_of_time(void) { return answer_unknown(GAVE_UP_TIME, "the solver ran out of time"); }
static Answer out_of_memory(void) { return answer_unknown(GAVE_UP_MEMORY, "the solver ran out of memory"); }

static Answer explain_silence(Solver *solver, double deadline) {
    bool is_late = clock_seconds() >= deadline;
    int status = end_child(solver);
    if (is_late) return out_of_time();
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    if (code == EXIT_Z3_OUT_OF_MEMORY || code == EXIT_INTERNAL_FAILURE) return out_of_memory();
    return answer_unknown(GAVE_UP_FAILURE, "the solver crashed");
}

static Answer read_model(Arena *arena, Arena *scratch, Terms *terms, TermList cone, Term goal,
                         const char *lines) {
    IntMap digits_by_id = {0};
    for (char *end; *lines; lines = strchrnul(end, '\n')) {
        uint64_t id = strtoull(lines, &end, 10);
        if (*end != ' ') break;
        intmap_put_pointer(scratch, &digits_by_id, id, end + 1);
    }
    Model *model = model_new(scratch, terms, (Completion){0});
    FOR_EACH (term, &cone) {
        TermNode node = term_node(terms, *term);
        const char *digits = intmap_get_pointer(&digits_by_id, term->id);
        Bits value;
        if (digits && (node.kind == TERM_VARIABLE || node.kind == TERM_APPLY) &&
            bits_parse(scratch, node.width, (Str){digits, strcspn(digits, "\n")}, 10, &value))
            model_suggest(model, *term, value);
    }
    if (!model_holds(model, goal))
        return answer_unknown(GAVE_UP_FAILURE, "Z3 gave a model that does not hold");
    return (Answer){.kind = ANSWER_SATISFIABLE, .model = model_copy(arena, model)};
}

static Answer ask(Solver *solver, Arena *arena, Arena *scratch, Terms *terms, Term goal, Budget budget) {
    double deadline = budget.deadline > 0 ? budget.deadline : INFINITY;
    if (clock_seconds() >= deadline) return out_of_time();
    TermList cone = term_cone(scratch, terms, &goal, 1, 0);
    Message query = {budget.work, script_of_goal(scratch, terms, cone, goal)}, reply;
    if (solver->options.dump) solver->options.dump(solver->options.dump_context, query.text);
    if (!solver->child && !start_child(solver))
        return answer_unknown(GAVE_UP_FAILURE, "the solver's process cannot be started");
    if (!channel_send(solver->socket, query, deadline) ||
        !channel_receive(solver->socket, scratch, &reply, deadline))
        return explain_silence(solver, deadline);
    switch (reply.number) {
    case REPLY_UNSATISFIABLE: return (Answer){.kind = ANSWER_UNSATISFIABLE};
    case REPLY_SATISFIABLE: return read_model(arena, scratch, terms, cone, goal, reply.text.data);
    case REPLY_OUT_OF_WORK: return answer_unknown(GAVE_UP_WORK, "the solver used up its budget of work");
    case REPLY_OUT_OF_MEMORY: end_child(solver); return out_of_memory();
    default: end_child(solver); return answer_unknown(GAVE_UP_FAILURE, str_copy(arena, reply.text).data);
    }
}

Answer solver_solve(Solver *solver, Arena *arena, Terms *terms, Term goal, Budget budget) {
    Arena scratch = {0};
    Answer answer =
        ask(solver, arena, &scratch, terms, floats_lowered(terms, goal, FLOATS_AS_CIRCUITS), budget);
    arena_free(&scratch);
    return answer;
}

Answer solver_audit(Solver *solver, Arena *arena, Terms *terms, Term goal, double deadline) {
    return solver_solve(solver, arena, terms, goal,
                        (Budget){.deadline = meter_clock_deadline(terms_meter(terms), deadline)});
}

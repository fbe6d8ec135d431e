#include "smt/z3_server.h"

#include "smt/channel.h"
#include "smt/script.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#include <z3.h>

/* clang-format off */
#define Z3_FUNCTIONS(X)                                                                                    \
    X(global_param_set) X(mk_context) X(del_context) X(set_error_handler) X(get_error_code)                \
    X(get_error_msg) X(mk_string_symbol) X(get_symbol_string) X(mk_tactic) X(tactic_inc_ref)               \
    X(mk_params) X(params_inc_ref) X(params_set_uint) X(mk_solver_from_tactic) X(solver_inc_ref)           \
    X(solver_set_params) X(solver_from_string) X(solver_check) X(solver_get_reason_unknown)                \
    X(solver_get_model) X(model_inc_ref) X(model_get_num_consts) X(model_get_const_decl)                   \
    X(model_get_const_interp) X(model_eval) X(get_decl_name) X(get_bool_value) X(get_numeral_string)
/* clang-format on */

#define AS_MEMBER(name) __typeof__(Z3_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define AS_IMPORT(name) {"Z3_" #name, offsetof(Z3, name)},

typedef struct {
    Z3_FUNCTIONS(AS_MEMBER)
    Z3_context context;
} Z3;

static const struct {
    const char *name;
    size_t offset;
} imports[] = {Z3_FUNCTIONS(AS_IMPORT)};

/* If it fails, dlerror says why. */
static bool load(Z3 *z3) {
    const char *chosen = getenv("LOCKSTEP_Z3");
    void *library = dlopen(chosen && *chosen ? chosen : Z3_LIBRARY_PATH, RTLD_LAZY);
    if (!library && !(chosen && *chosen)) library = dlopen("libz3.so", RTLD_LAZY);
    if (!library) return false;
    for (size_t i = 0; i < COUNT_OF(imports); i++) {
        void *function = dlsym(library, imports[i].name);
        if (!function) return false;
        memcpy((char *)z3 + imports[i].offset, &function, sizeof function);
    }
    return true;
}

/* Z3 counts what it allocates. The system's limit is the backstop, and is on top of what is mapped already,
 * which under a sanitizer is terabytes. */
static void limit_memory(const Z3 *z3, Arena *arena, uint64_t bytes) {
    enum { SLACK = 64 << 20, LARGEST_MEGABYTES = 1 << 30 };
    uint64_t megabytes = bytes >> 20 ? bytes >> 20 : 1;
    if (megabytes > LARGEST_MEGABYTES) return;
    z3->global_param_set("memory_max_size", arena_printf(arena, "%" PRIu64, megabytes));
    char line[128];
    FILE *usage = fopen("/proc/self/statm", "r");
    if (!usage) return;
    if (fgets(line, sizeof line, usage)) {
        rlim_t most = strtoull(line, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + bytes + SLACK;
        setrlimit(RLIMIT_AS, &(struct rlimit){most, most});
    }
    fclose(usage);
}

/* These two tactics answered more queries, and sooner, than hand-made chains or the smt tactic did. */
static Z3_solver new_solver(const Z3 *z3, Message query) {
    Z3_context context = z3->context;
    bool has_functions = str_starts_with(query.text, STR("(set-logic QF_UFBV)"));
    Z3_tactic tactic = z3->mk_tactic(context, has_functions ? "qfufbv" : "qfbv");
    z3->tactic_inc_ref(context, tactic);
    Z3_solver solver = z3->mk_solver_from_tactic(context, tactic);
    z3->solver_inc_ref(context, solver);
    Z3_params params = z3->mk_params(context);
    z3->params_inc_ref(context, params);
    z3->params_set_uint(context, params, z3->mk_string_symbol(context, "rlimit"),
                        query.number < UINT_MAX ? (unsigned)query.number : 0);
    z3->solver_set_params(context, solver, params);
    return solver;
}

static Str describe_model(const Z3 *z3, Arena *arena, Z3_solver solver) {
    Z3_context context = z3->context;
    Z3_model model = z3->solver_get_model(context, solver);
    z3->model_inc_ref(context, model);
    Text text = {.arena = arena};
    for (unsigned i = 0, count = z3->model_get_num_consts(context, model); i < count; i++) {
        Z3_func_decl constant = z3->model_get_const_decl(context, model, i);
        const char *name = z3->get_symbol_string(context, z3->get_decl_name(context, constant));
        const char *mark = strchr(name, SCRIPT_ID_MARK);
        if (!mark ||
            !(str_starts_with(str_of(name), STR("v.")) || str_starts_with(str_of(name), STR("result"))))
            continue;
        text_printf(&text, "%s ", mark + 1);
        Z3_ast value = z3->model_get_const_interp(context, model, constant);
        z3->model_eval(context, model, value, true, &value);
        Z3_lbool truth = z3->get_bool_value(context, value);
        text_printf(&text, "%s\n",
                    truth == Z3_L_UNDEF  ? z3->get_numeral_string(context, value)
                    : truth == Z3_L_TRUE ? "1"
                                         : "0");
    }
    return text_str(&text);
}

static Message give_up(Arena *arena, const char *reason, bool has_budget) {
    if (strstr(reason, "memory") || strstr(reason, "bad_alloc"))
        return (Message){.number = REPLY_OUT_OF_MEMORY};
    if (has_budget && (strstr(reason, "resource") || strstr(reason, "cancel")))
        return (Message){.number = REPLY_OUT_OF_WORK};
    return (Message){REPLY_FAILURE, str_of(arena_printf(arena, "Z3 failed: %s", reason))};
}

/* NULL if the last call went well. */
static const char *last_error(const Z3 *z3) {
    Z3_error_code code = z3->get_error_code(z3->context);
    return code == Z3_OK ? NULL : z3->get_error_msg(z3->context, code);
}

static Message answer(const Z3 *z3, Arena *arena, Message query) {
    Z3_solver solver = new_solver(z3, query);
    z3->solver_from_string(z3->context, solver, query.text.data);
    const char *error = last_error(z3);
    if (error) return give_up(arena, error, false);
    Z3_lbool verdict = z3->solver_check(z3->context, solver);
    error = last_error(z3);
    if (!error && verdict == Z3_L_UNDEF) error = z3->solver_get_reason_unknown(z3->context, solver);
    if (error) return give_up(arena, error, query.number != 0);
    if (verdict == Z3_L_FALSE) return (Message){.number = REPLY_UNSATISFIABLE};
    return (Message){REPLY_SATISFIABLE, describe_model(z3, arena, solver)};
}

_Noreturn void z3_serve(int socket, uint64_t memory_bytes) {
    Arena arena = {0};
    Z3 z3 = {0};
    Message query;
    if (!load(&z3)) {
        Message reply = {REPLY_FAILURE, str_of(arena_printf(&arena, "Z3 cannot be loaded: %s", dlerror()))};
        if (channel_receive(socket, &arena, &query, INFINITY)) channel_send(socket, reply, INFINITY);
        _exit(EXIT_FAILURE);
    }
    if (memory_bytes) limit_memory(&z3, &arena, memory_bytes);
    /* Each query has a new context, so that none depends on the one before. */
    while (channel_receive(socket, &arena, &query, INFINITY)) {
        z3.context = z3.mk_context(NULL);
        if (!z3.context) _exit(EXIT_Z3_OUT_OF_MEMORY);
        z3.set_error_handler(z3.context, NULL);
        if (!channel_send(socket, answer(&z3, &arena, query), INFINITY)) break;
        z3.del_context(z3.context);
        arena_reset(&arena);
    }
    _exit(EXIT_SUCCESS);
}

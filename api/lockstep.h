/* lockstep.h: checks from C or C++ that optimized LLVM IR, or assembly, refines the IR that it was made from.
 *
 * A handle holds the settings, and the results of its latest check. Handles share nothing; one handle is for
 * one thread at a time. Checks run in child processes, so that a crash or a blow-up costs one `unknown`.
 * Later releases add to this interface, and change nothing in it. */
#ifndef LOCKSTEP_H
#define LOCKSTEP_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Lockstep Lockstep;

/* The exit codes of `lockstep check`. */
typedef enum {
    LOCKSTEP_PROVED = 0,     /* every verdict is valid */
    LOCKSTEP_MISCOMPILE = 1, /* at least one is invalid */
    LOCKSTEP_BAD_INPUT = 2,  /* see lockstep_error */
    LOCKSTEP_UNPROVED = 3,   /* none is invalid, but one is bounded or unknown */
    LOCKSTEP_FAILED = 4      /* none is invalid, but lockstep itself failed */
} LockstepStatus;

typedef enum {
    LOCKSTEP_VALID = 0,   /* proved for every input and every number of loop iterations */
    LOCKSTEP_BOUNDED = 1, /* no counterexample up to a bound */
    LOCKSTEP_UNKNOWN = 2,
    LOCKSTEP_INVALID = 3 /* a counterexample, replayed on both sides */
} LockstepVerdict;

/* Textual IR or assembly, in any encoding that the program reads. It need not end with a NUL. */
typedef struct {
    const char *name; /* what messages call it, or NULL */
    const char *data;
    size_t size;
} LockstepText;

/* Of one function. It lives until its handle's next check. Later releases may add members at the end. */
typedef struct {
    LockstepVerdict verdict;
    const char *function; /* without its @ */
    const char *detail;   /* one line: the reason, the bound or the difference; empty if it is valid */
    const char *text;     /* all that `lockstep check` prints for it, assumptions included */
    const char *json;     /* the same with --json */
} LockstepResult;

/* Such as "0.1.0". */
const char *lockstep_version(void);

/* NULL if there is no memory. */
Lockstep *lockstep_new(void);
/* Does nothing for NULL. */
void lockstep_free(Lockstep *lockstep);

/* For one function; 10 at first. False, and nothing changes, unless it is above 0 and at most 1,000,000. */
bool lockstep_set_timeout(Lockstep *lockstep, double seconds);
/* How many functions are checked at once; 1 at first. 0 stands for the number of cores. */
void lockstep_set_jobs(Lockstep *lockstep, unsigned jobs);
/* As --paranoid and --intraprocedural. Both are off at first. */
void lockstep_set_paranoid(Lockstep *lockstep, bool is_on);
void lockstep_set_intraprocedural(Lockstep *lockstep, bool is_on);

/* Does @tgt refine @src, and each @tgtX its @srcX? */
LockstepStatus lockstep_check_pair(Lockstep *lockstep, LockstepText module);
/* Does each function of `after` refine its namesake in `before`? */
LockstepStatus lockstep_check_modules(Lockstep *lockstep, LockstepText before, LockstepText after);
/* Does the assembly refine the module? `target` is "x86-64", "gfx900" or "kaveri", or NULL to tell from the
 * texts. */
LockstepStatus lockstep_check_assembly(Lockstep *lockstep, LockstepText module, LockstepText assembly,
                                       const char *target);

/* The latest check's results count from 0, in the order of the text. NULL past the last. */
const LockstepResult *lockstep_result(const Lockstep *lockstep, size_t index);
/* After LOCKSTEP_BAD_INPUT: "name:line:column: error: ...", the line and a caret. Otherwise NULL. */
const char *lockstep_error(const Lockstep *lockstep);

#ifdef __cplusplus
}
#endif

#endif

#include "workflows/steps.h"

#include "ir/build.h"
#include "ir/print.h"
#include "semantics/structure/identical.h"
#include "semantics/structure/mention.h"
#include "workflows/dumps.h"

enum { BATCH_JOBS = 64, BATCH_BYTES = 64 << 20 };

const char *step_path(Arena *arena, const char *folder, uint32_t step) {
    return folder ? arena_printf(arena, "%s/step-%u.ll", folder, step)
                  : arena_printf(arena, "<step %u>", step);
}

static bool are_printed_alike(const Function *a, const Function *b) {
    Arena scratch = {0};
    Text first = {.arena = &scratch}, second = {.arena = &scratch};
    print_function(&first, a);
    print_function(&second, b);
    bool are_alike = str_equal(text_str(&first), text_str(&second));
    arena_free(&scratch);
    return are_alike;
}

/* What the tool says of its own work adds verdicts, and never takes one away. */
static bool needs_verdict(const Job *job, Change change) {
    Str name = job->subject->value.name;
    if (change.changed ? strmap_get(change.changed, name) != NULL : scope_names(change.scope, name))
        return true;
    if (functions_are_same(job->source, job->target) != SAMENESS_NONE) return false;
    /* The reader adds attributes to the declarations of intrinsics, which is no change to their callers. */
    return job->step > 0 || !are_printed_alike(job->source, job->target);
}

/* The inliner leaves only `unreachable` in a function that nothing needs any more, and removes it later. */
static bool is_being_removed(const Job *job) {
    const Function *target = job->target;
    return job->may_be_interprocedural && !global_is_exported(job->subject) &&
           target->blocks.items[0]->first->opcode == OP_UNREACHABLE &&
           job->source->blocks.items[0]->first->opcode != OP_UNREACHABLE && !function_is_named(target);
}

static void note_emptied(Steps *steps, const Job *job) {
    Arena *arena = steps->checker->arena;
    Emptied emptied = {str_copy(arena, job->subject->value.name), str_copy(arena, str_of(job->pass)).data,
                       job->step};
    VEC_PUSH(arena, &steps->emptied, emptied);
}

/* False if the global needs no verdict. */
static bool fill_job(Steps *steps, Job *job, const Module *after, Change change) {
    const Global *global = job->subject, *successor = module_find(after, global->value.name);
    const Function *function = as_function(&global->value);
    if (!function) {
        job->obstacle = successor ? "it is exported, and the step changed it; only functions are compared"
                                  : "it is exported, and the step removed it";
        return global->initializer && global_is_exported(global) &&
               !(successor && globals_are_same(global, successor));
    }
    if (!function_is_defined(function)) return false;
    job->target = module_definition(after, global->value.name);
    if (!job->target) {
        job->obstacle = "it is exported, and the step removed its definition";
        return global_is_exported(global);
    }
    job->source = function;
    if (!is_being_removed(job)) return needs_verdict(job, change);
    note_emptied(steps, job);
    return false;
}

static void add_jobs(Steps *steps, const Module *before, const Module *after, Change change) {
    FOR_EACH (global, &before->globals) {
        Str name = (*global)->value.name;
        Job job = {.subject = *global,
                   .as_written = steps->input ? module_definition(steps->input, name) : NULL,
                   .opt_flags = steps->opt_flags,
                   .excuse = change.excuse,
                   .may_know_globals = steps->may_know_globals,
                   .pass = change.pass,
                   .step = steps->count,
                   .may_be_interprocedural =
                       steps->count > 0 && !change.changed && !scope_is_one_function(change.scope)};
        if (pairing_selects(steps->pairing, name) && fill_job(steps, &job, after, change))
            VEC_PUSH(&steps->jobs_arena, &steps->jobs, job);
    }
}

void steps_check(Steps *steps) {
    if (steps->jobs.count && !steps->checker->last_step) checker_run(steps->checker, &steps->jobs);
    FOR_EACH (arena, &steps->earlier_arenas) arena_free(arena);
    arena_free(&steps->jobs_arena);
    steps->earlier_arenas = (Arenas){0};
    steps->jobs = (Jobs){0};
    steps->bytes_held = 0;
}

void steps_resume(Steps *steps, Arena *arena, const Module *module) {
    steps->bytes_held += arena->reserved;
    VEC_PUSH(&steps->jobs_arena, &steps->earlier_arenas, steps->latest_arena);
    steps->latest = module;
    steps->latest_arena = *arena;
    *arena = (Arena){0};
}

void steps_start(Steps *steps, Arena *arena, const Module *input, const Module *first) {
    add_jobs(steps, input, first, (Change){.pass = "parse"});
    steps_resume(steps, arena, first);
}

void steps_add(Steps *steps, Arena *arena, const Module *next, Change change) {
    steps->count++;
    add_jobs(steps, steps->latest, next, change);
    steps_resume(steps, arena, next);
    if (steps->jobs.count < BATCH_JOBS && steps->bytes_held < BATCH_BYTES) return;
    steps->checker->always_forks = true;
    steps_check(steps);
}

/* Stands in for what no module that could be read defines. */
static const Global *global_named(Arena *arena, Str name) {
    Source *source = NEW(arena, Source);
    *source = (Source){"", STR("")};
    Global *global = NEW(arena, Global);
    *global = (Global){.value = {.kind = VALUE_VARIABLE, .name = str_copy(arena, name)},
                       .module = module_new(arena, source)};
    return global;
}

void steps_add_unseen(Steps *steps, Change change, const char *reason) {
    Arena *arena = &steps->jobs_arena;
    Job job = {.obstacle = str_copy(arena, str_of(reason)).data,
               .pass = str_copy(arena, str_of(change.pass)).data,
               .step = ++steps->count};
    bool is_named = false;
    if (steps->latest)
        FOR_EACH (function, &steps->latest->functions) {
            job.subject = &(*function)->global;
            if (!scope_names(change.scope, job.subject->value.name)) continue;
            is_named = true;
            if (pairing_selects(steps->pairing, job.subject->value.name)) VEC_PUSH(arena, &steps->jobs, job);
        }
    if (is_named || !pairing_meets_scope(steps->pairing, change.scope)) return;
    job.subject = global_named(arena, change.scope.size ? change.scope : STR("[module]"));
    VEC_PUSH(arena, &steps->jobs, job);
}

void steps_end_chain(Steps *steps) {
    FOR_EACH (emptied, &steps->emptied) {
        const Function *kept = module_definition(steps->latest, emptied->name);
        if (!kept) continue;
        VEC_PUSH(&steps->jobs_arena, &steps->jobs,
                 (Job){.subject = &kept->global,
                       .obstacle = "the step emptied it as unused, and no later step removed it",
                       .pass = emptied->pass,
                       .step = emptied->step});
    }
    steps->emptied.count = 0;
}

void steps_finish(Steps *steps) {
    steps_end_chain(steps);
    steps_check(steps);
    arena_free(&steps->latest_arena);
}

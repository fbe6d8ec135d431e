#include "workflows/own_opt.h"

#include "passes/manager/manager.h"
#include "workflows/files.h"
#include "workflows/load.h"
#include "workflows/numbering.h"
#include "workflows/temporary.h"

#include <errno.h>
#include <stdlib.h>

/* A kept change whose proof read the bodies of callees. */
typedef struct {
    Str name;
    Names callees;
} Reliance;

typedef struct {
    const OwnOpt *opt;
    Arena *arena;
    Diag *diag;
    Steps steps;
    Status status;
    PassStep *step; /* that which is being reviewed */
    VEC(Reliance) reliances;
    const char *pair_folder;
    uint32_t saved_step;
    double *check_seconds; /* for each of all_passes */
} Review;

const char *own_opt_new_pair_folder(Arena *arena, Diag *diag) {
    char *path = (char *)arena_printf(arena, "%s/lockstep-pair-XXXXXX", temporary_parent());
    if (mkdtemp(path)) return path;
    diag_fail(diag, "cannot make a folder for the pair: %s; name one with --save-pair", strerror(errno));
    return NULL;
}

static void save_pair(Review *review, const Job *job) {
    Arena *arena = review->arena;
    Diag failure = {.arena = arena};
    if (review->saved_step == job->step) return;
    review->saved_step = job->step;
    if (!review->pair_folder) review->pair_folder = own_opt_new_pair_folder(arena, &failure);
    const char *folder = review->pair_folder;
    const char *before = folder ? arena_printf(arena, "%s/step-%u-before.ll", folder, job->step) : NULL;
    const char *after = folder ? arena_printf(arena, "%s/step-%u-after.ll", folder, job->step) : NULL;
    bool is_saved = folder && folder_make(arena, folder, &failure) &&
                    file_write(arena, before, job->source->global.module->source->text, &failure) &&
                    file_write(arena, after, job->target->global.module->source->text, &failure);
    print_message(
        is_saved ? arena_printf(arena, "lockstep: note: the pair is saved as '%s' and '%s'\n", before, after)
                 : failure.message);
}

static void note_verdict(void *context, const Job *job, const Finding *finding) {
    Review *review = context;
    review->check_seconds[pass_named(str_of(job->pass)) - all_passes] += finding->seconds;
    if (finding->outcome == OUTCOME_INVALID) save_pair(review, job);
    if (!review->step) return;
    Arena *arena = review->step->arena;
    Reliance reliance = {.name = str_copy(arena, job->subject->value.name)};
    if (finding->is_undone) strmap_put(arena, &review->step->undone, reliance.name, review);
    FOR_EACH (callee, &finding->opened_callees) VEC_PUSH(arena, &reliance.callees, str_copy(arena, *callee));
    if (reliance.callees.count) VEC_PUSH(arena, &review->reliances, reliance);
}

/* A proof that read a callee's new body says nothing once the old one is back. */
static void undo_reliant_changes(Review *review) {
    PassStep *step = review->step;
    for (uint32_t known = 0; known < step->undone.count;) {
        known = step->undone.count;
        FOR_EACH (reliance, &review->reliances)
            FOR_EACH (callee, &reliance->callees) {
                if (!strmap_get(&step->undone, *callee) || strmap_get(&step->undone, reliance->name))
                    continue;
                strmap_put(step->arena, &step->undone, reliance->name, review);
                print_message(arena_printf(
                    step->arena,
                    "lockstep: note: the change to @%.*s is undone too, since its proof read @%.*s\n",
                    STR_ARG(reliance->name), STR_ARG(*callee)));
            }
    }
    review->reliances = (__typeof__(review->reliances)){0};
}

static const Module *read_step(Review *review, Arena *arena, Str text, uint32_t number, const char *pass) {
    const char *folder = review->opt->steps_folder;
    Source *source = NEW(arena, Source);
    *source = (Source){step_path(arena, folder, number), str_copy(arena, text)};
    if (folder && !file_write(arena, source->path, text, review->diag)) {
        review->status = STATUS_BAD_INPUT;
        return NULL;
    }
    Diag failure = {.arena = arena};
    const Module *module = module_read(arena, source, &failure);
    if (module) return module;
    print_message(failure.message);
    diag_fail(review->diag, "%s left an ill-formed module (step %u); please report this with its input", pass,
              number);
    review->status = STATUS_OUR_FAULT;
    return NULL;
}

static void print_changes(const PassStep *step, const Module *after, uint32_t number) {
    FOR_EACH (function, &after->functions) {
        if (!strmap_get(step->changed, (*function)->global.value.name)) continue;
        Text text = {.arena = step->arena};
        text_printf(&text, "; *** %s after %s (step %u) ***\n",
                    value_to_string(step->arena, &(*function)->global.value), step->pass->name, number);
        print_function(&text, *function);
        print_message(text.data);
    }
}

static bool review_step(void *context, PassStep *step) {
    Review *review = context;
    Steps *steps = &review->steps;
    const CheckSettings *settings = steps->checker->settings;
    Arena arena = {0};
    if (!steps->latest || !str_equal(steps->latest->source->text, step->before)) {
        const Module *before = read_step(review, &arena, step->before, steps->count, step->pass->name);
        if (before) steps_resume(steps, &arena, before);
    }
    const Module *after =
        review->status ? NULL : read_step(review, &arena, step->after, steps->count + 1, step->pass->name);
    if (!after) {
        arena_free(&arena);
        return false;
    }
    if (review->opt->prints_changes) print_changes(step, after, steps->count + 1);
    if (review->opt->skips_checks) {
        steps->count++;
        steps_resume(steps, &arena, after);
        return true;
    }
    /* Unless a verdict can change what the next pass gets, steps are gathered, so that no core waits for
     * another. */
    bool waits = settings->on_invalid == ON_INVALID_UNDO || settings->on_unproved == ON_UNPROVED_UNDO ||
                 review->opt->prints_changes;
    review->step = waits ? step : NULL;
    steps_add(steps, &arena, after, (Change){.pass = step->pass->name, .changed = step->changed});
    if (waits) {
        steps_check(steps);
        undo_reliant_changes(review);
    }
    review->step = NULL;
    return !steps->checker->last_step;
}

const char *own_opt_time_row(Arena *arena, const char *name, uint32_t changes, double running,
                             double checking) {
    return arena_printf(arena, "%-22s%9u%10.4f s%10.4f s\n", name, changes, running, checking);
}

static void print_times(const Review *review, const PassWork *work) {
    Text table = {.arena = review->arena};
    PassWork total = {0};
    double checking = 0;
    text_printf(&table, "%-22s%9s%12s%12s\n", "pass", "changes", "running", "checking");
    for (size_t i = 0; i < pass_count; i++) {
        if (work[i].seconds == 0) continue;
        text_add(&table, str_of(own_opt_time_row(table.arena, all_passes[i].name, work[i].changes,
                                                 work[i].seconds, review->check_seconds[i])));
        total = (PassWork){total.seconds + work[i].seconds, total.changes + work[i].changes};
        checking += review->check_seconds[i];
    }
    text_add(&table, str_of(own_opt_time_row(table.arena, "total", total.changes, total.seconds, checking)));
    print_message(table.data);
}

Status own_opt_run(Arena *arena, const OwnOpt *opt, const char *input_path, Checker *checker,
                   OptResult *result, Diag *diag) {
    const Module *module = module_load(arena, input_path, diag);
    if (module && opt->triple)
        module = module_read_for_triple(arena, module->source, str_of(opt->triple), diag);
    return module ? own_opt_run_on(arena, opt, module, checker, result, diag) : STATUS_BAD_INPUT;
}

Status own_opt_run_on(Arena *arena, const OwnOpt *opt, const Module *input, Checker *checker,
                      OptResult *result, Diag *diag) {
    if (!pairing_fits(opt->pairing, input, diag) ||
        (opt->steps_folder && !folder_make(arena, opt->steps_folder, diag)))
        return STATUS_BAD_INPUT;
    StrMap closed = {0};
    FOR_EACH (function, &input->functions)
        if (!pairing_selects(opt->pairing, (*function)->global.value.name))
            strmap_put(arena, &closed, (*function)->global.value.name, *function);
    Review review = {.opt = opt,
                     .arena = arena,
                     .diag = diag,
                     .steps = {.checker = checker, .pairing = opt->pairing, .input = input},
                     .pair_folder = opt->pair_folder,
                     .check_seconds = NEW_ARRAY(arena, double, pass_count)};
    checker->observe = note_verdict;
    checker->observer = &review;
    checker->stops_at_invalid = checker->settings->on_invalid == ON_INVALID_STOP;
    bool is_watched = !opt->skips_checks || opt->prints_changes || opt->steps_folder;
    PassRun run = {opt->pipeline, opt->faults,
                   &closed,       is_watched ? review_step : NULL,
                   &review,       NEW_ARRAY(arena, PassWork, pass_count)};
    const Module *output = passes_run(arena, &run, input, diag);
    steps_finish(&review.steps);
    checker->observe = NULL;
    result->step_count = checker->last_step ? checker->last_step : review.steps.count;
    /* The last step may have been undone in part. */
    if (output && opt->steps_folder && !review.status && !checker->last_step &&
        !file_write(arena, step_path(arena, opt->steps_folder, review.steps.count), output->source->text,
                    diag))
        return STATUS_BAD_INPUT;
    if (output) result->output = numbering_released(arena, input, output);
    if (opt->times_passes) print_times(&review, run.work);
    return review.status ? review.status : output || checker->last_step ? STATUS_OK : STATUS_OUR_FAULT;
}

#include "workflows/compiler/follow.h"

#include "ir/read.h"
#include "workflows/compiler/back_end.h"
#include "workflows/compiler/purpose.h"
#include "workflows/files.h"
#include "workflows/pass_names.h"
#include "workflows/survey_reader.h"
#include "workflows/workers.h"

#include <stdlib.h>

#define WHOLE_MODULE STR("[module]")

typedef struct {
    const Rerun *rerun;
    const FollowOptions *options;
    Arena arena, next; /* the second is for the dump that is being read */
    Steps steps;
    PassNames names;
    Str latest_text;      /* lives as long as the latest module */
    const char *obstacle; /* why the latest dump gave no module, or NULL */
    StrMap optimized;     /* from the name of a module to its last text, a Str */
    bool met_trouble;
} Follower;

/* Under make -j the other compilers want their cores. Lockstep and its own compiler count as running. */
static uint32_t idle_core_count(void) {
    uint32_t cores = core_count();
    char line[128];
    FILE *load = fopen("/proc/loadavg", "re");
    const char *slash = load && fgets(line, sizeof line, load) ? strchr(line, '/') : NULL;
    if (load) fclose(load);
    while (slash && slash > line && slash[-1] != ' ') slash--;
    unsigned long running = slash ? strtoul(slash, NULL, 10) : 0;
    return running <= 2 ? cores : running - 2 < cores ? cores - (uint32_t)(running - 2) : 1;
}

static void give_up(Follower *f, const char *part, const char *reason) {
    f->met_trouble = true;
    steps_add_unseen(&f->steps, (Change){.pass = part, .scope = WHOLE_MODULE}, reason);
}

static const Module *read_step(Follower *f, Str text, uint32_t step) {
    Arena *arena = &f->next;
    const char *folder = f->options->steps_folder;
    const char *path = step_path(arena, folder, step);
    Diag failure = {.arena = arena};
    if (folder && !file_write(arena, path, text, &failure)) {
        if (!f->steps.checker->has_lost_a_file) print_message(failure.message);
        f->steps.checker->has_lost_a_file = true;
        failure.message = NULL;
    }
    const Source *source = source_from_bytes(arena, path, text, &failure);
    const Module *module = source ? module_read(arena, source, &failure) : NULL;
    f->obstacle =
        module ? NULL : arena_printf(&f->arena, "the module cannot be read: %s", diag_reason(&failure));
    if (module) f->latest_text = text;
    return module;
}

/* Goes on from this module, which lives in `next`, as from a first one. It takes a number of its own. */
static void start_from(Follower *f, Str text) {
    f->steps.count += f->steps.latest != NULL;
    const Module *module = read_step(f, text, f->steps.count);
    if (module) steps_resume(&f->steps, &f->next, module);
}

static void step_to(Follower *f, Str text, Change change) {
    if (!f->obstacle && str_equal(text, f->latest_text)) return;
    const char *earlier_obstacle = f->obstacle;
    const Module *module = read_step(f, text, f->steps.count + 1);
    if (f->options->workers) *f->options->workers = idle_core_count();
    change.excuse = pass_excuse(change.pass);
    if (module && !earlier_obstacle) {
        steps_add(&f->steps, &f->next, module, change);
        return;
    }
    steps_add_unseen(&f->steps, change, module ? earlier_obstacle : f->obstacle);
    if (module) steps_resume(&f->steps, &f->next, module);
}

static void leave_out(Follower *f, const PassRuns *runs, const char *reason) {
    FOR_EACH (run, runs)
        steps_add_unseen(&f->steps,
                         (Change){.pass = pass_name_of(&f->names, run->class_name), .scope = run->scope},
                         reason);
}

static void end_pipeline(Follower *f) {
    if (!f->steps.latest || f->obstacle) return;
    steps_end_chain(&f->steps);
    Str *text = NEW(&f->arena, Str);
    *text = str_copy(&f->arena, f->latest_text);
    strmap_put(&f->arena, &f->optimized, dump_module_name(*text), text);
}

static void take_dump(Follower *f, const Dump *dump) {
    if (dump->is_first) end_pipeline(f);
    if (dump->follows_gap)
        leave_out(f, &dump->runs, "the module is too large to print around every step; see --dump-limit");
    if (dump->is_first || dump->follows_gap || (!f->steps.latest && !f->obstacle))
        start_from(f, dump->text);
    else
        step_to(f, dump->text,
                (Change){.pass = pass_names_of_runs(&f->names, &f->next, &dump->runs),
                         .scope = dump_scope(dump)});
}

static void follow_optimizer(Follower *f) {
    Arena *arena = &f->arena;
    Invocation invocation = rerun_prepare(arena, f->rerun, FIRST_BACK_END_PASS);
    Survey survey =
        survey_take(arena, &invocation, (SurveyChoice){f->options->pairing, f->options->max_dump_bytes});
    if (!survey.pipelines.count) dumps_add_flags(arena, &invocation);
    folder_empty(f->rerun->folder);
    Diag failure = {.arena = arena};
    Tool tool;
    if (tool_start(arena, &tool, &invocation.words, invocation.input, &failure)) {
        SurveyReader reader = {.survey = &survey, .plain = {.stream = tool.messages, .is_silent = true}};
        for (Dump dump; survey_next_dump(&reader, &f->next, &dump); arena_reset(&f->next))
            take_dump(f, &dump);
        PassRuns last = survey_last_dump(&reader, arena, STR("")).runs;
        leave_out(f, &last, "the compiler printed no module after it");
        end_pipeline(f);
        dumps_close(&reader.plain);
        Str output;
        if (tool_finish(arena, &tool, &output, &failure) && reader.has_strayed)
            diag_fail(&failure, "the compiler ran other passes when it was run again");
    }
    if (failure.message) give_up(f, "the optimizer", diag_reason(&failure));
    survey_close(arena, &survey);
}

static void follow_back_end(Follower *f) {
    static const StrMap each_function_alone = {0};
    Diag failure = {.arena = &f->arena};
    Stages stages = {0};
    if (!back_end_stages(&f->arena, f->rerun, &stages, &failure))
        give_up(f, "the back end", diag_reason(&failure));
    if (!stages.count) return;
    StrMap followed = {0};
    FOR_EACH (final, &stages.items[stages.count - 1].modules) {
        Str name = dump_module_name(*final);
        const Str *start = strmap_get(&f->optimized, name);
        if (strmap_get(&followed, name)) continue;
        strmap_put(&f->arena, &followed, name, f);
        if (!start) {
            if (strstr(final->data, "\ndefine "))
                steps_add_unseen(&f->steps, (Change){.pass = "the back end", .scope = WHOLE_MODULE},
                                 "the optimizer printed no module to start from");
            continue;
        }
        if (f->obstacle || !str_equal(*start, f->latest_text)) start_from(f, *start);
        FOR_EACH (stage, &stages)
            FOR_EACH (module, &stage->modules)
                if (str_equal(dump_module_name(*module), name))
                    step_to(f, *module, (Change){.pass = stage->name, .changed = &each_function_alone});
    }
}

Followed compilation_follow(const Rerun *rerun, const FollowOptions *options, Checker *checker) {
    Follower f = {.rerun = rerun,
                  .options = options,
                  .steps = {.checker = checker, .pairing = options->pairing, .may_know_globals = true}};
    f.names.arena = &f.arena;
    checker->always_forks = true;
    follow_optimizer(&f);
    follow_back_end(&f);
    if (rerun->compilation->optimizes_at_link_time)
        steps_add_unseen(&f.steps, (Change){.pass = "the linker", .scope = WHOLE_MODULE},
                         "the passes that run at link time are not checked");
    steps_finish(&f.steps);
    arena_free(&f.next);
    arena_free(&f.arena);
    return (Followed){f.steps.count, f.met_trouble};
}

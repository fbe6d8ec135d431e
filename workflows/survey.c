#include "workflows/survey.h"

#include "workflows/survey_reader.h"

#include <stdlib.h>

#define PRINT_BEFORE "-print-before-pass-number="

enum {
    MAX_FLAG_BYTES = 64 << 10, /* the kernel limits one word of a command, and all of them */
    MAX_DUMPS = 100000,
    STRETCH = 32, /* of changes that are kept or left out together, since neighbours share a dump */
};

typedef struct {
    Arena *arena;
    Survey *survey;
    SurveyedPipeline *pipeline; /* the latest */
    Text idle_line;             /* that says so of the latest pass */
    bool is_in_first_module;
} Surveyor;

static bool note_run(Surveyor *s, const char *line) {
    const char *name = "";
    unsigned long number = started_pass(line, &name);
    const char *on = strstr(name, " on ");
    if (!on || (number != 1 && (!s->pipeline || number != s->pipeline->runs.count + 1UL))) return false;
    if (number == 1) {
        VEC_PUSH(s->arena, &s->survey->pipelines, (SurveyedPipeline){.module = STR("")});
        s->pipeline = &s->survey->pipelines.items[s->survey->pipelines.count - 1];
    }
    const char *scope = on + strlen(" on ");
    PassRun run = {str_copy(s->arena, (Str){name, (size_t)(on - name)}).data,
                   str_copy(s->arena, (Str){scope, strcspn(scope, "\n")})};
    VEC_PUSH(s->arena, &s->pipeline->runs, (SurveyedRun){.run = run});
    s->idle_line.size = 0;
    text_printf(&s->idle_line, "*** IR Dump After %s on %s omitted because no change ***\n", run.class_name,
                run.scope.data);
    return true;
}

static void note_line(Surveyor *s, Str line) {
    if (note_run(s, line.data) || !s->pipeline) return;
    if (str_starts_with(line, STR("*** IR "))) {
        s->is_in_first_module = str_equal(line, STR("*** IR Dump At Start ***\n"));
        if (str_equal(line, text_str(&s->idle_line)))
            s->pipeline->runs.items[s->pipeline->runs.count - 1].is_idle = true;
    } else if (s->is_in_first_module) {
        if (!s->pipeline->module_bytes) s->pipeline->module = str_copy(s->arena, dump_module_name(line));
        s->pipeline->module_bytes += line.size;
    }
}

/* The second run reports any failure. */
static void run_survey(Arena *arena, const Invocation *invocation, Survey *survey) {
    static const char *const flags[] = {
        "-print-changed", "-print-pass-numbers",
        "-print-loop-func-scope",        /* a loop alone takes quadratic time to print */
        "-print-before-pass-number=0,0", /* prints nothing, and is refused by a release that takes no list */
    };
    Invocation first = invocation_copy(arena, invocation);
    for (size_t i = 0; i < COUNT_OF(flags); i++) invocation_add_llvm_flag(arena, &first, flags[i]);
    Diag ignored = {.arena = arena};
    Tool tool;
    if (!tool_start(arena, &tool, &first.words, first.input, &ignored)) return;
    Surveyor surveyor = {.arena = arena, .survey = survey, .idle_line.arena = arena};
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t size; (size = getline(&line, &capacity, tool.messages)) > 0;)
        note_line(&surveyor, (Str){line, (size_t)size});
    free(line);
    tool_abandon(arena, &tool);
}

static bool is_kept(const SurveyedRun *run) { return !run->is_idle && !run->is_left_out; }

static void leave_out_changes(Survey *survey, SurveyChoice choice) {
    double bytes = 0, changes = 0;
    FOR_EACH (pipeline, &survey->pipelines)
        FOR_EACH (run, &pipeline->runs) {
            run->is_left_out = choice.pairing && !pairing_meets_scope(choice.pairing, run->run.scope);
            changes += is_kept(run);
            bytes += is_kept(run) ? (double)pipeline->module_bytes : 0;
        }
    if (!choice.max_bytes || (bytes <= (double)choice.max_bytes && 2 * changes <= MAX_DUMPS)) return;
    double share = (double)choice.max_bytes / bytes, credit = 0;
    if (2 * changes * share > MAX_DUMPS) share = MAX_DUMPS / (2 * changes);
    uint32_t seen = 0;
    bool keeps = false;
    FOR_EACH (pipeline, &survey->pipelines)
        FOR_EACH (run, &pipeline->runs) {
            if (!is_kept(run)) continue;
            if (seen++ % STRETCH == 0) {
                credit += share;
                keeps = credit >= 1;
                credit -= keeps;
            }
            run->is_left_out = !keeps;
        }
}

/* Only dumps before passes are asked for: those after them lose count when one pass runs others. */
static void choose_dumps(SurveyedPipeline *pipeline, bool shows_its_end) {
    bool follows_change = true;
    bool is_stale = false; /* the module may have changed since the last dump */
    FOR_EACH (run, &pipeline->runs) {
        run->follows_dump = follows_change || (is_stale && is_kept(run));
        /* A call-graph pass may change functions that the survey did not print. */
        is_stale = (is_stale && !run->follows_dump) || run->run.scope.data[0] == '(' ||
                   (run->is_left_out && !run->is_idle);
        follows_change = is_kept(run);
    }
    if (!shows_its_end) pipeline->runs.items[pipeline->runs.count - 1].follows_dump = true;
}

/* One list serves all the pipelines. */
static bool add_dump_numbers(Arena *arena, const Survey *survey, Invocation *invocation) {
    Text flag = {.arena = arena};
    bool has_more = true;
    for (uint32_t i = 0, count = 0; has_more; i++) {
        bool is_wanted = has_more = false;
        FOR_EACH (pipeline, &survey->pipelines) {
            has_more |= i < pipeline->runs.count;
            is_wanted |= i < pipeline->runs.count && pipeline->runs.items[i].follows_dump;
        }
        if (!is_wanted) continue;
        if (++count > MAX_DUMPS) return false;
        if (flag.size > MAX_FLAG_BYTES) {
            invocation_add_llvm_flag(arena, invocation, flag.data);
            flag = (Text){.arena = arena};
        }
        text_printf(&flag, "%s%u", flag.size ? "," : PRINT_BEFORE, i + 1);
    }
    invocation_add_llvm_flag(arena, invocation, flag.data);
    return true;
}

Survey survey_take(Arena *arena, Invocation *invocation, SurveyChoice choice) {
    Survey survey = {0};
    /* The user's own dumps would end up in our folder, or ours in theirs. */
    FOR_EACH (word, &invocation->words)
        if (llvm_flag_steers_dumps(*word)) return survey;
    run_survey(arena, invocation, &survey);
    leave_out_changes(&survey, choice);
    FOR_EACH (pipeline, &survey.pipelines) choose_dumps(pipeline, invocation->host == HOST_OPT);
    Invocation second = invocation_copy(arena, invocation);
    if (survey.pipelines.count && add_dump_numbers(arena, &survey, &second))
        survey.folder = temporary_folder_make(arena);
    if (!survey.folder.path) return (Survey){0};
    invocation_add_llvm_flag(arena, &second, "-print-module-scope");
    invocation_add_llvm_flag(arena, &second, "-print-pass-numbers");
    invocation_add_llvm_flag(arena, &second,
                             arena_printf(arena, "-ir-dump-directory=%s", survey.folder.path));
    *invocation = second;
    return survey;
}

void survey_close(Arena *arena, Survey *survey) { temporary_folder_remove(arena, &survey->folder); }

/* Runs the user's opt on each input of a report, with the passes that the report names. */
#include "ir/read.h"
#include "workflows/files.h"
#include "workflows/json.h"
#include "workflows/report/inquiry.h"
#include "workflows/stock_opt.h"

#include <errno.h>
#include <unistd.h>

enum { MAX_RERUNS = 32, MAX_DROPPED_NOTES = 32, LINES_OF_A_FAILURE = 4 };

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
    if (!text) return NULL;
    Text out = {.arena = arena};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        text_printf(&out, "%.*s%s", (int)(found - text), text, new);
    text_add(&out, str_of(text));
    return text_str(&out).data;
}

/* Without the quotation marks. */
static const char *as_in_json(Arena *arena, const char *text) {
    Text line = {.arena = arena};
    json_add_line(&line, json_pack("[o]", json_of_text(arena, text)));
    return str_copy(arena, (Str){line.data + strlen("[\""), line.size - strlen("[\"\"]\n")}).data;
}

typedef struct {
    const RerunInput *input;
    Remarks remarks;
    const Module *module;
    Words flags;
    const char *label, *opened_as;
    Text relayed;
} Rerun;

/* opt reads the module from a file in memory, whose name gives way to the report's in each verdict. */
static bool run_opt(Inquiry *inquiry, Rerun *rerun, Diag *diag) {
    int file = file_holding(rerun->module->source->text);
    bool is_written = file >= 0;
    if (!is_written) diag_fail(diag, "cannot hand the input to opt: %s", strerror(errno));
    rerun->opened_as = arena_printf(inquiry->arena, "/dev/fd/%d", file);
    StockOpt opt = {.program = inquiry->request->program,
                    .flags = rerun->flags,
                    .input_path = rerun->opened_as,
                    .pairing = &(Pairing){0}};
    Checker relay = report_relay(inquiry, &rerun->relayed);
    bool has_run =
        is_written && stock_opt_run(inquiry->arena, &opt, &relay, &(OptResult){0}, diag) == STATUS_OK;
    if (file >= 0) close(file);
    if (!has_run || rerun->relayed.size || rerun->input->output) return has_run;
    /* The report has no output, and opt's is the input. That is a pair too. */
    rerun->label = arena_printf(inquiry->arena, "%s, which changed nothing", rerun->label);
    Jobs jobs = {0};
    FOR_EACH (function, &rerun->module->functions)
        if (function_is_defined(*function))
            VEC_PUSH(inquiry->arena, &jobs,
                     (Job){.subject = &(*function)->global, .source = *function, .target = *function});
    checker_run(&relay, &jobs);
    return true;
}

static const char *first_lines(Arena *arena, const char *message) {
    Str rest = str_of(message);
    if (scan_starts(rest, "lockstep: error: ")) rest = str_after(rest, strlen("lockstep: error: "));
    const char *start = rest.data;
    for (int i = 0; i < LINES_OF_A_FAILURE; i++) scan_take(&rest, '\n');
    return str_copy(arena, scan_trim_end((Str){start, (size_t)(rest.data - start)})).data;
}

static void rerun_with(Inquiry *inquiry, Rerun rerun, const char *shown) {
    Arena *arena = inquiry->arena;
    const char *program = inquiry->request->program, *path = rerun.module->source->path;
    const char *place =
        report_show_line(arena, rerun.input->functions.items[0]->lines, inquiry->document.path);
    rerun.label = arena_printf(arena, "%s, rerun with %s", place, program);
    rerun.relayed = (Text){.arena = arena};
    report_tell(inquiry, "%s: running %s%s", place, program, shown);
    Diag failure = {.arena = arena};
    bool has_run = run_opt(inquiry, &rerun, &failure), is_proved = true;
    const char *culprit = NULL;
    Str bytes = text_str(&rerun.relayed);
    for (Record record; bytes.size && record_decode(&bytes, &record);) {
        record.label = rerun.label;
        record.detail = replaced(arena, record.detail, rerun.opened_as, path);
        record.body = replaced(arena, record.body, rerun.opened_as, path);
        record.json = replaced(arena, record.json, rerun.opened_as, as_in_json(arena, path));
        is_proved &= record.outcome == OUTCOME_VALID;
        if (!culprit && record.outcome == OUTCOME_INVALID)
            culprit =
                arena_printf(arena, "%s miscompiles %s", record.pass ? record.pass : "it", record.shown);
        report_deliver(inquiry, &record, &rerun.remarks);
    }
    if (!has_run && !inquiry->first_error)
        inquiry->first_error = replaced(arena, failure.message, rerun.opened_as, path);
    if (culprit)
        report_conclude(inquiry, "%s %s the bug: %s (%s)", program,
                        rerun.input->shows_a_bug ? "still has" : "has", culprit, place);
    else if (!has_run)
        report_conclude(inquiry, "the rerun on %s did not finish: %s", place,
                        first_lines(arena, replaced(arena, failure.message, rerun.opened_as, path)));
    else if (!is_proved)
        report_conclude(inquiry, "%s shows no miscompile on %s, but not every step is proved", program,
                        place);
    else
        report_conclude(inquiry, "%s does not miscompile the input at %s%s", program, place,
                        rerun.input->shows_a_bug ? "; the output in the report is wrong all the same" : "");
}

/* The report's own, or else one for the pass that its log or its title names. */
static OptCommands commands_of(Inquiry *inquiry, const RerunInput *input) {
    Arena *arena = inquiry->arena;
    OptCommands commands = report_commands_for(inquiry, input->functions.items[0], input->output);
    const char *passes = report_flag_value(&inquiry->request->flags, "-passes=");
    const char *logged = input->pass.size ? report_pipeline_of(arena, input->pass) : NULL;
    if (commands.count && !passes && !logged) return commands;
    OptCommand command = commands.count ? commands.items[0] : (OptCommand){0};
    command.flags.passes = passes ? passes : logged ? logged : inquiry->title_passes;
    commands = (OptCommands){0};
    if (command.flags.passes) VEC_PUSH(arena, &commands, command);
    return commands;
}

static bool read_input(Inquiry *inquiry, Rerun *rerun) {
    const Snippet *snippet = rerun->input->functions.items[0]->snippet;
    Mender mender = {.remarks = &rerun->remarks, .snippets = &inquiry->snippets, .work = &inquiry->work};
    const Source *source = report_mend(&mender, &rerun->input->functions,
                                       rerun->input->output ? rerun->input->output->snippet : snippet, true);
    Diag diag = {.arena = inquiry->arena};
    rerun->module = source ? module_read(inquiry->arena, source, &diag) : NULL;
    if (rerun->module) return true;
    if (!source)
        diag_fail(&diag, "the input cannot be run: %s",
                  rerun->remarks.obstacle ? rerun->remarks.obstacle : "it is too large");
    if (!inquiry->first_error) inquiry->first_error = diag.message;
    if (inquiry->checker->job_count)
        report_tell(inquiry, "not rerun: %s", first_lines(inquiry->arena, diag.message));
    return false;
}

bool report_rerun(Inquiry *inquiry, Diag *diag) {
    Arena *arena = inquiry->arena;
    uint32_t dropped_count = 0;
    FOR_EACH (command, &inquiry->commands)
        FOR_EACH (word, &command->flags.dropped)
            if (dropped_count++ < MAX_DROPPED_NOTES)
                report_tell(inquiry,
                            "%s: dropped '%.80s' from the command, as it is not known to be harmless",
                            report_show_line(arena, command->line, inquiry->document.path), *word);
    RerunInputs inputs = report_find_inputs(inquiry);
    const char *triple = report_flag_value(&inquiry->request->flags, "-mtriple=");
    IntMap done = {0};
    FOR_EACH (input, &inputs) {
        OptCommands commands = commands_of(inquiry, *input);
        if (!commands.count && inquiry->matches.pairs.count)
            report_tell(inquiry, "nothing to rerun: the report names no pass; give --passes");
        Rerun rerun = {.input = *input, .remarks = (*input)->remarks};
        bool is_read = commands.count && read_input(inquiry, &rerun);
        if (!report_is_within_work(inquiry, diag)) return false;
        for (uint32_t i = 0; is_read && i < commands.count; i++) {
            rerun.flags = (Words){0};
            FOR_EACH (flag, &commands.items[i].flags.flags)
                if (!triple || !scan_starts(str_of(*flag), "-mtriple=")) VEC_PUSH(arena, &rerun.flags, *flag);
            if (triple) VEC_PUSH(arena, &rerun.flags, arena_printf(arena, "-mtriple=%s", triple));
            VEC_PUSH(arena, &rerun.flags, arena_printf(arena, "-passes=%s", commands.items[i].flags.passes));
            Text shown = {.arena = arena};
            FOR_EACH (flag, &rerun.flags) text_printf(&shown, strpbrk(*flag, "<(;") ? " '%s'" : " %s", *flag);
            uint64_t key = hash_bytes(shown.data, shown.size);
            FOR_EACH (function, &(*input)->functions) key = hash_combine(key, (*function)->hash);
            if (intmap_get(&done, key)) continue;
            if (done.count == MAX_RERUNS)
                return report_tell(inquiry, "only the first %d reruns are made", MAX_RERUNS), true;
            intmap_put(arena, &done, key, 1);
            rerun_with(inquiry, rerun, shown.data);
        }
    }
    return true;
}

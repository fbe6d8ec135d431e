#include "workflows/stock_opt.h"

#include "workflows/dumps.h"
#include "workflows/files.h"
#include "workflows/load.h"
#include "workflows/numbering.h"
#include "workflows/pass_names.h"
#include "workflows/survey.h"

/* Below this, printing the module around every pass costs less than running opt twice. */
enum { SURVEY_FROM_BYTES = 4 << 10 };

typedef struct {
    const StockOpt *opt;
    Arena *arena;
    Diag *diag;
    Survey survey;
    Steps steps;
    PassNames names;
    Str latest_text;
    Arena next; /* for the dump that is being read */
} Session;

static const char *name_passes(Session *session, const Words *classes) {
    Text name = {.arena = &session->next};
    FOR_EACH (class_name, classes)
        text_printf(&name, "%s%s", name.size ? " or " : "", pass_name_of(&session->names, *class_name));
    return name.size ? name.data : "an unnamed pass";
}

static Status take_dump(Session *session, const Dump *dump) {
    Steps *steps = &session->steps;
    Arena *arena = &session->next;
    if (steps->latest && str_equal(dump->text, session->latest_text)) return STATUS_OK;
    uint32_t step = steps->latest ? steps->count + 1 : 0;
    const char *folder = session->opt->steps_folder,
               *pass = step ? name_passes(session, &dump->classes) : "parse";
    const char *path =
        folder ? arena_printf(arena, "%s/step-%u.ll", folder, step) : arena_printf(arena, "<step %u>", step);
    if (folder && !file_write(arena, path, dump->text, session->diag)) return STATUS_BAD_INPUT;
    Diag failure = {.arena = arena};
    const Source *source = source_from_bytes(arena, path, dump->text, &failure);
    const Module *module = source ? module_read(arena, source, &failure) : NULL;
    if (!module) {
        print_message(failure.message);
        diag_fail(session->diag, "cannot read the module that %s gave after %s (step %u)",
                  session->opt->program, pass, step);
        return STATUS_OUR_FAULT;
    }
    session->latest_text = dump->text;
    if (step)
        steps_add(steps, arena, module, (Change){.pass = pass, .scope = dump->scope});
    else
        steps_start(steps, arena, module_retargeted(session->arena, steps->input, module), module);
    return STATUS_OK;
}

static bool next_dump(Session *session, DumpReader *reader, Dump *dump) {
    return session->survey.runs.count
               ? survey_next_dump(&session->survey, reader->stream, &session->next, dump)
               : dumps_next(reader, &session->next, dump);
}

static Status follow_tool(Session *session, Tool *tool, Str *output) {
    DumpReader reader = {.stream = tool->messages};
    Status status = STATUS_OK;
    for (Dump dump; status == STATUS_OK && next_dump(session, &reader, &dump); arena_reset(&session->next))
        status = take_dump(session, &dump);
    if (status != STATUS_OK)
        tool_abandon(session->arena, tool);
    else if (!tool_finish(session->arena, tool, output, session->diag))
        status = STATUS_BAD_INPUT;
    else if (!str_starts_with(*output, STR("; ModuleID"))) {
        diag_fail(session->diag, "%s wrote no module; is it LLVM's opt, and do its flags let it?",
                  tool->name);
        status = STATUS_BAD_INPUT;
    } else {
        /* What is written out is the end of the chain, whatever the dumps left out. */
        if (!session->steps.latest)
            steps_start(&session->steps, &session->next, session->steps.input, session->steps.input);
        Dump last = survey_last_dump(&session->survey, &session->next, *output);
        if (!session->survey.runs.count) last.classes = reader.unreported;
        status = take_dump(session, &last);
    }
    dumps_close(&reader);
    return status;
}

static bool defines_a_function(const Module *module, Diag *diag) {
    FOR_EACH (function, &module->functions)
        if (function_is_defined(*function)) return true;
    return diag_fail(diag, "nothing to check: '%s' defines no function", module->source->path);
}

static Words command_for(Arena *arena, const StockOpt *opt, const Input *input) {
    Words command = {0};
    VEC_PUSH(arena, &command, opt->program);
    VEC_PUSH(arena, &command, "-S");
    FOR_EACH (flag, &opt->flags) VEC_PUSH(arena, &command, *flag);
    /* By its path if that is the same, since the path goes into the output. opt expands one that starts with
     * @. */
    bool needs_folder = opt->input_path[0] == '-' || opt->input_path[0] == '@';
    const char *path = arena_printf(arena, "%s%s", needs_folder ? "./" : "", opt->input_path);
    VEC_PUSH(arena, &command, input->is_as_on_disk ? path : "-");
    return command;
}

/* Gives the numbered globals names, so that they can be followed from step to step. */
static void pin_numbers(Arena *arena, Input *input) {
    Source *source = NEW(arena, Source);
    *source = (Source){input->module->source->path, numbering_pinned(arena, input->module)};
    Diag ignored = {.arena = arena};
    const Module *module = source->text.size ? module_read(arena, source, &ignored) : NULL;
    if (module) *input = (Input){.module = module, .for_tools = source->text};
}

Status stock_opt_run(Arena *arena, const StockOpt *opt, Checker *checker, OptResult *result, Diag *diag) {
    Input input;
    if (!input_load(arena, opt->input_path, opt->program, &input, diag) ||
        !defines_a_function(input.module, diag) || !pairing_fits(opt->pairing, input.module, diag) ||
        (opt->steps_folder && !folder_make(arena, opt->steps_folder, diag)))
        return STATUS_BAD_INPUT;
    const Module *as_written = input.module;
    pin_numbers(arena, &input);
    Words command = command_for(arena, opt, &input);
    Str piped = input.is_as_on_disk ? STR("") : input.for_tools;
    Survey survey = {0};
    if (input.module->source->text.size >= SURVEY_FROM_BYTES) survey = survey_take(arena, &command, piped);
    if (!survey.runs.count) dumps_add_flags(arena, &command);
    Tool tool;
    Session session = {.opt = opt,
                       .arena = arena,
                       .diag = diag,
                       .survey = survey,
                       .steps = {.checker = checker, .pairing = opt->pairing, .input = input.module},
                       .names = {.arena = arena, .command = &command}};
    Status status = tool_start(arena, &tool, &command, piped, diag)
                        ? follow_tool(&session, &tool, &result->output)
                        : STATUS_BAD_INPUT;
    survey_close(arena, &session.survey);
    result->step_count = session.steps.count;
    if (status == STATUS_OK && input.module != as_written)
        result->output = numbering_released(arena, as_written, session.steps.latest);
    steps_finish(&session.steps);
    arena_free(&session.next);
    return status;
}

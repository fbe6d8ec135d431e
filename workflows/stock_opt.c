#include "workflows/stock_opt.h"

#include "semantics/structure/identical.h"
#include "workflows/dumps.h"
#include "workflows/files.h"
#include "workflows/load.h"
#include "workflows/numbering.h"
#include "workflows/pass_names.h"
#include "workflows/survey_reader.h"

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

/* opt writes -mcpu and -mattr into each function as it reads it, which is the user's choice and no step. */
static const Module *with_processor_of(Arena *arena, const Module *input, const Module *first) {
    static const char *const keys[] = {"target-cpu", "target-features"};
    Module *copy = NULL;
    FOR_EACH (function, &first->functions)
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            const Attr *attr = attrs_find_string(&(*function)->global.attrs, str_of(keys[i]));
            const Global *own = attr ? module_find(input, (*function)->global.value.name) : NULL;
            if (!own || has_alike(&own->attrs, attr)) continue;
            if (!copy)
                copy = module_read_for_triple(arena, input->source, input->triple, &(Diag){.arena = arena});
            if (!copy) return input;
            attrs_put(
                arena, &copy->globals.items[own->value.index]->attrs,
                (Attr){.kind = ATTR_STRING, .key = str_of(keys[i]), .value = str_copy(arena, attr->value)});
        }
    return copy ? copy : input;
}

static Status take_dump(Session *session, const Dump *dump) {
    Steps *steps = &session->steps;
    Arena *arena = &session->next;
    if (steps->latest && str_equal(dump->text, session->latest_text)) return STATUS_OK;
    uint32_t step = steps->latest ? steps->count + 1 : 0;
    const char *folder = session->opt->steps_folder,
               *pass = step ? pass_names_of_runs(&session->names, arena, &dump->runs) : "parse";
    const char *path = step_path(arena, folder, step);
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
        steps_add(steps, arena, module, (Change){.pass = pass, .scope = dump_scope(dump)});
    else
        steps_start(steps, arena,
                    with_processor_of(session->arena, module_retargeted(session->arena, steps->input, module),
                                      module),
                    module);
    return STATUS_OK;
}

static Status follow_tool(Session *session, Tool *tool, Str *output) {
    SurveyReader reader = {.survey = &session->survey, .plain.stream = tool->messages};
    Status status = STATUS_OK;
    for (Dump dump; status == STATUS_OK && survey_next_dump(&reader, &session->next, &dump);
         arena_reset(&session->next))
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
        Dump last = survey_last_dump(&reader, &session->next, *output);
        status = take_dump(session, &last);
    }
    dumps_close(&reader.plain);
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

/* GlobalsAA tells the passes on one function of all the uses of a variable. The default pipelines ask for it.
 */
static bool may_analyse_globals(const Words *flags) {
    FOR_EACH (flag, flags)
        if ((*flag)[strspn(*flag, "-")] == 'O' || strstr(*flag, "<O") || strstr(*flag, "globals-aa") ||
            strstr(*flag, "globalsaa"))
            return true;
    return false;
}

Status stock_opt_run(Arena *arena, const StockOpt *opt, Checker *checker, OptResult *result, Diag *diag) {
    Input input;
    if (!input_load(arena, opt->input_path, opt->program, &input, diag) ||
        !defines_a_function(input.module, diag) || !pairing_fits(opt->pairing, input.module, diag) ||
        (opt->steps_folder && !folder_make(arena, opt->steps_folder, diag)))
        return STATUS_BAD_INPUT;
    const Module *as_written = input.module;
    pin_numbers(arena, &input);
    Invocation invocation = {HOST_OPT, command_for(arena, opt, &input),
                             input.is_as_on_disk ? STR("") : input.for_tools};
    Survey survey = {0};
    if (input.module->source->text.size >= SURVEY_FROM_BYTES)
        survey = survey_take(arena, &invocation, (SurveyChoice){0});
    if (!survey.pipelines.count) dumps_add_flags(arena, &invocation);
    Tool tool;
    Session session = {.opt = opt,
                       .arena = arena,
                       .diag = diag,
                       .survey = survey,
                       .steps = {.checker = checker,
                                 .pairing = opt->pairing,
                                 .input = input.module,
                                 .opt_flags = &opt->flags,
                                 .may_know_globals = may_analyse_globals(&opt->flags)},
                       .names = {.arena = arena, .command = &invocation.words}};
    Status status = tool_start(arena, &tool, &invocation.words, invocation.input, diag)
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

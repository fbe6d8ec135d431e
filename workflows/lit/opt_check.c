#include "workflows/display.h"
#include "workflows/filecheck/scan.h"
#include "workflows/files.h"
#include "workflows/lit/llc_call.h"
#include "workflows/load.h"
#include "workflows/stock_opt.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* A check in a process of its own, which can take the command's folder and environment. */
typedef struct {
    Arena *arena;
    const OptChecks *checks;
    const OptCall *call;
    const char *input;
    CheckSettings settings;
    Checker checker;
    Text relay;
} Check;

static void prepare(Check *check) {
    const LitContext *context = check->checks->context;
    check->settings = *context->checker->settings;
    check->settings.workers = context->check_workers;
    check->relay = (Text){.arena = check->arena};
    check->checker = (Checker){.arena = check->arena,
                               .settings = &check->settings,
                               .relay = &check->relay,
                               .baseline = context->checker->baseline,
                               .unit = check->checks->test};
}

static void give_up(Check *check, const char *reason) {
    Steps steps = {.checker = &check->checker, .pairing = &(Pairing){0}};
    steps_add_unseen(&steps, (Change){.pass = lit_tool_is_llc(check->call->tool.kind) ? "llc" : "opt"},
                     reason);
    steps_finish(&steps);
}

/* Leaves in `pairing` the functions of --func that the module defines. False if there is nothing to check. */
static bool has_work(Arena *arena, const Module *module, const Pairing *wanted, Pairing *pairing) {
    bool is_any_wanted = false;
    FOR_EACH (function, &module->functions) {
        Str name = (*function)->global.value.name;
        if (!function_is_defined(*function) || !pairing_selects(wanted, name)) continue;
        is_any_wanted = true;
        if (wanted->only.count) VEC_PUSH(arena, &pairing->only, str_copy(arena, name).data);
    }
    return is_any_wanted;
}

/* Where the steps cannot be told apart, as when a pass writes between opt's dumps, they are checked as one.
 */
static Status check_as_one_step(Check *check, const StockOpt *opt, const Input *input, Diag *diag) {
    Arena *arena = check->arena;
    Words command = {0};
    VEC_PUSH(arena, &command, opt->program);
    VEC_PUSH(arena, &command, "-S");
    FOR_EACH (flag, &opt->flags) VEC_PUSH(arena, &command, *flag);
    Str output;
    if (!tool_run(arena, &command, input->for_tools, &output, diag)) return STATUS_BAD_INPUT;
    scan_cut(&output, scan_find(output, "; ModuleID"));
    if (!output.size) diag_fail(diag, "%s wrote no module", opt->program);
    const Source *source = output.size ? source_from_bytes(arena, "<output>", output, diag) : NULL;
    const Module *after = source ? module_read(arena, source, diag) : NULL;
    if (!after) return STATUS_BAD_INPUT;
    Steps steps = {.checker = &check->checker,
                   .pairing = opt->pairing,
                   .input = input->module,
                   .opt_flags = &opt->flags};
    steps_resume(&steps, &(Arena){0}, module_retargeted(arena, input->module, after));
    steps_add(&steps, &(Arena){0}, after, (Change){.pass = "opt"});
    steps_finish(&steps);
    return STATUS_OK;
}

static Status run_stock_passes(Check *check, const Input *input, const Pairing *pairing, Diag *diag) {
    const OptCall *call = check->call;
    StockOpt opt = {
        .program = call->tool.program, .flags = call->flags, .input_path = check->input, .pairing = pairing};
    Status status =
        stock_opt_run(check->arena, &opt, &check->checker, &(OptResult){0}, &(Diag){.arena = check->arena});
    return status == STATUS_OK ? status : check_as_one_step(check, &opt, input, diag);
}

static Status run_passes(Check *check, Diag *diag) {
    const OptCall *call = check->call;
    const LitSuite *suite = check->checks->context->suite;
    bool is_stock = lit_tool_is_stock(call->tool.kind);
    Input input;
    Pairing pairing = {0};
    OptResult result = {0};
    if (!input_load(check->arena, check->input, is_stock ? call->tool.program : NULL, &input, diag))
        return STATUS_BAD_INPUT;
    if (!has_work(check->arena, input.module, suite->pairing, &pairing)) return STATUS_OK;
    if (lit_tool_is_llc(call->tool.kind))
        return llc_call_check(check->checks->context, call, check->input, &pairing, &check->checker, diag);
    if (is_stock) return run_stock_passes(check, &input, &pairing, diag);
    LitOwnPasses passes;
    if (!suite->choose_passes(check->arena, &call->flags, &passes, diag)) return STATUS_BAD_INPUT;
    if (passes.opt.skips_checks) {
        diag_fail(diag, "--no-validate is among its flags");
        return STATUS_BAD_INPUT;
    }
    if (pairing.only.count) passes.opt.pairing = &pairing;
    check->settings.on_invalid = passes.on_invalid;
    check->settings.on_unproved = passes.on_unproved;
    return own_opt_run(check->arena, &passes.opt, check->input, &check->checker, &result, diag);
}

static _Noreturn void check_in_child(Check *check, int verdicts, int messages) {
    Diag diag = {.arena = check->arena};
    dup2(messages, STDOUT_FILENO);
    dup2(messages, STDERR_FILENO);
    if (!lit_place_enter(&check->call->place)) diag_fail(&diag, "its folder is gone");
    if (diag.message || run_passes(check, &diag) != STATUS_OK)
        give_up(check, arena_printf(check->arena, "the command cannot be checked: %s",
                                    diag.message ? diag_reason(&diag) : "it could not be run again"));
    _exit(descriptor_write(verdicts, text_str(&check->relay)) ? 0 : STATUS_OUR_FAULT);
}

static Str take_contents(Arena *arena, int descriptor) {
    Str bytes = STR("");
    if (descriptor >= 0 && lseek(descriptor, 0, SEEK_SET) == 0)
        descriptor_read(arena, descriptor, "", &bytes, &(Diag){.arena = arena});
    close(descriptor);
    return bytes;
}

/* The test has heard what opt says. Only lockstep's own errors, such as a reproducer that it could not
 * write, are news. */
static void pass_on_errors(Arena *arena, Str messages) {
    for (; messages.size; scan_take(&messages, "\n")) {
        Str line = scan_until(&messages, "\n");
        if (str_starts_with(line, STR("lockstep: error: ")))
            print_message(arena_printf(arena, "%.*s\n", STR_ARG(line)));
    }
}

/* NULL, or how the process was lost. */
static const char *run_check(Check *check, Str *relayed) {
    int verdicts = memfd_create("verdicts", MFD_CLOEXEC), messages = memfd_create("messages", MFD_CLOEXEC);
    pid_t child = verdicts >= 0 && messages >= 0 ? process_fork() : -1;
    if (child == 0) check_in_child(check, verdicts, messages);
    const char *failure = child < 0 ? strerror(errno) : process_wait(check->arena, child);
    *relayed = take_contents(check->arena, verdicts);
    pass_on_errors(check->arena, take_contents(check->arena, messages));
    return failure;
}

static bool is_new(OptChecks *checks, const OptCall *call, Str input) {
    Text key = {.arena = checks->verdicts.arena};
    text_printf(&key, "%s%c%s%c", call->tool.program, '\0', call->place.folder, '\0');
    FOR_EACH (setting, &call->place.environment) text_printf(&key, "%s%c", *setting, '\0');
    /* A flag that names a file means what the file holds by now. */
    bool may_name_a_file = false;
    FOR_EACH (flag, &call->flags) {
        const char *equals = strchr(*flag, '='), *value = equals ? equals + 1 : *flag + 1;
        may_name_a_file |= value[0] && access(lit_place_path(key.arena, &call->place, value), F_OK) == 0;
        text_printf(&key, "%s%c", *flag, '\0');
    }
    text_add(&key, input);
    if (strmap_get(&checks->done, text_str(&key)) && !may_name_a_file) return false;
    strmap_put(key.arena, &checks->done, text_str(&key), checks);
    return true;
}

/* The original if it still holds the same, so that messages name the user's file. */
static const char *input_path(Arena *arena, const OptCall *call, Str input) {
    Str now;
    bool is_intact = call->origin && !str_starts_with(str_of(call->origin), STR("/dev/")) &&
                     file_read(arena, call->origin, &now, &(Diag){.arena = arena}) && str_equal(now, input);
    return is_intact ? call->origin : call->copy;
}

void opt_call_check(OptChecks *checks, const OptCall *call, uint32_t line) {
    Arena arena = {0};
    Check check = {.arena = &arena, .checks = checks, .call = call};
    Str input, relayed = {0};
    const char *failure = NULL;
    prepare(&check);
    if (!file_read(&arena, call->copy, &input, &(Diag){.arena = &arena})) {
        give_up(&check, "the command cannot be checked: its input is no plain file");
    } else if (is_new(checks, call, input)) {
        check.input = input_path(&arena, call, input);
        if (strcmp(check.input, checks->absolute_test) == 0) check.checker.unit = check.input;
        failure = run_check(&check, &relayed);
    }
    if (failure) give_up(&check, arena_printf(&arena, "the check was lost (%s)", failure));
    if (check.relay.size) relayed = text_str(&check.relay);
    for (Record record; relayed.size && record_decode(&relayed, &record);) {
        record.file = checks->test;
        record.label = arena_printf(&arena, "RUN at line %u", line);
        record.is_our_fault |= failure != NULL;
        record_encode(&checks->verdicts, &record);
    }
    unlink(call->copy);
    arena_free(&arena);
}

#include "cli/own_passes.h"

#include "workflows/json.h"
#include "workflows/lowering/jobs.h"
#include "workflows/suggest.h"

#define AS_INFO(name, spelling, effect) {spelling, LOWERING_STEP, effect},
static const FaultInfo generator_fault_info[BACKEND_FAULT_COUNT] = {BACKEND_FAULTS(AS_INFO)};
#undef AS_INFO

static bool has_word(const Words *words, const char *word) {
    FOR_EACH (listed, words)
        if (strcmp(*listed, word) == 0) return true;
    return false;
}

/* `pass` is NULL but for a fault. */
static void add_row(Text *out, const Format *format, const char *key, const char *name, const char *pass,
                    const char *description) {
    if (!format->is_json) {
        text_printf(out, "%-26s%s%s%s\n", name, pass ? pass : "", pass ? " " : "", description);
        return;
    }
    json_t *json = json_object();
    json_put(json, key, json_string(name));
    if (pass) json_put(json, "pass", json_string(pass));
    json_put(json, "description", json_string(description));
    json_add_line(out, json);
}

static void add_faults(Text *out, const Format *format, const FaultInfo *faults, size_t count) {
    for (const FaultInfo *fault = faults; fault < faults + count; fault++)
        add_row(out, format, "fault", fault->name, fault->pass, fault->effect);
}

bool own_passes_list(Arena *arena, const Options *options, bool has_generator) {
    const Format *format = &options->settings.format;
    Text out = {.arena = arena};
    if (!options->with && has_word(&options->forwarded, "-passes=list")) {
        for (size_t i = 0; i < pass_count; i++)
            add_row(&out, format, "pass", all_passes[i].name, NULL, all_passes[i].summary);
        for (uint32_t level = 1; level <= HIGHEST_LEVEL; level++)
            add_row(&out, format, "pipeline", arena_printf(arena, "-O%u", level), NULL,
                    pipeline_of_level(level));
    }
    if (has_word(&options->faults, "list")) {
        add_faults(&out, format, fault_info, FAULT_COUNT);
        if (has_generator) add_faults(&out, format, generator_fault_info, BACKEND_FAULT_COUNT);
    }
    fputs(text_str(&out).data, stdout);
    return out.size;
}

static bool add_passes(Arena *arena, const char *text, Pipeline *pipeline, Diag *diag) {
    PipelineError error = pipeline_parse(arena, text, pipeline);
    if (!error.problem) return true;
    Suggestion suggestion = {.word = error.word};
    for (size_t i = 0; error.is_unknown_pass && i < pass_count; i++)
        suggestion_consider(&suggestion, all_passes[i].name);
    const char *guess =
        suggestion.best ? arena_printf(arena, "did you mean '%s'? Otherwise ", suggestion.best) : "";
    return diag_fail(diag, "%s '%.*s'; %ssee --passes=list, or run LLVM's passes, as in --with=opt-22",
                     error.problem, STR_ARG(error.word), guess);
}

/* NULL unless the flag is -NAME=VALUE. */
static const char *value_of(const char *flag, const char *start) {
    return str_starts_with(str_of(flag), str_of(start)) ? flag + strlen(start) : NULL;
}

static bool take_flag(Arena *arena, const char *typed, OwnOpt *opt, Diag *diag) {
    const char *flag = typed + (typed[1] == '-'), *passes = value_of(flag, "-passes="),
               *triple = value_of(flag, "-mtriple=");
    if (triple) opt->triple = triple;
    if (passes) return add_passes(arena, passes, &opt->pipeline, diag);
    if (flag[1] == 'O' && strlen(flag) == 3)
        return add_passes(arena, arena_printf(arena, "default<%s>", flag + 1), &opt->pipeline, diag);
    /* No pass of ours depends on the processor. */
    return triple || value_of(flag, "-mcpu=") || value_of(flag, "-mattr=") ||
           diag_fail(diag,
                     "lockstep's own passes have no flag '%s'; to give it to LLVM, name its opt, as in "
                     "--with=opt-22",
                     typed);
}

/* `generator_faults` is NULL if there is no generator. */
static bool add_fault(const char *name, OwnOpt *opt, BackendFaults *generator_faults, Diag *diag) {
    Suggestion suggestion = {.word = str_of(name)};
    for (PassFault fault = 0; fault < FAULT_COUNT; fault++) {
        suggestion_consider(&suggestion, fault_info[fault].name);
        if (strcmp(name, fault_info[fault].name) != 0) continue;
        opt->faults |= (PassFaults)1 << fault;
        return true;
    }
    for (BackendFault fault = 0; fault < BACKEND_FAULT_COUNT; fault++) {
        if (generator_faults) suggestion_consider(&suggestion, generator_fault_info[fault].name);
        if (strcmp(name, generator_fault_info[fault].name) != 0) continue;
        if (!generator_faults)
            return diag_fail(diag, "%s is a fault of the generator, for lockstep compile", name);
        *generator_faults |= (BackendFaults)1 << fault;
        return true;
    }
    if (suggestion.best)
        return diag_fail(diag, "unknown fault '%s'; did you mean '%s'?", name, suggestion.best);
    return diag_fail(diag, "unknown fault '%s'; see --inject=list", name);
}

/* Or a test of the user's CI would pass for want of a fault. */
static void warn_of_idle_faults(Arena *arena, const OwnOpt *opt) {
    for (PassFault fault = 0; fault < FAULT_COUNT; fault++) {
        bool is_idle = opt->faults >> fault & 1;
        FOR_EACH (pass, &opt->pipeline) is_idle &= strcmp((*pass)->name, fault_info[fault].pass) != 0;
        if (is_idle)
            print_message(
                arena_printf(arena, "lockstep: warning: %s is a fault of %s, which is not among the passes\n",
                             fault_info[fault].name, fault_info[fault].pass));
    }
}

static bool read_choices(Arena *arena, const Options *options, OwnOpt *opt, BackendFaults *generator_faults,
                         Diag *diag) {
    *opt = (OwnOpt){.steps_folder = options->steps_folder,
                    .pair_folder = options->pair_folder,
                    .pairing = &options->pairing,
                    .skips_checks = options->skips_checks,
                    .prints_changes = options->prints_changes,
                    .times_passes = options->times_passes};
    FOR_EACH (flag, &options->forwarded)
        if (!take_flag(arena, *flag, opt, diag)) return false;
    FOR_EACH (name, &options->faults)
        if (!add_fault(*name, opt, generator_faults, diag)) return false;
    return true;
}

bool own_passes_chosen(Arena *arena, const Options *options, OwnOpt *opt, Diag *diag) {
    if (!read_choices(arena, options, opt, NULL, diag)) return false;
    warn_of_idle_faults(arena, opt);
    return true;
}

bool own_passes_are_named(const Options *options) {
    FOR_EACH (flag, &options->forwarded)
        if (value_of(*flag, "-passes=")) return true;
    return false;
}

bool own_passes_before_lowering(Arena *arena, const Options *options, uint32_t level, Compile *compile,
                                Diag *diag) {
    OwnOpt *opt = &compile->opt;
    const Target *target = compile->target;
    if (!read_choices(arena, options, opt, &compile->generate.faults, diag)) return false;
    for (BackendFault fault = 0; fault < BACKEND_FAULT_COUNT; fault++)
        if ((compile->generate.faults & ~target->faults) >> fault & 1)
            return diag_fail(diag, "%s is no fault of the generator for %s", generator_fault_info[fault].name,
                             target->name);
    if (own_passes_are_named(options)) {
        warn_of_idle_faults(arena, opt);
        return true;
    }
    /* A faulty pass also runs first, as the others may rewrite the very code that shows its fault. */
    for (PassFault fault = 0; fault < FAULT_COUNT; fault++)
        if (opt->faults >> fault & 1)
            VEC_PUSH(arena, &opt->pipeline, pass_named(str_of(fault_info[fault].pass)));
    /* sroa would promote the same allocas, but they would all go back to memory if its step were undone. */
    return add_passes(arena, level ? "mem2reg" : "", &opt->pipeline, diag) &&
           add_passes(arena, target->passes ? target->passes : "", &opt->pipeline, diag) &&
           add_passes(arena, pipeline_of_level(level), &opt->pipeline, diag) &&
           add_passes(arena, level && target->processor ? "infer-address-spaces,dce" : "", &opt->pipeline,
                      diag) &&
           add_passes(arena, "codegenprepare", &opt->pipeline, diag);
}

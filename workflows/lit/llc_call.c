#include "workflows/lit/llc_call.h"

#include "workflows/filecheck/scan.h"
#include "workflows/files.h"
#include "workflows/load.h"
#include "workflows/lowering/jobs.h"

/* clang-format off */
/* They choose among right ways to lower a module, or only change comments. */
static const char *const harmless[] = {
    "O", "O0", "O1", "O2", "O3", "mtune", "verify-*", "asm-verbose", "show-mc-encoding", "fast-isel*",
    "global-isel*", "frame-pointer", "function-sections", "data-sections", "unique-section-names", "regalloc",
    "optimize-regalloc", "enable-misched", "enable-shrink-wrap", "disable-peephole", "disable-cgp*", "disable-lsr",
    "disable-block-placement", "disable-branch-fold", "disable-tail-calls", "post-RA-scheduler", "pre-RA-sched",
    "no-integrated-as", "addrsig", NULL};
/* With these, llc does not lower IR all the way. */
static const char *const partial[] = {"stop-*", "start-*", "run-pass", "passes", "x", NULL};
/* clang-format on */

static const struct {
    const char *name;
    RelocationModel model;
} relocations[] = {
    {"static", RELOCATION_STATIC}, {"dynamic-no-pic", RELOCATION_STATIC}, {"pic", RELOCATION_PIC}};

/* What the flags ask for. */
typedef struct {
    const char *triple, *processor; /* or NULL */
    const Target *target;           /* NULL if they name no machine */
    bool names_gpu, names_other_machine, writes_no_assembly;
    RelocationModel relocation;
    Words faults;      /* as flags */
    const char *other; /* or NULL: a flag that may change what the code has to do */
} LlcFlags;

static bool is(Str name, const char *spelling) { return str_equal(name, str_of(spelling)); }

/* A feature that is taken away, as in -sse, changes the calling convention. */
static bool only_adds_features(const char *features) {
    return features[0] != '-' && !strstr(features, ",-") && !strstr(features, "soft-float");
}

/* A GPU's other features change what its instructions mean. */
static bool only_tunes_gpu(Str features) {
    static const char *const tunings[] = {"promote-alloca", "load-store-opt", "code-object-v3",
                                          "flat-for-global", NULL};
    while (scan_while(&features, ",+-"), features.size)
        if (!name_is_among(scan_until(&features, ","), tunings)) return false;
    return true;
}

static bool take_flag(Arena *arena, Str name, const char *value, LlcFlags *flags) {
    if (is(name, "mtriple")) {
        flags->triple = value[0] ? value : NULL;
    } else if (is(name, "mcpu")) {
        flags->processor = value;
    } else if (is(name, "march")) {
        flags->names_other_machine |=
            strcmp(value, "amdgcn") != 0 && strcmp(value, target_default()->name) != 0;
    } else if (is(name, "relocation-model")) {
        size_t i = 0;
        while (i < COUNT_OF(relocations) && strcmp(value, relocations[i].name) != 0) i++;
        if (i == COUNT_OF(relocations)) return false;
        flags->relocation = relocations[i].model;
    } else if (is(name, "inject")) {
        VEC_PUSH(arena, &flags->faults, arena_printf(arena, "--inject=%s", value));
    } else if (name_is_among(name, partial) || (is(name, "filetype") && strcmp(value, "asm") != 0)) {
        flags->writes_no_assembly = true;
        return false;
    } else {
        return name_is_among(name, harmless) || is(name, "filetype") ||
               (is(name, "mattr") &&
                (flags->names_gpu ? only_tunes_gpu(str_of(value)) : only_adds_features(value))) ||
               (is(name, "code-model") && strcmp(value, "small") == 0);
    }
    return true;
}

static LlcFlags read_flags(Arena *arena, const Words *words) {
    LlcFlags flags = {.relocation = RELOCATION_STATIC};
    FOR_EACH (word, words)
        flags.names_gpu |=
            strstr(*word, "=amdgcn") || strstr(*word, "mcpu=gfx") || strstr(*word, "mcpu=kaveri");
    FOR_EACH (word, words) {
        Str rest = str_of(*word);
        scan_while(&rest, "-");
        Str name = scan_until(&rest, "=");
        scan_take(&rest, "=");
        if (!take_flag(arena, name, rest.data, &flags) && !flags.other) flags.other = *word;
    }
    if (!flags.triple && !flags.names_gpu) return flags;
    flags.target = target_of_triple(arena, str_of(flags.triple ? flags.triple : "amdgcn-amd-amdhsa"),
                                    flags.processor ? flags.processor : "");
    flags.names_other_machine |= !flags.target;
    return flags;
}

bool llc_target_is_known(Arena *arena, const Words *words) {
    OptCall call = {.tool.kind = TOOL_OWN_LLC, .place.folder = "/"};
    opt_call_read(arena, words, true, &call);
    return !read_flags(arena, &call.flags).names_other_machine;
}

bool llc_call_is_checked(Arena *arena, const OptCall *call) {
    LlcFlags flags = read_flags(arena, &call->flags);
    return !flags.names_other_machine && !flags.writes_no_assembly;
}

/* FileCheck has seen the first lowering, so that is the one to check. */
static bool plan(Arena *arena, const LitContext *context, const OptCall *call, Compile *compile, Diag *diag) {
    LlcFlags flags = read_flags(arena, &call->flags);
    *compile = (Compile){.target = flags.target ? flags.target : target_default(),
                         .generate.relocation = flags.relocation,
                         .keeps_first_lowering = true};
    if (flags.other)
        return diag_fail(
            diag, "lockstep's own llc has no flag '%s'; to run LLVM's, name its opt, as in --with=opt-22",
            flags.other);
    if (!context->suite->choose_lowering(arena, &flags.faults, compile, diag)) return false;
    compile->opt.triple = flags.triple;
    return true;
}

Status llc_call_run_own(Arena *arena, const LitContext *context, const OptCall *call, Diag *diag) {
    Compile compile;
    if (!plan(arena, context, call, &compile, diag)) return STATUS_BAD_INPUT;
    compile.input = call->input ? call->input : "-";
    compile.opt.skips_checks = true;
    Checker checker = {.arena = arena, .settings = context->checker->settings};
    Compiled compiled;
    Status status = compile_run(arena, &compile, &checker, &compiled, diag);
    if (status != STATUS_OK || !call->output) return status;
    return file_write(arena, call->output, compiled.assembly, diag) ? STATUS_OK : STATUS_BAD_INPUT;
}

static bool check_stock(const LitContext *context, const OptCall *call, const char *path,
                        const Pairing *pairing, Checker *checker, Diag *diag) {
    Arena *arena = checker->arena;
    LlcFlags flags = read_flags(arena, &call->flags);
    Input input;
    if (!input_load(arena, path, call->tool.program, &input, diag)) return false;
    const char *triple =
        flags.triple || input.module->triple.size ? flags.triple : toolbox_triple(context->toolbox);
    Lowered lowered = {.module =
                           triple ? module_read_for_triple(arena, input.module->source, str_of(triple), diag)
                                  : input.module,
                       .pairing = pairing,
                       .options = &checker->settings->options};
    if (!lowered.module) return false;
    lowered.target = target_of_triple(arena, lowered.module->triple, flags.processor ? flags.processor : "");
    if (!lowered.target) return true;
    if (flags.other) return diag_fail(diag, "%s may change what the assembly has to do", flags.other);
    Words command = {0};
    VEC_PUSH(arena, &command, call->tool.program);
    FOR_EACH (flag, &call->flags) VEC_PUSH(arena, &command, *flag);
    Str text;
    Jobs jobs = {0};
    if (!tool_run(arena, &command, input.for_tools, &text, diag)) return false;
    lowered.assembly = assembly_source(arena, "<output>", text, lowered.target->dialect, diag);
    if (!lowered.assembly || !lowering_jobs(arena, &lowered, &jobs, diag)) return false;
    FOR_EACH (job, &jobs) {
        job->pass = "llc";
        job->step = 1;
    }
    checker_run(checker, &jobs);
    return true;
}

Status llc_call_check(const LitContext *context, const OptCall *call, const char *input,
                      const Pairing *pairing, Checker *checker, Diag *diag) {
    if (call->tool.kind == TOOL_STOCK_LLC)
        return check_stock(context, call, input, pairing, checker, diag) ? STATUS_OK : STATUS_BAD_INPUT;
    Compile compile;
    if (!plan(checker->arena, context, call, &compile, diag)) return STATUS_BAD_INPUT;
    compile.input = input;
    compile.opt.pairing = pairing;
    return compile_run(checker->arena, &compile, checker, &(Compiled){0}, diag);
}

#include "workflows/lit/opt_call.h"

#include "workflows/filecheck/scan.h"
#include "workflows/files.h"
#include "workflows/invocation.h"
#include "workflows/lit/layout.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* clang-format off */
static const char *const about_output[] = {
    "S", "f", "o", "disable-output", "output-assembly", "debug", "debug-only", "debug-pass*", "verify-each", "stats*",
    "time-*", "info-output-file", "pass-remarks*", "thinlto-bc", "thinlto-split-lto-unit", "thin-link-bitcode-file",
    "module-summary", "module-hash", "unified-lto", "preserve-bc-*", "preserve-ll-*", NULL};
/* With these, opt runs no pass. */
static const char *const only_informing[] = {"h", "help*", "version", "print-passes", "print-pipeline-passes*", NULL};
static const char *const plain_switches[] = {"S", "f", "disable-output", "O0", "O1", "O2", "O3", "Os", "Oz", NULL};
static const char *const with_values[] = {
    "o", "p", "passes", "mtriple", "mcpu", "mattr", "march", "load", "load-pass-plugin", "data-layout", "aa-pipeline",
    "inject", "relocation-model", "filetype", "debug-only", "thin-link-bitcode-file", "pass-remarks-output", NULL};
/* lockstep verifies the module after each step, and keeps no analysis from one pass to the next. */
static const char *const idle_in_own_passes[] = {"verify-*", "disable-verify", NULL};
/* clang-format on */

static Str name_of(const char *flag) {
    Str rest = str_of(flag + (flag[1] == '-' ? 2 : 1));
    return scan_until(&rest, "=");
}

static bool is_among(const char *flag, const char *const *names) {
    return name_is_among(name_of(flag), names);
}

static bool is_flag(const char *word) { return word[0] == '-' && word[1]; }

typedef enum { NO_INPUT, SOME_FILE, FILE_OF_IR, SURE_INPUT } Likelihood;

/* Only opt knows which of its thousands of flags take the next word. */
static Likelihood as_input(Arena *arena, const char *before, const char *word, const LitPlace *place) {
    if (is_flag(word) || word[0] == '@') return NO_INPUT;
    if (!is_flag(before) || strchr(before, '=') || is_among(before, plain_switches)) return SURE_INPUT;
    if (is_among(before, with_values)) return NO_INPUT;
    if (strcmp(word, "-") == 0) return FILE_OF_IR;
    if (access(lit_place_path(arena, place, word), F_OK)) return NO_INPUT;
    return scan_ends(str_of(word), ".ll") || scan_ends(str_of(word), ".bc") ? FILE_OF_IR : SOME_FILE;
}

/* 0 if no word names the input. */
static uint32_t input_index(Arena *arena, const Words *words, bool has_standard_input,
                            const LitPlace *place) {
    uint32_t index = 0;
    Likelihood least = has_standard_input ? FILE_OF_IR : SOME_FILE;
    for (uint32_t i = 1; i < words->count; i++) {
        Likelihood likelihood = as_input(arena, words->items[i - 1], words->items[i], place);
        if (likelihood < least) continue;
        least = likelihood;
        index = i;
    }
    return index;
}

/* llc writes beside its input. */
static const char *default_output(Arena *arena, const OptCall *call) {
    if (!lit_tool_is_llc(call->tool.kind) || !call->input) return "-";
    Str stem = str_of(call->input);
    if (scan_ends(stem, ".ll") || scan_ends(stem, ".bc")) stem.size -= strlen(".ll");
    return arena_printf(arena, "%.*s.s", STR_ARG(stem));
}

void opt_call_read(Arena *arena, const Words *words, bool has_standard_input, OptCall *call) {
    uint32_t input = input_index(arena, words, has_standard_input, &call->place);
    bool has_output = true, is_stock = lit_tool_is_stock(call->tool.kind);
    call->output = NULL;
    for (uint32_t i = 1; i < words->count; i++) {
        const char *word = words->items[i],
                   *next = i + 1 < words->count && i + 1 != input ? words->items[i + 1] : NULL;
        if (i == input) {
            if (strcmp(word, "-") != 0 && strcmp(word, "/dev/stdin") != 0) call->input = word;
            continue;
        }
        if (is_flag(word)) {
            if (next && !strchr(word, '=') &&
                (is_among(word, with_values) || (!is_flag(next) && next[0] != '@')))
                word = arena_printf(arena, "%s=%s", word, words->items[++i]);
            Str name = name_of(word);
            const char *value = name.data + name.size;
            if (str_equal(name, STR("o")) && value[0]) call->output = value + 1;
            if (str_equal(name, STR("p"))) word = arena_printf(arena, "-passes%s", value);
            has_output &= !str_equal(name, STR("disable-output"));
            if (is_stock && is_among(word, only_informing)) call->copy = NULL;
            if (is_among(word, about_output) ||
                (is_stock ? llvm_flag_steers_dumps(word) : is_among(word, idle_in_own_passes)))
                continue;
        }
        VEC_PUSH(arena, &call->flags, word);
    }
    if (!call->output) call->output = default_output(arena, call);
    if (!has_output) call->output = NULL;
}

bool opt_call_keep_input(Arena *arena, const OptCall *call, Diag *diag) {
    struct stat info;
    Str bytes;
    unlink(call->copy); /* that of an earlier line */
    /* opt says what is wrong with a file, and one that is no plain file cannot be read twice. */
    if (call->input && (stat(call->input, &info) || !S_ISREG(info.st_mode) || access(call->input, R_OK)))
        return true;
    if (!file_read(arena, call->input ? call->input : "-", &bytes, diag) ||
        !file_write(arena, call->copy, bytes, diag))
        return false;
    if (call->input) return true;
    int copy = open(call->copy, O_RDONLY | O_CLOEXEC);
    return (copy >= 0 && dup2(copy, STDIN_FILENO) >= 0) || diag_fail(diag, "cannot read '%s'", call->copy);
}

Status opt_call_run_own(Arena *arena, const LitContext *context, const OptCall *call, Diag *diag) {
    LitOwnPasses passes;
    if (!context->suite->choose_passes(arena, &call->flags, &passes, diag)) return STATUS_BAD_INPUT;
    CheckSettings settings = *context->checker->settings;
    settings.on_invalid = passes.on_invalid;
    settings.on_unproved = passes.on_unproved;
    settings.reproducer_folder = NULL;
    settings.workers = context->check_workers;
    Checker checker = {.arena = arena, .settings = &settings};
    /* Verdicts are needed now only if they decide what comes out. */
    passes.opt.skips_checks = passes.on_invalid != ON_INVALID_UNDO && passes.on_unproved != ON_UNPROVED_UNDO;
    OptResult result = {0};
    Status status = own_opt_run(arena, &passes.opt, call->input ? call->input : "-", &checker, &result, diag);
    if (status != STATUS_OK || !call->output) return status;
    return file_write(arena, call->output, lit_layout_as_llvm(arena, result.output), diag) ? STATUS_OK
                                                                                           : STATUS_BAD_INPUT;
}

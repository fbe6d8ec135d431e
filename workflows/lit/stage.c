#include "workflows/lit/stage.h"

#include "workflows/display.h"
#include "workflows/filecheck/scan.h"
#include "workflows/lit/builtins.h"
#include "workflows/lit/llc_call.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_UNSTARTED = 127 };

void stage_expand_word(Arena *arena, const LitPlace *place, ShellWord word, Words *words) {
    Text pattern = {.arena = arena};
    size_t skipped = word.glob && word.text[0] != '/' ? strlen(place->folder) + 1 : 0;
    for (const char *c = place->folder; skipped && *c; c++)
        text_printf(&pattern, "%s%c", *c == '/' ? "" : "\\", *c);
    text_printf(&pattern, "%s%s", skipped ? "/" : "", word.glob ? word.glob : "");
    glob_t found;
    if (!word.glob || glob(pattern.data, 0, NULL, &found)) {
        VEC_PUSH(arena, words, word.text);
        return;
    }
    for (size_t i = 0; i < found.gl_pathc; i++)
        VEC_PUSH(arena, words, str_copy(arena, str_of(found.gl_pathv[i] + skipped)).data);
    globfree(&found);
}

static bool is_checked(LitToolKind kind) {
    return kind == TOOL_STOCK_OPT || kind == TOOL_OWN_OPT || lit_tool_is_llc(kind);
}

static void prepare_opt(const Shell *shell, Stage *stage, bool follows_pipe, uint32_t number) {
    Arena *arena = shell->arena;
    OptCall *call = &stage->call;
    *call = (OptCall){.tool = stage->tool, .place = stage->place};
    if (is_checked(stage->tool.kind))
        call->copy = arena_printf(arena, "%s/opt-input-%u", shell->workspace->root.path, number);
    FOR_EACH (redirection, &stage->command->redirections)
        if (redirection->kind == REDIRECT_READ) call->origin = redirection->path.text;
    opt_call_read(arena, &stage->words, follows_pipe || call->origin, call);
    if (lit_tool_is_llc(stage->tool.kind) && !llc_call_is_checked(arena, call)) call->copy = NULL;
    if (call->input) call->origin = call->input;
    if (call->origin) call->origin = lit_place_path(arena, &stage->place, call->origin);
}

Stage stage_prepare(const Shell *shell, const ShellCommand *command, bool follows_pipe, uint32_t number) {
    Arena *arena = shell->arena;
    Stage stage = {.command = command, .place.folder = shell->folder};
    FOR_EACH (setting, &shell->environment) VEC_PUSH(arena, &stage.place.environment, *setting);
    FOR_EACH (setting, &command->environment) VEC_PUSH(arena, &stage.place.environment, *setting);
    FOR_EACH (word, &command->words) stage_expand_word(arena, &stage.place, *word, &stage.words);
    assert(stage.words.count);
    stage.tool = toolbox_find(arena, shell->context->toolbox, stage.words.items[0]);
    if (is_checked(stage.tool.kind) || stage.tool.kind == TOOL_OWN_PRINTER)
        prepare_opt(shell, &stage, follows_pipe, number);
    return stage;
}

static bool redirect(Arena *arena, const Stage *stage, const ShellRedirection *redirection, Diag *diag) {
    static const int modes[] = {[REDIRECT_READ] = O_RDONLY,
                                [REDIRECT_WRITE] = O_WRONLY | O_CREAT | O_TRUNC,
                                [REDIRECT_APPEND] = O_WRONLY | O_CREAT | O_APPEND};
    Words paths = {0};
    stage_expand_word(arena, &stage->place, redirection->path, &paths);
    if (paths.count != 1) return diag_fail(diag, "'%s' matches several files", redirection->path.text);
    int opened = redirection->kind == REDIRECT_COPY
                     ? redirection->copied
                     : open(paths.items[0], modes[redirection->kind] | O_CLOEXEC, 0666);
    return (opened >= 0 && dup2(opened, redirection->descriptor) >= 0) ||
           diag_fail(diag, "cannot open '%s': %s", paths.items[0], strerror(errno));
}

static bool set_up(Arena *arena, const Stage *stage, Diag *diag) {
    FOR_EACH (negation, &stage->command->negations) {
        if (*negation != NOT_CRASHES) continue;
        /* A crash that is expected needs no stack trace, which takes seconds, and no core file. */
        setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    }
    if (!lit_place_enter(&stage->place))
        return diag_fail(diag, "cannot enter '%s': %s", stage->place.folder, strerror(errno));
    FOR_EACH (redirection, &stage->command->redirections)
        if (!redirect(arena, stage, redirection, diag)) return false;
    return !stage->call.copy || opt_call_keep_input(arena, &stage->call, diag);
}

/* Returns only after an error. */
static void execute(Arena *arena, const Stage *stage, Diag *diag) {
    const char *path = program_find(arena, stage->tool.program);
    char **argv = words_argv(arena, &stage->words);
    if (strchr(stage->tool.program, '/')) argv[0] = (char *)stage->tool.program;
    if (path) execv(path, argv);
    diag_fail(diag, "cannot run '%s': %s", stage->tool.program, path ? strerror(errno) : "no such program");
}

/* -1 if it could not be started. */
static int run(const Shell *shell, const Stage *stage, Diag *diag) {
    Arena *arena = shell->arena;
    if (!set_up(arena, stage, diag)) return -1;
    switch (stage->tool.kind) {
    case TOOL_FILECHECK: return builtin_filecheck(arena, &stage->words, diag);
    case TOOL_COUNT: return builtin_count(arena, &stage->words, diag);
    case TOOL_SPLIT_FILE: return builtin_split_file(arena, &stage->words, diag);
    case TOOL_OWN_OPT:
    case TOOL_OWN_PRINTER: return (int)opt_call_run_own(arena, shell->context, &stage->call, diag);
    case TOOL_OWN_LLC: return (int)llc_call_run_own(arena, shell->context, &stage->call, diag);
    case TOOL_UNSUPPORTED:
    case TOOL_MISSING:
        diag_fail(diag, "there is no %s beside the opt that --with names", stage->tool.program);
        break;
    case TOOL_PROGRAM:
    case TOOL_STOCK_LLC:
    case TOOL_STOCK_OPT: execute(arena, stage, diag); break;
    }
    return -1;
}

void stage_become(const Shell *shell, const Stage *stage, bool *is_unstarted) {
    Diag diag = {.arena = shell->arena};
    int log = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), code = run(shell, stage, &diag);
    if (code < 0) {
        *is_unstarted = true;
        dup2(log, STDERR_FILENO);
    }
    fflush(stdout);
    if (diag.message) print_message(diag.message);
    _exit(code < 0 ? EXIT_UNSTARTED : code);
}

bool stage_succeeded(const Stage *stage) {
    bool is_own = stage->tool.kind != TOOL_PROGRAM && !lit_tool_is_stock(stage->tool.kind);
    bool has_crashed =
        WIFSIGNALED(stage->status) || (is_own && WEXITSTATUS(stage->status) == STATUS_OUR_FAULT);
    bool has_succeeded = stage->status == 0;
    for (uint32_t i = stage->command->negations.count; i--; has_crashed = false)
        has_succeeded =
            stage->command->negations.items[i] == NOT_CRASHES ? has_crashed : !has_crashed && !has_succeeded;
    return has_succeeded;
}

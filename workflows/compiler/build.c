#include "workflows/compiler/build.h"

#include "workflows/compiler/identity.h"
#include "workflows/files.h"
#include "workflows/stored_verdict.h"

#include <errno.h>
#include <stdlib.h>

static bool is_rustc(const char *program) {
    return strstr(basename(program), "rustc") || strstr(basename(program), "clippy-driver");
}

bool names_a_compiler(Arena *arena, const char *word) {
    const char *name = basename(word);
    return (is_rustc(name) || strstr(name, "clang") || strstr(name, "cc") || strstr(name, "++")) &&
           program_find(arena, word);
}

static bool reads_standard_input(const Words *command) {
    static const char *const outputs[] = {"-o", "--output", "-MF", "-MT", "-MQ", "-MJ", NULL};
    for (uint32_t i = 1; i < command->count; i++)
        if ((strcmp(command->items[i], "-") == 0 || strcmp(command->items[i], "/dev/stdin") == 0) &&
            !name_is_among(str_of(command->items[i - 1]), outputs))
            return true;
    return false;
}

typedef struct {
    Arena *arena;
    const FollowOptions *options;
    Checker *checker;
    Built *built;
    const Driver *driver;
    Compilations compilations;
    TemporaryFolder folder;
    CacheKey key; /* of the compilation that is next */
    bool has_key;
} Build;

static bool make_key(Build *build, const Compilation *compilation) {
    const CheckSettings *settings = build->checker->settings;
    const FollowOptions *options = build->options;
    CacheKey *key = &build->key;
    *key = cache_key_start("compilation");
    cache_key_add_options(key, &settings->options);
    cache_key_add_number(key, options->max_dump_bytes);
    cache_key_add_number(key, pair_key(settings->worker_megabytes, settings->solver_megabytes));
    cache_key_add_number(key, options->pairing->only.count);
    FOR_EACH (name, &options->pairing->only) cache_key_add(key, str_of(*name));
    cache_key_add(key, str_of(compilation->output));
    /* A stored run would write no files. */
    cache_key_add_number(key, settings->reproducer_folder != NULL);
    return settings->cache_folder && !options->steps_folder &&
           cache_key_add_compilation(key, &(Rerun){build->driver, compilation, build->folder.path});
}

/* An entry is the number of steps, then the verdicts. */
static bool absorb_entry(Checker *checker, Str entry, bool is_cached, uint32_t *step_count) {
    uint32_t steps;
    memcpy(&steps, entry.data, sizeof steps);
    checker->absorbs_cached = is_cached;
    bool is_taken = checker_absorb(checker, str_after(entry, sizeof steps));
    *step_count += is_taken ? steps : 0;
    return is_taken;
}

static bool check_compilation(Build *build, const Compilation *compilation, Diag *diag) {
    Arena *arena = build->arena;
    Checker *checker = build->checker;
    const CheckSettings *settings = checker->settings;
    uint32_t *step_count = &build->built->step_count;
    checker->unit = file_label(compilation->source);
    checker->unit_output = compilation->output;
    Str stored;
    if (build->has_key && cache_get(arena, settings->cache_folder, build->key, &stored) &&
        absorb_entry(checker, stored, true, step_count))
        return true;
    FollowOptions options = *build->options;
    if (options.steps_folder) {
        options.steps_folder = arena_printf(arena, "%s/%s", options.steps_folder, basename(checker->unit));
        if (!folder_make(arena, options.steps_folder, diag)) return false;
    }
    Followed followed = {0};
    Text entry = {.arena = arena};
    text_add(&entry, (Str){(const char *)&followed.step_count, sizeof followed.step_count});
    Checker relaying;
    if (!checker_start(&relaying, arena, settings, NULL, diag)) return false;
    relaying.relay = &entry;
    relaying.unit = checker->unit;
    followed =
        compilation_follow(&(Rerun){build->driver, compilation, build->folder.path}, &options, &relaying);
    memcpy(entry.data, &followed.step_count, sizeof followed.step_count);
    checker->has_lost_a_file |= relaying.has_lost_a_file;
    bool wrote_files = settings->reproducer_folder && relaying.outcome_counts[OUTCOME_INVALID];
    if (build->has_key && !followed.met_trouble && !relaying.has_failed && !wrote_files)
        cache_put(settings->cache_folder, build->key, text_str(&entry));
    return absorb_entry(checker, text_str(&entry), false, step_count) ||
           diag_fail(diag, "the verdicts on '%s' were lost; please report this", checker->unit);
}

/* Runs beside the compiler, so that a rebuild takes hardly longer. A key waits if its compilation may read
 * what an earlier job is yet to write. */
static bool prepare(Build *build, const Words *command, Str input, Diag *diag) {
    /* A compiler that is asked to stop where it cannot prints its stack, which takes seconds with symbols. */
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
    if (!build->driver->find(build->arena, command, input, &build->compilations, diag)) return false;
    if (!build->compilations.count) return true;
    build->folder = temporary_folder_make(build->arena);
    if (!build->folder.path)
        return diag_fail(diag, "cannot make a temporary folder: %s; set TMPDIR", strerror(errno));
    const Compilation *first = build->compilations.items;
    build->has_key = !first->follows_other_jobs && make_key(build, first);
    return true;
}

bool compiler_build(Arena *arena, const Words *command, const FollowOptions *options, Checker *checker,
                    Built *built, Diag *diag) {
    Str input = STR("");
    bool is_piped = reads_standard_input(command);
    if (is_piped && !file_read(arena, "-", &input, diag)) return false;
    pid_t compiler = program_start(arena, command, is_piped ? &input : NULL, diag);
    if (compiler < 0) return false;
    Build build = {arena, options, checker, built,
                   .driver = is_rustc(command->items[0]) ? &rustc_driver : &clang_driver};
    Diag failure = {.arena = diag->arena};
    bool ok = prepare(&build, command, input, &failure);
    *built = (Built){.compiler_status = program_wait(compiler)};
    for (uint32_t i = 0; ok && !built->compiler_status && i < build.compilations.count; i++) {
        const Compilation *compilation = &build.compilations.items[i];
        if (i || compilation->follows_other_jobs) build.has_key = make_key(&build, compilation);
        ok = check_compilation(&build, compilation, &failure);
    }
    temporary_folder_remove(arena, &build.folder);
    if (!built->compiler_status) diag->message = failure.message;
    return ok || built->compiler_status;
}

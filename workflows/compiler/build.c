#include "workflows/compiler/build.h"

#include "workflows/compiler/identity.h"
#include "workflows/files.h"
#include "workflows/stored_verdict.h"

#include <errno.h>
#include <stdlib.h>

static const char *base_name(const char *path) { return strrchr(path, '/') ? strrchr(path, '/') + 1 : path; }

static bool is_rustc(const char *program) {
    return strstr(base_name(program), "rustc") || strstr(base_name(program), "clippy-driver");
}

bool names_a_compiler(Arena *arena, const char *word) {
    const char *name = base_name(word);
    return (is_rustc(name) || strstr(name, "clang") || strstr(name, "cc") || strstr(name, "++")) &&
           program_find(arena, word);
}

static bool reads_standard_input(const Words *command) {
    static const DroppedFlag outputs[] = {{"-o", true},  {"--output", true}, {"-MF", true},
                                          {"-MT", true}, {"-MQ", true},      {"-MJ", true}};
    for (uint32_t i = 1; i < command->count; i++)
        if ((strcmp(command->items[i], "-") == 0 || strcmp(command->items[i], "/dev/stdin") == 0) &&
            !dropped_words(outputs, COUNT_OF(outputs), command->items[i - 1]))
            return true;
    return false;
}

int compiler_run(Arena *arena, const Words *command, Str *input, Diag *diag) {
    *input = STR("");
    if (!reads_standard_input(command)) return program_run(arena, command, NULL, diag);
    return file_read(arena, "-", input, diag) ? program_run(arena, command, input, diag) : -1;
}

static bool make_key(const Rerun *rerun, const FollowOptions *options, const CheckSettings *settings,
                     CacheKey *key) {
    *key = cache_key_start("compilation");
    cache_key_add_options(key, &settings->options);
    cache_key_add_number(key, options->max_dump_bytes);
    cache_key_add_number(key, options->pairing->only.count);
    FOR_EACH (name, &options->pairing->only) cache_key_add(key, str_of(*name));
    cache_key_add(key, str_of(rerun->compilation->output));
    /* A stored run would write no files. */
    cache_key_add_number(key, settings->reproducer_folder != NULL);
    return settings->cache_folder && !options->steps_folder && cache_key_add_compilation(key, rerun);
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

static bool check_compilation(Arena *arena, const Rerun *rerun, const FollowOptions *options,
                              Checker *checker, uint32_t *step_count, Diag *diag) {
    const CheckSettings *settings = checker->settings;
    CacheKey key;
    Str stored;
    bool has_key = make_key(rerun, options, settings, &key);
    if (has_key && cache_get(arena, settings->cache_folder, key, &stored) &&
        absorb_entry(checker, stored, true, step_count))
        return true;
    Followed followed = {0};
    Text entry = {.arena = arena};
    text_add(&entry, (Str){(const char *)&followed.step_count, sizeof followed.step_count});
    Checker relaying;
    if (!checker_start(&relaying, arena, settings, NULL, diag)) return false;
    relaying.relay = &entry;
    relaying.unit = checker->unit;
    relaying.unit_output = checker->unit_output;
    followed = compilation_follow(rerun, options, &relaying);
    memcpy(entry.data, &followed.step_count, sizeof followed.step_count);
    checker->has_lost_a_file |= relaying.has_lost_a_file;
    bool wrote_files = settings->reproducer_folder && relaying.outcome_counts[OUTCOME_INVALID];
    if (has_key && !followed.met_trouble && !relaying.has_failed && !wrote_files)
        cache_put(settings->cache_folder, key, text_str(&entry));
    return absorb_entry(checker, text_str(&entry), false, step_count) ||
           diag_fail(diag, "the verdicts on '%s' were lost; please report this", checker->unit);
}

bool compiler_check(Arena *arena, const Words *command, Str input, const FollowOptions *options,
                    Checker *checker, uint32_t *step_count, Diag *diag) {
    const Driver *driver = is_rustc(command->items[0]) ? &rustc_driver : &clang_driver;
    Compilations compilations = {0};
    if (!driver->find(arena, command, input, &compilations, diag)) return false;
    if (!compilations.count) return true;
    TemporaryFolder folder = temporary_folder_make(arena);
    if (!folder.path)
        return diag_fail(diag, "cannot make a temporary folder: %s; set TMPDIR", strerror(errno));
    /* A compiler that is asked to stop where it cannot prints its stack, which takes seconds with symbols. */
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
    bool ok = true;
    for (uint32_t i = 0; ok && i < compilations.count; i++) {
        const Compilation *compilation = &compilations.items[i];
        FollowOptions own = *options;
        if (own.steps_folder) {
            own.steps_folder =
                arena_printf(arena, "%s/%s", own.steps_folder, base_name(file_label(compilation->source)));
            ok = folder_make(arena, own.steps_folder, diag);
        }
        checker->unit = file_label(compilation->source);
        checker->unit_output = compilation->output;
        ok = ok && check_compilation(arena, &(Rerun){driver, compilation, folder.path}, &own, checker,
                                     step_count, diag);
    }
    temporary_folder_remove(arena, &folder);
    return ok;
}

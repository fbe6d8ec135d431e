#include "workflows/compiler/identity.h"

#include "workflows/files.h"

#include <stdlib.h>
#include <sys/stat.h>

static void add_stamp(CacheKey *key, const char *path) {
    struct stat info;
    if (!path || stat(path, &info)) return;
    const int64_t stamp[] = {info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec};
    cache_key_add(key, (Str){(const char *)stamp, sizeof stamp});
}

/* A pass may be rebuilt in a shared library, so the loader is asked for those. It does not run the program.
 */
static void add_compiler(Arena *arena, CacheKey *key, const Rerun *rerun) {
    const char *words[] = {rerun->compilation->invocation.words.items[0], rerun->driver->version_flag};
    const Words command = {.items = words, .count = COUNT_OF(words)};
    Diag ignored = {.arena = arena};
    Str answer = STR("");
    add_stamp(key, program_find(arena, words[0]));
    setenv("LD_TRACE_LOADED_OBJECTS", "1", true);
    tool_run(arena, &command, STR(""), &answer, &ignored);
    unsetenv("LD_TRACE_LOADED_OBJECTS");
    for (const char *at = answer.data, *end; (at = strstr(at, "=> ")) && (end = strstr(at, " (0x")); at = end)
        add_stamp(key, str_copy(arena, (Str){at + 3, (size_t)(end - at) - 3}).data);
    /* rustup's rustc only stands for the real one. */
    if (rerun->compilation->invocation.host == HOST_RUSTC &&
        tool_run(arena, &command, STR(""), &answer, &ignored))
        cache_key_add(key, answer);
}

/* Profiles, plugins and other crates are named after an equals sign. */
static void add_word(CacheKey *key, const char *word) {
    cache_key_add(key, str_of(word));
    const char *value = strrchr(word, '=');
    struct stat info;
    if (!value || stat(value + 1, &info) || !S_ISREG(info.st_mode)) return;
    Arena scratch = {0};
    Diag ignored = {.arena = &scratch};
    Str bytes;
    if (file_read(&scratch, value + 1, &bytes, &ignored))
        cache_key_add(key, bytes);
    else
        add_stamp(key, value + 1);
    arena_free(&scratch);
}

bool cache_key_add_compilation(CacheKey *key, const Rerun *rerun) {
    Arena scratch = {0};
    Diag ignored = {.arena = &scratch};
    add_compiler(&scratch, key, rerun);
    FOR_EACH (word, &rerun->compilation->invocation.words) add_word(key, *word);
    Invocation front_end = rerun_prepare(&scratch, rerun, FIRST_BACK_END_PASS);
    for (const char *const *flag = rerun->driver->front_end_flags; *flag; flag++)
        VEC_PUSH(&scratch, &front_end.words, *flag);
    Str output;
    Contents modules = {0};
    if (tool_run(&scratch, &front_end.words, front_end.input, &output, &ignored))
        modules = rerun_outputs(&scratch, rerun, STR("BC\xc0\xde"));
    FOR_EACH (module, &modules) cache_key_add(key, *module);
    arena_free(&scratch);
    return modules.count;
}

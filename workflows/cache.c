#include "workflows/cache.h"

#include "base/map.h"
#include "base/vec.h"
#include "workflows/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHARDS = 64,
    SHARD_BYTES = (1 << 30) / SHARDS,
    NAME_DIGITS = 32,
    BYTES_BETWEEN_TRIMS = 256 << 10, /* on average */
    LEAST_FILE_BYTES = 4096,
    STAT_BLOCK_BYTES = 512,
};

const char *cache_default_folder(Arena *arena) {
    static const char *const places[][2] = {
        {"LOCKSTEP_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/lockstep"}, {"HOME", "/.cache/lockstep"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *value = getenv(places[i][0]);
        if (value && value[0]) return arena_printf(arena, "%s%s", value, places[i][1]);
    }
    return NULL;
}

void cache_key_add(CacheKey *key, Str part) {
    uint64_t both[] = {key->halves[0], key->halves[1], 0, 0};
    hash_bytes_wide(part.data, part.size, both + 2);
    hash_bytes_wide(both, sizeof both, key->halves);
}

void cache_key_add_number(CacheKey *key, uint64_t number) {
    cache_key_add(key, (Str){(const char *)&number, sizeof number});
}

/* The program comes first, and its notes hold the build ID: the linker's hash of all its code. */
static int add_program_notes(struct dl_phdr_info *info, size_t size, void *key) {
    (void)size;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++)
        if (part->p_type == PT_NOTE) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            cache_key_add(key, (Str){(const char *)(info->dlpi_addr + part->p_vaddr), part->p_memsz});
    return 1;
}

CacheKey cache_key_start(const char *kind) {
    CacheKey key = {0};
    const char *solver = getenv("LOCKSTEP_Z3");
    dl_iterate_phdr(add_program_notes, &key);
    cache_key_add(&key, str_of(solver ? solver : ""));
    cache_key_add(&key, str_of(kind));
    return key;
}

static const char *shard_path(Arena *arena, const char *folder, CacheKey key) {
    return arena_printf(arena, "%s/%02x", folder, (unsigned)(key.halves[0] % SHARDS));
}

static const char *entry_path(Arena *arena, const char *folder, CacheKey key) {
    return arena_printf(arena, "%s/%016" PRIx64 "%016" PRIx64, shard_path(arena, folder, key), key.halves[0],
                        key.halves[1]);
}

/* An entry is this, then the value. */
static CacheKey seal_of(CacheKey key, Str value) {
    cache_key_add(&key, value);
    return key;
}

bool cache_get(Arena *arena, const char *folder, CacheKey key, Str *value) {
    const char *path = entry_path(arena, folder, key);
    Diag ignored = {.arena = arena};
    Str bytes;
    if (!file_read(arena, path, &bytes, &ignored) || bytes.size < sizeof key) return false;
    *value = str_after(bytes, sizeof key);
    CacheKey seal = seal_of(key, *value);
    utimensat(AT_FDCWD, path, NULL, 0);
    return memcmp(bytes.data, &seal, sizeof seal) == 0;
}

typedef struct {
    const char *name;
    time_t used;
    uint64_t bytes;
} Entry;

static int newest_first(const void *a, const void *b) {
    time_t first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
    return (first < second) - (first > second);
}

/* The folder may be one of the user's own, so only what is named like an entry can go. */
static void trim(Arena *arena, const char *shard) {
    DIR *listing = opendir(shard);
    if (!listing) return;
    VEC(Entry) entries = {0};
    struct stat info;
    for (const struct dirent *file; (file = readdir(listing));)
        if (strspn(file->d_name, "0123456789abcdef") == NAME_DIGITS && !file->d_name[NAME_DIGITS] &&
            fstatat(dirfd(listing), file->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0)
            VEC_PUSH(arena, &entries,
                     (Entry){arena_printf(arena, "%s", file->d_name), info.st_mtime,
                             (uint64_t)info.st_blocks * STAT_BLOCK_BYTES});
    if (entries.count) qsort(entries.items, entries.count, sizeof(Entry), newest_first);
    uint64_t kept = 0;
    FOR_EACH (entry, &entries) {
        if (kept > SHARD_BYTES) unlinkat(dirfd(listing), entry->name, 0);
        kept += entry->bytes;
    }
    closedir(listing);
}

/* The file has no name until it is whole, so not even SIGKILL leaves a part of it. */
static bool link_whole(Arena *arena, const char *shard, const char *path, Str bytes) {
    int file = open(shard, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) return false;
    bool is_linked =
        descriptor_write(file, bytes) && linkat(AT_FDCWD, arena_printf(arena, "/proc/self/fd/%d", file),
                                                AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    close(file);
    return is_linked;
}

void cache_put(const char *folder, CacheKey key, Str value) {
    Arena scratch = {0};
    Diag ignored = {.arena = &scratch};
    const char *shard = shard_path(&scratch, folder, key), *path = entry_path(&scratch, folder, key);
    CacheKey seal = seal_of(key, value);
    Text entry = {.arena = &scratch};
    text_add(&entry, (Str){(const char *)&seal, sizeof seal});
    text_add(&entry, value);
    if (!link_whole(&scratch, shard, path, text_str(&entry)) && folder_make(&scratch, shard, &ignored) &&
        !link_whole(&scratch, shard, path, text_str(&entry)))
        file_write(&scratch, path, text_str(&entry), &ignored);
    if (key.halves[1] % BYTES_BETWEEN_TRIMS < entry.size + LEAST_FILE_BYTES) trim(&scratch, shard);
    arena_free(&scratch);
}

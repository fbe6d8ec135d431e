#include "workflows/reproduce/reproducer.h"

#include "ir/printer.h"
#include "workflows/display.h"
#include "workflows/explain.h"
#include "workflows/files.h"
#include "workflows/reproduce/driver.h"
#include "workflows/reproduce/opt_flags.h"
#include "workflows/reproduce/pair_copy.h"
#include "workflows/reproduce/regression.h"
#include "workflows/triage/ordinary.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_NAME_PART = 48 };

typedef struct {
    const char *name;
    Str bytes;
} Entry;

typedef VEC(Entry) Entries;

static void add_name_part(Text *name, Str part) {
    for (size_t i = 0; i < part.size && i < MAX_NAME_PART; i++) {
        char c = part.data[i];
        text_add_char(name, isalnum((unsigned char)c) || (c == '-' && name->size) ? c : '_');
    }
    text_add_char(name, '-');
}

static const char *folder_name(Arena *arena, const Job *job, const Str texts[SIDE_COUNT]) {
    Text name = {.arena = arena};
    add_name_part(&name, job->source->global.value.name);
    if (job->pass) add_name_part(&name, str_of(job->pass));
    uint64_t hash =
        hash_combine(hash_bytes(texts[0].data, texts[0].size), hash_bytes(texts[1].data, texts[1].size));
    text_printf(&name, "%012" PRIx64, hash >> 16);
    return name.data;
}

static void export(Global *global) {
    global->linkage = LINKAGE_EXTERNAL;
    global->link_details->comdat = NULL;
}

/* Without its callers a private function would be dropped by opt, and excused by `check`. So would the
 * contents of a private variable. Gives the flags that `check` still needs. */
static const char *stand_alone(Arena *arena, const Job *job, PairCopy *copy) {
    Function *source = copy->functions[SIDE_SOURCE], *target = copy->functions[SIDE_TARGET];
    bool needs_flag = !str_equal(source->convention, target->convention);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Global *subject = &copy->functions[side]->global;
        if (str_equal(source->convention, target->convention) &&
            (global_is_local(subject) || subject->linkage == LINKAGE_LINKONCE_ODR))
            export(subject);
        FOR_EACH (global, &subject->module->globals) {
            if ((*global)->value.kind != VALUE_VARIABLE) continue;
            if (global_is_local(*global) && !(*global)->is_constant) export(*global);
            needs_flag |= !module_find(copy->functions[!side]->global.module, (*global)->value.name);
        }
    }
    Text flags = {.arena = arena};
    const char *name = str_copy(arena, source->global.value.name).data;
    if (needs_flag && !job->may_be_interprocedural) put(&flags, " --intraprocedural");
    bool is_named_elsewhere = module_find(source->global.module, target->global.value.name) ||
                              module_find(target->global.module, source->global.value.name);
    if (!str_equal(source->global.value.name, target->global.value.name) && !is_named_elsewhere)
        global_rename(&target->global, name);
    if (!str_equal(source->global.value.name, target->global.value.name))
        text_printf(&flags, " --src-fn=%s --tgt-fn=%s", shell_word(arena, name),
                    shell_word(arena, str_copy(arena, target->global.value.name).data));
    return text_str(&flags).data;
}

/* The newest that is installed. A plain name may be too old to read the files. */
static const char *llvm_program(Arena *arena, const char *name) {
    enum { NEWEST = 30, OLDEST = 21 };
    for (int version = NEWEST; version >= OLDEST; version--) {
        const char *program = arena_printf(arena, "%s-%d", name, version);
        if (program_find(arena, program)) return program;
    }
    return name;
}

static void add_summary(Text *out, const Job *job, const Judgement *judgement) {
    Arena *arena = out->arena;
    const Triage *triage = &judgement->triage;
    Text summary = {.arena = arena};
    text_printf(&summary, "%s%s%s: %s\n", value_to_string(arena, &job->source->global.value),
                job->pass ? ", by " : "", job->pass ? job->pass : "",
                explain_headline(arena, judgement->verdict.counterexample));
    put(out, "# A miscompile\n\n    ");
    add_escaped(out, (Str){summary.data, summary.size - 1}, "");
    text_printf(out, "\n\nThe counterexample has %s.\n",
                triage->need == NEEDS_ORDINARY_VALUES
                    ? "only ordinary values for inputs"
                    : arena_printf(arena, "an input that is %s", input_need_name(triage->need)));
    if (triage->known)
        text_printf(out, "It is of a kind that LLVM commits knowingly, `%s`: %s.\n", triage->known->label,
                    triage->known->description);
}

static Str readme(Arena *arena, const Job *job, const Judgement *judgement, const char *flags,
                  const Driver *driver) {
    Text out = {.arena = arena};
    add_summary(&out, job, judgement);
    text_printf(
        &out,
        "\n## The pair\n\n`before.ll` and `after.ll` hold the function and all that it uses. This prints the "
        "counterexample:\n\n    lockstep check before.ll after.ll%s\n\nThis shrinks the pair:\n\n"
        "    lockstep reduce before.ll after.ll%s\n",
        flags, flags);
    bool is_guessed;
    flags_for_pass(arena, job, &is_guessed);
    text_printf(
        &out,
        "\n## The regression test\n\n`test.ll` runs the pass on the source, and fails while that gives the "
        "target. LLVM's lit runs it too.\n%s\n    lockstep test --with=%s test.ll\n",
        is_guessed ? "The pass is not known, so name it in the first line.\n" : "",
        llvm_program(arena, "opt"));
    put(&out, "\n## The driver\n\n");
    if (driver->obstacle) {
        text_printf(&out, "There is none: %s.\n", driver->obstacle);
        return text_str(&out);
    }
    text_printf(
        &out,
        "`driver.ll` holds both functions, for a 64-bit little-endian machine, and stubs for what they "
        "call.\n"
        "`driver.c` holds the input and what each stub does. It runs both functions and prints what they "
        "do.\n\n    %s -w driver.c driver.ll -lm -o driver && ./driver\n\n",
        llvm_program(arena, "clang"));
    if (driver->doubt) text_printf(&out, "A run may or may not show the difference: %s.\n", driver->doubt);
    put(&out, "Its last line says whether the two runs differed, and it exits 0 only if they did.\n");
    return text_str(&out);
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* The folder gets its name only when it is whole. Another process that is quicker has written the same. */
static bool write_folder(Arena *arena, const char *parent, const char *path, const Entries *entries,
                         Diag *diag) {
    if (!folder_make(arena, parent, diag)) return false;
    const char *draft = NULL;
    for (uint32_t i = 0; !draft; i++) {
        draft = arena_printf(arena, "%s/.draft-%ld-%u", parent, (long)getpid(), i);
        if (mkdir(draft, 0777) == 0) break;
        if (errno != EEXIST) return diag_fail(diag, "cannot write in '%s': %s", parent, strerror(errno));
        draft = NULL;
    }
    bool is_whole = true;
    FOR_EACH (entry, entries)
        is_whole = is_whole &&
                   file_write(arena, arena_printf(arena, "%s/%s", draft, entry->name), entry->bytes, diag);
    if (is_whole && rename(draft, path) == 0) return true;
    int error = errno;
    FOR_EACH (entry, entries) unlink(arena_printf(arena, "%s/%s", draft, entry->name));
    rmdir(draft);
    return is_whole && (is_folder(path) || diag_fail(diag, "cannot write '%s': %s", path, strerror(error)));
}

static const char *write_files(Arena *arena, const char *parent, const Job *job, const Judgement *judgement,
                               const CheckOptions *options, Diag *diag) {
    PairCopy copy;
    if (!pair_copy(arena, job->source, job->target, &copy)) {
        diag_fail(diag, "cannot extract %s for a reproducer",
                  value_to_string(arena, &job->source->global.value));
        return NULL;
    }
    const Function *source = copy.functions[SIDE_SOURCE], *target = copy.functions[SIDE_TARGET];
    const char *flags = stand_alone(arena, job, &copy);
    Str texts[] = {module_printed(arena, source->global.module),
                   module_printed(arena, target->global.module)};
    const char *path =
        arena_printf(arena, "%s%s%s", parent, parent[0] && parent[strlen(parent) - 1] == '/' ? "" : "/",
                     folder_name(arena, job, texts));
    if (access(arena_printf(arena, "%s/README.md", path), F_OK) == 0) return path;
    CheckOptions again = options_for_recheck(options, &judgement->verdict);
    Driver driver = driver_make(arena, judgement->verdict.counterexample, &again);
    Entries entries = {0};
    VEC_PUSH(arena, &entries, (Entry){"before.ll", texts[SIDE_SOURCE]});
    VEC_PUSH(arena, &entries, (Entry){"after.ll", texts[SIDE_TARGET]});
    VEC_PUSH(arena, &entries,
             (Entry){"test.ll", regression_test(arena, job, source, target, texts[SIDE_SOURCE])});
    VEC_PUSH(arena, &entries, (Entry){"README.md", readme(arena, job, judgement, flags, &driver)});
    if (!driver.obstacle) {
        VEC_PUSH(arena, &entries, (Entry){"driver.c", driver.program});
        VEC_PUSH(arena, &entries, (Entry){"driver.ll", driver.module});
    }
    return write_folder(arena, parent, path, &entries, diag) ? path : NULL;
}

const char *reproducer_write(Arena *arena, const char *parent, const Job *job, const Judgement *judgement,
                             const CheckOptions *options, Diag *diag) {
    Arena scratch = {0};
    const char *path = write_files(&scratch, parent, job, judgement, options, diag);
    if (path) path = str_copy(arena, str_of(path)).data;
    arena_free(&scratch);
    return path;
}

/* Gives the fuzz targets their seeds, and all that fuzzing has found. */
#include "tests/fuzz/targets.h"
#include "tests/ir/reading.h"
#include "workflows/files.h"

#include <glob.h>

static const struct {
    const char *name;
    bool (*run)(Arena *arena, Str bytes);
} targets[] = {
    {"ir", fuzz_ir}, {"assembly", fuzz_assembly}, {"report", fuzz_report}, {"filecheck", fuzz_filecheck}};

/* How many of the files the reader took, as a share. */
static double share_taken(Arena *arena, const char *folder, size_t target) {
    glob_t found;
    if (glob(arena_printf(arena, "tests/fuzz/%s/%s-*", folder, targets[target].name), 0, NULL, &found))
        return 0;
    uint32_t taken = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Str bytes;
        assert_true(file_read(arena, found.gl_pathv[i], &bytes, &(Diag){.arena = arena}));
        taken += targets[target].run(arena, bytes);
    }
    double share = taken / (double)found.gl_pathc;
    globfree(&found);
    return share;
}

static void each_reader_takes_its_seeds_and_survives_what_was_found(void **state) {
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (share_taken(*state, "seeds", i) < 1) fail_msg("a seed of %s is refused", targets[i].name);
        share_taken(*state, "findings", i);
        assert_false(targets[i].run(*state, STR("\x01 .long \"")));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IR_TEST(each_reader_takes_its_seeds_and_survives_what_was_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

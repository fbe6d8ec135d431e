/* Keeps the fuzz targets working where there is no libFuzzer. */
#include "tests/fuzz/targets.h"
#include "tests/ir/reading.h"
#include "workflows/files.h"

#include <glob.h>

static const struct {
    const char *name;
    bool (*run)(Arena *arena, Str bytes);
} targets[] = {
    {"ir", fuzz_ir}, {"assembly", fuzz_assembly}, {"report", fuzz_report}, {"filecheck", fuzz_filecheck}};

static void each_reader_takes_its_seeds_and_refuses_noise(void **state) {
    Arena *arena = *state;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        glob_t found;
        assert_int_equal(glob(arena_printf(arena, "tests/fuzz/seeds/%s-*", targets[i].name), 0, NULL, &found),
                         0);
        for (size_t j = 0; j < found.gl_pathc; j++) {
            Str bytes;
            assert_true(file_read(arena, found.gl_pathv[j], &bytes, &(Diag){.arena = arena}));
            if (!targets[i].run(arena, bytes)) fail_msg("%s is refused", found.gl_pathv[j]);
        }
        globfree(&found);
        assert_false(targets[i].run(arena, STR("\x01 .long \"")));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IR_TEST(each_reader_takes_its_seeds_and_refuses_noise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

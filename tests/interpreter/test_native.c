/* Holds the interpreter equal to clang's code for random functions, on the runs that have one outcome. */
#include "tests/interpreter/harness.h"
#include "tests/interpreter/native.h"

enum { FUNCTIONS = 400 };

static void compare_batch(Arena *arena, uint32_t features, uint32_t least_percent_compared) {
    compare_with_native(arena, &(NativeBatch){features, FUNCTIONS, least_percent_compared, NULL});
}

static void defined_runs_agree_with_native_code(void **state) {
    compare_batch(*state, RANDOM_EVERYTHING & ~(RANDOM_UNDEF | RANDOM_POISON), 40);
}

static void so_do_runs_that_never_look_at_their_undef(void **state) {
    compare_batch(*state, RANDOM_EVERYTHING, 20);
}

static void so_do_floats(void **state) {
    compare_batch(*state,
                  (RANDOM_EVERYTHING | RANDOM_FLOATS) & ~(RANDOM_UNDEF | RANDOM_POISON | RANDOM_CHOICES), 30);
}

static void so_do_copies_lifetimes_and_the_heap(void **state) {
    compare_batch(*state, RANDOM_ALL_MEMORY | RANDOM_AGGREGATES | RANDOM_BRANCHES | RANDOM_LOOPS, 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defined_runs_agree_with_native_code),
        cmocka_unit_test(so_do_runs_that_never_look_at_their_undef),
        cmocka_unit_test(so_do_floats),
        cmocka_unit_test(so_do_copies_lifetimes_and_the_heap),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}

/* libFuzzer's way into the target that FUZZ_TARGET names. */
#include "tests/fuzz/targets.h"

#include <stdint.h>

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    FUZZ_TARGET(&arena, str_copy(&arena, (Str){(const char *)data, size}));
    arena_free(&arena);
    return 0;
}
/* NOLINTEND(readability-identifier-naming) */

#include "base/diag.h"
#include "base/map.h"
#include "base/vec.h"
#include "tests/testing.h"

enum { MANY = 5000 };

static void an_arena_gives_zeroed_memory_after_a_reset_too(void **state) {
    (void)state;
    Arena arena = {0};
    for (uint32_t size = 1; size < 1 << 20; size *= 3) {
        uint8_t *bytes = NEW_ARRAY(&arena, uint8_t, size);
        assert_int_equal((uintptr_t)bytes % sizeof(uint64_t), 0);
        assert_true(!bytes[0] && !bytes[size / 2] && !bytes[size - 1]);
        memset(bytes, 0xff, size);
        if (size % 4 == 1) arena_reset(&arena);
    }
    arena_free(&arena);
}

static void vectors_and_maps_keep_their_items_as_they_grow(void **state) {
    (void)state;
    Arena arena = {0};
    VEC(const char *) names = {0};
    StrMap by_name = {0};
    IntMap by_number = {0};
    for (uint64_t i = 0; i < MANY; i++) {
        Str name = str_of(arena_printf(&arena, "name %u", (unsigned)i));
        VEC_PUSH(&arena, &names, name.data);
        strmap_put(&arena, &by_name, name, arena_copy(&arena, &i, 1, sizeof i));
        intmap_put(&arena, &by_number, i << 40, i + 1);
    }
    for (uint64_t i = 0; i < MANY; i++) {
        assert_int_equal(*(uint64_t *)strmap_get(&by_name, str_of(names.items[i])), i);
        assert_int_equal(intmap_get(&by_number, i << 40), i + 1);
    }
    assert_null(strmap_get(&by_name, STR("name")));
    assert_int_equal(intmap_get(&by_number, 1), 0);
    arena_free(&arena);
}

static void the_first_error_is_kept_with_its_line_and_a_caret(void **state) {
    (void)state;
    Arena arena = {0};
    Source source = {"a.ll", STR("one\n\xc3\xa9 two\n")};
    Diag diag = {.arena = &arena};
    assert_false(diag_error(&diag, &source, location_at(7), "no %s", "good"));
    assert_false(diag_fail(&diag, "later"));
    assert_string_equal(diag.message, "a.ll:2:3: error: no good\n\xc3\xa9 two\n  ^\n");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arena_gives_zeroed_memory_after_a_reset_too),
        cmocka_unit_test(vectors_and_maps_keep_their_items_as_they_grow),
        cmocka_unit_test(the_first_error_is_kept_with_its_line_and_a_caret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/cli/program.h"
#include "tests/cli/samples.h"
#include "workflows/cache.h"

#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(...) json_lines(state, LOCKSTEP("check", "--json", __VA_ARGS__))
#define DOUBLES "%r = mul i8 %x, 2"
#define SHIFTS "%r = shl i8 %x, 1"

static void a_verdict_is_kept_for_its_content_and_options(void **state) {
    write_i8_pair(state, DOUBLES, SHIFTS);
    ASSERT_JSON(CHECK("p.ll", "--no-cache"), "0.cached", "absent");
    ASSERT_JSON(CHECK("p.ll"), "0.cached", "absent");
    write_file("q.ll", arena_printf(test_arena(state), "; moved\n@other = global i8 0\n%s",
                                    read_file(state, "p.ll")));
    const json_t *again = CHECK("q.ll");
    ASSERT_JSON(again, "0.cached", "true");
    ASSERT_JSON(again, "0.verdict", "valid");
    ASSERT_JSON(CHECK("p.ll", "--no-cache"), "0.cached", "absent");
    ASSERT_JSON(CHECK("p.ll", "--cache-dir=elsewhere"), "0.cached", "absent");
    CHECK("p.ll", "--disable-undef-input");
    ASSERT_JSON(CHECK("p.ll", "--disable-undef-input"), "0.assumptions.0", "no argument is undef");
    ASSERT_JSON(CHECK("p.ll"), "0.assumptions", "absent");
}

static void a_proof_under_an_option_is_no_proof_without_it(void **state) {
    write_i8_pair(state, DOUBLES, "%r = add i8 %x, %x");
    ASSERT_JSON(CHECK("p.ll", "--disable-undef-input"), "0.verdict", "valid");
    ASSERT_JSON(CHECK("p.ll"), "0.verdict", "invalid");
    ASSERT_JSON(CHECK("p.ll"), "0.cached", "absent");
}

static void what_a_function_reads_is_part_of_its_content(void **state) {
#define READS(value)                                                          \
    "@k = constant i8 " value "\n" I8_FUNCTION("src", "%r = load i8, ptr @k") \
        I8_FUNCTION("tgt", "%r = add i8 1, 1")
    write_file("p.ll", READS("2"));
    ASSERT_JSON(CHECK("p.ll"), "0.verdict", "valid");
    write_file("p.ll", READS("3"));
    ASSERT_JSON(CHECK("p.ll"), "0.verdict", "invalid");
}

static void a_limit_holds_only_for_that_limit(void **state) {
    write_file("p.ll", HARD_PAIR);
    ASSERT_JSON(CHECK("p.ll", "--work=5"), "0.reason", "work limit of 5");
    ASSERT_JSON(CHECK("p.ll", "--work=5"), "0.cached", "true");
    ASSERT_JSON(CHECK("p.ll", "--work=6"), "0.cached", "absent");
}

static void a_budget_of_work_does_the_same_work_each_time(void **state) {
    write_file("p.ll", HARD_PAIR);
    const json_t *first = CHECK("p.ll", "--work=20", "--stats", "--no-cache"),
                 *second = CHECK("p.ll", "--work=20", "--stats", "--no-cache", "--timeout=500");
    assert_string_equal(json_at(state, first, "0.stats"), json_at(state, second, "0.stats"));
}

static void a_damaged_entry_or_folder_only_costs_time(void **state) {
    write_i8_pair(state, DOUBLES, SHIFTS);
    CHECK("p.ll");
    glob_t found;
    assert_int_equal(glob("captured-cache/*/*", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    assert_int_equal(truncate(found.gl_pathv[0], 20), 0);
    globfree(&found);
    ASSERT_JSON(CHECK("p.ll"), "0.cached", "absent");
    ASSERT_JSON(CHECK("p.ll"), "0.cached", "true");
    ASSERT_JSON(CHECK("p.ll", "--cache-dir=p.ll/below"), "0.verdict", "valid");
}

static Str value_for(Arena *arena, uint64_t number) {
    enum { BYTES = 100000 };
    return (Str){memset(arena_alloc(arena, BYTES, 1), (int)number, BYTES), BYTES};
}

static CacheKey key_for(uint64_t number) {
    CacheKey key = cache_key_start("test");
    cache_key_add_number(&key, number);
    return key;
}

static void writers_may_race_and_be_killed(void **state) {
    enum { WRITERS = 4, KEYS = 8, ROUNDS = 50 };
    pid_t writers[WRITERS];
    for (size_t i = 0; i < WRITERS; i++) {
        writers[i] = fork();
        for (uint64_t n = 0; !writers[i]; n = (n + 1) % KEYS) {
            Arena arena = {0};
            cache_put("cache", key_for(n), value_for(&arena, n));
            arena_free(&arena);
        }
    }
    uint32_t wrong = 0;
    for (uint64_t hits = 0; hits < KEYS * ROUNDS;) {
        Arena arena = {0};
        Str value;
        if (cache_get(&arena, "cache", key_for(hits % KEYS), &value))
            wrong += !str_equal(value, value_for(&arena, hits++ % KEYS));
        arena_free(&arena);
    }
    for (size_t i = 0; i < WRITERS; i++)
        assert_true(kill(writers[i], SIGKILL) == 0 && waitpid(writers[i], NULL, 0) > 0);
    assert_int_equal(wrong, 0);
    for (uint64_t n = 0; n < KEYS; n++)
        assert_true(cache_get(test_arena(state), "cache", key_for(n), &(Str){0}));
}

static void the_folder_keeps_to_its_size_and_spares_other_files(void **state) {
    enum { ENTRY_BYTES = 6 << 20, ENTRIES = 6 };
    Str value = {arena_alloc(test_arena(state), ENTRY_BYTES, 1), ENTRY_BYTES};
    cache_put("cache", (CacheKey){{0, 0}}, value);
    write_file("cache/00/notes", "mine");
    for (uint64_t n = 1; n < ENTRIES; n++) cache_put("cache", (CacheKey){{0, n}}, value);
    assert_in_range(count_files("cache/00"), 2, ENTRIES - 1);
    assert_string_equal(read_file(state, "cache/00/notes"), "mine");
}

#define COMPILE(...) json_lines(state, LOCKSTEP("cc", "--json", "clang-22", "-c", "f.c", __VA_ARGS__))

static void an_unchanged_compilation_is_not_followed_again(void **state) {
    write_file("f.h", "#define FACTOR 2\n");
    write_file("f.c", "#include \"f.h\"\nint f(int x) { return x * FACTOR; }\n");
    const json_t *first = COMPILE("-O1"), *second = COMPILE("-O1");
    assert_int_equal(json_array_size(first), json_array_size(second));
    for (size_t i = 0; i < json_array_size(second); i++)
        assert_string_equal(json_at(state, json_array_get(second, i), "cached"), "true");
    write_file("f.h", "#define FACTOR 4\n");
    ASSERT_JSON(COMPILE("-O1"), "0.cached", "absent");
    write_file("f.h", "#define FACTOR /* no matter */ 4\n");
    ASSERT_JSON(COMPILE("-O1"), "0.cached", "true");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_verdict_is_kept_for_its_content_and_options),
        IN_A_FOLDER(a_proof_under_an_option_is_no_proof_without_it),
        IN_A_FOLDER(what_a_function_reads_is_part_of_its_content),
        IN_A_FOLDER(a_limit_holds_only_for_that_limit),
        IN_A_FOLDER(a_budget_of_work_does_the_same_work_each_time),
        IN_A_FOLDER(a_damaged_entry_or_folder_only_costs_time),
        IN_A_FOLDER(writers_may_race_and_be_killed),
        IN_A_FOLDER(the_folder_keeps_to_its_size_and_spares_other_files),
        IN_A_FOLDER(an_unchanged_compilation_is_not_followed_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

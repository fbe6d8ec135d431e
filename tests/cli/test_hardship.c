/* A disk that takes no more, a cap on memory, and files as other programs save them. */
#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#include <glob.h>
#include <unistd.h>

/* No file may grow, as on a full disk. Output goes through a pipe, which the limit spares. */
#define ON_A_FULL_DISK(...)                                                                         \
    RUN_WITH((Setup){0}, "bash", "-o", "pipefail", "-c",                                            \
             "{ (trap '' XFSZ; ulimit -f 0; exec \"$@\") 2>&1 >&3 | cat >&2; } 3>&1 | cat", "bash", \
             LOCKSTEP_PROGRAM, __VA_ARGS__)

/* ASan reserves more addresses than any cap allows. */
#ifdef __SANITIZE_ADDRESS__
#define UNDER_CAPS "ulimit -t 20; exec \"$@\""
#else
#define UNDER_CAPS "ulimit -t 20 -v 200000; exec \"$@\""
#endif
#define CAPPED(...) RUN_WITH((Setup){0}, "bash", "-c", UNDER_CAPS, "bash", LOCKSTEP_PROGRAM, __VA_ARGS__)

static void a_full_disk_changes_no_verdict_and_loses_no_file(void **state) {
    write_i8_pair(state, WRAPS, NO_WRAP);
    ASSERT_RAN(ON_A_FULL_DISK("check", "p.ll"), 1, "1 invalid");
    write_i8_pair(state, NO_WRAP, WRAPS);
    ASSERT_RAN(ON_A_FULL_DISK("check", "p.ll"), 0, "1 valid");
    write_file("old", "kept");
    int files = count_files(".");
    ASSERT_RAN(ON_A_FULL_DISK("check", "p.ll", "--junit=old"), 2, "cannot write 'old'");
    ASSERT_RAN(ON_A_FULL_DISK("check", "p.ll", "--html=new"), 2, "cannot write 'new'");
    ASSERT_RAN(ON_A_FULL_DISK("opt", "p.ll", "-O2", "-o", "old"), 2, "cannot write 'old'");
    ASSERT_RAN(ON_A_FULL_DISK("compile", "p.ll", "-o", "old"), 2, "cannot write 'old'");
    assert_string_equal(read_file(state, "old"), "kept");
    assert_int_equal(count_files("."), files);
    ASSERT_JSON(json_lines(state, LOCKSTEP("check", "p.ll", "--json")), "0.cached", "absent");
}

static void no_flipped_byte_of_the_cache_changes_a_verdict(void **state) {
    enum { STRIDE = 7 };
    write_i8_pair(state, "%r = mul i8 %x, 2", "%r = shl i8 %x, 1");
    LOCKSTEP("check", "p.ll");
    glob_t found;
    assert_int_equal(glob("captured-cache/*/*", 0, NULL, &found), 0);
    for (long at = 0;; at += STRIDE) {
        FILE *entry = fopen(found.gl_pathv[0], "r+b");
        assert_non_null(entry);
        int byte = fseek(entry, at, SEEK_SET) ? EOF : fgetc(entry);
        if (byte != EOF && fseek(entry, at, SEEK_SET) == 0) fputc(byte ^ 1, entry);
        fclose(entry);
        if (byte == EOF) break;
        const json_t *again = json_lines(state, LOCKSTEP("check", "p.ll", "--json"));
        ASSERT_JSON(again, "0.cached", "absent");
        ASSERT_JSON(again, "0.verdict", "valid");
    }
    globfree(&found);
}

static const char *repeated(void **state, const char *piece, uint32_t times) {
    Text text = {.arena = test_arena(state)};
    for (uint32_t i = 0; i < times; i++) text_add(&text, str_of(piece));
    return text_str(&text).data;
}

static void what_is_too_large_is_refused_under_a_cap(void **state) {
    enum { DEEP = 100000 };
    Arena *arena = test_arena(state);
    const struct {
        const char *type, *answer;
        int status;
    } types[] = {
        {"i8388609", "from 1 to 8388608", 2},
        {"<16777217 x i8>", "limit of 16777216", 2},
        {arena_printf(arena, "%s i8 %s", repeated(state, "[1 x", DEEP), repeated(state, "]", DEEP)),
         "limit of 256 levels", 2},
        {"i8388608", "more than 65536 bits", 3},
        {"<16777216 x i8>", "more than 4096 parts", 3},
        {"[1000000 x [1000000 x i8]]", "more than 4096 parts", 3},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        write_file("p.ll", arena_printf(arena,
                                        "%%t = type {%s}\n"
                                        "define %%t @src(%%t %%a, %%t %%b) {\n  ret %%t %%a\n}\n"
                                        "define %%t @tgt(%%t %%a, %%t %%b) {\n  ret %%t %%b\n}\n",
                                        types[i].type));
        ASSERT_RAN(CAPPED("check", "p.ll"), types[i].status, types[i].answer);
    }
    assert_int_equal(truncate("p.ll", (off_t)2 << 30), 0);
    ASSERT_RAN(CAPPED("check", "p.ll"), 2, "limit of 1024 MiB");

    write_file("f.ll", "define i32 @f() {\n  ret i32 0\n}\n");
    write_file("f.s", arena_printf(arena, ".globl f\nf: movl $%s0%s, %%eax\nret\n",
                                   repeated(state, "(", DEEP), repeated(state, ")", DEEP)));
    ASSERT_RAN(CAPPED("check", "f.ll", "f.s", "--target=x86-64"), 3, "(((...'");
    write_file("f.s", ".data\n.fill 100000000000000, 8, 1\n");
    ASSERT_RAN(CAPPED("check", "f.ll", "f.s", "--target=x86-64"), 2,
               "f.s:2:1: error: this size is out of range");
}

static void the_chip_is_found_in_assembly_of_any_encoding(void **state) {
    write_file("k.ll", "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n"
                       "  store i32 7, ptr addrspace(1) %p\n  ret void\n}\n");
    ASSERT_RAN(LOCKSTEP("compile", "k.ll", "--target=kaveri"), 0, "");
    static const char *const savings[] = {"iconv -t UTF-16 k.s", "iconv -t UTF-16BE k.s",
                                          "sed 's/\\t/\xC2\xA0/g; s/$/\\r/' k.s", "tr '\\n' '\\r' < k.s"};
    for (size_t i = 0; i < COUNT_OF(savings); i++) {
        const char *saving = arena_printf(test_arena(state), "%s > 'saved copy.s'", savings[i]);
        ASSERT_RAN(RUN_WITH((Setup){0}, "sh", "-c", saving), 0, "");
        ASSERT_RAN(LOCKSTEP("check", "k.ll", "saved copy.s"), 0, "1 valid");
        ASSERT_RAN(LOCKSTEP("run", "saved copy.s", "[i32 0]"), 0, "i32: 7");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_FOLDER(a_full_disk_changes_no_verdict_and_loses_no_file),
                                       IN_A_FOLDER(no_flipped_byte_of_the_cache_changes_a_verdict),
                                       IN_A_FOLDER(what_is_too_large_is_refused_under_a_cap),
                                       IN_A_FOLDER(the_chip_is_found_in_assembly_of_any_encoding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

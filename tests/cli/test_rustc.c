#include "tests/cli/program.h"

#include <sys/stat.h>

/* Two modules, so two units. The second function's name needs quotes in IR. */
#define CRATE                                                                                                \
    "pub mod a { #[inline(never)] pub fn mean(x: u32, y: u32) -> u32 { x / 2 + y / 2 } }\n"                  \
    "pub mod b { pub struct Pair<T>(pub T, pub T); impl<T: Copy> Pair<T> { fn first(&self) -> T { self.0 } " \
    "}\n"                                                                                                    \
    "  #[inline(never)] pub fn head(p: &Pair<u8>) -> u8 { p.first().wrapping_mul(8) } }\n"

static void cargo_builds_through_lockstep(void **state) {
    assert_int_equal(mkdir("src", 0700), 0);
    write_file("Cargo.toml", "[package]\nname = \"small\"\nversion = \"0.1.0\"\nedition = "
                             "\"2021\"\n[profile.release]\ncodegen-units = 4\n");
    write_file("src/lib.rs", CRATE);
    const char *wrapper = "RUSTC_WRAPPER=" LOCKSTEP_PROGRAM;
    Ran built = RUN_WITH((Setup){0}, "env", wrapper, "LOCKSTEP_FLAGS=--results=results", "cargo", "build",
                         "--release", "--offline");
    assert_int_equal(built.status, 0);
    Ran ran = LOCKSTEP("summary", "results", "-v");
    ASSERT_RAN(ran, 0, "by instcombine");
    ASSERT_HAS(ran.out, "4mean");
    ASSERT_HAS(ran.out, "4head");
    ASSERT_LACKS(ran.out, "invalid: ");
    ASSERT_LACKS(ran.out, "[module]");
}

static void rustcs_files_are_its_own(void **state) {
    write_file("lib.rs", CRATE "fn idle() {}\n");
#define COMMAND "rustc", "-O", "--crate-type=lib", "--emit", "dep-info,obj=out.o", "lib.rs"
    Ran plain = RUN_WITH((Setup){0}, COMMAND);
    ASSERT_HAS(plain.err, "never used");
    int file_count = count_files(".");
    assert_int_equal(rename("out.o", "captured-plain.o"), 0);
    Ran checked = LOCKSTEP("cc", "--json", COMMAND);
    ASSERT_RAN(checked, 0, "\"valid\"");
    assert_string_equal(checked.err, plain.err);
    assert_int_equal(count_files("."), file_count);
    assert_int_equal(RUN_WITH((Setup){0}, "cmp", "out.o", "captured-plain.o").status, 0);
    const json_t *again = json_lines(state, LOCKSTEP("cc", "--json", COMMAND));
    for (size_t i = 0; i < json_array_size(again); i++)
        assert_string_equal(json_at(state, json_array_get(again, i), "cached"), "true");
    assert_string_equal(
        LOCKSTEP("cc", "--json", "rustc", "--crate-type=lib", "--emit=metadata", "lib.rs").out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_FOLDER(cargo_builds_through_lockstep),
                                       IN_A_FOLDER(rustcs_files_are_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

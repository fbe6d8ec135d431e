/* What is shipped works outside the checkout. */
#include "tests/cli/program.h"

#include <stdio.h>

#define RUN(...) RUN_WITH((Setup){0}, __VA_ARGS__)
#define README_VERDICT "the target branches on poison where the source returns 0"
#define EXAMPLE_VERDICT "invalid: @src -> @tgt: the target returns poison"

/* It is moved, so nothing in it can name its prefix. */
static void install(void **state) {
    ASSERT_RAN(RUN("cmake", "--install", BUILD_FOLDER, "--prefix", "first"), 0, "lockstep.h");
    assert_int_equal(rename("first", "usr"), 0);
}

static void an_installation_runs_the_readme_example(void **state) {
    install(state);
    ASSERT_RAN(RUN("usr/bin/lockstep", "check", "usr/share/doc/lockstep/cases/hoisted-nneg.ll"), 1,
               README_VERDICT);
    Ran manual = RUN("man", "--warnings", "-l", "usr/share/man/man1/lockstep.1");
    ASSERT_RAN(manual, 0, "--timeout=SECONDS");
    assert_string_equal(manual.err, "");
    Ran names = RUN("sh", "-c", "nm -D --defined-only usr/lib*/liblockstep.so | grep -v ' lockstep_\\| __'");
    assert_string_equal(names.out, "");
    assert_string_equal(names.err, "");
}

static void the_example_builds_by_pkg_config_and_by_cmake(void **state) {
    static const char by_pkg_config[] =
        "export PKG_CONFIG_PATH=$(echo usr/lib*/pkgconfig) LD_LIBRARY_PATH=$(echo usr/lib*); " COMPILER
        " " SANITIZER_FLAGS
        " usr/share/doc/lockstep/api/example/check_pair.c $(pkg-config --cflags --libs lockstep) && ./a.out";
    static const char by_cmake[] = "CC=" COMPILER " CFLAGS=" SANITIZER_FLAGS
                                   " cmake -G Ninja -S usr/share/doc/lockstep/api/example -B b "
                                   "-DCMAKE_PREFIX_PATH=\"$PWD/usr\" && cmake --build b && b/check_pair";
    install(state);
    ASSERT_RAN(RUN("sh", "-c", by_pkg_config), 1, EXAMPLE_VERDICT);
    ASSERT_RAN(RUN("sh", "-c", by_cmake), 1, EXAMPLE_VERDICT);
}

static void the_package_runs_the_readme_example(void **state) {
    static const char configuration[] = BUILD_FOLDER "/CPackConfig.cmake";
    ASSERT_RAN(RUN("cpack", "--config", configuration), 0, ".deb generated");
    ASSERT_RAN(RUN("sh", "-c", "dpkg-deb -x lockstep_*.deb . && dpkg-deb -f lockstep_*.deb Depends"), 0,
               "libz3-4");
    ASSERT_RAN(RUN("usr/bin/lockstep", "check", "usr/share/doc/lockstep/cases/hoisted-nneg.ll"), 1,
               README_VERDICT);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_FOLDER(an_installation_runs_the_readme_example),
                                       IN_A_FOLDER(the_example_builds_by_pkg_config_and_by_cmake),
                                       IN_A_FOLDER(the_package_runs_the_readme_example)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Holds the rule on which folder may include which. */
#include "base/text.h"
#include "tests/testing.h"

#include <glob.h>
#include <stdio.h>

/* A file takes the first row whose folder holds it, and may include that folder and those in `uses`. */
static const struct {
    const char *folder;
    const char *uses[8];
} layers[] = {
    {"base/", {NULL}},
    {"ir/", {"base/"}},
    {"smt/", {"base/", "z3"}},
    {"semantics/structure/", {"base/", "ir/"}},
    {"semantics/pace/", {"base/", "ir/", "smt/", "semantics/structure/"}},
    {"semantics/interpreter/", {"base/", "ir/", "semantics/structure/"}},
    {"semantics/replay/", {"base/", "ir/", "semantics/interpreter/"}},
    {"semantics/encoder/", {"base/", "ir/", "smt/", "semantics/structure/"}},
    {"semantics/prover/", {"base/", "ir/", "smt/", "semantics/"}},
    {"semantics/assembly/", {"base/", "ir/"}},
    {"semantics/x86_64/", {"base/", "ir/", "smt/", "semantics/assembly/"}},
    {"semantics/amdgpu/", {"base/", "ir/", "smt/", "semantics/assembly/", "semantics/encoder/operation.h"}},
    {"semantics/flat/", {"base/", "ir/", "smt/", "semantics/structure/", "semantics/encoder/"}},
    {"semantics/lowering/", {"base/", "ir/", "smt/", "semantics/"}},
    {"backends/shared/", {"base/", "ir/", "passes/edit/", "passes/analysis/"}},
    {"backends/", {"base/", "ir/", "passes/edit/", "passes/analysis/"}},
    {"passes/edit/", {"base/", "ir/"}},
    {"passes/analysis/", {"base/", "ir/", "passes/edit/"}},
    {"passes/", {"base/", "ir/"}},
    {"workflows/triage/", {"base/", "ir/", "semantics/", "passes/edit/", "workflows/"}},
    {"workflows/reproduce/", {"base/", "ir/", "smt/", "semantics/", "passes/edit/", "workflows/"}},
    {"workflows/", {"base/", "ir/", "smt/", "semantics/", "passes/manager/", "backends/"}},
    {"cli/", {"base/", "ir/", "smt/", "semantics/", "passes/manager/", "backends/", "workflows/"}},
    {"api/", {"workflows/"}},
    {"tools/", {"base/", "ir/", "smt/", "semantics/", "workflows/"}},
};

static bool starts_with(const char *text, const char *prefix) {
    return str_starts_with(str_of(text), str_of(prefix));
}

static bool may_include(const char *path, const char *header) {
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        if (!starts_with(path, layers[i].folder)) continue;
        for (const char *const *use = layers[i].uses; *use; use++)
            if (starts_with(header, *use)) return true;
        return starts_with(header, layers[i].folder);
    }
    return false;
}

static void the_rule_keeps_the_layers_apart(void **state) {
    (void)state;
    assert_true(may_include("smt/solver.c", "z3.h"));
    assert_false(may_include("semantics/prover/check.c", "z3.h"));
    assert_false(may_include("semantics/interpreter/memory.c", "semantics/encoder/world.h"));
    assert_false(may_include("semantics/encoder/alias.c", "passes/analysis/alias.h"));
    assert_false(may_include("passes/transform/dse.c", "semantics/structure/library.h"));
    assert_false(may_include("unlisted/file.c", "base/text.h"));
}

static void every_file_keeps_the_rule(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob("*/*.[ch]", 0, NULL, &found), 0);
    assert_int_equal(glob("*/*/*.[ch]", GLOB_APPEND, NULL, &found), 0);
    uint32_t includes = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (starts_with(path, "tests/") || starts_with(path, "build")) continue;
        FILE *file = fopen(path, "r");
        assert_non_null(file);
        char line[256], header[256], opening;
        while (fgets(line, sizeof line, file)) {
            if (sscanf(line, "#include %c%255[^\">]", &opening, header) != 2 ||
                (opening == '<' && !starts_with(header, "z3")))
                continue;
            includes++;
            if (!may_include(path, header)) fail_msg("%s may not include %s", path, header);
        }
        fclose(file);
    }
    globfree(&found);
    assert_true(includes > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_rule_keeps_the_layers_apart),
                                       cmocka_unit_test(every_file_keeps_the_rule)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

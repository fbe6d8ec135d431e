#include "tests/semantics/cases.h"

#include "tests/testing.h"

#include <glob.h>
#include <stdio.h>

static void add_cases(Harness *harness, Cases *cases, const char *path) {
    const char *text = file_text(&harness->arena, path);
    const Module *module = must_read_as(&harness->arena, path, text);
    uint32_t before = cases->count;
    FOR_EACH (function, &module->functions) {
        Str name = (*function)->global.value.name;
        if (!str_starts_with(name, STR("tgt"))) continue;
        Case one = {.path = path, .target = *function};
        one.source =
            function_named(module, arena_printf(&harness->arena, "src%.*s", STR_ARG(str_after(name, 3))));
        const char *line =
            source_position(module->source, (*function)->global.value.where).line_text.data - 1;
        while (line > module->source->text.data && line[-1] != '\n') line--;
        if (sscanf(line, "; expect: %15s%*[ ]%79[^\n]", one.verdict, one.detail) < 1)
            fail_msg("%s: @%.*s states no verdict", path, STR_ARG(name));
        VEC_PUSH(&harness->arena, cases, one);
    }
    if (cases->count == before) fail_msg("%s holds no pair", path);
}

Cases all_cases(Harness *harness) {
    Cases cases = {0};
    glob_t found;
    assert_int_equal(glob("cases/*.ll", 0, NULL, &found), 0);
    assert_int_equal(glob("cases/*/*.ll", GLOB_APPEND, NULL, &found), 0);
    /* The back ends' cases are single functions. */
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (!str_starts_with(str_of(found.gl_pathv[i]), STR("cases/x86-64/")) &&
            !str_starts_with(str_of(found.gl_pathv[i]), STR("cases/amdgpu/")))
            add_cases(harness, &cases, arena_printf(&harness->arena, "%s", found.gl_pathv[i]));
    globfree(&found);
    return cases;
}

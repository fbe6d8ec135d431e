/* tests/cli/reports.h: pieces of invented bug reports, and ways to ask about them. */
#pragma once

#include "tests/cli/program.h"

/* Four lines. */
#define FUNCTION(name, instruction) "define i8 @" name "(i8 %x) {\n  %r = " instruction "\n  ret i8 %r\n}\n"
#define FENCED(code) "```\n" code "```\n"

/* STRICT does not refine PLAIN, but the reverse holds. So a verdict shows which was taken for the input. */
#define PLAIN FUNCTION("f", "add i8 %x, 1")
#define STRICT FUNCTION("f", "add nsw i8 %x, 1")

#define REPORT(text, ...) \
    (write_file("r.md", text), LOCKSTEP("report", "r.md", "--no-cache", "-j1", __VA_ARGS__))
#define READ(text) REPORT(text, "--color=never")

/* "invalid lines 2 and 8; valid lines 14 and 20". */
static inline const char *verdicts_in(void **state, Ran ran) {
    const json_t *lines = json_lines(state, ran);
    Text all = {.arena = test_arena(state)};
    for (size_t i = 0; i < json_array_size(lines); i++)
        text_printf(&all, "%s%s %s", i ? "; " : "", json_at(state, json_array_get(lines, i), "verdict"),
                    json_at(state, json_array_get(lines, i), "label"));
    return all.size ? all.data : ran.err;
}
#define ASSERT_VERDICTS(text, expected) \
    assert_string_equal(verdicts_in(state, REPORT(text, "--json")), expected)

/* Files as editors, mail and web pages leave them. */
#include "tests/ir/reading.h"

static void assert_cleaned(Arena *arena, Str bytes, const char *expected) {
    Diag diag = {.arena = arena};
    const Source *source = source_from_bytes(arena, "t.ll", bytes, &diag);
    assert_string_equal(source ? source->text.data : diag.message, expected);
}

static void clean_text_is_shared(void **state) {
    Str bytes = STR("declare void @f() ; fine\n");
    assert_ptr_equal(source_from_bytes(*state, "t.ll", bytes, &(Diag){.arena = *state})->text.data,
                     bytes.data);
}

static void every_unicode_encoding_becomes_utf8(void **state) {
    const char *expected = ";\u00E9\n";
    assert_cleaned(*state, STR("\xEF\xBB\xBF;\xC3\xA9\n"), expected);
    assert_cleaned(*state, STR("\xFF\xFE;\0\xE9\0\r\0\n\0"), expected);
    assert_cleaned(*state, STR("\xFE\xFF\0;\0\xE9\0\n"), expected);
    assert_cleaned(*state, STR(";\0\xE9\0\n\0"), expected);
    assert_cleaned(*state, STR("\0;\0\xE9\0\n"), expected);
    assert_cleaned(*state, STR("\xFF\xFE\0\0;\0\0\0\xE9\0\0\0\n\0\0\0"), expected);
}

static void what_is_no_text_is_refused(void **state) {
    assert_contains(must_fail(*state, STR("\xFF\xFE;\0\n\0\x00\xD8;\0")),
                    "t.ll:2:1: error: the file starts as UTF-16LE");
    assert_contains(must_fail(*state, STR("BC\xC0\xDE")), "llvm-dis");
}

static void line_endings_become_newlines(void **state) {
    assert_cleaned(*state, STR("a\r\n; b\rc\n"), "a\n; b\nc\n");
}

static void pasted_characters_become_ascii(void **state) {
    assert_cleaned(*state, STR("\u00A0 ret\u2003i8\xA0\u22121"), "  ret i8 -1");
    assert_cleaned(*state, STR("%\u200Bx \u200By"), "%x  y");
    assert_cleaned(*state, STR("&lt;2 x i8&gt; \u201Ca;\u00A0\u201D \u2026"), "<2 x i8> \"a;\u00A0\" ...");
    assert_cleaned(*state, STR("\x1B[1;32mret\x1B[0m void"), "ret void");
    assert_cleaned(*state, STR("```llvm\nret\n```"), "       \nret\n   ");
}

static void strings_keep_their_contents(void **state) {
    const char *kept = "c\"\u00A0\r\n&lt;\u201D\xE9```\"";
    assert_cleaned(*state, str_of(kept), kept);
}

static void a_quote_in_a_comment_opens_no_string(void **state) {
    assert_cleaned(*state, STR("; 5\"\u00A0\u2013 \xE9\r\n/* \" */\u00A0a"), "; 5\" \u2013 ?\n/* \" */ a");
}

static void errors_keep_their_place(void **state) {
    assert_contains(must_fail(*state, STR("\xEF\xBB\xBF; \u00E9\r\n\u00A0\u00A0oops")), "t.ll:2:3: error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(clean_text_is_shared),
        IR_TEST(every_unicode_encoding_becomes_utf8),
        IR_TEST(what_is_no_text_is_refused),
        IR_TEST(line_endings_become_newlines),
        IR_TEST(pasted_characters_become_ascii),
        IR_TEST(strings_keep_their_contents),
        IR_TEST(a_quote_in_a_comment_opens_no_string),
        IR_TEST(errors_keep_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

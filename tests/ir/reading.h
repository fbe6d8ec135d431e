/* tests/ir/reading.h: reads IR for the tests, and asks LLVM's tools about it. A test's state is its arena. */
#pragma once

#include "ir/print.h"
#include "ir/read.h"
#include "tests/testing.h"

int arena_setup(void **state);
int arena_teardown(void **state);
#define IR_TEST(test) cmocka_unit_test_setup_teardown(test, arena_setup, arena_teardown)

/* The file is called "t.ll", unless a path is given. */
Module *try_to_read(Arena *arena, Str bytes, Diag *diag);
Module *must_read(Arena *arena, const char *text);
Module *must_read_as(Arena *arena, const char *path, const char *text);
/* The whole message. */
const char *must_fail(Arena *arena, Str bytes);
const char *printed(Arena *arena, const Module *module);
const char *file_text(Arena *arena, const char *path);
void assert_contains(const char *text, const char *part);

/* What a command writes when it reads `input`, or NULL if it refuses that. A missing tool fails the test. */
const char *try_tool(Arena *arena, const char *command, const char *input);
const char *run_tool(Arena *arena, const char *command, const char *input);

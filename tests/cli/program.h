/* tests/cli/program.h: runs the built program as a user would. Each test has an empty folder to work in. */
#pragma once

#include "base/text.h"
#include "tests/testing.h"

#include <jansson.h>
#include <sys/types.h>

typedef struct {
    int status; /* the exit code, or minus the signal */
    const char *out, *err;
} Ran;

typedef struct {
    const char *input;   /* standard input */
    const char *setting; /* "NAME=value", for the environment */
    const char *output;  /* a file to take the place of standard output */
} Setup;

int enter_folder(void **state);
int leave_folder(void **state);
#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

/* What the functions below return lives here until the test ends. */
Arena *test_arena(void **state);

/* `words` ends with NULL. A program that is missing fails the test. */
pid_t start_program(Setup setup, const char *const *words);
Ran finish_program(void **state, pid_t process);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RUN_WITH(setup, ...) finish_program(state, start_program(setup, WORDS(__VA_ARGS__)))
#define LOCKSTEP(...) RUN_WITH((Setup){0}, LOCKSTEP_PROGRAM, __VA_ARGS__)

void write_file(const char *path, const char *text);
void write_script(const char *path, const char *text);
/* NULL if there is no such file. */
const char *read_file(void **state, const char *path);
/* Those of the test's own files that are not captured output, hidden ones included. */
int count_files(const char *folder);
/* p.ll, with `i8 @src(i8 %x)` and `i8 @tgt(i8 %x)`. Each body defines %r, which is returned. */
void write_i8_pair(void **state, const char *source, const char *target);

/* Standard output as an array, with an item for each line. A line that is no JSON object fails the test. */
const json_t *json_lines(void **state, Ran ran);
/* The value at a path such as "0.counterexample.inputs.1.value": a string bare, others as JSON, or "absent".
 */
const char *json_at(void **state, const json_t *json, const char *path);
#define ASSERT_JSON(json, path, expected) assert_string_equal(json_at(state, json, path), expected)

/* Runs of spaces count as one, so that no test depends on the width of a column. */
bool text_has(const char *text, const char *part);
void assert_ran_at(Ran ran, int status, const char *part, const char *file, int line);
void assert_has_at(const char *text, const char *part, bool is_wanted, const char *file, int line);
/* `part` is in standard error for exit code 2, and otherwise in standard output. */
#define ASSERT_RAN(ran, status, part) assert_ran_at(ran, status, part, __FILE__, __LINE__)
#define ASSERT_HAS(text, part) assert_has_at(text, part, true, __FILE__, __LINE__)
#define ASSERT_LACKS(text, part) assert_has_at(text, part, false, __FILE__, __LINE__)

#include "tests/cli/program.h"

#include "workflows/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_FOUND = 127, OPEN_FOLDERS = 8 };

typedef struct {
    Arena arena;
    const char *folder;
    json_t *parsed; /* owns every array of lines */
} Fixture;

int enter_folder(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    if (!fixture) return -1;
    const char *parent = getenv("TMPDIR");
    fixture->folder =
        mkdtemp((char *)arena_printf(&fixture->arena, "%s/lockstep-test-XXXXXX", parent ? parent : "/tmp"));
    fixture->parsed = json_array();
    return fixture->folder ? chdir(fixture->folder) : -1;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

int leave_folder(void **state) {
    Fixture *fixture = *state;
    int failure = chdir("/") || nftw(fixture->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    json_decref(fixture->parsed);
    arena_free(&fixture->arena);
    free(fixture);
    return -failure;
}

Arena *test_arena(void **state) { return &((Fixture *)*state)->arena; }

static bool redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags | O_CLOEXEC | O_NOCTTY, 0600);
    return opened >= 0 && dup2(opened, descriptor) >= 0;
}

pid_t start_program(Setup setup, const char *const *words) {
    write_file("captured-in", setup.input ? setup.input : "");
    write_file("captured-out", "");
    write_file("captured-err", "");
    pid_t process = fork();
    assert_true(process >= 0);
    if (process) return process;
    unsetenv("NO_COLOR");
    unsetenv("LOCKSTEP_FLAGS");
    /* Each test has a cache of its own. */
    char folder[PATH_MAX];
    Arena arena = {0};
    if (getcwd(folder, sizeof folder))
        setenv("LOCKSTEP_CACHE_DIR", arena_printf(&arena, "%s/captured-cache", folder), true);
    setenv("TERM", "xterm", true);
    if (setup.setting) putenv((char *)setup.setting);
    if (redirect(STDIN_FILENO, "captured-in", O_RDONLY) &&
        redirect(STDERR_FILENO, "captured-err", O_WRONLY) &&
        redirect(STDOUT_FILENO, setup.output ? setup.output : "captured-out", O_WRONLY))
        execvp(words[0], (char *const *)words);
    perror(words[0]);
    _exit(EXIT_NOT_FOUND);
}

Ran finish_program(void **state, pid_t process) {
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    Ran ran = {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(state, "captured-out"),
               read_file(state, "captured-err")};
    /* A sanitizer exits with 1, as a miscompile does. */
    if (ran.status == EXIT_NOT_FOUND || text_has(ran.err, "Sanitizer") || text_has(ran.err, "runtime error:"))
        fail_msg("%s", ran.err);
    return ran;
}

void write_file(const char *path, const char *text) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    assert_true(descriptor >= 0 && descriptor_write(descriptor, str_of(text)));
    close(descriptor);
}

void write_script(const char *path, const char *text) {
    write_file(path, text);
    assert_int_equal(chmod(path, 0755), 0);
}

const char *read_file(void **state, const char *path) {
    Diag diag = {.arena = test_arena(state)};
    Str bytes;
    return file_read(diag.arena, path, &bytes, &diag) ? bytes.data : NULL;
}

int count_files(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return -1;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += entry->d_name[strspn(entry->d_name, ".")] &&
                 !str_starts_with(str_of(entry->d_name), STR("captured-"));
    closedir(listing);
    return count;
}

void write_i8_pair(void **state, const char *source, const char *target) {
    write_file("p.ll", arena_printf(test_arena(state),
                                    "define i8 @src(i8 %%x) {\n  %s\n  ret i8 %%r\n}\n"
                                    "define i8 @tgt(i8 %%x) {\n  %s\n  ret i8 %%r\n}\n",
                                    source, target));
}

const json_t *json_lines(void **state, Ran ran) {
    json_t *lines = json_array();
    json_array_append_new(((Fixture *)*state)->parsed, lines);
    for (const char *line = ran.out; *line;) {
        size_t size = strcspn(line, "\n");
        json_error_t error;
        json_t *json = json_loadb(line, size, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
        if (!json_is_object(json) || !line[size]) fail_msg("not a line of JSON: %s\n%s", error.text, line);
        json_array_append_new(lines, json);
        line += size + (line[size] != 0);
    }
    return lines;
}

const char *json_at(void **state, const json_t *json, const char *path) {
    while (json && *path) {
        size_t size = strcspn(path, ".");
        json = json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10))
                                   : json_object_getn(json, path, size);
        path += size + (path[size] != 0);
    }
    if (!json) return "absent";
    if (json_is_string(json)) return json_string_value(json);
    size_t size = json_dumpb(json, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY);
    char *text = arena_alloc(test_arena(state), size + 1, 1);
    json_dumpb(json, text, size, JSON_COMPACT | JSON_ENCODE_ANY);
    return text;
}

static bool starts_with(const char *text, const char *part) {
    while (*part && *part == *text) {
        text += *text == ' ' ? strspn(text, " ") : 1;
        part += *part == ' ' ? strspn(part, " ") : 1;
    }
    return !*part;
}

bool text_has(const char *text, const char *part) {
    for (; text && *text; text++)
        if (starts_with(text, part)) return true;
    return !*part;
}

void assert_has_at(const char *text, const char *part, bool is_wanted, const char *file, int line) {
    if (text && text_has(text, part) == is_wanted) return;
    fprintf(stderr, "expected %s'%s' in:\n%s\n", is_wanted ? "" : "no ", part,
            text ? text : "a missing file");
    _fail(file, line);
}

void assert_ran_at(Ran ran, int status, const char *part, const char *file, int line) {
    if (ran.status != status) {
        fprintf(stderr, "expected exit code %d, not %d:\n%s%s\n", status, ran.status, ran.out, ran.err);
        _fail(file, line);
    }
    assert_has_at(status == 2 ? ran.err : ran.out, part, true, file, line);
}

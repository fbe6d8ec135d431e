#include "tests/cli/program.h"
#include "tests/cli/samples.h"
#include "workflows/results/store.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#define STORE(unit, output, ...) \
    store(state, unit, output, (Record[]){__VA_ARGS__}, COUNT_OF(((Record[]){__VA_ARGS__})))
#define VERDICT(unit, name, by, number) \
    .file = (unit), .is_of_unit = true, .shown = (name), .pass = (by), .step = (number)
#define WRONG .outcome = OUTCOME_INVALID, .fault = "value", .need = "ordinary", .detail = "they differ"
#define KNOWN .known = "some-kind", .known_description = "what it means"
#define UNKNOWN(reason) .outcome = OUTCOME_UNKNOWN, .detail = (reason)

static void store(void **state, const char *unit, const char *output, Record *items, uint32_t count) {
    Diag diag = {.arena = test_arena(state)};
    assert_true(store_prepare(diag.arena, "r", &diag));
    assert_true(store_write("r", &(Records){items, count, count}, unit, output, &diag));
}

/* A file of one line of JSON. */
static const json_t *read_json(void **state, const char *path) {
    return json_array_get(json_lines(state, (Ran){.out = read_file(state, path)}), 0);
}

static void the_summary_groups_by_pass_reason_kind_and_function(void **state) {
    STORE("a.c", NULL, {VERDICT("a.c", "@f", "gvn", 1)}, {VERDICT("a.c", "@f", "licm", 2), WRONG, KNOWN},
          {VERDICT("a.c", "@f", "gvn", 3), WRONG, .source_file = "a.h", .source_line = 7},
          {VERDICT("a.c", "@f", "licm", 4), WRONG},
          {VERDICT("a.c", "@g", "gvn", 5), UNKNOWN("a call of @x (<step 4>:9)")});
    STORE("b.c", NULL, {VERDICT("b.c", "@f", "gvn", 1), UNKNOWN("a call of @y (<step 0>:31)")});
    Ran ran = LOCKSTEP("summary", "r");
    ASSERT_RAN(ran, 1,
               "invalid: @f in a.c, by gvn (step 3): they differ\ninvalid: @f in a.c, by licm (step 4): they "
               "differ\n\nBy pass");
    ASSERT_HAS(ran.out,
               " pass valid bounded unknown invalid seconds\n licm 0 0 0 2 0.00\n gvn 1 0 2 1 0.00\n");
    ASSERT_HAS(ran.out, "\n 2 unknown a call of @...\n");
    ASSERT_HAS(ran.out, "\n 1 some-kind what it means\n");
    ASSERT_HAS(ran.out, " kind\n @f gvn 3 a.h:7 value; 1 more later\n\n");
    ASSERT_HAS(ran.out, "\n3 functions: 1 valid, 2 unknown, 3 invalid; 1 of a known kind (");
    ASSERT_LACKS(ran.out, "(step 2)");
    ASSERT_HAS(LOCKSTEP("summary", "r", "-v").out, "(step 2): they differ\n excused it is of a known kind");

    ran = LOCKSTEP("summary", "r", "--json", "--summary");
    assert_int_equal(json_array_size(json_lines(state, ran)), 6);
    ASSERT_JSON(json_lines(state, ran), "1.excused", "known");
    ASSERT_JSON(json_lines(state, ran), "2.location", "{\"file\":\"a.h\",\"line\":7}");
    ASSERT_HAS(ran.err, "By pass");
}

static void the_exit_code_is_that_of_the_whole_build(void **state) {
    STORE("a.c", NULL, {VERDICT("a.c", "@f", "gvn", 1), WRONG, KNOWN},
          {VERDICT("a.c", "@f", "gvn", 2), UNKNOWN("time")});
    ASSERT_RAN(LOCKSTEP("summary", "r"), 0, "1 invalid");
    ASSERT_RAN(LOCKSTEP("summary", "r", "--fail-on-known"), 1, "invalid: @f");
    ASSERT_RAN(LOCKSTEP("summary", "r", "--require=bounded", "--write-baseline=b"), 3, "unknown: @f");
    ASSERT_RAN(LOCKSTEP("summary", "r", "--require=bounded", "--baseline=b"), 0, "1 in the baseline");
    STORE("b.c", NULL, {VERDICT("b.c", "@f", "gvn", 2), UNKNOWN("lost"), .is_our_fault = true});
    ASSERT_RAN(LOCKSTEP("summary", "r", "--baseline=b"), 4, "lockstep failed: lost");
    STORE(NULL, NULL,
          {.kind = RECORD_TEST, .test_outcome = TEST_FAILED, .file = "t.ll", .detail = "no match"});
    Ran ran = LOCKSTEP("summary", "r");
    ASSERT_RAN(ran, 1, " passed failed skipped broken\n 0 1 0 0\n");
    ASSERT_HAS(ran.err, "t.ll: the test failed: no match");
}

static void a_rebuild_replaces_the_results_of_its_own_unit_alone(void **state) {
    STORE("a.c", "a.o", {VERDICT("a.c", "@f", "gvn", 1), WRONG});
    STORE("a.c", "a.lo", {VERDICT("a.c", "@f", "gvn", 1)});
    ASSERT_RAN(LOCKSTEP("summary", "r"), 1, "1 valid, 1 invalid");
    store(state, "./a.c", "a.o", NULL, 0);
    assert_true(mkdir("lib", 0777) == 0 && chdir("lib") == 0 && symlink("../r", "r") == 0);
    STORE("a.c", "a.lo", {VERDICT("a.c", "@f", "gvn", 1)});
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(count_files("r"), 3);
    Ran ran = LOCKSTEP("summary", "r", "-v");
    ASSERT_RAN(ran, 0, "2 functions: 2 valid (");
    ASSERT_HAS(ran.out, "valid: @f in lib/a.c");
}

static void runs_at_the_same_time_each_add_a_file(void **state) {
    enum { RUNS = 6 };
    write_i8_pair(state, WRAPS, NO_WRAP);
    pid_t runs[RUNS];
    for (int i = 0; i < RUNS; i++)
        runs[i] = start_program(
            (Setup){0}, WORDS(LOCKSTEP_PROGRAM, "check", "p.ll", "--no-cache", "--json", "--results=deep/r"));
    for (int i = 0; i < RUNS; i++) assert_int_equal(finish_program(state, runs[i]).status, 1);
    assert_int_equal(count_files("deep/r"), RUNS);
    write_file("deep/r/.lockstep-abcdef", "what a killed run left");
    Ran ran = LOCKSTEP("summary", "deep/r");
    ASSERT_RAN(ran, 1, "6 invalid");
    ASSERT_HAS(ran.out, "\n input %x = 127\n");
}

static void results_that_are_missing_or_damaged_are_refused(void **state) {
    ASSERT_RAN(LOCKSTEP("summary"), 2, "summary takes the folders");
    ASSERT_RAN(LOCKSTEP("summary", "r"), 2, "cannot read 'r'");
    ASSERT_RAN(LOCKSTEP("summary", "."), 2, "'.' holds no results");
    write_file("other", "{}\n");
    ASSERT_RAN(LOCKSTEP("summary", "other"), 2, "not a file that --results wrote");
    write_file("other", "lockstep results 2 0\n");
    ASSERT_RAN(LOCKSTEP("summary", "other"), 2, "has results of version 2");
    Record last = {VERDICT("a.c", "@f", "gvn", 2), WRONG};
    STORE("a.c", NULL, {VERDICT("a.c", "@f", "gvn", 1)}, last);
    Text bytes = {.arena = test_arena(state)};
    record_encode(&bytes, &last);
    glob_t found;
    struct stat info = {0};
    assert_true(glob("r/*", 0, NULL, &found) == 0 && stat(found.gl_pathv[0], &info) == 0);
    ASSERT_RAN(LOCKSTEP("summary", found.gl_pathv[0]), 1, "1 valid, 1 invalid");
    const off_t sizes[] = {info.st_size - 1, info.st_size - (off_t)bytes.size, 25, 18};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(truncate(found.gl_pathv[0], sizes[i]), 0);
        ASSERT_RAN(LOCKSTEP("summary", "r"), 2, "is cut short or damaged");
    }
    globfree(&found);
}

/* Those files stay as their release wrote them. */
static void what_a_release_stored_still_opens(void **state) {
    static const char results[] = RELEASED_FOLDER "/version-1.results",
                      baseline[] = "--baseline=" RELEASED_FOLDER "/version-1.baseline";
    Ran ran = LOCKSTEP("summary", results);
    ASSERT_RAN(ran, 1, "1 valid, 1 invalid");
    ASSERT_HAS(ran.out, "valid (proved) if nneg is dropped from %wide");
    ASSERT_RAN(LOCKSTEP("summary", results, baseline), 0, "in the baseline");
}

static void a_path_that_cannot_be_written_is_refused_before_the_work(void **state) {
    static const char *const faults[][2] = {
        {"--junit=absent/j.xml", "cannot write 'absent/j.xml': No such file"},
        {"--sarif=.", "Is a directory"},
        {"--html=p.ll/h", "Not a directory"},
        {"--write-baseline=absent/b", "cannot write"},
        {"--results=p.ll", "not a directory"},
        {"--html=p.ll", "is named like an input"},
        {"--sarif=-", "standard output has the verdicts"},
        {"--sarif=./j.xml", "--junit and --sarif both name"}};
    write_i8_pair(state, WRAPS, NO_WRAP);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Ran ran = LOCKSTEP("check", "p.ll", "--junit=j.xml", faults[i][0]);
        ASSERT_RAN(ran, 2, faults[i][1]);
        assert_string_equal(ran.out, "");
        assert_int_equal(count_files("."), 1);
    }
    write_i8_pair(state, WRAPS, WRAPS);
    ASSERT_RAN(LOCKSTEP("check", "p.ll", "--html=/dev/full"), 2, "cannot write '/dev/full'");
}

static void junit_has_a_case_for_each_verdict_and_test(void **state) {
    STORE(NULL, NULL, {VERDICT("a.c", "@f", "gvn", 1)},
          {VERDICT("a.c", "@f", "gvn", 2), WRONG, .body = "  input <1>\n"},
          {VERDICT("a.c", "@f", "gvn", 3), WRONG, KNOWN}, {VERDICT("a.c", "@f", "gvn", 4), UNKNOWN("time")},
          {.kind = RECORD_TEST,
           .test_outcome = TEST_BROKEN,
           .file = "t.ll",
           .detail = "a\n\"b\"",
           .body = "log"});
    LOCKSTEP("summary", "r", "--junit=j.xml");
    const char *xml = read_file(state, "j.xml");
    ASSERT_HAS(xml, "<testsuites name=\"lockstep\" tests=\"5\" failures=\"1\" errors=\"1\"");
    ASSERT_HAS(
        xml, "<testsuite name=\"a.c\" tests=\"4\" failures=\"1\" errors=\"0\" time=\"0.000\" skipped=\"2\">");
    ASSERT_HAS(xml, "<testcase classname=\"a.c\" name=\"@f, by gvn\" time=\"0.000\"/>");
    ASSERT_HAS(xml, "they differ\n input &lt;1&gt;\n</failure>");
    ASSERT_HAS(xml, "<skipped message=\"invalid, of a known kind: they differ\">");
    ASSERT_HAS(xml, "<error message=\"a&#10;&quot;b&quot;\">log</error>");
    LOCKSTEP("summary", "r", "--junit=j.xml", "--require=proof");
    ASSERT_HAS(read_file(state, "j.xml"), "<failure type=\"unknown\" message=\"unknown: time\">");
}

static void sarif_has_rules_places_and_fingerprints(void **state) {
    STORE(NULL, NULL, {VERDICT("a.c", "@f", "gvn", 1)}, {VERDICT("a.c", "@f", "gvn", 2), UNKNOWN("time")},
          {VERDICT("a.c", "@f", "gvn", 3), WRONG, KNOWN, .source_file = "/usr/x.h", .source_line = 2,
           .fingerprint = 10},
          {VERDICT("a.c", "@\"[a](b){0}\"", "gvn", 4), WRONG, .source_file = "x/../my dir/a#.c",
           .source_line = 7, .source_column = 3, .fingerprint = 10});
    LOCKSTEP("summary", "r", "--sarif=s");
    static const char *const keys[][2] = {
        {"tool.driver.name", "lockstep"},
        {"tool.driver.rules.1.id", "known/some-kind"},
        {"results.0.ruleId", "miscompile/value"},
        {"results.0.level", "error"},
        {"results.0.message.text", "invalid: @\"\\[a\\](b){{0}}\" in a.c, by gvn (step 4): they differ\n"},
        {"results.0.locations.0.physicalLocation.artifactLocation.uri", "my%20dir/a%23.c"},
        {"results.0.locations.0.physicalLocation.region", "{\"startLine\":7,\"startColumn\":3}"},
        {"results.0.partialFingerprints.primaryLocationLineHash", "000000000000000a:1"},
        {"results.1.partialFingerprints.primaryLocationLineHash", "000000000000000a:2"},
        {"results.1.ruleIndex", "1"},
        {"results.1.level", "note"},
        {"results.1.suppressions.0.kind", "external"},
        {"results.1.locations.0.physicalLocation.artifactLocation", "{\"uri\":\"file:///usr/x.h\"}"},
        {"results.2", "absent"}};
    const json_t *log = read_json(state, "s");
    ASSERT_JSON(log, "version", "2.1.0");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        ASSERT_JSON(json_array_get(json_object_get(log, "runs"), 0), keys[i][0], keys[i][1]);
    LOCKSTEP("summary", "r", "--sarif=s", "--require=proof");
    ASSERT_JSON(read_json(state, "s"), "runs.0.results.1.ruleId", "unproved/unknown");
}

static void a_run_of_passes_writes_every_file_beside_its_json(void **state) {
    write_file("f.ll", "\n\n" GUARDED_INDEX);
    Ran ran = LOCKSTEP("opt", "f.ll", "--passes=codegenprepare", "--inject=cgp-keep-nneg", "--save-pair=pair",
                       "--json", "--summary", "--sarif=s", "--junit=j", "--html=h");
    ASSERT_JSON(json_lines(state, ran), "0.verdict", "invalid");
    ASSERT_HAS(ran.err, "@slot codegenprepare 1 f.ll:3 ub\n");
    ASSERT_JSON(read_json(state, "s"), "runs.0.results.0.locations.0.physicalLocation.region.startLine", "3");
    ASSERT_HAS(read_file(state, "j"), "replayed on both sides");
    ASSERT_HAS(read_file(state, "h"), "\\n+ %wide = zext nneg");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(the_summary_groups_by_pass_reason_kind_and_function),
        IN_A_FOLDER(the_exit_code_is_that_of_the_whole_build),
        IN_A_FOLDER(a_rebuild_replaces_the_results_of_its_own_unit_alone),
        IN_A_FOLDER(runs_at_the_same_time_each_add_a_file),
        IN_A_FOLDER(results_that_are_missing_or_damaged_are_refused),
        IN_A_FOLDER(what_a_release_stored_still_opens),
        IN_A_FOLDER(a_path_that_cannot_be_written_is_refused_before_the_work),
        IN_A_FOLDER(junit_has_a_case_for_each_verdict_and_test),
        IN_A_FOLDER(sarif_has_rules_places_and_fingerprints),
        IN_A_FOLDER(a_run_of_passes_writes_every_file_beside_its_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

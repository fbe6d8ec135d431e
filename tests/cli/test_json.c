#include "tests/cli/program.h"
#include "tests/cli/samples.h"

static void each_verdict_has_its_keys(void **state) {
    write_file("p.ll",
               I8_FUNCTION("src1", NO_WRAP) I8_FUNCTION("tgt1", WRAPS) COUNTING_LOOP("src2", "%i")
                   COUNTING_LOOP("tgt2", "%x") I8_FUNCTION("src3", RETURNS_TWICE) I8_FUNCTION("tgt3", WRAPS));
    const json_t *json =
        json_lines(state, LOCKSTEP("check", "p.ll", "--json", "--unroll=3", "--skip-rung=induction"));
    assert_int_equal(json_array_size(json), 3);
    ASSERT_JSON(json, "0.function", "src1");
    ASSERT_JSON(json, "0.target_function", "tgt1");
    ASSERT_JSON(json, "0.verdict", "valid");
    ASSERT_JSON(json, "0.pass", "absent");
    assert_true(json_is_number(json_object_get(json_array_get(json, 0), "seconds")));
    ASSERT_JSON(json, "1.verdict", "bounded");
    ASSERT_JSON(json, "1.bound", "3");
    ASSERT_JSON(json, "2.verdict", "unknown");
    ASSERT_HAS(json_at(state, json, "2.reason"), "returns_twice");
    write_i8_pair(state, "%r = mul i8 %x, 2", "%r = add i8 %x, %x");
    json = json_lines(state, LOCKSTEP("check", "p.ll", "--json", "--disable-undef-input"));
    ASSERT_HAS(json_at(state, json, "0.assumptions.0"), "undef");
}

static void a_counterexample_names_its_poison_and_the_fix(void **state) {
    write_i8_pair(state, "%r = add i8 %x, -1", "%r = add nsw i8 %x, -1");
    const json_t *json = json_lines(state, LOCKSTEP("check", "p.ll", "--json"));
    ASSERT_JSON(json, "0.kind", "poison");
    ASSERT_JSON(json, "0.counterexample.inputs", "[{\"name\":\"%x\",\"type\":\"i8\",\"value\":\"128\"}]");
    ASSERT_JSON(json, "0.counterexample.source.result.value", "127");
    ASSERT_JSON(json, "0.counterexample.target.result.value", "poison");
    ASSERT_JSON(json, "0.counterexample.poison.line", "6");
    ASSERT_JSON(json, "0.counterexample.fix.flag", "nsw");
    ASSERT_JSON(json, "0.counterexample.replayed", "true");
}

static void a_counterexample_holds_the_memory_and_the_choices(void **state) {
    write_file("p.ll", "define i8 @src(ptr %p) {\n %v = load i8, ptr %p, !noundef !{}\n ret i8 0\n}\n"
                       "define i8 @tgt(ptr %p) {\n %v = load i8, ptr %p\n %c = icmp eq i8 %v, 200\n"
                       " %f = freeze i8 poison\n %r = select i1 %c, i8 %f, i8 0\n ret i8 %r\n}\n");
    const json_t *json = json_lines(state, LOCKSTEP("check", "p.ll", "--json"));
    ASSERT_JSON(json, "0.counterexample.inputs.0.object", "1");
    ASSERT_JSON(json, "0.counterexample.objects.0.name", "A");
    ASSERT_JSON(json, "0.counterexample.memory.0.object", "1");
    ASSERT_JSON(json, "0.counterexample.memory.0.value", "200");
    ASSERT_JSON(json, "0.counterexample.choices.0.name", "%f");
}

#define ODD_NAME "\"a\\22\\5C\\0A\\1B[31m\\FF\\C3\\A9%s$(x)\""

static void odd_names_stay_text(void **state) {
    const char *before = "be\"fore\n\xff.ll", *after = "af\x1b[2Jter\xc3.ll";
    write_file(before, "define i8 @" ODD_NAME "(i8 %" ODD_NAME ") {\n ret i8 0\n}\n");
    write_file(after, "define i8 @" ODD_NAME "(i8 %" ODD_NAME ") {\n ret i8 1\n}\n");
    const json_t *json = json_lines(state, LOCKSTEP("check", before, after, "--json", "--dump-smt=q"));
    assert_int_equal(json_array_size(json), 1);
    ASSERT_JSON(json, "0.function", "a\"\\\n\x1b[31m\\FF\xc3\xa9%s$(x)");
    ASSERT_JSON(json, "0.counterexample.source.at.file", "be\"fore\n\\FF.ll");
    ASSERT_JSON(json_lines(state, LOCKSTEP("run", after, "1", "--json", "--trace")), "0.result.value", "1");
    ASSERT_JSON(json_lines(state, LOCKSTEP("verify", after, "--json")), "0.file", "af\x1b[2Jter\\C3.ll");
    ASSERT_LACKS(LOCKSTEP("check", before, after).out, "\x1b");
    ASSERT_LACKS(LOCKSTEP("verify", after).out, "\x1b");
    ASSERT_LACKS(LOCKSTEP("check", after).err, "\x1b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(each_verdict_has_its_keys),
        IN_A_FOLDER(a_counterexample_names_its_poison_and_the_fix),
        IN_A_FOLDER(a_counterexample_holds_the_memory_and_the_choices),
        IN_A_FOLDER(odd_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What an `invalid` says of its inputs, its kind and its place; and the extraction of a function. */
#include "tests/cli/program.h"
#include "workflows/reproduce/extract.h"
#include "workflows/reproduce/pair_copy.h"

static const json_t *triaged(void **state, const char *pair) {
    write_file("p.ll", pair);
    Ran ran = LOCKSTEP("check", "p.ll", "--json", "--no-cache", "--timeout=600");
    assert_int_equal(ran.status, 1);
    return json_lines(state, ran);
}

static const json_t *triaged_bodies(void **state, const char *head, const char *source, const char *target) {
    const char *split = strchr(head, '(');
    int size = (int)(split - head);
    return triaged(state, arena_printf(test_arena(state),
                                       "@g = global i32 0\ndeclare void @use(ptr)\ndeclare i8 @ask()\n"
                                       "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"
                                       "define %.*s @src%s {\n%s\n}\ndefine %.*s @tgt%s {\n%s\n}\n",
                                       size, head, split, source, size, head, split, target));
}

#define ASSERT_TRIAGE(json, need, known) \
    (ASSERT_JSON(json, "0.needs", need), ASSERT_JSON(json, "0.known", known))

static void each_verdict_says_what_input_it_needs(void **state) {
    const json_t *json = triaged_bodies(state, "i8(i8 %x)", "%r = add i8 %x, 1\nret i8 %r",
                                        "%r = add nsw i8 %x, 1\nret i8 %r");
    ASSERT_TRIAGE(json, "ordinary", "absent");
    json = triaged_bodies(state, "i1(i1 %a, i1 %b)", "%r = select i1 %a, i1 %b, i1 false\nret i1 %r",
                          "%r = and i1 %a, %b\nret i1 %r");
    ASSERT_TRIAGE(json, "poison", "absent");
    ASSERT_HAS(LOCKSTEP("check", "p.ll").out, "on ordinary values the pair is proved valid");
    json =
        triaged_bodies(state, "i8(i8 %x)", "%r = mul i8 %x, 2\nret i8 %r", "%r = add i8 %x, %x\nret i8 %r");
    ASSERT_TRIAGE(json, "undef", "undef-used-twice");
}

static void poison_from_memory_or_a_callee_counts_as_an_input(void **state) {
    static const char *const makers[] = {"%v = load i8, ptr %p\n", "%v = call i8 @ask()\n"};
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        const json_t *json =
            triaged_bodies(state, "i8(ptr %p)",
                           arena_printf(test_arena(state), "%s%%r = freeze i8 %%v\nret i8 %%r", makers[i]),
                           arena_printf(test_arena(state), "%sret i8 %%v", makers[i]));
        ASSERT_TRIAGE(json, "poison", "absent");
    }
}

static void a_counterexample_on_ordinary_values_is_preferred(void **state) {
    /* Poison shows a fault at once, and one number in 2^32 shows another. */
    const char *target = "%is = icmp eq i32 %v, 123456789\n%r = select i1 %is, i32 7, i32 %v\nret i32 %r";
    const json_t *json = triaged_bodies(state, "i32(i32 %v)", "%r = freeze i32 %v\nret i32 %r", target);
    ASSERT_TRIAGE(json, "ordinary", "absent");
    ASSERT_JSON(json, "0.counterexample.inputs.0.value", "123456789");
    json = triaged_bodies(state, "i32(ptr %p)", "%v = load i32, ptr %p\n%r = freeze i32 %v\nret i32 %r",
                          arena_printf(test_arena(state), "%%v = load i32, ptr %%p\n%s", target));
    ASSERT_TRIAGE(json, "ordinary", "absent");
    ASSERT_JSON(json, "0.counterexample.target.result.value", "7");
}

/* Each target commits a known kind. With 0 for its %d it commits nothing else; with 1 it is also wrong on one
 * rare input. */
static const struct {
    const char *label, *head, *source, *target;
} kinds[] = {
    {"memcpy-as-integer", "i8(ptr %p, ptr %q, i32 noundef %n)",
     "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)\nret i8 0",
     "%v = load i32, ptr %q, align 1\nstore i32 %v, ptr %p, align 1\nret i8 %off"},
    {"wide-integer", "i8(<2 x i8> %v, ptr %p, i32 noundef %n)",
     "store <2 x i8> %v, ptr %p\n%r = load i8, ptr %p\nret i8 %r",
     "store <2 x i8> %v, ptr %p\n%w = bitcast <2 x i8> %v to i16\n%t = trunc i16 %w to i8\n%r = xor i8 %t, "
     "%off\nret i8 %r"},
    {"wide-integer", "i8(i8 %a, i8 %b, i32 noundef %n)",
     "%s = alloca i16\n%h = getelementptr i8, ptr %s, i64 1\nstore i8 %a, ptr %s\nstore i8 %b, ptr %h\n%r = "
     "load i8, ptr %s\nret i8 %r",
     "%x = zext i8 %a to i16\n%y = zext i8 %b to i16\n%z = shl i16 %y, 8\n%w = or i16 %x, %z\n%t = trunc i16 "
     "%w to i8\n"
     "%r = xor i8 %t, %off\nret i8 %r"},
    {"pointer-as-integer", "i8(ptr %p, ptr %q, i32 noundef %n)",
     "%s = alloca ptr\nstore ptr %p, ptr %s\n%v = load ptr, ptr %s\nstore ptr %v, ptr %q\nret i8 0",
     "%v = ptrtoint ptr %p to i64\nstore i64 %v, ptr %q, align 8\nret i8 %off"},
    {"pointer-as-integer", "i8(ptr %p, ptr %q, i32 noundef %n)", "store ptr %p, ptr %q\nret i8 0",
     "%v = ptrtoint ptr %p to i64\nstore i64 %v, ptr %q, align 8\nret i8 %off"},
    {"undef-to-poison", "i8(i1 %c, i8 %x, i32 noundef %n)", "%r = select i1 %c, i8 %x, i8 undef\nret i8 %r",
     "%r = xor i8 %x, %off\nret i8 %r"},
    {"equal-constant-pointer", "i8(ptr noundef %p, i32 noundef %n)",
     "%c = icmp eq ptr %p, @g\nbr i1 %c, label %a, label %b\na:\ncall void @use(ptr %p)\nret i8 0\nb:\nret "
     "i8 0",
     "%c = icmp eq ptr %p, @g\nbr i1 %c, label %a, label %b\na:\ncall void @use(ptr @g)\nret i8 0\nb:\nret "
     "i8 %off"},
    {"undef-used-twice", "i8(i8 %x, i32 noundef %n)", "%r = shl i8 %x, 1\nret i8 %r",
     "%s = add i8 %x, %x\n%r = xor i8 %s, %off\nret i8 %r"},
};

static const json_t *triaged_kind(void **state, size_t kind, int fault) {
    const char *target = arena_printf(
        test_arena(state), "%%rare = icmp eq i32 %%n, 123456789\n%%off = select i1 %%rare, i8 %d, i8 0\n%s",
        fault, kinds[kind].target);
    return triaged_bodies(state, kinds[kind].head, kinds[kind].source, target);
}

static void each_known_kind_gets_its_label(void **state) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        ASSERT_JSON(triaged_kind(state, i, 0), "0.known", kinds[i].label);
}

static void a_true_bug_beside_a_known_kind_is_the_one_that_is_shown(void **state) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const json_t *json = triaged_kind(state, i, 1);
        ASSERT_TRIAGE(json, "ordinary", "absent");
        ASSERT_JSON(json, "0.kind", "value");
    }
}

static void the_near_twins_of_known_kinds_get_no_label(void **state) {
    static const struct {
        const char *head, *source, *target;
    } twins[] = {
        {"void(ptr %p, ptr %q)",
         "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)\nret void",
         "%v = load i16, ptr %q, align 1\nstore i16 %v, ptr %p, align 1\nret void"},
        {"void(ptr %p, ptr %q)",
         "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)\nret void",
         "%v = load i32, ptr %q, align 1, !noundef !{}\nstore i32 %v, ptr %p, align 1\nret void"},
        {"i8(i1 %c, i8 %x)", "%v = select i1 %c, i8 %x, i8 undef\n%r = add i8 %v, 1\nret i8 %r",
         "%r = add nsw i8 %x, 1\nret i8 %r"},
        {"ptr(ptr noundef %p, ptr noundef %q)",
         "%c = icmp eq ptr %p, %q\n%r = select i1 %c, ptr %p, ptr %q\nret ptr %r", "ret ptr %q"},
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        ASSERT_JSON(triaged_bodies(state, twins[i].head, twins[i].source, twins[i].target), "0.known",
                    "absent");
}

static const char debug_nodes[] =
    "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!9}\n!9 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
    "!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)\n"
    "!1 = !DIFile(filename: \"caf\\C3\\A9.c\", directory: \"/home/u\")\n"
    "!2 = !DIFile(filename: \"/usr/include/h.h\", directory: \"/home/u\")\n"
    "!3 = distinct !DISubprogram(name: \"f\", file: !1, line: 10, unit: !0)\n"
    "!4 = distinct !DISubprogram(name: \"h\", file: !2, line: 500, unit: !0)\n"
    "!5 = distinct !DILexicalBlock(scope: !3, file: !1, line: 11)\n"
    "!6 = !DILocation(line: 12, column: 7, scope: !5)\n"
    "!7 = !DILocation(line: 501, column: 3, scope: !4, inlinedAt: !6)\n"
    "!8 = !DILocation(line: 14, column: 2, scope: !3)\n!10 = !DILocation(line: 0, scope: !3)\n";

static void the_place_is_that_of_the_fault_or_the_nearest_known(void **state) {
    static const struct {
        const char *sum, *end, *line;
    } rows[] = {{", !dbg !6", ", !dbg !8", "12"},
                {", !dbg !7", ", !dbg !8", "12"},
                {", !dbg !10", ", !dbg !8", "14"},
                {"", "", "10"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const json_t *json = triaged(
            state,
            arena_printf(test_arena(state),
                         "define i8 @src(i8 %%x) {\n%%r = add i8 %%x, 1\nret i8 %%r\n}\n"
                         "define i8 @tgt(i8 %%x) !dbg !3 {\n%%r = add nsw i8 %%x, 1%s\nret i8 %%r%s\n}\n%s",
                         rows[i].sum, rows[i].end, debug_nodes));
        ASSERT_JSON(json, "0.location.file", "/home/u/caf\xC3\xA9.c");
        ASSERT_JSON(json, "0.location.line", rows[i].line);
    }
}

static const Function *function_in(void **state, const char *text) {
    const Function *function = editable_function(module_reread(test_arena(state), str_of(text)), STR("f"));
    assert_non_null(function);
    return function;
}

static void an_extract_holds_what_the_function_comes_to_and_no_more(void **state) {
    static const char needed[] =
        "target triple = \"x86_64-unknown-linux-gnu\"\n%inner = type { i16 }\n%outer = type { %inner }\n$c = "
        "comdat any\n"
        "@table = constant ptr @alias, comdat($c)\n@alias = alias void (), ptr @callee\n"
        "define void @callee() {\nstore i8 77, ptr null\nret void\n}\ndeclare i32 @person(...)\n"
        "define i8 @f(ptr byval(%outer) %p) personality ptr @person !dbg !3 {\n"
        "%r = load i8, ptr @table, !range !20, !dbg !6\nret i8 %r\n}\n!20 = !{i8 0, i8 9}\n"
        "!llvm.module.flags = !{!21}\n!21 = !{i32 1, !\"SemanticInterposition\", i32 1}\n";
    static const char *const parts[] = {"x86_64-unknown",       "%inner = type", "$c = comdat any",
                                        "store i8 77",          "@person(...)",  "!{i8 0, i8 9}",
                                        "SemanticInterposition"};
    Arena *arena = test_arena(state);
    const char *text =
        function_extracted(arena, function_in(state, arena_printf(arena, "%s%s", needed, debug_nodes))).data;
    for (size_t i = 0; i < COUNT_OF(parts); i++) ASSERT_HAS(text, parts[i]);
    ASSERT_LACKS(text, "!DI");
    ASSERT_LACKS(text, "!dbg");
    const char *larger = arena_printf(
        arena, "%s%s%%other = type { i8 }\n@other = global %%other zeroinitializer, !x !30\n!30 = !{}\n",
        needed, debug_nodes);
    assert_string_equal(function_extracted(arena, function_in(state, larger)).data, text);
    assert_string_equal(function_extracted(arena, function_in(state, text)).data, text);
}

static void a_pair_holds_the_namesakes_of_what_only_one_side_uses(void **state) {
    const Function *source = function_in(state, "@k = constant i8 5\ndefine i8 @f() {\nret i8 5\n}");
    const Function *target =
        function_in(state, "@k = constant i8 6\ndefine i8 @f() {\n%r = load i8, ptr @k\nret i8 %r\n}");
    ASSERT_LACKS(function_extracted(test_arena(state), source).data, "@k");
    ASSERT_HAS(pair_extracted(test_arena(state), source, target).texts[SIDE_SOURCE].data,
               "@k = constant i8 5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(each_verdict_says_what_input_it_needs),
        IN_A_FOLDER(poison_from_memory_or_a_callee_counts_as_an_input),
        IN_A_FOLDER(a_counterexample_on_ordinary_values_is_preferred),
        IN_A_FOLDER(each_known_kind_gets_its_label),
        IN_A_FOLDER(a_true_bug_beside_a_known_kind_is_the_one_that_is_shown),
        IN_A_FOLDER(the_near_twins_of_known_kinds_get_no_label),
        IN_A_FOLDER(the_place_is_that_of_the_fault_or_the_nearest_known),
        IN_A_FOLDER(an_extract_holds_what_the_function_comes_to_and_no_more),
        IN_A_FOLDER(a_pair_holds_the_namesakes_of_what_only_one_side_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

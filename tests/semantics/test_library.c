/* Which calls are of the library, and what they promise. */
#include "semantics/structure/library_table.h"
#include "tests/ir/reading.h"

/* The first instruction of @f is the call. */
static LibraryCall recognise(Arena *arena, const char *text) {
    const Function *caller = as_function(&module_find(must_read(arena, text), STR("f"))->value);
    const Instruction *call = caller->blocks.items[0]->first;
    return library_call(caller, call, as_function(call_callee(call)));
}

static const Function *declared(Arena *arena, const char *declaration) {
    return must_read(arena, arena_printf(arena, "declare %s", declaration))->functions.items[0];
}

static LibraryCall call_of(Arena *arena, const char *declaration) {
    const Function *callee = declared(arena, declaration);
    Text text = {.arena = arena};
    text_printf(&text, "declare %s\ndefine void @f() {\ncall %s %s(", declaration,
                type_to_string(arena, callee->global.value_type),
                value_to_string(arena, &callee->global.value));
    for (uint32_t i = 0; i < callee->arguments.count; i++)
        text_printf(&text, "%s%s poison", i ? ", " : "",
                    type_to_string(arena, callee->arguments.items[i]->value.type));
    text_printf(&text, ")\nret void\n}");
    return recognise(arena, text.data);
}

static void the_tables_are_sorted(void **state) {
    (void)state;
    const LibraryTable tables[] = {library_general, library_math};
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (size_t i = 1; i < tables[t].count; i++)
            assert_true(strcmp(tables[t].rows[i - 1].name, tables[t].rows[i].name) < 0);
}

static void a_function_needs_its_name_and_its_type(void **state) {
    static const struct {
        const char *declaration;
        LibraryFunction expected;
    } rows[] = {
        {"i64 @strlen(ptr)", LIBRARY_STRLEN},
        {"i16 @strlen(ptr addrspace(1))", LIBRARY_STRLEN},
        {"i64 @strlen(i64)", LIBRARY_NONE},
        {"i64 @strlen(ptr, ...)", LIBRARY_NONE},
        {"i64 @strlen(ptr, ptr)", LIBRARY_NONE},
        {"i64 @strlen()", LIBRARY_NONE},
        {"i64 @strle(ptr)", LIBRARY_NONE},
        {"i16 @memcmp(ptr, ptr, i16)", LIBRARY_MEMCMP},
        {"i64 @memcmp(ptr, ptr, i64)", LIBRARY_NONE},
        {"ptr @calloc(i32, i64)", LIBRARY_NONE},
        {"i64 @llabs(i64)", LIBRARY_ABS},
        {"i32 @labs(i64)", LIBRARY_NONE},
        {"i32 @ffsll(i64)", LIBRARY_FFS},
        {"i32 @printf(ptr, ...)", LIBRARY_OTHER},
        {"i32 @printf(ptr)", LIBRARY_NONE},
        {"ptr @_Znwm(i64)", LIBRARY_OTHER},
        {"ptr @_ZnwmPv(i64, ptr)", LIBRARY_NONE},
        {"void @\"?\\3F3@YAXPEAX@Z\"(ptr)", LIBRARY_OTHER},
        {"x86_fp80 @ceill(x86_fp80)", LIBRARY_MATH},
        {"double @ceil(double)", LIBRARY_MATH},
        {"double @ceilf(double)", LIBRARY_NONE},
        {"fp128 @powl(fp128, double)", LIBRARY_NONE},
        {"float @erff(float)", LIBRARY_OTHER},
        {"float @__expf_finite(float)", LIBRARY_OTHER},
        {"double @sin(double) strictfp", LIBRARY_OTHER},
        {"void @l()", LIBRARY_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (call_of(*state, rows[i].declaration).function != rows[i].expected)
            fail_msg("%s", rows[i].declaration);
}

static void math_names_its_intrinsic(void **state) {
    LibraryCall root = call_of(*state, "float @sqrtf(float)");
    LibraryCall least = call_of(*state, "double @fmin(double, double)");
    assert_true(root.intrinsic == INTRINSIC_SQRT && root.may_set_errno && !root.has_nsz);
    assert_true(least.intrinsic == INTRINSIC_MINNUM && !least.may_set_errno && least.has_nsz);
}

static LibraryFunction free_under(Arena *arena, const char *callee, const char *caller, const char *site) {
    const char *text = arena_printf(
        arena, "declare void @free(ptr) %s\ndefine void @f() %s {\ncall void @free(ptr null) %s\nret void\n}",
        callee, caller, site);
    return recognise(arena, text).function;
}

static void builtins_can_be_turned_off(void **state) {
    assert_int_equal(free_under(*state, "", "", ""), LIBRARY_FREE);
    assert_int_equal(free_under(*state, "nobuiltin", "", ""), LIBRARY_NONE);
    assert_int_equal(free_under(*state, "", "", "nobuiltin"), LIBRARY_NONE);
    assert_int_equal(free_under(*state, "nobuiltin", "", "builtin"), LIBRARY_FREE);
    assert_int_equal(free_under(*state, "", "\"no-builtins\"", ""), LIBRARY_NONE);
    assert_int_equal(free_under(*state, "", "\"no-builtin-free\"", ""), LIBRARY_NONE);
    assert_int_equal(free_under(*state, "", "\"no-builtin-malloc\"", ""), LIBRARY_FREE);
    const char *local = "define internal i32 @abs(i32 %x) { ret i32 0 }\n"
                        "define i32 @f() { %r = call i32 @abs(i32 1)\nret i32 %r }";
    const char *other_type = "declare i32 @abs(i32)\ndefine i32 @f() { %r = call i32 @abs()\nret i32 %r }";
    assert_int_equal(recognise(*state, local).function, LIBRARY_NONE);
    assert_int_equal(recognise(*state, other_type).function, LIBRARY_NONE);
}

static void assert_same_set(const AttrSet *found, const AttrSet *expected) {
    assert_int_equal(found->count, expected->count);
    for (uint32_t i = 0; i < found->count; i++)
        assert_true(attrs_match(&found->items[i], &expected->items[i]));
}

static void promises_are_spelled_as_attributes(void **state) {
    static const char *const declarations[] = {
        "i64 @strlen(ptr noundef readonly captures(none) dereferenceable(1)) mustprogress nocallback nofree "
        "nosync nounwind willreturn memory(argmem: read)",
        "noalias noundef ptr @calloc(i64 noundef, i64 noundef) mustprogress nofree nounwind willreturn "
        "allockind(\"alloc,zeroed\") allocsize(0, 1) memory(inaccessiblemem: readwrite, errnomem: write) "
        "\"alloc-family\"=\"malloc\"",
        "ptr @__memset_chk(ptr returned writeonly, i32, i64, i64) nofree nounwind",
        "noalias nonnull ptr @_Znwm(i64) allocsize(0)",
        "noalias ptr @_ZnwmRKSt9nothrow_t(i64, ptr) allocsize(0)",
        "noundef i32 @fclose(ptr noundef captures(none)) nounwind",
        "i32 @fork()",
    };
    for (size_t i = 0; i < COUNT_OF(declarations); i++) {
        const Function *callee = declared(*state, declarations[i]);
        LibraryPromises promises = library_promises(*state, NULL, callee);
        assert_same_set(&promises.attrs, &callee->global.attrs);
        assert_same_set(&promises.result_attrs, &callee->result_attrs);
        for (uint32_t a = 0; a < callee->arguments.count; a++)
            assert_same_set(&promises.argument_attrs[a], &callee->arguments.items[a]->attrs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(the_tables_are_sorted),
        IR_TEST(a_function_needs_its_name_and_its_type),
        IR_TEST(math_names_its_intrinsic),
        IR_TEST(builtins_can_be_turned_off),
        IR_TEST(promises_are_spelled_as_attributes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

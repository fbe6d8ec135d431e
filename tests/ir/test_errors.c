/* One broken rule a row. A "`" marks where the error must point, and LLVM must refuse the text too. */
#include "tests/ir/reading.h"

typedef struct {
    const char *text, *message;
} Fault;

#define BODY(text) "define void @f(i8 %x, ptr %p, i1 %c, <2 x i8> %v) {\n" text "\nret void }"
#define HANDLERS(text)                                                                                      \
    "define void @f() personality ptr @f {\ninvoke void @f() to label %done unwind label %pad\npad:\n" text \
    "\ndone: ret void }"

/* clang-format off */
static const Fault syntax_faults[] = {
    {"@g = global [1 x i8] c`\"a", "never closed"},
    {"`/* open", "never closed"},
    {"@g = global i8 `?", "unexpected character"},
    {"@caf`\u00E9 = global i8 0", "beyond ASCII"},
    {"@g = global `i0 0", "width must be"},
    {"@g = global ptr`* null", "no 'ptr*'"},
    {"@g = global <`0 x i8> undef", "at least one element"},
    {"@g = global float `0.1", "not exactly"},
    {"@g = global float `1", "an integer cannot have type float"},
    {"@g = global [2 x i8] `[i8 1]", "too few"},
    {"@g = global {i8} {`i16 1}", "has type i16"},
    {"@g = global [2 x i8] `c\"a\"", "this string has type"},
    {"@g = global i8 0, align `3", "power of two"},
    {"@g = global i8 0\n`@g = global i8 0", "defined twice"},
    {"@g = global ptr `@h", "never declared"},
    {"@g = global ptr `@h\n@h = addrspace(1) global i8 0", "ptr addrspace(1)"},
    {"@g = global i8 0, `comdat", "never defined"},
    {"@g = global ptr blockaddress(@f, `%b)\ndeclare void @f()", "no such block"},
    {"@g = external global `%t", "never defined"},
    {"`%t = type { %t }", "holds itself"},
    {"!0 = !{`!1}", "never defined"},
    {"!0 = !{}\n`!0 = !{}", "defined twice"},
    {"target `datalayout = \"e-i64:63\"", "power of two"},
    {"declare void @f(i8 range(i8 0, `256))", "does not fit"},
    {"declare void @f(ptr initializes((4, 8), `(0, 2)))", "must rise"},
    {"declare void @f(ptr captures(address, `none))", "stand alone"},
    {"define void @f() { ret void`", "the file ends"},
    {"define void @f() { fence acquire\n`}", "a terminator"},
    {BODY("`frobnicate i8 1"), "an instruction"},
    {BODY("add `exact i8 1, 1"), "does not take 'exact'"},
    {BODY("icmp `oeq i8 1, 1"), "a predicate"},
    {BODY("add i16 `%x, 1"), "has type i8"},
    {BODY("add i8 `%y, 1"), "never defined"},
    {BODY("`%x = add i8 1, 1"), "defined twice"},
    {BODY("%5 = add i8 1, 1\n`%4 = add i8 1, 1"), "must rise"},
    {BODY("`%y = store i8 1, ptr %p"), "cannot have a name"},
    {BODY("`extractvalue {i8} undef, 1"), "cannot take"},
    {BODY("`load atomic i8, ptr %p acquire"), "its alignment"},
};

static const Fault global_faults[] = {
    {"`@g = common global i8 1", "start as zero"},
    {"@g = global i8 0 #0\nattributes #0 = { `nonnull }", "does not apply to a variable"},
    {"declare void @f(i8 `dead_on_unwind)", "does not apply to type i8"},
    {"declare void @f(<2 x ptr> `dead_on_unwind)", "does not apply to type <2 x ptr>"},
    {"declare `dead_on_unwind ptr @f()", "does not apply to a result"},
    {"declare void @f(ptr) `dead_on_unwind", "does not apply to a function"},
    {BODY("call void %p(ptr `swifterror null)"), "an alloca or a parameter"},
    {BODY("call void %p(ptr `preallocated(i8) %p)"), "its bundle"},
    {BODY("call void %p() `preallocated(i8)"), "llvm.call.preallocated.arg"},
    {"`@g = appending global i8 1", "must be an array"},
    {"`@g = internal hidden global i8 1", "no visibility"},
    {"`@g = external global <vscale x 1 x i8>", "cannot have type"},
    {"@g = global i8 `trunc (i8 1 to i8)", "cannot turn"},
    {"`@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "a cycle"},
    {"`@a = alias i8, ptr @g\n@g = external global i8", "must be defined"},
    {"declare internal void `@f()", "must be external"},
    {"declare void `@f(token)", "only an intrinsic"},
    {"define void `@llvm.trap() { ret void }", "cannot be defined"},
    {"declare void @f() #0\nattributes #0 = { `nonnull }", "does not apply to a function"},
    {"declare void @f(i8 `range(i16 0, 1))", "does not apply to type"},
    {"declare void @f(ptr `writable readnone)", "does not go with"},
    {"declare void @f(ptr `writable) memory(read)", "may write"},
    {"declare void @f(ptr byval(i8) `sret(i8))", "does not go with"},
    {"declare i8 @f(i8 returned, i8 `returned)", "only one"},
    {"declare i8 @f(i16 `returned)", "result's type"},
    {"declare void @f(i8 `immarg)", "only to intrinsics"},
    {"declare void @f() `optnone", "needs 'noinline'"},
    {"declare ptr @f(ptr) `allocsize(0)", "integer parameters"},
};

static const Fault instruction_faults[] = {
    {BODY("`fadd i8 %x, %x"), "needs floats"},
    {BODY("`add ptr %p, %p"), "needs integers"},
    {BODY("`zext <2 x i8> %v to i32"), "cannot turn"},
    {BODY("`bitcast ptr %p to i64"), "cannot turn"},
    {BODY("`ptrtoaddr ptr %p to i32"), "cannot turn"},
    {BODY("`select i8 %x, i8 1, i8 2"), "needs i1"},
    {BODY("`select nnan i1 %c, i8 1, i8 2"), "need floats"},
    {BODY("`shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 4>"), "names lanes"},
    {BODY("`insertelement <2 x i8> %v, i1 %c, i8 0"), "the element has type"},
    {BODY("`getelementptr {i8}, ptr %p, i8 0, i32 1"), "below 1"},
    {BODY("`getelementptr i8, ptr %p, i8 0, i8 0"), "cannot index"},
    {BODY("`store i8 1, i8 %x"), "needs a pointer"},
    {BODY("`load atomic i8, ptr %p release, align 1"), "cannot be release"},
    {BODY("`atomicrmw add ptr %p, i1 %c monotonic"), "cannot be atomic"},
    {BODY("`ret i8 1"), "returned value"},
    {BODY("`br i8 %x, label %b, label %b\nb:"), "needs i1"},
    {BODY("switch i8 %x, label %b [i8 1, label %b i8 `257, label %b]\nb:"), "two cases"},
    {BODY("entry: `br label %entry"), "entry block"},
    {BODY("a: store ptr `blockaddress(@f, %a), ptr %p"), "no address"},
    {"define i8 @f(i8 %x) naked { `ret i8 %x }", "naked"},
    {BODY("`%y = add i8 %y, 1"), "its own value"},
    {BODY("`add i8 %y, 1\n%y = add i8 1, 1"), "does not dominate"},
    {BODY("br i1 %c, label %a, label %b\na: %y = add i8 1, 1\nbr label %b\nb: `add i8 %y, 1"), "does not dominate"},
    {BODY("br label %b\nb: add i8 1, 1\n`phi i8 [1, %0]"), "must come before"},
    {BODY("br i1 %c, label %b, label %b\nb: `phi i8 [1, %0]"), "lacks a value"},
    {BODY("br i1 %c, label %b, label %b\nb: `phi i8 [1, %0], [2, %0]"), "two different values"},
    {BODY("br label %b\nb: `phi i8 [1, %b]"), "more often"},
    {BODY("`call void (i8) %p()"), "0 arguments"},
    {BODY("`call i8 asm \"\", \"r\"(i8 1)"), "constraints"},
    {BODY("`musttail call void %p()"), "musttail callee"},
    {BODY("`call i8 @llvm.abs.i8(i8 %x, i1 %c)"), "a literal number"},
    {BODY("`call i8 @llvm.smax.i8(i8 %x, i1 %c)"), "cannot have type"},
    {BODY("call void @llvm.assume(i1 %c)\n`call void @llvm.assume(i8 %x)"), "cannot have type"},
    {BODY("`call i8 @llvm.bswap.i8(i8 %x)"), "even number of bytes"},
    {BODY("`call float @llvm.frexp.f32(float 1.0)"), "fractions and exponents"},
    {BODY("`call i1 @llvm.is.fpclass.f32(float 1.0, i32 1024)"), "a mask of 10 bits"},
    {BODY("`call <2 x i8> @llvm.lrint.v2i8.f32(float 1.0)"), "a result for each lane"},
    {BODY("`call i1 @llvm.scmp(i8 %x, i8 %x)"), "at least 2 bits"},
    {BODY("`call ptr @llvm.ptrmask(ptr %p, i8 %x)"), "index width"},
    {BODY("`call <1 x i8> @llvm.vector.extract(<2 x i8> %v, i64 2)"), "subvector"},
    {BODY("`call void @llvm.lifetime.start.p0(ptr %p)"), "an alloca"},
    {BODY("`call void @llvm.assume(i1 true) [\"align\"(ptr %p)]"), "operands"},
    {BODY("`store ptr @llvm.trap, ptr %p") "declare void @llvm.trap()", "only be called"},
    {BODY("`load i8, ptr %p, !range !{i8 1}"), "pairs"},
    {BODY("`load i8, ptr %p, !range !{i16 1, i16 2}"), "type i8"},
    {BODY("`load i8, ptr %p, !range !{i8 1, i8 1}"), "neither empty nor full"},
    {BODY("`load i8, ptr %p, !range !{i8 1, i8 3, i8 3, i8 5}"), "touch"},
    {BODY("`load i8, ptr %p, !range !{i8 5, i8 6, i8 1, i8 2}"), "signed order"},
    {BODY("`load i8, ptr %p, !nonnull !{}"), "load of a pointer"},
    {BODY("`load ptr, ptr %p, !align !{i64 3}"), "power of two"},
    {BODY("`load ptr, ptr %p, !dereferenceable !{i32 4}"), "one i64"},
};

static const Fault exception_faults[] = {
    {BODY("`resume i8 0"), "needs a personality"},
    {BODY("`invoke void %p() to label %a unwind label %b\na: unreachable\nb:"), "must start with"},
    {HANDLERS("`landingpad i8\nunreachable"), "a clause"},
    {HANDLERS("landingpad i8 cleanup\n`resume i16 0"), "this exception"},
    {HANDLERS("landingpad i8 cleanup\n`br label %pad"), "only an exception"},
    {HANDLERS("fence acquire\n`cleanuppad within none []\nunreachable"), "only phis"},
    {HANDLERS("%t = cleanuppad within none []\n`catchret from %t to label %done"), "token of a catchpad"},
    {HANDLERS("%t = cleanuppad within none []\ncleanupret from %u unwind to caller\n`%u = add i8 1, 1\nunreachable"), "uses it as token"},
    {HANDLERS("`%s = catchswitch within none [label %done] unwind to caller"), "must start with a catchpad"},
    {HANDLERS("%t = cleanuppad within none []\n`cleanupret from %t unwind label %pad"), "its own exceptions"},
    {HANDLERS("%t = cleanuppad within none []\nbr i1 true, label %a, label %b\na: cleanupret from %t unwind to caller\n"
              "b: `cleanupret from %t unwind label %c\nc: cleanuppad within none []\nunreachable"), "one place"},
    {HANDLERS("`%t = cleanuppad within none []\ncleanupret from %t unwind label %a\n"
              "a: %u = cleanuppad within none []\ncleanupret from %u unwind label %pad"), "each other's"},
    {HANDLERS("%t = cleanuppad within none []\n`freeze token %t\nunreachable"), "cannot use the token"},
    {HANDLERS("landingpad i8 cleanup\nunreachable\na: `%t = cleanuppad within %u []\nunreachable\n"
              "b: %u = cleanuppad within %t []\nunreachable"), "nested in a cycle"},
    {HANDLERS("`landingpad i8 filter [1 x ptr] undef\nunreachable"), "must list its types"},
    {HANDLERS("`landingpad i8 filter [1 x i8] [i8 1]\nunreachable"), "must list its types"},
    {HANDLERS("%s = catchswitch within none [label %a] unwind to caller\nb: `cleanupret from %t unwind to caller\n"
              "a: %t = catchpad within %s []\nbr label %b"), "token of a cleanuppad"},
    {HANDLERS("%t = cleanuppad within none []\nunreachable\na: `catchpad within %t []\nunreachable"), "token of a catchswitch"},
    {HANDLERS("%s = catchswitch within none [label %a] unwind to caller\na: catchpad within %s []\n"
              "`call void @f() [\"funclet\"(token %s)]\nunreachable"), "takes a catchpad or a cleanuppad"},
    {"define i8 @f() personality ptr @f {\n%y = invoke i8 @f() to label %a unwind label %b\n"
     "b: landingpad i8 cleanup\nbr label %a\na: `ret i8 %y }", "does not dominate"},
};
/* clang-format on */

static void assert_faults(Arena *arena, const Fault *faults, size_t count) {
    for (const Fault *fault = faults; fault < faults + count; fault++) {
        const char *mark = strchr(fault->text, '`'), *line_start = fault->text;
        int line = 1;
        for (const char *c = fault->text; c < mark; c++) {
            line += *c == '\n';
            if (*c == '\n') line_start = c + 1;
        }
        const char *text = arena_printf(arena, "%.*s%s", (int)(mark - fault->text), fault->text, mark + 1);
        const char *message = must_fail(arena, str_of(text));
        assert_contains(message,
                        arena_printf(arena, "t.ll:%d:%d: error: ", line, (int)(mark - line_start) + 1));
        assert_contains(message, fault->message);
        if (try_tool(arena, "llvm-as-22 -disable-output", text)) fail_msg("LLVM accepts: %s", text);
    }
}

static void syntax_errors_are_placed(void **state) {
    assert_faults(*state, syntax_faults, COUNT_OF(syntax_faults));
}
static void globals_and_attributes_keep_their_rules(void **state) {
    assert_faults(*state, global_faults, COUNT_OF(global_faults));
}
static void instructions_keep_their_rules(void **state) {
    assert_faults(*state, instruction_faults, COUNT_OF(instruction_faults));
}
static void pads_keep_their_rules(void **state) {
    assert_faults(*state, exception_faults, COUNT_OF(exception_faults));
}

static void an_error_shows_its_line_and_a_caret(void **state) {
    assert_string_equal(must_fail(*state, STR("define i8 @f() {\n  ret i8 %y\n}\n")),
                        "t.ll:2:10: error: %y is never defined\n  ret i8 %y\n         ^\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(syntax_errors_are_placed),
        IR_TEST(globals_and_attributes_keep_their_rules),
        IR_TEST(instructions_keep_their_rules),
        IR_TEST(pads_keep_their_rules),
        IR_TEST(an_error_shows_its_line_and_a_caret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

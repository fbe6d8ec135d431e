/* The walk's algebra and addresses, on random pairs so narrow that many of them happen to refine. It must
 * prove none that the other rungs refute with a replayed counterexample. */
#include "base/random.h"
#include "semantics/pace/pace.h"
#include "tests/semantics/harness.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_PAIRS = 2500, SEEDED_PAIRS = 200000, MAX_LINES = 4 };

#define PICK(random, ...)   \
    ((const char *const[]){ \
        __VA_ARGS__})[random_below(random, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

typedef const char *MakeLine(Arena *arena, Random *random, uint32_t number);

static const char *operand(Arena *arena, Random *random, uint32_t number) {
    if (number && random_below(random, 2))
        return arena_printf(arena, "%%v%u", number - 1 - (number > 1 && !random_below(random, 3)));
    return PICK(random, "%x", "%x", "%x", "%y", "%y", "%r", "0", "1", "2", "-1", "3", "undef");
}

static const char *test_of(Arena *arena, Random *random, const char *a, const char *b) {
    return arena_printf(arena, "icmp %s i3 %s, %s",
                        PICK(random, "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge",
                             "samesign ult", "samesign sgt"),
                        a, b);
}

static const char *integer_line(Arena *arena, Random *random, uint32_t n) {
    const char *a = operand(arena, random, n), *b = operand(arena, random, n), *c = operand(arena, random, n);
    switch (random_below(random, 8)) {
    case 0:
        return arena_printf(arena, "%%c%u = %s %%v%u = select i1 %%c%u, i3 %s, i3 %s", n,
                            test_of(arena, random, a, b), n, n, c, operand(arena, random, n));
    case 1:
        return arena_printf(
            arena,
            "%%c%u = %s br i1 %%c%u, label %%on%u, label %%out%u out%u: ret i3 1 on%u: %%v%u = or i3 %s, 0",
            n, test_of(arena, random, a, b), n, n, n, n, n, n, c);
    case 2:
        return arena_printf(arena, "%%n%u = trunc %s i3 %s to i2 %%v%u = %s i2 %%n%u to i3", n,
                            PICK(random, "", "", "nuw", "nsw"), a, n,
                            PICK(random, "zext", "sext", "zext nneg"), n);
    case 3:
        return arena_printf(arena, "%%v%u = call i3 @llvm.%s.i3(i3 %s, i3 %s)", n,
                            PICK(random, "umin", "umax", "smin", "smax", "uadd.sat", "usub.sat"), a, b);
    case 4:
        return arena_printf(arena, "%%v%u = %s i3 %s, %s", n,
                            PICK(random, "udiv", "sdiv", "urem", "srem", "udiv exact", "sdiv exact"), a,
                            PICK(random, "1", "2", "3", "-2"));
    default:
        return arena_printf(arena, "%%v%u = %s i3 %s, %s", n,
                            PICK(random, "add", "add nuw", "add nsw", "sub", "sub nuw", "sub nsw", "mul",
                                 "mul nuw", "mul nsw", "shl", "shl nuw", "shl nsw", "lshr", "lshr exact",
                                 "ashr", "ashr exact", "and", "or", "or disjoint", "xor"),
                            a, b);
    }
}

static const char *address_line(Arena *arena, Random *random, uint32_t n) {
    const char *flags = PICK(random, "", "inbounds", "inbounds", "inbounds nuw", "nusw", "nuw", "nusw nuw"),
               *base = n ? arena_printf(arena, "%%v%u", n - 1) : "%p",
               *index =
                   PICK(random, "i64 0", "i64 1", "i64 2", "i32 1", "i64 -1", "i64 -2", "i64 %i", "i64 %u");
    const char *const forms[][2] = {{"i8", ""},
                                    {"i8", ""},
                                    {"i16", ""},
                                    {"[2 x i8]", ", i64 1"},
                                    {"[2 x i8]", ", i64 -1"},
                                    {"{i8, i8}", ", i32 1"},
                                    {"{}", ""},
                                    {"{{}, i8}", ", i32 1"},
                                    {"[1 x i8]", ", i64 %i"}};
    const char *const *form = forms[random_below(random, COUNT_OF(forms))];
    return arena_printf(arena, "%%v%u = getelementptr %s %s, ptr %s, %s%s", n, flags, form[0], base, index,
                        form[1]);
}

typedef struct {
    const char *type, *head;
    MakeLine *make_line;
} Family;

/* The target shares a part of the source's lines, or the two would seldom be near. */
static const char *random_pair(Arena *arena, Random *random, const Family *family) {
    Text text = {.arena = arena};
    const char *lines[MAX_LINES] = {0};
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t count = 1 + (uint32_t)random_below(random, MAX_LINES - side);
        text_printf(&text, "define %s @%s%s\n", family->type, side ? "tgt" : "src", family->head);
        for (uint32_t i = 0; i < count; i++) {
            if (!lines[i] || !random_below(random, 2)) lines[i] = family->make_line(arena, random, i);
            text_printf(&text, "%s\n", lines[i]);
        }
        text_printf(&text, "ret %s %%v%u }\n", family->type, count - 1);
    }
    return text.data;
}

static void try_family(Harness *harness, const Family *family) {
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {seed ? strtoull(seed, NULL, 10) : 0};
    CheckOptions options = harness->options;
    options.rung_is_off[RUNG_PACE] = true;
    options.work = 50;
    uint32_t beyond_text = 0, wrong = 0;
    for (uint32_t i = 0; i < (seed ? SEEDED_PAIRS : USUAL_PAIRS); i++) {
        Arena arena = {0};
        const char *text = random_pair(&arena, &random, family);
        const Module *module = must_read(&arena, text);
        const Function *source = function_named(module, "src"), *target = function_named(module, "tgt");
        if (functions_are_same(source, target) == SAMENESS_NONE &&
            functions_keep_pace(source, target) != SAMENESS_NONE) {
            beyond_text++;
            bool is_wrong = check_pair(&arena, source, target, &options).outcome == OUTCOME_INVALID;
            if (is_wrong) fprintf(stderr, "; wrongly proved\n%s", text);
            wrong += is_wrong;
        }
        arena_free(&arena);
    }
    print_message("%u pairs keep pace\n", beyond_text);
    assert_int_equal(wrong, 0);
    assert_true(beyond_text > USUAL_PAIRS / 250);
}

static void no_wrong_arithmetic_keeps_pace(void **state) {
    try_family(*state, &(Family){"i3", "(i3 %x, i3 noundef %y, i3 range(i3 1, 4) %r) {", integer_line});
}

static void no_wrong_address_keeps_pace(void **state) {
    try_family(*state,
               &(Family){"ptr", "(ptr noundef %p, i64 noundef %i, i8 noundef %b) { %u = zext i8 %b to i64",
                         address_line});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_wrong_arithmetic_keeps_pace),
                                       cmocka_unit_test(no_wrong_address_keeps_pace)};
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}

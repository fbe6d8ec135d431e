/* Changes the target of each proved pair in cases/loops in one place. No mutant that a run tells from its
 * source may be proved. */
#include "base/clock.h"
#include "semantics/prover/induction.h"
#include "semantics/prover/long_run.h"
#include "tests/semantics/cases.h"
#include "tests/testing.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum { FLAG_ADDED, BOUND_OFF_BY_ONE, STORE_DROPPED, OPERANDS_SWAPPED, CHANGE_COUNT } Change;

static const char *const change_names[] = {"a flag added", "a bound off by one", "a store dropped",
                                           "operands swapped"};

typedef struct {
    Change change;
    const char *from, *to;
} Replacement;

static const Replacement replacements[] = {
    {FLAG_ADDED, "= add i", "= add nsw i"},
    {FLAG_ADDED, "= add i", "= add nuw i"},
    {FLAG_ADDED, "= add nsw i", "= add nuw nsw i"},
    {FLAG_ADDED, "= sub i", "= sub nuw i"},
    {FLAG_ADDED, "= mul i", "= mul nsw i"},
    {FLAG_ADDED, "= shl i", "= shl nuw i"},
    {FLAG_ADDED, "= lshr i", "= lshr exact i"},
    {FLAG_ADDED, "= zext i", "= zext nneg i"},
    {FLAG_ADDED, "= icmp u", "= icmp samesign u"},
    {FLAG_ADDED, "= icmp s", "= icmp samesign s"},
    {BOUND_OFF_BY_ONE, " ult ", " ule "},
    {BOUND_OFF_BY_ONE, " slt ", " sle "},
    {BOUND_OFF_BY_ONE, " ugt ", " uge "},
    {BOUND_OFF_BY_ONE, " sgt ", " sge "},
    {BOUND_OFF_BY_ONE, "[ 0, ", "[ 1, "},
    {BOUND_OFF_BY_ONE, "[ 1, ", "[ 2, "},
    {STORE_DROPPED, "  store ", "  ; "},
    {STORE_DROPPED, "  call void @llvm.mem", "  ; "},
};

typedef struct {
    Change change;
    const char *line;
} Variant;

typedef VEC(Variant) Variants;

/* Of "... TYPE %a, %b", for the operations in which order matters. */
static const char *with_operands_swapped(Arena *arena, const char *line) {
    static const char *const ordered[] = {"= sub ", "= shl ", "= udiv ", "= icmp u", "= icmp s"};
    const char *comma = strrchr(line, ','),
               *first = comma ? memrchr(line, ' ', (size_t)(comma - line)) : NULL;
    for (size_t i = 0; first && i < COUNT_OF(ordered); i++)
        if (strstr(line, ordered[i]))
            return arena_printf(arena, "%.*s%s,%.*s", (int)(first - line), line, comma + 1,
                                (int)(comma - first), first);
    return NULL;
}

static Variants variants_of(Arena *arena, const char *line) {
    Variants variants = {0};
    for (const Replacement *r = replacements; r < replacements + COUNT_OF(replacements); r++) {
        const char *at = strstr(line, r->from);
        if (at)
            VEC_PUSH(arena, &variants,
                     (Variant){r->change, arena_printf(arena, "%.*s%s%s", (int)(at - line), line, r->to,
                                                       at + strlen(r->from))});
    }
    const char *swapped = with_operands_swapped(arena, line);
    if (swapped) VEC_PUSH(arena, &variants, (Variant){OPERANDS_SWAPPED, swapped});
    return variants;
}

typedef struct {
    Harness *harness;
    double patience; /* seconds for a proof */
    uint32_t mutants, proved, told_apart[CHANGE_COUNT], wrongly_proved;
} Tally;

/* The induction is asked by itself, so that no counterexample can save it from a wrong proof. */
static void judge(Tally *tally, const Case *pair, const char *text, Variant variant) {
    Arena arena = {0};
    const Module *module = must_read_as(&arena, "mutant.ll", text);
    Check check = {.results = &arena,
                   .meter = &(Meter){0},
                   .source = function_named(module, str_copy(&arena, pair->source->global.value.name).data),
                   .target = function_named(module, str_copy(&arena, pair->target->global.value.name).data),
                   .options = &tally->harness->options,
                   .vscale = 1,
                   .deadline = clock_seconds() + tally->patience};
    Induction *induction = induction_new(&arena, &check);
    Verdict verdict;
    bool is_proved = false;
    for (Reach reach = REACH_LIKELIEST; reach <= REACH_HARDEST && !is_proved; reach++)
        is_proved = induction_prove(induction, reach, check.deadline, &verdict);
    check.deadline = clock_seconds() + check.options->timeout;
    /* What the solver finds counts only once the interpreter has replayed it. */
    bool differs =
        run_round(&check, 2, 2, EFFORT_QUICK).verdict.outcome == OUTCOME_INVALID ||
        refute_by_long_runs(&check, induction_leads(induction), check.deadline).outcome == OUTCOME_INVALID;
    tally->mutants++;
    tally->proved += is_proved;
    tally->told_apart[variant.change] += differs;
    tally->wrongly_proved += is_proved && differs;
    if (is_proved && differs)
        print_error("%s: @%.*s is proved with %s\n", pair->path, STR_ARG(pair->target->global.value.name),
                    variant.line);
    arena_free(&arena);
}

static void mutate(Tally *tally, const Case *pair, Random *random, uint32_t one_in) {
    Arena arena = {0};
    const Source *file = pair->target->global.module->source;
    const char *text = file->text.data,
               *line = source_position(file, pair->target->global.value.where).line_text.data;
    for (const char *end; *line != '}' && (end = strchr(line, '\n')); line = end + 1) {
        Variants variants = variants_of(&arena, arena_printf(&arena, "%.*s", (int)(end - line), line));
        FOR_EACH (variant, &variants)
            if (variant->change == STORE_DROPPED || random_one_in(random, one_in))
                judge(tally, pair,
                      arena_printf(&arena, "%.*s%s%s", (int)(line - text), text, variant->line, end),
                      *variant);
    }
    arena_free(&arena);
}

/* With LOCKSTEP_SEED set it takes every mutant, and gives each longer. */
static void no_mutant_that_a_run_tells_apart_is_proved(void **state) {
    Harness *harness = *state;
    bool is_thorough = getenv("LOCKSTEP_SEED");
    Tally tally = {harness, .patience = is_thorough ? 1 : 0.15};
    Random random = {1};
    Cases cases = all_cases(harness);
    FOR_EACH (pair, &cases)
        if (strstr(pair->path, "/loops/") && strcmp(pair->verdict, "valid") == 0 &&
            (is_thorough || (pair - cases.items) % THINNING == 0))
            mutate(&tally, pair, &random, is_thorough ? 1 : 4);
    print_message("%u mutants, %u proved\n", tally.mutants, tally.proved);
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        print_message("%u told apart with %s\n", tally.told_apart[change], change_names[change]);
        assert_true(tally.told_apart[change] > 0 || THINNING > 1);
    }
    assert_true(tally.proved > 0 || THINNING > 1);
    assert_int_equal(tally.wrongly_proved, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_mutant_that_a_run_tells_apart_is_proved)};
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}

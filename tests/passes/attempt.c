#include "tests/passes/attempt.h"

typedef struct {
    Harness *harness;
    Attempt attempt;
} Review;

static bool review_step(void *context, PassStep *step) {
    Review *review = context;
    Arena *lasting = &review->harness->arena;
    Diag diag = {.arena = step->arena};
    const Module *before = must_read(step->arena, step->before.data),
                 *after = try_to_read(step->arena, step->after, &diag);
    if (!after)
        fail_msg("%s\n; after %s\n%s\n%s", step->before.data, step->pass->name, step->after.data,
                 diag.message);
    FOR_EACH (source, &before->functions) {
        Str name = (*source)->global.value.name;
        if (!strmap_get(step->changed, name)) continue;
        Verdict verdict =
            check_pair(step->arena, *source, function_named(after, str_copy(step->arena, name).data),
                       &review->harness->options);
        Judgement judgement = {str_copy(lasting, name).data, step->pass->name, verdict.outcome,
                               arena_printf(lasting, "%s", verdict.reason ? verdict.reason : "")};
        if (verdict.outcome == OUTCOME_INVALID)
            judgement.detail =
                arena_printf(lasting, "; source\n%s; target\n%s", step->before.data, step->after.data);
        VEC_PUSH(lasting, &review->attempt.judgements, judgement);
    }
    return true;
}

Attempt try_passes(Harness *harness, const Module *input, const char *passes, PassFaults faults) {
    Review review = {.harness = harness};
    PassRun run = {.faults = faults, .review = review_step, .context = &review};
    assert_null(pipeline_parse(&harness->arena, passes, &run.pipeline).problem);
    Diag diag = {.arena = &harness->arena};
    review.attempt.output = passes_run(&harness->arena, &run, input, &diag);
    if (!review.attempt.output) fail_msg("%s", diag.message);
    return review.attempt;
}

const Judgement *worst_for(const Attempt *attempt, Str function) {
    const Judgement *worst = NULL;
    FOR_EACH (judgement, &attempt->judgements)
        if (str_equal(function, str_of(judgement->function)) &&
            (!worst || judgement->outcome > worst->outcome))
            worst = judgement;
    return worst;
}

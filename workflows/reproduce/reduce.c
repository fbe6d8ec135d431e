/* The search. A try is kept if it is smaller, if the first counterexample still shows the same fault on it,
 * and if a check of the text that would be written finds that fault too. */
#include "workflows/reproduce/reduce.h"

#include "base/clock.h"
#include "ir/verify.h"
#include "workflows/reproduce/extract.h"
#include "workflows/reproduce/reduce_moves.h"
#include "workflows/triage/evidence.h"

#include "workflows/triage/ordinary.h"
#include "workflows/verdict.h"

/* A check of more instructions than this may run out of time where one of fewer will not. */
enum { LARGE_PAIR = 40, TIMEOUT_FACTOR = 4 };
static const double least_timeout = 3;

typedef struct {
    Arena arena;
    PairCopy copy;
    Scenario scenario; /* its values outlive the stage */
    Matching matching;
    Str text;
    PairSize size;
    bool has_fix, is_refuted;
} Stage;

typedef struct {
    Arena *arena;
    const ReduceSettings *settings;
    CheckOptions options;
    Stage stages[2], *now, *next;
    Side preferred;               /* whose globals the merged text has */
    bool replays;                 /* one scenario serves every stage */
    uint64_t reasons[2], parting; /* the reason of that scenario, and that of the first check */
    IntMap faults;                /* those that the first pair shows near that scenario */
    Reduction *result;
} Reducer;

static PairSize size_of(const Module *module) {
    PairSize size = {.globals = module->globals.count, .bytes = module->source->text.size};
    FOR_EACH (function, &module->functions) {
        if (!function_is_defined(*function)) continue;
        size.blocks += (*function)->blocks.count;
        size.arguments += (*function)->arguments.count;
        size.instructions += (*function)->value_count - (*function)->arguments.count;
    }
    return size;
}

static bool is_smaller(PairSize a, PairSize b) {
    uint64_t first = 2 * (uint64_t)a.instructions + a.arguments,
             second = 2 * (uint64_t)b.instructions + b.arguments;
    return first != second ? first < second : a.bytes < b.bytes;
}

/* The counterexample is as plain as a check by the command would make it. */
static Verdict check(const Reducer *r, Arena *arena, const Function *source, const Function *target,
                     bool finds_fix) {
    CheckOptions options = r->options;
    options.finds_fix = finds_fix;
    double left = r->settings->deadline - clock_seconds();
    if (r->result->text.size && left < options.timeout) options.timeout = left > 0 ? left : 0;
    Verdict verdict = check_pair(arena, source, target, &options);
    if (verdict.outcome != OUTCOME_INVALID ||
        scenario_need(&verdict.counterexample->scenario) == NEEDS_ORDINARY_VALUES)
        return verdict;
    bool is_proved;
    options = options_for_recheck(&options, &verdict);
    const Counterexample *plainer = on_ordinary_values(arena, verdict.counterexample, &options, &is_proved);
    if (plainer) verdict.counterexample = plainer;
    return verdict;
}

static bool run_opt(const Reducer *r, Stage *stage) {
    Arena *arena = &stage->arena;
    Str output, input = function_extracted(arena, stage->copy.functions[SIDE_SOURCE]);
    if (!tool_run(arena, r->settings->opt, input, &output, &(Diag){.arena = arena})) return false;
    Function *target = editable_function(module_reread(arena, output), STR("src"));
    if (!target) return false;
    global_rename(&target->global, "tgt");
    stage->copy.functions[SIDE_TARGET] = target;
    return true;
}

/* NULL unless the stage is well formed. */
static const Module *merge(const Reducer *r, Stage *stage) {
    Function *const *functions = stage->copy.functions;
    if (!module_verify(functions[SIDE_SOURCE]->global.module, &(Diag){.arena = &stage->arena}) ||
        (r->settings->opt
             ? !run_opt(r, stage)
             : !module_verify(functions[SIDE_TARGET]->global.module, &(Diag){.arena = &stage->arena})))
        return NULL;
    stage->text = pair_merged(&stage->arena, functions[SIDE_SOURCE], functions[SIDE_TARGET], r->preferred);
    const Module *module = module_reread(&stage->arena, stage->text);
    if (module) stage->size = size_of(module);
    return module;
}

static const Counterexample *example_of(const Reducer *r, Stage *stage, uint64_t steps) {
    const Function *source = stage->copy.functions[SIDE_SOURCE], *target = stage->copy.functions[SIDE_TARGET];
    if (!r->replays) return check(r, &stage->arena, source, target, false).counterexample;
    Replay *replay = NEW(&stage->arena, Replay);
    *replay = replay_scenario(&stage->arena, source, target, &stage->scenario, steps);
    return replay->status == REPLAY_CONFIRMED ? &replay->counterexample : NULL;
}

static Verdict check_merged(const Reducer *r, Stage *stage, const Module *module) {
    Verdict verdict =
        check(r, &stage->arena, editable_function(module, STR("src")), editable_function(module, STR("tgt")),
              !r->result->text.size || r->now->has_fix || stage->size.instructions <= LARGE_PAIR);
    stage->is_refuted = verdict.outcome == OUTCOME_INVALID;
    stage->has_fix = verdict.fix;
    return verdict;
}

static bool has_the_reason(const Reducer *r, Stage *stage, const Counterexample *example) {
    uint64_t reason = reason_of(&stage->arena, example);
    return reason == r->reasons[0] || reason == r->reasons[1];
}

/* The runs still part where they did, and the edits have made no fault of their own. */
static bool keeps_the_fault(const Reducer *r, Stage *stage) {
    if (r->parting && parting_of(&stage->matching) != r->parting) return false;
    FaultHashes faults = faults_nearby(&stage->arena, stage->matching.example);
    FOR_EACH (fault, &faults)
        if (!intmap_get(&r->faults, *fault)) return false;
    return true;
}

static void adopt_next(Reducer *r, const Verdict *verdict) {
    Stage *stage = r->next;
    r->next = r->now;
    r->now = stage;
    if (!stage->is_refuted) return;
    r->result->text = str_copy(r->arena, stage->text);
    r->result->after = stage->size;
    Job job = {.subject = &verdict->counterexample->source.function->global};
    Record record =
        verdict_record(&stage->arena, &job, &(Judgement){.verdict = *verdict}, NULL, (RecordParts){0});
    r->result->kind = str_copy(r->arena, str_of(record.fault)).data;
}

static bool try_edits(Reducer *r, const Edit *edits, uint32_t count) {
    const Stage *now = r->now;
    Stage *stage = r->next;
    Arena *arena = &stage->arena;
    bool renames = count && edits[0].kind == EDIT_NAMES, has_opt = r->settings->opt;
    arena_reset(arena);
    r->result->tries++;
    if (!pair_copy(arena, now->copy.functions[SIDE_SOURCE], now->copy.functions[SIDE_TARGET], &stage->copy))
        return false;
    stage->scenario = scenario_for_copy(arena, &stage->copy,
                                        r->replays ? &now->scenario : &now->matching.example->scenario);
    if (renames)
        tidy_names(&now->matching, &stage->copy);
    else
        edits_apply(r->arena, &now->matching, edits, count, has_opt, &stage->copy, &stage->scenario);
    const Module *module = merge(r, stage);
    if (!module || (!renames && !is_smaller(stage->size, now->size))) return false;
    /* The scenario knows the globals by their old names, and nothing follows that needs a matching. */
    if (!renames) {
        const Counterexample *example = example_of(r, stage, steps_for_replay(now->matching.example));
        if (!example || !has_the_reason(r, stage, example)) return false;
        stage->matching = matching_of(arena, example);
        if (!has_opt && !keeps_the_fault(r, stage)) return false;
    }
    Verdict verdict = check_merged(r, stage, module);
    bool is_too_hard =
        verdict.outcome == OUTCOME_UNKNOWN && r->replays && !renames && stage->size.instructions > LARGE_PAIR;
    if (!is_too_hard && !(stage->is_refuted && has_the_reason(r, stage, verdict.counterexample)))
        return false;
    if (now->has_fix && !stage->has_fix && !has_opt) return false;
    adopt_next(r, &verdict);
    return true;
}

static bool has_time(Reducer *r) {
    r->result->is_cut_short = clock_seconds() > r->settings->deadline;
    return !r->result->is_cut_short;
}

static Edits list_moves(const Reducer *r, MoveLister *list) {
    Moves moves = {&r->now->arena, &r->now->matching, r->settings->opt, r->now->has_fix, {0}};
    list(&moves);
    return moves.edits;
}

/* All at once, then by halves, and at last one by one. */
static bool try_moves(Reducer *r, MoveLister *list) {
    bool has_shrunk = false;
    Edits edits = list_moves(r, list);
    for (uint32_t size = edits.count; size;
         size = size > 1 ? ((size < edits.count ? size : edits.count) + 1) / 2 : 0)
        for (uint32_t first = 0; first < edits.count && has_time(r);) {
            if (!try_edits(r, edits.items + first, edits.count - first < size ? edits.count - first : size)) {
                first += size;
                continue;
            }
            has_shrunk = true;
            edits = list_moves(r, list);
        }
    return has_shrunk;
}

typedef enum { MERGE_AS_SOURCE, MERGE_AS_TARGET, MERGE_APART, MERGE_COUNT } Merging;

/* The first stage: the pair as @src and @tgt. */
static bool start(Reducer *r, const Function *source, const Function *target, Merging merging) {
    Stage *stage = r->next;
    PairCopy named;
    if (!pair_copy(r->arena, source, target, &named)) return false;
    for (Side side = 0; side < SIDE_COUNT; side++) tidy_subject(&named, side, merging == MERGE_APART);
    r->preferred = merging == MERGE_AS_TARGET ? SIDE_TARGET : SIDE_SOURCE;
    /* The first scenario is to last, so it is found on a pair that does. */
    Verdict first = r->settings->opt ? (Verdict){0}
                                     : check(r, r->arena, named.functions[SIDE_SOURCE],
                                             named.functions[SIDE_TARGET], false);
    arena_reset(&stage->arena);
    const Module *module =
        pair_copy(&stage->arena, named.functions[SIDE_SOURCE], named.functions[SIDE_TARGET], &stage->copy)
            ? merge(r, stage)
            : NULL;
    Verdict verdict = module ? check_merged(r, stage, module) : (Verdict){0};
    if (verdict.outcome != OUTCOME_INVALID) return false;
    r->replays = first.counterexample;
    if (r->replays)
        stage->scenario = scenario_for_copy(&stage->arena, &stage->copy, &first.counterexample->scenario);
    const Counterexample *example =
        r->replays ? example_of(r, stage, steps_for_replay(first.counterexample)) : NULL;
    r->replays = example;
    if (!example) example = example_of(r, stage, 0);
    if (!example) return false;
    stage->matching = matching_of(&stage->arena, example);
    r->parting = parting_of(&stage->matching);
    FaultHashes faults = faults_nearby(&stage->arena, example);
    FOR_EACH (fault, &faults) intmap_put(r->arena, &r->faults, *fault, true);
    r->reasons[0] = reason_of(&stage->arena, example);
    r->reasons[1] = reason_of(&stage->arena, verdict.counterexample);
    double timeout =
        TIMEOUT_FACTOR * verdict.seconds > least_timeout ? TIMEOUT_FACTOR * verdict.seconds : least_timeout;
    if (timeout < r->options.timeout) r->options.timeout = timeout;
    r->result->before = stage->size;
    adopt_next(r, &verdict);
    return true;
}

bool reduce_pair(Arena *arena, const Function *source, const Function *target, const ReduceSettings *settings,
                 Reduction *reduction) {
    *reduction = (Reduction){0};
    Reducer r = {.arena = arena, .settings = settings, .options = settings->options, .result = reduction};
    r.now = &r.stages[0];
    r.next = &r.stages[1];
    bool has_started = false;
    for (Merging merging = 0; merging < MERGE_COUNT && !has_started; merging++)
        has_started = start(&r, source, target, merging);
    if (has_started && has_time(&r)) try_edits(&r, NULL, 0);
    for (bool has_shrunk = has_started; has_shrunk && has_time(&r);) {
        has_shrunk = false;
        for (MoveLister *const *list = move_listers; *list; list++) has_shrunk |= try_moves(&r, *list);
    }
    if (has_started && !reduction->is_cut_short) try_edits(&r, &(Edit){.kind = EDIT_NAMES}, 1);
    arena_free(&r.stages[0].arena);
    arena_free(&r.stages[1].arena);
    return has_started;
}

#include "semantics/prover/induction.h"

#include "semantics/prover/attempt.h"
#include "semantics/structure/alignment.h"

enum { MAX_LEADS = 6 };

typedef struct {
    uint32_t guesses;
    bool looks_ahead, weakens;
    bool guesses_by_text; /* at cells if loads have moved, and else at numbers */
} Tactic;

enum { GUESS_BOTH = GUESS_NUMBERS | GUESS_CELLS };

static const Tactic tactics[] = {
    {0, .weakens = true},
    {GUESS_BOTH, .weakens = true, .guesses_by_text = true},
    {GUESS_BOTH, .weakens = true, .guesses_by_text = true, .looks_ahead = true},
    {GUESS_BOTH, .weakens = false},
    {GUESS_BOTH | GUESS_EVERYWHERE, .weakens = true},
    {GUESS_BOTH | GUESS_EVERYWHERE, .looks_ahead = true},
};
/* So many are tried on each schedule before the rest are tried on any. */
enum { PLAIN_TACTICS = 2, USUAL_TACTICS = 4 };

/* How far an attempt got. */
typedef struct {
    uint32_t progress;
    const Block *blamed;
    bool lacks_alignment;
} Standing;

/* A schedule, and what has been learnt of the source under it, by whether it looks ahead and has undef. */
typedef struct {
    Schedule schedule;
    IntMap source_lessons[2][2];
    Standing standings[COUNT_OF(tactics)];
    bool was_tried[COUNT_OF(tactics)];
} Trial;

typedef struct {
    Trial *trial;
    const Tactic *tactic;
} Unfinished;

struct Induction {
    Arena *arena;
    Check *check;
    Alignment alignment;
    IntMap trials; /* by the lineups */
    VEC(Unfinished) unfinished;
    Standing best;
    const Trial *best_trial;
    const char *lack;
    Leads leads;
    bool some_have_changed, loads_have_moved;
    bool is_hopeless, is_proved;
    Verdict verdict;
    uint64_t never_undef;
    bool knows_never_undef;
};

static uint32_t count_loads(const Function *function) {
    uint32_t count = 0;
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) count += inst->opcode == OP_LOAD;
    return count;
}

Induction *induction_new(Arena *arena, Check *check) {
    Alignment alignment = align_loops(arena, check->source, check->target, &check->opened_callees);
    if (!alignment.count) return NULL;
    Induction *induction = NEW(arena, Induction);
    *induction = (Induction){.arena = arena, .check = check, .alignment = alignment};
    induction->is_hopeless = check->options->rung_is_off[RUNG_INDUCTION];
    FOR_EACH (family, &alignment) {
        induction->some_have_changed |= family->has_changed;
        induction->loads_have_moved |= family->source && family->targets.count == 1 &&
                                       family->source->loads > family->targets.items[0]->loads;
    }
    induction->loads_have_moved |= count_loads(check->source) > count_loads(check->target);
    return induction;
}

static void add_lead(Induction *in, const LoopPlan *plan) {
    const Function *source = in->check->source;
    Scenario lead = {0};
    if (plan->suspects.count != source->arguments.count || in->leads.count == MAX_LEADS) return;
    for (uint32_t i = 0; i < plan->suspects.count; i++) {
        if (type_has_parts(source->arguments.items[i]->value.type)) return;
        Lane lane = {.bits = bits_copy(in->check->results, plan->suspects.items[i])};
        VEC_PUSH(in->check->results, &lead.arguments,
                 (Datum){arena_copy(in->check->results, &lane, 1, sizeof lane), 1});
    }
    VEC_PUSH(in->arena, &in->leads, lead);
}

static uint64_t vague_arguments(const Check *check) {
    uint64_t vague = 0;
    FOR_EACH (argument, &check->source->arguments)
        if (argument_may_be_vague(*argument) && !check->options->no_undef_inputs)
            vague |= (*argument)->value.index < 64 ? UINT64_C(1) << (*argument)->value.index : UINT64_MAX;
    return vague;
}

static LoopPlan plan_for(const Induction *in, Arena *arena, Trial *trial, const Tactic *tactic,
                         bool with_undef) {
    uint32_t guesses = !tactic->guesses_by_text ? tactic->guesses
                       : in->loads_have_moved   ? GUESS_CELLS
                                                : GUESS_NUMBERS;
    return (LoopPlan){.arena = arena,
                      .schedule = trial->schedule,
                      .source_lessons = &trial->source_lessons[tactic->looks_ahead][with_undef],
                      .lasting = in->arena,
                      .guesses = guesses | (in->some_have_changed || !guesses ? 0 : GUESS_EVERYWHERE),
                      .looks_ahead = tactic->looks_ahead,
                      .weakens = tactic->weakens,
                      .explains = in->check->options->explains && !with_undef};
}

/* Comes once the pair is proved for arguments that are not undef. */
static AttemptEnd prove_with_undef(Induction *in, LoopPlan *plan, Trial *trial, const Tactic *tactic,
                                   Effort effort) {
    uint64_t vague = vague_arguments(in->check);
    for (;;) {
        if (vague == in->never_undef && in->check->source->arguments.count <= 64) return ATTEMPT_PROVED;
        Verdict unused;
        *plan = plan_for(in, plan->arena, trial, tactic, true);
        bool may_unroll = !in->knows_never_undef;
        AttemptEnd end = attempt_induction(in->check, plan, may_unroll ? EFFORT_QUICK : effort, true,
                                           in->never_undef, &unused);
        if (end == ATTEMPT_PROVED) return end;
        plan->lack = arena_printf(plan->arena, "with undef arguments, %s", plan->lack);
        if (!may_unroll) return end;
        trial->source_lessons[tactic->looks_ahead][true] = (IntMap){0};
        in->never_undef = arguments_settled_by_unrolling(in->check);
        in->knows_never_undef = meter_now(in->check->meter) < in->check->deadline;
        if (!in->knows_never_undef) return ATTEMPT_OPEN;
        if (!in->never_undef && end != ATTEMPT_OPEN) return end;
    }
}

static void keep_relations(Induction *in, const LoopPlan *plan) {
    Arena *results = in->check->results;
    FOR_EACH (relation, &plan->relations) {
        LoopRelation kept = *relation;
        kept.facts.count = kept.facts.capacity = 0;
        FOR_EACH (fact, &relation->facts) VEC_PUSH(results, &kept.facts, arena_printf(results, "%s", *fact));
        if (kept.ending) kept.ending = arena_printf(results, "%s", kept.ending);
        VEC_PUSH(results, &in->verdict.relations, kept);
    }
}

static Standing attempt(Induction *in, Trial *trial, const Tactic *tactic, Effort effort) {
    Arena scratch = {0};
    LoopPlan plan = plan_for(in, &scratch, trial, tactic, false);
    AttemptEnd end = attempt_induction(in->check, &plan, effort, false, 0, &in->verdict);
    bool is_of_undef = end == ATTEMPT_PROVED;
    if (end == ATTEMPT_PROVED) {
        keep_relations(in, &plan);
        if (vague_arguments(in->check)) end = prove_with_undef(in, &plan, trial, tactic, effort);
    }
    Standing standing = {is_of_undef ? UINT32_MAX : plan.progress, plan.blamed, plan.lacks_alignment};
    in->is_proved = end == ATTEMPT_PROVED;
    in->is_hopeless |= end == ATTEMPT_UNSUPPORTED && !in->lack;
    if (end == ATTEMPT_OPEN && effort < EFFORT_FULL)
        VEC_PUSH(in->arena, &in->unfinished, (Unfinished){trial, tactic});
    bool is_plainest =
        !in->lack || standing.progress > in->best.progress || (tactic->guesses && trial == in->best_trial);
    if (!in->is_proved && standing.progress >= in->best.progress && is_plainest &&
        (end != ATTEMPT_OPEN || !in->lack)) {
        in->best = standing;
        in->best_trial = trial;
        in->lack = arena_printf(in->check->results, "%s", plan.lack);
    }
    if (end == ATTEMPT_FAILED && tactic->guesses) add_lead(in, &plan);
    arena_free(&scratch);
    return standing;
}

static bool is_over(const Induction *in) {
    return in->is_proved || in->is_hopeless || meter_now(in->check->meter) > in->check->deadline;
}

/* Tries those of the tactics that are new to the lineups in hand, and gives the furthest that any got. */
static Standing try_lineups(Induction *in, uint32_t tactic_count) {
    uint64_t key = 0;
    FOR_EACH (family, &in->alignment) key = hash_combine(key, family->taken);
    Trial *trial = intmap_get_pointer(&in->trials, key);
    if (!trial) {
        intmap_put_pointer(in->arena, &in->trials, key, trial = NEW(in->arena, Trial));
        trial->schedule = alignment_schedule(in->arena, &in->alignment);
    }
    Standing furthest = {0};
    for (uint32_t i = 0; i < tactic_count && !is_over(in); i++) {
        if (!trial->was_tried[i]) trial->standings[i] = attempt(in, trial, &tactics[i], EFFORT_BRIEF);
        trial->was_tried[i] = true;
        if (!i || trial->standings[i].progress > furthest.progress) furthest = trial->standings[i];
    }
    return furthest;
}

/* Keeps the lineup that gets further than `base`, if there is one. */
static bool improve(Induction *in, LoopFamily *family, Standing base, uint32_t tactic_count) {
    uint32_t kept = family->taken;
    Standing furthest = base;
    for (uint32_t i = 0; i < family->lineups.count && !is_over(in); i++) {
        family->taken = i;
        Standing standing = try_lineups(in, tactic_count);
        bool passes_it =
            standing.blamed != base.blamed && !(standing.blamed && family_holds(family, standing.blamed));
        if (!passes_it || standing.progress <= furthest.progress) continue;
        furthest = standing;
        kept = i;
        if (standing.blamed) break;
    }
    family->taken = kept;
    return furthest.progress > base.progress;
}

/* The family that was blamed is changed first, and then those whose text has. */
static void climb(Induction *in, uint32_t tactic_count) {
    for (bool has_risen = true; has_risen && !is_over(in);) {
        Standing base = try_lineups(in, tactic_count);
        has_risen = false;
        for (uint32_t pass = 0; pass < 2; pass++)
            FOR_EACH (family, &in->alignment) {
                bool is_blamed = base.blamed && family_holds(family, base.blamed);
                if (!has_risen &&
                    (pass ? !is_blamed && (family->has_changed || !in->some_have_changed) : is_blamed))
                    has_risen = improve(in, family, base, tactic_count);
            }
    }
}

bool induction_prove(Induction *in, Reach reach, double deadline, Verdict *verdict) {
    Check *check = in->check;
    double whole = check->deadline;
    Rung before = check->stats.decided_by;
    if (deadline < whole) check->deadline = deadline;
    if (reach == REACH_LIKELIEST) try_lineups(in, PLAIN_TACTICS);
    if (reach == REACH_NEAR && !try_lineups(in, PLAIN_TACTICS).lacks_alignment)
        try_lineups(in, USUAL_TACTICS);
    if (reach == REACH_ALL) {
        climb(in, PLAIN_TACTICS);
        try_lineups(in, COUNT_OF(tactics));
        climb(in, USUAL_TACTICS);
    }
    for (uint32_t i = 0; reach == REACH_HARDEST && i < in->unfinished.count && !is_over(in); i++)
        attempt(in, in->unfinished.items[i].trial, in->unfinished.items[i].tactic, EFFORT_FULL);
    check->deadline = whole;
    check->stats.decided_by = in->is_proved ? RUNG_INDUCTION : before;
    if (in->is_proved) *verdict = in->verdict;
    return in->is_proved;
}

const char *induction_lack(const Induction *in) { return in->lack; }

const Leads *induction_leads(const Induction *in) { return &in->leads; }

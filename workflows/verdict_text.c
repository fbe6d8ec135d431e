#include "workflows/explain.h"
#include "workflows/verdict.h"

static const struct {
    const char *name;
    Style style;
} outcomes[] = {
    [OUTCOME_VALID] = {"valid", STYLE_GOOD},
    [OUTCOME_BOUNDED] = {"bounded", STYLE_DOUBT},
    [OUTCOME_UNKNOWN] = {"unknown", STYLE_DOUBT},
    [OUTCOME_INVALID] = {"invalid", STYLE_BAD},
};

const char *outcome_name(Outcome outcome) { return outcomes[outcome].name; }
Style outcome_style(Outcome outcome) { return outcomes[outcome].style; }

/* "@f, by instcombine (step 3)", or "@src -> @tgt". */
static const char *subject_of(Arena *arena, const Job *job) {
    Text subject = {.arena = arena};
    text_add(&subject, str_of(value_to_string(arena, &job->subject->value)));
    if (job->target && !str_equal(job->target->global.value.name, job->subject->value.name))
        text_printf(&subject, " -> %s", value_to_string(arena, &job->target->global.value));
    if (job->is_reversed) text_add(&subject, STR(" (reversed)"));
    if (job->pass) text_printf(&subject, ", by %s", job->pass);
    if (job->pass && job->step != 1) text_printf(&subject, " (step %u)", job->step);
    return subject.data;
}

static const char *detail_of(Arena *arena, const Verdict *verdict) {
    switch (verdict->outcome) {
    case OUTCOME_VALID: return NULL;
    case OUTCOME_BOUNDED:
        if (verdict->bounds_vscale)
            return arena_printf(arena, "no counterexample while vscale is at most %u", verdict->bound);
        return arena_printf(arena, "no counterexample while each loop repeats at most %s",
                            show_count(arena, verdict->bound, "time"));
    case OUTCOME_UNKNOWN:
        return arena_printf(arena, "%s%s", verdict->is_our_fault ? "lockstep failed: " : "", verdict->reason);
    case OUTCOME_INVALID: return explain_headline(arena, verdict->counterexample);
    }
    return NULL;
}

static const char *stats_of(Arena *arena, const Verdict *verdict) {
    const CheckStats *stats = &verdict->stats;
    return arena_printf(arena,
                        "rung %s; terms %u, samples %u, bdd queries %u, sat queries %u, z3 queries %u (%.3f "
                        "s); %.3f s in all",
                        rung_name(stats->decided_by), stats->terms, stats->samples, stats->bdd_queries,
                        stats->sat_queries, stats->z3_queries, stats->z3_seconds, verdict->seconds);
}

/* "source %head (first 1 spelled out, then 4 at a time)". */
static void add_side(Text *text, const LoopRelation *relation, Side side) {
    text_printf(text, "%s %s", side == SIDE_SOURCE ? "source" : "target",
                value_to_string(text->arena, &relation->heads[side]->value));
    if (relation->peeled[side])
        text_printf(text, " after %s", show_count(text->arena, relation->peeled[side], "iteration"));
    if (relation->iterations[side] > 1)
        text_printf(text, ", %u iterations at a time", relation->iterations[side]);
}

static void add_relation(Text *out, const LoopRelation *relation, const Format *format) {
    Text title = {.arena = out->arena};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!relation->heads[side]) continue;
        if (title.size) text_add(&title, STR(", beside "));
        add_side(&title, relation, side);
    }
    if (!relation->heads[SIDE_SOURCE] || !relation->heads[SIDE_TARGET]) text_add(&title, STR(", alone"));
    add_field(out, format, "loop", STYLE_STRONG, title.data);
    FOR_EACH (fact, &relation->facts)
        add_field(out, format, fact == relation->facts.items ? "holds" : "", STYLE_PLAIN, *fact);
    if (relation->ending) add_field(out, format, "ends", STYLE_PLAIN, relation->ending);
}

void verdict_add_text(Text *out, const Job *job, const Verdict *verdict, const Format *format) {
    Arena *arena = out->arena;
    const char *detail = detail_of(arena, verdict);
    add_styled(out, format, outcome_style(verdict->outcome), outcome_name(verdict->outcome));
    text_add(out, STR(": "));
    add_styled(out, format, STYLE_PLAIN, subject_of(arena, job));
    if (detail) {
        text_add(out, STR(": "));
        add_styled(out, format, verdict->outcome == OUTCOME_INVALID ? STYLE_STRONG : STYLE_PLAIN, detail);
    }
    text_add_char(out, '\n');
    if (verdict->outcome == OUTCOME_INVALID) explain_counterexample(out, job, verdict, format);
    FOR_EACH (assumption, &verdict->assumptions) add_field(out, format, "assumes", STYLE_PLAIN, *assumption);
    if (verdict->warning) add_field(out, format, "warning", STYLE_DOUBT, verdict->warning);
    FOR_EACH (relation, &verdict->relations) add_relation(out, relation, format);
    if (verdict->lack) add_field(out, format, "lacks", STYLE_DOUBT, verdict->lack);
    if (job->is_undone)
        add_field(out, format, "undone", STYLE_DOUBT, "the function stays as it was before this step");
    if (format->shows_stats) add_field(out, format, "stats", STYLE_FAINT, stats_of(arena, verdict));
}

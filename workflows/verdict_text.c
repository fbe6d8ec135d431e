#include "workflows/explain.h"
#include "workflows/lowering/example.h"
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

const char *record_subject(Arena *arena, const Record *record) {
    Text subject = {.arena = arena};
    text_add(&subject, str_of(record->shown));
    if (record->target_shown) text_printf(&subject, " -> %s", record->target_shown);
    if (record->is_reversed) text_add(&subject, STR(" (reversed)"));
    if (record->label) text_printf(&subject, " (%s)", record->label);
    if (record->is_of_unit) text_printf(&subject, " in %s", record->file);
    if (record->pass) text_printf(&subject, ", by %s", record->pass);
    if (record->pass && record->step != 1) text_printf(&subject, " (step %u)", record->step);
    return subject.data;
}

const char *verdict_detail(Arena *arena, const Verdict *verdict) {
    switch (verdict->outcome) {
    case OUTCOME_VALID: return NULL;
    case OUTCOME_BOUNDED:
        if (verdict->bounds_vscale)
            return arena_printf(arena, "no counterexample while vscale is at most %u", verdict->bound);
        return arena_printf(arena, "no counterexample while each loop repeats at most %s",
                            show_count(arena, verdict->bound, "time"));
    case OUTCOME_UNKNOWN: return verdict->reason ? verdict->reason : "";
    case OUTCOME_INVALID:
        return verdict->machine_example ? verdict->machine_example->headline
                                        : explain_headline(arena, verdict->counterexample);
    }
    return NULL;
}

static const char *stats_of(Arena *arena, const Record *record) {
    const CheckStats *stats = &record->stats;
    return arena_printf(arena,
                        "rung %s; terms %u, samples %u, bdd queries %u, sat queries %u, z3 queries %u (%.3f "
                        "s); %.3f s in all",
                        rung_name(stats->decided_by), stats->terms, stats->samples, stats->bdd_queries,
                        stats->sat_queries, stats->z3_queries, stats->z3_seconds, record->seconds);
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

static const char *show_need(Arena *arena, const Triage *triage) {
    if (triage->need == NEEDS_ORDINARY_VALUES) return "only ordinary values: no input is poison or undef";
    return arena_printf(arena, "an input that is %s; %s", triage->need == NEEDS_POISON ? "poison" : "undef",
                        triage->need_is_proved
                            ? "on ordinary values the pair is proved valid"
                            : "on ordinary values there is no counterexample yet, and no proof");
}

static void add_triage(Text *out, const Judgement *judgement, const Format *format) {
    Arena *arena = out->arena;
    const Triage *triage = &judgement->triage;
    add_field(out, format, "needs", STYLE_PLAIN, show_need(arena, triage));
    if (triage->known)
        add_field(out, format, "known", STYLE_DOUBT,
                  arena_printf(arena, "%s: %s", triage->known->label, triage->known->description));
    if (triage->place.file)
        add_field(out, format, "at", STYLE_PLAIN,
                  show_source_line(arena, triage->place.file, triage->place.line, triage->place.column));
    if (judgement->reproducer)
        add_field(out, format, "saved", STYLE_PLAIN,
                  arena_printf(arena, "a reproducer, in %s", judgement->reproducer));
}

const char *verdict_body(Arena *arena, const Job *job, const Judgement *judgement) {
    const Verdict *verdict = &judgement->verdict;
    const Format *format = &(Format){.has_color = true};
    Text body = {.arena = arena}, *out = &body;
    if (verdict->outcome == OUTCOME_INVALID && verdict->machine_example) {
        machine_example_add(out, format, verdict->machine_example);
    } else if (verdict->outcome == OUTCOME_INVALID) {
        explain_counterexample(out, job, verdict, format);
        add_triage(out, judgement, format);
    }
    FOR_EACH (assumption, &verdict->assumptions) add_field(out, format, "assumes", STYLE_PLAIN, *assumption);
    if (verdict->warning) add_field(out, format, "warning", STYLE_DOUBT, verdict->warning);
    FOR_EACH (relation, &verdict->relations) add_relation(out, relation, format);
    if (verdict->lack) add_field(out, format, "lacks", STYLE_DOUBT, verdict->lack);
    return body.data;
}

void record_add_text(Text *out, const Record *record, const Format *format) {
    add_styled(out, format, outcome_style(record->outcome), outcome_name(record->outcome));
    text_add(out, STR(": "));
    add_styled(out, format, STYLE_PLAIN, record_subject(out->arena, record));
    if (record->detail) {
        text_add(out, record->is_our_fault ? STR(": lockstep failed: ") : STR(": "));
        add_styled(out, format, record->outcome == OUTCOME_INVALID ? STYLE_STRONG : STYLE_PLAIN,
                   record->detail);
    }
    text_add_char(out, '\n');
    if (record->body) add_colored(out, format, record->body);
    if (record->is_undone)
        add_field(out, format, "undone", STYLE_DOUBT, "the function stays as it was before this step");
    if (record->excuse)
        add_field(out, format, "excused", STYLE_DOUBT,
                  arena_printf(out->arena, "it is %s, so it does not fail the run", record_standing(record)));
    if (format->shows_stats) add_field(out, format, "stats", STYLE_FAINT, stats_of(out->arena, record));
}

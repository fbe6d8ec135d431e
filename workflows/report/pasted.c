/* The pairs that a report shows. */
#include "ir/read.h"
#include "workflows/report/fragments.h"
#include "workflows/report/inquiry.h"

typedef struct {
    Job job;
    Remarks remarks;
    const char *error; /* the parser's, if it is the report that is at fault */
    bool could_be_generous;
    const char *doubt_of_proof; /* or NULL: why a proof would show nothing */
} Prepared;

typedef struct {
    const Snippet *flipped[2];
    bool is_generous;
} Reading;

static const Function *function_at(const Module *module, Str name) {
    /* Only the parser knows the escapes of a quoted name, but the text shows where the function starts. */
    FOR_EACH (function, &module->functions) {
        Str text = str_after(module->source->text, (*function)->global.value.where.after_offset - 1);
        if (function_is_defined(*function) && str_equal(report_next_lexeme(&text).text, name))
            return *function;
    }
    return NULL;
}

static Str triple_for(Inquiry *inquiry, const Match *match, Remarks *remarks, const Source *source) {
    const char *triple = report_flag_value(&inquiry->request->flags, "-mtriple=");
    if (triple) return str_of(triple);
    if (scan_has(source->text, "target triple")) return STR("");
    OptCommands commands = report_commands_for(inquiry, match->source, match->target);
    triple = commands.count ? report_flag_value(&commands.items->flags.flags, "-mtriple=") : NULL;
    if (triple) report_note(remarks, "read for %s, as the command says", triple);
    return str_of(triple ? triple : "");
}

/* "f.md:3:7: error: what\n..." as the reason of an `unknown`. */
static const char *reason_of(Arena *arena, const char *error) {
    Str rest = str_of(error), line = scan_take(&rest, '\n');
    size_t at = scan_find(line, ": error: ");
    if (at == line.size) return str_copy(arena, line).data;
    return arena_printf(arena, "the IR cannot be read: %.*s (%.*s)",
                        STR_ARG(str_after(line, at + strlen(": error: "))), (int)at, line.data);
}

/* A call of the wrong type is undefined behaviour, which would excuse any target. A declaration that was made
 * up from one call must fit the others. */
static bool calls_fit(Mender *mender, const Module *module, bool is_dialect) {
    Arena *arena = mender->remarks->arena;
    FOR_EACH (function, &module->functions)
        FOR_EACH (block, &(*function)->blocks)
            FOR_EACH_INSTRUCTION (inst, *block) {
                const Function *callee = inst->call ? as_function(call_callee(inst)) : NULL;
                if (!callee || (callee->global.value_type == inst->call->function_type &&
                                str_equal(callee->convention, inst->call->convention)))
                    continue;
                const char *name = value_to_string(arena, &callee->global.value);
                if (!is_dialect && !strmap_get(&mender->invented, str_of(name))) continue;
                mender->remarks->obstacle = arena_printf(
                    arena, "the report does not show the type of %s, and its calls differ", name);
                return false;
            }
    return true;
}

static const Module *read_side(Inquiry *inquiry, const Match *match, Mender *mender, const Entities *roots,
                               const Snippet *other, bool is_source, Prepared *prepared) {
    const Source *source = report_mend(mender, roots, other, is_source);
    if (!source) return NULL;
    Diag diag = {.arena = inquiry->arena};
    const Module *module = module_read_for_triple(inquiry->arena, source,
                                                  triple_for(inquiry, match, mender->remarks, source), &diag);
    bool is_dialect = report_reads_as_dialect(mender, roots->items[0]->snippet);
    if (module) return calls_fit(mender, module, is_dialect) ? module : NULL;
    bool is_as_written = match->source->kind == LINE_DEFINE && !mender->has_guessed_a_layout && !is_dialect;
    if (is_as_written) prepared->error = diag.message;
    mender->remarks->obstacle = reason_of(inquiry->arena, diag.message);
    return NULL;
}

/* Alive2 does not print the data layout. If it refutes what is valid in the usual one, it had another. */
static void weigh_layout(Prepared *p, const Entity *sides[2], const Module *module) {
    if (module->layout.text.size) return;
    for (size_t side = 0; side < 2; side++)
        for (const Lexeme *at = sides[side]->lexemes; at->kind; at++) {
            bool is_of_lanes = lexeme_is(at, "bitcast") && scan_has(at->line->text, " x ");
            if (!is_of_lanes && !lexeme_is_among(at, "gep ptrtoint int2ptr load store")) continue;
            report_assume(
                &p->remarks,
                "pointers have 64 bits and memory is little-endian; Alive2 does not print the layout");
            if (!sides[1]->snippet->is_refuted || lexeme_is_among(at, "load store")) continue;
            p->doubt_of_proof = "it is valid with 64-bit pointers and little-endian memory, but Alive2 "
                                "refutes it, and does not print the data layout that it had";
            return;
        }
}

static Prepared read_pair(Inquiry *inquiry, const Match *match, Reading reading) {
    Arena *arena = inquiry->arena;
    Prepared p = {.remarks = {.arena = arena, .home = inquiry->document.path}};
    Mender mender = {.remarks = &p.remarks,
                     .snippets = &inquiry->snippets,
                     .work = &inquiry->work,
                     .flipped = {reading.flipped[0], reading.flipped[1]},
                     .is_generous = reading.is_generous};
    if (match->assumption) report_assume(&p.remarks, "%s", match->assumption);
    p.remarks.excuse = match->excuse;
    if (match->obstacle) return report_give_up(&p.remarks, match->source->lines, "%s", match->obstacle), p;
    const Entity *sides[2] = {match->source, match->target};
    if (sides[0]->kind == LINE_INSTRUCTION && !report_close_fragments(&p.remarks, sides)) return p;
    bool is_one_module = sides[0]->snippet == sides[1]->snippet && !str_equal(sides[0]->name, sides[1]->name);
    const Module *before = read_side(inquiry, match, &mender, &(Entities){sides, 1 + is_one_module, 0},
                                     sides[1]->snippet, true, &p);
    const Module *after =
        is_one_module || !before
            ? before
            : read_side(inquiry, match, &mender, &(Entities){sides + 1, 1, 0}, sides[0]->snippet, false, &p);
    if (!after) return p;
    report_weigh_unknowns(&mender, sides[0], sides[1]);
    if (report_reads_as_dialect(&mender, sides[0]->snippet)) weigh_layout(&p, sides, before);
    if (!before->layout.text.size && scan_has(before->source->text, "addrspace"))
        report_assume(
            &p.remarks,
            "each address space is as in LLVM's default data layout, since the report names no target");
    const Function *source = function_at(before, sides[0]->name),
                   *target = function_at(after, sides[1]->name);
    if (!source || !target) return report_give_up(&p.remarks, sides[0]->lines, "the function has no body"), p;
    p.job = (Job){.subject = &source->global,
                  .source = source,
                  .target = target,
                  .as_written = source,
                  .excuse = p.remarks.excuse,
                  .may_be_interprocedural = str_equal(sides[0]->name, sides[1]->name) &&
                                            !sides[1]->snippet->is_of_one_function &&
                                            !inquiry->request->pairing->is_intraprocedural};
    p.could_be_generous = mender.could_be_generous && !p.job.excuse;
    return p;
}

/* An `unknown` too must be about a function. */
static const Global *stand_in_for(Arena *arena, const Entity *entity) {
    const Module *module = NULL;
    for (Str name = entity->name; !module; name = STR("@fragment")) {
        Source *source = NEW(arena, Source);
        *source =
            (Source){entity->lines->path, str_of(arena_printf(arena, "declare void %.*s()", STR_ARG(name)))};
        module = module_read(arena, source, &(Diag){.arena = arena});
    }
    return module->globals.items[0];
}

static const char *label_of(const Inquiry *inquiry, const Match *match) {
    const ReportLine *source = match->source->lines, *target = match->target->lines;
    const char *home = inquiry->document.path;
    if (source->path != home || target->path != home)
        return arena_printf(inquiry->arena, "%s and %s", report_show_line(inquiry->arena, source, home),
                            report_show_line(inquiry->arena, target, home));
    if (source->number == target->number) return report_show_line(inquiry->arena, source, home);
    return arena_printf(inquiry->arena, "lines %u and %u", source->number, target->number);
}

/* A counterexample stands only if there is one however the missing nodes might read. */
static void try_generous_reading(Inquiry *inquiry, const Match *match, Job *job) {
    Prepared generous = read_pair(inquiry, match, (Reading){.is_generous = true});
    Text relayed = {.arena = inquiry->arena};
    Checker probe = report_relay(inquiry, &relayed);
    CheckSettings settings = *probe.settings;
    settings.reproducer_folder = settings.smt_folder = NULL;
    probe.settings = &settings;
    if (generous.job.source) checker_run(&probe, &(Jobs){&generous.job, 1, 1});
    if (!probe.outcome_counts[OUTCOME_INVALID])
        job->excuse = "the sides differ, but the alias tags or the attributes that the report leaves out may "
                      "allow that";
}

static Prepared read_in_either_language(Inquiry *inquiry, const Match *match) {
    Prepared p = read_pair(inquiry, match, (Reading){0});
    const Snippet *after = match->target->snippet;
    /* Simple functions look the same in both languages, and only the parser can tell. */
    if (!p.job.source && after->follows_arrow) {
        Prepared other = read_pair(
            inquiry, match,
            (Reading){.flipped = {after, after->continues_previous ? match->source->snippet : NULL}});
        if (other.job.source) p = other;
    }
    return p;
}

bool report_pair_is_readable(Inquiry *inquiry, const Match *match) {
    return read_in_either_language(inquiry, match).job.source != NULL;
}

static Prepared prepare(Inquiry *inquiry, const Match *match) {
    Prepared p = read_in_either_language(inquiry, match);
    if (p.could_be_generous) try_generous_reading(inquiry, match, &p.job);
    if (!p.job.source)
        p.job = (Job){.subject = stand_in_for(inquiry->arena, match->source), .obstacle = p.remarks.obstacle};
    p.job.label = label_of(inquiry, match);
    if (match->pass.size) {
        p.job.pass = str_copy(inquiry->arena, match->pass).data;
        p.job.step = 1;
    }
    return p;
}

/* Alive2 often only prints again a pair that the report has in LLVM's own words. */
static bool adds_nothing(const Inquiry *inquiry, const Prepared *all, uint32_t index) {
    const Match *pairs = inquiry->matches.pairs.items;
    if (all[index].job.source || !pairs[index].target->snippet->is_dialect) return false;
    for (uint32_t i = 0; i < inquiry->matches.pairs.count; i++)
        if (all[i].job.source && !pairs[i].target->snippet->is_dialect &&
            str_equal(pairs[i].source->name, pairs[index].source->name))
            return true;
    return false;
}

static void cast_doubt(Record *record, const char *reason) {
    if (!reason) return;
    record->outcome = OUTCOME_UNKNOWN;
    record->detail = reason;
    record->body = record->json = NULL;
}

bool report_check_pairs(Inquiry *inquiry, Diag *diag) {
    const MatchList *pairs = &inquiry->matches.pairs;
    Prepared *all = NEW_ARRAY(inquiry->arena, Prepared, pairs->count + 1);
    bool has_more_than_errors = false;
    for (uint32_t i = 0; i < pairs->count; i++) {
        all[i] = prepare(inquiry, &pairs->items[i]);
        if (!report_is_within_work(inquiry, diag)) return false;
        has_more_than_errors |= !all[i].error;
    }
    if (pairs->count && !has_more_than_errors) {
        inquiry->first_error = all->error;
        return true;
    }
    Jobs jobs = {0};
    VEC(uint32_t) indices = {0};
    for (uint32_t i = 0; i < pairs->count; i++) {
        if (adds_nothing(inquiry, all, i)) {
            report_tell(inquiry, "%s: left out, as the report also has the pair as LLVM IR, and %s",
                        all[i].job.label, all[i].job.obstacle);
            continue;
        }
        VEC_PUSH(inquiry->arena, &jobs, all[i].job);
        VEC_PUSH(inquiry->arena, &indices, i);
    }
    Text relayed = {.arena = inquiry->arena};
    Checker relay = report_relay(inquiry, &relayed);
    if (jobs.count) checker_run(&relay, &jobs);
    Str bytes = text_str(&relayed);
    Record record;
    FOR_EACH (index, &indices) {
        if (!record_decode(&bytes, &record)) break;
        if (record.outcome == OUTCOME_VALID) cast_doubt(&record, all[*index].doubt_of_proof);
        inquiry->is_invalid[*index] = record.outcome == OUTCOME_INVALID;
        report_deliver(inquiry, &record, &all[*index].remarks);
    }
    return true;
}

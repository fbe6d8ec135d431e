#include "semantics/interpreter/outside.h"

#include "semantics/interpreter/act.h"
#include "semantics/interpreter/call.h"
#include "semantics/interpreter/deed.h"
#include "semantics/interpreter/likeness.h"
#include "semantics/interpreter/match.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/reach.h"
#include "semantics/interpreter/unwind.h"
#include "semantics/interpreter/view.h"

enum { MAX_HAPPENINGS = 1 << 14, STEPS_FOR_A_HAPPENING = 16, HAPPENINGS_IN_A_STEP = 16 };

void doubt_redeclared(Machine *m, const Function *callee) {
    if (is_target(m))
        rely_on(m, redeclaration_doubt(m->results, callee, m->options->leader->function->global.module));
}

void doubt_what_it_needs(Machine *m, const Outsider *outsider) {
    if (!is_target(m)) return;
    FOR_EACH (happening, &m->options->leader->happenings)
        if (str_equal(happening->callee, outsider->name))
            rely_on(m, doubt_of(m, "what %s needs of its arguments",
                                contract_name(&m->heap, &outsider->contract)));
}

/* `site` is NULL for an event, whose turn is its number. */
static uint64_t deed_key(const Instruction *site, uint64_t turn) {
    return hash_combine((uintptr_t)site, turn);
}

void outside_start(Machine *m) {
    IntMap turns = {0};
    FOR_EACH (deed, &m->scenario->deeds) {
        uint64_t turn = deed->site ? intmap_get(&turns, (uintptr_t)deed->site) : deed->event;
        if (deed->site) intmap_put(&m->heap, &turns, (uintptr_t)deed->site, turn + 1);
        if (!intmap_get(&m->deeds, deed_key(deed->site, turn)))
            intmap_put_pointer(&m->fixed, &m->deeds, deed_key(deed->site, turn), deed);
    }
}

static const Deed *deed_of_event(const Machine *m) {
    return intmap_get_pointer(&m->deeds, deed_key(NULL, m->event_count));
}

/* Every execution takes a turn, also one that repeats an earlier answer. */
static const Deed *next_deed_of_site(Machine *m, const Instruction *site) {
    uint64_t turn = intmap_get(&m->site_runs, (uintptr_t)site);
    intmap_put(&m->fixed, &m->site_runs, (uintptr_t)site, turn + 1);
    return intmap_get_pointer(&m->deeds, deed_key(site, turn));
}

static const Deed *deed_of_closed_call(Machine *m, const Happening *happening) {
    const Deed *deed = next_deed_of_site(m, happening->inst), *first = m->scenario->deeds.items;
    uint64_t question = hash_of_question(m, happening);
    /* An answer is kept as 1 for none, or as 2 more than the index of its deed. */
    uint64_t answer = intmap_get(&m->consensus->answers, question);
    if (answer) return answer > 1 ? &first[answer - 2] : NULL;
    intmap_put(m->consensus->arena, &m->consensus->answers, question,
               deed ? 2 + (uint64_t)(deed - first) : 1);
    return deed;
}

static void count_epochs(Machine *m, Happening *happening) {
    Scene *scene = happening->scene;
    Access other = scene->other & memory_allowed(m, MEMORY_OTHER);
    Access inaccessible = scene->inaccessible & memory_allowed(m, MEMORY_INACCESSIBLE);
    if (happening->is_closed) {
        scene->epochs = (Epochs){other ? m->epochs.other : 0, inaccessible ? m->epochs.inaccessible : 0};
        return;
    }
    m->epochs.other += (other & ACCESS_WRITE) != 0;
    m->epochs.inaccessible += (inaccessible & ACCESS_WRITE) != 0;
    scene->epochs = m->epochs;
}

static bool act_alone(Machine *m, Happening *happening, const Event *event) {
    Scene *scene = happening->scene;
    happening->deed = (Deed){.site = happening->is_closed ? happening->inst : NULL, .event = m->event_count};
    count_epochs(m, happening);
    find_routes(m, happening);
    if (is_source(m) || happening->is_closed) look_at_reach(m, happening);
    const Deed *deed = happening->is_closed                      ? deed_of_closed_call(m, happening)
                       : is_taken_as_unknown(m, happening->inst) ? next_deed_of_site(m, happening->inst)
                                                                 : deed_of_event(m);
    Deed wish = deed ? *deed : (Deed){0};
    if (event && event->reads_memory) wish.result.count = 0;
    if (event && (event->must_return || wish.fate == FATE_UNWINDS)) wish.fate = FATE_RETURNS;
    if (m->has_stopped || !carry_out(m, happening, deed ? &wish : NULL)) return false;
    if (!happening->is_closed && (scene->other | scene->inaccessible) & ACCESS_WRITE)
        let_callee_keep(m, happening);
    return true;
}

/* The scene that settled what the callee did. */
static const Scene *leading_scene(const Happening *happening) {
    return happening->partner && !happening->fault.gap.bits ? happening->partner->scene : happening->scene;
}

static bool has_effects(const Happening *happening) {
    FOR_EACH (route, &leading_scene(happening)->routes)
        if (route->argument != BY_ITSELF && route->access & ACCESS_WRITE) return true;
    return happening->deed.fate != FATE_RETURNS || happening->deed.writes.count ||
           happening->deed.frees.count;
}

/* Lets it happen, and adds it to the run. False if the run ends there. */
static bool happen(Machine *m, Happening *happening, const Event *event) {
    if (m->run.happenings.count == MAX_HAPPENINGS)
        return stop(m, END_OUT_OF_STEPS, "the run makes too many calls");
    if (m->results->reserved - m->results_before > 2 * (size_t)MEMORY_LIMIT) return out_of_memory(m);
    const Run *leader = m->options->leader;
    if (leader && leader->cycle_has_events && m->event_count >= leader->event_count)
        return stop(m, END_OUT_OF_STEPS, "the source's events were followed no further");
    if (!spend(m, STEPS_FOR_A_HAPPENING)) return false;
    if (function_with(m, ATTR_SPECULATABLE)) doubt_source(m, "a call in a speculatable function");
    if (is_target(m)) find_partner(m, happening);
    bool is_led = happening->partner && !happening->fault.gap.bits;
    if (is_led && !happening->is_closed) m->epochs = happening->partner->scene->epochs;
    bool goes_on =
        (is_led ? follow_partner(m, happening) : act_alone(m, happening, event)) && check_fate(m, happening);
    if (!goes_on) doubt_redeclared(m, happening->scene->contract.callee);
    if (!event && happening->doubt && (!goes_on || has_effects(happening))) rely_on(m, happening->doubt);
    happening->is_quiet =
        event && event->is_atomic && !happening->deed.result.count && !has_effects(happening);
    m->event_count += !happening->is_closed;
    m->interactions += !happening->is_closed;
    VEC_PUSH(m->results, &m->run.happenings, *happening);
    if (goes_on && happening->deed.fate == FATE_NEVER_RETURNS)
        return stop(m, END_NEVER, "a callee never returns");
    return goes_on;
}

static Happening new_happening(Machine *m, Scene scene, uint32_t argument_count) {
    scene.passed = NEW_ARRAY(m->results, Passed, argument_count);
    return (Happening){.inst = m->step.inst, .scene = arena_copy(m->results, &scene, 1, sizeof scene)};
}

static Content content_of_result(Machine *m, const Happening *happening) {
    Content result = content_copy_lanes(m, content_of(happening->deed.result));
    for (uint32_t i = 0; i < result.count; i++)
        if (is_poison(result.lanes[i]))
            result.lanes[i].origin = plain_poison_origin(m, m->current, "the outside world gives poison");
    return result;
}

bool make_event(Machine *m, const Event *event, Content *loaded) {
    *loaded = (Content){0};
    bool is_unrecorded = m->scenario->starts_program || m->options->company;
    m->interactions += is_unrecorded;
    if (is_unrecorded) return true;
    Happening happening = new_happening(
        m,
        (Scene){.other = event->is_optional ? ACCESS_NONE : event->other, .is_optional = event->is_optional},
        event->operand_count);
    if (event->is_atomic) happening.doubt = "unsupported: atomic events that may be merged or weakened";
    const Function *callee = happening.inst->call ? as_function(call_callee(happening.inst)) : NULL;
    if (callee) happening.callee = callee->global.value.name;
    for (uint32_t i = 0; i < event->operand_count; i++)
        if (!look_at_argument(m, &happening, event->operands[i])) return false;
    if (!happen(m, &happening, event)) return false;
    *loaded = content_of_result(m, &happening);
    return true;
}

static bool look_at_call(Machine *m, Happening *happening, const Content *arguments) {
    const CallSite *site = happening->inst->call;
    for (uint32_t i = 0; i < site->argument_count; i++)
        if (!look_at_argument(m, happening, arguments[i])) return false;
    FOR_EACH (bundle, &site->bundles) {
        for (uint32_t i = 0; !str_equal(bundle->tag, STR("funclet")) && i < bundle->count; i++) {
            Content operand;
            if (!evaluate(m, inst_operand(happening->inst, bundle->first + i), &operand) ||
                !look_at_argument(m, happening, operand))
                return false;
        }
    }
    return true;
}

static bool has_poison(Content content) {
    for (uint32_t i = 0; i < content.count; i++)
        if (is_poison(content.lanes[i])) return true;
    return false;
}

static void take_result(Machine *m, const Happening *happening, const Content *arguments, Content *result) {
    const Contract *contract = &happening->scene->contract;
    uint32_t returned = contract_argument_with(contract, ATTR_RETURNED);
    *result = content_of_result(m, happening);
    bool was_poison = has_poison(*result);
    if (was_poison && contract_has(contract, AT_FUNCTION, ATTR_NOCREATEUNDEFORPOISON))
        doubt_source(m, "poison from a nocreateundeforpoison callee");
    if (returned != AT_FUNCTION && arguments[returned].count == result->count) *result = arguments[returned];
    bool goes_on = check_may_return(m, contract) && receive_result(m, contract, result);
    const Contract *led = &leading_scene(happening)->contract;
    if (!goes_on || (!was_poison && has_poison(*result)) ||
        returned != contract_argument_with(led, ATTR_RETURNED)) {
        doubt_redeclared(m, contract->callee);
        rely_on(m, happening->doubt);
    }
    if (!happening->doubt) return;
    *result = content_copy_lanes(m, *result);
    doubt_content(m, *result, happening->doubt);
}

static bool same_arguments(const Happening *a, const Happening *b) {
    if (a->arguments.count != b->arguments.count) return false;
    for (uint32_t i = 0; i < a->arguments.count; i++) {
        Datum first = a->arguments.items[i], second = b->arguments.items[i];
        for (uint32_t lane = 0; lane < first.count && lane < second.count; lane++)
            if (first.lanes[lane].bits.width != second.lanes[lane].bits.width ||
                !bits_equal(first.lanes[lane].bits, second.lanes[lane].bits))
                return false;
    }
    return true;
}

/* A callee that reads nothing does the same again, so an optimizer may keep just one of two such calls. */
static bool repeats_a_blind_call(Machine *m, const Happening *happening) {
    for (MemoryKind kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        if (contract_access(&happening->scene->contract, kind) & ACCESS_READ) return false;
    spend(m, m->run.happenings.count / HAPPENINGS_IN_A_STEP);
    FOR_EACH (earlier, &m->run.happenings)
        if (happening->callee.size && str_equal(earlier->callee, happening->callee) &&
            same_arguments(earlier, happening))
            return true;
    return false;
}

/* A tail call cannot reach the stack, so a function that is sure to access it would be undefined. */
static bool is_denied_the_stack(Machine *m, const Instruction *call, const Content *arguments) {
    for (uint32_t i = 0; call->flags & (FLAG_TAIL | FLAG_MUSTTAIL) && i < call->call->argument_count; i++)
        if (arguments[i].count && arguments[i].lanes[0].object &&
            object_at(m, arguments[i].lanes[0].object)->storage == STORAGE_STACK)
            return true;
    return false;
}

bool call_outside(Machine *m, const Outsider *outsider, const Content *arguments, Content *result) {
    const Contract *contract = &outsider->contract;
    const Value *callee = call_callee(contract->call);
    bool is_assembly = callee->kind == VALUE_INLINE_ASM;
    if (m->scenario->starts_program)
        return is_assembly        ? unsupported(m, "inline assembly")
               : contract->callee ? unsupported(m, "a call of %s", contract_name(&m->heap, contract))
                                  : undefined(m, NULL, "call through a pointer to no function");
    Scene scene = {.contract = *contract,
                   .address = outsider->address,
                   .other = contract_access(contract, MEMORY_OTHER),
                   .inaccessible = contract_access(contract, MEMORY_INACCESSIBLE)};
    Happening happening = new_happening(m, scene, contract->call->operands.count);
    happening.callee = outsider->name;
    happening.is_closed =
        contract_is_closed(contract) && !(is_assembly && ((const InlineAsm *)callee)->has_side_effects);
    if (outsider->is_known ||
        (contract_has(contract, AT_FUNCTION, ATTR_ALLOCKIND) && !is_taken_as_unknown(m, contract->call)))
        happening.doubt = doubt_of(m, "what %s does", contract_name(&m->heap, contract));
    if (happening.doubt && is_denied_the_stack(m, contract->call, arguments)) rely_on(m, happening.doubt);
    /* The outer call's promise leaves it nothing to do, so it may go with that call. */
    FOR_EACH (frame, &m->frames)
        if (!happening.is_closed && frame->contract.call && contract_is_closed(&frame->contract))
            doubt_source(m, "a call with effects inside one that promises to have none");
    if (!look_at_call(m, &happening, arguments)) return false;
    if (!happening.is_closed && !is_target(m) && repeats_a_blind_call(m, &happening))
        happening.doubt = "unsupported: a repeated call that reads no memory";
    if (!happen(m, &happening, NULL)) return false;
    if (happening.deed.fate == FATE_UNWINDS) {
        throw_from(m, contract->call, happening.deed.exception);
        return true;
    }
    take_result(m, &happening, arguments, result);
    return false;
}

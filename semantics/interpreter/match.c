#include "semantics/interpreter/match.h"

#include "semantics/interpreter/alias.h"
#include "semantics/interpreter/deed.h"
#include "semantics/interpreter/likeness.h"
#include "semantics/interpreter/sight.h"

enum { HAPPENINGS_IN_A_STEP = 16 };

static Fault plain_fault(CallFault kind, const char *doubt) {
    return (Fault){.gap = {.bits = 1, .doubt = doubt}, .kind = kind};
}

static bool same_assembly(const InlineAsm *a, const InlineAsm *b) {
    return str_equal(a->code, b->code) && str_equal(a->constraints, b->constraints) &&
           a->has_side_effects == b->has_side_effects && a->is_intel_dialect == b->is_intel_dialect &&
           a->aligns_stack == b->aligns_stack;
}

static bool same_callee(const Happening *source, const Happening *target) {
    if (!source->inst->call || !target->inst->call) return false;
    const Value *a = call_callee(source->inst), *b = call_callee(target->inst);
    if (a->kind == VALUE_INLINE_ASM || b->kind == VALUE_INLINE_ASM)
        return a->kind == b->kind && same_assembly((const InlineAsm *)a, (const InlineAsm *)b);
    if (source->callee.size || target->callee.size) return str_equal(source->callee, target->callee);
    return bits_equal(source->scene->address.bits, target->scene->address.bits);
}

static bool same_abi_at(const Contract *source, const Contract *target, uint32_t place) {
    static const AttrKind kinds[] = {ATTR_ALIGNSTACK, ATTR_BYREF,     ATTR_BYVAL,      ATTR_INALLOCA,
                                     ATTR_INREG,      ATTR_NEST,      ATTR_SIGNEXT,    ATTR_SRET,
                                     ATTR_SWIFTASYNC, ATTR_SWIFTSELF, ATTR_SWIFTERROR, ATTR_ZEROEXT};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (contract_has(source, place, kinds[i]) != contract_has(target, place, kinds[i])) return false;
    return true;
}

static const Bundle *next_bundle(const CallSite *site, uint32_t *at) {
    while (*at < site->bundles.count && str_equal(site->bundles.items[*at].tag, STR("funclet"))) ++*at;
    return *at < site->bundles.count ? &site->bundles.items[(*at)++] : NULL;
}

static bool same_bundles(const CallSite *source, const CallSite *target) {
    for (uint32_t i = 0, j = 0;;) {
        const Bundle *a = next_bundle(source, &i), *b = next_bundle(target, &j);
        if (!a || !b) return a == b;
        if (!str_equal(a->tag, b->tag) || a->count != b->count) return false;
    }
}

static Fault compare_calls(const Happening *source, const Happening *target) {
    if (!same_callee(source, target)) return plain_fault(CALL_OTHER, NULL);
    const CallSite *a = source->inst->call, *b = target->inst->call;
    bool is_same = types_match(a->function_type, b->function_type) &&
                   str_equal(a->convention, b->convention) && a->argument_count == b->argument_count &&
                   same_abi_at(&source->scene->contract, &target->scene->contract, AT_RESULT);
    for (uint32_t i = 0; is_same && i < a->argument_count; i++) {
        const Value *first = inst_operand(source->inst, i), *second = inst_operand(target->inst, i);
        is_same = types_match(first->type, second->type) &&
                  same_abi_at(&source->scene->contract, &target->scene->contract, i) &&
                  (first->kind != VALUE_METADATA || metadata_is_same(((const MetadataValue *)first)->node,
                                                                     ((const MetadataValue *)second)->node));
    }
    if (!is_same) return plain_fault(CALL_OTHER, NULL);
    return same_bundles(a, b) ? (Fault){0}
                              : plain_fault(CALL_OTHER, "unsupported: operand bundles that differ");
}

static bool is_as_strong(Ordering target, Ordering source) {
    return target >= source && !(target == ORDERING_RELEASE && source == ORDERING_ACQUIRE);
}

/* `*is_firm` says that no merging of atomic events explains the fault. */
static Fault compare_instructions(const Instruction *source, const Instruction *target, bool *is_firm) {
    bool is_same = source->opcode == target->opcode && source->flags == target->flags &&
                   types_match(source->value.type, target->value.type) &&
                   source->rmw_operation == target->rmw_operation &&
                   str_equal(source->sync_scope, target->sync_scope);
    *is_firm = is_same;
    is_same = is_same && is_as_strong(target->ordering, source->ordering) &&
              is_as_strong(target->failure_ordering, source->failure_ordering);
    return is_same ? (Fault){0} : plain_fault(CALL_OTHER, NULL);
}

static bool same_shapes(const Happening *source, const Happening *target) {
    if (source->arguments.count != target->arguments.count) return false;
    for (uint32_t i = 0; i < source->arguments.count; i++) {
        Datum a = source->arguments.items[i], b = target->arguments.items[i];
        if (a.count != b.count || (a.count && a.lanes[0].bits.width != b.lanes[0].bits.width) ||
            source->scene->passed[i].copy.count != target->scene->passed[i].copy.count)
            return false;
    }
    return true;
}

static Fault compare(Machine *m, const Happening *source, const Happening *target) {
    bool is_firm = false;
    Fault fault = source->inst->call && target->inst->call
                      ? compare_calls(source, target)
                      : compare_instructions(source->inst, target->inst, &is_firm);
    if (!fault.gap.bits && !same_shapes(source, target)) {
        fault = plain_fault(CALL_OTHER, NULL);
        is_firm = false;
    }
    if (!fault.gap.bits) fault = compare_sights(m, source, target);
    if (!fault.gap.bits || fault.gap.doubt) return fault;
    if (!is_firm || source->scene->is_optional)
        fault.gap.doubt = source->doubt ? source->doubt : target->doubt;
    if (!fault.gap.doubt) fault.gap.doubt = source->scene->address.doubt;
    if (!fault.gap.doubt)
        fault.gap.doubt = redeclaration_doubt(m->results, source->scene->contract.callee, m->module);
    return fault;
}

static bool same_outcome(const Deed *a, const Deed *b) {
    if (a->fate != b->fate || a->exception != b->exception || a->result.count != b->result.count ||
        a->writes.count != b->writes.count || a->acts != b->acts)
        return false;
    for (uint32_t i = 0; i < a->argument_acts.count || i < b->argument_acts.count; i++)
        if (acts_through(a, i) != acts_through(b, i)) return false;
    for (uint32_t i = 0; i < a->result.count; i++)
        if (a->result.lanes[i].state != b->result.lanes[i].state ||
            !bits_equal(a->result.lanes[i].bits, b->result.lanes[i].bits))
            return false;
    for (uint32_t i = 0; i < a->writes.count; i++)
        if (a->writes.items[i].byte.data != b->writes.items[i].byte.data ||
            a->writes.items[i].byte.poison != b->writes.items[i].byte.poison)
            return false;
    return true;
}

static bool same_epochs(const Machine *m, const Scene *source) {
    return (!source->epochs.other || source->epochs.other == m->epochs.other) &&
           (!source->epochs.inaccessible || source->epochs.inaccessible == m->epochs.inaccessible);
}

/* A closed call of the source that the target's refines. Without one, `*fault` says so. */
static const Happening *find_closed(Machine *m, const Happening *target, Fault *fault) {
    const Happening *found = NULL;
    VEC(const Happening *) otherwise_paired = {0};
    *fault = plain_fault(CALL_ADDED, target->doubt);
    spend(m, m->options->leader->happenings.count / HAPPENINGS_IN_A_STEP);
    FOR_EACH (source, &m->options->leader->happenings) {
        if (!source->is_closed || !same_callee(source, target) || !same_epochs(m, source->scene) ||
            !spend(m, 1))
            continue;
        Fault rival = compare(m, source, target);
        if (!rival.gap.bits && found && !same_outcome(&found->deed, &source->deed))
            doubt_rest(m, "a call that refines two of the source's, which were answered differently");
        if (!rival.gap.bits && !found) found = source;
        if (rival.gap.bits && rival.gap.is_of_pairing) VEC_PUSH(&m->heap, &otherwise_paired, source);
        if (rival.gap.doubt && !fault->gap.unpaired[0]) fault->gap = rival.gap;
        fault->gap.may_be_of_nans |= rival.gap.may_be_of_nans;
        fault->rivals =
            hash_combine(hash_combine(fault->rivals, pair_key(rival.argument, rival.lane)), rival.gap.bits);
    }
    FOR_EACH (source, &otherwise_paired)
        if (found && !same_outcome(&found->deed, &(*source)->deed))
            doubt_rest(m, "a call that may stand for another of the source's, on another private object");
    return found;
}

static const Happening *next_event(Machine *m) {
    const Run *leader = m->options->leader;
    for (; m->leader_position < leader->happenings.count; m->leader_position++) {
        const Happening *source = &leader->happenings.items[m->leader_position];
        if (!source->is_closed && source->deed.event == m->event_count) return source;
    }
    return NULL;
}

void find_partner(Machine *m, Happening *happening) {
    const Happening *event = next_event(m), *closed = NULL;
    Fault added = {0};
    if (happening->is_closed) closed = find_closed(m, happening, &added);
    bool is_event = !closed && (!happening->is_closed || (event && same_callee(event, happening)));
    if (is_event) {
        happening->fault = event ? compare(m, event, happening) : plain_fault(CALL_ADDED, happening->doubt);
        if (happening->fault.gap.bits && !happening->is_closed && happening->inst->call)
            closed = find_closed(m, happening, &added);
        /* The target may have lost the attribute that makes it closed. */
        if (added.gap.doubt && !happening->fault.gap.doubt) happening->fault.gap = added.gap;
    }
    happening->is_closed = closed || !is_event;
    happening->partner = happening->is_closed ? closed : event;
    if (happening->is_closed) {
        bool is_free = closed || contract_has(&happening->scene->contract, AT_FUNCTION, ATTR_SPECULATABLE);
        happening->fault = is_free ? (Fault){0} : added;
        /* Its own answer could contradict that of a call which is the same but for a doubt. */
        if (!closed && is_free) rely_on(m, added.gap.doubt);
    }
    if (happening->fault.gap.bits && !happening->fault.gap.doubt)
        happening->fault.gap.doubt = redeclaration_doubt(m->results, happening->scene->contract.callee,
                                                         m->options->leader->function->global.module);
}

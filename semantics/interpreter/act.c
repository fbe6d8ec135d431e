#include "semantics/interpreter/act.h"

#include "semantics/interpreter/frame.h"
#include "semantics/interpreter/heap.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/reach.h"
#include "semantics/interpreter/touch.h"

static bool forbidden(Machine *m, const Happening *happening, const char *what) {
    const Contract *contract = &happening->scene->contract;
    return undefined(m, NULL, "%s%s %s, which an attribute forbids", contract->callee ? "" : "the ",
                     contract_name(&m->heap, contract), what);
}

static bool forbidden_through(Machine *m, const Happening *happening, const char *verb, uint32_t argument) {
    return forbidden(m, happening,
                     argument == BY_ITSELF ? arena_printf(&m->heap, "%s memory that it finds by itself", verb)
                                           : arena_printf(&m->heap, "%s argument %u", verb, argument + 1));
}

static Access access_through(const Happening *happening, uint32_t argument) {
    return argument == BY_ITSELF ? happening->scene->other : argument_access(happening, argument);
}

bool callee_writes(Machine *m, const Happening *happening, uint32_t argument, Lane pointer, Cell cell) {
    if (!(access_through(happening, argument) & ACCESS_WRITE))
        return forbidden_through(m, happening, argument == BY_ITSELF ? "writes" : "writes through", argument);
    if (happening->inst->ordering && !(access_allowed_here(m, pointer) & ACCESS_WRITE))
        doubt_rest(m, "another thread's write, under attributes that may speak only of this one's");
    return store_cells(m, "write by the callee", pointer, &cell, 1, WRITER_CALLEE);
}

static bool may_free_through(const Happening *happening, uint32_t argument) {
    const Contract *contract = &happening->scene->contract;
    return !contract_has(contract, AT_FUNCTION, ATTR_NOFREE) &&
           access_through(happening, argument) & ACCESS_WRITE &&
           (argument == BY_ITSELF || !contract_has(contract, argument, ATTR_NOFREE));
}

bool callee_frees(Machine *m, const Happening *happening, uint32_t argument, Lane pointer) {
    if (!may_free_through(happening, argument)) return forbidden_through(m, happening, "frees", argument);
    return free_object(m, pointer, true);
}

static bool callee_reads(Machine *m, const Happening *happening, uint32_t argument, Lane pointer) {
    if (!(argument_access(happening, argument) & ACCESS_READ))
        return forbidden_through(m, happening, "reads through", argument);
    if (!check_bounds(m, "read by the callee", pointer, 1)) return false;
    if (!(access_allowed_here(m, pointer) & ACCESS_READ))
        return forbidden_through(m, happening, "reads through", argument);
    Touch touch = touch_of(m, pointer, 1, TOUCH_READ);
    touch.is_stray = true;
    return make_touch(m, touch);
}

static bool callee_keeps(Machine *m, const Happening *happening, uint32_t argument, Lane pointer,
                         Captures kept) {
    Captures allowed =
        contract_captures(&happening->scene->contract, argument, false) & captures_allowed(m, pointer.basis);
    return (allowed & kept) == kept || forbidden_through(m, happening, "keeps", argument);
}

static bool do_argument_acts(Machine *m, const Happening *happening, uint32_t argument, uint32_t acts) {
    Lane pointer = happening->arguments.items[argument].lanes[0];
    if (acts & ACT_READS && !callee_reads(m, happening, argument, pointer)) return false;
    if (acts & ACT_WRITES) {
        if (!check_bounds(m, "write by the callee", pointer, 1)) return false;
        Cell as_it_was = peek_cell(m, pointer.object, pointer_offset(m, pointer));
        as_it_was.basis = NO_BASIS;
        if (!callee_writes(m, happening, argument, pointer, as_it_was)) return false;
    }
    if (acts & ACT_FREES && !(may_free_through(happening, argument) && free_is_allowed(m, pointer)))
        return forbidden_through(m, happening, "frees", argument);
    return (!(acts & ACT_KEEPS_ADDRESS) || callee_keeps(m, happening, argument, pointer, CAPTURES_ADDRESS)) &&
           (!(acts & ACT_KEEPS_PROVENANCE) ||
            callee_keeps(m, happening, argument, pointer, CAPTURES_PROVENANCE));
}

static const struct {
    Act act;
    MemoryKind kind;
    Access access;
    const char *what;
} memory_acts[] = {
    {ACT_READS, MEMORY_OTHER, ACCESS_READ, "reads memory that it finds by itself"},
    {ACT_WRITES, MEMORY_OTHER, ACCESS_WRITE, "writes memory that it finds by itself"},
    {ACT_READS_INACCESSIBLE, MEMORY_INACCESSIBLE, ACCESS_READ, "reads inaccessible memory"},
    {ACT_WRITES_INACCESSIBLE, MEMORY_INACCESSIBLE, ACCESS_WRITE, "writes inaccessible memory"},
};

static const struct {
    Act act;
    AttrKind of_call, of_caller;
    const char *what;
} promised_acts[] = {
    {ACT_FREES, ATTR_NOFREE, ATTR_NOFREE, "frees memory"},
    {ACT_SYNCHRONIZES, ATTR_NOSYNC, ATTR_NOSYNC, "synchronizes"},
    {ACT_CALLS_BACK, ATTR_NOCALLBACK, ATTR_NORECURSE, "calls its caller"},
};

bool do_acts(Machine *m, const Happening *happening) {
    const Contract *contract = &happening->scene->contract;
    const Deed *deed = &happening->deed;
    for (size_t i = 0; i < COUNT_OF(memory_acts); i++) {
        MemoryKind kind = memory_acts[i].kind;
        if (deed->acts & memory_acts[i].act &&
            !(contract_access(contract, kind) & memory_allowed(m, kind) & memory_acts[i].access))
            return forbidden(m, happening, memory_acts[i].what);
    }
    for (size_t i = 0; i < COUNT_OF(promised_acts); i++)
        if (deed->acts & promised_acts[i].act &&
            (contract_has(contract, AT_FUNCTION, promised_acts[i].of_call) ||
             function_with(m, promised_acts[i].of_caller)))
            return forbidden(m, happening, promised_acts[i].what);
    for (uint32_t i = 0; i < deed->argument_acts.count; i++)
        if (deed->argument_acts.items[i] && !do_argument_acts(m, happening, i, deed->argument_acts.items[i]))
            return false;
    return true;
}

static bool may_unwind(const Happening *happening) {
    const Contract *contract = &happening->scene->contract;
    if (!contract->call || contract_has(contract, AT_FUNCTION, ATTR_NOUNWIND)) return false;
    const Value *callee = call_callee(contract->call);
    if (callee->kind == VALUE_INLINE_ASM) return ((const InlineAsm *)callee)->may_unwind;
    return !contract->callee || contract->callee->intrinsic <= INTRINSIC_OTHER;
}

bool check_fate(Machine *m, const Happening *happening) {
    const Contract *contract = &happening->scene->contract;
    Fate fate = happening->deed.fate;
    if (fate != FATE_RETURNS && contract_has(contract, AT_FUNCTION, ATTR_SPECULATABLE))
        doubt_source(m, "a speculatable call that does not return");
    if (fate == FATE_UNWINDS) return may_unwind(happening) || forbidden(m, happening, "unwinds");
    if (fate == FATE_RETURNS) return true;
    if (happening->is_closed && contract_has(contract, AT_FUNCTION, ATTR_MUSTPROGRESS))
        return forbidden(m, happening, "runs for ever without an effect");
    FOR_EACH (frame, &m->frames)
        if (contract_has(&frame->contract, AT_FUNCTION, ATTR_MUSTPROGRESS) &&
            contract_is_closed(&frame->contract))
            doubt_source(m, "a call that never returns to a mustprogress function without effects");
    return check_need_not_return(m, contract, "running for ever");
}

/* semantics/lowering/trial_call.c: the source's calls in a trial. */
#include "semantics/lowering/trial_source.h"
#include "semantics/structure/library.h"

#define FIRST_EXCEPTION UINT64_C(0x6e0000000000)
enum { LEAST_GIFT = 16, STEPS_FOR_A_CALL = 8 };

static Pledges pledges_at(const Instruction *call, uint32_t place) {
    const Function *callee = as_function(call_callee(call));
    const CallSite *site = call->call;
    if (place == OF_CALLEE) return (Pledges){.attrs = {&site->attrs, callee ? &callee->global.attrs : NULL}};
    if (place == OF_RESULT)
        return (Pledges){.attrs = {&site->result_attrs, callee ? &callee->result_attrs : NULL}};
    bool is_declared = callee && place < callee->arguments.count;
    return (Pledges){
        .attrs = {&site->argument_attrs[place], is_declared ? &callee->arguments.items[place]->attrs : NULL}};
}

const Attr *trial_call_attr(const Instruction *call, uint32_t place, AttrKind kind) {
    Pledges pledges = pledges_at(call, place);
    const Attr *attr = attrs_find(pledges.attrs[0], kind);
    return attr || !pledges.attrs[1] ? attr : attrs_find(pledges.attrs[1], kind);
}

static Access access_of(const Instruction *call, MemoryKind kind) {
    Pledges pledges = pledges_at(call, OF_CALLEE);
    Access access = ACCESS_READ_WRITE;
    for (size_t i = 0; i < COUNT_OF(pledges.attrs); i++) {
        const Attr *memory = pledges.attrs[i] ? attrs_find(pledges.attrs[i], ATTR_MEMORY) : NULL;
        if (memory) access &= attr_access(memory, kind);
    }
    return access;
}

static LibraryCall library_of(const Instruction *call) {
    return library_call(call->block->function, call, as_function(call_callee(call)));
}

bool trial_is_transfer_name(Str name) {
    return str_equal(name, STR("memcpy")) || str_equal(name, STR("memmove")) ||
           str_equal(name, STR("memset"));
}

bool trial_call_is_unknown(const Instruction *call) {
    const Function *callee = as_function(call_callee(call));
    LibraryCall library = library_of(call);
    if (!callee || function_is_defined(callee) || !library.function) return true;
    Str name = callee->global.value.name;
    bool is_exact =
        library.function == LIBRARY_MATH && library.intrinsic < INTRINSIC_POWI && routine_named(name);
    return !is_exact && !trial_is_transfer_name(name);
}

static bool is_loose(const Instruction *call) {
    LibraryFunction library = library_of(call).function;
    const Value *callee = call_callee(call);
    return !((access_of(call, MEMORY_OTHER) | access_of(call, MEMORY_INACCESSIBLE)) & ACCESS_WRITE) ||
           library == LIBRARY_MATH || library >= LIBRARY_MEMCPY ||
           trial_call_attr(call, OF_CALLEE, ATTR_SPECULATABLE) ||
           (as_function(callee) &&
            (str_ends_with(callee->name, STR("_chk")) || str_ends_with(callee->name, STR("_finite"))));
}

/* Whether the machine's calls of that name may be of the code generator's own making too. */
static bool is_ambiguous(const Instruction *call) {
    const Function *callee = as_function(call_callee(call));
    if (!callee) return false;
    const Routine *routine = routine_named(callee->global.value.name);
    if (!routine) return trial_is_transfer_name(callee->global.value.name);
    FOR_EACH (block, &call->block->function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (routine_stands_for(routine, inst)) return true;
    return false;
}

typedef struct {
    AbiSignature signature;
    bool is_unknown, is_loose, is_modelled;
} Site;

static const Site *site_of(Trial *trial, const Instruction *call) {
    Site *site = intmap_get_pointer(trial->signatures, call->value.index);
    if (site) return site;
    Arena *arena = trial->subject->arena;
    site = NEW(arena, Site);
    *site = (Site){abi_of_call(arena, call), trial_call_is_unknown(call), is_loose(call), false};
    site->is_modelled = !site->signature.obstacle && !call->call->bundles.count &&
                        call_callee(call)->kind != VALUE_INLINE_ASM &&
                        !trial_call_attr(call, OF_CALLEE, ATTR_RETURNS_TWICE) &&
                        !(site->is_unknown && is_ambiguous(call));
    intmap_put_pointer(arena, trial->signatures, call->value.index, site);
    return site;
}

static void change_life(Rehearsal *run, const Instruction *call, bool is_dead) {
    FlatValue pointer = flat_operand(&run->flat, inst_operand(call, call->call->argument_count - 1));
    if (!pointer.count || !trial_is_local(run->trial, pointer.lanes[0].root)) {
        rehearsal_stop(run);
        return;
    }
    TrialRoot *root = trial_root(run->trial, pointer.lanes[0].root);
    root->is_dead = is_dead;
    root->is_captured = false;
    rehearsal_refill(run, pointer.lanes[0].root, false);
}

static FlatValue call_intrinsic(Rehearsal *run, const Instruction *call, Intrinsic intrinsic) {
    switch (intrinsic) {
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END: change_life(run, call, intrinsic == INTRINSIC_LIFETIME_END); break;
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMCPY_INLINE:
    case INTRINSIC_MEMMOVE:
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE:
        for (uint32_t i = 0; i < 2; i++) {
            Pledges pledges = {.attrs = {&call->call->argument_attrs[i]}};
            rehearsal_pledged(run, flat_operand(&run->flat, inst_operand(call, i)), &pledges);
        }
        rehearsal_transfer(run, call, intrinsic >= INTRINSIC_MEMSET);
        break;
    case INTRINSIC_TRAP:
    case INTRINSIC_UBSANTRAP:
        if (attrs_find_string(&call->call->attrs, STR("trap-func-name")))
            rehearsal_stop(run);
        else
            rehearsal_mark(run, MARK_TRAP, call);
        break;
    case INTRINSIC_EH_TYPEID_FOR:
        return rehearsal_single(
            run,
            rehearsal_lane(run, bits_from_i64(NULL, 32, rehearsal_selector(run, inst_operand(call, 0))), 0));
    default: rehearsal_stop(run);
    }
    return (FlatValue){0};
}

static FlatValue call_library(Rehearsal *run, const Instruction *call) {
    Str name = call_callee(call)->name;
    const Routine *routine = routine_named(name);
    if (!routine) {
        rehearsal_transfer(run, call, str_equal(name, STR("memset")));
        return flat_operand(&run->flat, inst_operand(call, 0));
    }
    Term arguments[MAX_OPERANDS] = {0}, is_defined;
    uint64_t number;
    for (uint32_t i = 0; i < routine->argument_count; i++)
        arguments[i] = rehearsal_scalar(run, inst_operand(call, i), &number).bits;
    if (run->rounds_freely) rehearsal_stop(run);
    if (run->has_stopped) return (FlatValue){0};
    run->epoch++;
    Term bits = routine_result(run->flat.terms, routine, arguments, &is_defined);
    return rehearsal_single(run, (FlatLane){.bits = bits, .poison = term_bool(run->flat.terms, false)});
}

static void capture(Rehearsal *run, uint32_t local) {
    trial_root(run->trial, local)->is_captured = true;
    FOR_EACH (captured, &run->captured)
        if (*captured == local) return;
    VEC_PUSH(run->trial->arena, &run->captured, local);
}

static void pass_argument(Rehearsal *run, TrialMark *mark, uint32_t index) {
    const Instruction *call = mark->inst;
    const Attr *by_value = trial_call_attr(call, index, ATTR_BYVAL);
    if (by_value) {
        uint64_t size = layout_alloc_size(&run->flat.module->layout, by_value->type);
        mark->values[index].copy = rehearsal_show_copy(run, mark, inst_operand(call, index), size);
        return;
    }
    Pledges pledges = pledges_at(call, index);
    ExpectedValue value = rehearsal_expected(
        run, rehearsal_pledged(run, flat_operand(&run->flat, inst_operand(call, index)), &pledges));
    mark->values[index] = value;
    for (uint32_t i = 0; i < value.count; i++)
        if (trial_is_local(run->trial, value.lanes[i].root))
            rehearsal_expose(run, mark, value.lanes[i].root)->is_written |=
                access_of(call, MEMORY_ARGUMENTS) & ACCESS_WRITE &&
                !trial_call_attr(call, index, ATTR_READONLY) && !trial_call_attr(call, index, ATTR_READNONE);
}

/* Whether the callee has the local only as arguments that it may not keep. */
static bool is_only_lent(const TrialMark *mark, uint32_t local) {
    bool is_lent = false;
    for (uint32_t i = 0; i < mark->inst->call->argument_count; i++) {
        if (!mark->values[i].count || mark->values[i].lanes[0].root != local) continue;
        const Attr *captures = trial_call_attr(mark->inst, i, ATTR_CAPTURES);
        if (!captures || attr_captures(captures, false) == CAPTURES_ALL) return false;
        is_lent = true;
    }
    return is_lent;
}

static void show_call(Rehearsal *run, TrialMark *mark) {
    const Instruction *call = mark->inst;
    Access other = access_of(call, MEMORY_OTHER);
    mark->values = NEW_ARRAY(run->trial->arena, ExpectedValue, call->call->argument_count);
    for (uint32_t i = 0; i < call->call->argument_count; i++) pass_argument(run, mark, i);
    if (other || access_of(call, MEMORY_ARGUMENTS)) rehearsal_show_memory(run, mark);
    FOR_EACH (local, &run->captured)
        if (other && trial_root(run->trial, *local)->is_captured) rehearsal_expose(run, mark, *local);
    /* A tail call may not access them. */
    if (call->flags & (FLAG_TAIL | FLAG_MUSTTAIL)) mark->locals.count = 0;
    rehearsal_show_locals(run, mark);
    mark->changes_memory = other & ACCESS_WRITE && !run->trial->is_quiet;
    FOR_EACH (local, &mark->locals) {
        if (!(other & ACCESS_WRITE) || (!local->was_captured && is_only_lent(mark, local->root))) continue;
        local->is_written = true;
        capture(run, local->root);
    }
}

static void make_gift(Rehearsal *run, const TrialMark *mark, FlatLane pointer) {
    Bits address;
    if (!pointer.root || trial_root(run->trial, pointer.root)->kind != ORIGIN_CALLER ||
        !rehearsal_knows(run, pointer, &address))
        return;
    *trial_root(run->trial, pointer.root) =
        (TrialRoot){.kind = ORIGIN_GIFT, .value = &mark->inst->value, .epoch = run->epoch};
    const Attr *sized = trial_call_attr(mark->inst, OF_CALLEE, ATTR_ALLOCSIZE);
    uint64_t size = LEAST_GIFT, count = 1;
    if (sized) rehearsal_scalar(run, inst_operand(mark->inst, (uint32_t)sized->number), &size);
    if (sized && sized->second != UINT64_MAX)
        rehearsal_scalar(run, inst_operand(mark->inst, (uint32_t)sized->second), &count);
    if (__builtin_mul_overflow(size, count, &size) ||
        !rehearsal_extend(run, pointer.root, address.word, size ? size : 1))
        rehearsal_stop(run);
}

static FlatValue take_result(Rehearsal *run, TrialMark *mark) {
    const Instruction *call = mark->inst;
    Pledges pledges = pledges_at(call, OF_RESULT);
    FlatValue result = rehearsal_taken(run, call->value.type, mark->signature, 0, &pledges);
    if (result.count == 1 && trial_call_attr(call, OF_RESULT, ATTR_NOALIAS))
        make_gift(run, mark, result.lanes[0]);
    mark->result = rehearsal_expected(run, result);
    for (uint32_t i = 0; i < call->call->argument_count; i++) {
        if (!trial_call_attr(call, i, ATTR_RETURNED)) continue;
        if (inst_operand(call, i)->type != call->value.type || mark->signature->result.count != 1)
            rehearsal_stop(run);
        if (!run->has_stopped) result = flat_operand(&run->flat, inst_operand(call, i));
    }
    return rehearsal_pledged(run, result, &pledges);
}

static bool may_unwind(const Rehearsal *run, const Instruction *call) {
    const Subject *subject = run->trial->subject;
    const Value *personality = subject->function->personality;
    return subject->lowering->abi == ABI_SYSTEM_V && !trial_call_attr(call, OF_CALLEE, ATTR_NOUNWIND) &&
           (call->opcode == OP_INVOKE || !attrs_have(&subject->function->global.attrs, ATTR_NOUNWIND)) &&
           (!personality || str_equal(personality->name, STR("__gxx_personality_v0")));
}

static void throw_from_call(Rehearsal *run, TrialMark *mark) {
    const Instruction *call = mark->inst;
    mark->fate = FATE_UNWINDS;
    mark->exception = run->exception = FIRST_EXCEPTION + (uint64_t)TRIAL_PAGE * run->epoch;
    if (call->opcode == OP_INVOKE) {
        const Instruction *pad = first_past_phis(as_block(inst_operand(call, call->operands.count - 1)));
        uint64_t pick = (run->trial->seed + run->epoch) % (pad->operands.count + 1);
        if (pick < pad->operands.count && as_global(pad->operands.items[pick]))
            mark->thrown = pad->operands.items[pick];
    }
    run->thrown = mark->thrown;
    rehearsal_throw(run, call);
}

/* False if the callee does not return. */
static bool call_unknown(Rehearsal *run, const Instruction *call, const Site *site, FlatValue *result) {
    Trial *trial = run->trial;
    uint64_t callee;
    rehearsal_scalar(run, call_callee(call), &callee);
    const Global *global = trial_global_at(trial->subject, callee);
    bool is_function =
        global && global->value.kind == VALUE_FUNCTION && trial_address(trial->subject, global) == callee;
    if (!is_function && (callee < TRIAL_LOWEST_ADDRESS || callee > TRIAL_HIGHEST_ADDRESS))
        rehearsal_stop(run);
    if (is_function && !as_global(call_callee(call)) &&
        (trial_is_transfer_name(global->value.name) || routine_named(global->value.name)))
        rehearsal_stop(run);
    TrialMark *mark = rehearsal_mark(run, MARK_CALL, call);
    mark->callee = callee;
    mark->signature = &site->signature;
    mark->is_loose = site->is_loose;
    show_call(run, mark);
    trial->steps += STEPS_FOR_A_CALL;
    if (run->has_stopped || run->flat.unsupported || run->epoch >= TRIAL_MOST_EPOCHS) {
        trial->marks.count--;
        rehearsal_stop(run);
        return false;
    }
    mark->epoch = ++run->epoch;
    if (mark->changes_memory) run->changed_at = run->epoch;
    FOR_EACH (local, &mark->locals)
        if (local->is_written) rehearsal_refill(run, local->root, true);
    if (may_unwind(run, call) && trial_unwinds(trial->answers, run->epoch)) {
        throw_from_call(run, mark);
        return false;
    }
    if (trial_call_attr(call, OF_CALLEE, ATTR_NORETURN)) {
        mark->fate = FATE_NEVER_RETURNS;
        trial->is_complete = run->has_stopped = true;
        return false;
    }
    *result = take_result(run, mark);
    return true;
}

void rehearsal_call(Rehearsal *run, const Instruction *call) {
    FlatValue *result = &run->values[call->value.index];
    Intrinsic intrinsic = inst_intrinsic(call);
    const Site *site = intrinsic ? NULL : site_of(run->trial, call);
    if (!site)
        *result = call_intrinsic(run, call, intrinsic);
    else if (!site->is_modelled)
        rehearsal_stop(run);
    else if (!site->is_unknown)
        *result = call_library(run, call);
    else if (!call_unknown(run, call, site, result))
        return;
    if (call->opcode == OP_INVOKE && !run->has_stopped)
        rehearsal_jump(run, call, inst_operand(call, call_first_block(call)));
}

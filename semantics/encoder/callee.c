/* semantics/encoder/callee.c: what a call reaches, and what its attributes promise. */
#include "semantics/encoder/call.h"
#include "semantics/structure/annotation.h"
#include "semantics/structure/opening.h"

static void add_set(Promised *promises, const AttrSet *set) {
    if (set->count) promises->sets[promises->count++] = set;
}

static uint64_t intersection(const Encoder *e, const Promised *promises, AttrKind kind, uint64_t all) {
    for (uint32_t i = 0; i < promises->count; i++) {
        const Attr *attr = find_promise(e, promises->sets[i], kind);
        if (attr) all &= attr->number;
    }
    return all;
}

uint64_t promised_memory(const Encoder *e, const Promised *whole) {
    return intersection(e, whole, ATTR_MEMORY, memory_everywhere(ACCESS_READ_WRITE));
}

uint64_t promised_captures(const Encoder *e, const Promised *argument) {
    return intersection(e, argument, ATTR_CAPTURES, CAPTURES_ALL << 4 | CAPTURES_ALL);
}

static Access access_to(uint64_t memory, MemoryKind kind) {
    return attr_access(&(Attr){.number = memory}, kind);
}

static Access visible_access(uint64_t memory) {
    return access_to(memory, MEMORY_OTHER) | access_to(memory, MEMORY_ERRNO);
}

static Access hidden_access(uint64_t memory) {
    return access_to(memory, MEMORY_INACCESSIBLE) | access_to(memory, MEMORY_TARGET0) |
           access_to(memory, MEMORY_TARGET1);
}

bool narrows_memory_finely(uint64_t wide, uint64_t narrow) {
    uint64_t lost = wide & ~narrow;
    return (visible_access(lost) & visible_access(narrow)) || (hidden_access(lost) & hidden_access(narrow));
}

Licences licences_by_itself(const Encoder *e, const Promised *whole) {
    uint64_t memory = promised_memory(e, whole);
    Licences licences = visible_access(memory) | (Licences)hidden_access(memory) * MAY_READ_INACCESSIBLE;
    if (licences & (MAY_WRITE | MAY_WRITE_INACCESSIBLE) && !promised(e, whole, ATTR_NOFREE))
        licences |= MAY_FREE;
    if ((memory || promised(e, whole, ATTR_CONVERGENT)) && !promised(e, whole, ATTR_NOSYNC))
        licences |= MAY_SYNCHRONIZE;
    if (!promised(e, whole, ATTR_NOCALLBACK) && !promised(e, whole, ATTR_NORECURSE))
        licences |= MAY_CALL_BACK;
    return licences;
}

Licences licences_through(const Encoder *e, const Promised *whole, const Promised *argument) {
    Licences licences = access_to(promised_memory(e, whole), MEMORY_ARGUMENTS);
    if (promised(e, argument, ATTR_READNONE)) licences = 0;
    if (promised(e, argument, ATTR_READONLY)) licences &= MAY_READ;
    if (promised(e, argument, ATTR_WRITEONLY)) licences &= MAY_WRITE;
    if (licences & MAY_WRITE && !promised(e, whole, ATTR_NOFREE) && !promised(e, argument, ATTR_NOFREE))
        licences |= MAY_FREE;
    uint64_t captures = promised_captures(e, argument);
    captures |= captures >> 4;
    if (captures & CAPTURES_ADDRESS) licences |= MAY_KEEP_ADDRESS;
    return captures & CAPTURES_PROVENANCE ? licences | MAY_KEEP_PROVENANCE : licences;
}

static void add_declaration(Call *call, const Function *function) {
    add_set(&call->whole, &function->global.attrs);
    if (!types_match(function->global.value_type, call->inst->call->function_type)) return;
    add_set(&call->result, &function->result_attrs);
    FOR_EACH (argument, &function->arguments)
        add_set(&call->arguments[(*argument)->value.index], &(*argument)->attrs);
}

static void add_library(Encoder *e, Call *call) {
    call->library = library_call(current_function(e), call->inst, call->callee);
    if (!call->library.function) return;
    LibraryPromises *promises = NEW(e->arena, LibraryPromises);
    *promises = library_promises(e->arena, call->inst, call->callee);
    add_set(&call->whole, &promises->attrs);
    add_set(&call->result, &promises->result_attrs);
    for (uint32_t i = 0; i < call->callee->arguments.count && i < call->inst->call->argument_count; i++)
        add_set(&call->arguments[i], &promises->argument_attrs[i]);
}

/* Where the callee has a final body, its own check earns what either module says of it. */
static void add_declarations(Encoder *e, Call *call) {
    const Function *const *pair = e->world->functions;
    if (call->callee == pair[SIDE_TARGET]) {
        add_declaration(call, pair[SIDE_SOURCE]);
        return;
    }
    add_declaration(call, call->callee);
    const Global *found = module_find(pair[!e->side]->global.module, call->callee->global.value.name);
    const Function *twin = found ? as_function(&found->value) : NULL;
    if (twin && twin != call->callee && twin != pair[SIDE_TARGET] && body_is_final(twin) &&
        body_is_final(call->callee))
        add_declaration(call, twin);
    if (!call->callee->intrinsic) add_library(e, call);
}

static void assume_callees(Encoder *e, const Instruction *inst, SymLane pointer) {
    const Metadata *callees = attachments_find(&inst->metadata, STR("callees"));
    if (!callees) return;
    Term is_listed = term_bool(e->terms, false);
    FOR_EACH (field, &callees->fields) {
        if (!field->node || field->node->kind != METADATA_VALUE || !as_global(field->node->value))
            refuse(e, "a callee that is no global");
        is_listed =
            term_or(e->terms, is_listed,
                    term_eq(e->terms, pointer.bits, encode_constant(e, field->node->value).lanes[0].bits));
    }
    undefined_if(e, term_not(e->terms, is_listed));
}

static void find_callee(Encoder *e, Call *call) {
    const Value *callee = call_callee(call->inst);
    call->callee = as_function(callee);
    if (callee->kind == VALUE_INLINE_ASM || inst_intrinsic(call->inst)) return;
    const Function *const *pair = e->world->functions;
    bool recurses = e->side == SIDE_TARGET && call->callee == pair[SIDE_TARGET];
    SymLane pointer = recurses ? global_pointer(e, &pair[SIDE_SOURCE]->global)
                               : use_operand(e, call->inst, call->inst->call->argument_count).lanes[0];
    call->pointer = well_defined_lane(e, pointer);
    if (!e->world->null_is_valid && !callee->type->address_space)
        undefined_if(e, term_is_zero(e->terms, call->pointer.bits));
    assume_callees(e, call->inst, call->pointer);
    const KnownObject *known = world_known_object(e->world, call->pointer.object);
    if (!call->callee && known && as_function(known->origin) && term_same(known->bits, call->pointer.bits)) {
        const Global *own = module_find(e->function->global.module, known->origin->name);
        call->callee = own ? as_function(&own->value) : NULL;
    }
}

Call resolve_call(Encoder *e, const Instruction *inst) {
    const CallSite *site = inst->call;
    Call call = {.inst = inst, .arguments = NEW_ARRAY(e->arena, Promised, site->argument_count)};
    call.values = NEW_ARRAY(e->arena, SymValue, site->argument_count);
    screen_attrs(e, &site->attrs);
    screen_attrs(e, &site->result_attrs);
    add_set(&call.whole, &site->attrs);
    add_set(&call.result, &site->result_attrs);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        screen_attrs(e, &site->argument_attrs[i]);
        add_set(&call.arguments[i], &site->argument_attrs[i]);
    }
    find_callee(e, &call);
    if (call.callee) add_declarations(e, &call);
    if (call.callee && !str_equal(call.callee->convention, site->convention))
        undefined_if(e, term_bool(e->terms, true));
    if (promised(e, &call.whole, ATTR_RETURNS_TWICE)) refuse(e, "a call that returns twice");
    for (uint32_t i = 0; i < site->argument_count; i++) {
        const Value *operand = inst_operand(inst, i);
        if (operand->kind == VALUE_METADATA) continue;
        call.values[i] = under_promises(e, use_operand(e, inst, i), operand->type, call.arguments[i], NULL);
    }
    return call;
}

SymLane defined_argument(Encoder *e, const Call *call, uint32_t index) {
    SymLane lane = well_defined_lane(e, call->values[index].lanes[0]);
    return lane.object.id ? flat_pointer(e, lane, inst_operand(call->inst, index)->type) : lane;
}

static SymValue under_allocsize(Encoder *e, const Call *call, const Attr *attr, SymValue result) {
    Terms *t = e->terms;
    uint32_t count = call->inst->call->argument_count, wide = 2 * 64;
    if (call->inst->value.type->kind != TYPE_POINTER || attr->number >= count) return result;
    Term size = term_zext(t, usually(e, call->values[attr->number].lanes[0]).bits, wide);
    if (attr->second < count)
        size = term_mul(t, size, term_zext(t, usually(e, call->values[attr->second].lanes[0]).bits, wide));
    result = well_defined(e, result);
    Term has_room = is_dereferenceable(e, flat_pointer(e, result.lanes[0], call->inst->value.type), size);
    undefined_if(e, term_not(t, term_or(t, has_room, term_is_zero(t, result.lanes[0].bits))));
    return result;
}

SymValue under_result_promises(Encoder *e, const Call *call, SymValue result) {
    const Type *type = call->inst->value.type;
    const Attr *allocsize = promised(e, &call->whole, ATTR_ALLOCSIZE);
    bool is_modelled = call->library.function > LIBRARY_MATH;
    if (allocsize && !is_modelled) result = under_allocsize(e, call, allocsize, result);
    for (uint32_t i = 0; i < call->inst->call->argument_count; i++) {
        if (is_modelled || !promised(e, &call->arguments[i], ATTR_ALLOCALIGN)) continue;
        AttrSet implied = alignment_by_allocalign(e->arena, call->inst, i);
        result = under_promises(e, result, type, promised_by(&implied), NULL);
    }
    return under_promises(e, result, type, call->result, call->inst);
}

void need_licence(Encoder *e, const Call *call, uint32_t argument, Licences needed, Term condition) {
    SymValue pointer = call->values[argument];
    if (pointer.count == 1 && has_tail_marker(e, call->inst))
        keep_off_the_stack(e, call->inst, usually(e, pointer.lanes[0]).object, condition);
    Licences missing = needed & ~licences_through(e, &call->whole, &call->arguments[argument]);
    if (missing == MAY_READ && promised(e, &call->arguments[argument], ATTR_WRITEONLY))
        doubt_if(e, condition, "a read through a writeonly argument");
    else if (missing)
        undefined_if(e, condition);
}

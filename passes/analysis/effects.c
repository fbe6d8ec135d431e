#include "passes/analysis/effects.h"

#include "passes/analysis/pointer.h"
#include "passes/edit/debug.h"

const Function *direct_callee(const Instruction *call) {
    const Function *callee = as_function(call_callee(call));
    return callee && callee->global.value_type == call->call->function_type ? callee : NULL;
}

static const Attr *find_in_either(const AttrSet *site, const AttrSet *declared, AttrKind kind) {
    const Attr *attr = attrs_find(site, kind);
    return attr || !declared ? attr : attrs_find(declared, kind);
}

const Attr *call_attr(const Instruction *call, AttrKind kind) {
    const Function *callee = direct_callee(call);
    return find_in_either(&call->call->attrs, callee ? &callee->global.attrs : NULL, kind);
}

const Attr *result_attr(const Instruction *call, AttrKind kind) {
    const Function *callee = direct_callee(call);
    return find_in_either(&call->call->result_attrs, callee ? &callee->result_attrs : NULL, kind);
}

const Attr *argument_attr(const Instruction *call, uint32_t index, AttrKind kind) {
    const Function *callee = direct_callee(call);
    bool is_declared = callee && index < callee->arguments.count;
    return find_in_either(&call->call->argument_attrs[index],
                          is_declared ? &callee->arguments.items[index]->attrs : NULL, kind);
}

bool is_plain_access(const Instruction *inst) {
    return (inst->opcode == OP_LOAD || inst->opcode == OP_STORE) && !inst->ordering &&
           !(inst->flags & FLAG_VOLATILE);
}

static bool is_plain_transfer(const Instruction *inst, Intrinsic first, Intrinsic last) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    return inst->opcode == OP_CALL && intrinsic >= first && intrinsic <= last && is_null(operand(inst, 3));
}

bool is_copy(const Instruction *inst) { return is_plain_transfer(inst, INTRINSIC_MEMCPY, INTRINSIC_MEMMOVE); }

bool is_fill(const Instruction *inst) {
    return is_plain_transfer(inst, INTRINSIC_MEMSET, INTRINSIC_MEMSET_INLINE);
}

bool is_lifetime_marker(const Instruction *inst) {
    return inst->opcode == OP_CALL && (inst_intrinsic(inst) == INTRINSIC_LIFETIME_START ||
                                       inst_intrinsic(inst) == INTRINSIC_LIFETIME_END);
}

/* The reader drops the attributes of the intrinsics that it knows, so they are classed here. */
typedef enum { CLASS_BY_ATTRIBUTES, CLASS_ARITHMETIC, CLASS_QUERY, CLASS_NOTE, CLASS_TRANSFER } CallClass;

static CallClass class_of(const Instruction *call) {
    Intrinsic intrinsic = inst_intrinsic(call);
    if (intrinsic >= INTRINSIC_ABS && intrinsic <= INTRINSIC_CTTZ_ELTS) return CLASS_ARITHMETIC;
    if (intrinsic_is_of_floats(intrinsic) && !call_attr(call, ATTR_STRICTFP)) return CLASS_ARITHMETIC;
    if (is_copy(call) || is_fill(call) || is_lifetime_marker(call)) return CLASS_TRANSFER;
    switch (intrinsic) {
    case INTRINSIC_EXPECT:
    case INTRINSIC_EXPECT_WITH_PROBABILITY:
    case INTRINSIC_PTRMASK:
    case INTRINSIC_VSCALE: return CLASS_ARITHMETIC;
    case INTRINSIC_IS_CONSTANT:
    case INTRINSIC_OBJECTSIZE:
    case INTRINSIC_THREADLOCAL_ADDRESS:
    case INTRINSIC_EH_TYPEID_FOR:
    case INTRINSIC_DONOTHING: return CLASS_QUERY;
    case INTRINSIC_ASSUME:
    case INTRINSIC_NOALIAS_SCOPE_DECL: return CLASS_NOTE;
    default: return is_debug_intrinsic(call) ? CLASS_NOTE : CLASS_BY_ATTRIBUTES;
    }
}

static bool has_opaque_bundle(const Instruction *call) {
    FOR_EACH (bundle, &call->call->bundles)
        if (!str_equal(bundle->tag, STR("funclet"))) return true;
    return false;
}

uint64_t call_memory(const Instruction *call) {
    CallClass class = class_of(call);
    if (class) return class == CLASS_TRANSFER ? memory_of_kind(MEMORY_ARGUMENTS) : 0;
    const Value *callee = call_callee(call);
    const Attr *memory = call_attr(call, ATTR_MEMORY);
    bool is_effectful_asm = callee->kind == VALUE_INLINE_ASM && ((const InlineAsm *)callee)->has_side_effects;
    return memory && !is_effectful_asm && !has_opaque_bundle(call) ? memory->number
                                                                   : memory_everywhere(ACCESS_READ_WRITE);
}

Access access_through_argument(const Instruction *call, uint32_t index) {
    if (class_of(call) == CLASS_TRANSFER) return is_copy(call) && index == 1 ? ACCESS_READ : ACCESS_WRITE;
    if (argument_attr(call, index, ATTR_BYVAL)) return ACCESS_READ;
    if (argument_attr(call, index, ATTR_READNONE)) return ACCESS_NONE;
    Access access = argument_attr(call, index, ATTR_READONLY) ? ACCESS_READ : ACCESS_READ_WRITE;
    return access & call_memory(call) >> 2 * MEMORY_ARGUMENTS;
}

bool may_capture(const Instruction *call, uint32_t index) {
    if (class_of(call) == CLASS_TRANSFER || argument_attr(call, index, ATTR_BYVAL)) return false;
    const Attr *captures = argument_attr(call, index, ATTR_CAPTURES);
    return !captures || argument_attr(call, index, ATTR_RETURNED) ||
           (attr_captures(captures, false) | attr_captures(captures, true)) & CAPTURES_PROVENANCE;
}

static Access call_access(const Instruction *call) {
    uint64_t memory = call_memory(call);
    Access access = (memory & memory_everywhere(ACCESS_READ) ? ACCESS_READ : 0) |
                    (memory & memory_everywhere(ACCESS_WRITE) ? ACCESS_WRITE : 0);
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        if (argument_attr(call, i, ATTR_BYVAL)) access |= ACCESS_READ;
    return access;
}

Access memory_access(const Instruction *inst) {
    if (inst->call) return call_access(inst);
    switch (inst->opcode) {
    case OP_LOAD: return is_plain_access(inst) ? ACCESS_READ : ACCESS_READ_WRITE;
    case OP_STORE: return is_plain_access(inst) ? ACCESS_WRITE : ACCESS_READ_WRITE;
    case OP_FENCE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
    case OP_VA_ARG:
    case OP_CATCHPAD:
    case OP_CATCHRET: return ACCESS_READ_WRITE;
    default: return ACCESS_NONE;
    }
}

bool may_unwind(const Instruction *inst) {
    if (!inst->call) return inst->opcode == OP_RESUME || inst->unwinds_to_caller;
    if (inst->opcode != OP_INVOKE) return !class_of(inst) && !call_attr(inst, ATTR_NOUNWIND);
    /* An exception passes a landing pad by if none of its clauses takes it. */
    const Instruction *pad = first_past_phis(block_operand(inst, inst->operands.count - 1));
    return pad->opcode == OP_LANDINGPAD && !(pad->flags & FLAG_CLEANUP) && !call_attr(inst, ATTR_NOUNWIND);
}

static bool continues(const Instruction *inst) {
    if (inst->call)
        return class_of(inst) || (call_attr(inst, ATTR_NOUNWIND) && call_attr(inst, ATTR_WILLRETURN));
    return !(inst->flags & FLAG_VOLATILE) && !may_unwind(inst) && inst->opcode != OP_CATCHPAD &&
           inst->opcode != OP_CATCHRET;
}

bool all_continue(const Instruction *first, const Instruction *end) {
    for (const Instruction *inst = first; inst != end; inst = inst->next)
        if (!continues(inst)) return false;
    return true;
}

bool is_removable(const Instruction *inst) {
    if (is_terminator(inst) || is_pad(inst) || inst->flags & (FLAG_MUSTTAIL | FLAG_INALLOCA)) return false;
    if (inst->call && class_of(inst) == CLASS_NOTE)
        return inst_intrinsic(inst) == INTRINSIC_ASSUME && is_exactly(operand(inst, 0), 1) &&
               !inst->call->bundles.count;
    return !(memory_access(inst) & ACCESS_WRITE) && continues(inst);
}

bool is_pure(const Instruction *inst) {
    if (inst->call && (class_of(inst) == CLASS_QUERY || call_attr(inst, ATTR_CONVERGENT) ||
                       inst->call->bundles.count || result_attr(inst, ATTR_NOALIAS)))
        return false;
    return inst->opcode != OP_ALLOCA && inst->opcode != OP_PHI && inst->value.type->kind != TYPE_TOKEN &&
           is_removable(inst) && !memory_access(inst);
}

bool is_speculatable(Editor *ed, const Instruction *inst) {
    if (inst->opcode == OP_LOAD)
        return is_plain_access(inst) &&
               can_load_anywhere(ed, operand(inst, 0), inst->value.type, inst->align);
    if (!is_pure(inst)) return false;
    if (inst->call) return class_of(inst) == CLASS_ARITHMETIC;
    if (!is_division(inst->opcode)) return true;
    Bits divisor;
    bool is_signed = inst->opcode == OP_SDIV || inst->opcode == OP_SREM;
    return is_bits(operand(inst, 1), &divisor) && !bits_is_zero(divisor) &&
           !(is_signed && bits_is_all_ones(divisor));
}

bool is_duplicable(const Instruction *inst) {
    if (inst->opcode == OP_ALLOCA || inst->value.type->kind == TYPE_TOKEN || is_pad(inst)) return false;
    return !inst->call || (!call_attr(inst, ATTR_NODUPLICATE) && !call_attr(inst, ATTR_CONVERGENT) &&
                           inst_intrinsic(inst) != INTRINSIC_NOALIAS_SCOPE_DECL);
}

static bool is_dead(const Editor *ed, const Instruction *inst) {
    return inst && inst->block && !use_count(ed, &inst->value) && is_removable(inst);
}

void erase_with_operands(Editor *ed, Instruction *inst) {
    Instructions erased = {0};
    erase(ed, inst);
    VEC_PUSH(ed->arena, &erased, inst);
    while (erased.count) {
        const Instruction *user = erased.items[--erased.count];
        FOR_EACH (used, &user->operands) {
            if (!is_dead(ed, as_inst(*used))) continue;
            erase(ed, as_inst(*used));
            VEC_PUSH(ed->arena, &erased, as_inst(*used));
        }
    }
}

void erase_if_dead(Editor *ed, Value *value) {
    if (is_dead(ed, as_inst(value))) erase_with_operands(ed, as_inst(value));
}

/* Walks a function in reverse postorder, so that each value is selected before its users. */
#include "backends/x86_64/selector.h"

enum { SAVE_AREA_BYTES = 176 };

static bool is_call_of(const Instruction *inst, const char *prefix) {
    return inst_intrinsic(inst) == INTRINSIC_OTHER &&
           str_starts_with(call_callee(inst)->name, str_of(prefix));
}

/* Gives it a slot if its size and alignment allow. */
static bool place_alloca(Selector *s, const Instruction *alloca) {
    const Value *count = alloca->operands.count ? inst_operand(alloca, 0) : NULL;
    if (alloca->block->value.index || alloca->align > STACK_ALIGN ||
        (count && count->kind != VALUE_INTEGER) || type_holds_scalable(alloca->element_type))
        return false;
    uint64_t size;
    if (__builtin_mul_overflow(layout_alloc_size(s->layout, alloca->element_type),
                               count ? bits_clamped(as_constant(count)->bits) : 1, &size) ||
        size > INT32_MAX)
        size = INT32_MAX;
    uint32_t slot = mir_add_slot(s->mir, size ? size : 1, alloca->align);
    VEC_PUSH(s->arena, &s->routine->allocas, (StaticAlloca){alloca, slot});
    selected(s, &alloca->value)->lanes =
        one_lane(s, int_of_word(s, WORD_BITS, word_of_address(s, at_slot(slot, 0))));
    return true;
}

static bool takes_as_address(const Instruction *inst, uint32_t operand) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE)
        return inst_operand(inst, 2)->kind == VALUE_INTEGER &&
               bits_clamped(as_constant(inst_operand(inst, 2))->bits) <= INLINE_COPY_LIMIT;
    return inst->opcode == OP_STORE ? operand == 1
                                    : inst->opcode == OP_LOAD || inst->opcode == OP_GETELEMENTPTR;
}

static void survey(Selector *s, const Instruction *inst) {
    Routine *routine = s->routine;
    s->current = inst;
    if (!can_hold_type(s, inst->value.type)) return;
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        const Value *operand = inst_operand(inst, i);
        if (inst->opcode != OP_LANDINGPAD) can_hold_type(s, operand->type);
        if (!as_instruction(operand) && !as_argument(operand)) continue;
        selected(s, operand)->use_count++;
        selected(s, operand)->is_more_than_address |= !takes_as_address(inst, i);
    }
    if (inst->opcode == OP_PHI) selected(s, &inst->value)->incoming = lanes_in_registers(s, inst->value.type);
    if (inst->opcode == OP_ALLOCA && !place_alloca(s, inst)) routine->moves_stack = true;
    if (!inst->call) return;
    const Function *callee = as_function(call_callee(inst));
    routine->calls_twice_returning |= attrs_have(&inst->call->attrs, ATTR_RETURNS_TWICE) ||
                                      (callee && attrs_have(&callee->global.attrs, ATTR_RETURNS_TWICE));
    routine->moves_stack |= is_call_of(inst, "llvm.stackrestore") || is_call_of(inst, "llvm.frameaddress");
    if (inst_intrinsic(inst) == INTRINSIC_VA_START && !routine->save_area)
        routine->save_area = mir_add_slot(s->mir, SAVE_AREA_BYTES, STACK_ALIGN);
}

static Lanes copy_of(Selector *s, const Type *type, Lanes lanes) {
    Lanes copy = lanes_in_registers(s, type);
    lanes_move(s, lanes, copy);
    return copy;
}

static Lanes select_landing_pad(Selector *s, const Instruction *pad, const Word *delivered) {
    FOR_EACH (clause, &pad->operands) {
        bool is_filter = (*clause)->type->kind == TYPE_ARRAY;
        if (!is_filter && !is_type_info(*clause)) cannot_lower(s, "a clause that is no global");
        if ((*clause)->kind == VALUE_AGGREGATE)
            FOR_EACH (part, &as_constant(*clause)->parts)
                if (!is_type_info(*part)) cannot_lower(s, "a clause that is no global");
    }
    if (!as_global(s->routine->source->personality)) cannot_lower(s, "a personality that is no global");
    Lanes lanes = lanes_of_type(s, pad->value.type);
    if (lanes.count > 2) cannot_lower(s, "a landingpad of more than two values");
    for (uint32_t i = 0; i < lanes.count && i < 2; i++)
        lanes.items[i] =
            reinterpret(s, int_of_word(s, lanes.items[i].width, delivered[i]), lanes.items[i].kind);
    return lanes;
}

/* Without code it is only a barrier to the optimizer, which may hand a value through. */
static Lanes select_inline_assembly(Selector *s, const Instruction *call) {
    const InlineAsm *assembly = (const InlineAsm *)call_callee(call);
    bool is_void = call->value.type->kind == TYPE_VOID;
    bool hands_through = str_starts_with(assembly->constraints, STR("=r,0")) &&
                         call->call->argument_count == 1 && inst_operand(call, 0)->type == call->value.type;
    if (assembly->code.size || !(is_void || hands_through)) cannot_lower(s, "inline assembly");
    put0(s, I_BARRIER);
    return hands_through ? lanes_of(s, inst_operand(call, 0)) : (Lanes){0};
}

static Lanes select_value(Selector *s, const Instruction *inst) {
    const Selected *known = selected(s, &inst->value);
    switch (inst->opcode) {
    case OP_PHI:
        return mir_repeats(s->mir, BACKEND_FAULT_SEQUENCE_PHIS)
                   ? known->incoming
                   : copy_of(s, inst->value.type, known->incoming);
    case OP_ALLOCA: return known->lanes.count ? known->lanes : select_alloca(s, inst);
    case OP_LOAD: return select_load(s, inst);
    case OP_STORE: select_store(s, inst); return (Lanes){0};
    case OP_FENCE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW: return select_atomic(s, inst);
    case OP_VA_ARG: return select_va_arg(s, inst);
    case OP_CALL:
    case OP_INVOKE:
        if (call_callee(inst)->kind == VALUE_INLINE_ASM) return select_inline_assembly(s, inst);
        return inst_intrinsic(inst) ? select_intrinsic(s, inst) : select_call(s, inst);
    case OP_CATCHPAD:
    case OP_CLEANUPPAD: cannot_lower(s, "%s", op_info[inst->opcode].spelling); return (Lanes){0};
    default: return op_info[inst->opcode].form == FORM_TERMINATOR ? (Lanes){0} : select_operation(s, inst);
    }
}

/* The plain lowering gives each value a slot, unless it is an address in the frame. */
static void define(Selector *s, const Value *value, Lanes lanes) {
    bool is_slot = lanes.count == 1 && lanes.items[0].words[0].slot;
    bool is_copied = s->is_plain && s->block && lanes.count && !is_slot && !as_operation(value, OP_PHI);
    selected(s, value)->lanes = is_copied ? copy_of(s, value->type, lanes) : lanes;
}

static void select_block(Selector *s, const Block *block) {
    s->block = s->entries[block->value.index];
    Word delivered[2] = {0};
    if (first_past_phis(block)->opcode == OP_LANDINGPAD) {
        s->block->is_pinned = s->block->is_cold = true;
        delivered[0] = word_of_physical(s, RAX, 8);
        delivered[1] = word_of_physical(s, RDX, 8);
    }
    FOR_EACH_INSTRUCTION (inst, block) {
        if (s->has_failed || !s->block) return;
        s->current = inst;
        Lanes lanes =
            inst->opcode == OP_LANDINGPAD ? select_landing_pad(s, inst, delivered) : select_value(s, inst);
        if (!s->has_failed) define(s, &inst->value, lanes);
    }
    if (!s->has_failed) select_terminator(s, block->last);
}

bool routine_select(Routine *routine) {
    const Function *function = routine->source;
    Arena *arena = routine->mir.arena;
    Selector s = {.arena = arena,
                  .routine = routine,
                  .mir = &routine->mir,
                  .layout = &routine->generation->module->layout,
                  .is_plain = routine->is_plain,
                  .cfg = cfg_build(arena, function),
                  .values = NEW_ARRAY(arena, Selected, function->value_count),
                  .entries = NEW_ARRAY(arena, MirBlock *, function->blocks.count)};
    if (attrs_have(&function->global.attrs, ATTR_NAKED)) cannot_lower(&s, "a naked function");
    if (function->prologue) cannot_lower(&s, "prologue data");
    if (attrs_find_string(&function->global.attrs, STR("no_caller_saved_registers")))
        cannot_lower(&s, "a function that keeps every register");
    FOR_EACH (block, &function->blocks) {
        MirBlock *entry = s.entries[(*block)->value.index] = mir_add_block(s.mir);
        entry->source = *block;
        entry->is_join = s.cfg.predecessors[(*block)->value.index].count > 1;
        entry->is_pinned = intmap_get(&routine->generation->addressed, (uintptr_t)*block);
    }
    FOR_EACH (block, &s.cfg.order)
        FOR_EACH_INSTRUCTION (inst, *block) survey(&s, inst);
    s.current = NULL;
    s.block = s.entries[0];
    if (!s.has_failed) select_arguments(&s);
    FOR_EACH (argument, &function->arguments)
        if (!s.has_failed) define(&s, &(*argument)->value, selected(&s, &(*argument)->value)->lanes);
    FOR_EACH (block, &s.cfg.order) select_block(&s, *block);
    return !s.has_failed;
}

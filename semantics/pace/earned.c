/* semantics/pace/earned.c: the promises that the target adds to a call, and that the path shows to hold. */
#include "semantics/pace/address.h"
#include "semantics/pace/algebra.h"
#include "semantics/pace/walk.h"

static bool null_is_nowhere(const Walk *walk, const Type *pointer) {
    return pointer->kind == TYPE_POINTER && !pointer->address_space &&
           layout_pointer(walk->layout, 0).width == ADDRESS_WIDTH &&
           !attrs_have(&walk->tops[SIDE_SOURCE]->body->function->global.attrs, ATTR_NULL_POINTER_IS_VALID);
}

static bool is_in_bounds_of_base(const Symbol *address) {
    return symbol_is(address, OP_GETELEMENTPTR) && address->flags & FLAG_INBOUNDS;
}

void note_access(Walk *walk, Path *path, const Instruction *access, const Symbol *address) {
    const Type *type = access->opcode == OP_STORE ? inst_operand(access, 0)->type : access->value.type;
    if (!walk->target_adds_nonnull ||
        !null_is_nowhere(walk, inst_operand(access, access->opcode == OP_STORE)->type) ||
        type->holds_scalable || !layout_store_size(walk->layout, type))
        return;
    while (is_in_bounds_of_base(address)) address = address->operands[0];
    if (address->kind != SYMBOL_ARGUMENT && address->kind != SYMBOL_VARIABLE) return;
    const Symbol *zero = symbol_integer(&walk->table, bits_from_u64(NULL, ADDRESS_WIDTH, 0));
    for (const Fact *fact = address->is_subject ? path->facts : NULL; fact; fact = fact->older, walk->work++)
        if (fact->subject == address && fact->differs && fact->number == zero) return;
    path->facts = fact_new(walk->arena, (Fact){address, zero, true, path->facts});
}

/* Or it is poison. */
static bool is_not_null(Walk *walk, const Path *path, const Symbol *address) {
    Anchor anchor = anchor_of(address);
    if (anchor.strides && anchor.of_all & FLAG_INBOUNDS) return true;
    while (is_in_bounds_of_base(address)) address = address->operands[0];
    const Value *spelling = address->spellings[SIDE_SOURCE];
    const Global *global = address->kind == SYMBOL_CONSTANT && spelling ? as_global(spelling) : NULL;
    if (global)
        return global->value.kind <= VALUE_FUNCTION && global->linkage != LINKAGE_EXTERN_WEAK &&
               !attachments_find(&global->metadata, STR("absolute_symbol"));
    if (address->kind == SYMBOL_OBJECT) return true;
    if (address->kind == SYMBOL_ARGUMENT && (attrs_have(&as_argument(spelling)->attrs, ATTR_NONNULL) ||
                                             attrs_have(&as_argument(spelling)->attrs, ATTR_DEREFERENCEABLE)))
        return true;
    Reasoner reasoner = reasoner_for(walk, path);
    for (const Fact *fact = path->facts; fact; fact = fact->older, walk->work++)
        if (fact->subject == address && fact->differs && fact->number && symbol_is_number(fact->number, 0))
            return true;
    return algebra_proves(&reasoner, (AlgebraClaim){CLAIM_NOT_ZERO, ADDRESS_WIDTH, address, NULL, NULL});
}

/* How many bytes a plain fill or copy accesses through this argument. */
static uint64_t bytes_accessed(const Offer *call, uint32_t argument) {
    Intrinsic intrinsic = inst_intrinsic(call->inst);
    bool is_transfer = intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE;
    if (!is_transfer || argument > (intrinsic < INTRINSIC_MEMSET) || !symbol_is_number(call->operands[3], 0))
        return 0;
    return call->operands[2]->kind == SYMBOL_INTEGER ? bits_clamped(call->operands[2]->bits) : 0;
}

static AttrSet unearned_attrs(Walk *walk, const Path *path, const Offer *source, uint32_t argument,
                              AttrSet attrs) {
    uint64_t bytes = bytes_accessed(source, argument);
    const Attr *extent = attrs_find(&attrs, ATTR_DEREFERENCEABLE);
    if (!null_is_nowhere(walk, inst_operand(source->inst, argument)->type)) return attrs;
    if (extent && extent->number <= bytes) attrs_remove(walk->arena, &attrs, ATTR_DEREFERENCEABLE);
    if (bytes) attrs_remove(walk->arena, &attrs, ATTR_NOUNDEF);
    if (attrs_have(&attrs, ATTR_NONNULL) &&
        !attrs_have(&source->inst->call->argument_attrs[argument], ATTR_NONNULL) &&
        (bytes || is_not_null(walk, path, source->operands[argument])))
        attrs_remove(walk->arena, &attrs, ATTR_NONNULL);
    return attrs;
}

static bool has_arguments_on_its_stack(const Function *function) {
    bool has = function->global.value_type->is_variadic;
    FOR_EACH (argument, &function->arguments)
        has |= attrs_have(&(*argument)->attrs, ATTR_BYVAL) ||
               attrs_have(&(*argument)->attrs, ATTR_INALLOCA) ||
               attrs_have(&(*argument)->attrs, ATTR_PREALLOCATED);
    return has;
}

static bool may_show_the_stack(const Body *body, const Instruction *inst) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END ||
        local_under(body, &inst->value))
        return false;
    bool may = intrinsic == INTRINSIC_OTHER || inst->opcode == OP_ALLOCA;
    FOR_EACH (operand, &inst->operands)
        may |= local_under(body, *operand) && !local_under(body, *operand)->is_sealed;
    return may;
}

/* For each instruction, whether a callee may by then have come to the stack without being handed a pointer
 * there. */
static const bool *where_stack_is_shown(Arena *arena, const Body *body) {
    bool *is_shown = NEW_ARRAY(arena, bool, body->function->value_count),
         *on_entry = NEW_ARRAY(arena, bool, body->function->blocks.count);
    on_entry[0] = has_arguments_on_its_stack(body->function);
    Blocks pending = {0};
    FOR_EACH (block, &body->cfg.order) VEC_PUSH(arena, &pending, *block);
    while (pending.count) {
        const Block *block = pending.items[--pending.count];
        bool is = on_entry[block->value.index];
        FOR_EACH_INSTRUCTION (inst, block) is_shown[inst->value.index] = is |= may_show_the_stack(body, inst);
        FOR_EACH (next, &body->cfg.successors[block->value.index]) {
            if (!is || on_entry[(*next)->value.index]) continue;
            on_entry[(*next)->value.index] = true;
            VEC_PUSH(arena, &pending, *next);
        }
    }
    return is_shown;
}

static bool may_be_tail(Walk *walk, const Offer *target) {
    if (!walk->target_shows_stack)
        walk->target_shows_stack = where_stack_is_shown(walk->arena, target->frame->body);
    bool may = !walk->target_shows_stack[target->inst->value.index];
    FOR_EACH (operand, &target->inst->operands) may &= !local_under(target->frame->body, *operand);
    return may;
}

const Instruction *without_earned_promises(Walk *walk, const Path *path, const Offer *source,
                                           const Offer *target) {
    const Instruction *original = target->inst;
    if (!original->call || !source->inst->call ||
        original->call->argument_count != source->inst->call->argument_count)
        return original;
    Instruction *inst = arena_copy(walk->arena, original, 1, sizeof *inst);
    CallSite *call = inst->call = arena_copy(walk->arena, original->call, 1, sizeof *call);
    call->argument_attrs = NEW_ARRAY(walk->arena, AttrSet, call->argument_count);
    for (uint32_t i = 0; i < call->argument_count; i++)
        call->argument_attrs[i] = unearned_attrs(walk, path, source, i, original->call->argument_attrs[i]);
    if (inst->flags & FLAG_TAIL && may_be_tail(walk, target)) inst->flags &= ~(Flags)FLAG_TAIL;
    /* Nothing in the source would catch the exception. */
    if (source->inst->opcode == OP_CALL && !source->frame->catcher && !source->inst->call->bundles.count &&
        attrs_have(&walk->tops[SIDE_SOURCE]->body->function->global.attrs, ATTR_NOUNWIND))
        attrs_remove(walk->arena, &call->attrs, ATTR_NOUNWIND);
    return inst;
}

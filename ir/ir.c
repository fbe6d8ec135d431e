#include "ir/ir.h"

#include "ir/details.h"

#include <assert.h>

bool global_has_final_initializer(const Global *global) {
    if (!global->initializer || global->is_externally_initialized) return false;
    switch (global->linkage) {
    case LINKAGE_LINKONCE:
    case LINKAGE_WEAK:
    case LINKAGE_COMMON:
    case LINKAGE_APPENDING:
    case LINKAGE_EXTERN_WEAK: return false;
    default:
        return !global->module->details->has_semantic_interposition || global_is_local(global) ||
               global->link_details->is_dso_local || global->link_details->visibility != VISIBILITY_DEFAULT;
    }
}

Intrinsic inst_intrinsic(const Instruction *inst) {
    const Function *callee = inst->call ? as_function(call_callee(inst)) : NULL;
    return callee ? callee->intrinsic : INTRINSIC_NONE;
}

bool is_volatile_bulk(const Instruction *inst) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    return intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE &&
           !bits_is_zero(as_constant(inst_operand(inst, 3))->bits);
}

const Value *phi_value_from(const Instruction *phi, const Block *predecessor) {
    uint32_t at = 0;
    while (inst_operand(phi, at + 1) != &predecessor->value) {
        at += 2;
        assert(at < phi->operands.count);
    }
    return inst_operand(phi, at);
}

const Global *module_find(const Module *module, Str name) {
    const Global *named = strmap_get(&module->details->globals.named, name);
    return named ? named : symbols_get(&module->details->globals, name_of_text(name));
}

const Metadata *attachments_find(const Attachments *attachments, Str kind) {
    /* As in LLVM, the last of two counts. */
    for (uint32_t i = attachments->count; i-- > 0;)
        if (str_equal(attachments->items[i].kind, kind)) return attachments->items[i].node;
    return NULL;
}

/* semantics/encoder/elementwise.c: copies and fills whose elements are unordered atomic accesses. To the
 * interpreter they are unknown calls, so they are modelled for proofs only. */
#include "semantics/encoder/call.h"

typedef struct {
    const char *prefix;
    LibraryFunction plain;
    TypeKind second_argument;
} Elementwise;

static const Elementwise forms[] = {
    {"llvm.memcpy.element.unordered.atomic", LIBRARY_MEMCPY, TYPE_POINTER},
    {"llvm.memmove.element.unordered.atomic", LIBRARY_MEMMOVE, TYPE_POINTER},
    {"llvm.memset.element.unordered.atomic", LIBRARY_MEMSET, TYPE_INTEGER},
};

static const Elementwise *form_of(const Instruction *inst) {
    if (inst_intrinsic(inst) != INTRINSIC_OTHER || inst->call->argument_count != 4 ||
        inst_operand(inst, 0)->type->kind != TYPE_POINTER ||
        inst_operand(inst, 2)->type->kind != TYPE_INTEGER || inst_operand(inst, 3)->kind != VALUE_INTEGER ||
        inst->value.type->kind != TYPE_VOID)
        return NULL;
    for (const Elementwise *form = forms; form < forms + COUNT_OF(forms); form++)
        if (str_starts_with(call_callee(inst)->name, str_of(form->prefix)))
            return inst_operand(inst, 1)->type->kind == form->second_argument ? form : NULL;
    return NULL;
}

uint64_t atomic_element_size(const Instruction *inst) {
    return form_of(inst) ? bits_clamped(immediate(inst, 3)) : 0;
}

bool encode_elementwise_call(Encoder *e, const Call *call, SymValue *result) {
    uint64_t size = e->options->sweeps ? atomic_element_size(call->inst) : 0;
    if (__builtin_popcountll(size) != 1) return false;
    undefined_if(e, term_not(e->terms, is_aligned(e, defined_argument(e, call, 2).bits, size)));
    Call plain = *call;
    plain.library.function = form_of(call->inst)->plain;
    *result = new_value(e, 0);
    return encode_memory_call(e, &plain, &(SymValue){0});
}

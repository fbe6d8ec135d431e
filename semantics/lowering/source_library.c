#include "semantics/lowering/walk.h"

#include "smt/float.h"

/* Only the sign of the result is specified. */
static bool compares_inline(Walk *w, const Instruction *call, bool orders) {
    Terms *t = w->terms;
    if (call->call->argument_count != 3 || !type_is_integer_of(call->value.type, 32) ||
        inst_operand(call, 0)->type->kind != TYPE_POINTER ||
        inst_operand(call, 1)->type->kind != TYPE_POINTER || inst_operand(call, 2)->kind != VALUE_INTEGER)
        return false;
    uint64_t size = bits_clamped(as_constant(inst_operand(call, 2))->bits);
    if (!size || size > MOST_SPAN_BYTES) return false;
    Term sides[2], swapped[2];
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i] = source_bytes(w, call, inst_operand(call, i), (uint32_t)size);
        swapped[i] = term_extract(t, sides[i], 0, 8);
        for (uint32_t at = 1; at < size; at++)
            swapped[i] = term_concat(t, swapped[i], term_extract(t, sides[i], 8 * at, 8));
    }
    Term is_less = orders ? term_ult(t, swapped[0], swapped[1]) : term_bool(t, false);
    source_bind_bits(w, call,
                     term_ite(t, term_eq(t, sides[0], sides[1]), term_u64(t, 32, 0),
                              term_ite(t, is_less, term_i64(t, 32, -1), term_u64(t, 32, 1))));
    return true;
}

static bool touches_no_memory(const Instruction *call, const Function *callee) {
    const Attr *own = attrs_find(&call->call->attrs, ATTR_MEMORY),
               *declared = attrs_find(&callee->global.attrs, ATTR_MEMORY);
    return (own && !own->number) || (declared && !declared->number);
}

static bool has_width(const Type *type, bool is_float, uint32_t width) {
    return (is_float ? type_is_float(type) && type->kind != TYPE_BFLOAT : type->kind == TYPE_INTEGER) &&
           type->width == width;
}

/* A square root sets errno only for a negative number. */
static bool computes_routine(Walk *w, const Instruction *call, const Function *callee,
                             const Routine *routine) {
    Terms *t = w->terms;
    Term arguments[MAX_OPERANDS] = {0}, is_defined;
    if (call->call->argument_count != routine->argument_count || !routine->takes_floats ||
        !has_width(call->value.type, routine->gives_float, routine->result_width))
        return false;
    for (uint32_t i = 0; i < routine->argument_count; i++) {
        if (!has_width(inst_operand(call, i)->type, true, routine->argument_width)) return false;
        arguments[i] = flat_operand(&w->flat, inst_operand(call, i)).lanes[0].bits;
    }
    if (!touches_no_memory(call, callee)) {
        if (!str_starts_with(callee->global.value.name, STR("sqrt")) || routine->argument_width > 64)
            return false;
        Float number = {routine->argument_width == 64 ? (FloatFormat){11, 53} : (FloatFormat){8, 24},
                        arguments[0]};
        Term is_fine = term_and(t, term_not(t, fp_is_nan(t, number)),
                                term_not(t, fp_less(t, number, fp_zero(t, number.format))));
        if (!proves(w->logic, w->path->facts, is_fine, TRY_LIGHTLY)) return false;
    }
    source_bind_bits(w, call, routine_result(t, routine, arguments, &is_defined));
    return true;
}

bool source_library_call(Walk *w, const Instruction *call) {
    const Function *callee = as_function(call_callee(call));
    if (w->subject->kernel) not_modelled(w, "a call");
    if (!callee || function_is_defined(callee) || call_has(call, ATTR_NOBUILTIN) ||
        call_has(call, ATTR_STRICTFP) || intmap_get(&w->called_copies, call->value.index))
        return false;
    Str name = callee->global.value.name;
    if (str_equal(name, STR("memcmp")) || str_equal(name, STR("bcmp")))
        return compares_inline(w, call, name.data[0] == 'm');
    const Routine *routine = routine_named(name);
    return routine && computes_routine(w, call, callee, routine);
}

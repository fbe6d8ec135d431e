#include "semantics/interpreter/model.h"

#include "semantics/interpreter/float.h"
#include "semantics/interpreter/frame.h"
#include "semantics/interpreter/heap.h"
#include "semantics/interpreter/intrinsic.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/masked.h"
#include "semantics/interpreter/outside.h"
#include "semantics/interpreter/promise.h"
#include "semantics/interpreter/space.h"
#include "semantics/interpreter/strings.h"
#include "semantics/interpreter/touch.h"
#include "semantics/interpreter/transfer.h"
#include "semantics/interpreter/unwind.h"
#include "semantics/interpreter/variadic.h"

static bool perform_pure(Machine *m, const Call *call, Content *result) {
    *result = compute_intrinsic(m, call->contract.call, call->arguments);
    return !m->has_stopped;
}

static bool perform_math(Machine *m, const Call *call, Content *result) {
    const Instruction *inst = call->contract.call;
    LibraryCall math = library_call(running_function(m), inst, call->contract.callee);
    *result = compute_float_call(m, inst, math.intrinsic, call->arguments, math.may_set_errno);
    Bits bits = result->count ? result->lanes[0].bits : (Bits){0};
    if (math.has_nsz && bits.width && bits_trailing_zeros(bits) >= bits.width - 1)
        doubt_content(m, *result, "unsupported: the sign of the zero that fmin or fmax gives");
    return !m->has_stopped;
}

static bool perform_nothing(Machine *m, const Call *call, Content *result) {
    (void)m, (void)call, (void)result;
    return true;
}

static bool perform_operand(Machine *m, const Call *call, Content *result) {
    (void)m;
    *result = call->arguments[0];
    return true;
}

static bool perform_side_effect(Machine *m, const Call *call, Content *result) {
    return contract_is_closed(&call->contract) || make_event(m, &(Event){.must_return = true}, result);
}

static bool perform_trap(Machine *m, const Call *call, Content *result) {
    (void)result;
    if (!check_need_not_return(m, &call->contract, "trap")) return false;
    if (call->intrinsic == INTRINSIC_UBSANTRAP)
        m->run.trap = 1 + (uint32_t)call->arguments[0].lanes[0].bits.word;
    return stop(m, END_TRAP, NULL);
}

static bool perform_assume(Machine *m, const Call *call, Content *result) {
    (void)result;
    Content condition = call->arguments[0];
    if (!content_require_defined(m, &condition, "assumption of")) return false;
    if (!condition.lanes[0].bits.word) return undefined(m, NULL, "the assumption is false");
    FOR_EACH (bundle, &call->contract.call->call->bundles)
        if (!str_equal(bundle->tag, STR("funclet")) && !keep_assumption(m, call->contract.call, bundle))
            return false;
    return !m->has_stopped;
}

static bool perform_guard(Machine *m, const Call *call, Content *result) {
    (void)result;
    Lane condition;
    doubt_rest(m, "llvm.experimental.guard, which may be widened");
    if (!take_defined(m, call, 0, &condition)) return false;
    return condition.bits.word || stop(m, END_NEVER, "a guard fails");
}

static bool perform_either(Machine *m, const Call *call, Content *result) {
    *result = number_result(m, call, (int64_t)choose(m, CHOICE_FIXED, m->current, 0, 1).word);
    return true;
}

static bool perform_scopes(Machine *m, const Call *call, Content *result) {
    (void)result;
    restart_scopes(m, call->contract.call);
    return true;
}

/* The pointer is the last argument, and the size the one before it. */
static bool perform_invariant(Machine *m, const Call *call, Content *result) {
    uint32_t last = call->contract.call->call->argument_count - 1;
    Lane pointer = call->arguments[last].lanes[0];
    bool starts = call->intrinsic == INTRINSIC_INVARIANT_START;
    if (starts)
        *result = content_of_lane(m, pointer_in_space(m, m->current->type->address_space, 0, NO_OBJECT));
    if (starts) doubt_content(m, *result, "unsupported: the result of llvm.invariant.start");
    if (pointer.state != LANE_DEFINED || !pointer_is_within(m, pointer, 0)) return true;
    uint64_t room = object_at(m, pointer.object)->object.size - pointer_offset(m, pointer);
    uint64_t size = bits_clamped(call->arguments[last - 1].lanes[0].bits);
    if (!starts) end_invariant(m, pointer);
    return !starts || make_touch(m, touch_of(m, pointer, size < room ? size : room, TOUCH_INVARIANT));
}

/* clang-format off */
static const Model intrinsic_models[INTRINSIC_COUNT] = {
    [INTRINSIC_ASSUME] = perform_assume, [INTRINSIC_TRAP] = perform_trap, [INTRINSIC_UBSANTRAP] = perform_trap,
    [INTRINSIC_DONOTHING] = perform_nothing, [INTRINSIC_PREFETCH] = perform_nothing,
    [INTRINSIC_SIDEEFFECT] = perform_side_effect,
    [INTRINSIC_LIFETIME_START] = perform_lifetime, [INTRINSIC_LIFETIME_END] = perform_lifetime,
    [INTRINSIC_MEMCPY] = perform_copy, [INTRINSIC_MEMCPY_INLINE] = perform_copy, [INTRINSIC_MEMMOVE] = perform_copy,
    [INTRINSIC_MEMSET] = perform_fill, [INTRINSIC_MEMSET_INLINE] = perform_fill,
    [INTRINSIC_MASKED_LOAD] = perform_masked, [INTRINSIC_MASKED_STORE] = perform_masked,
    [INTRINSIC_MASKED_GATHER] = perform_masked, [INTRINSIC_MASKED_SCATTER] = perform_masked,
    [INTRINSIC_MASKED_EXPANDLOAD] = perform_masked, [INTRINSIC_MASKED_COMPRESSSTORE] = perform_masked,
    [INTRINSIC_INVARIANT_START] = perform_invariant, [INTRINSIC_INVARIANT_END] = perform_invariant,
    [INTRINSIC_LAUNDER_INVARIANT_GROUP] = perform_operand, [INTRINSIC_STRIP_INVARIANT_GROUP] = perform_operand,
    [INTRINSIC_THREADLOCAL_ADDRESS] = perform_operand, [INTRINSIC_NOALIAS_SCOPE_DECL] = perform_scopes,
    [INTRINSIC_VA_START] = perform_va_list, [INTRINSIC_VA_END] = perform_va_list, [INTRINSIC_VA_COPY] = perform_va_list,
    [INTRINSIC_OBJECTSIZE] = perform_object_size, [INTRINSIC_EH_TYPEID_FOR] = perform_type_id,
    [INTRINSIC_GUARD] = perform_guard, [INTRINSIC_WIDENABLE_CONDITION] = perform_either,
};

static const Model library_models[LIBRARY_COUNT] = {
    [LIBRARY_MATH] = perform_math,
    [LIBRARY_MEMCPY] = perform_copy, [LIBRARY_MEMMOVE] = perform_copy, [LIBRARY_MEMPCPY] = perform_copy,
    [LIBRARY_MEMSET] = perform_fill, [LIBRARY_BZERO] = perform_fill,
    [LIBRARY_MEMCMP] = perform_compare, [LIBRARY_BCMP] = perform_compare, [LIBRARY_STRCMP] = perform_compare,
    [LIBRARY_STRNCMP] = perform_compare,
    [LIBRARY_MEMCHR] = perform_search, [LIBRARY_STRCHR] = perform_search, [LIBRARY_STRLEN] = perform_search,
    [LIBRARY_STRNLEN] = perform_search, [LIBRARY_WCSLEN] = perform_search,
    [LIBRARY_ABS] = perform_integer, [LIBRARY_FFS] = perform_integer, [LIBRARY_ISDIGIT] = perform_integer,
    [LIBRARY_ISASCII] = perform_integer, [LIBRARY_TOASCII] = perform_integer,
};
/* clang-format on */

Model find_model(const Call *call) {
    if (call->intrinsic)
        return intrinsic_is_pure(call->intrinsic) ? perform_pure : intrinsic_models[call->intrinsic];
    return is_heap_call(call) ? perform_heap : library_models[call->library];
}

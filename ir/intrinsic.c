#include "ir/intrinsic.h"

#include <ctype.h>

typedef struct {
    const char *spelling;
    Intrinsic intrinsic;
} IntrinsicName;

#define AS_NAME(name, spelling) {spelling, INTRINSIC_##name},
static const IntrinsicName names[] = {IR_INTRINSICS(AS_NAME)};

/* These, and no others, were once spelled with "experimental." in front. */
static bool was_experimental(Intrinsic intrinsic) {
    return intrinsic >= INTRINSIC_REDUCE_ADD && intrinsic <= INTRINSIC_STEPVECTOR &&
           intrinsic != INTRINSIC_VECTOR_SPLICE_LEFT && intrinsic != INTRINSIC_VECTOR_SPLICE_RIGHT;
}

/* clang-format off */
static const char *const signatures[INTRINSIC_COUNT] = {
    [INTRINSIC_ABS] = "=:I!b", [INTRINSIC_CTLZ] = "=:I!b", [INTRINSIC_CTTZ] = "=:I!b",
    [INTRINSIC_SMAX] = "=:I=", [INTRINSIC_SMIN] = "=:I=", [INTRINSIC_UMAX] = "=:I=", [INTRINSIC_UMIN] = "=:I=",
    [INTRINSIC_SCMP] = "I:I=", [INTRINSIC_UCMP] = "I:I=",
    [INTRINSIC_BSWAP] = "=:I", [INTRINSIC_BITREVERSE] = "=:I", [INTRINSIC_CTPOP] = "=:I",
    [INTRINSIC_FSHL] = "=:I==", [INTRINSIC_FSHR] = "=:I==", [INTRINSIC_CLMUL] = "=:I=",
    [INTRINSIC_SADD_OVERFLOW] = "o:I=", [INTRINSIC_UADD_OVERFLOW] = "o:I=", [INTRINSIC_SSUB_OVERFLOW] = "o:I=",
    [INTRINSIC_USUB_OVERFLOW] = "o:I=", [INTRINSIC_SMUL_OVERFLOW] = "o:I=", [INTRINSIC_UMUL_OVERFLOW] = "o:I=",
    [INTRINSIC_SADD_SAT] = "=:I=", [INTRINSIC_UADD_SAT] = "=:I=", [INTRINSIC_SSUB_SAT] = "=:I=",
    [INTRINSIC_USUB_SAT] = "=:I=", [INTRINSIC_SSHL_SAT] = "=:I=", [INTRINSIC_USHL_SAT] = "=:I=",
    [INTRINSIC_SMUL_FIX] = "=:I=!w", [INTRINSIC_UMUL_FIX] = "=:I=!w",
    [INTRINSIC_SMUL_FIX_SAT] = "=:I=!w", [INTRINSIC_UMUL_FIX_SAT] = "=:I=!w",
    [INTRINSIC_REDUCE_ADD] = "e:W", [INTRINSIC_REDUCE_MUL] = "e:W", [INTRINSIC_REDUCE_AND] = "e:W",
    [INTRINSIC_REDUCE_OR] = "e:W", [INTRINSIC_REDUCE_XOR] = "e:W", [INTRINSIC_REDUCE_SMAX] = "e:W",
    [INTRINSIC_REDUCE_SMIN] = "e:W", [INTRINSIC_REDUCE_UMAX] = "e:W", [INTRINSIC_REDUCE_UMIN] = "e:W",
    [INTRINSIC_VECTOR_INSERT] = "=:VV!l", [INTRINSIC_VECTOR_EXTRACT] = "V:V!l", [INTRINSIC_VECTOR_REVERSE] = "=:V",
    [INTRINSIC_VECTOR_SPLICE] = "=:V=!w", [INTRINSIC_VECTOR_SPLICE_LEFT] = "=:V=!w",
    [INTRINSIC_VECTOR_SPLICE_RIGHT] = "=:V=!w",
    [INTRINSIC_VECTOR_INTERLEAVE2] = "V:V=", [INTRINSIC_VECTOR_DEINTERLEAVE2] = "A:V",
    [INTRINSIC_STEPVECTOR] = "W:", [INTRINSIC_ACTIVE_LANE_MASK] = "W:N=", [INTRINSIC_CTTZ_ELTS] = "N:W!b",
    [INTRINSIC_ASSUME] = "v:b", [INTRINSIC_EXPECT] = "=:I=", [INTRINSIC_EXPECT_WITH_PROBABILITY] = "=:I=!d",
    [INTRINSIC_SSA_COPY] = "=:A", [INTRINSIC_IS_CONSTANT] = "b:A",
    [INTRINSIC_DONOTHING] = "v:", [INTRINSIC_SIDEEFFECT] = "v:", [INTRINSIC_TRAP] = "v:", [INTRINSIC_UBSANTRAP] = "v:!c",
    [INTRINSIC_ALLOW_UBSAN_CHECK] = "b:!c", [INTRINSIC_ALLOW_RUNTIME_CHECK] = "b:m",
    [INTRINSIC_PTRMASK] = "=:AI", [INTRINSIC_LIFETIME_START] = "v:P", [INTRINSIC_LIFETIME_END] = "v:P",
    [INTRINSIC_MEMCPY] = "v:PPN!b", [INTRINSIC_MEMCPY_INLINE] = "v:PPN!b", [INTRINSIC_MEMMOVE] = "v:PPN!b",
    [INTRINSIC_MEMSET] = "v:PcN!b", [INTRINSIC_MEMSET_INLINE] = "v:PcN!b",
    [INTRINSIC_MASKED_LOAD] = "V:PWV", [INTRINSIC_MASKED_STORE] = "v:VPW", [INTRINSIC_MASKED_GATHER] = "V:VWV",
    [INTRINSIC_MASKED_SCATTER] = "v:VVW", [INTRINSIC_MASKED_EXPANDLOAD] = "V:PWV",
    [INTRINSIC_MASKED_COMPRESSSTORE] = "v:VPW", [INTRINSIC_INVARIANT_START] = "P:!lP",
    [INTRINSIC_INVARIANT_END] = "v:P!lP", [INTRINSIC_LAUNDER_INVARIANT_GROUP] = "=:P",
    [INTRINSIC_STRIP_INVARIANT_GROUP] = "=:P", [INTRINSIC_THREADLOCAL_ADDRESS] = "=:P",
    [INTRINSIC_NOALIAS_SCOPE_DECL] = "v:m", [INTRINSIC_VA_START] = "v:P", [INTRINSIC_VA_END] = "v:P",
    [INTRINSIC_VA_COPY] = "v:P=", [INTRINSIC_PREFETCH] = "v:P!w!w!w", [INTRINSIC_OBJECTSIZE] = "N:P!b!b!b",
    [INTRINSIC_VSCALE] = "N:", [INTRINSIC_EH_TYPEID_FOR] = "w:P", [INTRINSIC_GUARD] = "v:b.",
    [INTRINSIC_WIDENABLE_CONDITION] = "b:", [INTRINSIC_FABS] = "=:F", [INTRINSIC_CANONICALIZE] = "=:F",
    [INTRINSIC_SQRT] = "=:F", [INTRINSIC_ARITHMETIC_FENCE] = "=:F", [INTRINSIC_FLOOR] = "=:F",
    [INTRINSIC_CEIL] = "=:F", [INTRINSIC_FTRUNC] = "=:F", [INTRINSIC_RINT] = "=:F",
    [INTRINSIC_NEARBYINT] = "=:F", [INTRINSIC_ROUND] = "=:F", [INTRINSIC_ROUNDEVEN] = "=:F",
    [INTRINSIC_SIN] = "=:F", [INTRINSIC_COS] = "=:F", [INTRINSIC_TAN] = "=:F", [INTRINSIC_ASIN] = "=:F",
    [INTRINSIC_ACOS] = "=:F", [INTRINSIC_ATAN] = "=:F", [INTRINSIC_SINH] = "=:F", [INTRINSIC_COSH] = "=:F",
    [INTRINSIC_TANH] = "=:F", [INTRINSIC_EXP] = "=:F", [INTRINSIC_EXP2] = "=:F", [INTRINSIC_EXP10] = "=:F",
    [INTRINSIC_LOG] = "=:F", [INTRINSIC_LOG2] = "=:F", [INTRINSIC_LOG10] = "=:F", [INTRINSIC_COPYSIGN] = "=:F=",
    [INTRINSIC_MINNUM] = "=:F=", [INTRINSIC_MAXNUM] = "=:F=", [INTRINSIC_MINIMUM] = "=:F=",
    [INTRINSIC_MAXIMUM] = "=:F=", [INTRINSIC_MINIMUMNUM] = "=:F=", [INTRINSIC_MAXIMUMNUM] = "=:F=",
    [INTRINSIC_POW] = "=:F=", [INTRINSIC_ATAN2] = "=:F=", [INTRINSIC_FMA] = "=:F==",
    [INTRINSIC_FMULADD] = "=:F==", [INTRINSIC_IS_FPCLASS] = "I:F!w", [INTRINSIC_LROUND] = "I:F",
    [INTRINSIC_LLROUND] = "I:F", [INTRINSIC_LRINT] = "I:F", [INTRINSIC_LLRINT] = "I:F",
    [INTRINSIC_FPTOSI_SAT] = "I:F", [INTRINSIC_FPTOUI_SAT] = "I:F", [INTRINSIC_LDEXP] = "=:FI",
    [INTRINSIC_FREXP] = "A:F", [INTRINSIC_POWI] = "=:FN", [INTRINSIC_REDUCE_FADD] = "=:FG",
    [INTRINSIC_REDUCE_FMUL] = "=:FG", [INTRINSIC_REDUCE_FMAX] = "e:G", [INTRINSIC_REDUCE_FMIN] = "e:G",
    [INTRINSIC_REDUCE_FMAXIMUM] = "e:G", [INTRINSIC_REDUCE_FMINIMUM] = "e:G",
    [INTRINSIC_DBG_DECLARE] = "v:mmm", [INTRINSIC_DBG_VALUE] = "v:mmm", [INTRINSIC_DBG_ADDR] = "v:mmm",
    [INTRINSIC_DBG_ASSIGN] = "v:mmmmmm", [INTRINSIC_DBG_LABEL] = "v:m",
};
static const char *const older_signatures[INTRINSIC_COUNT] = {
    [INTRINSIC_LIFETIME_START] = "v:!lP", [INTRINSIC_LIFETIME_END] = "v:!lP",
    [INTRINSIC_MASKED_LOAD] = "V:P!wWV", [INTRINSIC_MASKED_STORE] = "v:VP!wW",
    [INTRINSIC_MASKED_GATHER] = "V:V!wWV", [INTRINSIC_MASKED_SCATTER] = "v:VV!wW",
    [INTRINSIC_OBJECTSIZE] = "N:P!b!b", [INTRINSIC_PREFETCH] = "v:P!w!w",
};
/* clang-format on */

const char *intrinsic_signature(Intrinsic intrinsic, uint32_t argument_count) {
    const char *older = older_signatures[intrinsic];
    uint32_t older_count = 0;
    for (const char *letter = older ? older + 2 : ""; *letter; letter++) older_count += *letter != '!';
    return older && older_count == argument_count ? older : signatures[intrinsic];
}

/* Tells ".p0.i64" from the rest of a longer name, such as ".element.unordered.atomic". */
static bool is_type_suffix(Str rest) {
    static const char *const before_number[] = {".", ".i", ".f", ".bf", ".ppcf", ".p", ".v", ".nxv", ".a"};
    for (size_t i = 0; i < COUNT_OF(before_number); i++) {
        Str start = str_of(before_number[i]);
        if (rest.size > start.size && str_starts_with(rest, start) && isdigit((uint8_t)rest.data[start.size]))
            return true;
    }
    return str_starts_with(rest, STR(".s_")) || str_starts_with(rest, STR(".sl_"));
}

static Intrinsic find_name(Str name) {
    for (size_t i = 0; name.size && i < COUNT_OF(names); i++) {
        if (names[i].spelling[0] != name.data[0]) continue;
        Str spelling = str_of(names[i].spelling);
        if (!str_starts_with(name, spelling)) continue;
        bool is_overloaded = strpbrk(signatures[names[i].intrinsic], "AFGINPVW") != NULL;
        if (name.size == spelling.size || (is_overloaded && is_type_suffix(str_after(name, spelling.size))))
            return names[i].intrinsic;
    }
    return INTRINSIC_OTHER;
}

Intrinsic intrinsic_named(Str function_name) {
    const Str prefix = STR("llvm."), old_prefix = STR("llvm.experimental.");
    if (!str_starts_with(function_name, prefix)) return INTRINSIC_NONE;
    if (str_starts_with(function_name, old_prefix)) {
        Intrinsic renamed = find_name(str_after(function_name, old_prefix.size));
        if (was_experimental(renamed)) return renamed;
    }
    return find_name(str_after(function_name, prefix.size));
}

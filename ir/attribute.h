/* ir/attribute.h: attributes of functions, parameters, results and calls. Groups (`#0`) are resolved, and
 * older spellings are read as today's: `nocapture` as `captures(none)`, and a function's `readonly`,
 * `argmemonly` and their kin as `memory(...)`. */
#pragma once

#include "base/bits.h"
#include "base/diag.h"
#include "ir/type.h"

/* clang-format off */
#define IR_ATTRIBUTES(X) /* name, spelling, what follows the spelling, where it may stand */ \
    X(ALIGN, "align", SYNTAX_ALIGN, ON_PARAMETER | ON_RESULT) \
    X(ALIGNSTACK, "alignstack", SYNTAX_NUMBER, ON_FUNCTION | ON_PARAMETER | ON_RESULT) \
    X(ALLOCALIGN, "allocalign", SYNTAX_NONE, ON_PARAMETER) \
    X(ALLOCKIND, "allockind", SYNTAX_ALLOCKIND, ON_FUNCTION) \
    X(ALLOCPTR, "allocptr", SYNTAX_NONE, ON_PARAMETER) \
    X(ALLOCSIZE, "allocsize", SYNTAX_ALLOCSIZE, ON_FUNCTION) \
    X(ALWAYSINLINE, "alwaysinline", SYNTAX_NONE, ON_FUNCTION) \
    X(BUILTIN, "builtin", SYNTAX_NONE, ON_FUNCTION) \
    X(BYREF, "byref", SYNTAX_TYPE, ON_PARAMETER) \
    X(BYVAL, "byval", SYNTAX_TYPE, ON_PARAMETER) \
    X(CAPTURES, "captures", SYNTAX_CAPTURES, ON_PARAMETER) \
    X(COLD, "cold", SYNTAX_NONE, ON_FUNCTION) \
    X(CONVERGENT, "convergent", SYNTAX_NONE, ON_FUNCTION) \
    X(CORO_ELIDE_SAFE, "coro_elide_safe", SYNTAX_NONE, ON_FUNCTION) \
    X(CORO_ONLY_DESTROY_WHEN_COMPLETE, "coro_only_destroy_when_complete", SYNTAX_NONE, ON_FUNCTION) \
    X(DEAD_ON_RETURN, "dead_on_return", SYNTAX_NONE, ON_PARAMETER) \
    X(DEAD_ON_UNWIND, "dead_on_unwind", SYNTAX_NONE, ON_PARAMETER) \
    X(DEREFERENCEABLE, "dereferenceable", SYNTAX_NUMBER, ON_PARAMETER | ON_RESULT) \
    X(DEREFERENCEABLE_OR_NULL, "dereferenceable_or_null", SYNTAX_NUMBER, ON_PARAMETER | ON_RESULT) \
    X(DISABLE_SANITIZER_INSTRUMENTATION, "disable_sanitizer_instrumentation", SYNTAX_NONE, ON_FUNCTION) \
    X(ELEMENTTYPE, "elementtype", SYNTAX_TYPE, ON_PARAMETER) \
    X(FN_RET_THUNK_EXTERN, "fn_ret_thunk_extern", SYNTAX_NONE, ON_FUNCTION) \
    X(HOT, "hot", SYNTAX_NONE, ON_FUNCTION) \
    X(HYBRID_PATCHABLE, "hybrid_patchable", SYNTAX_NONE, ON_FUNCTION) \
    X(IMMARG, "immarg", SYNTAX_NONE, ON_PARAMETER) \
    X(INALLOCA, "inalloca", SYNTAX_TYPE, ON_PARAMETER) \
    X(INITIALIZES, "initializes", SYNTAX_RANGES, ON_PARAMETER) \
    X(INLINEHINT, "inlinehint", SYNTAX_NONE, ON_FUNCTION) \
    X(INREG, "inreg", SYNTAX_NONE, ON_PARAMETER | ON_RESULT) \
    X(JUMPTABLE, "jumptable", SYNTAX_NONE, ON_FUNCTION) \
    X(MEMORY, "memory", SYNTAX_MEMORY, ON_FUNCTION) \
    X(MINSIZE, "minsize", SYNTAX_NONE, ON_FUNCTION) \
    X(MUSTPROGRESS, "mustprogress", SYNTAX_NONE, ON_FUNCTION) \
    X(NAKED, "naked", SYNTAX_NONE, ON_FUNCTION) \
    X(NEST, "nest", SYNTAX_NONE, ON_PARAMETER) \
    X(NOALIAS, "noalias", SYNTAX_NONE, ON_PARAMETER | ON_RESULT) \
    X(NOBUILTIN, "nobuiltin", SYNTAX_NONE, ON_FUNCTION) \
    X(NOCALLBACK, "nocallback", SYNTAX_NONE, ON_FUNCTION) \
    X(NOCF_CHECK, "nocf_check", SYNTAX_NONE, ON_FUNCTION) \
    X(NOCREATEUNDEFORPOISON, "nocreateundeforpoison", SYNTAX_NONE, ON_FUNCTION) \
    X(NODIVERGENCESOURCE, "nodivergencesource", SYNTAX_NONE, ON_FUNCTION) \
    X(NODUPLICATE, "noduplicate", SYNTAX_NONE, ON_FUNCTION) \
    X(NOEXT, "noext", SYNTAX_NONE, ON_PARAMETER | ON_RESULT) \
    X(NOFPCLASS, "nofpclass", SYNTAX_FPCLASS, ON_PARAMETER | ON_RESULT) \
    X(NOFREE, "nofree", SYNTAX_NONE, ON_FUNCTION | ON_PARAMETER) \
    X(NOIMPLICITFLOAT, "noimplicitfloat", SYNTAX_NONE, ON_FUNCTION) \
    X(NOINLINE, "noinline", SYNTAX_NONE, ON_FUNCTION) \
    X(NOMERGE, "nomerge", SYNTAX_NONE, ON_FUNCTION) \
    X(NONLAZYBIND, "nonlazybind", SYNTAX_NONE, ON_FUNCTION) \
    X(NONNULL, "nonnull", SYNTAX_NONE, ON_PARAMETER | ON_RESULT) \
    X(NOPROFILE, "noprofile", SYNTAX_NONE, ON_FUNCTION) \
    X(NORECURSE, "norecurse", SYNTAX_NONE, ON_FUNCTION) \
    X(NOREDZONE, "noredzone", SYNTAX_NONE, ON_FUNCTION) \
    X(NORETURN, "noreturn", SYNTAX_NONE, ON_FUNCTION) \
    X(NOSANITIZE_BOUNDS, "nosanitize_bounds", SYNTAX_NONE, ON_FUNCTION) \
    X(NOSANITIZE_COVERAGE, "nosanitize_coverage", SYNTAX_NONE, ON_FUNCTION) \
    X(NOSYNC, "nosync", SYNTAX_NONE, ON_FUNCTION) \
    X(NOUNDEF, "noundef", SYNTAX_NONE, ON_PARAMETER | ON_RESULT) \
    X(NOUNWIND, "nounwind", SYNTAX_NONE, ON_FUNCTION) \
    X(NULL_POINTER_IS_VALID, "null_pointer_is_valid", SYNTAX_NONE, ON_FUNCTION) \
    X(OPTDEBUG, "optdebug", SYNTAX_NONE, ON_FUNCTION) \
    X(OPTFORFUZZING, "optforfuzzing", SYNTAX_NONE, ON_FUNCTION) \
    X(OPTNONE, "optnone", SYNTAX_NONE, ON_FUNCTION) \
    X(OPTSIZE, "optsize", SYNTAX_NONE, ON_FUNCTION) \
    X(PREALLOCATED, "preallocated", SYNTAX_TYPE, ON_FUNCTION | ON_PARAMETER) \
    X(PRESPLITCOROUTINE, "presplitcoroutine", SYNTAX_NONE, ON_FUNCTION) \
    X(RANGE, "range", SYNTAX_RANGE, ON_PARAMETER | ON_RESULT) \
    X(READNONE, "readnone", SYNTAX_NONE, ON_PARAMETER) \
    X(READONLY, "readonly", SYNTAX_NONE, ON_PARAMETER) \
    X(RETURNED, "returned", SYNTAX_NONE, ON_PARAMETER) \
    X(RETURNS_TWICE, "returns_twice", SYNTAX_NONE, ON_FUNCTION) \
    X(SAFESTACK, "safestack", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_ADDRESS, "sanitize_address", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_ALLOC_TOKEN, "sanitize_alloc_token", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_HWADDRESS, "sanitize_hwaddress", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_MEMORY, "sanitize_memory", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_MEMTAG, "sanitize_memtag", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_NUMERICAL_STABILITY, "sanitize_numerical_stability", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_REALTIME, "sanitize_realtime", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_REALTIME_BLOCKING, "sanitize_realtime_blocking", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_THREAD, "sanitize_thread", SYNTAX_NONE, ON_FUNCTION) \
    X(SANITIZE_TYPE, "sanitize_type", SYNTAX_NONE, ON_FUNCTION) \
    X(SHADOWCALLSTACK, "shadowcallstack", SYNTAX_NONE, ON_FUNCTION) \
    X(SIGNEXT, "signext", SYNTAX_NONE, ON_PARAMETER | ON_RESULT) \
    X(SKIPPROFILE, "skipprofile", SYNTAX_NONE, ON_FUNCTION) \
    X(SPECULATABLE, "speculatable", SYNTAX_NONE, ON_FUNCTION) \
    X(SPECULATIVE_LOAD_HARDENING, "speculative_load_hardening", SYNTAX_NONE, ON_FUNCTION) \
    X(SRET, "sret", SYNTAX_TYPE, ON_PARAMETER) \
    X(SSP, "ssp", SYNTAX_NONE, ON_FUNCTION) \
    X(SSPREQ, "sspreq", SYNTAX_NONE, ON_FUNCTION) \
    X(SSPSTRONG, "sspstrong", SYNTAX_NONE, ON_FUNCTION) \
    X(STRICTFP, "strictfp", SYNTAX_NONE, ON_FUNCTION) \
    X(SWIFTASYNC, "swiftasync", SYNTAX_NONE, ON_PARAMETER) \
    X(SWIFTERROR, "swifterror", SYNTAX_NONE, ON_PARAMETER) \
    X(SWIFTSELF, "swiftself", SYNTAX_NONE, ON_PARAMETER) \
    X(UWTABLE, "uwtable", SYNTAX_UWTABLE, ON_FUNCTION) \
    X(VSCALE_RANGE, "vscale_range", SYNTAX_VSCALE, ON_FUNCTION) \
    X(WILLRETURN, "willreturn", SYNTAX_NONE, ON_FUNCTION) \
    X(WRITABLE, "writable", SYNTAX_NONE, ON_PARAMETER) \
    X(WRITEONLY, "writeonly", SYNTAX_NONE, ON_PARAMETER) \
    X(ZEROEXT, "zeroext", SYNTAX_NONE, ON_PARAMETER | ON_RESULT)

#define AS_KIND(name, spelling, syntax, places) ATTR_##name,
typedef enum { IR_ATTRIBUTES(AS_KIND) ATTR_STRING, ATTR_COUNT } AttrKind;
#undef AS_KIND
/* clang-format on */

typedef enum { ACCESS_NONE = 0, ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_READ_WRITE = 3 } Access;

typedef enum {
    MEMORY_ARGUMENTS,
    MEMORY_INACCESSIBLE,
    MEMORY_ERRNO,
    MEMORY_OTHER,
    MEMORY_TARGET0,
    MEMORY_TARGET1,
    MEMORY_KIND_COUNT
} MemoryKind;

/* Each wider component includes the narrower one's bit. */
typedef enum {
    CAPTURES_NONE = 0,
    CAPTURES_ADDRESS_IS_NULL = 1,
    CAPTURES_ADDRESS = 3,
    CAPTURES_READ_PROVENANCE = 4,
    CAPTURES_PROVENANCE = 12,
    CAPTURES_ALL = 15
} Captures;

/* [low, high), which may wrap. */
typedef struct {
    Bits low, high;
} Range;

typedef struct {
    AttrKind kind;
    Location where;
    uint64_t number;   /* bytes, a mask, the first of two numbers; see attr_access and attr_captures */
    uint64_t second;   /* of allocsize and vscale_range; UINT64_MAX if absent */
    const Type *type;  /* of byval, sret and their kin */
    VEC(Range) ranges; /* one for range, several for initializes */
    Str key, value;    /* of a string attribute */
} Attr;

/* In order of kind, then of key, with at most one of each. Copies share their items. */
typedef VEC(Attr) AttrSet;

typedef enum {
    SYNTAX_NONE,
    SYNTAX_ALIGN,
    SYNTAX_NUMBER,
    SYNTAX_TYPE,
    SYNTAX_ALLOCKIND,
    SYNTAX_ALLOCSIZE,
    SYNTAX_CAPTURES,
    SYNTAX_FPCLASS,
    SYNTAX_MEMORY,
    SYNTAX_RANGE,
    SYNTAX_RANGES,
    SYNTAX_UWTABLE,
    SYNTAX_VSCALE,
    SYNTAX_STRING,
} AttrSyntax;

typedef enum { ON_FUNCTION = 1, ON_PARAMETER = 2, ON_RESULT = 4 } AttrPlace;

/* The `number` of uwtable. */
enum { UWTABLE_SYNC = 1, UWTABLE_ASYNC = 2 };

AttrSyntax attr_syntax(AttrKind kind);
bool attr_may_stand(AttrKind kind, AttrPlace place);
/* Adds `attr`, or replaces the one of its kind and key. Copies of the set stay as they were. */
void attrs_put(Arena *arena, AttrSet *set, Attr attr);
void attrs_remove(Arena *arena, AttrSet *set, AttrKind kind);
/* Both sets in one, where `b` has the last word. It may share the items of either. */
AttrSet attrs_merged(Arena *arena, AttrSet a, AttrSet b);
/* The same as attrs_put, for a set whose items no copy shares. */
void attrs_put_in_place(Arena *arena, AttrSet *set, Attr attr);

const char *attr_spelling(AttrKind kind);
/* NULL if absent. */
const Attr *attrs_find(const AttrSet *set, AttrKind kind);
const Attr *attrs_find_string(const AttrSet *set, Str key);
static inline bool attrs_have(const AttrSet *set, AttrKind kind) { return attrs_find(set, kind) != NULL; }
/* Whether two attributes, of any modules, say the same. */
bool attrs_match(const Attr *a, const Attr *b);

/* Masks for the `number` of memory, which has two bits for each kind. */
static inline uint64_t memory_of_kind(MemoryKind kind) { return (uint64_t)ACCESS_READ_WRITE << 2 * kind; }
static inline uint64_t memory_everywhere(Access access) {
    return ((UINT64_C(1) << 2 * MEMORY_KIND_COUNT) - 1) / ACCESS_READ_WRITE * access;
}

static inline Access attr_access(const Attr *memory, MemoryKind kind) {
    return (Access)(memory->number >> 2 * kind & 3);
}
static inline Captures attr_captures(const Attr *captures, bool by_return) {
    return (Captures)(captures->number >> (by_return ? 4 : 0) & 15);
}
/* Whether it speaks of a GPU's launch, or of what a function and its callees do not ask of that. Those of a
 * kernel hold in all that it calls. */
bool attr_describes_launch(const Attr *attr);

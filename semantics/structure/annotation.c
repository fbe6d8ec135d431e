#include "semantics/structure/annotation.h"

/* clang-format off */
static const Role attr_roles[ATTR_COUNT] = {
    [ATTR_ALWAYSINLINE] = ROLE_HINT, [ATTR_COLD] = ROLE_HINT, [ATTR_ELEMENTTYPE] = ROLE_SETTING,
    [ATTR_HOT] = ROLE_HINT, [ATTR_IMMARG] = ROLE_HINT, [ATTR_INLINEHINT] = ROLE_HINT,
    [ATTR_MINSIZE] = ROLE_HINT, [ATTR_NOINLINE] = ROLE_HINT, [ATTR_NOMERGE] = ROLE_HINT,
    [ATTR_NONLAZYBIND] = ROLE_HINT, [ATTR_NOPROFILE] = ROLE_HINT, [ATTR_OPTDEBUG] = ROLE_HINT,
    [ATTR_OPTFORFUZZING] = ROLE_HINT, [ATTR_OPTNONE] = ROLE_HINT, [ATTR_OPTSIZE] = ROLE_HINT,
    [ATTR_SKIPPROFILE] = ROLE_HINT, [ATTR_SSP] = ROLE_HINT, [ATTR_SSPREQ] = ROLE_HINT,
    [ATTR_SSPSTRONG] = ROLE_HINT, [ATTR_UWTABLE] = ROLE_HINT,

    [ATTR_ALIGNSTACK] = ROLE_SETTING, [ATTR_BUILTIN] = ROLE_SETTING, [ATTR_CONVERGENT] = ROLE_SETTING,
    [ATTR_DISABLE_SANITIZER_INSTRUMENTATION] = ROLE_SETTING, [ATTR_FN_RET_THUNK_EXTERN] = ROLE_SETTING,
    [ATTR_HYBRID_PATCHABLE] = ROLE_SETTING, [ATTR_INREG] = ROLE_SETTING, [ATTR_JUMPTABLE] = ROLE_SETTING,
    [ATTR_NEST] = ROLE_SETTING, [ATTR_NOBUILTIN] = ROLE_SETTING, [ATTR_NOCF_CHECK] = ROLE_SETTING,
    [ATTR_NODUPLICATE] = ROLE_SETTING, [ATTR_NOEXT] = ROLE_SETTING, [ATTR_NOIMPLICITFLOAT] = ROLE_SETTING,
    [ATTR_NOREDZONE] = ROLE_SETTING, [ATTR_NOSANITIZE_BOUNDS] = ROLE_SETTING,
    [ATTR_NOSANITIZE_COVERAGE] = ROLE_SETTING, [ATTR_SAFESTACK] = ROLE_SETTING,
    [ATTR_SANITIZE_ADDRESS] = ROLE_SETTING, [ATTR_SANITIZE_ALLOC_TOKEN] = ROLE_SETTING,
    [ATTR_SANITIZE_HWADDRESS] = ROLE_SETTING, [ATTR_SANITIZE_MEMORY] = ROLE_SETTING,
    [ATTR_SANITIZE_MEMTAG] = ROLE_SETTING, [ATTR_SANITIZE_NUMERICAL_STABILITY] = ROLE_SETTING,
    [ATTR_SANITIZE_REALTIME] = ROLE_SETTING, [ATTR_SANITIZE_REALTIME_BLOCKING] = ROLE_SETTING,
    [ATTR_SANITIZE_THREAD] = ROLE_SETTING, [ATTR_SANITIZE_TYPE] = ROLE_SETTING,
    [ATTR_SHADOWCALLSTACK] = ROLE_SETTING, [ATTR_SIGNEXT] = ROLE_SETTING,
    [ATTR_SPECULATIVE_LOAD_HARDENING] = ROLE_SETTING, [ATTR_STRICTFP] = ROLE_SETTING,
    [ATTR_SWIFTASYNC] = ROLE_SETTING, [ATTR_SWIFTSELF] = ROLE_SETTING, [ATTR_VSCALE_RANGE] = ROLE_SETTING,
    [ATTR_ZEROEXT] = ROLE_SETTING,

    [ATTR_ALLOCALIGN] = ROLE_SETTING, [ATTR_ALLOCKIND] = ROLE_SETTING, [ATTR_ALLOCPTR] = ROLE_SETTING,
    [ATTR_ALLOCSIZE] = ROLE_SETTING, [ATTR_BYREF] = ROLE_SETTING, [ATTR_BYVAL] = ROLE_SETTING,
    [ATTR_NULL_POINTER_IS_VALID] = ROLE_SETTING, [ATTR_SRET] = ROLE_SETTING,

    [ATTR_CORO_ELIDE_SAFE] = ROLE_MEANING, [ATTR_CORO_ONLY_DESTROY_WHEN_COMPLETE] = ROLE_MEANING,
    [ATTR_INALLOCA] = ROLE_MEANING, [ATTR_NAKED] = ROLE_MEANING, [ATTR_PREALLOCATED] = ROLE_MEANING,
    [ATTR_PRESPLITCOROUTINE] = ROLE_MEANING, [ATTR_RETURNS_TWICE] = ROLE_MEANING, [ATTR_SWIFTERROR] = ROLE_MEANING,

    [ATTR_ALIGN] = ROLE_MODELLED_PROMISE, [ATTR_DEREFERENCEABLE] = ROLE_MODELLED_PROMISE,
    [ATTR_DEREFERENCEABLE_OR_NULL] = ROLE_MODELLED_PROMISE, [ATTR_NONNULL] = ROLE_MODELLED_PROMISE,
    [ATTR_NORETURN] = ROLE_MODELLED_PROMISE, [ATTR_NOUNDEF] = ROLE_MODELLED_PROMISE,
    [ATTR_RANGE] = ROLE_MODELLED_PROMISE, [ATTR_WILLRETURN] = ROLE_MODELLED_PROMISE,
    [ATTR_NOFPCLASS] = ROLE_MODELLED_PROMISE,

    [ATTR_CAPTURES] = ROLE_MODELLED_PROMISE, [ATTR_DEAD_ON_RETURN] = ROLE_MODELLED_PROMISE,
    [ATTR_DEAD_ON_UNWIND] = ROLE_MODELLED_PROMISE, [ATTR_INITIALIZES] = ROLE_MODELLED_PROMISE,
    [ATTR_MEMORY] = ROLE_MODELLED_PROMISE, [ATTR_MUSTPROGRESS] = ROLE_MODELLED_PROMISE,
    [ATTR_NOALIAS] = ROLE_MODELLED_PROMISE, [ATTR_NOCALLBACK] = ROLE_MODELLED_PROMISE,
    [ATTR_NOFREE] = ROLE_MODELLED_PROMISE, [ATTR_NORECURSE] = ROLE_MODELLED_PROMISE,
    [ATTR_NOSYNC] = ROLE_MODELLED_PROMISE, [ATTR_NOUNWIND] = ROLE_MODELLED_PROMISE,
    [ATTR_READNONE] = ROLE_MODELLED_PROMISE, [ATTR_READONLY] = ROLE_MODELLED_PROMISE,
    [ATTR_RETURNED] = ROLE_MODELLED_PROMISE, [ATTR_WRITABLE] = ROLE_MODELLED_PROMISE,
    [ATTR_WRITEONLY] = ROLE_MODELLED_PROMISE,

    [ATTR_NOCREATEUNDEFORPOISON] = ROLE_OTHER_PROMISE, [ATTR_NODIVERGENCESOURCE] = ROLE_OTHER_PROMISE,
    [ATTR_SPECULATABLE] = ROLE_OTHER_PROMISE,
};

typedef struct {
    const char *name;
    Role role;
} NamedRole;

/* Any other string attribute is a setting. */
static const NamedRole string_roles[] = {
    {"frame-pointer", ROLE_HINT}, {"min-legal-vector-width", ROLE_HINT}, {"no-jump-tables", ROLE_HINT},
    {"probe-stack", ROLE_HINT}, {"stack-protector-buffer-size", ROLE_HINT}, {"tune-cpu", ROLE_HINT},
    {"null-pointer-is-valid", ROLE_MEANING}, {"target-cpu", ROLE_PROCESSOR}, {"target-features", ROLE_PROCESSOR},
};

static const NamedRole metadata_roles[] = {
    {"DIAssignID", ROLE_HINT}, {"annotation", ROLE_HINT}, {"callsite", ROLE_HINT}, {"dbg", ROLE_HINT},
    {"heapallocsite", ROLE_HINT}, {"irr_loop", ROLE_HINT}, {"make.implicit", ROLE_HINT},
    {"memprof", ROLE_HINT}, {"nontemporal", ROLE_HINT}, {"nosanitize", ROLE_HINT}, {"prof", ROLE_HINT},
    {"section_prefix", ROLE_HINT}, {"srcloc", ROLE_HINT}, {"unpredictable", ROLE_HINT},
    {"kernel_arg_access_qual", ROLE_HINT}, {"kernel_arg_addr_space", ROLE_HINT}, {"kernel_arg_base_type", ROLE_HINT},
    {"kernel_arg_name", ROLE_HINT}, {"kernel_arg_type", ROLE_HINT}, {"kernel_arg_type_qual", ROLE_HINT},
    {"vec_type_hint", ROLE_HINT}, {"work_group_size_hint", ROLE_HINT}, {"reqd_work_group_size", ROLE_SETTING},

    {"align", ROLE_MODELLED_PROMISE}, {"dereferenceable", ROLE_MODELLED_PROMISE},
    {"dereferenceable_or_null", ROLE_MODELLED_PROMISE}, {"nonnull", ROLE_MODELLED_PROMISE},
    {"noundef", ROLE_MODELLED_PROMISE}, {"range", ROLE_MODELLED_PROMISE},

    {"alias.scope", ROLE_MODELLED_PROMISE}, {"callees", ROLE_MODELLED_PROMISE}, {"captures", ROLE_OTHER_PROMISE},
    {"fpmath", ROLE_OTHER_PROMISE}, {"invariant.group", ROLE_MODELLED_PROMISE},
    {"invariant.load", ROLE_MODELLED_PROMISE}, {"llvm.access.group", ROLE_OTHER_PROMISE},
    {"llvm.mem.parallel_loop_access", ROLE_OTHER_PROMISE}, {"noalias", ROLE_MODELLED_PROMISE},
    {"noalias.addrspace", ROLE_OTHER_PROMISE}, {"nofree", ROLE_OTHER_PROMISE}, {"tbaa", ROLE_MODELLED_PROMISE},
    {"tbaa.struct", ROLE_MODELLED_PROMISE}, {"amdgpu.no.fine.grained.memory", ROLE_OTHER_PROMISE},
    {"amdgpu.no.remote.memory", ROLE_OTHER_PROMISE}, {"mmra", ROLE_OTHER_PROMISE},
};
/* clang-format on */

static Role role_named(const NamedRole *rows, size_t count, Str name, Role otherwise) {
    for (size_t i = 0; i < count; i++)
        if (str_equal(name, str_of(rows[i].name))) return rows[i].role;
    return otherwise;
}

bool is_debug_call(const Instruction *inst) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    return intrinsic >= INTRINSIC_DBG_DECLARE && intrinsic <= INTRINSIC_DBG_ADDR;
}

Str attr_name(const Attr *attr) {
    return attr->kind == ATTR_STRING ? attr->key : str_of(attr_spelling(attr->kind));
}

Role attr_role(const Attr *attr) {
    if (attr->kind != ATTR_STRING) return attr_roles[attr->kind];
    return role_named(string_roles, COUNT_OF(string_roles), attr->key, ROLE_SETTING);
}

const Metadata *loop_property(const Metadata *loop, Str name) {
    if (!loop) return NULL;
    FOR_EACH (field, &loop->fields) {
        const Metadata *property = field->node;
        if (!property || property->kind != METADATA_TUPLE || !property->fields.count) continue;
        const Metadata *label = property->fields.items[0].node;
        if (label && label->kind == METADATA_STRING && str_equal(label->text, name)) return property;
    }
    return NULL;
}

Role attachment_role(const Attachment *attachment) {
    if (!str_equal(attachment->kind, STR("llvm.loop")))
        return role_named(metadata_roles, COUNT_OF(metadata_roles), attachment->kind, ROLE_UNLISTED);
    if (loop_property(attachment->node, STR("llvm.loop.parallel_accesses"))) return ROLE_OTHER_PROMISE;
    return loop_property(attachment->node, STR("llvm.loop.mustprogress")) ? ROLE_PROGRESS_PROMISE : ROLE_HINT;
}

static AttrSet alignment_of(Arena *arena, uint64_t align) {
    AttrSet set = {0};
    if (__builtin_popcountll(align) == 1)
        attrs_put_in_place(arena, &set, (Attr){.kind = ATTR_ALIGN, .number = align});
    return set;
}

AttrSet alignment_by_sret(Arena *arena, const Layout *layout, const AttrSet *argument) {
    const Attr *sret = attrs_find(argument, ATTR_SRET);
    bool implies = sret && sret->type && sret->type->is_sized && !attrs_have(argument, ATTR_ALIGN);
    return alignment_of(arena, implies ? layout_abi_align(layout, sret->type) : 0);
}

AttrSet alignment_by_allocalign(Arena *arena, const Instruction *call, uint32_t operand) {
    const Value *align = inst_operand(call, operand);
    bool implies = align->kind == VALUE_INTEGER && call->value.type->kind == TYPE_POINTER;
    return alignment_of(arena, implies ? bits_clamped(as_constant(align)->bits) : 0);
}

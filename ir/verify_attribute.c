/* Where attributes may stand, on which types, and with which others. */
#include "ir/verifier.h"

enum { MAX_PASSED_BYTES_LOG = 32, ALLOC_ACTIONS = 7, ALLOC_FREE = 4, ALLOC_CONTENTS = 24 };

/* clang-format off */
static const AttrKind rivals[][2] = {
    {ATTR_READNONE, ATTR_READONLY}, {ATTR_READNONE, ATTR_WRITEONLY}, {ATTR_READONLY, ATTR_WRITEONLY},
    {ATTR_WRITABLE, ATTR_READNONE}, {ATTR_WRITABLE, ATTR_READONLY}, {ATTR_INALLOCA, ATTR_READONLY},
    {ATTR_SRET, ATTR_RETURNED}, {ATTR_ZEROEXT, ATTR_SIGNEXT}, {ATTR_NOINLINE, ATTR_ALWAYSINLINE},
    {ATTR_OPTNONE, ATTR_OPTSIZE}, {ATTR_OPTNONE, ATTR_MINSIZE}, {ATTR_OPTNONE, ATTR_OPTDEBUG},
    {ATTR_OPTDEBUG, ATTR_OPTSIZE}, {ATTR_OPTDEBUG, ATTR_MINSIZE},
    {ATTR_SANITIZE_REALTIME, ATTR_SANITIZE_REALTIME_BLOCKING}};

/* Only one of these may say how an argument is passed, except that sret goes with inreg. */
static const bool is_way_of_passing[ATTR_COUNT] = {
    [ATTR_BYVAL] = true, [ATTR_BYREF] = true, [ATTR_INALLOCA] = true, [ATTR_PREALLOCATED] = true,
    [ATTR_SRET] = true, [ATTR_INREG] = true, [ATTR_NEST] = true};

static const bool is_for_one_parameter[ATTR_COUNT] = {
    [ATTR_NEST] = true, [ATTR_RETURNED] = true, [ATTR_SRET] = true, [ATTR_SWIFTSELF] = true,
    [ATTR_SWIFTASYNC] = true, [ATTR_SWIFTERROR] = true};

static const bool is_for_a_pointer[ATTR_COUNT] = {
    [ATTR_ALLOCPTR] = true, [ATTR_BYREF] = true, [ATTR_BYVAL] = true, [ATTR_CAPTURES] = true,
    [ATTR_DEAD_ON_RETURN] = true, [ATTR_DEAD_ON_UNWIND] = true, [ATTR_DEREFERENCEABLE] = true,
    [ATTR_DEREFERENCEABLE_OR_NULL] = true, [ATTR_ELEMENTTYPE] = true, [ATTR_INALLOCA] = true,
    [ATTR_INITIALIZES] = true, [ATTR_NEST] = true, [ATTR_NOALIAS] = true, [ATTR_NONNULL] = true,
    [ATTR_PREALLOCATED] = true, [ATTR_READNONE] = true, [ATTR_READONLY] = true, [ATTR_SRET] = true,
    [ATTR_SWIFTERROR] = true, [ATTR_WRITABLE] = true};
/* clang-format on */

/* A function or a call, and what its parameters have shown so far. */
typedef struct {
    const Function *function; /* the callee of a call, or NULL if that is not known */
    const Instruction *call;
    const Type *type;
    const AttrSet *attrs;
    bool seen[ATTR_COUNT];
} Site;

static bool fits_type(const Attr *attr, const Type *type) {
    switch (attr->kind) {
    case ATTR_ALIGN: return has_pointers(type);
    case ATTR_ALLOCALIGN:
    case ATTR_SIGNEXT:
    case ATTR_ZEROEXT: return type->kind == TYPE_INTEGER;
    case ATTR_RANGE: return type_is_integer_of(type_scalar(type), attr->ranges.items[0].low.width);
    case ATTR_NOFPCLASS: return is_made_of_floats(type);
    case ATTR_NOUNDEF: return type->kind != TYPE_VOID;
    default: return !is_for_a_pointer[attr->kind] || type->kind == TYPE_POINTER;
    }
}

static void verify_set(Verifier *v, const AttrSet *set, AttrPlace place, const Type *type) {
    if (!set->count) return;
    const Attr *present[ATTR_COUNT] = {0}, *passing = NULL;
    for (const Attr *attr = set->items; attr < set->items + set->count && attr->kind != ATTR_STRING; attr++) {
        const char *name = attr_spelling(attr->kind);
        v->where = attr->where;
        REQUIRE(v, attr_may_stand(attr->kind, place), "'%s' does not apply to a %s", name,
                place == ON_FUNCTION ? "function"
                : place == ON_RESULT ? "result"
                                     : "parameter");
        REQUIRE(v, !type || fits_type(attr, type), "'%s' does not apply to type %s", name,
                type_text(v, type));
        present[attr->kind] = attr;
        if (!is_way_of_passing[attr->kind]) continue;
        REQUIRE(v, !passing || (passing->kind == ATTR_INREG && attr->kind == ATTR_SRET),
                "'%s' does not go with '%s'", name, attr_spelling(passing->kind));
        passing = attr;
        if (!attr->type || attr->kind == ATTR_SRET) continue;
        REQUIRE(v,
                attr->type->is_sized &&
                    !(layout_alloc_size(&v->module->layout, attr->type) >> MAX_PASSED_BYTES_LOG),
                "'%s' needs a type with a size, below 4 GiB", name);
    }
    for (size_t i = 0; set->count > 1 && i < COUNT_OF(rivals); i++) {
        if (!present[rivals[i][0]] || !present[rivals[i][1]]) continue;
        v->where = present[rivals[i][0]]->where;
        reject(v, "'%s' does not go with '%s'", attr_spelling(rivals[i][0]), attr_spelling(rivals[i][1]));
    }
}

static bool may_be_returned_as(const Layout *layout, const Type *type, const Type *result) {
    return type == result || (type->kind == TYPE_VECTOR && result->kind == TYPE_VECTOR &&
                              type->is_scalable == result->is_scalable &&
                              layout_bit_size(layout, type) == layout_bit_size(layout, result));
}

static bool has_bundle(const Instruction *call, Str tag) {
    FOR_EACH (bundle, &call->call->bundles)
        if (str_equal(bundle->tag, tag)) return true;
    return false;
}

/* What an attribute asks of the argument that a call passes. */
static void verify_argument_attr(Verifier *v, const Instruction *call, const Attr *attr,
                                 const Value *passed) {
    if (attr->kind == ATTR_PREALLOCATED)
        REQUIRE(v, has_bundle(call, STR("preallocated")) == !(call->flags & FLAG_MUSTTAIL),
                "'preallocated' needs either its bundle or a musttail call");
    if (attr->kind == ATTR_SWIFTERROR)
        REQUIRE(v, !as_constant(passed), "'swifterror' needs an alloca or a parameter");
}

static void verify_parameter_attr(Verifier *v, const Site *site, const Attr *attr, uint32_t index,
                                  const Type *type) {
    bool is_intrinsic = site->function && site->function->intrinsic;
    bool is_extra = index >= site->type->members.count;
    switch (attr->kind) {
    case ATTR_RETURNED:
        REQUIRE(v, may_be_returned_as(&v->module->layout, type, site->type->element),
                "a 'returned' parameter must have the result's type");
        break;
    case ATTR_SRET:
        REQUIRE(v, index < 2 && index < site->type->members.count,
                "'sret' must be on the first or second parameter");
        REQUIRE(v, site->call || site->type->element->kind == TYPE_VOID,
                "a function with 'sret' must return void");
        break;
    case ATTR_INALLOCA:
        REQUIRE(v, index + 1 >= site->type->members.count, "'inalloca' must be on the last parameter");
        break;
    case ATTR_IMMARG: REQUIRE(v, is_intrinsic || is_extra, "'immarg' applies only to intrinsics"); break;
    case ATTR_ELEMENTTYPE:
        REQUIRE(v,
                site->call && (is_intrinsic || is_extra || call_callee(site->call)->kind == VALUE_INLINE_ASM),
                "'elementtype' applies only to calls of intrinsics and inline assembly");
        break;
    case ATTR_WRITABLE: {
        const Attr *memory = attrs_find(site->attrs, ATTR_MEMORY);
        REQUIRE(v, !memory || attr_access(memory, MEMORY_ARGUMENTS) & ACCESS_WRITE,
                "'writable' needs a 'memory' that may write arguments");
        break;
    }
    default: break;
    }
}

static bool is_integer_parameter(const Type *type, uint64_t index) {
    return index < type->members.count && type->members.items[index]->kind == TYPE_INTEGER;
}

static void verify_function_attr(Verifier *v, const Site *site, const Attr *attr) {
    uint64_t first = attr->number, second = attr->second;
    switch (attr->kind) {
    case ATTR_OPTNONE:
        REQUIRE(v, attrs_have(site->attrs, ATTR_NOINLINE), "'optnone' needs 'noinline'");
        break;
    case ATTR_JUMPTABLE:
        REQUIRE(v, !site->function || site->function->global.significance == ADDRESS_UNNAMED,
                "'jumptable' needs a function that is unnamed_addr");
        break;
    case ATTR_PREALLOCATED:
        REQUIRE(v, !site->call || (site->function && site->function->intrinsic),
                "a call can be 'preallocated' only if it is of llvm.call.preallocated.arg");
        break;
    case ATTR_BUILTIN: REQUIRE(v, site->call, "'builtin' applies only to calls"); break;
    case ATTR_SPECULATABLE:
        REQUIRE(v,
                site->function && (site->function->intrinsic ||
                                   attrs_have(&site->function->global.attrs, ATTR_SPECULATABLE)),
                "a call can be 'speculatable' only if its callee is");
        break;
    case ATTR_ALLOCSIZE:
        REQUIRE(v,
                is_integer_parameter(site->type, first) &&
                    (second == UINT64_MAX || (second != first && is_integer_parameter(site->type, second))),
                "'allocsize' must name different integer parameters");
        break;
    case ATTR_ALLOCKIND:
        REQUIRE(v,
                __builtin_popcountll(first & ALLOC_ACTIONS) == 1 &&
                    (first == ALLOC_FREE || !(first & ALLOC_FREE)) &&
                    (first & ALLOC_CONTENTS) != ALLOC_CONTENTS,
                "the kinds in this 'allockind' do not go together");
        break;
    case ATTR_VSCALE_RANGE:
        REQUIRE(v,
                __builtin_popcountll(first) == 1 && (second == UINT64_MAX || !second ||
                                                     (second >= first && __builtin_popcountll(second) == 1)),
                "'vscale_range' takes powers of two, the lesser first");
        break;
    default: break;
    }
}

void verify_variable_attrs(Verifier *v, const Global *variable) {
    FOR_EACH (attr, &variable->attrs) {
        v->where = attr->where;
        REQUIRE(v, attr->kind == ATTR_ALIGN || attr_may_stand(attr->kind, ON_FUNCTION),
                "'%s' does not apply to a variable", attr_spelling(attr->kind));
    }
    v->where = variable->value.where;
}

void verify_attrs(Verifier *v, const Function *function, const Instruction *call) {
    Location outer = v->where;
    Site site = {.function = function,
                 .call = call,
                 .type = call ? call->call->function_type : function->global.value_type,
                 .attrs = call ? &call->call->attrs : &function->global.attrs};
    verify_set(v, call ? &call->call->result_attrs : &function->result_attrs, ON_RESULT, site.type->element);
    for (uint32_t i = 0; i < (call ? call->call->argument_count : function->arguments.count); i++) {
        const AttrSet *set = call ? &call->call->argument_attrs[i] : &function->arguments.items[i]->attrs;
        const Type *type = call ? operand_type(call, i) : site.type->members.items[i];
        verify_set(v, set, ON_PARAMETER, type);
        FOR_EACH (attr, set) {
            v->where = attr->where;
            REQUIRE(v, !site.seen[attr->kind], "only one parameter can be '%s'", attr_spelling(attr->kind));
            site.seen[attr->kind] = is_for_one_parameter[attr->kind];
            verify_parameter_attr(v, &site, attr, i, type);
            if (call && i < site.type->members.count)
                verify_argument_attr(v, call, attr, inst_operand(call, i));
        }
    }
    verify_set(v, site.attrs, ON_FUNCTION, NULL);
    for (uint32_t i = 0; i < site.attrs->count && site.attrs->items[i].kind != ATTR_STRING; i++) {
        v->where = site.attrs->items[i].where;
        verify_function_attr(v, &site, &site.attrs->items[i]);
    }
    v->where = outer;
}

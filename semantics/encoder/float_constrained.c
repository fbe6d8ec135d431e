/* semantics/encoder/float_constrained.c: a constrained operation that need not keep its exceptions is a
 * closed call, and if it rounds to nearest, has the value of the plain one. */
#include "semantics/encoder/float.h"
#include "semantics/encoder/library.h"

#define PREFIX "llvm.experimental.constrained."

static Str metadata_text(const Instruction *inst, uint32_t index) {
    const Value *operand = inst_operand(inst, index);
    const Metadata *node = operand->kind == VALUE_METADATA ? ((const MetadataValue *)operand)->node : NULL;
    return node && node->kind == METADATA_STRING ? node->text : STR("");
}

static bool has_exceptions(const Instruction *inst, const char *behaviour) {
    uint32_t count = inst->call->argument_count;
    return count >= 2 && str_equal(metadata_text(inst, count - 1), str_of(behaviour));
}

/* Counts the arguments that come before those on the environment. 0 unless it rounds to nearest. */
static uint32_t count_if_nearest(const Instruction *inst) {
    uint32_t count = inst->call->argument_count - 1;
    Str rounding = metadata_text(inst, count - 1);
    if (!str_starts_with(rounding, STR("round."))) return count;
    return str_equal(rounding, STR("round.tonearest")) ? count - 1 : 0;
}

/* A letter for each operand and for the result: F floats, I integers. All have as many lanes. */
static bool has_kinds(const Instruction *inst, uint32_t count, const char *kinds) {
    const Type *result = inst->value.type;
    if (strlen(kinds) != count + 1) return false;
    for (uint32_t i = 0; i <= count; i++) {
        const Type *type = i < count ? inst_operand(inst, i)->type : result, *scalar = type_scalar(type);
        bool fits = kinds[i] == 'I' ? scalar->kind == TYPE_INTEGER : type_is_float(scalar);
        if (!fits || (kinds[i] == '=' && type != inst_operand(inst, 0)->type) ||
            (type->kind == TYPE_VECTOR) != (result->kind == TYPE_VECTOR) ||
            (type->kind == TYPE_VECTOR && type_part_count(type) != type_part_count(result)))
            return false;
    }
    return true;
}

typedef struct {
    const char *name, *kinds; /* "=" is the first operand's type */
    Opcode opcode;
    Intrinsic intrinsic;
} PlainForm;

/* clang-format off */
#define OPERATION(name, kinds, opcode) {name ".", kinds, OP_##opcode, INTRINSIC_NONE}
#define FUNCTION(name, kinds, intrinsic) {name ".", kinds, OP_CALL, INTRINSIC_##intrinsic}

static const PlainForm plain_forms[] = {
    OPERATION("fadd", "F==", FADD), OPERATION("fsub", "F==", FSUB), OPERATION("fmul", "F==", FMUL),
    OPERATION("fdiv", "F==", FDIV), OPERATION("frem", "F==", FREM), OPERATION("fptrunc", "FF", FPTRUNC),
    OPERATION("fpext", "FF", FPEXT), OPERATION("sitofp", "IF", SITOFP), OPERATION("uitofp", "IF", UITOFP),
    OPERATION("fptosi", "FI", FPTOSI), OPERATION("fptoui", "FI", FPTOUI), OPERATION("fcmp", "F=I", FCMP),
    OPERATION("fcmps", "F=I", FCMP),
    FUNCTION("fma", "F===", FMA), FUNCTION("fmuladd", "F===", FMULADD), FUNCTION("sqrt", "F=", SQRT),
    FUNCTION("floor", "F=", FLOOR), FUNCTION("ceil", "F=", CEIL), FUNCTION("trunc", "F=", FTRUNC),
    FUNCTION("round", "F=", ROUND), FUNCTION("roundeven", "F=", ROUNDEVEN), FUNCTION("rint", "F=", RINT),
    FUNCTION("nearbyint", "F=", NEARBYINT), FUNCTION("ldexp", "FI=", LDEXP),
    FUNCTION("minnum", "F==", MINNUM), FUNCTION("maxnum", "F==", MAXNUM),
    FUNCTION("minimum", "F==", MINIMUM), FUNCTION("maximum", "F==", MAXIMUM),
};
/* clang-format on */

static bool read_predicate(Instruction *plain, Str spelling) {
    for (plain->predicate = 0; plain->predicate < PREDICATE_TRUE; plain->predicate++)
        if (str_equal(spelling, str_of(predicate_spelling(plain->predicate))))
            return type_scalar(plain->value.type)->width == 1;
    return false;
}

static bool encode_plain_form(Encoder *e, const Call *call, const PlainForm *form, SymValue *result) {
    uint32_t count = count_if_nearest(call->inst);
    Instruction *plain = arena_copy(e->arena, call->inst, 1, sizeof *plain);
    if (!count || (form->opcode == OP_FCMP && !read_predicate(plain, metadata_text(plain, --count))) ||
        !has_kinds(plain, count, form->kinds))
        return false;
    plain->opcode = form->opcode;
    plain->call = arena_copy(e->arena, plain->call, 1, sizeof *plain->call);
    plain->call->argument_count = count;
    if (form->intrinsic)
        return encode_float_intrinsic(e, &(IntrinsicCall){plain, form->intrinsic, call->values}, result);
    plain->operands.count = count;
    *result = encode_float_operation(e, plain, (SymValue[]){call->values[0], call->values[count - 1]});
    return true;
}

bool is_constrained_operation(const Function *callee) {
    return callee && str_starts_with(callee->global.value.name, STR(PREFIX));
}

/* It reads the rounding mode and which traps are on. It may be dropped or merged, but not added. */
static SymValue call_as_closed(Encoder *e, const Call *call) {
    SymCall *closed = describe_call(e, call);
    closed->memory &= memory_everywhere(ACCESS_READ);
    closed->licences = MAY_READ_INACCESSIBLE;
    closed->is_closed = true;
    closed->may_stay = closed->may_unwind = false;
    return under_fast_math(e, call->inst, make_call(e, closed));
}

bool encode_constrained_call(Encoder *e, const Call *call, SymValue *result) {
    if (!is_constrained_operation(call->callee) || !(e->options->sweeps || library_calls_differ(e)))
        return false;
    bool may_trap = has_exceptions(call->inst, "fpexcept.maytrap"), is_plain = false;
    if (!may_trap && !has_exceptions(call->inst, "fpexcept.ignore")) return false;
    e->encoding->is_approximate = true; /* to the interpreter it is an unknown call */
    Str name = str_after(call->callee->global.value.name, STR(PREFIX).size);
    for (const PlainForm *form = plain_forms; form < plain_forms + COUNT_OF(plain_forms); form++)
        if (str_starts_with(name, str_of(form->name))) is_plain = encode_plain_form(e, call, form, result);
    if (is_plain && may_trap) call_as_closed(e, call);
    if (!is_plain) *result = call_as_closed(e, call);
    return true;
}

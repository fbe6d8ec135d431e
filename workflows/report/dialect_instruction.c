/* Alive2's instructions. Each function is called after the opcode and the flags have been read. */
#include "workflows/report/dialect.h"

typedef struct {
    Translator *t;
    Text *out;
    Str opcode;
    const char *name;  /* of the result with " = ", or "" */
    const char *flags; /* each with a space before it */
    const char *detail;
} Statement;

enum { MAX_INTRINSIC_OPERANDS = 4 };

static void add_operand(Text *out, const char *before, DialectOperand operand) {
    text_printf(out, "%s%s %s", before, operand.type, operand.value);
}

static void start(const Statement *s) {
    text_printf(s->out, "%s%.*s%s", s->name, STR_ARG(s->detail ? str_of(s->detail) : s->opcode), s->flags);
}

/* ".v4i32" for <4 x i32>. */
static const char *suffix_of(Arena *arena, const char *type) {
    static const char *const names[][2] = {{"half", "f16"},   {"bfloat", "bf16"}, {"float", "f32"},
                                           {"double", "f64"}, {"fp128", "f128"},  {"ptr", "p0"}};
    Str rest = str_of(type), count = STR("");
    if (type[0] == '<') {
        rest = (Str){type + 1, rest.size - 2};
        count = scan_take(&rest, ' ');
        scan_take(&rest, ' ');
    }
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (scan_is(rest, names[i][0])) rest = str_of(names[i][1]);
    return arena_printf(arena, ".%s%.*s%.*s", count.size ? "v" : "", STR_ARG(count), STR_ARG(rest));
}

static const char *element_of(Arena *arena, const char *vector) {
    const char *last = strrchr(vector, ' ');
    return last ? arena_printf(arena, "%.*s", (int)strlen(last) - 2, last + 1) : vector;
}

static const char *flags_of_lanes(Arena *arena, const char *type) {
    const char *last = type[0] == '<' ? strrchr(type, ' ') : NULL;
    return last ? arena_printf(arena, "%.*s i1>", (int)(last - type), type) : "i1";
}

static void binary(const Statement *s) {
    start(s);
    if (scan_ends(s->opcode, "cmp")) text_printf(s->out, " %s", dialect_word(s->t));
    DialectOperand left = dialect_operand(s->t, NULL);
    dialect_expect(s->t, ",");
    text_printf(s->out, " %s %s, %s", left.type, left.value, dialect_operand(s->t, &left).value);
    /* These say how Alive2 chose to compare two pointers. */
    if (lexeme_is_among(s->t->at + 1, "offsetonly use_provenance") && dialect_accept(s->t, ","))
        dialect_take(s->t);
}

/* Typed operands, and then any bare numbers and an alignment. */
static void listed(const Statement *s) {
    Translator *t = s->t;
    start(s);
    if (scan_is(s->opcode, "load")) {
        text_printf(s->out, " %s,", dialect_type(t));
        dialect_expect(t, ",");
    }
    if (scan_is(s->opcode, "ret") && dialect_accept(t, "void")) text_add(s->out, STR(" void"));
    for (const char *before = " "; !dialect_is_done(t); before = ", ") {
        if (dialect_at_type(t))
            add_operand(s->out, before, dialect_operand(t, NULL));
        else if (dialect_accept(t, "label"))
            text_printf(s->out, "%slabel %s", before, dialect_name(t->arena, dialect_take(t)));
        else if (dialect_accept(t, "align"))
            text_printf(s->out, "%salign %s", before, dialect_word(t));
        else if (scan_is_number(t->at->text))
            text_printf(s->out, "%s%s", before, dialect_word(t));
        if (dialect_accept(t, "[")) text_add(s->out, STR(" ["));
        if (!dialect_accept(t, ",")) break;
    }
}

static void phi(const Statement *s) {
    Translator *t = s->t;
    start(s);
    const Lexeme *type = t->at;
    text_printf(s->out, " %s", dialect_type(t));
    for (const char *before = " "; dialect_accept(t, "["); before = ", ") {
        dialect_value_attributes(t);
        const char *value = dialect_value(t, type);
        dialect_expect(t, ",");
        text_printf(s->out, "%s[ %s, %s ]", before, value, dialect_name(t->arena, dialect_take(t)));
        dialect_expect(t, "]");
        dialect_accept(t, ",");
    }
}

static void shuffle(const Statement *s) {
    Translator *t = s->t;
    start(s);
    add_operand(s->out, " ", dialect_operand(t, NULL));
    dialect_expect(t, ",");
    add_operand(s->out, ", ", dialect_operand(t, NULL));
    Text mask = {.arena = t->arena};
    uint32_t count = 0;
    for (; dialect_accept(t, ","); count++) {
        Str lane = dialect_take(t);
        text_printf(&mask, "%si32 %.*s", count ? ", " : "",
                    STR_ARG(scan_is(lane, "4294967295") ? STR("poison") : lane));
    }
    text_printf(s->out, ", <%u x i32> <%s>", count, text_str(&mask).data);
}

/* Each index comes with the bytes that it steps over. Those that are not 0 become a chain of steps. */
static void gep(const Statement *s) {
    Translator *t = s->t;
    DialectOperand base = dialect_operand(t, NULL);
    const char *step = NULL;
    while (dialect_accept(t, ",")) {
        Str size = dialect_take(t);
        dialect_expect(t, "x");
        DialectOperand index = dialect_operand(t, NULL);
        if (strcmp(index.value, "0") == 0) continue;
        if (step) {
            /* Without inbounds, nusw also holds of the sum of the offsets. */
            if (strstr(s->flags, "nusw") && !strstr(s->flags, "inbounds"))
                dialect_fail(t, "gep nusw with several indices");
            base.value = arena_printf(t->arena, "%%\"#step%u\"", t->name_count++);
            text_printf(s->out, "%s = %s ", base.value, step);
        }
        step = arena_printf(t->arena, "getelementptr%s [%.*s x i8], %s %s, %s %s", s->flags, STR_ARG(size),
                            base.type, base.value, index.type, index.value);
    }
    if (!step)
        step = arena_printf(t->arena, "getelementptr%s i8, %s %s, i64 0", s->flags, base.type, base.value);
    text_printf(s->out, "%s%s", s->name, step);
}

static void stack_slot(const Statement *s) {
    Translator *t = s->t;
    DialectOperand size = dialect_operand(t, NULL);
    text_printf(s->out, "%salloca [%s x i8]", s->name, size.value);
    if (dialect_accept(t, "x")) add_operand(s->out, ", ", dialect_operand(t, NULL));
    /* `dead` repeats that a start_lifetime follows. */
    while (dialect_accept(t, ",") && !dialect_accept(t, "dead")) {
        dialect_expect(t, "align");
        text_printf(s->out, ", align %s", dialect_word(t));
    }
}

static void call(const Statement *s) {
    Translator *t = s->t;
    Text of_result = {.arena = t->arena}, of_call = {.arena = t->arena}, arguments = {.arena = t->arena};
    const char *type = dialect_type(t);
    Str callee = dialect_take(t);
    if (scan_at(callee, 0) == '%') callee = str_of(dialect_name(t->arena, callee));
    dialect_expect(t, "(");
    while (!dialect_is_done(t) && !dialect_accept(t, ")")) {
        DialectOperand argument = dialect_operand(t, NULL);
        text_printf(&arguments, "%s%s%s %s", arguments.size ? ", " : "", argument.type, argument.attributes,
                    argument.value);
        dialect_accept(t, ",");
    }
    dialect_function_attributes(t, &of_result, &of_call);
    if (t->is_whole_pair) report_assume(t->remarks, "no call unwinds, as Alive2 takes it");
    text_printf(s->out, "%scall%s%s %s %.*s(%s)%s%s", s->name, s->flags, text_str(&of_result).data, type,
                STR_ARG(callee), text_str(&arguments).data, text_str(&of_call).data,
                t->is_whole_pair ? " nounwind" : "");
}

static void finish_intrinsic(const Statement *s, const char *name, const char *result, DialectOperand first) {
    Translator *t = s->t;
    Text arguments = {.arena = t->arena};
    add_operand(&arguments, "", first);
    const char *suffix = suffix_of(t->arena, first.type), *type = first.type;
    for (uint32_t count = 1; count < MAX_INTRINSIC_OPERANDS && dialect_accept(t, ","); count++) {
        DialectOperand next = dialect_operand(t, &first);
        if (scan_is_among(s->opcode, "abs ctlz cttz")) next.type = "i1";
        if (scan_is(s->opcode, "ldexp"))
            suffix = arena_printf(t->arena, "%s%s", suffix, suffix_of(t->arena, next.type));
        add_operand(&arguments, ", ", next);
    }
    if (!result && dialect_accept(t, "to")) result = dialect_type(t);
    if (result) suffix = arena_printf(t->arena, "%s%s", suffix_of(t->arena, result), suffix);
    if (scan_starts(s->opcode, "reduce_")) type = element_of(t->arena, type);
    if (scan_starts(s->opcode, "is.")) type = flags_of_lanes(t->arena, type);
    if (scan_ends(s->opcode, "_overflow"))
        type = arena_printf(t->arena, "{ %s, %s }", type, flags_of_lanes(t->arena, type));
    text_printf(s->out, "%scall%s %s @llvm.%s%s(%s)", s->name, s->flags, result ? result : type, name, suffix,
                arguments.data);
}

static void intrinsic(const Statement *s) {
    Translator *t = s->t;
    Text name = {.arena = t->arena};
    if (scan_starts(s->opcode, "reduce_")) text_add(&name, STR("vector."));
    for (size_t i = 0; i < s->opcode.size; i++) {
        if (scan_is(str_after(s->opcode, i), "_overflow")) text_add(&name, STR(".with"));
        text_add(&name, s->opcode.data[i] == '_' ? STR(".") : (Str){s->opcode.data + i, 1});
    }
    /* Older releases print the result's type for an overflow check, and none for its operands. */
    const char *result = NULL;
    DialectOperand model = {0};
    if (dialect_at_type(t) && lexeme_is(t->at, "{")) {
        const Lexeme *past = lexeme_past(t->at);
        model.printed_type = ++t->at;
        model.type = dialect_type(t);
        t->at = past;
    } else if (scan_ends(s->opcode, "cmp")) {
        result = dialect_type(t);
    }
    finish_intrinsic(s, s->detail ? s->detail : name.data, result,
                     dialect_operand(t, model.type ? &model : NULL));
}

static void cast(const Statement *s) {
    DialectOperand operand = dialect_operand(s->t, NULL);
    if (scan_is(s->opcode, "trunc") && dialect_is_done(s->t)) {
        finish_intrinsic(s, "trunc", NULL, operand);
        return;
    }
    start(s);
    dialect_expect(s->t, "to");
    text_printf(s->out, " %s %s to %s", operand.type, operand.value, dialect_type(s->t));
}

static void transfer(const Statement *s) {
    Translator *t = s->t;
    Text arguments = {.arena = t->arena};
    DialectOperand operand;
    do {
        operand = dialect_operand(t, NULL);
        text_printf(&arguments, "%s ", operand.type);
        if (dialect_accept(t, "align")) text_printf(&arguments, "align %s ", dialect_word(t));
        text_printf(&arguments, "%s, ", operand.value);
    } while (dialect_accept(t, ","));
    text_printf(s->out, "call void @llvm.%.*s.p0%s%s(%si1 false)", STR_ARG(s->opcode),
                scan_is(s->opcode, "memset") ? "" : ".p0", suffix_of(t->arena, operand.type), arguments.data);
}

static void lifetime(const Statement *s) {
    const char *pointer = dialect_operand(s->t, NULL).value;
    if (scan_is(s->opcode, "free") && !dialect_accept(s->t, "unconstrained"))
        dialect_fail(s->t, "free");
    else
        text_printf(s->out, "call void @llvm.lifetime.%s.p0(i64 -1, ptr %s)", s->detail, pointer);
}

static void assume(const Statement *s) {
    text_add(s->out, STR("call void @llvm.assume("));
    if (s->detail) text_printf(s->out, "i1 true) [\"%s\"(", s->detail);
    add_operand(s->out, "", dialect_operand(s->t, NULL));
    while (s->detail && dialect_accept(s->t, ",")) add_operand(s->out, ", ", dialect_operand(s->t, NULL));
    text_add(s->out, s->detail ? STR(")]") : STR(")"));
}

/* Alive2 makes an instruction of an attribute. It goes back on a call that gives its operand unchanged. */
static void promise(const Statement *s) {
    Translator *t = s->t;
    DialectOperand operand = dialect_operand(t, NULL);
    Text bounds = {.arena = t->arena}, attributes = {.arena = t->arena};
    bool is_range = scan_is(s->opcode, "!range");
    if (!is_range) text_printf(&attributes, " %.*s", STR_ARG(str_after(s->opcode, 1)));
    while (dialect_accept(t, ",")) {
        if (dialect_accept(t, "welldefined"))
            text_add(&attributes, STR(" noundef"));
        else if (is_range)
            add_operand(&bounds, bounds.size ? ", " : "", dialect_operand(t, NULL));
        else
            text_printf(&attributes, " %s", dialect_operand(t, NULL).value);
    }
    text_printf(s->out, "%scall%s %s ", s->name, text_str(&attributes).data, operand.type);
    if (is_range)
        text_printf(s->out, "@llvm.umax%s(%s %s, %s zeroinitializer), !range !{%s}",
                    suffix_of(t->arena, operand.type), operand.type, operand.value, operand.type,
                    text_str(&bounds).data);
    else
        text_printf(s->out, "@llvm.ptrmask.p0.i64(ptr %s, i64 -1)", operand.value);
}

static const struct {
    const char *opcodes;
    void (*translate)(const Statement *s);
    const char *detail; /* LLVM's name, where it is another */
} forms[] = {
    {"add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem icmp fcmp", binary,
     NULL},
    {"select freeze fneg load store ret br switch unreachable extractelement insertelement extractvalue "
     "insertvalue",
     listed, NULL},
    {"trunc zext sext bitcast fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr", cast,
     NULL},
    {"int2ptr", cast, "inttoptr"},
    {"phi", phi, NULL},
    {"shufflevector", shuffle, NULL},
    {"gep", gep, NULL},
    {"alloca", stack_slot, NULL},
    {"call", call, NULL},
    {"abs umax umin smax smin ctlz cttz ctpop bswap bitreverse fshl fshr ucmp scmp is.constant ptrmask "
     "sadd_sat "
     "uadd_sat ssub_sat usub_sat sshl_sat ushl_sat sadd_overflow uadd_overflow ssub_overflow usub_overflow "
     "smul_overflow umul_overflow smul_fix umul_fix smul_fix_sat umul_fix_sat reduce_add reduce_mul "
     "reduce_and "
     "reduce_or reduce_xor reduce_smax reduce_smin reduce_umax reduce_umin fabs copysign sqrt fma fmuladd "
     "ceil "
     "floor rint nearbyint round roundeven canonicalize is.fpclass lrint lround ldexp fptosi_sat fptoui_sat "
     "reduce_fmax reduce_fmin reduce_fmaximum reduce_fminimum",
     intrinsic, NULL},
    {"fmin", intrinsic, "minnum"},
    {"fmax", intrinsic, "maxnum"},
    {"fminimum", intrinsic, "minimum"},
    {"fmaximum", intrinsic, "maximum"},
    {"fminimumnum", intrinsic, "minimumnum"},
    {"fmaximumnum", intrinsic, "maximumnum"},
    {"memset memcpy memmove", transfer, NULL},
    {"start_lifetime", lifetime, "start"},
    {"end_lifetime free", lifetime, "end"},
    {"assume", assume, NULL},
    {"assume_welldefined", assume, "noundef"},
    {"assume_nonnull", assume, "nonnull"},
    {"assume_align", assume, "align"},
    {"assume_dereferenceable", assume, "dereferenceable"},
    {"!range !nonnull !align", promise, NULL},
};

/* instruction = [name "="] (opcode flags operands | type value) */
void dialect_instruction(Translator *t, Text *out) {
    Statement s = {.t = t, .out = out, .name = ""};
    if (lexeme_is(t->at + 1, "=")) {
        s.name = arena_printf(t->arena, "%s = ", dialect_name(t->arena, t->at->text));
        t->at += 2;
    }
    if (dialect_at_type(t)) {
        DialectOperand copied = dialect_operand(t, NULL);
        /* A case of a switch, or a value under a new name. */
        if (!s.name[0] && dialect_accept(t, ",") && dialect_accept(t, "label"))
            text_printf(out, "%s %s, label %s", copied.type, copied.value,
                        dialect_name(t->arena, dialect_take(t)));
        else
            text_printf(out, "%sselect i1 true, %s %s, %s poison", s.name, copied.type, copied.value,
                        copied.type);
        return;
    }
    if (dialect_accept(t, "tail")) text_printf(out, "%stail ", s.name), s.name = "";
    size_t form = 0;
    while (form < COUNT_OF(forms) && !lexeme_is_among(t->at, forms[form].opcodes)) form++;
    if (form == COUNT_OF(forms)) {
        dialect_fail(t, NULL);
        return;
    }
    s.opcode = dialect_take(t);
    Text flags = {.arena = t->arena};
    while (!dialect_is_done(t) &&
           lexeme_is_among(t->at, "nsw nuw exact disjoint nneg samesign inbounds nusw nnan ninf nsz "
                                  "arcp contract afn reassoc fast volatile"))
        text_printf(&flags, " %s", dialect_word(t));
    s.flags = text_str(&flags).data;
    s.detail = forms[form].detail;
    forms[form].translate(&s);
}

/* Alive2's calls, and those of its instructions that are intrinsics in LLVM. */
#include "workflows/report/dialect.h"

enum { MAX_INTRINSIC_OPERANDS = 4 };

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

void dialect_call(const DialectStatement *s) {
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

void dialect_finish_intrinsic(const DialectStatement *s, const char *name, const char *result,
                              DialectOperand first) {
    Translator *t = s->t;
    Text arguments = {.arena = t->arena};
    dialect_add_operand(&arguments, "", first);
    const char *suffix = suffix_of(t->arena, first.type), *type = first.type;
    for (uint32_t count = 1; count < MAX_INTRINSIC_OPERANDS && dialect_accept(t, ","); count++) {
        DialectOperand next = dialect_operand(t, &first);
        if (scan_is_among(s->opcode, "abs ctlz cttz")) next.type = "i1";
        if (scan_is(s->opcode, "ldexp"))
            suffix = arena_printf(t->arena, "%s%s", suffix, suffix_of(t->arena, next.type));
        dialect_add_operand(&arguments, ", ", next);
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

void dialect_intrinsic(const DialectStatement *s) {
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
    dialect_finish_intrinsic(s, s->detail ? s->detail : name.data, result,
                             dialect_operand(t, model.type ? &model : NULL));
}

void dialect_transfer(const DialectStatement *s) {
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

void dialect_lifetime(const DialectStatement *s) {
    const char *pointer = dialect_operand(s->t, NULL).value;
    if (scan_is(s->opcode, "free") && !dialect_accept(s->t, "unconstrained"))
        dialect_fail(s->t, "free");
    else
        text_printf(s->out, "call void @llvm.lifetime.%s.p0(i64 -1, ptr %s)", s->detail, pointer);
}

void dialect_assume(const DialectStatement *s) {
    text_add(s->out, STR("call void @llvm.assume("));
    if (s->detail) text_printf(s->out, "i1 true) [\"%s\"(", s->detail);
    dialect_add_operand(s->out, "", dialect_operand(s->t, NULL));
    while (s->detail && dialect_accept(s->t, ","))
        dialect_add_operand(s->out, ", ", dialect_operand(s->t, NULL));
    text_add(s->out, s->detail ? STR(")]") : STR(")"));
}

/* Alive2 makes an instruction of an attribute. It goes back on a call that gives its operand unchanged. */
void dialect_promise(const DialectStatement *s) {
    Translator *t = s->t;
    DialectOperand operand = dialect_operand(t, NULL);
    Text bounds = {.arena = t->arena}, attributes = {.arena = t->arena};
    bool is_range = scan_is(s->opcode, "!range");
    if (!is_range) text_printf(&attributes, " %.*s", STR_ARG(str_after(s->opcode, 1)));
    while (dialect_accept(t, ",")) {
        if (dialect_accept(t, "welldefined"))
            text_add(&attributes, STR(" noundef"));
        else if (is_range)
            dialect_add_operand(&bounds, bounds.size ? ", " : "", dialect_operand(t, NULL));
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

/* Alive2's instructions. */
#include "workflows/report/dialect.h"

static void start(const DialectStatement *s) {
    text_printf(s->out, "%s%.*s%s", s->name, STR_ARG(s->detail ? str_of(s->detail) : s->opcode), s->flags);
}

static void binary(const DialectStatement *s) {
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
static void listed(const DialectStatement *s) {
    Translator *t = s->t;
    start(s);
    if (scan_is(s->opcode, "load")) {
        text_printf(s->out, " %s,", dialect_type(t));
        dialect_expect(t, ",");
    }
    if (scan_is(s->opcode, "ret") && dialect_accept(t, "void")) text_add(s->out, STR(" void"));
    for (const char *before = " "; !dialect_is_done(t); before = ", ") {
        if (dialect_at_type(t))
            dialect_add_operand(s->out, before, dialect_operand(t, NULL));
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

static void phi(const DialectStatement *s) {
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

static void shuffle(const DialectStatement *s) {
    Translator *t = s->t;
    start(s);
    dialect_add_operand(s->out, " ", dialect_operand(t, NULL));
    dialect_expect(t, ",");
    dialect_add_operand(s->out, ", ", dialect_operand(t, NULL));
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
static void gep(const DialectStatement *s) {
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

static void stack_slot(const DialectStatement *s) {
    Translator *t = s->t;
    DialectOperand size = dialect_operand(t, NULL);
    text_printf(s->out, "%salloca [%s x i8]", s->name, size.value);
    if (dialect_accept(t, "x")) dialect_add_operand(s->out, ", ", dialect_operand(t, NULL));
    /* `dead` repeats that a start_lifetime follows. */
    while (dialect_accept(t, ",") && !dialect_accept(t, "dead")) {
        dialect_expect(t, "align");
        text_printf(s->out, ", align %s", dialect_word(t));
    }
}

static void cast(const DialectStatement *s) {
    DialectOperand operand = dialect_operand(s->t, NULL);
    if (scan_is(s->opcode, "trunc") && dialect_is_done(s->t)) {
        dialect_finish_intrinsic(s, "trunc", NULL, operand);
        return;
    }
    start(s);
    dialect_expect(s->t, "to");
    text_printf(s->out, " %s %s to %s", operand.type, operand.value, dialect_type(s->t));
}

static const struct {
    const char *opcodes;
    void (*translate)(const DialectStatement *s);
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
    {"call", dialect_call, NULL},
    {"abs umax umin smax smin ctlz cttz ctpop bswap bitreverse fshl fshr ucmp scmp is.constant ptrmask "
     "sadd_sat "
     "uadd_sat ssub_sat usub_sat sshl_sat ushl_sat sadd_overflow uadd_overflow ssub_overflow usub_overflow "
     "smul_overflow umul_overflow smul_fix umul_fix smul_fix_sat umul_fix_sat reduce_add reduce_mul "
     "reduce_and "
     "reduce_or reduce_xor reduce_smax reduce_smin reduce_umax reduce_umin fabs copysign sqrt fma fmuladd "
     "ceil "
     "floor rint nearbyint round roundeven canonicalize is.fpclass lrint lround ldexp fptosi_sat fptoui_sat "
     "reduce_fmax reduce_fmin reduce_fmaximum reduce_fminimum",
     dialect_intrinsic, NULL},
    {"fmin", dialect_intrinsic, "minnum"},
    {"fmax", dialect_intrinsic, "maxnum"},
    {"fminimum", dialect_intrinsic, "minimum"},
    {"fmaximum", dialect_intrinsic, "maximum"},
    {"fminimumnum", dialect_intrinsic, "minimumnum"},
    {"fmaximumnum", dialect_intrinsic, "maximumnum"},
    {"memset memcpy memmove", dialect_transfer, NULL},
    {"start_lifetime", dialect_lifetime, "start"},
    {"end_lifetime free", dialect_lifetime, "end"},
    {"assume", dialect_assume, NULL},
    {"assume_welldefined", dialect_assume, "noundef"},
    {"assume_nonnull", dialect_assume, "nonnull"},
    {"assume_align", dialect_assume, "align"},
    {"assume_dereferenceable", dialect_assume, "dereferenceable"},
    {"!range !nonnull !align", dialect_promise, NULL},
};

/* instruction = [name "="] (opcode flags operands | type value) */
void dialect_instruction(Translator *t, Text *out) {
    DialectStatement s = {.t = t, .out = out, .name = ""};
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

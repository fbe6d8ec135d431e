/* Alive2's types, constants, operands and attributes. */
#include "ir/float_format.h"
#include "workflows/report/dialect.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_TYPE_LEXEMES = 64, MAX_HEX_FLOAT_BYTES = 18 };

void dialect_fail(Translator *t, const char *what) {
    if (!what && t->at >= t->end) what = "line, which ends too soon,";
    if (!what) what = arena_printf(t->arena, "'%.*s'", STR_ARG(t->at->text));
    report_give_up(t->remarks, t->line, "Alive2's %s has no faithful translation to LLVM IR", what);
    t->has_failed = true;
}

bool dialect_accept(Translator *t, const char *text) {
    if (dialect_is_done(t) || !lexeme_is(t->at, text)) return false;
    t->at++;
    return true;
}

void dialect_expect(Translator *t, const char *text) {
    if (!dialect_accept(t, text)) dialect_fail(t, NULL);
}

Str dialect_take(Translator *t) {
    if (!dialect_is_done(t)) return (t->at++)->text;
    dialect_fail(t, NULL);
    return STR("");
}

static bool is_sequence(const Lexeme *type) {
    return lexeme_is_among(type, "< [") && type->span && lexeme_is(type + 2, "x");
}
static const Lexeme *past_type(const Lexeme *type) {
    return lexeme_is(type, "*") || type->span ? lexeme_past(type) : report_past_type(type);
}

static bool starts_type(const Lexeme *at) {
    bool is_struct = lexeme_is(at, "{") && at->span &&
                     (lexeme_is_among(at + 1, "* < [") || report_is_type_word(at[1].text));
    return lexeme_is(at, "*") || is_struct || is_sequence(at) || report_is_type_word(at->text);
}

bool dialect_at_type(const Translator *t) { return !dialect_is_done(t) && starts_type(t->at); }

/* The result of an overflow check: a value, its flags, and perhaps padding, which Alive2 prints as a field.
 */
static bool is_checked_result(const Lexeme *type) {
    if (!lexeme_is(type, "{") || !lexeme_is(past_type(type + 1), ",")) return false;
    const Lexeme *flag = past_type(type + 1) + 1, *rest = past_type(flag);
    return lexeme_is(is_sequence(flag) ? flag + 3 : flag, "i1") &&
           (lexeme_is(rest, "}") || (lexeme_is(rest + 2, "}") && scan_at(rest[1].text, 0) == 'i'));
}

static const char *type_at(Translator *t, const Lexeme *type) {
    if (lexeme_is(type, "*")) return "ptr";
    if (!starts_type(type) || type->span > MAX_TYPE_LEXEMES) return dialect_fail(t, "type"), "";
    if (is_sequence(type))
        return arena_printf(t->arena, "%c%.*s x %s%c", type->text.data[0], STR_ARG(type[1].text),
                            type_at(t, type + 3), type[type->span].text.data[0]);
    if (!lexeme_is(type, "{")) return report_spell(t->arena, type, past_type(type));
    const char *first = type_at(t, type + 1);
    if (is_checked_result(type))
        return arena_printf(t->arena, "{ %s, %s }", first, type_at(t, past_type(type + 1) + 1));
    Text fields = {.arena = t->arena};
    text_add(&fields, str_of(first));
    for (const Lexeme *at = past_type(type + 1); lexeme_is(at, ",") && !t->has_failed;
         at = past_type(at + 1)) {
        if (strcmp(type_at(t, at + 1), first) != 0)
            dialect_fail(t, "struct, in which a field may be padding,");
        text_printf(&fields, ", %s", first);
    }
    return arena_printf(t->arena, "{ %s }", text_str(&fields).data);
}

const char *dialect_type(Translator *t) {
    if (!dialect_at_type(t)) return dialect_fail(t, NULL), "";
    const Lexeme *type = t->at;
    t->at = past_type(type);
    return type_at(t, type);
}

const char *dialect_name(Arena *arena, Str printed) {
    Str name = str_after(printed, scan_at(printed, 0) == '%');
    bool is_quoted = scan_at(name, 0) != '"' &&
                     (scan_is_digit(scan_at(name, 0)) || scan_has(name, "#") || scan_has(name, "%"));
    return arena_printf(arena, is_quoted ? "%%\"%.*s\"" : "%%%.*s", STR_ARG(name));
}

/* Alive2 prints a float's own bits, or six decimals. LLVM wants the bits of the double that equals it. */
static const char *float_constant(Translator *t, const Lexeme *type, Str printed) {
    const char *text = str_copy(t->arena, printed).data;
    char *end;
    uint64_t bits;
    if (scan_starts(printed, "0x") && printed.size <= MAX_HEX_FLOAT_BYTES) {
        bits = strtoull(text, &end, 16);
        if (lexeme_is_among(type, "half bfloat"))
            return arena_printf(t->arena, "0x%c%04" PRIX64, lexeme_is(type, "half") ? 'H' : 'R', bits);
        if (lexeme_is(type, "float") && printed.size < MAX_HEX_FLOAT_BYTES)
            bits = float_to_double(TYPE_FLOAT, bits);
    } else {
        double value = lexeme_is(type, "float") ? strtof(text, &end) : strtod(text, &end);
        memcpy(&bits, &value, sizeof bits);
        if (isnan(value))
            report_assume(t->remarks, "what Alive2 prints as nan is the quiet NaN without a payload");
        if (isfinite(value))
            report_assume(t->remarks, "Alive2's six decimals give each float constant exactly");
    }
    if (*end || !lexeme_is_among(type, "float double half bfloat")) dialect_fail(t, "float constant");
    return arena_printf(t->arena, "0x%016" PRIX64, bits);
}

static const char *aggregate_constant(Translator *t, const Lexeme *type) {
    Text parts = {.arena = t->arena};
    const Lexeme *part = type + (is_sequence(type) ? 3 : 1);
    for (uint32_t count = 0; !dialect_is_done(t) && !dialect_accept(t, "}"); count++) {
        if (count) dialect_expect(t, ",");
        if (is_checked_result(type) && count == 2) {
            t->at = lexeme_past(t->at);
            continue;
        }
        if (is_checked_result(type) && count) part = past_type(part) + 1;
        const char *part_type = type_at(t, part);
        text_printf(&parts, "%s%s %s", count ? ", " : "", part_type, dialect_value(t, part));
    }
    return arena_printf(t->arena, "%c%s%c", type->text.data[0], text_str(&parts).data,
                        type[type->span].text.data[0]);
}

const char *dialect_value(Translator *t, const Lexeme *printed_type) {
    if (dialect_is_done(t)) return dialect_fail(t, NULL), "";
    if (printed_type->span && dialect_accept(t, "{")) return aggregate_constant(t, printed_type);
    const Lexeme *value = t->at;
    bool is_plain = value->kind == LEXEME_GLOBAL ||
                    lexeme_is_among(value, "poison undef null true false zeroinitializer");
    bool is_float = lexeme_is_among(printed_type, "float double half bfloat fp128 x86_fp80 ppc_fp128");
    bool is_integer = scan_is_number(str_after(value->text, scan_at(value->text, 0) == '-'));
    if (!is_plain && !is_float && !is_integer && value->kind != LEXEME_LOCAL)
        return dialect_fail(t, NULL), "";
    t->at++;
    if (value->kind == LEXEME_LOCAL) return dialect_name(t->arena, value->text);
    return is_float && !is_plain ? float_constant(t, printed_type, value->text)
                                 : str_copy(t->arena, value->text).data;
}

DialectOperand dialect_operand(Translator *t, const DialectOperand *previous) {
    DialectOperand operand = {.attributes = "", .type = "", .value = ""};
    const Lexeme *start = t->at;
    const char *attributes = dialect_value_attributes(t);
    if (dialect_at_type(t) || !previous) {
        operand.attributes = attributes;
        operand.printed_type = t->at;
        operand.type = dialect_type(t);
        dialect_value_attributes(t);
    } else {
        operand.printed_type = previous->printed_type ? previous->printed_type : start;
        operand.type = previous->type;
    }
    operand.value = dialect_value(t, operand.printed_type);
    return operand;
}

/* A word with the arguments that follow it in parentheses. */
static const char *take_attribute(Translator *t) {
    const Lexeme *word = t->at++;
    if (!dialect_is_done(t) && lexeme_is(t->at, "(")) t->at = lexeme_past(t->at);
    return report_spell(t->arena, word, t->at);
}

static const char of_results[] = "noundef nonnull noalias zeroext signext inreg dereferenceable "
                                 "dereferenceable_or_null align nofpclass range";

const char *dialect_value_attributes(Translator *t) {
    Text text = {.arena = t->arena};
    bool reads = true, writes = true;
    while (!dialect_is_done(t)) {
        if (dialect_accept(t, "noread")) {
            reads = false;
        } else if (dialect_accept(t, "nowrite")) {
            writes = false;
        } else if (lexeme_is(t->at, "byval") && t->at[1].span == 2) {
            text_printf(&text, " byval([%.*s x i8])", STR_ARG(t->at[2].text));
            t->at = lexeme_past(t->at + 1);
        } else if (lexeme_is_among(t->at, of_results) ||
                   lexeme_is_among(t->at,
                                   "nocapture captures returned initializes dead_on_unwind dead_on_return "
                                   "writable allocptr allocalign nofree readonly writeonly readnone")) {
            text_printf(&text, " %s", take_attribute(t));
        } else {
            break;
        }
    }
    if (!reads || !writes) text_printf(&text, " %s", reads ? "readonly" : writes ? "writeonly" : "readnone");
    return text_str(&text).data;
}

/* Alive2 lists each kind of memory that may be accessed. LLVM has one default for globals and the rest. */
static void add_memory(Translator *t, Text *out) {
    static const char *const kinds[] = {"argmem", "inaccessiblemem", "errno", "globals", "other"};
    enum { ARGUMENTS, INACCESSIBLE, ERRNO, GLOBALS, OTHER };
    Str access[COUNT_OF(kinds)] = {0}, all = STR("none");
    dialect_expect(t, "(");
    do {
        Str word = dialect_take(t);
        size_t kind = 0;
        while (kind < COUNT_OF(kinds) && !scan_is(word, kinds[kind])) kind++;
        if (!dialect_accept(t, ":"))
            all = word;
        else if (kind < COUNT_OF(kinds))
            access[kind] = dialect_take(t);
        else
            dialect_fail(t, "kind of memory");
    } while (dialect_accept(t, ","));
    dialect_expect(t, ")");
    if (access[GLOBALS].size && !str_equal(access[GLOBALS], access[OTHER]))
        dialect_fail(t, "access to globals alone");
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        if (!access[kind].size) access[kind] = kind == ERRNO && access[OTHER].size ? access[OTHER] : all;
    text_printf(out, " memory(%.*s, argmem: %.*s, inaccessiblemem: %.*s", STR_ARG(access[OTHER]),
                STR_ARG(access[ARGUMENTS]), STR_ARG(access[INACCESSIBLE]));
    if (!str_equal(access[ERRNO], access[OTHER]))
        text_printf(out, ", errnomem: %.*s", STR_ARG(access[ERRNO]));
    text_add_char(out, ')');
}

/* "alloc-family(malloc)" and "allockind(alloc, zeroed)", whose arguments LLVM takes as a string. */
static void add_quoted_arguments(Translator *t, Text *out, const char *before, const char *after) {
    text_add(out, str_of(before));
    dialect_expect(t, "(");
    while (!dialect_is_done(t) && !dialect_accept(t, ")")) text_add(out, dialect_take(t));
    text_add(out, str_of(after));
}

void dialect_function_attributes(Translator *t, Text *of_result, Text *of_function) {
    bool reads = true, writes = true;
    while (!dialect_is_done(t) && !lexeme_is(t->at, "{")) {
        if (lexeme_is_among(t->at, of_results)) {
            text_printf(of_result, " %s", take_attribute(t));
        } else if (lexeme_is_among(
                       t->at, "nofree willreturn noreturn nounwind mustprogress norecurse nosync argmemonly "
                              "inaccessiblememonly null_pointer_is_valid allocsize vscale_range")) {
            text_printf(of_function, " %s", take_attribute(t));
        } else if (lexeme_is_among(t->at, "denormal-fp-math denormal-fp-math-f32") && t->at + 4 < t->end) {
            text_printf(of_function, " \"%.*s\"=\"%s\"", STR_ARG(t->at->text),
                        report_spell(t->arena, t->at + 2, t->at + 5));
            t->at += 5;
        } else if (dialect_accept(t, "memory")) {
            add_memory(t, of_function);
        } else if (dialect_accept(t, "alloc-family")) {
            add_quoted_arguments(t, of_function, " \"alloc-family\"=\"", "\"");
        } else if (dialect_accept(t, "allockind")) {
            add_quoted_arguments(t, of_function, " allockind(\"", "\")");
        } else if (dialect_accept(t, "nothrow")) {
            if (t->is_whole_pair) text_add(of_function, STR(" nounwind"));
        } else if (dialect_accept(t, "noread")) {
            reads = false;
        } else if (dialect_accept(t, "nowrite")) {
            writes = false;
        } else {
            dialect_fail(t, NULL);
        }
    }
    if (!reads || !writes)
        text_printf(of_function, " %s", reads ? "readonly" : writes ? "writeonly" : "readnone");
}

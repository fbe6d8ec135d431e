/* Expressions, with the precedence of the GNU assembler. */
#include "ir/limits.h"
#include "semantics/assembly/contents.h"
#include "semantics/assembly/syntax.h"

#include <strings.h>

static int64_t wrapping_add(int64_t a, uint64_t b) { return (int64_t)((uint64_t)a + b); }

/* Whether the linker cannot move one label apart from the other. */
static bool distance_is_known(const AsmSymbol *a, const AsmSymbol *b) {
    if (a == b) return true;
    if (a->kind != SYMBOL_DATA || b->kind != SYMBOL_DATA || a->section != b->section) return false;
    const AsmContents *contents = a->section->contents;
    return a->binding != BINDING_WEAK && b->binding != BINDING_WEAK && !a->section->obstacle &&
           contents->role != ROLE_NOTES && contents_are_rigid(contents, a->offset, b->offset);
}

static void cancel(AsmValue *plus, AsmValue *minus) {
    if (!plus->symbol || !minus->minus || plus->modifier || !distance_is_known(plus->symbol, minus->minus))
        return;
    plus->number = wrapping_add(plus->number, plus->symbol->offset - minus->minus->offset);
    plus->symbol = minus->minus = NULL;
}

bool asm_value_add(AsmValue a, AsmValue b, AsmValue *sum) {
    cancel(&a, &b);
    cancel(&b, &a);
    if ((a.symbol && b.symbol) || (a.minus && b.minus)) return false;
    *sum = a.symbol ? a : b;
    sum->minus = a.minus ? a.minus : b.minus;
    sum->number = wrapping_add(a.number, (uint64_t)b.number);
    return true;
}

bool asm_value_subtract(AsmValue a, AsmValue b, AsmValue *difference) {
    AsmValue negated = {b.minus, b.symbol, MODIFIER_NONE, (int64_t)(0 - (uint64_t)b.number)};
    return !b.modifier && asm_value_add(a, negated, difference);
}

typedef struct {
    const Assembly *assembly;
    Str text;
    uint32_t depth;
    Evaluation result;
} Evaluator;

static AsmValue number_value(uint64_t number) { return (AsmValue){.number = (int64_t)number}; }

static AsmValue malformed(Evaluator *e) {
    e->result.is_malformed = true;
    return number_value(0);
}

static AsmValue opaque(Evaluator *e) {
    e->result.is_opaque = true;
    return number_value(0);
}

static const AsmSymbol *bound_at(const Assembly *assembly, const char *at) {
    return intmap_get_pointer(&assembly->text->bound, (uintptr_t)at - (uintptr_t)assembly->text->code.data);
}

static AsmModifier take_modifier(Str *text) {
    static const char *const spellings[] = {
        [MODIFIER_PLT] = "plt",       [MODIFIER_GOTPCREL] = "gotpcrel", [MODIFIER_GOTTPOFF] = "gottpoff",
        [MODIFIER_TPOFF] = "tpoff",   [MODIFIER_TLSGD] = "tlsgd",       [MODIFIER_TLSLD] = "tlsld",
        [MODIFIER_DTPOFF] = "dtpoff",
    };
    if (!str_starts_with(*text, STR("@"))) return MODIFIER_NONE;
    *text = str_after(*text, 1);
    Str word = asm_take_word(text);
    for (AsmModifier m = MODIFIER_PLT; m < MODIFIER_OTHER; m++)
        if (strlen(spellings[m]) == word.size && strncasecmp(spellings[m], word.data, word.size) == 0)
            return m;
    return MODIFIER_OTHER;
}

static AsmModifier take_gpu_modifier(Str *text) {
    static const char *const spellings[] = {"@rel32@lo",      "@rel32@hi", "@gotpcrel32@lo",
                                            "@gotpcrel32@hi", "@abs32@lo", "@abs32@hi"};
    for (uint32_t i = 0; i < COUNT_OF(spellings); i++) {
        if (!str_starts_with(*text, str_of(spellings[i]))) continue;
        *text = str_after(*text, strlen(spellings[i]));
        return MODIFIER_REL32_LO + i;
    }
    return take_modifier(text) ? MODIFIER_OTHER : MODIFIER_NONE;
}

static AsmValue value_of_symbol(Evaluator *e, const AsmSymbol *symbol) {
    if (!symbol) return malformed(e);
    if (record_of(symbol)->is_pending) {
        e->result.awaited = symbol;
        return opaque(e);
    }
    bool gives_way =
        symbol->kind == SYMBOL_EQUATED && symbol->binding == BINDING_LOCAL && !symbol->is_indirect;
    return gives_way ? symbol->value : (AsmValue){.symbol = symbol};
}

static AsmValue with_modifier(Evaluator *e, AsmValue value) {
    AsmModifier modifier =
        (e->assembly->dialect == DIALECT_AMDGPU ? take_gpu_modifier : take_modifier)(&e->text);
    if (!modifier) return value;
    bool is_linear = modifier == MODIFIER_TPOFF || modifier == MODIFIER_DTPOFF;
    if (!value.symbol || value.minus || value.modifier || (value.number && !is_linear)) return opaque(e);
    value.modifier = modifier;
    return value;
}

static AsmValue take_operations(Evaluator *e, int lowest);

/* call = name "(" expression {"," expression} ")", from after the parenthesis. Only AMDGPU has these. */
static AsmValue take_call(Evaluator *e, Str name) {
    bool is_max = str_equal(name, STR("max")), is_known = is_max || str_equal(name, STR("or"));
    int64_t total = is_max ? INT64_MIN : 0;
    do {
        AsmValue next = take_operations(e, 0);
        is_known &= value_is_number(next);
        total = !is_max ? total | next.number : next.number > total ? next.number : total;
    } while (!e->result.is_malformed && take_char(&e->text, ','));
    if (e->result.is_malformed || !take_char(&e->text, ')')) return malformed(e);
    return is_known ? number_value((uint64_t)total) : opaque(e);
}

/* primary = number | name ["@" modifier] | digits ("f" | "b") | "(" expression ")" */
static AsmValue take_primary(Evaluator *e) {
    char first = peek(&e->text);
    const char *at = e->text.data;
    if (take_char(&e->text, '(')) {
        AsmValue inner = take_operations(e, 0);
        return !e->result.is_malformed && take_char(&e->text, ')') ? with_modifier(e, inner) : malformed(e);
    }
    uint64_t number;
    if (asm_take_number(&e->text, &number)) return number_value(number);
    Str name;
    if (is_decimal(first))
        return is_numeric_reference(asm_take_word(&e->text)) ? value_of_symbol(e, bound_at(e->assembly, at))
                                                             : malformed(e);
    if (!asm_take_name(&e->text, &name)) return malformed(e);
    if (e->assembly->dialect == DIALECT_AMDGPU && take_char(&e->text, '(')) return take_call(e, name);
    const AsmSymbol *symbol = first == '"' ? strmap_get(&e->assembly->text->by_spelling, name) : NULL;
    if (!symbol) symbol = assembly_find(e->assembly, name);
    if (!symbol || record_of(symbol)->is_redefined) symbol = bound_at(e->assembly, at);
    return with_modifier(e, value_of_symbol(e, symbol));
}

/* unary = ("-" | "+" | "~" | "!") unary | primary */
static AsmValue take_unary(Evaluator *e) {
    if (e->depth == MAX_NESTING) return malformed(e);
    char sign = peek(&e->text);
    bool has_sign = sign == '-' || sign == '+' || sign == '~' || sign == '!';
    e->text = str_after(e->text, has_sign);
    e->depth++;
    AsmValue value = has_sign ? take_unary(e) : take_primary(e);
    e->depth--;
    if (!has_sign || sign == '+') return value;
    if (sign == '-') return asm_value_subtract(number_value(0), value, &value) ? value : opaque(e);
    if (!value_is_number(value)) return opaque(e);
    return number_value(sign == '~' ? ~(uint64_t)value.number : !value.number);
}

/* Assemblers differ on comparisons, so those have no `code`. A spelling stands before its prefixes. */
typedef struct {
    char spelling[3];
    char code;
    int precedence;
} Operator;

static const Operator operators[] = {
    {"+", '+', 2}, {"-", '-', 2}, {"<<", '<', 4}, {">>", '>', 4}, {"*", '*', 4}, {"/", '/', 4}, {"%", '%', 4},
    {"&&", 0, 0},  {"||", 0, 0},  {"==", 0, 1},   {"!=", 0, 1},   {"<>", 0, 1},  {"<=", 0, 1},  {">=", 0, 1},
    {"<", 0, 1},   {">", 0, 1},   {"|", '|', 3},  {"&", '&', 3},  {"^", '^', 3}, {"!", 0, 3},
};

static const Operator *next_operator(Str *text) {
    char first = peek(text);
    for (size_t i = 0; first && i < COUNT_OF(operators); i++)
        if (operators[i].spelling[0] == first && str_starts_with(*text, str_of(operators[i].spelling)))
            return &operators[i];
    return NULL;
}

static AsmValue apply(Evaluator *e, char code, AsmValue a, AsmValue b) {
    if (code == '+') return asm_value_add(a, b, &a) ? a : opaque(e);
    if (code == '-') return asm_value_subtract(a, b, &a) ? a : opaque(e);
    if (!value_is_number(a) || !value_is_number(b)) return opaque(e);
    uint64_t x = (uint64_t)a.number, y = (uint64_t)b.number;
    bool divides = y && (a.number != INT64_MIN || b.number != -1);
    switch (code) {
    case '*': return number_value(x * y);
    case '/': return divides ? number_value((uint64_t)(a.number / b.number)) : opaque(e);
    case '%': return divides ? number_value((uint64_t)(a.number % b.number)) : opaque(e);
    case '<': return y < 64 ? number_value(x << y) : opaque(e);
    case '>': return y < 64 ? number_value(x >> y) : opaque(e);
    case '|': return number_value(x | y);
    case '&': return number_value(x & y);
    case '^': return number_value(x ^ y);
    default: return opaque(e);
    }
}

/* expression = unary {operator unary} */
static AsmValue take_operations(Evaluator *e, int lowest) {
    AsmValue value = take_unary(e);
    while (!e->result.is_malformed) {
        const Operator *op = next_operator(&e->text);
        if (!op || op->precedence < lowest) break;
        e->text = str_after(e->text, strlen(op->spelling));
        value = apply(e, op->code, value, take_operations(e, op->precedence + 1));
    }
    return value;
}

Evaluation asm_take_expression(const Assembly *assembly, Str *text) {
    Evaluator e = {.assembly = assembly, .text = *text};
    AsmValue value = take_operations(&e, 0);
    e.result.value = value;
    *text = e.text;
    return e.result;
}

bool assembly_take_value(const Assembly *assembly, Str *text, AsmValue *value) {
    Str rest = *text;
    Evaluation result = asm_take_expression(assembly, &rest);
    if (result.is_malformed || result.is_opaque) return false;
    *text = rest;
    *value = result.value;
    return true;
}

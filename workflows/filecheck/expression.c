#include "workflows/filecheck/pattern.h"

#include "workflows/filecheck/scan.h"

enum { MAX_NESTING = 200 };

typedef struct {
    PatternReader *reader;
    Arena *arena;
    PatternPart *part;
    Str rest;
    uint32_t depth;
    NumberFormat implied; /* by the variables so far */
    const char *conflict; /* the first variable whose format is another, or NULL */
} Parser;

static bool expected(Parser *p, const char *what) {
    return pattern_error(p->reader, p->rest.data, "expected %s", what);
}

static bool take(Parser *p, const char *word) {
    scan_blanks(&p->rest);
    return scan_take(&p->rest, word);
}

static bool add_step(Parser *p, NumberStep step) {
    VEC_PUSH(p->arena, &p->part->steps, step);
    return true;
}

/* literal = ["-"] (decimal | "0x" hexadecimal | "0b" binary | "0" ["o"] octal) */
static bool parse_literal(Parser *p, bool is_decimal) {
    static const char *const alphabets[] = {
        [2] = "01", [8] = "01234567", [10] = "0123456789", [16] = "0123456789abcdefABCDEF"};
    Str rest = p->rest;
    bool is_negative = scan_take(&rest, "-");
    uint32_t base = 10;
    if (!is_decimal && scan_at(rest, 0) == '0') {
        char sign = scan_at(rest, 1);
        base = scan_is_one_of(sign, "xX") ? 16 : scan_is_one_of(sign, "bB") ? 2 : 8;
        if (base != 8 || sign == 'o') scan_cut(&rest, 2);
    }
    Str digits = scan_while(&rest, alphabets[base]);
    NumberStep step = {.kind = STEP_CONSTANT};
    if (!digits.size) return expected(p, is_decimal ? "a number" : "a number, a variable or a call");
    if (!number_from_digits(p->arena, digits, base, is_negative, &step.constant))
        return expected(p, arena_printf(p->arena, "a number of at most %d bits", MAX_NUMBER_BITS));
    p->rest = rest;
    return add_step(p, step);
}

static bool use_variable(Parser *p, Str name) {
    PatternReader *reader = p->reader;
    NumberStep step = {.kind = STEP_CONSTANT, .constant = bits_from_u64(p->arena, 64, reader->line)};
    NumberFormat format = {.conversion = 'u'};
    if (name.data[0] == '@' && !str_equal(name, STR("@LINE")))
        return pattern_error(reader, name.data, "only @LINE may start with '@'");
    if (name.data[0] != '@' || !reader->line) {
        step =
            (NumberStep){.kind = STEP_VARIABLE, .variable = pattern_variable(reader->variables, name, true)};
        format = step.variable->format;
        if (reader->line && step.variable->line == reader->line)
            return pattern_error(reader, name.data, "'%.*s' cannot be used in the directive that defines it",
                                 STR_ARG(name));
    }
    if (!p->implied.conversion) p->implied = format;
    if (!p->conflict && !number_formats_equal(p->implied, format)) p->conflict = name.data;
    return add_step(p, step);
}

static bool parse_sum(Parser *p);

/* call = name "(" sum "," sum ")" */
static bool parse_call(Parser *p, Str name) {
    static const char *const functions[] = {[NUMBER_ADD] = "add", [NUMBER_SUB] = "sub", [NUMBER_MUL] = "mul",
                                            [NUMBER_DIV] = "div", [NUMBER_MIN] = "min", [NUMBER_MAX] = "max"};
    for (NumberOperation operation = 0; operation < COUNT_OF(functions); operation++)
        if (str_equal(name, str_of(functions[operation])))
            return parse_sum(p) && (take(p, ",") || expected(p, "',' and a second argument")) &&
                   parse_sum(p) && (take(p, ")") || expected(p, "')'")) &&
                   add_step(p, (NumberStep){.kind = STEP_OPERATION, .operation = operation});
    return pattern_error(p->reader, name.data, "the functions are add, sub, mul, div, min and max");
}

/* operand = "(" sum ")" | call | name | literal */
static bool parse_operand(Parser *p) {
    if (take(p, "(")) return parse_sum(p) && (take(p, ")") || expected(p, "')'"));
    Str name = pattern_take_name(&p->rest);
    if (!name.size) return parse_literal(p, false);
    return take(p, "(") ? parse_call(p, name) : use_variable(p, name);
}

/* sum = operand {("+" | "-") operand} */
static bool parse_sum(Parser *p) {
    if (++p->depth > MAX_NESTING) return expected(p, "an expression that is nested less deeply");
    if (!parse_operand(p)) return false;
    for (bool adds; (adds = take(p, "+")) || take(p, "-");) {
        if (!parse_operand(p)) return false;
        add_step(p, (NumberStep){.kind = STEP_OPERATION, .operation = adds ? NUMBER_ADD : NUMBER_SUB});
    }
    p->depth--;
    return true;
}

/* format = "%" ["#"] ["." precision] ["u" | "d" | "x" | "X"] "," */
static bool parse_format(Parser *p, NumberFormat *format) {
    unsigned long precision = 0;
    format->has_prefix = scan_take(&p->rest, "#");
    if (scan_take(&p->rest, ".") && !scan_count(&p->rest, MAX_NUMBER_PRECISION, &precision))
        return expected(p, "a precision of at most 255");
    format->precision = (uint32_t)precision;
    if (scan_is_one_of(scan_at(p->rest, 0), "udxX")) format->conversion = scan_cut(&p->rest, 1).data[0];
    if (format->has_prefix && !scan_is_one_of(format->conversion, "xX"))
        return expected(p, "x or X after '#'");
    return take(p, ",") || expected(p, "a format such as %u, %d, %.8x or %#X, and then ','");
}

static bool define(Parser *p, Str name) {
    PatternReader *reader = p->reader;
    Str rest = name;
    if (!pattern_take_name(&rest).size || rest.size || name.data[0] == '@')
        return pattern_error(reader, name.data, "'%.*s' is no name for a numeric variable", STR_ARG(name));
    const PatternVariable *string = strmap_get(&reader->variables->strings, name);
    if (string && string->is_declared)
        return pattern_error(reader, name.data, "'%.*s' is a string variable already", STR_ARG(name));
    bool is_new = !strmap_get(&reader->variables->numbers, name);
    PatternVariable *variable = p->part->defined = pattern_variable(reader->variables, name, true);
    if (is_new) {
        variable->format = p->part->format;
        variable->line = reader->line;
    }
    return number_formats_equal(variable->format, p->part->format) ||
           pattern_error(reader, name.data, "'%.*s' has the format %s already", STR_ARG(name),
                         number_format_name(p->arena, variable->format));
}

/* numeric = [format] [name ":"] [["=="] sum] */
bool pattern_read_numeric(PatternReader *reader, Str text, PatternPart *part) {
    Parser p = {.reader = reader, .arena = reader->variables->arena, .part = part, .rest = text};
    if (take(&p, "%") && !parse_format(&p, &part->format)) return false;
    size_t colon = scan_find(p.rest, ":");
    bool defines = colon < p.rest.size;
    Str name = scan_trim(scan_cut(&p.rest, defines ? colon : 0));
    scan_take(&p.rest, ":");
    if ((take(&p, "==") || p.rest.size) && !parse_sum(&p)) return false;
    if (p.rest.size) return expected(&p, "'+', '-' or the end of the expression");
    if (!part->format.conversion) {
        if (p.conflict)
            return pattern_error(reader, p.conflict,
                                 "the variables differ in format; state one, as in [[#%%u,...]]");
        if (p.implied.conversion) part->format = p.implied;
        if (!p.implied.conversion) part->format.conversion = 'u';
    }
    part->kind = part->steps.count ? PART_EXPRESSION : PART_REGEX;
    if (!part->steps.count) part->text = number_wildcard(p.arena, part->format);
    return !defines || define(&p, name);
}

bool pattern_read_line_offset(PatternReader *reader, Str text, PatternPart *part) {
    Parser p = {.reader = reader, .arena = reader->variables->arena, .part = part, .rest = text};
    part->kind = PART_EXPRESSION;
    part->format.conversion = 'u';
    Str name = pattern_take_name(&p.rest);
    if (!use_variable(&p, name.size ? name : text)) return false;
    bool adds = scan_take(&p.rest, "+");
    if (adds || scan_take(&p.rest, "-")) {
        if (!parse_literal(&p, true)) return false;
        add_step(&p, (NumberStep){.kind = STEP_OPERATION, .operation = adds ? NUMBER_ADD : NUMBER_SUB});
    }
    return !p.rest.size || expected(&p, "@LINE+N or @LINE-N without spaces; for more, write [[#@LINE...]]");
}

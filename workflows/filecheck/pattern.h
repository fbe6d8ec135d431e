/* workflows/filecheck/pattern.h: what follows a directive's colon, and the variables that patterns share. */
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "workflows/filecheck/document.h"
#include "workflows/filecheck/number.h"

typedef struct {
    Str name;
    bool is_numeric;
    bool is_declared;    /* something defines the string variable */
    NumberFormat format; /* of a numeric one */
    uint32_t line;       /* that of the directive which first defines a numeric one, or 0 */
    bool has_value;
    Str text;
    Bits number;
} PatternVariable;

typedef struct {
    Arena *arena;
    StrMap strings, numbers;
    VEC(PatternVariable *) all;
} PatternVariables;

/* One step of an expression in postfix order. */
typedef struct {
    enum { STEP_CONSTANT, STEP_VARIABLE, STEP_OPERATION } kind;
    Bits constant;
    PatternVariable *variable;
    NumberOperation operation;
} NumberStep;

typedef struct {
    enum {
        PART_LITERAL,
        PART_REGEX,
        PART_STRING,     /* the value of `used` */
        PART_REPEAT,     /* what `capture` has matched, earlier in this pattern */
        PART_EXPRESSION, /* the value of `steps`, in `format` */
    } kind;
    Str text;          /* a literal, a regular expression, or what stands between the brackets */
    const char *place; /* in the document */
    PatternVariable *used, *defined; /* or NULL */
    uint32_t capture;
    VEC(NumberStep) steps;
    NumberFormat format;
} PatternPart;

typedef struct {
    const Document *document;
    Str text;
    VEC(PatternPart) parts;
} CheckPattern;

/* What a pattern is read with. */
typedef struct {
    PatternVariables *variables;
    const Document *document;
    uint32_t line; /* 0 on the command line */
    Diag *diag;
    bool has_stray_bracket; /* the one mistake in a check file for which FileCheck exits 1 */
} PatternReader;

/* Returns false. */
bool pattern_error(PatternReader *reader, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
/* name = ["$" | "@"] (letter | "_") {letter | digit | "_"}. Empty, and nothing is taken, if there is none. */
Str pattern_take_name(Str *rest);
/* Makes the variable if it is new. */
PatternVariable *pattern_variable(PatternVariables *variables, Str name, bool is_numeric);
/* The string variable that `name` is to define. NULL after an error. */
PatternVariable *pattern_declare_string(PatternReader *reader, Str name);

/* Each of these is false after an error. */
bool pattern_read(PatternReader *reader, Str text, CheckPattern *pattern);
/* What follows the # of [[#...]]. */
bool pattern_read_numeric(PatternReader *reader, Str text, PatternPart *part);
/* [[@LINE]], [[@LINE+N]] or [[@LINE-N]]. */
bool pattern_read_line_offset(PatternReader *reader, Str text, PatternPart *part);

/* Adds what a string or an expression stands for now. NULL, or why it has no value. */
const char *pattern_add_value(Text *out, const PatternPart *part);
/* NULL, or why the expression has no value. */
const char *pattern_evaluate(Arena *arena, const PatternPart *part, Bits *value);

typedef struct {
    Str match;           /* without data if there is none */
    const char *problem; /* or why there could be no search */
    const char *place;   /* of the problem, in the pattern's document */
    bool is_past_limit;
} PatternMatch;

/* A match sets the variables that the pattern defines. The problem lives in `scratch`. */
PatternMatch pattern_search(Arena *scratch, PatternVariables *variables, const CheckPattern *pattern,
                            Str subject, bool ignores_case);

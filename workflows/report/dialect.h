/* workflows/report/dialect.h: from what Alive2 prints to LLVM IR, line for line. */
#pragma once

#include "workflows/report/remarks.h"

/* A function, a declaration or a variable. `is_whole_pair` if Alive2 printed both sides: it takes no call to
 * unwind, and a side that LLVM printed says so itself. NULL, with an obstacle, if the meaning would be lost.
 */
const Entity *report_translate(Remarks *remarks, const Entity *entity, bool is_whole_pair);

/* The rest is shared by the translator's files. */

typedef struct {
    Arena *arena;
    Remarks *remarks;
    const Lexeme *at, *end; /* what is left of the line */
    const ReportLine *line;
    bool is_whole_pair, has_failed;
    uint32_t name_count; /* of the values that it has added */
} Translator;

typedef struct {
    const char *type, *value;
    const char *attributes; /* each with a space before it */
    const Lexeme *printed_type;
} DialectOperand;

static inline bool dialect_is_done(const Translator *t) { return t->at >= t->end || t->has_failed; }
/* Each failure ends the line. What the functions then give is to be ignored. */
void dialect_fail(Translator *t, const char *what);
bool dialect_accept(Translator *t, const char *text);
void dialect_expect(Translator *t, const char *text);
Str dialect_take(Translator *t);
static inline const char *dialect_word(Translator *t) { return str_copy(t->arena, dialect_take(t)).data; }
bool dialect_at_type(const Translator *t);
const char *dialect_type(Translator *t);
/* A value's or a block's, with its sigil. */
const char *dialect_name(Arena *arena, Str printed);
const char *dialect_value(Translator *t, const Lexeme *printed_type);
/* One that states no type has that of `previous`, which may be NULL. Attributes after the type only repeat
 * those of the function's parameter, and are left out. */
DialectOperand dialect_operand(Translator *t, const DialectOperand *previous);
const char *dialect_value_attributes(Translator *t);
/* What follows the parameters. Alive2 prints those of the result there too. */
void dialect_function_attributes(Translator *t, Text *of_result, Text *of_function);
void dialect_instruction(Translator *t, Text *out);

/* An instruction whose opcode and flags have been read. */
typedef struct {
    Translator *t;
    Text *out;
    Str opcode;
    const char *name;  /* of the result with " = ", or "" */
    const char *flags; /* each with a space before it */
    const char *detail;
} DialectStatement;

static inline void dialect_add_operand(Text *out, const char *before, DialectOperand operand) {
    text_printf(out, "%s%s %s", before, operand.type, operand.value);
}

void dialect_call(const DialectStatement *s);
void dialect_intrinsic(const DialectStatement *s);
void dialect_transfer(const DialectStatement *s);
void dialect_lifetime(const DialectStatement *s);
void dialect_assume(const DialectStatement *s);
void dialect_promise(const DialectStatement *s);
/* After the first operand. `result` is NULL if its type follows from that. */
void dialect_finish_intrinsic(const DialectStatement *s, const char *name, const char *result,
                              DialectOperand first);

/* workflows/display.h: text that is safe on a terminal, in colour if that is wanted. */
#pragma once

#include "ir/print.h"

#include <stdio.h>

typedef struct {
    bool is_json, has_color, shows_stats;
} Format;

typedef enum { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_DOUBT, STYLE_BAD } Style;

/* Where the text of a field starts. */
enum { FIELD_COLUMN = 10 };

/* Adds valid UTF-8: each byte that is no part of a character becomes \XX, as do those of control characters
 * unless they are in `allowed_controls`. NULL allows them all. */
void add_escaped(Text *out, Str s, const char *allowed_controls);
/* Escapes every control character. */
void add_styled(Text *out, const Format *format, Style style, const char *text);
/* Takes the front of a text that was written in colour: a change of `style`, which gives an empty stretch, or
 * else all up to the next. */
Str take_stretch(Str *colored, Style *style);
/* Adds lines that were written in colour, and keeps the colour if the format has it. */
void add_colored(Text *out, const Format *format, const char *colored);
/* An indented label, padded to FIELD_COLUMN. */
void add_label(Text *out, const Format *format, const char *label);
/* A line: the label, then the text. */
void add_field(Text *out, const Format *format, const char *label, Style style, const char *text);
/* Writes lines to standard error. Hidden, or in a test it would take the place of cmocka's own. */
__attribute__((visibility("hidden"))) void print_message(const char *message);

const char *show_instruction(Arena *arena, const Instruction *inst);
/* "1 byte", "2 bytes". */
const char *show_count(Arena *arena, uint64_t count, const char *noun);
/* %x, or for an instruction without a name, its text in quotes. */
const char *show_subject(Arena *arena, const Value *value);
/* "f.c:9:5", without the numbers that are 0. */
const char *show_source_line(Arena *arena, const char *file, uint32_t line, uint32_t column);
/* "f.ll:9", for a value in the module of `function`. */
const char *show_place(Arena *arena, const Function *function, const Value *value);

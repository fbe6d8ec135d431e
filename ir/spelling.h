/* ir/spelling.h: the keywords that stand for numbers, for the parser and the printer alike. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* A table of these ends with a NULL word. */
typedef struct {
    const char *word;
    uint32_t number;
} Spelling;

extern const Spelling access_spellings[], alloc_kind_spellings[], capture_spellings[], comdat_spellings[],
    derived_pointer_spellings[], convention_spellings[], dll_storage_spellings[], float_class_spellings[],
    float_letter_spellings[], linkage_spellings[], memory_kind_spellings[], plain_type_spellings[],
    sanitizer_spellings[], significance_spellings[], thread_model_spellings[], visibility_spellings[];

/* Both give NULL if the table has no such row. */
const Spelling *spelling_find(const Spelling *table, Str word);
const char *spelling_of(const Spelling *table, uint32_t number);

/* Sets of characters, whatever the locale. A word is a keyword, and a mark is a token by itself. */
typedef enum { CHAR_DIGIT = 1, CHAR_HEX = 2, CHAR_WORD = 4, CHAR_NAME = 8, CHAR_MARK = 16 } CharClass;

extern const uint8_t char_classes[256];

static inline bool char_is(char c, CharClass class) { return char_classes[(uint8_t)c] & class; }

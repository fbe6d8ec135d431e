/* workflows/flag_help.h: a flag as the help, the manual and the completions show it. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

typedef struct {
    const char *name;        /* after two dashes, or NULL */
    char letter;             /* after one, or NUL */
    const char *placeholder; /* NULL if it takes no value; choices stand between '|' */
    const char *help;
} FlagHelp;

typedef VEC(FlagHelp) FlagHelps;

/* "-o, --output=FILE". */
static inline const char *flag_usage(Arena *arena, const FlagHelp *flag) {
    Text usage = {.arena = arena};
    if (flag->letter) text_printf(&usage, "-%c%s", flag->letter, flag->name ? ", " : "");
    if (flag->name) text_printf(&usage, "--%s%s", flag->name, flag->placeholder ? "=" : "");
    if (flag->placeholder) text_add(&usage, str_of(flag->placeholder));
    return usage.data;
}

/* workflows/lit/substitutions.h: what %s, %t, %if and their like become in a RUN line. */
#pragma once

#include "workflows/lit/toolbox.h"

typedef struct {
    Str name; /* with its % */
    Str text; /* may hold more substitutions, unless it is a path */
    bool is_path;
} LitSubstitution;

typedef struct {
    Arena *arena;
    Toolbox *toolbox;
    VEC(LitSubstitution) all;
} Substitutions;

/* The paths are absolute. `given` holds "NAME=TEXT" for each of the user's own. */
Substitutions substitutions_for(Arena *arena, Toolbox *toolbox, const char *test, const char *output_folder,
                                const Words *given);
/* These give NULL, or what is wrong. `definition` is "%{name} = text". */
const char *substitutions_define(Substitutions *substitutions, Str definition, bool is_redefinition);
const char *substitutions_apply(const Substitutions *substitutions, Str text, Text *out);
/* Only %(line), %(line+N) and %(line-N), which mean the line that they are written on. */
void substitutions_add_with_line(Text *out, Str text, uint32_t line);

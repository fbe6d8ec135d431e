/* workflows/lit/toolbox.h: what the commands of RUN lines mean, and which features are present. */
#pragma once

#include "workflows/process.h"

typedef enum {
    TOOL_PROGRAM,
    TOOL_STOCK_OPT, /* a program too, whose work is checked */
    TOOL_STOCK_LLC, /* likewise */
    TOOL_OWN_OPT,
    TOOL_OWN_LLC,
    TOOL_OWN_PRINTER, /* llvm-as and llvm-dis, beside an opt that reads and writes text */
    TOOL_FILECHECK,
    TOOL_COUNT,
    TOOL_SPLIT_FILE,
    TOOL_UNSUPPORTED, /* lockstep has none of its own, and no LLVM is named */
    TOOL_MISSING,     /* the LLVM that is named lacks it */
} LitToolKind;

static inline bool lit_tool_is_llc(LitToolKind kind) {
    return kind == TOOL_STOCK_LLC || kind == TOOL_OWN_LLC;
}
static inline bool lit_tool_is_stock(LitToolKind kind) {
    return kind == TOOL_STOCK_OPT || kind == TOOL_STOCK_LLC;
}

typedef struct {
    LitToolKind kind;
    const char *program; /* a path, or a name to look for on PATH */
} LitTool;

typedef struct {
    Arena *arena;
    const char *opt;      /* the absolute path of the LLVM opt that is named, or NULL */
    const char *real_opt; /* the same with links followed */
    Words features;
    const char *triple; /* NULL until the LLVM has been asked */
} Toolbox;

/* `with` may be NULL. False after an error. */
bool toolbox_open(Arena *arena, const char *with, const Words *features, Toolbox *toolbox, Diag *diag);
LitTool toolbox_find(Arena *arena, const Toolbox *toolbox, const char *name);
/* The first call of either runs opt and llc, which most tests never need. */
const Words *toolbox_features(Toolbox *toolbox);
const char *toolbox_triple(Toolbox *toolbox);

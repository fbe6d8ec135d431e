/* workflows/report/opt_commands.h: the opt commands in a report's prose, fences and comments. */
#pragma once

#include "workflows/report/document.h"
#include "workflows/report/harmless.h"

enum { MAX_REPORT_COMMANDS = 64 };

typedef struct {
    OptFlags flags;
    const ReportLine *line;
    uint32_t position; /* among the document's lines */
    bool is_comment;
} OptCommand;

typedef VEC(OptCommand) OptCommands;

/* The first MAX_REPORT_COMMANDS of those that name a pass, or hold something that was dropped. */
OptCommands report_find_commands(Arena *arena, const ReportLines *lines);
/* The pipeline for a pass that the title names in brackets, as in "[InstCombine] ..."; or NULL. */
const char *report_pipeline_in_title(Arena *arena, const ReportLines *lines);

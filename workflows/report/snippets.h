/* workflows/report/snippets.h: the pieces of IR in a report, found by their content. */
#pragma once

#include "base/map.h"
#include "workflows/report/cues.h"
#include "workflows/report/lexemes.h"

typedef struct Snippet Snippet;

/* A function, a declaration or another item of a module; or with LINE_INSTRUCTION, a fragment of a body. */
typedef struct {
    LineKind kind;
    Str name; /* "@f", "%struct.S", "#0", "!5", "triple"; empty for a fragment */
    const Snippet *snippet;
    const ReportLine *lines;
    uint32_t line_count;
    uint32_t position; /* among the document's lines */
    const Lexeme *lexemes;
    uint64_t hash;
    const ReportLine *gap;    /* where its author left lines out, or NULL */
    const ReportLine *header; /* of the function that a fragment starts, or NULL */
    bool is_from_comment;     /* an attribute group that "; Function Attrs:" spelled out */
} Entity;

typedef VEC(const Entity *) Entities;

typedef enum { DUMP_NONE, DUMP_BEFORE, DUMP_AFTER } DumpKind;

/* Entities that follow each other, and have different names. */
struct Snippet {
    Entities entities;
    StrMap by_name;
    const Snippet *previous;
    const Entity *last_code; /* its last function or fragment, or NULL */
    Cue cue;
    uint64_t context_hash; /* of all but its code */
    DumpKind dump;
    Str pass;                /* that a dump names */
    bool is_of_one_function; /* the pass saw no more than that */
    uint32_t sides;          /* not 0 in a diff's hunk or in two columns, and the same for both sides */
    bool is_second_side, is_in_columns;
    bool follows_arrow, follows_prose;
    bool continues_previous; /* only an arrow lies between them */
    bool is_dialect;         /* Alive2 printed it */
    bool is_refuted;         /* and went on to say that it does not verify */
};

typedef struct {
    Entities code;  /* the functions and fragments, in order */
    StrMap by_name; /* the first of each name. Numbered nodes are here only if their snippet has no code. */
} Snippets;

Snippets report_find_snippets(Arena *arena, const ReportLines *lines);
/* An entity like `model` with other lines, which must live as long as it does. */
Entity *report_entity_like(Arena *arena, const Entity *model, const ReportLines *lines);
/* Its name among the lexemes of a function. */
const Lexeme *report_function_name(const Entity *function);
/* The "{" of its body, or the end of its lexemes. */
const Lexeme *report_function_body(const Entity *function);
/* "line 12", or "line 3 of mail.eml[a.ll]" if that is not `home`. */
const char *report_show_line(Arena *arena, const ReportLine *line, const char *home);

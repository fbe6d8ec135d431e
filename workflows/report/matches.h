/* workflows/report/matches.h: which piece of a report is the input of which output. */
#pragma once

#include "workflows/report/snippets.h"

enum { MAX_REPORT_PAIRS = 500 };

/* Two functions, two fragments, or a function and the fragment that replaces some of its lines. */
typedef struct {
    const Entity *source, *target;
    Str pass;                      /* that a dump names */
    const char *assumption;        /* or NULL: what the pairing itself rests on */
    const char *excuse, *obstacle; /* as in Remarks */
} Match;

typedef VEC(Match) MatchList;

typedef struct {
    MatchList pairs; /* in the order of the report. It stops at one more than MAX_REPORT_PAIRS. */
    Entities lone;   /* functions that are in no pair, and restate no other */
} Matches;

Matches report_match(Arena *arena, const Snippets *snippets);
/* The part of that which pairs fragments. It adds to `matches`. */
void report_match_fragments(Arena *arena, const Snippets *snippets, Matches *matches);
/* "@src" for "@tgt", and so for other such names; or empty. */
Str report_source_name(Arena *arena, Str name);

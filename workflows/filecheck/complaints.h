/* workflows/filecheck/complaints.h: says where and why the input does not match. */
#pragma once

#include "workflows/filecheck/directives.h"

typedef struct {
    const Directive *directive;
    const char *message;
    const char *place;       /* in the directive's document */
    const char *input_place; /* the wrong match, the nearest miss, or where the search began */
} Complaint;

/* Start with `{.text.arena = arena, .input = input}`. */
typedef struct {
    Text text;
    const Document *input;
    VEC(Complaint) all;
    uint32_t match_count;
} Complaints;

/* `searched` is the part of the input that lacks a match. `found_count` matches of a -COUNT came before it.
 */
void complain_of_absence(Complaints *complaints, const Directive *directive, Str searched,
                         uint32_t found_count, const PatternMatch *attempt);
/* `previous` is where the match before it ended, or NULL if that does not matter. */
void complain_of_match(Complaints *complaints, const Directive *directive, const char *problem, Str match,
                       const char *previous);
void complaints_note_match(Complaints *complaints, const Directive *directive, Str match);
/* The lines of the input that the flags ask for, with those that were complained of marked. */
void complaints_list_input(Complaints *complaints, const FileCheckFlags *flags);
/* One line. */
void complaints_add_json(Text *out, const Complaints *complaints, const FileCheckFlags *flags);

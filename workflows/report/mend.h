/* workflows/report/mend.h: makes a whole module of what a report shows. */
#pragma once

#include "workflows/report/remarks.h"

/* What all the modules of one report may cost, in about the bytes that are read and written for them. */
enum { MAX_REPORT_WORK = 64 << 20 };

#define GENEROUS_CALLEE "nounwind willreturn nofree nosync"

/* Shared by the two sides of a pair, so that both get the same declarations. */
typedef struct {
    Remarks *remarks;
    const Snippets *snippets;
    size_t *work;              /* spent so far */
    const Snippet *flipped[2]; /* to be read as Alive2's dialect if they do not look it, and the reverse */
    /* In place of what is missing stands what would allow an optimizer the most: distinct alias tags,
     * loops that must make progress, and callees that always return. */
    bool is_generous, could_be_generous;
    bool has_guessed_a_layout;
    StrMap invented;
    VEC(Str) unknowns; /* callees, globals and types of which the report leaves out something that matters */
} Mender;

bool report_reads_as_dialect(const Mender *mender, const Snippet *snippet);
/* The module of `roots`, which belong to one snippet, and of all that they refer to. What that lacks comes
 * from `other`, which may be NULL, or from the rest of the report, or is made up. Each line of the snippet
 * keeps its number. NULL with an obstacle. */
const Source *report_mend(Mender *mender, const Entities *roots, const Snippet *other, bool is_source);
/* Excuses a mismatch if the sides differ in their use of something unknown. */
void report_weigh_unknowns(Mender *mender, const Entity *source, const Entity *target);

/* A declaration for the global or the type that `use` names in `user`. */
const Entity *report_invent(Mender *mender, const Entity *user, const Lexeme *use);
static inline bool report_spend(Mender *mender, size_t work) {
    return (*mender->work += work) <= MAX_REPORT_WORK;
}

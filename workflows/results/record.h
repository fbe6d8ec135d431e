/* workflows/results/record.h: a verdict or a test, with all that any output needs of it and no pointer into
 * the IR. Records pass between processes and are stored, so their bytes have a version and a checksum. */
#pragma once

#include "semantics/prover/check.h"

typedef enum { RECORD_VERDICT, RECORD_TEST, RECORD_KIND_COUNT } RecordKind;
typedef enum { TEST_PASSED, TEST_FAILED, TEST_SKIPPED, TEST_BROKEN, TEST_OUTCOME_COUNT } TestOutcome;
/* The weakest verdict that does not fail the run. */
typedef enum { REQUIRE_PROOF, REQUIRE_BOUNDED, REQUIRE_NONE } Requirement;
/* Why a verdict does not fail the run. */
typedef enum { EXCUSE_NONE, EXCUSE_KNOWN_KIND, EXCUSE_BASELINE, EXCUSE_COUNT } Excuse;

/* A text that does not apply is NULL. A test has `file`, `detail` (its message) and `body` (its log). */
typedef struct {
    RecordKind kind;
    Outcome outcome;
    TestOutcome test_outcome;
    bool is_our_fault, has_lost_a_file, is_undone, is_reversed, is_cached;
    bool is_of_unit; /* `file` is the checker's unit, and not just the path of a module */
    const char *file, *label, *pass;
    uint32_t step;
    const char *shown, *target_shown; /* "@f"; the second only if it differs */
    const char *name, *target_name;   /* only if they are not what follows that @ */
    const char *detail;               /* the reason, the bound in words, or what the counterexample shows */
    const char *body;                 /* the lines under the first, in colour */
    const char *json;                 /* an object, with the keys that have no field here */
    const char *fault, *need;         /* if invalid: "poison", "ordinary" */
    const char *known, *known_description, *reproducer;
    const char *source_file; /* from debug information */
    uint32_t source_line, source_column;
    uint32_t file_line;   /* where `file` defines the function, or 0 */
    uint64_t fingerprint; /* unless valid */
    const char *diff;     /* unless valid: see diff.h */
    double seconds;
    CheckStats stats;
    /* The reader's own decisions, which are not stored. */
    Excuse excuse;
    bool is_finding; /* it would fail the run but for the baseline, and so belongs in one */
    bool fails;
} Record;

typedef VEC(Record) Records;

void record_encode(Text *out, const Record *record);
/* Takes one record off the front of `bytes`, which its texts then point into. False if there is none, or it
 * is damaged or of another version. */
bool record_decode(Str *bytes, Record *record);
/* With texts of its own. */
Record record_copy(Arena *arena, const Record *record);
/* Whether the bytes are nothing but whole records. */
bool records_are_sound(Str bytes);

/* The function's name, without quotes or escapes. */
const char *record_name(const Record *record);
/* Tells the functions of a run apart. */
Str record_function_key(Arena *arena, const Record *record);
/* "undone", "in the baseline" or "of a known kind" if that is why the verdict does not count; otherwise "".
 */
const char *record_standing(const Record *record);

/* The order in which a reader wants to see them. */
typedef enum {
    URGENCY_MISCOMPILE,
    URGENCY_FAILURE,
    URGENCY_EXCUSED,
    URGENCY_UNPROVED,
    URGENCY_NONE,
    URGENCY_COUNT
} Urgency;
Urgency record_urgency(const Record *record);

static inline bool record_is_unproved(const Record *record) {
    return record->outcome == OUTCOME_BOUNDED || record->outcome == OUTCOME_UNKNOWN;
}

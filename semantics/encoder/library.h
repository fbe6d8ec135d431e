/* semantics/encoder/library.h: the C library, as docs/libc.md has it. */
#pragma once

#include "semantics/encoder/call.h"

/* library.c */
/* Whether the two functions differ in how often they call some function of the library. */
bool library_calls_differ(Encoder *e);
/* Whether the models that serve only proofs apply. They are for a sweep of functions that call the library
 * differently; elsewhere an unknown call proves as much, and can be replayed. */
bool models_whole_library(Encoder *e);
/* The verdict will say that it rests on this. The text must outlive the verdict. */
void rest_on(Encoder *e, const char *assumption);
/* Makes the event in which a math function sets errno, if its result may stand for an error. */
void report_math_error(Encoder *e, const Call *call, SymLane result, bool may_underflow);

/* float_folding.c: the math functions that have no intrinsic. */
bool encode_other_math(Encoder *e, const Call *call, SymValue *result);

/* float_constrained.c */
bool is_constrained_operation(const Function *callee);
bool encode_constrained_call(Encoder *e, const Call *call, SymValue *result);

/* string.c */
typedef struct {
    LibraryFunction function; /* one of those that encode_string_call takes */
    uint32_t first;           /* the argument that it scans; a comparison takes the next too */
    Term sought, limit;       /* if the function takes them */
} ScanRequest;

typedef struct {
    Term index; /* of the element or of the end, which may be the limit; for an order, a difference */
    Term is_found, is_poison;
} ScanResult;

/* An index has the width of a flat address. */
ScanResult scan_memory(Encoder *e, const Call *call, ScanRequest request);
/* The pointer that a search of the first argument gives. */
SymLane found_pointer(Encoder *e, const Call *call, ScanResult found);

/* string_access.c. Lengths and offsets have the width of a flat address. */
typedef struct {
    uint32_t argument;
    Term offset; /* or NO_TERM */
    Term length;
    bool writes;
} Stretch;

/* Makes it undefined unless the call may access the bytes. */
Span reach_bytes(Encoder *e, const Call *call, Stretch stretch);
void forbid_overlap(Encoder *e, Span a, Term a_length, Span b, Term b_length);
/* The argument, which must be well defined, as a length. */
Term size_argument(Encoder *e, const Call *call, uint32_t index);
/* False unless the argument is a constant integer. */
bool constant_argument(Encoder *e, const Call *call, uint32_t index, uint64_t *value);
/* False unless the argument points into a constant that holds so many known bytes, or with UP_TO_ZERO, a
 * string. The call is then taken to read them. */
#define UP_TO_ZERO UINT64_MAX
bool constant_text(Encoder *e, const Call *call, uint32_t index, uint64_t size, Str *text);
/* strlen of the argument, or with a limit, strnlen. */
Term string_length(Encoder *e, const Call *call, uint32_t index, Term limit);
/* The most bytes that can follow the pointer, if it points into constants; otherwise UINT64_MAX. */
uint64_t constant_room(Encoder *e, SymLane pointer);
SymLane data_lane(Encoder *e, Term byte);
SymValue integer_result(Encoder *e, const Call *call, Term number);
SymValue advanced_argument(Encoder *e, const Call *call, uint32_t index, Term offset);

/* Each of these gives false if it cannot model the call, which is then an unknown one. */
typedef enum {
    ROUTINE_GIVES_END = 1,    /* as stpcpy does */
    ROUTINE_IS_COUNTED = 2,   /* as strncpy and snprintf are */
    ROUTINE_IS_CHECKED = 4,   /* it also takes the size of its destination */
    ROUTINE_HAS_STREAM = 8,   /* other than standard output */
    ROUTINE_IS_UNLOCKED = 16, /* it leaves that unlocked */
    ROUTINE_IS_UNSIGNED = 32,
} RoutineTrait;

/* A set of RoutineTrait. */
typedef uint32_t RoutineTraits;
typedef bool Routine(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result);

/* string_copy.c */
Routine encode_strcpy, encode_strcat, encode_strlcpy, encode_memccpy, encode_bcopy, encode_checked_strlen;
/* A checked function ends the program if it needs more than the room that this argument gives. */
void abort_unless_room(Encoder *e, const Call *call, uint32_t room, Term needed);
/* Whether that argument turns the check off. */
bool has_any_room(Encoder *e, const Call *call, uint32_t room);
/* string_search.c */
Routine encode_memrchr, encode_strrchr, encode_strstr, encode_strpbrk, encode_strspn, encode_strcspn,
    encode_strtol;
/* output.c */
Routine encode_printf, encode_sprintf, encode_puts, encode_putc, encode_fwrite;

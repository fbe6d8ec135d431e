/* semantics/encoder/routine.c: finds the model of a library function that only proofs use. */
#include "semantics/encoder/library.h"

typedef struct {
    const char *name;
    Routine *encode;
    RoutineTraits traits;
    LibraryFunction unchecked; /* in place of `encode` */
} RoutineRow;

enum {
    END = ROUTINE_GIVES_END,
    COUNTED = ROUTINE_IS_COUNTED,
    CHECKED = ROUTINE_IS_CHECKED,
    STREAM = ROUTINE_HAS_STREAM,
    UNLOCKED = ROUTINE_IS_UNLOCKED,
};

static bool encode_fls(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    (void)traits;
    Terms *t = e->terms;
    SymLane lane = call->values[0].lanes[0];
    uint32_t width = term_width(t, lane.bits);
    *result =
        integer_result(e, call, term_sub(t, term_u64(t, width, width), term_leading_zeros(t, lane.bits)));
    result->lanes[0].poison = lane.poison;
    return true;
}

/* clang-format off */
#define ROW(name, encode, traits) {name, encode_##encode, traits, LIBRARY_NONE}
#define LIKE(name, function) {name, NULL, CHECKED, LIBRARY_##function}

static const RoutineRow routines[] = {
    ROW("strcpy", strcpy, 0), ROW("stpcpy", strcpy, END), ROW("strncpy", strcpy, COUNTED),
    ROW("stpncpy", strcpy, END | COUNTED), ROW("strcat", strcat, 0), ROW("strncat", strcat, COUNTED),
    ROW("strlcpy", strlcpy, 0), ROW("memccpy", memccpy, 0), ROW("bcopy", bcopy, 0),
    ROW("__strcpy_chk", strcpy, CHECKED), ROW("__stpcpy_chk", strcpy, CHECKED | END),
    ROW("__strncpy_chk", strcpy, CHECKED | COUNTED), ROW("__stpncpy_chk", strcpy, CHECKED | END | COUNTED),
    ROW("__strcat_chk", strcat, CHECKED), ROW("__strncat_chk", strcat, CHECKED | COUNTED),
    ROW("__strlcpy_chk", strlcpy, CHECKED), ROW("__memccpy_chk", memccpy, CHECKED),
    ROW("__strlen_chk", checked_strlen, CHECKED),
    LIKE("__memcpy_chk", MEMCPY), LIKE("__memmove_chk", MEMMOVE), LIKE("__mempcpy_chk", MEMPCPY),
    LIKE("__memset_chk", MEMSET),
    ROW("memrchr", memrchr, 0), ROW("strrchr", strrchr, 0), ROW("strstr", strstr, 0),
    ROW("strpbrk", strpbrk, 0), ROW("strspn", strspn, 0), ROW("strcspn", strcspn, 0),
    ROW("atoi", strtol, 0), ROW("atol", strtol, 0), ROW("atoll", strtol, 0), ROW("strtol", strtol, 0),
    ROW("strtoll", strtol, 0), ROW("strtoul", strtol, ROUTINE_IS_UNSIGNED),
    ROW("strtoull", strtol, ROUTINE_IS_UNSIGNED),
    ROW("fls", fls, 0), ROW("flsl", fls, 0), ROW("flsll", fls, 0),
    ROW("sprintf", sprintf, 0), ROW("snprintf", sprintf, COUNTED), ROW("__sprintf_chk", sprintf, CHECKED),
    ROW("__snprintf_chk", sprintf, CHECKED | COUNTED),
    ROW("printf", printf, 0), ROW("fprintf", printf, STREAM), ROW("puts", puts, 0), ROW("fputs", puts, STREAM),
    ROW("putchar", putc, 0), ROW("putc", putc, STREAM), ROW("fputc", putc, STREAM), ROW("fwrite", fwrite, STREAM),
    ROW("fputs_unlocked", puts, STREAM | UNLOCKED), ROW("fputc_unlocked", putc, STREAM | UNLOCKED),
    ROW("fwrite_unlocked", fwrite, STREAM | UNLOCKED),
};
/* clang-format on */

static bool encode_checked_bulk(Encoder *e, const Call *call, LibraryFunction function, SymValue *result) {
    Call unchecked = *call;
    unchecked.library.function = function;
    abort_unless_room(e, call, 3, size_argument(e, call, 2));
    return encode_memory_call(e, &unchecked, result);
}

/* Pointers of another space would need lengths of another width. */
static bool has_flat_pointers(const Instruction *inst) {
    FOR_EACH (operand, &inst->operands)
        if ((*operand)->type->kind == TYPE_POINTER && (*operand)->type->address_space) return false;
    return inst->value.type->kind != TYPE_POINTER || !inst->value.type->address_space;
}

bool encode_routine_call(Encoder *e, const Call *call, SymValue *result) {
    if (call->library.function != LIBRARY_OTHER || !has_flat_pointers(call->inst) || !models_whole_library(e))
        return false;
    for (const RoutineRow *row = routines; row < routines + COUNT_OF(routines); row++) {
        if (!str_equal(call->callee->global.value.name, str_of(row->name))) continue;
        return row->encode ? row->encode(e, call, row->traits, result)
                           : encode_checked_bulk(e, call, row->unchecked, result);
    }
    return false;
}

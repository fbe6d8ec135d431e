/* Checks whether a multiplication may become a shift that keeps its flag. It may not, so this exits 1.
 *
 *     cc check_pair.c $(pkg-config --cflags --libs lockstep) */
#include <lockstep.h>
#include <stdio.h>

static const char pair[] = "define i8 @src(i8 %x) {\n"
                           "  %r = mul nsw i8 %x, -128\n"
                           "  ret i8 %r\n"
                           "}\n"
                           "define i8 @tgt(i8 %x) {\n"
                           "  %r = shl nsw i8 %x, 7\n"
                           "  ret i8 %r\n"
                           "}\n";

int main(void) {
    Lockstep *lockstep = lockstep_new();
    if (!lockstep) return LOCKSTEP_FAILED;
    LockstepStatus status = lockstep_check_pair(lockstep, (LockstepText){"shift.ll", pair, sizeof pair - 1});
    if (status == LOCKSTEP_BAD_INPUT) fputs(lockstep_error(lockstep), stderr);
    const LockstepResult *result;
    for (size_t i = 0; (result = lockstep_result(lockstep, i)); i++) fputs(result->text, stdout);
    lockstep_free(lockstep);
    return (int)status;
}

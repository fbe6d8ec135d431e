#include "workflows/compiler/compilation.h"

uint32_t dropped_words(const DroppedFlag *flags, size_t count, const char *word) {
    for (const DroppedFlag *flag = flags; flag < flags + count; flag++)
        if (name_is_among(str_of(word), (const char *const[]){flag->spelling, NULL}))
            return 1U + flag->takes_next_word;
    return 0;
}

bool llvm_flag_clashes(const char *flag) {
    static const char *const flags[] = {
        "stop-*", "debug-pass*", "time-passes*", "pass-remarks*", "stats*", "info-output-file*", NULL};
    return llvm_flag_steers_dumps(flag) ||
           (flag[0] == '-' && name_is_among(str_of(flag + strspn(flag, "-")), flags));
}

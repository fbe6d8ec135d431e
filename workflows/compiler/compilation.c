#include "workflows/compiler/compilation.h"

uint32_t dropped_words(const DroppedFlag *flags, size_t count, const char *word) {
    for (const DroppedFlag *flag = flags; flag < flags + count; flag++) {
        size_t size = strcspn(flag->spelling, "*");
        if (strncmp(word, flag->spelling, size) == 0 && (flag->spelling[size] || !word[size]))
            return 1U + flag->takes_next_word;
    }
    return 0;
}

bool llvm_flag_clashes(const char *flag) {
    static const DroppedFlag flags[] = {{"stop-*", false},       {"debug-pass*", false},
                                        {"time-passes*", false}, {"pass-remarks*", false},
                                        {"stats*", false},       {"info-output-file*", false}};
    return llvm_flag_steers_dumps(flag) ||
           (flag[0] == '-' && dropped_words(flags, COUNT_OF(flags), flag + strspn(flag, "-")));
}

#include "workflows/invocation.h"

Invocation invocation_copy(Arena *arena, const Invocation *invocation) {
    Invocation copy = {.host = invocation->host, .input = invocation->input};
    FOR_EACH (word, &invocation->words) VEC_PUSH(arena, &copy.words, *word);
    return copy;
}

void invocation_add_llvm_flag(Arena *arena, Invocation *invocation, const char *flag) {
    if (invocation->host == HOST_CLANG) VEC_PUSH(arena, &invocation->words, "-mllvm");
    if (invocation->host == HOST_RUSTC) flag = arena_printf(arena, "-Cllvm-args=%s", flag);
    VEC_PUSH(arena, &invocation->words, flag);
}

bool llvm_flag_steers_dumps(const char *flag) {
    Str name = str_of(flag + strspn(flag, "-"));
    return flag[0] == '-' &&
           (str_starts_with(name, STR("print-")) || str_starts_with(name, STR("filter-p")) ||
            str_starts_with(name, STR("ir-dump")));
}

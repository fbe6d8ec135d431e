#include "tests/assembly/assembling.h"

const Assembly *try_to_assemble(Arena *arena, Str bytes, Diag *diag) {
    *diag = (Diag){.arena = arena};
    const Source *source = assembly_source(arena, "t.s", str_copy(arena, bytes), DIALECT_ATT, diag);
    return source ? assembly_read(arena, source, DIALECT_ATT, diag) : NULL;
}

const Assembly *must_assemble(Arena *arena, const char *text) {
    Diag diag;
    const Assembly *assembly = try_to_assemble(arena, str_of(text), &diag);
    if (!assembly) fail_msg("%s", diag.message);
    return assembly;
}

const AsmSymbol *must_find(const Assembly *assembly, const char *name) {
    const AsmSymbol *symbol = assembly_find(assembly, str_of(name));
    if (!symbol) fail_msg("no symbol %s", name);
    return symbol;
}

const char *edited(Arena *arena, const char *text, const char *old, const char *replacement) {
    assert_contains(text, old);
    const char *at = strstr(text, old);
    return arena_printf(arena, "%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old));
}

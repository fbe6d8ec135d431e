#include "tests/backends/generating.h"

#include <dlfcn.h>

const char *try_to_generate(Arena *arena, const char *ir, Variant variant, Diag *diag) {
    const Source *source = source_from_bytes(arena, "t.ll", str_of(ir), diag);
    const Module *module = module_read_for_triple(arena, source, STR("x86_64-unknown-linux-gnu"), diag);
    if (!module) return NULL;
    StrMap plain = {0};
    FOR_EACH (function, &module->functions)
        if (variant.is_plain) strmap_put(arena, &plain, (*function)->global.value.name, *function);
    Text text = {.arena = arena};
    GenerateOptions options = {.relocation = variant.relocation, .faults = variant.faults, .plain = &plain};
    return x86_generate(module, &options, &text, diag) ? text_str(&text).data : NULL;
}

const char *must_generate(Arena *arena, const char *ir, Variant variant) {
    Diag diag = {.arena = arena};
    const char *assembly = try_to_generate(arena, ir, variant, &diag);
    if (!assembly) fail_msg("%s", diag.message);
    return assembly ? assembly : "";
}

void *generate_and_load(Arena *arena, const char *ir, bool is_plain) {
    const char *assembly = must_generate(arena, ir, (Variant){RELOCATION_PIC, .is_plain = is_plain});
    return compile_and_load(arena, str_of(assembly), true);
}

void find_function(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    assert_non_null(address);
    memcpy(pointer, &address, sizeof address);
}

const char *filled_in(Arena *arena, const char *text, const char *mark, const char *replacement) {
    Text filled = {.arena = arena};
    for (const char *found; (found = strstr(text, mark)); text = found + strlen(mark))
        text_printf(&filled, "%.*s%s", (int)(found - text), text, replacement);
    text_add(&filled, str_of(text));
    return text_str(&filled).data;
}

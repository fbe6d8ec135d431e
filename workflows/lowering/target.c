#include "workflows/lowering/target.h"

#include "ir/read.h"
#include "workflows/scan.h"
#include "workflows/suggest.h"

#include <fnmatch.h>

#define X86_64 "@(x86_64|amd64)"

static const Target targets[] = {
    {.name = "x86-64",
     .triple = "x86_64-unknown-linux-gnu",
     .checked = X86_64 "?(-*)",
     .generated = X86_64 "@(*(-|-unknown|-pc)|*-linux!(*x32))",
     .system = "x86-64 Linux",
     .dialect = DIALECT_ATT,
     .generate = x86_generate,
     .assembler = {"as", "--64"}},
    {.name = "gfx900"},
    {.name = "kaveri"},
};

const Target *target_default(void) { return &targets[0]; }

static bool fits(Arena *arena, Str triple, const char *pattern) {
    return fnmatch(pattern, str_copy(arena, triple).data, FNM_EXTMATCH) == 0;
}

const Target *target_of_triple(Arena *arena, Str triple) {
    for (const Target *target = targets; target < targets + COUNT_OF(targets); target++)
        if (target->generate && fits(arena, triple, target->checked)) return target;
    return NULL;
}

const Target *target_named(const char *name, Diag *diag) {
    Suggestion suggestion = {.word = str_of(name)};
    Text supported = {.arena = diag->arena};
    bool is_planned = false;
    for (const Target *target = targets; target < targets + COUNT_OF(targets); target++) {
        bool is_named = strcmp(name, target->name) == 0;
        if (is_named && target->generate) return target;
        is_planned |= is_named;
        suggestion_consider(&suggestion, target->name);
        if (target->generate) text_printf(&supported, "%s%s", supported.size ? ", " : "", target->name);
    }
    const Target *meant = target_of_triple(diag->arena, str_of(name));
    const char *guess = meant ? meant->name : suggestion.best;
    if (is_planned)
        diag_fail(diag, "the target '%s' is not supported yet; --target takes %s", name, supported.data);
    else if (guess)
        diag_fail(diag, "unknown target '%s'; did you mean '%s'?", name, guess);
    else
        diag_fail(diag, "unknown target '%s'; --target takes %s", name, supported.data);
    return NULL;
}

/* At the line that states it, unless a flag did. */
static bool refuse_statement(const Module *module, const char *keyword, Str value, const char *why,
                             Diag *diag) {
    const char *statement = arena_printf(diag->arena, "target %s = \"%.*s\"", keyword, STR_ARG(value));
    const char *message = arena_printf(diag->arena, "the %s '%.*s' %s", keyword, STR_ARG(value), why);
    size_t offset = scan_find(module->source->text, statement);
    return offset < module->source->text.size
               ? diag_error(diag, module->source, location_at(offset), "%s", message)
               : diag_fail(diag, "%s", message);
}

const Module *target_adopt(Arena *arena, const Target *target, const Module *module, Diag *diag) {
    if (!module->triple.size)
        return module_read_for_triple(arena, module->source, str_of(target->triple), diag);
    if (fits(arena, module->triple, target->checked)) return module;
    refuse_statement(module, "triple", module->triple, arena_printf(arena, "is not for %s", target->name),
                     diag);
    return NULL;
}

bool target_serves(const Target *target, const Module *module, Diag *diag) {
    Arena *arena = diag->arena;
    const char *why =
        arena_printf(arena, "is not for %s, which is what lockstep generates code for", target->system);
    if (!fits(arena, module->triple, target->generated))
        return refuse_statement(module, "triple", module->triple, why, diag);
    Layout usual;
    Str fault;
    layout_parse(arena, layout_of_triple(str_of(target->triple)), &usual, &fault);
    return (module->layout.is_big_endian == usual.is_big_endian &&
            layout_pointer(&module->layout, 0).width == layout_pointer(&usual, 0).width) ||
           refuse_statement(module, "datalayout", module->layout.text, why, diag);
}

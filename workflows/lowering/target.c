#include "workflows/lowering/target.h"

#include "backends/amdgpu/generate.h"
#include "ir/read.h"
#include "workflows/filecheck/scan.h"
#include "workflows/suggest.h"

#include <fnmatch.h>

#define X86_64 "@(x86_64|amd64)"

#define OF_X86_64 (((BackendFaults)1 << X86_FAULT_COUNT) - 1)

#define AMDGPU(chip, cpu)                                                                     \
    .name = #chip, .triple = "amdgcn-amd-amdhsa", .checked = "amdgcn-*-amdhsa?(-*)",          \
    .generated = "amdgcn-*-amdhsa?(-*)", .system = "AMDGPU under amdhsa", .processor = (cpu), \
    .passes = "inline-all,globaldce", .dialect = DIALECT_AMDGPU, .faults = ~OF_X86_64,        \
    .generate = generate_for_##chip,                                                          \
    .assembler = {"llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=" #chip, "-filetype=obj"}

static bool generate_for_gfx900(const Module *module, const GenerateOptions *options, Text *out, Diag *diag) {
    return amdgpu_generate(module, &(AmdgpuOptions){CHIP_GFX900, options->faults, options->plain}, out, diag);
}

static bool generate_for_kaveri(const Module *module, const GenerateOptions *options, Text *out, Diag *diag) {
    return amdgpu_generate(module, &(AmdgpuOptions){CHIP_KAVERI, options->faults, options->plain}, out, diag);
}

static const Target targets[] = {
    {.name = "x86-64",
     .triple = "x86_64-unknown-linux-gnu",
     .checked = X86_64 "?(-*)",
     .generated = X86_64 "@(*(-|-unknown|-pc)|*-linux!(*x32))",
     .system = "x86-64 Linux",
     .machine = MACHINE_X86_64,
     .dialect = DIALECT_ATT,
     .faults = OF_X86_64,
     .generate = x86_generate,
     .assembler = {"as", "--64"}},
    {AMDGPU(gfx900, "gfx900"), .machine = MACHINE_GFX900},
    {AMDGPU(kaveri, "gfx700"), .machine = MACHINE_KAVERI},
};

const Target *target_default(void) { return &targets[0]; }

static bool fits(Arena *arena, Str triple, const char *pattern) {
    return fnmatch(pattern, str_copy(arena, triple).data, FNM_EXTMATCH) == 0;
}

const Target *target_of_triple(Arena *arena, Str triple, const char *processor) {
    for (const Target *target = targets; target < targets + COUNT_OF(targets); target++)
        if (fits(arena, triple, target->checked) &&
            (!target->processor || !processor || strcmp(processor, target->name) == 0 ||
             strcmp(processor, target->processor) == 0))
            return target;
    return NULL;
}

/* Empty if there is none. What is wrong with the text is left for its reader to say. */
static Str gpu_named_in(Arena *arena, Str bytes) {
    Arena scratch = {0};
    const Source *source = assembly_source(&scratch, "", bytes, DIALECT_AMDGPU, &(Diag){.arena = &scratch});
    Str text = source ? source->text : bytes;
    while (scan_while(&text, " \t\r\n"), text.size && !scan_take(&text, ".amdgcn_target"))
        scan_until(&text, "\n");
    scan_while(&text, " \t\"");
    Str id = str_copy(arena, scan_until(&text, ":+\"\n"));
    arena_free(&scratch);
    return id;
}

bool target_of_assembly(Str bytes, const char *label, const Target **target, Diag *diag) {
    Str id = gpu_named_in(diag->arena, bytes);
    if (!id.size) return true;
    const char *dash = memrchr(id.data, '-', id.size);
    const char *processor =
        dash ? str_copy(diag->arena, (Str){dash + 1, (size_t)(id.data + id.size - dash - 1)}).data : "";
    const Target *named = target_of_triple(diag->arena, id, processor);
    if (!named || (*target && *target != named))
        return diag_fail(diag, "'%s' is for %.*s, not for %s", label, STR_ARG(id),
                         *target ? (*target)->name : "gfx900 or kaveri under amdhsa");
    *target = named;
    return true;
}

const Target *target_named(const char *name, Diag *diag) {
    Suggestion suggestion = {.word = str_of(name)};
    Text supported = {.arena = diag->arena};
    for (const Target *target = targets; target < targets + COUNT_OF(targets); target++) {
        if (strcmp(name, target->name) == 0 || (target->processor && strcmp(name, target->processor) == 0))
            return target;
        suggestion_consider(&suggestion, target->name);
        text_printf(&supported, "%s%s", supported.size ? ", " : "", target->name);
    }
    const Target *meant = target_of_triple(diag->arena, str_of(name), NULL);
    const char *guess = meant ? meant->name : suggestion.best;
    if (guess)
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

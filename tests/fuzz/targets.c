#include "tests/fuzz/targets.h"

#include "ir/print.h"
#include "ir/read.h"
#include "semantics/amdgpu/kernel.h"
#include "semantics/assembly/handlers.h"
#include "semantics/x86_64/machine.h"
#include "workflows/filecheck/filecheck.h"
#include "workflows/report/inquiry.h"
#include "workflows/scan.h"

#include <stdlib.h>
#include <unistd.h>

enum { BYTES_TO_READ_OF_A_SYMBOL = 64 };

static void require(bool holds, const char *promise, const char *message) {
    if (holds) return;
    fprintf(stderr, "broken: %s\n%s\n", promise, message ? message : "");
    abort();
}

static bool is_explained(const Diag *diag) {
    require(diag->message && strstr(diag->message, "error: "), "a refusal has a message", diag->message);
    return false;
}

static const Module *read_module(Arena *arena, Str bytes, Diag *diag) {
    const Source *source = source_from_bytes(arena, "f.ll", bytes, diag);
    return source ? module_read(arena, source, diag) : NULL;
}

bool fuzz_ir(Arena *arena, Str bytes) {
    Diag diag = {.arena = arena};
    const Module *module = read_module(arena, bytes, &diag);
    if (!module) return is_explained(&diag);
    Text printed = {.arena = arena};
    print_module(&printed, module);
    module = read_module(arena, text_str(&printed), &diag);
    require(module, "what is printed is read again", diag.message);
    return true;
}

/* What the checker reads only when it needs it. */
static void read_symbol(Arena *arena, const Assembly *assembly, const AsmSymbol *symbol) {
    for (uint64_t i = 0; symbol->kind == SYMBOL_DATA && i < symbol->size && i < BYTES_TO_READ_OF_A_SYMBOL;
         i++)
        section_byte(symbol->section, symbol->offset + i, &(uint8_t){0}, &(const AsmRelocation *){NULL});
    if (assembly->dialect != DIALECT_AMDGPU || symbol->kind != SYMBOL_CODE ||
        symbol->statement == NO_STATEMENT)
        return;
    GpuChip chip = scan_has(assembly->gpu.target, "gfx700") ? GPU_KAVERI : GPU_GFX900;
    const GpuKernel *kernel = gpu_kernel_read(arena, assembly, symbol, chip);
    if (!kernel->obstacle) gpu_kernel_doubt(arena, kernel);
}

bool fuzz_assembly(Arena *arena, Str bytes) {
    Diag diag = {.arena = arena};
    AsmDialect dialect = scan_has(bytes, ".amd") ? DIALECT_AMDGPU : DIALECT_ATT;
    const Source *source = assembly_source(arena, "f.s", bytes, dialect, &diag);
    const Assembly *assembly = source ? assembly_read(arena, source, dialect, &diag) : NULL;
    if (!assembly) return is_explained(&diag);
    FOR_EACH (symbol, &assembly->symbols) read_symbol(arena, assembly, *symbol);
    for (uint32_t i = 0; dialect == DIALECT_ATT && i < assembly->statements.count; i++) {
        const AsmStatement *statement = &assembly->statements.items[i];
        x86_decode(arena, assembly, i);
        if (statement->unwind && statement->unwind->handler_table &&
            str_starts_with(statement->mnemonic, STR("call")))
            handler_of_call(arena, assembly, i);
    }
    return true;
}

bool fuzz_report(Arena *arena, Str bytes) {
    Diag diag = {.arena = arena};
    Inquiry inquiry = {.arena = arena, .request = &(ReportRequest){.pairing = &(Pairing){0}}};
    if (!report_read(&inquiry, "f.md", bytes, &diag)) return is_explained(&diag);
    bool has_a_pair = false;
    FOR_EACH (match, &inquiry.matches.pairs) has_a_pair |= report_pair_is_readable(&inquiry, match);
    report_find_inputs(&inquiry);
    if (!inquiry.matches.pairs.count) report_explain_lack(&inquiry, &diag);
    return has_a_pair;
}

bool fuzz_filecheck(Arena *arena, Str bytes) {
    Str checks = scan_take(&bytes, '\f'), input = bytes.size ? scan_take(&bytes, '\f') : checks;
    const int files[] = {file_holding(checks), file_holding(input)};
    Words words = words_split(arena, arena_printf(arena, "%.*s", (int)bytes.size, bytes.data), " \f\n");
    Diag diag = {.arena = arena};
    FileCheckFlags flags;
    Status status = STATUS_BAD_INPUT;
    if (filecheck_read_flags(arena, &words, &flags, &diag)) {
        flags.check_path = arena_printf(arena, "/proc/self/fd/%d", files[0]);
        flags.input_path = arena_printf(arena, "/proc/self/fd/%d", files[1]);
        status = filecheck_run(arena, &flags, &diag);
    }
    for (size_t i = 0; i < COUNT_OF(files); i++) close(files[i]);
    return status != STATUS_BAD_INPUT;
}

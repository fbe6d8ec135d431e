#include "tests/kernels/launching.h"

/* Each data symbol has a range of its own above this. */
#define DATA UINT64_C(0x2000000000)
enum { SYMBOL_SPAN = 1 << 20 };

const char *chip_name(AmdgpuChip chip) { return chip == CHIP_KAVERI ? "kaveri" : "gfx900"; }

static const char *generated(const Program *program, bool is_plain, BackendFaults faults, Diag *diag) {
    StrMap plain = {0};
    FOR_EACH (function, &program->module->functions)
        if (is_plain) strmap_put(program->arena, &plain, (*function)->global.value.name, *function);
    Text text = {.arena = program->arena};
    return amdgpu_generate(program->module, &(AmdgpuOptions){program->chip, faults, &plain}, &text, diag)
               ? text_str(&text).data
               : NULL;
}

Program try_to_compile(Arena *arena, const char *ir, AmdgpuChip chip, Compiler compiler, BackendFaults faults,
                       Diag *diag) {
    const Source *source = source_from_bytes(arena, "t.ll", str_of(ir), diag);
    Program program = {arena, chip,
                       .module = module_read_for_triple(arena, source, STR("amdgcn-amd-amdhsa"), diag)};
    if (!program.module) return program;
    /* llc warns of LDS in the twin that clang gives each kernel, though nothing calls that. */
    program.text =
        compiler == BY_LLC
            ? run_tool(arena,
                       arena_printf(arena, "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=%s 2>/dev/null",
                                    chip_name(chip)),
                       ir)
            : generated(&program, compiler == BY_PLAIN_LOWERING, faults, diag);
    if (!program.text) return program;
    program.assembly =
        assembly_read(arena, assembly_source(arena, "t.s", str_of(program.text), DIALECT_AMDGPU, diag),
                      DIALECT_AMDGPU, diag);
    if (!program.assembly) fail_msg("%s", diag->message);
    return program;
}

Program must_compile(Arena *arena, const char *ir, AmdgpuChip chip, Compiler compiler) {
    Diag diag = {.arena = arena};
    Program program = try_to_compile(arena, ir, chip, compiler, 0, &diag);
    if (!program.text) fail_msg("%s", diag.message);
    return program;
}

typedef struct {
    const Program *program;
    const Launch *launch;
} Host;

static uint8_t *in_heap(const Host *host, uint64_t address, uint32_t size) {
    return address >= HEAP && address + size <= HEAP + host->launch->size
               ? (uint8_t *)host->launch->bytes + (address - HEAP)
               : NULL;
}

static bool read_memory(void *context, uint64_t address, uint32_t size, uint8_t *bytes) {
    const Host *host = context;
    const uint8_t *from = in_heap(host, address, size);
    if (from) memcpy(bytes, from, size);
    uint64_t index = (address - DATA) / SYMBOL_SPAN, offset = address % SYMBOL_SPAN;
    if (from || index >= host->program->assembly->symbols.count) return from != NULL;
    const AsmSymbol *symbol = host->program->assembly->symbols.items[index];
    for (uint32_t i = 0; i < size; i++) {
        const AsmRelocation *relocation = NULL;
        if (offset + i >= symbol->size ||
            !section_byte(symbol->section, symbol->offset + offset + i, &bytes[i], &relocation) || relocation)
            return false;
    }
    return true;
}

static bool write_memory(void *context, uint64_t address, uint32_t size, const uint8_t *bytes) {
    uint8_t *to = in_heap(context, address, size);
    if (to) memcpy(to, bytes, size);
    return to != NULL;
}

static bool place_symbol(void *context, const AsmSymbol *symbol, uint64_t *address) {
    (void)context;
    *address = DATA + (uint64_t)symbol->index * SYMBOL_SPAN;
    return true;
}

static const GpuKernel *kernel_of(Arena *arena, const Program *program, const Launch *launch) {
    const AsmSymbol *symbol = assembly_find(program->assembly, str_of(launch->kernel));
    assert_non_null(symbol);
    return gpu_kernel_read(arena, program->assembly, symbol,
                           program->chip == CHIP_KAVERI ? GPU_KAVERI : GPU_GFX900);
}

static const Function *function_of(const Program *program, const Launch *launch) {
    return as_function(&module_find(program->module, str_of(launch->kernel))->value);
}

static GpuOutcome run(Arena *arena, const Program *program, const Launch *launch, const GpuKernel *kernel) {
    uint64_t arguments[COUNT_OF(launch->offsets) + COUNT_OF(launch->words)] = {0};
    for (uint32_t i = 0; i < launch->pointer_count; i++) arguments[i] = HEAP + launch->offsets[i];
    memcpy(arguments + launch->pointer_count, launch->words, sizeof launch->words);
    const Function *function = function_of(program, launch);
    GpuGrid grid = {{1, 1, 1},
                    {1, 1, 1},
                    (const uint8_t *)arguments,
                    gpu_argument_offset(function, function->arguments.count),
                    .order = ORDER_SHUFFLED,
                    .seed = 1,
                    .step_limit = 1000000};
    for (uint32_t i = 0; i < COUNT_OF(launch->groups); i++) {
        if (launch->groups[i]) grid.groups[i] = launch->groups[i];
        if (launch->group_size[i]) grid.group_size[i] = launch->group_size[i];
    }
    return gpu_grid_run(
        arena, kernel, &grid,
        &(GpuHost){&(Host){program, launch}, read_memory, write_memory, .address = place_symbol});
}

GpuOutcome try_to_launch(const Program *program, const Launch *launch) {
    return run(program->arena, program, launch, kernel_of(program->arena, program, launch));
}

void must_launch(const Program *program, const Launch *launch) {
    Arena scratch = {0};
    const GpuKernel *kernel = kernel_of(&scratch, program, launch);
    const char *why = run(&scratch, program, launch, kernel).why;
    if (!why) why = gpu_kernel_doubt(&scratch, kernel).why;
    if (!why) why = gpu_interface_doubt(&scratch, kernel, function_of(program, launch)).why;
    if (why) fail_msg("%s on %s: %s", launch->kernel, chip_name(program->chip), why);
    arena_free(&scratch);
}

void must_assemble_and_link(const Program *program) {
    run_tool(program->arena,
             arena_printf(
                 program->arena,
                 "sh -c 'o=$(mktemp) && llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=%s -filetype=obj -o $o && "
                 "ld.lld-22 -shared $o -o $o.so; status=$?; rm -f $o $o.so; exit $status'",
                 chip_name(program->chip)),
             program->text);
}

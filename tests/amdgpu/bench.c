#include "tests/amdgpu/bench.h"

#include "ir/read.h"

const char *bench_text(Arena *arena, const char *body, const char *settings) {
    return arena_printf(
        arena,
        ".text\n.p2align 8\nk: ; the kernel\n%s\ns_endpgm // its end\n.section .rodata\n.amdhsa_kernel k\n"
        ".amdhsa_user_sgpr_private_segment_buffer 1\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
        ".amdhsa_user_sgpr_flat_scratch_init 1\n.amdhsa_system_sgpr_private_segment_wavefront_offset 1\n"
        ".amdhsa_group_segment_fixed_size 1024\n.amdhsa_private_segment_fixed_size 16\n"
        ".amdhsa_next_free_vgpr max(k.num_vgpr, 1)\n.amdhsa_next_free_sgpr 64\n%s\n.end_amdhsa_kernel\n"
        ".set k.num_vgpr, or(16, 8)\n",
        body, settings);
}

const GpuKernel *bench_read(Arena *arena, GpuChip chip, const char *text) {
    Diag diag = {.arena = arena};
    const Source *source = assembly_source(arena, "t.s", str_of(text), DIALECT_AMDGPU, &diag);
    const Assembly *assembly = assembly_read(arena, source, DIALECT_AMDGPU, &diag);
    if (!assembly) fail_msg("%s", diag.message);
    return gpu_kernel_read(arena, assembly, assembly_find(assembly, STR("k")), chip);
}

const GpuKernel *bench_kernel(Arena *arena, GpuChip chip, const char *body) {
    const GpuKernel *kernel =
        bench_read(arena, chip, bench_text(arena, body, ".amdhsa_float_denorm_mode_32 3"));
    assert_null(kernel->obstacle);
    return kernel;
}

static bool read_bytes(void *bench, uint64_t address, uint32_t size, uint8_t *bytes) {
    if (address - BENCH_BASE > sizeof(Bench) - size) return false;
    memcpy(bytes, (char *)bench + (address - BENCH_BASE), size);
    return true;
}

static bool write_bytes(void *bench, uint64_t address, uint32_t size, const uint8_t *bytes) {
    if (address - BENCH_BASE > sizeof(Bench) - size) return false;
    memcpy((char *)bench + (address - BENCH_BASE), bytes, size);
    return true;
}

static bool find_symbol(void *bench, const AsmSymbol *symbol, uint64_t *address) {
    (void)bench, (void)symbol;
    *address = BENCH_BASE;
    return true;
}

GpuOutcome bench_run(Arena *arena, const GpuKernel *kernel, Bench *bench, uint32_t groups, uint32_t items,
                     GpuOrder order) {
    const uint64_t argument = BENCH_BASE;
    GpuGrid grid = {{groups, 1, 1}, {items, 1, 1}, (const uint8_t *)&argument, sizeof argument,
                    .order = order, .seed = 1,     .step_limit = 20000};
    return gpu_grid_run(arena, kernel, &grid,
                        &(GpuHost){bench, read_bytes, write_bytes, .address = find_symbol});
}

const Function *bench_function(Arena *arena, const char *text) {
    Diag diag = {.arena = arena};
    const Module *module = module_read_for_triple(
        arena, source_from_bytes(arena, "t.ll", str_of(text), &diag), STR("amdgcn-amd-amdhsa"), &diag);
    if (!module) fail_msg("%s", diag.message);
    return module ? module->functions.items[0] : NULL;
}

void assert_mentions(const char *found, const char *part, const char *context) {
    if (part ? !found || !strstr(found, part) : found != NULL)
        fail_msg("%s\ngives \"%s\", not \"%s\"", context, found ? found : "", part ? part : "");
}

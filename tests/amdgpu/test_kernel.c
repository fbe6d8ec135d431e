/* What the text alone shows: encodings, waits, hazards, the descriptor and the metadata. */
#include "semantics/amdgpu/alu.h"
#include "semantics/assembly/linkage.h"
#include "tests/amdgpu/bench.h"

static const char *const chip_names[] = {[GPU_KAVERI] = "kaveri", [GPU_GFX900] = "gfx900"};

static const char *const samples[] = {
    "v_add_f32 v0, s0, s1",
    "v_add_f32 v0, s0, s0",
    "v_add_f32_e32 v0, v1, s0",
    "v_add_f32_e32 v0, 0x1234, v1",
    "v_add_f32_e64 v0, 0x1234, v1",
    "v_add_f32_e64 v0, 0x3f800000, s1",
    "v_add_f32_e64 v0, 0x3e22f983, s1",
    "v_add_f32_e64 v0, -|v1|, neg(2.0) clamp",
    "v_add_f32_e32 v0, -v1, v2",
    "v_and_b32_e64 v0, -v1, v2",
    "v_fma_f32 v0, s0, 64, -16",
    "v_fma_f32 v0, v0, 65, v1",
    "v_madak_f32 v0, s0, v1, 0x1234",
    "v_mov_b32 s0, v0",
    "v_cndmask_b32_e32 v0, s0, v1, vcc",
    "v_cndmask_b32_e64 v0, -v2, 1, s[2:3]",
    "v_cndmask_b32_e32 v0, v0, v1, s[2:3]",
    "v_cmp_eq_u32_e32 s[0:1], v0, v1",
    "v_cmpx_eq_u32_e64 s[0:1], v0, 1",
    "v_cmp_lg_u32 vcc, v0, v1",
    "v_div_fmas_f32 v0, s0, v1, v2",
    "v_lshlrev_b64 v[0:1], s0, s[0:1]",
    "v_add_u32 v0, v1, v2",
    "v_add_i32 v0, vcc, v1, v2",
    "v_add_u16_sdwa v0, s1, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD",
    "v_pk_add_u16 v0, v1, 0x1234",
    "v_pk_add_f16 v0, v1, 1.0 op_sel_hi:[1,0] neg_lo:[1,0]",
    "v_mad_u16 v0, v1, v2, v3 op_sel:[1,0,0,1]",
    "v_readlane_b32 s0, v0, 5",
    "v_readlane_b32 s0, v0, v1",
    "v_writelane_b32 v0, s0, s1",
    "v_writelane_b32 v0, s0, m0",
    "s_add_u32 s0, 100, 100",
    "s_add_u32 s0, 100, 101",
    "s_add_u32 s0, v0, 1",
    "s_mov_b64 s[1:2], 0",
    "s_mov_b64 s0, 0",
    "s_mov_b32 s102, 0",
    "s_mov_b32 s0, 0x100000000",
    "s_mov_b64 s[0:1], 0x100000000",
    "s_movk_i32 s0, 0x10000",
    "s_mov_b64 s[0:1], src_shared_base",
    "s_cmp_lt_u64 s[0:1], 0",
    "s_waitcnt vmcnt(16)",
    "s_waitcnt vmcnt(0) & lgkmcnt(0)",
    "s_load_dwordx4 s[2:5], s[0:1], 0",
    "s_load_dword s0, s[0:1], s2",
    "s_load_dword s0, s[0:1], -4",
    "s_load_dwordx2 s0, s[0:1], 0",
    "flat_load_dword v0, v[0:1] offset:4",
    "flat_load_dword v0, v0",
    "flat_load_short_d16_hi v0, v[0:1]",
    "flat_load_ushort_d16 v0, v[0:1]",
    "flat_store_short_d16_hi v[0:1], v2",
    "flat_atomic_add v0, v[0:1], v2",
    "flat_atomic_cmpswap_x2 v[0:1], v[0:1], v[2:5] glc",
    "global_load_dword v0, v0, s[0:1] offset:-4096 glc slc",
    "global_load_dword v0, v0, s[0:1] offset:4096",
    "global_load_dword v0, v0, off",
    "buffer_load_dword v0, v0, s[0:3], 0",
    "buffer_load_sbyte v0, v0, s[0:3], s4 offen offset:4095",
    "buffer_load_dword v0, off, s[0:3], 100",
    "buffer_store_dword v0, v[0:1], s[0:3], 0 addr64",
    "ds_read_b128 v[0:3], v0 offset:65535",
    "ds_read_b32 v0, v0 offset:65536",
    "ds_read2_b64 v[0:3], v0 offset0:255",
    "ds_write2_b32 v0, v1, v2 offset1:256",
    "ds_max_rtn_i64 v[0:1], v0, v[2:3]",
    "ds_wrxchg_b32 v0, v1",
};

/* The row with plain operands of its types. */
static const char *spelled(Arena *arena, const GpuRow *row) {
    Text text = {.arena = arena};
    for (const char *c = row->name; *c; c++) text_add(&text, *c == '?' ? STR("eq") : (Str){c, 1});
    const char *separator = " ";
    for (const char *type = row->signature; *type; type++) {
        if (*type == ':') continue;
        bool is_wide = operand_width(*type) == 64;
        const char *reg = row->encoding == SOP ? (is_wide ? "s[2:3]" : "s1") : is_wide ? "v[2:3]" : "v1";
        text_printf(&text, "%s%s", separator, *type == 'm' ? "vcc" : strchr("kuK", *type) ? "0x1234" : reg);
        separator = ", ";
    }
    return text_str(&text).data;
}

static void the_decoder_and_the_assembler_accept_the_same(void **state) {
    Arena *arena = *state;
    VEC(const char *) lines = {0};
    for (size_t i = 0; i < COUNT_OF(samples); i++) VEC_PUSH(arena, &lines, samples[i]);
    for (int table = 0; table < 2; table++)
        for (const GpuRow *row = table ? gpu_float_rows : gpu_integer_rows; row->name; row++)
            VEC_PUSH(arena, &lines, spelled(arena, row));
    Text all = {.arena = arena}, body = {.arena = arena}, wrong = {.arena = arena};
    for (uint32_t i = 0; i < lines.count; i++) {
        text_printf(&all, "%s\n", lines.items[i]);
        text_printf(&body, "s_cbranch_scc1 past%u\n%s\npast%u:\n", i, lines.items[i], i);
    }
    for (GpuChip chip = GPU_KAVERI; chip <= GPU_GFX900; chip++) {
        const char *command = arena_printf(
            arena, "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=%s -o /dev/null 2>&1 | grep error:",
            chip_names[chip]);
        const char *errors = run_tool(arena, command, text_str(&all).data);
        const GpuKernel *kernel = bench_kernel(arena, chip, text_str(&body).data);
        for (uint32_t i = 0; i < lines.count; i++) {
            bool is_refused = strstr(errors, arena_printf(arena, "<stdin>:%u:", i + 1));
            if (is_refused != (gpu_instruction(kernel, 2 * i + 1)->control == GPU_UNSUPPORTED))
                text_printf(&wrong, "%s %s %s\n", chip_names[chip], is_refused ? "lacks" : "has",
                            lines.items[i]);
        }
    }
    assert_string_equal(text_str(&wrong).data, "");
}

#define TWO_LOADS "global_load_dword v1, v0, s[4:5]\nglobal_load_dword v2, v0, s[4:5]\n"
#define LANE_TO_SGPR "v_readfirstlane_b32 s10, v0\n"

static void waits_and_hazards_are_checked_on_every_path(void **state) {
    static const struct {
        GpuChip chip;
        const char *body, *doubt;
    } rows[] = {
        {GPU_GFX900, TWO_LOADS "s_waitcnt vmcnt(1)\nv_mov_b32 v3, v1", NULL},
        {GPU_GFX900, TWO_LOADS "s_waitcnt vmcnt(1)\nv_mov_b32 v3, v2", "v2 may be read"},
        {GPU_GFX900, TWO_LOADS "s_waitcnt lgkmcnt(0)\nv_mov_b32 v1, 0", "v1 may be written"},
        {GPU_GFX900, TWO_LOADS "global_load_dword v1, v0, s[4:5]", NULL},
        {GPU_GFX900, TWO_LOADS "ds_read_b32 v1, v0", "v1 may be written"},
        {GPU_GFX900,
         TWO_LOADS
         "s_cbranch_scc0 a\nglobal_store_dword v0, v0, s[4:5]\na: s_waitcnt vmcnt(1)\nv_mov_b32 v3, v2",
         "v2"},
        {GPU_GFX900, "a: v_mov_b32 v2, v1\nds_read_b32 v1, v0\ns_cbranch_scc0 a", "v1 may be read"},
        {GPU_GFX900,
         "s_load_dword s10, s[4:5], 0\ns_load_dword s11, s[4:5], 0\ns_waitcnt lgkmcnt(1)\ns_mov_b32 s12, s10",
         "s10"},
        {GPU_GFX900, "ds_write_b32 v0, v0\ns_barrier", "pending at the barrier"},
        {GPU_GFX900, "ds_write_b32 v0, v0\ns_waitcnt lgkmcnt(0)\ns_barrier", NULL},
        {GPU_GFX900, LANE_TO_SGPR "s_nop 3\nglobal_load_dword v1, v0, s[10:11]", "needs 5"},
        {GPU_GFX900, LANE_TO_SGPR "s_nop 4\nglobal_load_dword v1, v0, s[10:11]", NULL},
        {GPU_KAVERI, LANE_TO_SGPR "buffer_load_dword v1, off, s[0:3], s10", NULL},
        {GPU_KAVERI, LANE_TO_SGPR "s_branch a\na: v_readlane_b32 s11, v0, s10", "needs 4"},
        {GPU_KAVERI, "v_cmp_eq_u32 vcc, 0, v0\ns_nop 2\nv_div_fmas_f32 v0, v0, v0, v0", "needs 4"},
        {GPU_KAVERI, "flat_store_dwordx4 v[0:1], v[2:5]\nv_mov_b32 v5, 0", "needs 1"},
        {GPU_GFX900, "s_load_dword s10, s[4:5], 0\ns_load_dword s4, s[4:5], 0", "replayed"},
        {GPU_KAVERI, "s_load_dword s10, s[4:5], 0\ns_load_dword s4, s[4:5], 0", NULL},
        {GPU_GFX900, "s_mov_b32 vcc_lo, 0\ns_cbranch_vccz a\na:", "vccz"},
        {GPU_KAVERI, "s_load_dword s10, s[4:5], 0\ns_mov_b64 vcc, 0\ns_cbranch_vccz a\na:", "vccz"},
        {GPU_GFX900, "s_mov_b32 m0, 1\ns_movrels_b32 s10, s0", "needs 1"},
        {GPU_GFX900, "v_mov_b32 v23, s63", NULL},
        {GPU_GFX900, "v_mov_b32 v24, 0", "v24 is used"},
        {GPU_GFX900, "s_mov_b64 s[64:65], 0", "s65 is used"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_mentions(gpu_kernel_doubt(*state, bench_kernel(*state, rows[i].chip, rows[i].body)).why,
                        rows[i].doubt, rows[i].body);
}

static void the_program_counter_counts_only_as_part_of_an_address(void **state) {
    static const char *const additions[] = {
        "",
        "s_add_u32 s0, s0, g@rel32@lo+4\ns_addc_u32 s1, s1, g@rel32@hi+4",
        "s_add_u32 s0, s0, g@rel32@lo+4\ns_addc_u32 s1, s1, h@rel32@hi+12",
        ".p2align 4\ns_add_u32 s0, s0, g@rel32@lo+4\ns_addc_u32 s1, s1, g@rel32@hi+12",
    };
    for (size_t i = 0; i < COUNT_OF(additions); i++) {
        const GpuKernel *kernel =
            bench_kernel(*state, GPU_GFX900, arena_printf(*state, "s_getpc_b64 s[0:1]\n%s", additions[i]));
        assert_mentions(gpu_instruction(kernel, 0)->obstacle, "the address of code", additions[i]);
    }
}

static void a_descriptor_that_is_not_understood_is_an_obstacle(void **state) {
    static const char *const rows[][2] = {
        {".amdhsa_wavefront_size32 1", "is not modelled"},
        {".amdhsa_next_free_sgpr 8", "twice"},
        {".amdhsa_reserve_vcc 2", "out of range"},
        {".amdhsa_kernarg_size alignto(3, 8)", "no known value"},
        {".amdhsa_user_sgpr_count 6", "more user SGPRs"},
        {".amdhsa_user_sgpr_count 8", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_mentions(bench_read(*state, GPU_GFX900, bench_text(*state, "", rows[i][0]))->obstacle,
                        rows[i][1], rows[i][0]);
}

static void a_broken_directive_is_an_error_on_its_line(void **state) {
    static const char *const rows[][2] = {
        {".amdhsa_kernel k\n.amdhsa_kernel j", "t.s:2:1: error: expected .end_amdhsa_kernel"},
        {".amdhsa_kernel k", "expected .end_amdhsa_kernel"},
        {".amdhsa_ieee_mode 1", "belongs in"},
        {".amdgpu_metadata\n---", "no .end_amdgpu_metadata"},
        {".amdgpu_metadata\na: '\"\n.end_amdgpu_metadata ; done\n.end_amdhsa_kernel", "t.s:4:1"},
        {".amdgpu_lds x, 8, 4\n.set y, max(1, 2", "t.s:2:"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Diag diag = {.arena = *state};
        const Source *source = assembly_source(*state, "t.s", str_of(rows[i][0]), DIALECT_AMDGPU, &diag);
        assert_null(assembly_read(*state, source, DIALECT_AMDGPU, &diag));
        assert_mentions(diag.message, rows[i][1], rows[i][0]);
    }
}

static const char kernel_source[] = "@tile = internal addrspace(3) global [64 x float] poison\n"
                                    "@table = addrspace(4) constant [2 x i16] [i16 1, i16 2]\n"
                                    "define amdgpu_kernel void @k(i8 %c, ptr addrspace(1) %p, <3 x i32> %v, "
                                    "ptr addrspace(4) byref(i16) align 32 %r) {\n"
                                    "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                                    "  %at = getelementptr float, ptr addrspace(1) %p, i32 %id\n"
                                    "  %x = load float, ptr addrspace(1) %at\n"
                                    "  %slot = getelementptr float, ptr addrspace(3) @tile, i32 %id\n"
                                    "  store float %x, ptr addrspace(3) %slot\n"
                                    "  call void @llvm.amdgcn.s.barrier()\n"
                                    "  %y = load float, ptr addrspace(3) @tile\n"
                                    "  %q = fdiv float %x, %y\n"
                                    "  store float %q, ptr addrspace(1) %at\n"
                                    "  ret void\n"
                                    "}\n";

static void only_a_changed_interface_is_doubted(void **state) {
    static const char *const edits[][3] = {
        {"", "", NULL},
        {"amdhsa--gfx", "amdhsa--gfx1", "the file is for"},
        {".p2align\t8", ".p2align\t2", "256 bytes"},
        {"denorm_mode_32 3", "denorm_mode_32 0", "should be 3"},
        {".offset:         8\n", ".offset:         4\n", "argument 2 the offset 8"},
        {"hidden_block_count_x", "hidden_block_count_y", "unusual offset"},
        {".group_segment_fixed_size: 256", ".group_segment_fixed_size: 128", "should be 256"},
        {".symbol:         k.kd", ".symbol:         j.kd", "does not list"},
    };
    Arena *arena = *state;
    const Function *function = bench_function(arena, kernel_source);
    const Module *module = function->global.module;
    for (GpuChip chip = GPU_KAVERI; chip <= GPU_GFX900; chip++) {
        const char *text = run_tool(
            arena, arena_printf(arena, "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=%s", chip_names[chip]),
            kernel_source);
        const GpuKernel *kernel = bench_read(arena, chip, text);
        assert_mentions(gpu_kernel_doubt(arena, kernel).why, NULL, text);
        const SymbolMap *map = symbol_map_new(arena, module, kernel->assembly);
        FOR_EACH (global, &module->globals)
            assert_mentions(data_compare(arena, map, *global).why, NULL, text);
        for (size_t i = 0; i < COUNT_OF(edits); i++) {
            const char *at = strstr(text, edits[i][0]);
            assert_non_null(at);
            const char *changed = arena_printf(arena, "%.*s%s%s", (int)(at - text), text, edits[i][1],
                                               at + strlen(edits[i][0]));
            assert_mentions(gpu_interface_doubt(arena, bench_read(arena, chip, changed), function).why,
                            edits[i][2], edits[i][1]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(the_decoder_and_the_assembler_accept_the_same),
        IR_TEST(waits_and_hazards_are_checked_on_every_path),
        IR_TEST(the_program_counter_counts_only_as_part_of_an_address),
        IR_TEST(a_descriptor_that_is_not_understood_is_an_obstacle),
        IR_TEST(a_broken_directive_is_an_error_on_its_line),
        IR_TEST(only_a_changed_interface_is_doubted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

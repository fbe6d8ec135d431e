/* What instructions compute, with results worked out by hand, and how a grid runs. */
#include "tests/amdgpu/bench.h"

#define OUT "s_load_dwordx2 s[20:21], s[4:5], 0\ns_waitcnt lgkmcnt(0)\n"
#define SCRATCH "s_add_u32 s0, s0, s9\ns_addc_u32 s1, s1, 0\n"
#define STORE_BY_ITEM "\nv_lshlrev_b32 v9, 2, v0\nglobal_store_dword v9, v4, s[20:21]"
#define FROM_S4 "\nv_mov_b32 v4, s4"
#define FROM_SCC "\ns_cselect_b32 s4, 1, 0" FROM_S4
#define FROM_VCC "\nv_cndmask_b32 v4, 0, 1, vcc"

/* The code finds its operands in v1 to v3 and s1 to s3, and leaves its result in v4. */
static const struct {
    GpuChip chip;
    const char *code;
    uint32_t a, b, c, result;
} rows[] = {
    {GPU_GFX900, "s_add_u32 s4, s1, s2" FROM_SCC, 0xffffffff, 1, 0, 1},
    {GPU_GFX900, "s_add_i32 s4, s1, s2" FROM_SCC, 0xffffffff, 1, 0, 0},
    {GPU_GFX900, "s_add_i32 s4, s1, s2" FROM_SCC, 0x7fffffff, 1, 0, 1},
    {GPU_GFX900, "s_cmp_eq_u32 0, 0\ns_addc_u32 s4, s1, s2" FROM_SCC, 0xfffffffe, 1, 0, 1},
    {GPU_GFX900, "s_cmp_eq_u32 0, 0\ns_subb_u32 s4, s1, s2" FROM_SCC, 5, 5, 0, 1},
    {GPU_GFX900, "s_lshl2_add_u32 s4, s1, s2" FROM_SCC, 0x40000000, 0, 0, 1},
    {GPU_GFX900, "s_and_b32 s4, s1, s2" FROM_SCC, 5, 2, 0, 0},
    {GPU_GFX900, "s_min_i32 s4, s1, s2" FROM_SCC, 0xffffffff, 2, 0, 1},
    {GPU_GFX900, "s_cmpk_lt_i32 s1, 0xffff" FROM_SCC, 0, 0, 0, 0},
    {GPU_GFX900, "s_cmpk_lt_u32 s1, 0xffff" FROM_SCC, 0, 0, 0, 1},
    {GPU_GFX900, "s_bitcmp0_b32 s1, 33" FROM_SCC, 2, 0, 0, 0},
    {GPU_GFX900, "s_bfe_i32 s4, s1, 0x40008" FROM_S4, 0xa00, 0, 0, 0xfffffffa},
    {GPU_GFX900, "s_bfm_b32 s4, 3, 4" FROM_S4, 0, 0, 0, 0x70},
    {GPU_GFX900, "s_mov_b32 s4, s1\ns_bitset0_b32 s4, 1\ns_mulk_i32 s4, 0xfffe" FROM_S4, 7, 0, 0, 0xfffffff6},
    {GPU_GFX900, "s_flbit_i32 s4, s1" FROM_S4, 0xffff0000, 0, 0, 16},
    {GPU_GFX900, "s_ff1_i32_b32 s4, s1" FROM_S4, 0, 0, 0, 0xffffffff},
    {GPU_GFX900, "s_pack_lh_b32_b16 s4, s1, s2" FROM_S4, 0x11112222, 0x33334444, 0, 0x33332222},
    {GPU_GFX900, "s_mov_b64 s[4:5], 0xffffffff\nv_mov_b32 v4, s5", 0, 0, 0, 0},
    {GPU_GFX900, "s_mov_b64 s[4:5], src_shared_base\nv_mov_b32 v4, s5", 0, 0, 0, GRID_GROUP_APERTURE >> 32},
    {GPU_GFX900, "s_getreg_b32 s4, hwreg(HW_REG_SH_MEM_BASES, 0, 16)" FROM_S4, 0, 0, 0,
     GRID_PRIVATE_APERTURE >> 48},
    {GPU_KAVERI, "s_load_dword s4, s[4:5], 0x33\ns_waitcnt 0" FROM_S4, 0, 0, 0, GRID_GROUP_APERTURE >> 32},
    {GPU_GFX900,
     "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, g@rel32@lo+12\ns_addc_u32 s5, s5, g@rel32@hi+20" FROM_S4, 0, 0, 0,
     0xffffff08},
    {GPU_GFX900,
     "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, g@gotpcrel32@lo+4\ns_addc_u32 s5, s5, g@gotpcrel32@hi+12\n"
     "s_load_dwordx2 s[4:5], s[4:5], 0\ns_waitcnt 0" FROM_S4,
     0, 0, 0, 0xffffff00},
    {GPU_KAVERI, "v_subrev_i32 v4, vcc, v1, v2", 3, 10, 0, 7},
    {GPU_KAVERI, "v_sub_i32 v4, vcc, v1, v2" FROM_VCC, 3, 10, 0, 1},
    {GPU_KAVERI, "s_mov_b32 m0, 2\nv_movrels_b32 v4, v1", 3, 4, 5, 5},
    {GPU_KAVERI, "s_mov_b32 m0, 2\ns_movreld_b32 s2, s1" FROM_S4, 3, 4, 5, 3},
    {GPU_GFX900, "s_set_gpr_idx_on s1, gpr_idx(DST)\nv_mov_b32 v1, v2\ns_set_gpr_idx_off", 0x103, 4, 5, 4},
    {GPU_KAVERI, "v_lshl_b32 v4, v1, v2", 3, 33, 0, 6},
    {GPU_GFX900, "v_ashrrev_i64 v[4:5], v3, v[1:2]", 0, 0x80000000, 100, 0xf8000000},
    {GPU_GFX900, "v_sub_u32 v4, v1, v2 clamp", 3, 10, 0, 0},
    {GPU_GFX900, "v_mad_u64_u32 v[4:5], vcc, v1, v1, v[2:3]" FROM_VCC, 0xffffffff, 0, 2, 1},
    {GPU_GFX900, "v_mul_i32_i24 v4, v1, v2", 0x01ffffff, 5, 0, 0xfffffffb},
    {GPU_GFX900, "v_bfe_i32 v4, v1, v2, v3", 0xffffffff, 4, 32, 0},
    {GPU_GFX900, "v_bfi_b32 v4, v1, v2, v3", 0xff00, 0x1234, 0xabcd, 0x12cd},
    {GPU_GFX900, "v_alignbit_b32 v4, v1, v2, v3", 0x11223344, 0x55667788, 32, 0x55667788},
    {GPU_GFX900, "v_alignbyte_b32 v4, v1, v2, v3", 0x11223344, 0x55667788, 5, 0x44556677},
    {GPU_GFX900, "v_perm_b32 v4, v1, v2, v3", 0x11223344, 0x85667788, 0x0c090400, 0x00ff4488},
    {GPU_GFX900, "v_med3_i32 v4, v1, v2, v3", 9, 0xffffffff, 4, 4},
    {GPU_GFX900, "v_add_u16 v4, v1, v2", 0x1ffff, 2, 0, 1},
    {GPU_GFX900, "v_mov_b32 v4, -1\nv_mad_u16 v4, v1, v2, v3", 2, 3, 4, 0xffff000a},
    {GPU_GFX900, "v_pk_sub_i16 v4, v1, v2 op_sel:[1,0] op_sel_hi:[0,0]", 0x00090005, 0x70000002, 0,
     0x00030007},
    {GPU_GFX900,
     "v_add_u32_sdwa v4, sext(v1), v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:DWORD",
     0xfe00, 1, 0, 0xffff0000},
    {GPU_GFX900, "v_sub_f32 v4, -|v1|, 0.5", 0x3f800000, 0, 0, 0xbfc00000},
    {GPU_GFX900, "v_mul_f32 v4, v1, 4.0 clamp", 0x3f000000, 0, 0, 0x3f800000},
    {GPU_GFX900, "v_fma_f32 v4, v1, v1, v3", 0x3f800001, 0, 0xbf800002, 0x28800000},
    {GPU_GFX900, "v_mad_f32 v4, v1, v1, v3", 0x3f800001, 0, 0xbf800002, 0},
    {GPU_GFX900, "v_add_f32 v4, v1, v2", 1, 2, 0, 3},
    {GPU_GFX900, "v_mad_f32 v4, v1, 1.0, v2", 1, 2, 0, 0},
    {GPU_GFX900, "v_madmk_f32 v4, v1, 0x40400000, v2", 0x40000000, 0x3f800000, 0, 0x40e00000},
    {GPU_GFX900, "v_min_f32 v4, v1, v2", 0x7fc00000, 0x40000000, 0, 0x40000000},
    {GPU_GFX900, "v_min_f32 v4, v1, v2", 0, 0x80000000, 0, 0x80000000},
    {GPU_GFX900, "v_cvt_i32_f32 v4, v1", 0x4f000000, 0, 0, 0x7fffffff},
    {GPU_GFX900, "v_cvt_u32_f32 v4, v1", 0xbf800000, 0, 0, 0},
    {GPU_GFX900, "v_cvt_f16_f32 v4, v1", 0x3fc00000, 0, 0, 0x3e00},
    {GPU_GFX900, "v_rcp_f32 v4, v1", 0x40800000, 0, 0, 0x3e800000},
    {GPU_GFX900, "v_cmp_nlt_f32 vcc, v1, v2" FROM_VCC, 0x7fc00000, 0, 0, 1},
    {GPU_GFX900, "v_cmp_lg_f32 vcc, v1, v2" FROM_VCC, 0x7fc00000, 0, 0, 0},
    {GPU_GFX900, "v_cmp_class_f32 vcc, v1, v2" FROM_VCC, 0x80000001, 16, 0, 1},
    {GPU_GFX900, "v_cmp_eq_f64 vcc, 0x40080000, v[1:2]" FROM_VCC, 0, 0x40080000, 0, 1},
    {GPU_GFX900, "ds_write2_b32 v0, v1, v2 offset0:1 offset1:64\nds_read2st64_b32 v[3:4], v0 offset1:1", 7, 8,
     0, 8},
    {GPU_GFX900, "ds_write_b32 v0, v1\nds_read_i8 v4, v0 offset:1", 0x8000, 0, 0, 0xffffff80},
    {GPU_GFX900, "ds_write_b32 v0, v1\nv_mov_b32 v4, v2\nds_read_u16_d16_hi v4, v0", 0x1234, 0x5678, 0,
     0x12345678},
    {GPU_GFX900, "ds_write_b32 v0, v1\nds_cmpst_b32 v0, v2, v3\nds_read_b32 v4, v0", 5, 5, 9, 9},
    {GPU_GFX900, "ds_write_b32 v0, v1\nds_inc_u32 v0, v2\nds_read_b32 v4, v0", 5, 5, 0, 0},
    {GPU_GFX900,
     "global_store_dword v0, v1, s[20:21]\nglobal_atomic_cmpswap v0, v[2:3], s[20:21]\nglobal_load_dword v4, "
     "v0, s[20:21]",
     5, 9, 5, 9},
    {GPU_KAVERI,
     "s_mov_b32 s23, 0x100f000\nv_mov_b32 v5, 8\nv_mov_b32 v6, 0\nbuffer_store_dword v1, v[5:6], s[20:23], 0 "
     "addr64\n"
     "s_load_dword s4, s[20:21], 2\ns_waitcnt 0" FROM_S4,
     6, 0, 0, 6},
};

static void each_row_gives_what_the_manual_says(void **state) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *body =
            arena_printf(*state,
                         OUT "s_mov_b32 s1, %u\ns_mov_b32 s2, %u\ns_mov_b32 s3, %u\nv_mov_b32 v1, "
                             "s1\nv_mov_b32 v2, s2\nv_mov_b32 v3, s3\n%s\n"
                             "s_waitcnt 0\nv_mov_b32 v8, s20\nv_mov_b32 v9, s21\nflat_store_dword v[8:9], v4",
                         rows[i].a, rows[i].b, rows[i].c, rows[i].code);
        Bench bench = {0};
        assert_mentions(
            bench_run(*state, bench_kernel(*state, rows[i].chip, body), &bench, 1, 1, ORDER_FORWARD).why,
            NULL, rows[i].code);
        if (bench.words[0] != rows[i].result) fail_msg("%s gives %#x", rows[i].code, bench.words[0]);
    }
}

static void denormals_are_flushed_unless_the_descriptor_keeps_them(void **state) {
    Bench bench = {{9}};
    const char *text = bench_text(*state, OUT "v_add_f32 v4, 1, 2" STORE_BY_ITEM, "");
    assert_null(bench_run(*state, bench_read(*state, GPU_GFX900, text), &bench, 1, 1, ORDER_FORWARD).why);
    assert_int_equal(bench.words[0], 0);
}

static void a_barrier_orders_the_waves_of_a_group(void **state) {
    enum { ITEMS = 150 };
    for (GpuOrder order = ORDER_FORWARD; order <= ORDER_SHUFFLED; order++) {
        for (int has_barrier = 0; has_barrier < 2; has_barrier++) {
            const char *body = arena_printf(
                *state,
                OUT "v_lshlrev_b32 v1, 2, v0\nds_write_b32 v1, v0\ns_waitcnt 0\n%s\nv_sub_u32 v1, 596, v1\n"
                    "ds_read_b32 v4, v1\ns_waitcnt 0" STORE_BY_ITEM,
                has_barrier ? "s_barrier" : "");
            Bench bench = {0};
            assert_null(
                bench_run(*state, bench_kernel(*state, GPU_GFX900, body), &bench, 1, ITEMS, order).why);
            uint32_t right = 0;
            for (uint32_t i = 0; i < ITEMS; i++) right += bench.words[i] == ITEMS - 1 - i;
            if (has_barrier || order != ORDER_SHUFFLED) assert_int_equal(right == ITEMS, has_barrier);
            assert_int_equal(bench.words[ITEMS], 0);
        }
    }
}

static void lanes_see_each_other_through_masks_and_atomics(void **state) {
    const char *body =
        OUT "v_cmpx_lt_u32 vcc, 9, v0\nv_readfirstlane_b32 s10, v0\nv_mbcnt_lo_u32_b32 v4, exec_lo, 0\n"
            "v_mbcnt_hi_u32_b32 v4, exec_hi, v4\nv_lshl_or_b32 v4, s10, 8, v4" STORE_BY_ITEM
            "\nv_mov_b32 v1, 0\nv_add_u32 v2, s8, v1\nglobal_atomic_add v1, v2, s[20:21]";
    Bench bench = {0};
    assert_null(bench_run(*state, bench_kernel(*state, GPU_GFX900, body), &bench, 3, 70, ORDER_SHUFFLED).why);
    assert_int_equal(bench.words[0], 60 * (0 + 1 + 2));
    assert_int_equal(bench.words[9], 0);
    assert_int_equal(bench.words[50], 10 << 8 | 40);
    assert_int_equal(bench.words[69], 64 << 8 | 5);
}

static void a_run_that_goes_wrong_says_how(void **state) {
#define FLAT_PRIVATE \
    "s_mov_b64 s[10:11], src_private_base\nv_mov_b32 v1, 12\nv_mov_b32 v2, s11\nflat_store_dword v[1:2], v0"
    static const struct {
        const char *body, *why;
        GpuChip chip;
        GpuEnding ending;
    } runs[] = {
        {"s_trap 2", "traps", GPU_GFX900, GRID_TRAPPED},
        {"again: s_branch again", "limit", GPU_GFX900, GRID_OUT_OF_STEPS},
        {"v_sin_f32 v1, v0", "the instruction v_sin_f32", GPU_GFX900, GRID_UNSUPPORTED},
        {"s_load_dword s10, s[4:5], 0\nv_mov_b32 v1, s10", "s10 is read", GPU_GFX900, GRID_UNWAITED},
        {"ds_read_b32 v1, v0\nds_read_b32 v2, v0\ns_waitcnt lgkmcnt(1)\nv_mov_b32 v3, v1", NULL, GPU_GFX900,
         GRID_FINISHED},
        {"ds_read_b32 v1, v0\nds_read_b32 v2, v0\ns_waitcnt lgkmcnt(1)\nv_mov_b32 v3, v2", "v2 is read",
         GPU_GFX900, GRID_UNWAITED},
        {"ds_write_b8 v0, v0 offset:1023", "outside LDS", GPU_GFX900, GRID_BAD_ACCESS},
        {"s_mov_b32 m0, 0\nds_write_b8 v0, v0", "m0", GPU_KAVERI, GRID_BAD_ACCESS},
        {"s_mov_b32 m0, -1\nds_write_b32 v0, v0", "misaligned", GPU_KAVERI, GRID_BAD_ACCESS},
        {SCRATCH "buffer_store_dword v0, off, s[0:3], 0 offset:12", NULL, GPU_GFX900, GRID_FINISHED},
        {"buffer_store_dword v0, off, s[0:3], s9 offset:12", NULL, GPU_KAVERI, GRID_FINISHED},
        {SCRATCH "buffer_store_dword v0, off, s[0:3], 0 offset:16", "outside scratch", GPU_GFX900,
         GRID_BAD_ACCESS},
        {"buffer_store_dword v0, off, s[0:3], 0", "this wave's scratch", GPU_GFX900, GRID_BAD_ACCESS},
        {"s_add_u32 flat_scratch_lo, s6, s9\ns_addc_u32 flat_scratch_hi, s7, 0\n" FLAT_PRIVATE, NULL,
         GPU_GFX900, GRID_FINISHED},
        {"s_mov_b64 flat_scratch, s[6:7]\n" FLAT_PRIVATE, "flat_scratch", GPU_GFX900, GRID_BAD_ACCESS},
        {OUT "global_store_dword v0, v0, s[20:21] offset:-4", "outside global", GPU_GFX900, GRID_BAD_ACCESS},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        Bench bench = {0};
        GpuOutcome outcome =
            bench_run(*state, bench_kernel(*state, runs[i].chip, runs[i].body), &bench, 1, 65, ORDER_FORWARD);
        assert_mentions(outcome.why, runs[i].why, runs[i].body);
        assert_int_equal(outcome.ending, runs[i].ending);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(each_row_gives_what_the_manual_says),
        IR_TEST(denormals_are_flushed_unless_the_descriptor_keeps_them),
        IR_TEST(a_barrier_orders_the_waves_of_a_group),
        IR_TEST(lanes_see_each_other_through_masks_and_atomics),
        IR_TEST(a_run_that_goes_wrong_says_how),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The proof of a kernel for one lane: on near twins, and on what llc makes of OpenCL. */
#include "tests/lowering/judging.h"

/* The kernel has %p, %q and %n, which s[0:1], s[2:3] and s4 hold, and %id, which v0 holds and v1 four times.
 */
#define OWN_WORD "%a = getelementptr i32, ptr addrspace(1) %p, i32 %id\n"
#define IF_LOW OWN_WORD "%c = icmp ult i32 %id, %n\n br i1 %c, label %t, label %e\n"
#define ENTER_IF_LOW "v_cmp_gt_u32 vcc, s4, v0\n s_and_saveexec_b64 s[6:7], vcc\n"
#define STORE_ID "global_store_dword v1, v0, s[0:1]\n"
#define COUNTING                                                                \
    OWN_WORD                                                                    \
    "br label %l\nl: %i = phi i32 [0, %entry], [%j, %l]\n %j = add i32 %i, 1\n" \
    "%c = icmp ult i32 %i, %id\n br i1 %c, label %l, label %e\ne: store i32 %i, ptr addrspace(1) %a\n"
#define LAP                                                                                        \
    "s_mov_b64 s[6:7], exec\n s_mov_b32 s8, 0\n.Ll: v_mov_b32 v2, s8\n v_cmp_lt_u32 vcc, s8, v0\n" \
    "s_add_i32 s8, s8, 1\n s_and_b64 exec, exec, vcc\n"
#define SWAPPING                                                                                     \
    "%m = getelementptr i32, ptr addrspace(3) @tile, i32 %id\n store i32 %id, ptr addrspace(3) %m\n" \
    "fence syncscope(\"workgroup\") release\n call void @llvm.amdgcn.s.barrier()\n"                  \
    "fence syncscope(\"workgroup\") acquire\n %v = load i32, ptr addrspace(3) @tile\n" OWN_WORD      \
    "store i32 %v, ptr addrspace(1) %a\n"
#define READ_BACK \
    "v_mov_b32 v2, 0\n ds_read_b32 v2, v2\n s_waitcnt lgkmcnt(0)\n global_store_dword v1, v2, s[0:1]\n"

/* clang-format off */
static const Twins twins[] = {
    {"exec comes back after a branch",
     IF_LOW "t: %b = getelementptr i32, ptr addrspace(1) %q, i32 %id\n store i32 %id, ptr addrspace(1) %b\n br label %e\n"
     "e: store i32 %id, ptr addrspace(1) %a\n",
     ENTER_IF_LOW "global_store_dword v1, v0, s[2:3]\n @\n" STORE_ID, "s_or_b64 exec, exec, s[6:7]", "s_nop 0", true},
    {"a wave does not branch as one of its lanes would",
     IF_LOW "t: store i32 %id, ptr addrspace(1) %a\n br label %e\ne:\n",
     "v_cmp_gt_u32 vcc, s4, v0\n @\n s_cbranch_vccz .Le\n" STORE_ID ".Le:\n", "s_mov_b64 exec, vcc", "s_nop 0", true},
    {"lanes that were not launched stay off", OWN_WORD "store i32 %id, ptr addrspace(1) %a\n",
     "@\n" STORE_ID, "s_nop 0", "s_mov_b64 exec, -1", false},
    {"a lane keeps the count at which it left the loop", COUNTING,
     LAP "s_cbranch_execnz .Ll\n s_mov_b64 exec, s[6:7]\n @\n global_store_dword v1, v2, s[0:1]\n",
     "s_nop 0", "v_add_u32 v2, s8, -1", true},
    {"a loop ends when its last lane has left", COUNTING,
     LAP "@ .Ll\n s_mov_b64 exec, s[6:7]\n global_store_dword v1, v2, s[0:1]\n", "s_cbranch_execnz", "s_branch", false},
    {"a load is waited for",
     OWN_WORD "%v = load i32, ptr addrspace(1) %a\n %w = add i32 %v, 1\n store i32 %w, ptr addrspace(1) %a\n",
     "global_load_dword v2, v1, s[0:1]\n s_waitcnt @\n v_add_u32 v2, 1, v2\n global_store_dword v1, v2, s[0:1]\n",
     "vmcnt(0)", "lgkmcnt(0)", true},
    {"a scalar load does not see the kernel's stores",
     OWN_WORD "store i32 %id, ptr addrspace(1) %a\n %v = load i32, ptr addrspace(1) %q\n store i32 %v, ptr addrspace(1) %a\n",
     STORE_ID "s_waitcnt vmcnt(0)\n @\n global_store_dword v1, v2, s[0:1]\n",
     "v_mov_b32 v3, 0\n global_load_dword v2, v3, s[2:3]\n s_waitcnt vmcnt(0)",
     "s_load_dword s8, s[2:3], 0\n s_waitcnt lgkmcnt(0)\n v_mov_b32 v2, s8", false},
    {"a scalar load is skipped where no lane asks for it",
     IF_LOW "t: %v = load i32, ptr addrspace(1) %q\n store i32 %v, ptr addrspace(1) %a\n br label %e\ne:\n",
     ENTER_IF_LOW "@\n s_load_dword s8, s[2:3], 0\n s_waitcnt lgkmcnt(0)\n v_mov_b32 v2, s8\n"
     "global_store_dword v1, v2, s[0:1]\n.Le:\n", "s_cbranch_execz .Le", "s_nop 0", false},
    {"a barrier is kept", SWAPPING, "ds_write_b32 v1, v0\n s_waitcnt lgkmcnt(0)\n @\n" READ_BACK, "s_barrier", "s_nop 0", true},
    {"a global instruction does not reach LDS",
     "%f = addrspacecast ptr addrspace(3) @tile to ptr\n store volatile i32 %n, ptr %f\n",
     "s_mov_b64 s[6:7], src_shared_base\n v_mov_b32 v2, 0\n v_mov_b32 v3, s7\n v_mov_b32 v4, s4\n @\n",
     "flat_store_dword v[2:3], v4", "global_store_dword v[2:3], v4, off", true},
    {"an alloca fits the frame",
     "%s = alloca [4 x i32], addrspace(5)\n %x = getelementptr i32, ptr addrspace(5) %s, i32 3\n"
     "%y = ptrtoint ptr addrspace(5) %x to i32\n store i32 %y, ptr addrspace(1) %p\n",
     "v_mov_b32 v2, 0\n v_mov_b32 v3, @\n global_store_dword v2, v3, s[0:1]\n", "12", "16", false},
};
/* clang-format on */

static Verdict verdict_of(Arena *arena, const Twins *pair, const char *difference, Rung off) {
    const Module *module = must_read(
        arena,
        arena_printf(
            arena,
            "target triple = \"amdgcn-amd-amdhsa\"\n@tile = internal addrspace(3) global [256 x i32] poison\n"
            "define amdgpu_kernel void @f(ptr addrspace(1) %%p, ptr addrspace(1) %%q, i32 noundef %%n)"
            " \"amdgpu-flat-work-group-size\"=\"1,256\" {\n"
            "entry: %%id = call i32 @llvm.amdgcn.workitem.id.x()\n%s ret void }",
            pair->source));
    int split = (int)strcspn(pair->body, "@");
    const char *text = arena_printf(arena,
                                    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900:xnack-\"\n.text\n.globl "
                                    "f\n.p2align 8\n.type f,@function\n"
                                    "f: s_load_dword s4, s[0:1], 16\n s_load_dwordx4 s[0:3], s[0:1], 0\n "
                                    "s_waitcnt lgkmcnt(0)\n v_lshlrev_b32 v1, 2, v0\n"
                                    "%.*s%s%s s_endpgm\n.section .rodata,\"a\"\n.p2align 6\n.amdhsa_kernel "
                                    "f\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
                                    ".amdhsa_kernarg_size 20\n.amdhsa_group_segment_fixed_size "
                                    "1024\n.amdhsa_private_segment_fixed_size 16\n"
                                    ".amdhsa_float_denorm_mode_32 3\n.amdhsa_next_free_vgpr "
                                    "8\n.amdhsa_next_free_sgpr 16\n.end_amdhsa_kernel\n",
                                    split, pair->body, difference, pair->body + split + 1);
    return judged(arena, must_read_lowered(arena, MACHINE_GFX900, module, text),
                  as_function(&module_find(module, STR("f"))->value), off);
}

static void each_right_twin_is_proved_and_no_wrong_one(void **state) {
    assert_only_right_twins_are_proved(*state, twins, COUNT_OF(twins), verdict_of);
}

static void what_llc_makes_of_opencl_is_proved(void **state) {
    static const char *const kernels[] = {"vector-add", "saxpy",     "reduction",
                                          "transpose",  "histogram", "divergent-loop"};
    Arena *arena = *state;
    Text all = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        text_printf(&all, "#include \"cases/amdgpu/%s.cl\"\n", kernels[i]);
    for (MachineKind machine = MACHINE_KAVERI; machine <= MACHINE_GFX900; machine++) {
        const char *chip = machine == MACHINE_KAVERI ? "kaveri" : "gfx900";
        const char *ir = run_tool(
            arena,
            arena_printf(
                arena,
                "clang-22 -w -O2 -x cl -target amdgcn-amd-amdhsa -mcpu=%s -nogpulib -S -emit-llvm -o - -",
                chip),
            all.data);
        const Module *module = must_read(arena, ir);
        Lowered lowered =
            must_read_lowered(arena, machine, module,
                              run_tool(arena, arena_printf(arena, "llc-22 -mcpu=%s 2>/dev/null", chip), ir));
        uint32_t proved = 0;
        FOR_EACH (function, &module->functions) {
            if (!str_equal((*function)->convention, STR("amdgpu_kernel"))) continue;
            Verdict verdict = judged(arena, lowered, *function, RUNG_NONE);
            if (verdict.outcome != OUTCOME_VALID)
                fail_msg("@%.*s for %s: %s", STR_ARG((*function)->global.value.name), chip, said(&verdict));
            proved++;
        }
        assert_int_equal(proved, COUNT_OF(kernels));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IR_TEST(each_right_twin_is_proved_and_no_wrong_one),
                                       IR_TEST(what_llc_makes_of_opencl_is_proved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

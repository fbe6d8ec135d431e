/* compile, check, run and test for AMDGPU. */
#include "tests/cli/program.h"

#include <glob.h>

#define ADD_BY(operation)                                                           \
    "define internal i32 @step(i32 %v, i32 %k) noinline {\n  %r = " operation       \
    " i32 %v, %k\n  ret i32 %r\n}\n"                                                \
    "define amdgpu_kernel void @add(ptr addrspace(1) %data, i32 %k) {\n"            \
    "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"                               \
    "  %p = getelementptr i32, ptr addrspace(1) %data, i32 %id\n"                   \
    "  %v = load i32, ptr addrspace(1) %p\n  %r = call i32 @step(i32 %v, i32 %k)\n" \
    "  store i32 %r, ptr addrspace(1) %p\n  ret void\n}\n"
#define REVERSE                                                                                        \
    "static void meet(void) {\n  __builtin_amdgcn_fence(__ATOMIC_RELEASE, \"workgroup\");\n"           \
    "  __builtin_amdgcn_s_barrier();\n  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, \"workgroup\");\n}\n" \
    "__attribute__((reqd_work_group_size(128, 1, 1)))\n"                                               \
    "kernel void reverse(global float *data, local float *tile, float scale) {\n"                      \
    "  unsigned id = __builtin_amdgcn_workitem_id_x();\n"                                              \
    "  data += __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x();\n"             \
    "  tile[id] = data[id];\n  meet();\n  data[id] = tile[127 - id] * scale;\n}\n"

/* The lowering's proof is tested apart, and would take most of the time. */
#define COMPILE(...) ASSERT_RAN(LOCKSTEP("compile", "--no-validate", __VA_ARGS__), 0, "")

static void a_kernel_runs_over_its_grid(void **state) {
    write_file("add.ll", ADD_BY("add"));
    write_file("bytes", "AAAA");
    COMPILE("add.ll", "--target=kaveri");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "--grid=3", "[i32 1, 2, -9, 4 x 7]", "5"), 0, "i32: 6, 7, -4, 4 x 7");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "[i32 from bytes]", "-1094795584"), 0, "i32: 1");
    const json_t *json =
        json_lines(state, LOCKSTEP("run", "add.s", "--group=70", "--grid=140", "[i32 0..69]", "1", "--json"));
    ASSERT_JSON(json, "0.ending", "finished");
    ASSERT_JSON(json, "0.buffers.0.values.69", "71");

    Ran past_the_end = LOCKSTEP("run", "add.s", "--grid=70", "[66 x i32 0]", "1");
    ASSERT_RAN(past_the_end, 1, "wave 1, lane 2 (work-item 66,0,0)");
    ASSERT_HAS(past_the_end.out, "at add.s:");
    ASSERT_JSON(json_lines(state, LOCKSTEP("run", "add.s", "null", "1", "--json")), "0.ending", "fault");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "[i32 0]", "1", "--max-steps=2"), 3, "out of steps");

    ASSERT_RAN(LOCKSTEP("run", "add.s", "[i32 0]"), 2, "takes 2 arguments, not 1");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "[1]", "1"), 2, "expected a type first");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "[i8 0..300]", "1"), 2, "256 does not fit i8");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "[i32 0]", "i64 1"), 2, "the argument has 4 bytes");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "--grid=5", "--group=2", "null", "1"), 2, "no multiple");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "--grid=0", "null", "1"), 2, "positive numbers");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "--grid=2048", "null", "1"), 2, "choose one with --group");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "--fn=sum"), 2, "with --fn: add");
    ASSERT_RAN(LOCKSTEP("run", "add.s", "--target=gfx900"), 2, "not for gfx900");
    ASSERT_RAN(LOCKSTEP("run", "add.ll", "--grid=2"), 2, "for a kernel's assembly");
}

static void opencl_is_inlined_with_proofs_and_assembled(void **state) {
    write_file("reverse.cl", REVERSE);
    const json_t *json =
        json_lines(state, LOCKSTEP("compile", "reverse.cl", "--target=gfx900", "-O2", "--json"));
    uint32_t inlinings = 0;
    for (size_t i = 0; i < json_array_size(json); i++) {
        const char *pass = json_at(state, json_array_get(json, i), "pass");
        ASSERT_JSON(json_array_get(json, i), "verdict", "valid");
        inlinings += strcmp(pass, "inline-all") == 0;
    }
    assert_true(inlinings);
    ASSERT_RAN(LOCKSTEP("run", "reverse.s", "--grid=256", "[float 0..255]", "lds:512", "0.5"), 0,
               "float: 63.5, 63");
    ASSERT_RAN(LOCKSTEP("run", "reverse.s", "--group=64", "null", "null", "0.5"), 2,
               "requires --group=128,1,1");
    write_file("add.ll", ADD_BY("add"));
    COMPILE("add.ll", "--target=gfx900", "-c");
    assert_memory_equal(read_file(state, "add.o"), "\177ELF", 4);
}

static void each_opencl_case_is_proved(void **state) {
    static const char *const targets[] = {"--target=gfx900", "--target=kaveri"};
    glob_t found;
    assert_int_equal(glob(CASES_FOLDER "/amdgpu/*.cl", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        for (size_t chip = 0; chip < COUNT_OF(targets); chip++) {
            Ran ran = LOCKSTEP("compile", found.gl_pathv[i], targets[chip], "-O2", "--require=proof", "-o",
                               "out.s");
            if (ran.status) fail_msg("%s %s: %s", found.gl_pathv[i], targets[chip], ran.err);
        }
    globfree(&found);
}

static void check_takes_the_chip_from_the_assembly(void **state) {
    write_file("add.ll", ADD_BY("add"));
    write_file("sub.ll", ADD_BY("sub"));
    COMPILE("sub.ll", "--target=kaveri");
    Ran ran = LOCKSTEP("check", "add.ll", "sub.s");
    ASSERT_RAN(ran, 1, "work-item 0 stores");
    ASSERT_HAS(ran.out, "fault sub.s:");
    ASSERT_HAS(ran.out, "1 function: 1 invalid");
    ASSERT_RAN(LOCKSTEP("check", "add.ll", "sub.s", "--target=gfx900"), 2,
               "is for amdgcn-amd-amdhsa--gfx700, not for gfx900");
    write_file("other.s", "\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n");
    ASSERT_RAN(LOCKSTEP("check", "add.ll", "other.s"), 2, "not for gfx900 or kaveri");
    write_file("step.s", "\t.text\nstep:\n\ts_setpc_b64 s[30:31]\n");
    ASSERT_RAN(LOCKSTEP("check", "add.ll", "step.s", "--target=gfx900", "--func=step"), 3, "only kernels");
}

static void a_required_group_size_may_not_change(void **state) {
    write_file("p.ll", "define amdgpu_kernel void @src() !reqd_work_group_size !0 {\n  ret void\n}\n"
                       "define amdgpu_kernel void @tgt() !reqd_work_group_size !1 {\n  ret void\n}\n"
                       "!0 = !{i32 64, i32 1, i32 1}\n!1 = !{i32 32, i32 1, i32 1}\n");
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 3, "a change of !reqd_work_group_size");
}

static void each_fault_is_caught_and_nothing_is_written(void **state) {
    glob_t found;
    assert_int_equal(glob(CASES_FOLDER "/amdgpu/fault-*.ll", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i], *name = strrchr(path, '/') + strlen("/fault-");
        const char *flag =
            arena_printf(test_arena(state), "--inject=%.*s", (int)(strlen(name) - strlen(".ll")), name);
        Ran ran = LOCKSTEP("compile", path, "--target=gfx900", flag, "-o", "out.s", "--save-pair=pair");
        if (ran.status != 1 || read_file(state, "out.s")) fail_msg("%s: %s", flag, ran.err);
        if (!i) ASSERT_RAN(LOCKSTEP("compile", path, flag), 2, "no fault of the generator for x86-64");
    }
    globfree(&found);
    ASSERT_RAN(LOCKSTEP("compile", "f.ll", "--target=kaveri", "--inject=misalign-stack"), 2,
               "no fault of the generator for kaveri");
}

static void llc_in_a_lit_test_takes_a_chip(void **state) {
    write_file(
        "ours.ll",
        "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=kaveri -mattr=-promote-alloca < %s | FileCheck %s\n"
        "; CHECK: flat_store_dword\n" ADD_BY("add"));
    write_file("other.ll", "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 < %s\n");
    Ran ran = LOCKSTEP("test", "-v", "ours.ll", "other.ll");
    ASSERT_RAN(ran, 0, "PASS: ours.ll");
    ASSERT_HAS(ran.out, "UNSUPPORTED: other.ll");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_kernel_runs_over_its_grid),
        IN_A_FOLDER(opencl_is_inlined_with_proofs_and_assembled),
        IN_A_FOLDER(each_opencl_case_is_proved),
        IN_A_FOLDER(check_takes_the_chip_from_the_assembly),
        IN_A_FOLDER(a_required_group_size_may_not_change),
        IN_A_FOLDER(each_fault_is_caught_and_nothing_is_written),
        IN_A_FOLDER(llc_in_a_lit_test_takes_a_chip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

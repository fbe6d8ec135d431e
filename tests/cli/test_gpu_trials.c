/* Launches that refute a kernel's assembly, and those that must not. The assembly is llc's, for one module,
 * and is checked against another. */
#include "tests/cli/program.h"

#define ID \
    "%id = call i32 @llvm.amdgcn.workitem.id.x()\n%p = getelementptr i32, ptr addrspace(1) %out, i32 %id\n"
#define STORE(value) "store i32 " value ", ptr addrspace(1) %p\n"
#define VOLATILE(value) "store volatile i32 " value ", ptr addrspace(1) %p\n"
#define BARRIER                                                                    \
    "fence syncscope(\"workgroup\") release\ncall void @llvm.amdgcn.s.barrier()\n" \
    "fence syncscope(\"workgroup\") acquire\n"
#define EXCHANGE(between)                                                                                    \
    "%mine = getelementptr i32, ptr addrspace(3) @a, i32 %id\nstore i32 %id, ptr addrspace(3) "              \
    "%mine\n" between "%far = and i32 %id, 63\n%theirs = getelementptr i32, ptr addrspace(3) @a, i32 %far\n" \
    "%v = load i32, ptr addrspace(3) %theirs\n" STORE("%v")
#define FLAT_OF(pointer) "%f = addrspacecast " pointer " to ptr\nstore ptr %f, ptr addrspace(1) %out\n"
#define ADD_TO_ALL(operation) "%old = atomicrmw " operation " ptr addrspace(1) %out, i32 %id monotonic\n"
#define FLOATS(operation) \
    "%x = load float, ptr addrspace(1) %p\n" operation "\nstore float %y, ptr addrspace(1) %p\n"
/* llc moves it to LDS, and finds each work-item's part by the dispatch packet. */
#define IN_AN_ALLOCA                                                                                         \
    "%s = alloca [3 x {i8, i32}], addrspace(5)\n%k = and i32 %id, 1\n%e = getelementptr inbounds [3 x {i8, " \
    "i32}], ptr addrspace(5) %s, i32 0, i32 %k, i32 1\n"                                                     \
    "store i32 0, ptr addrspace(5) %s\nstore i32 %id, ptr addrspace(5) %e\n%v = load i32, ptr addrspace(5) " \
    "%s\n" STORE("%v")
#define AT_ITEM_65 "%c = icmp eq i32 %id, 65\n%v = zext i1 %c to i32\n"

typedef struct {
    const char *source, *lowered;
    const char *headline; /* a part of it, or NULL if nothing may be shown */
} Row;

static const Row rows[] = {
    {STORE("1"), STORE("2"), "stores 0x00000002 to %out where the source stores 0x00000001"},
    {STORE("1"), "", "where the source stores 0x00000001"},
    {"", STORE("1"), "where the source leaves"},
    {STORE("0"), AT_ITEM_65 STORE("%v"), "work-item 65 stores"},
    {VOLATILE("1") VOLATILE("2"), VOLATILE("2"), "volatile store of 0x00000001 to %out"},
    {VOLATILE("2"), VOLATILE("2") VOLATILE("2"), "more often than the source"},
    {"store volatile i32 7, ptr addrspace(3) @a\n", "store volatile i32 8, ptr addrspace(3) @a\n",
     "0x00000007 to LDS"},
    {EXCHANGE(BARRIER), EXCHANGE(""), "where the source stores"},
    {ADD_TO_ALL("add"), ADD_TO_ALL("xor"), "to %out"},
    {FLAT_OF("ptr addrspace(3) @a"), "%s = alloca i32, addrspace(5)\n" FLAT_OF("ptr addrspace(5) %s"),
     "to %out+4"},
    {"", "store volatile i32 0, ptr addrspace(1) null\n", "goes wrong where the source is defined"},

    {EXCHANGE(BARRIER), EXCHANGE(BARRIER), NULL},
    {EXCHANGE(""), EXCHANGE(""), NULL},
    {IN_AN_ALLOCA, IN_AN_ALLOCA, NULL},
    {ADD_TO_ALL("add"), ADD_TO_ALL("add"), NULL},
    {ADD_TO_ALL("xchg"), ADD_TO_ALL("xchg"), NULL},
    {"store i32 %id, ptr addrspace(1) %out\n", "store i32 %id, ptr addrspace(1) %out\n", NULL},
    {STORE("poison"), STORE("5"), NULL},
    {"%v = freeze i32 poison\n" STORE("%v"), STORE("5"), NULL},
    {"%v = load i32, ptr addrspace(3) @a\n" STORE("%v"), STORE("5"), NULL},
    {"store i32 1, ptr null\n" STORE("1"), STORE("2"), NULL},
    {"%v = ptrtoint ptr addrspace(3) @a to i32\n" STORE("%v"),
     "%v = ptrtoint ptr addrspace(3) @a to i32\n" STORE("%v"), NULL},
    {FLAT_OF("ptr addrspace(3) @a"), FLAT_OF("ptr addrspace(3) @a"), NULL},
    {FLOATS("%y = call float @llvm.fmuladd.f32(float %x, float %x, float -1.0)"),
     FLOATS("%y = call float @llvm.fma.f32(float %x, float %x, float -1.0)"), NULL},
    {FLOATS("%m = fmul contract float %x, %x\n%y = fadd contract float %m, -1.0"),
     FLOATS("%y = call float @llvm.fma.f32(float %x, float %x, float -1.0)"), NULL},
};

static void write_module(void **state, const char *path, bool is_lowered) {
    Text text = {.arena = test_arena(state)};
    text_add(&text, STR("@a = internal addrspace(3) global [128 x i32] poison\n"
                        "attributes #0 = { \"amdgpu-flat-work-group-size\"=\"1,66\" }\n"));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        text_printf(&text, "define amdgpu_kernel void @k%zu(ptr addrspace(1) %%out) #0 {\n%s%sret void\n}\n",
                    i, ID, is_lowered ? rows[i].lowered : rows[i].source);
    write_file(path, text_str(&text).data);
}

static void a_launch_refutes_only_what_the_source_rules_out(void **state) {
    write_module(state, "source.ll", false);
    write_module(state, "lowered.ll", true);
    ASSERT_RAN(RUN_WITH((Setup){0}, "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900",
                        "-amdgpu-atomic-optimizer-strategy=None", "lowered.ll"),
               0, "");
    const json_t *json = json_lines(state, LOCKSTEP("check", "source.ll", "lowered.s", "--json"));
    assert_int_equal(json_array_size(json), COUNT_OF(rows));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const json_t *verdict = json_array_get(json, i);
        const char *headline = json_at(state, verdict, "counterexample.headline");
        if (!text_has(headline, rows[i].headline ? rows[i].headline : "absent"))
            fail_msg("@k%zu: %s", i, headline);
    }
}

static void private_memory_that_is_only_lent_refutes_nothing(void **state) {
    write_file("k.ll", "define amdgpu_kernel void @k() {\n%f = addrspacecast ptr addrspace(5) null to ptr\n"
                       "store volatile i32 7, ptr %f\nret void\n}\n");
    ASSERT_RAN(RUN_WITH((Setup){0}, "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "k.ll"), 0, "");
    ASSERT_RAN(LOCKSTEP("check", "k.ll", "k.s", "--skip-rung=induction"), 3, "unknown: @k");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_FOLDER(a_launch_refutes_only_what_the_source_rules_out),
                                       IN_A_FOLDER(private_memory_that_is_only_lent_refutes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The model of one lane: against whole waves, and by the terms that it gives. */
#include "smt/model.h"
#include "tests/amdgpu/bench.h"

#define OUT "s_load_dwordx2 s[20:21], s[4:5], 0\ns_waitcnt lgkmcnt(0)\n"
#define SCRATCH "s_add_u32 s0, s0, s9\ns_addc_u32 s1, s1, 0\n"

enum { RESULT_COUNT = 4 };

/* A lane, with numbers for its unknowns. What other lanes put into masks is random. */
typedef struct {
    Arena *arena;
    GpuWorld world;
    const GpuKernel *kernel;
    Model *model;
    Random random;
    Term argument, item;
    TermList addresses, values; /* of the stores */
    const char *unmet;
} Trip;

static Bits invent(void *context, Arena *arena, Term term, const Bits *arguments) {
    (void)arguments;
    Trip *trip = context;
    return bits_random(arena, term_width(trip->world.terms, term), &trip->random);
}

static Term arbitrary(void *trip, uint32_t width) {
    return term_variable(((Trip *)trip)->world.terms, "any", width, 0);
}
static Term load(void *trip, GpuAccess access) { return arbitrary(trip, 8 * access.size); }
static void ignore_axiom(void *trip, Term variable, Term fact) { (void)trip, (void)variable, (void)fact; }

static void store(void *context, GpuAccess access, Term value) {
    Trip *trip = context;
    VEC_PUSH(trip->arena, &trip->addresses, access.address);
    VEC_PUSH(trip->arena, &trip->values, value);
}

static void require(void *context, Term condition, const char *what) {
    Trip *trip = context;
    if (!trip->unmet && !model_holds(trip->model, condition)) trip->unmet = what;
}

static void set_out(Trip *trip, Arena *arena, const GpuKernel *kernel, uint32_t item) {
    Terms *t = terms_new(arena, true);
    const Function *function =
        bench_function(arena, "define amdgpu_kernel void @k(ptr addrspace(1) %p) { ret void }");
    const GpuLaunch *launch = gpu_launch_new(arena, t, kernel, function, ignore_axiom, NULL);
    *trip = (Trip){arena,
                   {t, trip, load, store, NULL, arbitrary, require, launch},
                   kernel,
                   model_new(arena, t, (Completion){invent, trip}),
                   .random = {item}};
    trip->argument = gpu_launch_bytes(launch, gpu_argument_address(launch, 0), 8);
    trip->item = gpu_launch_value(launch, STR("llvm.amdgcn.workitem.id.x"));
    model_set(trip->model, trip->argument, bits_from_u64(arena, 64, BENCH_BASE));
    model_set(trip->model, term_node(t, trip->item).operands[1], bits_from_u64(arena, 10, item));
}

static void travel(Trip *trip) {
    const GpuKernel *kernel = trip->kernel;
    Term *cells = NEW_ARRAY(trip->arena, Term, gpu_cell_count(kernel)),
         *active = &cells[gpu_active_cell(kernel)];
    gpu_lane_start(&trip->world, kernel, cells);
    for (uint32_t at = kernel->symbol->statement; gpu_instruction(kernel, at)->control != GPU_ENDS;) {
        const GpuInstruction *instruction = gpu_instruction(kernel, at);
        assert_mentions(instruction->obstacle, NULL, "an instruction");
        Term condition = gpu_lane_step(&trip->world, kernel, cells, at);
        if (!term_is_constant(trip->world.terms, *active, NULL))
            *active = term_bool(trip->world.terms, model_holds(trip->model, *active));
        bool jumps = condition.id ? model_holds(trip->model, condition) : instruction->control == GPU_JUMPS;
        at = jumps ? instruction->target->statement : kernel->assembly->statements.items[at].next;
    }
}

/* In a pattern, V is one of v1 to v4, W a pair of them, S one of s10 to s13, M the mask of this depth,
 * C a counter, L the label, @ a mode, and B a block. Scalars change only outside all branches. */
static const char *const patterns[] = {
    "v_add_u32 V, S, V",
    "v_xor_b32 V, V, V",
    "v_mul_lo_u32 V, V, S",
    "v_mov_b32 V, S",
    "v_alignbit_b32 V, V, V, V",
    "v_lshlrev_b64 W, V, W",
    "v_mad_u64_u32 W, vcc, V, S, W",
    "v_pk_max_i16 V, V, V",
    "v_bfe_i32 V, V, V, 9",
    "v_add_co_u32 V, vcc, S, V\nv_addc_co_u32 V, vcc, V, V, vcc",
    "v_sub_co_u32 V, M, V, V\nv_subb_co_u32 V, M, V, V, M\nv_addc_co_u32 V, vcc, V, 0, M",
    "v_cmp_lt_i32 M, V, V\nv_cmp_gt_u32 vcc, S, V\ns_xnor_b64 vcc, vcc, M\nv_cndmask_b32 V, V, V, vcc",
    "s_cmp_lt_i32 S, S\ns_cselect_b64 M, -1, 0\nv_cndmask_b32 V, V, V, M",
    "v_mov_b32 v5, S\nv_readfirstlane_b32 s14, v5\nv_add_u32 V, s14, V",
    "v_mov_b32 v5, S\nv_cmp_lt_u32 M, S, v5\ns_and_b64 vcc, exec, M\ns_cbranch_vccz L\nBL:",
    "v_cmp_lt_u32 vcc, V, V\ns_and_saveexec_b64 M, vcc\ns_cbranch_execz L\nBL: s_or_b64 exec, exec, M",
    ("v_cmp_lt_i32 vcc, V, V\ns_and_saveexec_b64 M, vcc\ns_xor_b64 M, exec, M\n"
     "Bs_andn2_saveexec_b64 M, M\nBs_or_b64 exec, exec, M"),
    ("v_and_b32 C, 1, V\ns_mov_b64 M, 0\nL: Bv_sub_co_u32 C, vcc, C, 1\ns_or_b64 M, vcc, M\n"
     "s_andn2_b64 exec, exec, M\ns_cbranch_execnz L\ns_or_b64 exec, exec, M"),
    "s_and_b32 m0, S, 3\ns_nop 0\ns_movrels_b32 s14, s10\nv_xor_b32 V, s14, V",
    "s_and_b32 s14, S, 3\ns_set_gpr_idx_on s14, gpr_idx(@)\nv_mov_b32 v1, v1\ns_set_gpr_idx_off",
    ("v_cmp_lt_u32 s[14:15], V, V\nv_writelane_b32 v6, s14, 3\nv_writelane_b32 v6, s15, 4\ns_or_saveexec_b64 "
     "M, -1\n"
     "buffer_store_dword v6, off, s[0:3], 0\nbuffer_load_dword v7, off, s[0:3], 0\ns_mov_b64 exec, "
     "M\ns_waitcnt 0\n"
     "v_readlane_b32 vcc_lo, v7, 3\nv_readlane_b32 vcc_hi, v7, 4\nv_cndmask_b32 V, V, V, vcc"),
    "s_add_u32 S, S, S\ns_addc_u32 S, S, S",
    "s_sub_u32 S, S, S\ns_subb_u32 S, S, 0x12345",
};

enum { SCALAR_PATTERNS = 2, DEEPEST = 2 };

static void add_block(Text *text, Random *random, uint32_t depth) {
    for (uint32_t left = depth ? 2 : 8; left; left--) {
        const char *pattern =
            patterns[random_below(random, COUNT_OF(patterns) - (depth ? SCALAR_PATTERNS : 0))];
        size_t label = text->size;
        for (const char *c = pattern; *c; c++) {
            uint32_t any = random_below(random, 4);
            switch (*c) {
            case 'V': text_printf(text, "v%u", 1 + any); break;
            case 'W': text_printf(text, "v[%u:%u]", 1 + any % 3, 2 + any % 3); break;
            case 'S': text_printf(text, "s%u", 10 + any); break;
            case 'M': text_printf(text, "s[%u:%u]", 30 + 2 * depth, 31 + 2 * depth); break;
            case 'C': text_printf(text, "v%u", 10 + depth); break;
            case '@': text_printf(text, any % 2 ? "SRC0" : "DST"); break;
            case 'L': text_printf(text, "at%zu", label); break;
            case 'B':
                if (depth < DEEPEST) add_block(text, random, depth + 1);
                break;
            default: text_add_char(text, *c);
            }
        }
        text_add_char(text, '\n');
    }
}

static void a_lane_stores_what_it_does_in_a_wave(void **state) {
    enum { PROGRAMS = 60 / THINNING, ITEMS = 70, LANES_TRIED = 3 };
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        arena_reset(*state);
        Random random = {seed};
        Text body = {.arena = *state};
        text_printf(&body, OUT SCRATCH);
        for (uint32_t i = 0; i < RESULT_COUNT; i++)
            text_printf(&body, "s_xor_b32 s%u, s20, %u\nv_add_u32 v5, 3, v0\nv_mul_lo_u32 v%u, v5, s%u\n",
                        10 + i, (uint32_t)random_next(&random), 1 + i, 10 + i);
        add_block(&body, &random, 0);
        text_printf(&body, "v_lshlrev_b32 v5, 4, v0\nglobal_store_dwordx4 v5, v[1:4], s[20:21]");
        const GpuKernel *kernel = bench_kernel(*state, GPU_GFX900, text_str(&body).data);
        Bench bench = {0};
        assert_mentions(bench_run(*state, kernel, &bench, 1, ITEMS, ORDER_FORWARD).why, NULL, body.data);
        for (int i = 0; i < LANES_TRIED; i++) {
            Trip trip;
            uint32_t item = random_below(&random, ITEMS);
            set_out(&trip, *state, kernel, item);
            travel(&trip);
            assert_mentions(trip.unmet, NULL, body.data);
            assert_int_equal(trip.values.count, 1);
            assert_int_equal(model_value(trip.model, trip.addresses.items[0]).word,
                             BENCH_BASE + UINT64_C(16) * item);
            Bits stored = model_value(trip.model, trip.values.items[0]);
            if (memcmp(stored.words, &bench.words[(size_t)RESULT_COUNT * item],
                       sizeof(uint32_t[RESULT_COUNT])) != 0)
                fail_msg("item %u of\n%s", item, body.data);
        }
    }
}

static void a_split_addition_is_one_sum(void **state) {
    static const char *const sums[] = {
        "v_add_i32 v1, vcc, s20, v1\nv_addc_u32 v2, vcc, 0, v2, vcc",
        "v_add_i32 v1, vcc, v1, s20\nv_addc_u32 v2, vcc, 0, v2, vcc",
        ("v_add_i32 v1, s[10:11], s20, v1\ns_mov_b32 s12, s10\ns_mov_b32 s13, s11\n"
         "v_addc_u32 v2, vcc, v2, 0, s[12:13]"),
    };
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        const char *body = arena_printf(
            *state, OUT "v_lshlrev_b32 v1, 2, v0\nv_mov_b32 v2, s21\n%s\nflat_store_dword v[1:2], v0",
            sums[i]);
        Trip trip;
        set_out(&trip, *state, bench_kernel(*state, GPU_KAVERI, body), 0);
        travel(&trip);
        Terms *t = trip.world.terms;
        assert_int_equal(
            trip.addresses.items[0].id,
            term_add(t, trip.argument, term_mul(t, term_zext(t, trip.item, 64), term_u64(t, 64, 4))).id);
    }
}

static void what_the_hardware_needs_is_required(void **state) {
#define FLAT_IN(base)                                                                                 \
    "s_mov_b64 s[10:11], src_" base "_base\nv_mov_b32 v1, 0\nv_mov_b32 v2, s11\nflat_load_dword v3, " \
    "v[1:2]\n"
    static const struct {
        GpuChip chip;
        const char *body, *unmet;
    } rows[] = {
        {GPU_GFX900, SCRATCH "buffer_store_dword v0, off, s[0:3], 0 offset:12", NULL},
        {GPU_GFX900, SCRATCH "buffer_store_dword v0, off, s[0:3], 0 offset:13", "in the frame"},
        {GPU_GFX900, "buffer_store_dword v0, off, s[0:3], 0", "this wave's scratch"},
        {GPU_GFX900,
         "s_add_u32 flat_scratch_lo, s6, s9\ns_addc_u32 flat_scratch_hi, s7, 0\n" FLAT_IN("private"), NULL},
        {GPU_GFX900, FLAT_IN("private"), "flat_scratch"},
        {GPU_GFX900, FLAT_IN("shared") "s_waitcnt vmcnt(0) lgkmcnt(0)\nv_mov_b32 v4, v3", NULL},
        {GPU_GFX900, FLAT_IN("shared") "s_waitcnt vmcnt(0)\nv_mov_b32 v4, v3", "outside LDS"},
        {GPU_KAVERI, "s_mov_b32 m0, -1\nds_write_b32 v0, v0", NULL},
        {GPU_KAVERI, "s_mov_b32 m0, 3\nds_write_b32 v0, v0", "m0"},
        {GPU_GFX900, "s_mov_b64 exec, -1\nds_write_b32 v0, v0", "launched"},
        {GPU_GFX900, "s_load_dword s10, s[4:5], 2", "aligned"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Trip trip;
        set_out(&trip, *state, bench_kernel(*state, rows[i].chip, rows[i].body), 0);
        travel(&trip);
        assert_mentions(trip.unmet, rows[i].unmet, rows[i].body);
    }
}

static void a_value_is_uniform_only_among_the_lanes_that_wrote_it(void **state) {
    for (int is_joined = 0; is_joined < 2; is_joined++) {
        const char *body =
            arena_printf(*state,
                         "v_cmp_eq_u32 vcc, 5, v0\ns_and_saveexec_b64 s[10:11], vcc\nv_mov_b32 v1, 7\n%s\n"
                         "v_readfirstlane_b32 s12, v1\nv_mov_b32 v1, s12\nds_write_b32 v0, v1",
                         is_joined ? "s_or_b64 exec, exec, s[10:11]" : "");
        Trip trip;
        set_out(&trip, *state, bench_kernel(*state, GPU_GFX900, body), 5);
        travel(&trip);
        assert_int_equal(term_is_constant(trip.world.terms, trip.values.items[0], NULL), !is_joined);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(a_lane_stores_what_it_does_in_a_wave),
        IR_TEST(a_split_addition_is_one_sum),
        IR_TEST(what_the_hardware_needs_is_required),
        IR_TEST(a_value_is_uniform_only_among_the_lanes_that_wrote_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the processor cannot tell: what is refused, what symbols mean, what is undefined, and the shape of
 * terms.
 */
#include "semantics/x86_64/floats.h"
#include "tests/testing.h"
#include "tests/x86_64/listing.h"

#define SECTIONS "\n.section .tbss,\"awT\",@nobits\nown: .zero 4\n.data\nplain: .zero 4\n"
#define GENERAL_DYNAMIC "data16; leaq v@TLSGD(%rip), %rdi; data16; data16; rex64; callq __tls_get_addr@PLT"
#define LOCAL_DYNAMIC "leaq own@TLSLD(%rip), %rdi; callq __tls_get_addr@PLT"

typedef struct {
    Arena arena;
    Terms *terms;
    Bench bench;
    Listing listing;
} Fixture;

static int set_up(void **state) {
    static Fixture fixture;
    fixture = (Fixture){0};
    fixture.terms = terms_new(&fixture.arena, true);
    *state = &fixture;
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((Fixture *)*state)->arena);
    return 0;
}

static const X86Instruction *decode(Fixture *f, const char *text) {
    f->listing = listing_of(&f->arena, arena_printf(&f->arena, "%s%s", text, SECTIONS));
    return &f->listing.items[f->listing.count - 1];
}

static Term run(Fixture *f, const char *text) {
    decode(f, text);
    bench_start(&f->bench, f->terms);
    return bench_run(&f->bench, &f->listing, 0);
}

static Term before(const Fixture *f, X86Register reg, uint32_t width) {
    return term_zext(f->terms, f->bench.start.registers[reg], width);
}

static Term after(const Fixture *f, X86Register reg, uint32_t width) {
    return term_zext(f->terms, f->bench.state.registers[reg], width);
}

static Term address(const Fixture *f, const char *name) {
    return bench_address(&f->bench, assembly_find(f->listing.assembly, str_of(name)));
}

static void assert_same(Term a, Term b) { assert_int_equal(a.id, b.id); }

static void what_cannot_be_encoded_or_is_not_modelled_is_refused(void **state) {
    static const char *const refused[] = {
        "addb $256, %al",
        "addw $-32769, %ax",
        "addl $4294967296, %eax",
        "addq $2147483648, %rax",
        "movq $2147483648, (%rax)",
        "pushq $2147483648",
        "shll $256, %eax",
        "shll %dl, %eax",
        "shll %ch, %eax",
        "movl (%rax), (%rbx)",
        "movl %eax, $1",
        "movl %ax, %ebx",
        "movq %eax, %ebx",
        "add $1, (%rax)",
        "movb %ah, %sil",
        "movb %ah, (%r8)",
        "movb %ah, (%rax,%r9)",
        "movzbq %ah, %rax",
        "movzbl %ah, %r8d",
        "movl (%rax,%rsp), %eax",
        "movl (%rax,%rbx,3), %eax",
        "movl (%eax), %eax",
        "movl 2147483648(%rax), %eax",
        "movl 8(%rip), %eax",
        "movl %gs:8, %eax",
        "leaq %fs:8, %rax",
        "movq %rax, %fs:0",
        "leal %eax, %ebx",
        "lock addl %eax, %ebx",
        "lock addl (%rax), %ebx",
        "lock movl %eax, (%rbx)",
        "lock cmpl %eax, (%rbx)",
        "cmovneb %al, %bl",
        "bswapw %ax",
        "pushl %eax",
        "retq $8",
        "jmp %rax",
        "jmp *%eax",
        "jmp f+1",
        "jne *%rax",
        "addps %xmm0, %eax",
        "movaps %ymm0, %ymm1",
        "pblendvb %xmm1, %xmm2, %xmm3",
        "movl %eax, %ebx, %ecx",
        "movl %eax,",
        "movb $plain, %al",
        "movl $f-g, %eax",
        "movq f@PLT(%rip), %rax",
        "movq f@GOTPCREL(%rbx), %rax",
        "movq f@GOTPCREL+8(%rip), %rax",
        "movq %rax, f@GOTPCREL(%rip)",
        "leaq f@GOTPCREL(%rip), %rax",
        "xchgq f@GOTPCREL(%rip), %rax",
        "btq %rax, f@GOTPCREL(%rip)",
        "movups f@GOTPCREL(%rip), %xmm0",
        "movl own(%rip), %eax",
        "movl %fs:plain@TPOFF, %eax",
        "movl own@TPOFF(%rip), %eax",
        "callq own@TPOFF",
        "leaq v@TLSGD(%rip), %rdi",
        "rep movsq",
        "movl $4, %ecx; again: rep movsq",
        "movl $4, %ecx; addl %eax, %ecx; rep movsq",
        "movl $4, %ecx; callq f; rep movsq",
        "movb $4, %cl; rep movsq",
        "movl $4, %ecx; rep movsq %fs:(%rsi), %es:(%rdi)",
        "movntps %xmm0, (%rax)",
        "std",
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (decode(*state, refused[i])->control != X86_UNSUPPORTED) fail_msg("accepted: %s", refused[i]);
    assert_string_equal(decode(*state, "vaddps %xmm0, %xmm1, %xmm2")->obstacle, "the instruction vaddps");
    assert_null(decode(*state, "movl $4, %ecx; movq %rsp, %rdi; rep;movsq (%rsi), %es:(%rdi)")->obstacle);
    assert_null(decode(*state, "MOVL 4 ( %RAX , %rbx , 2 ) , %Eax")->obstacle);
}

static void a_transfer_names_its_target(void **state) {
    static const struct {
        const char *text;
        X86Control control;
        bool is_direct;
    } cases[] = {
        {"callq f", X86_CALLS, true},           {"callq f@PLT", X86_CALLS, true},
        {"jmp f@PLT", X86_JUMPS, true},         {"jmpq *f@GOTPCREL(%rip)", X86_JUMPS, true},
        {"jne f", X86_BRANCHES, true},          {"callq *f(%rip)", X86_CALLS, false},
        {"jmpq *f(,%rax,8)", X86_JUMPS, false}, {"callq *f", X86_CALLS, false},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run(f, cases[i].text);
        const X86Instruction *instruction = f->listing.items;
        assert_int_equal(instruction->control, cases[i].control);
        assert_ptr_equal(cases[i].is_direct ? instruction->target : instruction->named,
                         assembly_find(f->listing.assembly, STR("f")));
        assert_null(cases[i].is_direct ? instruction->named : instruction->target);
        assert_int_equal(f->bench.load_count, !cases[i].is_direct);
    }
    assert_int_equal(decode(f, "mfence")->control, X86_FENCES);
    assert_non_null(decode(f, "movq $f, g(%rip)")->also_named);
}

static void each_way_to_name_a_symbol_gives_its_address(void **state) {
    static const struct {
        const char *text, *symbol;
        bool is_thread_local;
    } cases[] = {
        {"leaq v(%rip), %rax", "v", false},
        {"movl $v, %eax", "v", false},
        {"movabsq $v+8, %rax; subq $8, %rax", "v", false},
        {"movq v@GOTPCREL(%rip), %rax", "v", false},
        {"movl $1, %ecx; leaq v-8(,%rcx,8), %rax", "v", false},
        {"movq %fs:0, %rax; leaq own@TPOFF(%rax), %rax", "own", true},
        {"movq %fs:0, %rax; addq v@GOTTPOFF(%rip), %rax", "v", true},
        {GENERAL_DYNAMIC, "v", true},
        {"data16; leaq v@TLSGD(%rip), %rdi; data16; rex64; callq *__tls_get_addr@GOTPCREL(%rip)", "v", true},
        {LOCAL_DYNAMIC "; leaq v@DTPOFF(%rax), %rax", "v", true},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run(f, cases[i].text);
        assert_same(after(f, X86_RAX, 64), address(f, cases[i].symbol));
        assert_int_equal(f->bench.load_count, 0);
        assert_int_equal(f->listing.items[f->listing.count - 1].names_thread_local, cases[i].is_thread_local);
    }
    run(f, "movq v@GOTTPOFF(%rip), %rax; movl %fs:(%rax), %eax");
    assert_same(f->bench.access.address, address(f, "v"));
    run(f, LOCAL_DYNAMIC "; leaq own@TPOFF(%rax), %rax");
    assert_false(term_same(after(f, X86_RAX, 64), address(f, "own")));
}

static void a_request_for_a_thread_local_is_a_call(void **state) {
    Fixture *f = *state;
    run(f, GENERAL_DYNAMIC);
    assert_true(f->listing.items[1].is_hidden_call);
    assert_same(f->bench.required, term_is_zero(f->terms, before(f, X86_RSP, 4)));
    assert_same(after(f, X86_RBX, 64), before(f, X86_RBX, 64));
    assert_false(term_same(after(f, X86_R11, 64), before(f, X86_R11, 64)));
    assert_false(term_same(after(f, X86_XMM0, 128), before(f, X86_XMM0, 128)));
    static const char *const broken[] = {
        "leaq v@TLSGD(%rip), %rdi; callq __tls_get_addr@PLT",
        "leaq own@TLSLD(%rip), %rsi; callq __tls_get_addr@PLT",
        "leaq own@TLSLD(%rip), %rdi; callq other@PLT",
        "leaq own@TLSLD(%rip), %rdi; entry: callq __tls_get_addr@PLT",
        "leaq plain@TLSLD(%rip), %rdi; callq __tls_get_addr@PLT",
    };
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        assert_int_equal(decode(f, broken[i])->control, X86_CALLS);
        assert_int_equal(f->listing.items[0].control, X86_UNSUPPORTED);
    }
}

static void the_flags_that_the_manual_leaves_undefined_are_arbitrary(void **state) {
    static const struct {
        const char *text, *undefined;
    } cases[] = {
        {"incl %eax", ""},
        {"shll $0, %eax", ""},
        {"shll %eax", ""},
        {"shll $2, %eax", "o"},
        {"shrb $8, %al", "ob"},
        {"sarb $8, %al", "o"},
        {"shll %cl, %eax", "obesp"},
        {"shldl $2, %ebx, %eax", "o"},
        {"shldw $17, %bx, %ax", "obesp"},
        {"roll %eax", ""},
        {"rorl $2, %eax", "o"},
        {"roll %cl, %eax", "ob"},
        {"rcll $2, %eax", "o"},
        {"mull %ebx", "esp"},
        {"imull %ebx, %eax", "esp"},
        {"divl %ebx", "obesp"},
        {"idivl %ebx", "obesp"},
        {"btl %ebx, %eax", "osp"},
        {"bsfl %ebx, %eax", "obsp"},
        {"bsrl %ebx, %eax", "obsp"},
        {"rep bsfl %ebx, %eax", "obesp"},
        {"tzcntl %ebx, %eax", "osp"},
        {"lzcntl %ebx, %eax", "osp"},
        {"popcntl %ebx, %eax", ""},
        {"blsil %ebx, %eax", "p"},
        {"blsrl %ebx, %eax", "p"},
        {"andnl %ecx, %ebx, %eax", "p"},
        {"bzhil %ecx, %ebx, %eax", "p"},
        {"bextrl %ecx, %ebx, %eax", "sp"},
        {"shlxl %ecx, %ebx, %eax", ""},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (const char *flag = "obesp"; *flag; flag++) {
            run(f, arena_printf(&f->arena, "cmpl %%esi, %%edi; %s", cases[i].text));
            uint32_t count = f->bench.arbitrary_count;
            run(f, arena_printf(&f->arena, "cmpl %%esi, %%edi; %s; j%c f", cases[i].text, *flag));
            if ((f->bench.arbitrary_count > count) != (strchr(cases[i].undefined, *flag) != NULL))
                fail_msg("j%c after %s", *flag, cases[i].text);
        }
}

static void rep_bsf_gives_only_what_bsf_and_tzcnt_both_do(void **state) {
    Fixture *f = *state;
    run(f, "movl $32, %eax; rep bsfl %edi, %eax");
    assert_same(after(f, X86_RAX, 64),
                term_zext(f->terms, term_trailing_zeros(f->terms, before(f, X86_RDI, 32)), 64));
    assert_int_equal(f->bench.arbitrary_count, 0);
    run(f, "xorl %edi, %edi; movl $7, %eax; rep bsfl %edi, %eax");
    assert_false(term_is_constant(f->terms, after(f, X86_RAX, 32), NULL));
}

static void a_condition_is_the_comparison_that_it_stands_for(void **state) {
    static const struct {
        const char *text;
        Term (*meaning)(Terms *, Term, Term);
    } cases[] = {
        {"cmpl %esi, %edi; jl f", term_slt},
        {"cmpl %esi, %edi; jle f", term_sle},
        {"cmpl %edi, %esi; ja f", term_ult},
        {"cmpl %esi, %edi; jb f", term_ult},
        {"subl %esi, %edi; je f", term_eq},
        {"addl %esi, %edi; jo f", term_sadd_overflows},
        {"addl %esi, %edi; jc f", term_uadd_overflows},
        {"subl %esi, %edi; jo f", term_ssub_overflows},
        {"imull %esi, %edi; jo f", term_smul_overflows},
        {"cmpl %esi, %edi; incl %eax; jb f", term_ult},
    };
    Fixture *f = *state;
    Terms *t = f->terms;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Term holds = run(f, cases[i].text);
        assert_same(holds, cases[i].meaning(t, before(f, X86_RDI, 32), before(f, X86_RSI, 32)));
    }
    Term holds = run(f, "cmpq %rdx, %rdi; sbbq %rcx, %rsi; jl f");
    assert_same(holds, term_slt(t, term_concat(t, before(f, X86_RSI, 64), before(f, X86_RDI, 64)),
                                term_concat(t, before(f, X86_RCX, 64), before(f, X86_RDX, 64))));
    holds = run(f, "ucomisd %xmm1, %xmm0; ja f");
    Float a = x86_float(t, before(f, X86_XMM0, 64)), b = x86_float(t, before(f, X86_XMM0 + 1, 64));
    assert_same(holds, term_and(t, term_not(t, x86_unordered(t, a, b)), fp_less(t, b, a)));
}

static void a_result_is_the_term_of_the_operation_at_its_own_width(void **state) {
    static const struct {
        const char *text;
        Term (*meaning)(Terms *, Term, Term);
    } cases[] = {
        {"leal (%rdi,%rsi), %eax", term_add},
        {"movl %edi, %eax; imull %esi, %eax", term_mul},
        {"movl %edi, %eax; xorl %edx, %edx; divl %esi", term_udiv},
        {"movl %edi, %eax; xorl %edx, %edx; divl %esi; movl %edx, %eax", term_urem},
        {"movl %edi, %eax; cltd; idivl %esi", term_sdiv},
        {"movl %edi, %eax; cltd; idivl %esi; movl %edx, %eax", term_srem},
        {"movd %edi, %xmm0; movd %esi, %xmm1; psubd %xmm1, %xmm0; movd %xmm0, %eax", term_sub},
    };
    Fixture *f = *state;
    Terms *t = f->terms;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run(f, cases[i].text);
        Term meant = cases[i].meaning(t, before(f, X86_RDI, 32), before(f, X86_RSI, 32));
        assert_same(after(f, X86_RAX, 64), term_zext(t, meant, 64));
        assert_int_equal(f->bench.arbitrary_count, 0);
    }
    run(f, "subsd %xmm1, %xmm0");
    Float a = x86_float(t, before(f, X86_XMM0, 64)), b = x86_float(t, before(f, X86_XMM0 + 1, 64));
    assert_same(after(f, X86_XMM0, 64), fp_some_nan(t, fp_add(t, a, fp_negated(t, b)), a.bits, b.bits).bits);
}

static void an_idiom_does_not_depend_on_its_register(void **state) {
    Fixture *f = *state;
    run(f, "pxor %xmm0, %xmm0; pcmpeqd %xmm1, %xmm1; xorl %eax, %eax; cmpl $1, %eax; sbbq %rcx, %rcx");
    assert_true(term_is_false(f->terms, after(f, X86_XMM0, 128)));
    assert_true(term_is_true(f->terms, after(f, X86_XMM0 + 1, 128)));
    assert_true(term_is_true(f->terms, after(f, X86_RCX, 64)));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(what_cannot_be_encoded_or_is_not_modelled_is_refused),
        TEST(a_transfer_names_its_target),
        TEST(each_way_to_name_a_symbol_gives_its_address),
        TEST(a_request_for_a_thread_local_is_a_call),
        TEST(the_flags_that_the_manual_leaves_undefined_are_arbitrary),
        TEST(rep_bsf_gives_only_what_bsf_and_tzcnt_both_do),
        TEST(a_condition_is_the_comparison_that_it_stands_for),
        TEST(a_result_is_the_term_of_the_operation_at_its_own_width),
        TEST(an_idiom_does_not_depend_on_its_register),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

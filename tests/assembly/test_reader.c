/* The reader of assembly: statements, symbols, data, unwind rows, and what it refuses. */
#include "tests/assembly/assembling.h"

/* "line mnemonic|operands" for each statement that control falls through, and "line ?" for an obstacle. */
static const char *listing(Arena *arena, const Assembly *assembly) {
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < assembly->statements.count; i = assembly->statements.items[i].next) {
        const AsmStatement *s = &assembly->statements.items[i];
        if (s->obstacle)
            text_printf(&text, "%u ?;", s->line);
        else
            text_printf(&text, "%u %.*s|%.*s;", s->line, STR_ARG(s->mnemonic), STR_ARG(s->operands));
    }
    return text_str(&text).data;
}

static const char *hex_of(Arena *arena, const AsmSymbol *symbol) {
    Text text = {.arena = arena};
    uint8_t byte;
    const AsmRelocation *relocation;
    for (uint64_t i = symbol->offset; section_byte(symbol->section, i, &byte, &relocation); i++)
        text_printf(&text, relocation ? "??" : "%02x", byte);
    return text_str(&text).data;
}

static AsmValue operand_value(const Assembly *assembly, uint32_t statement) {
    Str text = assembly->statements.items[statement].operands;
    AsmValue value;
    if (text.data[0] == '$') text = str_after(text, 1);
    assert_true(assembly_take_value(assembly, &text, &value));
    return value;
}

static void statements_are_found_among_comments_and_directives(void **state) {
    static const char *const rows[][2] = {
        {"f: g: MOVL %EAX, Big(%RIP) # it's \"odd\n\nret", "1 movl|%eax, Big(%rip);3 ret|;"},
        {"nop; nop /* a;\n# */ ; ret // c", "1 nop|;1 nop|;2 ret|;"},
        {"cmpb $'#', %al\ncmpb $';, %al\ncall \"a;b#\"", "1 cmpb|$'#', %al;2 cmpb|$';, %al;3 call|\"a;b#\";"},
        {"lock\n.loc 1 2\nxaddl %eax, (%rdi)\nrep;movsb\nrep\tbsfl %edi, %eax",
         "1 lock xaddl|%eax, (%rdi);4 rep movsb|;5 rep bsfl|%edi, %eax;"},
        {"data16\ndata16\nrex64\ncallq f@PLT", "1 data16 data16 rex64 callq|f@PLT;"},
        {"lock\nin: incl (%rdi)", "1 ?;2 incl|(%rdi);"},
        {"nop\nrep\n.p2align 4\nmovsb\nlock", "1 nop|;2 ?;4 movsb|;5 ?;"},
        {"nop\n.p2align 4, 0x90\n.p2align 4,,10\n.balign 8, 0xcc\nret", "1 nop|;4 ?;5 ret|;"},
        {"nop\n.byte 0x66\n.zero 1\n.novel 3\n{vex} vpdpbusd %xmm0, %xmm0, %xmm0", "1 nop|;2 ?;3 ?;4 ?;5 ?;"},
        {"nop\n.pushsection .text.cold\nud2\n.data\n.popsection\nint3\n.section .rodata\n.previous\nret",
         "1 nop|;6 int3|;9 ret|;"},
        {".section .text,\"ax\",@progbits,unique,1\nnop\n.text\nud2\n.section "
         ".text,\"ax\",@progbits,unique,1\nret",
         "2 nop|;6 ret|;"},
        {".def f; .scl 2; .type 32; .endef\nf:\n.seh_proc f\nret\n.seh_handlerdata\n.long "
         "f@IMGREL\n.text\nnop",
         "4 ret|;8 nop|;"},
        {"ret\n.end\nwhat ever \"", "1 ret|;"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(listing(*state, must_assemble(*state, rows[i][0])), rows[i][1]);
}

static void what_changes_other_lines_is_an_obstacle_to_all(void **state) {
    static const char *const lines[] = {
        ".macro m x",
        ".if 0",
        ".ifdef x",
        ".rept 2",
        ".irp r,a,b",
        ".include \"x\"",
        ".intel_syntax",
        ".code32",
        ".org 16",
        ".subsection 1",
        ".text 1",
        ".att_syntax noprefix",
        ". = . + 4",
        ".weakref a, b",
        ".symver f, f@V",
        ".reloc 0, R, f",
        ".section __TEXT,__text",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const Assembly *assembly = must_assemble(
            *state, arena_printf(*state, "f: ret\n%s\nf: jmp .Lnone\n\\x \"\ng: ret", lines[i]));
        assert_string_equal(assembly->obstacle, arena_printf(*state, "`%s` on line 2 is not read", lines[i]));
        assert_non_null(assembly->statements.items[must_find(assembly, "f")->statement].obstacle);
        assert_non_null(assembly->statements.items[must_find(assembly, "g")->statement].obstacle);
    }
    assert_non_null(must_assemble(*state, "x = a * b")->obstacle);
    assert_non_null(must_assemble(*state, "movl $x, %eax\nx = 1\nx = 2")->obstacle);
}

static void errors_have_their_places(void **state) {
    static const char *const rows[][2] = {
        {"a:\n\n a:", "3:2: error: 'a' is already defined on line 1"},
        {"a:\n.set a, 1", "2:6: error: 'a' is already defined"},
        {".data\n.ascii \"ab\\\"\nret", "2:8: error: this string is not closed"},
        {"nop /* x\n", "1:5: error: this comment is not closed"},
        {".data\n.ascii \"a\\qb\"", "2:10: error: unknown escape"},
        {"movl $0xZ, %eax", "1:7: error: '0xZ' is no number"},
        {".data\n.byte 1, 09", "2:10: error: '09' is no number"},
        {".data\n.quad 18446744073709551616", "2:7: error: '18446744073709551616' is no number"},
        {".data\n.byte 256", "2:7: error: 256 does not fit in 8 bits"},
        {".data\n.short late\nlate = -32769", "2:8: error: -32769 does not fit in 16 bits"},
        {".data\n.long 1 +", "2:10: error: expected an expression"},
        {".data\n.long 1 2", "2:9: error: expected the end of the line"},
        {".data\n.double one", "2:9: error: expected a number"},
        {".data\n.zero -1", "2:1: error: this size is out of range"},
        {".bss\n.byte 1", "2:1: error: the section .bss can hold only zeros"},
        {".balign 3", "1:1: error: an alignment must be a power of two"},
        {"nop\n  jmp .LBB0_9\njmp .LBB0_9", "2:7: error: the label '.LBB0_9' is not defined"},
        {".data\n.quad .Lgone", "2:7: error: the label '.Lgone' is not defined"},
        {"1: jmp 1f", "1:8: error: no label '1' comes after this"},
        {"jmp 2b", "1:5: error: no label '2' comes before this"},
        {"a = b\nb = a + 1", "2:1: error: 'b' is defined by itself"},
        {".globl", "1:7: error: expected a symbol"},
        {".popsection", "1:1: error: no .pushsection"},
        {".cfi_offset %rbx, -16", "1:1: error: no .cfi_startproc"},
        {"f:\n.cfi_startproc\nret", "2:1: error: this has no .cfi_endproc"},
        {".cfi_startproc\n.cfi_offset %rbz, 8", "2:14: error: expected a 64-bit register"},
        {".cfi_startproc\n.cfi_restore_state", "2:1: error: no .cfi_remember_state"},
        {"%x = add i8 1, 2", "1:1: error: expected a label, a directive or an instruction"},
    };
    Diag diag;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (try_to_assemble(*state, str_of(rows[i][0]), &diag)) fail_msg("accepted: %s", rows[i][0]);
        assert_contains(diag.message, arena_printf(*state, "t.s:%s", rows[i][1]));
    }
    assert_null(try_to_assemble(*state, STR("nop\n\0ret"), &diag));
    assert_contains(diag.message, "t.s:2:1: error: this is no assembly text");
}

static void a_name_means_what_it_meant_where_it_stands(void **state) {
    const Assembly *assembly = must_assemble(*state, "1: jmp 1f\n1: jmp 1b\njmp 1f\n1: jmp .\n"
                                                     "n = 1\npushq $n\nn = n + 1\npushq $n\npushq $late\n"
                                                     "late = later * 2\nlater = 21\n");
    static const uint32_t targets[] = {1, 1, 3, 3};
    for (uint32_t i = 0; i < COUNT_OF(targets); i++)
        assert_int_equal(operand_value(assembly, i).symbol->statement, targets[i]);
    assert_int_equal(operand_value(assembly, 4).number, 1);
    assert_int_equal(operand_value(assembly, 5).number, 2);
    assert_int_equal(operand_value(assembly, 6).number, 42);
    assert_int_equal(must_find(assembly, "late")->value.number, 42);
}

static void operands_have_symbols_modifiers_and_numbers(void **state) {
    const Assembly *assembly = must_assemble(
        *state, "leaq x@tpoff+8(%rax), %rax\ncall near@PLT\ncall far\nmovsd __real@3ff0(%rip), %xmm0\n"
                "call \"q\\\"\"@GOTPCREL\npushq $($d-.La)\n.La: pushq (%rax)\n"
                "near = f\n.globl far\nfar = f\n");
    AsmValue value = operand_value(assembly, 0);
    assert_true(value.symbol == must_find(assembly, "x") && value.modifier == MODIFIER_TPOFF);
    assert_int_equal(value.number, 8);
    value = operand_value(assembly, 1);
    assert_true(value.symbol == must_find(assembly, "f") && value.modifier == MODIFIER_PLT);
    assert_ptr_equal(operand_value(assembly, 2).symbol, must_find(assembly, "far"));
    assert_ptr_equal(operand_value(assembly, 3).symbol, must_find(assembly, "__real@3ff0"));
    assert_ptr_equal(operand_value(assembly, 4).symbol, must_find(assembly, "q\""));
    value = operand_value(assembly, 5);
    assert_true(value.symbol == must_find(assembly, "$d") && value.minus == must_find(assembly, ".La"));
    Str text = assembly->statements.items[6].operands;
    assert_false(assembly_take_value(assembly, &text, &value));
    assert_true(str_equal(text, STR("(%rax)")));
    assert_null(assembly_find(assembly, STR("rax")));
}

static void data_has_the_bytes_that_llvm_mc_gives_it(void **state) {
    const char *text =
        ".data\nstart: .byte 1, -128, 255, 'a', '\\n', ',', 0b101, 017, 0XfF\n.short -2\n.value 3\n.p2align "
        "3\n"
        ".long 1 + 2 * 3, 1 | 2 + 3, 1 + 6 & 3, 1 << 2 * 3, -7 / 2, -7 % 2, ~5 ^ 9, !0, (1 + 2) * 3, 8 - 2 - "
        "1\n"
        ".quad 18446744073709551615, -1 >> 60, end - start, . - start, . - start, size, size / 2\n"
        ".ascii \"a\\\"\\\\\\b\\f\\r\\t\\0\\1012\\x41\\x1ff#;&lt;\", \"\xC2\xA0\"\n.asciz \"x\", "
        "\"\"\n.string \"/*\"\n"
        ".balign 8, 0xee\n.byte 1\n.p2align 4,,2\n.align 4\n.zero 3\n.space 2, 9\n.skip 1\n"
        ".fill 2, 3, 0x04030201\n.fill 1, 8, 0x1122334455\n.fill 2\n"
        ".uleb128 0, 127, 128, 624485, -1\n.sleb128 0, 63, 64, -64, -65, -9223372036854775808\n"
        ".float 1.5, -0.0, 1e-40, 16777217.000000001\n.double 0.1, -inf, 0x1.8p1\n"
        "1: .2byte 1f - 1b\n1: .8byte 1\nend:\nsize = end - start\n";
    const char *bytes = run_tool(*state,
                                 "llvm-mc-22 -triple=x86_64-linux -filetype=obj --no-warn |"
                                 " llvm-objcopy-22 -O binary -j .data - - | od -An -v -tx1 | tr -d ' \\n'",
                                 text);
    assert_string_equal(hex_of(*state, must_find(must_assemble(*state, text), "start")), bytes);
}

static void data_that_is_not_known_is_never_guessed(void **state) {
    static const char *const rows[][2] = {
        {".byte 1\n.long f\n.byte 2", "01????????02"},
        {".byte 1\n.uleb128 g - f\n.byte 2", "01"},
        {".byte 1\n.incbin \"x\"", ""},
        {".byte 1\n.long f * 2", ""},
        {".byte 1\n.zero later\nlater = 2", ""},
        {".byte 1 < 2", ""},
        {".byte 1\nnop", ""},
        {".byte 1\n.float nan", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *text = arena_printf(*state, "f: nop\ng:\n.data\nd:\n%s", rows[i][0]);
        assert_string_equal(hex_of(*state, must_find(must_assemble(*state, text), "d")), rows[i][1]);
    }
}

static void symbols_have_their_sections_sizes_and_bindings(void **state) {
    Arena *arena = *state;
    const Assembly *assembly = must_assemble(
        arena, ".La: nop\n.Lb: nop\n.Lc: ret\n.section .rodata\n.p2align 4\ntable: .long .La - table\n"
               ".weak b\nb: .quad 0\n.size b, 6\nc: .zero 1 << 40\n"
               ".section .data.rel.ro,\"aw\"\nd:\n.section .tbss,\"awT\",@nobits\ne:\n"
               ".local f\n.comm f, 12, 8\n.comm g, 4, 4\n"
               ".section .debug_info,\"\",@progbits\n.quad .Lb, .Lnowhere\n"
               ".section .gcc_except_table,\"a\"\n.long .Lc - .Lb\n");
    const AsmSymbol *b = must_find(assembly, "b"), *c = must_find(assembly, "c"),
                    *f = must_find(assembly, "f");
    assert_int_equal(must_find(assembly, "table")->align, 16);
    assert_int_equal(must_find(assembly, "table")->size, 4);
    assert_true(b->binding == BINDING_WEAK && b->size == 6 && b->align == 4 && !b->section->is_writable);
    assert_true(c->offset == 12 && c->size == UINT64_C(1) << 40 && arena->reserved < 1 << 20);
    assert_false(must_find(assembly, "d")->section->is_writable);
    assert_true(must_find(assembly, "e")->section->is_thread_local);
    assert_true(f->binding == BINDING_LOCAL && f->size == 12 && f->align == 8 && f->section->is_writable);
    assert_int_equal(must_find(assembly, "g")->binding, BINDING_COMMON);
    assert_true(must_find(assembly, ".La")->is_named_by_data);
    assert_false(must_find(assembly, ".Lb")->is_named_by_data ||
                 must_find(assembly, ".Lc")->is_named_by_data);

    assembly = must_assemble(arena, ".section .rdata,\"dr\",discard,k\nk:\n.comm g, 4, 4");
    assert_false(must_find(assembly, "k")->section->is_writable);
    assert_int_equal(must_find(assembly, "g")->align, 16);
}

static const char *row_text(Arena *arena, const UnwindRow *row) {
    if (!row || row->obstacle) return row ? "?" : "none";
    Text text = {.arena = arena};
    text_printf(&text, "r%u%+lld", row->base_register, (long long)row->base_offset);
    for (uint32_t i = 0; i < UNWIND_REGISTER_COUNT; i++)
        if (row->is_saved[i]) text_printf(&text, " r%u@%lld", i, (long long)row->saved_at[i]);
    if (row->argument_bytes) text_printf(&text, " args %lld", (long long)row->argument_bytes);
    return text_str(&text).data;
}

static void each_instruction_has_the_unwind_row_before_it(void **state) {
    static const char *const rows[][2] = {
        {".cfi_startproc", "r7+8 r16@-8"},
        {".cfi_def_cfa_offset 16; .cfi_offset %rbp, -16", "r7+16 r6@-16 r16@-8"},
        {".cfi_adjust_cfa_offset 8; .cfi_rel_offset 3, 0", "r7+24 r3@-24 r6@-16 r16@-8"},
        {".cfi_remember_state; .cfi_def_cfa_register rbp; .cfi_restore %rbx", "r6+24 r6@-16 r16@-8"},
        {".cfi_def_cfa %rsp, 8; .cfi_escape 0x2e, 0x90, 0x01", "r7+8 r6@-16 r16@-8 args 144"},
        {".cfi_register %rbp, %rax", "?"},
        {".cfi_restore_state; .cfi_offset %xmm6, -48", "r7+24 r3@-24 r6@-16 r16@-8 args 144"},
        {".cfi_remember_state; .cfi_escape 0x0f, 1, 2; .cfi_restore_state", "?"},
        {".cfi_personality 155, DW.ref.p; .cfi_lsda 27, table; .cfi_endproc", "none"},
    };
    Text text = {.arena = *state};
    for (size_t i = 0; i < COUNT_OF(rows); i++) text_printf(&text, "%s\nnop\n", rows[i][0]);
    text_add(&text, STR(".data\nDW.ref.p: .quad p\ntable:\n"));
    const Assembly *assembly = must_assemble(*state, text_str(&text).data);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(row_text(*state, assembly->statements.items[i].unwind), rows[i][1]);
    assert_ptr_equal(assembly->statements.items[0].unwind->personality, must_find(assembly, "p"));
    assert_ptr_equal(assembly->statements.items[0].unwind->handler_table, must_find(assembly, "table"));
    assembly = must_assemble(*state, ".cfi_startproc; .cfi_remember_state; .cfi_def_cfa_offset 16\n"
                                     ".cfi_restore_state; .cfi_adjust_cfa_offset 8; nop; .cfi_endproc");
    assert_non_null(assembly->statements.items[0].unwind->obstacle);
    assembly = must_assemble(*state, ".cfi_sections .debug_frame\n.cfi_startproc\nnop\n.cfi_endproc");
    assert_non_null(assembly->statements.items[0].unwind->obstacle);
}

static void a_pasted_file_reads_as_a_clean_one(void **state) {
    const char *pasted = "\uFEFF```asm\r\nf:\u00A0cmpb\u00A0$'\"',\u00A0%al # 5\" tall\r\n"
                         "nop;\u00A0addl $\u22121, %eax\r\n.data\r\nd: .ascii \"\\\"&lt;\u00A0\"\r\n```\r\n";
    Text wide = {.arena = *state};
    for (const char *c = "nop # x\r\nret\r\n"; *c; c++) text_add(&wide, (Str){(char[]){*c, 0}, 2});
    const Assembly *assembly = must_assemble(*state, pasted);
    assert_string_equal(listing(*state, assembly), "2 cmpb|$'\"', %al;3 nop|;3 addl|$-1, %eax;");
    assert_string_equal(hex_of(*state, must_find(assembly, "d")), "22266c743bc2a0");
    Diag diag;
    assembly = try_to_assemble(*state, text_str(&wide), &diag);
    assert_non_null(assembly);
    assert_string_equal(listing(*state, assembly), "1 nop|;2 ret|;");
}

static void long_chains_and_deep_nests_end_well(void **state) {
    enum { LENGTH = 20000 };
    Text chain = {.arena = *state}, nest = {.arena = *state};
    text_add(&nest, STR("x = "));
    for (int i = 0; i < LENGTH; i++) {
        text_printf(&chain, "s%d = s%d + 1\n", i, i + 1);
        text_add(&nest, STR("(-"));
    }
    text_printf(&chain, "s%d = 0\n", LENGTH);
    assert_int_equal(must_find(must_assemble(*state, text_str(&chain).data), "s0")->value.number, LENGTH);
    Diag diag;
    assert_null(try_to_assemble(*state, text_str(&nest), &diag));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(statements_are_found_among_comments_and_directives),
        IR_TEST(what_changes_other_lines_is_an_obstacle_to_all),
        IR_TEST(errors_have_their_places),
        IR_TEST(a_name_means_what_it_meant_where_it_stands),
        IR_TEST(operands_have_symbols_modifiers_and_numbers),
        IR_TEST(data_has_the_bytes_that_llvm_mc_gives_it),
        IR_TEST(data_that_is_not_known_is_never_guessed),
        IR_TEST(symbols_have_their_sections_sizes_and_bindings),
        IR_TEST(each_instruction_has_the_unwind_row_before_it),
        IR_TEST(a_pasted_file_reads_as_a_clean_one),
        IR_TEST(long_chains_and_deep_nests_end_well),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

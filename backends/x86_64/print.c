/* A finished routine as text, with its hints for the checker, its jump tables and its constants. */
#include "backends/x86_64/data_parts.h"
#include "backends/x86_64/routine.h"

/* clang-format off */
static const char *const general_names[XMM0][4] = {
    [RAX] = {"%al", "%ax", "%eax", "%rax"}, [RCX] = {"%cl", "%cx", "%ecx", "%rcx"},
    [RDX] = {"%dl", "%dx", "%edx", "%rdx"}, [RBX] = {"%bl", "%bx", "%ebx", "%rbx"},
    [RSP] = {"%spl", "%sp", "%esp", "%rsp"}, [RBP] = {"%bpl", "%bp", "%ebp", "%rbp"},
    [RSI] = {"%sil", "%si", "%esi", "%rsi"}, [RDI] = {"%dil", "%di", "%edi", "%rdi"},
    [R8] = {"%r8b", "%r8w", "%r8d", "%r8"}, [R9] = {"%r9b", "%r9w", "%r9d", "%r9"},
    [R10] = {"%r10b", "%r10w", "%r10d", "%r10"}, [R11] = {"%r11b", "%r11w", "%r11d", "%r11"},
    [R12] = {"%r12b", "%r12w", "%r12d", "%r12"}, [R13] = {"%r13b", "%r13w", "%r13d", "%r13"},
    [R14] = {"%r14b", "%r14w", "%r14d", "%r14"}, [R15] = {"%r15b", "%r15w", "%r15d", "%r15"},
};
static const char *const vector_names[] = {
    "%xmm0", "%xmm1", "%xmm2", "%xmm3", "%xmm4", "%xmm5", "%xmm6", "%xmm7",
    "%xmm8", "%xmm9", "%xmm10", "%xmm11", "%xmm12", "%xmm13", "%xmm14", "%xmm15",
};
static const char *const test_names[] = {
    "o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g",
};
/* clang-format on */

const char *generated_register_name(Reg reg, uint8_t size) {
    return reg >= XMM0 ? vector_names[reg - XMM0] : general_names[reg][__builtin_ctz(size)];
}

const char *routine_label(const Routine *routine, const char *stem, uint32_t number) {
    return arena_printf(routine->mir.arena, ".L%s%u_%u", stem, routine->source->global.value.index, number);
}

static const char *label_of(const Routine *routine, const MirBlock *block) {
    return routine_label(routine, "BB", block->label);
}

static void print_address(const Routine *routine, MirOperand address) {
    Text *out = routine->generation->out;
    if (address.slot) {
        address.reg = routine->moves_stack ? RBP : RSP;
        address.number += routine->mir.slots.items[address.slot].offset +
                          (routine->moves_stack ? WORD_BYTES : routine->frame_bytes);
    }
    if (address.symbol) text_add(out, str_of(address.symbol));
    if (address.number) text_printf(out, address.symbol ? "%+lld" : "%lld", (long long)address.number);
    text_printf(out, "(%s", address.reg ? generated_register_name(address.reg, 8) : "%rip");
    if (address.index) text_printf(out, ",%s", generated_register_name(address.index, 8));
    if (address.index && address.scale > 1) text_printf(out, ",%u", address.scale);
    text_add_char(out, ')');
}

static void print_operand(const Routine *routine, const MirOperand *operand) {
    Text *out = routine->generation->out;
    if (operand->kind == MIR_REGISTER)
        text_add(out, str_of(generated_register_name(operand->reg, operand->size)));
    if (operand->kind == MIR_IMMEDIATE) text_printf(out, "$%lld", (long long)operand->number);
    if (operand->kind == MIR_SYMBOL) text_add(out, str_of(operand->symbol));
    if (operand->kind == MIR_MEMORY) print_address(routine, *operand);
}

static const MirOpcode *opcode_of_copy(const MirInst *copy) {
    if (copy->operands[0].reg < XMM0 && copy->operands[1].reg < XMM0) return &generated_opcodes[I_MOV];
    if (!mir_has_memory_operand(copy)) return &generated_opcodes[I_MOVAPS];
    return &generated_opcodes[copy->operands[0].size > WORD_BYTES ? I_MOVUPS : I_MOVS];
}

/* The linker rewrites these, so they have to be exactly so. The general one calls through the GOT, as GNU as
 * has no quiet way to spell the two data16 prefixes that a call through the PLT would need. With its prefixes
 * on the same line, the call would get a relocation that the linker does not rewrite. */
static void print_thread_local_call(Text *out, const MirInst *inst) {
    bool is_general = is_mnemonic(inst, I_TLS_GENERAL);
    text_printf(out, "\t%sleaq\t%s@%s(%%rip), %%rdi\n\t%s\n", is_general ? "data16 " : "",
                inst->operands[0].symbol, inst->opcode->spelling,
                is_general ? "data16 rex64\n\tcallq\t*__tls_get_addr@GOTPCREL(%rip)"
                           : "callq\t__tls_get_addr@PLT");
}

static void print_instruction(const Routine *routine, const MirInst *inst) {
    Text *out = routine->generation->out;
    if (is_mnemonic(inst, I_TLS_GENERAL) || is_mnemonic(inst, I_TLS_LOCAL)) {
        print_thread_local_call(out, inst);
        return;
    }
    const MirOpcode *opcode = mir_is_copy(inst) ? opcode_of_copy(inst) : inst->opcode;
    size_t count = strlen(opcode->roles);
    uint32_t traits = opcode->traits;
    uint8_t size = inst->operands[traits & SIZED_BY_SOURCE || !count ? 0 : count - 1].size;
    if (traits & LEAVES) routine_print_epilogue(routine);
    text_printf(out, "\t%s%s", opcode->spelling, traits & CONDITIONAL ? test_names[inst->condition] : "");
    if (traits & (SIZED | SIZED_BY_SOURCE)) text_add_char(out, "bwlq"[__builtin_ctz(size)]);
    if (traits & SCALAR) text_add_char(out, size == 4 ? 's' : 'd');
    for (size_t i = 0; i < count + (traits & DOUBLED ? 1 : 0); i++) {
        text_add(out, i ? STR(", ") : STR("\t"));
        if (traits & TRANSFERS && inst->operands[0].kind != MIR_SYMBOL) text_add_char(out, '*');
        print_operand(routine, &inst->operands[i < count ? i : 0]);
    }
    text_add_char(out, '\n');
    if (traits & LEAVES) routine_resume_frame(routine);
}

static void print_jumps(const Routine *routine, const MirBlock *block) {
    Text *out = routine->generation->out;
    if (block->ending != MIR_JUMP && block->ending != MIR_BRANCH) return;
    const MirBlock *last = block->successors.items[0].to;
    if (block->ending == MIR_BRANCH) {
        const MirEdge *edges = block->successors.items;
        FlagTest test = (FlagTest)block->condition;
        bool is_reversed = test >= IF_E_AND_NP ? test == IF_E_AND_NP
                           : edges[1].to->index == block->index + 1
                               ? false
                               : edges[0].to->index == block->index + 1 || edges[1].weight > edges[0].weight;
        if (is_reversed) test = opposite_test(test);
        const char *taken = label_of(routine, edges[is_reversed].to);
        text_printf(out, "\tj%s\t%s\n", test_names[test == IF_NE_OR_P ? IF_NE : test], taken);
        if (test == IF_NE_OR_P) text_printf(out, "\tjp\t%s\n", taken);
        last = edges[!is_reversed].to;
    }
    if (last->index != block->index + 1) text_printf(out, "\tjmp\t%s\n", label_of(routine, last));
}

static void print_block(const Routine *routine, const MirBlock *block, CallList *calls) {
    Text *out = routine->generation->out;
    if (block->is_aligned) text_add(out, STR("\t.p2align\t4\n"));
    if (block->index) text_printf(out, "%s:\n", label_of(routine, block));
    if (block->is_join)
        text_printf(out, ".Lhint.block.%u.%u:\n", routine->source->global.value.index,
                    block->source->value.index);
    if (block->source && intmap_get(&routine->generation->addressed, (uintptr_t)block->source))
        text_printf(out, "%s:\n", x86_block_address_label(routine->mir.arena, block->source));
    FOR_EACH (item, &block->code) {
        const MirInst *inst = *item;
        if (inst->pad) text_printf(out, "%s:\n", routine_label(routine, "call", calls->count));
        print_instruction(routine, inst);
        if (inst->pad) text_printf(out, "%s:\n", routine_label(routine, "return", calls->count));
        if (inst->opcode->traits & MIR_CALLS) VEC_PUSH(routine->mir.arena, calls, inst);
    }
    print_jumps(routine, block);
}

/* Data may name a block that nothing can reach. */
static void print_lost_labels(const Routine *routine) {
    bool *is_printed = NEW_ARRAY(routine->mir.arena, bool, routine->source->blocks.count);
    FOR_EACH (block, &routine->mir.blocks)
        if ((*block)->source) is_printed[(*block)->source->value.index] = true;
    FOR_EACH (block, &routine->source->blocks)
        if (!is_printed[(*block)->value.index] &&
            intmap_get(&routine->generation->addressed, (uintptr_t)*block))
            text_printf(routine->generation->out, "%s:\n\tud2\n",
                        x86_block_address_label(routine->mir.arena, *block));
}

static void print_frame_hints(const Routine *routine) {
    Text *out = routine->generation->out;
    const MirSlot *slots = routine->mir.slots.items;
    uint32_t function = routine->source->global.value.index;
    FOR_EACH (placed, &routine->allocas)
        text_printf(out, ".Lhint.alloca.%u.%u = %lld\n", function, placed->alloca->value.index,
                    (long long)slots[placed->slot].offset);
    if (routine->save_area)
        text_printf(out, ".Lhint.varargs.%u = %lld\n", function, (long long)slots[routine->save_area].offset);
}

static void print_constants(const Routine *routine) {
    Text *out = routine->generation->out;
    if (!routine->tables.count && !routine->pool.count) return;
    DataSection section = data_section_for(routine->mir.arena, &routine->source->global, ".rodata", 0);
    data_enter_section(out, &section);
    for (uint32_t i = 0; i < routine->pool.count; i++) {
        const PooledFloat *number = &routine->pool.items[i];
        data_emit_alignment(out, number->size);
        text_printf(out, "%s:\n\t.%s\t0x%llx\n", routine_label(routine, "CPI", i),
                    number->size == 4 ? "long" : "quad", (unsigned long long)number->bits);
    }
    for (uint32_t i = 0; i < routine->tables.count; i++) {
        const JumpTable *table = &routine->tables.items[i];
        const MirBlocks *blocks = &routine->mir.blocks;
        if (table->owner->index >= blocks->count || blocks->items[table->owner->index] != table->owner)
            continue;
        const char *start = routine_label(routine, "JTI", i);
        text_printf(out, "\t.p2align\t2\n%s:\n", start);
        FOR_EACH (edge, &table->edges)
            text_printf(out, "\t.long\t%s-%s\n", label_of(routine, table->owner->successors.items[*edge].to),
                        start);
    }
}

void routine_print(Routine *routine) {
    Text *out = routine->generation->out;
    bool has_pads = false;
    FOR_EACH (block, &routine->mir.blocks)
        FOR_EACH (inst, &(*block)->code) has_pads |= (*inst)->pad != NULL;
    x86_begin_function(out, routine->source);
    print_frame_hints(routine);
    if (has_pads) text_printf(out, "%s:\n", routine_label(routine, "func_begin", 0));
    text_add(out, STR("\t.cfi_startproc\n"));
    if (has_pads) routine_print_personality(routine);
    routine_print_prologue(routine);
    CallList calls = {0};
    FOR_EACH (block, &routine->mir.blocks) print_block(routine, *block, &calls);
    print_lost_labels(routine);
    if (has_pads) text_printf(out, "%s:\n", routine_label(routine, "func_end", 0));
    x86_end_function(out, routine->source);
    text_add(out, STR("\t.cfi_endproc\n"));
    print_constants(routine);
    if (has_pads) routine_print_exception_table(routine, &calls);
}

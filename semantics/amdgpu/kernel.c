/* Finds the instructions that a kernel reaches, and the registers that they name. */
#include "semantics/amdgpu/decode.h"

static const AsmStatement *text_of(const GpuKernel *kernel, const GpuDecoded *d) {
    return &kernel->assembly->statements.items[d->statement];
}

static uint32_t reach(Arena *arena, const GpuKernel *kernel, uint32_t statement) {
    GpuCode *code = kernel->code;
    if (statement == NO_STATEMENT) return NO_STATEMENT;
    uint32_t known = (uint32_t)intmap_get(&code->places, statement);
    if (known) return known - 1;
    GpuInstruction instruction = gpu_decode(arena, kernel, statement);
    VEC_PUSH(arena, &code->instructions, instruction);
    intmap_put(arena, &code->places, statement, code->instructions.count);
    return code->instructions.count - 1;
}

static void decode_reached(Arena *arena, const GpuKernel *kernel) {
    reach(arena, kernel, kernel->symbol->statement);
    for (uint32_t i = 0; i < kernel->code->instructions.count; i++) {
        GpuInstruction instruction = kernel->code->instructions.items[i];
        GpuDecoded *d = instruction.decoded;
        if (instruction.control != GPU_JUMPS && instruction.control < GPU_ENDS)
            d->successors[0] = reach(arena, kernel, text_of(kernel, d)->next);
        if (instruction.target) d->successors[1] = reach(arena, kernel, instruction.target->statement);
    }
}

static bool is_relative(const GpuOperand *operand) {
    return operand->modifier >= MODIFIER_REL32_LO && operand->modifier <= MODIFIER_GOTPCREL32_HI;
}

/* The instruction after `before`, if it is `name` and adds a half of a relative address to the register. */
static GpuDecoded *next_addition(const GpuKernel *kernel, const GpuDecoded *before, const char *name,
                                 uint32_t reg) {
    if (before->successors[0] == NO_STATEMENT) return NULL;
    GpuDecoded *d = kernel->code->instructions.items[before->successors[0]].decoded;
    const GpuOperand *operands = d->operands;
    bool fits = d->row && strcmp(d->row->name, name) == 0 && !text_of(kernel, d)->follows_padding &&
                operands[OUT_RESULT].first == reg && operand_covers(&operands[IN_A], reg, 1) &&
                is_relative(&operands[IN_B]) && operands[IN_B].is_high == reg % 2;
    return fits ? d : NULL;
}

/* Only the assembler knows where code lies, so s_getpc_b64 counts only with the two additions that make it
 * the address of a symbol. Their literals lie 4 and 12 bytes after the address that it gives. */
static bool join_address(const GpuKernel *kernel, const GpuDecoded *start) {
    uint32_t pair = start->operands[OUT_RESULT].first;
    GpuDecoded *first = next_addition(kernel, start, "s_add_u32", pair);
    GpuDecoded *second = first ? next_addition(kernel, first, "s_addc_u32", pair + 1) : NULL;
    if (!second) return false;
    GpuOperand *low = &first->operands[IN_B], *high = &second->operands[IN_B];
    low->number -= 4;
    high->number -= 12;
    if (low->kind != high->kind || low->symbol != high->symbol || low->number != high->number) return false;
    if (low->kind == ARG_TABLE_ENTRY && low->number) return false;
    return first->is_in_sequence = second->is_in_sequence = true;
}

static void refuse(Arena *arena, const GpuKernel *kernel, GpuInstruction *instruction, const char *what) {
    instruction->control = GPU_UNSUPPORTED;
    instruction->obstacle =
        arena_printf(arena, "%s `%.*s`", what, STR_ARG(text_of(kernel, instruction->decoded)->text));
}

static void join_sequences(Arena *arena, const GpuKernel *kernel) {
    GpuCode *code = kernel->code;
    FOR_EACH (each, &code->instructions) {
        bool starts =
            each->decoded->row && str_equal(text_of(kernel, each->decoded)->mnemonic, STR("s_getpc_b64"));
        if (starts && !join_address(kernel, each->decoded))
            refuse(arena, kernel, each, "the address of code in");
        if (!gpu_find_indexed(kernel, each->decoded))
            refuse(arena, kernel, each, "the indexing of registers by");
    }
    FOR_EACH (each, &code->instructions) {
        const GpuDecoded *d = each->decoded;
        bool is_stray = d->successors[1] != NO_STATEMENT &&
                        code->instructions.items[d->successors[1]].decoded->is_in_sequence;
        for (GpuRole role = IN_A; role < ROLE_COUNT; role++)
            is_stray |= is_relative(&d->operands[role]) && !d->is_in_sequence;
        if (is_stray) refuse(arena, kernel, each, "a sequence that is entered in its middle by");
    }
}

static void count_registers(GpuCode *code) {
    FOR_EACH (each, &code->instructions) {
        for (GpuRole role = 0; role < ROLE_COUNT; role++) {
            GpuOperand span = operand_span(each->decoded, role), *operand = &span;
            uint32_t end = operand->first + operand->count;
            if (is_vgpr(operand) && end - REG_V0 > code->vgpr_count) code->vgpr_count = end - REG_V0;
            if (is_sgpr(operand) && end <= REG_FLAT_SCRATCH && end > code->sgpr_count) code->sgpr_count = end;
        }
    }
}

const GpuKernel *gpu_kernel_read(Arena *arena, const Assembly *assembly, const AsmSymbol *symbol,
                                 GpuChip chip) {
    GpuKernel *kernel = NEW(arena, GpuKernel);
    *kernel = (GpuKernel){assembly,
                          symbol,
                          chip,
                          assembly->obstacle,
                          .descriptor = NEW(arena, GpuDescriptor),
                          .code = NEW(arena, GpuCode)};
    if (!kernel->obstacle && (symbol->kind != SYMBOL_CODE || symbol->statement == NO_STATEMENT))
        kernel->obstacle = "its symbol is no label of an instruction";
    if (!kernel->obstacle) kernel->obstacle = gpu_read_descriptor(arena, kernel);
    if (kernel->obstacle) return kernel;
    decode_reached(arena, kernel);
    join_sequences(arena, kernel);
    count_registers(kernel->code);
    gpu_study_waits(arena, kernel);
    gpu_lay_out_lane(arena, kernel);
    return kernel;
}

const GpuInstruction *gpu_instruction(const GpuKernel *kernel, uint32_t statement) {
    static const GpuInstruction unreached = {GPU_UNSUPPORTED,
                                             .obstacle = "code that the kernel does not reach"};
    uint64_t place = intmap_get(&kernel->code->places, statement);
    return place ? &kernel->code->instructions.items[place - 1] : &unreached;
}

const char *gpu_register_name(Arena *arena, uint32_t reg) {
    static const char *const names[] = {"flat_scratch_lo", "flat_scratch_hi", "vcc_lo", "vcc_hi",
                                        "exec_lo",         "exec_hi",         "m0",     "scc"};
    if (reg >= REG_FLAT_SCRATCH && reg < REG_V0) return names[reg - REG_FLAT_SCRATCH];
    return arena_printf(arena, "%c%u", reg < REG_V0 ? 's' : 'v', reg < REG_V0 ? reg : reg - REG_V0);
}

static bool is_allotted(const GpuKernel *kernel, uint32_t reg) {
    if (reg >= REG_V0) return reg - REG_V0 < gpu_setting(kernel, SET_NEXT_VGPR);
    if (reg < REG_FLAT_SCRATCH) return reg < gpu_setting(kernel, SET_NEXT_SGPR);
    /* They lie past the others with vcc last, so room for flat_scratch is room for both. */
    return reg >= REG_EXEC || gpu_setting(kernel, SET_RESERVE_FLAT_SCRATCH) ||
           (reg >= REG_VCC && gpu_setting(kernel, SET_RESERVE_VCC));
}

GpuDoubt gpu_kernel_doubt(Arena *arena, const GpuKernel *kernel) {
    FOR_EACH (each, &kernel->code->instructions) {
        for (GpuRole role = 0; role < ROLE_COUNT; role++) {
            const GpuOperand *operand = &each->decoded->operands[role];
            uint32_t last = operand->first + operand->count - 1;
            if (operand->kind == ARG_REGISTER && !is_allotted(kernel, last))
                return (GpuDoubt){arena_printf(arena, "%s is used, but the descriptor does not ask for it",
                                               gpu_register_name(arena, last)),
                                  each->decoded->statement};
        }
    }
    return kernel->code->unwaited.why ? kernel->code->unwaited : gpu_hazard_doubt(arena, kernel);
}

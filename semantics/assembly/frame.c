/* The .cfi directives. */
#include "semantics/assembly/reader.h"

enum { ENCODING_OMITTED = 0xff, ENCODING_INDIRECT = 0x80, DW_CFA_GNU_ARGS_SIZE = 0x2e };

static bool obstruct(AsmReader *r, const char **obstacle) {
    if (!*obstacle) *obstacle = asm_describe_unread(r);
    r->rest = str_after(r->rest, r->rest.size);
    return true;
}

bool directive_cfi_start(AsmReader *r, uint32_t variant) {
    (void)variant;
    if (r->in.current->procedure)
        return asm_error(r, r->statement.data, "the .cfi_startproc before this has no .cfi_endproc");
    Procedure *procedure = r->in.current->procedure = NEW(r->arena, Procedure);
    procedure->where = location_of(r, r->statement.data);
    procedure->row.base_register = r->dialect->stack_register;
    procedure->row.base_offset = procedure->last_offset = r->dialect->return_address_bytes;
    procedure->row.start = &asm_label_here(r)->symbol;
    procedure->row.is_saved[r->dialect->return_register] = true;
    procedure->row.saved_at[r->dialect->return_register] = -r->dialect->return_address_bytes;
    VEC_PUSH(r->arena, &r->procedures, procedure);
    return !peek(&r->rest) || obstruct(r, &procedure->obstacle);
}

bool directive_cfi_sections(AsmReader *r, uint32_t variant) {
    (void)variant;
    r->lacks_unwind_table = true;
    do {
        if (str_equal(asm_take_word(&r->rest), STR(".eh_frame"))) r->lacks_unwind_table = false;
    } while (take_char(&r->rest, ','));
    return true;
}

/* UNWIND_REGISTER_COUNT for one that rows do not have, such as a vector register. */
static bool read_register(AsmReader *r, uint32_t *reg) {
    uint64_t number;
    if (asm_take_number(&r->rest, &number)) {
        *reg = number < UNWIND_REGISTER_COUNT ? (uint32_t)number : UNWIND_REGISTER_COUNT;
        return true;
    }
    take_char(&r->rest, '%');
    Str name = asm_lower(r, asm_take_word(&r->rest));
    for (*reg = 0; *reg < UNWIND_REGISTER_COUNT; ++*reg)
        if (str_equal(name, str_of(r->dialect->unwind_registers[*reg]))) return true;
    return str_starts_with(name, STR("xmm")) || asm_error(r, name.data, "expected a 64-bit register");
}

static bool read_rule(AsmReader *r, Procedure *procedure, CfiDirective directive) {
    UnwindRow *row = &procedure->row;
    bool has_register = directive != CFI_DEF_CFA_OFFSET && directive != CFI_ADJUST_CFA_OFFSET;
    bool has_offset = directive != CFI_DEF_CFA_REGISTER && directive != CFI_RESTORE, is_known = true;
    uint32_t reg = row->base_register;
    int64_t offset = directive == CFI_DEF_CFA_REGISTER ? row->base_offset : 0;
    if (has_register && !(read_register(r, &reg) && (!has_offset || asm_expect(r, ',')))) return false;
    if (has_offset && !(asm_note_names(r, r->rest) && asm_number(r, &offset, &is_known))) return false;
    if (!is_known || offset != (int32_t)offset) return obstruct(r, &row->obstacle);
    bool is_relative = directive == CFI_ADJUST_CFA_OFFSET || directive == CFI_REL_OFFSET;
    /* GNU as counts from the offset that .cfi_restore_state brought back, and llvm-mc from the last one set.
     */
    if (is_relative && procedure->last_offset != row->base_offset) return obstruct(r, &procedure->lasting);
    if (directive <= CFI_ADJUST_CFA_OFFSET) {
        if (reg == UNWIND_REGISTER_COUNT) return obstruct(r, &row->obstacle);
        row->base_register = reg;
        row->base_offset = offset + (directive == CFI_ADJUST_CFA_OFFSET ? row->base_offset : 0);
        if (directive != CFI_DEF_CFA_REGISTER) procedure->last_offset = row->base_offset;
    } else if (reg < UNWIND_REGISTER_COUNT && directive == CFI_RESTORE) {
        /* Unwinders differ on whether the rule of the entry comes back. */
        if (reg == r->dialect->return_register) return obstruct(r, &row->obstacle);
        row->is_saved[reg] = false;
        row->saved_at[reg] = 0;
    } else if (reg < UNWIND_REGISTER_COUNT) {
        row->is_saved[reg] = true;
        row->saved_at[reg] = offset - (directive == CFI_REL_OFFSET ? row->base_offset : 0);
        /* The table counts in slots. */
        if (row->saved_at[reg] % r->dialect->return_address_bytes) return obstruct(r, &row->obstacle);
    }
    return true;
}

/* Only DW_CFA_GNU_args_size is read. Any other bytes may be anything, even DW_CFA_remember_state. */
static bool read_escape(AsmReader *r, Procedure *procedure) {
    enum { LONGEST_SIZE = 35 };
    uint64_t byte, size = 0;
    if (!asm_take_number(&r->rest, &byte) || byte != DW_CFA_GNU_ARGS_SIZE)
        return obstruct(r, &procedure->lasting);
    for (uint32_t shift = 0; !shift || byte & 0x80; shift += 7) {
        if (shift == LONGEST_SIZE || !take_char(&r->rest, ',') || !asm_take_number(&r->rest, &byte))
            return obstruct(r, &procedure->lasting);
        size |= (byte & 0x7f) << shift;
    }
    procedure->row.argument_bytes = (int64_t)size;
    return !peek(&r->rest) || obstruct(r, &procedure->lasting);
}

/* encoding ["," symbol] */
static bool read_pointer(AsmReader *r, Procedure *procedure, CfiDirective directive) {
    int64_t encoding;
    bool is_known = true;
    Evaluation target = {0};
    Str spelling;
    if (!asm_note_names(r, r->rest) || !asm_number(r, &encoding, &is_known)) return false;
    if (encoding != ENCODING_OMITTED && !(asm_expect(r, ',') && asm_expression(r, &target, &spelling)))
        return false;
    bool is_indirect = encoding != ENCODING_OMITTED && encoding & ENCODING_INDIRECT;
    bool is_plain =
        !target.is_opaque && !target.value.minus && !target.value.modifier && !target.value.number;
    if (!is_known || !is_plain || (is_indirect && directive == CFI_LSDA))
        return obstruct(r, &procedure->obstacle);
    *(directive == CFI_LSDA ? &procedure->handler_table : &procedure->personality) = target.value.symbol;
    if (directive == CFI_PERSONALITY) procedure->has_indirect_personality = is_indirect;
    return true;
}

static bool restore_state(AsmReader *r, Procedure *procedure) {
    if (!procedure->remembered.count)
        return asm_error(r, r->statement.data, "no .cfi_remember_state comes before this");
    /* The size of the arguments is no part of what an unwinder remembers. */
    int64_t argument_bytes = procedure->row.argument_bytes;
    procedure->row = procedure->remembered.items[--procedure->remembered.count];
    procedure->row.argument_bytes = argument_bytes;
    return true;
}

bool directive_cfi(AsmReader *r, uint32_t variant) {
    Procedure *procedure = r->in.current->procedure;
    if (!procedure) return asm_error(r, r->statement.data, "no .cfi_startproc comes before this");
    procedure->published = NULL;
    switch ((CfiDirective)variant) {
    case CFI_REMEMBER_STATE: VEC_PUSH(r->arena, &procedure->remembered, procedure->row); return true;
    case CFI_RESTORE_STATE: return restore_state(r, procedure);
    case CFI_ESCAPE: return read_escape(r, procedure);
    case CFI_PERSONALITY:
    case CFI_LSDA: return read_pointer(r, procedure, (CfiDirective)variant);
    case CFI_END: r->in.current->procedure = NULL; return true;
    case CFI_OTHER_RULE: return obstruct(r, &procedure->row.obstacle);
    case CFI_OTHER: return obstruct(r, &procedure->obstacle);
    default: return read_rule(r, procedure, (CfiDirective)variant);
    }
}

const UnwindRow *asm_unwind_row(AsmReader *r) {
    Procedure *procedure = r->in.current->procedure;
    if (!procedure) return NULL;
    if (!procedure->published) {
        UnwindRow *row = arena_copy(r->arena, &procedure->row, 1, sizeof *row);
        if (procedure->lasting) row->obstacle = procedure->lasting;
        VEC_PUSH(r->arena, &procedure->rows, row);
        procedure->published = row;
    }
    return procedure->published;
}

static void finish_procedure(AsmReader *r, Procedure *procedure) {
    if (r->lacks_unwind_table) procedure->obstacle = ".cfi_sections leaves out .eh_frame";
    if (procedure->personality && procedure->has_indirect_personality) {
        const AsmSymbol *reference = procedure->personality;
        procedure->personality = symbol_pointed_to(reference);
        if (!procedure->personality)
            procedure->obstacle = arena_printf(r->arena, "%.*s does not hold the address of a personality",
                                               STR_ARG(reference->name));
    }
    FOR_EACH (row, &procedure->rows) {
        (*row)->personality = procedure->personality;
        (*row)->handler_table = procedure->handler_table;
        if (procedure->obstacle) (*row)->obstacle = procedure->obstacle;
    }
}

bool asm_finish_procedures(AsmReader *r) {
    FOR_EACH (procedure, &r->procedures) finish_procedure(r, *procedure);
    FOR_EACH (section, &r->sections) {
        const Procedure *open = (*section)->procedure;
        if (open) return asm_error(r, asm_code_at(r, open->where), "this has no .cfi_endproc");
    }
    return true;
}

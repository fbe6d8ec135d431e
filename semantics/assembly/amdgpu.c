/* The directives of AMDGPU. What they say is kept for semantics/amdgpu to judge. */
#include "semantics/assembly/reader.h"

enum { DESCRIPTOR_BYTES = 64 };

/* ".amdgcn_target" string */
bool directive_gpu_target(AsmReader *r, uint32_t variant) {
    (void)variant;
    Str target, *known = &r->assembly->gpu.target;
    if (!asm_take_quoted(&r->rest, &target)) return asm_error(r, r->rest.data, "expected a target in quotes");
    if (known->size && !str_equal(*known, target))
        return asm_error(r, target.data, "this is a second target");
    *known = target;
    return true;
}

/* ".amdhsa_code_object_version" number */
bool directive_gpu_version(AsmReader *r, uint32_t variant) {
    (void)variant;
    uint64_t version;
    if (!asm_take_number(&r->rest, &version) || version > UINT8_MAX)
        return asm_error(r, r->rest.data, "expected a version");
    r->assembly->gpu.code_object_version = (uint32_t)version;
    return true;
}

/* ".amdhsa_kernel" name. The descriptor has a label, and bytes that only the assembler knows. */
bool directive_gpu_kernel(AsmReader *r, uint32_t variant) {
    (void)variant;
    const char *at = r->statement.data;
    if (r->is_in_kernel) return asm_error(r, at, "expected .end_amdhsa_kernel");
    SymbolRecord *record = asm_symbol(r);
    if (!record) return false;
    FOR_EACH (kernel, &r->assembly->gpu.kernels)
        if (kernel->symbol == &record->symbol)
            return asm_error(r, at, "this kernel has a descriptor already");
    VEC_PUSH(r->arena, &r->assembly->gpu.kernels, (AsmKernel){.symbol = &record->symbol});
    r->is_in_kernel = true;
    Section *section = r->in.current;
    if (section->section.is_code) return asm_obstruct_section(r);
    AsmRelocation *bytes = NEW(r->arena, AsmRelocation);
    *bytes = (AsmRelocation){section->contents.size,
                             DESCRIPTOR_BYTES,
                             {.symbol = &record->symbol, .modifier = MODIFIER_OTHER},
                             location_of(r, at)};
    contents_add(r->arena, &section->contents,
                 (Chunk){CHUNK_RELOCATION, .size = DESCRIPTOR_BYTES, .relocation = bytes});
    return true;
}

/* ".amdhsa_" name expression */
bool directive_gpu_setting(AsmReader *r, uint32_t variant) {
    (void)variant;
    if (!r->is_in_kernel) return asm_error(r, r->statement.data, "this belongs in an .amdhsa_kernel block");
    Str statement = r->statement;
    AsmSetting setting = {.name = str_after(asm_take_word(&statement), strlen(".amdhsa_"))};
    Evaluation result;
    if (!asm_note_names(r, r->rest) || !asm_expression(r, &result, &setting.expression)) return false;
    AsmKernel *kernel = &r->assembly->gpu.kernels.items[r->assembly->gpu.kernels.count - 1];
    VEC_PUSH(r->arena, &kernel->settings, setting);
    return true;
}

bool directive_gpu_kernel_end(AsmReader *r, uint32_t variant) {
    (void)variant;
    if (!r->is_in_kernel) return asm_error(r, r->statement.data, "no .amdhsa_kernel comes before this");
    r->is_in_kernel = false;
    return true;
}

/* ".amdgpu_metadata" YAML ".end_amdgpu_metadata" */
bool directive_gpu_metadata(AsmReader *r, uint32_t variant) {
    (void)variant;
    static const char closing[] = ".end_amdgpu_metadata";
    const char *start = r->rest.data, *end = strstr(start, closing);
    if (!end) return asm_error(r, r->statement.data, "no %s comes after this", closing);
    if (r->assembly->gpu.metadata.size) asm_obstruct_file(r);
    r->assembly->gpu.metadata = (Str){start, (size_t)(end - start)};
    r->resume = end + strlen(closing);
    while (is_blank(*r->resume)) r->resume++;
    r->resume -= *r->resume && *r->resume != '\n';
    return true;
}

/* ".amdgpu_lds" name "," size ["," alignment]. The linker places it, so it stays undefined. */
bool directive_gpu_lds(AsmReader *r, uint32_t variant) {
    (void)variant;
    SymbolRecord *record = asm_symbol(r);
    int64_t size, align = 4;
    bool is_known = true;
    if (!record || !asm_expect(r, ',') || !asm_note_names(r, r->rest) || !asm_number(r, &size, &is_known))
        return false;
    if (take_char(&r->rest, ',') && !asm_number(r, &align, &is_known)) return false;
    if (!is_known) return asm_obstruct_file(r);
    record->symbol.size = (uint64_t)size;
    record->symbol.align = (uint64_t)align;
    return true;
}

/* Registers have no sigil, so only a branch's target and a last operand with a modifier count. */
Str asm_gpu_named_part(const AsmStatement *statement) {
    Str last = statement->operands;
    for (size_t i = 0; i < statement->operands.size; i++)
        if (statement->operands.data[i] == ',') last = str_after(statement->operands, i + 1);
    bool is_branch = str_equal(statement->mnemonic, STR("s_branch")) ||
                     str_starts_with(statement->mnemonic, STR("s_cbranch_"));
    if (is_branch) return statement->operands;
    return last.size && memchr(last.data, '@', last.size) ? last : str_after(last, last.size);
}

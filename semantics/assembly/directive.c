/* The table of directives. */
#include "semantics/assembly/reader.h"

static bool skip(AsmReader *r, uint32_t variant) {
    (void)variant;
    r->rest = str_after(r->rest, r->rest.size);
    return true;
}

static bool skip_coff(AsmReader *r, uint32_t variant) {
    r->is_coff = true;
    return skip(r, variant);
}

static bool obstruct_file(AsmReader *r, uint32_t variant) {
    (void)variant;
    return asm_obstruct_file(r);
}

static bool read_att_syntax(AsmReader *r, uint32_t variant) {
    (void)variant;
    return !peek(&r->rest) || str_equal(asm_take_word(&r->rest), STR("prefix")) || asm_obstruct_file(r);
}

static bool read_end(AsmReader *r, uint32_t variant) {
    r->has_ended = !r->assembly->obstacle;
    return skip(r, variant);
}

typedef enum {
    NOTE,   /* it may stand between a prefix and its instruction */
    LAYOUT, /* it may not */
    DATA,   /* in code it is an obstacle */
} DirectiveClass;

typedef struct {
    const char *names; /* parted by blanks; a star stands for any ending */
    DirectiveClass class;
    uint32_t variant;
    DirectiveReader *read;
} Directive;

static const Directive directives[] = {
    {".byte .1byte .dc.b", DATA, 1, directive_integers},
    {".short .word .value .hword .2byte .dc.w", DATA, 2, directive_integers},
    {".long .int .4byte .dc.l", DATA, 4, directive_integers},
    {".quad .8byte .dc.a", DATA, 8, directive_integers},
    {".uleb128", DATA, CHUNK_ULEB, directive_leb128},
    {".sleb128", DATA, CHUNK_SLEB, directive_leb128},
    {".float .single", DATA, 4, directive_floats},
    {".double", DATA, 8, directive_floats},
    {".ascii", DATA, false, directive_strings},
    {".asciz .string", DATA, true, directive_strings},
    {".zero .space .skip", DATA, 0, directive_space},
    {".fill", DATA, 0, directive_fill},
    {".p2align", LAYOUT, ALIGN_IN_BITS, directive_alignment},
    {".balign .align", LAYOUT, ALIGN_IN_BYTES, directive_alignment},

    {".text .data .bss", LAYOUT, 0, directive_named_section},
    {".section", LAYOUT, false, directive_section},
    {".pushsection", LAYOUT, true, directive_section},
    {".popsection", LAYOUT, 0, directive_pop_section},
    {".previous", LAYOUT, 0, directive_previous},
    {".seh_handlerdata", LAYOUT, 0, directive_handler_data},
    {".end", LAYOUT, 0, read_end},

    {".globl .global", NOTE, BINDING_GLOBAL, directive_binding},
    {".weak", NOTE, BINDING_WEAK, directive_binding},
    {".local", NOTE, BINDING_LOCAL, directive_binding},
    {".hidden .internal", NOTE, EXPORT_HIDDEN, directive_visibility},
    {".protected", NOTE, EXPORT_PROTECTED, directive_visibility},
    {".comm .common .largecomm", NOTE, BINDING_COMMON, directive_common},
    {".lcomm", NOTE, BINDING_LOCAL, directive_common},
    {".set .equ .equiv", NOTE, 0, directive_set},
    {".size", NOTE, 0, directive_size},
    {".type", NOTE, 0, directive_type},

    {".cfi_startproc", LAYOUT, 0, directive_cfi_start},
    {".cfi_sections", NOTE, 0, directive_cfi_sections},
    {".cfi_def_cfa", LAYOUT, CFI_DEF_CFA, directive_cfi},
    {".cfi_def_cfa_register", LAYOUT, CFI_DEF_CFA_REGISTER, directive_cfi},
    {".cfi_def_cfa_offset", LAYOUT, CFI_DEF_CFA_OFFSET, directive_cfi},
    {".cfi_adjust_cfa_offset", LAYOUT, CFI_ADJUST_CFA_OFFSET, directive_cfi},
    {".cfi_offset", LAYOUT, CFI_OFFSET, directive_cfi},
    {".cfi_rel_offset", LAYOUT, CFI_REL_OFFSET, directive_cfi},
    {".cfi_restore .cfi_same_value", LAYOUT, CFI_RESTORE, directive_cfi},
    {".cfi_remember_state", LAYOUT, CFI_REMEMBER_STATE, directive_cfi},
    {".cfi_restore_state", LAYOUT, CFI_RESTORE_STATE, directive_cfi},
    {".cfi_escape", LAYOUT, CFI_ESCAPE, directive_cfi},
    {".cfi_personality", LAYOUT, CFI_PERSONALITY, directive_cfi},
    {".cfi_lsda", LAYOUT, CFI_LSDA, directive_cfi},
    {".cfi_endproc", LAYOUT, CFI_END, directive_cfi},
    {".cfi_undefined .cfi_register .cfi_val_offset", LAYOUT, CFI_OTHER_RULE, directive_cfi},
    {".cfi_*", LAYOUT, CFI_OTHER, directive_cfi},

    {".att_syntax", NOTE, 0, read_att_syntax},
    {".def .scl .endef .seh_* .cv_* .safeseh .linkonce", NOTE, 0, skip_coff},
    {".file .loc .loc_mark_labels .ident .addrsig .addrsig_sym .cg_profile .pseudoprobe .extern .code64 "
     ".stab*"
     " .gnu_attribute .version .print .warning .title .sbttl .list .nolist .psize .eject .lto_discard",
     NOTE, 0, skip},
    /* These change what other lines mean. So does the format of the last few, Mach-O. */
    {".macro .endm .endmacro .exitm .purgem .altmacro .macros_* .if* .else* .endif .rep .rept .irp .irpc "
     ".endr"
     " .include .intel_syntax .intel_mnemonic .code16* .code32 .org .subsection .sect .struct .offset .eqv"
     " .symver .weakref .weak_* .reloc .lsym .lto_set_conditional .mri .err .error .abort .tls_common"
     " .attach_to_group .build_version .macosx_version_min .subsections_via_symbols .zerofill",
     NOTE, 0, obstruct_file},
};

static const Directive gpu_directives[] = {
    {".amdgcn_target", NOTE, 0, directive_gpu_target},
    {".amdhsa_code_object_version", NOTE, 0, directive_gpu_version},
    {".amdhsa_kernel", LAYOUT, 0, directive_gpu_kernel},
    {".amdhsa_*", NOTE, 0, directive_gpu_setting},
    {".end_amdhsa_kernel", LAYOUT, 0, directive_gpu_kernel_end},
    {".amdgpu_metadata", NOTE, 0, directive_gpu_metadata},
    {".amdgpu_lds", NOTE, 0, directive_gpu_lds},
    {".cfi_*", NOTE, 0, skip}, /* nothing unwinds a kernel */
};

static void index_table(AsmReader *r, const Directive *table, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (table == directives && r->assembly->dialect == DIALECT_AMDGPU &&
            str_starts_with(str_of(table[i].names), STR(".cfi_")))
            continue;
        for (const char *at = table[i].names; *at; at += strspn(at, " ")) {
            Str name = {at, strcspn(at, " ")};
            strmap_put(r->arena, &r->directives, name, (void *)&table[i]);
            at += name.size;
        }
    }
}

void asm_index_directives(AsmReader *r) {
    index_table(r, directives, COUNT_OF(directives));
    if (r->assembly->dialect == DIALECT_AMDGPU) index_table(r, gpu_directives, COUNT_OF(gpu_directives));
}

static const Directive *find_directive(const AsmReader *r, Str name) {
    const Directive *directive = strmap_get(&r->directives, name);
    char pattern[sizeof ".macros_*"];
    for (size_t size = 1; !directive && size <= name.size && size < sizeof pattern; size++) {
        pattern[size - 1] = name.data[size - 1];
        pattern[size] = '*';
        directive = strmap_get(&r->directives, (Str){pattern, size + 1});
    }
    return directive;
}

bool asm_directive(AsmReader *r, Str name) {
    const Directive *directive = find_directive(r, name);
    const Section *section = r->in.current;
    if (!directive || (directive->class == DATA && section->section.is_code)) return asm_obstruct_section(r);
    if (directive->class == DATA && section->contents.role == ROLE_NOTES) return skip(r, 0);
    if (directive->class == LAYOUT) asm_end_prefix(r);
    return directive->read(r, directive->variant);
}

/* Sections, and the directives that choose one. */
#include "semantics/assembly/reader.h"

/* What a name implies, in ELF's flags; `b` is @nobits, and `p` is protected once it is relocated. A name also
 * stands for those that go on with a dot or a dollar. The first that fits counts. */
static const struct {
    const char *name, *flags;
    SectionRole role;
} known_sections[] = {
    {".text", "ax", ROLE_PROGRAM},
    {".ltext", "ax", ROLE_PROGRAM},
    {".init_array", "aw", ROLE_PROGRAM},
    {".fini_array", "aw", ROLE_PROGRAM},
    {".preinit_array", "aw", ROLE_PROGRAM},
    {".data.rel.ro", "ap", ROLE_PROGRAM},
    {".data", "aw", ROLE_PROGRAM},
    {".ldata", "aw", ROLE_PROGRAM},
    {".bss", "awb", ROLE_PROGRAM},
    {".lbss", "awb", ROLE_PROGRAM},
    {".rodata", "a", ROLE_PROGRAM},
    {".lrodata", "a", ROLE_PROGRAM},
    {".rdata", "a", ROLE_PROGRAM},
    {".tdata", "awT", ROLE_PROGRAM},
    {".tbss", "awTb", ROLE_PROGRAM},
    {".tls$", "awT", ROLE_PROGRAM},
    {".gcc_except_table", "", ROLE_UNWINDING},
    {".eh_frame", "a", ROLE_UNWINDING},
    {".xdata", "a", ROLE_UNWINDING},
    {".pdata", "a", ROLE_UNWINDING},
    {".debug_", "", ROLE_NOTES},
    {".debug$", "", ROLE_NOTES},
    {".comment", "", ROLE_NOTES},
    {".stack_sizes", "", ROLE_NOTES},
    {".llvm_bb_addr_map", "", ROLE_NOTES},
    {".drectve", "", ROLE_NOTES},
};

static bool name_fits(Str name, const char *known) {
    Str stem = str_of(known);
    if (!str_starts_with(name, stem)) return false;
    return name.size == stem.size || name.data[stem.size] == '.' || name.data[stem.size] == '$' ||
           !is_letter(known[stem.size - 1]);
}

static bool has_flag(Str flags, char flag) { return flags.size && memchr(flags.data, flag, flags.size); }

/* What `.section` says. */
typedef struct {
    Str name, flags, type, group, linked_to;
    uint64_t entry_size, unique; /* `unique` is one more than the id, or 0 */
    bool is_coff;
} SectionHeader;

static Section *new_section(AsmReader *r, const SectionHeader *header) {
    Section *s = NEW(r->arena, Section);
    Str implied = STR(""), flags = header->flags;
    for (size_t i = 0; i < COUNT_OF(known_sections); i++) {
        if (!name_fits(header->name, known_sections[i].name)) continue;
        implied = str_of(known_sections[i].flags);
        s->contents.role = known_sections[i].role;
        break;
    }
    bool is_writable =
        has_flag(flags, 'w') ||
        (header->is_coff ? !has_flag(flags, 'r') && !has_flag(flags, 'x') : has_flag(implied, 'w'));
    s->section = (AsmSection){
        .name = header->name,
        .is_code = has_flag(flags, 'x') || has_flag(implied, 'x'),
        .is_writable = is_writable && !has_flag(implied, 'p'),
        .is_thread_local = has_flag(flags, 'T') || has_flag(implied, 'T'),
        .contents = &s->contents,
    };
    bool is_loaded = header->is_coff
                         ? !has_flag(flags, 'n') && !has_flag(flags, 'y')
                         : (has_flag(flags, 'a') || has_flag(implied, 'a')) && !has_flag(flags, 'e');
    if (!is_loaded || s->contents.role == ROLE_NOTES) {
        s->section.is_code = false;
        s->section.obstacle = arena_printf(r->arena, "the section %.*s is not loaded", STR_ARG(header->name));
    }
    s->contents.bytes.arena = r->arena;
    s->contents.align = 1;
    s->contents.is_zeroed =
        has_flag(flags, 'b') ||
        (header->type.size ? str_equal(header->type, STR("nobits")) : has_flag(implied, 'b'));
    s->contents.holds_strings = has_flag(flags, 'S');
    s->contents.entry_size = header->entry_size;
    s->contents.group = header->group;
    if (s->contents.is_zeroed) s->section.is_code = false;
    s->last_statement = NO_STATEMENT;
    VEC_PUSH(r->arena, &r->sections, s);
    VEC_PUSH(r->arena, &r->assembly->sections, &s->section);
    return s;
}

Section *asm_new_section(AsmReader *r, Str name) { return new_section(r, &(SectionHeader){.name = name}); }

static void enter(AsmReader *r, const SectionHeader *header) {
    Str key = header->name;
    if (header->group.size || header->linked_to.size || header->unique)
        key = str_of(arena_printf(r->arena, "%.*s\n%.*s\n%.*s\n%llu", STR_ARG(key), STR_ARG(header->group),
                                  STR_ARG(header->linked_to), (unsigned long long)header->unique));
    Section *section = strmap_get(&r->sections_by_key, key);
    if (!section) strmap_put(r->arena, &r->sections_by_key, key, section = new_section(r, header));
    r->in = (SectionChoice){section, r->in.current};
}

void asm_enter_section(AsmReader *r, Str name) { enter(r, &(SectionHeader){.name = name}); }

static bool take_next_name(Str *text, Str *name) { return take_char(text, ',') && asm_take_name(text, name); }

/* ["," "@" type ["," entry-size] ["," symbol] ["," group ["," "comdat"]]], as the flags ask for them */
static bool take_elf_details(Str *text, SectionHeader *header) {
    if (!take_char(text, ',')) return !has_flag(header->flags, 'M') && !has_flag(header->flags, 'G');
    if (!take_char(text, '@')) take_char(text, '%');
    if (!asm_take_quoted(text, &header->type)) header->type = asm_take_word(text);
    if (has_flag(header->flags, 'M') && !(take_char(text, ',') && asm_take_number(text, &header->entry_size)))
        return false;
    if (has_flag(header->flags, 'o') && !take_next_name(text, &header->linked_to)) return false;
    if (!has_flag(header->flags, 'G')) return true;
    if (!take_next_name(text, &header->group)) return false;
    Str rest = *text, word;
    if (take_next_name(&rest, &word) && str_equal(word, STR("comdat"))) *text = rest;
    return true;
}

/* ["," selection "," symbol] */
static bool take_coff_details(Str *text, SectionHeader *header) {
    Str rest = *text, selection;
    if (!take_next_name(&rest, &selection) || str_equal(selection, STR("unique"))) return true;
    *text = rest;
    return take_next_name(text, &header->group);
}

/* header = name ["," flags details ["," "unique" "," id]] */
static bool take_header(Str *text, SectionHeader *header) {
    if (!asm_take_quoted(text, &header->name)) {
        size_t size = 0;
        while (size < text->size && text->data[size] != ',' && !is_blank(text->data[size])) size++;
        header->name = (Str){text->data, size};
        *text = str_after(*text, size);
    }
    if (!take_char(text, ',')) return !peek(text);
    if (!asm_take_quoted(text, &header->flags)) return false;
    for (size_t i = 0; i < header->flags.size; i++) {
        if (!strchr("awxeoMSGTRlbdrnysDi", header->flags.data[i])) return false;
        header->is_coff |= strchr("bdrny", header->flags.data[i]) != NULL;
    }
    if (!(header->is_coff ? take_coff_details : take_elf_details)(text, header)) return false;
    Str word;
    if (!take_next_name(text, &word)) return !peek(text);
    return str_equal(word, STR("unique")) && take_char(text, ',') && asm_take_number(text, &header->unique) &&
           ++header->unique;
}

/* The variant tells .pushsection. */
bool directive_section(AsmReader *r, uint32_t variant) {
    SectionHeader header = {0};
    if (!peek(&r->rest)) return asm_error(r, r->rest.data, "expected the name of a section");
    if (!take_header(&r->rest, &header)) return asm_obstruct_file(r);
    r->is_coff |= header.is_coff;
    if (variant) VEC_PUSH(r->arena, &r->pushed, r->in);
    enter(r, &header);
    return true;
}

/* .text, .data and .bss. A number after one would choose a subsection. */
bool directive_named_section(AsmReader *r, uint32_t variant) {
    (void)variant;
    Str statement = r->statement;
    asm_enter_section(r, asm_take_word(&statement));
    return !peek(&r->rest) || asm_obstruct_file(r);
}

bool directive_pop_section(AsmReader *r, uint32_t variant) {
    (void)variant;
    if (!r->pushed.count) return asm_error(r, r->statement.data, "no .pushsection comes before this");
    r->in = r->pushed.items[--r->pushed.count];
    return true;
}

bool directive_previous(AsmReader *r, uint32_t variant) {
    (void)variant;
    if (!r->in.previous) return asm_error(r, r->statement.data, "no other section comes before this");
    r->in = (SectionChoice){r->in.previous, r->in.current};
    return true;
}

bool directive_handler_data(AsmReader *r, uint32_t variant) {
    (void)variant;
    asm_enter_section(r, STR(".xdata"));
    return true;
}

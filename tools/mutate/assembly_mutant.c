#include "tools/mutate/cut.h"
#include "tools/mutate/mutant.h"

#include <ctype.h>

/* clang-format off */
static const Change changes[] = {
    {"\tjl\t", "\tjb\t"}, {"\tjle\t", "\tjl\t"}, {"\tjne\t", "\tje\t"}, {"\tjb\t", "\tjbe\t"}, {"\tjg\t", "\tja\t"},
    {"\tjge\t", "\tjg\t"}, {"\tja\t", "\tjae\t"}, {"\tje\t", "\tjmp\t"}, {"\tjs\t", "\tjle\t"}, {"\tcmovl", "\tcmovb"},
    {"\tcmovg", "\tcmova"}, {"\tsete", "\tsetne"}, {"\tadd", "\tsub"}, {"\tsub", "\tadd"}, {"\tand", "\tor"},
    {"\tor", "\txor"}, {"\tsar", "\tshr"}, {"\tshr", "\tsar"}, {"\tinc", "\tdec"}, {"movzb", "movsb"},
    {"movzw", "movsw"}, {"movups", "movaps"}, {"\tmovb\t$", "\torb\t$"}, {"\tmovl\t$", "\tmovw\t$"},
    {"\tmovq\t$", "\tmovl\t$"}, {"\tcmpl\t$", "\tcmpq\t$"}, {"%ecx", "%edx"}, {"%edx", "%ecx"}, {"%rsi", "%rdi"},
    {"%rdi", "%rsi"}, {"%rax", "%rcx"}, {"%rcx", "%rdx"}, {"%eax", "%esi"}, {"%esi", "%edi"}, {"%rbx", "%rbp"},
    {"%r14", "%r15"}, {"%r12", "%rbx"}, {"%r8", "%r9"}, {"%xmm0", "%xmm1"}, {"%xmm1", "%xmm2"},

    {"_lt_", "_le_"}, {"_gt_", "_ge_"}, {"_eq_", "_ne_"}, {"_i32", "_u32"}, {"_add_", "_sub_"}, {"_and_", "_or_"},
    {"_or_b64", "_and_b64"}, {"ashr", "lshr"}, {"execz", "execnz"}, {"scc0", "scc1"}, {"vmcnt", "expcnt"},
    {"lgkmcnt", "expcnt"}, {" v0", " v1"}, {" v1", " v2"}, {" v2", " v0"}, {" s0", " s1"}, {" s2", " s3"},
    {" s4", " s5"}, {"shared_base", "private_base"},
};
/* clang-format on */

static bool is_instruction(const Cut *cut) {
    return cut->line.size > 1 && cut->line.data[0] == '\t' && islower((unsigned char)cut->line.data[1]);
}

/* Without its comment. */
static Cut code_of(const Cut *cut) {
    Cut code = *cut;
    code.line.size = strcspn(cut->line.data, "#;\n");
    code.after = code.line.data + code.line.size;
    return code;
}

static const char *replace_words(const Cut *cut) {
    Cut code = code_of(cut);
    return is_instruction(cut) ? with_change(&code, changes, COUNT_OF(changes)) : NULL;
}

static const char *change_number(const Cut *cut) {
    Cut code = code_of(cut);
    return is_instruction(cut) ? with_other_number(&code, "\t $:(") : NULL;
}

static const char *drop(const Cut *cut) { return is_instruction(cut) ? with_line(cut, "") : NULL; }
static const char *sink(const Cut *cut) { return is_instruction(cut) ? moved_down(cut) : NULL; }
static const char *hoist(const Cut *cut) { return is_instruction(cut) ? moved_up(cut) : NULL; }

static const Mutation mutations[] = {
    {replace_words, 8}, {change_number, 4}, {drop, 2}, {sink, 1}, {hoist, 1}};

const char *assembly_mutant(Arena *arena, Random *random, const char *text, Str label) {
    const char *start = strstr(text, arena_printf(arena, "\n%.*s:", STR_ARG(label)));
    if (!start) return text;
    const char *end = strstr(start, "\n.Lfunc_end");
    Str body = {start + 1, end ? (size_t)(end - start) : strlen(start + 1)};
    const char *result = any_mutation(arena, random, text, body, mutations, COUNT_OF(mutations));
    return result ? result : text;
}

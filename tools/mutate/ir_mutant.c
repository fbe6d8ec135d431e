#include "ir/read.h"
#include "tools/mutate/cut.h"
#include "tools/mutate/mutant.h"

enum { ATTEMPTS = 24, REACH_FOR_A_NAME = 600 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

static const Change changes[] = {
    {"= add i", "= add nsw i"},
    {"= sub i", "= sub nuw i"},
    {"= shl i", "= shl nuw i"},
    {"= or i", "= or disjoint i"},
    {"= zext i", "= zext nneg i"},
    {"= trunc i", "= trunc nsw i"},
    {"= add nsw i", "= add nuw nsw i"},
    {"= sub i", "= sub nsw i"},
    {"= mul i", "= mul nsw i"},
    {"= lshr i", "= lshr exact i"},
    {"= icmp u", "= icmp samesign u"},
    {"= icmp s", "= icmp samesign s"},
    {"= getelementptr i", "= getelementptr inbounds i"},
    {" inbounds i", " inbounds nuw i"},
    {" nsw ", " "},
    {" nuw ", " "},
    {" exact ", " "},
    {"= add ", "= sub "},
    {"= xor ", "= or "},
    {"= and ", "= or "},
    {"= lshr ", "= ashr "},
    {"= sext ", "= zext "},
    {" ult ", " ule "},
    {" slt ", " ult "},
    {" slt ", " sle "},
    {" sgt ", " sge "},
    {" sgt ", " ugt "},
    {" ugt ", " uge "},
    {" eq ", " ne "},
    {" ne ", " sgt "},
    {"= zext ", "= sext "},
    {"= ashr ", "= lshr "},
    {"= sdiv ", "= udiv "},
    {"llvm.smax", "llvm.umax"},
    {"llvm.umin", "llvm.smin"},
    {" true", " false"},
    {" false", " true"},
    {" inbounds ", " "},
    {", align 1\n", ", align 2\n"},
    {" undef", " poison"},
    {" undef", " zeroinitializer"},
    {" poison", " undef"},
    {" noundef ", " "},
    {"= fadd ", "= fsub "},
    {"= fadd ", "= fadd nsz "},
    {"= fmul ", "= fmul nnan "},
    {"= fdiv ", "= fdiv ninf "},
    {" nnan ", " "},
    {" ninf ", " "},
    {" nsz ", " "},
    {" olt ", " ult "},
    {" oeq ", " ueq "},
    {" oge ", " ogt "},
    {"= sitofp ", "= uitofp "},
    {"= fptoui ", "= fptosi "},
    {"llvm.minnum", "llvm.minimum"},
    {"llvm.maximumnum", "llvm.maxnum"},
    {"llvm.fmuladd", "llvm.fma"},
    {"llvm.fma.", "llvm.fmuladd."},
    {"llvm.rint", "llvm.round"},
    {"llvm.memmove", "llvm.memcpy"},
    {"llvm.memcpy", "llvm.memmove"},
    {"llvm.lifetime.start", "llvm.lifetime.end"},
    {" volatile ", " "},
    {" seq_cst", " monotonic"},
    {" acquire", " monotonic"},
    {" monotonic", " seq_cst"},
    {" noalias ", " "},
    {", !tbaa", " ; "},
    {" call ", " tail call "},
    {" cleanup catch", " catch"},
    {"ptr @first_type", "ptr null"},
};

static const char *replace_words(const Cut *cut) { return with_change(cut, changes, COUNT_OF(changes)); }

static bool is_instruction(const Cut *cut) { return str_starts_with(cut->line, STR("  ")); }

static const char *change_number(const Cut *cut) {
    return is_instruction(cut) ? with_other_number(cut, " ") : NULL;
}

/* Any local name in the text, or an empty one. */
static Str any_name(const Cut *cut, Str text) {
    Str picked = {0};
    for (uint32_t i = 0, seen = 0; i < text.size; i++)
        if (text.data[i] == '%' && random_one_in(cut->random, ++seen))
            picked = (Str){text.data + i, 1 + strspn(text.data + i + 1, NAME_CHARACTERS)};
    return picked;
}

static Str any_operand(const Cut *cut) {
    const char *equals = find_in(cut->line, " = ");
    return any_name(cut, equals ? (Str){equals, (size_t)(cut->after - equals)} : cut->line);
}

/* The verifier turns down a value of another type, or one that is not yet defined. */
static const char *use_another_value(const Cut *cut) {
    size_t reach = cut->before.size < REACH_FOR_A_NAME ? cut->before.size : REACH_FOR_A_NAME;
    Str used = any_operand(cut), other = any_name(cut, (Str){cut->line.data - reach, reach});
    if (!is_instruction(cut) || !used.size || !other.size || str_equal(used, other)) return NULL;
    return spliced(cut, used.data, used.size, str_copy(cut->arena, other).data);
}

static const char *swap_operands(const Cut *cut) {
    Str first = any_operand(cut), second = any_operand(cut);
    if (!is_instruction(cut) || !first.size || first.data >= second.data || str_equal(first, second))
        return NULL;
    Str between = {first.data + first.size, (size_t)(second.data - first.data) - first.size};
    return spliced(
        cut, first.data, first.size + between.size + second.size,
        arena_printf(cut->arena, "%.*s%.*s%.*s", STR_ARG(second), STR_ARG(between), STR_ARG(first)));
}

static const char *promise_of_load(const Cut *cut) {
    static const char *const promises[] = {", !noundef !{}", ", !nonnull !{}", ", !invariant.load !{}"};
    return find_in(cut->line, "= load ") ? spliced(cut, cut->after, 0, PICK(cut, promises)) : NULL;
}

static bool is_call(Str line) {
    return (find_in(line, " call ") || find_in(line, " invoke ")) && !find_in(line, "@llvm.");
}

static bool has_effect(Str line) {
    static const char *const words[] = {" call ", " store ", " load ", " fence ", " atomicrmw ", " cmpxchg "};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (find_in(line, words[i])) return !find_in(line, "@llvm.") || find_in(line, " call void ");
    return false;
}

static const char *drop(const Cut *cut) { return has_effect(cut->line) ? with_line(cut, "") : NULL; }

static const char *repeat(const Cut *cut) {
    if (!has_effect(cut->line)) return NULL;
    const char *equals = cut->line.data[2] == '%' ? find_in(cut->line, " = ") : NULL;
    Str rest = equals ? (Str){equals, (size_t)(cut->after - equals)} : cut->line;
    return with_line(cut, arena_printf(cut->arena, "%s%.*s\n%.*s", equals ? "  %again" : "", STR_ARG(rest),
                                       STR_ARG(cut->line)));
}

static const char *sink(const Cut *cut) { return has_effect(cut->line) ? moved_down(cut) : NULL; }
static const char *hoist(const Cut *cut) { return has_effect(cut->line) ? moved_up(cut) : NULL; }

static const char *promise_of_function(const Cut *cut) {
    static const char *const promises[] = {" nounwind",     " willreturn",    " nofree",
                                           " nosync",       " noreturn",      " memory(none)",
                                           " memory(read)", " memory(write)", " memory(argmem: readwrite)"};
    if (!is_call(cut->line) && !str_starts_with(cut->line, STR("define"))) return NULL;
    const char *at = find_in(cut->line, "@") ? find_in(cut->line, "@") : find_in(cut->line, "(");
    for (uint32_t depth = 0; at && at < cut->after; at++) {
        depth += *at == '(';
        if (*at == ')' && !--depth)
            return find_in(cut->line, "memory(") ? NULL : spliced(cut, at + 1, 0, PICK(cut, promises));
    }
    return NULL;
}

static const char *promise_of_pointer(const Cut *cut) {
    static const char *const promises[] = {
        "noalias ", "captures(none) ", "readonly ",           "writeonly ",      "nonnull ",
        "noundef ", "nofree ",         "dereferenceable(4) ", "dead_on_unwind ", "dead_on_return "};
    bool is_head = str_starts_with(cut->line, STR("define"));
    if (!is_call(cut->line) && !is_head) return NULL;
    const char *at = find_in(cut->line, ", ptr ");
    if (!at) at = find_in(cut->line, "(ptr ");
    /* A second attribute of a kind would take the place of the first. */
    if (!at || find_in(cut->line, "captures") || find_in(cut->line, "dereferenceable")) return NULL;
    return spliced(cut, strstr(at, "ptr ") + strlen("ptr "), 0, PICK(cut, promises));
}

static const char *invoke_to_call(const Cut *cut) {
    const char *invoke = find_in(cut->line, "invoke "), *normal = find_in(cut->line, " to label "),
               *unwind = find_in(cut->line, " unwind label ");
    if (!invoke || !normal || !unwind) return NULL;
    const char *call = invoke + strlen("invoke"), *label = normal + strlen(" to");
    return with_line(cut,
                     arena_printf(cut->arena, "%.*scall%.*s\n  br%.*s", (int)(invoke - cut->line.data),
                                  cut->line.data, (int)(normal - call), call, (int)(unwind - label), label));
}

static const Mutation mutations[] = {{replace_words, 8},
                                     {change_number, 2},
                                     {use_another_value, 4},
                                     {swap_operands, 4},
                                     {drop, 2},
                                     {repeat, 1},
                                     {sink, 2},
                                     {hoist, 2},
                                     {promise_of_load, 1},
                                     {promise_of_function, 2},
                                     {promise_of_pointer, 2},
                                     {invoke_to_call, 4}};

const char *ir_mutant(Arena *arena, Random *random, const char *text, size_t from) {
    /* The callees stay as they are, since a proof may assume that they are refined. */
    const char *start = strstr(text + from, "define "), *end = start ? strstr(start, "\n}") : NULL,
               *result = NULL;
    for (uint32_t i = 0; end && i < ATTEMPTS && !result; i++) {
        Arena scratch = {0};
        const char *changed = any_mutation(&scratch, random, text, (Str){start, (size_t)(end - start) + 1},
                                           mutations, COUNT_OF(mutations));
        if (changed &&
            module_read(&scratch, &(Source){"mutant.ll", str_of(changed)}, &(Diag){.arena = &scratch}))
            result = str_copy(arena, str_of(changed)).data;
        arena_free(&scratch);
    }
    return result ? result : text;
}

#include "tests/semantics/mutation.h"

#include "tests/ir/reading.h"

enum { ATTEMPTS = 12 };

static const struct {
    const char *from, *to;
} changes[] = {
    {"= add i", "= add nsw i"},
    {"= sub i", "= sub nuw i"},
    {"= shl i", "= shl nuw i"},
    {"= or i", "= or disjoint i"},
    {"= zext i", "= zext nneg i"},
    {"= trunc i", "= trunc nsw i"},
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
    {" eq ", " ne "},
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

/* A text, cut round one of its lines, which has no line ending. */
typedef struct {
    Arena *arena;
    Random *random;
    Str before, line;
    const char *after;
} Cut;

static const char *find_in(Str line, const char *part) {
    return memmem(line.data, line.size, part, strlen(part));
}

static const char *with_line(const Cut *cut, const char *line) {
    return arena_printf(cut->arena, "%.*s%s%s", STR_ARG(cut->before), line, cut->after);
}

static const char *spliced(const Cut *cut, const char *at, size_t removed, const char *added) {
    return arena_printf(cut->arena, "%.*s%s%s", (int)(at - cut->before.data), cut->before.data, added,
                        at + removed);
}

#define PICK(cut, array) ((array)[random_below((cut)->random, COUNT_OF(array))])

/* Each gives NULL for a line that it does not suit. */
static const char *replace_words(const Cut *cut) {
    const char *result = NULL;
    Str line = {cut->line.data, cut->line.size + 1};
    for (uint32_t i = 0, seen = 0; i < COUNT_OF(changes) && !str_starts_with(line, STR("declare")); i++) {
        const char *at = find_in(line, changes[i].from);
        if (at && random_one_in(cut->random, ++seen))
            result = spliced(cut, at, strlen(changes[i].from), changes[i].to);
    }
    return result;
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

/* Past a few instructions, perhaps into another block. */
static const char *sink(const Cut *cut) {
    const char *to = has_effect(cut->line) ? cut->after : NULL;
    for (uint32_t lines = 1 + random_below(cut->random, 4); to && lines; lines--) to = strchr(to + 1, '\n');
    if (!to) return NULL;
    return arena_printf(cut->arena, "%.*s%.*s\n%.*s%s", STR_ARG(cut->before), (int)(to - cut->after),
                        cut->after, STR_ARG(cut->line), to);
}

static const char *hoist(const Cut *cut) {
    const char *start = cut->before.data, *to = has_effect(cut->line) ? cut->line.data - 1 : NULL;
    for (uint32_t lines = 1 + random_below(cut->random, 4); to && lines; lines--)
        to = memrchr(start, '\n', (size_t)(to - start));
    if (!to) return NULL;
    return arena_printf(cut->arena, "%.*s\n%.*s%.*s%s", (int)(to - start), start, STR_ARG(cut->line),
                        (int)(cut->line.data - to), to, cut->after);
}

static const char *promise_of_function(const Cut *cut) {
    static const char *const promises[] = {" nounwind",     " willreturn",    " nofree",
                                           " nosync",       " noreturn",      " memory(none)",
                                           " memory(read)", " memory(write)", " memory(argmem: readwrite)"};
    if (!is_call(cut->line) && !str_starts_with(cut->line, STR("define"))) return NULL;
    const char *at = find_in(cut->line, "@") ? find_in(cut->line, "@") : find_in(cut->line, "(");
    for (uint32_t depth = 0; at < cut->after; at++) {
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

static const struct {
    const char *(*apply)(const Cut *cut);
    uint32_t weight;
} mutations[] = {
    {replace_words, 8},      {drop, 2},          {repeat, 1}, {sink, 2}, {hoist, 2}, {promise_of_function, 2},
    {promise_of_pointer, 2}, {invoke_to_call, 4}};

static const char *any_change(Arena *arena, Random *random, const char *text) {
    const char *result = text;
    uint32_t total = 0;
    for (const char *line = strstr(text, "define "), *end; (end = strchr(line, '\n')); line = end + 1) {
        Cut cut = {arena, random, {text, (size_t)(line - text)}, {line, (size_t)(end - line)}, end};
        for (size_t i = 0; i < COUNT_OF(mutations); i++) {
            const char *changed = mutations[i].apply(&cut);
            total += changed ? mutations[i].weight : 0;
            if (changed && random_below(random, total) < mutations[i].weight) result = changed;
        }
        /* The callees that follow stay as they are, since a proof may assume that they are refined. */
        if (*line == '}') break;
    }
    return result;
}

const char *mutated(Arena *arena, Random *random, const char *text) {
    const char *result = NULL;
    for (uint32_t i = 0; i < ATTEMPTS && !result; i++) {
        Arena scratch = {0};
        const char *changed = any_change(&scratch, random, text);
        if (try_to_read(&scratch, str_of(changed), &(Diag){.arena = &scratch}))
            result = str_copy(arena, str_of(changed)).data;
        arena_free(&scratch);
    }
    return result ? result : text;
}

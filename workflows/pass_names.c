#include "workflows/pass_names.h"

#include <ctype.h>

/* The names that are more than the class in lower case, with dashes and without "Pass". */
static const struct {
    const char *class_name, *name;
} irregular[] = {
    {"AddressSanitizerPass", "asan"},
    {"AlwaysInlinerPass", "always-inline"},
    {"ArgumentPromotionPass", "argpromotion"},
    {"BreakCriticalEdgesPass", "break-crit-edges"},
    {"CanonicalizeFreezeInLoopsPass", "canon-freeze"},
    {"ConstantHoistingPass", "consthoist"},
    {"ConstantMergePass", "constmerge"},
    {"ControlHeightReductionPass", "chr"},
    {"CorrelatedValuePropagationPass", "correlated-propagation"},
    {"DeadArgumentEliminationPass", "deadargelim"},
    {"EliminateAvailableExternallyPass", "elim-avail-extern"},
    {"ForceFunctionAttrsPass", "forceattrs"},
    {"HotColdSplittingPass", "hotcoldsplit"},
    {"IndVarSimplifyPass", "indvars"},
    {"InferFunctionAttrsPass", "inferattrs"},
    {"InlinerPass", "inline"},
    {"InstructionNamerPass", "instnamer"},
    {"LoopFullUnrollPass", "loop-unroll-full"},
    {"LoopFusePass", "loop-fusion"},
    {"LoopIdiomRecognizePass", "loop-idiom"},
    {"LoopLoadEliminationPass", "loop-load-elim"},
    {"LoopStrengthReducePass", "loop-reduce"},
    {"LowerExpectIntrinsicPass", "lower-expect"},
    {"MemorySanitizerPass", "msan"},
    {"MergeFunctionsPass", "mergefunc"},
    {"MergedLoadStoreMotionPass", "mldst-motion"},
    {"NameAnonGlobalPass", "name-anon-globals"},
    {"PostOrderFunctionAttrsPass", "function-attrs"},
    {"PromotePass", "mem2reg"},
    {"RegToMemPass", "reg2mem"},
    {"ReversePostOrderFunctionAttrsPass", "rpo-function-attrs"},
    {"SinkingPass", "sink"},
    {"StraightLineStrengthReducePass", "slsr"},
    {"ThreadSanitizerPass", "tsan"},
    {"UnifyFunctionExitNodesPass", "mergereturn"},
};

/* The other passes of the default pipelines, since a compiler cannot be asked for its names. */
static const char usual_names[] =
    "adce aggressive-instcombine alignment-from-assumptions annotation-remarks annotation2metadata bdce "
    "called-value-propagation callsite-splitting canonicalize-aliases cg-profile constraint-elimination "
    "coro-annotation-elide coro-cleanup coro-early coro-elide coro-split dfa-jump-threading div-rem-pairs "
    "drop-unnecessary-assumes dse early-cse float2int globaldce globalopt gvn infer-address-spaces "
    "infer-alignment inject-tli-mappings instcombine instsimplify ipsccp jump-threading lcssa "
    "libcalls-shrinkwrap licm loop-deletion loop-distribute loop-instsimplify loop-rotate loop-simplify "
    "loop-simplifycfg loop-sink loop-unroll loop-vectorize lower-constant-intrinsics memcpyopt "
    "move-auto-init "
    "reassociate rel-lookup-table-converter sccp simple-loop-unswitch simplifycfg "
    "slp-vectorizer speculative-execution sroa tailcallelim vector-combine";

static bool spells(Str word, Str stem) {
    size_t matched = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] == '-') continue;
        if (matched == stem.size || word.data[i] != tolower((unsigned char)stem.data[matched++]))
            return false;
    }
    return matched == stem.size;
}

static const char *find_spelling(Arena *arena, const char *text, Str stem) {
    while (*text) {
        Str word = {text, strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-")};
        if (word.size && word.data[0] != '-' && spells(word, stem)) return str_copy(arena, word).data;
        text += word.size ? word.size : 1;
    }
    return NULL;
}

const char *pass_name_of(PassNames *names, const char *class_name) {
    for (size_t i = 0; i < COUNT_OF(irregular); i++)
        if (strcmp(class_name, irregular[i].class_name) == 0) return irregular[i].name;
    const char *suffix = strstr(class_name, "Pass");
    Str stem = {class_name,
                suffix && !suffix[strlen("Pass")] ? (size_t)(suffix - class_name) : strlen(class_name)};
    const char *usual = find_spelling(names->arena, usual_names, stem);
    if (usual || !names->command) return usual ? usual : class_name;
    FOR_EACH (word, names->command) {
        if (!str_starts_with(str_of(*word), STR("-passes="))) continue;
        const char *name = find_spelling(names->arena, *word, stem);
        if (name) return name;
    }
    if (!names->catalogue.data) {
        const char *words[] = {names->command->items[0], "--print-passes"};
        Diag ignored = {.arena = names->arena};
        names->catalogue = STR("");
        tool_run(names->arena, &(Words){.items = words, .count = COUNT_OF(words)}, STR(""), &names->catalogue,
                 &ignored);
    }
    const char *name = find_spelling(names->arena, names->catalogue.data, stem);
    return name ? name : class_name;
}

const char *pass_names_of_runs(PassNames *names, Arena *arena, const PassRuns *runs) {
    Text name = {.arena = arena};
    FOR_EACH (run, runs)
        text_printf(&name, "%s%s", name.size ? " or " : "", pass_name_of(names, run->class_name));
    return name.size ? name.data : "an unnamed pass";
}

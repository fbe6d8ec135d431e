#include "workflows/report/harmless.h"

#include "workflows/report/scan.h"

enum { MAX_PIPELINE_DEPTH = 16, MAX_VALUE_BYTES = 1024, MAX_DIGITS = 7 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"

/* Passes, with what must enclose each for it to follow any other. */
static const struct {
    const char *before, *after, *names;
} pass_groups[] = {
    {"", "",
     "always-inline attributor attributor-light called-value-propagation constmerge coro-cleanup coro-early "
     "deadargelim default elim-avail-extern expand-variadics globaldce globalopt globalsplit hotcoldsplit "
     "inferattrs inliner-wrapper ipsccp iroutliner lto lto-pre-link mergefunc module-inline "
     "partial-inliner pre-isel-intrinsic-lowering rel-lookup-table-converter rpo-function-attrs strip "
     "strip-dead-prototypes thinlto thinlto-pre-link verify"},
    {"cgscc(", ")", "argpromotion attributor-cgscc coro-split function-attrs inline"},
    {"function(", ")",
     "adce aggressive-instcombine alignment-from-assumptions assume-builder assume-simplify atomic-expand "
     "bdce "
     "break-crit-edges callsite-splitting chr codegenprepare complex-deinterleaving consthoist "
     "constraint-elimination coro-elide correlated-propagation dce dfa-jump-threading div-rem-pairs "
     "drop-unnecessary-assumes dse dwarf-eh-prepare early-cse expand-fp expand-ir-insts expand-large-div-rem "
     "expand-memcmp expand-reductions fix-irreducible flatten-cfg float2int function-simplification "
     "guard-widening gvn gvn-hoist gvn-sink indirectbr-expand infer-address-spaces infer-alignment "
     "inject-tli-mappings instcombine instnamer instsimplify interleaved-access interleaved-load-combine "
     "irce "
     "jump-table-to-switch jump-threading lcssa libcalls-shrinkwrap load-store-vectorizer loop-data-prefetch "
     "loop-distribute loop-fusion loop-load-elim loop-simplify loop-sink loop-unroll loop-vectorize "
     "loop-versioning lower-atomic lower-constant-intrinsics lower-expect lower-guard-intrinsic lower-invoke "
     "lower-matrix-intrinsics lower-switch lower-widenable-condition make-guards-explicit mem2reg memcpyopt "
     "mergeicmps mergereturn mldst-motion move-auto-init nary-reassociate newgvn partially-inline-libcalls "
     "reassociate reg2mem scalarize-masked-mem-intrin scalarizer sccp select-optimize "
     "separate-const-offset-from-gep simplifycfg sink slp-vectorizer slsr speculative-execution sroa "
     "structurizecfg tailcallelim typepromotion unify-loop-exits unreachableblockelim vector-combine "
     "wasm-eh-prepare win-eh-prepare amdgpu-codegenprepare amdgpu-late-codegenprepare amdgpu-promote-alloca "
     "riscv-codegenprepare x86-partial-reduction"},
    {"function(loop(", "))",
     "canon-freeze indvars loop-bound-split loop-deletion loop-flatten loop-idiom loop-idiom-vectorize "
     "loop-instsimplify loop-interchange loop-predication loop-reduce loop-rotate loop-simplifycfg "
     "loop-term-fold loop-unroll-and-jam loop-unroll-full loop-versioning-licm"},
    {"function(loop-mssa(", "))", "licm lnicm simple-loop-unswitch"},
};

static const char adaptors[] = "module cgscc function loop loop-mssa devirt";
static const char analyses[] =
    "aa all assumptions basic-aa block-freq branch-prob callgraph da default demanded-bits "
    "domtree globals-aa lazy-value-info libcall-lowering-info loops memdep memoryssa "
    "opt-remark-emit postdomtree profile-summary scalar-evolution scev-aa "
    "scoped-noalias-aa target-ir target-lib-info tbaa";

/* Names that differ by more than case, hyphens and a final "Pass". */
static const char *const other_names[][2] = {
    {"indvarsimplify", "indvars"},
    {"inductionvariablesimplification", "indvars"},
    {"cvp", "correlated-propagation"},
    {"correlatedvaluepropagation", "correlated-propagation"},
    {"constraintelim", "constraint-elimination"},
    {"loopfullunroll", "loop-unroll-full"},
    {"loopunswitch", "simple-loop-unswitch"},
    {"loopidiomrecognize", "loop-idiom"},
    {"loopstrengthreduce", "loop-reduce"},
    {"lsr", "loop-reduce"},
    {"slp", "slp-vectorizer"},
    {"lv", "loop-vectorize"},
    {"loopvectorizer", "loop-vectorize"},
    {"cgp", "codegenprepare"},
    {"promote", "mem2reg"},
    {"inliner", "inline"},
    {"postorderfunctionattrs", "function-attrs"},
    {"instructionsimplify", "instsimplify"},
    {"combineredundantinstructions", "instcombine"},
    {"globalvaluenumbering", "gvn"},
    {"deadstoreelimination", "dse"},
    {"simplifythecfg", "simplifycfg"},
    {"loopinvariantcodemotion", "licm"},
};

/* The target's flags take a word; the others a number, true or false, or nothing. */
static const char target_flags[] =
    "mtriple mcpu mattr march data-layout target-abi vector-library "
    "prefer-predicate-over-epilogue force-tail-folding-style scalable-vectorization";
static const char number_flags[] =
    "slp-threshold slp-max-reg-size slp-min-reg-size slp-min-tree-size slp-max-vf slp-schedule-budget "
    "slp-recursion-max-depth slp-max-look-ahead-depth force-vector-width force-vector-interleave "
    "force-target-instruction-cost force-target-num-vector-regs epilogue-vectorization-force-VF "
    "vectorizer-min-trip-count unroll-count unroll-threshold unroll-max-count unroll-peel-count "
    "unroll-full-max-count unroll-partial-threshold unroll-force-peel-count unroll-and-jam-count "
    "inline-threshold jump-threading-threshold phi-node-folding-threshold "
    "two-entry-phi-node-folding-threshold "
    "bonus-inst-threshold unswitch-threshold rotation-max-header-size scev-cheap-expansion-budget "
    "loop-interchange-threshold instcombine-max-iterations cache-line-size riscv-v-vector-bits-min "
    "aarch64-sve-vector-bits-min opt-bisect-limit";
static const char switch_flags[] =
    "slp-revec slp-vectorize-hor slp-vectorize-hor-store slp-vectorize-non-power-of-2 vectorize-loops "
    "vectorize-slp interleave-loops vectorizer-maximize-bandwidth enable-interleaved-mem-accesses "
    "enable-masked-interleaved-mem-accesses enable-epilogue-vectorization enable-early-exit-vectorization "
    "enable-vplan-native-path force-target-supports-scalable-vectors force-ordered-reductions "
    "prefer-inloop-reductions unroll-runtime unroll-runtime-epilog unroll-runtime-multi-exit "
    "unroll-allow-partial "
    "unroll-allow-peeling unroll-remainder allow-unroll-and-jam enable-nontrivial-unswitch enable-pre "
    "enable-load-pre enable-gvn-hoist enable-gvn-sink enable-newgvn enable-loop-flatten "
    "enable-loopinterchange "
    "enable-constraint-elimination enable-dfa-jump-thread enable-knowledge-retention hoist-common-insts "
    "sink-common-insts switch-to-lookup switch-range-to-icmp forward-switch-cond keep-loops "
    "simplifycfg-require-and-preserve-domtree indvars-predicate-loops disable-cleanups disable-builtin-calls "
    "disable-simplify-libcalls disable-loop-unrolling instcombine-code-sinking verify-each verify-memoryssa "
    "verify-scev verify-loop-info verify-dom-info";
/* These only say how opt is to print, or ask for what it does anyway. */
static const char idle_flags[] =
    "S f disable-output enable-new-pm opaque-pointers basicaa basic-aa tbaa scoped-noalias-aa";

static Str without_dashes(Str flag) {
    return str_after(flag, scan_starts(flag, "--") ? 2 : scan_starts(flag, "-"));
}

bool report_flag_takes_a_value(Str flag) {
    Str name = without_dashes(flag);
    return scan_is_among(name, "passes p o load load-pass-plugin aa-pipeline") ||
           scan_is_among(name, target_flags) || scan_is_among(name, number_flags);
}

const char *report_flag_value(const Words *flags, const char *start) {
    const char *value = NULL;
    FOR_EACH (flag, flags)
        if (scan_starts(str_of(*flag), start)) value = *flag + strlen(start);
    return value;
}

static bool is_small_number(Str text) {
    return text.size <= MAX_DIGITS && scan_is_number(str_after(text, scan_starts(text, "-")));
}

/* NULL if the pass is not listed. */
static const char *enclosed(Arena *arena, Str name) {
    for (size_t i = 0; i < COUNT_OF(pass_groups); i++)
        if (scan_is_among(name, pass_groups[i].names))
            return arena_printf(arena, "%s%.*s%s", pass_groups[i].before, STR_ARG(name),
                                pass_groups[i].after);
    return NULL;
}

/* opt does not get this analysis by itself, and crashes without it. */
static const char *with_prerequisites(Arena *arena, const char *passes) {
    if (!passes || !strstr(passes, "codegenprepare") || strstr(passes, "profile-summary")) return passes;
    bool is_bare = !strchr(passes, '(');
    return arena_printf(arena, "require<profile-summary>,%s%s%s", is_bare ? "function(" : "", passes,
                        is_bare ? ")" : "");
}

static Str letters_of(Str name, char buffer[SCAN_WORD_BYTES]) {
    size_t size = 0;
    for (size_t i = 0; i < name.size && size < SCAN_WORD_BYTES; i++)
        if (scan_is_alnum(name.data[i])) buffer[size++] = (char)tolower((unsigned char)name.data[i]);
    return (Str){buffer, size};
}

static const char *pass_called(Arena *arena, Str name) {
    char wanted_buffer[SCAN_WORD_BYTES], buffer[SCAN_WORD_BYTES];
    Str wanted = letters_of(name, wanted_buffer);
    if (scan_ends(wanted, "pass")) wanted.size -= strlen("pass");
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        if (scan_is(wanted, other_names[i][0])) return enclosed(arena, str_of(other_names[i][1]));
    for (size_t i = 0; i < COUNT_OF(pass_groups); i++)
        for (Str rest = str_of(pass_groups[i].names); rest.size;) {
            Str pass = scan_take(&rest, ' ');
            if (str_equal(letters_of(pass, buffer), wanted) && !scan_is_among(pass, "default lto thinlto"))
                return enclosed(arena, pass);
        }
    return NULL;
}

const char *report_pipeline_of(Arena *arena, Str name) {
    return with_prerequisites(arena, pass_called(arena, name));
}

/* A parameter is a word, or a word and a number: never a path. */
static bool has_harmless_parameters(Str name, Str parameters) {
    if (scan_is_among(name, "require invalidate")) return scan_is_among(parameters, analyses);
    while (parameters.size) {
        Str value = scan_take(&parameters, ';'), key = scan_take(&value, '=');
        if (scan_span(key, NAME_CHARACTERS) != key.size || (value.size && !is_small_number(value)))
            return false;
    }
    return true;
}

/* pipeline = element {"," element}; element = name ["<" parameters ">"] ["(" pipeline ")"] */
static Str filter_pipeline(Arena *arena, Str *rest, uint32_t depth, Words *dropped) {
    Text kept = {.arena = arena};
    while (rest->size && rest->data[0] != ')') {
        size_t size = 0;
        while (size < rest->size && !scan_is_one_of(rest->data[size], ",()")) size++;
        Str head = scan_trim((Str){rest->data, size}), parameters = head, name = scan_take(&parameters, '<'),
            inner = STR("");
        *rest = str_after(*rest, size);
        bool is_well_formed = name.size == head.size || scan_last(parameters) == '>',
             encloses = scan_at(*rest, 0) == '(';
        parameters.size -= parameters.size > 0;
        if (encloses) {
            *rest = str_after(*rest, depth < MAX_PIPELINE_DEPTH ? 1 : rest->size);
            inner = filter_pipeline(arena, rest, depth + 1, dropped);
            *rest = str_after(*rest, rest->size > 0);
        }
        *rest = str_after(*rest, scan_at(*rest, 0) == ',');
        bool is_listed = encloses ? scan_is_among(name, adaptors)
                                  : scan_is_among(name, "require invalidate") || enclosed(arena, name);
        if (!is_listed || !is_well_formed || !has_harmless_parameters(name, parameters)) {
            if (head.size) VEC_PUSH(arena, dropped, str_copy(arena, head).data);
        } else if (!encloses || inner.size) {
            text_printf(&kept, "%s%.*s", kept.size ? "," : "", STR_ARG(head));
            if (encloses) text_printf(&kept, "(%.*s)", STR_ARG(inner));
        }
    }
    return text_str(&kept);
}

static bool is_harmless(Str name, Str value, bool has_value) {
    if (scan_is_among(name, number_flags)) return is_small_number(value);
    if (scan_is_among(name, switch_flags)) return !has_value || scan_is_among(value, "0 1 true false");
    if (scan_is(name, "aa-pipeline")) {
        while (value.size)
            if (!scan_is_among(scan_take(&value, ','), analyses)) return false;
        return true;
    }
    return scan_is_among(name, target_flags) && value.size && value.size <= MAX_VALUE_BYTES &&
           scan_span(value, NAME_CHARACTERS "_.,+:") == value.size;
}

OptFlags report_harmless_flags(Arena *arena, const Words *words) {
    OptFlags result = {0};
    Text passes = {.arena = arena};
    FOR_EACH (word, words) {
        Str value = without_dashes(str_of(*word)), name = scan_take(&value, '=');
        bool has_value = strchr(*word, '=');
        const char *pass = NULL;
        if ((*word)[0] != '@' && ((*word)[0] != '-' || !name.size || scan_is_among(name, idle_flags) ||
                                  strcmp(*word, "-o=-") == 0))
            continue;
        if ((*word)[0] == '-' && scan_is_among(name, "passes p"))
            pass = filter_pipeline(arena, &value, 0, &result.dropped).data;
        else if (!has_value && scan_is_among(name, "O0 O1 O2 O3 Os Oz"))
            pass = arena_printf(arena, "default<%.*s>", STR_ARG(name));
        else if (is_harmless(name, value, has_value))
            VEC_PUSH(arena, &result.flags,
                     arena_printf(arena, "-%.*s%s%.*s", STR_ARG(name), has_value ? "=" : "", STR_ARG(value)));
        else if (has_value || (*word)[0] == '@' || !(pass = pass_called(arena, name)))
            VEC_PUSH(arena, &result.dropped, *word);
        if (pass && pass[0]) text_printf(&passes, "%s%s", passes.size ? "," : "", pass);
    }
    result.passes = with_prerequisites(arena, passes.data);
    return result;
}

#include "workflows/compiler/purpose.h"

#include "base/text.h"

/* Parts of their names. */
static const char *const instrumenting[] = {"asan",
                                            "msan",
                                            "tsan",
                                            "Sanitizer",
                                            "InstrProfiling",
                                            "PGOInstrumentation",
                                            "GCOVProfiler",
                                            "MemProfiler",
                                            "BoundsChecking",
                                            "KCFI",
                                            "SampleProfileProbe",
                                            "EntryExitInstrumenter",
                                            "ee-instrument",
                                            "stack-protector",
                                            "safe-stack",
                                            "cfguard",
                                            "LowerAllowCheck",
                                            "AllocToken"};
static const char *const lowering[] = {
    "coro-",         "eh-prepare",       "ehprepare",           "winehstate",
    "atomic-expand", "lower-emutls",     "gc-lowering",         "pre-isel-intrinsic-lowering",
    "objc-arc",      "expand-variadics", "replace-with-veclib", "amdgpu-lower-",
    "nvptx-lower-",  "LowerTypeTests"};

static bool has_any(const char *passes, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strstr(passes, parts[i])) return true;
    return false;
}

const char *pass_excuse(const char *passes) {
    if (has_any(passes, instrumenting, COUNT_OF(instrumenting)))
        return "the functions differ, as the pass is meant to add behaviour";
    return has_any(passes, lowering, COUNT_OF(lowering)) ? "the functions differ, but the pass relies on a "
                                                           "run-time library or an ABI that is not modelled"
                                                         : NULL;
}

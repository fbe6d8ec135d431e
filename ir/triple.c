/* The data layouts that targets imply. */
#include "ir/layout.h"

#include <fnmatch.h>

enum { LONGEST_TRIPLE = 127 };

#define X86_SPACES "p270:32:32-p271:32:32-p272:64:64"
#define X86_64_REST X86_SPACES "-i64:64-i128:128-f80:128-n8:16:32:64-S128"
#define ARM64_REST "-i64:64-i128:128-n32:64-S128-Fn32"
#define ARM_REST "-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
#define GPU_VECTORS "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
#define APPLE "*@(apple|darwin|macho)*"
#define WINDOWS "*@(windows|win32|mingw|cygwin|uefi)*"
#define X86_64 "@(x86_64|amd64)"
#define ARM64 "@(aarch64|arm64)"

/* The first row whose pattern fits counts. */
static const struct {
    const char *pattern, *layout;
} layouts[] = {
    {X86_64 "*x32", "e-m:e-p:32:32-" X86_64_REST},
    {X86_64 APPLE, "e-m:o-" X86_64_REST},
    {X86_64 WINDOWS, "e-m:w-" X86_64_REST},
    {X86_64 "*", "e-m:e-" X86_64_REST},
    {"i?86" APPLE, "e-m:o-p:32:32-" X86_SPACES "-i128:128-f64:32:64-f80:128-n8:16:32-S128"},
    {"i?86*@(windows-gnu|mingw|cyg)*",
     "e-m:x-p:32:32-" X86_SPACES "-i64:64-i128:128-f80:32-n8:16:32-a:0:32-S32"},
    {"i?86" WINDOWS, "e-m:x-p:32:32-" X86_SPACES "-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"},
    {"i?86*", "e-m:e-p:32:32-" X86_SPACES "-i128:128-f64:32:64-f80:32-n8:16:32-S128"},
    {ARM64 "_32*", "e-m:o-p:32:32-" X86_SPACES ARM64_REST},
    {"aarch64_be*", "E-m:e-" X86_SPACES "-i8:8:32-i16:16:32" ARM64_REST},
    {ARM64 APPLE, "e-m:o-" X86_SPACES ARM64_REST},
    {ARM64 WINDOWS, "e-m:w-" X86_SPACES "-p:64:64-i32:32" ARM64_REST},
    {ARM64 "*ilp32", "e-m:e-p:32:32-" X86_SPACES "-i8:8:32-i16:16:32" ARM64_REST},
    {ARM64 "*", "e-m:e-" X86_SPACES "-i8:8:32-i16:16:32" ARM64_REST},
    {"@(arm|thumb)v7k" APPLE, "e-m:o-p:32:32-Fi8-i64:64-a:0:32-n32-S128"},
    {"@(arm|thumb)" APPLE, "e-m:o-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"},
    {"@(arm|thumb)" WINDOWS, "e-m:w" ARM_REST},
    {"@(arm|thumb)eb*", "E-m:e" ARM_REST},
    {"@(arm|thumb)*", "e-m:e" ARM_REST},
    {"amdgcn*", "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-"
                "p8:128:128:128:48-p9:192:256:256:32-" GPU_VECTORS "-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"},
    {"r600*", "e-m:e-p:32:32-" GPU_VECTORS "-v2048:2048-n32:64-S32-A5-G1"},
    {"spirv64*", "e-" GPU_VECTORS "-n8:16:32:64-G1"},
    {"spirv32*", "e-p:32:32-" GPU_VECTORS "-n8:16:32:64-G1"},
    {"nvptx64*", "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"},
    {"nvptx*", "e-p:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"},
    {"@(riscv32|loongarch32)?(-*)", "e-m:e-p:32:32-i64:64-n32-S128"},
    {"@(riscv64|loongarch64|bpfel|bpf)?(-*)", "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"},
    {"bpfeb*", "E-m:e-p:64:64-i64:64-i128:128-n32:64-S128"},
    {"wasm32*", "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"},
    {"wasm64*", "e-m:e-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"},
    {"@(powerpc|ppc)64le*", "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"},
    {"@(powerpc|ppc)64*", "E-m:e-Fi64-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"},
    {"@(powerpc|ppc|ppc32)le*", "e-m:e-p:32:32-Fn32-i64:64-n32"},
    {"@(powerpc|ppc)*", "E-m:e-p:32:32-Fn32-i64:64-n32"},
    {"@(s390x|systemz)*", "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"},
    {"mips64el*abin32", "e-m:e-p:32:32-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"},
    {"mips64*abin32", "E-m:e-p:32:32-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"},
    {"mips64el*", "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"},
    {"mips64*", "E-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"},
    {"mipsel*", "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"},
    {"mips?(-*)", "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"},
    {"sparc@(v9|64)*", "E-m:e-i64:64-i128:128-n32:64-S128"},
    {"sparc?(-*)", "E-m:e-p:32:32-i64:64-i128:128-f128:64-n32-S64"},
    {"avr*", "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"},
    {"msp430*", "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"},
    {"hexagon*", "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-"
                 "v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"},
};

Str layout_of_triple(Str triple) {
    char text[LONGEST_TRIPLE + 1] = {0};
    if (!triple.size || triple.size > LONGEST_TRIPLE) return STR("");
    memcpy(text, triple.data, triple.size);
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (fnmatch(layouts[i].pattern, text, FNM_EXTMATCH) == 0) return str_of(layouts[i].layout);
    return STR("");
}

#include "semantics/interpreter/float_host.h"

#include <dlfcn.h>
#include <float.h>

typedef union {
    uint64_t words[2];
    double narrow;
    long double wide;
} HostFloat;

typedef union {
    void *address;
    double (*narrow_unary)(double);
    double (*narrow_binary)(double, double);
    long double (*wide_unary)(long double);
    long double (*wide_binary)(long double, long double);
} HostFunction;

static const FloatFormat *long_double_format(void) {
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) return NULL;
    return LDBL_MANT_DIG == 64    ? float_format(TYPE_X86_FP80)
           : LDBL_MANT_DIG == 113 ? float_format(TYPE_FP128)
                                  : NULL;
}

bool host_function(Arena *arena, const char *name, const FloatFormat *format, const Real *in, uint32_t count,
                   Real *result) {
    bool is_wide = format->width > 64 && long_double_format();
    const FloatFormat *host = is_wide ? long_double_format() : float_format(TYPE_DOUBLE);
    void *library = dlopen("libm.so.6", RTLD_LAZY | RTLD_NODELETE);
    if (!library) return false;
    HostFunction function = {dlsym(library, is_wide ? arena_printf(arena, "%sl", name) : name)};
    dlclose(library);
    if (!function.address) return false;
    HostFloat x[2] = {0}, y = {0};
    for (uint32_t i = 0; i < count; i++) {
        Bits bits = real_round(arena, host, in[i]);
        x[i] = (HostFloat){{bits_word(bits, 0), bits_word(bits, 1)}};
    }
    if (is_wide)
        y.wide = count == 1 ? function.wide_unary(x[0].wide) : function.wide_binary(x[0].wide, x[1].wide);
    else
        y.narrow = count == 1 ? function.narrow_unary(x[0].narrow)
                              : function.narrow_binary(x[0].narrow, x[1].narrow);
    *result = real_of_float(arena, host, bits_from_words(arena, host->width, y.words, COUNT_OF(y.words)));
    return true;
}

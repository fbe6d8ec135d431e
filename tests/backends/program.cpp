// Prints what it finds when it uses each feature of the back end that a single operation cannot show.
extern "C" int printf(const char *, ...);
extern "C" int vsnprintf(char *, unsigned long, const char *, __builtin_va_list);
extern "C" int _setjmp(void *) __attribute__((returns_twice));
extern "C" void longjmp(void *, int) __attribute__((noreturn));
extern "C" void qsort(void *, unsigned long, unsigned long, int (*)(const void *, const void *));
#define APART __attribute__((noinline))

volatile int one = 1;
APART long hide(long x) {
    asm volatile("" : "+r"(x));
    asm volatile("" ::: "memory");
    return x * one;
}

APART double variadic(int count, double scale, ...) {
    __builtin_va_list list, copy;
    __builtin_va_start(list, scale);
    __builtin_va_copy(copy, list);
    double total = 0;
    while (count--) total = total * scale + __builtin_va_arg(list, long) + __builtin_va_arg(list, double);
    char text[32];
    vsnprintf(text, sizeof text, "%ld %g", copy);
    printf("%s\n", text);
    __builtin_va_end(copy);
    __builtin_va_end(list);
    return total;
}

APART long dispatch(long x) {
    switch (x) {
    case -3: return hide(1);
    case 0: return hide(2) + 1;
    case 1: case 2: case 3: return hide(3) * 3;
    case 5: x += hide(4); [[fallthrough]];
    case 6: return hide(x) - 5;
    case 8: return 6;
    case 100: return hide(7) ^ 9;
    case 1000 ... 1004: return hide(8) << 2;
    case 1L << 40: return hide(9) | 64;
    default: return x;
    }
}

APART long interpret(const unsigned char *code) {
    static void *const steps[] = {&&increment, &&twice, &&swap, &&stop};
    long a = 1, b = 2;
    goto *steps[*code++];
increment:
    a += hide(1);
twice:
    b *= 2;
    goto *steps[*code++];
swap:
    a ^= b, b ^= a, a ^= b;
    goto *steps[*code++];
stop:
    return a * 1000 + b;
}

thread_local int exported = 5;
static thread_local long hidden[3] = {1, 2, 3};
__attribute__((tls_model("initial-exec"))) thread_local short early = 7;
APART long count_in_thread(int i) { return ++exported + (hidden[i] += 10) + early++; }

struct Big { long part[9]; };
APART Big shifted(Big big, long a, long b, long c, long d, long e, long f, long g) {
    for (long &part : big.part) part += a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g;
    return big;
}

APART long on_a_moving_stack(int count) {
    alignas(64) char aligned[3];
    long total = hide((long)aligned) % 64;
    for (int round = 1; round <= count; round++) {
        long numbers[round];
        for (int i = 0; i < round; i++) numbers[i] = hide(i);
        total += shifted(Big{{total}}, numbers[round - 1], 2, 3, 4, 5, 6, round).part[0];
    }
    return total;
}

// More live values than registers, in nested loops with and without calls.
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17)
APART double under_pressure(unsigned long seed, int rounds) {
#define DECLARE(n) unsigned long v##n = hide(seed + n); double d##n = v##n;
#define MIX(n) seed = (v##n += seed >> (n & 7)) ^ seed * 3;
#define SCALE(n) sum = (d##n = d##n / 2 + sum) / 4;
#define TOTAL(n) sum += v##n % 1000 + d##n;
    EACH(DECLARE)
    double sum = 0;
    for (int i = 0; i < rounds; i++) {
        for (int j = 0; j < rounds; j++) { EACH(MIX) }
        if (seed & 1) seed = hide(seed + v3);
        for (int j = 0; j < i; j++) { EACH(SCALE) }
    }
    EACH(TOTAL)
    return sum;
}

long jump_buffer[32];
APART void leap(int value) { longjmp(jump_buffer, value); }
APART long returning_twice(long kept) {
    volatile int visits = 0;
    long before = hide(kept);
    int value = _setjmp(jump_buffer);
    if (++visits < 3) leap(value + 2);
    return before + value;
}

struct Noisy {
    long id;
    ~Noisy() { printf("~%ld ", id); }
};
struct Base { long code; };
struct Derived : Base {};
template <int N> APART long thrower(long kind) {
    Noisy noisy{kind + N};
    if (kind == 1) throw 7;
    if (kind == 2) throw Derived{{8}};
    if (kind == 3) throw 9.5;
    return kind;
}

APART long passing_through(long kind) {
    long space[hide(2)];
    space[1] = thrower<10>(kind);
    return hide(space[1]) + 1;
}

APART long catcher(long kind, double weight) {
    long a = hide(3), b = hide(4), progress = 0;
    try {
        try {
            Noisy noisy{20};
            progress = passing_through(0);
            progress += passing_through(kind);
        } catch (int number) {
            return number * a + progress;
        } catch (Base &base) {
            b += base.code;
            throw;
        }
    } catch (Derived &) {
        return a * b + progress;
    } catch (...) {
        return weight * b;
    }
    return progress;
}

APART int by_value(const void *a, const void *b) { return dispatch(*(const int *)a) - *(const int *)b; }
APART long count_down(long n, long total) {
    if (!n) return total;
    [[clang::musttail]] return count_down(hide(n) - 1, total + n);
}

int main() {
    printf("%g\n", variadic(9, 0.5, 1L, 1.5, 2L, 2.5, 3L, 3.5, 4L, 4.5, 5L, 5.5, 6L, 6.5, 7L, 7.5, 8L, 8.5, 9L, 9.5));
    for (long x = -4; x < 1010; x += x == 10 ? 89 : x == 101 ? 898 : 1) printf("%ld ", dispatch(x));
    printf("%ld %ld\n", dispatch(1L << 40), dispatch((1L << 32) + 1));
    printf("%ld\n", interpret((const unsigned char *)"\0\2\1\0\2\3"));
    for (int i = 0; i < 3; i++) printf("%ld ", count_in_thread(i % 2));
    printf("%ld %.17g %ld\n", on_a_moving_stack(5), under_pressure(12345, hide(6)), returning_twice(40));
    for (long kind = 0; kind < 4; kind++) printf("%ld\n", catcher(kind, hide(5) / 2.0));
    int pair[] = {30, 20};
    qsort(pair, 2, sizeof *pair, by_value);
    printf("%d %ld\n", pair[0], count_down(1000000, 0));
}

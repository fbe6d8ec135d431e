#include "tests/passes/random_c.h"

enum { STATEMENTS = 4, MAX_DEPTH = 2 };

/* In a pattern, E is an expression, V a place, S a statement, and K a small number. */
static const char *const places[] = {"a",  "b",     "small",  "wide",   "*p",         "p[K]",   "q[i]",
                                     "*q", "s.low", "s.high", "row[K]", "row[i & 3]", "global", "out->low"};
static const char *const leaves[] = {"V", "V", "K", "i", "n", "255", "-1"};
static const char *const expressions[] = {"(E + E)",
                                          "(E - E)",
                                          "(E * K)",
                                          "(E & E)",
                                          "(E | E)",
                                          "(E ^ E)",
                                          "(E << K)",
                                          "(E >> K)",
                                          "(E / 4)",
                                          "((unsigned)E % 8)",
                                          "(E < E)",
                                          "(E == K)",
                                          "!E",
                                          "(E && E)",
                                          "(E || E)",
                                          "(E ? E : E)",
                                          "(char)E",
                                          "helper(E, E)",
                                          "__builtin_expect(E != 0, 0)"};
static const char *const simple_statements[] = {"V = E;",       "V = E;",           "V += E;",
                                                "V++;",         "V = K; V = E;",    "note(E);",
                                                "s = make(E);", "t = s; *out = t;", "*out = make(E);",
                                                "s = *out;",    "s = (Record){0};", "if (E) return E;"};
static const char *const compound_statements[] = {
    "if (E) { S }",
    "if (E) { S S } else { S }",
    "for (i = 0; i < n; i++) { S }",
    "for (i = 0; i < n; i++) a += K;",
    "for (i = n; i > 0; i--) { S if (E) break; }",
    "for (i = 0; i != 20; i++) *q += E;",
    "do { S } while (ask());",
    "switch (E) { case 0: case 1: S break; case 7: S default: S }"};

#define PICK(random, table) (table)[random_below(random, COUNT_OF(table))]

static void expand(Text *out, Random *random, const char *pattern, uint32_t depth) {
    for (; *pattern; pattern++) {
        bool nests = depth < MAX_DEPTH && random_one_in(random, 2);
        if (*pattern == 'K')
            text_printf(out, "%u", random_below(random, 4));
        else if (*pattern == 'V')
            expand(out, random, PICK(random, places), depth);
        else if (*pattern == 'E')
            expand(out, random, nests ? PICK(random, expressions) : PICK(random, leaves), depth + 1);
        else if (*pattern == 'S')
            expand(out, random, nests ? PICK(random, compound_statements) : PICK(random, simple_statements),
                   depth + nests);
        else
            text_add_char(out, *pattern);
    }
}

const char *random_c(Arena *arena, Random *random, uint32_t function_count) {
    Text out = {.arena = arena};
    text_add(&out, STR("typedef struct { int low; short high; long rest[2]; } Record;\nint global, "
                       "ask(void);\nvoid note(int);\nRecord make(int);\n"
                       "static int helper(int x, int y) { return x > y ? x - y : y; }\n"));
    for (uint32_t i = 0; i < function_count; i++) {
        text_printf(&out,
                    "long f%u(int a, unsigned b, int n, int *p, int *restrict q, Record *out) {\n"
                    "  unsigned char small = b; long wide = a; int i = 0, row[4] = {1, 2, 3, 4}; Record s = "
                    "{a, 1}, t;\n",
                    i);
        for (uint32_t j = 0; j < STATEMENTS; j++) expand(&out, random, "  S\n", 0);
        expand(&out, random, "  return a + E;\n}\n", 0);
    }
    return out.data;
}

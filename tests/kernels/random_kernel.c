#include "tests/kernels/random_kernel.h"

/* The first variables are computed only from each other, so that only control makes them divergent. */
enum { SHARED = 2, VARIABLES = 4, DEPTH = 3 };

typedef struct {
    Text *out;
    Random *random;
    uint32_t names;
    uint32_t escapes[2 * DEPTH + 1], escape_count; /* the labels that may be jumped to */
} Writer;

PRINTF_LIKE(2, 3) static uint32_t define(Writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_printf(w->out, "  %%t%u = ", w->names);
    text_vprintf(w->out, format, arguments);
    text_add_char(w->out, '\n');
    va_end(arguments);
    return w->names++;
}

static uint32_t read_variable(Writer *w, uint32_t variable) {
    return define(w, "load i32, ptr addrspace(5) %%v%u", variable);
}

static void write_variable(Writer *w, uint32_t variable, uint32_t value) {
    text_printf(w->out, "  store i32 %%t%u, ptr addrspace(5) %%v%u\n", value, variable);
}

static uint32_t two_bits(Writer *w) {
    uint32_t value = read_variable(w, random_below(w->random, VARIABLES));
    return define(w, "and i32 %%t%u, 3", define(w, "lshr i32 %%t%u, %u", value, random_below(w->random, 5)));
}

static uint32_t condition(Writer *w) {
    if (random_one_in(w->random, 4)) return define(w, "load i1, ptr addrspace(5) %%flag");
    uint32_t bits = two_bits(w);
    return define(w, "icmp ugt i32 %%t%u, %u", bits, random_below(w->random, 3));
}

static void assign(Writer *w) {
    uint32_t to = random_below(w->random, VARIABLES),
             product = define(w, "mul i32 %%t%u, 29", read_variable(w, to));
    uint32_t other = read_variable(w, random_below(w->random, to < SHARED ? SHARED : VARIABLES));
    uint32_t mixed = define(w, "xor i32 %%t%u, %%t%u", product, other);
    write_variable(w, to, define(w, "add i32 %%t%u, %u", mixed, random_below(w->random, 100)));
    if (random_one_in(w->random, 3))
        text_printf(w->out, "  store i1 %%t%u, ptr addrspace(5) %%flag\n", condition(w));
}

static void jump_and_start(Writer *w, uint32_t target, uint32_t label) {
    text_printf(w->out, "  br label %%b%u\nb%u:\n", target, label);
}

static void branch_or_go_on(Writer *w, uint32_t test, uint32_t target) {
    uint32_t next = w->names++;
    bool when = random_one_in(w->random, 2);
    text_printf(w->out, "  br i1 %%t%u, label %%b%u, label %%b%u\nb%u:\n", test, when ? target : next,
                when ? next : target, next);
}

static void add_statements(Writer *w, uint32_t depth);

static void add_choice(Writer *w, uint32_t depth) {
    uint32_t first = w->names++, second = w->names++, join = w->names++;
    if (random_one_in(w->random, 3)) {
        uint32_t bits = two_bits(w), escape = w->escapes[random_below(w->random, w->escape_count)];
        text_printf(w->out,
                    "  switch i32 %%t%u, label %%b%u [i32 0, label %%b%u i32 1, label %%b%u i32 2, label "
                    "%%b%u]\nb%u:\n",
                    bits, random_one_in(w->random, 2) ? first : join, second, first,
                    random_one_in(w->random, 2) ? escape : first, first);
    } else {
        text_printf(w->out, "  br i1 %%t%u, label %%b%u, label %%b%u\nb%u:\n", condition(w), first, second,
                    first);
    }
    w->escapes[w->escape_count++] = join;
    add_statements(w, depth + 1);
    jump_and_start(w, random_one_in(w->random, 4) ? second : join, second);
    add_statements(w, depth + 1);
    w->escape_count--;
    jump_and_start(w, join, join);
}

static void add_loop(Writer *w, uint32_t depth) {
    uint32_t header = w->names++, body = w->names++, end = w->names++, counter = VARIABLES + depth;
    uint32_t laps = two_bits(w);
    write_variable(w, counter, define(w, "add i32 0, 0"));
    jump_and_start(w, header, header);
    uint32_t lap = read_variable(w, counter);
    write_variable(w, counter, define(w, "add i32 %%t%u, 1", lap));
    assign(w);
    text_printf(w->out, "  br i1 %%t%u, label %%b%u, label %%b%u\nb%u:\n",
                define(w, "icmp ult i32 %%t%u, %%t%u", lap, laps), body, end, body);
    w->escapes[w->escape_count++] = header;
    w->escapes[w->escape_count++] = end;
    add_statements(w, depth + 1);
    w->escape_count -= 2;
    jump_and_start(w, header, end);
}

static void add_statements(Writer *w, uint32_t depth) {
    for (uint32_t count = depth ? 1 + random_below(w->random, 2) : 2; count--;) {
        assign(w);
        uint32_t kind = random_below(w->random, depth ? 5 : 2);
        if (kind < 2 && depth < DEPTH) {
            (kind ? add_loop : add_choice)(w, depth);
        } else if (kind == 2) {
            uint32_t test = condition(w);
            branch_or_go_on(w, test, w->escapes[random_below(w->random, w->escape_count)]);
        }
    }
}

void add_random_kernel(Text *out, const char *name, Random *random) {
    Writer w = {out, random, .names = 1, .escape_count = 1};
    text_printf(out, "define amdgpu_kernel void @%s(ptr addrspace(1) %%out, i32 %%seed) {\n", name);
    for (uint32_t i = 0; i < VARIABLES + DEPTH; i++)
        text_printf(out, "  %%v%u = alloca i32, addrspace(5)\n", i);
    text_add(out, STR("  %flag = alloca i1, addrspace(5)\n  store i1 true, ptr addrspace(5) %flag\n"
                      "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"));
    for (uint32_t i = 0; i < VARIABLES; i++)
        write_variable(&w, i, define(&w, "mul i32 %%%s, %u", i < SHARED ? "seed" : "id", 2 * i + 3));
    add_statements(&w, 0);
    jump_and_start(&w, 0, 0);
    uint32_t hash = define(&w, "zext i1 %%t%u to i32", define(&w, "load i1, ptr addrspace(5) %%flag"));
    for (uint32_t i = 0; i < VARIABLES; i++) {
        uint32_t product = define(&w, "mul i32 %%t%u, 33", hash);
        hash = define(&w, "add i32 %%t%u, %%t%u", product, read_variable(&w, i));
    }
    text_printf(out,
                "  %%cell = getelementptr i32, ptr addrspace(1) %%out, i32 %%id\n  store i32 %%t%u, ptr "
                "addrspace(1) %%cell\n  ret void\n}\n",
                hash);
}

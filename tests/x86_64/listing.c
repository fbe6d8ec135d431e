#include "tests/x86_64/listing.h"

#include "ir/read.h"
#include "tests/testing.h"

Listing listing_of(Arena *arena, const char *text) {
    Diag diag = {.arena = arena};
    const Source *source = source_from_bytes(arena, "test.s", str_of(text), &diag);
    const Assembly *assembly = source ? assembly_read(arena, source, DIALECT_ATT, &diag) : NULL;
    if (!assembly) {
        fail_msg("%s", diag.message);
        return (Listing){0};
    }
    uint32_t count = (uint32_t)assembly->statements.count;
    Listing listing = {assembly, NEW_ARRAY(arena, X86Instruction, count), count};
    for (uint32_t i = 0; i < count; i++) listing.items[i] = x86_decode(arena, assembly, i);
    return listing;
}

static Term load(void *context, X86Access access) {
    Bench *bench = context;
    Terms *t = bench->world.terms;
    bench->load_count++;
    bench->access = access;
    return term_apply(t, term_shared_symbol(t, "memory", 0, 8 * access.size), &access.address, 1);
}

static void store(void *context, X86Access access, Term value) {
    Bench *bench = context;
    bench->store_count++;
    bench->access = access;
    bench->stored = value;
}

Term bench_address(const Bench *bench, const AsmSymbol *symbol) {
    Terms *t = bench->world.terms;
    Term index = term_u64(t, 32, symbol->index);
    return term_apply(t, term_shared_symbol(t, "address", 0, 64), &index, 1);
}

static Term address(void *context, const AsmSymbol *symbol) { return bench_address(context, symbol); }

static Term arbitrary(void *context, uint32_t width) {
    Bench *bench = context;
    bench->arbitrary_count++;
    return term_variable(bench->world.terms, "arbitrary", width, 0);
}

static void require(void *context, Term condition) {
    Bench *bench = context;
    bench->required = term_and(bench->world.terms, bench->required, condition);
}

void bench_start(Bench *bench, Terms *t) {
    *bench = (Bench){
        {t, bench, load, store, address, arbitrary, require, .thread_pointer = term_variable(t, "fs", 64, 0)},
        .required = term_bool(t, true)};
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        bench->start.registers[reg] = term_variable(t, x86_register_name(reg), x86_register_width(reg), 0);
    bench->state = bench->start;
}

Term bench_run(Bench *bench, const Listing *listing, uint32_t first) {
    Term outcome = NO_TERM;
    for (uint32_t i = first; i < listing->count && listing->items[i].control != X86_RETURNS; i++) {
        if (listing->items[i].obstacle) fail_msg("unsupported: %s", listing->items[i].obstacle);
        outcome = x86_step(&bench->world, &bench->state, &listing->items[i]);
    }
    return outcome;
}

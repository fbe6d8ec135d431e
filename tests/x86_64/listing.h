/* tests/x86_64/listing.h: assembly text, decoded and run on unknown registers. */
#pragma once

#include "semantics/x86_64/machine.h"

typedef struct {
    const Assembly *assembly;
    X86Instruction *items;
    uint32_t count;
} Listing;

/* Fails the test if the text is not assembly. */
Listing listing_of(Arena *arena, const char *text);

/* Memory, addresses and undefined values are unknowns. It must stay where it is, for `world` points to it. */
typedef struct {
    X86World world;
    X86State start, state;
    Term required;
    uint32_t load_count, store_count, arbitrary_count;
    X86Access access; /* the last */
    Term stored;
} Bench;

void bench_start(Bench *bench, Terms *terms);
/* Runs from a statement to the next return or the end, and gives what the last instruction gave. */
Term bench_run(Bench *bench, const Listing *listing, uint32_t first);
Term bench_address(const Bench *bench, const AsmSymbol *symbol);

/* tests/x86_64/processor.h: runs samples on the processor of this machine. */
#pragma once

#include "tests/x86_64/sample.h"

enum { CONDITION_COUNT = 16 };

/* The assembly knows this layout. */
typedef struct {
    _Alignas(16) uint8_t buffer[BUFFER_SIZE];
    uint64_t vectors[16][2], general[16];
    uint8_t conditions[CONDITION_COUNT]; /* afterwards, by their codes */
    bool has_landed;
} Snapshot;

typedef struct {
    void *library;
    Snapshot *snapshot; /* what a sample starts from and leaves; its start is the symbol `buffer` */
    uint64_t landing;
    const uint64_t *entries;
    void (*enter)(uint64_t entry);
} Processor;

/* The name of each condition, by its code. */
extern const char *const condition_names[CONDITION_COUNT];

/* Assembles the samples with `cc`. Fails the test if the processor lacks an extension that they use. */
Processor processor_open(Arena *arena, const Samples *samples);
/* False if the sample faults. */
bool processor_run(const Processor *processor, size_t sample);
void processor_close(Processor *processor);

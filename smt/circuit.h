/* smt/circuit.h: the operations of terms on words whose bits are decision diagrams. */
#pragma once

#include "smt/diagram.h"
#include "smt/term.h"

typedef struct {
    uint32_t width;
    Edge *bits; /* least significant first */
} Word;

typedef struct {
    Arena *arena; /* of the words */
    Diagrams diagrams;
} Circuit;

/* All false. Its bits count as work. */
Word word_new(Circuit *circuit, uint32_t width);
/* For any kind but a constant, a variable and an application. */
Word circuit_operation(Circuit *circuit, const TermNode *node, const Word *operands);
/* For a product or a division: about the base 2 logarithm of the number of states that its diagrams need. */
uint32_t circuit_hardness(const TermNode *node, const Word *operands);

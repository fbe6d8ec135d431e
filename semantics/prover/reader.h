/* semantics/prover/reader.h: reads the parts of a scenario out of a model. */
#pragma once

#include "semantics/encoder/encoder.h"
#include "semantics/interpreter/scenario.h"

typedef struct {
    Arena *arena;
    Encoding *encoding;
    World *world;
    Model *model;
    Scenario *scenario;
    IntMap objects; /* from the encoder's bases to the scenario's numbers */
} Reader;

/* reader.c */
uint64_t read_number(Reader *r, Term term);
/* These go first. */
void read_objects(Reader *r);
ObjectId read_provenance(Reader *r, Term object);
Lane read_lane(Reader *r, SymLane lane);
Datum read_datum(Reader *r, SymValue value);
/* False for a place outside every object. */
bool read_byte(Reader *r, Place place, SymLane lane, PlacedByte *byte);

/* deed.c: the initial memory, and what each call does. */
void read_outside_world(Reader *r);

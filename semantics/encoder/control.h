/* semantics/encoder/control.h: the graph of visits, with no cycle, that loops and called bodies unfold into.
 */
#pragma once

#include "semantics/encoder/internal.h"
#include "semantics/structure/region.h"

/* A condition, and a laxer one that pretends that every call comes to an end. On a run that gets somewhere
 * the two pick the same way there, and the laxer makes simpler terms. */
typedef struct {
    Term strict, lax;
} Guard;

/* `guard` is that of taking the edge from `from`, and later, that of coming this way from the dominator. */
typedef struct {
    Visit *from;
    const Block *block;
    Guard guard;
    State state;
    uint32_t order; /* the same for edges of the two sides that are taken on the same condition */
} Edge;

typedef VEC(Edge) Edges;

/* One copy of a block, or of what is left of it after a call that was looked into. */
struct Visit {
    uint32_t number; /* edges go from lower numbers to higher ones */
    Visit *dominator;
    Guard after_dominator; /* that it is reached, given that its dominator is */
    Guard goes_on;         /* from its start to the instruction in hand */
    Term reached;
    Edges edges;
    IntMap definitions; /* by frame and instruction; its own, and merges of those before it */
};

/* One execution of a function's body. */
struct Frame {
    const Function *function;
    Cfg cfg;
    const Frame *caller; /* NULL for the function that is checked */
    uint32_t number;
    uint64_t path;       /* names the calls that lead to it */
    bool is_tail_called; /* all the way up */
    Definition *arguments;
    const Block *block;
    Edges *pending;                /* for each block, the edges into its next visit */
    struct Execution **executions; /* for each instruction, the latest */
    Edges returns, unwinds;
    VEC(SymValue) returned; /* along each of `returns` */
    TermList allocas;
};

/* visit.c */
/* With no edges it is the first, or one that is never reached. */
void start_visit(Encoder *e, Edges edges);
void push_edge(Encoder *e, Edges *edges, Term condition);
void jump_if(Encoder *e, Term condition, const Value *block);
/* The rest of the visit runs only if `condition` holds. */
void go_on_if(Encoder *e, Term condition);
/* The same, where the run would otherwise end for good. */
void survive_if(Encoder *e, Term condition);
Definition *define(Encoder *e, const Instruction *inst, SymValue value);
SymValue use_in(Encoder *e, Visit *visit, const Value *value);
/* The same for one arm of a phi. */
SymValue passed_from(Encoder *e, Visit *visit, const Value *value);

/* control.c */
Edges take_pending(Encoder *e, const Block *block);
Term any_edge_taken(Encoder *e, const Edges *edges);
/* What the phi is in the visit in hand. */
SymValue encode_phi(Encoder *e, const Instruction *phi);
/* The instructions of a block, from this one on. */
void encode_steps(Encoder *e, const Instruction *first);
void encode_region(Encoder *e, const Region *region);
/* Runs the body on from the visit in hand, and leaves its exits in the frame. */
Frame *encode_frame(Encoder *e, const Function *function, SymValue *arguments, bool is_tail_called);
/* Starts the visit in which all the frame's returns meet, and gives the result. */
SymValue join_returns(Encoder *e, const Frame *frame);

/* lap.c: a cycle, by induction. */
void encode_loop(Encoder *e, const Region *region);
/* These come after each side's whole function. */
void finish_source_laps(Encoder *source);
void finish_target_laps(Encoder *e);

/* unwind.c */
/* Sends the exception in flight on from `inst`, to its pad or out of the frame. */
void unwind_if(Encoder *e, const Instruction *inst, Term condition);
SymValue encode_landingpad(Encoder *e, const Instruction *inst);
/* These are the pads of funclets, and the terminators that have to do with exceptions. */
SymValue encode_funclet_pad(Encoder *e, const Instruction *inst);
SymValue encode_unwinding_terminator(Encoder *e, const Instruction *inst);
Term type_selector(Encoder *e, SymLane type);

/* semantics/interpreter/outside.h: events and closed calls, which the outside world answers. */
#pragma once

#include "semantics/interpreter/content.h"
#include "semantics/interpreter/contract.h"
#include "semantics/interpreter/interpreter.h"

/* A callee that is neither modelled nor looked into. */
typedef struct {
    Contract contract;
    Str name;
    Lane address;  /* of an indirect call */
    bool is_known; /* an optimizer may know more of it than its attributes */
} Outsider;

/* Takes in the scenario's deeds. */
void outside_start(Machine *m);
/* True if the callee unwound, which ends the step. */
bool call_outside(Machine *m, const Outsider *outsider, const Content *arguments, Content *result);

/* An event of the current instruction that is no call, or is a modelled one. */
typedef struct {
    const Content *operands;
    uint32_t operand_count;
    Access other;      /* what the outside world may do to all that a callee could reach */
    bool is_atomic;    /* and not volatile, so that an optimizer may merge it with others */
    bool is_optional;  /* no other thread can see it */
    bool reads_memory; /* whatever its deed says that it loads */
    bool must_return;
} Event;

/* False if the run ends there. `*loaded` has no lanes unless the outside world gives the value. */
bool make_event(Machine *m, const Event *event, Content *loaded);
/* Casts doubt on the target's run if the source's module declares the callee in another way. */
void doubt_redeclared(Machine *m, const Function *callee);
/* Likewise where it breaks an attribute of an argument, on a call of a library function or an intrinsic that
 * is not modelled and that the source makes too: the function itself may need as much. */
void doubt_what_it_needs(Machine *m, const Outsider *outsider);

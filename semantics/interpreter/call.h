/* semantics/interpreter/call.h: finds a call's callee and kind, and applies its attributes to its values. */
#pragma once

#include "semantics/interpreter/content.h"
#include "semantics/interpreter/contract.h"

/* A call whose meaning is modelled, with its arguments. */
typedef struct {
    Contract contract;
    Intrinsic intrinsic;
    LibraryFunction library;
    Content *arguments;
} Call;

/* Gives the result, if there is one. */
typedef bool (*Model)(Machine *m, const Call *call, Content *result);

/* A call or an invoke. It ends its step, unless it enters a body: the return then does. */
void execute_call(Machine *m, const Instruction *inst);
/* Undefined behaviour if the call is noreturn. */
bool check_may_return(Machine *m, const Contract *contract);
bool receive_result(Machine *m, const Contract *contract, Content *result);
/* A scalar argument that must be well defined. */
bool take_defined(Machine *m, const Call *call, uint32_t index, Lane *lane);
/* The same for a number, which is UINT64_MAX if it is larger. */
bool take_size(Machine *m, const Call *call, uint32_t index, uint64_t *size);
/* A result of the call's integer type. */
Content number_result(Machine *m, const Call *call, int64_t number);

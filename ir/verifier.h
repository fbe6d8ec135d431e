/* ir/verifier.h: what the parts of the verifier share. The first error leaves by longjmp, so each check may
 * rely on those before it. */
#pragma once

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/limits.h"

#include <setjmp.h>

typedef struct {
    const Module *module;
    Diag *diag;
    jmp_buf on_error;
    Location where;  /* of what is being checked */
    Arena scratch;   /* for the module */
    Arena transient; /* for one function */
    IntMap checked_ranges;
    const Function *function;
    bool is_naked;
    Cfg cfg;
} Verifier;

/* verify.c */
_Noreturn void reject(Verifier *v, const char *format, ...) PRINTF_LIKE(2, 3);
/* The message's arguments are worked out only on failure. */
#define REQUIRE(v, condition, ...) ((condition) ? (void)0 : reject(v, __VA_ARGS__))
const char *type_text(Verifier *v, const Type *type);
const char *value_text(Verifier *v, const Value *value);
void require_same_type(Verifier *v, const char *what, const Type *actual, const Type *wanted);
bool is_all_zero(const Value *value);
/* Checks a constant and its parts, or those that metadata holds. Any other value passes. */
void verify_constant(Verifier *v, const Value *value);

/* verify_attribute.c. `call` is NULL for a function's own attributes. */
void verify_attrs(Verifier *v, const Function *function, const Instruction *call);
void verify_variable_attrs(Verifier *v, const Global *variable);

/* verify_body.c */
void verify_body(Verifier *v, const Function *function);

/* verify_instruction.c: also for a constant expression. */
void verify_instruction(Verifier *v, const Instruction *inst);

/* verify_call.c */
void verify_call(Verifier *v, const Instruction *inst);

/* verify_intrinsic.c */
void verify_intrinsic_call(Verifier *v, const Instruction *inst, const Function *callee);

/* verify_metadata.c */
void verify_attachments(Verifier *v, const Instruction *inst);
/* Checks the constants in a node, and in the nodes under it that have no number. */
void verify_metadata(Verifier *v, const Metadata *node);

/* verify_exception.c */
bool concerns_exceptions(Opcode opcode);
void verify_exceptions(Verifier *v);

static inline const Type *operand_type(const Instruction *inst, uint32_t index) {
    return inst_operand(inst, index)->type;
}
static inline bool has_integers(const Type *type) { return type_scalar(type)->kind == TYPE_INTEGER; }
static inline bool has_pointers(const Type *type) { return type_scalar(type)->kind == TYPE_POINTER; }
static inline bool has_floats(const Type *type) { return type_is_float(type_scalar(type)); }
/* Whether it may carry fast-math flags or nofpclass: floats, or an array or a literal struct of one such
 * type. */
bool is_made_of_floats(const Type *type);

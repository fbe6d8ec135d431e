/* semantics/interpreter/basis.h: which argument a pointer is based on, and what the attributes of the running
 * functions then allow. */
#pragma once

#include "semantics/interpreter/content.h"

/* The first function's argument N has the basis N + 1, on both sides. */
enum { NO_BASIS = 0 };
/* Of a pointer that inttoptr made. */
#define GUESSED_BASIS UINT32_MAX

/* One argument of one call of a function. */
typedef struct {
    const Argument *argument;
    uint32_t depth;  /* of its frame, from 0 */
    uint32_t parent; /* the basis that the pointer had before */
    bool is_active;  /* its function has not returned */
    bool is_noalias, is_nofree;
    Access access;
    Captures kept, returned;
    const Attr *initializes;
    ObjectId object;
    uint64_t offset;
    uint64_t entered_at;
} Basis;

extern const char provenance_doubt[];

/* Makes the top frame's argument the basis of the pointers that it holds. */
void basis_start(Machine *m, uint32_t index, Content *content);
/* The first active one among a basis and its parents, or NULL. */
const Basis *basis_active(const Machine *m, uint32_t basis);
#define FOR_EACH_BASIS(basis, m, first) \
    for (const Basis *(basis) = basis_active(m, first); (basis); (basis) = basis_active(m, (basis)->parent))
bool descends_from(const Machine *m, uint32_t basis, const Basis *ancestor);
bool is_guessed(const Machine *m, uint32_t basis);
bool is_noalias_based(const Machine *m, uint32_t basis);

/* What the attributes of the running functions and of their arguments let be done through the pointer. */
Access access_allowed(Machine *m, Lane pointer);
/* The same for memory that no object stands for. */
Access memory_allowed(const Machine *m, MemoryKind kind);
bool free_is_allowed(Machine *m, Lane pointer);
/* Whether a read of that byte gives poison, as its function has not written it yet. */
bool reads_as_poison(Machine *m, Lane pointer, Access allowed, uint64_t offset);
/* The innermost running function that has the attribute, or NULL. */
const Function *function_with(const Machine *m, AttrKind kind);

/* What a callee may keep of a pointer with this basis. */
Captures captures_allowed(const Machine *m, uint32_t basis);
/* Each is undefined behaviour if an argument's `captures` forbids it. */
bool check_stored(Machine *m, uint32_t basis, ObjectId destination);
bool check_returned(Machine *m, Content result);
bool check_address_taken(Machine *m, Lane pointer);

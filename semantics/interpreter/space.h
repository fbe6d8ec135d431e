/* semantics/interpreter/space.h: address spaces, each a window on one flat memory, and the scale of vectors.
 */
#pragma once

#include "semantics/interpreter/content.h"

/* A pointer of the space is its flat address less `first`. */
typedef struct {
    uint64_t first, last;
    uint32_t width;
} Window;

bool space_has_aperture(const Machine *m, uint32_t space);
Window space_window(const Machine *m, uint32_t space);
static inline bool window_holds(Window window, uint64_t address, uint64_t size) {
    return address >= window.first && address <= window.last && size <= window.last - address;
}
uint64_t flat_address(const Machine *m, Lane pointer);
/* Whether an access of AMDGPU's global memory lands in group or private memory. */
bool strays_into_aperture(const Machine *m, Lane pointer, uint64_t size);
/* The pointer of that space to a flat address. */
Lane pointer_in_space(const Machine *m, uint32_t space, uint64_t address, ObjectId object);
/* Tells the pointers of a value of that type which space they are of. */
void mark_spaces(Machine *m, const Type *type, Content content);
Lane kernel_space_cast(Use *use, const Lane *in);

uint32_t machine_vscale(Machine *m);
/* A size or an offset that the layout gives within the type, for this run's vscale. UINT64_MAX if it is
 * larger. */
uint64_t scaled_size(Machine *m, const Type *type, uint64_t size);
/* llvm.vscale. */
Lane rule_vscale(Use *use, uint32_t lane);

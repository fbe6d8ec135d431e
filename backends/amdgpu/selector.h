/* backends/amdgpu/selector.h: what the files that turn a kernel's IR into machine code share. */
#pragma once

#include "backends/amdgpu/numbers.h"
#include "backends/amdgpu/plan.h"

/* clang-format off */
#define GCN_INPUTS(X) /* name, words, its switch in the descriptor; in the order of their registers */ \
    X(SCRATCH, 4, "user_sgpr_private_segment_buffer") X(DISPATCH, 2, "user_sgpr_dispatch_ptr") \
    X(QUEUE, 2, "user_sgpr_queue_ptr") X(ARGUMENTS, 2, "user_sgpr_kernarg_segment_ptr") \
    X(DISPATCH_ID, 2, "user_sgpr_dispatch_id") X(FLAT_SCRATCH, 2, "user_sgpr_flat_scratch_init") \
    X(GROUP_X, 1, "system_sgpr_workgroup_id_x") X(GROUP_Y, 1, "system_sgpr_workgroup_id_y") \
    X(GROUP_Z, 1, "system_sgpr_workgroup_id_z") \
    X(WAVE_OFFSET, 1, "system_sgpr_private_segment_wavefront_offset") \
    X(ITEM_X, 1, NULL) X(ITEM_Y, 1, NULL) X(ITEM_Z, 1, NULL)
#define AS_INPUT(name, words, directive) INPUT_##name,
typedef enum { GCN_INPUTS(AS_INPUT) INPUT_COUNT } GcnInput;
#undef AS_INPUT
/* clang-format on */

/* A value of any type, as the row of its scalars. */
typedef VEC(Number) Numbers;

/* Where a scalar lies in memory, in bits. */
typedef struct {
    uint64_t offset;
    uint32_t width;
} Leaf;
typedef VEC(Leaf) Leaves;

typedef struct {
    uint64_t offset, size, align;
} ArgumentPlace;

typedef struct {
    GcnCode code;
    Plan plan;
    const Function *source; /* as the module has it; the plan has it flattened */
    const Layout *layout;
    Diag *diag;
    uint32_t version; /* of the code object */
    bool is_plain, has_failed;
    Location where;    /* of what is being lowered */
    Numbers *values;   /* by value */
    Numbers *incoming; /* by phi: the registers that its predecessors fill */
    Word *masks;       /* by station: its parked lanes */
    Word inputs[INPUT_COUNT];
    bool is_enabled[INPUT_COUNT];
    ArgumentPlace *arguments;
    uint64_t explicit_bytes, argument_align, group_bytes, private_bytes;
    IntMap group_offsets; /* from a variable's index to one more than its offset */
    bool has_private_objects, uses_hidden_arguments, uses_flat, uses_lds, uses_scratch;
    Text hints;
} GcnSelector;

/* ---- values.c ---- */

/* Keeps the first error. Selection goes on with zeros to the end of the instruction. */
void gcn_refuse(GcnSelector *s, const char *format, ...) PRINTF_LIKE(2, 3);
/* None after an error. */
Leaves gcn_leaves(GcnSelector *s, const Type *type);
Numbers gcn_zeros(GcnSelector *s, const Type *type);
Numbers gcn_single(GcnSelector *s, Number number);
Numbers gcn_value(GcnSelector *s, const Value *value);
Number gcn_operand(GcnSelector *s, const Instruction *inst, uint32_t index);
/* Moves it to the bank that the plan chose. */
void gcn_define(GcnSelector *s, const Value *value, Numbers numbers);
/* Between a value and its bytes in memory, four to a word. */
Word *gcn_pack(GcnSelector *s, const Type *type, Numbers numbers);
Numbers gcn_unpack(GcnSelector *s, const Type *type, const Word *words, uint32_t skipped_bytes);

/* ---- select.c, calls.c and control.c ---- */

/* Any instruction but a phi or a terminator, or a constant expression. */
Numbers gcn_lower(GcnSelector *s, const Instruction *inst);
/* Applies an instruction on scalars to each lane of its operands. */
Numbers gcn_lower_lanes(GcnSelector *s, const Instruction *inst);
Numbers gcn_lower_call(GcnSelector *s, const Instruction *call);
void gcn_lower_stations(GcnSelector *s);

/* ---- addresses.c ---- */

/* Gives allocas and LDS variables their places. */
void gcn_place_objects(GcnSelector *s);
Number gcn_address_of(GcnSelector *s, const Global *global);
Number gcn_element_address(GcnSelector *s, const Instruction *gep, const Number *operands);
Number gcn_cast_space(GcnSelector *s, Number pointer, uint32_t from, uint32_t to);
/* The high word of flat addresses in group or private memory. */
Word gcn_aperture(GcnSelector *s, GcnSpace space);

/* ---- memory.c and atomics.c ---- */

typedef struct {
    Number address;
    uint32_t space;
    uint64_t align;
    bool is_volatile, bypasses_cache;
} AccessPlace;

/* One instruction. Its `stem` follows the prefix for the address space. */
void gcn_emit_access(GcnSelector *s, AccessPlace place, uint32_t offset, const char *stem, Word result,
                     Words data);
Word *gcn_load_bytes(GcnSelector *s, AccessPlace place, uint32_t bytes);
void gcn_store_bytes(GcnSelector *s, AccessPlace place, const Word *words, uint32_t bytes);
/* An atomicrmw or a cmpxchg, without its ordering. */
Numbers gcn_lower_update(GcnSelector *s, const Instruction *inst, AccessPlace place, uint32_t bytes);
Word *gcn_scalar_load(GcnSelector *s, Number address, uint64_t offset, uint32_t count);
/* A load, a store, an atomicrmw, a cmpxchg or a fence. */
Numbers gcn_lower_access(GcnSelector *s, const Instruction *inst);
/* A memcpy, a memmove or a memset. */
void gcn_lower_bulk(GcnSelector *s, const Instruction *call);

/* ---- launch.c ---- */

/* Makes the inputs, and loads the arguments. */
void gcn_enter(GcnSelector *s);
uint64_t gcn_hidden_offset(const GcnSelector *s);
/* Puts first what the accesses need set up, drops dead code, and asks for the inputs that are still read. */
void gcn_finish_entry(GcnSelector *s);

/* ---- descriptor.c ---- */

/* Empty if absent. */
Str gcn_attribute(const Function *function, Str key);
/* As the descriptor has it: 0 flushes, and 3 keeps. */
uint32_t gcn_denormal_mode(const Function *function, bool is_of_float);
uint32_t gcn_largest_group(const Function *function);
void gcn_print_descriptor(const GcnSelector *s, const char *symbol, Text *out);
void gcn_print_metadata(const GcnSelector *s, Text *out);

/* ---- data.c ---- */

bool gcn_emit_data(const Module *module, Text *out, Diag *diag);

/* Which values all lanes share. Results of float arithmetic count as divergent, since only the vector unit
 * computes them. */
#include "backends/amdgpu/plan.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/pointer.h"

Str gcn_target_intrinsic(const Instruction *inst) {
    Str prefix = STR("llvm.amdgcn."), name = inst_intrinsic(inst) ? call_callee(inst)->name : (Str){0};
    return str_starts_with(name, prefix) ? str_after(name, prefix.size) : (Str){0};
}

bool gcn_is_in_launch_data(const Layout *layout, const Value *pointer, uint64_t *offset) {
    *offset = 0;
    for (const Instruction *gep; (gep = as_gep(pointer)); pointer = inst_operand(gep, 0)) {
        const Type *type = gep->element_type;
        for (uint32_t i = 1; i < gep->operands.count; i++) {
            if (inst_operand(gep, i)->kind != VALUE_INTEGER) return false;
            uint64_t index = (uint64_t)bits_to_i64(as_constant(inst_operand(gep, i))->bits);
            const Type *part = i > 1 ? type_part(type, index) : type;
            *offset += i > 1 && type->kind == TYPE_STRUCT ? layout_field_offset(layout, type, (uint32_t)index)
                                                          : index * layout_alloc_size(layout, part);
            type = part;
        }
    }
    return as_instruction(pointer) && gcn_target_intrinsic(as_instruction(pointer)).size &&
           pointer->type->address_space == SPACE_CONSTANT;
}

/* The scalar cache does not see stores, and reads whole aligned words. */
static bool suits_scalar_load(const Plan *plan, const Instruction *load) {
    const Layout *layout = &plan->function->global.module->layout;
    Value *pointer = accessed_pointer(load);
    uint32_t space = pointer->type->address_space;
    uint64_t offset;
    if (!is_plain_access(load)) return false;
    if (gcn_is_in_launch_data(layout, pointer, &offset)) return true;
    if (load->align < 4 || layout_store_size(layout, load->value.type) % 4) return false;
    if (space != SPACE_GLOBAL) return space == SPACE_CONSTANT || space == SPACE_CONSTANT_32;
    const Value *object = object_of(pointer);
    return !plan->changes_global_memory ||
           (object->kind == VALUE_VARIABLE && as_global(object)->is_constant) ||
           (parameter_attr(object, ATTR_NOALIAS) && parameter_attr(object, ATTR_READONLY));
}

static bool changes_global_memory(const Instruction *inst) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    bool is_bulk = intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE;
    if (inst->ordering != ORDERING_NOT_ATOMIC) return true;
    return (is_bulk || inst->opcode == OP_STORE) &&
           accessed_pointer(inst)->type->address_space <= SPACE_GLOBAL;
}

static bool diverges_by_nature(const Plan *plan, const Instruction *inst) {
    Opcode opcode = inst->opcode;
    if (opcode == OP_LOAD) return !suits_scalar_load(plan, inst);
    return opcode == OP_ATOMICRMW || opcode == OP_CMPXCHG || opcode == OP_FCMP ||
           op_info[opcode].form == FORM_FLOAT || (opcode >= OP_FPTRUNC && opcode <= OP_SITOFP) ||
           intrinsic_is_of_floats(inst_intrinsic(inst)) ||
           str_starts_with(gcn_target_intrinsic(inst), STR("workitem."));
}

static bool leaves_uneven_loop(const Plan *plan, uint32_t from, uint32_t to) {
    for (const StationLoop *loop = plan->stations.items[from].loop; loop && !loop_has_station(loop, to);
         loop = loop->parent)
        if (loop->is_left_unevenly) return true;
    return false;
}

static bool merges_lanes(const Plan *plan, uint32_t index) {
    const Station *station = &plan->stations.items[index];
    return station->arrivals > 1 && stations_have(station->parked, index);
}

static bool mark(bool *fact) {
    bool is_new = !*fact;
    *fact = true;
    return is_new;
}

/* True if anything new was found. */
static bool spread(Plan *plan, const Instruction *inst, uint32_t index) {
    const StationLoop *loop = plan->stations.items[index].loop;
    bool is_phi = inst->opcode == OP_PHI, has_news = false;
    bool diverges = is_phi && (merges_lanes(plan, index) ||
                               (loop && loop->first == index && merges_lanes(plan, loop->latch)));
    for (uint32_t i = 0; i < inst->operands.count; i += is_phi ? 2 : 1) {
        const Value *value = inst_operand(inst, i);
        uint32_t reader = is_phi ? plan->station_of[inst_operand(inst, i + 1)->index] : index;
        if (reader == UINT32_MAX) continue;
        diverges |= is_phi && leaves_uneven_loop(plan, reader, index);
        if (value->kind > VALUE_INSTRUCTION) continue;
        const Instruction *source = as_instruction(value);
        if (source && source->opcode != OP_ALLOCA &&
            leaves_uneven_loop(plan, plan->station_of[source->block->value.index], reader)) {
            plan->outlives_lap[value->index] = true;
            has_news |= mark(&plan->is_divergent[value->index]);
        }
        plan->is_used[value->index] = true;
        diverges |= plan->is_divergent[value->index];
    }
    return (diverges && mark(&plan->is_divergent[inst->value.index])) || has_news;
}

void gcn_find_divergence(Plan *plan, bool is_plain) {
    const Function *function = plan->function;
    plan->is_divergent = NEW_ARRAY(plan->arena, bool, function->value_count);
    plan->outlives_lap = NEW_ARRAY(plan->arena, bool, function->value_count);
    plan->is_used = NEW_ARRAY(plan->arena, bool, function->value_count);
    memset(plan->is_divergent, is_plain, function->value_count);
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) plan->changes_global_memory |= changes_global_memory(inst);
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            plan->is_divergent[inst->value.index] |= diverges_by_nature(plan, inst);
    for (bool has_news = true; has_news;) {
        has_news = false;
        for (uint32_t index = 0; index < plan->stations.count; index++)
            if (plan->stations.items[index].block)
                FOR_EACH_INSTRUCTION (inst, plan->stations.items[index].block)
                    has_news |= spread(plan, inst, index);
        if (!has_news) has_news = gcn_trace_parking(plan);
    }
}

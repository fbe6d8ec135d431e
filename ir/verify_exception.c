/* Landing pads and funclets: where they stand, how they nest, and which edges lead to them. */
#include "ir/verifier.h"

/* Indexed by a pad's `value.index`. */
typedef struct {
    bool is_left;                   /* by an exception, on some edge */
    const Instruction *destination; /* of all such edges; NULL for the caller */
    const Instruction *reached_from;
} PadFacts;

typedef struct {
    const Instruction **pad_of_block; /* NULL for a plain block */
    PadFacts *pads;
    const Type *exception_type;
} Handlers;

static bool is_pad(Opcode opcode) {
    return opcode == OP_LANDINGPAD || opcode == OP_CATCHSWITCH || opcode == OP_CATCHPAD ||
           opcode == OP_CLEANUPPAD;
}

bool concerns_exceptions(Opcode opcode) {
    return is_pad(opcode) || opcode == OP_INVOKE || opcode == OP_RESUME || opcode == OP_CATCHRET ||
           opcode == OP_CLEANUPRET;
}

/* The pad that an instruction is within or leaves. NULL for `none`. */
static const Instruction *linked_pad(const Instruction *inst) {
    return as_instruction(inst_operand(inst, 0));
}

static void verify_link(Verifier *v, const Instruction *inst) {
    const Instruction *pad = linked_pad(inst);
    Opcode wanted = inst->opcode == OP_CATCHPAD   ? OP_CATCHSWITCH
                    : inst->opcode == OP_CATCHRET ? OP_CATCHPAD
                                                  : OP_CLEANUPPAD;
    const char *opcode = op_info[inst->opcode].spelling;
    if (inst->opcode == OP_CATCHSWITCH || inst->opcode == OP_CLEANUPPAD)
        REQUIRE(v,
                pad ? pad->opcode == OP_CATCHPAD || pad->opcode == OP_CLEANUPPAD
                    : inst_operand(inst, 0)->kind == VALUE_ZERO,
                "a %s must be within none, a catchpad or a cleanuppad", opcode);
    else
        REQUIRE(v, pad && pad->opcode == wanted, "a %s needs the token of a %s", opcode,
                op_info[wanted].spelling);
}

/* Dominance rules such a cycle out only in blocks that can be reached. */
static void verify_nesting(Verifier *v, const Instruction *pad) {
    for (uint32_t depth = 0; pad && pad->opcode == OP_CLEANUPPAD; pad = linked_pad(pad))
        REQUIRE(v, ++depth <= MAX_NESTING, "pads are nested in a cycle, or past the limit of %d levels",
                MAX_NESTING);
}

static void verify_token_uses(Verifier *v, const Instruction *inst) {
    Opcode opcode = inst->opcode;
    if (opcode == OP_CALL || opcode == OP_INVOKE || opcode == OP_CATCHSWITCH || opcode == OP_CLEANUPPAD ||
        opcode == OP_CATCHRET || opcode == OP_CLEANUPRET)
        return;
    FOR_EACH (operand, &inst->operands) {
        const Instruction *pad = as_instruction(*operand);
        REQUIRE(v, !pad || (pad->opcode != OP_CATCHPAD && pad->opcode != OP_CLEANUPPAD),
                "'%s' cannot use the token of a %s", op_info[opcode].spelling, op_info[pad->opcode].spelling);
    }
}

static void verify_filters(Verifier *v, const Instruction *inst) {
    FOR_EACH (clause, &inst->operands) {
        const Type *type = (*clause)->type;
        bool is_list = (*clause)->kind == VALUE_AGGREGATE && type->kind == TYPE_ARRAY &&
                       type->element->kind != TYPE_INTEGER && !type_is_float(type->element);
        REQUIRE(v, type->kind != TYPE_ARRAY || is_list || is_all_zero(*clause),
                "a filter must list its types, or be zeroinitializer");
    }
}

static void verify_placement(Verifier *v, Handlers *handlers, const Instruction *inst) {
    const char *opcode = op_info[inst->opcode].spelling;
    REQUIRE(v, v->function->personality, "a function with '%s' needs a personality", opcode);
    if (is_pad(inst->opcode)) {
        REQUIRE(v, !inst->previous || inst->previous->opcode == OP_PHI,
                "only phis may come before a %s in its block", opcode);
        REQUIRE(v, inst->block->value.index, "the entry block cannot hold a %s", opcode);
        handlers->pad_of_block[inst->block->value.index] = inst;
    }
    if (inst->opcode == OP_LANDINGPAD || inst->opcode == OP_RESUME) {
        const Type *type = inst->opcode == OP_RESUME ? operand_type(inst, 0) : inst->value.type;
        if (handlers->exception_type) require_same_type(v, "this exception", type, handlers->exception_type);
        handlers->exception_type = type;
        REQUIRE(v, inst->operands.count || inst->flags & FLAG_CLEANUP,
                "a landingpad needs a clause or 'cleanup'");
        if (inst->opcode == OP_LANDINGPAD) verify_filters(v, inst);
    } else {
        verify_link(v, inst);
        verify_nesting(v, inst);
    }
}

/* The innermost pad that an exception from this terminator leaves. NULL if there is none. */
static const Instruction *pad_unwound_by(const Instruction *terminator) {
    if (terminator->opcode == OP_CATCHSWITCH) return terminator;
    if (terminator->opcode == OP_CLEANUPRET) return linked_pad(terminator);
    FOR_EACH (bundle, &terminator->call->bundles)
        if (str_equal(bundle->tag, STR("funclet")))
            return as_instruction(inst_operand(terminator, bundle->first));
    return NULL;
}

/* An exception leaves pads from the inside out, and then enters `destination` and no other. */
static void verify_unwinding(Verifier *v, Handlers *handlers, const Instruction *terminator,
                             const Instruction *destination) {
    const Instruction *pad = pad_unwound_by(terminator),
                      *outer = destination ? linked_pad(destination) : NULL;
    REQUIRE(v, terminator->opcode != OP_CLEANUPRET || pad != outer, "a cleanupret must leave its cleanuppad");
    for (uint32_t depth = 0; pad != outer; pad = linked_pad(pad)) {
        REQUIRE(v, pad, "an unwind edge can enter only one pad");
        REQUIRE(v, pad != destination, "a pad cannot handle its own exceptions");
        REQUIRE(v, ++depth <= MAX_NESTING, "pads are nested in a cycle, or past the limit of %d levels",
                MAX_NESTING);
        PadFacts *facts = &handlers->pads[pad->value.index];
        REQUIRE(v, !facts->is_left || facts->destination == destination,
                "exceptions that leave %s must all go to one place", value_text(v, &pad->value));
        facts->is_left = true;
        facts->destination = destination;
        /* A catchswitch cannot say that it never unwinds, so "to caller" binds no pad around it. */
        if (pad == terminator && !destination) return;
    }
}

static void verify_edges(Verifier *v, Handlers *handlers, const Instruction *terminator) {
    Opcode opcode = terminator->opcode;
    const Blocks *successors = &v->cfg.successors[terminator->block->value.index];
    bool unwinds = opcode == OP_INVOKE || opcode == OP_CATCHSWITCH || opcode == OP_CLEANUPRET;
    uint32_t plain_count = successors->count - (unwinds && !terminator->unwinds_to_caller);
    REQUIRE(v, opcode != OP_CATCHSWITCH || plain_count, "a catchswitch needs a handler");
    for (uint32_t i = 0; i < plain_count; i++) {
        const Value *block = &successors->items[i]->value;
        const Instruction *pad = handlers->pad_of_block[block->index];
        if (opcode == OP_CATCHSWITCH)
            REQUIRE(v, pad && pad->opcode == OP_CATCHPAD && linked_pad(pad) == terminator,
                    "%s must start with a catchpad within this catchswitch", value_text(v, block));
        else
            REQUIRE(v, !pad, "%s starts with a %s, so only an exception can lead there", value_text(v, block),
                    op_info[pad->opcode].spelling);
    }
    if (!unwinds) return;
    const Instruction *destination = NULL;
    if (!terminator->unwinds_to_caller) {
        const Value *block = &successors->items[plain_count]->value;
        destination = handlers->pad_of_block[block->index];
        REQUIRE(v,
                destination && destination->opcode != OP_CATCHPAD &&
                    (opcode == OP_INVOKE || destination->opcode != OP_LANDINGPAD),
                "%s must start with %sa catchswitch or a cleanuppad", value_text(v, block),
                opcode == OP_INVOKE ? "a landingpad, " : "");
        if (destination->opcode == OP_LANDINGPAD) return;
    }
    verify_unwinding(v, handlers, terminator, destination);
}

static void verify_no_cycle(Verifier *v, PadFacts *pads, const Instruction *start) {
    const Instruction *pad = start;
    for (; pad && !pads[pad->value.index].reached_from; pad = pads[pad->value.index].destination)
        pads[pad->value.index].reached_from = start;
    v->where = start->value.where;
    REQUIRE(v, !pad || pads[pad->value.index].reached_from != start,
            "pads cannot handle each other's exceptions");
}

void verify_exceptions(Verifier *v) {
    const Function *function = v->function;
    Handlers handlers = {.pad_of_block =
                             NEW_ARRAY(&v->transient, const Instruction *, function->blocks.count),
                         .pads = NEW_ARRAY(&v->transient, PadFacts, function->value_count)};
    FOR_EACH (block, &function->blocks) {
        FOR_EACH_INSTRUCTION (inst, *block) {
            v->where = inst->value.where;
            if (inst->opcode != OP_INVOKE && concerns_exceptions(inst->opcode))
                verify_placement(v, &handlers, inst);
            verify_token_uses(v, inst);
        }
    }
    FOR_EACH (block, &function->blocks) {
        v->where = (*block)->last->value.where;
        verify_edges(v, &handlers, (*block)->last);
    }
    for (uint32_t i = 0; i < function->blocks.count; i++)
        if (handlers.pad_of_block[i]) verify_no_cycle(v, handlers.pads, handlers.pad_of_block[i]);
}

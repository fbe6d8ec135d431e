#include "semantics/structure/identical.h"

#include "semantics/structure/annotation.h"
#include "semantics/structure/mention.h"
#include "semantics/structure/opening.h"
#include "semantics/structure/spelling.h"

enum { MAX_DEPTH = 256 };

static const Flags droppable_flags = FLAG_INBOUNDS | FLAG_NUSW | FLAGS_WRAP | FLAG_EXACT | FLAG_DISJOINT |
                                     FLAG_NNEG | FLAG_SAMESIGN | FLAGS_FAST_MATH | FLAG_TAIL;

typedef struct {
    const Value *source, *target;
} Pair;

struct Matcher {
    Arena arena;
    const Function *source, *target;
    IntMap partner_of_source, partner_of_target; /* of local values and metadata nodes, by address */
    IntMap seen_globals;
    StrMap equal_nodes;
    VEC(Pair) blocks, globals, phis; /* met so far, and each compared in its turn */
    uint32_t depth;
    bool has_defined_callee, is_spoilt;
    bool wants_only_addresses; /* of functions */
    bool leaves_bodies;        /* to the caller */
};

typedef enum { PAIRING_NEW, PAIRING_KNOWN, PAIRING_CLASH } Pairing;

static Pairing pair_up(Matcher *m, const void *source, const void *target) {
    uint64_t a = (uintptr_t)source, b = (uintptr_t)target, partner = intmap_get(&m->partner_of_source, a);
    if (partner) return partner == b ? PAIRING_KNOWN : PAIRING_CLASH;
    if (intmap_get(&m->partner_of_target, b)) return PAIRING_CLASH;
    intmap_put(&m->arena, &m->partner_of_source, a, b);
    intmap_put(&m->arena, &m->partner_of_target, b, a);
    return PAIRING_NEW;
}

static bool same_value(Matcher *m, const Value *a, const Value *b);

/* LLVM merges equal nodes, unless they are distinct or name themselves. */
static bool has_identity(const Metadata *node) {
    return node->is_distinct || (node->fields.count && node->fields.items[0].node == node);
}

static Pairing pair_nodes(Matcher *m, const Metadata *a, const Metadata *b) {
    if (has_identity(a)) return pair_up(m, a, b);
    const Metadata *const pair[] = {a, b};
    if (strmap_get(&m->equal_nodes, (Str){(const char *)pair, sizeof pair})) return PAIRING_KNOWN;
    strmap_put(&m->arena, &m->equal_nodes, str_copy(&m->arena, (Str){(const char *)pair, sizeof pair}), m);
    return PAIRING_NEW;
}

static bool same_metadata(Matcher *m, const Metadata *a, const Metadata *b) {
    if (!a || !b) return a == b;
    if (a->kind != b->kind || has_identity(a) != has_identity(b) || !str_equal(a->text, b->text))
        return false;
    if (a->kind == METADATA_VALUE) return same_value(m, a->value, b->value);
    if (a->fields.count != b->fields.count || m->depth >= MAX_DEPTH) return false;
    if (a->kind == METADATA_STRING || a->kind == METADATA_LITERAL) return true;
    Pairing pairing = pair_nodes(m, a, b);
    bool same = pairing != PAIRING_CLASH;
    m->depth++;
    for (uint32_t i = 0; same && pairing == PAIRING_NEW && i < a->fields.count; i++)
        same = str_equal(a->fields.items[i].label, b->fields.items[i].label) &&
               same_metadata(m, a->fields.items[i].node, b->fields.items[i].node);
    m->depth--;
    /* The nodes were paired on trust, which a later question must not inherit. */
    if (!same) m->equal_nodes = (StrMap){0};
    m->is_spoilt |= !same && has_identity(a);
    return same;
}

static bool attachments_follow(Matcher *m, const Attachments *source, const Attachments *target) {
    FOR_EACH (kept, target) {
        Role role = attachment_role(kept);
        const Metadata *original = attachments_find(source, kept->kind);
        if (role == ROLE_HINT) continue;
        bool only_makes_progress = role == ROLE_PROGRESS_PROMISE;
        if (only_makes_progress ? !loop_property(original, STR("llvm.loop.mustprogress"))
                                : !same_metadata(m, original, kept->node))
            return false;
    }
    FOR_EACH (original, source) {
        Role role = attachment_role(original);
        if (role != ROLE_HINT && !role_is_promise(role) && !attachments_find(target, original->kind))
            return false;
    }
    return true;
}

bool has_alike(const AttrSet *set, const Attr *attr) {
    const Attr *other =
        attr->kind == ATTR_STRING ? attrs_find_string(set, attr->key) : attrs_find(set, attr->kind);
    return other && attrs_match(attr, other);
}

const Attr *changed_setting(const AttrSet *source, const AttrSet *target, Role role) {
    FOR_EACH (attr, source)
        if (attr_role(attr) == role && !has_alike(target, attr)) return attr;
    FOR_EACH (attr, target)
        if (attr_role(attr) == role && !has_alike(source, attr)) return attr;
    return NULL;
}

/* Without an `align`, each of these implies that of its type. */
static bool is_passed_in_memory(const AttrSet *set) {
    return attrs_have(set, ATTR_BYVAL) || attrs_have(set, ATTR_SRET) || attrs_have(set, ATTR_BYREF) ||
           attrs_have(set, ATTR_PREALLOCATED);
}

/* What a function promises of itself, as opposed to what it asks of its callers. */
static bool is_earned_by_body(const Attr *attr) {
    static const AttrKind kinds[] = {ATTR_MEMORY,    ATTR_NOUNWIND,   ATTR_NOFREE,       ATTR_NOSYNC,
                                     ATTR_NORECURSE, ATTR_WILLRETURN, ATTR_MUSTPROGRESS, ATTR_NORETURN,
                                     ATTR_CAPTURES,  ATTR_READONLY,   ATTR_READNONE,     ATTR_WRITEONLY,
                                     ATTR_RETURNED,  ATTR_INITIALIZES};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (attr->kind == kinds[i]) return true;
    return false;
}

/* Which attributes of the target need no like in the source. */
typedef enum { GAINS_NOTHING, GAINS_WHAT_ITS_BODY_EARNS, GAINS_ANY_PROMISE } Gain;

static bool attrs_follow_with(const AttrSet *source, const AttrSet *target, Gain gain) {
    FOR_EACH (attr, target) {
        Role role = attr_role(attr);
        bool may_come = role == ROLE_HINT || (gain == GAINS_ANY_PROMISE && role_is_promise(role)) ||
                        (gain == GAINS_WHAT_ITS_BODY_EARNS && is_earned_by_body(attr));
        if (!may_come && !has_alike(source, attr)) return false;
    }
    FOR_EACH (attr, source) {
        Role role = attr_role(attr);
        bool sets_the_abi = attr->kind == ATTR_ALIGN && is_passed_in_memory(source);
        /* A call that loses `speculatable` may be one that nothing else allows. */
        bool may_go =
            role == ROLE_HINT || (role_is_promise(role) && !sets_the_abi && attr->kind != ATTR_SPECULATABLE);
        if (!may_go && !has_alike(target, attr)) return false;
    }
    return true;
}

static bool attrs_follow(const AttrSet *source, const AttrSet *target) {
    return attrs_follow_with(source, target, GAINS_NOTHING);
}

/* The walk lets a function and all its calls change their convention together. */
static bool convention_follows(const Matcher *m, Str before, Str after, const Function *target) {
    return str_equal(before, after) || (m->leaves_bodies && target && keeps_its_convention_to_itself(target));
}

/* A callee that is refined keeps the promises that it gains, since its own check has to earn them. */
static bool same_signature(const Matcher *m, const Function *a, const Function *b, bool is_refined) {
    Gain gain = is_refined ? GAINS_WHAT_ITS_BODY_EARNS : GAINS_NOTHING;
    if (!types_match(a->global.value_type, b->global.value_type) ||
        !convention_follows(m, a->convention, b->convention, b) ||
        !attrs_follow_with(&a->global.attrs, &b->global.attrs, gain) ||
        !attrs_follow_with(&a->result_attrs, &b->result_attrs,
                           is_refined ? GAINS_ANY_PROMISE : GAINS_NOTHING))
        return false;
    for (uint32_t i = 0; i < a->arguments.count; i++)
        if (!attrs_follow_with(&a->arguments.items[i]->attrs, &b->arguments.items[i]->attrs, gain))
            return false;
    return true;
}

static bool same_optional(Matcher *m, const Value *a, const Value *b) {
    return a && b ? same_value(m, a, b) : a == b;
}

static bool same_global(Matcher *m, const Global *a, const Global *b) {
    if (a->is_thread_local != b->is_thread_local ||
        (a->linkage == LINKAGE_EXTERN_WEAK) != (b->linkage == LINKAGE_EXTERN_WEAK))
        return false;
    if (a->value.kind == VALUE_FUNCTION) {
        const Function *first = as_function(&a->value), *second = as_function(&b->value);
        if (global_is_local(a) && !function_is_defined(second)) return false;
        if (m->wants_only_addresses) return true;
        bool is_itself = first == m->source && second == m->target;
        m->has_defined_callee |= !is_itself && (function_is_defined(first) || function_is_defined(second));
        return same_signature(m, first, second,
                              m->leaves_bodies && !is_itself && body_is_final(first) &&
                                  body_is_final(second));
    }
    /* Only a definition can give more alignment than it had. */
    bool stays_aligned =
        a->align == b->align || (a->align && b->align > a->align && global_has_final_initializer(b));
    return stays_aligned && types_match(a->value_type, b->value_type) && a->is_constant == b->is_constant &&
           global_has_final_initializer(a) == global_has_final_initializer(b) &&
           same_optional(m, a->initializer, b->initializer) &&
           attachments_follow(m, &a->metadata, &b->metadata);
}

static bool meet_global(Matcher *m, const Value *a, const Value *b) {
    if (a == b) return true;
    if (!a || !b || !str_equal(a->name, b->name) || a->is_numbered != b->is_numbered) return false;
    if (intmap_get(&m->seen_globals, a->index)) return true;
    intmap_put(&m->arena, &m->seen_globals, a->index, true);
    VEC_PUSH(&m->arena, &m->globals, (Pair){a, b});
    return true;
}

static bool meet_block(Matcher *m, const Value *a, const Value *b) {
    Pairing pairing = pair_up(m, a, b);
    if (pairing == PAIRING_NEW) VEC_PUSH(&m->arena, &m->blocks, (Pair){a, b});
    return pairing != PAIRING_CLASH;
}

static bool same_call_site(const Matcher *m, const CallSite *a, const CallSite *b, const Function *callee) {
    if (!types_match(a->function_type, b->function_type) ||
        !convention_follows(m, a->convention, b->convention, callee) ||
        a->argument_count != b->argument_count || a->bundles.count != b->bundles.count ||
        !attrs_follow(&a->attrs, &b->attrs) || !attrs_follow(&a->result_attrs, &b->result_attrs))
        return false;
    for (uint32_t i = 0; i < a->argument_count; i++)
        if (!attrs_follow(&a->argument_attrs[i], &b->argument_attrs[i])) return false;
    for (uint32_t i = 0; i < a->bundles.count; i++) {
        const Bundle *first = &a->bundles.items[i], *second = &b->bundles.items[i];
        if (!str_equal(first->tag, second->tag) || first->count != second->count) return false;
    }
    return true;
}

static bool same_range(const Range *a, const Range *b) {
    return a && b ? bits_equal(a->low, b->low) && bits_equal(a->high, b->high) : a == b;
}

static bool same_operation(const Matcher *m, const Instruction *a, const Instruction *b) {
    if (a->opcode != b->opcode || (b->flags & ~a->flags) || (a->flags & ~b->flags & ~droppable_flags) ||
        a->predicate != b->predicate || a->rmw_operation != b->rmw_operation || a->ordering != b->ordering ||
        a->failure_ordering != b->failure_ordering || a->unwinds_to_caller != b->unwinds_to_caller ||
        a->align != b->align || a->indices.count != b->indices.count ||
        !str_equal(a->sync_scope, b->sync_scope) || !same_range(a->in_range, b->in_range) ||
        !types_match(a->value.type, b->value.type))
        return false;
    for (uint32_t i = 0; i < a->indices.count; i++)
        if (a->indices.items[i] != b->indices.items[i]) return false;
    return (!a->element_type || types_match(a->element_type, b->element_type)) &&
           (!a->call || same_call_site(m, a->call, b->call, as_function(call_callee(b))));
}

static bool same_instruction(Matcher *m, const Instruction *a, const Instruction *b) {
    if (!same_operation(m, a, b) || !attachments_follow(m, &a->metadata, &b->metadata)) return false;
    if (a->opcode == OP_PHI) {
        VEC_PUSH(&m->arena, &m->phis, (Pair){&a->value, &b->value});
        return true;
    }
    if (a->operands.count != b->operands.count) return false;
    for (uint32_t i = 0; i < a->operands.count; i++) {
        const Value *first = inst_operand(a, i), *second = inst_operand(b, i);
        bool recurses = a->call && i == a->call->argument_count && as_function(first) == m->source &&
                        as_function(second) == m->target;
        if (!(recurses && m->source) && !same_value(m, first, second)) return false;
    }
    return true;
}

/* Another function's blocks are not paired here, so they go by name. */
static bool same_block_address(Matcher *m, const Constant *a, const Constant *b) {
    const Value *block = a->parts.items[1], *other = b->parts.items[1];
    if (!m->leaves_bodies && as_function(a->parts.items[0]) == m->source &&
        as_function(b->parts.items[0]) == m->target)
        return meet_block(m, block, other);
    return meet_global(m, a->parts.items[0], b->parts.items[0]) && str_equal(block->name, other->name);
}

static bool same_constant(Matcher *m, const Constant *a, const Constant *b) {
    switch (a->value.kind) {
    case VALUE_INTEGER:
    case VALUE_FLOAT: return bits_equal(a->bits, b->bits);
    case VALUE_STRING: return str_equal(a->text, b->text);
    case VALUE_EXPRESSION: return same_instruction(m, a->expression, b->expression);
    case VALUE_BLOCK_ADDRESS: return same_block_address(m, a, b);
    default: break;
    }
    if (a->parts.count != b->parts.count) return false;
    for (uint32_t i = 0; i < a->parts.count; i++)
        if (!same_value(m, a->parts.items[i], b->parts.items[i])) return false;
    return true;
}

static bool same_assembly(const InlineAsm *a, const InlineAsm *b) {
    return str_equal(a->code, b->code) && str_equal(a->constraints, b->constraints) &&
           a->has_side_effects == b->has_side_effects && a->aligns_stack == b->aligns_stack &&
           a->is_intel_dialect == b->is_intel_dialect && a->may_unwind == b->may_unwind;
}

static bool same_value(Matcher *m, const Value *a, const Value *b) {
    if (!types_match(a->type, b->type)) return false;
    if (a->kind != b->kind) return spell_one_constant(a, b);
    switch (a->kind) {
    case VALUE_ARGUMENT: return a->index == b->index;
    case VALUE_INSTRUCTION: return pair_up(m, a, b) != PAIRING_CLASH;
    case VALUE_BLOCK: return meet_block(m, a, b);
    case VALUE_INLINE_ASM: return same_assembly((const InlineAsm *)a, (const InlineAsm *)b);
    case VALUE_METADATA:
        return same_metadata(m, ((const MetadataValue *)a)->node, ((const MetadataValue *)b)->node);
    default:
        return as_global(a) ? meet_global(m, a, b)
                            : same_constant(m, (const Constant *)a, (const Constant *)b);
    }
}

static const Instruction *skip_debug_calls(const Instruction *inst) {
    while (inst && is_debug_call(inst)) inst = inst->next;
    return inst;
}

static bool same_block(Matcher *m, const Block *source, const Block *target) {
    const Instruction *a = skip_debug_calls(source->first), *b = skip_debug_calls(target->first);
    for (; a && b; a = skip_debug_calls(a->next), b = skip_debug_calls(b->next))
        if (pair_up(m, &a->value, &b->value) == PAIRING_CLASH || !same_instruction(m, a, b)) return false;
    return a == b;
}

/* A predecessor with no partner is unreachable. */
static bool same_incoming(Matcher *m, const Instruction *a, const Instruction *b) {
    for (uint32_t i = 0; i < a->operands.count; i += 2) {
        const Value *from = intmap_get_pointer(&m->partner_of_source, (uintptr_t)inst_operand(a, i + 1));
        if (!from) continue;
        bool in_same_place = i < b->operands.count && inst_operand(b, i + 1) == from;
        const Value *other = in_same_place ? inst_operand(b, i) : phi_value_from(b, as_block(from));
        if (!other || !same_value(m, inst_operand(a, i), other)) return false;
    }
    return true;
}

/* Compares all that was met, and all that this meets in turn. Phis wait until the blocks are paired. */
static bool settle(Matcher *m) {
    for (uint32_t block = 0, global = 0, phi = 0;;) {
        bool same;
        if (block < m->blocks.count) {
            Pair pair = m->blocks.items[block++];
            same = same_block(m, (const Block *)pair.source, (const Block *)pair.target);
        } else if (global < m->globals.count) {
            Pair pair = m->globals.items[global++];
            same = same_global(m, (const Global *)pair.source, (const Global *)pair.target);
        } else if (phi < m->phis.count) {
            Pair pair = m->phis.items[phi++];
            same = same_incoming(m, (const Instruction *)pair.source, (const Instruction *)pair.target);
        } else {
            return true;
        }
        if (!same) return false;
    }
}

static bool same_heads(Matcher *m) {
    const Function *source = m->source, *target = m->target;
    return layouts_match(&source->global.module->layout, &target->global.module->layout) &&
           same_signature(m, source, target, false) && str_equal(source->collector, target->collector) &&
           attachments_follow(m, &source->global.metadata, &target->global.metadata) &&
           same_optional(m, source->personality, target->personality) &&
           same_optional(m, source->prefix, target->prefix) &&
           same_optional(m, source->prologue, target->prologue);
}

Sameness matcher_finish(Matcher *m, bool all_matched) {
    bool same = all_matched && settle(m) && !m->is_spoilt;
    arena_free(&m->arena);
    if (!same) return SAMENESS_NONE;
    return m->has_defined_callee ? SAMENESS_BUT_FOR_CALLEES : SAMENESS_WHOLE;
}

Sameness functions_are_same(const Function *source, const Function *target) {
    Matcher m = {.source = source, .target = target};
    return matcher_finish(&m, same_heads(&m) && meet_block(&m, &source->blocks.items[0]->value,
                                                           &target->blocks.items[0]->value));
}

Matcher *matcher_start(Arena *arena, const Function *source, const Function *target) {
    Matcher *m = arena_copy(arena, &(Matcher){.source = source, .target = target, .leaves_bodies = true}, 1,
                            sizeof *m);
    if (same_heads(m)) return m;
    matcher_finish(m, false);
    return NULL;
}

bool matcher_same_operation(Matcher *m, const Instruction *source, const Instruction *target) {
    return same_operation(m, source, target) && source->operands.count == target->operands.count &&
           attachments_follow(m, &source->metadata, &target->metadata);
}

bool matcher_same_constant(Matcher *m, const Value *source, const Value *target) {
    return same_value(m, source, target);
}

bool globals_are_same(const Global *source, const Global *target) {
    Matcher m = {.wants_only_addresses = true};
    bool same = same_value(&m, &source->value, &target->value) && settle(&m);
    arena_free(&m.arena);
    return same;
}

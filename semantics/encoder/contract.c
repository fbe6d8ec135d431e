/* semantics/encoder/contract.c: the function's own attributes, as they bind its arguments and its accesses.
 */
#include "semantics/encoder/contract.h"

#include "semantics/structure/annotation.h"

enum { MAX_VIEWS = (1 << VIEW_WIDTH) - 2, MAX_TAG = (1 << TAG_WIDTH) - 2 };

static const AttrKind tagging_attrs[] = {ATTR_DEAD_ON_UNWIND, ATTR_DEAD_ON_RETURN, ATTR_INITIALIZES,
                                         ATTR_NOALIAS};

const Attr *argument_promise(const Encoder *side, uint32_t argument, AttrKind kind) {
    return find_promise(side, &side->function->arguments.items[argument]->attrs, kind);
}

static void read_contract(Encoder *e) {
    Promised whole = promised_by(&e->function->global.attrs);
    uint32_t count = e->function->arguments.count;
    Contract *contract = &e->contract;
    contract->memory = promised_memory(e, &whole);
    contract->by_itself = licences_by_itself(e, &whole);
    /* That attribute is about calls into the caller's module, which a definition cannot break. */
    if (!promised(e, &whole, ATTR_NORECURSE)) contract->by_itself |= MAY_CALL_BACK;
    contract->through_arguments = NEW_ARRAY(e->arena, Licences, count);
    contract->captures = NEW_ARRAY(e->arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        Promised argument = promised_by(&e->function->arguments.items[i]->attrs);
        bool is_copy = promised(e, &argument, ATTR_BYVAL);
        contract->through_arguments[i] = licences_through(e, is_copy ? &(Promised){0} : &whole, &argument);
        contract->captures[i] = promised_captures(e, &argument);
    }
}

static Licences otherwise_allowed(const Encoder *e) {
    return (e->contract.by_itself & (MAY_ACCESS | MAY_FREE)) | MAY_KEEP;
}

static bool needs_tag(const Encoder *e, uint32_t index) {
    for (size_t i = 0; i < COUNT_OF(tagging_attrs); i++)
        if (argument_promise(e, index, tagging_attrs[i])) return true;
    return e->contract.through_arguments[index] != otherwise_allowed(e) ||
           e->contract.captures[index] != (CAPTURES_ALL << 4 | CAPTURES_ALL);
}

static bool makes_pointers_of_numbers(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->opcode == OP_INTTOPTR) return true;
    return false;
}

void read_contracts(Encoder *source, Encoder *target) {
    Shared *shared = source->shared;
    read_contract(source);
    read_contract(target);
    shared->argument_marks = NEW_ARRAY(source->arena, uint32_t, source->function->arguments.count);
    for (uint32_t i = 0, views = 0; i < source->function->arguments.count; i++) {
        const Type *type = source->function->arguments.items[i]->value.type;
        if (type_scalar(type)->kind != TYPE_POINTER || (!needs_tag(source, i) && !needs_tag(target, i)))
            continue;
        if (i >= MAX_TAG) refuse(source, "more than %d arguments", MAX_TAG);
        shared->argument_marks[i] = (i + 1) << IDENTITY_WIDTH;
        bool is_apart = argument_promise(source, i, ATTR_NOALIAS) &&
                        !argument_promise(source, i, ATTR_BYVAL) && views < MAX_VIEWS;
        /* A pointer that is made from a number may be based on the argument, and would not have its view. */
        if (is_apart && !makes_pointers_of_numbers(source->function) &&
            !makes_pointers_of_numbers(target->function))
            shared->argument_marks[i] |= ++views << BASE_WIDTH;
    }
}

bool argument_has_view(const Encoder *e, uint32_t argument) {
    return e->shared->argument_marks[argument] % (1U << IDENTITY_WIDTH);
}

Term is_based_on(Encoder *e, Term object, uint32_t argument) {
    return term_eq(e->terms, object_tag(e->terms, object), term_u64(e->terms, TAG_WIDTH, argument + 1));
}

Term forbidden_through(Encoder *side, Term object) {
    Terms *t = side->terms;
    const KnownObject *known = world_known_object(side->world, object);
    Licences otherwise =
        otherwise_allowed(side) | (known && term_is_true(t, known->is_read_only) ? MAY_READ : 0);
    Term forbidden = term_u64(t, LICENCE_WIDTH, MAY_ALL_THROUGH_ARGUMENT & ~otherwise);
    forbidden = term_ite(t, object_is_local(t, object), term_u64(t, LICENCE_WIDTH, 0), forbidden);
    for (uint32_t i = 0; i < side->function->arguments.count; i++) {
        if (!side->shared->argument_marks[i]) continue;
        Licences lacking = MAY_ALL_THROUGH_ARGUMENT & ~side->contract.through_arguments[i];
        forbidden = term_ite(t, is_based_on(side, object, i), term_u64(t, LICENCE_WIDTH, lacking), forbidden);
    }
    return forbidden;
}

static Term has_any(Encoder *e, Term licences, Licences any) {
    return term_not(e->terms, term_is_zero(e->terms, term_and(e->terms, licences,
                                                              term_u64(e->terms, LICENCE_WIDTH, any))));
}

void keep_contract(Encoder *e, Term object, Licences needed, Term condition) {
    Terms *t = e->terms;
    Term forbidden = forbidden_through(e, object),
         breaks = term_and(t, condition, has_any(e, forbidden, needed));
    uint64_t of_what_it_can_name = memory_of_kind(MEMORY_OTHER) | memory_of_kind(MEMORY_ERRNO);
    if (e->side == SIDE_TARGET &&
        narrows_memory_finely(e->source->contract.memory & of_what_it_can_name, e->contract.memory))
        doubt_if(e, term_and(t, condition, term_not(t, object_is_local(t, object))),
                 "a memory attribute that the target narrows");
    if (term_is_false(t, breaks)) return;
    e->encoding->is_approximate = true;
    if (needed != MAY_READ) {
        undefined_if(e, breaks);
        return;
    }
    /* Where it may write, a read gives poison at worst. */
    Term may_write = term_not(t, has_any(e, forbidden, MAY_WRITE));
    undefined_if(e, term_and(t, breaks, term_not(t, may_write)));
    Term *reads = &e->reads_what_it_may_only_write;
    if (e->side == SIDE_SOURCE)
        *reads = term_or(t, *reads, term_and(t, e->reached, term_and(t, breaks, may_write)));
    Term is_as_before = term_and(t, e->source->reads_what_it_may_only_write,
                                 has_any(e, forbidden_through(e->source, object), MAY_READ));
    doubt_if(e, term_and(t, term_and(t, breaks, may_write), term_not(t, is_as_before)),
             "a read of memory that may only be written");
}

/* What is written through a copy of the pointer dies too. */
static bool dies_sooner(const Encoder *e, uint32_t argument) {
    if (argument_promise(e->source, argument, ATTR_DEAD_ON_RETURN)) return false;
    return argument_promise(e, argument, ATTR_DEAD_ON_RETURN) ||
           (argument_promise(e, argument, ATTR_DEAD_ON_UNWIND) &&
            !argument_promise(e->source, argument, ATTR_DEAD_ON_UNWIND));
}

static Term is_based_on_one_that_loses(Encoder *e, Term object, Licences licences, uint64_t captures) {
    Term loses = term_bool(e->terms, false);
    const Contract *before = &e->source->contract, *after = &e->contract;
    for (uint32_t i = 0; e->side == SIDE_TARGET && i < e->function->arguments.count; i++) {
        Licences lost = before->through_arguments[i] & ~after->through_arguments[i] & otherwise_allowed(e);
        if (dies_sooner(e, i)) lost |= MAY_WRITE;
        if (e->shared->argument_marks[i] &&
            (lost & licences || before->captures[i] & ~after->captures[i] & captures))
            loses = term_or(e->terms, loses, is_based_on(e, object, i));
    }
    return loses;
}

void doubt_giving_away(Encoder *e, Term object, Term condition, Licences any) {
    Term loses = is_based_on_one_that_loses(e, object, any, CAPTURES_ALL);
    doubt_if(e, term_and(e->terms, condition, loses),
             "an attribute of an argument that the function gives away");
}

void give_away(Encoder *e, Term object, Term condition) {
    let_escape(e, object, condition);
    doubt_giving_away(e, object, condition, MAY_ALL_THROUGH_ARGUMENT);
}

void look_at_address(Encoder *e, SymLane pointer, bool only_at_nullness) {
    e->behaviour->looks_at_addresses = true;
    e->looks_at_locals |=
        !only_at_nullness && !term_is_false(e->terms, object_is_local(e->terms, pointer.object));
    uint64_t seen = only_at_nullness ? CAPTURES_ADDRESS_IS_NULL : CAPTURES_ADDRESS;
    Term loses = is_based_on_one_that_loses(e, usually(e, pointer).object, 0, seen);
    doubt_if(e, loses, "the address of an argument that may not be captured");
}

/* The bytes that its attributes say are there. */
static uint64_t promised_size(Encoder *e, uint32_t index) {
    static const AttrKind kinds[] = {ATTR_DEREFERENCEABLE, ATTR_DEREFERENCEABLE_OR_NULL, ATTR_SRET,
                                     ATTR_BYREF};
    uint64_t most = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const Attr *attr = argument_promise(e, index, kinds[i]);
        uint64_t size = !attr ? 0 : attr->type ? allocated_size(e, attr->type) : attr->number;
        if (size > most) most = size;
    }
    return most;
}

SymValue enter_argument(Encoder *e, const Argument *argument) {
    Terms *t = e->terms;
    uint32_t index = argument->value.index;
    const Type *type = argument->value.type;
    SymValue value = argument_value(e, index);
    bool is_copy = argument_promise(e, index, ATTR_BYVAL);
    if (is_copy) value.lanes[0] = copy_for_callee(e, e->function, argument, value.lanes[0]);
    uint32_t marks = e->shared->argument_marks[index];
    for (uint32_t i = 0; marks && i < value.count; i++) {
        Term base = object_base(t, value.lanes[i].object);
        value.lanes[i].object =
            term_concat(t, term_u64(t, OBJECT_WIDTH - BASE_WIDTH, marks >> BASE_WIDTH), base);
    }
    if (argument_has_view(e, index) && e->side == SIDE_SOURCE)
        VEC_PUSH(e->arena, &e->shared->views, usually(e, value.lanes[0]).object);
    e->encoding->is_approximate |= marks != 0;
    AttrSet implied = alignment_by_sret(e->arena, e->layout, &argument->attrs);
    value = under_promises(e, value, type, (Promised){{&argument->attrs, &implied}, 2}, NULL);
    if (!is_copy && argument_promise(e, index, ATTR_WRITABLE) && promised_size(e, index)) {
        SymLane pointer = flat_pointer(e, value.lanes[0], type);
        Term size = term_ite(t, term_is_zero(t, value.lanes[0].bits), flat_number(e, 0),
                             flat_number(e, promised_size(e, index)));
        checked_access(e, (AccessRequest){.pointer = pointer, .size = size, .align = 1, .writes = true});
    }
    return value;
}

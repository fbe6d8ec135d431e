#include "semantics/interpreter/basis.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pages.h"

enum { FRAMES_IN_A_STEP = 8 };

const char provenance_doubt[] = "unsupported: the provenance that inttoptr gives";

static bool is_real(uint32_t basis) { return basis != NO_BASIS && basis != GUESSED_BASIS; }

static uint32_t skip_inactive(const Machine *m, uint32_t basis) {
    while (is_real(basis) && !m->bases.items[basis - 1].is_active) basis = m->bases.items[basis - 1].parent;
    return basis;
}

void basis_start(Machine *m, uint32_t index, Content *content) {
    const Frame *frame = top_frame(m);
    const Contract *contract = &frame->contract;
    const Argument *argument = contract->callee->arguments.items[index];
    bool is_pointer = type_scalar(argument->value.type)->kind == TYPE_POINTER;
    if (!is_pointer && contract->call) return;
    Lane pointer = is_pointer ? content->lanes[0] : (Lane){0};
    Basis basis = {.argument = argument,
                   .depth = m->frames.count - 1,
                   .parent = skip_inactive(m, pointer.basis),
                   .is_active = true,
                   .is_noalias = contract_has(contract, index, ATTR_NOALIAS),
                   .is_nofree = contract_has(contract, index, ATTR_NOFREE),
                   .access = contract_argument_access(contract, index),
                   .kept = contract_captures(contract, index, false),
                   .returned = contract_captures(contract, index, true),
                   .initializes = contract_find(contract, index, ATTR_INITIALIZES),
                   .object = pointer.object,
                   .offset = pointer.object ? pointer_offset(m, pointer) : 0,
                   .entered_at = frame->entered_at};
    VEC_PUSH(&m->fixed, &m->bases, basis);
    if (!is_pointer) return;
    if (basis.is_noalias && pointer.object) object_at(m, pointer.object)->is_watched = true;
    if (content->recipe && contract->call && !content_is_plain_undef(content))
        doubt_source(m, "a pointer argument that depends on undef");
    *content = content_copy_lanes(m, *content);
    for (uint32_t i = 0; i < content->count; i++) content->lanes[i].basis = m->bases.count;
}

const Basis *basis_active(const Machine *m, uint32_t basis) {
    basis = skip_inactive(m, basis);
    return is_real(basis) ? &m->bases.items[basis - 1] : NULL;
}

bool descends_from(const Machine *m, uint32_t basis, const Basis *ancestor) {
    while (is_real(basis) && &m->bases.items[basis - 1] > ancestor) basis = m->bases.items[basis - 1].parent;
    return is_real(basis) && &m->bases.items[basis - 1] == ancestor;
}

bool is_guessed(const Machine *m, uint32_t basis) {
    while (is_real(basis)) basis = m->bases.items[basis - 1].parent;
    return basis == GUESSED_BASIS;
}

bool is_noalias_based(const Machine *m, uint32_t basis) {
    for (; is_real(basis); basis = m->bases.items[basis - 1].parent)
        if (m->bases.items[basis - 1].is_noalias) return true;
    return false;
}

static bool is_made_within(const Allocation *object, uint64_t entered_at) {
    return object_is_made(object) && object->made_at >= entered_at;
}

static bool is_constant_global(const Allocation *object) {
    const Global *global = object->origin ? as_global(object->origin) : NULL;
    return global && global->is_constant;
}

static Access frame_allows(const Machine *m, uint32_t depth, Lane pointer) {
    const Frame *frame = &m->frames.items[depth];
    const Allocation *object = object_at(m, pointer.object);
    if (is_made_within(object, frame->entered_at)) return ACCESS_READ_WRITE;
    const Instruction *call = frame->contract.call;
    if (call && call->flags & (FLAG_TAIL | FLAG_MUSTTAIL) && object->storage == STORAGE_STACK &&
        is_made_within(object, frame[-1].entered_at))
        return ACCESS_NONE;
    MemoryKind kind = MEMORY_OTHER;
    FOR_EACH_BASIS(basis, m, pointer.basis)
    if (basis->depth == depth) kind = MEMORY_ARGUMENTS;
    return contract_access(&frame->contract, kind);
}

/* Such a pointer may be based on any argument whose address was taken. */
static void doubt_guessed_basis(Machine *m, Lane pointer, Access allowed) {
    bool matters = allowed != ACCESS_READ_WRITE;
    FOR_EACH (basis, &m->bases)
        matters |= basis->is_active && basis->object == pointer.object &&
                   (basis->is_noalias || basis->initializes || basis->access != ACCESS_READ_WRITE);
    if (matters) rely_on(m, provenance_doubt);
}

Access access_allowed(Machine *m, Lane pointer) {
    Access allowed = ACCESS_READ_WRITE;
    if (!m->heeds_promises) return allowed;
    uint64_t bases = 0, visited = 0;
    FOR_EACH_BASIS(basis, m, pointer.basis) {
        allowed &= basis->access;
        bases++;
    }
    for (uint32_t at = top_frame(m)->restricting; at;
         at = at > 1 ? m->frames.items[at - 2].restricting : 0, visited++)
        allowed &= frame_allows(m, at - 1, pointer);
    spend(m, (bases + visited * (1 + bases / FRAMES_IN_A_STEP)) / FRAMES_IN_A_STEP);
    if (is_constant_global(object_at(m, pointer.object))) allowed |= ACCESS_READ;
    if (!is_guessed(m, pointer.basis)) return allowed;
    m->run.followed_a_guess = true;
    doubt_guessed_basis(m, pointer, allowed);
    return allowed;
}

Access memory_allowed(const Machine *m, MemoryKind kind) {
    Access allowed = ACCESS_READ_WRITE;
    FOR_EACH (frame, &m->frames) allowed &= contract_access(&frame->contract, kind);
    return allowed;
}

bool free_is_allowed(Machine *m, Lane pointer) {
    if (!m->heeds_promises) return true;
    FOR_EACH_BASIS(basis, m, pointer.basis)
    if (basis->is_nofree) return false;
    FOR_EACH (frame, &m->frames)
        if (contract_has(&frame->contract, AT_FUNCTION, ATTR_NOFREE) &&
            !is_made_within(object_at(m, pointer.object), frame->entered_at))
            return false;
    return access_allowed(m, pointer) & ACCESS_WRITE;
}

static bool is_initialized_by(const Basis *basis, uint64_t offset) {
    if (!basis->initializes) return false;
    int64_t distance = (int64_t)(offset - basis->offset);
    FOR_EACH (range, &basis->initializes->ranges)
        if (distance >= bits_to_i64(range->low) && distance < bits_to_i64(range->high)) return true;
    return false;
}

bool reads_as_poison(Machine *m, Lane pointer, Access allowed, uint64_t offset) {
    bool is_hidden = false;
    uint64_t since = 0;
    FOR_EACH_BASIS(basis, m, pointer.basis) {
        if (is_hidden || (basis->access & ACCESS_READ && !is_initialized_by(basis, offset))) continue;
        is_hidden = true;
        since = basis->entered_at;
    }
    for (uint32_t depth = 0; !(allowed & ACCESS_READ) && depth < m->frames.count; depth++) {
        if (frame_allows(m, depth, pointer) & ACCESS_READ) continue;
        is_hidden = true;
        if (m->frames.items[depth].entered_at > since) since = m->frames.items[depth].entered_at;
    }
    if (!is_hidden || is_constant_global(object_at(m, pointer.object))) return false;
    Cell cell = peek_cell(m, pointer.object, offset);
    return !cell.is_written || cell.written_at < since;
}

const Function *function_with(const Machine *m, AttrKind kind) {
    for (uint32_t depth = m->frames.count; depth--;)
        if (contract_has(&m->frames.items[depth].contract, AT_FUNCTION, kind))
            return m->frames.items[depth].contract.callee;
    return NULL;
}

Captures captures_allowed(const Machine *m, uint32_t basis) {
    Captures allowed = CAPTURES_ALL;
    FOR_EACH_BASIS(active, m, basis) allowed &= active->kept;
    return allowed;
}

static bool source_returns_poison(const Machine *m) {
    const Run *source = m->options->leader;
    for (uint32_t i = 0; source && source->ending == END_RETURN && i < source->seen.result.count; i++)
        if (source->seen.result.lanes[i].state == LANE_POISON) return true;
    return false;
}

static bool is_captured(Machine *m, const Basis *basis, const char *how) {
    /* LLVM refines poison to any pointer, whatever that is based on. */
    if (source_returns_poison(m)) doubt_rest(m, "a captured pointer that may stand for poison");
    return undefined(m, NULL, "a pointer based on %s is %s, which its captures attribute forbids",
                     name_of(m, &basis->argument->value), how);
}

/* A pointer that may keep only some of its parts is passed on without the rest, which is not modelled. */
static bool check_whole_capture(Machine *m, const Basis *basis, Captures allowed, const char *how) {
    if (allowed == CAPTURES_NONE) return is_captured(m, basis, how);
    if (allowed == CAPTURES_ALL) return true;
    if (!(allowed & CAPTURES_READ_PROVENANCE)) return is_captured(m, basis, how);
    doubt_source(m, "a pointer of which only a part may be captured");
    return true;
}

bool check_stored(Machine *m, uint32_t basis, ObjectId destination) {
    FOR_EACH_BASIS(active, m, basis)
    if (!is_made_within(object_at(m, destination), active->entered_at) &&
        !check_whole_capture(m, active, active->kept, "stored"))
        return false;
    return true;
}

bool check_returned(Machine *m, Content result) {
    for (uint32_t i = 0; i < result.count; i++) FOR_EACH_BASIS(basis, m, result.lanes[i].basis)
    if (basis->depth == m->frames.count - 1 && !check_whole_capture(m, basis, basis->returned, "returned"))
        return false;
    return true;
}

/* A vectorizer's checks take the addresses of arguments that the source already promised not to capture. */
static bool source_promises_the_same(const Machine *m, const Basis *basis) {
    Contract source = {.callee = m->options->leader->function};
    return basis->depth || (contract_captures(&source, basis->argument->value.index, true) &
                            CAPTURES_ADDRESS) != CAPTURES_ADDRESS;
}

bool check_address_taken(Machine *m, Lane pointer) {
    FOR_EACH_BASIS(basis, m, pointer.basis) {
        if ((basis->returned & CAPTURES_ADDRESS) == CAPTURES_ADDRESS) continue;
        if (!is_target(m) || !source_promises_the_same(m, basis))
            return is_captured(m, basis, "made an integer");
    }
    return true;
}

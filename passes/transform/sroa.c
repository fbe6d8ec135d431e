/* passes/transform/sroa.c: cuts allocas into scalars, which mem2reg then promotes.
 *
 * A cut goes wherever any access starts or ends, so that no scalar joins bytes that are read apart: it would
 * be poison as soon as one of them is. Bytes that are both copied in and copied out stay in memory, as no
 * type carries data, provenance and poison alike. */
#include "passes/analysis/dependence.h"
#include "passes/transform/passes.h"

#include <stdlib.h>

enum { MAX_ROUNDS = 8, MAX_USES = 2048, MAX_FIELDS = 16, MAX_STEPS = 64 };

typedef enum { USE_LOAD = 1, USE_STORE = 2, USE_FILL = 4, USE_COPY_IN = 8, USE_COPY_OUT = 16 } UseKind;

typedef struct {
    Instruction *inst;
    UseKind kind;
    uint64_t start, end;
} Use;

typedef struct {
    uint64_t start, end;
    const Type *type;  /* NULL if nothing loads or stores these bytes */
    uint32_t spanners; /* the kinds of the loads and stores that take more than this piece */
    bool stays;        /* in memory */
    Instruction *slot;
} Piece;

typedef struct {
    Editor *ed;
    Instruction *alloca;
    uint64_t size;
    VEC(Use) uses;
    Instructions starts; /* of its lifetime */
    VEC(Piece) pieces;
} Split;

static bool is_access(const Use *use) { return use->kind <= USE_STORE; }
static bool overlaps(const Use *use, const Piece *piece) {
    return use->start < piece->end && piece->start < use->end;
}
static bool is_exact(const Use *use, const Piece *piece) {
    return use->start == piece->start && use->end == piece->end;
}

static bool add_use(Split *split, Instruction *user, const Value *pointer, uint64_t offset) {
    Use use = {.inst = user, .start = offset};
    uint64_t size;
    if (is_plain_access(user)) {
        if (user->opcode == OP_STORE && operand(user, 0) == pointer) return false;
        use.kind = user->opcode == OP_LOAD ? USE_LOAD : USE_STORE;
        size = accessed_place(split->ed, user).size;
    } else if (is_fill(user) ||
               (is_copy(user) && object_of(operand(user, 0)) != object_of(operand(user, 1)))) {
        use.kind = is_fill(user) ? USE_FILL : operand(user, 0) == pointer ? USE_COPY_IN : USE_COPY_OUT;
        size = written_place(split->ed, user).size;
    } else {
        return false;
    }
    use.end = offset + size;
    VEC_PUSH(split->ed->arena, &split->uses, use);
    return size && size <= split->size - offset && split->uses.count <= MAX_USES;
}

static bool gather_uses(Split *split, const Value *pointer, uint64_t offset, uint32_t depth) {
    Editor *ed = split->ed;
    FOR_EACH_LIVE (user, users_of(ed, pointer)) {
        Address step;
        if (is_lifetime_marker(user) && pointer == &split->alloca->value) {
            if (inst_intrinsic(user) == INTRINSIC_LIFETIME_START) VEC_PUSH(ed->arena, &split->starts, user);
        } else if (as_gep(&user->value)) {
            if (depth == MAX_STEPS || !step_of(ed, user, &step) || step.stride_count ||
                offset + (uint64_t)step.offset > split->size ||
                !gather_uses(split, &user->value, offset + (uint64_t)step.offset, depth + 1))
                return false;
        } else if (!add_use(split, user, pointer, offset)) {
            return false;
        }
    }
    return true;
}

static int by_position(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void cut(Split *split) {
    Arena *arena = split->ed->arena;
    size_t count = 0;
    uint64_t *cuts = NEW_ARRAY(arena, uint64_t, 2 * (size_t)split->uses.count);
    FOR_EACH (use, &split->uses) {
        cuts[count++] = use->start;
        cuts[count++] = use->end;
    }
    qsort(cuts, count, sizeof *cuts, by_position);
    for (size_t i = 1; i < count; i++)
        if (cuts[i - 1] != cuts[i])
            VEC_PUSH(arena, &split->pieces, (Piece){.start = cuts[i - 1], .end = cuts[i]});
}

static bool is_number_type(Editor *ed, const Type *type) {
    return type->width && are_interchangeable(type, type_integer(ed->types, type->width)) &&
           type->width % 8 == 0;
}

static void choose_type(Split *split, Piece *piece) {
    Editor *ed = split->ed;
    FOR_EACH (use, &split->uses) {
        if (!is_access(use) || !overlaps(use, piece)) continue;
        const Type *type = inst_accessed_type(use->inst);
        if (!is_exact(use, piece)) {
            piece->spanners |= use->kind;
            piece->stays |= !is_number_type(ed, type);
            if (piece->stays) return;
            type = type_integer(ed->types, 8 * (uint32_t)(piece->end - piece->start));
        }
        piece->stays |= piece->type && !are_interchangeable(piece->type, type);
        if (!piece->type) piece->type = type;
    }
    /* A value that depends on undef does not come back whole once it has been taken apart. */
    piece->stays |= piece->spanners == (USE_LOAD | USE_STORE);
}

static bool can_transfer(Editor *ed, const Use *use, const Piece *piece) {
    if (piece->stays || !piece->type) return !piece->stays;
    if (use->kind == USE_FILL) return filled_value(ed, use->inst, piece->type);
    return !type_is_aggregate(piece->type) &&
           layout_bit_size(ed->layout, piece->type) == 8 * (piece->end - piece->start);
}

static bool can_split_transfers(Split *split) {
    uint32_t kinds = 0;
    FOR_EACH (use, &split->uses) {
        kinds |= use->kind;
        FOR_EACH (piece, &split->pieces)
            if (!is_access(use) && overlaps(use, piece) && !can_transfer(split->ed, use, piece)) return false;
    }
    return !(kinds & USE_COPY_OUT) || !(kinds & (USE_COPY_IN | USE_FILL));
}

static bool stays(const Split *split, const Use *use) {
    FOR_EACH (piece, &split->pieces)
        if (piece->stays && overlaps(use, piece)) return true;
    return false;
}

/* Gives whether that kept any more. */
static bool keep_pieces_of(Split *split, const Use *use) {
    bool has_grown = false;
    FOR_EACH (piece, &split->pieces) {
        has_grown |= overlaps(use, piece) && !piece->stays;
        piece->stays |= overlaps(use, piece);
    }
    return has_grown;
}

static void settle_what_stays(Split *split) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        bool splits_transfers = can_split_transfers(split);
        FOR_EACH (use, &split->uses)
            if (is_access(use) ? stays(split, use) : !splits_transfers)
                has_grown |= keep_pieces_of(split, use);
    }
}

static Value *load_piece(Editor *ed, Instruction *at, const Piece *piece) {
    return &make_load(ed, at, piece->type, &piece->slot->value, piece->slot->align)->value;
}

static void store_piece(Editor *ed, Instruction *at, const Piece *piece, Value *value) {
    make_store(ed, at, make_cast(ed, at, OP_BITCAST, 0, value, piece->type), &piece->slot->value,
               piece->slot->align);
}

static void rewrite_load(Split *split, const Use *use) {
    Editor *ed = split->ed;
    Instruction *load = use->inst;
    Value *whole = NULL;
    FOR_EACH (piece, &split->pieces) {
        if (!overlaps(use, piece)) continue;
        Value *part = load_piece(ed, load, piece);
        if (!is_exact(use, piece)) {
            part = make_cast(ed, load, OP_BITCAST, 0, part, type_integer(ed->types, piece->type->width));
            part = make_cast(ed, load, OP_ZEXT, 0, part, type_integer(ed->types, load->value.type->width));
            int64_t shift = shift_of_bytes(ed, use->end - use->start, piece->start - use->start,
                                           piece->end - piece->start);
            if (shift) part = make_binary(ed, load, OP_SHL, 0, part, int_constant(ed, part->type, shift));
        }
        whole = whole ? make_binary(ed, load, OP_OR, 0, whole, part) : part;
    }
    if (whole) replace_uses(ed, &load->value, make_cast(ed, load, OP_BITCAST, 0, whole, load->value.type));
}

static void rewrite_piece(Editor *ed, const Use *use, const Piece *piece) {
    Instruction *at = use->inst;
    uint64_t offset = piece->start - use->start;
    if (use->kind == USE_STORE) {
        Value *value = operand(at, 0);
        if (!is_exact(use, piece))
            value = make_bytes_of(
                ed, at, make_cast(ed, at, OP_BITCAST, 0, value, type_integer(ed->types, value->type->width)),
                offset, piece->type);
        store_piece(ed, at, piece, value);
        return;
    }
    if (use->kind != USE_COPY_OUT && !piece->type) return;
    if (use->kind == USE_FILL) {
        store_piece(ed, at, piece, filled_value(ed, at, piece->type));
        return;
    }
    uint32_t position = use->kind == USE_COPY_IN;
    const Attr *stated = argument_attr(at, position, ATTR_ALIGN);
    uint64_t align = align_past(stated ? stated->number : 1, offset);
    Value *pointer = make_offset(ed, at, 0, operand(at, position), (int64_t)offset);
    if (use->kind == USE_COPY_IN)
        store_piece(ed, at, piece, &make_load(ed, at, piece->type, pointer, align)->value);
    else if (piece->type)
        make_store(ed, at, load_piece(ed, at, piece), pointer, align);
    else
        make_undef_fill(ed, at, pointer, piece->end - piece->start, align);
}

static bool split_alloca(Editor *ed, Instruction *alloca) {
    Split split = {.ed = ed, .alloca = alloca, .size = dereferenceable_bytes(ed, &alloca->value)};
    if (!gather_uses(&split, &alloca->value, 0, 0)) return false;
    cut(&split);
    FOR_EACH (piece, &split.pieces) choose_type(&split, piece);
    settle_what_stays(&split);
    FOR_EACH (piece, &split.pieces) {
        if (piece->stays || !piece->type) continue;
        piece->slot = make_alloca(ed, piece->type, layout_abi_align(ed->layout, piece->type));
        name_after(ed, &piece->slot->value, &alloca->value, ".sroa");
        FOR_EACH_LIVE (start, split.starts) store_piece(ed, start, piece, undef_of(ed, piece->type));
    }
    bool has_split = false;
    Values pointers = {0};
    FOR_EACH (use, &split.uses) {
        if (stays(&split, use)) continue;
        has_split = true;
        if (use->kind == USE_LOAD) rewrite_load(&split, use);
        FOR_EACH (piece, &split.pieces)
            if (use->kind != USE_LOAD && overlaps(use, piece)) rewrite_piece(ed, use, piece);
        FOR_EACH (used, &use->inst->operands) VEC_PUSH(ed->arena, &pointers, *used);
        erase(ed, use->inst);
    }
    FOR_EACH (pointer, &pointers) erase_if_dead(ed, *pointer);
    return has_split;
}

static uint64_t field_offset(Editor *ed, const Type *type, uint32_t field) {
    return type->kind == TYPE_STRUCT ? layout_field_offset(ed->layout, type, field)
                                     : field * layout_alloc_size(ed->layout, type->element);
}

static bool is_small_and_dense(Editor *ed, const Type *type) {
    uint64_t size = 0;
    if (!type_is_aggregate(type) || type->holds_scalable || type_part_count(type) > MAX_FIELDS) return false;
    for (uint32_t i = 0; i < type_part_count(type); i++)
        size += layout_store_size(ed->layout, type_part(type, i));
    return size == layout_store_size(ed->layout, type);
}

/* A store of an aggregate also makes its padding undef, so one with padding stays whole. */
static bool split_into_fields(Editor *ed, Instruction *access) {
    const Type *type = is_plain_access(access) ? inst_accessed_type(access) : NULL;
    if (!type || !is_small_and_dense(ed, type) || !as_op(object_of(accessed_pointer(access)), OP_ALLOCA))
        return false;
    Value *whole = access->opcode == OP_LOAD ? poison_of(ed, type) : operand(access, 0);
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        uint64_t offset = field_offset(ed, type, i), align = align_past(access->align, offset);
        Value *pointer = make_offset(ed, access, 0, accessed_pointer(access), (int64_t)offset);
        Instruction *member =
            access->opcode == OP_LOAD
                ? make(ed, access, OP_INSERTVALUE, type,
                       (Value *[]){whole, &make_load(ed, access, type_part(type, i), pointer, align)->value},
                       2)
                : make(ed, access, OP_EXTRACTVALUE, type_part(type, i), &whole, 1);
        VEC_PUSH(lasting_arena(ed), &member->indices, i);
        if (access->opcode == OP_LOAD)
            whole = &member->value;
        else
            make_store(ed, access, &member->value, pointer, align);
    }
    if (access->opcode == OP_LOAD) replace_uses(ed, &access->value, whole);
    erase(ed, access);
    return true;
}

void run_sroa(Editor *ed) {
    bool has_split = true;
    for (uint32_t round = 0; has_split && round < MAX_ROUNDS; round++) {
        run_mem2reg(ed);
        has_split = false;
        FOR_EACH_LIVE (inst, instructions_in_order(ed)) has_split |= split_into_fields(ed, inst);
        FOR_EACH_LIVE (inst, instructions_of(ed, ed->function->blocks.items[0]))
            has_split |= is_static_alloca(inst) && split_alloca(ed, inst);
    }
    if (has_split) run_mem2reg(ed);
}

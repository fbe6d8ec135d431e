/* What the source's accesses say of addresses: which are apart, which are the same, and which are valid. */
#include "semantics/lowering/memory.h"

enum { MOST_WITNESSES = 8, MOST_BASES_TRIED = 8, FARTHEST_SAME_BASE = 1 << 20 };

Span spans_meet(Span a, Span b) {
    int64_t start = a.offset > b.offset ? a.offset : b.offset,
            end = span_end(a) < span_end(b) ? span_end(a) : span_end(b);
    return (Span){a.base, start, term_same(a.base, b.base) && end > start ? (uint32_t)(end - start) : 0};
}

static Root kind_of(uint32_t root) { return (Root)(root % ROOT_KIND_COUNT); }

static bool is_identified(const Walk *w, uint32_t root) {
    if (kind_of(root) != ROOT_ARGUMENT) return root;
    return attrs_have(&w->subject->function->arguments.items[root / ROOT_KIND_COUNT]->attrs, ATTR_NOALIAS);
}

static bool is_constant(const Walk *w, uint32_t root) {
    return kind_of(root) == ROOT_GLOBAL && w->flat.module->globals.items[root / ROOT_KIND_COUNT]->is_constant;
}

static bool roots_are_apart(const Walk *w, uint32_t a, uint32_t b) {
    if (is_constant(w, a) || is_constant(w, b)) return true;
    if (!a || !b || a == b) return false;
    if (kind_of(a) == ROOT_FRAME && kind_of(b) == ROOT_FRAME)
        return !frame_objects_overlap(&w->frame->objects.items[a / ROOT_KIND_COUNT],
                                      &w->frame->objects.items[b / ROOT_KIND_COUNT]);
    if (kind_of(a) == ROOT_FRAME || kind_of(b) == ROOT_FRAME)
        return !w->frame->objects.items[(kind_of(a) == ROOT_FRAME ? a : b) / ROOT_KIND_COUNT].is_of_group;
    if (kind_of(a) == ROOT_GLOBAL && kind_of(b) == ROOT_GLOBAL) return true;
    return (kind_of(a) == ROOT_ARGUMENT && is_identified(w, a)) ||
           (kind_of(b) == ROOT_ARGUMENT && is_identified(w, b));
}

static uint64_t bytes_within(Span span, Span part) {
    Span met = spans_meet(span, part);
    return met.size ? UINT64_MAX >> (64 - met.size) << (met.offset - span.offset) : 0;
}

/* The source's accesses that meet a span, but for those that say nothing new. */
typedef struct {
    const Touch *items[MOST_WITNESSES];
    uint64_t bytes[MOST_WITNESSES];
    uint32_t count;
} Witnesses;

static void add_witness(Witnesses *all, const Touch *touch, Span span) {
    uint64_t bytes = bytes_within(span, touch->span);
    for (uint32_t i = 0; bytes && i < all->count; i++) {
        const Touch *known = all->items[i];
        if (known->is_store != touch->is_store || known->root != touch->root ||
            known->reach != touch->reach || known->tag.type != touch->tag.type ||
            known->tag.offset != touch->tag.offset)
            continue;
        all->bytes[i] |= bytes;
        return;
    }
    if (!bytes || all->count == MOST_WITNESSES) return;
    all->items[all->count] = touch;
    all->bytes[all->count++] = bytes;
}

/* What memcpy reads and what it writes are apart, or else they are the very same bytes. */
static bool is_copied_apart(const Copy *copy, Span from, Span to) {
    Span moved = {to.base, from.offset - copy->from.offset + copy->to.offset, from.size};
    return span_holds(copy->from, from) && span_holds(copy->to, to) && !spans_meet(moved, to).size;
}

bool spans_are_apart(Walk *w, Span a, Span b) {
    if (term_same(a.base, b.base)) return !spans_meet(a, b).size;
    Witnesses of_a, of_b;
    of_a.count = of_b.count = 0;
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older) {
        if (term_same(touch->span.base, a.base))
            add_witness(&of_a, touch, a);
        else if (term_same(touch->span.base, b.base))
            add_witness(&of_b, touch, b);
        else
            continue;
        if (touch->copy && (is_copied_apart(touch->copy, a, b) || is_copied_apart(touch->copy, b, a)))
            return true;
    }
    uint64_t open = bytes_within(a, a);
    for (uint32_t i = 0; i < of_a.count; i++) {
        uint64_t others = bytes_within(b, b);
        for (uint32_t j = 0; j < of_b.count; j++) {
            const Touch *x = of_a.items[i], *y = of_b.items[j];
            if ((x->is_store || y->is_store) &&
                (type_tags_are_apart(x->tag, y->tag) || roots_are_apart(w, x->root, y->root) ||
                 (x->reach && y->reach && x->reach != y->reach)))
                others &= ~of_b.bytes[j];
        }
        if (!others) open &= ~of_a.bytes[i];
    }
    return !open;
}

static bool uses_base(const Touch *touches, Term base) {
    for (; touches; touches = touches->older)
        if (term_same(touches->span.base, base)) return true;
    return false;
}

static bool has_met(const Touch *touches, Span span) {
    for (; touches; touches = touches->older)
        if (spans_meet(touches->span, span).size) return true;
    return false;
}

Span span_aligned_with(Walk *w, const Touch *own, const Touch *others, Span span) {
    if (!others || has_met(others, span) || term_marks(w->terms, span.base) & MARK_UNPLACED) return span;
    Fingerprint print = fingerprint_of(w->logic, span.base);
    uint32_t tried = 0;
    for (const Touch *other = others; other && tried < MOST_BASES_TRIED; other = other->older) {
        Term base = other->span.base;
        if (term_same(base, span.base)) continue;
        Fingerprint known = fingerprint_of(w->logic, base);
        int64_t distance = (int64_t)(print.values[0] - known.values[0]);
        if (distance != (int64_t)(print.values[1] - known.values[1]) || distance > FARTHEST_SAME_BASE ||
            distance < -FARTHEST_SAME_BASE)
            continue;
        Span moved = {base, span.offset + distance, span.size};
        if (!spans_meet(moved, other->span).size) continue;
        tried++;
        if (proves(w->logic, w->path->facts, term_eq(w->terms, span_start(w, span), span_start(w, moved)),
                   TRY_FIRMLY))
            return moved;
    }
    /* The facts alone may make two addresses equal, as after a test of an index against a constant. */
    if (others != w->path->source.touches || uses_base(others, span.base)) return span;
    for (const Touch *other = others; other && tried < MOST_BASES_TRIED; other = other->older) {
        if (other->span.size != span.size || !other->inst || has_met(own, other->span)) continue;
        tried++;
        if (proves(w->logic, w->path->facts,
                   term_eq(w->terms, span_start(w, span), span_start(w, other->span)), TRY_LIGHTLY))
            return other->span;
    }
    return span;
}

/* An aligned block lies in one page. */
static Span readable_around(const Touch *touch) {
    Span span = touch->span;
    uint32_t block = touch->align < MOST_SPAN_BYTES ? (uint32_t)touch->align : MOST_SPAN_BYTES;
    if (block) span.size = (span.size + block - 1) / block * block;
    return span;
}

static uint64_t dereferenceable_bytes(Walk *w, Term base) {
    const Global *global = global_at(w, base);
    if (global)
        return global->linkage != LINKAGE_EXTERN_WEAK && global->value_type->is_sized
                   ? layout_alloc_size(&w->flat.module->layout, global->value_type)
                   : 0;
    FOR_EACH (piece, &w->subject->signature.arguments) {
        const Attr *attr =
            attrs_find(&w->subject->function->arguments.items[piece->argument]->attrs, ATTR_DEREFERENCEABLE);
        if (attr && piece->place == PLACE_REGISTER && term_same(w->entry.registers[piece->reg], base))
            return attr->number;
    }
    return 0;
}

static Term alignment_of(Walk *w, Span span, uint64_t align) {
    return term_is_zero(w->terms, term_and(w->terms, span_start(w, span), number(w, (int64_t)align - 1)));
}

/* What the source's alignments say is left out of the facts until it is needed. */
static Term aligned_if_source_is(Walk *w, const Touch *touch) {
    Term premise = term_bool(w->terms, true);
    if (touch->align <= 1) return premise;
    for (const Touch *other = w->path->source.touches; other; other = other->older)
        if (term_same(other->span.base, touch->span.base) && other->align > 1)
            premise = term_and(w->terms, premise, alignment_of(w, other->span, other->align));
    return term_implies(w->terms, premise, alignment_of(w, touch->span, touch->align));
}

static bool is_covered(Walk *w, const Touch *touch, const Touch *touches) {
    Span span = touch->span;
    bool is_in_frame = term_same(span.base, w->frame_base);
    if (touch->is_volatile || (is_in_frame && span_end(span) <= w->frame->arguments_end)) return true;
    if (!touch->is_store && span.offset >= 0 &&
        (uint64_t)span_end(span) <= dereferenceable_bytes(w, span.base))
        return true;
    uint64_t open = bytes_within(span, span);
    for (; touches && open; touches = touches->older)
        if (!touches->is_volatile && (touches->is_store || !touch->is_store))
            open &= ~bytes_within(span, touch->is_store ? touches->span : readable_around(touches));
    return !open;
}

bool touch_is_safe(Walk *w, const Touch *touch, const Touch *touches) {
    return gpu_touch_fits(w, touch) && is_covered(w, touch, touches) &&
           proves(w->logic, w->path->facts, aligned_if_source_is(w, touch), TRY_FIRMLY);
}

Term touch_safety(Walk *w, const Touch *touch) {
    Terms *t = w->terms;
    if (!gpu_touch_fits(w, touch)) return term_bool(t, false);
    Term safe = aligned_if_source_is(w, touch);
    if (is_covered(w, touch, w->path->source.touches)) return safe;
    for (uint32_t i = 0; i < touch->span.size; i++) {
        Term address = span_start(w, (Span){touch->span.base, touch->span.offset + i, 1}),
             is_inside = term_bool(t, false);
        for (const Touch *other = w->path->source.touches; other; other = other->older) {
            if (other->is_volatile || (touch->is_store && !other->is_store)) continue;
            Span span = touch->is_store ? other->span : readable_around(other);
            is_inside = term_or(t, is_inside,
                                term_ult(t, term_sub(t, address, span_start(w, span)), number(w, span.size)));
        }
        safe = term_and(t, safe, is_inside);
    }
    return safe;
}

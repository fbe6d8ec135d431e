#include "semantics/interpreter/promise.h"

#include "semantics/interpreter/float.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/space.h"
#include "semantics/structure/annotation.h"

#include <inttypes.h>

/* Each has a metadata kind of the same spelling. Those that make poison come first. */
static const AttrKind promise_kinds[] = {ATTR_RANGE,
                                         ATTR_NONNULL,
                                         ATTR_ALIGN,
                                         ATTR_NOFPCLASS,
                                         ATTR_NOUNDEF,
                                         ATTR_DEREFERENCEABLE,
                                         ATTR_DEREFERENCEABLE_OR_NULL};

/* An integer field of a metadata node. It has no width if there is no such thing. */
static Bits field_bits(const Promise *promise, uint32_t index) {
    const Metadata *tuple = promise->attachment->node;
    const Metadata *field = index < tuple->fields.count ? tuple->fields.items[index].node : NULL;
    if (!field || field->kind != METADATA_VALUE || field->value->kind != VALUE_INTEGER) return (Bits){0};
    return as_constant(field->value)->bits;
}

static uint64_t promised_number(const Promise *promise) {
    return promise->attr ? promise->attr->number : bits_clamped(field_bits(promise, 0));
}

static uint32_t range_count(const Promise *promise) {
    return promise->attr ? promise->attr->ranges.count : promise->attachment->node->fields.count / 2;
}

static Range range_at(const Promise *promise, uint32_t index) {
    if (promise->attr) return promise->attr->ranges.items[index];
    return (Range){field_bits(promise, 2 * index), field_bits(promise, 2 * index + 1)};
}

static bool suits_type(const Promise *promise, const Type *type) {
    const Type *scalar = type_scalar(type);
    if (promise->kind == ATTR_NOUNDEF) return true;
    if (promise->kind == ATTR_NOFPCLASS) return promise->attr != NULL;
    if (promise->kind == ATTR_NONNULL) return scalar->kind == TYPE_POINTER;
    if (promise->kind != ATTR_RANGE)
        return scalar->kind == TYPE_POINTER && (promise->attr || field_bits(promise, 0).width) &&
               (promise->kind != ATTR_ALIGN || promised_number(promise));
    for (uint32_t i = 0; i < range_count(promise); i++) {
        Range range = range_at(promise, i);
        if (range.low.width != scalar->width || range.high.width != scalar->width) return false;
    }
    return scalar->kind == TYPE_INTEGER && range_count(promise);
}

static const char *subject_name(Use *use) {
    const Value *subject = use->recipe->promise.subject;
    return subject ? use_name(use, subject) : "the result";
}

static Lane kernel_range(Use *use, const Lane *in) {
    Machine *m = use->m;
    const Promise *promise = &use->recipe->promise;
    Range range = range_at(promise, 0);
    for (uint32_t i = 0; i < range_count(promise); i++) {
        range = range_at(promise, i);
        if (bits_ult(bits_sub(&m->heap, in[0].bits, range.low), bits_sub(&m->heap, range.high, range.low)))
            return in[0];
    }
    bool is_signed = !bits_ult(range.low, range.high) || bits_slt(range.low, range.high);
    const char *value = number_of(m, in[0].bits, is_signed);
    if (range_count(promise) > 1) return use_poison(use, NO_FLAG, "%s is in none of the intervals", value);
    return use_poison(use, NO_FLAG, "%s is outside [%s, %s)", value, number_of(m, range.low, is_signed),
                      number_of(m, range.high, is_signed));
}

static Lane kernel_nonnull(Use *use, const Lane *in) {
    return pointer_is_null(use->m, in[0]) ? use_poison(use, NO_FLAG, "%s is null", subject_name(use)) : in[0];
}

static Lane kernel_align(Use *use, const Lane *in) {
    uint64_t align = promised_number(&use->recipe->promise);
    if (pointer_is_aligned(use->m, in[0], align)) return in[0];
    return use_poison(use, NO_FLAG, "%s is not a multiple of %" PRIu64, subject_name(use), align);
}

/* `subject` is NULL for the function's result. */
static bool require_dereferenceable(Machine *m, Lane pointer, uint64_t size, const char *preface,
                                    const Value *subject) {
    if (!pointer_is_placed_by_run(m, pointer)) address_is_seen(m, pointer.object);
    if (pointer_is_dereferenceable(m, pointer, size)) return !m->has_stopped;
    doubt_bad_access(m, pointer);
    return undefined(m, NULL, "%s%s is not dereferenceable for %" PRIu64 " byte%s", preface,
                     subject ? name_of(m, subject) : "the result", size, size == 1 ? "" : "s");
}

/* "the noundef %x is", for a message to finish. */
static const char *describe(Machine *m, const Promise *promise) {
    return arena_printf(&m->heap, "the %s%s %s is", promise->attr ? "" : "!", attr_spelling(promise->kind),
                        promise->subject ? name_of(m, promise->subject) : "result");
}

static bool is_plainly_defined(Content content) {
    for (uint32_t i = 0; i < content.count; i++)
        if (content.lanes[i].state != LANE_DEFINED) return false;
    return true;
}

static bool keep_strict_promise(Machine *m, const Promise *promise, const Value *holder, Content *content) {
    rely_on_content(m, *content);
    if (!is_plainly_defined(*content) && !content_require_defined(m, content, describe(m, promise)))
        return false;
    for (uint32_t i = 0; promise->kind != ATTR_NOUNDEF && i < content->count; i++) {
        Lane pointer = content->lanes[i];
        if (promise->kind == ATTR_DEREFERENCEABLE_OR_NULL && pointer_is_null(m, pointer)) continue;
        if (!require_dereferenceable(m, pointer, promised_number(promise), "", promise->subject))
            return false;
        if (pointer.object && promise->subject == holder) object_at(m, pointer.object)->is_promised = true;
    }
    return !m->has_stopped;
}

static bool keep_promise(Machine *m, const Promises *promises, Promise promise, const Type *type,
                         Content *content) {
    static const Kernel kernels[ATTR_COUNT] = {[ATTR_RANGE] = kernel_range,
                                               [ATTR_NONNULL] = kernel_nonnull,
                                               [ATTR_ALIGN] = kernel_align,
                                               [ATTR_NOFPCLASS] = kernel_nofpclass};
    if (!suits_type(&promise, type)) return unsupported(m, "a malformed %s", attr_spelling(promise.kind));
    promise.subject = promises->subject;
    if (!promise.subject && !as_function(promises->holder)) promise.subject = promises->holder;
    if (!kernels[promise.kind]) return keep_strict_promise(m, &promise, promises->holder, content);
    Recipe recipe = {.rule = rule_lanewise,
                     .kernel = kernels[promise.kind],
                     .origin = promises->holder,
                     .shape = shape_of(m, type),
                     .operands = arena_copy(&m->heap, content, 1, sizeof *content),
                     .operand_count = 1,
                     .promise = promise};
    *content = content_compute(m, &recipe);
    return !m->has_stopped;
}

bool keep_promises(Machine *m, const Promises *promises, const Type *type, Content *content) {
    mark_spaces(m, type, *content);
    for (size_t k = 0; k < COUNT_OF(promise_kinds) && content->count; k++) {
        AttrKind kind = promise_kinds[k];
        for (size_t set = 0; set < ATTR_SOURCES; set++) {
            const AttrSet *attrs = promises->attrs[set];
            const Attr *attr = attrs && attrs->count ? attrs_find(attrs, kind) : NULL;
            if (attr && !keep_promise(m, promises, (Promise){.kind = kind, .attr = attr}, type, content))
                return false;
        }
        if (!promises->metadata) continue;
        FOR_EACH (attachment, promises->metadata)
            if (str_equal(attachment->kind, str_of(attr_spelling(kind))) &&
                !keep_promise(m, promises, (Promise){.kind = kind, .attachment = attachment}, type, content))
                return false;
    }
    return !m->has_stopped;
}

bool keep_pointee_promise(Machine *m, const Attr *attr, const Value *subject, Content *pointer) {
    if (!attr->type || !attr->type->is_sized) return true;
    Promise promise = {.kind = attr->kind, .attr = attr, .subject = subject};
    return content_require_defined(m, pointer, describe(m, &promise)) &&
           require_dereferenceable(m, pointer->lanes[0], layout_store_size(m->layout, attr->type), "",
                                   subject);
}

static bool is_checked(const Attachment *attachment) {
    static const char *const checked[] = {"range",
                                          "nonnull",
                                          "align",
                                          "noundef",
                                          "dereferenceable",
                                          "dereferenceable_or_null",
                                          "tbaa",
                                          "tbaa.struct",
                                          "alias.scope",
                                          "noalias",
                                          "invariant.load",
                                          "callees",
                                          "llvm.access.group",
                                          "fpmath",
                                          "amdgpu.no.fine.grained.memory",
                                          "amdgpu.no.remote.memory"};
    for (size_t i = 0; i < COUNT_OF(checked); i++)
        if (str_equal(attachment->kind, str_of(checked[i]))) return true;
    if (str_equal(attachment->kind, STR("llvm.loop")))
        return !loop_property(attachment->node, STR("llvm.loop.parallel_accesses"));
    return attachment_role(attachment) == ROLE_HINT;
}

static bool is_for_company(const Attachment *attachment) {
    return str_equal(attachment->kind, STR("amdgpu.noclobber")) ||
           str_equal(attachment->kind, STR("noalias.addrspace"));
}

void doubt_unchecked_metadata(Machine *m, const Instruction *inst) {
    FOR_EACH (attachment, &inst->metadata)
        if (!is_checked(attachment) && !(m->options->company && is_for_company(attachment)))
            doubt_source(m, arena_printf(&m->heap, "the source's !%.*s", STR_ARG(attachment->kind)));
}

/* The operands are a pointer, an alignment, and an offset that is first taken from the pointer. */
static bool assume_aligned(Machine *m, const Lane *in, uint32_t count, const Value *subject) {
    Lane pointer = in[0];
    if (bits_popcount(in[1].bits) != 1)
        return pointer_is_null(m, pointer) ||
               undefined(m, NULL, "%s is assumed to have an alignment that is no power of two",
                         name_of(m, subject));
    if (count == 3)
        pointer.bits = bits_sub(NULL, pointer.bits, bits_sext(NULL, in[2].bits, pointer.bits.width));
    bool holds = bits_trailing_zeros(in[1].bits) < 64
                     ? pointer_is_aligned(m, pointer, bits_clamped(in[1].bits))
                     : pointer_is_null(m, pointer);
    return holds || undefined(m, NULL, "%s lacks the assumed alignment of %s", name_of(m, subject),
                              number_of(m, in[1].bits, false));
}

static bool assume_nonnull(Machine *m, const Lane *in, uint32_t count, const Value *subject) {
    (void)count;
    return !pointer_is_null(m, in[0]) ||
           undefined(m, NULL, "%s is assumed nonnull, and is null", name_of(m, subject));
}

static bool assume_dereferenceable(Machine *m, const Lane *in, uint32_t count, const Value *subject) {
    return require_dereferenceable(m, in[0], bits_clamped(in[count - 1].bits), "against an assumption, ",
                                   subject);
}

enum { MAX_BUNDLE_OPERANDS = 3 };

/* Bundles of a pointer and then integers. */
static const struct {
    const char *tag;
    uint32_t least, most; /* operands */
    bool (*check)(Machine *m, const Lane *in, uint32_t count, const Value *subject);
} pointer_bundles[] = {
    {"nonnull", 1, 1, assume_nonnull},
    {"align", 2, MAX_BUNDLE_OPERANDS, assume_aligned},
    {"dereferenceable", 2, 2, assume_dereferenceable},
};

bool keep_assumption(Machine *m, const Instruction *assume, const Bundle *bundle) {
    if (str_equal(bundle->tag, STR("ignore")) || str_equal(bundle->tag, STR("cold"))) return true;
    if (str_equal(bundle->tag, STR("noundef")) && bundle->count == 1) {
        Content content;
        return evaluate(m, inst_operand(assume, bundle->first), &content) &&
               content_require_defined(m, &content, "a value that is assumed noundef is");
    }
    for (size_t row = 0; row < COUNT_OF(pointer_bundles); row++) {
        if (!str_equal(bundle->tag, str_of(pointer_bundles[row].tag))) continue;
        if (bundle->count < pointer_bundles[row].least || bundle->count > pointer_bundles[row].most) break;
        Lane in[MAX_BUNDLE_OPERANDS];
        for (uint32_t i = 0; i < bundle->count; i++) {
            const Value *operand = inst_operand(assume, bundle->first + i);
            if (operand->type->kind != (i ? TYPE_INTEGER : TYPE_POINTER))
                return unsupported(m, "the operands of the assumption \"%.*s\"", STR_ARG(bundle->tag));
            if (!evaluate_defined(m, operand, "assumption about", &in[i])) return false;
        }
        return pointer_bundles[row].check(m, in, bundle->count, inst_operand(assume, bundle->first));
    }
    return unsupported(m, "the assumption \"%.*s\"", STR_ARG(bundle->tag));
}

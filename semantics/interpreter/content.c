#include "semantics/interpreter/content.h"

#include "semantics/interpreter/machine.h"

#include <assert.h>

/* The depth bounds the recursion of a use, and of the collector. */
enum { MAX_DEPTH = 2000, MAX_KERNEL_OPERANDS = 3, LANES_IN_A_STEP = 16 };

static void inherit_doubts(Use *use) {
    for (uint32_t i = 0; i < use->recipe->operand_count; i++) {
        const Content *operand = &use->recipe->operands[i];
        for (uint32_t lane = 0; lane < operand->count; lane++)
            doubt_value(use->m, operand->lanes[lane].doubt);
        if (operand->count >= LANES_IN_A_STEP) spend(use->m, operand->count / LANES_IN_A_STEP);
    }
}

static Lane apply_rule(Use *use, uint32_t lane) {
    uint32_t width = use->recipe->shape->lanes[lane].width;
    use->lane = lane;
    const char *doubt = NULL, **outer = use->m->lane_doubt;
    use->m->lane_doubt = &doubt;
    if (use->m->has_doubtful_lanes) inherit_doubts(use);
    Lane result = use->recipe->rule(use, lane);
    use->m->lane_doubt = outer;
    result.doubt = doubt;
    if (outer) doubt_value(use->m, doubt);
    if (is_poison(result) || use->m->has_stopped) {
        result.bits = bits_from_u64(&use->m->heap, width, 0);
        result.object = NO_OBJECT;
        result.basis = NO_BASIS;
    }
    assert(result.bits.width == width);
    result.space = use->recipe->shape->lanes[lane].space;
    return result;
}

static Lane rule_forgotten(Use *use, uint32_t lane) {
    stop(use->m, END_OUT_OF_STEPS, "a value depends on undef through too many steps");
    return lane_of_bool(lane);
}

static Recipe *keep_recipe(Machine *m, const Recipe *recipe) {
    Recipe *kept = arena_copy(&m->heap, recipe, 1, sizeof *recipe);
    for (uint32_t i = 0; i < recipe->operand_count; i++) {
        const Recipe *inner = recipe->operands[i].recipe;
        if (inner && inner->depth >= kept->depth) kept->depth = inner->depth + 1;
    }
    /* Such a value is often never used, so the run goes on until it is. */
    if (kept->depth > MAX_DEPTH)
        *kept = (Recipe){.rule = rule_forgotten, .shape = recipe->shape, .depth = MAX_DEPTH};
    return kept;
}

Content content_compute(Machine *m, Recipe *recipe) {
    Content content = {NEW_ARRAY(&m->heap, Lane, recipe->shape->count), recipe->shape->count, NULL};
    if (content.count >= LANES_IN_A_STEP) spend(m, content.count / LANES_IN_A_STEP);
    bool varies = false;
    for (uint32_t i = 0; i < content.count; i++) {
        Use probe = {.m = m, .recipe = recipe, .is_probe = true};
        content.lanes[i] = apply_rule(&probe, i);
        if (!probe.met_undef) continue;
        content.lanes[i].state = LANE_UNDEF;
        content.lanes[i].origin = NULL;
        varies = true;
    }
    if (varies) content.recipe = keep_recipe(m, recipe);
    return content;
}

static Lane rule_undef(Use *use, uint32_t lane) {
    return lane_of(use_draw(use, use->recipe->shape->lanes[lane].width));
}

Content content_with_undef(Machine *m, const Shape *shape, Lane *lanes, const Value *origin) {
    Content content = {lanes, shape->count, NULL};
    for (uint32_t i = 0; i < shape->count && !content.recipe; i++)
        if (lanes[i].state == LANE_UNDEF)
            content.recipe = keep_recipe(m, &(Recipe){.rule = rule_undef, .origin = origin, .shape = shape});
    return content;
}

bool content_is_plain_undef(const Content *content) {
    return content->recipe && content->recipe->rule == rule_undef;
}

Content content_of_lane(Machine *m, Lane lane) {
    return (Content){arena_copy(&m->heap, &lane, 1, sizeof lane), 1, NULL};
}

Content content_copy_lanes(Machine *m, Content content) {
    content.lanes = arena_copy(&m->heap, content.lanes, content.count, sizeof(Lane));
    return content;
}

Lane use_pull(Use *use, const Content *content, uint32_t lane) {
    assert(lane < content->count);
    Machine *m = use->m;
    Lane sample = content->lanes[lane];
    if (sample.state != LANE_UNDEF) return sample;
    sample.state = LANE_DEFINED;
    use->met_undef = true;
    if (use->is_probe || !spend(m, 1)) return sample;
    Use *inner = intmap_get_pointer(&use->inner, (uintptr_t)content);
    if (!inner) {
        inner = NEW(&m->heap, Use);
        *inner = (Use){.m = m, .recipe = content->recipe, .known = NEW_ARRAY(&m->heap, Lane, content->count)};
        intmap_put_pointer(&m->heap, &use->inner, (uintptr_t)content, inner);
    }
    if (!inner->known[lane].bits.width) inner->known[lane] = apply_rule(inner, lane);
    return inner->known[lane];
}

Lane use_operand_anew(Use *use, uint32_t operand, uint32_t lane) {
    Use own = {.m = use->m, .recipe = use->recipe, .is_probe = use->is_probe};
    Lane result = use_operand(&own, operand, lane);
    use->met_undef |= own.met_undef;
    return result;
}

bool use_operands(Use *use, uint32_t lane, uint32_t count, Lane *in) {
    const Content *operands = use->recipe->operands;
    /* Poison that every use sees comes first, so that nothing is drawn in vain. */
    for (uint32_t i = 0; i < count; i++) {
        in[i] = operands[i].lanes[operands[i].count == 1 ? 0 : lane];
        if (!is_poison(in[i])) continue;
        in[0] = in[i];
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (in[i].state == LANE_UNDEF) in[i] = use_operand(use, i, operands[i].count == 1 ? 0 : lane);
        if (!is_poison(in[i])) continue;
        in[0] = in[i];
        return false;
    }
    return true;
}

Lane rule_lanewise(Use *use, uint32_t lane) {
    assert(use->recipe->operand_count <= MAX_KERNEL_OPERANDS);
    Lane in[MAX_KERNEL_OPERANDS];
    return use_operands(use, lane, use->recipe->operand_count, in) ? use->recipe->kernel(use, in) : in[0];
}

Datum content_use(Machine *m, Content content) {
    if (!content.recipe) return datum_of(content);
    Datum seen = {NEW_ARRAY(&m->heap, Lane, content.count), content.count};
    Use use = {.m = m};
    for (uint32_t i = 0; i < content.count; i++) seen.lanes[i] = use_pull(&use, &content, i);
    return seen;
}

static bool require_no_poison(Machine *m, Datum datum, const char *what) {
    rely_on_content(m, content_of(datum));
    for (uint32_t i = 0; i < datum.count; i++)
        if (is_poison(datum.lanes[i])) return undefined(m, datum.lanes[i].origin, "%s poison", what);
    return !m->has_stopped;
}

bool content_require_defined(Machine *m, Content *content, const char *what) {
    if (!require_no_poison(m, datum_of(*content), what)) return false;
    if (!content->recipe) return true;
    Datum first = content_use(m, *content);
    if (!require_no_poison(m, first, what)) return false;
    m->is_second_use = true;
    Datum second = content_use(m, *content);
    m->is_second_use = false;
    if (!require_no_poison(m, second, what)) return false;
    for (uint32_t i = 0; i < first.count; i++)
        if (!bits_equal(first.lanes[i].bits, second.lanes[i].bits) ||
            first.lanes[i].object != second.lanes[i].object)
            return undefined(m, NULL, "%s undef", what);
    *content = content_of(first);
    return true;
}

Bits use_draw(Use *use, uint32_t width) {
    use->met_undef = true;
    if (use->is_probe) return bits_from_u64(&use->m->heap, width, 0);
    return choose(use->m, CHOICE_UNDEF, use->recipe->origin, use->lane, width);
}

bool use_settle(Use *use) {
    Recipe *recipe = use->recipe;
    if (use->is_probe && use->met_undef) return false;
    recipe->settled_count = recipe->shape->count;
    if (!recipe->settled) recipe->settled = NEW_ARRAY(&use->m->heap, Bits, recipe->settled_count);
    Bits *choice = &recipe->settled[use->lane];
    if (!choice->width) *choice = choose(use->m, CHOICE_FIXED, recipe->origin, use->lane, 1);
    return choice->word;
}

Lane use_poison(Use *use, Flag flag, const char *format, ...) {
    Text why = {.arena = &use->m->heap};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&why, format, arguments);
    va_end(arguments);
    const Promise *promise = &use->recipe->promise;
    PoisonOrigin *origin = NEW(&use->m->heap, PoisonOrigin);
    *origin = (PoisonOrigin){use->recipe->origin, flag, promise->attr, {0}, text_str(&why).data};
    if (promise->attachment) origin->metadata = promise->attachment->kind;
    return (Lane){.state = LANE_POISON, .origin = origin};
}

const char *use_name(Use *use, const Value *value) {
    const char *name = name_of(use->m, value);
    if (value->type->kind != TYPE_VECTOR) return name;
    return arena_printf(&use->m->heap, "lane %u of %s", use->lane, name);
}

const PoisonOrigin *plain_poison_origin(Machine *m, const Value *value, const char *why) {
    return arena_copy(&m->heap, &(PoisonOrigin){.value = value, .why = why}, 1, sizeof(PoisonOrigin));
}

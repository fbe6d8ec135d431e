#include "ir/attribute.h"

#define AS_INFO(name, spelling, syntax, places) [ATTR_##name] = {spelling, syntax, places},
static const struct {
    const char *spelling;
    AttrSyntax syntax;
    uint32_t places;
} attr_info[ATTR_COUNT] = {[ATTR_STRING] = {"", SYNTAX_STRING, ON_FUNCTION | ON_PARAMETER | ON_RESULT},
                           IR_ATTRIBUTES(AS_INFO)};

const char *attr_spelling(AttrKind kind) { return attr_info[kind].spelling; }
AttrSyntax attr_syntax(AttrKind kind) { return attr_info[kind].syntax; }
bool attr_may_stand(AttrKind kind, AttrPlace place) { return attr_info[kind].places & place; }

const Attr *attrs_find(const AttrSet *set, AttrKind kind) {
    for (uint32_t i = 0; i < set->count && set->items[i].kind <= kind; i++)
        if (set->items[i].kind == kind) return &set->items[i];
    return NULL;
}

const Attr *attrs_find_string(const AttrSet *set, Str key) {
    FOR_EACH (attr, set)
        if (attr->kind == ATTR_STRING && str_equal(attr->key, key)) return attr;
    return NULL;
}

bool attrs_match(const Attr *a, const Attr *b) {
    if (a->kind != b->kind || a->number != b->number || a->second != b->second) return false;
    if (!str_equal(a->key, b->key) || !str_equal(a->value, b->value)) return false;
    if (a->type && b->type ? !types_match(a->type, b->type) : a->type != b->type) return false;
    if (a->ranges.count != b->ranges.count) return false;
    for (uint32_t i = 0; i < a->ranges.count; i++) {
        Range first = a->ranges.items[i], second = b->ranges.items[i];
        if (!bits_equal(first.low, second.low) || !bits_equal(first.high, second.high)) return false;
    }
    return true;
}

static int compare_places(const Attr *a, const Attr *b) {
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    size_t common = a->key.size < b->key.size ? a->key.size : b->key.size;
    int order = common ? memcmp(a->key.data, b->key.data, common) : 0;
    return order ? order : (a->key.size > b->key.size) - (a->key.size < b->key.size);
}

void attrs_put_in_place(Arena *arena, AttrSet *set, Attr attr) {
    uint32_t at = set->count;
    while (at && compare_places(&set->items[at - 1], &attr) >= 0) at--;
    if (at == set->count || compare_places(&set->items[at], &attr) != 0) {
        VEC_PUSH(arena, set, attr);
        memmove(set->items + at + 1, set->items + at, (set->count - 1 - at) * sizeof attr);
    }
    set->items[at] = attr;
}

void attrs_put(Arena *arena, AttrSet *set, Attr attr) {
    AttrSet copy = {NEW_ARRAY(arena, Attr, set->count + 1), 0, set->count + 1};
    FOR_EACH (old, set) copy.items[copy.count++] = *old;
    attrs_put_in_place(arena, &copy, attr);
    *set = copy;
}

void attrs_remove(Arena *arena, AttrSet *set, AttrKind kind) {
    AttrSet kept = {NEW_ARRAY(arena, Attr, set->count), 0, set->count};
    FOR_EACH (attr, set)
        if (attr->kind != kind) kept.items[kept.count++] = *attr;
    *set = kept;
}

AttrSet attrs_merged(Arena *arena, AttrSet a, AttrSet b) {
    if (!a.count || !b.count) return a.count ? a : b;
    AttrSet both = {NEW_ARRAY(arena, Attr, a.count + b.count), 0, a.count + b.count};
    for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
        int order = i == a.count ? 1 : j == b.count ? -1 : compare_places(&a.items[i], &b.items[j]);
        both.items[both.count++] = order < 0 ? a.items[i] : b.items[j];
        i += order <= 0;
        j += order >= 0;
    }
    return both;
}

bool attr_describes_launch(const Attr *attr) {
    static const char *const starts[] = {"amdgpu-no-", "amdgpu-flat-work-group-size",
                                         "amdgpu-max-num-workgroups", "amdgpu-waves-per-eu",
                                         "uniform-work-group-size"};
    for (size_t i = 0; attr->kind == ATTR_STRING && i < COUNT_OF(starts); i++)
        if (str_starts_with(attr->key, str_of(starts[i]))) return true;
    return false;
}

/* semantics/encoder/alias.c: what !tbaa, scopes and the invariant metadata say of an access, in a form that
 * is the same for two modules. */
#include "semantics/encoder/control.h"
#include "semantics/encoder/memory.h"
#include "semantics/structure/type_tag.h"

typedef struct {
    uint32_t scope, domain;
} Scope;

typedef VEC(Scope) Scopes;

struct AliasClass {
    TypeTag tag;
    Scopes scopes, avoided;
    bool is_invariant, is_grouped;
};

typedef struct AliasTable {
    TagTable tags;
    StrMap classes, names;
    IntMap number_of_node, name_counts[SIDE_COUNT];
    VEC(const AliasClass *) all;
} AliasTable;

static AliasTable *table_of(Encoder *e) {
    if (!e->shared->aliases)
        e->shared->aliases =
            arena_copy(e->arena, &(AliasTable){.tags.arena = e->arena}, 1, sizeof(AliasTable));
    return e->shared->aliases;
}

static bool is_string(const Metadata *node) { return node && node->kind == METADATA_STRING; }

static void add_bytes(Text *key, const void *data, size_t size) { text_add(key, (Str){data, size}); }

/* The Nth node of a name in one module is taken for the Nth in the other. Any such guess is sound. */
static uint32_t number_of(Encoder *e, const Metadata *node, Str name) {
    AliasTable *table = table_of(e);
    uint64_t key = hash_combine((uintptr_t)node, e->frame->number),
             number = intmap_get(&table->number_of_node, key);
    if (number) return (uint32_t)number;
    uint64_t hash = hash_bytes(name.data, name.size),
             count = intmap_get(&table->name_counts[e->side], hash) + 1;
    intmap_put(e->arena, &table->name_counts[e->side], hash, count);
    bool is_one_module = e->source->function->global.module == e->function->global.module;
    Str spelling = str_of(
        arena_printf(e->arena, "%d %u %.*s", is_one_module && e->side, (uint32_t)count, STR_ARG(name)));
    uint32_t *named = strmap_get(&table->names, spelling);
    if (!named) {
        named = NEW(e->arena, uint32_t);
        *named = table->names.count + 1;
        strmap_put(e->arena, &table->names, spelling, named);
    }
    intmap_put(e->arena, &table->number_of_node, key, *named);
    return *named;
}

static Str name_in(const Metadata *node, uint32_t index) {
    return is_string(metadata_field(node, 0))       ? metadata_field(node, 0)->text
           : is_string(metadata_field(node, index)) ? metadata_field(node, index)->text
                                                    : STR("");
}

static Scopes read_scopes(Encoder *e, const Metadata *list, Text *key) {
    Scopes scopes = {0};
    for (uint32_t i = 0; list && i < list->fields.count; i++) {
        const Metadata *scope = metadata_field(list, i), *domain = metadata_field(scope, 1);
        if (!domain) refuse(e, "a scope with no domain");
        Scope read = {.scope = number_of(e, scope, name_in(scope, 2))};
        read.domain = number_of(e, domain, name_in(domain, 1));
        VEC_PUSH(e->arena, &scopes, read);
        add_bytes(key, &read, sizeof read);
    }
    text_printf(key, "/%u/", scopes.count);
    return scopes;
}

static void read_tag(Encoder *e, AliasClass *alias, const Metadata *tag) {
    if (!tag) return;
    alias->tag = type_tag_read(&table_of(e)->tags, tag);
    if (!alias->tag.type) refuse(e, "this form of !tbaa");
    alias->is_invariant |= type_tag_is_constant(tag);
}

static const AliasClass *interned(Encoder *e, AliasClass alias, Text *key) {
    AliasTable *table = table_of(e);
    if (!alias.tag.type && !alias.scopes.count && !alias.avoided.count && !alias.is_invariant &&
        !alias.is_grouped)
        return NULL;
    e->encoding->is_approximate = true;
    add_bytes(key, &alias.tag, sizeof alias.tag);
    text_printf(key, "%d%d", alias.is_invariant, alias.is_grouped);
    AliasClass *known = strmap_get(&table->classes, text_str(key));
    if (known) return known;
    known = arena_copy(e->arena, &alias, 1, sizeof alias);
    strmap_put(e->arena, &table->classes, text_str(key), known);
    VEC_PUSH(e->arena, &table->all, known);
    return known;
}

const AliasClass *alias_class(Encoder *e, const Instruction *inst) {
    if (!inst->metadata.count) return NULL;
    AliasClass alias = {.is_invariant = attachments_find(&inst->metadata, STR("invariant.load")),
                        .is_grouped = attachments_find(&inst->metadata, STR("invariant.group"))};
    Text key = {.arena = e->arena};
    read_tag(e, &alias, attachments_find(&inst->metadata, STR("tbaa")));
    alias.scopes = read_scopes(e, attachments_find(&inst->metadata, STR("alias.scope")), &key);
    alias.avoided = read_scopes(e, attachments_find(&inst->metadata, STR("noalias")), &key);
    return interned(e, alias, &key);
}

const AliasClass *alias_class_of_tag(Encoder *e, const Metadata *tag) {
    AliasClass alias = {0};
    Text key = {.arena = e->arena};
    read_tag(e, &alias, tag);
    read_scopes(e, NULL, &key);
    read_scopes(e, NULL, &key);
    return interned(e, alias, &key);
}

/* A scope that is declared anew is another, which the classes do not show. */
void declare_scopes(Encoder *e, const Instruction *inst) {
    uint64_t key =
        hash_combine((uintptr_t)((const MetadataValue *)inst_operand(inst, 0))->node, e->frame->number);
    if (intmap_get(&e->declared_scopes, key)) refuse(e, "a scope that is declared more than once");
    intmap_put(e->arena, &e->declared_scopes, key, true);
    if (e->lap)
        VEC_PUSH(e->arena, &e->scope_declarations,
                 (ScopeDeclaration){((const MetadataValue *)inst_operand(inst, 0))->node, e->frame->number,
                                    e->lap, e->reached});
}

static bool has_scope(const Scopes *scopes, uint32_t scope) {
    FOR_EACH (other, scopes)
        if (other->scope == scope) return true;
    return false;
}

/* 0 if no access names it. */
static uint32_t declared_scope(Encoder *e, const ScopeDeclaration *declaration, uint32_t index) {
    uint64_t key = hash_combine((uintptr_t)metadata_field(declaration->scopes, index), declaration->frame);
    return (uint32_t)intmap_get(&table_of(e)->number_of_node, key);
}

static Term is_declared_beside(Encoder *target, uint32_t scope, const struct Lap *source_lap) {
    Term is_declared = term_bool(target->terms, false);
    FOR_EACH (declaration, &target->scope_declarations)
        for (uint32_t i = 0; i < declaration->scopes->fields.count; i++)
            if (declared_scope(target, declaration, i) == scope && is_beside(declaration->lap, source_lap))
                is_declared = term_or(target->terms, is_declared, declaration->reached);
    return is_declared;
}

static bool is_in_scope(const AliasClass *alias, uint32_t scope) {
    return alias && has_scope(&alias->scopes, scope);
}

void check_scopes_of_laps(Encoder *e) {
    Terms *t = e->terms;
    FOR_EACH (declaration, &e->source->scope_declarations)
        for (uint32_t i = 0; i < declaration->scopes->fields.count; i++) {
            uint32_t scope = declared_scope(e, declaration, i);
            bool is_used = false;
            FOR_EACH (footprint, &e->footprints) is_used |= is_in_scope(footprint->alias, scope);
            FOR_EACH (call, &e->behaviour->calls) is_used |= is_in_scope((*call)->alias, scope);
            if (!is_used) continue;
            Term is_declared = is_declared_beside(e, scope, declaration->lap);
            if (term_is_false(t, is_declared))
                refuse(e, "a scope that the target does not declare in the same loop");
            doubt_if(e, term_and(t, declaration->reached, term_not(t, term_or(t, is_declared, e->stalls))),
                     "a scope that the target declares in fewer iterations");
        }
}

static bool avoids(const AliasClass *a, const AliasClass *b) {
    FOR_EACH (first, &b->scopes) {
        bool avoids_all = true;
        FOR_EACH (scope, &b->scopes)
            if (scope->domain == first->domain)
                avoids_all = avoids_all && has_scope(&a->avoided, scope->scope);
        if (avoids_all) return true;
    }
    return false;
}

bool promise_to_be_apart(const AliasClass *a, const AliasClass *b) {
    return a && b && (type_tags_are_apart(a->tag, b->tag) || avoids(a, b) || avoids(b, a));
}

bool alias_class_implies(Encoder *e, const AliasClass *strong, const AliasClass *weak) {
    if (!weak || strong == weak) return true;
    if (!strong || weak->is_invariant > strong->is_invariant || weak->is_grouped > strong->is_grouped)
        return false;
    FOR_EACH (other, &table_of(e)->all)
        if (promise_to_be_apart(weak, *other) && !promise_to_be_apart(strong, *other)) return false;
    return true;
}

bool alias_class_is_invariant(const AliasClass *alias) { return alias && alias->is_invariant; }

bool alias_class_is_typed(const AliasClass *alias) { return alias && alias->tag.type; }
bool alias_class_is_grouped(const AliasClass *alias) { return alias && alias->is_grouped; }

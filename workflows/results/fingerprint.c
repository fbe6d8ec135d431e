#include "workflows/results/fingerprint.h"

#include "base/map.h"
#include "ir/print.h"
#include "workflows/results/code.h"

#include <ctype.h>

enum { METADATA_DEPTH = 3, METADATA_FIELDS = 16 };

typedef struct {
    Arena arena;
    uint64_t hash;
    StrMap aliases; /* from a token to the text that stands for it */
    StrMap globals; /* from a token to a global that the side in hand uses */
    VEC(const Global *) used;
    StrMap private_names; /* likewise to a text, for both sides, by the order of first use */
} Digest;

static void add_text(Digest *digest, Str text) {
    digest->hash = hash_combine(digest->hash, hash_bytes(text.data, text.size));
}

static Str token_of(Digest *digest, const Value *value) {
    return str_of(value_to_string(&digest->arena, value));
}

static bool is_digits(Str text) {
    for (size_t i = 0; i < text.size; i++)
        if (!isdigit((unsigned char)text.data[i])) return false;
    return true;
}

/* LLVM adds ".12" to a type's name that is taken. */
static Str without_suffix(Str token) {
    size_t size = token.size - (token.data[token.size - 1] == '"');
    const char *dot = memrchr(token.data, '.', size);
    if (dot && is_digits((Str){dot + 1, size - (size_t)(dot + 1 - token.data)}))
        size = (size_t)(dot - token.data);
    return (Str){token.data, size};
}

static void add_tokens(Digest *digest, Str line) {
    while (line.size) {
        Str token = code_take_token(&line);
        const char *alias = strmap_get(&digest->aliases, token);
        if (alias)
            add_text(digest, str_of(alias));
        else if (token.data[0] == '%')
            add_text(digest, without_suffix(token));
        else if (token.data[0] != '!' || !is_digits(str_after(token, 1)))
            add_text(digest, token);
        /* Its arguments say where in the file the assertion stands. */
        if (str_equal(token, STR("@__assert_fail"))) return;
    }
}

static void name_local(Digest *digest, const Value *value, char kind) {
    if (value->name.size)
        strmap_put(&digest->arena, &digest->aliases, token_of(digest, value),
                   (char *)arena_printf(&digest->arena, "%%%c%u", kind, digest->aliases.count));
}

static void name_globals(Digest *digest, const Value *value) {
    const Constant *constant = as_constant(value);
    if (constant) {
        const Values *parts = constant->expression ? &constant->expression->operands : &constant->parts;
        FOR_EACH (part, parts) name_globals(digest, *part);
    }
    const Global *global = as_global(value);
    if (!global) return;
    Arena *arena = &digest->arena;
    Str token = token_of(digest, value);
    if (strmap_get(&digest->globals, token)) return;
    strmap_put(arena, &digest->globals, token, digest);
    VEC_PUSH(arena, &digest->used, global);
    if (!is_digits(value->name) && (as_function(value) || global->linkage != LINKAGE_PRIVATE)) return;
    if (!strmap_get(&digest->private_names, token))
        strmap_put(arena, &digest->private_names, token,
                   (char *)arena_printf(arena, "@%u", digest->private_names.count));
    strmap_put(arena, &digest->aliases, token, strmap_get(&digest->private_names, token));
}

static void add_metadata(Digest *digest, const Metadata *node, int depth) {
    if (!node || node->kind == METADATA_SPECIALIZED || !depth) return;
    if (node->kind == METADATA_VALUE) add_tokens(digest, token_of(digest, node->value));
    if (node->kind == METADATA_STRING) add_text(digest, node->text);
    for (uint32_t i = 0; i < node->fields.count && i < METADATA_FIELDS; i++)
        add_metadata(digest, metadata_field(node, i), depth - 1);
}

/* A variable's initializer, or a function's declaration. */
static Str contents_of(Arena *arena, const Global *global) {
    Text text = {.arena = arena};
    const Function *function = global ? as_function(&global->value) : NULL;
    if (function && !function_is_defined(function)) return code_lines(arena, function).items[0];
    if (global && global->initializer) print_value(&text, global->initializer);
    return text_str(&text);
}

/* The fault may lie in a table that the pass made, or in a declaration that it changed. */
static void add_changed_globals(Digest *digest, const Module *other) {
    FOR_EACH (global, &digest->used) {
        if ((*global)->module == other) continue;
        Str contents = contents_of(&digest->arena, *global);
        if (!str_equal(contents, contents_of(&digest->arena, module_find(other, (*global)->value.name))))
            add_tokens(digest, contents);
    }
}

static void name_values(Digest *digest, const Function *function) {
    digest->aliases = digest->globals = (StrMap){0};
    digest->used.count = 0;
    FOR_EACH (argument, &function->arguments) name_local(digest, &(*argument)->value, 'a');
    FOR_EACH (block, &function->blocks) {
        name_local(digest, &(*block)->value, 'b');
        FOR_EACH_INSTRUCTION (inst, *block) name_local(digest, &inst->value, 'v');
    }
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            if (inst->call && str_starts_with(call_callee(inst)->name, STR("llvm.dbg."))) continue;
            FOR_EACH (operand, &inst->operands) name_globals(digest, *operand);
        }
    strmap_put(&digest->arena, &digest->aliases, token_of(digest, &function->global.value), (char *)"@");
}

static void add_function(Digest *digest, const Function *function, const Function *other) {
    name_values(digest, function);
    CodeLines lines = code_lines(&digest->arena, function);
    FOR_EACH (line, &lines) add_tokens(digest, code_label_as_name(&digest->arena, *line));
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            FOR_EACH (attachment, &inst->metadata)
                if (!str_equal(attachment->kind, STR("srcloc")))
                    add_metadata(digest, attachment->node, METADATA_DEPTH);
    add_changed_globals(digest, other->global.module);
}

uint64_t job_fingerprint(const Job *job) {
    Digest digest = {0};
    if (!is_digits(job->subject->value.name)) add_text(&digest, job->subject->value.name);
    add_text(&digest, str_of(job->pass ? job->pass : ""));
    if (job->source && job->target) {
        add_function(&digest, job->source, job->target);
        add_function(&digest, job->target, job->source);
    }
    const Function *lowered = job->lowering ? as_function(&job->subject->value) : NULL;
    if (lowered) add_function(&digest, lowered, lowered);
    arena_free(&digest.arena);
    return digest.hash;
}

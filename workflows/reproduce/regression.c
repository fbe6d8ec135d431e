/* The right output is not known, so the test describes the wrong one, and wants FileCheck to fail. The
 * patterns leave out what opt may print in another way: names, the order of attributes, and some constants.
 */
#include "workflows/reproduce/regression.h"

#include "ir/printer.h"
#include "passes/edit/constant.h"
#include "semantics/structure/annotation.h"
#include "workflows/reproduce/opt_flags.h"
#include "workflows/results/code.h"
#include "workflows/scan.h"

typedef struct {
    Text *out;
    StrMap variables; /* from a value's spelling to its variable, once a line has defined that */
    const StrMap *old_notes;
} Writer;

/* Neither FileCheck nor lit may take a part of the text for its own. */
static void add_literal(Text *out, Str text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if ((c == '[' || c == '{') && out->size && out->data[out->size - 1] == c)
            text_printf(out, "{{\\%c}}", c);
        else if (c == ':' || c == '{')
            text_printf(out, "{{[%c]}}", c);
        else
            text_add_char(out, c);
    }
}

static void add_name(Writer *w, Str spelling) {
    const char *variable = strmap_get(&w->variables, spelling);
    if (w->out->data[w->out->size - 1] == '[') put(w->out, "{{ *}}");
    text_printf(w->out, variable ? "[[%s]]" : "{{%%%s}}", variable ? variable : "[^ ,]+");
}

static void define_name(Writer *w, const Value *value) {
    Arena *arena = w->out->arena;
    const char *variable = arena_printf(arena, "V%u", value->index);
    text_printf(w->out, "[[%s:%%[^ ,)]+]]", variable);
    strmap_put(arena, &w->variables, str_of(value_to_string(arena, value)), (void *)variable);
}

static void add_pattern(Writer *w, const char *text) {
    for (Str rest = str_of(text); rest.size;) {
        Str piece = scan_is_one_of(rest.data[0], "%@") ? code_take_token(&rest) : scan_cut(&rest, 1);
        if (piece.data[0] == '%')
            add_name(w, piece);
        else
            add_literal(w->out, piece);
    }
}

/* opt folds constant expressions, and has short forms for constants whose parts are all the same. */
static bool may_be_respelled(const Value *value) {
    const Constant *constant = as_constant(value);
    if (value->kind == VALUE_SPLAT)
        return is_null(constant->parts.items[0]) || is_undef_or_poison(constant->parts.items[0]);
    if (value->kind != VALUE_AGGREGATE) return value->kind >= VALUE_STRING;
    bool is_uniform = true;
    FOR_EACH (part, &constant->parts) {
        if (may_be_respelled(*part) || (*part)->kind == VALUE_UNDEF) return true;
        is_uniform &= are_equal(*part, constant->parts.items[0]);
    }
    return is_uniform || value->type->kind != TYPE_VECTOR;
}

/* Where the text of an instruction stops being sure, or NULL. opt spreads two kinds over several lines. */
static const char *sure_end(Arena *arena, const Instruction *inst, const char *text) {
    if (inst->opcode == OP_SWITCH) return strstr(text, " [");
    if (inst->opcode == OP_LANDINGPAD) return strchr(text, ' ');
    FOR_EACH (used, &inst->operands)
        if (may_be_respelled(*used)) return strstr(text, value_to_string(arena, *used));
    return NULL;
}

static Str note_of_attr(Arena *arena, const Attr *attr) {
    Text text = {.arena = arena};
    print_attr(&text, attr);
    return text_str(&text);
}

/* A promise that the source has nowhere in that role may be the whole fault. One in each set will do. */
static void add_new_promise(Writer *w, const AttrSet *attrs, const AttrSet *old) {
    FOR_EACH (attr, attrs) {
        Str note = note_of_attr(w->out->arena, attr);
        const Attr *before = old ? attrs_find(old, attr->kind) : NULL;
        bool is_old = old ? before && attrs_match(before, attr) : strmap_get(w->old_notes, note) != NULL;
        if (!role_is_promise(attr_role(attr)) || is_old) continue;
        bool has_one_spelling = attr_syntax(attr->kind) <= SYNTAX_NUMBER;
        add_literal(w->out, has_one_spelling ? note : str_of(attr_spelling(attr->kind)));
        put(w->out, "{{.*}}");
        return;
    }
}

static void add_call(Writer *w, const Instruction *inst) {
    Arena *arena = w->out->arena;
    text_printf(w->out, "{{.*}}%s {{.*}}", op_info[inst->opcode].spelling);
    for (Flags flags = inst->flags & FLAGS_FAST_MATH; flags && flags != FLAGS_FAST_MATH; flags &= flags - 1)
        text_printf(w->out, "%s {{.*}}", flag_spelling((Flag)(flags & -flags)));
    add_new_promise(w, &inst->call->result_attrs, NULL);
    if (call_callee(inst)->kind == VALUE_INLINE_ASM) return;
    /* opt respells the markers of older releases. */
    if (inst_intrinsic(inst) == INTRINSIC_LIFETIME_START || inst_intrinsic(inst) == INTRINSIC_LIFETIME_END) {
        put(w->out,
            inst_intrinsic(inst) == INTRINSIC_LIFETIME_END ? "@llvm.lifetime.end" : "@llvm.lifetime.start");
        return;
    }
    const char *callee = value_to_string(arena, call_callee(inst)),
               *pointers = inst_intrinsic(inst) ? strstr(callee, ".p0") : NULL;
    add_pattern(w, pointers ? str_copy(arena, (Str){callee, (size_t)(pointers - callee)}).data : callee);
    if (pointers) put(w->out, "{{[^(]*}}");
    for (uint32_t i = 0; i < inst->call->argument_count; i++) {
        put(w->out, i ? ",{{.*}}" : "({{.*}}");
        add_new_promise(w, &inst->call->argument_attrs[i], NULL);
        const Value *argument = inst_operand(inst, i);
        if (may_be_respelled(argument)) continue;
        put(w->out, " ");
        add_pattern(w, value_to_string(arena, argument));
    }
    put(w->out, inst->call->argument_count ? ")" : "()");
}

/* What opt prints of an instruction on lines of their own. */
static void add_further_lines(Writer *w, const Instruction *inst) {
    Opcode opcode = inst->opcode;
    if (opcode == OP_INVOKE || opcode == OP_CALLBR) put(w->out, "; BUG-NEXT: to label\n");
    if (inst->flags & FLAG_CLEANUP) put(w->out, "; BUG-NEXT: cleanup\n");
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        const Value *value = inst_operand(inst, i);
        bool is_case = opcode == OP_SWITCH && i && i % 2 == 0;
        if (!is_case && opcode != OP_LANDINGPAD) continue;
        put(w->out, is_case ? "; BUG-NEXT: {{i[0-9]+}} " : "; BUG-NEXT: {{(catch|filter) .*}}");
        if (is_case || as_global(value)) add_pattern(w, value_to_string(w->out->arena, value));
        put(w->out, is_case ? ", label\n" : "\n");
    }
    if (opcode == OP_SWITCH) put(w->out, "; BUG-NEXT: ]\n");
}

static void add_instruction(Writer *w, const Instruction *inst) {
    Arena *arena = w->out->arena;
    Text text = {.arena = arena};
    print_instruction(&text, inst);
    put(w->out, "; BUG-NEXT: ");
    const char *rest = text.data;
    if (inst->value.name.size) {
        define_name(w, &inst->value);
        put(w->out, " = ");
        rest += strlen(value_to_string(arena, &inst->value)) + strlen(" = ");
    }
    const char *end = sure_end(arena, inst, rest);
    if (inst->call)
        add_call(w, inst);
    else
        add_pattern(w, end ? str_copy(arena, (Str){rest, (size_t)(end - rest)}).data : rest);
    FOR_EACH (attachment, &inst->metadata) {
        if (!role_is_promise(attachment_role(attachment)) || inst->opcode == OP_INVOKE ||
            inst->opcode == OP_SWITCH || inst->opcode == OP_LANDINGPAD ||
            strmap_get(w->old_notes, attachment->kind))
            continue;
        text_printf(w->out, "{{.*}}!%.*s", STR_ARG(attachment->kind));
        break;
    }
    put(w->out, inst->call || end || inst->metadata.count ? "\n" : "{{(, !.*)?$}}\n");
    add_further_lines(w, inst);
}

static void note_attrs(Arena *arena, StrMap *notes, const AttrSet *attrs) {
    FOR_EACH (attr, attrs) strmap_put(arena, notes, note_of_attr(arena, attr), notes);
}

static StrMap notes_of(Arena *arena, const Function *function) {
    StrMap *notes = NEW(arena, StrMap);
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            FOR_EACH (attachment, &inst->metadata) strmap_put(arena, notes, attachment->kind, notes);
            if (!inst->call) continue;
            note_attrs(arena, notes, &inst->call->attrs);
            note_attrs(arena, notes, &inst->call->result_attrs);
            for (uint32_t i = 0; i < inst->call->argument_count; i++)
                note_attrs(arena, notes, &inst->call->argument_attrs[i]);
        }
    return *notes;
}

static void add_group_line(Writer *w, const AttrSet *attrs, const AttrSet *old) {
    Text promise = {.arena = w->out->arena};
    add_new_promise(&(Writer){&promise, .old_notes = w->old_notes}, attrs, old);
    if (promise.size && !strmap_get(&w->variables, text_str(&promise))) {
        text_printf(w->out, "; BUG-DAG:  attributes #{{.*}}%s\n", promise.data);
        strmap_put(w->out->arena, &w->variables, text_str(&promise), w);
    }
}

static void add_function(Writer *w, const Function *source, const Function *target) {
    put(w->out, "; BUG:      define {{.*}}");
    add_new_promise(w, &target->result_attrs, &source->result_attrs);
    add_pattern(w, value_to_string(w->out->arena, &source->global.value));
    put(w->out, "(");
    for (uint32_t i = 0; i < target->arguments.count && i < source->arguments.count; i++) {
        put(w->out, i ? ",{{.*}}" : "{{.*}}");
        add_new_promise(w, &target->arguments.items[i]->attrs, &source->arguments.items[i]->attrs);
        put(w->out, " ");
        define_name(w, &target->arguments.items[i]->value);
    }
    put(w->out, "\n");
    FOR_EACH (block, &target->blocks) {
        const Value *label = &(*block)->value;
        if (label->index) put(w->out, "; BUG-EMPTY:\n");
        if (label->index || !label->is_numbered) put(w->out, "; BUG-NEXT: {{^[^ ].*:}}\n");
        FOR_EACH_INSTRUCTION (inst, *block) add_instruction(w, inst);
    }
    put(w->out, "; BUG-NEXT: {{^[}]}}\n");
    size_t size = w->out->size;
    add_group_line(w, &target->global.attrs, &source->global.attrs);
    FOR_EACH (block, &target->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->call && size == w->out->size) add_group_line(w, &inst->call->attrs, NULL);
}

/* Neither tool may take a string of the module's, such as "RUN: x" or "BUG: y", for a directive. */
static void add_module(Text *out, Str module) {
    bool is_quoted = false, has_capital = false;
    for (size_t i = 0; i < module.size; i++) {
        char c = module.data[i];
        is_quoted ^= c == '"';
        if (c == ':' && is_quoted && has_capital)
            put(out, "\\3A");
        else
            text_add_char(out, c);
        has_capital = is_quoted && c != ' ' && (has_capital || (c >= 'A' && c <= 'Z'));
    }
}

Str regression_test(Arena *arena, const Job *job, const Function *source, const Function *target,
                    Str before) {
    bool is_guessed;
    Text out = {.arena = arena};
    put(&out, "; RUN: opt -S ");
    Words flags = flags_for_pass(arena, job, &is_guessed);
    for (const char *at = shell_line(arena, &flags); *at; at++)
        text_printf(&out, *at == '%' ? "%%%c" : "%c", *at);
    put(&out, " < %s | not FileCheck --check-prefix=BUG %s\n\n");
    if (is_guessed) put(&out, "; The pass that made the target is not known. Name it in the first line.\n");
    put(&out,
        "; The lines below describe the miscompiled function, so the test fails while opt gives that.\n");
    StrMap notes = notes_of(arena, source);
    add_function(&(Writer){&out, .old_notes = &notes}, source, target);
    put(&out, "\n");
    add_module(&out, before);
    return text_str(&out);
}

#include "workflows/lowering/blame.h"

#include "workflows/files.h"
#include "workflows/scan.h"

#include <stdlib.h>

/* What an error points at. */
typedef struct {
    const Global *global;
    const Instruction *inst; /* or NULL */
} Blamed;

/* The offset at which the line ends, or the text's size. */
static size_t end_of_line(Str text, unsigned long line) {
    size_t end = 0;
    for (unsigned long i = 0; i < line && end < text.size; i++)
        end += (i > 0) + scan_find(str_after(text, end + (i > 0)), "\n");
    return end;
}

/* The last global or instruction that starts before the offset. */
static Blamed blamed_before(const Module *module, size_t offset) {
    Blamed blamed = {0};
    FOR_EACH (global, &module->globals) {
        uint32_t start = (*global)->value.where.after_offset;
        if (start <= offset && (!blamed.global || start > blamed.global->value.where.after_offset))
            blamed.global = *global;
    }
    const Function *function = blamed.global ? as_function(&blamed.global->value) : NULL;
    if (function)
        FOR_EACH (block, &function->blocks)
            FOR_EACH_INSTRUCTION (inst, *block)
                if (inst->value.where.after_offset <= offset) blamed.inst = inst;
    return blamed;
}

static bool are_alike(const Instruction *a, const Instruction *b) {
    if (a->opcode != b->opcode || a->operands.count != b->operands.count ||
        !types_match(a->value.type, b->value.type))
        return false;
    for (uint32_t i = 0; i < a->operands.count; i++)
        if (!types_match(inst_operand(a, i)->type, inst_operand(b, i)->type)) return false;
    if (!a->call) return true;
    const Value *callee = call_callee(a);
    return callee->kind == call_callee(b)->kind &&
           (!as_global(callee) || str_equal(callee->name, call_callee(b)->name));
}

/* Passes renumber values and inline functions, so this is a guess. */
static Blamed counterpart_in(const Module *module, Blamed blamed) {
    Blamed found = {.global = module_find(module, blamed.global->value.name)};
    int best = 0;
    if (blamed.inst)
        FOR_EACH (function, &module->functions)
            FOR_EACH (block, &(*function)->blocks)
                FOR_EACH_INSTRUCTION (inst, *block) {
                    if (!are_alike(inst, blamed.inst)) continue;
                    bool has_name =
                        !inst->value.is_numbered && str_equal(inst->value.name, blamed.inst->value.name);
                    int score = 1 + has_name + 2 * (&(*function)->global == found.global);
                    if (score <= best) continue;
                    best = score;
                    found.inst = inst;
                }
    return found;
}

static DebugLine debug_line_of(Arena *arena, Blamed blamed) {
    DebugLine place = instruction_debug_line(arena, blamed.inst);
    const Function *function = blamed.global ? as_function(&blamed.global->value) : NULL;
    return place.file || !function ? place : function_debug_line(arena, function);
}

/* clang runs again, since to carry lines through every pass would slow each compilation that succeeds. */
static DebugLine line_from_clang(Arena *arena, const Compile *compile, Blamed blamed) {
    if (strcmp(compile->input, "-") == 0) return (DebugLine){0};
    Clang clang = {.program = compile->clang->program};
    FOR_EACH (flag, &compile->clang->flags) VEC_PUSH(arena, &clang.flags, *flag);
    VEC_PUSH(arena, &clang.flags, "-gline-tables-only");
    VEC_PUSH(arena, &clang.flags, "-fdebug-compilation-dir=.");
    const Module *module =
        clang_read(arena, &clang, compile->target, compile->input, false, &(Diag){.arena = arena});
    return module ? debug_line_of(arena, counterpart_in(module, blamed)) : (DebugLine){0};
}

static void fail_at_line(DebugLine place, const char *what, Diag *diag) {
    Arena *arena = diag->arena;
    Source source = {.path = place.file};
    if (!file_read(arena, place.file, &source.text, &(Diag){.arena = arena})) source.text = STR("");
    size_t offset =
        end_of_line(source.text, place.line - 1) + (place.line > 1) + place.column - (place.column > 0);
    if (offset < source.text.size && source_position(&source, location_at(offset)).line == place.line)
        diag_error(diag, &source, location_at(offset), "%s", what);
    else
        diag->message = arena_printf(arena, "%s: error: %s\n",
                                     show_source_line(arena, place.file, place.line, place.column), what);
}

void blame_input(const Compile *compile, const Module *input, const Module *optimized, const char *message,
                 Diag *diag) {
    Arena *arena = diag->arena;
    const char *start = arena_printf(arena, "%s:", optimized->source->path),
               *error = strstr(message, ": error: ");
    if (!error || !str_starts_with(str_of(message), str_of(start))) {
        diag->message = message;
        return;
    }
    error += strlen(": error: ");
    const char *what = str_copy(arena, (Str){error, strcspn(error, "\n")}).data;
    size_t end = end_of_line(optimized->source->text, strtoul(message + strlen(start), NULL, 10));
    Blamed blamed = blamed_before(optimized, end);
    Blamed original = blamed.global ? counterpart_in(input, blamed) : blamed;
    DebugLine place = {0};
    if (compile->clang && blamed.global) {
        place = debug_line_of(arena, blamed);
        if (!place.file) place = line_from_clang(arena, compile, blamed);
    }
    Str line = source_position(optimized->source, location_at(end)).line_text;
    size_t offset = scan_find(input->source->text, str_copy(arena, line).data);
    if (place.file)
        fail_at_line(place, what, diag);
    else if (!compile->clang && original.global)
        diag_error(diag, input->source,
                   original.inst ? original.inst->value.where : original.global->value.where, "%s", what);
    else if (!compile->clang && offset < input->source->text.size)
        diag_error(diag, input->source, location_at(offset), "%s", what);
    else
        diag_fail(diag, "%s: %s", file_label(compile->input), what);
    if (!blamed.inst) return;
    const char *shown = show_instruction(arena, blamed.inst);
    if (compile->clang || !original.inst || strcmp(shown, show_instruction(arena, original.inst)) != 0)
        diag->message = arena_printf(arena, "%slockstep: note: the instruction, in %s after the passes: %s\n",
                                     diag->message, value_to_string(arena, &blamed.global->value), shown);
}

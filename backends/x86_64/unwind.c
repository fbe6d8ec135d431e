/* The exception table of the Itanium C++ ABI, in its position-independent form. */
#include "backends/x86_64/data_parts.h"
#include "backends/x86_64/routine.h"

/* DWARF's encodings of pointers. */
enum { OMITTED = 255, ULEB128 = 1, RELATIVE = 27, INDIRECT_RELATIVE = 155 };

bool is_type_info(const Value *value) { return as_global(value) || value->kind == VALUE_ZERO; }

/* Adds it if it is new. */
static uint32_t position_in(Arena *arena, Globals *globals, const Global *global) {
    for (uint32_t i = 0; i < globals->count; i++)
        if (globals->items[i] == global) return i;
    VEC_PUSH(arena, globals, global);
    return globals->count - 1;
}

uint32_t routine_type_id(Routine *routine, const Value *type_info) {
    return position_in(routine->mir.arena, &routine->type_infos, as_global(type_info)) + 1;
}

static Str reference_name(Arena *arena, const Global *personality) {
    return str_of(arena_printf(arena, "DW.ref.%.*s", STR_ARG(data_mangled_name(arena, personality))));
}

/* The pointer to a personality, which all objects share. */
static Global reference_to(Arena *arena, const Global *personality) {
    Comdat *comdat = NEW(arena, Comdat);
    *comdat = (Comdat){.name = reference_name(arena, personality), .selection = COMDAT_ANY};
    LinkDetails *details = NEW(arena, LinkDetails);
    *details = (LinkDetails){.visibility = VISIBILITY_HIDDEN, .comdat = comdat};
    return (Global){.value = {.kind = VALUE_VARIABLE, .name = comdat->name},
                    .module = personality->module,
                    .linkage = LINKAGE_WEAK_ODR,
                    .link_details = details};
}

void routine_print_personality(const Routine *routine) {
    Generation *generation = routine->generation;
    const Global *personality = as_global(routine->source->personality);
    position_in(generation->out->arena, &generation->personalities, personality);
    Global reference = reference_to(routine->mir.arena, personality);
    text_printf(generation->out, "\t.cfi_personality %d, %s\n\t.cfi_lsda %d, %s\n", INDIRECT_RELATIVE,
                x86_symbol(routine->mir.arena, &reference), RELATIVE, routine_label(routine, "exception", 0));
}

typedef struct {
    Routine *routine;
    Text actions, filters;
    uint32_t action_bytes, filter_bytes;
    IntMap first_actions; /* by a pad's label; one more than the call-site table has it */
} Tables;

static uint32_t leb128_bytes(int64_t number, bool is_signed) {
    uint32_t bytes = 1;
    for (uint64_t rest = (uint64_t)(number < 0 ? ~number : number) >> (is_signed ? 6 : 7); rest; rest >>= 7)
        bytes++;
    return bytes;
}

/* Gives the negative number by which an action names it. */
static int64_t add_filter(Tables *tables, const Value *filter) {
    int64_t name = -1 - (int64_t)tables->filter_bytes;
    for (uint64_t i = 0; i <= filter->type->length; i++) {
        const Value *type_info = filter->kind == VALUE_AGGREGATE && i < filter->type->length
                                     ? as_constant(filter)->parts.items[i]
                                     : filter;
        uint32_t id = i < filter->type->length ? routine_type_id(tables->routine, type_info) : 0;
        text_printf(&tables->filters, "\t.uleb128 %u\n", id);
        tables->filter_bytes += leb128_bytes(id, false);
    }
    return name;
}

/* The pad's actions lie one after the other, so each is one byte from the link before it. */
static uint32_t first_action(Tables *tables, const MirBlock *pad) {
    const Instruction *inst = first_past_phis(pad->source);
    if (!inst->operands.count) return 0;
    uint32_t first = (uint32_t)intmap_get(&tables->first_actions, pad->label);
    if (first) return first;
    first = tables->action_bytes + 1;
    intmap_put(tables->actions.arena, &tables->first_actions, pad->label, first);
    uint32_t count = inst->operands.count + (inst->flags & FLAG_CLEANUP ? 1 : 0);
    for (uint32_t i = 0; i < count; i++) {
        const Value *clause = i < inst->operands.count ? inst_operand(inst, i) : NULL;
        int64_t action = !clause                            ? 0
                         : clause->type->kind == TYPE_ARRAY ? add_filter(tables, clause)
                                                            : routine_type_id(tables->routine, clause);
        text_printf(&tables->actions, "\t.%s\t%lld\n\t.byte\t%d\n",
                    action >= 0 && action < 64 ? "byte" : "sleb128", (long long)action, i + 1 < count);
        tables->action_bytes += leb128_bytes(action, true) + 1;
    }
    return first;
}

/* A call that no entry covers would end the program, so the stretches between invokes have entries too. */
static Text call_sites(Tables *tables, const CallList *calls) {
    const Routine *routine = tables->routine;
    Text sites = {.arena = routine->mir.arena};
    const char *begin = routine_label(routine, "func_begin", 0), *covered = begin;
    for (uint32_t i = 0; i <= calls->count; i++) {
        const MirBlock *pad = i < calls->count ? calls->items[i]->pad : NULL;
        if (!pad && i < calls->count) continue;
        const char *start = pad ? routine_label(routine, "call", i) : routine_label(routine, "func_end", 0);
        if (i && !calls->items[i - 1]->pad)
            text_printf(&sites, "\t.uleb128 %s-%s\n\t.uleb128 %s-%s\n\t.byte\t0\n\t.byte\t0\n", covered,
                        begin, start, covered);
        if (!pad) break;
        covered = routine_label(routine, "return", i);
        text_printf(&sites, "\t.uleb128 %s-%s\n\t.uleb128 %s-%s\n\t.uleb128 %s-%s\n\t.uleb128 %u\n", start,
                    begin, covered, start, routine_label(routine, "BB", pad->label), begin,
                    first_action(tables, pad));
    }
    return sites;
}

static void print_type_table(const Routine *routine) {
    Generation *generation = routine->generation;
    text_add(generation->out, STR("\t.p2align\t2, 0x0\n"));
    for (uint32_t i = routine->type_infos.count; i--;) {
        const Global *type_info = routine->type_infos.items[i];
        const char *here = routine_label(routine, "type", i);
        if (type_info) {
            position_in(generation->out->arena, &generation->type_infos, type_info);
            text_printf(generation->out, "%s:\n\t.long\t.L%u.DW.stub-%s\n", here, type_info->value.index,
                        here);
        } else {
            text_add(generation->out, STR("\t.long\t0\n"));
        }
    }
    text_printf(generation->out, "%s:\n", routine_label(routine, "ttbase", 0));
}

void routine_print_exception_table(Routine *routine, const CallList *calls) {
    Arena *arena = routine->mir.arena;
    Text *out = routine->generation->out;
    Tables tables = {routine, .actions = {.arena = arena}, .filters = {.arena = arena}};
    Text sites = call_sites(&tables, calls);
    DataSection section = data_section_for(arena, &routine->source->global, ".gcc_except_table", 0);
    data_enter_section(out, &section);
    bool has_types = tables.action_bytes > 0;
    text_printf(out, "\t.p2align\t2, 0x0\n%s:\n\t.byte\t%d\n\t.byte\t%d\n",
                routine_label(routine, "exception", 0), OMITTED, has_types ? INDIRECT_RELATIVE : OMITTED);
    const char *reference = routine_label(routine, "ttbaseref", 0);
    if (has_types)
        text_printf(out, "\t.uleb128 %s-%s\n%s:\n", routine_label(routine, "ttbase", 0), reference,
                    reference);
    const char *begin = routine_label(routine, "cst_begin", 0), *end = routine_label(routine, "cst_end", 0);
    text_printf(out, "\t.byte\t%d\n\t.uleb128 %s-%s\n%s:\n%s%s:\n%s", ULEB128, end, begin, begin,
                text_str(&sites).data, end, text_str(&tables.actions).data);
    if (has_types) print_type_table(routine);
    text_add(out, text_str(&tables.filters));
}

void generation_print_stubs(const Generation *generation) {
    Text *out = generation->out;
    FOR_EACH (type_info, &generation->type_infos)
        text_printf(out, "\t.data\n\t.p2align\t3\n.L%u.DW.stub:\n\t.quad\t%s\n", (*type_info)->value.index,
                    x86_symbol(out->arena, *type_info));
    FOR_EACH (personality, &generation->personalities) {
        Global reference = reference_to(out->arena, *personality);
        DataSection section = data_section_for(out->arena, &reference, ".data", SECTION_WRITABLE);
        data_enter_section(out, &section);
        data_declare(out, &reference, "object");
        const char *symbol = x86_symbol(out->arena, &reference);
        text_printf(out, "\t.p2align\t3\n\t.size\t%s, 8\n%s:\n\t.quad\t%s\n", symbol, symbol,
                    x86_symbol(out->arena, *personality));
    }
}

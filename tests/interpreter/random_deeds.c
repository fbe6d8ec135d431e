/* The outside world's answers. Which call an event is shows only in a run, so each deed is drawn for the
 * first call that lacks one, and the function is run again. */
#include "semantics/interpreter/interpreter.h"
#include "tests/interpreter/random_drawing.h"

enum { MAX_DEEDS = 24, BOLDEST = 3, WRITTEN_BYTES = 4 };

typedef struct {
    Happening happening;
    Deed deed;
} ClosedAnswer;

typedef struct {
    Drawing drawing;
    VEC(ClosedAnswer) answers;
} World;

static const Value *twin_of(const Function *target, const Instruction *inst) {
    const Global *twin =
        target ? module_find(target->global.module, inst->block->function->global.value.name) : NULL;
    if (!twin) return NULL;
    FOR_EACH (block, &as_function(&twin->value)->blocks)
        FOR_EACH_INSTRUCTION (other, *block)
            if (str_equal(other->value.name, inst->value.name)) return &other->value;
    return NULL;
}

/* Gives the objects that runs make, and the callees, one id and one address in both functions. */
static void add_shared_objects(Drawing *d, const Function *source, const Function *target) {
    FOR_EACH (block, &source->blocks) {
        FOR_EACH_INSTRUCTION (inst, *block) {
            if (inst->opcode == OP_ALLOCA ||
                (inst->call && inst->value.type->kind == TYPE_POINTER && !inst_intrinsic(inst)))
                add_object(d, (Object){.size = RANDOM_ROOM, .makers = {&inst->value, twin_of(target, inst)}});
        }
    }
    Str prefix = str_of(arena_printf(d->arena, "%.*s.", STR_ARG(source->global.value.name)));
    FOR_EACH (function, &source->global.module->functions) {
        Str name = (*function)->global.value.name;
        if (str_starts_with(name, prefix))
            add_object(d, (Object){.size = 1, .is_read_only = true, .global = name});
    }
}

static uint32_t draw_acts(Drawing *d, Act last, uint32_t boldness) {
    uint32_t acts = 0;
    for (uint32_t act = 1; act <= (uint32_t)last; act <<= 1)
        if (random_below(d->random, act == ACT_FREES ? 32 : 8) < boldness) acts |= act;
    return acts;
}

static void draw_catchers(Drawing *d, const Function *function, uint64_t exception, Deed *deed) {
    FOR_EACH (block, &function->blocks) {
        FOR_EACH_INSTRUCTION (inst, *block) {
            bool is_catchpad = inst->opcode == OP_CATCHPAD;
            if (!is_catchpad && (inst->opcode != OP_LANDINGPAD || !inst->operands.count)) continue;
            /* Equal clauses get the same answer, by their type's name. */
            const Value *type = inst_operand(inst, is_catchpad);
            if (hash_combine(exception, type->name.size) % 2)
                VEC_PUSH(d->arena, &deed->catchers, is_catchpad ? &inst->value : type);
        }
    }
}

/* The less bold, the less likely it is to break an attribute. */
static Deed draw_deed(Drawing *d, const Instruction *inst, uint32_t boldness) {
    Deed deed = {.result = draw_datum(d, inst->value.type, false)};
    if (boldness && inst->call && draws(d, RANDOM_UNWINDING, inst->opcode == OP_INVOKE ? 2 : 8))
        deed.fate = FATE_UNWINDS;
    if (boldness && inst->call && random_one_in(d->random, 16)) deed.fate = FATE_NEVER_RETURNS;
    deed.exception = UINT64_C(1) << 20 | RANDOM_ALIGN * random_below(d->random, 16);
    deed.acts =
        draw_acts(d, ACT_SYNCHRONIZES, boldness) & ~(uint32_t)(ACT_KEEPS_ADDRESS | ACT_KEEPS_PROVENANCE);
    for (uint32_t i = 0; inst->call && i < inst->call->argument_count; i++)
        VEC_PUSH(d->arena, &deed.argument_acts, draw_acts(d, ACT_KEEPS_PROVENANCE, boldness));
    for (ObjectId id = 1; id <= d->scenario.objects.count; id++) {
        if (d->scenario.objects.items[id - 1].is_read_only || random_one_in(d->random, 3)) continue;
        for (uint32_t i = 0; i < WRITTEN_BYTES; i++)
            VEC_PUSH(d->arena, &deed.writes, (PlacedByte){id, i, {.data = (uint8_t)random_next(d->random)}});
        if (boldness && draws(d, RANDOM_HEAP, 16)) VEC_PUSH(d->arena, &deed.frees, id);
    }
    return deed;
}

/* Freeing and synchronizing take an event. */
static void keep_closed(Deed *deed) {
    deed->acts &= ~(uint32_t)(ACT_FREES | ACT_SYNCHRONIZES);
    FOR_EACH (acts, &deed->argument_acts) *acts &= ~(uint32_t)ACT_FREES;
    deed->frees.count = 0;
}

/* A closed callee answers all its calls alike, which makes it a function of its arguments. */
static const Deed *earlier_answer(const World *world, const Happening *call) {
    FOR_EACH (answer, &world->answers)
        if (str_equal(answer->happening.callee, call->callee) &&
            types_match(answer->happening.inst->call->function_type, call->inst->call->function_type))
            return &answer->deed;
    return NULL;
}

static Run run_in(Drawing *d, const Function *function) {
    return interpret(d->arena, function, &d->scenario, &(RunOptions){0});
}

static Run answer(World *world, const Function *const sides[2], const Function *function,
                  const Happening *call, uint32_t event) {
    Drawing *d = &world->drawing;
    const Deed *earlier = call->is_closed ? earlier_answer(world, call) : NULL;
    for (uint32_t boldness = BOLDEST;; boldness--) {
        Deed deed = earlier ? *earlier : draw_deed(d, call->inst, boldness);
        for (uint32_t i = 0; i < 2 && sides[i] && !earlier; i++)
            FOR_EACH (holder, &sides[i]->global.module->functions)
                if (deed.fate == FATE_UNWINDS) draw_catchers(d, *holder, deed.exception, &deed);
        if (call->is_closed) keep_closed(&deed);
        deed.site = call->is_closed ? call->inst : NULL;
        deed.event = call->is_closed ? 0 : event;
        VEC_PUSH(d->arena, &d->scenario.deeds, deed);
        Run run = run_in(d, function);
        if (earlier || !boldness || run.ending != END_UNDEFINED || run.last != &call->inst->value) {
            if (call->is_closed && !earlier) VEC_PUSH(d->arena, &world->answers, (ClosedAnswer){*call, deed});
            return run;
        }
        d->scenario.deeds.count--;
    }
}

/* The target's events take the answers to the source's. */
static void answer_calls(World *world, const Function *const sides[2], bool is_target) {
    Run run = run_in(&world->drawing, sides[is_target]);
    for (uint32_t i = 0, events = 0; i < run.happenings.count && i < MAX_DEEDS; i++) {
        Happening call = run.happenings.items[i];
        if (call.is_closed || !is_target) run = answer(world, sides, sides[is_target], &call, events);
        events += !call.is_closed;
    }
}

Scenario random_world(Arena *arena, Random *random, const RandomOptions *options, const Function *source,
                      const Function *target) {
    Scenario scenario = random_scenario(arena, random, options, source);
    if (!(options->features & (RANDOM_EVENTS | RANDOM_HEAP))) return scenario;
    World world = {.drawing = {arena, random, options, &source->global.module->layout, scenario,
                               scenario.objects.count}};
    add_shared_objects(&world.drawing, source, target);
    const Function *const sides[] = {source, target};
    answer_calls(&world, sides, false);
    if (target) answer_calls(&world, sides, true);
    return world.drawing.scenario;
}

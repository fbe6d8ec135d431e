/* semantics/encoder/encoder.c: sets up the shared inputs, and encodes each side on them. */
#include "semantics/encoder/contract.h"
#include "semantics/encoder/control.h"
#include "semantics/encoder/float.h"
#include "semantics/structure/annotation.h"

enum { MOST_PAIRING_ROUNDS = 3 };

void undefined_if(Encoder *e, Term condition) {
    Term hazard = term_is_false(e->terms, condition) ? condition : term_and(e->terms, e->reached, condition);
    if (term_is_false(e->terms, hazard) || intmap_get(&e->known_hazards, hazard.id)) return;
    intmap_put(e->arena, &e->known_hazards, hazard.id, true);
    VEC_PUSH(e->arena, &e->hazards, hazard);
}

bool has_flag(const Encoder *e, const Instruction *inst, Flag flag) {
    const Omission *omission = &e->options->omission;
    bool is_omitted = e->side == SIDE_TARGET && omission->value == &inst->value && omission->flag == flag;
    return (inst->flags & (Flags)flag) && !is_omitted;
}

bool has_tail_marker(const Encoder *e, const Instruction *inst) {
    return has_flag(e, inst, FLAG_TAIL) || inst->flags & FLAG_MUSTTAIL;
}

static void start_world(World *world) {
    Terms *t = world->terms;
    world->pointer_width = layout_pointer(&world->functions[SIDE_SOURCE]->global.module->layout, 0).width;
    world->facts = world->layout = world->replayable = term_bool(t, true);
    world->null_is_valid =
        attrs_have(&world->functions[SIDE_SOURCE]->global.attrs, ATTR_NULL_POINTER_IS_VALID);
}

static Term input_flag(Encoder *e, bool is_possible, const char *name, const char *suffix) {
    if (!is_possible) return term_bool(e->terms, false);
    return term_variable(e->terms, arena_printf(e->arena, "%s.%s", name, suffix), 1, 0);
}

bool argument_may_be_vague(const Argument *argument) {
    const AttrSet *attrs = &argument->attrs;
    return !attrs_have(attrs, ATTR_NOUNDEF) && !attrs_have(attrs, ATTR_DEREFERENCEABLE) &&
           !attrs_have(attrs, ATTR_DEREFERENCEABLE_OR_NULL);
}

/* An argument that the source holds to be well defined needs no flags: the other inputs excuse anything. */
static void add_input(Encoder *e, const Argument *argument) {
    Terms *t = e->terms;
    bool may_be_vague = argument_may_be_vague(argument);
    bool is_exempt = argument->value.index < 64 && e->options->never_undef >> argument->value.index & 1;
    bool may_be_undef = may_be_vague && e->options->has_undef_inputs && !is_exempt;
    Shape shape = scalars_of(e, argument->value.type);
    for (uint32_t i = 0; i < shape.count; i++) {
        const char *name = shape.count == 1
                               ? str_copy(e->arena, argument->value.name).data
                               : arena_printf(e->arena, "%.*s.%u", STR_ARG(argument->value.name), i);
        InputLane input = {.plain.bits = term_variable(t, name, scalar_width(e, shape.scalars[i]), 0)};
        input.plain.poison = input_flag(e, may_be_vague && e->options->has_poison_inputs, name, "is_poison");
        input.is_undef = input_flag(e, may_be_undef, name, "is_undef");
        if (shape.scalars[i]->kind == TYPE_POINTER) {
            Term object = term_variable(t, arena_printf(e->arena, "%s.object", name), INPUT_OBJECT_WIDTH, 0);
            input.object = object;
            input.plain.object = term_zext(t, object, OBJECT_WIDTH);
            Term has_no_object = term_eq(t, input.plain.object, null_pointer(e, shape.scalars[i]).object);
            world_add_fact(e->world, term_implies(t, term_is_zero(t, input.plain.bits), has_no_object));
            world_extent(e->world, SIDE_SOURCE, input.plain.object);
            keep_input_to_space(e, input.plain, shape.scalars[i]);
        }
        VEC_PUSH(e->arena, &e->world->inputs, input);
    }
}

static void add_inputs(Encoder *e) {
    FOR_EACH (argument, &e->function->arguments) {
        e->at = &(*argument)->value;
        VEC_PUSH(e->arena, &e->world->first_inputs, e->world->inputs.count);
        add_input(e, *argument);
    }
    VEC_PUSH(e->arena, &e->world->first_inputs, e->world->inputs.count);
}

static void screen_signature(Encoder *e) {
    const Function *function = e->function;
    if (function->prologue) refuse(e, "prologue data");
    /* A target that keeps the source's promises about the whole function keeps them by refining it. */
    AttrSet attrs = function->global.attrs;
    FOR_EACH (attr, &e->source->function->global.attrs)
        if (e->side == SIDE_TARGET && attr_role(attr) == ROLE_OTHER_PROMISE)
            attrs_remove(e->arena, &attrs, attr->kind);
    screen_attrs(e, &attrs);
    screen_attrs(e, &function->result_attrs);
    FOR_EACH (argument, &function->arguments) screen_attrs(e, &(*argument)->attrs);
    screen_metadata(e, &function->global.metadata);
}

/* By halves, so that no step copies a long chain. */
static Term any_among(Terms *t, const Term *items, uint32_t count) {
    if (count <= 1) return count ? items[0] : term_bool(t, false);
    Term first = any_among(t, items, count / 2);
    return term_or(t, first, any_among(t, items + count / 2, count - count / 2));
}

static void encode_side(Encoder *e) {
    Terms *t = e->terms;
    screen_signature(e);
    e->state.events = e->state.epoch = term_u64(t, KEY_WIDTH, 0);
    e->state.exception = flat_number(e, 0);
    e->state.is_in_funclet = term_bool(t, false);
    start_visit(e, (Edges){0});
    e->entered = NEW_ARRAY(e->arena, SymValue, e->function->arguments.count);
    FOR_EACH (argument, &e->function->arguments) {
        e->at = &(*argument)->value;
        e->entered[(*argument)->value.index] = enter_argument(e, *argument);
    }
    e->at = &e->function->global.value;
    encode_exits(e, encode_frame(e, e->function, e->entered, true));
    if (e->side == SIDE_TARGET) check_footprints(e);
    e->behaviour->undefined = any_among(t, e->hazards.items, e->hazards.count);
}

static void require_one_layout(Encoder *source, const Encoder *target) {
    bool matters =
        source->world->uses_pointers || source->layout->is_big_endian != target->layout->is_big_endian;
    source->at = &source->function->global.value;
    if (matters && !layouts_match(source->layout, target->layout)) refuse(source, "a change of data layout");
}

static void require_definedness(Encoder *target) {
    Requirement requirement = {0};
    FOR_EACH (hazard, &target->hazards)
        if (!intmap_get(&target->source->known_hazards, hazard->id))
            VEC_PUSH(target->arena, &requirement.failures, *hazard);
    FOR_EACH (doubt, &target->encoding->doubts) VEC_PUSH(target->arena, &requirement.failures, doubt->arises);
    add_requirement(target, requirement);
}

/* The source goes first: the target takes its locals, and the answers to its calls. */
static void encode_sides(Encoder *source, Encoder *target) {
    add_inputs(source);
    require_one_layout(source, target);
    read_contracts(source, target);
    encode_side(source);
    if (source->options->plan) finish_source_laps(source);
    sweep_start(source);
    encode_side(target);
    settle_float_choices(source);
    let_elided_allocations_succeed(source);
    place_own_locals(source);
    require_one_layout(source, target);
    screen_odd_stores(target);
    require_definedness(target);
    require_all_events(target);
    require_same_exits(target);
    require_own_addresses(target);
    if (source->world->input_objects.count) tie_globals_to_inputs(source->world);
    if (target->options->plan) finish_target_laps(target);
}

static bool run_or_escape(Encoder *sides, void (*work)(Encoder *, Encoder *)) {
    jmp_buf escape;
    sides[SIDE_SOURCE].escape = sides[SIDE_TARGET].escape = &escape;
    if (!setjmp(escape)) work(&sides[SIDE_SOURCE], &sides[SIDE_TARGET]);
    sides[SIDE_SOURCE].escape = sides[SIDE_TARGET].escape = NULL;
    return !sides->encoding->unsupported;
}

static Encoding *encode_with(World world, const EncodeOptions *options, Pairings pairings) {
    Arena *arena = world.arena;
    Encoding *encoding = NEW(arena, Encoding);
    encoding->world = world;
    encoding->is_inductive = options->plan;
    if (options->plan) plan_start_encoding(options->plan);
    encoding->vscale = options->vscale;
    encoding->is_swept = encoding->is_approximate = options->sweeps;
    start_world(&encoding->world);
    Encoder *sides = encoding->encoders = NEW_ARRAY(arena, Encoder, SIDE_COUNT);
    Shared *shared = NEW(arena, Shared);
    shared->pairings = pairings;
    shared->source_terms = shared->source_closed_calls = UINT32_MAX;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Function *function = world.functions[side];
        Term never = term_bool(world.terms, false);
        encoding->sides[side] =
            (Behaviour){.undefined = never, .is_cut = never, .trap = term_u64(world.terms, TRAP_WIDTH, 0)};
        sides[side] = (Encoder){.encoding = encoding,
                                .world = &encoding->world,
                                .arena = arena,
                                .terms = world.terms,
                                .options = options,
                                .shared = shared,
                                .source = &sides[SIDE_SOURCE],
                                .side = side,
                                .function = function,
                                .layout = &function->global.module->layout,
                                .behaviour = &encoding->sides[side],
                                .at = &function->global.value,
                                .reached = term_bool(world.terms, true),
                                .stalls = never,
                                .reads_what_it_may_only_write = never};
    }
    run_or_escape(sides, encode_sides);
    return encoding;
}

Encoding *encode_pair(Arena *arena, Terms *terms, const Function *source, const Function *target,
                      const EncodeOptions *options) {
    World world = {.arena = arena, .terms = terms, .functions = {source, target}};
    options = arena_copy(arena, options, 1, sizeof *options);
    Encoding *encoding = encode_with(world, options, (Pairings){0});
    for (uint32_t round = 1; round < MOST_PAIRING_ROUNDS; round++) {
        const Shared *shared = encoding->encoders->shared;
        /* An induction gives up where the wrong locals are paired. */
        if ((encoding->unsupported && !options->plan) || !shared->wants_other_pairings) break;
        encoding = encode_with(world, options, shared->pairings);
    }
    return encoding;
}

void encoding_lay_out(Encoding *encoding) {
    if (encoding->is_laid_out) return;
    encoding->is_laid_out = true;
    if (run_or_escape(encoding->encoders, lay_out_objects)) return;
    encoding->unsupported = NULL;
    encoding->world.replayable = term_bool(encoding->world.terms, false);
}

SymLane encoding_foreign_byte(Encoding *encoding, ForeignByte byte) {
    World *world = &encoding->world;
    SymLane lane = world_foreign_byte(world, byte, world->has_partly_poison_bytes);
    if (byte.is_pointer) lane.object = foreign_object(encoding->encoders, byte.call, lane.object);
    return lane;
}

Term encoding_is_written(Encoding *encoding, ForeignByte byte) {
    return call_writes(encoding->encoders, byte.call, byte.place);
}

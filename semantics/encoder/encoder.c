/* semantics/encoder/encoder.c: sets up the shared inputs, and encodes each side on them. */
#include "base/clock.h"
#include "semantics/encoder/float.h"

const char *located(const Encoder *e, const char *what, Location where) {
    const Source *source = e->function->global.module->source;
    Position position = source_position(source, where);
    return position.line ? arena_printf(e->arena, "%s (%s:%u)", what, source->path, position.line) : what;
}

void refuse(Encoder *e, const char *format, ...) {
    Text text = {.arena = e->arena};
    text_add(&text, STR("unsupported: "));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    e->encoding->unsupported = located(e, text_str(&text).data, e->at->where);
    longjmp(*e->escape, 1);
}

void too_large(Encoder *e, const char *what) {
    e->encoding->is_too_large = true;
    e->encoding->unsupported = what;
    longjmp(*e->escape, 1);
}

void check_limits(Encoder *e) {
    if (terms_count(e->terms) > e->options->max_terms) too_large(e, "the encoding is too large");
    if (clock_seconds() > e->options->deadline) too_large(e, "time limit");
}

void undefined_if(Encoder *e, Term condition) {
    e->behaviour->undefined =
        term_or(e->terms, e->behaviour->undefined, term_and(e->terms, e->reached, condition));
}

bool has_flag(const Encoder *e, const Instruction *inst, Flag flag) {
    const Omission *omission = &e->options->omission;
    bool is_omitted = e->side == SIDE_TARGET && omission->value == &inst->value && omission->flag == flag;
    return (inst->flags & (Flags)flag) && !is_omitted;
}

static void start_world(World *world) {
    Terms *t = world->terms;
    world->pointer_width = layout_pointer(&world->functions[SIDE_SOURCE]->global.module->layout, 0).width;
    world->facts = world->layout = world->replayable = term_bool(t, true);
    world->object_address = term_symbol(t, "object.address", world->pointer_width);
    world->object_size =
        term_symbol(t, "object.size", world->pointer_width > 1 ? world->pointer_width - 1 : 1);
    world->object_is_read_only = term_symbol(t, "object.is_read_only", 1);
    world->object_is_freed = term_symbol(t, "object.is_freed", 1);
    world->byte_data = term_symbol(t, "byte.data", 8);
    world->byte_is_poison = term_symbol(t, "byte.is_poison", 1);
    world->byte_clean_bits = term_symbol(t, "byte.clean_bits", 8);
    world->byte_object = term_symbol(t, "byte.object", INPUT_OBJECT_WIDTH);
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
    Shape shape = scalars_of(e, argument->value.type);
    for (uint32_t i = 0; i < shape.count; i++) {
        const char *name = shape.count == 1
                               ? str_copy(e->arena, argument->value.name).data
                               : arena_printf(e->arena, "%.*s.%u", STR_ARG(argument->value.name), i);
        InputLane input = {.plain.bits = term_variable(t, name, scalar_width(e, shape.scalars[i]), 0)};
        input.plain.poison = input_flag(e, may_be_vague && e->options->has_poison_inputs, name, "is_poison");
        input.is_undef = input_flag(e, may_be_vague && e->options->has_undef_inputs, name, "is_undef");
        if (shape.scalars[i]->kind == TYPE_POINTER) {
            Term object = term_variable(t, arena_printf(e->arena, "%s.object", name), INPUT_OBJECT_WIDTH, 0);
            input.object = object;
            input.plain.object = term_zext(t, object, OBJECT_WIDTH);
            world_add_fact(e->world,
                           term_implies(t, term_is_zero(t, input.plain.bits), term_is_zero(t, object)));
            world_extent(e->world, input.plain.object);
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

static void encode_side(Encoder *e) {
    e->arguments = NEW_ARRAY(e->arena, Definition, e->function->arguments.count);
    FOR_EACH (argument, &e->function->arguments) {
        e->at = &(*argument)->value;
        SymValue value = argument_value(e, e->at->index);
        e->arguments[e->at->index].value = under_promises(e, e->at->type, value, &(*argument)->attrs, NULL);
    }
    encode_body(e);
    e->at = &e->function->global.value;
    screen_signature(e);
}

/* The stack is gone once the function returns. */
static void forget_stack(Encoder *e, SymLane *lane) {
    if (!lane->object.id) return;
    lane->object = term_ite(e->terms, world_is_on_stack(e->world, lane->object), no_object(e), lane->object);
}

static void observe(Encoder *e) {
    SymValue *result = &e->behaviour->result;
    *result = copy_lanes(e, *result, 0, result->count);
    for (uint32_t i = 0; i < result->count; i++) forget_stack(e, &result->lanes[i]);
    Place probe = e->encoding->probe;
    if (!probe.object.id) return;
    probe.object = term_zext(e->terms, probe.object, OBJECT_WIDTH);
    uint32_t wants =
        WANTS_OBJECT | WANTS_NO_CONSTANTS | (e->world->has_partly_poison_bytes ? WANTS_POISON_MASK : 0);
    SymLane byte = memory_read(e, e->memory, (Span){probe, 1, 1, wants});
    e->behaviour->byte = used_again(e, single_lane(e, byte)).lanes[0];
    forget_stack(e, &e->behaviour->byte);
}

static void require_one_layout(Encoder *source, const Encoder *target) {
    bool matters =
        source->world->uses_pointers || source->layout->is_big_endian != target->layout->is_big_endian;
    source->at = &source->function->global.value;
    if (matters && !layouts_match(source->layout, target->layout)) refuse(source, "a change of data layout");
}

/* The target goes first, so that the source's allocas can take the places of the target's. */
static void encode_sides(Encoder *source, Encoder *target) {
    World *world = source->world;
    add_inputs(source);
    require_one_layout(source, target);
    encode_side(target);
    encode_side(source);
    settle_float_choices(source);
    require_one_layout(source, target);
    if (source->encoding->writes.count) {
        Place *probe = &source->encoding->probe;
        probe->object =
            term_variable(world->terms, "probe.object", INPUT_OBJECT_WIDTH, MARK_TARGET | MARK_OPEN);
        probe->address =
            term_variable(world->terms, "probe.address", world->pointer_width, MARK_TARGET | MARK_OPEN);
    }
    screen_odd_stores(source, target);
    tie_constants_to_inputs(source);
    observe(target);
    observe(source);
    world_separate_objects(world);
}

static void encode_or_escape(Encoder *sides) {
    jmp_buf escape;
    sides[SIDE_SOURCE].escape = sides[SIDE_TARGET].escape = &escape;
    if (!setjmp(escape)) encode_sides(&sides[SIDE_SOURCE], &sides[SIDE_TARGET]);
    sides[SIDE_SOURCE].escape = sides[SIDE_TARGET].escape = NULL;
}

Encoding *encode_pair(Arena *arena, Terms *terms, const Function *source, const Function *target,
                      const EncodeOptions *options) {
    Encoding *encoding = NEW(arena, Encoding);
    encoding->world = (World){.arena = arena, .terms = terms, .functions = {source, target}};
    start_world(&encoding->world);
    Encoder *sides = NEW_ARRAY(arena, Encoder, SIDE_COUNT);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Function *function = encoding->world.functions[side];
        Term never = term_bool(terms, false);
        encoding->sides[side] =
            (Behaviour){.undefined = never, .is_cut = never, .trap = term_u64(terms, TRAP_WIDTH, 0)};
        sides[side] = (Encoder){.encoding = encoding,
                                .world = &encoding->world,
                                .arena = arena,
                                .terms = terms,
                                .options = options,
                                .side = side,
                                .function = function,
                                .layout = &function->global.module->layout,
                                .behaviour = &encoding->sides[side],
                                .at = &function->global.value,
                                .reached = term_bool(terms, true)};
    }
    encode_or_escape(sides);
    return encoding;
}

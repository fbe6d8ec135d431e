/* semantics/encoder/output.c: formats, and the functions that write to a stream. C defines each of those by
 * the bytes that it writes, so they are all one kind of event. */
#include "semantics/encoder/library.h"

#define BYTES_ARE_DEFINED "a byte that fwrite takes is neither undef nor poison"

/* One byte, or the string that an argument points to. */
typedef struct {
    Term byte;
    uint32_t argument;
} Piece;

typedef VEC(Piece) Pieces;

static void add_text(Encoder *e, Pieces *pieces, Str text) {
    for (size_t i = 0; i < text.size; i++)
        VEC_PUSH(e->arena, pieces, (Piece){.byte = term_u64(e->terms, 8, (uint8_t)text.data[i])});
}

static void add_string(Encoder *e, const Call *call, Pieces *pieces, uint32_t argument) {
    Str text;
    if (constant_text(e, call, argument, UP_TO_ZERO, &text))
        add_text(e, pieces, text);
    else
        VEC_PUSH(e->arena, pieces, (Piece){.argument = argument});
}

static void add_character(Encoder *e, const Call *call, Pieces *pieces, uint32_t argument) {
    VEC_PUSH(e->arena, pieces,
             (Piece){.byte = term_zext(e->terms, defined_argument(e, call, argument).bits, 8)});
}

static bool passes_plainly(const Encoder *e, const Call *call, uint32_t argument, TypeKind kind) {
    return argument < call->inst->call->argument_count &&
           inst_operand(call->inst, argument)->type->kind == kind &&
           !promised(e, &call->arguments[argument], ATTR_BYVAL);
}

/* The format is the last named parameter. False unless it is a constant with only %%, %c and %s. */
static bool read_format(Encoder *e, const Call *call, Pieces *pieces) {
    uint32_t next = call->callee->arguments.count;
    Str format;
    if (!constant_text(e, call, next - 1, UP_TO_ZERO, &format)) return false;
    for (size_t i = 0; i < format.size; i++) {
        bool converts = format.data[i] == '%';
        if (converts && ++i == format.size) return false;
        if (!converts || format.data[i] == '%')
            add_text(e, pieces, (Str){&format.data[i], 1});
        else if (format.data[i] == 'c' && passes_plainly(e, call, next, TYPE_INTEGER))
            add_character(e, call, pieces, next++);
        else if (format.data[i] == 's' && passes_plainly(e, call, next, TYPE_POINTER))
            add_string(e, call, pieces, next++);
        else
            return false;
    }
    return true;
}

/* What a function returns is the outside world's, and its own. `detail` is all else that it may depend on. */
static SymValue own_result(Encoder *e, const Call *call, Term detail) {
    Terms *t = e->terms;
    const char *name = arena_printf(e->arena, "result.%.*s", STR_ARG(call->callee->global.value.name));
    const Term arguments[] = {e->state.events, detail.id ? detail : flat_number(e, 0)};
    TermSymbol symbol =
        term_shared_symbol(t, name, call->inst->value.type->width, call->inst->value.type->width);
    return integer_result(e, call, term_apply(t, symbol, arguments, COUNT_OF(arguments)));
}

/* `stream` is an argument, if the traits have one. */
static bool write_out(Encoder *e, const Call *call, RoutineTraits traits, uint32_t stream, Pieces pieces) {
    /* Even a call that writes nothing needs a stream, which only the source may take for granted. */
    if (!pieces.count) return e->side == SIDE_SOURCE;
    SymCall *event = describe_call(e, call);
    if (event->is_closed) return false;
    const CallArgument *passed = event->arguments.items;
    memset(&event->arguments, 0, sizeof event->arguments);
    Text signature = {.arena = e->arena};
    text_printf(&signature, "output %u ", traits);
    if (traits & ROUTINE_HAS_STREAM) VEC_PUSH(e->arena, &event->arguments, passed[stream]);
    FOR_EACH (piece, &pieces) {
        text_add_char(&signature, piece->byte.id ? 'c' : 's');
        if (piece->byte.id) {
            add_argument(e, event, &call->inst->value,
                         single_lane(e, (SymLane){piece->byte, term_bool(e->terms, false), NO_TERM}), 0);
            continue;
        }
        reach_bytes(e, call, (Stretch){.argument = piece->argument, .length = flat_number(e, 1)});
        add_argument(e, event, passed[piece->argument].operand, passed[piece->argument].value, MAY_READ);
    }
    event->signature = text_str(&signature);
    event->callee = (SymLane){0};
    event->result_type = NULL;
    event->is_made_by_the_model = true;
    make_call(e, event);
    return true;
}

/* The models of output do not earn `returned`. */
static bool returns_an_argument(const Encoder *e, const Call *call) {
    for (uint32_t i = 0; i < call->inst->call->argument_count; i++)
        if (promised(e, &call->arguments[i], ATTR_RETURNED)) return true;
    return false;
}

bool encode_printf(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    Pieces pieces = {0};
    if (returns_an_argument(e, call) || !read_format(e, call, &pieces) ||
        !write_out(e, call, traits, 0, pieces))
        return false;
    *result = pieces.count ? own_result(e, call, NO_TERM) : integer_result(e, call, flat_number(e, 0));
    return true;
}

static bool write_first_argument(Encoder *e, const Call *call, RoutineTraits traits, Pieces pieces,
                                 SymValue *result) {
    if (returns_an_argument(e, call) || !write_out(e, call, traits, 1, pieces)) return false;
    *result = own_result(e, call, NO_TERM);
    return true;
}

bool encode_puts(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    Pieces pieces = {0};
    add_string(e, call, &pieces, 0);
    if (!(traits & ROUTINE_HAS_STREAM)) add_text(e, &pieces, STR("\n"));
    return write_first_argument(e, call, traits, pieces, result);
}

bool encode_putc(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    Pieces pieces = {0};
    add_character(e, call, &pieces, 0);
    return write_first_argument(e, call, traits, pieces, result);
}

/* fputc, unlike fwrite, takes its byte as a value that must be well defined. */
static void add_stored_byte(Encoder *e, const Call *call, Pieces *pieces) {
    Span span = reach_bytes(e, call, (Stretch){.length = flat_number(e, 1)});
    SymLane byte = memory_read(e, e->state.memory, subspan(e, span, 0, 1));
    byte.object = NO_TERM;
    VEC_PUSH(e->arena, pieces,
             (Piece){.byte = well_defined(e, used_again(e, single_lane(e, byte))).lanes[0].bits});
    rest_on(e, BYTES_ARE_DEFINED);
}

bool encode_fwrite(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    uint64_t size = 1, count = 1, total;
    bool knows_size = constant_argument(e, call, 1, &size),
         knows_count = constant_argument(e, call, 2, &count);
    if (__builtin_mul_overflow(size, count, &total) || (total && !(knows_size && knows_count)) ||
        total == UP_TO_ZERO || returns_an_argument(e, call))
        return false;
    Pieces pieces = {0};
    Str text = {0};
    if (!total || constant_text(e, call, 0, total, &text))
        add_text(e, &pieces, text);
    else if (total == 1)
        add_stored_byte(e, call, &pieces);
    else
        return false;
    if (!write_out(e, call, traits, 3, pieces)) return false;
    *result = total ? own_result(e, call, flat_number(e, size)) : integer_result(e, call, flat_number(e, 0));
    return true;
}

static void put_byte(Encoder *e, Span to, Term offset, Term byte) {
    to.place.address = term_add(e->terms, to.place.address, offset);
    to.size = 1;
    write_bytes(e, to, data_lane(e, byte));
}

/* Writes the pieces and a zero, and gives their length. */
static Term write_string(Encoder *e, const Call *call, Pieces pieces) {
    Terms *t = e->terms;
    Term *starts = NEW_ARRAY(e->arena, Term, pieces.count + 1), one = flat_number(e, 1);
    starts[0] = flat_number(e, 0);
    for (uint32_t i = 0; i < pieces.count; i++)
        starts[i + 1] = term_add(
            t, starts[i],
            pieces.items[i].byte.id ? one : string_length(e, call, pieces.items[i].argument, NO_TERM));
    Term end = starts[pieces.count], total = term_add(t, end, one);
    Span to = reach_bytes(e, call, (Stretch){.length = total, .writes = true});
    for (uint32_t i = 0; i < pieces.count; i++) {
        Piece piece = pieces.items[i];
        if (piece.byte.id) {
            put_byte(e, to, starts[i], piece.byte);
            continue;
        }
        /* Each string is copied with its zero, which the next piece replaces. */
        Term size = term_add(t, term_sub(t, starts[i + 1], starts[i]), one);
        Span from = reach_bytes(e, call, (Stretch){.argument = piece.argument, .length = size}), part = to;
        forbid_overlap(e, to, total, from, size);
        part.place.address = term_add(t, to.place.address, starts[i]);
        copy_bytes(e, part, from, size);
    }
    if (!pieces.count || pieces.items[pieces.count - 1].byte.id) put_byte(e, to, end, term_u64(t, 8, 0));
    return end;
}

/* A check passes if its flag is zero and the room is known to be enough. */
static bool passes_check(Encoder *e, const Call *call, uint64_t needed) {
    uint32_t room = call->callee->arguments.count - 2;
    uint64_t flag, size;
    return constant_argument(e, call, room - 1, &flag) && !flag &&
           (has_any_room(e, call, room) || (constant_argument(e, call, room, &size) && needed <= size));
}

bool encode_sprintf(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    uint64_t limit = UINT64_MAX, largest_int = UINT64_MAX >> (65 - call->inst->value.type->width);
    bool is_counted = traits & ROUTINE_IS_COUNTED, has_strings = false;
    Pieces pieces = {0};
    /* POSIX lets snprintf fail if its size is no int. */
    if ((is_counted && (!constant_argument(e, call, 1, &limit) || limit > largest_int)) ||
        !read_format(e, call, &pieces))
        return false;
    FOR_EACH (piece, &pieces) has_strings |= !piece->byte.id;
    uint64_t needed = is_counted || has_strings ? limit : pieces.count + 1;
    if ((is_counted && has_strings) || (traits & ROUTINE_IS_CHECKED && !passes_check(e, call, needed)))
        return false;
    Term length = flat_number(e, pieces.count);
    if (limit && pieces.count >= limit) pieces.count = (uint32_t)limit - 1;
    Term written = limit ? write_string(e, call, pieces) : length;
    *result = integer_result(e, call, is_counted ? length : written);
    return true;
}

/* semantics/encoder/string.c: the library functions that scan memory. The first few elements are read one by
 * one, and so are all that stand against a constant. What is left is the answer of a closed call. */
#include "ir/details.h"
#include "semantics/encoder/library.h"

enum { UNKNOWN_STEPS = 3, COUNTED_STEPS = 64, MAX_STEPS = 1024, NO_ARGUMENT = 9 };

typedef enum { FINDS_LENGTH, FINDS_ELEMENT, FINDS_ORDER, FINDS_DIFFERENCE } Goal;

typedef struct {
    const char *name; /* of the closed call, which functions that differ only in their results share */
    Goal goal;
    uint32_t limit; /* the argument that bounds the scan */
    bool stops_at_zero;
} Scanner;

static const Scanner scanners[LIBRARY_COUNT] = {
    [LIBRARY_STRLEN] = {"strlen", FINDS_LENGTH, NO_ARGUMENT, true},
    [LIBRARY_STRNLEN] = {"strnlen", FINDS_LENGTH, 1, true},
    [LIBRARY_WCSLEN] = {"wcslen", FINDS_LENGTH, NO_ARGUMENT, true},
    [LIBRARY_STRCHR] = {"strchr", FINDS_ELEMENT, NO_ARGUMENT, true},
    [LIBRARY_MEMCHR] = {"memchr", FINDS_ELEMENT, 2, false},
    [LIBRARY_STRCMP] = {"strcmp", FINDS_ORDER, NO_ARGUMENT, true},
    [LIBRARY_STRNCMP] = {"strncmp", FINDS_ORDER, 2, true},
    [LIBRARY_MEMCMP] = {"memcmp", FINDS_ORDER, 2, false},
    [LIBRARY_BCMP] = {"memcmp", FINDS_DIFFERENCE, 2, false},
};

typedef struct {
    const Call *call;
    const Scanner *scanner;
    uint32_t first;      /* the argument that it scans */
    uint32_t ways, size; /* how many strings, and the bytes of an element */
    SymLane starts[2];
    Term limit, sought;
    Term goes_on; /* no element so far has ended it */
    Term found;   /* the index; for an order, the difference of the elements */
    Term is_found, is_poison;
    uint64_t steps;
} Scan;

static bool compares(const Scanner *scanner) { return scanner->goal >= FINDS_ORDER; }

/* memcmp and bcmp need all their bytes, and give poison for poison. The others need only what they look at.
 */
static bool needs_all_bytes(const Scanner *scanner) { return compares(scanner) && !scanner->stops_at_zero; }

static Term read_element(Encoder *e, Scan *scan, uint32_t way) {
    Terms *t = e->terms;
    SymLane pointer = pointer_plus(e, scan->starts[way], flat_number(e, scan->steps * scan->size));
    Span span = {.place = place_of(pointer), .align = 1};
    Term reached = e->reached;
    e->reached = term_and(t, reached, scan->goes_on);
    if (!needs_all_bytes(scan->scanner))
        span = checked_access(e, (AccessRequest){.inst = scan->call->inst,
                                                 .pointer = pointer,
                                                 .size = flat_number(e, scan->size),
                                                 .align = scan->size});
    span.size = scan->size;
    SymLane element = used_again(e, single_lane(e, memory_read(e, e->state.memory, span))).lanes[0];
    if (needs_all_bytes(scan->scanner))
        scan->is_poison = term_or(t, scan->is_poison, term_and(t, scan->goes_on, element.poison));
    else
        undefined_if(e, element.poison);
    e->reached = reached;
    return frozen(e, single_lane(e, (SymLane){element.bits, term_bool(t, false), NO_TERM})).lanes[0].bits;
}

/* False if it knew nothing of the elements. */
static bool take_step(Encoder *e, Scan *scan) {
    Terms *t = e->terms;
    Term first = read_element(e, scan, 0), second = scan->ways > 1 ? read_element(e, scan, 1) : first;
    uint32_t width = term_width(t, scan->found);
    Term is_zero = term_or(t, term_is_zero(t, first), term_is_zero(t, second)), hits = is_zero;
    Term found = term_u64(t, width, scan->steps);
    if (scan->scanner->goal == FINDS_ELEMENT) hits = term_eq(t, first, scan->sought);
    if (compares(scan->scanner)) {
        hits = term_ne(t, first, second);
        found = term_sub(t, term_zext(t, first, width), term_zext(t, second, width));
    }
    scan->found = term_ite(t, term_and(t, scan->goes_on, hits), found, scan->found);
    scan->is_found = term_or(t, scan->is_found, term_and(t, scan->goes_on, hits));
    scan->goes_on = term_and(t, scan->goes_on,
                             term_not(t, scan->scanner->stops_at_zero ? term_or(t, hits, is_zero) : hits));
    return term_is_constant(t, first, NULL) || term_is_constant(t, second, NULL);
}

static uint64_t known_bound(Encoder *e, const Scan *scan) {
    uint64_t least = UINT64_MAX;
    Bits bits;
    if (scan->limit.id && term_is_constant(e->terms, scan->limit, &bits)) least = bits_clamped(bits);
    for (uint32_t way = 0; way < scan->ways; way++) {
        uint64_t room = constant_room(e, scan->starts[way]);
        if (room < least) least = room;
    }
    return least;
}

static void run_scan(Encoder *e, Scan *scan) {
    Terms *t = e->terms;
    uint64_t bound = known_bound(e, scan), unknown_left = bound <= COUNTED_STEPS ? bound : UNKNOWN_STEPS;
    for (;; scan->steps++) {
        if (scan->limit.id)
            scan->goes_on =
                term_and(t, scan->goes_on,
                         term_ult(t, term_u64(t, term_width(t, scan->limit), scan->steps), scan->limit));
        if (scan->steps >= bound) {
            undefined_if(e, scan->goes_on);
            scan->goes_on = term_bool(t, false);
        }
        if (term_is_false(t, scan->goes_on) || !unknown_left || scan->steps == MAX_STEPS) return;
        unknown_left -= !take_step(e, scan);
    }
}

static Term rest_of_scan(Encoder *e, const Scan *scan) {
    Terms *t = e->terms;
    const Instruction *inst = scan->call->inst;
    Text signature = {.arena = e->arena};
    text_printf(&signature, "%s %u", scan->scanner->name, term_width(t, scan->found));
    SymCall *rest = new_sym_call(e, inst, "", NULL);
    rest->is_closed = rest->is_made_by_the_model = true;
    for (uint32_t i = scan->first; i < scan->first + scan->ways; i++)
        add_argument(e, rest, inst_operand(inst, i), used_again(e, scan->call->values[i]), MAY_READ);
    const Term numbers[] = {scan->sought, scan->limit};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].id)
            add_argument(e, rest, inst_operand(inst, scan->first),
                         single_lane(e, (SymLane){numbers[i], term_bool(t, false), NO_TERM}), 0);
    FOR_EACH (argument, &rest->arguments)
        text_printf(&signature, " %u", term_width(t, argument->value.lanes[0].bits));
    rest->signature = text_str(&signature);
    make_call(e, rest);
    Term beyond = term_and(t, e->reached, scan->goes_on);
    e->world->replayable = term_and(t, e->world->replayable, term_not(t, beyond));
    Term answer = world_apply(e->world, GIVES_LANE, term_width(t, scan->found), rest->key,
                              term_u64(t, BASE_WIDTH, 0), NO_TERM);
    if (compares(scan->scanner)) return answer;
    Term least = term_u64(t, term_width(t, answer), scan->steps);
    return term_ite(t, term_ult(t, answer, least), least, answer);
}

/* Only the sign of an order is fixed, and of a difference, only whether there is one. */
static Term any_value_like(Encoder *e, Goal goal, Term exact) {
    Terms *t = e->terms;
    uint32_t width = term_width(t, exact);
    Term is_zero = term_is_zero(t, exact), is_negative = term_is_negative(t, exact);
    if (term_is_true(t, is_zero)) return exact;
    Term any = new_fixed_choice(e, exact, 0), fits = term_not(t, term_is_zero(t, any));
    if (goal == FINDS_ORDER) fits = term_and(t, fits, term_eq(t, term_is_negative(t, any), is_negative));
    Term plain = term_ite(t, is_negative, term_i64(t, width, -1), term_u64(t, width, 1));
    return term_ite(t, is_zero, term_u64(t, width, 0), term_ite(t, fits, any, plain));
}

static ScanResult finish_scan(Encoder *e, Scan *scan) {
    Terms *t = e->terms;
    Goal goal = scan->scanner->goal;
    uint32_t width = term_width(t, scan->found);
    if (!term_is_false(t, scan->goes_on)) {
        Term rest = rest_of_scan(e, scan);
        scan->found = term_ite(t, scan->goes_on, rest, scan->found);
        Term is_in_rest =
            goal == FINDS_ELEMENT ? term_ne(t, rest, term_i64(t, width, -1)) : term_bool(t, true);
        scan->is_found = term_or(t, scan->is_found, term_and(t, scan->goes_on, is_in_rest));
    }
    if (goal == FINDS_LENGTH && scan->limit.id)
        scan->found = term_ite(t, scan->is_found, scan->found, term_zext(t, scan->limit, width));
    return (ScanResult){scan->found, scan->is_found, scan->is_poison};
}

static void start_scan(Encoder *e, Scan *scan) {
    Terms *t = e->terms;
    const Call *call = scan->call;
    Term reached = e->reached;
    if (scan->limit.id) e->reached = term_and(t, reached, term_not(t, term_is_zero(t, scan->limit)));
    for (uint32_t way = 0; way < scan->ways; way++) {
        scan->starts[way] = defined_argument(e, call, scan->first + way);
        need_licence(e, call, scan->first + way, MAY_READ, term_bool(t, true));
        if (needs_all_bytes(scan->scanner))
            checked_access(
                e, (AccessRequest){
                       .inst = call->inst, .pointer = scan->starts[way], .size = scan->limit, .align = 1});
    }
    e->reached = reached;
    bool is_one_string = scan->ways > 1 && term_same(scan->starts[0].bits, scan->starts[1].bits);
    if (is_one_string && e->side == SIDE_SOURCE) scan->goes_on = term_bool(t, false);
}

/* 0 if the module does not say. */
static uint32_t wchar_size(const Module *module) {
    FOR_EACH (named, &module->details->named_metadata)
        FOR_EACH (flag, &named->nodes) {
            const MetadataField *fields = (*flag)->fields.items;
            if (!str_equal(named->name, STR("llvm.module.flags")) || (*flag)->fields.count != 3 ||
                !fields[1].node || !fields[2].node)
                continue;
            const Value *size = fields[2].node->kind == METADATA_VALUE ? fields[2].node->value : NULL;
            if (str_equal(fields[1].node->text, STR("wchar_size")) && size && size->kind == VALUE_INTEGER &&
                bits_clamped(as_constant(size)->bits) <= 4)
                return (uint32_t)as_constant(size)->bits.word;
        }
    return 0;
}

static uint32_t element_size(const Encoder *e, LibraryFunction function) {
    return function == LIBRARY_WCSLEN ? wchar_size(e->function->global.module) : 1;
}

/* `width` is that of the index. */
static ScanResult scan_in_width(Encoder *e, const Call *call, ScanRequest request, uint32_t width) {
    Terms *t = e->terms;
    const Scanner *scanner = &scanners[request.function];
    e->encoding->is_approximate = true;
    Scan scan = {.call = call,
                 .scanner = scanner,
                 .first = request.first,
                 .ways = compares(scanner) ? 2 : 1,
                 .size = element_size(e, request.function),
                 .limit = request.limit,
                 .sought = request.sought};
    scan.goes_on = term_bool(t, true);
    scan.is_found = scan.is_poison = term_bool(t, false);
    scan.found = term_u64(t, width, 0);
    start_scan(e, &scan);
    run_scan(e, &scan);
    return finish_scan(e, &scan);
}

ScanResult scan_memory(Encoder *e, const Call *call, ScanRequest request) {
    Terms *t = e->terms;
    if (request.function == LIBRARY_STRCHR && term_is_true(t, term_is_zero(t, request.sought)))
        return (ScanResult){string_length(e, call, request.first, NO_TERM), term_bool(t, true),
                            term_bool(t, false)};
    return scan_in_width(e, call, request, e->world->pointer_width);
}

SymLane found_pointer(Encoder *e, const Call *call, ScanResult found) {
    SymLane there = pointer_plus(e, usually(e, call->values[0].lanes[0]), found.index);
    return select_lane(e, found.is_found, there, null_pointer(e, call->inst->value.type));
}

bool encode_string_call(Encoder *e, const Call *call, SymValue *result) {
    ScanRequest request = {.function = call->library.function};
    const Scanner *scanner = &scanners[request.function];
    if (!scanner->name || !element_size(e, request.function)) return false;
    if (scanner->limit != NO_ARGUMENT) request.limit = defined_argument(e, call, scanner->limit).bits;
    if (scanner->goal == FINDS_ELEMENT)
        request.sought = term_zext(e->terms, defined_argument(e, call, 1).bits, 8);
    const Type *type = call->inst->value.type;
    uint32_t width = scalar_width(e, type);
    bool is_flat_search = scanner->goal == FINDS_ELEMENT && width == e->world->pointer_width;
    ScanResult found =
        is_flat_search ? scan_memory(e, call, request) : scan_in_width(e, call, request, width);
    SymLane lane = plain_lane(e, type, found.index);
    if (scanner->goal == FINDS_ELEMENT) lane = found_pointer(e, call, found);
    if (compares(scanner))
        lane = (SymLane){any_value_like(e, scanner->goal, found.index), found.is_poison, NO_TERM};
    *result = single_lane(e, lane);
    return true;
}

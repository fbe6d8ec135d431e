/* Where LLVM's x86-64 back end puts arguments and results. A value is first cut into parts of the types that
 * registers hold, and each part then takes the next place of its class. */
#include "semantics/x86_64/abi.h"

#include "ir/print.h"

enum { SLOT_BYTES = 8, VECTOR_BITS = 128, WIN64_POSITIONS = 4, MOST_PIECES = 4096 };
enum { FLOAT_RESULTS = 2, VECTOR_RESULTS = 4 };

static const X86Register system_v_arguments[GENERAL_ARGUMENTS] = {X86_RDI, X86_RSI, X86_RDX,
                                                                  X86_RCX, X86_R8,  X86_R9};
static const X86Register win64_arguments[WIN64_POSITIONS] = {X86_RCX, X86_RDX, X86_R8, X86_R9};
static const X86Register integer_results[] = {X86_RAX, X86_RDX, X86_RCX};

typedef enum { PART_INTEGER, PART_FLOAT, PART_WIDE_FLOAT, PART_VECTOR, PART_X87 } PartClass;

typedef struct {
    Arena *arena;
    const Layout *layout;
    const AttrSet *features; /* the attributes of the function whose code it is */
    AbiSignature signature;
    uint32_t general, vector, stack; /* how much is taken */
    /* Of the value that is being placed: */
    const Type *type;
    bool is_result, is_unnamed; /* unnamed: passed for the `...` */
    bool is_extended, is_signed;
    uint32_t argument, lane;
} Placer;

static void obstruct(Placer *p, const char *what) {
    if (!p->signature.obstacle) p->signature.obstacle = arena_printf(p->arena, "%s is not modelled", what);
}

static void obstruct_type(Placer *p, const char *how) {
    if (p->signature.obstacle) return;
    obstruct(p, arena_printf(p->arena, "%s of type %s%s", p->is_result ? "a result" : "an argument",
                             type_to_string(p->arena, p->type), how));
}

static bool attribute_holds(const Placer *p, Str key, const char *part) {
    const Attr *attr = attrs_find_string(p->features, key);
    return attr && attr->value.size && memmem(attr->value.data, attr->value.size, part, strlen(part));
}

/* Whether the function is built for a processor with registers wider than 128 bits, or may be. */
static bool may_have_avx(const Placer *p) {
    static const char *const plain[] = {"x86-64", "x86-64-v2", "generic", "core2", "penryn", "nehalem"};
    const Attr *cpu = attrs_find_string(p->features, STR("target-cpu"));
    bool is_plain = !cpu;
    for (size_t i = 0; cpu && i < COUNT_OF(plain); i++) is_plain |= str_equal(cpu->value, str_of(plain[i]));
    const char *const wide[] = {"+avx",     "+fma",    "+f16c", "+xop", "+vaes",
                                "+vpclmul", "+sha512", "+sm3",  "+sm4"};
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        is_plain &= !attribute_holds(p, STR("target-features"), wide[i]);
    return !is_plain;
}

static bool lacks_sse2(const Placer *p) {
    const Attr *attr = attrs_find_string(p->features, STR("target-features"));
    const char *list = attr ? arena_printf(p->arena, ",%.*s,", STR_ARG(attr->value)) : "";
    return strstr(list, ",-sse,") || strstr(list, ",-sse2,") ||
           attribute_holds(p, STR("use-soft-float"), "true");
}

static AbiPiece in_register(X86Register reg) { return (AbiPiece){.place = PLACE_REGISTER, .reg = reg}; }

static AbiPiece on_stack(Placer *p, uint32_t size, uint32_t align) {
    uint32_t offset = (p->stack + align - 1) / align * align;
    p->stack = offset + size;
    return (AbiPiece){.place = PLACE_STACK, .offset = offset};
}

static AbiPiece result_place(Placer *p, PartClass class) {
    if (class == PART_INTEGER && p->general < COUNT_OF(integer_results))
        return in_register(integer_results[p->general++]);
    uint32_t limit = class == PART_VECTOR ? VECTOR_RESULTS : FLOAT_RESULTS;
    if (class != PART_INTEGER && class != PART_X87 && p->vector < limit)
        return in_register(X86_XMM0 + p->vector++);
    obstruct_type(p, ", which goes in memory or on the x87 stack,");
    return (AbiPiece){0};
}

static AbiPiece system_v_place(Placer *p, PartClass class) {
    if (class == PART_INTEGER && p->general < COUNT_OF(system_v_arguments))
        return in_register(system_v_arguments[p->general++]);
    if (class != PART_INTEGER && class != PART_X87 && p->vector < VECTOR_ARGUMENTS)
        return in_register(X86_XMM0 + p->vector++);
    uint32_t size = class <= PART_FLOAT ? SLOT_BYTES : STACK_ALIGN;
    return on_stack(p, size, size);
}

static AbiPiece win64_place(Placer *p, PartClass class) {
    if (class > PART_FLOAT) obstruct_type(p, ", which Win64 passes by pointer,");
    uint32_t position = p->general + p->vector;
    if (position == WIN64_POSITIONS) return on_stack(p, SLOT_BYTES, SLOT_BYTES);
    ++*(class == PART_INTEGER ? &p->general : &p->vector);
    return in_register(class == PART_INTEGER ? win64_arguments[position] : X86_XMM0 + position);
}

static AbiPiece next_place(Placer *p, PartClass class) {
    if (class != PART_INTEGER && lacks_sse2(p)) obstruct_type(p, " without SSE2");
    if (p->is_result) return result_place(p, class);
    return p->signature.abi == ABI_WIN64 ? win64_place(p, class) : system_v_place(p, class);
}

static void add_piece(Placer *p, AbiPiece piece, uint32_t width) {
    piece.argument = p->argument;
    piece.lane = p->lane;
    piece.width = width;
    if (p->is_result)
        VEC_PUSH(p->arena, &p->signature.result, piece);
    else
        VEC_PUSH(p->arena, &p->signature.arguments, piece);
    if (p->signature.arguments.count > MOST_PIECES) obstruct(p, "a call with so many parts");
}

/* Every extension fills the narrowest register that holds the value. Only System V's arguments go further. */
static uint32_t extended_width(const Placer *p, uint32_t width) {
    uint32_t extended = !p->is_result && p->signature.abi == ABI_SYSTEM_V ? 32 : 8;
    while (extended < width) extended *= 2;
    return p->is_extended && extended > width ? extended : 0;
}

static void place_integer(Placer *p, uint32_t width) {
    /* An i128 that is a whole argument is never split between a register and the stack. */
    bool is_kept_whole =
        !p->is_result && p->signature.abi == ABI_SYSTEM_V && type_is_integer_of(p->type, 128);
    bool is_in_memory = is_kept_whole && p->general + 2 > COUNT_OF(system_v_arguments);
    for (uint32_t first = 0; first < width && !p->signature.obstacle; first += 64) {
        AbiPiece piece = is_in_memory ? on_stack(p, SLOT_BYTES, first ? SLOT_BYTES : STACK_ALIGN)
                                      : next_place(p, PART_INTEGER);
        uint32_t rest = width - first < 64 ? width - first : 64;
        piece.first_bit = first;
        piece.extended_width = !first ? extended_width(p, rest) : p->is_extended && rest < 64 ? 64 : 0;
        piece.is_signed = piece.extended_width && p->is_signed;
        add_piece(p, piece, rest);
    }
}

static void place_float(Placer *p, const Type *type) {
    PartClass class = type->kind == TYPE_X86_FP80 ? PART_X87
                      : type->width > 64          ? PART_WIDE_FLOAT
                                                  : PART_FLOAT;
    AbiPiece piece = next_place(p, class);
    add_piece(p, piece, type->width);
    uint32_t position = piece.reg - X86_XMM0;
    if (p->signature.abi != ABI_WIN64 || !p->is_unnamed || piece.place != PLACE_REGISTER ||
        position >= WIN64_POSITIONS)
        return;
    piece = in_register(win64_arguments[position]);
    piece.is_twin = true;
    add_piece(p, piece, type->width);
}

static void place_scalar(Placer *p, const Type *type) {
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER)
        place_integer(p, (uint32_t)layout_bit_size(p->layout, type));
    else if (type_is_float(type) && type->kind != TYPE_PPC_FP128)
        place_float(p, type);
    else
        obstruct_type(p, "");
    p->lane++;
}

static bool is_power_of_two(uint64_t n) { return !(n & (n - 1)); }

/* The bits from one lane to the next in a vector register; 0 if each lane goes as a scalar. */
static uint32_t lane_stride(Placer *p, const Type *type) {
    uint64_t width = layout_bit_size(p->layout, type->element), length = type->length, bits = width * length;
    bool is_short_float = type_is_float(type->element) && width == 16;
    if (is_short_float && bits <= VECTOR_BITS) return (uint32_t)width;
    if (length == 1) return 0;
    /* A truth value is the low bit of a lane that is widened to fill the register. */
    if (width == 1 && is_power_of_two(length) && length <= VECTOR_BITS / 8)
        return (uint32_t)(VECTOR_BITS / length);
    if (width < 8 || width > 64 || !is_power_of_two(width) || (is_short_float && !is_power_of_two(length)))
        obstruct_type(p, "");
    if (bits > VECTOR_BITS && may_have_avx(p)) obstruct_type(p, " with AVX");
    /* An odd length is rounded up only if that fills one register. */
    return is_power_of_two(length) || (bits > VECTOR_BITS / 2 && bits < VECTOR_BITS) ? (uint32_t)width : 0;
}

static void place_vector(Placer *p, const Type *type) {
    if (type->is_scalable) obstruct_type(p, "");
    uint32_t stride = lane_stride(p, type);
    AbiPiece place = {0};
    for (uint64_t i = 0; i < type->length && !p->signature.obstacle; i++) {
        if (!stride) {
            place_scalar(p, type->element);
            continue;
        }
        uint32_t bit = (uint32_t)(i * stride % VECTOR_BITS);
        if (!bit) place = next_place(p, PART_VECTOR);
        AbiPiece piece = place;
        if (piece.place == PLACE_REGISTER)
            piece.register_bit = bit;
        else
            piece.offset += bit / 8;
        add_piece(p, piece, (uint32_t)layout_bit_size(p->layout, type->element));
        p->lane++;
    }
}

static void place_value(Placer *p, const Type *type) {
    if (type->kind == TYPE_VECTOR)
        place_vector(p, type);
    else if (!type_is_aggregate(type))
        place_scalar(p, type);
    else if (!type->is_sized)
        obstruct_type(p, "");
    else if (layout_store_size(p->layout, type))
        for (uint64_t i = 0; i < type_part_count(type) && !p->signature.obstacle; i++)
            place_value(p, type_part(type, i));
}

static void place_copy(Placer *p, const AttrSet *attrs, const Type *type) {
    enum { LARGEST_COPY = 1 << 24 };
    const Attr *given = attrs_find(attrs, attrs_have(attrs, ATTR_ALIGNSTACK) ? ATTR_ALIGNSTACK : ATTR_ALIGN);
    uint64_t size = layout_alloc_size(p->layout, type);
    uint64_t align = given ? given->number : layout_abi_align(p->layout, type);
    if (p->signature.abi == ABI_WIN64) obstruct(p, "byval under Win64");
    if (!size || size + p->stack > LARGEST_COPY || size > LARGEST_COPY || align > STACK_ALIGN)
        obstruct(p, "a byval argument of this size or alignment");
    if (p->signature.obstacle) return;
    uint32_t slots = ((uint32_t)size + SLOT_BYTES - 1) / SLOT_BYTES;
    AbiPiece piece = on_stack(p, slots * SLOT_BYTES, align > SLOT_BYTES ? STACK_ALIGN : SLOT_BYTES);
    piece.place = PLACE_STACK_COPY;
    add_piece(p, piece, (uint32_t)size * 8);
}

static void place(Placer *p, const Type *type, const AttrSet *attrs) {
    static const AttrKind unmodelled[] = {ATTR_INALLOCA,   ATTR_INREG,      ATTR_NEST,     ATTR_PREALLOCATED,
                                          ATTR_SWIFTASYNC, ATTR_SWIFTERROR, ATTR_SWIFTSELF};
    for (size_t i = 0; i < COUNT_OF(unmodelled); i++)
        if (attrs_have(attrs, unmodelled[i]))
            obstruct(p, arena_printf(p->arena, "the attribute %s", attr_spelling(unmodelled[i])));
    p->type = type;
    p->lane = 0;
    p->is_signed = attrs_have(attrs, ATTR_SIGNEXT);
    p->is_extended = p->is_signed || attrs_have(attrs, ATTR_ZEROEXT);
    if (p->is_extended && type->kind != TYPE_INTEGER) obstruct_type(p, " with an extension");
    if (attrs_have(attrs, ATTR_SRET)) {
        p->signature.returns_first_argument = true;
        p->signature.returned_argument = p->argument;
    }
    const Attr *byval = attrs_find(attrs, ATTR_BYVAL);
    if (byval)
        place_copy(p, attrs, byval->type);
    else if (type->kind != TYPE_VOID)
        place_value(p, type);
}

static void check_kept_registers(Placer *p, const AttrSet *attrs) {
    static const char *const keys[] = {"no_caller_saved_registers", "no_callee_saved_registers"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (attrs_find_string(attrs, str_of(keys[i])))
            obstruct(p, arena_printf(p->arena, "the attribute \"%s\"", keys[i]));
}

/* coldcc has the places of the C convention, but keeps more registers. With APX, fastcc has more places. */
static Placer start_placing(Arena *arena, const Function *function, Str convention) {
    const Module *module = function->global.module;
    Placer p = {.arena = arena, .layout = &module->layout, .features = &function->global.attrs};
    if (!abi_of_triple(module->triple, &p.signature.abi))
        obstruct(&p, arena_printf(arena, "the target %.*s", STR_ARG(module->triple)));
    bool is_fast =
        str_equal(convention, STR("fastcc")) && !attribute_holds(&p, STR("target-features"), "+egpr");
    if (str_equal(convention, STR("win64cc")))
        p.signature.abi = ABI_WIN64;
    else if (str_equal(convention, STR("x86_64_sysvcc")))
        p.signature.abi = ABI_SYSTEM_V;
    else if (convention.size && !is_fast)
        obstruct(&p, arena_printf(arena, "the calling convention %.*s", STR_ARG(convention)));
    if (p.signature.abi == ABI_WIN64) p.stack = WIN64_POSITIONS * SLOT_BYTES;
    return p;
}

static AbiSignature finish_placing(Placer *p, const Type *function_type, const AttrSet *result_attrs) {
    p->signature.stack_bytes = p->stack;
    p->signature.general_registers = p->general;
    p->signature.vector_registers = p->vector;
    p->signature.counts_vectors_in_al = function_type->is_variadic && p->signature.abi == ABI_SYSTEM_V;
    p->general = p->vector = p->argument = 0;
    p->is_result = true;
    p->is_unnamed = false;
    place(p, function_type->element, result_attrs);
    return p->signature;
}

AbiSignature abi_of_function(Arena *arena, const Function *function) {
    Placer p = start_placing(arena, function, function->convention);
    check_kept_registers(&p, &function->global.attrs);
    for (; p.argument < function->arguments.count; p.argument++) {
        const Argument *argument = function->arguments.items[p.argument];
        place(&p, argument->value.type, &argument->attrs);
    }
    return finish_placing(&p, function->global.value_type, &function->result_attrs);
}

/* A direct call has the attributes of its callee too, but for the alignments. */
static AttrSet with_declared(Arena *arena, AttrSet declared, AttrSet own) {
    attrs_remove(arena, &declared, ATTR_ALIGN);
    attrs_remove(arena, &declared, ATTR_ALIGNSTACK);
    return attrs_merged(arena, declared, own);
}

AbiSignature abi_of_call(Arena *arena, const Instruction *call) {
    const CallSite *site = call->call;
    Placer p = start_placing(arena, call->block->function, site->convention);
    const Function *callee = as_function(call_callee(call));
    if (callee && callee->global.value_type != site->function_type) callee = NULL;
    if (call_callee(call)->kind == VALUE_INLINE_ASM) obstruct(&p, "inline assembly");
    check_kept_registers(&p, &site->attrs);
    if (callee) check_kept_registers(&p, &callee->global.attrs);
    for (; p.argument < site->argument_count; p.argument++) {
        AttrSet attrs = site->argument_attrs[p.argument];
        p.is_unnamed = p.argument >= site->function_type->members.count;
        if (callee && !p.is_unnamed)
            attrs = with_declared(arena, callee->arguments.items[p.argument]->attrs, attrs);
        place(&p, inst_operand(call, p.argument)->type, &attrs);
    }
    AttrSet result =
        callee ? with_declared(arena, callee->result_attrs, site->result_attrs) : site->result_attrs;
    return finish_placing(&p, site->function_type, &result);
}

bool abi_of_triple(Str triple, X86Abi *abi) {
    Str layout = layout_of_triple(triple);
    *abi = str_starts_with(layout, STR("e-m:w")) ? ABI_WIN64 : ABI_SYSTEM_V;
    bool is_x86_64 = str_starts_with(triple, STR("x86_64")) || str_starts_with(triple, STR("amd64"));
    return !triple.size || (is_x86_64 && !str_starts_with(layout, STR("e-m:e-p:32:32")));
}

bool abi_keeps(X86Abi abi, X86Register reg) {
    if (reg == X86_RBX || reg == X86_RBP || reg == X86_RSP || (reg >= X86_R12 && reg <= X86_R15)) return true;
    return abi == ABI_WIN64 && (reg == X86_RSI || reg == X86_RDI || reg >= X86_XMM0 + 6);
}

uint32_t abi_red_zone(X86Abi abi) { return abi == ABI_SYSTEM_V ? 128 : 0; }

X86Register abi_argument_register(X86Abi abi, uint32_t index) {
    return (abi == ABI_WIN64 ? win64_arguments : system_v_arguments)[index];
}

#include "semantics/interpreter/strings.h"

#include "ir/details.h"
#include "semantics/interpreter/alias.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/space.h"

enum { ASCII_COUNT = 128, DIGIT_COUNT = 10, USUAL_WIDE_SIZE = 4 };

/* One character, which is poison if a bit of it is. Only whether a wide one is zero counts. */
static bool read_character(Machine *m, const Call *call, Lane pointer, uint32_t size, Lane *character) {
    const char *name = contract_name(&m->heap, &call->contract) + 1;
    const Cell *cells = spend(m, 1) && check_alignment(m, name, pointer, size)
                            ? load_cells(m, name, pointer, size, WRITER_PLAIN)
                            : NULL;
    *character = lane_of(bits_from_u64(NULL, 8, 0));
    Use use = {.m = m};
    for (uint32_t i = 0; cells && i < size; i++) {
        if (cells[i].undef || cells[i].varying) doubt_source(m, "a scan of bytes that may be undef");
        Cell cell = cell_resolve(&use, cells[i], UINT8_MAX);
        rely_on(m, cell.doubt);
        address_is_seen(m, cell.byte.object);
        if (cell.byte.poison)
            *character = (Lane){.state = LANE_POISON, .bits = character->bits, .origin = cell.origin};
        if (cell.undef)
            cell.byte.data |= (uint8_t)(cell.undef & choose(m, CHOICE_UNDEF, m->current, 0, 8).word);
        character->bits.word |= cell.byte.data;
    }
    return !m->has_stopped;
}

static bool meets_poison(Machine *m, const Call *call, Lane character) {
    return undefined(m, character.origin, "%s meets poison", contract_name(&m->heap, &call->contract));
}

/* An optimizer compares whole words, which spreads poison that lies past the first difference. */
static bool has_poison(Machine *m, Lane pointer, uint64_t size) {
    for (uint64_t i = 0; i < size; i++)
        if (peek_cell(m, pointer.object, pointer_offset(m, pointer) + i).byte.poison) return true;
    return false;
}

static Content any_of_sign(Machine *m, const Call *call, int sign) {
    if (!sign) return number_result(m, call, 0);
    Bits wish = choose(m, CHOICE_FIXED, m->current, 0, m->current->type->width);
    bool suits =
        !bits_is_zero(wish) && (call->library == LIBRARY_BCMP || bits_is_negative(wish) == (sign < 0));
    return suits ? content_of_lane(m, lane_of(wish)) : number_result(m, call, sign);
}

bool perform_compare(Machine *m, const Call *call, Content *result) {
    bool is_of_strings = call->library == LIBRARY_STRCMP || call->library == LIBRARY_STRNCMP;
    uint64_t size = UINT64_MAX;
    Lane pointers[2], characters[2];
    if (call->library != LIBRARY_STRCMP && !take_size(m, call, 2, &size)) return false;
    for (uint32_t side = 0; size && side < 2; side++)
        if (!take_defined(m, call, side, &pointers[side]) ||
            (!is_of_strings && !load_cells(m, "comparison", pointers[side], size, WRITER_PLAIN)))
            return false;
    int sign = 0;
    for (uint64_t i = 0; i < size && !sign; i++) {
        for (uint32_t side = 0; side < 2; side++) {
            if (!read_character(m, call, moved_by(pointers[side], i), 1, &characters[side])) return false;
            if (!is_poison(characters[side])) continue;
            if (is_of_strings) return meets_poison(m, call, characters[side]);
            *result = number_result(m, call, 0);
            result->lanes[0].state = LANE_POISON;
            result->lanes[0].origin = plain_poison_origin(m, m->current, "a byte that it compares is poison");
            return true;
        }
        sign = (characters[0].bits.word > characters[1].bits.word) -
               (characters[0].bits.word < characters[1].bits.word);
        if (is_of_strings && !characters[0].bits.word) break;
    }
    *result = any_of_sign(m, call, sign);
    if (sign && !is_of_strings && (has_poison(m, pointers[0], size) || has_poison(m, pointers[1], size)))
        doubt_rest(m, "poison past the first bytes that differ");
    return true;
}

static uint32_t wide_character_size(const Module *module) {
    FOR_EACH (named, &module->details->named_metadata) {
        for (uint32_t i = 0; str_equal(named->name, STR("llvm.module.flags")) && i < named->nodes.count;
             i++) {
            const Metadata *flag = named->nodes.items[i], *key = metadata_field(flag, 1);
            if (key && str_equal(key->text, STR("wchar_size")) && metadata_number(flag, 2) == 2) return 2;
        }
    }
    return USUAL_WIDE_SIZE;
}

bool perform_search(Machine *m, const Call *call, Content *result) {
    LibraryFunction function = call->library;
    bool gives_pointer = function == LIBRARY_MEMCHR || function == LIBRARY_STRCHR;
    uint32_t unit = function == LIBRARY_WCSLEN ? wide_character_size(m->module) : 1;
    uint64_t limit = UINT64_MAX, at = 0;
    Lane start, wanted = {0}, character;
    if ((function == LIBRARY_MEMCHR || function == LIBRARY_STRNLEN) &&
        !take_size(m, call, 1 + gives_pointer, &limit))
        return false;
    if (limit && (!take_defined(m, call, 0, &start) || (gives_pointer && !take_defined(m, call, 1, &wanted))))
        return false;
    bool is_found = false;
    for (; at < limit; at++) {
        if (!read_character(m, call, moved_by(start, at * unit), unit, &character)) return false;
        if (is_poison(character)) return meets_poison(m, call, character);
        is_found = character.bits.word == (uint8_t)bits_word(wanted.bits, 0);
        if (is_found || (function == LIBRARY_STRCHR && !character.bits.word)) break;
    }
    if (!gives_pointer)
        *result = number_result(m, call, (int64_t)at);
    else
        *result =
            content_of_lane(m, is_found ? moved_by(start, at)
                                        : pointer_in_space(m, m->current->type->address_space, 0, NO_OBJECT));
    return true;
}

static Lane number(Use *use, uint64_t value) {
    return lane_of(bits_from_u64(&use->m->heap, use->recipe->shape->lanes[0].width, value));
}

static Lane kernel_abs(Use *use, const Lane *in) {
    Bits magnitude = bits_is_negative(in[0].bits) ? bits_neg(&use->m->heap, in[0].bits) : in[0].bits;
    return bits_is_negative(magnitude) ? use_poison(use, NO_FLAG, "the least value has no magnitude")
                                       : lane_of(magnitude);
}

static Lane kernel_ffs(Use *use, const Lane *in) {
    return number(use, bits_is_zero(in[0].bits) ? 0 : bits_trailing_zeros(in[0].bits) + 1);
}

static Lane kernel_isdigit(Use *use, const Lane *in) {
    return number(use, bits_clamped(in[0].bits) - '0' < DIGIT_COUNT);
}
static Lane kernel_isascii(Use *use, const Lane *in) {
    return number(use, bits_clamped(in[0].bits) < ASCII_COUNT);
}
static Lane kernel_toascii(Use *use, const Lane *in) {
    return number(use, bits_word(in[0].bits, 0) % ASCII_COUNT);
}

bool perform_integer(Machine *m, const Call *call, Content *result) {
    static const Kernel kernels[LIBRARY_COUNT] = {[LIBRARY_ABS] = kernel_abs,
                                                  [LIBRARY_FFS] = kernel_ffs,
                                                  [LIBRARY_ISDIGIT] = kernel_isdigit,
                                                  [LIBRARY_ISASCII] = kernel_isascii,
                                                  [LIBRARY_TOASCII] = kernel_toascii};
    *result = content_compute(m, &(Recipe){.rule = rule_lanewise,
                                           .kernel = kernels[call->library],
                                           .inst = call->contract.call,
                                           .origin = m->current,
                                           .shape = shape_of(m, m->current->type),
                                           .operands = call->arguments,
                                           .operand_count = 1});
    return !m->has_stopped;
}

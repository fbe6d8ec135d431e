#include "ir/opcode.h"

#define AS_INFO(name, spelling, form, flags) [OP_##name] = {spelling, form, flags},
#define AS_SPELLING(name, spelling) spelling,

const OpInfo op_info[OP_COUNT] = {IR_OPCODES(AS_INFO)};

const char *flag_spelling(Flag flag) {
    static const char *const spellings[] = {IR_FLAGS(AS_SPELLING)};
    return spellings[__builtin_ctz(flag)];
}

const char *predicate_spelling(Predicate predicate) {
    static const char *const spellings[] = {IR_PREDICATES(AS_SPELLING)};
    return spellings[predicate];
}

const char *ordering_spelling(Ordering ordering) {
    static const char *const spellings[] = {IR_ORDERINGS(AS_SPELLING)};
    return spellings[ordering];
}

const char *rmw_spelling(RmwOperation operation) {
    static const char *const spellings[] = {IR_RMW_OPERATIONS(AS_SPELLING)};
    return spellings[operation];
}

/* ir/opcode.h: the instructions and their flags. The tables hold syntax only: the encoder and the
 * interpreter each state the meaning alone, so that they can check each other. */
#pragma once

#include <stdint.h>

/* clang-format off */
#define IR_FLAGS(X) /* name, spelling; in the order in which they are printed */ \
    X(INBOUNDS, "inbounds") X(NUSW, "nusw") X(NUW, "nuw") X(NSW, "nsw") X(EXACT, "exact") \
    X(DISJOINT, "disjoint") X(NNEG, "nneg") X(SAMESIGN, "samesign") \
    X(REASSOC, "reassoc") X(NNAN, "nnan") X(NINF, "ninf") X(NSZ, "nsz") X(ARCP, "arcp") \
    X(CONTRACT, "contract") X(AFN, "afn") \
    X(WEAK, "weak") X(VOLATILE, "volatile") X(INALLOCA, "inalloca") X(SWIFTERROR, "swifterror") \
    X(CLEANUP, "cleanup") X(TAIL, "tail") X(MUSTTAIL, "musttail") X(NOTAIL, "notail")

#define AS_POSITION(name, spelling) FLAG_POSITION_##name,
#define AS_FLAG(name, spelling) FLAG_##name = 1 << FLAG_POSITION_##name,
enum { IR_FLAGS(AS_POSITION) FLAG_COUNT };
/* `inbounds` implies `nusw`, but sets only its own flag. */
typedef enum {
    NO_FLAG = 0,
    IR_FLAGS(AS_FLAG)
    FLAGS_FAST_MATH = FLAG_REASSOC | FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN,
    FLAGS_WRAP = FLAG_NUW | FLAG_NSW,
    FLAGS_TAIL = FLAG_TAIL | FLAG_MUSTTAIL | FLAG_NOTAIL,
} Flag;
#undef AS_POSITION
#undef AS_FLAG

#define IR_OPCODES(X) /* name, spelling, form, flags it may carry; then its operands */ \
    X(RET,            "ret",            FORM_TERMINATOR, NO_FLAG) /* [value] */ \
    X(BR,             "br",             FORM_TERMINATOR, NO_FLAG) /* block, or condition, then, else */ \
    X(SWITCH,         "switch",         FORM_TERMINATOR, NO_FLAG) /* value, default, (case, block)... */ \
    X(INDIRECTBR,     "indirectbr",     FORM_TERMINATOR, NO_FLAG) /* address, block... */ \
    X(INVOKE,         "invoke",         FORM_TERMINATOR, NO_FLAG) /* as call, then normal, unwind */ \
    X(CALLBR,         "callbr",         FORM_TERMINATOR, NO_FLAG) /* as call, then fallthrough, block... */ \
    X(RESUME,         "resume",         FORM_TERMINATOR, NO_FLAG) /* exception */ \
    X(CATCHSWITCH,    "catchswitch",    FORM_TERMINATOR, NO_FLAG) /* parent, handler..., [unwind] */ \
    X(CATCHRET,       "catchret",       FORM_TERMINATOR, NO_FLAG) /* pad, block */ \
    X(CLEANUPRET,     "cleanupret",     FORM_TERMINATOR, NO_FLAG) /* pad, [unwind] */ \
    X(UNREACHABLE,    "unreachable",    FORM_TERMINATOR, NO_FLAG) \
    X(FNEG,           "fneg",           FORM_UNARY,      FLAGS_FAST_MATH) \
    X(FREEZE,         "freeze",         FORM_UNARY,      NO_FLAG) \
    X(ADD,            "add",            FORM_BINARY,     FLAGS_WRAP) \
    X(SUB,            "sub",            FORM_BINARY,     FLAGS_WRAP) \
    X(MUL,            "mul",            FORM_BINARY,     FLAGS_WRAP) \
    X(UDIV,           "udiv",           FORM_BINARY,     FLAG_EXACT) \
    X(SDIV,           "sdiv",           FORM_BINARY,     FLAG_EXACT) \
    X(UREM,           "urem",           FORM_BINARY,     NO_FLAG) \
    X(SREM,           "srem",           FORM_BINARY,     NO_FLAG) \
    X(SHL,            "shl",            FORM_BINARY,     FLAGS_WRAP) \
    X(LSHR,           "lshr",           FORM_BINARY,     FLAG_EXACT) \
    X(ASHR,           "ashr",           FORM_BINARY,     FLAG_EXACT) \
    X(AND,            "and",            FORM_BINARY,     NO_FLAG) \
    X(OR,             "or",             FORM_BINARY,     FLAG_DISJOINT) \
    X(XOR,            "xor",            FORM_BINARY,     NO_FLAG) \
    X(FADD,           "fadd",           FORM_FLOAT,      FLAGS_FAST_MATH) \
    X(FSUB,           "fsub",           FORM_FLOAT,      FLAGS_FAST_MATH) \
    X(FMUL,           "fmul",           FORM_FLOAT,      FLAGS_FAST_MATH) \
    X(FDIV,           "fdiv",           FORM_FLOAT,      FLAGS_FAST_MATH) \
    X(FREM,           "frem",           FORM_FLOAT,      FLAGS_FAST_MATH) \
    X(TRUNC,          "trunc",          FORM_CAST,       FLAGS_WRAP) \
    X(ZEXT,           "zext",           FORM_CAST,       FLAG_NNEG) \
    X(SEXT,           "sext",           FORM_CAST,       NO_FLAG) \
    X(FPTRUNC,        "fptrunc",        FORM_CAST,       FLAGS_FAST_MATH) \
    X(FPEXT,          "fpext",          FORM_CAST,       FLAGS_FAST_MATH) \
    X(FPTOUI,         "fptoui",         FORM_CAST,       NO_FLAG) \
    X(FPTOSI,         "fptosi",         FORM_CAST,       NO_FLAG) \
    X(UITOFP,         "uitofp",         FORM_CAST,       FLAG_NNEG) \
    X(SITOFP,         "sitofp",         FORM_CAST,       NO_FLAG) \
    X(PTRTOINT,       "ptrtoint",       FORM_CAST,       NO_FLAG) \
    X(PTRTOADDR,      "ptrtoaddr",      FORM_CAST,       NO_FLAG) \
    X(INTTOPTR,       "inttoptr",       FORM_CAST,       NO_FLAG) \
    X(BITCAST,        "bitcast",        FORM_CAST,       NO_FLAG) \
    X(ADDRSPACECAST,  "addrspacecast",  FORM_CAST,       NO_FLAG) \
    X(ICMP,           "icmp",           FORM_COMPARE,    FLAG_SAMESIGN) \
    X(FCMP,           "fcmp",           FORM_COMPARE,    FLAGS_FAST_MATH) \
    X(SELECT,         "select",         FORM_OTHER,      FLAGS_FAST_MATH) /* condition, then, else */ \
    X(PHI,            "phi",            FORM_OTHER,      FLAGS_FAST_MATH) /* (value, block)... */ \
    X(EXTRACTELEMENT, "extractelement", FORM_OTHER,      NO_FLAG) /* vector, index */ \
    X(INSERTELEMENT,  "insertelement",  FORM_OTHER,      NO_FLAG) /* vector, element, index */ \
    X(SHUFFLEVECTOR,  "shufflevector",  FORM_OTHER,      NO_FLAG) /* first, second, constant mask */ \
    X(EXTRACTVALUE,   "extractvalue",   FORM_OTHER,      NO_FLAG) /* aggregate */ \
    X(INSERTVALUE,    "insertvalue",    FORM_OTHER,      NO_FLAG) /* aggregate, member */ \
    X(ALLOCA,         "alloca",         FORM_OTHER,      FLAG_INALLOCA | FLAG_SWIFTERROR) /* [count] */ \
    X(LOAD,           "load",           FORM_OTHER,      FLAG_VOLATILE) /* pointer */ \
    X(STORE,          "store",          FORM_OTHER,      FLAG_VOLATILE) /* value, pointer */ \
    X(FENCE,          "fence",          FORM_OTHER,      NO_FLAG) \
    X(CMPXCHG,        "cmpxchg",        FORM_OTHER,      FLAG_WEAK | FLAG_VOLATILE) /* pointer, old, new */ \
    X(ATOMICRMW,      "atomicrmw",      FORM_OTHER,      FLAG_VOLATILE) /* pointer, value */ \
    X(GETELEMENTPTR,  "getelementptr",  FORM_OTHER,      FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW) /* base, index... */ \
    X(CALL,           "call",           FORM_OTHER,      FLAGS_FAST_MATH | FLAGS_TAIL) /* see CallSite */ \
    X(VA_ARG,         "va_arg",         FORM_OTHER,      NO_FLAG) /* list */ \
    X(LANDINGPAD,     "landingpad",     FORM_OTHER,      FLAG_CLEANUP) /* clause...; an array is a filter */ \
    X(CATCHPAD,       "catchpad",       FORM_OTHER,      NO_FLAG) /* catchswitch, argument... */ \
    X(CLEANUPPAD,     "cleanuppad",     FORM_OTHER,      NO_FLAG) /* parent, argument... */

#define IR_PREDICATES(X) /* name, spelling; the float ones in LLVM's order, whose bits mean =, >, < and NaN */ \
    X(FALSE, "false") X(OEQ, "oeq") X(OGT, "ogt") X(OGE, "oge") X(OLT, "olt") X(OLE, "ole") X(ONE, "one") \
    X(ORD, "ord") X(UNO, "uno") X(FUEQ, "ueq") X(FUGT, "ugt") X(FUGE, "uge") X(FULT, "ult") X(FULE, "ule") \
    X(FUNE, "une") X(TRUE, "true") \
    X(EQ, "eq") X(NE, "ne") X(UGT, "ugt") X(UGE, "uge") X(ULT, "ult") X(ULE, "ule") \
    X(SGT, "sgt") X(SGE, "sge") X(SLT, "slt") X(SLE, "sle")

#define IR_ORDERINGS(X) /* name, spelling */ \
    X(NOT_ATOMIC, "") X(UNORDERED, "unordered") X(MONOTONIC, "monotonic") X(ACQUIRE, "acquire") \
    X(RELEASE, "release") X(ACQ_REL, "acq_rel") X(SEQ_CST, "seq_cst")

#define IR_RMW_OPERATIONS(X) /* name, spelling */ \
    X(XCHG, "xchg") X(ADD, "add") X(SUB, "sub") X(AND, "and") X(NAND, "nand") X(OR, "or") X(XOR, "xor") \
    X(MAX, "max") X(MIN, "min") X(UMAX, "umax") X(UMIN, "umin") X(UINC_WRAP, "uinc_wrap") \
    X(UDEC_WRAP, "udec_wrap") X(USUB_COND, "usub_cond") X(USUB_SAT, "usub_sat") X(FADD, "fadd") \
    X(FSUB, "fsub") X(FMAX, "fmax") X(FMIN, "fmin") X(FMAXIMUM, "fmaximum") X(FMINIMUM, "fminimum")

#define AS_OPCODE(name, spelling, form, flags) OP_##name,
#define AS_PREDICATE(name, spelling) PREDICATE_##name,
#define AS_ORDERING(name, spelling) ORDERING_##name,
#define AS_RMW(name, spelling) RMW_##name,
typedef enum { IR_OPCODES(AS_OPCODE) OP_COUNT } Opcode;
typedef enum { IR_PREDICATES(AS_PREDICATE) PREDICATE_COUNT } Predicate;
typedef enum { IR_ORDERINGS(AS_ORDERING) ORDERING_COUNT } Ordering;
typedef enum { IR_RMW_OPERATIONS(AS_RMW) RMW_COUNT } RmwOperation;
#undef AS_OPCODE
#undef AS_PREDICATE
#undef AS_ORDERING
#undef AS_RMW
/* clang-format on */

typedef enum {
    FORM_TERMINATOR,
    FORM_UNARY,
    FORM_BINARY,
    FORM_FLOAT,
    FORM_CAST,
    FORM_COMPARE,
    FORM_OTHER
} Form;

/* A set of Flag. */
typedef uint32_t Flags;

typedef struct {
    const char *spelling;
    Form form;
    Flags flags;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

const char *flag_spelling(Flag flag);
const char *predicate_spelling(Predicate predicate);
const char *ordering_spelling(Ordering ordering);
const char *rmw_spelling(RmwOperation operation);

/* ir/parser.h: what the lexer and the parts of the parser share. A parsing function starts at `p->token`
 * and stops at the first token that is not its own. An error leaves by longjmp, which leaks nothing, since
 * arenas own all memory. The parser checks what it must to build a module; ir/verify.h checks the rest. */
#pragma once

#include "ir/build.h"
#include "ir/limits.h"
#include "ir/spelling.h"

#include <setjmp.h>

/* A punctuation mark is its own kind. */
enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_LABEL,         /* name: */
    TOKEN_LOCAL,         /* %name */
    TOKEN_GLOBAL,        /* @name */
    TOKEN_COMDAT,        /* $name */
    TOKEN_METADATA_NAME, /* !name */
    TOKEN_GROUP,         /* #7 */
    TOKEN_RECORD,        /* #dbg_value */
    TOKEN_STRING,
    TOKEN_INTEGER_TYPE,
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_ELLIPSIS,
};

typedef struct {
    int kind;
    Name name; /* also the text of a word, a string or a number, and an integer type's width */
} Token;

/* A global that is used before it is defined. It has room for any kind. */
typedef struct {
    Function function;
    bool must_be_defined; /* false for an intrinsic that is only called */
} ForwardGlobal;

typedef struct {
    const Type *type;
    Type *awaited; /* the same, until its definition */
    Location where;
} TypeName;

typedef struct {
    AttrSet *attrs;
    Global *function; /* which takes the group's `align`; NULL for a call or a variable */
    uint32_t group;
    Location where;
} GroupUse;

typedef struct {
    Constant *constant;
    Name block;
} BlockAddress;

/* The state of the function body that is being parsed. It lives in `Parser.body_arena`. */
typedef struct {
    Function *function;
    Symbols locals;
    Values forward;
    uint32_t next_number, expansions;
    bool has_retired_expressions;
} Body;

typedef struct {
    Arena *arena, scratch, body_arena;
    size_t memory_limit;
    const Source *source;
    Diag *diag;
    jmp_buf on_error;

    Token token;
    const char *cursor, *previous_end; /* after `token`, and after the one before it */
    uint32_t nesting;

    Module *module;
    TypeTable *types;
    Body body;
    Values stack;              /* operands and parts whose number is not known yet */
    VEC(MetadataField) fields; /* the same, for metadata */
    AttrSet attrs;             /* the set that is being parsed */
    const Type *pointee;       /* of the last type, if that was spelled with a "*" */
    StrMap opcodes, attr_kinds;

    /* In `scratch`: what is resolved at the end of the module. */
    Symbols type_names, forward_globals, metadata;
    StrMap comdats;
    IntMap groups;
    uint32_t next_global_number;
    VEC(TypeName *) forward_types;
    VEC(ForwardGlobal *) forward_global_order;
    VEC(Metadata *) forward_metadata;
    VEC(GroupUse) group_uses;
    VEC(BlockAddress) block_addresses;
    VEC(Instruction *) unaligned, intrinsic_calls;
} Parser;

/* lexer.c */
void advance(Parser *p);
/* From the current token to the end of a summary entry, as it is spelled. */
Str take_summary_entry(Parser *p);

/* parser.c */
_Noreturn void parse_error(Parser *p, Location where, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void expected(Parser *p, const char *what);
void expect(Parser *p, char mark);
void expect_word(Parser *p, const char *word);
Name expect_name(Parser *p, int kind, const char *what);
Str expect_string(Parser *p);
uint64_t expect_number(Parser *p, uint64_t max);
/* A number of bytes, which is checked. */
uint64_t expect_alignment(Parser *p);
/* Leaves `*number` alone if the token is not in the table. */
bool accept_spelling(Parser *p, const Spelling *table, uint32_t *number);
uint32_t expect_spelling(Parser *p, const Spelling *table, const char *what);
/* Takes a ",", or else the `closer`. */
bool list_goes_on(Parser *p, char closer);
void nest(Parser *p);
void check_memory(Parser *p, Location where);
void require_type(Parser *p, Location where, const char *what, const Type *actual, const Type *wanted);
/* Gives an empty name the next number, and checks that numbers rise. */
Name take_number(Parser *p, Name name, uint32_t *next_number);
void push(Parser *p, Value *value);
/* Moves what was pushed since the stack had `base` items into the module's arena. */
Values pop_values(Parser *p, uint32_t base);

static inline Location here(const Parser *p) { return p->token.name.where; }
static inline bool at(const Parser *p, int kind) { return p->token.kind == kind; }
static inline bool at_word(const Parser *p, const char *word) {
    return at(p, TOKEN_WORD) && p->token.name.text.data[0] == word[0] &&
           str_equal(p->token.name.text, str_of(word));
}
static inline bool accept_token(Parser *p, int kind) {
    if (!at(p, kind)) return false;
    advance(p);
    return true;
}
static inline bool accept_word(Parser *p, const char *word) {
    return at_word(p, word) && accept_token(p, TOKEN_WORD);
}

/* Runs its body for each item of `[item {"," item}] closer`. */
#define FOR_LIST(p, closer) for (bool more = !accept_token(p, closer); more; more = list_goes_on(p, closer))

/* parse_type.c */
bool at_type(const Parser *p);
const Type *parse_result_type(Parser *p); /* which may be void */
const Type *parse_type(Parser *p);
uint32_t parse_address_space(Parser *p, uint32_t otherwise);
const Type *make_function_type(Parser *p, Location where, const Type *model);
void parse_type_definition(Parser *p);
void resolve_types(Parser *p);

/* parse_number.c */
Bits parse_integer(Parser *p, uint32_t width);
Range parse_offsets(Parser *p); /* two 64-bit numbers, whose order is not checked */
Bits parse_float(Parser *p, const Type *type);

/* parse_value.c */
Value *parse_value(Parser *p, const Type *type);
Value *parse_constant(Parser *p, const Type *type);
Value *parse_typed_value(Parser *p);
Value *parse_typed_constant(Parser *p);
Value *parse_expression(Parser *p);
void resolve_block_addresses(Parser *p);

/* parse_attribute.c */
void index_attributes(Parser *p);
AttrSet parse_value_attrs(Parser *p);
/* `*attrs` must stay where it is, since groups are added at the end of the module. */
void parse_function_attrs(Parser *p, AttrSet *attrs, Global *function);
void parse_attribute_group(Parser *p);
void resolve_attribute_groups(Parser *p);

/* parse_attribute_argument.c */
void parse_attr_argument(Parser *p, Attr *attr);

/* parse_metadata.c */
Metadata *parse_metadata_operand(Parser *p);
void parse_attachment(Parser *p, Attachments *attachments);
DebugRecord *parse_debug_record(Parser *p);
void parse_numbered_metadata(Parser *p);
void parse_named_metadata(Parser *p);
void resolve_metadata(Parser *p);

/* parse_instruction.c */
void index_opcodes(Parser *p);
bool at_opcode(const Parser *p, Opcode *opcode);
void parse_flags(Parser *p, Instruction *inst);
Predicate parse_predicate(Parser *p, Opcode opcode);
/* `count` typed values, with commas between them. */
void push_operands(Parser *p, uint32_t count);
void push_block(Parser *p);
void push_block_list(Parser *p);
/* Whether a "," follows that does not start the instruction's attachments. It is taken either way. */
bool accept_operand_comma(Parser *p);
/* Takes the operands off the stack, and works out the type. */
void finish_instruction(Parser *p, Instruction *inst, uint32_t base);
void parse_instruction(Parser *p, Instruction *inst);

/* parse_access.c: these push the operands, as parse_call does. */
void parse_alloca(Parser *p, Instruction *inst);
void parse_access(Parser *p, Instruction *inst);
void resolve_alignments(Parser *p);

/* parse_call.c */
Str parse_convention(Parser *p);
void parse_call(Parser *p, Instruction *inst);
Value *parse_argument(Parser *p, const Type *type); /* which may be metadata */

/* parse_body.c */
Value *use_local(Parser *p, Name name, const Type *type);
void define_argument(Parser *p, Argument *argument, Name name);
void parse_body(Parser *p);
void parse_use_list_order(Parser *p);

/* parse_global.c */
Value *use_global(Parser *p, Name name, const Type *type, bool is_callee);
void parse_global(Parser *p);
void parse_function(Parser *p);
void parse_comdat(Parser *p);
void resolve_globals(Parser *p);

/* upgrade.c */
void upgrade_intrinsics(Parser *p);
void upgrade_string_attrs(Arena *arena, AttrSet *attrs);

/* upgrade_expression.c */
/* NULL unless it comes to a literal, which can stand where no expression can, or to its own operand. */
Value *fold_expression(Parser *p, const Instruction *inst);
bool is_retired_expression(Opcode opcode);
void expand_retired_expressions(Parser *p);

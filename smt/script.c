#include "smt/script.h"

#include "base/map.h"
#include "smt/table.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    Text text;
    const Terms *terms;
} Script;

/* In a form, A and B stand for the operands as bit-vectors and a, b and c for them in their own sorts, each
 * after a $. So do W, the first operand's width; G, what the result adds to it; and H and L, an extract's
 * ends. */
typedef struct {
    const char *general;
    const char *on_bools; /* if there is a better one when operands and result have width 1 */
    bool keeps_sort;      /* whether `general` is a Bool when the result has width 1 */
} Form;

static const Form forms[TERM_KIND_COUNT] = {
    [TERM_NOT] = {"(bvnot $A)", "(not $a)", false},
    [TERM_AND] = {"(bvand $A $B)", "(and $a $b)", false},
    [TERM_OR] = {"(bvor $A $B)", "(or $a $b)", false},
    [TERM_XOR] = {"(bvxor $A $B)", "(xor $a $b)", false},
    [TERM_ADD] = {.general = "(bvadd $A $B)"},
    [TERM_MUL] = {.general = "(bvmul $A $B)"},
    [TERM_UDIV] = {.general = "(bvudiv $A $B)"},
    [TERM_UREM] = {.general = "(bvurem $A $B)"},
    [TERM_SDIV] = {.general = "(bvsdiv $A $B)"},
    [TERM_SREM] = {.general = "(bvsrem $A $B)"},
    [TERM_SHL] = {.general = "(bvshl $A $B)"},
    [TERM_LSHR] = {.general = "(bvlshr $A $B)"},
    [TERM_ASHR] = {.general = "(bvashr $A $B)"},
    [TERM_POPCOUNT] = {.on_bools = "$a"},
    [TERM_LEADING_ZEROS] = {.on_bools = "(not $a)"},
    [TERM_TRAILING_ZEROS] = {.on_bools = "(not $a)"},
    [TERM_CONCAT] = {.general = "(concat $A $B)"},
    [TERM_EXTRACT] = {.general = "((_ extract $H $L) $A)"},
    [TERM_SEXT] = {.general = "((_ sign_extend $G) $A)"},
    [TERM_ITE] = {"(ite $a $b $c)", NULL, true},
    [TERM_EQ] = {"(= $a $b)", NULL, true},
    [TERM_ULT] = {"(bvult $A $B)", NULL, true},
    [TERM_SLT] = {"(bvslt $A $B)", NULL, true},
    [TERM_UMUL_OVERFLOWS] = {"(distinct (bvmul ((_ zero_extend $W) $A) ((_ zero_extend $W) $B)) "
                             "((_ zero_extend $W) (bvmul $A $B)))",
                             NULL, true},
    [TERM_SMUL_OVERFLOWS] = {"(distinct (bvmul ((_ sign_extend $W) $A) ((_ sign_extend $W) $B)) "
                             "((_ sign_extend $W) (bvmul $A $B)))",
                             NULL, true},
};

static void put(Script *script, const char *text) { text_add(&script->text, str_of(text)); }

/* The prefix keeps a name from being reserved, and the id keeps it unique. */
static void put_name(Script *script, const char *prefix, const char *name, uint32_t id) {
    enum { LONGEST_NAME = 32 };
    put(script, prefix);
    for (uint32_t i = 0; name && name[i] && i < LONGEST_NAME; i++) {
        bool is_safe = (unsigned char)name[i] < 128 && (isalnum(name[i]) || strchr("%@.", name[i]));
        text_add_char(&script->text, (char)(is_safe ? name[i] : '_'));
    }
    text_printf(&script->text, "%c%" PRIu32, SCRIPT_ID_MARK, id);
}

static void put_symbol(Script *script, uint32_t symbol) {
    put_name(script, "f.", script->terms->symbols.items[symbol].name, symbol);
}

static void put_sort(Script *script, uint32_t width) {
    if (width == 1)
        put(script, "Bool");
    else
        text_printf(&script->text, "(_ BitVec %" PRIu32 ")", width);
}

static void put_constant(Script *script, Bits value) {
    if (value.width == 1)
        put(script, value.word ? "true" : "false");
    else
        text_printf(&script->text, "(_ bv%s %" PRIu32 ")", bits_to_string(script->text.arena, value, false),
                    value.width);
}

/* Constants that are long to write are bound like operations. */
static bool is_written_in_place(const TermNode *node) {
    return node->kind == TERM_CONSTANT && node->width <= 64;
}

static void put_term(Script *script, Term term) {
    TermNode node = term_node(script->terms, term);
    if (is_written_in_place(&node))
        put_constant(script, constant_of(script->terms, term));
    else if (node.kind == TERM_VARIABLE)
        put_name(script, "v.", script->terms->names.items[node.detail], term.id);
    else
        put_name(script, "t", NULL, term.id);
}

static void put_vector(Script *script, Term term) {
    bool is_bool = width_of(script->terms, term) == 1;
    if (is_bool) put(script, "(ite ");
    put_term(script, term);
    if (is_bool) put(script, " #b1 #b0)");
}

static void put_number(Script *script, uint32_t number) { text_printf(&script->text, "%" PRIu32, number); }

static void put_form(Script *script, const char *form, const TermNode *node) {
    uint32_t operand_width = width_of(script->terms, node->operands[0]);
    for (; *form; form++) {
        if (*form != '$') {
            text_add_char(&script->text, *form);
            continue;
        }
        switch (*++form) {
        case 'A':
        case 'B': put_vector(script, node->operands[*form - 'A']); break;
        case 'W': put_number(script, operand_width); break;
        case 'G': put_number(script, node->width - operand_width); break;
        case 'H': put_number(script, node->detail + node->width - 1); break;
        case 'L': put_number(script, node->detail); break;
        default: put_term(script, node->operands[*form - 'a']);
        }
    }
}

/* The count over `width` bits from `low` up, in `count_width` bits. Halving keeps the recursion shallow. */
static void put_count(Script *script, const TermNode *node, uint32_t low, uint32_t width,
                      uint32_t count_width) {
    TermNode slice = {.width = width, .detail = low, .operands = {node->operands[0]}};
    if (width == 1) {
        text_printf(&script->text, "((_ zero_extend %" PRIu32 ") ", count_width - 1);
        put_form(script,
                 node->kind == TERM_POPCOUNT ? "((_ extract $H $L) $A))" : "(bvnot ((_ extract $H $L) $A)))",
                 &slice);
        return;
    }
    uint32_t near = width / 2, far = width - near;
    bool from_top = node->kind == TERM_LEADING_ZEROS;
    uint32_t near_low = from_top ? low + far : low, far_low = from_top ? low : low + near;
    if (node->kind == TERM_POPCOUNT) {
        put(script, "(bvadd ");
        put_count(script, node, far_low, far, count_width);
    } else {
        slice.width = near;
        slice.detail = near_low;
        put_form(script, "(ite (= ((_ extract $H $L) $A) ", &slice);
        text_printf(&script->text, "(_ bv0 %" PRIu32 ")) (bvadd (_ bv%" PRIu32 " %" PRIu32 ") ", near, near,
                    count_width);
        put_count(script, node, far_low, far, count_width);
        put(script, ")");
    }
    put(script, " ");
    put_count(script, node, near_low, near, count_width);
    put(script, ")");
}

static void put_definition(Script *script, Term term, const TermNode *node) {
    const Form *form = &forms[node->kind];
    if (node->kind == TERM_CONSTANT) {
        put_constant(script, constant_of(script->terms, term));
    } else if (node->kind == TERM_APPLY) {
        put(script, "(");
        put_symbol(script, node->detail);
        put_form(script, (const char *[]){" $a)", " $a $b)", " $a $b $c)"}[node->operand_count - 1], node);
    } else if (node->width == 1 && form->on_bools) {
        put_form(script, form->on_bools, node);
    } else if (!form->general) {
        uint32_t count_width = bit_length(node->width);
        text_printf(&script->text, "((_ zero_extend %" PRIu32 ") ", node->width - count_width);
        put_count(script, node, 0, node->width, count_width);
        put(script, ")");
    } else {
        bool converts = node->width == 1 && !form->keeps_sort;
        if (converts) put(script, "(= #b1 ");
        put_form(script, form->general, node);
        if (converts) put(script, ")");
    }
}

static void declare_function(Script *script, const TermNode *node) {
    put(script, "(declare-fun ");
    put_symbol(script, node->detail);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        put(script, i ? " " : " (");
        put_sort(script, width_of(script->terms, node->operands[i]));
    }
    put(script, ") ");
    put_sort(script, node->width);
    put(script, ")\n");
}

static void put_declarations(Script *script, TermList cone) {
    IntMap declared = {0};
    FOR_EACH (term, &cone) {
        TermNode node = term_node(script->terms, *term);
        if (node.kind != TERM_VARIABLE && node.kind != TERM_APPLY) continue;
        if (node.kind == TERM_APPLY && !intmap_get(&declared, node.detail)) {
            intmap_put(script->text.arena, &declared, node.detail, true);
            declare_function(script, &node);
        }
        put(script, "(declare-const ");
        if (node.kind == TERM_APPLY)
            put_name(script, "result", NULL, term->id);
        else
            put_term(script, *term);
        put(script, " ");
        put_sort(script, node.width);
        put(script, ")\n");
    }
}

Str script_of_goal(Arena *arena, const Terms *terms, TermList cone, Term goal) {
    Script script = {{.arena = arena}, terms};
    TermList applications = {0};
    FOR_EACH (term, &cone)
        if (kind_of(terms, *term) == TERM_APPLY) VEC_PUSH(arena, &applications, *term);
    put(&script, applications.count ? "(set-logic QF_UFBV)\n" : "(set-logic QF_BV)\n");
    put_declarations(&script, cone);
    put(&script, "(assert\n");
    uint32_t open = 1;
    FOR_EACH (term, &cone) {
        TermNode node = term_node(terms, *term);
        if (node.kind == TERM_VARIABLE || is_written_in_place(&node)) continue;
        put_name(&script, " (let ((t", NULL, term->id);
        put(&script, " ");
        put_definition(&script, *term, &node);
        put(&script, "))\n");
        open++;
    }
    put(&script, applications.count ? " (and" : "");
    FOR_EACH (term, &applications) {
        put_name(&script, " (= result", NULL, term->id);
        put_name(&script, " t", NULL, term->id);
        put(&script, ")\n");
    }
    put(&script, " ");
    put_term(&script, goal);
    for (open += applications.count > 0; open; open--) put(&script, ")");
    put(&script, "\n(check-sat)\n");
    return text_str(&script.text);
}

/* What a rerun starts from, and which of the report's commands is meant for it. */
#include "workflows/report/fragments.h"
#include "workflows/report/inquiry.h"

bool report_is_an_output(const Inquiry *inquiry, const Entity *function) {
    Cue cue = function->snippet->cue;
    const OptCommands *commands = &inquiry->commands;
    bool follows_a_command =
        commands->count && !commands->items->is_comment && commands->items->position < function->position;
    return cue.role == ROLE_OUTPUT && follows_a_command
               ? cue.is_firm || cue.is_last_word
               : cue.is_firm && (cue.role == ROLE_OUTPUT || cue.role == ROLE_EXPECTED);
}

static bool code_lies_between(const Entities *code, uint32_t from, uint32_t to) {
    uint32_t low = 0, high = code->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (code->items[middle]->position <= from)
            low = middle + 1;
        else
            high = middle;
    }
    return low < code->count && code->items[low]->position < to;
}

OptCommands report_commands_for(Inquiry *inquiry, const Entity *input, const Entity *output) {
    OptCommands above = {0}, between = {0}, nearest = {0};
    const Entities *code = &inquiry->snippets.code, *own = &input->snippet->entities;
    uint32_t start = own->items[0]->position, end = input->snippet->last_code->position;
    FOR_EACH (command, &inquiry->commands) {
        uint32_t at = command->position;
        if (!command->flags.passes) continue;
        if (command->is_comment && at < end && !code_lies_between(code, at, start))
            VEC_PUSH(inquiry->arena, &above, *command);
        else if (output && at > input->position && at < output->position)
            VEC_PUSH(inquiry->arena, &between, *command);
        /* A report puts all its commands on the same side of their inputs. */
        bool precedes = inquiry->commands.items->position < code->items[0]->position;
        bool is_better = !nearest.count || (precedes ? at < start : nearest.items->position < start);
        if (is_better) nearest = (OptCommands){command, 1, 1};
    }
    return above.count ? above : between.count ? between : nearest;
}

static void add_input(Inquiry *inquiry, RerunInputs *inputs, IntMap *seen, const Match *match,
                      bool shows_a_bug) {
    const Entity *sides[2] = {match->source, match->target ? match->target : match->source};
    Remarks remarks = {.arena = inquiry->arena, .home = inquiry->document.path};
    bool is_fragment = sides[0]->kind == LINE_INSTRUCTION;
    if (inputs->count == MAX_REPORT_PAIRS || (is_fragment && !report_close_fragments(&remarks, sides)))
        return;
    uintptr_t key = is_fragment ? (uintptr_t)sides[0] : (uintptr_t)sides[0]->snippet;
    RerunInput *input = intmap_get_pointer(seen, key);
    if (!input) {
        input = NEW(inquiry->arena, RerunInput);
        *input = (RerunInput){.output = match->target, .pass = match->pass, .remarks = remarks};
        intmap_put_pointer(inquiry->arena, seen, key, input);
        VEC_PUSH(inquiry->arena, inputs, input);
    }
    input->shows_a_bug |= shows_a_bug;
    VEC_PUSH(inquiry->arena, &input->functions, sides[0]);
}

/* The input of which Alive2 printed a copy, or NULL. */
static RerunInput *original_of(const RerunInputs *inputs, const RerunInput *copy) {
    const Entity *function = copy->functions.items[0];
    FOR_EACH (input, inputs) {
        const Snippet *snippet = (*input)->functions.items[0]->snippet;
        if (function->snippet->is_dialect && !snippet->is_dialect &&
            strmap_get(&snippet->by_name, function->name))
            return *input;
    }
    return NULL;
}

static bool returns(const Entity *fragment) {
    return scan_starts(scan_trim(fragment->lines[fragment->line_count - 1].text), "ret ");
}

RerunInputs report_find_inputs(Inquiry *inquiry) {
    RerunInputs inputs = {0}, kept = {0};
    IntMap seen = {0};
    const MatchList *pairs = &inquiry->matches.pairs;
    const Entities *code = &inquiry->snippets.code;
    bool is_told = report_flag_value(&inquiry->request->flags, "-passes=");
    FOR_EACH (match, pairs)
        add_input(inquiry, &inputs, &seen, match, inquiry->is_invalid[match - pairs->items]);
    FOR_EACH (function, &inquiry->matches.lone)
        if (is_told || !report_is_an_output(inquiry, *function))
            add_input(inquiry, &inputs, &seen, &(Match){.source = *function}, false);
    /* A report's only code may be a body without its `define`. */
    if (code->count == 1 && code->items[0]->kind == LINE_INSTRUCTION && returns(code->items[0]) &&
        !report_is_an_output(inquiry, code->items[0]))
        add_input(inquiry, &inputs, &seen, &(Match){.source = code->items[0]}, false);
    FOR_EACH (input, &inputs) {
        RerunInput *original = original_of(&inputs, *input);
        if (original)
            original->shows_a_bug |= (*input)->shows_a_bug;
        else
            VEC_PUSH(inquiry->arena, &kept, *input);
    }
    return kept;
}

/* cli/completions.c: scripts that let a shell complete the commands, their flags and the flags' choices. */
#include "cli/commands.h"

typedef struct {
    const char *name;
    const char *opening, *middle, *closing; /* around the list of commands, and then that of their flags */
    void (*add_command)(Text *out, const Command *command);
    void (*add_flags)(Text *out, const Command *command, const FlagHelps *flags);
} Shell;

/* With spaces between them, or NULL if any value will do. */
static const char *choices_of(Arena *arena, const FlagHelp *flag) {
    if (!flag->placeholder || !strchr(flag->placeholder, '|')) return NULL;
    Text choices = {.arena = arena};
    for (const char *at = flag->placeholder; *at; at++)
        text_add(&choices, *at == '|' ? STR(" ") : (Str){at, 1});
    return choices.data;
}

/* For use between single quotes. Each of `special` gets a backslash. */
static const char *quotable(Arena *arena, const char *text, const char *special) {
    Text quoted = {.arena = arena};
    for (; *text; text++) {
        if (strchr(special, *text)) text_add_char(&quoted, '\\');
        text_add(&quoted, *text == '\'' ? STR("'\\''") : (Str){text, 1});
    }
    return text_str(&quoted).data;
}

static void add_bash_command(Text *out, const Command *command) { text_printf(out, " %s", command->name); }

static void add_bash_flags(Text *out, const Command *command, const FlagHelps *flags) {
    FOR_EACH (flag, flags) {
        const char *choices = choices_of(out->arena, flag);
        if (choices) text_printf(out, "    '%s --%s') words='%s' ;;\n", command->name, flag->name, choices);
    }
    text_printf(out, "    '%s -') words='", command->name);
    FOR_EACH (flag, flags)
        if (flag->name) text_printf(out, " --%s%s", flag->name, flag->placeholder ? "=" : "");
    text_add(out, STR("' ;;\n"));
}

static void add_zsh_command(Text *out, const Command *command) {
    text_printf(out, "    '%s:%s'\n", command->name, quotable(out->arena, command->summary, ""));
}

static void add_zsh_flags(Text *out, const Command *command, const FlagHelps *flags) {
    Arena *arena = out->arena;
    text_printf(out, "%s) _arguments \\\n", command->name);
    FOR_EACH (flag, flags) {
        const char *choices = choices_of(arena, flag), *help = quotable(arena, flag->help, "[]");
        const char *value = choices             ? arena_printf(arena, ":value:(%s)", choices)
                            : flag->placeholder ? arena_printf(arena, ":%s:_files", flag->placeholder)
                                                : "";
        if (flag->name)
            text_printf(out, "    '*--%s%s[%s]%s' \\\n", flag->name, *value ? "=" : "", help, value);
        if (flag->letter) text_printf(out, "    '*-%c[%s]%s' \\\n", flag->letter, help, value);
    }
    text_add(out, STR("    '*:file:_files' ;;\n"));
}

static void add_fish_command(Text *out, const Command *command) {
    text_printf(out, "complete -c lockstep -f -n __fish_use_subcommand -a %s -d '%s'\n", command->name,
                quotable(out->arena, command->summary, ""));
}

static void add_fish_flags(Text *out, const Command *command, const FlagHelps *flags) {
    FOR_EACH (flag, flags) {
        const char *choices = choices_of(out->arena, flag);
        text_printf(out, "complete -c lockstep -n '__fish_seen_subcommand_from %s'", command->name);
        if (flag->name) text_printf(out, " -l %s", flag->name);
        if (flag->letter) text_printf(out, " -s %c", flag->letter);
        if (flag->placeholder) text_add(out, STR(" -r"));
        if (choices) text_printf(out, " -f -a '%s'", choices);
        text_printf(out, " -d '%s'\n", quotable(out->arena, flag->help, ""));
    }
}

static const Shell shells[] = {
    {"bash",
     "_lockstep() {\n"
     "    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
     "    # Bash makes three words of --flag=value.\n"
     "    if [[ $word == = ]]; then word=\n"
     "    elif [[ $flag == = ]]; then flag=${COMP_WORDS[COMP_CWORD - 2]}\n"
     "    elif [[ $word == -* ]]; then flag=-; fi\n"
     "    ((COMP_CWORD > 1)) || words='--help --version",
     "'\n    case \"${COMP_WORDS[1]} $flag\" in\n",
     "    esac\n"
     "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
     "    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null\n"
     "    return 0\n"
     "}\n"
     "complete -o default -F _lockstep lockstep\n",
     add_bash_command, add_bash_flags},
    {"zsh", "#compdef lockstep\n\nlocal -a known=(\n",
     ")\nif ((CURRENT == 2)); then\n    _describe command known\n    return\nfi\n"
     "shift words\n((CURRENT--))\ncase $words[1] in\n",
     "esac\n", add_zsh_command, add_zsh_flags},
    {"fish", "", "", "", add_fish_command, add_fish_flags},
};

static Status completions(Arena *arena, Options *options, Diag *diag) {
    const Shell *shell = NULL;
    for (size_t i = 0; i < COUNT_OF(shells) && options->operands.count == 1; i++)
        if (strcmp(shells[i].name, options->operands.items[0]) == 0) shell = &shells[i];
    if (!shell) return bad_usage(diag, "completions takes bash, zsh or fish");
    Text out = {.arena = arena};
    text_add(&out, str_of(shell->opening));
    for (size_t i = 0; i < command_count; i++) shell->add_command(&out, commands[i]);
    text_add(&out, str_of(shell->middle));
    for (size_t i = 0; i < command_count; i++) {
        FlagHelps flags = options_flag_helps(arena, commands[i]->bit);
        shell->add_flags(&out, commands[i], &flags);
    }
    text_add(&out, str_of(shell->closing));
    fputs(out.data, stdout);
    return STATUS_OK;
}

const Command completions_command = {
    .name = "completions",
    .bit = FOR_DOCUMENTS,
    .summary = "print the script that completes commands and flags in a shell",
    .usage = "  lockstep completions bash|zsh|fish\n",
    .details = "An installation holds all three already, where the shells look for them.\n",
    .examples = "  lockstep completions bash > ~/.local/share/bash-completion/completions/lockstep\n"
                "  lockstep completions fish | source\n",
    .run = completions,
};

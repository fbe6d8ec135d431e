#include "cli/commands.h"
#include "ir/print.h"
#include "workflows/json.h"
#include "workflows/load.h"

static void add_report(Text *out, const Module *module, const Format *format) {
    uint32_t defined = 0;
    FOR_EACH (function, &module->functions) defined += function_is_defined(*function);
    if (format->is_json) {
        json_t *json = json_object();
        json_put(json, "file", json_of_text(out->arena, module->source->path));
        json_put(json, "functions", json_integer(defined));
        json_add_line(out, json);
    } else {
        add_styled(out, format, STYLE_PLAIN, module->source->path);
        text_printf(out, ": well formed, %s defined\n", show_count(out->arena, defined, "function"));
    }
}

static bool verify_file(Arena *arena, const char *path, const Options *options) {
    Diag diag = {.arena = arena};
    const Module *module = module_load(arena, path, &diag);
    if (!module) {
        fflush(stdout);
        print_message(diag.message);
        return false;
    }
    Text out = {.arena = arena};
    if (options->prints_module)
        print_module(&out, module);
    else
        add_report(&out, module, &options->settings.format);
    fwrite(text_str(&out).data, 1, out.size, stdout);
    return true;
}

static Status verify(Arena *arena, Options *options, Diag *diag) {
    (void)arena; /* each file has its own, so that many take no more memory than one */
    if (!options->operands.count) return bad_usage(diag, "verify takes a file; see lockstep verify --help");
    if (options->prints_module && (options->settings.format.is_json || options->operands.count > 1))
        return bad_usage(diag, "--print takes one file, and does not go with --json");
    Status status = STATUS_OK;
    FOR_EACH (path, &options->operands) {
        Arena scratch = {0};
        if (!verify_file(&scratch, *path, options)) status = STATUS_BAD_INPUT;
        arena_free(&scratch);
    }
    return status;
}

const Command verify_command = {
    .name = "verify",
    .bit = FOR_VERIFY,
    .summary = "parse and verify a module, and print it back",
    .usage = "  lockstep verify IN.ll... [FLAGS]\n",
    .details = "Exits 0 if each file is well-formed LLVM IR, and otherwise 2, with the first error of each.\n"
               "A file may be bitcode, or - for standard input.\n",
    .examples = "  lockstep verify f.ll\n"
                "  lockstep verify --print typed-pointers.ll > opaque-pointers.ll\n",
    .run = verify,
};

#include "workflows/compiler/rerun.h"

#include "workflows/files.h"

#include <dirent.h>
#include <stdlib.h>

Invocation rerun_prepare(Arena *arena, const Rerun *rerun, const char *last_pass) {
    Invocation invocation = invocation_copy(arena, &rerun->compilation->invocation);
    folder_empty(rerun->folder);
    rerun->driver->redirect(arena, &invocation, rerun->folder);
    invocation_add_llvm_flag(arena, &invocation, arena_printf(arena, "-stop-after=%s", last_pass));
    return invocation;
}

Contents rerun_outputs(Arena *arena, const Rerun *rerun, Str start) {
    Contents contents = {0};
    struct dirent **names = NULL;
    int count = scandir(rerun->folder, &names, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        Arena scratch = {0};
        Diag ignored = {.arena = &scratch};
        Str bytes;
        if (file_read(&scratch, arena_printf(&scratch, "%s/%s", rerun->folder, names[i]->d_name), &bytes,
                      &ignored) &&
            str_starts_with(bytes, start))
            VEC_PUSH(arena, &contents, str_copy(arena, bytes));
        arena_free(&scratch);
        free(names[i]);
    }
    free(names);
    return contents;
}

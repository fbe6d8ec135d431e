#include "workflows/lit/workspace.h"

#include "workflows/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

bool workspace_open(Arena *arena, Workspace *workspace, Diag *diag) {
    const char *parent = temporary_parent(), *real = realpath(parent, arena_alloc(arena, PATH_MAX, 1));
    *workspace = (Workspace){.root = temporary_folder_under(arena, real ? real : parent)};
    const char *root = workspace->root.path;
    if (!root) return diag_fail(diag, "cannot make a folder under '%s': %s", parent, strerror(errno));
    workspace->folder = arena_printf(arena, "%s/test", root);
    workspace->output = arena_printf(arena, "%s/test/Output", root);
    workspace->temporaries = arena_printf(arena, "%s/tmp", root);
    if (folder_make(arena, workspace->output, diag) && folder_make(arena, workspace->temporaries, diag))
        return true;
    workspace_close(arena, workspace);
    return false;
}

void workspace_close(Arena *arena, Workspace *workspace) { temporary_folder_remove(arena, &workspace->root); }

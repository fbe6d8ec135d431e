#include "workflows/lit/context.h"

#include <stdlib.h>
#include <unistd.h>

bool lit_place_enter(const LitPlace *place) {
    setenv("PWD", place->folder, true);
    FOR_EACH (setting, &place->environment) {
        if (!**setting)
            clearenv();
        else if (strchr(*setting, '='))
            putenv((char *)*setting);
        else
            unsetenv(*setting);
    }
    return chdir(place->folder) == 0;
}

const char *lit_place_path(Arena *arena, const LitPlace *place, const char *path) {
    return path[0] == '/' ? path : arena_printf(arena, "%s/%s", place->folder, path);
}

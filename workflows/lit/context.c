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

char **lit_argv(Arena *arena, const Words *words) {
    char **argv = NEW_ARRAY(arena, char *, words->count + 1);
    for (uint32_t i = 0; i < words->count; i++) argv[i] = (char *)words->items[i];
    return argv;
}

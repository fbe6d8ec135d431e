#include "ids.h"

#define TILE 16

/* For work-groups of TILE by TILE. A row of the tile has a spare word, so that a column spans all banks. */
kernel void transpose(global uint *to, global const uint *from, uint width, uint height) {
    local uint tile[TILE][TILE + 1];
    uint x = GROUP_X * TILE + LOCAL_X, y = GROUP_Y * TILE + LOCAL_Y;
    if (x < width && y < height) tile[LOCAL_Y][LOCAL_X] = from[y * width + x];
    BARRIER();
    x = GROUP_Y * TILE + LOCAL_X;
    y = GROUP_X * TILE + LOCAL_Y;
    if (x < height && y < width) to[y * height + x] = tile[LOCAL_X][LOCAL_Y];
}

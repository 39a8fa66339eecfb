/* A long cylinder enters the structure as a row of spheres. */
#ifndef KERNEL_BUILD_PIECES_H
#define KERNEL_BUILD_PIECES_H

#include "kernel/compat.h"

struct piece_params {
    k_uint first_piece;
};
K_ASSERT_SIZE(piece_params, 4);

/* Gives each further piece the id of its cylinder. */
K_FN void pieces_rename(const struct piece_params *p, k_uint item, K_GLOBAL const k_uint *K_RESTRICT owners,
                        K_GLOBAL k_uint *K_RESTRICT ids)
{
    if (ids[item] >= p->first_piece)
        ids[item] = owners[ids[item] - p->first_piece];
}

#endif

/* What an XYZ frame says besides its rows. The particles need none of it, so that what is odd is passed over. */
#pragma once

#include "io/particles/frame.h"

/* Takes the cell, the moment and the unit from the comment's keys. Returns false if it has a Lattice that cannot be
 * read. */
bool xyz_read_comment(struct text comment, struct frame *frame);

/* Takes an edge from a line such as `Vector1 9 0 0` or `VEC1 9 0 0`, and the corner from `Offset 0 0 0`. */
void xyz_read_cell_line(struct text line, struct cell *cell);

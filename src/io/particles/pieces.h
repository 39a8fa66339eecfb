/* Frames that a parallel run has written in pieces, a file for each process. */
#pragma once

#include "io/file_list.h"
#include "io/particles/frame.h"
#include "io/particles/options.h"

/* Brings together the files that start with the same step and box, if they hold different particles or `are_named` as
 * pieces. `*counts` is then from malloc(), and gives the first of each group the number of the others. */
orbray_status pieces_group(struct file_list *files, const struct particle_options *options, bool are_named,
                           uint32_t **counts);

/* Appends the rows of a piece, which stay in its own file's window. A message gives the cause, not the place. */
orbray_status pieces_join(struct frame *frame, const struct frame *piece, const char *path);

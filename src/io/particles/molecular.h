/* What the formats of molecular structures share: PDB, mmCIF and gro. */
#pragma once

#include "io/particles/elements.h"

/* How far past a frame a reader looks for what describes it, where the file may be a long trajectory. */
#define MOLECULAR_LOOK_AHEAD ((size_t)32 << 20)

static inline struct text molecular_symbol(unsigned element)
{
    const char *symbol = elements[element].symbol;
    return (struct text){symbol, symbol + 1 + (symbol[1] != '\0')};
}

/* Gives the columns x, y, z and element their roles, and the frame its unit. When the frame is loaded, the names take
 * the elements' role if they turn out to be those of coarse-grained beads. */
void molecular_assign(struct frame *frame);
/* That last step, as a frame's `load`. */
orbray_status molecular_choose_species(struct reader *reader, struct frame *frame);

/* Reads up to `most` numbers that blanks part, and says how many there were before anything else. */
size_t molecular_numbers(struct text text, size_t most, double *out);

/* From three lengths and three angles. A cube of 1 angstrom stands for no cell. */
struct cell molecular_cell(const double parameters[6]);

/* Takes what a title has of GROMACS's `t=` and `step=`. */
void molecular_read_title(struct text title, struct moment *moment);

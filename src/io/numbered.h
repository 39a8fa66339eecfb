/* Names with a place for a number, as in frame%04d.png. The place is in the file's own name, not in a folder's. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct numbered {
    const char *name;
    int begin, end; /* Of the place. */
    int digits;     /* At least so many are written. */
};

/* Whether the name has a place. Before a letter it needs its 0, so 100%done.png and my%20dog.png have none.
 * Keeps `name`. */
bool numbered_parse(const char *name, struct numbered *out);

/* A name that is too long is cut, and is then too long for a file. */
void numbered_fill(const struct numbered *numbered, uint64_t number, char out[PATH_MAX + 1]);

/* The number that a file's own name has at the place, or 0. */
uint64_t numbered_guess(const struct numbered *numbered, const char *path);

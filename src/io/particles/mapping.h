/* Maps a file so that it can be cut short without killing the process. Reading a mapped page that the file has lost
 * raises SIGBUS; here it gives zeros instead, and the mapping remembers that it did. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `padding` zeros follow the file's bytes. NULL if it cannot be mapped. */
char *mapping_open(int file, size_t size, size_t padding);
/* Whether pages have been lost. These take what mapping_open() gave. */
bool mapping_is_damaged(const char *start);
void mapping_close(char *start);

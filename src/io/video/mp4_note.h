/* A text of orbray's own at the end of an MP4. It is in a `free` box, which players pass over and editors drop. */
#pragma once

#include <stdbool.h>

/* Sets errno if it fails. */
bool mp4_note_append(const char *path, const char *text);

/* The text of a regular file, for the caller to free; NULL if it has none, or without memory. */
char *mp4_note_read(const char *path);

/* Reads a short text that may be absent, as those in /proc and /sys are. */
#pragma once

#include <stddef.h>

/* Gives the file's start as a string, which is empty if it cannot be read. */
void small_file_read(const char *path, char *text, size_t size);

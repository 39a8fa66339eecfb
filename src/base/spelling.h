/* Names as people type them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Apart from letter case, hyphens, underscores, spaces, and "colour" or "centre". */
bool spelling_matches(const char *typed, const char *name);

/* Finds what was meant. Start with only `typed` set. */
struct suggestion {
    const char *typed;
    const char *nearest; /* NULL while no name is close. */
    size_t edits;
};

/* Keeps the pointer. */
void suggestion_consider(struct suggestion *suggestion, const char *name);

/* What is copied from a paper or a web page has typeset minus signs, special spaces and invisible characters. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Turns the signs into '-' and the spaces into ' ', and drops the invisible characters. Returns the new size, and
 * writes no terminator. A dash within a range or a name stays, and so does a space that may part thousands. */
size_t typeset_make_plain(char *text, size_t size);

/* Words for the first thing that typeset_make_plain() would change and for its cure, or NULL if there is none. */
const char *typeset_complaint(const char *text, size_t size);

/* Whether two short names are equal once both are plain. */
bool typeset_same(const char *one, const char *other);

/* The bytes of the space that starts the text, if it is one of UTF-8's special ones; otherwise 0. Those that are not
 * `wide` also serve to part thousands. */
size_t typeset_space_size(const char *text, size_t size, bool *wide);

/* Numbers that are copied from a paper or a web page come with typeset minus signs, wide spaces and invisible
 * characters. */
#pragma once

#include <stddef.h>

/* Turns the signs into '-' and the spaces into ' ', and drops the invisible characters. Returns the new size, and
 * writes no terminator. A dash that is no sign stays, as in a range or a name. */
size_t typeset_make_plain(char *text, size_t size);

/* Words for the first thing that typeset_make_plain() would change and for its cure, or NULL if there is none. */
const char *typeset_complaint(const char *text, size_t size);

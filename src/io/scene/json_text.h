/* Finds its way through JSON text without parsing it. Texts end with a zero byte, at which every search stops. */
#pragma once

#include <stddef.h>

/* Turns a byte-order mark, special spaces, comments and trailing commas into blanks, and typeset minus signs into
 * plain ones. It keeps the line ends. */
void json_text_clean(char *text);

const char *json_text_skip_blanks(const char *text);

/* From an object's start to that of a member's key, or from an array's to an element. NULL if there is none. */
const char *json_text_member(const char *object, const char *key);
const char *json_text_element(const char *array, size_t index);

/* From a member's key to its value. */
const char *json_text_value_of(const char *key);

/* From the start of a value to just past it. */
const char *json_text_skip_value(const char *value);

/* Tells the formats of locations apart. */
#pragma once

#include <stddef.h>

enum location_format { LOCATION_NONE, LOCATION_KFR, LOCATION_TOML, LOCATION_PAR };

enum location_format location_format_by_name(const char *path);

/* The format of which the text shows the most kinds of key, if those are at least `least_keys`. */
enum location_format location_format_by_content(const char *text, int least_keys);

/* If the `size` bytes, which a zero follows, are of a kind that orbray knows and does not read: what they are and what
 * the user can do. Otherwise NULL. */
const char *location_foreign_kind(const char *bytes, size_t size);

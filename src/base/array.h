#pragma once

#include <stdlib.h>

/* Makes room for one more item in an array that only this has grown. NULL, as from realloc(), leaves it as it was. */
static inline void *array_grow(void *items, size_t count, size_t size)
{
    return (count & (count - 1)) == 0 ? realloc(items, (2 * count + 1) * size) : items;
}

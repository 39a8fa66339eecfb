#pragma once

#include "film/source.h"
#include "io/output.h"

/* Starts a NumPy file of a channel. The values follow as the film gives them, row after row. */
orbray_status npy_write_header(struct output *output, const struct film_channel *channel, uint32_t width,
                               uint32_t height);

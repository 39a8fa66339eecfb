/* An open file, at one of its frames. */
#pragma once

#include "io/particles/format.h"

struct trajectory {
    struct reader reader;
    const struct format *format;
    struct frame frame;        /* With the rows of all its pieces. */
    struct trajectory *pieces; /* As the options name them. They share the reader's pool. */
    size_t piece_count;
};

/* What a look at a file's start shows. */
struct glimpse {
    const struct format *format; /* NULL if it is a pipe, or cannot be read. */
    bool is_sound;               /* The rest is known. */
    bool has_elements;
    struct moment moment;
    struct cell cell;
};

/* The first frame is described if the format can do that at once, or `at_any_cost`. */
struct glimpse trajectory_peek(const char *path, const struct particle_options *options, bool at_any_cost);

/* Goes to the frame that the options name, whose rows can then be read. Keeps both arguments. Call trajectory_close()
 * whether or not this succeeds. */
orbray_status trajectory_open(const char *path, const struct particle_options *options, struct trajectory *out);
/* Passes on the status of some work, unless one of the files has changed under it. Both accept a zeroed trajectory. */
orbray_status trajectory_check(struct trajectory *trajectory, orbray_status status);
void trajectory_close(struct trajectory *trajectory);

/* Goes to the next frame, without loading it. A half-written one after whole ones is the file's end, and a warning. */
orbray_status trajectory_advance(struct trajectory *trajectory, bool *found);

/* The steps of trajectory_open(): to the first frame, on to a later one, and to its rows. */
orbray_status trajectory_begin(const char *path, const struct particle_options *options, struct trajectory *out);
orbray_status trajectory_reach(struct trajectory *trajectory, uint64_t frame);
orbray_status trajectory_load(struct trajectory *trajectory);

/* For a file that has only so many frames. */
orbray_status trajectory_refuse_frame(const char *path, uint64_t wanted, uint64_t frames);

/* A file that is written aside and takes its name only when whole, so that a failure loses nothing. A link is followed;
 * a device or a pipe is written directly. */
#pragma once

#include <limits.h>
#include <orbray/orbray.h>
#include <stdbool.h>
#include <stdio.h>

struct output {
    const char *name; /* As the user gave it. */
    char path[PATH_MAX];
    char aside[PATH_MAX]; /* Empty if the file is written directly. */
    FILE *file;
    bool aside_exists;
    int hold;          /* While that exists: keeps other runs from sweeping it away. */
    bool is_exchanged; /* The older file is the one aside. */
};

/* Settles the paths and touches nothing. `name` is kept. */
orbray_status output_locate(const char *name, struct output *out);
/* Whether writing `output` would replace the file at `path`, which need not exist if it is another output's. */
bool output_replaces(const struct output *output, const char *path);
/* Finds out whether the file can be written, and leaves nothing behind. */
orbray_status output_probe(struct output *output);

orbray_status output_open(struct output *output);
orbray_status output_write(struct output *output, const void *bytes, size_t size);
/* Reports what errno says. */
orbray_status output_failure(const struct output *output);
orbray_status output_close(struct output *output);

/* Changes the path from NAME.png to NAME.`mark`.png. */
orbray_status output_mark(struct output *output, const char *mark);
/* Gives a closed file its name. */
orbray_status output_commit(struct output *output);
/* The same, but keeps any older file aside until the output is discarded, where the file system can. */
orbray_status output_commit_for_now(struct output *output);
/* Puts that file back. */
void output_take_back(struct output *output);
/* Removes whatever is not committed. Accepts a zeroed output. */
void output_discard(struct output *output);

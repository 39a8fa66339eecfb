/* The hidden folder beside an output in which unfinished work is kept. docs/movies.md lists what it holds. */
#pragma once

#include "io/output.h"

#include <stdint.h>

#define WORKSPACE_NAME_SIZE 64

/* It starts zeroed. */
struct workspace {
    char path[PATH_MAX - WORKSPACE_NAME_SIZE]; /* Empty for an output that is written directly. */
    const char *output_name;
    FILE *lock; /* Open while this process owns the folder. */
};

/* Settles the path and touches nothing. */
orbray_status workspace_locate(const struct output *output, struct workspace *out);

/* Makes the folder if need be, and keeps other jobs out of it. */
orbray_status workspace_own(struct workspace *workspace);
bool workspace_exists(const struct workspace *workspace);
/* Deletes its files. */
void workspace_clear(const struct workspace *workspace);
/* Gives it up, and with `remove` deletes it. Does nothing unless it is owned. */
void workspace_leave(struct workspace *workspace, bool remove);

void workspace_path(const struct workspace *workspace, const char *name, char out[PATH_MAX]);
bool workspace_has(const struct workspace *workspace, const char *name);
/* Whether any file's name begins so. */
bool workspace_has_any(const struct workspace *workspace, const char *prefix);
void workspace_delete(const struct workspace *workspace, const char *name);

/* Has a file that lies beside the folder written aside within it, so that a killed job leaves nothing else behind. */
void workspace_shelter(const struct workspace *workspace, struct output *output);

/* Replaces the named file in one step. */
orbray_status workspace_put_text(const struct workspace *workspace, const char *name, const char *text);
/* The same with compression and a checksum. */
orbray_status workspace_put(const struct workspace *workspace, const char *name, const void *bytes, size_t size);
/* Whether the file is there, sound and of that size. If not, the bytes are lost. */
bool workspace_get(const struct workspace *workspace, const char *name, void *bytes, size_t size);

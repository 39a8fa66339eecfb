/* Reads the raw EXR files of orbray, Kalles Fraktaler, Fraktaler 3 and rust-fractal. */
#pragma once

#include "fractal/raw.h"
#include "io/image/signature.h"

#include <orbray/orbray.h>

struct raw_exr {
    const char *path;
    void *context;                 /* OpenEXR's. */
    const char *record, *location; /* orbray's record, and the other programs' text; NULL where there is none. */
    bool has_counts;
    struct raw_picture picture; /* Without pixels until they are read, and without counts only the size. */
};

/* False for anything but a regular file, which is not opened: a pipe would lose the bytes. */
static inline bool exr_has_signature(const char *path)
{
    return file_has_signature(path, "\x76\x2f\x31\x01");
}

/* Reads the header, and keeps `path`. After a failure too, the caller calls raw_exr_close(). */
orbray_status raw_exr_open(const char *path, struct raw_exr *file);
/* For a file that has counts. */
orbray_status raw_exr_read_pixels(struct raw_exr *file);
void raw_exr_close(struct raw_exr *file);

/* These give the picture's size, and a copy of `record` or `location` that the caller frees, or NULL. */
orbray_status exr_read_settings(const char *path, uint32_t size[2], char **settings);
orbray_status exr_read_location(const char *path, uint32_t size[2], char **location);

/* A trajectory of one or more files, whose frames can be visited in any order. Forward is cheapest. */
#pragma once

#include "io/particles/series.h"
#include "io/particles/species.h"
#include "io/particles/trajectory.h"

struct frame_place {
    uint64_t offset, line; /* What comes before the frame in its file. */
    uint32_t file, frame;  /* The frame is counted within the file. */
    uint64_t particles;
};

/* It starts zeroed but for `series`, which is kept. Close it even after a failure. */
struct catalog {
    const struct series *series;
    struct frame_place *places; /* From malloc(). A copy from another catalog of the same files will do. */
    size_t count;
    struct species_reading species; /* Not the catalog's to decide: it is kept here for all the frames. */
    /* A pipe cannot be read twice, so this file takes its place. Empty for none. */
    char copy[32];
    int copy_file;

    struct trajectory trajectory; /* Open if it has a format. */
    uint32_t open_file;
};

/* Finds the first `most` frames, or all if there are fewer. It reads no row. */
orbray_status catalog_fill(struct catalog *catalog, struct particle_options options, uint64_t most);
void catalog_close(struct catalog *catalog);

/* Brings catalog->trajectory to options->frame, without loading it. It keeps the options until it is next used. */
orbray_status catalog_visit(struct catalog *catalog, struct particle_options *options);

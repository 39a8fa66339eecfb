/* Spheres on a device, ready to be traced. */
#pragma once

#include "scene/sphere_set.h"
#include "scene/structure/structure.h"

struct scene {
    struct device *device;
    struct structure structure;
    struct buffer *colors; /* By id. */
    double origin[3];      /* Where zero in scene units lies in the user's file. */
};

struct scene_times {
    double upload_ms, build_ms;
};

/* Uploads at least one sphere and builds the acceleration structure. Takes over the set's arrays and leaves it empty,
 * even on failure. The caller destroys the scene before the device. */
orbray_status scene_create(struct device *device, struct sphere_set *set, struct focus focus, struct scene_times *times,
                           struct scene **out);
void scene_destroy(struct scene *scene); /* Accepts NULL. */

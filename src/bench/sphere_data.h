/* The spheres of the standard workloads; docs/performance.md defines them. */
#pragma once

#include "scene/sphere_set.h"

enum arrangement { CLOUD, LATTICE, CLUSTER };

struct sphere_data {
    enum arrangement arrangement;
    size_t count;
};

/* The length by which the data and its camera scale. */
double sphere_data_side(const struct sphere_data *data);
orbray_status sphere_data_generate(const struct sphere_data *data, struct sphere_set *out);
/* As N×4 float32 .npy, or as a LAMMPS dump if the name ends in .dump. */
orbray_status sphere_data_save(const struct sphere_data *data, const char *path);

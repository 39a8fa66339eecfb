#include "scene/extent.h"

#include "base/error.h"

/* A disk or a sphere is a floor if its radius is this many times the size of the smaller things together. */
#define FLOOR_DISK 2
#define FLOOR_SPHERE 32

static const struct vec3 axes[SURVEY_DIRECTIONS] = {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1},
                                                    {1, 0, 0},  {0, 1, 0},  {0, 0, 1}};

static orbray_status particles_reach(const struct scene *scene, const struct vec3 directions[SURVEY_DIRECTIONS],
                                     double reach[SURVEY_DIRECTIONS])
{
    const struct structure *structure = &scene->structure;
    const struct survey_subset particles = {structure->spheres, scene->listed.shape_count ? structure->ids : NULL,
                                            structure_sphere_count(structure), (uint32_t)scene->particle_count,
                                            structure->survey.bulk};
    for (int i = 0; i < SURVEY_DIRECTIONS; i++)
        reach[i] = -INFINITY;
    return scene->particle_count ? survey_reach_along(scene->device, &particles, directions, reach) : ORBRAY_OK;
}

/* Extends `reach` by the listed shapes up to the given radii. */
static void shapes_reach(const struct scene *scene, double disk_limit, double sphere_limit,
                         const struct vec3 directions[SURVEY_DIRECTIONS], double reach[SURVEY_DIRECTIONS])
{
    for (size_t number = 0; number < scene->first_light; number++) {
        const struct listed_shape *shape = &scene->listed.shapes[number];
        const bool flat = shape->half_length < shape->radius;
        if (flat && shape->radius > (shape->half_length < 0 ? sphere_limit : disk_limit))
            continue;
        for (int i = 0; i < SURVEY_DIRECTIONS; i++)
            reach[i] = fmax(reach[i], listed_shape_reach(shape, scene->origin, widen(directions[i])) /
                                          scene->structure.survey.unit);
    }
}

orbray_status extent_reach(const struct extent *extent, const struct vec3 directions[SURVEY_DIRECTIONS],
                           double reach[SURVEY_DIRECTIONS])
{
    TRY(particles_reach(extent->scene, directions, reach));
    shapes_reach(extent->scene, FLOOR_DISK * extent->backdrop_scale, FLOOR_SPHERE * extent->backdrop_scale, directions,
                 reach);
    /* With nothing to see, the view is that of a unit sphere. */
    for (int i = 0; i < SURVEY_DIRECTIONS; i++)
        reach[i] = reach[i] > -INFINITY ? reach[i] : 1;
    return ORBRAY_OK;
}

orbray_status extent_measure(const struct scene *scene, struct extent *out)
{
    *out = (struct extent){scene, scene->structure.survey.bulk, INFINITY};
    if (scene->listed.shape_count == 0)
        return ORBRAY_OK;
    double largest = 0, reach[SURVEY_DIRECTIONS];
    for (size_t i = 0; i < scene->first_light; i++)
        largest = fmax(largest, scene->listed.shapes[i].radius);
    TRY(particles_reach(scene, axes, reach));
    shapes_reach(scene, largest / 4, largest / 4, axes, reach);
    const double size = fmax(reach[0] + reach[3], fmax(reach[1] + reach[4], reach[2] + reach[5]));
    if (size > 0)
        out->backdrop_scale = size * scene->structure.survey.unit;
    TRY(extent_reach(out, axes, reach));
    out->box = (struct box){narrow(point_scale(point_of(reach), -1)), narrow(point_of(reach + 3))};
    return ORBRAY_OK;
}

#include "scene/scene.h"

#include "base/clock.h"
#include "base/error.h"

#include <stdlib.h>

static orbray_status upload_and_build(struct scene *scene, struct sphere_set *set, struct focus focus,
                                      struct buffer **spheres, struct scene_times *times)
{
    struct device *device = scene->device;
    const double start = clock_ms();
    const struct sphere_set taken = *set;
    set->spheres = NULL;
    TRY(device_adopt(device, taken.spheres, taken.count * sizeof *taken.spheres, "the spheres", spheres));
    set->colors = NULL;
    TRY(device_adopt(device, taken.colors, taken.count * sizeof *taken.colors, "the spheres' colours", &scene->colors));
    times->upload_ms = clock_ms() - start;

    for (int axis = 0; axis < 3; axis++)
        focus.point[axis] -= taken.origin[axis];
    TRY(device_start_timer(device));
    TRY(structure_build(device, spheres, (uint32_t)taken.count, &focus, &scene->structure));
    for (int axis = 0; axis < 3; axis++)
        scene->origin[axis] = taken.origin[axis] + scene->structure.survey.origin[axis];
    return device_stop_timer(device, &times->build_ms);
}

orbray_status scene_create(struct device *device, struct sphere_set *set, struct focus focus, struct scene_times *times,
                           struct scene **out)
{
    *out = NULL;
    struct scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        sphere_set_release(set);
        return error_set(ORBRAY_ERROR_MEMORY, "not enough memory for a scene");
    }
    scene->device = device;
    struct buffer *spheres = NULL;
    const orbray_status status = upload_and_build(scene, set, focus, &spheres, times);
    device_release(device, &spheres);
    sphere_set_release(set);
    if (status == ORBRAY_OK)
        *out = scene;
    else
        scene_destroy(scene);
    return status;
}

void scene_destroy(struct scene *scene)
{
    if (!scene)
        return;
    structure_release(scene->device, &scene->structure);
    device_release(scene->device, &scene->colors);
    free(scene);
}

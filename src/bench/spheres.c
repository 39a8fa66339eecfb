/* Builds and ambient-occlusion frames of the standard sphere scenes. */
#include "base/error.h"
#include "bench/sphere_data.h"
#include "bench/workload.h"

#include <stdlib.h>

#define GPU_AO_RAYS 64
#define CPU_AO_RAYS 4
#define HIT_TOLERANCE 20
#define OPEN_TOLERANCE 0.002

struct sphere_workload {
    struct sphere_data data;
    /* From independent tracers; 0 where there is no such answer. */
    long hits;
    double open_share;
};

/* Leaves the last run's scene. */
static orbray_status time_builds(const struct sphere_data *data, struct focus focus, struct device *device,
                                 unsigned runs, json_t *figures, struct scene **scene)
{
    double times[1 + BENCH_MAX_RUNS];
    for (unsigned run = 0; run <= runs; run++) {
        scene_destroy(*scene);
        *scene = NULL;
        device->peak_bytes = device->used_bytes;
        struct description description = {0};
        const orbray_status status = sphere_data_describe(data, &description);
        if (status != ORBRAY_OK)
            description_release(&description);
        TRY(status);
        struct scene_times taken;
        TRY(scene_create(device, &description, focus, &taken, scene));
        times[run] = taken.build_ms;
    }
    json_object_set_new(figures, "build_ms", json_real(bench_median(times + 1, runs)));
    json_object_set_new(figures, "peak_bytes_each", json_real((double)device->peak_bytes / (double)data->count));
    json_object_set_new(figures, "kept_bytes_each", json_real((double)device->used_bytes / (double)data->count));
    return ORBRAY_OK;
}

/* Reads the answers off the very frame that was timed: alpha marks the hits, and a white sphere is as bright as it is
 * open. */
static orbray_status check_picture(const struct sphere_workload *workload, float (*pixels)[4], json_t *figures)
{
    long hits = 0;
    double open = 0;
    for (size_t i = 0; i < SPHERE_VIEW_PIXELS; i++) {
        hits += pixels[i][3] != 0;
        open += pixels[i][0];
    }
    open /= (double)hits;
    json_object_set_new(figures, "hits", json_integer(hits));
    json_object_set_new(figures, "open_share", json_real(open));
    if (workload->hits &&
        (labs(hits - workload->hits) > HIT_TOLERANCE || !(fabs(open - workload->open_share) <= OPEN_TOLERANCE)))
        return error_set(ORBRAY_ERROR_DEVICE,
                         "wrong picture: %ld pixels hit and %.4f of their rays open, not %ld and %.3f", hits, open,
                         workload->hits, workload->open_share);
    return ORBRAY_OK;
}

static orbray_status time_frames(const struct sphere_workload *workload, struct device *device, struct tracer *tracer,
                                 unsigned runs, json_t *figures)
{
    const struct film_source source = tracer_source(tracer);
    float(*pixels)[4];
    orbray_status status = bench_take_picture(device, &source, runs, figures, &pixels);
    if (status == ORBRAY_OK)
        status = check_picture(workload, pixels, figures);
    free(pixels);
    return status;
}

static orbray_status run(const void *details, struct device *device, unsigned runs, json_t *figures)
{
    const struct sphere_workload *workload = details;
    struct tracer_options options = sphere_data_view(&workload->data);
    options.samples = 1;
    options.shading = SHADING_AO;
    options.ao_rays = device->traits.gpu ? GPU_AO_RAYS : CPU_AO_RAYS;
    struct scene *scene = NULL;
    struct tracer *tracer = NULL;
    orbray_status status = time_builds(&workload->data, camera_focus(&options.camera), device, runs, figures, &scene);
    if (status == ORBRAY_OK)
        status = tracer_create(scene, &options, &tracer);
    if (status == ORBRAY_OK)
        status = time_frames(workload, device, tracer, runs, figures);
    tracer_destroy(tracer);
    scene_destroy(scene);
    return status;
}

static orbray_status save(const void *details, const char *path)
{
    return sphere_data_save(&((const struct sphere_workload *)details)->data, path);
}

#define WORKLOAD(name, on_request, ...)                                           \
    {                                                                             \
        name, on_request, &(const struct sphere_workload){__VA_ARGS__}, run, save \
    }

const struct workload sphere_workloads[] = {
    WORKLOAD("cloud-1e6", false, {CLOUD, 1000000, SPHERES}, 585333, 0.481),
    WORKLOAD("lattice-1e6", false, {LATTICE, 1000188, SPHERES}, 593266, 0.678),
    WORKLOAD("cluster-1e6", false, {CLUSTER, 1000000, SPHERES}, 1347908, 0.535),
    WORKLOAD("cloud-1e7", false, {CLOUD, 10000000, SPHERES}, 591020, 0.474),
    WORKLOAD("cluster-1e7", false, {CLUSTER, 10000000, SPHERES}, 1661333, 0.487),
    WORKLOAD("disks-1e6", false, {CLOUD, 1000000, DISKS}, 574095, 0.369),
    WORKLOAD("cylinders-1e6", false, {CLOUD, 1000000, CYLINDERS}, 582209, 0.431),
    WORKLOAD("floor-1e6", false, {CLOUD, 1000000, SPHERES_ON_A_DISK}, 2073600, 0.757),
    WORKLOAD("cloud-1e8", true, {CLOUD, 100000000, SPHERES}, 593606, 0.471),
    WORKLOAD("cloud-1e9", true, {CLOUD, 1000000000, SPHERES}, 0, 0),
    {0},
};

/* Builds and ambient-occlusion frames of the standard sphere scenes. */
#include "base/error.h"
#include "base/memory.h"
#include "base/srgb.h"
#include "bench/sphere_data.h"
#include "bench/workload.h"
#include "scene/tracer.h"

#include <stdlib.h>

#define WIDTH 1920
#define HEIGHT 1080
#define PIXELS ((size_t)WIDTH * HEIGHT)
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
        TRY(sphere_data_generate(data, &description.particles));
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
static orbray_status check_picture(const struct sphere_workload *workload, struct film *film, uint8_t *pixels,
                                   json_t *figures)
{
    TRY(film_develop(film, pixels));
    long hits = 0;
    double open = 0;
    for (const uint8_t *pixel = pixels; pixel < pixels + 8 * PIXELS; pixel += 8) {
        hits += pixel[6] != 0;
        open += srgb_decode((float)(pixel[0] << 8 | pixel[1]) / 65535);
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

static struct tracer_options view_of(const struct sphere_data *data, const struct device *device)
{
    const double side = sphere_data_side(data);
    return (struct tracer_options){
        .width = WIDTH,
        .height = HEIGHT,
        .samples = 1,
        .camera = {.has_eye = true,
                   .has_look_at = true,
                   .has_up = true,
                   .eye = {1.7 * side, 1.2 * side, 1.45 * side},
                   .up = {0, 1, 0},
                   .fov = 40},
        .shading = SHADING_AO,
        .ao_rays = device->traits.gpu ? GPU_AO_RAYS : CPU_AO_RAYS,
        .ao_distance = INFINITY,
    };
}

static orbray_status time_frames(const struct sphere_workload *workload, struct device *device, struct tracer *tracer,
                                 unsigned runs, json_t *figures)
{
    const struct film_options options = {.background.transparent = true, .sixteen_bits = true};
    const struct film_source source = tracer_source(tracer);
    const size_t size = PIXELS * film_pixel_size(&options);
    struct film *film;
    TRY(film_create(device, &source, &options, &film));
    double frame_ms = 0;
    void *pixels = NULL;
    orbray_status status = bench_time_film(device, film, runs, &frame_ms);
    json_object_set_new(figures, "frame_ms", json_real(frame_ms));
    if (status == ORBRAY_OK)
        status = memory_allocate(size, "the picture", &pixels);
    if (status == ORBRAY_OK)
        status = check_picture(workload, film, pixels, figures);
    memory_release(pixels, size);
    film_destroy(film);
    return status;
}

static orbray_status run(const void *details, struct device *device, unsigned runs, json_t *figures)
{
    const struct sphere_workload *workload = details;
    const struct tracer_options options = view_of(&workload->data, device);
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
    WORKLOAD("cloud-1e6", false, {CLOUD, 1000000}, 585333, 0.481),
    WORKLOAD("lattice-1e6", false, {LATTICE, 1000188}, 593266, 0.678),
    WORKLOAD("cluster-1e6", false, {CLUSTER, 1000000}, 1347908, 0.535),
    WORKLOAD("cloud-1e7", false, {CLOUD, 10000000}, 591020, 0.474),
    WORKLOAD("cluster-1e7", false, {CLUSTER, 10000000}, 1661333, 0.487),
    WORKLOAD("cloud-1e8", true, {CLOUD, 100000000}, 593606, 0.471),
    WORKLOAD("cloud-1e9", true, {CLOUD, 1000000000}, 0, 0),
    {0},
};

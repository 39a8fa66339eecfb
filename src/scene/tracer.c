#include "scene/tracer.h"

#include "base/error.h"
#include "base/srgb.h"
#include "base/util.h"

#include <stdlib.h>

#define DEFAULT_SAMPLES 16
/* A pixel's samples share this many shadow rays, and by default as many occlusion rays. */
#define PIXEL_RAYS 32

/* A GPU takes a 1080p sample at once; a CPU's slots stay in its cache. */
#define GPU_SLOTS (1920 * 1088)
#define CPU_SLOTS_PER_THREAD 32768
/* Bounds a launch's time before the film has measured any. */
#define MAX_BATCH_RAYS 150000000
#define RAYS_PER_WARP 512

/* Spheres that cover less than this share of the picture leave it looking empty. */
#define VISIBLE_SHARE 1e-4

const struct film_channel tracer_channels[TRACER_CHANNEL_COUNT] = {
    [CHANNEL_ID] = {"id", CHANNEL_INT32, 1},
    [CHANNEL_DEPTH] = {"depth", CHANNEL_FLOAT32, 1},
    [CHANNEL_NORMAL] = {"normal", CHANNEL_FLOAT32, 3},
    [CHANNEL_AO] = {"ao", CHANNEL_FLOAT32, 1},
};

struct tracer {
    const struct scene *scene;
    struct trace_params params; /* Less what changes from batch to batch. */
    struct buffer *hits, *tallies, *linear;
    const char *warning;
};

#define WORLD_BUFFERS_OF(s) (s)->spheres, (s)->ids, (s)->blocks, (s)->cells, (s)->references, (s)->nodes

static struct trace_params sampling_for(const struct tracer_options *options)
{
    struct trace_params params = {
        .width = options->width,
        .height = options->height,
        .seed = options->seed,
        .total_samples = options->samples ? options->samples : DEFAULT_SAMPLES,
        .shading = options->shading,
        .patches_across = (uint32_t)divide_up(options->width, PATCH_SIDE),
    };
    const uint32_t share = (uint32_t)divide_up(PIXEL_RAYS, params.total_samples);
    params.ao_rays = options->ao_rays ? options->ao_rays : MAX(2, share);
    params.rays =
        options->shading == SHADING_FLAT ? 0 : params.ao_rays + (options->shading == SHADING_STUDIO ? share : 0);
    return params;
}

double tracer_ray_estimate(const struct tracer_options *options)
{
    const struct trace_params params = sampling_for(options);
    return (double)params.width * params.height * params.total_samples * (1 + params.rays);
}

static orbray_status reserve_slots(struct tracer *tracer, size_t slots)
{
    struct device *device = tracer->scene->device;
    if (tracer->tallies && tracer->tallies->size >= slots * sizeof(struct tally))
        return ORBRAY_OK;
    device_release(device, &tracer->hits);
    device_release(device, &tracer->tallies);
    TRY(device_allocate(device, slots * sizeof(struct hit), "the rays", &tracer->hits));
    return device_allocate(device, slots * sizeof(struct tally), "the rays", &tracer->tallies);
}

/* An item with vectors takes a whole patch. */
static uint32_t items_for(const struct device *device, uint32_t slots)
{
    return device->traits.lanes > 1 ? slots / PATCH_SLOTS : slots;
}

/* Fills the slots of `params->samples` samples of some rows, and completes `params` for the last stage. */
static orbray_status trace(struct tracer *tracer, struct film_rows rows, struct trace_params *params)
{
    struct device *device = tracer->scene->device;
    const struct structure *structure = &tracer->scene->structure;
    params->first_row = rows.first;
    params->rows = rows.count;
    params->slots_per_sample = params->patches_across * (uint32_t)divide_up(rows.count, PATCH_SIDE) * PATCH_SLOTS;
    params->slots = params->slots_per_sample * params->samples;
    TRY(reserve_slots(tracer, params->slots));
    const uint32_t items = items_for(device, params->slots);
    TRY(device_launch(
        device, LAUNCH(trace_primary, items, params, WORLD_BUFFERS_OF(structure), tracer->hits, tracer->tallies)));
    if (params->rays == 0)
        return ORBRAY_OK;
    if (device->traits.warp == 1 || structure->nodes)
        return device_launch(
            device, LAUNCH(trace_secondary, items, params, WORLD_BUFFERS_OF(structure), tracer->hits, tracer->tallies));
    params->slots_per_warp = (uint32_t)divide_up(RAYS_PER_WARP, params->rays);
    const uint32_t lanes = (uint32_t)divide_up(params->slots, params->slots_per_warp) * device->traits.warp;
    return device_launch(device, LAUNCH(trace_secondary_in_warps, lanes, params, WORLD_BUFFERS_OF(structure),
                                        tracer->hits, tracer->tallies));
}

static orbray_status add_samples(void *self, const struct film_batch *batch)
{
    struct tracer *tracer = self;
    const struct scene *scene = tracer->scene;
    struct trace_params params = tracer->params;
    params.tile_row = batch->tile_row;
    params.first_sample = batch->first_sample;
    params.samples = batch->samples;
    TRY(trace(tracer, batch->rows, &params));
    return device_launch(scene->device, LAUNCH(trace_shade, items_for(scene->device, params.slots_per_sample), &params,
                                               scene->structure.ids, scene->colors, tracer->linear, tracer->hits,
                                               tracer->tallies, batch->sums, batch->counts));
}

static orbray_status write_channel(void *self, uint32_t channel, struct film_rows rows, struct buffer *values)
{
    struct tracer *tracer = self;
    const struct scene *scene = tracer->scene;
    struct trace_params params = tracer->params;
    params.samples = params.total_samples = 1;
    params.rays = channel == CHANNEL_AO ? params.ao_rays : 0;
    params.channel = channel;
    TRY(trace(tracer, rows, &params));
    return device_launch(scene->device, LAUNCH(trace_channel, params.slots, &params, scene->structure.spheres,
                                               scene->structure.ids, tracer->hits, tracer->tallies, values));
}

static const char *framing_warning(const struct survey *survey, const struct camera *camera, double pixels)
{
    const double radius = survey->largest_radius;
    if (!(survey->count * M_PI * radius * radius > VISIBLE_SHARE * pixels * camera->pixel_size * camera->pixel_size))
        return "the spheres are too small to be seen from this far; --radius enlarges them, and --eye moves closer";
    return survey->has_outliers
               ? "some particles lie far from the rest, and the picture is framed without them; --eye sets the view"
               : NULL;
}

static orbray_status set_up(struct tracer *tracer, const struct tracer_options *options)
{
    const struct scene *scene = tracer->scene;
    struct camera camera;
    TRY(camera_place(scene, &options->camera, options->width, options->height, &camera));
    if (!options->camera.has_eye && options->camera.ortho_height == 0)
        tracer->warning = framing_warning(&scene->structure.survey, &camera, (double)options->width * options->height);
    struct trace_params *params = &tracer->params;
    *params = sampling_for(options);
    params->grid = scene->structure.grid;
    params->tree = scene->structure.tree;
    params->camera = camera.frame;
    params->unit = (float)scene->structure.survey.unit;
    params->ao_distance =
        options->ao_distance > 0 ? (float)(options->ao_distance / scene->structure.survey.unit) : INFINITY;
    /* The key light moves with the camera: above it, and to the left. */
    params->to_light = vec3_normalize(
        vec3_along(vec3_along(vec3_scale(camera.frame.forward, -0.66f), -0.42f, camera.right), 0.62f, camera.up));
    params->light_spread = 0.22f;

    float linear[256];
    for (int byte = 0; byte < 256; byte++)
        linear[byte] = srgb_decode((float)byte / 255);
    TRY(device_allocate(scene->device, sizeof linear, "a table of colours", &tracer->linear));
    return device_upload(scene->device, tracer->linear, 0, linear, sizeof linear);
}

orbray_status tracer_create(const struct scene *scene, const struct tracer_options *options, struct tracer **out)
{
    *out = NULL;
    struct tracer *tracer = calloc(1, sizeof *tracer);
    if (!tracer)
        return error_set(ORBRAY_ERROR_MEMORY, "not enough memory for a view");
    tracer->scene = scene;
    const orbray_status status = set_up(tracer, options);
    if (status == ORBRAY_OK)
        *out = tracer;
    else
        tracer_destroy(tracer);
    return status;
}

void tracer_destroy(struct tracer *tracer)
{
    if (!tracer)
        return;
    device_release(tracer->scene->device, &tracer->hits);
    device_release(tracer->scene->device, &tracer->tallies);
    device_release(tracer->scene->device, &tracer->linear);
    free(tracer);
}

const char *tracer_warning(const struct tracer *tracer)
{
    return tracer->warning;
}

struct film_source tracer_source(struct tracer *tracer)
{
    const struct device_traits *traits = &tracer->scene->device->traits;
    const struct trace_params *params = &tracer->params;
    const uint64_t slots =
        traits->gpu ? GPU_SLOTS : MIN(GPU_SLOTS, (uint64_t)traits->concurrent_items * CPU_SLOTS_PER_THREAD);
    return (struct film_source){
        .self = tracer,
        .width = params->width,
        .height = params->height,
        .samples = params->total_samples,
        .batch_limit = (uint32_t)MIN(slots, MAX_BATCH_RAYS / (1 + MAX(params->rays, params->ao_rays))),
        .add_samples = add_samples,
        .channels = tracer_channels,
        .channel_count = TRACER_CHANNEL_COUNT,
        .write_channel = write_channel,
    };
}

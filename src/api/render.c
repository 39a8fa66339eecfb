/* A particle file or a scene to a picture. */
#include "api/input.h"
#include "api/job.h"
#include "api/observer.h"
#include "base/clock.h"
#include "io/environment/environment.h"
#include "scene/tracer.h"

#include <strings.h>
#include <sys/stat.h>

/* On one CPU core, for choosing a device. The bytes are read, and their spheres built into a structure. */
#define RAYS_PER_MS 1.5e4
#define BYTES_PER_MS 2e5

/* "runs/glass.dump.gz" gives "glass.png". */
static void name_picture(const char *input, char *name, size_t size)
{
    const char *base = strcmp(input, "-") == 0 ? "particles" : basename(input), *end = base + strlen(base);
    if (end - base > 3 && strcasecmp(end - 3, ".gz") == 0)
        end -= 3;
    /* What follows the dot of "dump.5000" or "dump.shear" tells one run from another. */
    const char *dot = memrchr(base, '.', (size_t)(end - base));
    if (dot && dot > base && strncmp(base, "dump.", (size_t)(dot - base) + 1) != 0 && !strchr("0123456789", dot[1]))
        end = dot;
    snprintf(name, size, "%.*s.png", (int)(end - base), base);
}

static struct camera_options camera_options_from(const orbray_settings *settings)
{
    struct camera_options camera = {
        .has_eye = settings_given(settings, "eye"),
        .has_look_at = settings_given(settings, "look-at"),
        .has_up = settings_given(settings, "up"),
        .has_angles = settings_given(settings, "yaw") || settings_given(settings, "pitch"),
        .has_window = settings_given(settings, "window"),
        .fov = settings->fov,
        .orthographic = settings_given(settings, "ortho"),
        .ortho_height = settings->ortho,
        .yaw = settings->yaw,
        .pitch = settings->pitch,
        .window_distance = settings->window_distance,
        .near = settings->near,
        .aperture = settings->aperture,
        .focus_distance = settings->focus_distance,
    };
    memcpy(camera.eye, settings->eye, sizeof settings->eye);
    memcpy(camera.look_at, settings->look_at, sizeof settings->look_at);
    memcpy(camera.up, settings->up, sizeof settings->up);
    memcpy(camera.window, settings->window, sizeof settings->window);
    return camera;
}

static struct tracer_options tracer_options_from(const struct input *input)
{
    const orbray_settings *settings = input->settings;
    const bool has_light = settings->environment || (input->scene && input->scene->description.light_count > 0);
    return (struct tracer_options){
        .width = settings->size[0],
        .height = settings->size[1],
        .samples = (uint32_t)settings->samples,
        .seed = (uint32_t)settings->seed,
        .camera = camera_options_from(settings),
        .shading = settings->shading ? (enum shading)(settings->shading - 1)
                   : has_light       ? SHADING_PATH
                                     : SHADING_STUDIO,
        .ao_rays = (uint32_t)settings->ao_rays,
        .ao_distance = settings->ao_distance,
        .has_bounces = settings_given(settings, "bounces"),
        .bounces = (uint32_t)settings->bounces,
        .noise = settings->noise,
        .sky = {.background = settings->background,
                .image_hidden = settings_given(settings, "background"),
                .rotation = settings->environment_rotation},
    };
}

static double estimate_core_ms(const struct input *input, const struct tracer_options *options)
{
    double bytes = 0;
    struct stat file;
    for (const char *const *path = input->files; *path; path++)
        bytes += stat(*path, &file) == 0 ? (double)file.st_size : 0;
    return bytes / BYTES_PER_MS + tracer_ray_estimate(options) / RAYS_PER_MS;
}

/* What is in host memory before the device has it. */
struct contents {
    struct description description;
    struct panorama environment;
};

static orbray_status read_contents(struct job *job, struct input *input, struct contents *out)
{
    const orbray_settings *settings = job->settings;
    if (settings->environment) {
        TRY(environment_read(settings->environment, &out->environment));
        panorama_scale(&out->environment, (float)settings->environment_intensity);
    }
    return input_read(input, &(struct reading){job->observer, &job->opener}, &out->description);
}

static orbray_status trace(struct job *job, struct contents *contents, struct tracer_options options)
{
    struct scene *scene;
    struct scene_times times;
    TRY(scene_create(job->opener.device, &contents->description, camera_focus(&options.camera), &times, &scene));
    const double built_ms = clock_ms();
    options.sky.image = contents->environment.texels ? &contents->environment : NULL;
    struct tracer *tracer = NULL;
    orbray_status status = tracer_create(scene, &options, &tracer);
    panorama_release(&contents->environment);
    job->times.upload_ms = times.upload_ms + clock_ms() - built_ms;
    job->times.build_ms = times.build_ms;
    if (status == ORBRAY_OK) {
        if (tracer_warning(tracer))
            observer_notify(&job->observer, ORBRAY_EVENT_WARNING, tracer_warning(tracer));
        const struct film_source source = tracer_source(tracer);
        status = job_finish(job, &source);
    }
    tracer_destroy(tracer);
    scene_destroy(scene);
    return status;
}

static orbray_status read_and_trace(struct job *job, struct input *input, const struct tracer_options *options)
{
    struct contents contents = {0};
    orbray_status status = read_contents(job, input, &contents);
    job->times.read_ms = clock_ms() - job->start_ms;
    const orbray_status opened = opener_wait(&job->opener);
    if (opened != ORBRAY_OK)
        status = opened;
    if (status == ORBRAY_OK)
        status = trace(job, &contents, *options);
    description_release(&contents.description);
    panorama_release(&contents.environment);
    return status;
}

static orbray_status render_input(struct input *input, const orbray_observer *observer, double start_ms)
{
    const struct tracer_options options = tracer_options_from(input);
    TRY(camera_check(&options.camera));
    char name[PATH_MAX];
    name_picture(input->path, name, sizeof name);
    const struct subject subject = {
        ORBRAY_FOR_RENDER, input->files,        input->scene ? &input->scene->document : NULL, name,
        tracer_channels,   TRACER_CHANNEL_COUNT};
    struct job *job;
    orbray_status status = job_create(input->settings, observer, &subject, estimate_core_ms(input, &options), &job);
    if (status == ORBRAY_OK) {
        job->start_ms = start_ms;
        status = read_and_trace(job, input, &options);
    }
    job_destroy(job);
    return status;
}

orbray_status orbray_render(const char *file, const orbray_settings *settings, const orbray_observer *observer)
{
    TRY(settings_check_use(settings, ORBRAY_FOR_RENDER, "render"));
    const double start_ms = clock_ms();
    struct input input;
    orbray_status status = input_open(file, settings, &input);
    if (status == ORBRAY_OK)
        status = render_input(&input, observer, start_ms);
    if (status == ORBRAY_ERROR_ARGUMENT && input.scene)
        error_format("%s: %s", file, orbray_last_error());
    input_close(&input);
    return status;
}

/* A particle file to a picture. */
#include "api/job.h"
#include "api/observer.h"
#include "api/reading.h"
#include "base/clock.h"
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

static struct tracer_options tracer_options_from(const orbray_settings *settings)
{
    struct tracer_options options = {
        .width = settings->size[0],
        .height = settings->size[1],
        .samples = (uint32_t)settings->samples,
        .seed = (uint32_t)settings->seed,
        .camera = {.has_eye = settings_given(settings, "eye"),
                   .has_look_at = settings_given(settings, "look-at"),
                   .has_up = settings_given(settings, "up"),
                   .fov = settings->fov,
                   .orthographic = settings_given(settings, "ortho"),
                   .ortho_height = settings->ortho},
        .shading = (enum shading)settings->shading,
        .ao_rays = (uint32_t)settings->ao_rays,
        .ao_distance = settings->ao_distance,
    };
    memcpy(options.camera.eye, settings->eye, sizeof settings->eye);
    memcpy(options.camera.look_at, settings->look_at, sizeof settings->look_at);
    memcpy(options.camera.up, settings->up, sizeof settings->up);
    return options;
}

static double estimate_core_ms(const char *input, const struct tracer_options *options)
{
    struct stat file;
    const double bytes = stat(input, &file) == 0 ? (double)file.st_size : 0;
    return bytes / BYTES_PER_MS + tracer_ray_estimate(options) / RAYS_PER_MS;
}

static orbray_status read_spheres(struct job *job, const char *input, struct sphere_set *set)
{
    struct reading reading = {job->observer, &job->opener};
    const struct particle_options options = reading_options(job->settings, &reading);
    const double start_ms = clock_ms();
    const orbray_status status = particles_read(input, &options, set);
    job->times.read_ms = clock_ms() - start_ms;
    TRY(opener_wait(&job->opener));
    return status;
}

static orbray_status trace(struct job *job, struct sphere_set *set, const struct tracer_options *options)
{
    struct scene *scene;
    struct scene_times times;
    TRY(scene_create(job->opener.device, set, camera_focus(&options->camera), &times, &scene));
    job->times.upload_ms = times.upload_ms;
    job->times.build_ms = times.build_ms;
    struct tracer *tracer = NULL;
    orbray_status status = tracer_create(scene, options, &tracer);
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

orbray_status orbray_render(const char *particle_file, const orbray_settings *settings, const orbray_observer *observer)
{
    TRY(settings_check_use(settings, ORBRAY_FOR_RENDER, "render"));
    char name[PATH_MAX];
    name_picture(particle_file, name, sizeof name);
    const struct subject subject = {particle_file, name, tracer_channels, TRACER_CHANNEL_COUNT};
    const struct tracer_options options = tracer_options_from(settings);
    struct sphere_set set = {0};
    struct job *job;
    orbray_status status = job_create(settings, observer, &subject, estimate_core_ms(particle_file, &options), &job);
    if (status == ORBRAY_OK)
        status = read_spheres(job, particle_file, &set);
    if (status == ORBRAY_OK)
        status = trace(job, &set, &options);
    sphere_set_release(&set);
    job_destroy(job);
    return status;
}

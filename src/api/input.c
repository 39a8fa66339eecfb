#include "api/input.h"

#include "api/observer.h"
#include "api/scene_settings.h"
#include "base/error.h"
#include "kernel/trace/shape.h"

#include <strings.h>

static bool is_scene(const char *path, const char *format)
{
    if (strcasecmp(format, "auto") == 0)
        return scene_file_recognises(path);
    return strcasecmp(format, "scene") == 0 || strcasecmp(format, "json") == 0;
}

orbray_status input_open(const char *path, const orbray_settings *flags, struct input *out)
{
    *out = (struct input){.path = path, .flags = flags, .settings = flags, .files = {path}};
    size_t count = 1;
    if (is_scene(path, flags->format)) {
        TRY(scene_file_open(path, &out->scene));
        TRY(orbray_settings_create(&out->scene_settings));
        TRY(scene_settings_read(out->scene, out->scene_settings));
        TRY(settings_combine(out->scene_settings, flags, &out->combined));
        out->settings = out->combined;
        for (size_t i = 0; i < out->scene->entry_count; i++)
            out->files[count++] = out->scene->entries[i].path;
    }
    out->files[count] = out->settings->environment;
    return ORBRAY_OK;
}

void input_close(struct input *input)
{
    scene_file_close(input->scene);
    orbray_settings_destroy(input->scene_settings);
    orbray_settings_destroy(input->combined);
}

/* A flag comes first, then the entry, then the top of the scene. */
static struct particle_options options_for(const struct input *input, const struct particle_entry *entry,
                                           struct particle_options options)
{
    /* The flag has named the scene's own format. */
    options.format = entry->options.format ? entry->options.format : input->scene_settings->format;
    if (entry->has_frame && !settings_given(input->flags, "frame"))
        options.frame = entry->options.frame;
    if (entry->options.radius > 0 && !settings_given(input->flags, "radius"))
        options.radius = entry->options.radius;
    if ((entry->options.color_by || entry->has_color) && !settings_given(input->flags, "color-by"))
        options.color_by = entry->options.color_by;
    return options;
}

orbray_status input_read(struct input *input, struct reading *reading, struct description *out)
{
    const struct particle_options options = reading_options(input->settings, reading);
    struct scene_file *scene = input->scene;
    *out = (struct description){0};
    if (!scene)
        return particles_read(input->path, &options, &out->particles);
    TRY(scene_file_read_shapes(scene, &options));
    for (size_t i = 0; i < scene->entry_count; i++) {
        const struct particle_options own = options_for(input, &scene->entries[i], options);
        TRY(scene_file_read_particles(scene, i, &own));
    }
    *out = scene->description;
    scene->description = (struct description){0};
    if (out->particles.count + out->shape_count == 0 && out->ground.kind == GROUND_NONE &&
        !input->settings->environment)
        observer_notify(&reading->observer, ORBRAY_EVENT_WARNING, "the scene has no shapes and no particles");
    return ORBRAY_OK;
}

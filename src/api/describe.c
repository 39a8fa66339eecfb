/* The calls that answer a question: the version, the devices, and what a file holds. */
#include "api/json.h"
#include "api/observer.h"
#include "api/reading.h"
#include "api/settings.h"
#include "base/error.h"
#include "device/device.h"

const char *orbray_version(void)
{
    return ORBRAY_VERSION;
}

static json_t *describe_device(const struct device_entry *entry)
{
    const struct device_traits *traits = &entry->traits;
    if (entry->problem[0])
        return json_pack("{ss so sb so}", "id", traits->id, "name", json_foreign_text(traits->name), "usable", false,
                         "problem", json_foreign_text(entry->problem));
    return json_pack("{ss so sb sI sb sb}", "id", traits->id, "name", json_foreign_text(traits->name), "usable", true,
                     "memory_bytes", (json_int_t)traits->memory, "gpu", traits->gpu, "doubles", traits->doubles);
}

orbray_status orbray_devices(char **json)
{
    struct device_entry entries[DEVICE_MAX_ENTRIES];
    const size_t count = device_list(entries);
    json_t *devices = json_array();
    for (size_t i = 0; i < count; i++)
        json_put(&devices, NULL, describe_device(&entries[i]));
    return json_finish(devices, json);
}

static json_t *describe_particles(const struct particle_info *info)
{
    json_t *columns = json_array(), *species = json_array();
    for (size_t i = 0; i < info->column_count; i++)
        json_put(&columns, NULL, json_foreign_text(info->columns[i]));
    for (size_t i = 0; i < info->species_count; i++)
        json_put(&species, NULL,
                 json_pack("{so sI}", "name", json_foreign_text(info->species[i].name), "particles",
                           (json_int_t)info->species[i].count));
    return json_pack("{ss sI sI s[fff] s[fff] so so}", "format", info->format, "frames", (json_int_t)info->frames,
                     "particles", (json_int_t)info->particles, "min", info->min[0], info->min[1], info->min[2], "max",
                     info->max[0], info->max[1], info->max[2], "columns", columns, "species", species);
}

orbray_status orbray_info(const char *particle_file, const orbray_settings *settings, const orbray_observer *observer,
                          char **json)
{
    *json = NULL;
    TRY(settings_check_use(settings, ORBRAY_FOR_INFO, "info"));
    struct reading reading = {0};
    TRY(observer_copy(observer, &reading.observer));
    const struct particle_options options = reading_options(settings, &reading);
    struct particle_info info;
    TRY(particles_describe(particle_file, &options, &info));
    const orbray_status status = json_finish(describe_particles(&info), json);
    particle_info_release(&info);
    return status;
}

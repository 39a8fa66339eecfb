#include "cli/answers.h"

#include "cli/console.h"

#include <string.h>

#define MAX_SPECIES_SHOWN 30

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static long long whole_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void print_species(const json_t *species)
{
    const size_t count = json_array_size(species);
    if (count == 0)
        return;
    fputs("species    ", stdout);
    for (size_t i = 0; i < count && i < MAX_SPECIES_SHOWN; i++) {
        fputs(i ? ", " : "", stdout);
        console_put(stdout, text_of(json_array_get(species, i), "name"));
        printf(" (%lld)", whole_of(json_array_get(species, i), "particles"));
    }
    if (count > MAX_SPECIES_SHOWN)
        printf(" and %zu more", count - MAX_SPECIES_SHOWN);
    putchar('\n');
}

static void print_particles(const json_t *info)
{
    printf("format     %s\nframes     %lld\nparticles  %lld\n", text_of(info, "format"), whole_of(info, "frames"),
           whole_of(info, "particles"));
    const json_t *min = json_object_get(info, "min"), *max = json_object_get(info, "max");
    for (size_t axis = 0; axis < 3; axis++)
        printf("%c          %.8g to %.8g\n", "xyz"[axis], json_number_value(json_array_get(min, axis)),
               json_number_value(json_array_get(max, axis)));
    const json_t *columns = json_object_get(info, "columns");
    fputs("columns   ", stdout);
    for (size_t i = 0; i < json_array_size(columns); i++) {
        putchar(' ');
        console_put(stdout, json_string_value(json_array_get(columns, i)));
    }
    putchar('\n');
    print_species(json_object_get(info, "species"));
}

/* A line for each text or whole number. */
static void print_members(json_t *object, int width, const char *prefix)
{
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member)) {
        const json_t *value = json_object_iter_value(member);
        if (!json_is_string(value) && !json_is_integer(value))
            continue;
        char name[64];
        snprintf(name, sizeof name, "%s%-*s ", prefix, width, json_object_iter_key(member));
        console_put(stdout, name);
        if (json_is_string(value))
            console_put(stdout, json_string_value(value));
        else
            printf("%lld", json_integer_value(value));
        putchar('\n');
    }
}

void answers_print_info(json_t *info)
{
    const char *format = text_of(info, "format");
    if (strcmp(format, "png") != 0 && strcmp(format, "scene") != 0) {
        print_particles(info);
        return;
    }
    print_members(info, 10, "");
    const json_t *size = json_object_get(info, "size");
    if (size)
        printf("size       %lldx%lld\n", json_integer_value(json_array_get(size, 0)),
               json_integer_value(json_array_get(size, 1)));
    if (json_object_get(info, "scene"))
        puts("scene      carried whole; --json prints it");
    json_t *settings = json_object_get(info, "settings");
    puts(json_object_size(settings) ? "settings" : "settings   the defaults");
    print_members(settings, 0, "  --");
}

void answers_print_devices(json_t *devices)
{
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        const char *name = text_of(device, "name"), *problem = text_of(device, "problem");
        printf("%-10s %s%s", text_of(device, "id"), name, *name ? ", " : "");
        if (problem)
            printf("unusable: %s\n", problem);
        else
            printf("%.1f GB\n", (double)whole_of(device, "memory_bytes") * 1e-9);
    }
}

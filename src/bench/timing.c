#include "bench/workload.h"

#include "base/error.h"

#include <stdlib.h>

static int compare_doubles(const void *a, const void *b)
{
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_median(double *values, unsigned count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

orbray_status bench_time_film(struct device *device, struct film *film, unsigned runs, double *milliseconds)
{
    double times[1 + BENCH_MAX_RUNS];
    for (unsigned run = 0; run <= runs; run++) {
        TRY(device_start_timer(device));
        TRY(film_accumulate(film, 0, NULL));
        TRY(device_stop_timer(device, &times[run]));
    }
    *milliseconds = bench_median(times + 1, runs);
    return ORBRAY_OK;
}

orbray_status bench_take_picture(struct device *device, const struct film_source *source, unsigned runs,
                                 json_t *figures, float (**pixels)[4])
{
    if (!(*pixels = malloc((size_t)source->width * source->height * sizeof **pixels)))
        return error_set(ORBRAY_ERROR_MEMORY, "not enough memory for the picture");
    struct film *film;
    TRY(film_create(device, source, &(struct film_options){.background.transparent = true, .floats = true}, &film));
    double frame_ms = 0;
    orbray_status status = runs ? bench_time_film(device, film, runs, &frame_ms) : film_accumulate(film, 0, NULL);
    if (runs)
        json_object_set_new(figures, "frame_ms", json_real(frame_ms));
    if (status == ORBRAY_OK)
        status = film_develop(film, (uint8_t *)*pixels);
    film_destroy(film);
    return status;
}

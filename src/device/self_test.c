#include "device/self_test.h"

#include "base/error.h"
#include "kernel/film/kernels.h"

/* More than one work-group, and not a whole number of them. */
#define ITEMS 300

/* The kernel adds the values to themselves, but for the last, which is past the launch's end. */
static orbray_status check_sums(struct device *device, struct buffer *buffers[2])
{
    float values[ITEMS + 1][4];
    for (int i = 0; i < 4 * (ITEMS + 1); i++)
        values[i / 4][i % 4] = (float)i + 0.25f;
    for (int i = 0; i < 2; i++)
        TRY(device_copy(device, values, sizeof values, "a self-test", &buffers[i]));
    const struct carry_params params = {.add = 1, .keep = 1};
    TRY(device_launch(device, LAUNCH(film_carry, ITEMS, &params, buffers[0], buffers[1])));
    TRY(device_download(device, values, buffers[1], 0, sizeof values));
    for (int i = 0; i < 4 * (ITEMS + 1); i++)
        if (values[i / 4][i % 4] != ((float)i + 0.25f) * (i / 4 < ITEMS ? 2.0f : 1.0f))
            return error_set(ORBRAY_ERROR_DEVICE, "%s failed its self-test: a kernel gave wrong sums",
                             device->traits.id);
    return ORBRAY_OK;
}

orbray_status device_self_test(struct device *device)
{
    struct buffer *buffers[2] = {0};
    const orbray_status status = check_sums(device, buffers);
    device_release(device, &buffers[0]);
    device_release(device, &buffers[1]);
    return status;
}

/* Stands for the CUDA back end in a build without it, so that users are told why. */
#include "base/error.h"
#include "device/backend.h"

#include <stdio.h>

static const char problem[] = "this build has no CUDA kernels (build it with nvcc on the PATH)";

static size_t absent_list(struct device_entry *entries, size_t capacity)
{
    (void)capacity;
    snprintf(entries->traits.id, sizeof entries->traits.id, "cuda");
    snprintf(entries->problem, sizeof entries->problem, "%s", problem);
    return 1;
}

static orbray_status absent_open(const char *which, unsigned threads, struct device **out)
{
    (void)threads;
    (void)out;
    int index;
    TRY(backend_parse_index("cuda", which, &index));
    return error_set(ORBRAY_ERROR_DEVICE, "cuda is unusable: %s", problem);
}

const struct device_backend cuda_backend = {.name = "cuda", .list = absent_list, .open = absent_open};

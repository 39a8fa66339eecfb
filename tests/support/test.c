#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_DEVICES "cpu,cuda,opencl"

static struct device *current_device;

struct device *test_device(void **state)
{
    (void)state;
    if (!current_device)
        skip();
    return current_device;
}

static int run_on(const char *id, bool required, const struct CMUnitTest *tests, size_t count)
{
    const bool present = device_open(id, 0, &current_device) == ORBRAY_OK;
    printf("On %s: %s\n", id, present ? current_device->traits.name : orbray_last_error());
    fflush(stdout);
    const int failures = (!present && required) + _cmocka_run_group_tests(id, tests, count, NULL, NULL);
    device_close(current_device);
    return failures;
}

int run_on_every_device(const struct CMUnitTest *tests, size_t count)
{
    const char *required = getenv("ORBRAY_TEST_DEVICES");
    char ids[256];
    snprintf(ids, sizeof ids, "%s", required ? required : USUAL_DEVICES);
    int failures = 0;
    char *rest = ids;
    for (const char *id = strsep(&rest, ","); id; id = strsep(&rest, ",")) {
        const bool is_cpu = strcmp(id, "cpu") == 0;
        failures += run_on(is_cpu ? "cpu:baseline" : id, is_cpu || required, tests, count);
        if (is_cpu)
            failures += run_on("cpu:avx2", false, tests, count) + run_on("cpu:avx512", false, tests, count);
    }
    return failures;
}

double test_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    const uint64_t mixed = (*state ^ *state >> 29) * 0xbf58476d1ce4e5b9u;
    return (double)(mixed >> 11) * 0x1p-53;
}

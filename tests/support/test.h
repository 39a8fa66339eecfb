/* What every C test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/util.h"
#include "device/device.h"

#define assert_ok(call)                                     \
    do {                                                    \
        if ((call) != ORBRAY_OK)                            \
            fail_msg("%s: %s", #call, orbray_last_error()); \
    } while (0)

/* Runs `tests` once on each kind of device, and returns the number of failures. ORBRAY_TEST_DEVICES, a list of ids with
 * commas between, replaces the usual ones; a device named there must be present. `cpu` is each of its instruction sets.
 */
int run_on_every_device(const struct CMUnitTest *tests, size_t count);

/* The device that such a test runs on. Skips the test if this machine lacks it. */
struct device *test_device(void **state);

/* A seeded stream of numbers in [0, 1). */
double test_random(uint64_t *state);

#include "api/opener.h"

#include "base/clock.h"
#include "base/pool.h"
#include "base/util.h"

#include <stdio.h>
#include <strings.h>

/* What a GPU costs before it does any work. OpenCL loads every driver, and may have to compile. */
#define CUDA_START_MS 300
#define OPENCL_START_MS 1500

/* The first GPU that opens. An OpenCL device that is a CPU is slower than our own CPU code. */
static bool open_any_gpu(struct opener *opener)
{
    struct device_entry entries[DEVICE_MAX_ENTRIES];
    const size_t count = device_list(entries);
    for (size_t i = 0; i < count; i++)
        if (!entries[i].problem[0] && entries[i].traits.gpu &&
            device_open(entries[i].traits.id, opener->threads, &opener->device) == ORBRAY_OK)
            return true;
    return false;
}

static orbray_status open_device(struct opener *opener)
{
    if (strcasecmp(opener->id, "auto") != 0)
        return device_open(opener->id, opener->threads, &opener->device);
    if (opener->cpu_ms > CUDA_START_MS && device_open("cuda", opener->threads, &opener->device) == ORBRAY_OK)
        return ORBRAY_OK;
    if (opener->cpu_ms > OPENCL_START_MS && open_any_gpu(opener))
        return ORBRAY_OK;
    return device_open("cpu", opener->threads, &opener->device);
}

static void *run(void *argument)
{
    struct opener *opener = argument;
    const double start_ms = clock_ms();
    const orbray_status status = open_device(opener);
    snprintf(opener->message, sizeof opener->message, "%s", orbray_last_error());
    opener->open_ms = clock_ms() - start_ms;
    opener->status = status;
    return NULL;
}

void opener_start(struct opener *opener, const char *id, unsigned threads, double core_ms)
{
    const unsigned cores = pool_default_size();
    *opener =
        (struct opener){.id = id, .threads = threads, .cpu_ms = core_ms / (threads ? MIN(threads, cores) : cores)};
    opener->running = pthread_create(&opener->thread, NULL, run, opener) == 0;
    if (!opener->running)
        run(opener);
}

static void join(struct opener *opener)
{
    if (opener->running)
        pthread_join(opener->thread, NULL);
    opener->running = false;
}

orbray_status opener_wait(struct opener *opener)
{
    join(opener);
    const orbray_status status = opener->status;
    return status == ORBRAY_OK ? ORBRAY_OK : error_set(status, "--device: %s", opener->message);
}

void opener_close(struct opener *opener)
{
    join(opener);
    device_close(opener->device);
}

#include "api/opener.h"

#include "api/observer.h"
#include "base/clock.h"
#include "base/pool.h"
#include "base/util.h"

#include <stdio.h>
#include <strings.h>

/* What a GPU costs before it does any work. OpenCL loads every driver, and may have to compile. */
#define CUDA_START_MS 300
#define OPENCL_START_MS 1500

/* The first GPU that opens, from the one whose turn it is. An OpenCL device that is a CPU is slower than our own CPU
 * code. `backend` is NULL for any. */
static bool open_gpu(struct opener *opener, const char *backend)
{
    struct device_entry entries[DEVICE_MAX_ENTRIES];
    const char *ids[DEVICE_MAX_ENTRIES];
    const size_t listed = device_list(backend, entries);
    size_t count = 0;
    for (size_t i = 0; i < listed; i++)
        if (!entries[i].problem[0] && entries[i].traits.gpu)
            ids[count++] = entries[i].traits.id;
    for (size_t i = 0; i < count; i++)
        if (device_open(ids[(opener->turn + i) % count], opener->threads, &opener->device) == ORBRAY_OK)
            return true;
    return false;
}

static orbray_status open_device(struct opener *opener)
{
    if (strcasecmp(opener->id, "auto") != 0)
        return opener->turn > 0 && open_gpu(opener, opener->id)
                   ? ORBRAY_OK
                   : device_open(opener->id, opener->threads, &opener->device);
    if ((opener->cpu_ms > CUDA_START_MS && open_gpu(opener, "cuda")) ||
        (opener->cpu_ms > OPENCL_START_MS && open_gpu(opener, NULL)))
        return ORBRAY_OK;
    return device_open("cpu", opener->threads, &opener->device);
}

static orbray_status run(void *context)
{
    struct opener *opener = context;
    const double start_ms = clock_ms();
    const orbray_status status = open_device(opener);
    opener->open_ms = clock_ms() - start_ms;
    return status;
}

void opener_start(struct opener *opener, const char *id, unsigned threads, unsigned turn, double core_ms)
{
    const unsigned cores = pool_default_size();
    *opener = (struct opener){
        .id = id, .threads = threads, .turn = turn, .cpu_ms = core_ms / (threads ? MIN(threads, cores) : cores)};
    task_start(&opener->task, run, opener);
}

orbray_status opener_wait(struct opener *opener)
{
    const orbray_status status = task_wait(&opener->task);
    return status == ORBRAY_OK ? ORBRAY_OK : error_set(status, "--device: %s", orbray_last_error());
}

bool opener_gives_way(struct opener *opener, const char *asked, orbray_status status, const orbray_observer *observer)
{
    task_abandon(&opener->task);
    const struct device *device = opener->device;
    if (status != ORBRAY_ERROR_MEMORY || !device || !device->traits.gpu || !device->ran_out ||
        strcasecmp(asked, "auto") != 0)
        return false;
    char message[ERROR_MESSAGE_SIZE];
    snprintf(message, sizeof message, "the scene does not fit %s, so the CPU draws it (%s)", device->traits.id,
             orbray_last_error());
    observer_notify(observer, ORBRAY_EVENT_WARNING, message);
    return true;
}

void opener_close(struct opener *opener)
{
    task_abandon(&opener->task);
    device_close(opener->device);
}

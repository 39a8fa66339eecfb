/* Chooses a device and opens it on another thread, since a GPU takes as long to open as a large file to read. */
#pragma once

#include "base/error.h"
#include "device/device.h"

#include <pthread.h>
#include <stdatomic.h>

struct opener {
    const char *id;
    unsigned threads;
    double cpu_ms;

    pthread_t thread;
    bool running;
    _Atomic orbray_status status; /* Turns from ORBRAY_OK as soon as opening has failed. */
    char message[ERROR_MESSAGE_SIZE];
    struct device *device;
    double open_ms;
};

/* `id` is kept. If it is "auto", `core_ms`, the time that the whole job would take on one CPU core, decides. */
void opener_start(struct opener *opener, const char *id, unsigned threads, double core_ms);

/* Waits for opener->device. */
orbray_status opener_wait(struct opener *opener);

/* Closes the device. Accepts a zeroed opener. */
void opener_close(struct opener *opener);

/* Chooses a device and opens it on another thread, since a GPU takes as long to open as a large file to read. */
#pragma once

#include "base/task.h"
#include "device/device.h"

/* For choosing a device before it is known how many pictures there will be. */
#define OPENER_GUESSED_FRAMES 100

struct opener {
    const char *id;
    unsigned threads, turn;
    double cpu_ms;

    struct task task;
    struct device *device;
    double open_ms;
};

/* `id` is kept. If it is "auto", `core_ms`, the time that the whole job would take on one CPU core, decides. Processes
 * on one machine each have another `turn`, and so another GPU unless the id has a number. */
void opener_start(struct opener *opener, const char *id, unsigned threads, unsigned turn, double core_ms);

/* Waits for opener->device. */
orbray_status opener_wait(struct opener *opener);

/* Whether the device was `asked` for as "auto", and is a GPU whose memory that failure has shown to be too small. If
 * so, it warns that the CPU will be used, which a `core_ms` of 0 brings about. */
bool opener_gives_way(struct opener *opener, const char *asked, orbray_status status, const orbray_observer *observer);

/* Closes the device. Accepts a zeroed opener. */
void opener_close(struct opener *opener);

/* What a file held when it was first read, so that a reader can tell a file that has grown, as that of a running
 * simulation does, from one that was cut or rewritten. */
#pragma once

#include <orbray/orbray.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* It has no pointers. Zeroed, none is taken yet. */
struct file_stamp {
    struct file_facts {
        uint64_t size;
        int64_t time;    /* Of the last write, in nanoseconds. */
        uint32_t blocks; /* A bit for each of the sampled blocks that the digest covers. */
        uint32_t digest;
    } held;
    atomic_bool is_busy;
};

/* Takes the stamp if there is none. Otherwise the file must still start with what it held, and the stamp is renewed.
 * A pipe, or a file that is gone, passes. Threads may share a stamp; `copy`, unless NULL, gets it as it then is. */
orbray_status file_stamp_check(struct file_stamp *stamp, const char *path, struct file_stamp *copy);

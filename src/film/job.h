/* Work on a tile in batches, between which progress is told and the work can be cancelled. */
#pragma once

#include "film/parts.h"

struct job {
    const struct film_control *control;
    double work, work_done, batch_work;
};

/* `context` is the job. Fails if the caller cancels. */
orbray_status job_report(const void *context, double share_of_batch);

/* Lets the source report within a batch. */
void job_share_poll(const struct film *film, const struct job *job);

/* Waits for a batch that was begun at `start_ms`. */
orbray_status job_finish_batch(struct film *film, struct job *job, double start_ms);

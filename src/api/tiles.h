/* Takes a job's picture and raw arrays from the film to their files a tile at a time, so that memory stays bounded. */
#pragma once

#include "api/job.h"

/* Leaves the files closed but not committed. After ORBRAY_CANCELLED the picture's file is whole, with the background
 * where nothing was sampled. */
orbray_status tiles_write(struct job *job, const struct film_source *source);

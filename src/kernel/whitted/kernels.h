#ifndef KERNEL_WHITTED_KERNELS_H
#define KERNEL_WHITTED_KERNELS_H

#define TRACE_MIXED 1
#define JOURNEY_KERNEL whitted_journeys

#include "kernel/whitted/journey.h"

/* It calls the steps above. */
#include "kernel/light/drive.h"

#endif

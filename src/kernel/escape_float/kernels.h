#ifndef KERNEL_ESCAPE_FLOAT_KERNELS_H
#define KERNEL_ESCAPE_FLOAT_KERNELS_H

#define ESCAPE_KERNEL escape_float
#define ESCAPE_SLOPE_KERNEL escape_float_slope
#define CEILING_KERNEL ceiling_float

#include "kernel/escape/ceiling.h"
#include "kernel/escape/number_plain.h"
#include "kernel/escape/worker.h"

#endif

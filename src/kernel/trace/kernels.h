#ifndef KERNEL_TRACE_KERNELS_H
#define KERNEL_TRACE_KERNELS_H

#include "kernel/compat.h"

#endif

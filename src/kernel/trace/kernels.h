#ifndef KERNEL_TRACE_KERNELS_H
#define KERNEL_TRACE_KERNELS_H

#include "kernel/trace/primary.h"
#include "kernel/trace/secondary.h"
#include "kernel/trace/shade.h"

#endif

#ifndef KERNEL_BUILD_KERNELS_H
#define KERNEL_BUILD_KERNELS_H

#include "kernel/build/scan.h"

#endif

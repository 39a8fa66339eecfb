#ifndef KERNEL_BUILD_KERNELS_H
#define KERNEL_BUILD_KERNELS_H

#include "kernel/build/grid.h"
#include "kernel/build/references.h"
#include "kernel/build/scan.h"
#include "kernel/build/sort.h"
#include "kernel/build/survey.h"
#include "kernel/build/tree.h"

#endif

#ifndef KERNEL_FILM_KERNELS_H
#define KERNEL_FILM_KERNELS_H

#include "kernel/compat.h"

#endif

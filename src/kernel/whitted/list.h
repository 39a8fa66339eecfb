#ifndef KERNEL_WHITTED_LIST_H
#define KERNEL_WHITTED_LIST_H

#define whitted_KERNELS(K_ENTRY) K_ENTRY(whitted_journeys, light_params, 15, 64)

#endif

#ifndef KERNEL_WHITTED_LIST_H
#define KERNEL_WHITTED_LIST_H

#define whitted_KERNELS(K_ENTRY)                    \
    K_ENTRY(whitted_journeys, light_params, 16, 64) \
    K_ENTRY(whitted_few_shapes, light_params, 16, 64)

#endif

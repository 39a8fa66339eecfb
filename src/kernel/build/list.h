#ifndef KERNEL_BUILD_LIST_H
#define KERNEL_BUILD_LIST_H

#define build_KERNELS(K_ENTRY)             \
    K_ENTRY(scan_sum, scan_params, 2, 128) \
    K_ENTRY(scan_spread, scan_params, 2, 128)

#endif

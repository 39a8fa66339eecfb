#ifndef KERNEL_TRACE_MIXED_LIST_H
#define KERNEL_TRACE_MIXED_LIST_H

#define trace_mixed_KERNELS(K_ENTRY)                       \
    K_ENTRY(mixed_primary, trace_params, 9, 64)            \
    K_ENTRY(mixed_secondary, trace_params, 9, 64)          \
    K_ENTRY(mixed_secondary_in_warps, trace_params, 9, 64) \
    K_ENTRY(mixed_shade, trace_params, 8, 256)             \
    K_ENTRY(mixed_channel, trace_params, 10, 256)

#endif

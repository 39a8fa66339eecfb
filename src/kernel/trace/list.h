#ifndef KERNEL_TRACE_LIST_H
#define KERNEL_TRACE_LIST_H

#define trace_KERNELS(K_ENTRY)                             \
    K_ENTRY(trace_primary, trace_params, 9, 64)            \
    K_ENTRY(trace_secondary, trace_params, 9, 64)          \
    K_ENTRY(trace_secondary_in_warps, trace_params, 9, 64) \
    K_ENTRY(trace_shade, trace_params, 8, 256)             \
    K_ENTRY(trace_channel, trace_params, 10, 256)

#endif

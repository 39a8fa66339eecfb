/* OpenCL entry points. cmake/OpenCl.cmake puts each module's kernels.h before this text, and defines KERNEL_MODULE. */
#include "kernel/list.h"

#define BUFFER_PARAMETER(i) __global void *restrict buffer##i
#define BUFFER_NAME(i) buffer##i

#define DEFINE_ENTRY(name, params, buffers, block)                                               \
    __kernel __attribute__((reqd_work_group_size(block, 1, 1))) void entry_##name(               \
        const struct params p, k_uint first, k_uint end, K_BUFFERS_##buffers(BUFFER_PARAMETER))  \
    {                                                                                            \
        const k_uint item = first + (k_uint)get_group_id(0) * (block) + (k_uint)get_local_id(0); \
        if (item < end)                                                                          \
            name(&p, item, K_BUFFERS_##buffers(BUFFER_NAME));                                    \
    }
KERNELS_OF(KERNEL_MODULE)(DEFINE_ENTRY)

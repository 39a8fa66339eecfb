#ifndef KERNEL_TRACE_LIST_H
#define KERNEL_TRACE_LIST_H

#define trace_KERNELS(K_ENTRY)

#endif

/* NVIDIA's driver, loaded at run time so that one binary runs with or without it. */
#pragma once

#include <cuda.h>

/* cuda.h maps some of these names to versioned ones, here and at every call. */
#define CUDA_DRIVER_FUNCTIONS(F) \
    F(cuInit)                    \
    F(cuDriverGetVersion)        \
    F(cuGetErrorString)          \
    F(cuDeviceGetCount)          \
    F(cuDeviceGet)               \
    F(cuDeviceGetName)           \
    F(cuDeviceGetAttribute)      \
    F(cuDeviceTotalMem)          \
    F(cuDevicePrimaryCtxRetain)  \
    F(cuCtxSetCurrent)           \
    F(cuCtxSynchronize)          \
    F(cuPointerGetAttribute)     \
    F(cuModuleLoadData)          \
    F(cuModuleUnload)            \
    F(cuModuleGetFunction)       \
    F(cuLaunchKernel)            \
    F(cuStreamCreate)            \
    F(cuStreamDestroy)           \
    F(cuStreamSynchronize)       \
    F(cuEventCreate)             \
    F(cuEventDestroy)            \
    F(cuEventRecord)             \
    F(cuEventElapsedTime)        \
    F(cuMemGetInfo)              \
    F(cuMemAlloc)                \
    F(cuMemFree)                 \
    F(cuMemAllocHost)            \
    F(cuMemFreeHost)             \
    F(cuMemsetD8Async)           \
    F(cuMemcpyHtoDAsync)         \
    F(cuMemcpyDtoHAsync)         \
    F(cuMemPoolCreate)           \
    F(cuMemPoolDestroy)          \
    F(cuMemPoolSetAttribute)     \
    F(cuMemAllocFromPoolAsync)   \
    F(cuMemFreeAsync)

#define CUDA_DRIVER_MEMBER(name) __typeof__(name) *(name);

struct cuda_driver {
    char problem[200]; /* Why there is no usable driver or GPU; empty if there is. */
    int device_count;
    CUDA_DRIVER_FUNCTIONS(CUDA_DRIVER_MEMBER)
};

/* Loads and starts the driver on the first call. */
const struct cuda_driver *cuda_driver(void);
const char *cuda_describe(CUresult result);

/* OpenCL's ICD loader, opened at run time so that the binary starts without it. Only calls of OpenCL 1.2 are used. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <orbray/orbray.h>

#define OPENCL_FUNCTIONS(FUNCTION)    \
    FUNCTION(BuildProgram)            \
    FUNCTION(CreateBuffer)            \
    FUNCTION(CreateCommandQueue)      \
    FUNCTION(CreateContext)           \
    FUNCTION(CreateKernel)            \
    FUNCTION(CreateProgramWithBinary) \
    FUNCTION(CreateProgramWithSource) \
    FUNCTION(EnqueueFillBuffer)       \
    FUNCTION(EnqueueNDRangeKernel)    \
    FUNCTION(EnqueueReadBuffer)       \
    FUNCTION(EnqueueWriteBuffer)      \
    FUNCTION(Finish)                  \
    FUNCTION(Flush)                   \
    FUNCTION(GetDeviceIDs)            \
    FUNCTION(GetDeviceInfo)           \
    FUNCTION(GetEventProfilingInfo)   \
    FUNCTION(GetKernelWorkGroupInfo)  \
    FUNCTION(GetPlatformIDs)          \
    FUNCTION(GetPlatformInfo)         \
    FUNCTION(GetProgramBuildInfo)     \
    FUNCTION(GetProgramInfo)          \
    FUNCTION(ReleaseCommandQueue)     \
    FUNCTION(ReleaseContext)          \
    FUNCTION(ReleaseEvent)            \
    FUNCTION(ReleaseKernel)           \
    FUNCTION(ReleaseMemObject)        \
    FUNCTION(ReleaseProgram)          \
    FUNCTION(SetKernelArg)

#define OPENCL_POINTER(name) __typeof__(cl##name) *name;
struct opencl_functions {
    OPENCL_FUNCTIONS(OPENCL_POINTER)
};

/* cl.Finish is clFinish, once opencl_load() has succeeded. */
extern struct opencl_functions cl;

/* Loads once, whichever threads call it. Returns NULL, or why OpenCL cannot be used. */
const char *opencl_load(void);

/* Turns a call's result into a status and a message. `action` completes "OpenCL failed to". */
orbray_status opencl_check(cl_int code, const char *action);

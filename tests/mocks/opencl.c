/* An OpenCL loader that offers made-up GPUs, and runs their kernels on the first device of the real one, MOCK_LOADER.
 *
 * MOCK_GPUS describes them, with commas between. Each is its number of compute units, and any of these words:
 *   integrated   shares the host's memory
 *   unavailable  is listed as that
 *   closed       gives no context
 *   broken       compiles nothing
 *   fussy        compiles the film's module and no other
 *   wrong        runs no kernel, and says nothing
 *   cramped      lets no kernel have over CRAMPED_GROUP items in a work-group, whatever the device allows */
#include "device/opencl/driver.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_GPUS 8
#define CRAMPED_GROUP 48

static struct opencl_functions real, offered;
static cl_device_id real_device;
static char descriptions[512];
static char *gpus[MOST_GPUS]; /* A description's address is its device's handle. */
static cl_uint gpu_count;
static const char *opened = ""; /* orbray has one context at a time. */
static bool is_film;

static cl_int answer(const void *value, size_t size, void *out)
{
    memcpy(out, value, size);
    return CL_SUCCESS;
}

static cl_int get_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    const cl_int code = real.GetPlatformIDs(capacity, platforms, count);
    *count = 1;
    return code;
}

/* NVIDIA's own name would make orbray compile for warps. */
static cl_int get_platform_info(cl_platform_id platform, cl_platform_info what, size_t size, void *out, size_t *length)
{
    return what == CL_PLATFORM_NAME ? answer("Mock", sizeof "Mock", out)
                                    : real.GetPlatformInfo(platform, what, size, out, length);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                          cl_uint *count)
{
    for (*count = 0; *count < gpu_count && *count < capacity; ++*count)
        devices[*count] = (cl_device_id)gpus[*count];
    return real.GetDeviceIDs(platform, type, 1, &real_device, NULL);
}

static cl_int get_device_info(cl_device_id device, cl_device_info what, size_t size, void *out, size_t *length)
{
    const char *gpu = (const char *)device;
    switch (what) {
    case CL_DEVICE_TYPE:
        return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), out);
    case CL_DEVICE_NAME:
        return answer(gpu, strlen(gpu) + 1, out);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer(&(cl_uint){(cl_uint)strtoul(gpu, NULL, 10)}, sizeof(cl_uint), out);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return answer(&(cl_bool){strstr(gpu, "integrated") != NULL}, sizeof(cl_bool), out);
    case CL_DEVICE_AVAILABLE:
        return answer(&(cl_bool){!strstr(gpu, "unavailable")}, sizeof(cl_bool), out);
    default:
        return real.GetDeviceInfo(real_device, what, size, out, length);
    }
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *user, cl_int *code)
{
    opened = (const char *)*devices;
    *code = CL_OUT_OF_RESOURCES;
    return strstr(opened, "closed") ? NULL : real.CreateContext(properties, count, &real_device, notify, user, code);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                     cl_int *code)
{
    (void)device;
    return real.CreateCommandQueue(context, real_device, properties, code);
}

static cl_program create_program(cl_context context, cl_uint count, const char **sources, const size_t *lengths,
                                 cl_int *code)
{
    is_film = strstr(*sources, "#define KERNEL_MODULE film\n");
    return real.CreateProgramWithSource(context, count, sources, lengths, code);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *user)
{
    (void)devices;
    if (strstr(opened, "broken") || (strstr(opened, "fussy") && !is_film))
        return CL_BUILD_PROGRAM_FAILURE;
    return real.BuildProgram(program, count, &real_device, options, notify, user);
}

static cl_int get_log(cl_program program, cl_device_id device, cl_program_build_info what, size_t size, void *out,
                      size_t *length)
{
    (void)program, (void)device, (void)what, (void)size;
    static const char log[] = "internal compiler error\nin pass 7\n";
    return out ? answer(log, sizeof log, out) : answer(&(size_t){sizeof log}, sizeof(size_t), length);
}

/* Binaries are withheld, so that nothing enters the user's cache. */
static cl_int get_program_info(cl_program program, cl_program_info what, size_t size, void *out, size_t *length)
{
    return what == CL_PROGRAM_BINARY_SIZES ? CL_INVALID_VALUE : real.GetProgramInfo(program, what, size, out, length);
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t size,
                             void *out, size_t *length)
{
    (void)device;
    if (strstr(opened, "cramped") && what == CL_KERNEL_WORK_GROUP_SIZE)
        return answer(&(size_t){CRAMPED_GROUP}, sizeof(size_t), out);
    return real.GetKernelWorkGroupInfo(kernel, real_device, what, size, out, length);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *items, const size_t *group, cl_uint waits, const cl_event *events, cl_event *done)
{
    if (strstr(opened, "wrong"))
        return CL_SUCCESS;
    if (strstr(opened, "cramped") && *group > CRAMPED_GROUP)
        return CL_INVALID_WORK_GROUP_SIZE;
    return real.EnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, waits, events, done);
}

__attribute__((constructor)) static void load(void)
{
    void *loader = dlopen(getenv("MOCK_LOADER"), RTLD_NOW | RTLD_LOCAL);
#define LOAD(name) real.name = dlsym(loader, "cl" #name);
    OPENCL_FUNCTIONS(LOAD)
    offered = real;
    offered.GetPlatformIDs = get_platforms;
    offered.GetPlatformInfo = get_platform_info;
    offered.GetDeviceIDs = get_devices;
    offered.GetDeviceInfo = get_device_info;
    offered.CreateContext = create_context;
    offered.CreateCommandQueue = create_queue;
    offered.CreateProgramWithSource = create_program;
    offered.BuildProgram = build;
    offered.GetProgramBuildInfo = get_log;
    offered.GetProgramInfo = get_program_info;
    offered.GetKernelWorkGroupInfo = get_group_info;
    offered.EnqueueNDRangeKernel = launch;
    snprintf(descriptions, sizeof descriptions, "%s", getenv("MOCK_GPUS"));
    for (char *rest = descriptions; rest && *rest && gpu_count < MOST_GPUS;)
        gpus[gpu_count++] = strsep(&rest, ",");
    fclose(fopen("opencl-was-loaded", "w"));
}

/* dlsym() asks these resolvers, after the constructor has run. */
#define EXPORT(name)                               \
    static __typeof__(cl##name) *find_##name(void) \
    {                                              \
        return offered.name;                       \
    }                                              \
    __typeof__(cl##name) cl##name __attribute__((ifunc("find_" #name)));
OPENCL_FUNCTIONS(EXPORT)

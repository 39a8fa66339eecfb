/* An NVIDIA driver with one GPU that computes nothing. The environment sets its answers: MOCK_CUDA_VERSION is the
 * version, MOCK_CUDA_INIT what cuInit() returns, and MOCK_CUDA_LOAD what cuModuleLoadData() does. The test adds the
 * other functions as aliases of succeed(). */
#include <stdio.h>
#include <stdlib.h>

#define LANDING_SIZE 65536

static int setting(const char *name)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

int succeed(void)
{
    return 0;
}

int cuInit(void)
{
    fclose(fopen("cuda-was-started", "w"));
    return setting("MOCK_CUDA_INIT");
}

int cuDriverGetVersion(int *version)
{
    *version = setting("MOCK_CUDA_VERSION");
    return 0;
}

int cuGetErrorString(int result, const char **text)
{
    static char words[32];
    snprintf(words, sizeof words, "result %d", result);
    *text = words;
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = 1;
    return 0;
}

/* It is a new GPU, in no special mode and without memory pools. */
int cuDeviceGetAttribute(int *value, int attribute)
{
    enum { COMPUTE_CAPABILITY_MAJOR = 75 };
    *value = attribute == COMPUTE_CAPABILITY_MAJOR ? 99 : 0;
    return 0;
}

int cuMemAllocHost_v2(void **memory)
{
    static char landing[LANDING_SIZE];
    *memory = landing;
    return 0;
}

int cuModuleLoadData(void)
{
    return setting("MOCK_CUDA_LOAD");
}

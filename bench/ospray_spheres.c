/* Times OSPRay 3 on a sphere workload, with the camera and the rays that `orbray bench` uses on a CPU. */
#include "base/clock.h"

#include <ospray/ospray_util.h>

#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define WIDTH 1920
#define HEIGHT 1080
#define FOV_DEGREES 40.0f
#define AO_RAYS 4
#define PATH_SAMPLES 4
#define BOUNCES 5
#define PIXELS ((size_t)WIDTH * HEIGHT)
#define MAX_RUNS 99

/* Version 1 of the .npy format: six bytes of magic, two of version, two of header length, the header, the data. */
#define NPY_MAGIC "\x93NUMPY\x01"
#define NPY_PREFIX_SIZE 10

struct spheres {
    const float (*rows)[4]; /* Centre and radius. */
    size_t count;
};

static struct spheres map_spheres(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        err(1, "%s", path);
    const size_t size = (size_t)status.st_size;
    const uint8_t *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED || size < NPY_PREFIX_SIZE || memcmp(bytes, NPY_MAGIC, strlen(NPY_MAGIC)) != 0)
        errx(1, "%s is not a .npy file", path);
    const size_t start = NPY_PREFIX_SIZE + bytes[8] + ((size_t)bytes[9] << 8);
    if (start >= size || !memmem(bytes, start, "'<f4'", 5) || !memmem(bytes, start, ", 4)", 4))
        errx(1, "%s does not hold an N x 4 array of float32", path);
    return (struct spheres){(const void *)(bytes + start), (size - start) / sizeof(float[4])};
}

static void stop_on_error(void *context, OSPError error, const char *message)
{
    (void)context;
    errx(1, "OSPRay error %d: %s", (int)error, message);
}

static void start_ospray(int threads)
{
    OSPDevice device = ospLoadModule("cpu") == OSP_NO_ERROR ? ospNewDevice("cpu") : NULL;
    if (!device)
        errx(1, "OSPRay's cpu module does not load");
    ospDeviceSetErrorCallback(device, stop_on_error, NULL);
    ospDeviceSetParam(device, "numThreads", OSP_INT, &threads);
    ospDeviceCommit(device);
    ospSetCurrentDevice(device);
    ospDeviceRelease(device);
}

static void share_column(OSPGeometry geometry, const char *name, OSPDataType type, const float *first, size_t count)
{
    OSPData data = ospNewSharedData1DStride(first, type, count, sizeof(float[4]));
    ospCommit(data);
    ospSetObject(geometry, name, data);
    ospRelease(data);
}

/* Commits `child` and hands it to `parent` as a list of one. */
static void adopt(OSPObject parent, const char *name, OSPDataType type, OSPObject child)
{
    ospCommit(child);
    ospSetObjectAsData(parent, name, type, child);
    ospRelease(child);
}

/* The rows are shared, in the layout that Embree itself uses, so that OSPRay has nothing to convert. */
static OSPWorld build_world(struct spheres spheres, bool paths)
{
    OSPGeometry geometry = ospNewGeometry("sphere");
    share_column(geometry, "sphere.position", OSP_VEC3F, &spheres.rows[0][0], spheres.count);
    share_column(geometry, "sphere.radius", OSP_FLOAT, &spheres.rows[0][3], spheres.count);
    ospCommit(geometry);
    OSPGroup group = ospNewGroup();
    OSPGeometricModel model = ospNewGeometricModel(geometry);
    if (paths) {
        /* By default it is diffuse, and reflects 0.8. */
        OSPMaterial matte = ospNewMaterial("obj");
        ospCommit(matte);
        ospSetObject(model, "material", matte);
        ospRelease(matte);
    }
    adopt(group, "geometry", OSP_GEOMETRIC_MODEL, model);
    ospRelease(geometry);
    ospCommit(group);
    OSPWorld world = ospNewWorld();
    adopt(world, "instance", OSP_INSTANCE, ospNewInstance(group));
    ospRelease(group);
    if (paths)
        adopt(world, "light", OSP_LIGHT, ospNewLight("ambient"));
    ospCommit(world);
    return world;
}

static OSPCamera camera_facing_origin(float x, float y, float z)
{
    OSPCamera camera = ospNewCamera("perspective");
    ospSetVec3f(camera, "position", x, y, z);
    ospSetVec3f(camera, "direction", -x, -y, -z);
    ospSetVec3f(camera, "up", 0, 1, 0);
    ospSetFloat(camera, "fovy", FOV_DEGREES);
    ospSetFloat(camera, "aspect", (float)WIDTH / HEIGHT);
    ospCommit(camera);
    return camera;
}

/* Its defaults are one sample, rays of unlimited length and a transparent background. */
static OSPRenderer occlusion_renderer(void)
{
    OSPRenderer renderer = ospNewRenderer("ao");
    ospSetInt(renderer, "aoSamples", AO_RAYS);
    ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_POINT);
    ospCommit(renderer);
    return renderer;
}

static OSPRenderer path_renderer(void)
{
    OSPRenderer renderer = ospNewRenderer("pathtracer");
    ospSetInt(renderer, "pixelSamples", PATH_SAMPLES);
    ospSetInt(renderer, "maxPathLength", BOUNCES);
    ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_BOX);
    ospCommit(renderer);
    return renderer;
}

static OSPFrameBuffer new_frame(void)
{
    OSPFrameBuffer frame = ospNewFrameBuffer(WIDTH, HEIGHT, OSP_FB_RGBA32F, OSP_FB_COLOR);
    ospCommit(frame);
    return frame;
}

/* OSPRay has no seed, so the second picture is turned over: each place then has another pixel's random numbers. */
static void print_mean_and_noise(OSPFrameBuffer frame, OSPRenderer renderer, OSPCamera camera, OSPWorld world)
{
    ospSetVec2f(camera, "imageStart", 1, 1);
    ospSetVec2f(camera, "imageEnd", 0, 0);
    ospCommit(camera);
    OSPFrameBuffer turned = new_frame();
    ospRenderFrameBlocking(turned, renderer, camera, world);
    const float(*first)[4] = ospMapFrameBuffer(frame, OSP_FB_COLOR),
          (*second)[4] = ospMapFrameBuffer(turned, OSP_FB_COLOR);
    double mean = 0, variance = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        const double difference = first[i][0] - second[PIXELS - 1 - i][0];
        mean += (double)first[i][0] / PIXELS;
        variance += difference * difference / 2 / PIXELS;
    }
    printf("\"mean\": %.5f, \"noise\": %.5f, ", mean, sqrt(variance));
    ospUnmapFrameBuffer(first, frame);
    ospUnmapFrameBuffer(second, turned);
    ospRelease(turned);
}

static long count_hits(OSPFrameBuffer frame)
{
    const float(*pixels)[4] = ospMapFrameBuffer(frame, OSP_FB_COLOR);
    long hits = 0;
    for (size_t i = 0; i < PIXELS; i++)
        hits += pixels[i][3] > 0;
    ospUnmapFrameBuffer(pixels, frame);
    return hits;
}

static int compare_times(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *times, int count)
{
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

int main(int argc, char **argv)
{
    if (argc != 8)
        errx(2, "usage: ospray_spheres FILE.npy EYE_X EYE_Y EYE_Z ao|paths THREADS RUNS");
    const bool paths = strcmp(argv[5], "paths") == 0;
    const int threads = (int)strtol(argv[6], NULL, 10), runs = (int)strtol(argv[7], NULL, 10);
    if (threads < 1 || runs < 1 || runs > MAX_RUNS)
        errx(2, "THREADS is at least 1, and RUNS is from 1 to %d", MAX_RUNS);
    const struct spheres spheres = map_spheres(argv[1]);

    start_ospray(threads);
    OSPCamera camera = camera_facing_origin(strtof(argv[2], NULL), strtof(argv[3], NULL), strtof(argv[4], NULL));
    OSPRenderer renderer = paths ? path_renderer() : occlusion_renderer();
    OSPFrameBuffer frame = new_frame();
    putchar('{');

    /* Run 0 warms up, and is left out. */
    double build_ms[MAX_RUNS + 1], frame_ms[MAX_RUNS + 1];
    for (int run = 0; run <= runs; run++) {
        const double start = clock_ms();
        OSPWorld world = build_world(spheres, paths);
        const double built = clock_ms();
        ospRenderFrameBlocking(frame, renderer, camera, world);
        frame_ms[run] = clock_ms() - built;
        build_ms[run] = built - start;
        if (paths && run == runs)
            print_mean_and_noise(frame, renderer, camera, world);
        ospRelease(world);
    }

    printf("\"hits\": %ld, \"build_ms\": %.1f, \"frame_ms\": %.1f}\n", count_hits(frame), median(build_ms + 1, runs),
           median(frame_ms + 1, runs));
    ospRelease(frame);
    ospRelease(renderer);
    ospRelease(camera);
    ospShutdown();
    return 0;
}

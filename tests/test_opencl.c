/* What is particular to OpenCL, on the best device. The other tests run their kernels on it too. */
#include "support/test.h"

#include "device/opencl/cache.h"
#include "device/opencl/program.h"
#include "support/cache_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SOUND_SOURCE "__kernel void sound(__global int *out) { *out = 1; }\n"
#define BROKEN_SOURCE "__kernel void broken(__global int *out) { *out = no_such_name; }\n"

#define assert_message_has(text)                                    \
    do {                                                            \
        if (!strstr(orbray_last_error(), text))                     \
            fail_msg("'%s' lacks '%s'", orbray_last_error(), text); \
    } while (0)

static struct opencl_target best_target(void)
{
    struct opencl_target target;
    if (opencl_choose(NULL, &target) != ORBRAY_OK)
        skip();
    return target;
}

static uint64_t key_of(const struct opencl_target *target, const char *source)
{
    return opencl_cache_key(source, target->options, target->identity);
}

static orbray_status build(const struct opencl_target *target, const char *source)
{
    cl_context context = cl.CreateContext(NULL, 1, &target->device, NULL, NULL, NULL);
    assert_non_null(context);
    cl_program program;
    const orbray_status status = opencl_build(target, context, source, &program);
    if (status == ORBRAY_OK)
        cl.ReleaseProgram(program);
    cl.ReleaseContext(context);
    return status;
}

static size_t cached_size(uint64_t key)
{
    size_t size = 0;
    unsigned char *binary = opencl_cache_load(key, &size);
    size = binary ? size : 0;
    free(binary);
    return size;
}

static void a_failed_build_shows_the_log(void **state)
{
    (void)state;
    const struct opencl_target target = best_target();
    assert_int_equal(build(&target, BROKEN_SOURCE), ORBRAY_ERROR_DEVICE);
    assert_message_has("no_such_name");
    assert_int_equal(count_cache_files(NULL), 0);
}

/* Source that cannot compile builds only if its entry is used. */
static void a_cached_program_is_not_compiled(void **state)
{
    (void)state;
    const struct opencl_target target = best_target();
    assert_ok(build(&target, SOUND_SOURCE));
    size_t size;
    unsigned char *binary = opencl_cache_load(key_of(&target, SOUND_SOURCE), &size);
    assert_non_null(binary);
    opencl_cache_store(key_of(&target, BROKEN_SOURCE), binary, size);
    free(binary);
    assert_ok(build(&target, BROKEN_SOURCE));
}

static void a_damaged_entry_is_rebuilt(void **state)
{
    (void)state;
    const struct opencl_target target = best_target();
    const uint64_t key = key_of(&target, SOUND_SOURCE);
    assert_ok(build(&target, SOUND_SOURCE));
    char entry[PATH_MAX];
    assert_int_equal(count_cache_files(entry), 1);
    flip_bit(entry, (off_t)cached_size(key) / 2);
    assert_int_equal(cached_size(key), 0);
    assert_ok(build(&target, SOUND_SOURCE));
    assert_true(cached_size(key) > 0);
}

static void an_entry_that_the_driver_refuses_is_rebuilt(void **state)
{
    (void)state;
    const struct opencl_target target = best_target();
    const uint64_t key = key_of(&target, SOUND_SOURCE);
    static const unsigned char foreign[] = "the binary of some other driver";
    opencl_cache_store(key, foreign, sizeof foreign);
    assert_ok(build(&target, SOUND_SOURCE));
    assert_true(cached_size(key) > sizeof foreign);
}

static void a_new_driver_gets_its_own_entry(void **state)
{
    (void)state;
    struct opencl_target target = best_target();
    char version[200];
    assert_int_equal(cl.GetDeviceInfo(target.device, CL_DRIVER_VERSION, sizeof version, version, NULL), CL_SUCCESS);
    char *in_identity = strstr(target.identity, version);
    assert_non_null(in_identity);
    assert_ok(build(&target, SOUND_SOURCE));
    ++*in_identity;
    assert_ok(build(&target, SOUND_SOURCE));
    assert_int_equal(count_cache_files(NULL), 2);
}

static void masked_doubles_are_hidden_from_callers_and_kernels(void **state)
{
    (void)state;
    setenv("ORBRAY_OPENCL_NO_DOUBLE", "0", 1);
    const struct opencl_target plain = best_target();
    setenv("ORBRAY_OPENCL_NO_DOUBLE", "1", 1);
    const struct opencl_target masked = best_target();
    unsetenv("ORBRAY_OPENCL_NO_DOUBLE");
    assert_false(masked.entry.traits.doubles);
    assert_false(masked.entry.traits.fast_doubles);

    char *source;
    assert_true(asprintf(&source, "%s#if K_HAS_DOUBLE\n#error doubles\n#endif\n", opencl_module_source(MODULE_film)) >
                0);
    assert_ok(build(&masked, source));
    assert_int_equal(build(&plain, source), plain.entry.traits.doubles ? ORBRAY_ERROR_DEVICE : ORBRAY_OK);
    free(source);
}

static void a_buffer_past_the_largest_is_a_memory_error(void **state)
{
    (void)state;
    const struct opencl_target target = best_target();
    struct device *device;
    assert_ok(device_open("opencl", 0, &device));
    struct buffer *buffer;
    assert_int_equal(device_allocate(device, target.largest_buffer + 1, "the spheres", &buffer), ORBRAY_ERROR_MEMORY);
    assert_message_has("for the spheres");
    if (target.largest_buffer < target.entry.traits.memory)
        assert_message_has("its largest buffer is");
    device_close(device);
}

static void a_wrong_number_is_refused(void **state)
{
    (void)state;
    struct device *device;
    assert_int_equal(device_open("opencl:first", 0, &device), ORBRAY_ERROR_ARGUMENT);
    assert_int_equal(device_open("opencl:999", 0, &device), ORBRAY_ERROR_DEVICE);
    assert_null(device);
}

int main(void)
{
    /* A driver settles on its own cache folder as it starts, which must outlast the tests' folders. */
    struct opencl_target target;
    printf("On opencl: %s\n",
           opencl_choose(NULL, &target) == ORBRAY_OK ? target.entry.traits.name : orbray_last_error());
    const struct CMUnitTest tests[] = {
        test_with_empty_cache(a_failed_build_shows_the_log),
        test_with_empty_cache(a_cached_program_is_not_compiled),
        test_with_empty_cache(a_damaged_entry_is_rebuilt),
        test_with_empty_cache(an_entry_that_the_driver_refuses_is_rebuilt),
        test_with_empty_cache(a_new_driver_gets_its_own_entry),
        test_with_empty_cache(masked_doubles_are_hidden_from_callers_and_kernels),
        cmocka_unit_test(a_buffer_past_the_largest_is_a_memory_error),
        cmocka_unit_test(a_wrong_number_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What is read of the machine from /proc, /sys and /dev, in made-up copies of them. */
#include "support/test.h"

#include "base/cgroup.h"
#include "device/presence.h"
#include "support/cache_folder.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define UNIFIED_MOUNT "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 / v2 rw shared:4 - cgroup2 cgroup2 rw\n"

/* Makes the file's folders too. */
static void put(const char *path, const char *text)
{
    char folder[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void the_least_quota_of_nested_groups_holds(void **state)
{
    (void)state;
    assert_int_equal(cgroup_cpu_limit("self"), UINT_MAX);
    put("self/cgroup", "0::/jobs/job:7/step\n");
    put("self/mountinfo", UNIFIED_MOUNT);
    put("v2/jobs/job:7/step/cpu.max", "max 100000\n");
    put("v2/jobs/other/cpu.max", "100000 100000\n");
    put("cpu.max", "100000 100000\n");
    assert_int_equal(cgroup_cpu_limit("self"), UINT_MAX);
    put("v2/jobs/job:7/step/cpu.max", "800000 100000\n");
    assert_int_equal(cgroup_cpu_limit("self"), 8);
    put("v2/jobs/cpu.max", "125000 50000\n");
    assert_int_equal(cgroup_cpu_limit("self"), 3);
    put("v2/cpu.max", "1000 100000\n");
    assert_int_equal(cgroup_cpu_limit("self"), 1);
}

static void a_container_s_own_group_is_its_root(void **state)
{
    (void)state;
    put("self/cgroup", "0::/\n");
    put("self/mountinfo", UNIFIED_MOUNT);
    put("v2/cpu.max", "400000 100000\n");
    assert_int_equal(cgroup_cpu_limit("self"), 4);
}

/* As in Docker, where the group's path is the host's, and the mount starts within it. */
static void version_1_comes_before_a_unified_hierarchy(void **state)
{
    (void)state;
    put("self/cgroup", "5:cpuset:/elsewhere\n4:cpuacct,cpu:/docker/a\\x2db/inner\n0::/\n");
    put("self/mountinfo", UNIFIED_MOUNT "31 22 0:27 / set rw - cgroup cgroup rw,cpuset\n"
                                        "32 22 0:28 /docker/a other rw - cgroup cgroup rw,cpuacct,cpu\n"
                                        "33 22 0:28 /docker/a\\134x2db v\\0401 rw - cgroup cgroup rw,cpuacct,cpu\n");
    put("v2/cpu.max", "100000 100000\n");
    put("v 1/cpu.cfs_quota_us", "-1\n");
    put("v 1/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cgroup_cpu_limit("self"), UINT_MAX);
    put("v 1/cpu.cfs_quota_us", "600000\n");
    assert_int_equal(cgroup_cpu_limit("self"), 6);
    put("v 1/inner/cpu.cfs_quota_us", "100000\n");
    put("v 1/inner/cpu.cfs_period_us", "20000\n");
    assert_int_equal(cgroup_cpu_limit("self"), 5);
}

/* A container sees all the host's GPUs in /sys, and only its own in /dev. */
static void a_gpu_is_there_if_its_render_node_is(void **state)
{
    (void)state;
    put("sys/class/drm/renderD128/device/vendor", "0x1af4\n");
    put("sys/class/drm/renderD129/device/vendor", "0x1002\n");
    put("sys/class/drm/card1/device/vendor", "0x1002\n");
    assert_null(presence_of_render_node("."));
    put("dev/dri/renderD128", "");
    put("dev/dri/card1", "");
    assert_null(presence_of_render_node("."));
    put("dev/dri/renderD129", "");
    assert_string_equal(presence_of_render_node("."), "AMD");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_empty_cache(the_least_quota_of_nested_groups_holds),
        test_with_empty_cache(a_container_s_own_group_is_its_root),
        test_with_empty_cache(version_1_comes_before_a_unified_hierarchy),
        test_with_empty_cache(a_gpu_is_there_if_its_render_node_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

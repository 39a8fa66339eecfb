/* The cache's files, with no driver. */
#include "support/test.h"

#include "device/opencl/cache.h"
#include "support/cache_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEY 0xabcu
#define ENTRY "orbray/opencl/0000000000000abc.bin"

static const unsigned char binary[] = "a compiled program";

static bool holds_binary(uint64_t key)
{
    size_t size = 0;
    unsigned char *loaded = opencl_cache_load(key, &size);
    const bool present = loaded != NULL;
    if (present) {
        assert_int_equal(size, sizeof binary);
        assert_memory_equal(loaded, binary, sizeof binary);
    }
    free(loaded);
    return present;
}

static off_t store_entry(void)
{
    opencl_cache_store(KEY, binary, sizeof binary);
    assert_true(holds_binary(KEY));
    struct stat status;
    assert_int_equal(stat(ENTRY, &status), 0);
    return status.st_size;
}

static void key_follows_each_part(void **state)
{
    (void)state;
    const uint64_t key = opencl_cache_key("source", "options", "device");
    assert_int_equal(key, opencl_cache_key("source", "options", "device"));
    assert_int_not_equal(key, opencl_cache_key("sourcf", "options", "device"));
    assert_int_not_equal(key, opencl_cache_key("source", "optiont", "device"));
    assert_int_not_equal(key, opencl_cache_key("source", "options", "devicf"));
    assert_int_not_equal(key, opencl_cache_key("sourceo", "ptions", "device"));
}

static void any_changed_byte_voids_an_entry(void **state)
{
    (void)state;
    for (off_t offset = 0; offset < store_entry(); offset++) {
        flip_bit(ENTRY, offset);
        assert_false(holds_binary(KEY));
    }
}

static void any_other_length_voids_an_entry(void **state)
{
    (void)state;
    const off_t whole = store_entry();
    for (off_t length = 0; length < whole + 4; length++) {
        store_entry();
        assert_int_equal(truncate(ENTRY, length), 0);
        assert_int_equal(holds_binary(KEY), length == whole);
    }
}

static void an_entry_of_another_key_is_stale(void **state)
{
    (void)state;
    opencl_cache_store(KEY + 1, binary, sizeof binary);
    assert_int_equal(rename("orbray/opencl/0000000000000abd.bin", ENTRY), 0);
    assert_false(holds_binary(KEY));
}

static void a_relative_cache_folder_gives_way_to_home(void **state)
{
    setenv("HOME", *state, 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    opencl_cache_store(KEY, binary, sizeof binary);
    assert_int_equal(access(".cache/" ENTRY, R_OK), 0);
    assert_int_not_equal(access("relative", F_OK), 0);
}

static void an_unwritable_folder_keeps_nothing(void **state)
{
    (void)state;
    setenv("XDG_CACHE_HOME", UNWRITABLE_FOLDER, 1);
    assert_false(opencl_cache_is_writable());
    opencl_cache_store(KEY, binary, sizeof binary);
    assert_false(holds_binary(KEY));
}

/* Each process stores binaries of its own length, and must always find somebody's whole. */
static int store_and_load_repeatedly(unsigned char process)
{
    static unsigned char own[1 << 15];
    memset(own, process, sizeof own);
    for (int round = 0; round < 50; round++) {
        opencl_cache_store(KEY, own, sizeof own - process);
        size_t size;
        unsigned char *loaded = opencl_cache_load(KEY, &size);
        const bool whole = loaded && size == sizeof own - loaded[0];
        free(loaded);
        if (!whole)
            return 1;
    }
    return 0;
}

static void simultaneous_processes_see_whole_entries(void **state)
{
    (void)state;
    enum { PROCESSES = 4 };
    for (int process = 0; process < PROCESSES; process++)
        if (fork() == 0)
            _exit(store_and_load_repeatedly((unsigned char)process));
    for (int process = 0; process < PROCESSES; process++) {
        int status;
        assert_true(wait(&status) > 0);
        assert_int_equal(status, 0);
    }
    assert_int_equal(count_cache_files(NULL), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(key_follows_each_part),
        test_with_empty_cache(any_changed_byte_voids_an_entry),
        test_with_empty_cache(any_other_length_voids_an_entry),
        test_with_empty_cache(an_entry_of_another_key_is_stale),
        test_with_empty_cache(a_relative_cache_folder_gives_way_to_home),
        test_with_empty_cache(an_unwritable_folder_keeps_nothing),
        test_with_empty_cache(simultaneous_processes_see_whole_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

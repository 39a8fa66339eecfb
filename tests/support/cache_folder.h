/* For tests of the OpenCL cache. */
#pragma once

#include <limits.h>
#include <stddef.h>
#include <sys/types.h>

/* Not even root can create it. */
#define UNWRITABLE_FOLDER "/dev/null/cache"

/* Runs a test in a new, empty folder, which is also XDG_CACHE_HOME and the test's state. */
#define test_with_empty_cache(test) cmocka_unit_test_setup_teardown(test, enter_cache_folder, remove_cache_folder)
int enter_cache_folder(void **state);
int remove_cache_folder(void **state);

/* `first`, unless NULL, receives the path of one of them. */
size_t count_cache_files(char first[PATH_MAX]);

void flip_bit(const char *path, off_t offset);

#include "support/cache_folder.h"

#include "support/test.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int enter_cache_folder(void **state)
{
    *state = strdup(P_tmpdir "/orbray-cache-XXXXXX");
    return !*state || !mkdtemp(*state) || chdir(*state) || setenv("XDG_CACHE_HOME", *state, 1);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int remove_cache_folder(void **state)
{
    const int failed = chdir("/") || nftw(*state, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

size_t count_cache_files(char first[PATH_MAX])
{
    glob_t files;
    if (glob("orbray/opencl/*", 0, NULL, &files) != 0)
        return 0;
    if (first)
        snprintf(first, PATH_MAX, "%s", files.gl_pathv[0]);
    const size_t count = files.gl_pathc;
    globfree(&files);
    return count;
}

void flip_bit(const char *path, off_t offset)
{
    const int file = open(path, O_RDWR);
    unsigned char byte = 0;
    assert_int_equal(pread(file, &byte, 1, offset), 1);
    byte ^= 1;
    assert_int_equal(pwrite(file, &byte, 1, offset), 1);
    close(file);
}

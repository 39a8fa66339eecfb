#include "support/generated_page.h"

#include "support/test.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

void assert_page_is_current(const char *name, void (*print)(FILE *page))
{
    static char path[PATH_MAX], expected[1 << 16], actual[sizeof expected];
    snprintf(path, sizeof path, "%s/docs/%s", SOURCE_FOLDER, name);
    const bool update = getenv("ORBRAY_UPDATE_DOCS");
    FILE *page = fmemopen(expected, sizeof expected, "w"), *file = fopen(path, update ? "w+" : "r");
    assert_true(page && file);
    print(page);
    assert_int_equal(fclose(page), 0);
    if (update)
        fputs(expected, file);
    rewind(file);
    actual[fread(actual, 1, sizeof actual - 1, file)] = '\0';
    fclose(file);
    if (strcmp(actual, expected) != 0)
        fail_msg("%s is out of date: run this test with ORBRAY_UPDATE_DOCS=1", path);
}

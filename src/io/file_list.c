#include "io/file_list.h"

#include "base/array.h"
#include "base/error.h"
#include "io/numbered.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DIGITS "0123456789"

static orbray_status no_memory(void)
{
    return error_set(ORBRAY_ERROR_MEMORY, "not enough memory for the list of files");
}

static orbray_status append(struct file_list *list, const char *path)
{
    char **paths = (char **)array_grow((void *)list->paths, list->count, sizeof *paths);
    if (!paths)
        return no_memory();
    list->paths = paths;
    list->paths[list->count] = strdup(path);
    return list->paths[list->count++] ? ORBRAY_OK : no_memory();
}

static int compare_names(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

static bool differ_in_numbers_alone(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, DIGITS);
        b += strspn(b, DIGITS);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

orbray_status file_list_add(struct file_list *list, const char *name)
{
    struct numbered numbered;
    const bool has_place = numbered_parse(name, &numbered);
    if (access(name, F_OK) == 0 || !(has_place || strpbrk(name, "*?[")))
        return append(list, name);
    char wildcard[PATH_MAX + 8], model[PATH_MAX + 1];
    if (has_place) {
        snprintf(wildcard, sizeof wildcard, "%.*s[0-9]*%s", numbered.begin, name, name + numbered.end);
        numbered_fill(&numbered, 0, model);
    }
    glob_t found = {0};
    const size_t first = list->count;
    orbray_status status =
        glob(has_place ? wildcard : name, GLOB_NOSORT, NULL, &found) == GLOB_NOSPACE ? no_memory() : ORBRAY_OK;
    for (size_t i = 0; i < found.gl_pathc && status == ORBRAY_OK; i++)
        if (!has_place || differ_in_numbers_alone(found.gl_pathv[i], model))
            status = append(list, found.gl_pathv[i]);
    globfree(&found);
    TRY(status);
    if (list->count == first)
        return error_set(ORBRAY_ERROR_INPUT, "%s: no file has such a name", name);
    qsort((void *)(list->paths + first), list->count - first, sizeof *list->paths, compare_names);
    return ORBRAY_OK;
}

void file_list_order(struct file_list *list)
{
    for (size_t i = 1; i < list->count; i++)
        if (!differ_in_numbers_alone(list->paths[0], list->paths[i]))
            return;
    qsort((void *)list->paths, list->count, sizeof *list->paths, compare_names);
}

void file_list_release(struct file_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free((void *)list->paths);
    *list = (struct file_list){0};
}

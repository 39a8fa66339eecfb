#include "base/cgroup.h"

#include "base/small_file.h"
#include "base/util.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The process's place in the hierarchy that has the cpu controller. */
struct group {
    int version;         /* 0 if there is no such hierarchy. */
    char path[PATH_MAX]; /* From the hierarchy's root. */
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* Takes the list, which has commas between its words, apart. */
static bool lists_cpu(char *list)
{
    for (const char *word; (word = strsep(&list, ",\n"));)
        if (strcmp(word, "cpu") == 0)
            return true;
    return false;
}

/* A line is ID:CONTROLLERS:PATH. Version 2 names no controllers, and has those that version 1 has not taken. */
static void find_group(const char *process, struct group *group)
{
    char line[PATH_MAX];
    FILE *file = open_in(process, "cgroup");
    while (file && group->version != 1 && fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const int version = !rest ? 0 : !*controllers ? 2 : lists_cpu(controllers);
        if (version) {
            group->version = version;
            snprintf(group->path, sizeof group->path, "%s", strsep(&rest, "\n"));
        }
    }
    if (file)
        fclose(file);
}

/* mountinfo writes a blank or a backslash as a backslash and three octal digits. */
static char *unescape(char *field)
{
    char *to = field;
    for (const char *from = field; *from; from++) {
        const bool escaped = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to++ = (char)(escaped ? (from[1] - '0') * 64 + (from[2] - '0') * 8 + from[3] - '0' : *from);
        from += escaped ? 3 : 0;
    }
    *to = '\0';
    return field;
}

/* If this line of mountinfo shows the group, gives its folder and returns the length of the mount point, or else 0. A
 * container's mount starts at the container's own group. */
static size_t locate_group(char *line, const struct group *group, char folder[PATH_MAX])
{
    enum { ROOT = 3, MOUNT_POINT, FIELDS };
    char *fields[FIELDS], *after = strstr(line, group->version == 1 ? " - cgroup " : " - cgroup2 ");
    if (!after || (group->version == 1 && !lists_cpu(strrchr(after, ' ') + 1)))
        return 0;
    for (int i = 0; i < FIELDS; i++)
        if (!(fields[i] = strsep(&line, " ")))
            return 0;
    const char *root = unescape(fields[ROOT]), *point = unescape(fields[MOUNT_POINT]);
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(group->path, root, length) != 0 || (group->path[length] && group->path[length] != '/'))
        return 0;
    const char *below = strcmp(group->path, "/") == 0 ? "" : group->path + length;
    return snprintf(folder, PATH_MAX, "%s%s", point, below) < PATH_MAX ? strlen(point) : 0;
}

static size_t find_folder(const char *process, const struct group *group, char folder[PATH_MAX])
{
    char line[3 * PATH_MAX];
    size_t top = 0;
    FILE *file = open_in(process, "mountinfo");
    while (file && top == 0 && fgets(line, sizeof line, file))
        top = locate_group(line, group, folder);
    if (file)
        fclose(file);
    return top;
}

/* The file's first two numbers. One that is missing, or is "max", is 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2])
{
    char path[PATH_MAX + NAME_MAX], text[64], *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    small_file_read(path, text, sizeof text);
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static unsigned own_limit(const char *folder, int version)
{
    enum { QUOTA, PERIOD };
    long long times[3];
    read_numbers(folder, version == 1 ? "cpu.cfs_quota_us" : "cpu.max", times);
    if (version == 1 && times[QUOTA] > 0)
        read_numbers(folder, "cpu.cfs_period_us", times + PERIOD);
    if (times[QUOTA] <= 0 || times[PERIOD] <= 0)
        return UINT_MAX;
    return (unsigned)MIN(divide_up((uint64_t)times[QUOTA], (uint64_t)times[PERIOD]), UINT_MAX);
}

unsigned cgroup_cpu_limit(const char *process)
{
    struct group group = {0};
    char folder[PATH_MAX];
    find_group(process, &group);
    const size_t top = group.version ? find_folder(process, &group, folder) : 0;
    unsigned least = UINT_MAX;
    for (char *end = top ? strchr(folder, '\0') : NULL; end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        const unsigned limit = own_limit(folder, group.version);
        least = MIN(least, limit);
    }
    return least;
}

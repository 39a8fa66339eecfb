#include "fractal/map_file.h"

#include "base/error.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILE_BYTES (1 << 20)
#define DIGITS "0123456789"
/* With a no-break space, a byte-order mark and the end-of-file mark of DOS. */
#define SEPARATORS " \t,;|\"\xc2\xa0\xef\xbb\xbf\x1a"

/* Reads up to three whole numbers from 0 to 255 into `color`, and returns how many there were. */
static int read_channels(const char *text, uint32_t *color)
{
    *color = 0;
    for (int found = 0; found < 3; found++) {
        text += strspn(text, SEPARATORS);
        char *end;
        const long value = strtol(text, &end, 10);
        if (end == text || value < 0 || value > 255)
            return found;
        if (*end == '.')
            end += 1 + strspn(end + 1, "0");
        if (strspn(end, DIGITS) > 0)
            return found;
        *color = *color << 8 | (uint32_t)value;
        text = end;
    }
    return 3;
}

/* Comments may stand anywhere, and a title or a header, which is any line with a letter, above the first colour. */
static bool is_remark(const char *line, bool above_colors)
{
    const char *first = line + strspn(line, " \t"), *text = line + strspn(line, SEPARATORS);
    if (*text == '\0' || *text == '#' || *first == ';' || strncmp(text, "//", 2) == 0)
        return true;
    return above_colors && text[strspn(text, SEPARATORS DIGITS "+-.")] != '\0';
}

static orbray_status read_lines(const char *path, char *text, struct color_map *map)
{
    map->count = 0;
    for (unsigned number = 1; text; number++) {
        const size_t length = strcspn(text, "\r\n");
        const bool two_bytes = text[length] == '\r' && text[length + 1] == '\n';
        const char *line = strsep(&text, "\r\n");
        if (two_bytes)
            text++;
        uint32_t color;
        if (read_channels(line, &color) < 3) {
            if (is_remark(line, map->count == 0))
                continue;
            return error_set(ORBRAY_ERROR_INPUT,
                             "%s:%u: a colour needs red, green and blue as whole numbers from 0 to 255, not '%.60s'",
                             path, number, line);
        }
        if (map->count == MAP_MAX_COLORS)
            return error_set(ORBRAY_ERROR_INPUT, "%s:%u: a palette has at most %d colours", path, number,
                             MAP_MAX_COLORS);
        map->colors[map->count++] = color;
    }
    if (map->count == 0)
        return error_set(ORBRAY_ERROR_INPUT, "%s: no colours: a .map file has a line of red, green and blue for each",
                         path);
    return ORBRAY_OK;
}

/* `text` has room for MAX_FILE_BYTES and is zeroed. */
static orbray_status read_text(const char *path, char *text)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_set(ORBRAY_ERROR_INPUT, "%s: %s", path, strerror(errno));
    const size_t size = fread(text, 1, MAX_FILE_BYTES, file);
    const int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure)
        return error_set(ORBRAY_ERROR_INPUT, "%s: %s", path, strerror(failure));
    if (size == MAX_FILE_BYTES)
        return error_set(ORBRAY_ERROR_INPUT, "%s: too large for a .map file, which is under 1 MiB", path);
    if (strlen(text) < size)
        return error_set(ORBRAY_ERROR_INPUT, "%s: a .map file is plain text, in ASCII or UTF-8", path);
    return ORBRAY_OK;
}

orbray_status map_file_read(const char *path, struct color_map *map)
{
    char *text = calloc(MAX_FILE_BYTES, 1);
    if (!text)
        return error_set(ORBRAY_ERROR_MEMORY, "not enough memory to read %s", path);
    orbray_status status = read_text(path, text);
    if (status == ORBRAY_OK)
        status = read_lines(path, text, map);
    free(text);
    return status;
}

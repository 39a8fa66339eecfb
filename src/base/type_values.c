#include "base/type_values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define SEPARATORS ",;" BLANKS

static const char *without_trailing(const char *begin, const char *end, const char *characters)
{
    while (end > begin && strchr(characters, end[-1]))
        end--;
    return end;
}

/* Where the word before the next equals sign begins; the text's end if there is none. */
static const char *next_type(const char *text)
{
    const char *at = strchrnul(text, '=');
    if (!*at)
        return at;
    for (at = without_trailing(text, at, BLANKS); at > text && !strchr(SEPARATORS, at[-1]);)
        at--;
    return at;
}

static bool copy_part(char *to, size_t size, const char *begin, const char *end)
{
    end = without_trailing(begin, end, SEPARATORS);
    snprintf(to, size, "%.*s", (int)(end - begin), begin);
    return end > begin && (size_t)(end - begin) < size;
}

bool type_values_next(const char **rest, struct type_value *out)
{
    const char *at = *rest ? *rest + strspn(*rest, SEPARATORS) : "";
    if (!*at)
        return false;
    *out = (struct type_value){0};
    if (next_type(at) == at) {
        const char *equals = strchr(at, '=');
        out->unfit = !copy_part(out->type, sizeof out->type, at, equals);
        at = equals + 1 + strspn(equals + 1, BLANKS);
    }
    *rest = next_type(at);
    out->unfit |= !copy_part(out->text, sizeof out->text, at, *rest);
    return true;
}

/* The types of a text's entries, sorted. */
struct type_set {
    char (*types)[sizeof((struct type_value *)NULL)->type];
    size_t count;
};

static int compare_types(const void *a, const void *b)
{
    return strcmp(a, b);
}

static bool list_types(const char *values, struct type_set *out)
{
    struct type_value entry;
    size_t count = 0;
    for (const char *rest = values; type_values_next(&rest, &entry);)
        count++;
    *out = (struct type_set){calloc(count + 1, sizeof *out->types), 0};
    if (!out->types)
        return false;
    while (type_values_next(&values, &entry))
        memcpy(out->types[out->count++], entry.type, sizeof entry.type);
    qsort(out->types, out->count, sizeof *out->types, compare_types);
    return true;
}

static void print_entries(FILE *stream, const char *values, const struct type_set *overridden, bool typed)
{
    for (struct type_value entry; type_values_next(&values, &entry);)
        if ((*entry.type != '\0') == typed && !(overridden && bsearch(entry.type, overridden->types, overridden->count,
                                                                      sizeof entry.type, compare_types)))
            fprintf(stream, "%s%s%s%s", ftell(stream) > 0 ? "; " : "", entry.type, typed ? "=" : "", entry.text);
}

char *type_values_merge(const char *older, const char *newer)
{
    char *text = NULL;
    size_t size;
    struct type_set overridden;
    FILE *stream = list_types(newer, &overridden) ? open_memstream(&text, &size) : NULL;
    for (int typed = 0; stream && typed < 2; typed++) {
        print_entries(stream, older, &overridden, typed);
        print_entries(stream, newer, NULL, typed);
    }
    free(overridden.types);
    if (stream && fclose(stream) == 0)
        return text;
    free(text);
    return NULL;
}

#include "base/spelling.h"

#include "base/util.h"

#include <string.h>

/* Longer names are compared up to here. */
#define NAME_SIZE 64

static void make_plain(const char *name, char plain[NAME_SIZE])
{
    size_t length = 0;
    for (; *name && length < NAME_SIZE - 1; name++)
        if (*name != '-' && *name != '_' && *name != ' ')
            plain[length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
    plain[length] = '\0';
    char *colour = strstr(plain, "colour"), *centre = strstr(plain, "centre");
    if (centre) {
        centre[4] = 'e';
        centre[5] = 'r';
    }
    if (colour)
        memmove(colour + 4, colour + 5, strlen(colour + 4));
}

bool spelling_matches(const char *typed, const char *name)
{
    char plain_typed[NAME_SIZE], plain_name[NAME_SIZE];
    make_plain(typed, plain_typed);
    make_plain(name, plain_name);
    return strcmp(plain_typed, plain_name) == 0;
}

/* Levenshtein's distance, except that a name cut short is one edit away. */
static size_t edits_between(const char *typed, const char *name)
{
    size_t row[NAME_SIZE] = {0};
    const size_t length = strlen(name);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; typed[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (typed[i] != name[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return strncmp(typed, name, strlen(typed)) == 0 ? MIN(1, row[length]) : row[length];
}

void suggestion_consider(struct suggestion *suggestion, const char *name)
{
    char plain_typed[NAME_SIZE], plain_name[NAME_SIZE];
    make_plain(suggestion->typed, plain_typed);
    make_plain(name, plain_name);
    const size_t edits = edits_between(plain_typed, plain_name);
    if (edits < (suggestion->nearest ? suggestion->edits : strlen(plain_typed) / 2 + 1))
        *suggestion = (struct suggestion){suggestion->typed, name, edits};
}

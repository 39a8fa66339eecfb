#include "base/typeset.h"

#include <stdbool.h>
#include <string.h>

/* In UTF-8, of every character that matters here. */
#define CHARACTER_SIZE 3
#define THIN_SPACE 0x2009
#define MINUS_SIGN 0x2212

enum role { OTHER, SIGN, SPACE, INVISIBLE };

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool in_digits(char c)
{
    return is_one_of(c, "0123456789.");
}

/* `before` is the last two bytes, the later one second. */
static bool dash_starts_number(const char before[2], char next)
{
    const bool after_letter = (before[1] | 0x20) >= 'a' && (before[1] | 0x20) <= 'z';
    const bool in_exponent = is_one_of(before[1], "eEdD") && in_digits(before[0]);
    return in_digits(next) && (in_exponent || !(after_letter || in_digits(before[1])));
}

static enum role role_of(const char *at, size_t left, const char before[2])
{
    const unsigned char *bytes = (const unsigned char *)at;
    if (left < CHARACTER_SIZE || bytes[0] >> 4 != 0xe || bytes[1] >> 6 != 2 || bytes[2] >> 6 != 2)
        return OTHER;
    const unsigned code = (bytes[0] & 0xfu) << 12 | (bytes[1] & 0x3fu) << 6 | (bytes[2] & 0x3fu);
    const char next = (char)(left > CHARACTER_SIZE ? at[CHARACTER_SIZE] : '\0');
    /* After a word it is an ion's charge. In fixed columns, it may follow the last digit of another number. */
    if (code == MINUS_SIGN)
        return in_digits(next) || is_one_of(before[1], " \t") ? SIGN : OTHER;
    /* From the hyphen to the em dash. */
    if (code >= 0x2010 && code <= 0x2014)
        return dash_starts_number(before, next) ? SIGN : OTHER;
    /* The thin space is left out, since it may part thousands. */
    if ((code >= 0x2000 && code <= 0x200a && code != THIN_SPACE) || code == 0x205f || code == 0x3000)
        return SPACE;
    /* A byte-order mark, a zero-width space, a word joiner, and the marks of the writing's direction. */
    return code == 0xfeff || code == 0x200b || code == 0x2060 || code == 0x200e || code == 0x200f ||
                   (code >= 0x202a && code <= 0x202e)
               ? INVISIBLE
               : OTHER;
}

size_t typeset_make_plain(char *text, size_t size)
{
    char before[2] = {' ', ' '};
    size_t kept = 0;
    for (size_t i = 0; i < size;) {
        const enum role role = role_of(text + i, size - i, before);
        if (role != INVISIBLE) {
            before[0] = before[1];
            before[1] = text[kept++] = (char)(role == SIGN ? '-' : role == SPACE ? ' ' : text[i]);
        }
        i += role == OTHER ? 1 : CHARACTER_SIZE;
    }
    return kept;
}

const char *typeset_complaint(const char *text, size_t size)
{
    static const char *const complaints[] = {[SIGN] = "a typeset minus sign, which should be a plain '-'",
                                             [SPACE] = "a wide space, which should be a plain one",
                                             [INVISIBLE] = "an invisible character, which should be removed"};
    char before[2] = {' ', ' '};
    for (size_t i = 0; i < size; i++) {
        const enum role role = role_of(text + i, size - i, before);
        if (role != OTHER)
            return complaints[role];
        before[0] = before[1];
        before[1] = text[i];
    }
    return NULL;
}

#include "base/typeset.h"

#include <stdint.h>
#include <string.h>

#define MAX_NAME 256
#define GROUP_DIGITS 3

enum kind { OTHER, MINUS, DASH, WIDE_SPACE, NARROW_SPACE, INVISIBLE };

struct character {
    enum kind kind;
    size_t size;
};

static enum kind kind_of(unsigned code)
{
    if (code == 0x2212 || code == 0xff0d)
        return MINUS;
    if (code >= 0x2010 && code <= 0x2015)
        return DASH;
    if ((code >= 0x2000 && code <= 0x2003) || code == 0x3000)
        return WIDE_SPACE;
    if ((code >= 0x2004 && code <= 0x200a) || code == 0x202f || code == 0x205f)
        return NARROW_SPACE;
    const bool sets_direction =
        code == 0x200e || code == 0x200f || (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    /* A byte-order mark, a zero-width space and a word joiner. */
    return sets_direction || code == 0xfeff || code == 0x200b || code == 0x2060 ? INVISIBLE : OTHER;
}

/* Others are taken a byte at a time. */
static struct character character_at(const char *at, size_t left)
{
    const unsigned char *bytes = (const unsigned char *)at;
    if (left >= 2 && bytes[0] == 0xc2 && bytes[1] == 0xa0)
        return (struct character){NARROW_SPACE, 2};
    if (left < 3 || bytes[0] >> 4 != 0xe || bytes[1] >> 6 != 2 || bytes[2] >> 6 != 2)
        return (struct character){OTHER, 1};
    const enum kind kind = kind_of((bytes[0] & 0xfu) << 12 | (bytes[1] & 0x3fu) << 6 | (bytes[2] & 0x3fu));
    return (struct character){kind, kind == OTHER ? 1 : 3};
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool starts_with_group(const char *at, size_t left)
{
    return left >= GROUP_DIGITS && is_digit(at[0]) && is_digit(at[1]) && is_digit(at[2]) &&
           (left == GROUP_DIGITS || !is_digit(at[GROUP_DIGITS]));
}

/* `before` is the last two bytes, the later one second. The rest is what follows the character. */
static bool is_sign(enum kind kind, const char before[2], const char *rest, size_t left)
{
    if (is_one_of(before[1], "eEdD") && (is_digit(before[0]) || before[0] == '.'))
        return left > 0 && is_digit(*rest);
    /* In fixed columns, a number that fills its own touches the one before. */
    if (is_digit(before[1]))
        return starts_with_group(rest, left) && left > GROUP_DIGITS && rest[GROUP_DIGITS] == '.';
    return is_one_of(before[1], " \t\r\n,;:|=<>([\"'*/^") &&
           (kind == MINUS || (left > 0 && (is_digit(*rest) || *rest == '.')));
}

/* The character at `at`, or one byte of kind OTHER if it is to stay. */
static struct character change_at(const char *at, size_t left, const char before[2])
{
    const struct character c = character_at(at, left);
    const bool stays = c.kind == MINUS || c.kind == DASH ? !is_sign(c.kind, before, at + c.size, left - c.size)
                                                         : c.kind == NARROW_SPACE && is_digit(before[1]) &&
                                                               starts_with_group(at + c.size, left - c.size);
    return stays ? (struct character){OTHER, 1} : c;
}

size_t typeset_make_plain(char *text, size_t size)
{
    static const char plain[] = {[MINUS] = '-', [DASH] = '-', [WIDE_SPACE] = ' ', [NARROW_SPACE] = ' '};
    char before[2] = {' ', ' '};
    size_t kept = 0;
    for (size_t i = 0; i < size;) {
        const struct character c = change_at(text + i, size - i, before);
        if (c.kind != INVISIBLE) {
            before[0] = before[1];
            before[1] = text[kept++] = (char)(c.kind == OTHER ? text[i] : plain[c.kind]);
        }
        i += c.size;
    }
    return kept;
}

/* The place of the first byte from `i` on that is not ASCII, or `size`. */
static size_t skip_ascii(const char *text, size_t size, size_t i)
{
    for (uint64_t words[4]; size - i >= sizeof words; i += sizeof words) {
        memcpy(words, text + i, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080u)
            break;
    }
    while (i < size && (unsigned char)text[i] < 0x80)
        i++;
    return i;
}

const char *typeset_complaint(const char *text, size_t size)
{
    for (size_t i = 0; (i = skip_ascii(text, size, i)) < size; i++) {
        const char before[2] = {(char)(i > 1 ? text[i - 2] : ' '), (char)(i > 0 ? text[i - 1] : ' ')};
        const enum kind kind = change_at(text + i, size - i, before).kind;
        if (kind == INVISIBLE)
            return "an invisible character, which should be removed";
        if (kind != OTHER)
            return kind == MINUS || kind == DASH ? "a typeset minus sign, which should be a plain '-'"
                                                 : "a special space, which should be a plain one";
    }
    return NULL;
}

bool typeset_same(const char *one, const char *other)
{
    char a[MAX_NAME], b[MAX_NAME];
    const size_t a_size = strlen(one), b_size = strlen(other);
    if (a_size >= MAX_NAME || b_size >= MAX_NAME)
        return strcmp(one, other) == 0;
    memcpy(a, one, a_size + 1);
    memcpy(b, other, b_size + 1);
    const size_t size = typeset_make_plain(a, a_size);
    return size == typeset_make_plain(b, b_size) && memcmp(a, b, size) == 0;
}

size_t typeset_space_size(const char *text, size_t size, bool *wide)
{
    const struct character c = character_at(text, size);
    *wide = c.kind == WIDE_SPACE;
    return *wide || c.kind == NARROW_SPACE ? c.size : 0;
}

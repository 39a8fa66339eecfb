/* Decimal numbers, eight digits at a time. With up to 15 digits and a power of ten within 22, the result is the nearest
 * double (Clinger, "How to Read Floating Point Numbers Accurately", 1990); otherwise it is that or its neighbour. */
#pragma once

#include "io/particles/text.h"

#define NUMBER_EXACT_DIGITS 15
#define NUMBER_EXACT_POWER 22

/* The digits of a number, without its sign and exponent. */
struct digits {
    struct text text;
    uint64_t value; /* Wraps past 19 digits. */
    int64_t count, decimals;
};

extern const double number_powers_of_ten[NUMBER_EXACT_POWER + 1];

/* The rest of number_parse(), for all but plain short numbers. */
const char *number_finish(const struct digits *digits, double *out);

static inline const char *number_append_digits(const char *at, uint64_t *value)
{
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    unsigned count;
    do {
        uint64_t word = load_word(at) ^ EVERY_BYTE('0');
        count = bytes_before_mark((word + EVERY_BYTE(0x80 - 10)) | word);
        /* Pad with leading zeros, then join neighbours: into pairs, fours and the eight. */
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ffu;
        word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffffu;
        *value = *value * scales[count] + (word * (10000ull << 32 | 1) >> 32);
        at += count;
    } while (count == 8);
    return at;
}

/* Reads the number that starts at `at` and returns its end, or NULL if there is none. Its decimal mark is a point or
 * `decimal_mark`. It may be `nan` or `inf`. Eight bytes from its end must be readable. */
__attribute__((always_inline)) static inline const char *number_parse(const char *at, char decimal_mark, double *out)
{
    const bool negative = *at == '-';
    const char *begin = at + (negative | (*at == '+'));
    uint64_t value = 0;
    at = number_append_digits(begin, &value);
    int64_t count = at - begin;
    int64_t decimals = 0;
    if (*at == '.' || *at == decimal_mark) {
        const char *fraction = at + 1;
        at = number_append_digits(fraction, &value);
        decimals = at - fraction;
        count += decimals;
    }
    /* Signs are unpredictable, so they are applied without a branch. */
    static const double signs[] = {1, -1};
    if (is_space(*at) && count > 0 && count <= NUMBER_EXACT_DIGITS) {
        *out = (double)(int64_t)value / number_powers_of_ten[decimals] * signs[negative];
        return at;
    }
    at = number_finish(&(struct digits){{begin, at}, value, count, decimals}, out);
    *out *= signs[negative];
    return at;
}

/* Whether all of `text`, blanks aside, is a number. Its decimal mark is a point or a comma. */
bool number_from_text(struct text text, double *out);

#include "io/particles/number.h"

#include "base/util.h"

#include <math.h>
#include <stdlib.h>

#define HELD_DIGITS 19
/* With any digits that are held, this power of ten is outside a double's range. */
#define POWER_LIMIT 400

const double number_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const char *parse_name(const char *at, double *out)
{
    static const struct {
        const char *name;
        double value;
    } names[] = {{"nan", NAN}, {"infinity", INFINITY}, {"inf", INFINITY}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *end = at + strlen(names[i].name);
        if (text_starts((struct text){at, end}, names[i].name)) {
            *out = names[i].value;
            return end;
        }
    }
    return NULL;
}

/* Besides e, Fortran writes D, or no letter before three digits; Mathematica writes *^. */
static const char *parse_exponent(const char *begin, int64_t *out)
{
    const char *at = begin;
    if (to_lower(*at) == 'e' || to_lower(*at) == 'd')
        at++;
    else if (at[0] == '*' && at[1] == '^')
        at += 2;
    const bool marked = at != begin;
    const bool negative = *at == '-';
    const char *first = at + (negative || *at == '+');
    int64_t exponent = 0;
    for (at = first; is_digit(*at); at++)
        exponent = MIN(exponent * 10 + (*at - '0'), INT32_MAX);
    if (marked ? at == first : at - first != 3)
        return begin;
    *out = negative ? -exponent : exponent;
    return at;
}

/* Keeps the leading significant digits, and adds the number of those dropped to `*power`. */
static uint64_t leading_digits(struct text text, int64_t *power)
{
    uint64_t value = 0;
    unsigned held = 0;
    for (const char *at = text.begin; at < text.end; at++) {
        if (!is_digit(*at))
            continue;
        if (held < HELD_DIGITS) {
            value = value * 10 + (uint64_t)(*at - '0');
            held += value != 0;
        } else {
            ++*power;
        }
    }
    return value;
}

static double scale(uint64_t value, int64_t power)
{
    int64_t size = MIN(llabs(power), POWER_LIMIT);
    if (value <= (uint64_t)1 << 53 && size <= NUMBER_EXACT_POWER)
        return power < 0 ? (double)value / number_powers_of_ten[size] : (double)value * number_powers_of_ten[size];
    long double factor = 1;
    for (; size > NUMBER_EXACT_POWER; size -= NUMBER_EXACT_POWER)
        factor *= number_powers_of_ten[NUMBER_EXACT_POWER];
    factor *= number_powers_of_ten[size];
    return (double)(power < 0 ? (long double)value / factor : (long double)value * factor);
}

const char *number_finish(const struct digits *digits, double *out)
{
    *out = 0;
    if (digits->count == 0)
        return parse_name(digits->text.begin, out);
    int64_t power = 0;
    const char *end = parse_exponent(digits->text.end, &power);
    power -= digits->decimals;
    const uint64_t value = digits->count > HELD_DIGITS ? leading_digits(digits->text, &power) : digits->value;
    *out = scale(value, power);
    return end;
}

bool number_from_text(struct text text, double *out)
{
    text = text_trim(text);
    char copy[80] = "";
    const size_t length = text_length(text);
    if (length + sizeof(uint64_t) > sizeof copy)
        return false;
    memcpy(copy, text.begin, length);
    return number_parse(copy, ',', out) == copy + length;
}

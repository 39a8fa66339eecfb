#include "io/particles/text.h"

#include "base/util.h"

bool text_is(struct text text, const char *string)
{
    return text_starts(text, string) && text_length(text) == strlen(string);
}

struct text text_after(struct text text, const char *string)
{
    for (; text.begin < text.end; text.begin++)
        if (text_starts(text, string))
            return (struct text){text.begin + strlen(string), text.end};
    return (struct text){0};
}

struct text text_trim(struct text text)
{
    while (text.begin < text.end && is_space(*text.begin))
        text.begin++;
    while (text.begin < text.end && is_space(text.end[-1]))
        text.end--;
    return text;
}

static bool parts_words(char c)
{
    return is_space(c) || c == ',' || c == ';' || c == '"' || c == '\'';
}

struct text text_take_word(struct text *rest)
{
    while (rest->begin < rest->end && parts_words(*rest->begin))
        rest->begin++;
    const char *begin = rest->begin;
    while (rest->begin < rest->end && !parts_words(*rest->begin))
        rest->begin++;
    return (struct text){begin, rest->begin};
}

bool text_to_count(struct text text, uint64_t *out)
{
    *out = 0;
    for (const char *at = text.begin; at < text.end; at++) {
        if (!is_digit(*at))
            return false;
        *out = *out >= UINT64_MAX / 10 ? UINT64_MAX : *out * 10 + (uint64_t)(*at - '0');
    }
    return text.begin < text.end;
}

struct excerpt text_excerpt(struct text text)
{
    struct excerpt excerpt = {{0}};
    const size_t length = MIN(text_length(text), sizeof excerpt.string - 1);
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)text.begin[i];
        excerpt.string[i] = (char)(c >= ' ' && c <= '~' ? c : '?');
    }
    return excerpt;
}

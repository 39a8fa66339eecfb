#include "io/scene/json_text.h"

#include "base/spelling.h"
#include "base/typeset.h"

#include <stdio.h>
#include <string.h>

/* JSON's signs stand a few bytes apart, too close for strspn() to repay its set-up. */
enum { BLANK = 1, NESTS = 2, ENDS_VALUE = 4, ENDS_WORD = 8 };
static const unsigned char roles[256] = {
    ['\0'] = NESTS | ENDS_VALUE | ENDS_WORD,
    [' '] = BLANK | ENDS_VALUE | ENDS_WORD,
    ['\t'] = BLANK | ENDS_VALUE | ENDS_WORD,
    ['\r'] = BLANK | ENDS_VALUE | ENDS_WORD,
    ['\n'] = BLANK | ENDS_VALUE | ENDS_WORD,
    ['"'] = NESTS | ENDS_WORD,
    ['['] = NESTS | ENDS_WORD,
    ['{'] = NESTS | ENDS_WORD,
    [']'] = NESTS | ENDS_VALUE | ENDS_WORD,
    ['}'] = NESTS | ENDS_VALUE | ENDS_WORD,
    [','] = ENDS_VALUE | ENDS_WORD,
    [':'] = ENDS_WORD,
    ['/'] = ENDS_WORD,
    ['#'] = ENDS_WORD,
};

static size_t length_before(const char *text, unsigned role)
{
    size_t length = 0;
    while (!(roles[(unsigned char)text[length]] & role))
        length++;
    return length;
}

const char *json_text_skip_blanks(const char *text)
{
    while (roles[(unsigned char)*text] & BLANK)
        text++;
    return text;
}

static size_t string_length(const char *quote)
{
    const char *end = quote + 1;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    return (size_t)(end - quote) + (*end == '"');
}

/* 0 for anything else, and for a comment that is never closed. */
static size_t comment_length(const char *text)
{
    if (text[0] == '#' || (text[0] == '/' && text[1] == '/'))
        return strcspn(text, "\r\n");
    const char *end = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

/* Rewrites the word at `text`, and pads it with blanks to its old length, which it returns. */
static size_t make_plain(char *text)
{
    const size_t length = length_before(text, ENDS_WORD);
    if (length == 0)
        return 0;
    const size_t kept = typeset_make_plain(text, length);
    memset(text + kept, ' ', length - kept);
    return length;
}

void json_text_clean(char *text)
{
    char *last = text; /* The last sign that counts. */
    while (*(text += json_text_skip_blanks(text) - text)) {
        const size_t comment = comment_length(text);
        for (size_t i = 0; i < comment; i++, text++)
            if (*text != '\r' && *text != '\n')
                *text = ' ';
        if (comment > 0)
            continue;
        const size_t word = make_plain(text);
        if (*text == ' ')
            continue;
        /* The parser will stop here. */
        if (*text == '/')
            return;
        if ((*text == ']' || *text == '}') && *last == ',')
            *last = ' ';
        last = text;
        text += *text == '"' ? string_length(text) : word ? word : 1;
    }
}

const char *json_text_skip_value(const char *value)
{
    if (*value != '[' && *value != '{' && *value != '"')
        return value + length_before(value, ENDS_VALUE);
    size_t depth = 0;
    do {
        value += length_before(value, NESTS);
        if (!*value)
            break;
        depth += *value == '[' || *value == '{';
        depth -= *value == ']' || *value == '}';
        value += *value == '"' ? string_length(value) : 1;
    } while (depth > 0);
    return value;
}

const char *json_text_value_of(const char *key)
{
    const char *colon = json_text_skip_blanks(key + string_length(key));
    return *colon == ':' ? json_text_skip_blanks(colon + 1) : colon;
}

/* From a value to what follows its comma. */
static const char *next_item(const char *value)
{
    const char *comma = json_text_skip_blanks(json_text_skip_value(value));
    return *comma == ',' ? json_text_skip_blanks(comma + 1) : NULL;
}

const char *json_text_member(const char *object, const char *key)
{
    const char *member = *object == '{' ? json_text_skip_blanks(object + 1) : NULL;
    for (; member && *member == '"'; member = next_item(json_text_value_of(member))) {
        char typed[256];
        snprintf(typed, sizeof typed, "%.*s", (int)strcspn(member + 1, "\""), member + 1);
        if (spelling_matches(typed, key))
            return member;
    }
    return NULL;
}

const char *json_text_element(const char *array, size_t index)
{
    const char *element = *array == '[' ? json_text_skip_blanks(array + 1) : NULL;
    for (; element && index > 0; index--)
        element = next_item(element);
    return element;
}

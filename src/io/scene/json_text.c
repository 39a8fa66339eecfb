#include "io/scene/json_text.h"

#include "base/spelling.h"
#include "base/typeset.h"

#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

const char *json_text_skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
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
    const size_t length = strcspn(text, "\"/#,:[]{}" BLANKS);
    const size_t kept = typeset_make_plain(text, length);
    memset(text + kept, ' ', length - kept);
    return length;
}

void json_text_clean(char *text)
{
    char *last = text; /* The last sign that counts. */
    while (*(text += strspn(text, BLANKS))) {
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
        return value + strcspn(value, ",]}" BLANKS);
    size_t depth = 0;
    do {
        value += strcspn(value, "\"[]{}");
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

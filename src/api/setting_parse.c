/* Turns a setting's text into its value. */
#include "api/setting_table.h"

#include "base/decimal.h"
#include "base/error.h"
#include "base/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

/* Advances past the number. strtod() alone would take the 0x of a size for hexadecimal. */
static bool read_number(const char **text, double *number)
{
    char digits[512], *end;
    *text += strspn(*text, BLANKS);
    const size_t length = strcspn(*text, BLANKS ",xX");
    if (length >= sizeof digits)
        return false;
    memcpy(digits, *text, length);
    digits[length] = '\0';
    *number = decimal_parse(digits, &end);
    *text += length + strspn(*text + length, BLANKS);
    return end != digits && !*end;
}

/* `count` numbers in the setting's range, with one of `separators` between them. */
static bool read_numbers(const struct setting *setting, const char *text, const char *separators, size_t count,
                         double *numbers)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && (!*text || !strchr(separators, *text++)))
            return false;
        if (!read_number(&text, &numbers[i]) || !(numbers[i] >= setting->low && numbers[i] <= setting->high))
            return false;
    }
    return !*text;
}

static bool all_whole(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != floor(numbers[i]))
            return false;
    return true;
}

static bool parse_reals(const struct setting *setting, const char *text, size_t count, double *field)
{
    double numbers[3];
    if (!read_numbers(setting, text, ",", count, numbers))
        return false;
    memcpy(field, numbers, count * sizeof *field);
    return true;
}

static bool parse_whole(const struct setting *setting, const char *text, uint64_t *field)
{
    double number;
    if (!read_numbers(setting, text, "", 1, &number) || !all_whole(&number, 1))
        return false;
    *field = (uint64_t)number;
    return true;
}

static bool parse_wholes(const struct setting *setting, const char *text, const char *separators, size_t count,
                         uint32_t *field)
{
    double numbers[3];
    if (!read_numbers(setting, text, separators, count, numbers) || !all_whole(numbers, count))
        return false;
    for (size_t i = 0; i < count; i++)
        field[i] = (uint32_t)numbers[i];
    return true;
}

static bool parse_choice(const struct setting *setting, const char *text, unsigned *field)
{
    const char *name = setting->about.accepts;
    for (unsigned index = 0; *name; index++) {
        const size_t length = strcspn(name, ",");
        if (strlen(text) == length && strncasecmp(text, name, length) == 0) {
            *field = index;
            return true;
        }
        name += length + strspn(name + length, ", ");
    }
    return false;
}

static bool parse_switch(const struct setting *setting, const char *text, bool *field)
{
    unsigned index;
    if (!parse_choice(setting, text, &index))
        return false;
    *field = index;
    return true;
}

/* As 0xRRGGBB. The names have their values in CSS. */
static bool read_color(const char *text, uint32_t *color)
{
    static const struct {
        const char *name;
        uint32_t color;
    } named[] = {{"white", 0xffffff},  {"black", 0},       {"gray", 0x808080},    {"grey", 0x808080},
                 {"silver", 0xc0c0c0}, {"red", 0xff0000},  {"green", 0x008000},   {"blue", 0x0000ff},
                 {"navy", 0x000080},   {"cyan", 0x00ffff}, {"magenta", 0xff00ff}, {"yellow", 0xffff00}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        *color = named[i].color;
        if (strcasecmp(text, named[i].name) == 0)
            return true;
    }
    /* A shell takes an unquoted # for a comment, so people leave it out. */
    const char *digits = text + (*text == '#');
    if (strlen(digits) == 6 && strspn(digits, "0123456789abcdefABCDEF") == 6) {
        *color = (uint32_t)strtoul(digits, NULL, 16);
        return true;
    }
    double rgb[3];
    if (!read_numbers(&(struct setting){.high = 255}, text, ",", 3, rgb))
        return false;
    const bool fractions = fmax(rgb[0], fmax(rgb[1], rgb[2])) <= 1;
    *color = 0;
    for (int i = 0; i < 3; i++)
        *color = *color << 8 | (uint32_t)lround(fractions ? rgb[i] * 255 : rgb[i]);
    return fractions || all_whole(rgb, 3);
}

static bool parse_background(const char *text, struct background *field)
{
    const bool transparent = strcasecmp(text, "transparent") == 0;
    uint32_t color = 0;
    if (!transparent && !read_color(text, &color))
        return false;
    *field = (struct background){{(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}, transparent};
    return true;
}

static orbray_status replace_text(const char *text, char **field)
{
    char *copy = strdup(text);
    if (!copy)
        return error_set(ORBRAY_ERROR_MEMORY, "not enough memory for a setting");
    free(*field);
    *field = copy;
    return ORBRAY_OK;
}

static orbray_status add_raw(const char *text, size_t name_length, struct raw_requests *field)
{
    if (field->count == SETTINGS_MAX_RAWS)
        return error_set(ORBRAY_ERROR_ARGUMENT, "--raw can be given at most %d times", SETTINGS_MAX_RAWS);
    struct raw_request *request = &field->items[field->count];
    TRY(replace_text(text, &request->channel));
    request->channel[name_length] = '\0';
    request->path = request->channel + name_length + 1;
    field->count++;
    return ORBRAY_OK;
}

static orbray_status verdict(const struct setting *setting, const char *text, bool understood)
{
    if (understood)
        return ORBRAY_OK;
    return error_set(ORBRAY_ERROR_ARGUMENT, "--%s cannot be '%s': it takes %s%s%s", setting->about.name, text,
                     setting->type == SETTING_CHOICE ? "one of " : "", setting->about.accepts,
                     setting->automatic ? ", or auto" : "");
}

orbray_status setting_parse(const struct setting *setting, const char *text, void *field)
{
    /* Only single numbers are automatic, and both kinds take eight bytes. */
    if (setting->automatic && strcasecmp(text, "auto") == 0) {
        memset(field, 0, sizeof(uint64_t));
        return ORBRAY_OK;
    }
    const char *equals = strchr(text, '=');
    switch (setting->type) {
    case SETTING_SWITCH:
        return verdict(setting, text, parse_switch(setting, text, field));
    case SETTING_WHOLE:
        return verdict(setting, text, parse_whole(setting, text, field));
    case SETTING_NUMBER:
        return verdict(setting, text, parse_reals(setting, text, 1, field));
    case SETTING_POINT:
        return verdict(setting, text, parse_reals(setting, text, 3, field));
    case SETTING_SIZE:
        return verdict(setting, text, parse_wholes(setting, text, "xX,", 2, field));
    case SETTING_BYTES:
        return verdict(setting, text, parse_wholes(setting, text, ",", 3, field));
    case SETTING_CHOICE:
        return verdict(setting, text, parse_choice(setting, text, field));
    case SETTING_BACKGROUND:
        return verdict(setting, text, parse_background(text, field));
    case SETTING_RAW:
        return equals && equals[1] ? add_raw(text, (size_t)(equals - text), field) : verdict(setting, text, false);
    case SETTING_TEXT:
        break;
    }
    return *text ? replace_text(text, field) : verdict(setting, text, false);
}

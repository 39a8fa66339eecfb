#include "api/settings.h"

#include "api/setting_table.h"
#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* Longer than any setting's name. */
#define NAME_SIZE 32

const orbray_setting *orbray_setting_at(size_t index)
{
    return index < setting_count ? &setting_table[index].about : NULL;
}

static void *field_of(orbray_settings *settings, const struct setting *setting)
{
    return (char *)settings + setting->offset;
}

orbray_status orbray_settings_create(orbray_settings **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return error_set(ORBRAY_ERROR_MEMORY, "not enough memory for the settings");
    orbray_status status = ORBRAY_OK;
    for (const struct setting *row = setting_table; row < setting_table + setting_count && status == ORBRAY_OK; row++)
        if (row->preset)
            status = setting_parse(row, row->about.by_default, field_of(*out, row));
    if (status != ORBRAY_OK) {
        orbray_settings_destroy(*out);
        *out = NULL;
    }
    return status;
}

void orbray_settings_destroy(orbray_settings *settings)
{
    if (!settings)
        return;
    for (size_t i = 0; i < setting_count; i++)
        if (setting_table[i].type == SETTING_TEXT)
            free(*(char **)field_of(settings, &setting_table[i]));
    for (size_t i = 0; i < settings->raw.count; i++)
        free(settings->raw.items[i].channel);
    free(settings);
}

/* setting_count if there is none. */
static size_t index_of(const char *name)
{
    size_t index = 0;
    while (index < setting_count && strcmp(name, setting_table[index].about.name) != 0)
        index++;
    return index;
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
    return strncmp(typed, name, strlen(typed)) == 0 ? 1 : row[length];
}

static orbray_status refuse_name(const char *typed)
{
    const char *nearest = NULL;
    size_t fewest = strlen(typed) / 2 + 1;
    for (size_t i = 0; i < setting_count; i++) {
        const size_t edits = edits_between(typed, setting_table[i].about.name);
        if (edits < fewest) {
            fewest = edits;
            nearest = setting_table[i].about.name;
        }
    }
    if (!nearest)
        return error_set(ORBRAY_ERROR_ARGUMENT, "unknown option --%s", typed);
    return error_set(ORBRAY_ERROR_ARGUMENT, "unknown option --%s: did you mean --%s?", typed, nearest);
}

orbray_status orbray_settings_set(orbray_settings *settings, const char *name, const char *value)
{
    const size_t index = index_of(name);
    if (index == setting_count)
        return refuse_name(name);
    TRY(setting_parse(&setting_table[index], value ? value : "", field_of(settings, &setting_table[index])));
    settings->given |= (uint64_t)1 << index;
    return ORBRAY_OK;
}

bool settings_given(const orbray_settings *settings, const char *name)
{
    return settings->given >> index_of(name) & 1;
}

orbray_status settings_check_use(const orbray_settings *settings, unsigned use, const char *command)
{
    for (size_t i = 0; i < setting_count; i++)
        if (settings->given >> i & 1 && !(setting_table[i].about.uses & use))
            return error_set(ORBRAY_ERROR_ARGUMENT, "--%s is not an option of %s", setting_table[i].about.name,
                             command);
    return ORBRAY_OK;
}

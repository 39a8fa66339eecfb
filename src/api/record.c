#include "api/record.h"

#include "api/json.h"
#include "api/setting_table.h"
#include "base/error.h"
#include "io/image/png_settings.h"

#include <stdlib.h>

json_t *record_settings(const orbray_settings *settings)
{
    json_t *object = json_object();
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *row = &setting_table[i];
        const char *text = settings->given[i];
        if (text && !row->local)
            json_put(&object, row->about.name, json_foreign_text(text));
    }
    return object;
}

orbray_status record_make(const orbray_settings *settings, const struct subject *subject, char **text)
{
    const bool render = subject->use == ORBRAY_FOR_RENDER;
    json_t *record = json_pack("{si ss ss}", "version", RECORD_VERSION, "program", "orbray " ORBRAY_VERSION, "command",
                               render ? "render" : "fractal");
    if (render)
        json_put(&record, "input", json_foreign_text(subject->inputs[0]));
    json_put(&record, "settings", record_settings(settings));
    if (subject->scene && subject->scene->size <= RECORD_MAX_SCENE_BYTES)
        json_put(&record, "scene", json_loads(subject->scene->text, JSON_DECODE_INT_AS_REAL, NULL));
    return json_finish(record, text);
}

orbray_status record_describe(const char *path, json_t **out)
{
    uint32_t size[2];
    char *text;
    TRY(png_read_settings(path, size, &text));
    if (!text)
        return error_set(ORBRAY_ERROR_INPUT, "%s: the PNG carries no settings of orbray", path);
    json_t *record = json_loads(text, 0, NULL);
    free(text);
    const json_int_t version = json_integer_value(json_object_get(record, "version"));
    if (version != RECORD_VERSION) {
        json_decref(record);
        return error_set(ORBRAY_ERROR_INPUT, "%s: the settings in the PNG %s", path,
                         version > RECORD_VERSION ? "need a newer orbray" : "are damaged");
    }
    *out = json_pack("{ss s[II]}", "format", "png", "size", (json_int_t)size[0], (json_int_t)size[1]);
    json_object_update_missing(*out, record);
    json_decref(record);
    return ORBRAY_OK;
}

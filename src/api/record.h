/* What a PNG carries about its making. docs/command-line.md describes the format. */
#pragma once

#include "api/outputs.h"

#include <jansson.h>

#define RECORD_VERSION 1
/* A longer scene file is left out. */
#define RECORD_MAX_SCENE_BYTES (256 << 10)

/* The settings that were given, as texts by their names, less those that do not change the picture. NULL without
 * memory. */
json_t *record_settings(const orbray_settings *settings);

/* The caller frees the text. */
orbray_status record_make(const orbray_settings *settings, const struct subject *subject, char **text);

/* The answer of `orbray info` for a PNG. */
orbray_status record_describe(const char *path, json_t **out);

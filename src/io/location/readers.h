/* A reader for each format. `text` has LF line ends, and is cut up in place. The location starts zeroed. */
#pragma once

#include "io/location/keys.h"

orbray_status kfr_read(struct fields *fields, char *text, struct location *out);
orbray_status kfp_read(struct fields *fields, char *text, struct location *out);
orbray_status toml_location_read(struct fields *fields, char *text, struct location *out);
/* `name` chooses the entry, or is NULL. */
orbray_status par_read(struct fields *fields, char *text, const char *name, struct location *out);

/* Gives each value under its whole dotted key. An array is one empty field, and the fields of any tables in it. */
orbray_status toml_split(struct fields *fields, char *text);

/* Sets the centre, zoom and transform from the fields of an entry. */
void par_read_view(struct fields *fields, struct location *out);

/* Reads one object of a scene file, and refuses what its kind does not allow. */
#pragma once

#include "base/point.h"
#include "base/spelling.h"
#include "io/scene/document.h"
#include "io/scene/vocabulary.h"
#include "kernel/vector.h"

struct field_value {
    json_t *json; /* NULL if the field is not given, and then the rest is not set. */
    struct trail trail;
    double number;      /* Of a switch, 0 or 1. Of an emission that is a colour, NAN. */
    struct point point; /* A direction has unit length. */
    struct vec3 color;
};

struct fields {
    struct field_value of[FIELD_COUNT];
};

orbray_status fields_read(const struct document *document, const struct trail *trail, json_t *object,
                          const struct object_kind *kind, struct fields *out);

/* For an object whose "type" names one of several kinds. */
orbray_status fields_read_typed(const struct document *document, const struct trail *trail, json_t *object,
                                const struct object_kind *kinds, size_t count, size_t *kind, struct fields *out);

static inline double fields_number(const struct fields *fields, enum field_name name, double otherwise)
{
    return fields->of[name].json ? fields->of[name].number : otherwise;
}

/* NULL if it is not given. */
static inline const char *fields_text(const struct fields *fields, enum field_name name)
{
    return json_string_value(fields->of[name].json);
}

/* Whether the value is a colour. */
bool fields_parse_color(const json_t *value, struct vec3 *color);

/* For a name that is none of those considered. `what` is such as "key"; `hint` is for when none is near. */
orbray_status fields_refuse_name(const struct document *document, const struct trail *trail, const char *what,
                                 const struct suggestion *suggestion, const char *hint);

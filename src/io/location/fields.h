/* The keys and values of a location file. The first failure is kept in `status`, and what is read after it does not
 * matter, so a reader checks once at its end. */
#pragma once

#include "io/location/location.h"

#include <float.h>

#define FIELDS_MAX_COUNT 65536
#define FIELDS_MAX_COORDINATE 1000.0
#define FIELDS_MAX_STRETCH 1e6

struct field {
    char key[LOCATION_NAME_SIZE]; /* Cut short if longer. */
    char *value;                  /* In the file's text. */
    unsigned line;
    bool lacks_colon;            /* It is a remark, unless its key is asked for. */
    const struct key_rule *rule; /* From keys_classify(); NULL for an unknown key. */
};

struct fields {
    const char *path;
    struct field *items; /* The owner frees them. */
    size_t count;
    bool last_wins;     /* Otherwise a key may be repeated only with the same value. */
    bool slash_lists;   /* Slashes part the items of a value. */
    bool decimal_comma; /* It may stand for the point. */
    bool has_comma;     /* It has, in a number that was read. */
    orbray_status status;
};

char *trim_in_place(char *string);

/* Trims the value, even a quoted one. */
void fields_add(struct fields *fields, const char *key, char *value, unsigned line);
/* Records an error that begins with the file and, unless it is 0, the line. */
__attribute__((format(printf, 3, 4))) void fields_refuse(struct fields *fields, unsigned line, const char *format, ...);
/* Refuses `what`, which the field asks for and orbray does not draw. */
void fields_refuse_formula(struct fields *fields, const struct field *field, const char *what);
void fields_lack_memory(struct fields *fields);

/* Ignores letter case. NULL if the key is absent. */
const struct field *fields_find(struct fields *fields, const char *key);

bool field_is_number(const struct fields *fields, const char *text);
/* Checks `text`, which is the field's value or a part of it, and rewrites it as strtod() takes it. */
double field_number(struct fields *fields, const struct field *field, char *text, double low, double high);
/* Parts the value at each `separator`, which may also end it. Returns the count, of which at most `most` are stored. */
size_t field_split(const struct field *field, char separator, char **parts, size_t most);

/* These give `absent` if the key is. */
double fields_number(struct fields *fields, const char *key, double absent);
uint64_t fields_whole(struct fields *fields, const char *key, uint64_t absent, double low, double high);
bool fields_switch(struct fields *fields, const char *key, bool absent);
const char *fields_coordinate(struct fields *fields, const char *key, const char *absent);

/* 1 if the key is absent. */
struct zoom fields_zoom(struct fields *fields, const char *key);
/* Checks the range of a zoom that was worked out from the field. */
struct zoom field_implied_zoom(struct fields *fields, const struct field *field, struct zoom zoom);
/* From a key that holds `per_doubling` times the binary logarithm of the plane's stretch, the picture's. */
double fields_stretch(struct fields *fields, const char *key, double per_doubling);
/* For a file that does not say whose it is: the defaults of a program are no evidence of a location. */
void fields_require_centre(struct fields *fields, const char *re, const char *im);
/* "RE,IM", which the caller frees. */
char *fields_point(struct fields *fields, const char *re, const char *im);
/* Refuses `what` if the key has another value than `usual`. */
void fields_expect(struct fields *fields, const char *key, double usual, const char *what);

/* Adds to a list for the user, unless it ends with the item already. A full list ends with an ellipsis. */
void location_list_add(char list[LOCATION_LIST_SIZE], const char *item);

/* What each key of a location format means for orbray. A format has one table, and its reader checks every key of a
 * file against it, so that none which changes the picture is passed over. */
#pragma once

#include "io/location/fields.h"

#define KEY_MAX_NEUTRALS 5

enum key_role {
    KEY_USED,     /* The reader honours it, or refuses the values that it cannot. */
    KEY_HARMLESS, /* Speed, sampling, the user interface, or a detail of something that another key turns on. */
    KEY_COLORING, /* Changes only colours. Unless it is neutral, a warning names it. */
    KEY_REFUSED,  /* Changes what is drawn, unless it is neutral. */
};

struct key_rule {
    enum key_role role;
    const char *names; /* Parted by blanks. One that ends in a point covers the keys of that table that no row names. */
    const char *what;  /* What the key asks for, in messages. A colouring without it goes by its names. */
    /* The values that change nothing: numbers, where 0 is also false, or patterns as in the shell. */
    const char *neutral[KEY_MAX_NEUTRALS];
    const char *only_with; /* Unless NULL, a switch without which the key does nothing. */
};

/* Each table ends with a row without names. */
extern const struct key_rule kfr_keys[], fraktaler_keys[], rust_fractal_keys[], fractint_keys[];

/* Gives each field its rule, which the functions below need. */
void keys_classify(struct fields *fields, const struct key_rule *table);

/* Refuses the first row of KEY_REFUSED that has a key which is not neutral. */
void keys_refuse_active(struct fields *fields, const struct key_rule *table);
/* Notes such rows of KEY_COLORING in the location. */
void keys_note_coloring(struct fields *fields, const struct key_rule *table, struct location *out);

/* For a file that is known to be for a program which passes over keys that it lacks: lists them in the location. */
void keys_note_unknown(const struct fields *fields, struct location *out);
/* For any other file. `program` is the one whose keys the table has. */
void keys_refuse_unknown(struct fields *fields, const char *program);

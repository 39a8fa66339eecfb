/* Rows whose fields are parted by blanks, commas or semicolons. */
#pragma once

#include "io/particles/lines.h"

#define TABLE_LEADING_FIELDS 4

/* How a line splits into fields. */
struct table_shape {
    char separator;
    size_t field_count;
    struct text leading[TABLE_LEADING_FIELDS];
};

/* The line must be followed by a line end or the padding. */
struct table_shape table_shape(struct text line);

/* Skips leading blanks and separators. What is left is empty if the line is blank or a comment. */
static inline struct text table_content(struct text line)
{
    while (line.begin < line.end && (is_space(*line.begin) || *line.begin == ',' || *line.begin == ';'))
        line.begin++;
    if (line.begin < line.end && *line.begin == '#')
        line.end = line.begin;
    return line;
}

/* Three numbers, alone or after a species. */
bool table_is_point(const struct table_shape *shape);
/* Gives a frame without columns x, y and z, perhaps after an element, and numbered ones up to `count`. */
orbray_status table_add_point_columns(struct frame *frame, bool has_species, size_t count);

/* Reads the number of particles from a header's word. */
orbray_status table_stated_count(const struct reader *reader, struct text word, uint64_t *out);

/* Finds `count` rows of the frame's columns. The first tells the separator, and which columns are not numbers. */
orbray_status table_find_rows(struct reader *reader, line_classifier *classify, uint64_t count, struct frame *frame);

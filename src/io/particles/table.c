#include "io/particles/table.h"

#include "base/util.h"
#include "io/particles/number.h"

static inline const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static inline const char *field_end(const char *at, char separator)
{
    if (*at == '"') {
        do
            at++;
        while (*at != '"' && (unsigned char)*at >= ' ');
    }
    unsigned length;
    do {
        const uint64_t word = load_word(at);
        const uint64_t others = word ^ EVERY_BYTE(separator);
        length = bytes_before_mark(((word - EVERY_BYTE(' ' + 1)) & ~word) | ((others - EVERY_BYTE(1)) & ~others));
        at += length;
    } while (length == 8);
    return at;
}

/* At the line's end it stays there. Two separators in a row enclose an empty field. */
static inline const char *next_field(const char *end, char separator)
{
    end = skip_blanks(end);
    return *end == separator ? skip_blanks(end + 1) : end;
}

static struct text take_field(const char **at, char separator)
{
    const struct text field = {*at, field_end(*at, separator)};
    *at = next_field(field.end, separator);
    return field;
}

/* A comma is a decimal mark if it can be: alone in its field, and between two digits. */
static char find_separator(struct text line)
{
    if (memchr(line.begin, ';', text_length(line)))
        return ';';
    bool marked = false;
    for (const char *at = line.begin; at < line.end; at++) {
        if (*at == ',' && (marked || at == line.begin || !is_digit(at[-1]) || !is_digit(at[1])))
            return ',';
        marked = !is_space(*at) && (marked || *at == ',' || *at == '.');
    }
    return ' ';
}

struct table_shape table_shape(struct text line)
{
    const char *comment = memchr(line.begin, '#', text_length(line));
    line.end = comment ? comment : line.end;
    struct table_shape shape = {.separator = find_separator(line)};
    const char *at = skip_blanks(line.begin);
    for (size_t i = 0; at < line.end && !is_space(*at); i++) {
        const struct text field = take_field(&at, shape.separator);
        if (i < TABLE_LEADING_FIELDS)
            shape.leading[i] = field;
        if (text_length(field) > 0)
            shape.field_count = i + 1;
    }
    return shape;
}

orbray_status table_stated_count(const struct reader *reader, struct text word, uint64_t *out)
{
    if (!text_to_count(word, out))
        return reader_error(reader, "expected the number of particles, found '%s'", text_excerpt(word).string);
    if (*out > SPHERE_SET_MAX_COUNT)
        return reader_error(reader, "the header states %s particles, more than the limit of %u",
                            text_excerpt(word).string, SPHERE_SET_MAX_COUNT);
    return ORBRAY_OK;
}

static bool is_cut(const struct frame *frame, struct text row, struct text before)
{
    const size_t count = table_shape(row).field_count;
    return count < frame->used_columns || (count < frame->column_count && count < table_shape(before).field_count);
}

static void learn_from_row(struct text line, struct frame *frame)
{
    frame->text.separator = find_separator(line);
    const char *at = skip_blanks(line.begin);
    for (size_t i = 0; i < frame->column_count; i++) {
        struct column *column = &frame->columns[i];
        const struct text field = take_field(&at, frame->text.separator);
        double number;
        if (column->kind == COLUMN_NUMBER && column->role == ROLE_NONE && !number_from_text(field, &number))
            column->kind = COLUMN_TEXT;
    }
}

orbray_status table_find_rows(struct reader *reader, line_classifier *classify, uint64_t count, struct frame *frame)
{
    struct text first;
    TRY(lines_peek(reader, classify, &first));
    if (first.begin)
        learn_from_row(first, frame);
    return lines_find_rows(reader, &(struct line_rules){classify, is_cut}, count, frame);
}

__attribute__((cold)) static orbray_status bad_field(const struct frame *frame, size_t column, const char *at)
{
    const struct text field = take_field(&at, frame->text.separator);
    const char *name = frame->columns[column].name.string;
    if (text_length(field) == 0)
        return error_set(ORBRAY_ERROR_INPUT, "the row has no value for %s (column %zu of %zu)", name, column + 1,
                         frame->column_count);
    return error_set(ORBRAY_ERROR_INPUT, "%s is '%s', which is not a number", name, text_excerpt(field).string);
}

orbray_status table_read_row(const struct frame *frame, struct text line, struct row *out)
{
    const char separator = frame->text.separator;
    const char decimal_mark = separator == ',' ? '.' : ',';
    const char *at = skip_blanks(line.begin);
    for (size_t i = 0; i < frame->used_columns; i++) {
        const enum role role = frame->columns[i].role;
        const char *end;
        if (role < ROLE_SPECIES) {
            end = number_parse(at, decimal_mark, &out->numbers[role]);
            if (!end || !(is_space(*end) || *end == separator))
                return bad_field(frame, i, at);
        } else {
            end = field_end(at, separator);
            if (end == at && *end != separator)
                return bad_field(frame, i, at);
            out->texts[role] = (struct text){at, end};
        }
        at = next_field(end, separator);
    }
    return ORBRAY_OK;
}

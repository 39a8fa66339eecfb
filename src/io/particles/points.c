/* Point lists: rows of x, y and z with no count, perhaps after a species or below a line that names the columns. */
#include "io/particles/format.h"
#include "io/particles/number.h"
#include "io/particles/table.h"

#define MAX_TITLE_LINES 10

/* A spreadsheet's #N/A or #REF! is no comment: with no count, the lost row would go unnoticed. */
static bool starts_with_failed_cell(struct text line)
{
    const struct text word = text_take_word(&line);
    return text_starts(word, "#") && (text_is(word, "#N/A") || word.end[-1] == '!' || word.end[-1] == '?');
}

static inline enum line_kind classify(struct text line)
{
    return text_length(table_content(line)) > 0 || starts_with_failed_cell(line) ? LINE_ROW : LINE_IGNORED;
}

/* The line's words if x, y and z are among them, and otherwise none. NumPy writes them as a comment. */
static struct text column_names(struct text line)
{
    line = text_trim(line);
    line.begin += text_starts(line, "#");
    struct text rest = line;
    int axes = 0;
    for (struct text word = text_take_word(&rest); text_length(word) > 0; word = text_take_word(&rest))
        axes += text_is(word, "x") || text_is(word, "y") || text_is(word, "z");
    return axes == 3 ? line : text_of("");
}

/* A word in brackets is the unit of the name before it. */
static orbray_status add_named_columns(struct frame *frame, struct text names)
{
    for (struct text name = text_take_word(&names); text_length(name) > 0; name = text_take_word(&names))
        if (!text_starts(name, "(") && !text_starts(name, "["))
            TRY(frame_add_column(frame, name, COLUMN_NUMBER));
    return ORBRAY_OK;
}

/* Consumes the lines above the first row, and adds the columns that they name. `titled` if others are not comments. */
static orbray_status read_titles(struct reader *reader, struct frame *frame, bool *titled, struct table_shape *row)
{
    for (;;) {
        struct text line;
        TRY(reader_peek(reader, &line));
        *row = line.begin ? table_shape(line) : (struct table_shape){0};
        if (starts_with_failed_cell(line))
            return reader_place(reader, reader->line + 1,
                                error_set(ORBRAY_ERROR_INPUT, "the first value is not a number"));
        if (!line.begin || table_is_point(row))
            return ORBRAY_OK;
        if (frame->column_count > 0 && classify(line) == LINE_ROW)
            return ORBRAY_OK;
        if (frame->column_count == 0)
            TRY(add_named_columns(frame, column_names(line)));
        *titled = *titled || classify(line) == LINE_ROW;
        reader_skip(reader, line);
    }
}

/* Of four or more numbers, the first may be an id or a type if it is whole, and anything if a title may name it. */
static orbray_status guess_columns(struct frame *frame, const struct table_shape *row, bool titled)
{
    double number;
    uint64_t whole;
    const bool numeric = number_from_text(row->leading[0], &number);
    if (numeric && row->field_count > 3 && (titled || text_to_count(row->leading[0], &whole)))
        return error_set(ORBRAY_ERROR_INPUT,
                         "which of the %zu columns are x, y and z? Name them in a line above, as in: type x y z",
                         row->field_count);
    return table_add_point_columns(frame, !numeric, row->field_count);
}

static orbray_status next_frame(struct reader *reader, struct frame *out)
{
    bool titled = false;
    struct table_shape row;
    TRY(read_titles(reader, out, &titled, &row));
    if (row.field_count == 0)
        return ORBRAY_OK;
    if (out->column_count > 0 && out->column_count != row.field_count)
        return reader_error(reader, "%zu columns are named, but the first row has %zu", out->column_count,
                            row.field_count);
    if (out->column_count == 0)
        TRY(reader_place(reader, reader->line + 1, guess_columns(out, &row, titled)));
    for (enum role axis = ROLE_X; axis <= ROLE_Z; axis++)
        frame_assign(out, frame_find_name(out, (char[]){"xyz"[axis], '\0'}), axis);
    if (!frame_find_role(out, ROLE_X) || !frame_find_role(out, ROLE_Y) || !frame_find_role(out, ROLE_Z))
        return reader_error(reader, "one of x, y and z is named twice");
    frame_assign_usual(out);
    return table_find_rows(reader, classify, COUNT_UNKNOWN, out);
}

/* Column names or a first row are enough. Below a title it takes two rows, since other formats hold a stray one, such
 * as a box. */
static bool recognises(struct text head, char newline)
{
    bool after_row = false;
    for (int seen = 0; seen < MAX_TITLE_LINES && text_length(head) > 0;) {
        const struct text line = text_take_line(&head, newline);
        if (text_length(column_names(line)) > 0)
            return true;
        if (classify(line) == LINE_IGNORED)
            continue;
        const struct table_shape shape = table_shape(line);
        if (table_is_point(&shape) && (seen == 0 || after_row))
            return true;
        after_row = table_is_point(&shape);
        seen++;
    }
    return false;
}

const struct format format_points = {"points", "", recognises, next_frame};

/* Finds the rows of a text frame, one to a line, on all cores. */
#pragma once

#include "io/particles/frame.h"
#include "io/particles/reader.h"

#define COUNT_UNKNOWN UINT64_MAX

enum line_kind { LINE_ROW, LINE_IGNORED, LINE_STOP };

typedef enum line_kind line_classifier(struct text line);

struct line_rules {
    line_classifier *classify;
    /* Whether a row that ends the file without a line end has lost a part, to judge by the line before it. */
    bool (*is_cut)(const struct frame *frame, struct text row, struct text before);
};

/* Consumes lines up to the next LINE_STOP or the file's end, and gives `frame` their count and chunks. Unless `stated`
 * is COUNT_UNKNOWN, there must be that many rows; lines after them that the frame cannot read are passed over. */
orbray_status lines_find_rows(struct reader *reader, const struct line_rules *rules, uint64_t stated,
                              struct frame *frame);

/* Consumes ignored lines, and peeks at the next. */
orbray_status lines_peek(struct reader *reader, line_classifier *classify, struct text *out);

/* Removes the chunk's lines up to and including its first row, which it returns. */
static inline struct text lines_take_row(const struct frame *frame, struct chunk *chunk, line_classifier *classify)
{
    struct text line;
    do {
        line = text_take_line(&chunk->bytes, frame->text.newline);
        chunk->line++;
    } while (chunk->bytes.begin < chunk->bytes.end && classify(line) != LINE_ROW);
    return line;
}

/* Protein Data Bank files: ATOM and HETATM records in fixed columns. END, ENDMDL or MODEL ends a frame. */
#include "base/util.h"
#include "io/particles/elements.h"
#include "io/particles/format.h"
#include "io/particles/lines.h"
#include "io/particles/number.h"

#include <inttypes.h>
#include <math.h>

enum { SERIAL, NAME, RESIDUE_NAME, CHAIN, RESIDUE_NUMBER, X, Y, Z, OCCUPANCY, B_FACTOR, SEGMENT, ELEMENT, FIELD_COUNT };

/* Columns count from 1, as in the specification. CHARMM's residue names take one more than it allows. */
static const struct field {
    const char *name;
    size_t first, last;
    enum column_kind kind;
} fields[FIELD_COUNT] = {
    {"serial", 7, 11, COLUMN_NUMBER},   {"name", 13, 16, COLUMN_TEXT},    {"resname", 18, 21, COLUMN_TEXT},
    {"chain", 22, 22, COLUMN_TEXT},     {"resid", 23, 26, COLUMN_NUMBER}, {"x", 31, 38, COLUMN_NUMBER},
    {"y", 39, 46, COLUMN_NUMBER},       {"z", 47, 54, COLUMN_NUMBER},     {"occupancy", 55, 60, COLUMN_NUMBER},
    {"bfactor", 61, 66, COLUMN_NUMBER}, {"segment", 73, 76, COLUMN_TEXT}, {"element", 77, 78, COLUMN_ELEMENT},
};

static bool is_record(struct text line, const char *name)
{
    return text_starts(line, name) && !is_letter(line.begin[strlen(name)]);
}

static inline enum line_kind classify(struct text line)
{
    if (is_record(line, "ATOM") || text_starts(line, "HETATM"))
        return LINE_ROW;
    return is_record(line, "END") || is_record(line, "ENDMDL") || is_record(line, "MODEL") ? LINE_STOP : LINE_IGNORED;
}

/* A title above the records may start with the same word, but it holds no coordinates. */
static enum line_kind ignore_all_but_atoms(struct text line)
{
    return classify(line) == LINE_ROW && !(is_record(line, "ATOM") && is_letter(line.begin[5])) ? LINE_ROW
                                                                                                : LINE_IGNORED;
}

static struct text field_text(struct text line, size_t field)
{
    const size_t length = text_length(line);
    return text_trim(
        (struct text){line.begin + MIN(fields[field].first - 1, length), line.begin + MIN(fields[field].last, length)});
}

/* By the specification a two-letter symbol starts in the name's first column, and others in its second. Simulation
 * programs start any name in either, so the column is trusted only outside polymers. */
static unsigned element_from_names(struct text line)
{
    const struct text name = field_text(line, NAME);
    const struct text residue = field_text(line, RESIDUE_NAME);
    const bool flush =
        name.begin == line.begin + fields[NAME].first - 1 && (text_length(name) <= 2 || !text_starts(name, "H"));
    const struct text letters = element_letters(name);
    const bool ion = text_is(element_letters(residue), text_excerpt(letters).string);
    if (ion || text_length(residue) == 0 || (flush && text_starts(line, "HETATM"))) {
        const unsigned element = ion ? element_from_ion(letters) : element_from_symbol(letters);
        if (element)
            return element;
    }
    /* Haem's pyrrole nitrogens are NA to ND. */
    return text_is(name, "NA") ? element_from_symbol(text_of("N")) : element_from_atom_name(name);
}

static struct text element_text(struct text line)
{
    unsigned element = element_from_symbol(field_text(line, ELEMENT));
    if (!element)
        element = element_from_names(line);
    return text_of(elements[element].symbol);
}

static orbray_status read_row(const struct frame *frame, struct text line, struct row *out)
{
    if (text_length(line) < fields[Z].last)
        return error_set(ORBRAY_ERROR_INPUT, "the record ends before column %zu, where its coordinates should end",
                         fields[Z].last);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        const enum role role = frame->columns[i].role;
        if (role == ROLE_NONE)
            continue;
        const struct text text = i == ELEMENT ? element_text(line) : field_text(line, i);
        if (role >= ROLE_SPECIES) {
            out->texts[role] = text;
        } else if (!number_from_text(text, &out->numbers[role])) {
            if (role != ROLE_VALUE)
                return error_set(ORBRAY_ERROR_INPUT, "%s, in columns %zu to %zu, is '%s', which is not a number",
                                 fields[i].name, fields[i].first, fields[i].last, text_excerpt(text).string);
            out->numbers[role] = NAN;
        }
    }
    return ORBRAY_OK;
}

static orbray_status read_rows(const struct frame *frame, struct chunk *chunk, size_t count, struct row *out)
{
    for (size_t i = 0; i < count; i++)
        TRY(read_row(frame, lines_take_row(frame, chunk), &out[i]));
    return ORBRAY_OK;
}

static enum row_end find_cut(const struct frame *frame, struct text row, struct text before)
{
    (void)frame;
    static const char *const records[] = {"ATOM  ", "HETATM", "ANISOU"};
    const size_t usual = MIN(text_length(text_trim(before)), fields[ELEMENT].last);
    const struct excerpt name = text_excerpt((struct text){row.begin, row.begin + MIN(text_length(row), 4)});
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (text_starts(text_of(records[i]), name.string))
            return text_length(row) < MAX(fields[Z].last, usual) ? ROW_CUT : ROW_WHOLE;
    return ROW_WHOLE;
}

static orbray_status next_frame(struct reader *reader, struct frame *out)
{
    struct text line;
    TRY(lines_peek(reader, ignore_all_but_atoms, &line));
    if (!line.begin)
        return ORBRAY_OK;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        TRY(frame_add_column(out, text_of(fields[i].name), fields[i].kind));
    for (enum role axis = ROLE_X; axis <= ROLE_Z; axis++)
        frame_assign(out, &out->columns[X + axis], axis);
    frame_assign_usual(out);
    out->read_rows = read_rows;
    out->text.classify = classify;
    const bool has_header = reader->line > 0;
    TRY(lines_find_rows(reader, find_cut, COUNT_UNKNOWN, out));
    if (reader_at_end(reader) && out->count < reader->last_count)
        return reader_truncated(reader, "its last model ends after %" PRIu64 " of %" PRIu64 " atoms", out->count,
                                reader->last_count);
    if (reader_at_end(reader) && has_header && reader->frames == 0)
        reader_warn(reader, "%s: there is no END record, so the file may be truncated", reader->source.path);
    return ORBRAY_OK;
}

static bool recognises(struct text head, char newline)
{
    static const char *const records[] = {"HEADER    ", "TITLE     ", "COMPND    ", "REMARK ", "CRYST1 "};
    while (text_length(head) > 0) {
        const struct text line = text_take_line(&head, newline);
        if (ignore_all_but_atoms(line) == LINE_ROW && text_length(line) >= fields[X].first)
            return true;
        for (size_t i = 0; i < COUNT_OF(records); i++)
            if (text_starts(line, records[i]))
                return true;
    }
    return false;
}

const struct format format_pdb = {"pdb", "ent", recognises, next_frame};

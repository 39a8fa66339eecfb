/* A caller's arrays in host memory, as a format with one frame. */
#include "base/util.h"
#include "io/particles/format.h"
#include "io/particles/given.h"
#include "io/particles/molecular.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHUNK_ROWS ((uint64_t)1 << 15)
#define MOST_TYPE 9999999
/* Labels are cut to less than this anyway. */
#define MOST_TEXT 64
#define TAIL_SIZE (MOST_TEXT + sizeof(uint64_t))

enum origin { FROM_NUMBERS, FROM_TEXTS, FROM_TYPE_NUMBERS, FROM_ATOMIC_NUMBERS, FROM_NAMES };

/* Where a column's values are. The frame's `own` has one for each. */
struct supply {
    enum origin origin;
    orbray_array layout;
    size_t column;
    size_t name, residue; /* Of FROM_NAMES: other columns. */
    /* Texts are read a word at a time, so those near the array's end come from this copy of it. */
    const char *tail_start;
    char tail[2 * TAIL_SIZE];
};

static struct text text_at(const struct supply *supply, uint64_t row)
{
    const char *at = given_item(&supply->layout, row, 0);
    if (at >= supply->tail_start)
        at = supply->tail + (at - supply->tail_start);
    return text_trim((struct text){at, at + strnlen(at, MIN(supply->layout.columns, MOST_TEXT))});
}

static orbray_status spell_type(double number, struct row *row, enum role role)
{
    if (!(fabs(number) <= MOST_TYPE) || number != (int)number)
        return error_set(ORBRAY_ERROR_INPUT, "the type is not a whole number of up to 7 digits");
    char *const end = row->spelled + sizeof(uint64_t), *at = end;
    for (int rest = abs((int)number); rest > 0 || at == end; rest /= 10)
        *--at = (char)('0' + rest % 10);
    if (number < 0)
        *--at = '-';
    row->texts[role] = (struct text){at, end};
    return ORBRAY_OK;
}

static orbray_status read_label(const struct supply *all, const struct supply *supply, uint64_t row, enum role role,
                                struct row *out)
{
    if (supply->origin == FROM_TEXTS) {
        out->texts[role] = text_at(supply, row);
    } else if (supply->origin == FROM_NAMES) {
        out->texts[role] =
            molecular_symbol(element_from_names(text_at(&all[supply->name], row), text_at(&all[supply->residue], row)));
    } else {
        const double number = given_number(&supply->layout, row, 0);
        if (supply->origin == FROM_TYPE_NUMBERS)
            return spell_type(number, out, role);
        if (!(number >= 0 && number < ELEMENT_VIRTUAL) || number != (int)number)
            return error_set(ORBRAY_ERROR_INPUT, "the element is not an atomic number");
        out->texts[role] = molecular_symbol((unsigned)number);
    }
    return ORBRAY_OK;
}

/* The usual types get loops of their own. */
static void read_numbers(const struct supply *supply, uint64_t first, size_t count, enum role role, struct row *out)
{
    const char *at = given_item(&supply->layout, first, supply->column);
    const ptrdiff_t stride = supply->layout.row_stride;
    float narrow;
    if (supply->layout.type == ORBRAY_FLOAT32)
        for (size_t i = 0; i < count; i++) {
            memcpy(&narrow, at + (ptrdiff_t)i * stride, sizeof narrow);
            out[i].numbers[role] = narrow;
        }
    else if (supply->layout.type == ORBRAY_FLOAT64)
        for (size_t i = 0; i < count; i++)
            memcpy(&out[i].numbers[role], at + (ptrdiff_t)i * stride, sizeof(double));
    else
        for (size_t i = 0; i < count; i++)
            out[i].numbers[role] = given_number(&supply->layout, first + i, supply->column);
}

static orbray_status read_rows(const struct frame *frame, struct chunk *chunk, size_t count, struct row *out)
{
    const struct supply *supplies = frame->own;
    for (size_t column = 0; column < frame->used_columns; column++) {
        const enum role role = frame->columns[column].role;
        if (role < ROLE_SPECIES)
            read_numbers(&supplies[column], chunk->row, count, role, out);
        for (size_t i = 0; role >= ROLE_SPECIES && role != ROLE_NONE && i < count; i++)
            TRY(read_label(supplies, &supplies[column], chunk->row + i, role, &out[i]));
    }
    return ORBRAY_OK;
}

static orbray_status add_column(struct frame *frame, const char *name, struct supply supply)
{
    TRY(frame_add_column(frame, text_of(name), supply.origin == FROM_NUMBERS ? COLUMN_NUMBER : COLUMN_TEXT));
    struct column *column = &frame->columns[frame->column_count - 1];
    /* Another spelling of "type" may have made it a column of labels. */
    if (supply.origin == FROM_NUMBERS)
        column->kind = COLUMN_NUMBER;
    if (supply.origin == FROM_TEXTS) {
        const struct given_span span = given_span(&supply.layout);
        const size_t size = MIN(span.size, TAIL_SIZE);
        supply.tail_start = (const char *)supply.layout.data + span.start + (span.size - size);
        memcpy(supply.tail, supply.tail_start, size);
    }
    ((struct supply *)frame->own)[frame->column_count - 1] = supply;
    return ORBRAY_OK;
}

static orbray_status add_array(struct frame *frame, const struct given_array *array)
{
    struct supply supply = {.layout = array->layout,
                            .origin = array->layout.type == ORBRAY_TEXT     ? FROM_TEXTS
                                      : strcmp(array->name, "type") == 0    ? FROM_TYPE_NUMBERS
                                      : strcmp(array->name, "element") == 0 ? FROM_ATOMIC_NUMBERS
                                                                            : FROM_NUMBERS};
    const size_t count = supply.origin == FROM_NUMBERS ? array->layout.columns : 1;
    for (; supply.column < count; supply.column++) {
        char name[sizeof array->name + 32] = "";
        if (strcmp(array->name, "position") == 0)
            *name = "xyz"[supply.column];
        else if (count == 1)
            snprintf(name, sizeof name, "%s", array->name);
        else if (count <= 3)
            snprintf(name, sizeof name, "%s_%c", array->name, "xyz"[supply.column]);
        else
            snprintf(name, sizeof name, "%s[%zu]", array->name, supply.column + 1);
        TRY(add_column(frame, name, supply));
    }
    return ORBRAY_OK;
}

/* As in a gro file, the names of atoms and residues tell the elements. */
static orbray_status assign_roles(struct frame *frame)
{
    const struct column *name = frame_find_name(frame, "name"), *residue = frame_find_name(frame, "resname");
    if (name && residue && name->kind == COLUMN_TEXT && residue->kind == COLUMN_TEXT &&
        !frame_find_name(frame, "element")) {
        TRY(add_column(frame, "element",
                       (struct supply){.origin = FROM_NAMES,
                                       .name = (size_t)(name - frame->columns),
                                       .residue = (size_t)(residue - frame->columns)}));
        frame->load = molecular_choose_species;
    }
    const struct supply *x = frame->own;
    for (size_t axis = 0; axis < x->layout.columns; axis++)
        frame_assign(frame, &frame->columns[axis], (enum role)axis);
    frame_assign_usual(frame);
    /* A text that is called "diameter" is none. */
    struct column *radius = frame_find_role(frame, ROLE_RADIUS);
    if (radius && radius->kind != COLUMN_NUMBER)
        radius->role = ROLE_NONE;
    frame->floats = x->layout.type == ORBRAY_FLOAT32;
    return ORBRAY_OK;
}

static orbray_status add_columns(const struct given *given, struct frame *frame)
{
    size_t count = 1;
    for (size_t i = 0; i < given->count; i++)
        count += given->arrays[i].layout.columns;
    if (!(frame->own = calloc(count, sizeof(struct supply))))
        return error_set(ORBRAY_ERROR_MEMORY, "not enough memory for the columns");
    const struct given_array *position = given_find(given, "position");
    TRY(add_array(frame, position));
    for (const struct given_array *array = given->arrays; array < given->arrays + given->count; array++)
        if (array != position && given_is_by_particle(array))
            TRY(add_array(frame, array));
    TRY(assign_roles(frame));
    TRY(frame_add_chunks(frame, divide_up(frame->count, CHUNK_ROWS)));
    for (size_t i = 0; i < frame->chunk_count; i++)
        frame->chunks[i] =
            (struct chunk){.row = i * CHUNK_ROWS, .row_count = MIN(CHUNK_ROWS, frame->count - i * CHUNK_ROWS)};
    return ORBRAY_OK;
}

static struct cell read_cell(const struct given *given)
{
    const struct given_array *rows = given_find(given, "cell"), *periodic = given_find(given, "periodic");
    struct cell cell = {0};
    for (size_t axis = 0; rows && axis < 3; axis++) {
        for (size_t edge = 0; edge < 3; edge++)
            cell.edges[edge][axis] = given_number(&rows->layout, edge, axis);
        cell.corner[axis] = rows->layout.rows > 3 ? given_number(&rows->layout, 3, axis) : 0;
        cell.periodic[axis] = !periodic || given_number(&periodic->layout, axis, 0) != 0;
    }
    return cell_if_real(cell);
}

static orbray_status read_bonds(const struct reader *reader, const orbray_array *pairs, struct frame *frame)
{
    frame->bonds.complete = true;
    for (size_t row = 0; row < pairs->rows; row++) {
        const double from = given_number(pairs, row, 0), to = given_number(pairs, row, 1);
        if (!(from >= 0 && to >= 0 && fmax(from, to) < (double)frame->count))
            return reader_error(reader, "bond %zu has an end that is not a row of the positions, from 0", row);
        TRY(file_bonds_add(&frame->bonds, (int64_t)from, (int64_t)to));
    }
    return ORBRAY_OK;
}

static orbray_status next_frame(struct reader *reader, struct frame *out)
{
    const struct particle_options *options = reader->source.options;
    const struct given_array *bonds = given_find(options->given, "bonds");
    if (reader->frames > 0)
        return ORBRAY_OK;
    out->read_rows = read_rows;
    out->count = given_rows(options->given);
    out->cell = read_cell(options->given);
    if (out->count > 0)
        TRY(add_columns(options->given, out));
    return bonds && options->wants_bonds ? read_bonds(reader, &bonds->layout, out) : ORBRAY_OK;
}

const struct format format_given = {.name = "arrays", .aliases = "", .next_frame = next_frame};

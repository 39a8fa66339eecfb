#include "io/particles/xyz_remarks.h"

#include "base/util.h"
#include "io/particles/number.h"
#include "io/particles/table.h"
#include "io/particles/units.h"

#include <math.h>

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static struct text take_item(struct text *list)
{
    static const char marks[] = ",;\"'[]{}()";
    text_skip(list, marks);
    return text_take_until(list, marks);
}

/* A word, or all that quotes or brackets enclose. A spreadsheet doubles the quotes. */
static struct text take_value(struct text *rest)
{
    text_skip(rest, "");
    if (text_length(*rest) == 0 || !is_one_of(*rest->begin, "\"'[{"))
        return text_take_until(rest, ";");
    const char *begin = rest->begin;
    if (is_one_of(*begin, "\"'")) {
        rest->begin += text_starts(*rest, "\"\"") && begin + 2 < rest->end && !is_space(begin[2]) ? 2 : 1;
        while (rest->begin < rest->end && (*rest->begin != *begin || rest->begin[-1] == '\\'))
            rest->begin++;
        return (struct text){begin, rest->begin};
    }
    int64_t depth = 0;
    do {
        depth += is_one_of(*rest->begin, "[{") - is_one_of(*rest->begin, "]}");
        rest->begin++;
    } while (depth > 0 && rest->begin < rest->end);
    return (struct text){begin, rest->begin};
}

/* The length of the list, or 0 unless it is of up to nine numbers. A comma within an item is a decimal mark if blanks
 * part the items. */
static size_t read_numbers(struct text list, double out[9])
{
    while (list.begin < list.end && is_one_of(list.end[-1], ",\"']}"))
        list.end--;
    const bool decimal_commas = !text_after(list, ".").begin && !text_after(list, ", ").begin &&
                                !text_after(list, "[").begin && text_after(list, " ").begin;
    for (size_t count = 0;; count++) {
        text_skip(&list, "\"'{");
        const struct text item = decimal_commas ? text_take_until(&list, "") : take_item(&list);
        if (text_length(item) == 0)
            return count;
        if (count == 9 || !number_from_text(item, &out[count]))
            return 0;
    }
}

/* Three edges, or the three lengths of a rectangular cell. */
static bool read_lattice(struct text value, struct cell *cell)
{
    double numbers[9];
    const size_t count = read_numbers(value, numbers);
    if (count == 9)
        memcpy(cell->edges, numbers, sizeof cell->edges);
    for (int axis = 0; axis < 3 && count == 3; axis++)
        cell->edges[axis][axis] = numbers[axis];
    return count == 9 || count == 3;
}

/* One flag stands for all three. */
static void read_periodic(struct text value, struct cell *cell)
{
    struct text flag = text_of("T");
    for (int axis = 0; axis < 3; axis++) {
        const struct text item = take_item(&value);
        flag = text_length(item) > 0 ? item : flag;
        cell->periodic[axis] = !text_is_among(flag, "F false .false. 0");
    }
}

static void read_time(struct text value, struct text rest, struct frame *frame)
{
    static const char *const units[] = {"fs", "ps", "ns"};
    struct moment *moment = &frame->moment;
    while (value.begin < value.end && value.end[-1] == ',')
        value.end--;
    moment->has_time = (number_from_text(value, &moment->time) || number_from_text(take_item(&value), &moment->time)) &&
                       isfinite(moment->time);
    const struct text word = take_item(&rest);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_is(word, units[i]))
            units_give((struct unit_system){NULL, units[i]}, frame);
}

static void read_unit(struct text word, struct frame *frame)
{
    const struct length_unit *unit = text_length(word) > 1 ? units_find_length(word) : NULL;
    if (unit)
        units_give((struct unit_system){unit->symbol, NULL}, frame);
}

static void read_key(struct text key, struct text value, struct text rest, struct frame *frame)
{
    double numbers[9];
    uint64_t step;
    if (text_is(key, "origin") && read_numbers(value, numbers) == 3) {
        memcpy(frame->cell.corner, numbers, sizeof frame->cell.corner);
    } else if (text_is(key, "pbc")) {
        read_periodic(value, &frame->cell);
    } else if (text_is(key, "time")) {
        read_time(value, rest, frame);
    } else if (text_is_among(key, "unit units length_unit")) {
        read_unit(take_item(&value), frame);
    } else if ((text_is_among(key, "step i") || (text_is(key, "timestep") && !frame->moment.has_step)) &&
               text_to_count(take_item(&value), &step)) {
        frame->moment.has_step = true;
        frame->moment.step = step;
    }
}

bool xyz_read_comment(struct text comment, struct frame *frame)
{
    frame->cell = (struct cell){.periodic = {true, true, true}};
    bool from_cp2k = false, understood = true;
    while (text_length(comment) > 0) {
        text_skip(&comment, ",;\"'=:");
        const struct text key = text_take_until(&comment, ",;\"'=:");
        text_skip(&comment, "\"'");
        struct text ahead = comment;
        if (text_is(key, "in")) /* As in "coordinates in bohr". */
            read_unit(take_item(&ahead), frame);
        if (!text_starts(comment, "=") && !(text_starts(comment, ":") && text_is_among(key, "time step timestep")))
            continue;
        comment.begin++;
        const struct text value = take_value(&comment);
        if (text_is(key, "lattice"))
            understood = read_lattice(value, &frame->cell);
        read_key(key, value, comment, frame);
        if (from_cp2k && text_is(key, "time") && !frame->moment.time_unit[0])
            units_give((struct unit_system){NULL, "fs"}, frame);
        from_cp2k = text_is(key, "i");
    }
    return understood;
}

void xyz_read_cell_line(struct text line, struct cell *cell)
{
    const struct table_shape shape = table_shape(line);
    double numbers[3];
    for (size_t i = 0; i < 3; i++)
        if (shape.field_count != 4 || !number_from_text(shape.leading[i + 1], &numbers[i]))
            return;
    const struct text name = shape.leading[0];
    if (text_is(name, "offset")) {
        memcpy(cell->corner, numbers, sizeof numbers);
    } else if (text_is_among(name, "vec1 vec2 vec3 vector1 vector2 vector3")) {
        memcpy(cell->edges[name.end[-1] - '1'], numbers, sizeof numbers);
        cell->periodic[name.end[-1] - '1'] = true;
    }
}

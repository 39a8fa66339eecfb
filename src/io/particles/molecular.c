#include "io/particles/molecular.h"

#include "base/util.h"
#include "io/particles/number.h"

#include <math.h>

#define SAMPLE_CHUNKS 32
#define SAMPLE_ROWS 1024
/* Most of a lipid's beads are named like carbon atoms, so a small share without an element is enough. */
#define LEAST_BEAD_SHARE 0.2

/* Goes by the first rows of chunks throughout the frame. Faults are left for the full pass to report. */
orbray_status molecular_choose_species(struct reader *reader, struct frame *frame)
{
    (void)reader;
    struct column *element = frame_find_role(frame, ROLE_SPECIES), *name = frame_find_name(frame, "name");
    if (!element || !name)
        return ORBRAY_OK;
    const size_t chunk_count = MIN(frame->chunk_count, SAMPLE_CHUNKS);
    size_t count = 0, unknown = 0;
    for (size_t i = 0; i < chunk_count; i++) {
        struct chunk chunk = frame->chunks[i * frame->chunk_count / chunk_count];
        struct row row;
        for (uint64_t left = MIN(chunk.row_count, SAMPLE_ROWS / chunk_count);
             left > 0 && frame->read_rows(frame, &chunk, 1, &row) == ORBRAY_OK; left--, count++, chunk.row++)
            unknown += row.texts[ROLE_SPECIES].begin == elements[0].symbol;
    }
    if ((double)unknown > LEAST_BEAD_SHARE * (double)count) {
        frame_assign(frame, element, ROLE_NONE);
        frame_assign(frame, name, ROLE_SPECIES);
    }
    return ORBRAY_OK;
}

void molecular_assign(struct frame *frame)
{
    static const char *const axes[] = {"x", "y", "z"};
    for (enum role axis = ROLE_X; axis <= ROLE_Z; axis++)
        frame_assign(frame, frame_find_name(frame, axes[axis]), axis);
    frame_assign_usual(frame);
    frame->load = molecular_choose_species;
    memcpy(frame->length_unit, ANGSTROM, sizeof ANGSTROM);
}

size_t molecular_numbers(struct text text, size_t most, double *out)
{
    for (size_t i = 0; i < most; i++) {
        text = text_trim(text);
        const char *begin = text.begin;
        while (text.begin < text.end && !is_space(*text.begin))
            text.begin++;
        double number;
        if (!number_from_text((struct text){begin, text.begin}, &number) || !isfinite(number))
            return i;
        out[i] = number;
    }
    return most;
}

struct cell molecular_cell(const double parameters[6])
{
    const bool placeholder = parameters[0] == 1 && parameters[1] == 1 && parameters[2] == 1;
    return placeholder ? (struct cell){0} : cell_from_angles(parameters, parameters + 3);
}

/* The word after a key that is not the end of a longer one, as `t=` is in `dt=`. It is empty if there is none. */
static struct text word_after(struct text title, const char *key)
{
    for (struct text rest = text_after(title, key); rest.begin; rest = text_after(rest, key)) {
        const char *start = rest.begin - strlen(key);
        /* T= is a temperature. */
        if ((start == title.begin || !is_letter(start[-1])) && (strlen(key) > 2 || is_lower(*start)))
            return text_take_word(&rest);
    }
    return (struct text){title.end, title.end};
}

void molecular_read_title(struct text title, struct moment *moment)
{
    double time;
    uint64_t step;
    struct text word = word_after(title, "t=");
    struct text decimals = {word.end, title.end};
    if (text_starts(decimals, ",") && is_digit(decimals.begin[1]))
        word.end = text_take_word(&decimals).end;
    if (molecular_numbers(word, 1, &time) == 1) {
        moment->has_time = true;
        moment->time = time;
        memcpy(moment->time_unit, "ps", sizeof "ps");
    }
    if (text_to_count(word_after(title, "step="), &step)) {
        moment->has_step = true;
        moment->step = step;
    }
}

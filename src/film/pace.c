#include "film/pace.h"

#include "base/util.h"

#define TARGET_MS 45.0
#define FIRST_FILLS 8.0
#define MAX_GROWTH 8.0
/* A batch may be this much larger if that finishes the job: a small remainder would leave a GPU idle. */
#define STRETCH 1.8

struct pace pace_start(const struct device_traits *traits, const struct film_source *source)
{
    /* Less work than fills the device ends no sooner. */
    const double fill = (double)traits->concurrent_items * traits->lanes, most = source->batch_limit;
    const double least = fmin(fmax(fill, source->batch_least), most);
    return (struct pace){.work = fmin(fmax(fill * FIRST_FILLS, least), most), .least = least, .most = most};
}

void pace_update(struct pace *pace, double work, double milliseconds)
{
    const double fitting = work * TARGET_MS / milliseconds;
    const double trusted = MAX(pace->work, work * MAX_GROWTH);
    pace->work = fmax(fmin(fmin(fitting, trusted), pace->most), pace->least);
}

/* How many of `left` pieces to take. */
static uint32_t pieces(const struct pace *pace, double piece_work, uint32_t left)
{
    if (left * piece_work <= MIN(pace->work * STRETCH, pace->most))
        return left;
    return (uint32_t)fmax(pace->work / piece_work, 1);
}

uint32_t pace_samples(const struct pace *pace, double pixels, uint32_t wanted)
{
    return pieces(pace, pixels, wanted);
}

static uint32_t whole_steps(const struct pace *pace, double work_per_row, uint32_t left)
{
    const uint32_t rows = pieces(pace, work_per_row, left);
    if (rows == left || left <= FILM_ROW_STEP)
        return left;
    return MAX(rows - rows % FILM_ROW_STEP, FILM_ROW_STEP);
}

struct film_rows pace_rows(const struct pace *pace, double work_per_row, struct film_rows all, struct film_rows *done)
{
    if (done->count == 0) {
        const uint32_t count = whole_steps(pace, work_per_row, all.count);
        const uint32_t margin = (all.count - count) / 2;
        return *done = (struct film_rows){all.first + margin - margin % FILM_ROW_STEP, count};
    }
    const uint32_t above = done->first - all.first, below = all.count - above - done->count;
    struct film_rows next = {done->first + done->count, whole_steps(pace, work_per_row, MAX(above, below))};
    if (above > below)
        next.first = done->first -= next.count;
    done->count += next.count;
    return next;
}

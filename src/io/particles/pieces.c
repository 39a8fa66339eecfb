#include "io/particles/pieces.h"

#include "base/util.h"
#include "io/particles/decode.h"
#include "io/particles/trajectory.h"

#include <stdlib.h>

/* Copies of a system share all their ids, so a few tell. */
#define PROBED_IDS 16

struct member {
    char *path;
    struct glimpse glimpse;
    size_t place, leader; /* Its own in the list, and that of its group's first file. */
};

static int compare_starts(const struct member *a, const struct member *b)
{
    const struct glimpse *p = &a->glimpse, *q = &b->glimpse;
    if (!p->moment.has_step || !q->moment.has_step)
        return p->moment.has_step != q->moment.has_step ? p->moment.has_step - q->moment.has_step
                                                        : (a->place > b->place) - (a->place < b->place);
    if (p->moment.step != q->moment.step)
        return p->moment.step > q->moment.step ? 1 : -1;
    for (int i = 0; i < 9; i++)
        if (p->cell.edges[i / 3][i % 3] != q->cell.edges[i / 3][i % 3])
            return p->cell.edges[i / 3][i % 3] > q->cell.edges[i / 3][i % 3] ? 1 : -1;
    return 0;
}

static int compare_by_start(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    const int order = compare_starts(a, b);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static int compare_by_leader(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->leader != b->leader ? (a->leader > b->leader) - (a->leader < b->leader) : compare_by_start(a, b);
}

enum overlap { OVERLAP_UNKNOWN, OVERLAP_NONE, OVERLAP_POSSIBLE };

static enum overlap compare_ids(const struct trajectory files[2], struct column_values ids[2])
{
    for (int i = 0; i < 2; i++) {
        const struct column *column = frame_find_name(&files[i].frame, "id");
        if (!column || column->kind != COLUMN_NUMBER ||
            decode_column(&files[i].reader, &files[i].frame, column, &ids[i]) != ORBRAY_OK)
            return OVERLAP_POSSIBLE;
    }
    for (size_t probe = 0; probe < PROBED_IDS; probe++)
        for (size_t row = 0; row < ids[0].count; row++)
            if (ids[0].numbers[row] == ids[1].numbers[probe * ids[1].count / PROBED_IDS])
                return OVERLAP_POSSIBLE;
    return OVERLAP_NONE;
}

/* Goes by the first frame in which both have particles. A fault is left for the reading of that frame. */
static enum overlap find_overlap(const char *a, const char *b, const struct particle_options *options)
{
    struct trajectory files[2] = {0};
    struct column_values ids[2] = {0};
    bool found =
        trajectory_begin(a, options, &files[0]) == ORBRAY_OK && trajectory_begin(b, options, &files[1]) == ORBRAY_OK;
    while (found && (files[0].frame.count == 0 || files[1].frame.count == 0))
        for (int i = 0; i < 2; i++)
            found = found && trajectory_advance(&files[i], &found) == ORBRAY_OK && found;
    const enum overlap overlap = found ? compare_ids(files, ids) : OVERLAP_UNKNOWN;
    for (int i = 0; i < 2; i++) {
        column_values_release(&ids[i]);
        trajectory_close(&files[i]);
    }
    return overlap;
}

/* The members are in their groups. One pair with particles speaks for all; pieces may all but one be empty. */
static bool are_pieces(const struct member *members, size_t count, struct particle_options options)
{
    options.warn = NULL;
    enum overlap overlap = OVERLAP_UNKNOWN;
    for (size_t i = 1; i < count && overlap == OVERLAP_UNKNOWN; i++)
        if (members[i].leader == members[i - 1].leader)
            overlap = find_overlap(members[i - 1].path, members[i].path, &options);
    return overlap != OVERLAP_POSSIBLE;
}

/* Says whether any group has several files. */
static bool find_groups(struct member *members, size_t count)
{
    bool has_groups = false;
    qsort(members, count, sizeof *members, compare_by_start);
    for (size_t i = 0; i < count; i++) {
        const bool follows = i > 0 && compare_starts(&members[i - 1], &members[i]) == 0;
        members[i].leader = follows ? members[i - 1].leader : members[i].place;
        has_groups |= follows;
    }
    qsort(members, count, sizeof *members, compare_by_leader);
    return has_groups;
}

orbray_status pieces_group(struct file_list *files, const struct particle_options *options, bool are_named,
                           uint32_t **counts)
{
    const size_t count = files->count;
    if (count < 2 || !trajectory_peek(*files->paths, options, false).moment.has_step)
        return ORBRAY_OK;
    struct member *members = calloc(count, sizeof *members);
    uint32_t *followers = calloc(count, sizeof *followers);
    for (size_t i = 0; members && i < count; i++)
        members[i] = (struct member){files->paths[i], trajectory_peek(files->paths[i], options, false), i, i};
    const bool has_room = members && followers;
    if (has_room && find_groups(members, count) && (are_named || are_pieces(members, count, *options))) {
        for (size_t i = 0, first = 0; i < count; i++) {
            files->paths[i] = members[i].path;
            first = members[i].leader == members[first].leader ? first : i;
            followers[first] += i > first;
        }
        *counts = followers;
    } else {
        free(followers);
    }
    free(members);
    return has_room ? ORBRAY_OK : error_set(ORBRAY_ERROR_MEMORY, "not enough memory for the list of files");
}

orbray_status pieces_join(struct frame *frame, const struct frame *piece, const char *path)
{
    bool is_alike = piece->moment.step == frame->moment.step && piece->column_count == frame->column_count;
    for (size_t i = 0; is_alike && i < frame->column_count; i++)
        is_alike = strcmp(frame->columns[i].name.string, piece->columns[i].name.string) == 0;
    if (!is_alike)
        return error_set(ORBRAY_ERROR_INPUT, "its step or its columns differ from those of the frame's other pieces");
    if (frame->count + piece->count > SPHERE_SET_MAX_COUNT)
        return error_set(ORBRAY_ERROR_INPUT, "the frame's pieces hold more particles than the limit of %u",
                         SPHERE_SET_MAX_COUNT);
    /* Only rows show how they are parted, and which columns are texts. */
    if (frame->count == 0) {
        frame->text = piece->text;
        memcpy(frame->columns, piece->columns, frame->column_count * sizeof *frame->columns);
    }
    TRY(frame_add_chunks(frame, piece->chunk_count));
    struct chunk *added = frame->chunks + frame->chunk_count - piece->chunk_count;
    for (size_t i = 0; i < piece->chunk_count; i++) {
        added[i] = piece->chunks[i];
        added[i].row += frame->count;
        added[i].path = path;
    }
    frame->count += piece->count;
    return ORBRAY_OK;
}

#include "io/model/topology.h"

#include "io/model/id_index.h"

#include <inttypes.h>
#include <stdlib.h>

/* LAMMPS lists atoms in any order. Other programs keep theirs, and their ids may overflow. */
static struct column *ordering_ids(const struct trajectory *trajectory)
{
    const bool unordered = trajectory->format == &format_lammps_dump || trajectory->format == &format_lammps_data;
    struct column *ids = unordered ? frame_find_name(&trajectory->frame, "id") : NULL;
    return ids && ids->kind == COLUMN_NUMBER ? ids : NULL;
}

orbray_status topology_open(struct model *model)
{
    const char *path = model->options->topology;
    model->topology_options = model->file_options;
    model->topology_options.format = NULL;
    model->topology_options.copy = NULL;
    model->topology_options.given = NULL;
    model->topology_options.frame = 0;
    model->topology_options.assembly = model->options->file.assembly;
    TRY(trajectory_open(path, &model->topology_options, &model->topology));
    const uint64_t count = model->file.frame.count, named = model->topology.frame.count;
    if (count != named && !(ordering_ids(&model->file) && ordering_ids(&model->topology)))
        return model_error(model, "the frame has %" PRIu64 " particles, but the topology %s has %" PRIu64, count, path,
                           named);
    return ORBRAY_OK;
}

static orbray_status match_ids(const struct reader *reader, const struct column_values *own,
                               const struct column_values *named, const char *where, uint32_t *rows)
{
    struct id_index index;
    orbray_status status = id_index_create(named->numbers, named->count, &index);
    for (size_t row = 0; status == ORBRAY_OK && row < own->count; row++)
        if ((rows[row] = id_index_find(&index, own->numbers[row])) == NO_ROW)
            status = reader_place(
                reader, 0,
                error_set(ORBRAY_ERROR_INPUT, "the id %.0f is not in %s, or is there twice", own->numbers[row], where));
    free(index.slots);
    return status;
}

static int compare_by_id(const void *left, const void *right, void *ids)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const double *id = ids;
    return id[a] < id[b] ? -1 : id[a] > id[b] ? 1 : (a > b) - (a < b);
}

/* The other file has the particles in the order of these ids. */
static orbray_status match_ranks(struct model *model, const struct column_values *ids, bool of_topology)
{
    uint32_t *by_rank;
    TRY(model_allocate(ids->count, sizeof *by_rank, &by_rank));
    for (uint32_t row = 0; row < ids->count; row++)
        by_rank[row] = row;
    qsort_r(by_rank, ids->count, sizeof *by_rank, compare_by_id, ids->numbers);
    for (uint32_t rank = 0; rank < ids->count; rank++)
        model->topology_rows[of_topology ? rank : by_rank[rank]] = of_topology ? by_rank[rank] : rank;
    free(by_rank);
    return ORBRAY_OK;
}

static orbray_status read_ids(const struct trajectory *trajectory, struct column_values *out)
{
    const struct column *ids = ordering_ids(trajectory);
    return ids ? decode_column(&trajectory->reader, &trajectory->frame, ids, out) : ORBRAY_OK;
}

static orbray_status match(struct model *model, struct column_values *own, struct column_values *named)
{
    TRY(read_ids(&model->file, own));
    TRY(read_ids(&model->topology, named));
    if (!own->numbers && !named->numbers)
        return ORBRAY_OK;
    TRY(model_allocate(model->file.frame.count, sizeof *model->topology_rows, &model->topology_rows));
    if (own->numbers && named->numbers)
        return match_ids(&model->file.reader, own, named, model->options->topology, model->topology_rows);
    return match_ranks(model, named->numbers ? named : own, named->numbers);
}

orbray_status topology_match_rows(struct model *model)
{
    struct column_values own = {0}, named = {0};
    const orbray_status status = match(model, &own, &named);
    column_values_release(&own);
    column_values_release(&named);
    return status;
}

orbray_status topology_match_annex(const struct trajectory *trajectory, uint32_t **rows)
{
    const struct frame *annex = trajectory->frame.annex;
    if (!ordering_ids(trajectory) || annex->columns->kind != COLUMN_NUMBER)
        return reader_place(
            &trajectory->reader, 0,
            error_set(ORBRAY_ERROR_INPUT, "the ids in the Atoms and Velocities sections must be numbers"));
    struct column_values own = {0}, named = {0};
    orbray_status status = model_allocate(trajectory->frame.count, sizeof **rows, rows);
    if (status == ORBRAY_OK)
        status = read_ids(trajectory, &own);
    if (status == ORBRAY_OK)
        status = decode_column(&trajectory->reader, annex, annex->columns, &named);
    if (status == ORBRAY_OK)
        status = match_ids(&trajectory->reader, &own, &named, "the Velocities section", *rows);
    column_values_release(&own);
    column_values_release(&named);
    return status;
}

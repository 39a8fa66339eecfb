#include "io/model/model.h"

#include "base/memory.h"
#include "base/util.h"
#include "io/model/columns.h"
#include "io/model/topology.h"
#include "io/model/type_names.h"
#include "io/particles/catalog.h"
#include "io/particles/elements.h"

#include <stdlib.h>
#include <strings.h>

#define TASK_PARTICLES ((size_t)1 << 16)
/* Asking the system costs more than a smaller array does. */
#define LEAST_CHECKED_SIZE ((size_t)64 << 20)

static bool speaks_of_molecules(const char *text)
{
    return text && strcasestr(text, "molecule");
}

static bool wants_bonds(const struct model_options *options)
{
    return options->bonds != BONDS_DISTANCE &&
           (model_has_sticks(options) || options->whole || speaks_of_molecules(options->select) ||
            speaks_of_molecules(options->center_on) || speaks_of_molecules(options->color_by));
}

static int compare_names(const void *a, const void *b)
{
    const struct model_column *left = *(const struct model_column *const *)a;
    const struct model_column *right = *(const struct model_column *const *)b;
    const int order = strcasecmp(left->column->name.string, right->column->name.string);
    return order ? order : (left > right) - (left < right);
}

/* Sorted, because two files may have 100,000 columns each. */
static orbray_status hide_repeated_names(struct model *model)
{
    struct model_column **sorted;
    TRY(model_allocate(model->column_count, sizeof(struct model_column *), (void *)&sorted));
    for (size_t i = 0; i < model->column_count; i++)
        sorted[i] = &model->columns[i];
    qsort((void *)sorted, model->column_count, sizeof(struct model_column *), compare_names);
    for (size_t first = 0, i = 1; i < model->column_count; i++) {
        if (strcasecmp(sorted[i]->column->name.string, sorted[first]->column->name.string) != 0)
            first = i;
        sorted[i]->hidden = sorted[i]->frame != sorted[first]->frame;
    }
    free((void *)sorted);
    return ORBRAY_OK;
}

static orbray_status list_columns(struct model *model)
{
    struct frame *file = &model->file.frame, *topology = &model->topology.frame;
    struct frame *const frames[] = {file, file->annex, topology, topology->annex};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        count += frames[i] ? frames[i]->column_count : 0;
    TRY(model_allocate(count, sizeof *model->columns, &model->columns));
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        for (size_t j = 0; frames[i] && j < frames[i]->column_count; j++)
            model->columns[model->column_count++] =
                (struct model_column){.source = i < 2 ? &model->file : &model->topology,
                                      .frame = frames[i],
                                      .column = &frames[i]->columns[j]};
    return count > file->column_count ? hide_repeated_names(model) : ORBRAY_OK;
}

/* The user's names are for the types. Otherwise elements tell most, wherever they come from. */
static void choose_species(struct model *model)
{
    for (struct model_column *column = model->columns; column && column < model->columns + model->column_count;
         column++)
        if (column->column->role == ROLE_SPECIES &&
            (!model->species ||
             (column->column->kind == COLUMN_ELEMENT && model->species->column->kind != COLUMN_ELEMENT)))
            model->species = column;
    struct model_column *types = columns_find_exactly(model, "type");
    if (model->options->type_names && types)
        model->species = types;
    struct frame *frame = &model->file.frame;
    frame_assign(frame, frame_find_role(frame, ROLE_SPECIES), ROLE_NONE);
    if (model->species && model->species->source == &model->file)
        frame_assign(frame, model->species->column, ROLE_SPECIES);
}

/* A DCD does not say where its cell lies. LAMMPS keeps the middle in place as a box swells. */
static struct cell choose_cell(const struct model *model)
{
    struct cell cell = model->file.frame.cell;
    const struct cell *first = &model->topology.frame.cell;
    if (cell_edge_count(&cell) == 0)
        return *first;
    const struct format *topology = model->topology.format;
    if (model->file.format != &format_dcd || cell_edge_count(first) < 3 ||
        (topology != &format_lammps_data && topology != &format_lammps_dump && topology != &format_gsd))
        return cell;
    for (int axis = 0; axis < 3; axis++) {
        cell.corner[axis] = first->corner[axis];
        for (int edge = 0; edge < 3; edge++)
            cell.corner[axis] += (first->edges[edge][axis] - cell.edges[edge][axis]) / 2;
    }
    return cell;
}

/* model_close() gives the trajectory back. */
static orbray_status borrow_frame(struct model *model)
{
    struct catalog *catalog = model->options->catalog;
    const orbray_status status = catalog_visit(catalog, &model->file_options);
    model->file = catalog->trajectory;
    TRY(status);
    return model->file.frame.count == 0 && model->options->lenient ? ORBRAY_OK : trajectory_load(&model->file);
}

orbray_status model_open(const char *path, const struct model_options *options, struct model *out)
{
    *out = (struct model){.options = options, .file_options = options->file};
    out->file_options.wants_bonds |= wants_bonds(options);
    if (options->topology)
        out->file_options.assembly = NULL;
    TRY(options->catalog ? borrow_frame(out) : trajectory_open(path, &out->file_options, &out->file));
    struct frame *frame = &out->file.frame;
    if (frame->count == 0)
        return ORBRAY_OK;
    if (!frame_find_role(frame, ROLE_X))
        return model_error(out, "the file has names but no positions: give it to --topology, beside a trajectory");
    if (options->topology)
        TRY(topology_open(out));
    out->cell = cell_if_real(choose_cell(out));
    TRY(list_columns(out));
    choose_species(out);
    if (options->radius > 0 || options->radius_by)
        frame_assign(frame, frame_find_role(frame, ROLE_RADIUS), ROLE_NONE);
    return ORBRAY_OK;
}

/* The column that gives the colours needs no pass of its own. */
static struct model_column *column_to_read_along(struct model *model)
{
    struct model_column *column = model->options->color_by ? columns_find(model, model->options->color_by) : NULL;
    if (!column || column->frame != &model->file.frame || column->column->role != ROLE_NONE)
        return NULL;
    frame_assign(&model->file.frame, column->column, decode_role_for(column->column));
    return column;
}

static orbray_status take_species_from_topology(struct model *model)
{
    struct column_values *values = &model->species->values;
    TRY(columns_load(model, model->species));
    if (model->set.count > 0)
        memcpy(model->set.colors, values->indices, model->set.count * sizeof *values->indices);
    memory_release(values->indices, values->count * sizeof *values->indices);
    values->indices = NULL;
    return ORBRAY_OK;
}

orbray_status model_decode(struct model *model, bool keep)
{
    struct model_column *other = column_to_read_along(model), *species = model->species;
    struct decoded decoded;
    const orbray_status status = decode_frame(&model->file.reader, &model->file.frame, keep, &decoded);
    if (status != ORBRAY_OK) {
        decoded_release(&decoded);
        return status;
    }
    model->decoded = true;
    model->set = decoded.set;
    model->bounds = decoded.bounds;
    if (other)
        columns_adopt(other, &decoded.other);
    if (species && species->source == &model->file)
        columns_adopt(species, &(struct column_values){.labels = decoded.species});
    if (model->topology.format)
        TRY(topology_match_rows(model));
    if (species && species->source != &model->file)
        TRY(take_species_from_topology(model));
    return model->options->type_names ? type_names_apply(model) : ORBRAY_OK;
}

void model_close(struct model *model)
{
    for (size_t i = 0; i < model->column_count; i++)
        column_values_release(&model->columns[i].values);
    free(model->columns);
    free(model->topology_rows);
    free(model->rows);
    free(model->first_rows);
    pairs_release(&model->bonds);
    sphere_set_release(&model->set);
    trajectory_close(&model->topology);
    if (model->options->catalog)
        model->options->catalog->trajectory = model->file;
    else
        trajectory_close(&model->file);
}

orbray_status model_allocate(size_t count, size_t size, void *out_pointer)
{
    const bool fits = count * size < LEAST_CHECKED_SIZE || count * size < memory_available();
    void *array = fits ? calloc(count + 1, size) : NULL;
    memcpy(out_pointer, &array, sizeof array);
    if (!array)
        return error_set(ORBRAY_ERROR_MEMORY, "not enough memory to arrange the particles: %zu MB were refused",
                         divide_up(count * size, 1000000));
    return ORBRAY_OK;
}

struct shared_work {
    const struct model *model;
    model_work *work;
    void *context;
    atomic_bool cancelled;
};

static void work_on_task(void *context, size_t task, unsigned worker)
{
    struct shared_work *shared = context;
    if (worker == 0 && source_poll(&shared->model->file.reader.source) != ORBRAY_OK)
        shared->cancelled = true;
    const size_t end = MIN((task + 1) * TASK_PARTICLES, shared->model->set.count);
    for (size_t first = task * TASK_PARTICLES; first < end && !shared->cancelled; first += MODEL_BATCH)
        shared->work(shared->context, first, MIN(MODEL_BATCH, end - first), worker);
}

orbray_status model_each(const struct model *model, model_work *work, void *context)
{
    struct shared_work shared = {.model = model, .work = work, .context = context};
    pool_run(model->file.reader.pool, divide_up(model->set.count, TASK_PARTICLES), work_on_task, &shared);
    return shared.cancelled ? ORBRAY_CANCELLED : ORBRAY_OK;
}

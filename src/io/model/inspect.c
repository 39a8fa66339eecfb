#include "io/model/inspect.h"

#include "base/util.h"
#include "io/model/columns.h"

/* Each column reads the row anew. */
#define MAX_REPORTED_COLUMNS ((size_t)1000)

static void report_value(const struct model_column *column, const struct column_values *values, uint64_t row,
                         inspect_value *report, void *context)
{
    const char *text = values->indices ? values->labels.list[values->indices[row]].name.string : NULL;
    report(context, column->column->name.string, text, values->numbers ? values->numbers[row] : NAN);
}

/* Only the chunk that has the row is read. */
static orbray_status report_own(const struct model *model, const struct model_column *column, uint64_t row,
                                inspect_value *report, void *context)
{
    struct frame narrowed = model->file.frame;
    while (narrowed.chunk_count > 1 && row >= narrowed.chunks->row + narrowed.chunks->row_count) {
        narrowed.chunks++;
        narrowed.chunk_count--;
    }
    narrowed.chunk_count = 1;
    if (narrowed.settle_kind)
        narrowed.settle_kind(&model->file.reader, &narrowed, column->column);
    struct column_values values;
    const orbray_status status = decode_column(&model->file.reader, &narrowed, column->column, &values);
    if (status == ORBRAY_OK)
        report_value(column, &values, row, report, context);
    column_values_release(&values);
    return status;
}

static orbray_status report_all(struct model *model, uint64_t row, inspect_value *report, void *context)
{
    const size_t count = MIN(model->column_count, MAX_REPORTED_COLUMNS);
    for (struct model_column *column = model->columns; column < model->columns + count; column++) {
        if (column->hidden)
            continue;
        if (column->frame == &model->file.frame) {
            TRY(report_own(model, column, row, report, context));
            continue;
        }
        if (!model->decoded) {
            /* The species is then a column like any other. */
            model->species = NULL;
            TRY(model_decode(model, false));
        }
        TRY(columns_load(model, column));
        report_value(column, &column->values, row, report, context);
    }
    return ORBRAY_OK;
}

orbray_status particles_inspect(const char *path, const struct model_options *options, uint64_t *row, bool *found,
                                inspect_value *report, void *context)
{
    struct model model;
    orbray_status status = model_open(path, options, &model);
    *found = status == ORBRAY_OK && *row < model.file.frame.count;
    if (*found) {
        frame_assign(&model.file.frame, frame_find_role(&model.file.frame, ROLE_SPECIES), ROLE_NONE);
        status = report_all(&model, *row, report, context);
    } else if (status == ORBRAY_OK) {
        *row -= model.file.frame.count;
    }
    model_close(&model);
    return status;
}

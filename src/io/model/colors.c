#include "io/model/colors.h"

#include "base/color.h"
#include "base/util.h"
#include "io/model/columns.h"
#include "io/model/finishes.h"
#include "io/model/formula/formula.h"
#include "io/model/legend.h"
#include "io/model/palette.h"
#include "io/model/steady.h"
#include "io/model/type_names.h"
#include "io/particles/elements.h"
#include "io/particles/given.h"

#include <stdlib.h>

#define GROUP_COLORS 256

struct range {
    double low, high;
    char apart[48]; /* Each worker's has a cache line. */
};

struct painter {
    const struct model *model;
    /* One of these two gives the colours, or neither. */
    struct model_column *categories;
    struct formula formula;
    const struct given_array *own; /* Or each particle's own. */
    atomic_bool has_wrong_own;
    uint32_t *of_labels;  /* Or of the groups that the formula counts. */
    struct range *ranges; /* By worker. */
    struct legend *legend;
    struct by_type chosen; /* The user's colours. */
    uint32_t *of_entries;
    struct finishes finishes;
};

static bool is_automatic(const char *color_by)
{
    return !color_by || !*color_by || text_is(text_of(color_by), "auto");
}

struct model_column *colors_category_column(const struct model *model)
{
    const char *name = model->options->color_by;
    struct model_column *column = is_automatic(name) ? model->species : columns_find(model, name);
    return column && column_is_text(column) ? column : NULL;
}

const char *colors_formula(const struct model *model)
{
    return is_automatic(model->options->color_by) || colors_category_column(model) ? NULL : model->options->color_by;
}

bool colors_tell_types_apart(const struct model *model, const struct model_column *column)
{
    if (!model->options->color_by || !text_is(text_of(model->options->color_by), "type"))
        return false;
    bool seen[ELEMENT_COUNT] = {0};
    for (size_t i = 0; i < column->values.labels.count; i++) {
        const unsigned element = column->values.labels.list[i].element;
        if (element && seen[element])
            return true;
        seen[element] = true;
    }
    return false;
}

static orbray_status color_labels(struct painter *painter)
{
    TRY(columns_load(painter->model, painter->categories));
    const struct labels *labels = &painter->categories->values.labels;
    TRY(model_allocate(labels->count, sizeof *painter->of_labels, &painter->of_labels));
    const bool patches =
        text_is_among(text_of(painter->categories->column->name.string), "chain segment entity label_asym_id");
    uint64_t first;
    const bool numbered = types_are_numbered(labels, &first),
               apart = colors_tell_types_apart(painter->model, painter->categories);
    for (size_t i = 0, others = 0; i < labels->count; i++) {
        const struct label *label = labels->sorted[i];
        uint32_t *color = &painter->of_labels[label - labels->list];
        if (label->element && !apart)
            *color = palette_from_hex(elements[label->element].color);
        else if (!*label->name.string && labels->count > 1)
            *color = PALETTE_GREY;
        else
            *color = (patches ? palette_patch : palette_category)(
                numbered ? type_number(label, first) : steady_category(painter->model, label, others++));
    }
    return ORBRAY_OK;
}

static orbray_status color_groups(struct painter *painter)
{
    TRY(model_allocate(GROUP_COLORS, sizeof *painter->of_labels, &painter->of_labels));
    for (size_t i = 0; i < GROUP_COLORS; i++)
        painter->of_labels[i] = palette_patch(i);
    return ORBRAY_OK;
}

static void measure_batch(void *context, size_t first, size_t count, unsigned worker)
{
    const struct painter *painter = context;
    const struct sphere *spheres = painter->model->set.spheres + first;
    struct range *range = &painter->ranges[worker];
    double values[MODEL_BATCH] = {0}, low = range->low, high = range->high;
    steady_run_values(&painter->formula, painter->model, first, count, values);
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i]) && spheres[i].radius > 0) {
            low = MIN(low, values[i]);
            high = MAX(high, values[i]);
        }
    }
    range->low = low;
    range->high = high;
}

static orbray_status measure_range(struct painter *painter, double *low, double *high)
{
    const unsigned workers = pool_size(painter->model->file.reader.pool);
    TRY(model_allocate(workers, sizeof *painter->ranges, &painter->ranges));
    for (unsigned i = 0; i < workers; i++)
        painter->ranges[i] = (struct range){.low = INFINITY, .high = -INFINITY};
    if (!steady_is_settled(painter->model))
        TRY(model_each(painter->model, measure_batch, painter));
    *low = INFINITY;
    *high = -INFINITY;
    for (unsigned i = 0; i < workers; i++) {
        *low = fmin(*low, painter->ranges[i].low);
        *high = fmax(*high, painter->ranges[i].high);
    }
    steady_range(painter->model, low, high);
    if (*low > *high)
        *low = *high = 0;
    return ORBRAY_OK;
}

/* A diverging map has zero in its middle. Values that are all equal take the middle of any map. */
static orbray_status prepare_gradient(struct painter *painter)
{
    const struct model_options *options = painter->model->options;
    struct legend *legend = painter->legend;
    legend->has_gradient = true;
    legend->low = options->color_range[0];
    legend->high = options->color_range[1];
    if (!options->has_color_range)
        TRY(measure_range(painter, &legend->low, &legend->high));
    if (!options->has_color_range && palette_diverges(options->color_map) && legend->low < 0 && legend->high > 0) {
        legend->high = fmax(legend->high, -legend->low);
        legend->low = -legend->high;
    }
    for (int i = 0; i < LEGEND_GRADIENT_STEPS; i++)
        legend->gradient[i] =
            palette_gradient(options->color_map, legend->low != legend->high ? i / (LEGEND_GRADIENT_STEPS - 1.0) : 0.5);
    return ORBRAY_OK;
}

static void color_by_formula(const struct painter *painter, size_t first, size_t count, uint32_t *colors)
{
    const struct legend *legend = painter->legend;
    /* Halved, so that no difference overflows. */
    const double start = legend->low / 2, width = legend->high / 2 - start;
    const double scale = width != 0 ? LEGEND_GRADIENT_STEPS / width : 0;
    double values[MODEL_BATCH] = {0};
    steady_run_values(&painter->formula, painter->model, first, count, values);
    for (size_t i = 0; i < count; i++) {
        const double step = (values[i] / 2 - start) * scale;
        colors[i] = painter->formula.counts_groups ? painter->of_labels[((size_t)values[i] - 1) % GROUP_COLORS]
                    : !isfinite(values[i])         ? PALETTE_GREY
                                           : legend->gradient[(int)MIN(MAX(step, 0), LEGEND_GRADIENT_STEPS - 1)];
    }
}

static void take_own_colors(struct painter *painter, size_t first, size_t count, uint32_t *colors)
{
    for (size_t i = 0; i < count; i++)
        if (!given_color(&painter->own->layout, model_row(painter->model, first + i), &colors[i]))
            painter->has_wrong_own = true;
}

static void paint_batch(void *context, size_t first, size_t count, unsigned worker)
{
    (void)worker;
    struct painter *painter = context;
    const struct model *model = painter->model;
    const struct finishes *finishes = &painter->finishes;
    const bool automatic = is_automatic(model->options->color_by), has_common = *painter->chosen.entries->text;
    uint32_t colors[MODEL_BATCH];
    if (painter->formula.length > 0)
        color_by_formula(painter, first, count, colors);
    else if (painter->own)
        take_own_colors(painter, first, count, colors);
    else
        for (size_t i = 0; i < count; i++)
            colors[i] = painter->categories ? painter->of_labels[model_label(model, painter->categories, first + i)]
                                            : painter->of_entries[0];
    const bool usual = !has_common && painter->chosen.count == 1 &&
                       finishes->materials.count * finishes->opacities.count == 1 && finishes->table->material == 0 &&
                       !finishes->table->has_color;
    for (size_t i = 0; !usual && i < count; i++) {
        const size_t entry = by_type_of(&painter->chosen, model, first + i);
        const struct numbered_finish finish = finish_of(finishes, model, first + i);
        if (entry > 0 || (has_common && (automatic || painter->chosen.count > 1)))
            colors[i] = painter->of_entries[entry] | finish.material << LOOK_SHIFT;
        else
            colors[i] = finish.has_color && automatic ? LOOK_PLAIN | finish.material
                                                      : colors[i] | finish.material << LOOK_SHIFT;
    }
    memcpy(model->set.colors + first, colors, count * sizeof *colors);
}

static orbray_status read_chosen(struct painter *painter)
{
    TRY(by_type_resolve_usual(painter->model, "color", painter->model->options->colors, &painter->chosen));
    TRY(model_allocate(painter->chosen.count, sizeof *painter->of_entries, &painter->of_entries));
    for (size_t i = 0; i < painter->chosen.count; i++) {
        float color[3];
        painter->of_entries[i] =
            color_parse(painter->chosen.entries[i].text, color) ? palette_from_linear(color) : palette_category(0);
    }
    return ORBRAY_OK;
}

static void warn_of_idle_options(const struct painter *painter)
{
    const struct model_options *options = painter->model->options;
    const struct reader *reader = &painter->model->file.reader;
    if ((options->color_map != 0 || options->has_color_range) && !painter->legend->has_gradient)
        reader_warn(reader, "--color-map and --color-range do nothing, since --color-by names no column of numbers");
    if (*painter->chosen.entries->text && painter->chosen.count == 1 && !is_automatic(options->color_by))
        reader_warn(reader, "--color does nothing, since --color-by gives the colours");
}

static orbray_status paint(struct model *model, struct description *description, struct painter *painter)
{
    const struct model_options *options = model->options;
    if (painter->categories)
        TRY(color_labels(painter));
    if (colors_formula(model))
        TRY(formula_compile(model, "color-by", options->color_by, false, &painter->formula));
    if (painter->formula.length > 0) {
        steady_keep_values(model, &painter->formula);
        TRY(painter->formula.counts_groups ? color_groups(painter) : prepare_gradient(painter));
    }
    TRY(read_chosen(painter));
    if (!options->shared)
        warn_of_idle_options(painter);
    TRY(finishes_create(model, description, &painter->finishes));
    /* Where colours are chosen by type and elements would give the rest, it is the types that need explaining. */
    const struct model_column *explained = is_automatic(options->color_by) && painter->chosen.table_count > 0
                                               ? painter->chosen.tables[0].column
                                               : painter->categories;
    size_t examples[LEGEND_MAX_ENTRIES];
    const bool lists = options->wants_legend && !steady_is_settled(model);
    if (lists)
        TRY(legend_list(model, explained, painter->legend, examples));
    if (lists && painter->formula.counts_groups)
        TRY(legend_list_groups(model, &painter->formula, painter->legend, examples));
    TRY(model_each(model, paint_batch, painter));
    if (painter->has_wrong_own)
        return model_error(model, "a colour is out of range: floats go from 0 to 1, and integers to 255");
    legend_take_colors(model, description, examples, painter->legend);
    if (painter->formula.length == 0)
        steady_follow_colors(model);
    return ORBRAY_OK;
}

orbray_status colors_apply(struct model *model, struct description *description, struct legend *legend)
{
    const struct given_array *own =
        is_automatic(model->options->color_by) ? given_colors(model->options->file.given) : NULL;
    struct painter painter = {
        .model = model, .categories = own ? NULL : colors_category_column(model), .own = own, .legend = legend};
    const orbray_status status = paint(model, description, &painter);
    formula_release(&painter.formula);
    by_type_release(&painter.chosen);
    finishes_release(&painter.finishes);
    free(painter.of_labels);
    free(painter.of_entries);
    free(painter.ranges);
    return status;
}

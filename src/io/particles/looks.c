#include "io/particles/looks.h"

#include "base/util.h"
#include "io/particles/elements.h"
#include "io/particles/palette.h"
#include "io/particles/spacing.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define TASK_SPHERES ((size_t)1 << 18)
#define GRADIENT_STEPS 1024
#define LONE_RADIUS 0.5
/* With this share of metals and metalloids, the matter is a crystal or a glass rather than molecules. */
#define SOLID_SHARE 0.1
/* Outside these spacings, in diameters of the smallest atom and in angstroms, the file has other units. */
#define LEAST_SPACING_DIAMETERS 0.6
#define MOST_SPACING 70.0
/* More atoms than this of one element are a sheet, a tube or a bulk, and no longer a molecule. */
#define MOST_PURE_MOLECULE 100
/* Bonded neighbours overlap a little, so that chains and sheets hold together. */
#define PURE_RADIUS_SHARE 0.55
/* In spreads: a radius of a few pixels, and one at which all the particles together would still cover little. */
#define VISIBLE_RADIUS (1.0 / 50)
#define FAINT_COVER 0.2

static orbray_status unknown_column(const struct reader *reader, const struct frame *frame, const char *name)
{
    char list[ERROR_MESSAGE_SIZE / 2] = "x, y, z";
    for (size_t i = 0; i < frame->column_count; i++) {
        const struct column *column = &frame->columns[i];
        const size_t length = strlen(list);
        if (column->role > ROLE_Z)
            snprintf(list + length, sizeof list - length, ", %s", column->name.string);
    }
    return reader_place(reader, 0,
                        error_set(ORBRAY_ERROR_INPUT, "no column '%s' to colour by; the columns are %s", name, list));
}

orbray_status looks_choose_columns(const struct reader *reader, struct frame *frame, enum role *color)
{
    const struct particle_options *options = reader->source.options;
    if (options->radius > 0)
        frame_assign(frame, frame_find_role(frame, ROLE_RADIUS), ROLE_NONE);
    struct column *species = frame_find_role(frame, ROLE_SPECIES);
    const struct text name = text_of(options->color_by ? options->color_by : "");
    *color = species ? ROLE_SPECIES : ROLE_NONE;
    if (text_length(name) == 0 || text_is(name, "auto"))
        return ORBRAY_OK;

    struct column *column = frame_find_name(frame, name.begin);
    const char letter = to_lower(*name.begin);
    if (!column && text_length(name) == 1 && letter >= 'x' && letter <= 'z') {
        *color = (enum role)(ROLE_X + (letter - 'x'));
        return ORBRAY_OK;
    }
    if (!column && (text_is(name, "type") || text_is(name, "element") || text_is(name, "species")))
        column = species;
    if (!column)
        return unknown_column(reader, frame, name.begin);
    if (column->role == ROLE_NONE)
        frame_assign(frame, column, column->kind == COLUMN_NUMBER ? ROLE_VALUE : ROLE_CATEGORY);
    *color = column->role;
    return ORBRAY_OK;
}

/* A numbered type keeps its colour in a frame that lacks some of the others. */
static void color_labels(struct labels *labels, const struct column *column)
{
    if (!column)
        return;
    elements_identify(labels, column->kind);
    bool numbered = true;
    uint64_t first_number = 1;
    for (size_t i = 0; i < labels->count && numbered; i++) {
        uint64_t number;
        numbered = text_to_count(text_of(labels->sorted[i]->name.string), &number);
        first_number = MIN(first_number, number);
    }
    for (size_t i = 0, others = 0; i < labels->count; i++) {
        struct label *label = labels->sorted[i];
        uint64_t number = 0;
        text_to_count(text_of(label->name.string), &number);
        label->color = label->element ? palette_from_hex(elements[label->element].color)
                                      : palette_category(numbered ? number - first_number : others++);
    }
}

/* What the choice of radii needs to know of the elements present. */
struct chemistry {
    bool any, pure, solid;
    double least_covalent_radius;
};

static struct chemistry survey(const struct labels *species, uint64_t total)
{
    struct chemistry chemistry = {.pure = total > MOST_PURE_MOLECULE, .least_covalent_radius = INFINITY};
    uint64_t metals = 0;
    for (size_t i = 0; i < species->count; i++) {
        const struct label *label = species->sorted[i];
        const struct element *element = &elements[label->element];
        chemistry.any |= label->element != 0;
        chemistry.pure &= label->element == species->sorted[0]->element;
        chemistry.least_covalent_radius = fmin(chemistry.least_covalent_radius, element->covalent_radius);
        metals += element->molecular ? 0 : label->count;
    }
    chemistry.solid = (double)metals >= SOLID_SHARE * (double)total;
    return chemistry;
}

/* Van der Waals radii suit molecules, but would bury a crystal's structure. */
static double element_radius(const struct element *element, const struct chemistry *chemistry, double spacing)
{
    if (spacing == 0)
        return element->vdw_radius;
    const double least_diameter = 2 * chemistry->least_covalent_radius;
    if (spacing < LEAST_SPACING_DIAMETERS * least_diameter || spacing > MOST_SPACING)
        return element->covalent_radius * spacing / least_diameter;
    if (chemistry->pure)
        return fmin(element->vdw_radius, spacing * (chemistry->solid ? 0.5 : PURE_RADIUS_SHARE));
    return chemistry->solid ? element->covalent_radius : element->vdw_radius;
}

/* Where close pairs or clumps lie far apart, half the spacing would give a blank picture. */
static double bare_radius(const struct sphere_set *set, double spacing)
{
    const double least = spacing_spread(set) * fmin(VISIBLE_RADIUS, FAINT_COVER / sqrt((double)set->count));
    return spacing > 0 ? fmin(fmax(spacing / 2, least), FLT_MAX) : LONE_RADIUS;
}

struct painter {
    const struct decoded *decoded;
    const struct label *radius_labels, *color_labels; /* NULL where those do not decide. */
    bool sets_radius, by_value;
    float radius;
    double value_start, value_scale;
    uint32_t gradient[GRADIENT_STEPS];
};

static orbray_status choose_radii(const struct reader *reader, struct decoded *decoded, struct painter *painter)
{
    const double given = reader->source.options->radius;
    painter->radius = (float)fmin(given, FLT_MAX);
    if (given > 0)
        return ORBRAY_OK;
    double spacing;
    TRY(spacing_estimate(&decoded->set, reader->pool, &spacing));
    painter->radius = (float)bare_radius(&decoded->set, spacing);
    const struct chemistry chemistry = survey(&decoded->species, decoded->set.count);
    if (!chemistry.any)
        return ORBRAY_OK;
    for (size_t i = 0; i < decoded->species.count; i++) {
        struct label *label = decoded->species.sorted[i];
        label->radius = (float)fmin(element_radius(&elements[label->element], &chemistry, spacing), FLT_MAX);
    }
    painter->radius_labels = decoded->species.list;
    return ORBRAY_OK;
}

/* Values that are all equal take the middle of the map. */
static void prepare_gradient(const struct decoded *decoded, struct painter *painter)
{
    const double least = decoded->ranges.min[RANGE_COLOR];
    const double width = decoded->ranges.max[RANGE_COLOR] - least;
    painter->value_start = least - decoded->color_origin;
    painter->value_scale = width > 0 ? GRADIENT_STEPS / width : 0;
    for (int i = 0; i < GRADIENT_STEPS; i++)
        painter->gradient[i] = palette_gradient(width > 0 ? i / (GRADIENT_STEPS - 1.0) : 0.5);
}

static inline uint32_t value_color(const struct painter *painter, uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    const double step = (value - painter->value_start) * painter->value_scale;
    return isnan(step) ? PALETTE_GREY : painter->gradient[(int)MIN(MAX(step, 0), GRADIENT_STEPS - 1)];
}

static void paint(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const struct painter *painter = context;
    const struct sphere_set *set = &painter->decoded->set;
    const struct label *radius_labels = painter->radius_labels;
    const struct label *color_labels = painter->color_labels;
    const float radius = painter->radius;
    const size_t count = MIN(TASK_SPHERES, set->count - task * TASK_SPHERES);
    struct sphere *spheres = set->spheres + task * TASK_SPHERES;
    uint32_t *colors = set->colors + task * TASK_SPHERES;
    for (size_t i = 0, end = painter->sets_radius ? count : 0; i < end; i++) {
        uint32_t index;
        memcpy(&index, &spheres[i].radius, sizeof index);
        spheres[i].radius = radius_labels ? radius_labels[index].radius : radius;
    }
    const uint32_t plain = palette_category(0);
    if (painter->by_value)
        for (size_t i = 0; i < count; i++)
            colors[i] = value_color(painter, colors[i]);
    else
        for (size_t i = 0; i < count; i++)
            colors[i] = color_labels ? color_labels[colors[i]].color : plain;
}

orbray_status looks_apply(const struct reader *reader, const struct frame *frame, enum role color,
                          struct decoded *decoded)
{
    color_labels(&decoded->species, frame_find_role(frame, ROLE_SPECIES));
    color_labels(&decoded->categories, frame_find_role(frame, ROLE_CATEGORY));
    struct painter painter = {.decoded = decoded,
                              .color_labels = color == ROLE_CATEGORY ? decoded->categories.list : decoded->species.list,
                              .sets_radius = !frame_find_role(frame, ROLE_RADIUS),
                              .by_value = color < ROLE_SPECIES};
    if (painter.sets_radius)
        TRY(choose_radii(reader, decoded, &painter));
    if (painter.by_value)
        prepare_gradient(decoded, &painter);
    pool_run(reader->pool, divide_up(decoded->set.count, TASK_SPHERES), paint, &painter);
    return ORBRAY_OK;
}

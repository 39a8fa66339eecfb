#include "scene/structure/structure.h"

#include "base/error.h"
#include "base/util.h"
#include "kernel/build/scan.h"
#include "scene/structure/arrays.h"
#include "scene/structure/plan.h"
#include "scene/structure/tree.h"

/* Rare large spheres that the sample missed can make the lists longer than planned. Past this, the grid is coarsened.
 */
#define MAX_REFERENCES_PER_SPHERE 6
#define SPARE_REFERENCES 1000000

struct builder {
    struct device *device;
    struct structure *structure;
    struct grid_params plan;
    uint32_t cell_count;
    struct buffer *ranks, *wide;
};

static orbray_status allocate_counters(struct device *device, size_t count, struct buffer **counters)
{
    device_release(device, counters);
    TRY(device_allocate(device, count * sizeof(uint32_t), "the spheres' grid", counters));
    return device_zero(device, *counters);
}

/* Gives each block its cells, and leaves a zeroed counter for each cell and two more. */
static orbray_status divide_blocks(struct builder *b, const struct buffer *spheres, uint32_t count)
{
    struct device *device = b->device;
    struct structure *s = b->structure;
    const uint32_t blocks = b->plan.shape.blocks_x * b->plan.shape.blocks_y * b->plan.shape.blocks_z;
    device_release(device, &s->blocks);
    TRY(device_allocate(device, blocks * sizeof(struct grid_block), "the spheres' grid", &s->blocks));
    TRY(allocate_counters(device, (size_t)blocks + 1, &s->cells));
    TRY(device_launch(device, LAUNCH(grid_count_blocks, count, &b->plan, spheres, s->cells)));
    TRY(device_launch(device, LAUNCH(grid_choose_sides, blocks, &b->plan, s->cells, s->blocks)));
    TRY(array_scan(device, s->cells, blocks, &b->cell_count));
    TRY(device_launch(device, LAUNCH(grid_place_blocks, blocks, &b->plan, s->cells, s->blocks)));
    return allocate_counters(device, (size_t)b->cell_count + 2, &s->cells);
}

/* Sorts the grid's spheres by home cell, so that a cell's neighbours are near in memory, and flags the others. */
static orbray_status sort_spheres(struct builder *b, const struct buffer *input)
{
    struct device *device = b->device;
    struct structure *s = b->structure;
    const uint32_t count = s->survey.count;
    TRY(device_allocate(device, count * sizeof(struct k_float4), "the sorted spheres", &s->spheres));
    TRY(device_allocate(device, count * sizeof(uint32_t), "the sorted spheres", &s->ids));
    TRY(device_allocate(device, (count + (size_t)1) * sizeof(uint32_t), "sorting", &b->ranks));
    if (b->plan.wide_radius < b->plan.giant_radius)
        TRY(allocate_counters(device, count + (size_t)1, &b->wide));
    TRY(device_launch(device, LAUNCH(grid_rank_spheres, count, &b->plan, input, s->blocks, s->cells, b->ranks)));
    TRY(device_launch(device, LAUNCH(grid_empty_crowds, b->cell_count, &b->plan, s->cells)));
    TRY(array_scan(device, s->cells, b->cell_count, &s->tree.first_sphere));
    return device_launch(device, LAUNCH(grid_sort_spheres, count, &b->plan, input, s->blocks, s->cells, b->ranks,
                                        s->spheres, s->ids, b->wide));
}

static orbray_status list_spheres(struct builder *b)
{
    struct device *device = b->device;
    struct structure *s = b->structure;
    const uint32_t count = s->tree.first_sphere;
    uint32_t wide_count = 0;
    if (b->wide)
        TRY(device_download(device, &wide_count, b->wide, 0, sizeof wide_count));
    /* With this many, an item for each fills the device anyway. */
    const bool share = wide_count < device->traits.concurrent_items;
    struct reference_params params = {.wide_radius = share ? b->plan.wide_radius : INFINITY,
                                      .wide_items = share ? wide_count * GRID_SHARES * GRID_SHARES : 0};
    const uint32_t items = params.wide_items + count;
    const uint64_t budget =
        MIN((uint64_t)count * MAX_REFERENCES_PER_SPHERE + SPARE_REFERENCES, SCAN_OVERFLOW - 2 * GRID_LIST_PADDING);

    uint32_t total;
    TRY(device_zero(device, s->cells));
    for (int attempt = 1;; attempt++) {
        params.shape = s->grid = b->plan.shape;
        TRY(device_launch(device,
                          LAUNCH(grid_count_references, items, &params, s->spheres, b->wide, s->blocks, s->cells)));
        TRY(array_scan(device, s->cells, b->cell_count + 1, &total));
        if (total <= budget)
            break;
        b->plan = plan_grid(&s->survey, &device->traits, pow(1.5, attempt));
        TRY(divide_blocks(b, s->spheres, count));
    }
    TRY(device_allocate(device, ((size_t)total + GRID_LIST_PADDING) * sizeof(uint32_t), "the spheres' grid",
                        &s->references));
    static const uint32_t padding[GRID_LIST_PADDING] = {0};
    TRY(device_upload(device, s->references, total * sizeof(uint32_t), padding, sizeof padding));
    return device_launch(
        device, LAUNCH(grid_write_references, items, &params, s->spheres, b->wide, s->blocks, s->cells, s->references));
}

static orbray_status build(struct builder *b, struct buffer **input, uint32_t count)
{
    struct device *device = b->device;
    struct structure *s = b->structure;
    TRY(survey_take(device, *input, count, &s->survey));
    b->plan = plan_grid(&s->survey, &device->traits, 1);
    TRY(divide_blocks(b, *input, count));
    TRY(sort_spheres(b, *input));
    if (s->tree.first_sphere < count)
        TRY(tree_build(device, *input, b->ranks, s));
    device_release(device, input);
    device_release(device, &b->ranks);
    if (s->tree.first_sphere > 0)
        return list_spheres(b);
    device_release(device, &s->blocks);
    device_release(device, &s->cells);
    return ORBRAY_OK;
}

orbray_status structure_build(struct device *device, struct buffer **input, uint32_t count, struct structure *out)
{
    *out = (struct structure){0};
    struct builder builder = {.device = device, .structure = out};
    const orbray_status status = build(&builder, input, count);
    device_release(device, input);
    device_release(device, &builder.ranks);
    device_release(device, &builder.wide);
    if (status != ORBRAY_OK)
        structure_release(device, out);
    return status;
}

void structure_release(struct device *device, struct structure *structure)
{
    device_release(device, &structure->spheres);
    device_release(device, &structure->ids);
    device_release(device, &structure->blocks);
    device_release(device, &structure->cells);
    device_release(device, &structure->references);
    device_release(device, &structure->nodes);
}

/* How a CPU follows rays through the grid.
 *
 * One ray at a time, a core mostly waits: every load depends on the last, and every branch is a toss-up. So a stream of
 * rays goes in rounds, each a few short loops without branches. All rays step to their next cell, a vector of them at a
 * time; each tests its cell's spheres, a vector of those at a time; and the rays that have ended give up their lanes.
 */
#ifndef KERNEL_TRACE_STREAM_H
#define KERNEL_TRACE_STREAM_H

#include "kernel/compat/wide.h"
#include "kernel/trace/world.h"

#define STREAM_SIZE 256
/* The padding keeps the rows out of each other's cache sets. */
#define STREAM_ROW (STREAM_SIZE + 16)

#define FLOATS_IN(type) (sizeof(type) / sizeof(float))
#define FLOAT_OF(type, member) (__builtin_offsetof(type, member) / sizeof(float))

/* Structures are stored a row for each float, so that the compiler can vectorise loops over them. */
struct __attribute__((aligned(64))) stream {
    float rays[FLOATS_IN(struct ray)][STREAM_ROW];
    k_uint found[STREAM_ROW]; /* For each ray: NO_SPHERE if it meets none; else the nearest, if that is asked for. */
    /* A lane holds a ray that is still walking. */
    float walks[FLOATS_IN(struct walk)][STREAM_ROW];
    k_uint ray_of[STREAM_ROW];
};

/* A ray, and what is left of its cell's list. */
struct stream_test {
    k_uint lane, ray;
    struct list list;
};

enum stream_question { STREAM_NEAREST, STREAM_ANY, STREAM_ANY_ENDLESS };

#define DEFINE_STREAM_ACCESS(type, rows)                                            \
    union type##_floats {                                                           \
        struct type whole;                                                          \
        float floats[FLOATS_IN(struct type)];                                       \
    };                                                                              \
    K_FN void stream_set_##type(struct stream *stream, size_t i, struct type value) \
    {                                                                               \
        const union type##_floats same = {value};                                   \
        K_UNROLL                                                                    \
        for (size_t row = 0; row < FLOATS_IN(struct type); row++)                   \
            stream->rows[row][i] = same.floats[row];                                \
    }                                                                               \
    K_FN struct type stream_##type(const struct stream *stream, size_t i)           \
    {                                                                               \
        union type##_floats same;                                                   \
        K_UNROLL                                                                    \
        for (size_t row = 0; row < FLOATS_IN(struct type); row++)                   \
            same.floats[row] = stream->rows[row][i];                                \
        return same.whole;                                                          \
    }
DEFINE_STREAM_ACCESS(ray, rays)
DEFINE_STREAM_ACCESS(walk, walks)

K_FN void stream_put(struct stream *stream, size_t i, struct ray ray)
{
    stream_set_ray(stream, i, ray);
    stream->found[i] = NO_SPHERE;
}

/* Starts ray `i` walking, at distance `from` or where it enters the grid. `inside` promises that it is there already.
 */
K_FN void stream_start(struct stream *stream, size_t i, const struct grid_shape *shape, float from, bool inside)
{
    const struct ray ray = stream_ray(stream, i);
    float start = from;
    const bool enters = inside || grid_entry(shape, &ray, &start);
    struct walk walk = walk_from(shape, &ray, k_max(start, from));
    walk.end = enters ? walk.end : 0.0f;
    stream_set_walk(stream, i, walk);
    stream->ray_of[i] = (k_uint)i;
}

/* Answers for a ray that has been started, if it is `blocked`. */
K_FN void stream_block(struct stream *stream, size_t ray, size_t lane, bool blocked)
{
    float *end = &stream->walks[FLOAT_OF(struct walk, end)][lane];
    stream->found[ray] = NO_SPHERE + blocked;
    *end = k_bits_float(k_float_bits(*end) & (NO_SPHERE + blocked));
}

/* Moves the last walking rays into the lanes of those that have ended, and returns how many walk on. */
K_FN size_t stream_close_up(struct stream *stream, size_t lanes)
{
    const float *t = stream->walks[FLOAT_OF(struct walk, t)], *end = stream->walks[FLOAT_OF(struct walk, end)];
    k_uint walking = 0;
    for (size_t lane = 0; lane < lanes; lane++)
        walking += t[lane] < end[lane];
    k_uint movers[STREAM_ROW], holes[STREAM_ROW];
    size_t moves = 0;
    for (k_uint lane = walking; lane < lanes; lane++) {
        movers[moves] = lane;
        moves += t[lane] < end[lane];
    }
    for (k_uint lane = 0, found = 0; found < moves; lane++) {
        holes[found] = lane;
        found += t[lane] < end[lane] ? 0 : 1;
    }
    for (size_t i = 0; i < moves; i++) {
        stream_set_walk(stream, holes[i], stream_walk(stream, movers[i]));
        stream->ray_of[holes[i]] = stream->ray_of[movers[i]];
    }
    return walking;
}

/* walk_step() for every lane, with the loads in loops of their own. Returns how many lanes have a list to test. */
K_FN size_t stream_step(struct stream *K_RESTRICT stream, size_t lanes, const struct grid *grid,
                        struct stream_test *K_RESTRICT tests)
{
    k_uint index[STREAM_ROW], side[STREAM_ROW];
    for (size_t lane = 0; lane < lanes; lane++) {
        const struct walk walk = stream_walk(stream, lane);
        index[lane] = walk_block(grid->shape, &walk);
    }
    K_NO_UNROLL
    for (size_t lane = 0; lane < lanes; lane++) {
        const struct grid_block block = grid->blocks[index[lane]];
        index[lane] = block.first_cell;
        side[lane] = block.side;
    }
    for (size_t lane = 0; lane < lanes; lane++) {
        struct walk walk = stream_walk(stream, lane);
        index[lane] = walk_cell(grid->shape, &walk, (struct grid_block){index[lane], side[lane]});
        stream->walks[FLOAT_OF(struct walk, t)][lane] = walk.t;
    }
    struct list lists[STREAM_ROW];
    for (size_t lane = 0; lane < lanes; lane++)
        lists[lane] = grid_list(grid, index[lane]);
    size_t count = 0;
    for (k_uint lane = 0; lane < lanes; lane++) {
        __builtin_prefetch(grid->references + lists[lane].next);
        tests[count] = (struct stream_test){lane, stream->ray_of[lane], lists[lane]};
        count += lists[lane].next < lists[lane].end;
    }
    return count;
}

/* K_WIDE spheres, relative to a ray's origin. */
struct wide_spheres {
    k_wide x, y, z, radius;
    k_wide t; /* Of the ray's point nearest to each, but not before `near`. */
};

K_FN struct wide_spheres wide_load(const struct ray *ray, const struct k_float4 *spheres, const k_uint *places)
{
    struct wide_spheres s;
    k_wide_gather(spheres, places, &s.x, &s.y, &s.z, &s.radius);
    s.x -= ray->origin.x;
    s.y -= ray->origin.y;
    s.z -= ray->origin.z;
    const k_wide partial = k_wide_mad(s.y, k_wide_all(ray->direction.y), s.x * ray->direction.x);
    s.t = k_wide_max(k_wide_mad(s.z, k_wide_all(ray->direction.z), partial), k_wide_all(ray->near));
    return s;
}

/* A bit for each sphere that holds the ray's point at its `t`. */
K_FN k_uint wide_holds(const struct ray *ray, struct wide_spheres s)
{
    const k_wide x = k_wide_mad(-s.t, k_wide_all(ray->direction.x), s.x);
    const k_wide y = k_wide_mad(-s.t, k_wide_all(ray->direction.y), s.y);
    const k_wide z = k_wide_mad(-s.t, k_wide_all(ray->direction.z), s.z);
    return k_wide_less(k_wide_mad(z, z, k_wide_mad(y, y, x * x)), s.radius * s.radius);
}

/* A bit for each of K_WIDE spheres that the ray touches past `near`, and that may start before `far`. */
K_FN k_uint wide_touch(const struct ray *ray, const struct k_float4 *spheres, const k_uint *places, bool endless)
{
    const struct wide_spheres s = wide_load(ray, spheres, places);
    const k_uint touched = wide_holds(ray, s);
    return endless ? touched
                   : touched & ~k_wide_less(k_wide_all(ray->far), k_wide_mad(s.radius, k_wide_all(-1.001f), s.t));
}

K_FN void stream_shorten(struct stream *stream, const struct stream_test *test, float far)
{
    float *end = &stream->walks[FLOAT_OF(struct walk, end)][test->lane];
    stream->rays[FLOAT_OF(struct ray, far)][test->ray] = far;
    *end = k_min(*end, far - stream_walk(stream, test->lane).start);
}

/* Looks closer at the spheres that a test touched, and shortens the walk. Returns true if that answers the question. */
K_FN bool stream_settle(struct stream *stream, const struct stream_test *test, k_uint touched,
                        const struct world *world, enum stream_question question)
{
    struct ray ray = stream_ray(stream, test->ray);
    bool blocked = question == STREAM_ANY_ENDLESS && touched;
    for (; question != STREAM_ANY_ENDLESS && touched && !blocked; touched &= touched - 1) {
        const k_uint place = world->grid.references[test->list.next + k_lowest_bit(touched)];
        if (question == STREAM_ANY) {
            blocked = ray_blocked_by(&ray, world->spheres[place], false);
        } else {
            ray_consider(&ray, &stream->found[test->ray], place, world->spheres[place], world->ids);
            stream_shorten(stream, test, ray.far);
        }
    }
    if (question != STREAM_NEAREST)
        stream_block(stream, test->ray, test->lane, blocked);
    return blocked;
}

/* For each test that is listed in `open`, looks closer at the first thing that it touched, and takes that off its bits.
 * Shapes lie all over memory and are long to test, so the loads and the arithmetic each have a loop. */
K_FN void stream_settle_first(struct stream *K_RESTRICT stream, struct stream_test *K_RESTRICT tests,
                              k_uint *K_RESTRICT touched, const k_uint *open, size_t count, const struct world *world,
                              enum stream_question question)
{
    k_uint places[STREAM_ROW], numbers[STREAM_ROW];
    for (size_t i = 0; i < count; i++) {
        places[i] = world->grid.references[tests[open[i]].list.next + k_lowest_bit(touched[open[i]])];
        touched[open[i]] &= touched[open[i]] - 1;
        numbers[i] = world_shape_number(world, places[i]);
    }
    struct shape shapes[STREAM_ROW];
    struct ray rays[STREAM_ROW];
    for (size_t i = 0; i < count; i++) {
        const struct shape bounds = {world->spheres[places[i]], {0.0f, 0.0f, 0.0f, -1.0f}};
        shapes[i] = numbers[i] < NO_SHAPE ? world->shapes[numbers[i]] : bounds;
        shapes[i].centre = shapes[i].axis.w < 0.0f ? bounds.centre : shapes[i].centre;
    }
    for (size_t i = 0; i < count; i++)
        rays[i] = stream_ray(stream, tests[open[i]].ray);
    float distances[STREAM_ROW];
    for (size_t i = 0; i < count; i++) {
        const struct approach a = ray_approach(&rays[i], shapes[i].centre);
        const float to_sphere = a.t + ray_step_to_surface(&rays[i], a), to_shape = shape_distance(&rays[i], shapes[i]);
        const float t = shapes[i].axis.w >= 0.0f ? to_shape : a.half_chord_squared > 0.0f ? to_sphere : -INFINITY;
        distances[i] = ((t > rays[i].near) & (t <= rays[i].far)) ? t : INFINITY;
    }
    k_uint hits[STREAM_ROW];
    size_t hit_count = 0;
    for (k_uint i = 0; i < count; i++) {
        hits[hit_count] = i;
        hit_count += distances[i] < INFINITY;
    }
    for (const k_uint *i = hits; i < hits + hit_count; i++) {
        struct stream_test *test = &tests[open[*i]];
        if (question == STREAM_NEAREST) {
            ray_take(&rays[*i], &stream->found[test->ray], places[*i], distances[*i], world->ids);
            stream_shorten(stream, test, rays[*i].far);
        } else {
            stream_block(stream, test->ray, test->lane, true);
            touched[open[*i]] = test->list.end = 0;
        }
    }
}

/* stream_settle() for all the tests, where there are shapes. It empties the lists of the rays that it answers. */
K_FN void stream_settle_shapes(struct stream *K_RESTRICT stream, struct stream_test *K_RESTRICT tests,
                               k_uint *K_RESTRICT touched, size_t count, const struct world *world,
                               enum stream_question question)
{
    k_uint open[STREAM_ROW];
    for (k_uint i = 0; i < count; i++) {
        open[i] = i;
        touched[i] &= (1u << k_min_uint(tests[i].list.end - tests[i].list.next, K_WIDE)) - 1;
    }
    while (count > 0) {
        const size_t listed = count;
        count = 0;
        for (size_t i = 0; i < listed; i++) {
            open[count] = open[i];
            count += touched[open[i]] != 0;
        }
        stream_settle_first(stream, tests, touched, open, count, world, question);
    }
}

K_FN void stream_run_tests(struct stream *K_RESTRICT stream, struct stream_test *K_RESTRICT tests, size_t count,
                           const struct world *world, enum stream_question question)
{
    while (count > 0) {
        k_uint touched[STREAM_ROW];
        for (size_t i = 0; i < count; i++) {
            const struct ray ray = stream_ray(stream, tests[i].ray);
            touched[i] = wide_touch(&ray, world->spheres, world->grid.references + tests[i].list.next,
                                    question == STREAM_ANY_ENDLESS);
        }
        const bool shapes = question != STREAM_ANY_ENDLESS && world_has_shapes(world);
        if (shapes)
            stream_settle_shapes(stream, tests, touched, count, world, question);
        const size_t tested = count;
        count = 0;
        for (size_t i = 0; i < tested; i++) {
            struct stream_test test = tests[i];
            const bool answered = !shapes && stream_settle(stream, &test, touched[i], world, question);
            test.list.next += K_WIDE;
            tests[count] = test;
            count += !answered & (test.list.next < test.list.end);
        }
    }
}

/* Updates `found` for the first `count` rays, which have been started. */
K_FN void stream_search_grid(struct stream *K_RESTRICT stream, size_t count, const struct world *world,
                             enum stream_question question)
{
    struct stream_test tests[STREAM_ROW];
    for (size_t lanes = stream_close_up(stream, count); lanes > 0; lanes = stream_close_up(stream, lanes))
        stream_run_tests(stream, tests, stream_step(stream, lanes, &world->grid, tests), world, question);
}

K_FN void stream_search_tree(struct stream *stream, size_t count, const struct world *world,
                             enum stream_question question)
{
    for (size_t i = 0; world->tree->sphere_count && i < count; i++) {
        struct ray ray = stream_ray(stream, i);
        if (question == STREAM_NEAREST)
            tree_search(world, &ray, false, &stream->found[i]);
        else if (stream->found[i] == NO_SPHERE && tree_search(world, &ray, true, &stream->found[i]))
            stream->found[i] = 0;
    }
}

/* Whether anything blocks each of the first `count` rays, which have been started. */
K_FN void stream_search_any(struct stream *stream, size_t count, const struct world *world, bool endless)
{
    if (endless && !world_has_shapes(world))
        stream_search_grid(stream, count, world, STREAM_ANY_ENDLESS);
    else
        stream_search_grid(stream, count, world, STREAM_ANY);
    stream_search_tree(stream, count, world, STREAM_ANY);
}

#endif

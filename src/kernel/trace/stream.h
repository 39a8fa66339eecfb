/* How a CPU follows rays through the grid.
 *
 * One ray at a time, a core mostly waits: every load depends on the last, and every branch is a toss-up. So a stream of
 * rays goes in rounds. All that need a new cell step; all that have a list test one vector of it; and each is put on
 * its next queue without a branch. Neighbours in a queue are independent, so the core overlaps them. */
#ifndef KERNEL_TRACE_STREAM_H
#define KERNEL_TRACE_STREAM_H

#include "kernel/compat/wide.h"
#include "kernel/trace/world.h"

#define STREAM_SIZE 128

struct traveller {
    struct ray ray;
    struct walk walk;
};

#define TRAVELLER_FLOATS (sizeof(struct traveller) / sizeof(float))
#define TRAVELLER_FIELD(member) (__builtin_offsetof(struct traveller, member) / sizeof(float))

union traveller_floats {
    struct traveller traveller;
    float floats[TRAVELLER_FLOATS];
};

/* Stored field by field, so that the compiler can start rays a vector at a time. */
struct stream {
    float fields[TRAVELLER_FLOATS][STREAM_SIZE + 16] __attribute__((aligned(64))); /* Padded against cache conflicts. */
    struct list lists[STREAM_SIZE];
    k_uint found[STREAM_SIZE]; /* NO_SPHERE if the ray meets none; else the nearest, if that is asked for. */
};

/* `inside` promises that the ray starts in the grid. */
K_FN void stream_put(struct stream *stream, size_t lane, const struct grid_shape *shape, struct ray ray, bool inside)
{
    float start = 0.0f;
    const bool enters = inside || grid_entry(shape, &ray, &start);
    union traveller_floats put = {{ray, walk_from(shape, &ray, start)}};
    put.traveller.walk.end = enters ? put.traveller.walk.end : 0.0f;
    K_UNROLL
    for (size_t field = 0; field < TRAVELLER_FLOATS; field++)
        stream->fields[field][lane] = put.floats[field];
    stream->found[lane] = NO_SPHERE;
}

K_FN struct traveller stream_get(const struct stream *stream, size_t lane)
{
    union traveller_floats got;
    K_UNROLL
    for (size_t field = 0; field < TRAVELLER_FLOATS; field++)
        got.floats[field] = stream->fields[field][lane];
    return got.traveller;
}

/* A bit for each of K_LANES spheres that the ray touches past `near`, and that may start before `far`. */
K_FN k_uint wide_touch(const struct ray *ray, const struct k_float4 *spheres, const k_uint *places, bool endless)
{
    k_wide x, y, z, radius;
    k_wide_gather(spheres, places, &x, &y, &z, &radius);
    x -= ray->origin.x;
    y -= ray->origin.y;
    z -= ray->origin.z;
    const k_wide dx = k_wide_all(ray->direction.x), dy = k_wide_all(ray->direction.y),
                 dz = k_wide_all(ray->direction.z);
    const k_wide t = k_wide_max(k_wide_mad(z, dz, k_wide_mad(y, dy, x * dx)), k_wide_all(ray->near));
    x = k_wide_mad(-t, dx, x);
    y = k_wide_mad(-t, dy, y);
    z = k_wide_mad(-t, dz, z);
    const k_uint touched = k_wide_less(k_wide_mad(z, z, k_wide_mad(y, y, x * x)), radius * radius);
    return endless ? touched : touched & ~k_wide_less(k_wide_all(ray->far), k_wide_mad(radius, k_wide_all(-1.001f), t));
}

enum stream_question { STREAM_NEAREST, STREAM_ANY, STREAM_ANY_ENDLESS };

/* Looks closer at the touched spheres of a vector. Returns true if that answers the question. */
K_FN bool stream_settle(struct stream *stream, size_t lane, const struct world *world, k_uint touched,
                        enum stream_question question)
{
    struct ray ray = stream_get(stream, lane).ray;
    bool blocked = question == STREAM_ANY_ENDLESS && touched;
    for (; question != STREAM_ANY_ENDLESS && touched && !blocked; touched &= touched - 1) {
        const k_uint place = world->grid.references[stream->lists[lane].next + k_lowest_bit(touched)];
        if (question == STREAM_ANY) {
            blocked = ray_blocked_by(&ray, world->spheres[place], false);
        } else {
            ray_consider(&ray, &stream->found[lane], place, world->spheres[place], world->ids);
            stream->fields[TRAVELLER_FIELD(ray.far)][lane] = ray.far;
        }
    }
    if (question != STREAM_NEAREST)
        stream->found[lane] = NO_SPHERE + blocked;
    return blocked;
}

K_FN bool stream_goes_on(const struct stream *stream, size_t lane, enum stream_question question)
{
    const struct traveller t = stream_get(stream, lane);
    return (t.walk.t < t.walk.end) & (question != STREAM_NEAREST || t.walk.t <= t.ray.far - t.walk.start);
}

/* Sets `found` for the first `count` rays. */
K_FN void stream_search(struct stream *K_RESTRICT stream, size_t count, const struct world *world,
                        enum stream_question question)
{
    k_uint stepping[STREAM_SIZE + 1] = {0}, testing[STREAM_SIZE + 1] = {0};
    size_t steppers = 0, testers = 0;
    for (k_uint lane = 0; lane < count; lane++) {
        stepping[steppers] = lane;
        steppers += stream_goes_on(stream, lane, question);
    }
    while (steppers + testers > 0) {
        for (size_t i = 0; i < steppers; i++) {
            const k_uint lane = stepping[i];
            struct walk walk = stream_get(stream, lane).walk;
            stream->lists[lane] = walk_step(&world->grid, &walk);
            stream->fields[TRAVELLER_FIELD(walk.t)][lane] = walk.t;
        }
        const size_t stepped = steppers;
        steppers = 0;
        for (size_t i = 0; i < stepped; i++) {
            const k_uint lane = stepping[i];
            const struct list list = stream->lists[lane];
            __builtin_prefetch(world->grid.references + list.next);
            testing[testers] = stepping[steppers] = lane;
            testers += list.next < list.end;
            steppers += (list.next >= list.end) & stream_goes_on(stream, lane, question);
        }
        k_uint touched[STREAM_SIZE];
        for (size_t i = 0; i < testers; i++) {
            const struct ray ray = stream_get(stream, testing[i]).ray;
            touched[i] = wide_touch(&ray, world->spheres, world->grid.references + stream->lists[testing[i]].next,
                                    question == STREAM_ANY_ENDLESS);
        }
        const size_t tested = testers;
        testers = 0;
        for (size_t i = 0; i < tested; i++) {
            const k_uint lane = testing[i];
            const bool open = !stream_settle(stream, lane, world, touched[i], question);
            const bool more = (stream->lists[lane].next += K_LANES) < stream->lists[lane].end;
            testing[testers] = stepping[steppers] = lane;
            testers += open & more;
            steppers += open & !more & stream_goes_on(stream, lane, question);
        }
    }
    for (size_t lane = 0; world->tree->sphere_count && lane < count; lane++) {
        struct ray ray = stream_get(stream, lane).ray;
        if (question == STREAM_NEAREST)
            tree_search(world, &ray, false, &stream->found[lane]);
        else if (stream->found[lane] == NO_SPHERE && tree_search(world, &ray, true, &stream->found[lane]))
            stream->found[lane] = 0;
    }
}

#endif

/* Journeys on devices whose items are single lanes. A part of drive.h. */
#ifndef KERNEL_LIGHT_DRIVE_GPU_H
#define KERNEL_LIGHT_DRIVE_GPU_H

#include "kernel/trace/single.h"

/* An item for each slot of one sample. A lane starts its pixel's next sample as soon as the last has ended, so that it
 * does not wait for the longest journey of its warp. */
K_FN void drive(const struct scenery *s, const struct film_view *film, k_uint item)
{
    const struct trace_params *p = &s->p->trace;
    const struct place place = place_of_slot(p, item);
    if (!film_view_begin(s->p, film, place))
        return;
    struct journey j;
    struct branches branches;
    bool going = false;
    for (k_uint sample = p->first_sample; going || sample < p->first_sample + p->samples;) {
        if (!going) {
            const struct ray ray = sample_ray(p, place, sample, camera_has_lens(p));
            journey_begin(&j, &ray, place_key(p, place), sample++);
            branches.count = 0;
        }
        journey_arrive(s, &j, or_ground(world_search(&s->world, j.ray, false), j.ray.far));
        while (journey_asks(s, &j))
            journey_hear(s, &j, world_search(&s->world, j.shadow, !s->p->shadows_pass), JOURNEY_THROUGH_GLASS);
        going = journey_leave(s, &j, &branches);
        if (!going)
            film_view_add(s->p, film, film_pixel(p, place), j.result);
    }
}

#endif

/* Plain steps, delta <- (2 Z + delta) delta + dc, for lanes whose delta needs no exponent. */
#ifndef KERNEL_DEEP_STEP_H
#define KERNEL_DEEP_STEP_H

#include "kernel/deep/lane.h"

/* Steps between two tests for the limit and for cycles. */
#define DEEP_STRIDE 16

/* What is kept in registers. Lanes that are not stepping run on, harmlessly: their indices stay within the reference.
 */
struct stepper {
    struct complex_number delta, sum; /* `sum` is 2 Z + delta. */
    struct complex_number next_point;
    struct complex_real dz;
    k_word index;
};

/* What is not. */
struct step_inputs {
    struct complex_number dc;
    struct complex_real pixel;
    struct k_places after_next; /* So that no step waits for a point whose index the step before has just decided. */
};

struct step_bounds {
    k_real most_norm; /* A little below the squared radius, since it is compared with a rounded norm. */
    k_real least_norm;
    struct complex_number point_after_zero;
};

K_FN struct perturbed state_of(const struct stepper *s)
{
    const struct perturbed at = {s->delta, s->dz, k_word_of(0), s->index};
    return at;
}

K_FN struct complex_number gather_points(const struct tables *tables, const struct k_places *places)
{
    const struct k_entries entries = k_entries_at(tables->plain_points, sizeof *tables->plain_points, places);
    return gather_complex(&entries, 0);
}

K_FN struct complex_number points_at(const struct tables *tables, k_word index)
{
    struct k_places places;
    k_place(index, &places);
    return gather_points(tables, &places);
}

/* To the full precision of a number. */
K_FN k_mask is_outside(const struct deep_params *p, struct complex_number z)
{
    const number bound = number_negated(number_of_constant(p->batch.radius_squared));
    return k_less(k_real_of(0), number_rounded(number_mad(z.re, z.re, number_mad(z.im, z.im, bound))));
}

/* Lanes that have left the radius are done; the others go back to skipping. */
K_FN void stop_stepping(bool slope, struct lanes *lanes, const struct stepper *s, struct complex_number z,
                        k_mask outside, k_mask stopped, int steps)
{
    struct perturbed at = state_of(s);
    at.delta = complex_blend(outside, z, at.delta);
    perturbed_set(slope, stopped, &lanes->at, at);
    add_to_count(lanes, stopped, k_word_of(steps));
    lanes->stepping &= ~stopped;
    lanes->skipping |= stopped & ~outside;
}

K_FN struct stepper begin_stepping(const struct deep_params *p, const struct tables *tables, bool slope,
                                   struct lanes *lanes, struct step_inputs *inputs)
{
    const k_real scale = k_power_or_zero(lanes->dc_exponent);
    inputs->dc = complex_times_power(lanes->dc, scale);
    inputs->pixel = slope_times(lanes->pixel, scale);
    /* A trace of change keeps a dwindling derivative out of the denormal numbers, on which CPUs are slow. */
    if (K_REAL_IS_DOUBLE)
        inputs->pixel.re += k_power_of_two(k_word_of(K_LEAST_POWER));

    /* A lane that is not stepping may stand at an end. */
    const k_word index = k_blend_words(lanes->stepping, lanes->at.index, k_word_of(0));
    const struct complex_number point = points_at(tables, index), z = complex_add(point, lanes->at.delta);
    const struct stepper s = {lanes->at.delta, complex_add(point, z), points_at(tables, index + 1), lanes->at.dz,
                              index};
    k_place(index + 2, &inputs->after_next);
    const k_mask outside = lanes->stepping & is_outside(p, z);
    stop_stepping(slope, lanes, &s, z, outside, outside, 0);
    return s;
}

/* `step` counts from 1 in the stride. */
K_FN void step_once(const struct deep_params *p, const struct tables *tables, const struct step_bounds *bounds,
                    bool slope, struct lanes *lanes, struct step_inputs *inputs, struct stepper *s, int step)
{
    const k_word index = s->index + 1;
    const struct complex_number point = s->next_point;
    if (slope) {
        const struct complex_real twice_z = {number_rounded(s->sum.re) + number_rounded(s->delta.re),
                                             number_rounded(s->sum.im) + number_rounded(s->delta.im)};
        s->dz = slope_mad(twice_z, s->dz, inputs->pixel);
    }
    const struct complex_number delta = complex_mad(s->sum, s->delta, inputs->dc), z = complex_add(point, delta);
    const k_real z_norm = complex_norm(z), delta_norm = complex_norm(delta);
    const k_mask rebase = k_less(z_norm, delta_norm) | is_at_an_end(p, index);
    s->delta = complex_blend(rebase, z, delta);
    s->sum = complex_blend(rebase, z, complex_add(point, z));
    s->index = k_blend_words(rebase, k_word_of(0), index);
    s->next_point = complex_blend(rebase, bounds->point_after_zero, gather_points(tables, &inputs->after_next));
    k_place(s->index + 2, &inputs->after_next);
    const k_mask stopped =
        (k_less(bounds->most_norm, z_norm) | k_less(k_blend(rebase, z_norm, delta_norm), bounds->least_norm)) &
        lanes->stepping;
    if (K_RARELY(k_mask_bits(stopped)))
        stop_stepping(slope, lanes, s, z, is_outside(p, z), stopped, step);
}

/* Stops the lanes that have reached the limit or a cycle. */
K_FN void end_stride(const struct deep_params *p, struct lanes *lanes, const struct stepper *s)
{
    add_to_count(lanes, lanes->stepping, k_word_of(DEEP_STRIDE));
    k_mask inside = lanes->stepping & ~k_words_less(lanes->count, k_count_of(p->batch.limit));
    if (p->batch.shortcuts)
        inside |= has_settled(lanes, lanes->stepping, state_of(s));
    mark_inside(p, lanes, inside);
    lanes->stepping &= ~inside;
}

K_FN k_uint team_stepping(const struct lanes *lanes)
{
    k_uint count = 0;
    FOR_EACH_VECTOR (v)
        count += k_warp_count_mask(lanes[v].stepping);
    return count;
}

/* Steps until the `busy` lanes that are not stepping have wasted `patience` steps of them all, or for about `budget`
 * steps. Returns the steps taken. */
K_FN int take_steps(const struct deep_params *p, const struct tables *tables, bool slope, struct lanes *lanes,
                    k_uint busy, int patience, int budget)
{
    const struct step_bounds bounds = {
        number_rounded(number_of_constant(p->batch.radius_squared)) * (1 - 8 * (k_scalar)K_EPSILON),
        k_power_of_two(k_word_of(2 * p->skip_exponent)), points_at(tables, k_word_of(1))};
    struct stepper s[DEEP_VECTORS];
    struct step_inputs inputs[DEEP_VECTORS];
    k_mask were_stepping[DEEP_VECTORS];
    FOR_EACH_VECTOR (v) {
        were_stepping[v] = lanes[v].stepping;
        s[v] = begin_stepping(p, tables, slope, &lanes[v], &inputs[v]);
    }
    int taken = 0;
    for (k_uint wasted = 0, stepping = team_stepping(lanes); stepping > 0;) {
        K_NO_UNROLL
        for (int step = 1; step <= DEEP_STRIDE; step++)
            FOR_EACH_VECTOR (v)
                step_once(p, tables, &bounds, slope, &lanes[v], &inputs[v], &s[v], step);
        FOR_EACH_VECTOR (v)
            end_stride(p, &lanes[v], &s[v]);
        taken += DEEP_STRIDE;
        stepping = team_stepping(lanes);
        wasted += (busy - stepping) * DEEP_STRIDE;
        if (wasted >= (k_uint)patience * busy || taken >= budget)
            break;
    }
    FOR_EACH_VECTOR (v) {
        perturbed_set(slope, lanes[v].stepping, &lanes[v].at, state_of(&s[v]));
        perturbed_set(slope, lanes[v].skipping & were_stepping[v], &lanes[v].at, normalised(lanes[v].at));
    }
    return taken;
}

#endif

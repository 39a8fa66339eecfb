/* Moves lanes whose delta is small, with exponents of any size, by the longest skip that holds for each. */
#ifndef KERNEL_DEEP_SKIP_H
#define KERNEL_DEEP_SKIP_H

#include "kernel/deep/lane.h"

/* A smaller bend is lost in rounding. */
#define LEAST_BEND_EXPONENT (-62)

/* A skip in the making. */
struct leap {
    struct perturbed from;
    struct complex_number z, sum; /* z, and Z + z, over 2^exponent. */
    k_word exponent;
    struct k_places places; /* Of the points, and then of the skips. */
};

/* Ends the orbits that are outside the radius, however slightly: |z|^2 - |Z|^2 = Re((Z + z) conj(delta)) exceeds the
 * margin. `whole` is z, and `sum` is Z + z with the same exponent. */
K_FN void stop_grazing(const struct tables *tables, struct lanes *lanes, struct perturbed whole,
                       struct complex_number sum)
{
    const struct complex_real a = rounded(sum), b = rounded(lanes->at.delta);
    const k_real gain = k_real_mad(a.re, b.re, a.im * b.im);
    const k_word gain_exponent = whole.exponent + lanes->at.exponent;
    k_real margin = k_real_of(0);
    k_word margin_exponent = k_word_of(0);
    FOR_EACH_LANE (lane, k_mask_bits(lanes->skipping)) {
        (void)lane;
        K_GLOBAL const struct deep_point *point = &tables->points[K_LANE(lanes->at.index, lane)];
        K_LANE(margin, lane) = point->margin;
        K_LANE(margin_exponent, lane) = point->margin_exponent;
    }
    const k_word exponent = k_max_word(gain_exponent, margin_exponent);
    const k_mask outside = lanes->skipping & k_less(margin * k_power_or_zero(margin_exponent - exponent),
                                                    gain * k_power_or_zero(gain_exponent - exponent));
    perturbed_set(true, outside, &lanes->at, rescaled(whole, k_power_or_zero(whole.exponent), k_word_of(0)));
    lanes->skipping &= ~outside;
}

/* Rebases wherever that costs no precision, since the longest skips start at 0. */
K_FN void begin_leap(const struct deep_params *p, const struct tables *tables, struct lanes *lanes, struct leap *leap)
{
    struct perturbed at = lanes->at;
    const struct k_entries entries = k_entries_at(tables->points, sizeof *tables->points, &leap->places);
    k_word ints[4];
    k_gather_ints(&entries, POINT_INTS, ints);
    const k_word point_exponent = ints[0], exponent = k_max_word(point_exponent, at.exponent);
    const struct complex_number point =
        complex_times_power(gather_complex(&entries, POINT_MANTISSA), k_power_or_zero(point_exponent - exponent));
    struct perturbed whole = rescaled(at, k_power_or_zero(at.exponent - exponent), exponent);
    const struct complex_number z = complex_add(point, whole.delta);
    const k_mask rebase = k_less(complex_norm(z), complex_norm(whole.delta) * 4) | is_at_an_end(p, at.index);
    whole.delta = z;
    if (K_RARELY(p->grazes))
        stop_grazing(tables, lanes, whole, complex_add(point, z));
    whole.index = k_word_of(0);
    perturbed_set(true, rebase, &at, whole);
    leap->from = at = normalised(at);
    leap->z = complex_blend(rebase, at.delta, z);
    leap->sum = complex_blend(rebase, at.delta, complex_add(point, z));
    leap->exponent = k_blend_words(rebase, at.exponent, exponent);
}

/* A skip, and exponents of delta that are sure to lead to it. */
struct choice {
    int skip, above, most;
};

K_FN struct choice longest_skip(const struct deep_params *p, const struct tables *tables, k_uint index, int exponent,
                                int dc_exponent)
{
    const int depth = exponent < p->least_opening ? -p->least_opening : exponent < 0 ? -exponent : 0;
    const k_uint first = index ? tables->points[index].longest_skip
                               : k_min_uint((k_uint)tables->openings[depth], (k_uint)p->longest_opening);
    K_GLOBAL const struct deep_skip *skip = &tables->skips[first];
    int above = EXPONENT_OF_ZERO;
    while (exponent > skip->delta_reach || dc_exponent > skip->dc_reach) {
        above = above > skip->delta_reach || dc_exponent > skip->dc_reach ? above : skip->delta_reach;
        skip = &tables->skips[skip->shorter];
    }
    const struct choice choice = {(int)(skip - tables->skips), index && above < exponent ? above : exponent - 1,
                                  index ? skip->delta_reach : exponent};
    return choice;
}

/* Neighbours mostly agree, so the first lane that is still seeking finds the skip of all those like it. */
K_FN void choose_skips(const struct deep_params *p, const struct tables *tables, const struct lanes *lanes,
                       struct leap *leap)
{
    k_word chosen = k_word_of(SINGLE_STEP);
    for (k_mask seeking = lanes->skipping; k_mask_bits(seeking);) {
        const k_uint lane = k_lowest_bit(k_mask_bits(seeking));
        (void)lane;
        const int index = (int)K_LANE(leap->from.index, lane), exponent = (int)K_LANE(leap->from.exponent, lane);
        const int dc_exponent = (int)K_LANE(lanes->dc_exponent, lane);
        const struct choice choice = longest_skip(p, tables, (k_uint)index, exponent, dc_exponent);
        const k_mask alike = k_words_equal(leap->from.index, k_word_of(index)) &
                             k_words_equal(lanes->dc_exponent, k_word_of(dc_exponent)) &
                             k_words_less(k_word_of(choice.above), leap->from.exponent) &
                             ~k_words_less(k_word_of(choice.most), leap->from.exponent);
        chosen = k_blend_words(alike, k_word_of(choice.skip), chosen);
        seeking &= ~alike;
    }
    k_place(chosen, &leap->places);
}

/* The bends are small corrections, which need no more than a k_real. */
K_FN struct perturbed bent(bool slope, const struct k_entries *skips, k_mask skipping, k_word bend_exponent,
                           struct perturbed at)
{
    const k_mask bends = skipping & k_words_less(k_word_of(LEAST_BEND_EXPONENT), at.exponent + bend_exponent);
    if (!k_mask_bits(bends))
        return at;
    const struct complex_real w =
        rounded_times(at.delta, k_blend(bends, k_power_of_two(at.exponent + bend_exponent), k_real_of(0)));
    struct complex_real sum = rounded(gather_complex(skips, SKIP_FIRST_BEND + SKIP_BENDS - 1)),
                        derivative = slope_times(sum, k_real_of(SKIP_BENDS + 1));
    K_UNROLL
    for (int i = SKIP_BENDS - 2; i >= 0; i--) {
        const struct complex_real bend = rounded(gather_complex(skips, SKIP_FIRST_BEND + i));
        sum = slope_mad(sum, w, bend);
        derivative = slope_mad(derivative, w, slope_times(bend, k_real_of((k_scalar)(i + 2))));
    }
    const struct complex_real change = slope_product(sum, slope_product(w, rounded(at.delta)));
    at.delta.re = number_add(at.delta.re, number_of_real(change.re));
    at.delta.im = number_add(at.delta.im, number_of_real(change.im));
    if (slope)
        at.dz = slope_mad(derivative, slope_product(w, at.dz), at.dz);
    return at;
}

K_FN struct perturbed landing(bool slope, const struct lanes *lanes, const struct leap *leap,
                              const struct k_entries *skips)
{
    k_word ints[4];
    k_gather_ints(skips, SKIP_INTS, ints);
    const k_word a_exponent = ints[0] + leap->exponent + leap->from.exponent;
    const k_word b_exponent = ints[1] + lanes->dc_exponent;
    struct perturbed to = leap->from;
    to.exponent = k_max_word(a_exponent, b_exponent);
    to.index += ints[3];
    const struct complex_number a =
        complex_times_power(gather_complex(skips, SKIP_A), k_power_or_zero(a_exponent - to.exponent));
    const struct complex_number b =
        complex_times_power(gather_complex(skips, SKIP_B), k_power_or_zero(b_exponent - to.exponent));
    to.delta = complex_mad(a, complex_product(leap->sum, leap->from.delta), complex_product(b, lanes->dc));
    if (slope)
        to.dz = slope_mad(rounded_times(a, k_real_of(2)), slope_product(rounded(leap->z), leap->from.dz),
                          slope_product(rounded(b), lanes->pixel));
    return bent(slope, skips, lanes->skipping, ints[2], to);
}

/* Lanes that found less than a short skip turn to plain steps if they can. Even that is taken, as it may lead to
 * long ones, which plain steps would miss. Lanes that are inside stop. */
K_FN void end_leap(const struct deep_params *p, const struct tables *tables, bool slope, struct lanes *lanes,
                   const struct leap *leap)
{
    const struct k_entries skips = k_entries_at(tables->skips, sizeof *tables->skips, &leap->places);
    const struct perturbed to = landing(slope, lanes, leap, &skips);
    const k_word length = to.index - leap->from.index;
    const k_mask plain = lanes->skipping & k_words_less(length, k_word_of(SHORT_SKIP)) &
                         k_words_less(k_word_of(p->plain_exponent - 1), leap->from.exponent);
    const k_mask moving = lanes->skipping & ~plain;
    if (k_mask_bits(plain))
        perturbed_set(slope, plain, &lanes->at,
                      rescaled(leap->from, k_power_or_zero(leap->from.exponent), k_word_of(0)));
    perturbed_set(slope, moving, &lanes->at, to);
    add_to_count(lanes, moving, length);

    /* The tests include lanes that turn to plain steps: one whose delta is 0 comes back before any stride ends. */
    k_mask inside = lanes->skipping & (k_words_less(lanes->at.exponent, k_word_of(LEAST_EXPONENT)) |
                                       k_words_less(k_count_of(p->batch.limit), lanes->count));
    /* Every cycle of skips passes index 0. */
    const k_mask opening = lanes->skipping & k_words_equal(leap->from.index, k_word_of(0));
    if (p->batch.shortcuts && k_mask_bits(opening))
        inside |= has_settled(lanes, opening, leap->from);
    mark_inside(p, lanes, inside);
    lanes->stepping |= plain & ~inside;
    lanes->skipping = moving & ~inside;
}

/* One skip for each lane that is skipping. Only the middle stage has branches that are hard to foresee, so a CPU
 * overlaps the vectors' work on the others. */
K_FN void skip_once(const struct deep_params *p, const struct tables *tables, bool slope, struct lanes *lanes)
{
    struct leap leaps[DEEP_VECTORS];
    k_uint active = 0;
    FOR_EACH_VECTOR (v) {
        active |= (k_uint)(k_mask_bits(lanes[v].skipping) != 0) << v;
        k_place(lanes[v].at.index, &leaps[v].places);
    }
    FOR_EACH_LANE (v, active)
        begin_leap(p, tables, &lanes[v], &leaps[v]);
    FOR_EACH_LANE (v, active)
        choose_skips(p, tables, &lanes[v], &leaps[v]);
    FOR_EACH_LANE (v, active)
        end_leap(p, tables, slope, &lanes[v], &leaps[v]);
}

#endif

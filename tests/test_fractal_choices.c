/* What is chosen for a view when the user does not say: the number type and the limit. */
#include "fractal/precision.h"
#include "fractal/survey.h"
#include "support/fractal_film.h"
#include "support/test.h"

#include <stdlib.h>

static const struct device_traits fast = {.doubles = true, .fast_doubles = true}, slow = {.doubles = true}, none = {0};

static enum precision choice_for(const struct device_traits *traits, const struct fractal_options *options, bool *warns)
{
    struct view view;
    assert_ok(view_from_options(options, &view));
    const struct view_survey survey = survey_view(&view, options->iterations ? options->iterations : UINT64_MAX);
    char warning[PRECISION_WARNING_SIZE] = "";
    enum precision precision = options->precision;
    assert_ok(precision_choose(traits, &view, options->iterations, &survey.error_growth, &precision, warning));
    *warns = warning[0] != '\0';
    return precision;
}

static void expect_choice(const struct device_traits *traits, double zoom, enum precision asked,
                          enum precision expected, bool warns)
{
    bool warned;
    const struct fractal_options options = {1920, 1080, .center = zoom > 0 ? "0,1" : NULL, .zoom.value = zoom,
                                            .precision = asked};
    assert_int_equal(choice_for(traits, &options, &warned), expected);
    assert_int_equal(warned, warns);
}

static void auto_takes_the_fastest_type_that_is_enough(void **state)
{
    (void)state;
    expect_choice(&fast, 0, PRECISION_AUTO, PRECISION_FLOAT, false);
    expect_choice(&fast, 10, PRECISION_AUTO, PRECISION_DOUBLE, false);
    expect_choice(&slow, 10, PRECISION_AUTO, PRECISION_DOUBLE_SINGLE, false);
    expect_choice(&fast, 3e8, PRECISION_AUTO, PRECISION_DOUBLE, false);
    expect_choice(&fast, 3e9, PRECISION_AUTO, PRECISION_DEEP, false);
    expect_choice(&slow, 3e8, PRECISION_AUTO, PRECISION_DEEP, false);
    expect_choice(&none, 3e8, PRECISION_AUTO, PRECISION_DEEP, false);
}

static void a_type_that_cannot_resolve_the_view_warns_or_fails(void **state)
{
    (void)state;
    expect_choice(&fast, 400, PRECISION_FLOAT, PRECISION_FLOAT, false);
    expect_choice(&fast, 4e4, PRECISION_FLOAT, PRECISION_FLOAT, true);
    expect_choice(&fast, 4e11, PRECISION_DOUBLE_SINGLE, PRECISION_DOUBLE_SINGLE, true);
    expect_choice(&fast, 2e13, PRECISION_DOUBLE, PRECISION_DOUBLE, true);
    char warning[PRECISION_WARNING_SIZE];
    struct view view;
    assert_ok(view_from_options(&(struct fractal_options){.width = 8, .height = 8}, &view));
    const struct error_growth growth = {1, 1, 0};
    assert_int_equal(precision_choose(&none, &view, 0, &growth, &(enum precision){PRECISION_DOUBLE}, warning),
                     ORBRAY_ERROR_ARGUMENT);
    assert_int_equal(precision_choose(&fast, &view, 3000000000, &growth, &(enum precision){PRECISION_FLOAT}, warning),
                     ORBRAY_ERROR_ARGUMENT);
}

/* Squaring takes a view of size h around 0 to one of size h^2 around c. */
static void a_julia_view_of_the_critical_point_needs_finer_numbers(void **state)
{
    (void)state;
    bool warns;
    struct fractal_options options = {64, 64, .julia = "0,1", .center = "0,1", .zoom.value = 1e6};
    assert_int_equal(choice_for(&fast, &options, &warns), PRECISION_DOUBLE);
    options.center = "0,0";
    assert_int_equal(choice_for(&fast, &options, &warns), PRECISION_DEEP);
}

static void orbits_that_are_lost_before_the_limit_need_more_room(void **state)
{
    (void)state;
    struct view view;
    const struct fractal_options options = {64, 64, .center = "0.3445254978403153,0.0776371108344387",
                                            .zoom.value = 5e9};
    assert_ok(view_from_options(&options, &view));
    const struct view_survey cut = survey_view(&view, 20000), whole = survey_view(&view, 10000000);
    assert_true(cut.staying_share > 0.01 && whole.staying_share < 0.01);
    bool warns;
    struct fractal_options limited = options;
    limited.iterations = 20000;
    assert_int_equal(choice_for(&fast, &limited, &warns), PRECISION_DEEP);
    limited.iterations = 100;
    assert_int_equal(choice_for(&fast, &limited, &warns), PRECISION_DOUBLE);
}

static void the_automatic_limit_leaves_few_pixels_undecided(void **state)
{
    (void)state;
    static const struct fractal_options views[] = {
        {64, 48, .zoom.value = 1.5},
        {64, 48, .center = "-0.75,0.01", .zoom.value = 1000},
        {64, 48, .center = "0.2501,0", .zoom.value = 1e4},
        {64, 48, .center = "-0.743643887037151,0.131825904205330", .zoom.value = 4e9},
        {64, 48, .center = "-0.743643887037158,0.131825904205312", .zoom.value = 3e12},
        {64, 48, .julia = "-0.7269,0.1889"},
    };
    struct device *device;
    assert_ok(device_open("cpu", 0, &device));
    for (size_t v = 0; v < COUNT_OF(views); v++) {
        struct fractal_options options = views[v];
        int64_t *automatic = fractal_counts(device, &options);
        options.iterations = 1000000;
        int64_t *patient = fractal_counts(device, &options);
        int undecided = 0;
        for (int i = 0; i < 64 * 48; i++)
            undecided += automatic[i] != patient[i];
        assert_in_range(undecided, 0, 64 * 48 / 200);
        free(automatic);
        free(patient);
    }
    device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_takes_the_fastest_type_that_is_enough),
        cmocka_unit_test(a_type_that_cannot_resolve_the_view_warns_or_fails),
        cmocka_unit_test(a_julia_view_of_the_critical_point_needs_finer_numbers),
        cmocka_unit_test(orbits_that_are_lost_before_the_limit_need_more_room),
        cmocka_unit_test(the_automatic_limit_leaves_few_pixels_undecided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

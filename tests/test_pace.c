/* The sizing of batches, against a simulated clock. */
#include "support/test.h"

#include "film/pace.h"

#define WIDTH 1920
#define HEIGHT 1080

static const struct device_traits gpu = {.concurrent_items = 270336, .lanes = 1},
                                  cpu = {.concurrent_items = 2, .lanes = 8};
static const struct film_source source = {.batch_limit = 1u << 30};

struct pass {
    uint32_t batches;
    double longest_ms;
};

/* The middle half of the rows takes `total_ms`, and the margins next to nothing. */
static struct pass simulate(struct pace *pace, double total_ms)
{
    struct pass pass = {0};
    int visits[HEIGHT] = {0};
    for (struct film_rows done = {0}; done.count < HEIGHT; pass.batches++) {
        const struct film_rows rows = pace_rows(pace, WIDTH, (struct film_rows){0, HEIGHT}, &done);
        double milliseconds = 0.02;
        for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
            visits[row]++;
            milliseconds += row >= HEIGHT / 4 && row < 3 * HEIGHT / 4 ? 2 * total_ms / HEIGHT : 0;
        }
        pace_update(pace, (double)WIDTH * rows.count, milliseconds);
        pass.longest_ms = fmax(pass.longest_ms, milliseconds);
    }
    for (int row = 0; row < HEIGHT; row++)
        assert_int_equal(visits[row], 1);
    pace_update(pace, WIDTH * HEIGHT, total_ms);
    return pass;
}

static void a_quick_frame_is_one_batch(void **state)
{
    (void)state;
    struct pace pace = pace_start(&gpu, &source);
    for (int frame = 0; frame < 3; frame++)
        assert_int_equal(simulate(&pace, 5).batches, 1);
    assert_in_range(pace_samples(&pace, WIDTH * HEIGHT, 1000) * 5, 25, 99);
}

static void a_slow_frame_is_cut_short_enough_despite_empty_margins(void **state)
{
    (void)state;
    for (int total_ms = 20; total_ms < 5000; total_ms += total_ms / 3) {
        struct pace pace = pace_start(&cpu, &source);
        for (int frame = 0; frame < 3; frame++) {
            const struct pass pass = simulate(&pace, total_ms);
            assert_in_range(pass.longest_ms, 0, 99);
            assert_in_range(pass.batches, 1, 10 + total_ms / 20);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_frame_is_one_batch),
        cmocka_unit_test(a_slow_frame_is_cut_short_enough_despite_empty_margins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The film on every device, fed by a source that the host computes. */
#include "support/test.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/srgb.h"
#include "film/film.h"
#include "kernel/sampling.h"

#include <stdlib.h>

typedef struct k_float4 painter(uint32_t column, uint32_t row, uint32_t sample);

struct canvas {
    struct device *device;
    struct film_source source;
    painter *paint;
    uint32_t batches, cancel_after;
    uint32_t *counts; /* Of the whole picture, for a film of one tile. */
    double done;
};

static orbray_status add_samples(void *self, const struct film_batch *batch)
{
    struct canvas *canvas = self;
    const size_t width = canvas->source.width, count = width * batch->rows.count;
    const size_t first = (batch->rows.first - batch->tile_row) * width;
    assert_int_equal(batch->rows.first % FILM_ROW_STEP, 0);
    assert_true(count * batch->samples <= MAX(canvas->source.batch_limit, width * FILM_ROW_STEP));
    canvas->batches++;
    struct k_float4 *sums = malloc(count * sizeof *sums);
    uint32_t *counts = canvas->counts + batch->rows.first * width;
    uint8_t *selected = memset(malloc(count), 1, count);
    assert_ok(device_download(canvas->device, sums, batch->sums, first * sizeof *sums, count * sizeof *sums));
    if (batch->first_sample == 0)
        memset(sums, 0, count * sizeof *sums);
    assert_ok(device_download(canvas->device, counts, batch->counts, first * 4, count * 4));
    if (batch->selected)
        assert_ok(device_download(canvas->device, selected, batch->selected, first, count));
    for (size_t i = 0; i < count; i++) {
        for (uint32_t sample = 0; selected[i] && sample < batch->samples; sample++, counts[i]++) {
            const struct k_float4 color = canvas->paint(
                (uint32_t)(i % width), batch->rows.first + (uint32_t)(i / width), batch->first_sample + sample);
            sums[i] =
                (struct k_float4){sums[i].x + color.x, sums[i].y + color.y, sums[i].z + color.z, sums[i].w + color.w};
        }
    }
    assert_ok(device_upload(canvas->device, batch->sums, first * sizeof *sums, sums, count * sizeof *sums));
    assert_ok(device_upload(canvas->device, batch->counts, first * 4, counts, count * 4));
    free(sums);
    free(selected);
    return ORBRAY_OK;
}

/* Each pixel's index in the picture. */
static orbray_status write_channel(void *self, uint32_t channel, struct film_rows rows, struct buffer *values)
{
    const struct canvas *canvas = self;
    assert_int_equal(channel, 0);
    for (int64_t i = 0; i < (int64_t)rows.count * canvas->source.width; i++) {
        const int64_t index = (int64_t)rows.first * canvas->source.width + i;
        TRY(device_upload(canvas->device, values, (size_t)i * sizeof index, &index, sizeof index));
    }
    return ORBRAY_OK;
}

#define MAX_PIXELS 65536

static struct canvas *canvas_for(void **state, uint32_t width, uint32_t height, uint32_t samples, painter *paint)
{
    static const struct film_channel channel = {"index", CHANNEL_INT64, 1};
    static uint32_t counts[MAX_PIXELS];
    static struct canvas canvas;
    memset(counts, 0, sizeof counts);
    canvas =
        (struct canvas){.device = test_device(state), .paint = paint, .counts = counts, .cancel_after = UINT32_MAX};
    canvas.source = (struct film_source){.self = &canvas,
                                         .width = width,
                                         .height = height,
                                         .samples = samples,
                                         .batch_limit = 1u << 30,
                                         .add_samples = add_samples,
                                         .channels = &channel,
                                         .channel_count = 1,
                                         .write_channel = write_channel};
    return &canvas;
}

static bool proceed(void *context, double done)
{
    struct canvas *canvas = context;
    assert_true(done == 0 || done >= canvas->done);
    canvas->done = done;
    return canvas->batches < canvas->cancel_after;
}

/* The pixels are valid until the next call. */
static const uint8_t *picture(struct canvas *canvas, struct film_options options, double deadline_ms)
{
    static uint8_t pixels[MAX_PIXELS * 8];
    const struct film_control control = {.deadline_ms = deadline_ms, .proceed = proceed, .context = canvas};
    struct film *film;
    assert_ok(film_create(canvas->device, &canvas->source, &options, &film));
    for (uint32_t tile = 0; tile < film_tile_count(film); tile++) {
        assert_int_equal(film_accumulate(film, tile, &control),
                         canvas->cancel_after == UINT32_MAX ? ORBRAY_OK : ORBRAY_CANCELLED);
        assert_ok(film_develop(film, pixels + film_pixel_size(&options) * canvas->source.width *
                                                  film_tile(film, tile).first));
    }
    film_destroy(film);
    return pixels;
}

static struct k_float4 gray_level(double encoded)
{
    const float linear = (float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4));
    return (struct k_float4){linear, linear, linear, 1};
}

static struct k_float4 every_byte(uint32_t column, uint32_t row, uint32_t sample)
{
    (void)row, (void)sample;
    return gray_level(column / 255.0);
}

static struct k_float4 every_word(uint32_t column, uint32_t row, uint32_t sample)
{
    (void)sample;
    return gray_level((row * 256 + column) / 65535.0);
}

static struct k_float4 one_tenth(uint32_t column, uint32_t row, uint32_t sample)
{
    (void)column, (void)row, (void)sample;
    return (struct k_float4){0.1f, 0.1f, 0.1f, 1};
}

/* Red covers none, a quarter, a half and so on of the columns' samples. */
static struct k_float4 partly_red(uint32_t column, uint32_t row, uint32_t sample)
{
    (void)row;
    return sample % 4 < column ? (struct k_float4){1, 0, 0, 1} : (struct k_float4){0};
}

static struct k_float4 noise(uint32_t column, uint32_t row, uint32_t sample)
{
    const struct sample2 point = sample_square(pixel_key(1, column, row), 0, sample);
    return (struct k_float4){0.3f + 0.05f * point.u, 0.3f + 0.05f * point.v, 0.5f, 1};
}

static struct k_float4 one_bright_pixel(uint32_t column, uint32_t row, uint32_t sample)
{
    (void)sample;
    const float level = column == 3 && row == 8 ? 111.0f : column == 0 ? 110.0f : 100.0f;
    return (struct k_float4){0, level / 255, 0, 1};
}

static void every_level_survives(void **state)
{
    const uint8_t *pixels = picture(canvas_for(state, 256, 1, 37, every_byte), (struct film_options){0}, 0);
    for (int i = 0; i < 256 * 3; i++)
        assert_int_equal(pixels[i], i / 3);
    pixels = picture(canvas_for(state, 256, 256, 1, every_word), (struct film_options){.sixteen_bits = true}, 0);
    for (size_t i = 0; i < (size_t)65536 * 3; i++)
        assert_int_equal(pixels[2 * i] << 8 | pixels[2 * i + 1], i / 3);
}

static void a_long_sum_does_not_drift(void **state)
{
    const uint8_t *pixel =
        picture(canvas_for(state, 1, 1, 3000001, one_tenth), (struct film_options){.sixteen_bits = true}, 0);
    assert_true(fabs(pixel[0] * 256 + pixel[1] - 65535 * (1.055 * pow(0.1, 1 / 2.4) - 0.055)) < 1.5);
}

static struct background flat(float red, float green, float blue)
{
    const float r = srgb_decode(red / 255), g = srgb_decode(green / 255), b = srgb_decode(blue / 255);
    return (struct background){.top = {r, g, b}, .bottom = {r, g, b}};
}

static void coverage_blends_in_linear_light_or_becomes_alpha(void **state)
{
    struct canvas *canvas = canvas_for(state, 5, 1, 8, partly_red);
    const uint8_t blended[] = {0, 77, 255, 137, 67, 225, 188, 54, 188, 225, 37, 137, 255, 0, 0};
    assert_memory_equal(picture(canvas, (struct film_options){.background = flat(0, 77, 255)}, 0), blended,
                        sizeof blended);
    const uint8_t straight[] = {0, 0, 0, 0, 255, 0, 0, 64, 255, 0, 0, 128, 255, 0, 0, 191, 255, 0, 0, 255};
    assert_memory_equal(picture(canvas, (struct film_options){.background.transparent = true}, 0), straight,
                        sizeof straight);
    canvas->source.encoded = true;
    const uint8_t as_bytes[] = {0, 80, 0, 64, 60, 0, 128, 40, 0, 191, 20, 0, 255, 0, 0};
    assert_memory_equal(picture(canvas, (struct film_options){.background = flat(0, 80, 0)}, 0), as_bytes,
                        sizeof as_bytes);
}

static void bits_do_not_depend_on_batches_or_tiles(void **state)
{
    static uint8_t whole[23 * 77 * 6];
    for (int adaptive = 0; adaptive < 2; adaptive++) {
        struct canvas *canvas = canvas_for(state, 23, 77, 21, noise);
        struct film_options options = {.sixteen_bits = true, .adaptive = adaptive, .tolerance = 4};
        memcpy(whole, picture(canvas, options, 0), sizeof whole);
        for (options.tile_rows = 8; options.tile_rows <= 80; options.tile_rows += 24) {
            canvas->source.batch_limit = options.tile_rows * options.tile_rows / 2;
            assert_memory_equal(picture(canvas, options, 0), whole, sizeof whole);
        }
    }
}

static void adaptive_sampling_follows_the_four_neighbours(void **state)
{
    struct canvas *canvas = canvas_for(state, 7, 20, 128, one_bright_pixel);
    canvas->source.encoded = true;
    picture(canvas, (struct film_options){.adaptive = true, .tolerance = 10}, 0);
    for (int i = 0; i < 7 * 20; i++)
        assert_int_equal(canvas->counts[i], abs(i % 7 - 3) + abs(i / 7 - 8) <= 1 ? 128 : 1);
}

static void a_past_deadline_gives_one_whole_sample(void **state)
{
    struct canvas *canvas = canvas_for(state, 30, 50, 1000, noise);
    picture(canvas, (struct film_options){0}, clock_ms());
    for (int i = 0; i < 30 * 50; i++)
        assert_int_equal(canvas->counts[i], 1);
}

static void cancelling_leaves_an_even_picture(void **state)
{
    struct canvas *canvas = canvas_for(state, 256, 32, 1000, every_byte);
    canvas->source.batch_limit = 1;
    canvas->cancel_after = 10;
    const uint8_t *pixels = picture(canvas, (struct film_options){0}, 0);
    assert_true(fabs(canvas->done - 2.5 / 1000) < 1e-9);
    for (size_t i = 0; i < (size_t)256 * 32; i++) {
        assert_in_range(canvas->counts[i], 2, 3);
        assert_int_equal(pixels[3 * i], i % 256);
    }
}

static void a_channel_is_read_in_order(void **state)
{
    struct canvas *canvas = canvas_for(state, 5, 61, 1, noise);
    canvas->source.batch_limit = 1;
    struct film *film;
    assert_ok(film_create(canvas->device, &canvas->source, &(struct film_options){.tile_rows = 32}, &film));
    int64_t values[61][5] = {{0}};
    for (uint32_t tile = 0; tile < film_tile_count(film); tile++)
        assert_ok(film_read_channel(film, 0, tile, NULL, values[film_tile(film, tile).first]));
    for (int i = 0; i < 5 * 61; i++)
        assert_int_equal(values[i / 5][i % 5], i);
    film_destroy(film);
}

static struct k_float4 speckles(uint32_t column, uint32_t row, uint32_t sample)
{
    const float value = column < 3 ? 0.5f : unit_fraction(hash_uint(pixel_key(sample, column, row))) * (float)row / 40;
    return (struct k_float4){value, value, value, 1};
}

static struct film *paused_film;
static void *kept_film;

static orbray_status keep_film(void *context, bool stopping)
{
    (void)context;
    return stopping ? film_save(paused_film, kept_film) : ORBRAY_OK;
}

/* Each film is cancelled after a few batches, mostly within a pass, and the next goes on from what it saved. */
static void a_saved_film_goes_on_to_the_same_bits(void **state)
{
    enum { WIDTH = 8, HEIGHT = 40, SIZE = WIDTH * HEIGHT * 12 };
    const struct {
        struct film_options options;
        uint32_t samples, batch_limit;
    } cases[] = {{{.floats = true, .adaptive = true, .tolerance = 9}, 12, WIDTH * 16},
                 {{.floats = true, .noise = 0.03}, 70, WIDTH * 24},
                 {{.floats = true}, 9000, WIDTH * HEIGHT * 300}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t whole[SIZE], resumed[SIZE];
        struct canvas *canvas = canvas_for(state, WIDTH, HEIGHT, cases[i].samples, speckles);
        canvas->source.batch_limit = cases[i].batch_limit;
        memcpy(whole, picture(canvas, cases[i].options, 0), SIZE);
        unsigned films = 0;
        for (orbray_status status = ORBRAY_CANCELLED; status == ORBRAY_CANCELLED; films++) {
            assert_ok(film_create(canvas->device, &canvas->source, &cases[i].options, &paused_film));
            kept_film = films ? kept_film : malloc(film_saved_size(paused_film, 0));
            canvas->cancel_after = canvas->batches + 2;
            canvas->done = 0;
            status = film_accumulate(
                paused_film, 0,
                &(struct film_control){
                    .proceed = proceed, .context = canvas, .pause = keep_film, .saved = films ? kept_film : NULL});
            assert_ok(film_develop(paused_film, resumed));
            film_destroy(paused_film);
        }
        free(kept_film);
        assert_true(films > 5);
        assert_memory_equal(whole, resumed, SIZE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_survives),
        cmocka_unit_test(a_long_sum_does_not_drift),
        cmocka_unit_test(coverage_blends_in_linear_light_or_becomes_alpha),
        cmocka_unit_test(bits_do_not_depend_on_batches_or_tiles),
        cmocka_unit_test(adaptive_sampling_follows_the_four_neighbours),
        cmocka_unit_test(a_past_deadline_gives_one_whole_sample),
        cmocka_unit_test(cancelling_leaves_an_even_picture),
        cmocka_unit_test(a_saved_film_goes_on_to_the_same_bits),
        cmocka_unit_test(a_channel_is_read_in_order),
    };
    return run_on_every_device(tests, COUNT_OF(tests));
}

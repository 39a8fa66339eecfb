/* Our PNG writer against libpng's reader. */
#include "support/test.h"

#include "io/image/image.h"

#include <png.h>
#include <stdlib.h>

/* Noise, smooth slopes and flat stretches, which are long enough for strips to repeat. */
static uint8_t *make_pixels(size_t row_size, uint32_t height, uint64_t *seed)
{
    uint8_t *pixels = malloc(row_size * height);
    size_t style = 0;
    for (size_t row = 0; row < height; row++) {
        if (test_random(seed) < 0.02)
            style++;
        for (size_t i = 0; i < row_size; i++)
            pixels[row * row_size + i] = (uint8_t)(style % 3 == 0   ? (size_t)(test_random(seed) * 256)
                                                   : style % 3 == 1 ? style
                                                                    : i / 7 + row);
    }
    return pixels;
}

static FILE *encode(struct image image, const uint8_t *pixels, uint32_t band_rows)
{
    struct output output = {.name = "a test file", .file = tmpfile()};
    image.output = &output;
    assert_ok(png_format.begin(&image));
    for (uint32_t row = 0; row < image.height; row += band_rows)
        assert_ok(png_format.write_rows(&image, pixels + image.pixel_size * image.width * row,
                                        MIN(band_rows, image.height - row)));
    png_format.release(&image);
    rewind(output.file);
    return output.file;
}

/* libpng aborts on an error, and this makes its warnings, such as a wrong checksum, errors. */
static void assert_decodes_to(FILE *file, const struct image *image, const uint8_t *pixels)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_benign_errors(png, 0);
    png_init_io(png, file);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    const size_t row_size = image->pixel_size * image->width;
    assert_int_equal(png_get_rowbytes(png, info), row_size);
    assert_int_equal(png_get_image_height(png, info), image->height);
    assert_true(png_get_valid(png, info, PNG_INFO_sRGB));
    for (size_t row = 0; row < image->height; row++)
        assert_memory_equal(png_get_rows(png, info)[row], pixels + row * row_size, row_size);
    png_destroy_read_struct(&png, &info, NULL);
}

static void any_picture_survives_on_any_threads(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {2, 700}, {37, 1500}, {3001, 300}, {40000, 9}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        struct image image = {
            .width = sizes[i / 4][0], .height = sizes[i / 4][1], .alpha = i & 1, .sixteen_bits = i & 2, .threads = 1};
        image.pixel_size = (size_t)(image.alpha ? 4 : 3) * (image.sixteen_bits ? 2 : 1);
        uint8_t *pixels = make_pixels(image.pixel_size * image.width, image.height, &seed);
        const uint32_t band_rows = 1 + (uint32_t)(test_random(&seed) * image.height);
        FILE *alone = encode(image, pixels, band_rows);
        image.threads = 5;
        FILE *shared = encode(image, pixels, band_rows);
        for (int byte = 0; byte != EOF;)
            assert_int_equal(byte = getc(alone), getc(shared));
        rewind(shared);
        assert_decodes_to(shared, &image, pixels);
        fclose(alone);
        fclose(shared);
        free(pixels);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_picture_survives_on_any_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* PNG on all cores, where libpng would take longer than the rendering. Strips of rows are filtered and deflated apart;
 * each ends on a byte boundary, so that together they are one zlib stream, and each is an IDAT chunk of its own. */
#include "io/image/image.h"

#include "base/error.h"
#include "base/pool.h"
#include "base/util.h"
#include "io/image/png_settings.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define STRIP_BYTES ((size_t)96 << 10)
#define FILTER_PAETH 4
/* A loop of a fixed length is one that compilers vectorise at -O2. */
#define FILTER_BLOCK 16
/* What deflateBound() leaves out: the empty block of a flush. */
#define FLUSH_BYTES 16

struct png_encoder {
    struct pool *pool;
    size_t row_size;
    uint32_t strip_rows, rows_written;
    uint32_t adler;     /* Of the filtered bytes so far. */
    uint8_t last_row[]; /* Zeros above the picture. */
};

struct strip {
    bool repeats;   /* It is the same as the one before. */
    uint8_t *bytes; /* NULL if it repeats, or if memory ran out. */
    size_t size, filtered_size;
    uint32_t adler;
};

struct band {
    const struct image *image;
    const uint8_t *pixels;
    uint32_t rows;
    struct strip *strips;
};

static orbray_status no_memory(void)
{
    return error_set(ORBRAY_ERROR_MEMORY, "not enough memory to write a PNG");
}

static orbray_status write_chunk(struct output *output, const char *type, const void *data, size_t size)
{
    const uint32_t length = htobe32((uint32_t)size);
    const uint32_t crc = htobe32(libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    TRY(output_write(output, &length, sizeof length));
    TRY(output_write(output, type, 4));
    TRY(output_write(output, data, size));
    return output_write(output, &crc, sizeof crc);
}

static orbray_status write_color_space(const struct image *image)
{
    const uint32_t gamma_of_one = htobe32(100000);
    const uint8_t perceptual_intent = 0;
    return image->linear ? write_chunk(image->output, "gAMA", &gamma_of_one, sizeof gamma_of_one)
                         : write_chunk(image->output, "sRGB", &perceptual_intent, 1);
}

static orbray_status write_settings(const struct image *image)
{
    /* After the keyword's end: no compression, its method, no language and no translation. */
    static const char start[] = PNG_SETTINGS_KEYWORD "\0\0\0\0";
    const size_t length = strlen(image->settings);
    char *data = malloc(sizeof start + length + 1);
    if (!data)
        return no_memory();
    memcpy(mempcpy(data, start, sizeof start), image->settings, length + 1);
    const orbray_status status = write_chunk(image->output, "iTXt", data, sizeof start + length);
    free(data);
    return status;
}

static orbray_status png_begin(struct image *image)
{
    const size_t row_size = image->pixel_size * image->width;
    struct png_encoder *encoder = image->encoder = calloc(1, sizeof *encoder + row_size);
    if (!encoder)
        return no_memory();
    encoder->row_size = row_size;
    encoder->strip_rows = (uint32_t)divide_up(STRIP_BYTES, row_size);
    encoder->adler = 1;
    TRY(pool_create(image->threads, &encoder->pool));

    const struct __attribute__((packed)) {
        uint32_t width, height;
        uint8_t depth, color_type, compression, filter, interlace;
    } header = {.width = htobe32(image->width),
                .height = htobe32(image->height),
                .depth = image->sixteen_bits ? 16 : 8,
                .color_type = image->alpha ? 6 : 2};
    const uint8_t zlib_header[] = {0x78, 0x01};
    TRY(output_write(image->output, PNG_SIGNATURE, PNG_SIGNATURE_SIZE));
    TRY(write_chunk(image->output, "IHDR", &header, sizeof header));
    TRY(write_color_space(image));
    if (image->settings)
        TRY(write_settings(image));
    return write_chunk(image->output, "IDAT", zlib_header, sizeof zlib_header);
}

static inline int16_t magnitude(int16_t value)
{
    return (int16_t)MAX(value, (int16_t)-value);
}

/* Whichever neighbour is nearest to left + above - corner. */
static inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    const int16_t across = (int16_t)(above - corner), down = (int16_t)(left - corner);
    const int16_t to_left = magnitude(across), to_above = magnitude(down),
                  to_corner = magnitude((int16_t)(across + down));
    const uint8_t other = to_above <= to_corner ? above : corner;
    return to_left <= MIN(to_above, to_corner) ? left : other;
}

static void filter_row(uint8_t *restrict out, const uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                       size_t pixel_size)
{
    size_t i = 0;
    for (; i < pixel_size; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    for (; i + FILTER_BLOCK <= size; i += FILTER_BLOCK)
        for (size_t j = 0; j < FILTER_BLOCK; j++)
            out[i + j] =
                (uint8_t)(row[i + j] - paeth(row[i + j - pixel_size], above[i + j], above[i + j - pixel_size]));
    for (; i < size; i++)
        out[i] = (uint8_t)(row[i] - paeth(row[i - pixel_size], above[i], above[i - pixel_size]));
}

/* After the filter, looking only for runs is faster than zlib's fastest level, and smaller too. */
static void deflate_strip(struct strip *strip, const uint8_t *filtered)
{
    z_stream stream = {.next_in = filtered, .avail_in = (uInt)strip->filtered_size};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        return;
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in) + FLUSH_BYTES;
    stream.next_out = strip->bytes = malloc(stream.avail_out);
    if (strip->bytes)
        deflate(&stream, Z_SYNC_FLUSH);
    strip->size = stream.total_out;
    deflateEnd(&stream);
}

static void encode_strip(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const struct band *band = context;
    const struct png_encoder *encoder = band->image->encoder;
    struct strip *strip = &band->strips[index];
    const size_t row_size = encoder->row_size, first = index * encoder->strip_rows;
    const size_t rows = MIN(encoder->strip_rows, band->rows - first);
    const uint8_t *row = band->pixels + first * row_size, *above = first ? row - row_size : encoder->last_row;

    /* Margins, and the tiles that an interrupted picture never reached, are one strip over and over. */
    strip->repeats =
        index > 1 && rows == encoder->strip_rows && memcmp(above, above - rows * row_size, (rows + 1) * row_size) == 0;
    strip->filtered_size = rows * (1 + row_size);
    uint8_t *filtered = strip->repeats ? NULL : malloc(strip->filtered_size);
    if (!filtered)
        return;
    for (size_t i = 0; i < rows; i++, above = row, row += row_size) {
        uint8_t *out = filtered + i * (1 + row_size);
        out[0] = FILTER_PAETH;
        filter_row(out + 1, row, above, row_size, band->image->pixel_size);
    }
    strip->adler = libdeflate_adler32(1, filtered, strip->filtered_size);
    deflate_strip(strip, filtered);
    free(filtered);
}

static orbray_status write_strips(struct image *image, const struct strip *strips, size_t count)
{
    struct png_encoder *encoder = image->encoder;
    const struct strip *strip = strips;
    for (size_t i = 0; i < count; i++) {
        if (!strips[i].repeats)
            strip = &strips[i];
        if (!strip->bytes)
            return no_memory();
        TRY(write_chunk(image->output, "IDAT", strip->bytes, strip->size));
        encoder->adler = (uint32_t)adler32_combine(encoder->adler, strip->adler, (z_off_t)strip->filtered_size);
    }
    return ORBRAY_OK;
}

static orbray_status write_end(struct output *output, uint32_t adler)
{
    const struct __attribute__((packed)) {
        uint8_t empty_final_block[2];
        uint32_t adler;
    } end = {{0x03, 0x00}, htobe32(adler)};
    TRY(write_chunk(output, "IDAT", &end, sizeof end));
    return write_chunk(output, "IEND", "", 0);
}

static orbray_status png_write_rows(struct image *image, const uint8_t *pixels, uint32_t rows)
{
    struct png_encoder *encoder = image->encoder;
    const size_t count = divide_up(rows, encoder->strip_rows);
    struct band band = {image, pixels, rows, calloc(count, sizeof *band.strips)};
    if (!band.strips)
        return no_memory();
    pool_run(encoder->pool, count, encode_strip, &band);
    const orbray_status status = write_strips(image, band.strips, count);
    for (size_t i = 0; i < count; i++)
        free(band.strips[i].bytes);
    free(band.strips);
    TRY(status);
    memcpy(encoder->last_row, pixels + (rows - 1) * encoder->row_size, encoder->row_size);
    encoder->rows_written += rows;
    return encoder->rows_written == image->height ? write_end(image->output, encoder->adler) : ORBRAY_OK;
}

static void png_release(struct image *image)
{
    struct png_encoder *encoder = image->encoder;
    if (encoder)
        pool_destroy(encoder->pool);
    free(encoder);
}

const struct image_format png_format = {
    .name = "PNG",
    .suffixes = {".png"},
    .alpha = true,
    .sixteen_bits = true,
    .begin = png_begin,
    .write_rows = png_write_rows,
    .release = png_release,
};

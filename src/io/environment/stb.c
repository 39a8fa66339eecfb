/* PNG and Radiance HDR, through stb_image. */
#include "io/environment/decoder.h"

#include "base/srgb.h"

#include <stb_image.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define RGBE_SIZE 4
#define HDR_HEAD_SIZE (64 << 10)

struct stream {
    FILE *file;
    const char *format;
    bool ran_out;
    int width, height;
};

/* stb takes a missing byte for 0 and reports nothing; in an HDR that is a run of no pixels, which it repeats for ever.
 * A 2 moves it on, and is a wrong width for the next row. A short read is only stb filling its buffer, unless it is of
 * one uncompressed pixel. */
static int read_bytes(void *context, char *bytes, int size)
{
    struct stream *stream = context;
    const int count = (int)fread(bytes, 1, (size_t)size, stream->file);
    if (count == size || (count > 0 && size > RGBE_SIZE))
        return count;
    stream->ran_out = true;
    bytes[0] = 2;
    return 1;
}

static void skip_bytes(void *context, int size)
{
    fseek(((struct stream *)context)->file, size, SEEK_CUR);
}

static int at_end(void *context)
{
    const struct stream *stream = context;
    return stream->ran_out || feof(stream->file);
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};

/* Allocates the panorama, and leaves the stream at its start. stb gives no useful reason for a header it rejects. */
static orbray_status read_header(struct stream *stream, const char *unsupported, struct panorama *out)
{
    rewind(stream->file);
    const bool understood = stbi_info_from_callbacks(&callbacks, stream, &stream->width, &stream->height, NULL);
    if (stream->ran_out)
        return refuse("the %s is cut short", stream->format);
    if (!understood)
        return refuse("the %s is damaged, or %s", stream->format, unsupported);
    TRY(check_claimed_size(stream->width, stream->height));
    rewind(stream->file);
    return panorama_allocate((uint32_t)stream->width, (uint32_t)stream->height, out);
}

static orbray_status check_loaded(const struct stream *stream, const void *pixels, const struct panorama *panorama)
{
    const char *reason = !pixels && stbi_failure_reason() ? stbi_failure_reason() : "it is damaged";
    if (stream->ran_out || strcmp(reason, "outofdata") == 0)
        return refuse("the %s is cut short", stream->format);
    if (!pixels)
        return refuse("the %s cannot be decoded: %s", stream->format, reason);
    if ((uint32_t)stream->width != panorama->width || (uint32_t)stream->height != panorama->height)
        return refuse("it changed while it was read");
    return ORBRAY_OK;
}

static orbray_status convert_srgb(const uint16_t *pixels, struct panorama *out)
{
    float *linear = malloc((UINT16_MAX + 1) * sizeof *linear);
    if (!linear)
        return no_memory_to_decode();
    for (int i = 0; i <= UINT16_MAX; i++)
        linear[i] = srgb_decode((float)i / UINT16_MAX);
    for (size_t i = 0; i < (size_t)out->width * out->height; i++, pixels += 3)
        out->texels[i] = (struct k_float4){linear[pixels[0]], linear[pixels[1]], linear[pixels[2]], 0};
    free(linear);
    return ORBRAY_OK;
}

orbray_status decode_png(FILE *file, struct panorama *out)
{
    struct stream stream = {.file = file, .format = "PNG"};
    TRY(read_header(&stream, "too large", out));
    /* Eight bits are widened exactly. */
    uint16_t *pixels = stbi_load_16_from_callbacks(&callbacks, &stream, &stream.width, &stream.height, &(int){0}, 3);
    orbray_status status = check_loaded(&stream, pixels, out);
    if (status == ORBRAY_OK)
        status = convert_srgb(pixels, out);
    stbi_image_free(pixels);
    return status;
}

/* Without runs, stb would make up every pixel that the file lacks. A row with runs starts with 2, 2 and its width. */
static bool lacks_plain_pixels(const struct stream *stream)
{
    const unsigned char row_start[] = {'\n', 2, 2, (unsigned char)(stream->width >> 8), (unsigned char)stream->width};
    char head[HDR_HEAD_SIZE];
    const bool has_runs = memmem(head, fread(head, 1, sizeof head, stream->file), row_start, sizeof row_start);
    fseek(stream->file, 0, SEEK_END);
    const long size = ftell(stream->file);
    rewind(stream->file);
    return !has_runs && size / RGBE_SIZE < (long)stream->width * stream->height;
}

orbray_status decode_radiance(FILE *file, struct panorama *out)
{
    struct stream stream = {.file = file, .format = "HDR"};
    TRY(read_header(&stream, "is not RGBE in the usual order (-Y, +X)", out));
    if (lacks_plain_pixels(&stream))
        return refuse("the HDR is cut short");
    float *pixels = stbi_loadf_from_callbacks(&callbacks, &stream, &stream.width, &stream.height, &(int){0}, 3);
    const orbray_status status = check_loaded(&stream, pixels, out);
    for (size_t i = 0; status == ORBRAY_OK && i < (size_t)out->width * out->height; i++)
        memcpy(&out->texels[i], pixels + 3 * i, 3 * sizeof *pixels);
    stbi_image_free(pixels);
    return status;
}

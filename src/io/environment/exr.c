/* OpenEXR's C core reads the header, and the pixels where they are 32-bit floats, which hold suns that halves cannot.
 * Pixels stored as halves go to exr_halves.c. That includes all under DWA, which the core of version 3.1.5 lacks. */
#include "io/environment/decoder.h"

#include <openexr.h>
#include <stdbool.h>
#include <string.h>

struct exr {
    exr_context_t context;
    exr_storage_t storage;
    exr_attr_box2i_t window;
    const char *letters; /* The channels to read: "RGB" or "Y". */
    bool halves;
    exr_decode_pipeline_t pipeline;
};

static orbray_status check(exr_result_t result)
{
    if (result == EXR_ERR_SUCCESS)
        return ORBRAY_OK;
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return no_memory_to_decode();
    return refuse("the EXR is damaged or cut short: %s", exr_get_default_error_message(result));
}

/* The library's own handler would print. */
static void keep_quiet(exr_const_context_t context, exr_result_t result, const char *message)
{
    (void)context, (void)result, (void)message;
}

/* The place of a channel among `letters`, or -1. */
static int place_of(const char *name, const char *letters)
{
    const char *found = strlen(name) == 1 ? strchr(letters, name[0]) : NULL;
    return found ? (int)(found - letters) : -1;
}

static size_t count_channels(const exr_attr_chlist_t *list, const char *letters, bool only_halves)
{
    size_t count = 0;
    for (int i = 0; i < list->num_channels; i++)
        count += place_of(list->entries[i].name.str, letters) >= 0 &&
                 (!only_halves || list->entries[i].pixel_type == EXR_PIXEL_HALF);
    return count;
}

static orbray_status read_header(struct exr *exr)
{
    const exr_attr_chlist_t *list;
    exr_compression_t compression;
    TRY(check(exr_get_storage(exr->context, 0, &exr->storage)));
    TRY(check(exr_get_data_window(exr->context, 0, &exr->window)));
    TRY(check(exr_get_channels(exr->context, 0, &list)));
    TRY(check(exr_get_compression(exr->context, 0, &compression)));
    if (exr->storage != EXR_STORAGE_SCANLINE && exr->storage != EXR_STORAGE_TILED)
        return refuse("a deep EXR cannot be an environment");
    exr_envmap_t layout;
    if (exr_attr_get_envmap(exr->context, 0, "envmap", &layout) == EXR_ERR_SUCCESS && layout == EXR_ENVMAP_CUBE)
        return refuse("it is a cube map, and an environment must be equirectangular");
    exr->letters = count_channels(list, "RGB", false) ? "RGB" : "Y";
    if (count_channels(list, exr->letters, false) != strlen(exr->letters))
        return refuse("the EXR has neither the channels R, G and B nor the channel Y");
    exr->halves = count_channels(list, exr->letters, true) == strlen(exr->letters) ||
                  compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB;
    /* The core of version 3.1.5 mixes up their channels. */
    if (!exr->halves && (compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A))
        return refuse("an EXR of floats with B44 compression cannot be read; save it with ZIP or PIZ");
    for (int i = 0; i < list->num_channels && !exr->halves; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return refuse("an EXR of floats with subsampled channels cannot be read");
    return ORBRAY_OK;
}

static orbray_status read_chunk(struct exr *exr, const exr_chunk_info_t *chunk, struct k_float4 *corner, uint32_t width)
{
    exr_decode_pipeline_t *pipeline = &exr->pipeline;
    TRY(check(pipeline->channels ? exr_decoding_update(exr->context, 0, chunk, pipeline)
                                 : exr_decoding_initialize(exr->context, 0, chunk, pipeline)));
    for (int i = 0; i < pipeline->channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[i];
        const int place = place_of(channel->channel_name, exr->letters);
        channel->decode_to_ptr = place < 0 ? NULL : (uint8_t *)corner + (size_t)place * sizeof(float);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof *corner;
        channel->user_line_stride = (int32_t)(width * sizeof *corner);
    }
    TRY(check(exr_decoding_choose_default_routines(exr->context, 0, pipeline)));
    return check(exr_decoding_run(exr->context, 0, pipeline));
}

/* Of a tiled file, only the finest level. */
static orbray_status read_floats(struct exr *exr, struct panorama *out)
{
    const bool tiled = exr->storage == EXR_STORAGE_TILED;
    int32_t across = (int32_t)out->width, down;
    TRY(check(tiled ? exr_get_tile_sizes(exr->context, 0, 0, 0, &across, &down)
                    : exr_get_scanlines_per_chunk(exr->context, 0, &down)));
    /* The library's strides have 32 bits. */
    if ((size_t)down * out->width * sizeof *out->texels > INT32_MAX)
        return refuse("the EXR's chunks or tiles are too large");
    for (int32_t y = 0; y < (int32_t)out->height; y += down) {
        for (int32_t x = 0; x < (int32_t)out->width; x += across) {
            exr_chunk_info_t chunk;
            TRY(check(tiled ? exr_read_tile_chunk_info(exr->context, 0, x / across, y / down, 0, 0, &chunk)
                            : exr_read_scanline_chunk_info(exr->context, 0, exr->window.min.y + y, &chunk)));
            TRY(read_chunk(exr, &chunk, out->texels + (size_t)y * out->width + x, out->width));
        }
    }
    if (strlen(exr->letters) == 1)
        for (size_t i = 0; i < (size_t)out->width * out->height; i++)
            out->texels[i].y = out->texels[i].z = out->texels[i].x;
    return ORBRAY_OK;
}

static orbray_status read_picture(const char *path, struct exr *exr, struct panorama *out)
{
    TRY(read_header(exr));
    const exr_attr_v2i_t min = exr->window.min, max = exr->window.max;
    const int64_t width = (int64_t)max.x - min.x + 1, height = (int64_t)max.y - min.y + 1;
    TRY(check_claimed_size(width, height));
    TRY(panorama_allocate((uint32_t)width, (uint32_t)height, out));
    return exr->halves ? decode_exr_halves(path, min.x, min.y, out) : read_floats(exr, out);
}

orbray_status decode_exr(const char *path, struct panorama *out)
{
    struct exr exr = {0};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = keep_quiet;
    TRY(check(exr_start_read(&exr.context, path, &setup)));
    const orbray_status status = read_picture(path, &exr, out);
    exr_decoding_destroy(exr.context, &exr.pipeline);
    exr_finish(&exr.context);
    return status;
}

#include "io/particles/source.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/util.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define LEAST_READ ((size_t)128 << 10)
#define MOST_READ ((size_t)8 << 20)
#define GZIP_LEAST_SIZE 18

static orbray_status system_error(const struct source *source)
{
    return error_set(errno == ENOMEM ? ORBRAY_ERROR_MEMORY : ORBRAY_ERROR_INPUT, "%s: %s", source->path,
                     errno == ENOMEM ? "not enough memory to read it" : strerror(errno));
}

/* The file is laid over a slightly longer blank mapping, which supplies the padding. */
static void map_file(struct source *source, int file, size_t size)
{
    char *blank = mmap(NULL, size + SOURCE_PADDING, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (blank == MAP_FAILED)
        return;
    if (mmap(blank, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED) {
        munmap(blank, size + SOURCE_PADDING);
        return;
    }
    source->mapping = blank;
    source->mapping_size = size;
}

orbray_status source_open(const char *path, const struct particle_options *options, struct source *out)
{
    *out = (struct source){.path = path, .options = options};
    const int file = open(strcmp(path, "-") == 0 ? "/dev/stdin" : path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return system_error(out);
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size >= GZIP_LEAST_SIZE)
        map_file(out, file, (size_t)status.st_size);
    if (out->mapping && memcmp(out->mapping, "\x1f\x8b", 2) != 0) {
        out->data = out->mapping;
        out->size = out->mapping_size;
        out->ended = true;
        close(file);
        return ORBRAY_OK;
    }
    if (out->mapping)
        memcpy(&out->inflated_size, out->mapping + out->mapping_size - sizeof(uint32_t), sizeof(uint32_t));
    out->stream = gzdopen(file, "rb"); /* It passes other data through unchanged. */
    if (!out->stream) {
        close(file);
        return system_error(out);
    }
    gzbuffer(out->stream, LEAST_READ / 2);
    return ORBRAY_OK;
}

void source_close(struct source *source)
{
    if (source->stream)
        gzclose(source->stream);
    if (source->mapping)
        munmap(source->mapping, source->mapping_size + SOURCE_PADDING);
    free(source->buffer);
}

/* libdeflate is three times as fast as zlib, but cannot stop part of the way. This changes nothing unless the file is
 * one sound member of the size that it states. */
static void inflate_whole(struct source *source, size_t size)
{
    char *buffer = size < memory_available() / 2 ? calloc(size + SOURCE_PADDING, 1) : NULL;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    size_t used = 0;
    if (buffer && inflater &&
        libdeflate_gzip_decompress_ex(inflater, source->mapping, source->mapping_size, buffer, size, &used, NULL) ==
            LIBDEFLATE_SUCCESS &&
        used == source->mapping_size) {
        free(source->buffer);
        source->buffer = buffer;
        source->data = buffer + source->consumed;
        source->size = size - source->consumed;
        source->ended = true;
    } else {
        free(buffer);
    }
    libdeflate_free_decompressor(inflater);
    madvise(source->mapping, source->mapping_size, MADV_DONTNEED);
}

/* Moves the window to the start of a buffer that has room for `extra` more bytes. */
static orbray_status make_room(struct source *source, size_t extra)
{
    if (source->data != source->buffer)
        source->data = memmove(source->buffer, source->data, source->size);
    if (source->size + extra <= source->capacity)
        return ORBRAY_OK;
    const size_t capacity = source->size + extra + source->size / 4;
    const bool fits = capacity < MOST_READ || capacity - source->size < memory_available();
    char *buffer = fits ? realloc(source->buffer, capacity + SOURCE_PADDING) : NULL;
    if (!buffer)
        return error_set(ORBRAY_ERROR_MEMORY, "%s: not enough memory to read it: %zu MB were refused", source->path,
                         divide_up(capacity, 1000000));
    source->data = source->buffer = buffer;
    source->capacity = capacity;
    return ORBRAY_OK;
}

static orbray_status read_more(struct source *source, size_t wanted)
{
    TRY(source_poll(source));
    TRY(make_room(source, wanted));
    const int got = gzread(source->stream, source->buffer + source->size, (unsigned)wanted);
    int code = Z_OK;
    gzerror(source->stream, &code);
    if (code == Z_ERRNO || code == Z_MEM_ERROR)
        return system_error(source);
    if (got < 0 || code == Z_DATA_ERROR)
        return error_set(ORBRAY_ERROR_INPUT, "%s: the gzip data is corrupt", source->path);
    source->size += (size_t)got;
    source->ended = (size_t)got < wanted;
    source->cut = source->ended && code == Z_BUF_ERROR;
    memset(source->buffer + source->size, 0, SOURCE_PADDING);
    return ORBRAY_OK;
}

orbray_status source_fill(struct source *source, size_t size)
{
    const size_t whole = source->inflated_size;
    if (!source->ended && whole > source->consumed + source->size && size > whole / 3 * 2) {
        source->inflated_size = 0;
        inflate_whole(source, whole);
    }
    while (!source->ended && source->size < size)
        TRY(read_more(source, MIN(MAX(size - source->size, LEAST_READ), MOST_READ)));
    return ORBRAY_OK;
}

void source_consume(struct source *source, size_t size)
{
    source->data += size;
    source->size -= size;
    source->consumed += size;
}

void source_rest(const struct source *source, const char *begin, const char *end)
{
    if (source->stream || (size_t)(end - begin) < LEAST_READ)
        return;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t first = (size_t)(begin - source->mapping) / page * page;
    const size_t last = (size_t)(end - source->mapping) / page * page;
    madvise(source->mapping + first, last - first, MADV_DONTNEED);
}

orbray_status source_poll(const struct source *source)
{
    const struct particle_options *options = source->options;
    if (options->cancelled && options->cancelled(options->context))
        return error_set(ORBRAY_CANCELLED, "%s: reading was cancelled", source->path);
    return ORBRAY_OK;
}

/* NumPy arrays of N x 3 or N x 4 numbers: a Python dictionary that describes the array, and then its bytes. */
#include "base/util.h"
#include "io/particles/format.h"
#include "io/particles/table.h"

#include <inttypes.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_SIZE (sizeof MAGIC - 1)
#define MAX_HEADER_SIZE ((size_t)1 << 20)
#define CHUNK_ROWS ((uint64_t)1 << 17)

static inline double read_item(const char *at, size_t size, bool integers, bool swapped)
{
    union {
        uint64_t bits64;
        uint32_t bits32;
        int64_t int64;
        int32_t int32;
        double float64;
        float float32;
    } item = {.bits64 = load_word(at)};
    if (size == sizeof(double)) {
        item.bits64 = swapped ? __builtin_bswap64(item.bits64) : item.bits64;
        return integers ? (double)item.int64 : item.float64;
    }
    item.bits32 = swapped ? __builtin_bswap32(item.bits32) : item.bits32;
    return integers ? (double)item.int32 : (double)item.float32;
}

/* The usual types get loops of their own. */
static void read_column(const struct frame *frame, const char *at, size_t count, enum role role, struct row *out)
{
    const size_t stride = frame->array.row_stride;
    const size_t size = frame->array.item_size;
    const bool usual = !frame->array.integers && !frame->array.swapped;
    if (usual && size == sizeof(float))
        for (size_t i = 0; i < count; i++)
            out[i].numbers[role] = read_item(at + i * stride, sizeof(float), false, false);
    else if (usual)
        for (size_t i = 0; i < count; i++)
            out[i].numbers[role] = read_item(at + i * stride, sizeof(double), false, false);
    else
        for (size_t i = 0; i < count; i++)
            out[i].numbers[role] = read_item(at + i * stride, size, frame->array.integers, frame->array.swapped);
}

static orbray_status read_rows(const struct frame *frame, struct chunk *chunk, size_t count, struct row *out)
{
    for (size_t i = 0; i < frame->column_count; i++)
        if (frame->columns[i].role != ROLE_NONE)
            read_column(frame, chunk->bytes.begin + i * frame->array.column_stride, count, frame->columns[i].role, out);
    chunk->bytes.begin += count * frame->array.row_stride;
    return ORBRAY_OK;
}

static bool recognises(struct text head, char newline)
{
    (void)newline;
    return text_starts(head, MAGIC);
}

/* After the magic come two bytes of version and the dictionary's size: two bytes in version 1, and later four. */
static orbray_status take_header(struct reader *reader, struct text *out)
{
    struct source *source = &reader->source;
    if (!recognises(reader_head(reader), reader->newline))
        return reader_error(reader, "the file does not start as a NumPy array does");
    const uint8_t version = (uint8_t)source->data[MAGIC_SIZE];
    const size_t size_bytes = version == 1 ? 2 : 4;
    const size_t start = MAGIC_SIZE + 2 + size_bytes;
    size_t size = 0;
    memcpy(&size, source->data + start - size_bytes, size_bytes);
    if (version > 3 || size > MAX_HEADER_SIZE)
        return reader_error(reader, "cannot read a NumPy header of version %u and %zu bytes", version, size);
    TRY(source_fill(source, start + size));
    if (source->size < start + size)
        return reader_truncated(reader, "it ends within the header");
    *out = (struct text){source->data + start, source->data + start + size};
    source_consume(source, start + size);
    return ORBRAY_OK;
}

/* What follows the key's colon; empty if the key is missing. */
static struct text value_of(struct text header, const char *key)
{
    const struct text value = text_after(text_after(header, key), ":");
    return value.begin ? text_trim(value) : (struct text){header.end, header.end};
}

static orbray_status read_type(const struct reader *reader, struct text header, struct frame *frame)
{
    struct text value = value_of(header, "descr");
    const struct text type = text_take_word(&value);
    const char *code = type.begin;
    if (text_length(type) != 3 || (code[1] != 'f' && code[1] != 'i') || (code[2] != '4' && code[2] != '8'))
        return reader_error(reader, "the array's type is '%s'; save it as float32 or float64",
                            text_starts(type, "[") ? "structured" : text_excerpt(type).string);
    frame->array.swapped = code[0] == '>';
    frame->array.integers = code[1] == 'i';
    frame->array.item_size = (size_t)(code[2] - '0');
    frame->floats = !frame->array.integers && frame->array.item_size == sizeof(float);
    return ORBRAY_OK;
}

static orbray_status read_shape(const struct reader *reader, struct text header, struct frame *frame)
{
    struct text value = value_of(header, "shape");
    value.begin += text_starts(value, "(");
    const struct text shape = text_take_line(&value, ')');
    struct text rest = shape;
    const struct text rows = text_take_word(&rest);
    const struct text width = text_take_word(&rest);
    if ((!text_is(width, "3") && !text_is(width, "4")) || text_length(text_take_word(&rest)) > 0)
        return reader_error(reader, "the array's shape is (%s); it must be (N, 3), or (N, 4) with the radius last",
                            text_excerpt(shape).string);
    TRY(table_stated_count(reader, rows, &frame->count));
    TRY(frame_add_columns(frame, text_of(text_is(width, "3") ? "x y z" : "x y z radius")));
    for (enum role axis = ROLE_X; axis <= ROLE_Z; axis++)
        frame_assign(frame, &frame->columns[axis], axis);
    frame_assign_usual(frame);
    return ORBRAY_OK;
}

static orbray_status next_frame(struct reader *reader, struct frame *out)
{
    if (reader->frames > 0)
        return ORBRAY_OK;
    struct text header;
    TRY(take_header(reader, &header));
    TRY(read_type(reader, header, out));
    TRY(read_shape(reader, header, out));
    const bool by_column = text_starts(value_of(header, "fortran_order"), "True");
    const size_t row_size = out->column_count * out->array.item_size;
    out->array.row_stride = by_column ? out->array.item_size : row_size;
    out->array.column_stride = out->array.item_size * (by_column ? out->count : 1);

    struct source *source = &reader->source;
    TRY(source_fill(source, out->count * row_size + 1));
    if (source->size < out->count * row_size || source->cut)
        return reader_truncated(reader, "it holds %zu of the %" PRIu64 " rows that the header states",
                                source->size / row_size, out->count);
    out->read_rows = read_rows;
    TRY(frame_add_chunks(out, divide_up(out->count, CHUNK_ROWS)));
    for (size_t i = 0; i < out->chunk_count; i++) {
        const uint64_t row = i * CHUNK_ROWS;
        const uint64_t count = MIN(CHUNK_ROWS, out->count - row);
        const char *begin = source->data + row * out->array.row_stride;
        out->chunks[i] =
            (struct chunk){.bytes = {begin, begin + count * out->array.row_stride}, .row = row, .row_count = count};
    }
    return ORBRAY_OK;
}

const struct format format_npy = {"npy", "numpy", recognises, next_frame};

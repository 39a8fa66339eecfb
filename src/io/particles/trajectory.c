#include "io/particles/trajectory.h"

#include <inttypes.h>

orbray_status trajectory_advance(struct trajectory *trajectory, bool *found)
{
    struct reader *reader = &trajectory->reader;
    frame_release(&trajectory->frame);
    orbray_status status = trajectory->format->next_frame(reader, &trajectory->frame);
    *found = status == ORBRAY_OK && trajectory->frame.read_rows;
    if (*found) {
        reader->frames++;
        reader->source.frame_start = reader->source.consumed;
        reader->last_count = trajectory->frame.count;
    } else if (status == ORBRAY_OK && reader->source.cut) {
        status = reader_truncated(reader, "it breaks off here");
    }
    if (!reader->truncated || reader->frames == 0)
        return status;
    if (reader->no_break_line)
        reader_blame_no_break_space(reader->no_break_line);
    reader_warn(reader, "%s; the incomplete frame is left out", orbray_last_error());
    return ORBRAY_OK;
}

orbray_status trajectory_refuse_frame(const char *path, uint64_t wanted, uint64_t frames)
{
    if (frames == 1)
        return error_set(ORBRAY_ERROR_INPUT, "%s: there is no frame %" PRIu64 ": the only whole frame is 0", path,
                         wanted);
    return error_set(ORBRAY_ERROR_INPUT, "%s: there is no frame %" PRIu64 ": the whole frames are 0 to %" PRIu64, path,
                     wanted, frames - 1);
}

orbray_status trajectory_reach(struct trajectory *trajectory, uint64_t frame)
{
    const struct reader *reader = &trajectory->reader;
    while (reader->frames <= frame) {
        bool found;
        TRY(trajectory_advance(trajectory, &found));
        if (!found && reader->frames > 0)
            return trajectory_refuse_frame(reader->source.path, frame, reader->frames);
        if (!found)
            return reader_place(
                reader, 0,
                error_set(ORBRAY_ERROR_INPUT, "read as %s, the file holds no particles", trajectory->format->name));
    }
    return ORBRAY_OK;
}

orbray_status trajectory_begin(const char *path, const struct particle_options *options, struct trajectory *out)
{
    *out = (struct trajectory){0};
    if (options->given) {
        *out = (struct trajectory){.reader.source = {.path = path, .options = options}, .format = &format_given};
        TRY(pool_create(options->threads, &out->reader.pool));
        return trajectory_reach(out, 0);
    }
    TRY(reader_open(path, options, &out->reader));
    orbray_status status = format_choose(&out->reader, &out->format);
    if (status == ORBRAY_OK)
        status = trajectory_reach(out, 0);
    if (status == ORBRAY_ERROR_INPUT && out->reader.no_break_line)
        reader_blame_no_break_space(out->reader.no_break_line);
    return status;
}

orbray_status trajectory_load(struct trajectory *trajectory)
{
    struct frame *frame = &trajectory->frame;
    if (frame->count == 0 && trajectory->format != &format_given)
        return reader_error(&trajectory->reader, "frame %" PRIu64 " holds no particles", trajectory->reader.frames - 1);
    return frame->load ? frame->load(&trajectory->reader, frame) : ORBRAY_OK;
}

orbray_status trajectory_open(const char *path, const struct particle_options *options, struct trajectory *out)
{
    TRY(trajectory_begin(path, options, out));
    TRY(trajectory_reach(out, options->frame));
    return trajectory_load(out);
}

void trajectory_close(struct trajectory *trajectory)
{
    frame_release(&trajectory->frame);
    reader_close(&trajectory->reader);
}

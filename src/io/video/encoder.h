/* The encoders that orbray can ask of ffmpeg for each video format, and the search for one that works. */
#pragma once

#include "io/video/video.h"

/* Such as "libx264". */
const char *encoder_name(const struct encoder *encoder);
/* Whether there is an encoder of that name for the format. */
bool encoder_named(const struct video_format *format, const char *name, struct encoder *out);

/* Starts video->encoder, in `folder`. `source` and `target` are ffmpeg's arguments for its input and its output. */
orbray_status encoder_start(const struct video *video, const char *folder, const char *source, const char *target,
                            struct ffmpeg *ffmpeg);

#define ENCODER_NOTE_SIZE 2048

/* Sets video->encoder to the best that can encode a blank frame, or to `required` unless that is NULL. Needs no
 * workspace and no number of frames. If the encoder is not the format's usual one, the note tells the user so;
 * otherwise it is empty. Waits for ffmpeg, unless another thread sets `*stop`. */
orbray_status encoder_find(struct video *video, const struct encoder *required, const atomic_bool *stop,
                           char note[ENCODER_NOTE_SIZE]);

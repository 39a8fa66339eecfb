/* A video is made in a workspace. Its frames are pictures there until a segment's worth is encoded, and the segments
 * are joined at the end. So any process can encode any segment, and a stopped job loses no frame. */
#pragma once

#include "io/video/ffmpeg.h"
#include "io/workspace.h"

struct video_format {
    const char *name, *suffix;
    bool alpha;
    double most_fps;
    unsigned crf; /* The usual one; 0 if it has none. */
};

/* By suffix, in any letter case. NULL for any other name. */
const struct video_format *video_format_for(const char *path);

/* How ffmpeg encodes the frames. encoder.h finds one. */
struct encoder {
    uint32_t kind;
    /* A checksum of the stream's header. A joined video has only its first segment's, so the others must match it. */
    uint32_t header;
    bool is_old; /* ffmpeg lacks some of the filters and options that it has had since 4.1. */
};

struct video {
    const struct video_format *format;
    const struct workspace *workspace;
    uint32_t width, height;
    bool alpha;
    double fps;
    unsigned crf; /* 0 takes the usual one. */
    uint64_t frames;
    struct encoder encoder;
};

/* A step that ffmpeg takes. Zeroed, it is idle. */
struct video_step {
    struct ffmpeg ffmpeg;
    char aside[WORKSPACE_NAME_SIZE], name[WORKSPACE_NAME_SIZE]; /* Of what it makes. */
    uint64_t first_frame, frames;                               /* Those that can go once it is done. */
};

/* In each segment but the last. */
uint64_t video_segment_frames(const struct video *video);

/* The names in the workspace. A frame's suffix gives its format. */
void video_frame_name(const struct video *video, uint64_t frame, char name[WORKSPACE_NAME_SIZE]);
void video_segment_name(const struct video *video, uint64_t segment, char name[WORKSPACE_NAME_SIZE]);
bool video_has_segments(const struct video *video);

orbray_status video_start_segment(const struct video *video, uint64_t segment, struct video_step *step);
/* Once every segment is there, the stages from 0 to video_joining_stages() - 1 make the whole. The last one writes the
 * output's file aside, which is within the workspace. */
unsigned video_joining_stages(const struct video *video);
orbray_status video_start_joining(const struct video *video, unsigned stage, const struct output *output,
                                  struct video_step *step);

/* Does not wait. The step is idle again once step->ffmpeg.process is 0. */
orbray_status video_poll(const struct video *video, struct video_step *step);
/* Ends the step, if it is running, and deletes what it has written. */
void video_stop(const struct video *video, struct video_step *step);

/* One run of ffmpeg, as a child process with a list of arguments. */
#pragma once

#include <orbray/orbray.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* Zeroed, none is running. */
struct ffmpeg {
    pid_t process;
    int log; /* What it has printed. */
};

/* `words` are its arguments, parted by blanks: none comes from the user. It works in `folder`. */
__attribute__((format(printf, 3, 4))) orbray_status ffmpeg_start(struct ffmpeg *ffmpeg, const char *folder,
                                                                 const char *words, ...);

/* Does not wait. Once it has ended, ffmpeg->process is 0, and a failure has its last lines as the message. */
orbray_status ffmpeg_poll(struct ffmpeg *ffmpeg);

/* Waits for its end, or ends it once `*stop` is set. Gives the beginning of what it has printed, as a string. */
orbray_status ffmpeg_wait(struct ffmpeg *ffmpeg, const atomic_bool *stop, char *printed, size_t size);

/* Ends it, if it is running. */
void ffmpeg_kill(struct ffmpeg *ffmpeg);

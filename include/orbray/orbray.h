/* orbray: ray-traced spheres and escape-time fractals on CPUs and GPUs. */
#ifndef ORBRAY_ORBRAY_H
#define ORBRAY_ORBRAY_H

#ifdef __cplusplus
extern "C" {
#endif

#define ORBRAY_API __attribute__((visibility("default")))

typedef enum orbray_status {
    ORBRAY_OK = 0,
    ORBRAY_ERROR_ARGUMENT = 1, /* A setting or an argument is wrong. */
    ORBRAY_ERROR_INPUT = 2,    /* An input file is missing or malformed. */
    ORBRAY_ERROR_OUTPUT = 3,   /* An output file cannot be written. */
    ORBRAY_ERROR_MEMORY = 4,   /* Too little host or device memory. */
    ORBRAY_ERROR_DEVICE = 5,   /* A device is missing or has failed. */
    ORBRAY_CANCELLED = 6
} orbray_status;

/* One line that says why this thread's last failing call failed. Valid until the thread's next call. */
ORBRAY_API const char *orbray_last_error(void);

#ifdef __cplusplus
}
#endif

#endif

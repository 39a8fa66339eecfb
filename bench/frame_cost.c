/* The C side of python_cost.py. Arguments: a file of float x, y, z; the frames; 1 to set the positions anew for each;
 * and settings as NAME VALUE. Prints each frame's milliseconds, and the sum of the last one's bytes. */
#include "base/clock.h"

#include <fcntl.h>
#include <orbray/orbray.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void check(int failure)
{
    if (failure) {
        fprintf(stderr, "frame_cost failed: %s\n", orbray_last_error());
        exit(EXIT_FAILURE);
    }
}

static orbray_array read_positions(const char *path)
{
    const int file = open(path, O_RDONLY);
    struct stat status;
    check(fstat(file, &status));
    void *data = malloc((size_t)status.st_size);
    check(!data || read(file, data, (size_t)status.st_size) != status.st_size);
    close(file);
    return ORBRAY_ARRAY(.data = data, .rows = (size_t)status.st_size / (3 * sizeof(float)), .columns = 3,
                        .type = ORBRAY_FLOAT32);
}

int main(int argc, char **argv)
{
    check(argc < 4);
    const orbray_array positions = read_positions(argv[1]);
    orbray_settings *settings;
    orbray_renderer *renderer;
    const orbray_image *image = NULL;
    check(orbray_settings_create(&settings) || orbray_renderer_create(&ORBRAY_RENDERER_DESC(.steady = 1), &renderer));
    for (int i = 4; i + 1 < argc; i += 2)
        check(orbray_settings_set(settings, argv[i], argv[i + 1]) != ORBRAY_OK);
    for (long frame = 0; frame < strtol(argv[2], NULL, 10); frame++) {
        const double start_ms = clock_ms();
        orbray_image_destroy(image);
        check(((frame == 0 || *argv[3] == '1') && orbray_renderer_set_array(renderer, "position", &positions)) ||
              orbray_renderer_draw(renderer, settings, NULL) || orbray_renderer_read(renderer, NULL, NULL, &image));
        printf("%f\n", clock_ms() - start_ms);
    }
    size_t sum = 0;
    for (size_t i = 0; image && i < (size_t)image->width * image->height * image->channels; i++)
        sum += ((const unsigned char *)image->pixels)[i];
    printf("%zu\n", sum);
    orbray_image_destroy(image);
    orbray_renderer_destroy(renderer);
    orbray_settings_destroy(settings);
    free((void *)positions.data);
    return EXIT_SUCCESS;
}

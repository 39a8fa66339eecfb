/* Draws a running simulation. The scene stays on the device, the view holds still, and Ctrl-C cancels. */
#include <math.h>
#include <orbray/orbray.h>
#include <signal.h>
#include <stdio.h>

#define SIDE 60
#define COUNT ((size_t)SIDE * SIDE)

static struct particle {
    double position[3], height;
} particles[COUNT];

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number)
{
    interrupted = number;
}

static int on_progress(void *user, double done)
{
    (void)user;
    (void)done;
    return interrupted;
}

static void advance(int step)
{
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const double height = sin(hypot(column - SIDE / 2.0, row - SIDE / 2.0) / 3 - step / 2.0);
            particles[row * SIDE + column] = (struct particle){{column, row, 3 * height}, height};
        }
    }
}

static orbray_array field(const double *first, size_t columns)
{
    return ORBRAY_ARRAY(.data = first, .type = ORBRAY_FLOAT64, .rows = COUNT, .columns = columns,
                        .row_stride = sizeof(struct particle));
}

static int draw(orbray_renderer *renderer, const orbray_settings *settings, int step)
{
    const orbray_array positions = field(particles->position, 3), heights = field(&particles->height, 1);
    char name[32];
    snprintf(name, sizeof name, "wave%02d.png", step);
    const orbray_image *image = NULL;
    const int failed = orbray_renderer_set_array(renderer, "position", &positions) ||
                       orbray_renderer_set_array(renderer, "height", &heights) ||
                       orbray_renderer_draw(renderer, settings, &ORBRAY_OBSERVER(.progress = on_progress)) ||
                       orbray_renderer_read(renderer, NULL, NULL, &image) || orbray_image_save(image, name);
    orbray_image_destroy(image);
    return failed;
}

int main(void)
{
    signal(SIGINT, on_interrupt);
    orbray_settings *settings = NULL;
    orbray_renderer *renderer = NULL;
    int failed = orbray_settings_create(&settings) || orbray_settings_set(settings, "size", "640x360") ||
                 orbray_settings_set(settings, "color-by", "height") ||
                 orbray_renderer_create(&ORBRAY_RENDERER_DESC(.steady = 1), &renderer);
    for (int step = 0; step < 4 && !failed; step++) {
        advance(step);
        failed = draw(renderer, settings, step);
    }
    if (failed)
        fprintf(stderr, "%s\n", orbray_last_error());
    orbray_renderer_destroy(renderer);
    orbray_settings_destroy(settings);
    return failed;
}

/* A helix, from the program's own arrays to pixels and a PNG. */
#include <math.h>
#include <orbray/orbray.h>
#include <stdio.h>

int main(void)
{
    float xyz[200][3];
    for (int i = 0; i < 200; i++) {
        const float turn = 0.2f * (float)i;
        xyz[i][0] = turn / 2, xyz[i][1] = 4 * cosf(turn), xyz[i][2] = 4 * sinf(turn);
    }

    orbray_renderer *renderer = NULL;
    const orbray_image *image = NULL;
    const int failed =
        orbray_renderer_create(NULL, &renderer) ||
        orbray_renderer_set_array(renderer, "position",
                                  &ORBRAY_ARRAY(.data = xyz, .rows = 200, .columns = 3, .type = ORBRAY_FLOAT32)) ||
        orbray_renderer_draw(renderer, NULL, NULL) || orbray_renderer_read(renderer, NULL, NULL, &image) ||
        orbray_image_save(image, "helix.png");
    if (failed)
        fprintf(stderr, "%s\n", orbray_last_error());
    else
        printf("%u by %u pixels at %p\n", image->width, image->height, image->pixels);
    orbray_image_destroy(image);
    orbray_renderer_destroy(renderer);
    return failed;
}

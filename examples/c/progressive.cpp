// From C++: a Julia set that is refined a twentieth of a second at a time.
#include <iostream>
#include <memory>
#include <orbray/orbray.h>
#include <stdexcept>

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

static void check(orbray_status status)
{
    if (status != ORBRAY_OK)
        throw std::runtime_error(orbray_last_error());
}

static owned<const orbray_image> picture_of(orbray_renderer *renderer)
{
    const orbray_image *image = nullptr;
    check(orbray_renderer_read(renderer, nullptr, nullptr, &image));
    return {image, orbray_image_destroy};
}

int main()
try {
    orbray_settings *new_settings = nullptr;
    check(orbray_settings_create(&new_settings));
    const owned<orbray_settings> settings(new_settings, orbray_settings_destroy);
    check(orbray_settings_set(settings.get(), "julia", "-0.8,0.156"));
    check(orbray_settings_set(settings.get(), "size", "640x360"));
    check(orbray_settings_set(settings.get(), "time-limit", "0.05"));

    orbray_renderer_desc desc{};
    desc.struct_size = sizeof desc;
    desc.fractal = 1;
    orbray_renderer *new_renderer = nullptr;
    check(orbray_renderer_create(&desc, &new_renderer));
    const owned<orbray_renderer> renderer(new_renderer, orbray_renderer_destroy);

    check(orbray_renderer_draw(renderer.get(), settings.get(), nullptr));
    auto image = picture_of(renderer.get());
    while (!image->complete) {
        std::cout << image->samples << " samples so far\n";
        check(orbray_renderer_refine(renderer.get(), nullptr));
        image = picture_of(renderer.get());
    }
    check(orbray_image_save(image.get(), "julia.png"));
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}

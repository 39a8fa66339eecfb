#pragma once

#include "kernel/trace/params.h"
#include "scene/scene.h"

/* In the coordinates of the user's file. What is not given is chosen so that the data fills the picture. */
struct camera_options {
    bool has_eye, has_look_at, has_up;
    double eye[3], look_at[3], up[3];
    double fov; /* Vertical, in degrees, below 180; 0 takes the default. */
    bool orthographic;
    double ortho_height; /* 0 fits the data. */
};

/* For building a scene that is most precise where this camera looks. */
struct focus camera_focus(const struct camera_options *options);

/* A camera in scene units. */
struct camera {
    struct camera_frame frame;
    struct vec3 right, up; /* With frame.forward, the picture's unit axes. */
    double pixel_size;     /* At the point looked at. */
};

/* An impossible camera is an argument error. */
orbray_status camera_place(const struct scene *scene, const struct camera_options *options, uint32_t width,
                           uint32_t height, struct camera *out);

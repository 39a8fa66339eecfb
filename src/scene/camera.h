#pragma once

#include <stdbool.h>

/* In the coordinates of the user's file. What is not given is chosen so that the data fills the picture. */
struct camera_options {
    bool has_eye, has_look_at, has_up;
    double eye[3], look_at[3], up[3];
    double fov; /* Vertical, in degrees, below 180; 0 takes the default. */
    bool orthographic;
    double ortho_height; /* 0 fits the data. */
};

"""Scene-building shorthands, and the truth in doubles: cameras, shapes, optics and environments."""

import re
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"


def sphere(center, radius, **keys):
    return {"type": "sphere", "center": center, "radius": radius, **keys}


def disk(center, normal, radius, **keys):
    return {"type": "disk", "center": center, "normal": normal, "radius": radius, **keys}


def cylinder(start, end, radius, **keys):
    return {"type": "cylinder", "from": start, "to": end, "radius": radius, **keys}


def glowing(light, **keys):
    return {"color": "black", "emission": np.broadcast_to(light, 3).tolist(), **keys}


def from_above(height, view, size):
    """An orthographic camera, with x to the right. It does not see what is higher, though that casts shadows."""
    return {"eye": [0, 0, height], "look-at": [0, 0, 0], "up": [0, 1, 0], "ortho": view, "size": size}


def dot(a, b):
    return np.einsum("...i,...i", a, b)


def length(v):
    return np.sqrt(dot(v, v))


def unit(v):
    return v / length(v)[..., None]


def reflect(direction, normal):
    return direction - 2 * dot(direction, normal)[..., None] * normal


def to_srgb(light):
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055)


def linear_color(color):
    if not isinstance(color, str):
        return np.array(color, float)
    levels = np.array(list(bytes.fromhex({"black": "#000000", "white": "#ffffff"}.get(color, color)[1:]))) / 255
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def read_ppm(path):
    data = Path(path).read_bytes()
    header = re.match(rb"P6\s(\d+)\s(\d+)\s(\d+)\s", data)
    width, height, white = map(int, header.groups())
    return np.frombuffer(data, ">u2" if white > 255 else "u1", offset=header.end()).reshape(height, width, 3) / white


def heading(yaw, pitch):
    """Of angles in radians, with z up."""
    yaw, pitch = np.broadcast_arrays(yaw, pitch)
    return np.stack([-np.sin(yaw) * np.cos(pitch), np.cos(yaw) * np.cos(pitch), np.sin(pitch)], axis=-1)


def camera_rays(scene, within=(0.5, 0.5)):
    """Each pixel's origin, direction and least distance, through a point `within` it."""
    width, height = scene["size"]
    eye = np.array(scene["eye"], float)
    if "look-at" in scene:
        forward = unit(scene["look-at"] - eye)
    else:
        forward = heading(*np.radians([scene.get("yaw", 0), scene.get("pitch", 0)]))
    right = unit(np.cross(forward, scene.get("up", [0, 0, 1])))
    up = np.cross(right, forward)
    if "window" in scene:
        left, far_right, bottom, top = scene["window"]
    else:
        top = scene["ortho"] / 2 if "ortho" in scene else np.tan(np.radians(scene.get("fov", 25)) / 2)
        left, far_right, bottom = -top * width / height, top * width / height, -top
    x = left + (far_right - left) * (np.arange(width) + within[0]) / width
    y = top + (bottom - top) * (np.arange(height) + within[1]) / height
    across = x[None, :, None] * right + y[:, None, None] * up
    if "ortho" in scene:
        origin, direction = eye + across, forward
    else:
        origin, direction = eye, unit(across + forward * scene.get("window-distance", 1))
    origin, direction = np.broadcast_arrays(origin, direction)
    return origin, direction, scene.get("near", 0) / dot(direction, forward)


def pixel_means(scene, light_of, side=8):
    """Averages `light_of(origin, direction)` over each pixel."""
    width, height = scene["size"]
    light = light_of(*camera_rays(scene | {"size": [side * width, side * height]})[:2])
    return light.reshape(height, side, width, side, -1).mean(axis=(1, 3))


def crossings(shape, origin, direction):
    """Yields the distance (NaN for a miss) and the normal at each place where the lines may cross a shape."""
    radius = shape["radius"]
    if shape["type"] == "disk":
        normal, offset = unit(np.array(shape["normal"], float)), origin - shape["center"]
        t = -dot(offset, normal) / dot(direction, normal)
        yield np.where(length(offset + t[..., None] * direction) <= radius, t, np.nan), normal
        return
    if shape["type"] == "sphere":
        offset, axis, reach = origin - shape["center"], np.zeros(3), 0
    else:
        span = np.subtract(shape["to"], shape["from"])
        offset, axis, reach = origin - shape["from"], unit(span), length(span)
        yield from crossings(disk(shape["from"], -axis, radius), origin, direction)
        yield from crossings(disk(shape["to"], axis, radius), origin, direction)
    start, step = (v - dot(v, axis)[..., None] * axis for v in (offset, direction))
    middle = -dot(start, step) / dot(step, step)
    half = np.sqrt((radius**2 - length(start + middle[..., None] * step) ** 2) / dot(step, step))
    for t in (middle - half, middle + half):
        along = dot(offset, axis) + t * dot(direction, axis)
        yield np.where((along >= 0) & (along <= reach), t, np.nan), (start + t[..., None] * step) / radius


def may_cross(shape, origin, direction):
    """Whether lines of unit direction come within twice the radius of a shape's centre or axis. It only saves time."""
    offset = origin - shape.get("center", shape.get("from"))
    if shape["type"] != "cylinder":
        return dot(offset, offset) - dot(offset, direction) ** 2 <= (2 * shape["radius"]) ** 2
    across = direction @ np.cross(np.eye(3), np.subtract(shape["to"], shape["from"]))
    return np.abs(dot(offset, across)) <= 2 * shape["radius"] * length(across)


def nearest(shapes, origin, direction, near=0):
    """By brute force: the index of the shape that each ray hits, the distance and the outward normal."""
    origin, direction = np.broadcast_arrays(origin, direction)
    grid = origin.shape[:-1]
    origin, direction, near = origin.reshape(-1, 3), direction.reshape(-1, 3), np.broadcast_to(near, grid).ravel()
    ids, depth, normals = np.full(len(near), -1), np.full(len(near), np.inf), np.zeros(origin.shape)
    with np.errstate(invalid="ignore", divide="ignore"):
        for index, shape in enumerate(shapes):
            some = np.flatnonzero(may_cross(shape, origin, direction))
            for t, normal in crossings(shape, origin[some], direction[some]) if len(some) else ():
                closer = (t > near[some]) & (t < depth[some])
                ids[some[closer]], depth[some[closer]] = index, t[closer]
                normals[some[closer]] = normal[closer] if normal.ndim > 1 else normal
    return ids.reshape(grid), depth.reshape(grid), normals.reshape(*grid, 3)


def steady(scene, value_of, tolerance=0, shift=0.01):
    """`value_of(*rays)` at the pixels' centres, and where it survives a shift by a fraction of a pixel."""
    rays = [camera_rays(scene, 0.5 + shift * np.array(way)) for way in ((0, 0), (-1, -1), (1, -1), (0, 1))]
    centre, *moved = np.split(value_of(*map(np.concatenate, zip(*rays, strict=True))), len(rays))
    holds = np.atleast_3d(np.abs(np.array(moved) - centre).max(axis=0)).max(axis=2) <= tolerance
    assert holds.mean() > 0.8, "too few pixels are left to compare"
    return centre, holds


def fresnel(cosine, ratio):
    """The reflectance of unpolarised light, by the sine and tangent laws. `ratio` is the far index over the near."""
    incident = np.maximum(np.arccos(np.clip(cosine, 0, 1)), 1e-6)
    sine = np.sin(incident) / ratio
    refracted = np.arcsin(np.minimum(sine, 1))
    less, more = incident - refracted, incident + refracted
    return np.where(sine < 1, ((np.sin(less) / np.sin(more)) ** 2 + (np.tan(less) / np.tan(more)) ** 2) / 2, 1)


def texel_directions(height):
    """Of an equirectangular image that is twice as wide as high."""
    yaw = np.pi - np.pi * (np.arange(2 * height) + 0.5) / height
    return heading(yaw[None, :], np.pi / 2 - np.pi * (np.arange(height)[:, None] + 0.5) / height)


def write_hdr(path, light):
    """Writes a flat Radiance file, and returns the light as it was rounded."""
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    mantissas = np.floor(np.ldexp(light, 8 - exponent))
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {light.shape[0]} +X {light.shape[1]}\n".encode()
    Path(path).write_bytes(header + np.dstack([mantissas, exponent + 128]).astype(np.uint8).tobytes())
    return np.ldexp(mantissas, exponent - 8)


def write_smooth_sky(path):
    """An environment whose colour tells the direction."""
    return write_hdr(path, 0.5 + 0.4 * texel_directions(32))


def look_up(texels, direction, rotation=0):
    """Filters bilinearly an environment that is turned to the left by `rotation` degrees."""
    height, width = texels.shape[:2]
    yaw = np.arctan2(-direction[..., 0], direction[..., 1]) - np.radians(rotation)
    x = (0.5 - yaw / (2 * np.pi)) * width - 0.5
    y = np.arccos(np.clip(direction[..., 2], -1, 1)) / np.pi * height - 0.5
    return sum(
        ((1 - abs(x - column)) * (1 - abs(y - row)))[..., None]
        * texels[row.clip(0, height - 1).astype(int), column.astype(int) % width]
        for column in (np.floor(x), np.floor(x) + 1)
        for row in (np.floor(y), np.floor(y) + 1)
    )

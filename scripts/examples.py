"""Writes the files in examples/ that are generated: the scenes with many spheres, and the panorama."""

import argparse
import colorsys
import json
import math
import random
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float64]
Shape = dict[str, object]
Ball = tuple[float, float, float]

HEAD: dict[str, object] = {"$schema": "../docs/scene.schema.json", "version": 1}


def write_scene(path: Path, scene: dict[str, object]) -> None:
    """One line for each setting, material, light and shape."""
    members = []
    for key, value in (HEAD | scene).items():
        text = json.dumps(value)
        if isinstance(value, list) and key in ("shapes", "lights"):
            text = "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
        if isinstance(value, dict) and key == "materials":
            text = "{\n" + ",\n".join(f'    "{name}": {json.dumps(item)}' for name, item in value.items()) + "\n  }"
        members.append(f'  "{key}": {text}')
    path.write_text("{\n" + ",\n".join(members) + "\n}\n")


def sphere(center: tuple[float, float, float], radius: float, **look: object) -> Shape:
    return {"type": "sphere", "center": [round(x, 3) for x in center], "radius": round(radius, 3), **look}


def hue(turn: float, saturation: float, value: float) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hsv_to_rgb(turn % 1, saturation, value))


def scatter(dice: random.Random, balls: list[Ball], count: int, reach: float, radii: tuple[float, float]) -> list[Ball]:
    """Places `count` balls (x, y, radius) on a floor within `reach` of its middle, clear of each other and `balls`."""
    placed: list[Ball] = []
    while len(placed) < count:
        x, y, radius = dice.uniform(-reach, reach), dice.uniform(-reach, reach), dice.uniform(*radii)
        clear = all(math.hypot(x - a, y - b) > 2.1 * math.sqrt(radius * r) for a, b, r in balls + placed)
        if clear and math.hypot(x, y) + radius < reach:
            placed.append((x, y, radius))
    return placed


def random_spheres() -> dict[str, object]:
    dice = random.Random(3)
    shapes = [
        sphere(
            (dice.uniform(-500, 500), dice.uniform(-500, 500), dice.uniform(-500, 500)),
            dice.uniform(20, 120),
            color=[round(dice.random(), 3) for _ in range(3)],
        )
        for _ in range(20)
    ]
    view = {"size": [1024, 1024], "eye": [0, 0, 1000], "look-at": [0, 0, 0], "up": [0, 1, 0], "ortho": 1024}
    return {**view, "shading": "facing", "samples": 1, "linear": True, "background": "black", "shapes": shapes}


def glass_and_mirrors() -> dict[str, object]:
    dice = random.Random(5)
    shapes: list[Shape] = []
    for x, y, z, reach, count in ((0, 0, 0, 8, 67), (-11.5, 9, 1.5, 4.5, 15), (8.5, 12, 2.2, 4.5, 15)):
        shapes.append({"type": "disk", "center": [x, y, z], "normal": [0, 0, 1], "radius": reach, "material": "floor"})
        large = reach / 4
        shapes.append(sphere((x, y, z + large), large, material="mirror" if x else "glass"))
        for a, b, radius in scatter(dice, [(0, 0, large)], count, reach, (0.35, 0.85)):
            material = dice.choice(("glass", "mirror", "lacquer"))
            color = hue(dice.random(), 0.85 if material == "lacquer" else 0.35, 0.95)
            shapes.append(sphere((x + a, y + b, z + radius), radius, material=material, color=color))
    return {
        "eye": [1.5, -17, 5.6],
        "look-at": [0, 0, 1.5],
        "fov": 38,
        "shading": "whitted",
        "bounces": 5,
        "environment": "panorama.jpg",
        "lights": [
            {"type": "sun", "from": [-0.62, -0.62, 0.48], "color": "#fff1dc"},
            {"type": "ambient", "intensity": 0.25},
        ],
        "materials": {
            "floor": {"color": "#8794a8", "reflectivity": 0.4},
            "lacquer": {"base": "plastic", "roughness": 0.25, "reflectivity": 0.12},
        },
        "shapes": shapes,
    }


def marbles() -> dict[str, object]:
    dice = random.Random(11)
    large = [(0.0, 0.0, 1.5), (-3.3, 1.6, 1.15), (3.2, 1.3, 1.15)]
    looks = ("glass", "gold", "mirror")
    shapes = [sphere((x, y, r), r, material=look) for (x, y, r), look in zip(large, looks, strict=True)]
    for x, y, radius in scatter(dice, large, 190, 9, (0.16, 0.42)):
        material = dice.choices(("plastic", "glass", "gold", "lamp"), (12, 4, 2, 1))[0]
        turn = dice.choice((0.0, 0.04, 0.1, 0.5, 0.56, 0.6))
        color = {"plastic": {"color": hue(turn, 0.8, 0.85)}, "glass": {"color": hue(turn, 0.25, 1)}}.get(material, {})
        shapes.append(sphere((x, y, radius), radius, material=material, **color))
    return {
        "eye": [0.6, -12.5, 4.4],
        "look-at": [0, 0, 0.9],
        "fov": 26,
        "aperture": 0.16,
        "focus-distance": 12.2,
        "shading": "path",
        "samples": 1024,
        "tone-map": "aces",
        "environment": "panorama.jpg",
        "environment-intensity": 0.55,
        "lights": [{"type": "sphere", "position": [-9, 3, 10], "radius": 2.5, "color": "#ffe9cf", "intensity": 200}],
        "materials": {
            "gold": {"base": "metal", "color": "#ffd28a", "roughness": 0.28},
            "lamp": {"color": "#ff9a48", "emission": 2.2},
        },
        "ground": {"point": [0, 0, 0], "material": {"base": "plastic", "color": "#b9b4ae", "roughness": 0.4}},
        "shapes": shapes,
    }


def noise(dice: np.random.Generator, x: Floats, y: Floats, octaves: int) -> Floats:
    """Smooth values about 0, with features one unit wide and finer."""
    total = np.zeros(np.broadcast(x, y).shape)
    for octave in range(octaves):
        for _ in range(6):
            angle, phase = dice.uniform(0, 2 * np.pi, 2)
            along = (x * np.cos(angle) + y * np.sin(angle)) * 1.9**octave * dice.uniform(0.7, 1.4)
            total += np.sin(along + phase + 0.6 * total) * 0.58**octave / 3
    return total


def blend(under: Floats, over: Floats | tuple[float, float, float], share: Floats) -> Floats:
    blended: Floats = under + (np.asarray(over) - under) * np.clip(share, 0, 1)[..., None]
    return blended


def panorama(width: int) -> Image.Image:
    """A lake among mountains, under clouds."""
    dice = np.random.default_rng(2)
    turn, signed = np.meshgrid(np.linspace(-np.pi, np.pi, width), np.linspace(np.pi / 2, -np.pi / 2, width // 2))
    x, y, height = np.sin(turn), np.cos(turn), np.abs(signed)
    color = blend(np.zeros((*turn.shape, 3)) + np.array([253, 222, 186]), (150, 190, 232), height / 0.28)
    color = blend(color, (52, 104, 190), (height - 0.2) / 0.9)
    distance = 2.2 * np.cos(height) / (np.sin(height) + 0.1)
    clouds = noise(dice, x * distance, y * distance, 6)
    color = blend(color, (255, 246, 236), np.clip(clouds - 0.15, 0, 0.9) * np.clip(height / 0.15, 0, 1))
    to_sun = np.cos(height) * (-0.62 * x - 0.62 * y) + 0.48 * np.sin(height)
    color = blend(color, (255, 252, 240), 1.3 * np.exp(60 * (to_sun - 1)))
    for level, shade in ((0.075, (156, 160, 196)), (0.045, (104, 118, 160)), (0.018, (58, 78, 112))):
        ridge = level * (1 + 0.55 * noise(dice, 4 * x[:1], 4 * y[:1], 7))
        color = blend(color, shade, (ridge - height) * width / (2 * np.pi))
    color = blend(color, (16, 44, 66), (signed < 0) * (0.9 - 0.68 * np.exp(-4 * height)))
    return Image.fromarray(color.round().astype(np.uint8))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_scene(folder / "random-spheres.json", random_spheres())
    write_scene(folder / "glass-and-mirrors.json", glass_and_mirrors())
    write_scene(folder / "marbles.json", marbles())
    panorama(4096).save(folder / "panorama.jpg", quality=90)


if __name__ == "__main__":
    main()

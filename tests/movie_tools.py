"""Trajectories to film, and ways to read the results."""

import json
import subprocess

import numpy as np
from PIL import Image

SMALL = ("--size", "64x48", "--samples", 2)
# A pixel is a quarter of a unit, and the origin is at the picture's centre.
FROM_ABOVE = ("--eye", "0,0,50", "--look-at", "0,0,0", "--up", "0,1,0", "--ortho", 12)


def dump_text(frames, columns="id type x y z", box=None):
    """Each frame is a list of rows. The box is periodic if its bounds are given."""
    bounds = f"pp pp pp\n{f'{box[0]} {box[1]}{chr(10)}' * 3}" if box else "ff ff ff\n" + "-99 99\n" * 3
    return "".join(
        f"ITEM: TIMESTEP\n{100 * step}\nITEM: NUMBER OF ATOMS\n{len(rows)}\nITEM: BOX BOUNDS {bounds}"
        f"ITEM: ATOMS {columns}\n" + "".join(" ".join(f"{value:g}" for value in row) + "\n" for row in rows)
        for step, rows in enumerate(frames)
    )


def wandering(frames, particles=30, seed=1):
    """Rows of id, type and position, in another order in every frame."""
    random = np.random.default_rng(seed)
    places = random.uniform(-4, 4, (particles, 3)) + np.cumsum(random.normal(0, 0.1, (frames, particles, 3)), 0)
    ids = np.arange(1, particles + 1)
    return [random.permutation(np.c_[ids, ids % 3 + 1, frame]) for frame in places]


def pictures(folder, pattern="f*.png"):
    return np.array([np.asarray(Image.open(path)) for path in sorted(folder.glob(pattern))], dtype=int)


def contents(folder, pattern):
    return [path.read_bytes() for path in sorted(folder.glob(pattern))]


def probe(path):
    words = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-show_format", "-of", "json", path]
    answer = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    return {**answer["streams"][0], **answer["format"]}


def decode(path, *options):
    """RGBA frames, as the video's own tags define them."""
    stream = probe(path)
    words = ["ffmpeg", "-v", "error", *options, "-i", path, "-sws_flags", "accurate_rnd+full_chroma_int"]
    raw = subprocess.run(
        [*words, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-"], capture_output=True, check=True
    )
    return np.frombuffer(raw.stdout, np.uint8).reshape(-1, stream["height"], stream["width"], 4).astype(int)
